"""File formats, one module each. Every reader yields `Sample`s."""
