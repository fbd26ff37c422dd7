"""What `build_cross_outs.py` fits the test for crossed-out characters on, and its network."""
