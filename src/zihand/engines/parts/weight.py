"""Give a composed pen path its weight, without the blots that moving strokes about would leave."""

import math
from collections.abc import Sequence

import numpy as np

from zihand.engines.parts.tuning import BROADEST, PLUMP
from zihand.fitting.fit import Fit
from zihand.ink.curves import smooth, tangents
from zihand.numeric import Floats, Ints, compiled, runs_of, starts_of

FILL = 0.85  # the share of the gap between neighbouring strokes that their ink may take
THINNEST = 0.65  # the share of its width that a crowded stroke keeps; strokes closer than that allows may merge
EASING = 14  # passes over the lightening along a stroke; fewer leave it beaded


def broadest(fits: Sequence[Fit]) -> float:
    """The greatest radius that the writer gives one stroke, in pens."""
    return float(np.percentile(np.concatenate([np.concatenate(fit.strokes)[:, 2] / fit.pen for fit in fits]), BROADEST))


def weighted(path: list[Floats], pen: float, most: float) -> list[Floats]:
    """Turn radii from pens into ems, and lighten strokes that run close beside each other, as a writer does."""
    points, starts = np.concatenate(path), starts_of([len(line) for line in path])
    points[:, 2] = PLUMP * pen * np.minimum(points[:, 2], most)
    _lighten(points, starts)
    return runs_of(points, starts)


@compiled
def _lighten(points: Floats, starts: Ints) -> None:
    along, kept = np.empty((len(points), 2)), np.ones((len(points), 1))
    for line in range(len(starts) - 1):
        directions = tangents(points[starts[line] : starts[line + 1]])
        for k in range(len(directions)):
            along[starts[line] + k, 0], along[starts[line] + k, 1] = directions[k, 0], directions[k, 1]
    for i in range(len(points)):
        for j in range(i):
            dx, dy, both = points[j, 0] - points[i, 0], points[j, 1] - points[i, 1], points[i, 2] + points[j, 2]
            if FILL**2 * (dx * dx + dy * dy) < both**2:
                gap = math.sqrt(dx * dx + dy * dy)
                # Only strokes abreast of each other crowd. Those that cross or meet are meant to touch.
                ahead = max(abs(dx * along[i, 0] + dy * along[i, 1]), abs(dx * along[j, 0] + dy * along[j, 1]))
                if ahead < 0.45 * gap and FILL * gap > 0.7 * THINNEST * both:
                    share = max(FILL * gap / both, THINNEST)
                    kept[i, 0], kept[j, 0] = min(kept[i, 0], share), min(kept[j, 0], share)
    for line in range(len(starts) - 1):
        eased = smooth(kept[starts[line] : starts[line + 1]], EASING)
        for k in range(len(eased)):
            points[starts[line] + k, 2] *= eased[k, 0]
