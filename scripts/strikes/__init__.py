"""What `build_strikes.py` fits the test for crossed-out characters on, and its network."""
