"""Fitting a character's reference strokes to a sample's ink: registration, and then routing through the skeleton."""
