"""Rid a written stroke of the marks that its neighbours left on it, which would show when it is used without them."""

import math

import numpy as np

from zihand.ink.curves import smooth
from zihand.numeric import Floats, compiled_brief

PINCH = 0.6  # the least width between two broad places, as a share of the lesser; less is where the fit crossed paper
FAINT = 0.8  # pens; a stroke that is nowhere so broad was a trail of the pen, and is broadened
SPAN, CORNER = 4, 0.5  # a turn of this many radians, between chords of this many points, is the writer's own
PASSES = 12  # of smoothing, at the most


@compiled_brief
def smoothed(line: Floats, pen: float, amount: float) -> Floats:
    """Without hairlines and, by an `amount` from 0 to 1, without kinks and beads. Corners and tapers stay."""
    count, out = len(line), line.copy()
    ease, behind, broadest = np.ones((count, 3)), np.empty(count), 0.0
    for i in range(count):
        broadest = behind[i] = max(broadest, line[i, 2])
    broadening, broadest = max(FAINT * pen / broadest, 1.0), 0.0
    for i in range(count - 1, -1, -1):
        broadest = max(broadest, line[i, 2])
        out[i, 2] = broadening * max(line[i, 2], PINCH * min(broadest, behind[i]))
        before, after = line[max(i - SPAN, 0)], line[min(i + SPAN, count - 1)]
        ax, ay, bx, by = line[i, 0] - before[0], line[i, 1] - before[1], after[0] - line[i, 0], after[1] - line[i, 1]
        ease[i, 0] = ease[i, 1] = math.exp(-((math.atan2(ax * by - ay * bx, ax * bx + ay * by) / CORNER) ** 2))
    for _ in range(round(amount * PASSES)):
        eased = smooth(out, 1)
        for i in range(count):
            for column in range(3):
                out[i, column] += ease[i, column] * (eased[i, column] - out[i, column])
    return out
