"""The CycleGAN paper's experiments (its section 4), run afresh."""
