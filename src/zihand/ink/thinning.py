"""Thinning ink to lines one pixel wide, by Zhang and Suen's method (1984).

Each round has two passes, which peel pixels off opposite sides. A pixel goes or stays by its eight neighbours alone.
"""

import numpy as np

from zihand.numeric import Bitmap, Ints, Mask, compiled

COMPASS = "N", "NE", "E", "SE", "S", "SW", "W", "NW"
FIRST, SECOND = 1, 2
# The published rules leave the steps of a diagonal two pixels thick, and eat its ends. So pixels with just these
# neighbours go in these passes instead, which gives the same lines as scikit-image does.
EXCEPTIONS = {
    0: "SE S, W NW",
    FIRST: "N NE, N E, NE E, N NE E, N NE W, N SW W, N NE SW W, N NW, N E NW, N W NW, S W NW",
    SECOND: "E SE, N E SE, E SE S, S SW, E S SW, NE E S SW, SE S W, SW W, S SW W",
    FIRST | SECOND: "E S, N W, S W",
}


def thinned(ink: Mask) -> Mask:
    """The centre lines. Every blot keeps at least one pixel, and every hole stays."""
    padded = np.ascontiguousarray(np.pad(ink, 1), np.uint8)
    width = padded.shape[1]
    steps = np.array([-width, 1 - width, 1, width + 1, width, width - 1, -1, -width - 1])
    _peel(padded.ravel(), np.flatnonzero(padded), steps, _PASSES)
    return padded[1:-1, 1:-1] > 0


def _passes() -> Bitmap:
    """For each set of inked neighbours, as bits in the order of `COMPASS`: the passes in which the pixel goes."""
    inked = np.arange(256) >> np.arange(8)[:, None] & 1 > 0
    (north, east, south, west), count = inked[::2], inked.sum(0)
    at_edge = (count >= 2) & (count <= 6) & ((inked & ~np.roll(inked, 1, 0)).sum(0) == 1)
    passes = at_edge * (FIRST * ~(east & south & (north | west)) + SECOND * ~(north & west & (east | south)))
    for value, cases in EXCEPTIONS.items():
        passes[[sum(1 << COMPASS.index(side) for side in case.split()) for case in cases.split(",")]] = value
    return passes.astype(np.uint8)


@compiled
def _peel(pixels: Bitmap, inked: Ints, steps: Ints, passes: Bitmap) -> None:
    going, count, before = np.empty(len(inked), np.int64), len(inked), -1
    while count != before:
        before = count
        for this in (FIRST, SECOND):
            kept = gone = 0
            for i in range(count):
                place, around = inked[i], 0
                for bit in range(8):
                    around |= int(pixels[place + steps[bit]]) << bit
                if passes[around] & this:
                    going[gone], gone = place, gone + 1
                else:
                    inked[kept], kept = place, kept + 1
            for i in range(gone):
                pixels[going[i]] = 0
            count = kept


_PASSES = _passes()
