"""The steps of `build_reference.py`."""
