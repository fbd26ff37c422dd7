"""Whole pages in a hand: laid out once, in millimetres with y down, and then written in any format."""
