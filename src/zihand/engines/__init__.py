"""Engines learn a hand from samples. Each is then a `GlyphSource`, which is all that fonts and pages know of it."""

from typing import NamedTuple


class Look(NamedTuple):
    """What every engine lets the user set: see `make_font`."""

    seed: int = 0
    neatness: float = 0.0
    weight: float = 1.0
