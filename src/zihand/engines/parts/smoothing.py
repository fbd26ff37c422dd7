"""Rid a written stroke of the marks that its neighbours left on it, which would show when it is used without them."""

import math

import numpy as np

from zihand.numeric import Floats, Ints, compiled, compiled_inner

PINCH = 0.6  # the least width between two broad places, as a share of the lesser; less is where the fit crossed paper
FAINT = 0.8  # pens; a stroke that is nowhere so broad was a trail of the pen, and is broadened
SPAN, CORNER = 4, 0.5  # a turn of this many radians, between chords of this many points, is the writer's own
PASSES = 12  # of smoothing, at the most


@compiled
def heal(points: Floats, starts: Ints, pens: Floats) -> Floats:
    """Take hairlines out of strokes, in place. Tapers stay. Returns each point's ease: near 0 at a corner, else 1."""
    ease, behind = np.empty(len(points)), np.empty(len(points))
    for stroke in range(len(pens)):
        first, last, broadest = starts[stroke], starts[stroke + 1] - 1, 0.0
        for i in range(first, last + 1):
            broadest = behind[i] = max(broadest, points[i, 2])
        broadening, broadest = max(FAINT * pens[stroke] / broadest, 1.0), 0.0
        for i in range(last, first - 1, -1):
            broadest = max(broadest, points[i, 2])
            points[i, 2] = broadening * max(points[i, 2], PINCH * min(broadest, behind[i]))
            before, after, x, y = max(i - SPAN, first), min(i + SPAN, last), points[i, 0], points[i, 1]
            ax, ay, bx, by = x - points[before, 0], y - points[before, 1], points[after, 0] - x, points[after, 1] - y
            ease[i] = math.exp(-((math.atan2(ax * by - ay * bx, ax * bx + ay * by) / CORNER) ** 2))
    return ease


@compiled_inner
def ease_in_place(line: Floats, ease: Floats, amount: float) -> None:
    """Take out kinks and beads, by an `amount` from 0 to 1. Corners stay."""
    for _ in range(round(amount * PASSES)):
        for column in range(3):
            before = line[0, column]
            for i in range(1, len(line) - 1):
                here = line[i, column]
                pull = (before + line[i + 1, column]) / 4 - here / 2
                line[i, column], before = here + (ease[i] if column < 2 else 1.0) * pull, here
