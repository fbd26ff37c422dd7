"""Engines learn a hand from samples. Each is then a `Drawer`, which is all that fonts and pages know of it."""
