"""What `build_cross-outs.py` fits the test for crossed-out characters on, and its network."""
