"""Give a composed pen path its weight, without the blots that moving strokes about would leave."""

import math
from collections.abc import Sequence

import numpy as np

from zihand.engines.parts.tuning import BROADEST
from zihand.fitting.fit import Fit
from zihand.ink.curves import bounds, smooth_in_place, tangents
from zihand.numeric import Floats, Ints, compiled_inner, int64

FILL = 0.85  # the share of the gap between neighbouring strokes that their ink may take
THINNEST = 0.65  # the share of its width that a crowded stroke keeps; strokes closer than that allows may merge
STRETCH = 12  # points of the path that are ruled out together, by their box
EASING = int64(14)  # passes over the lightening along a stroke; fewer leave it beaded


def broadest(fits: Sequence[Fit]) -> float:
    """The greatest radius that the writer gives one stroke, in pens."""
    return float(np.percentile(np.concatenate([np.concatenate(fit.strokes)[:, 2] / fit.pen for fit in fits]), BROADEST))


@compiled_inner
def weigh(points: Floats, starts: Ints, pen: float, most: float) -> None:
    """Turn radii from pens into ems, and lighten strokes that run close beside each other, as a writer does."""
    along, kept, widest = np.empty((len(points), 2)), np.ones((len(points), 1)), 0.0
    for line in range(len(starts) - 1):
        directions = tangents(points[starts[line] : starts[line + 1]])
        for k in range(len(directions)):
            i = starts[line] + k
            along[i, 0], along[i, 1], points[i, 2] = directions[k, 0], directions[k, 1], pen * min(points[i, 2], most)
            widest = max(widest, points[i, 2])
    for start in range(0, len(points), STRETCH):
        stop = min(start + STRETCH, len(points))
        left, top, right, bottom = bounds(points[start:stop], 2 * widest / FILL)
        for i in range(start, len(points)):
            x, y = points[i, 0], points[i, 1]
            for j in range(start, min(stop, i) if left < x < right and top < y < bottom else 0):
                dx, dy, both = points[j, 0] - x, points[j, 1] - y, points[i, 2] + points[j, 2]
                if FILL**2 * (dx * dx + dy * dy) < both**2:
                    gap = math.sqrt(dx * dx + dy * dy)
                    # Only strokes abreast of each other crowd. Those that cross or meet are meant to touch.
                    ahead = max(abs(dx * along[i, 0] + dy * along[i, 1]), abs(dx * along[j, 0] + dy * along[j, 1]))
                    if ahead < 0.45 * gap and FILL * gap > 0.7 * THINNEST * both:
                        share = max(FILL * gap / both, THINNEST)
                        kept[i, 0], kept[j, 0] = min(kept[i, 0], share), min(kept[j, 0], share)
    for line in range(len(starts) - 1):
        smooth_in_place(kept[starts[line] : starts[line + 1]], EASING)
    for i in range(len(points)):
        points[i, 2] *= kept[i, 0]
