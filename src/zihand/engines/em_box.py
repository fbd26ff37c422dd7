"""Where a hanzi lies in its em box."""

from collections.abc import Sequence

import numpy as np

from zihand.ink.curves import bounds
from zihand.numeric import Floats, compiled_brief, compiled_inner

WIDEST, TALLEST = 0.98, 1.0  # ems that no hanzi exceeds


def centred(strokes: Sequence[Floats], scale: float) -> tuple[float, Floats]:
    """The scale, lessened if need be, and the shift that set strokes in the middle of the em box."""
    scale, *shift = placement(np.concatenate(strokes), float(scale))
    return scale, np.array(shift)


@compiled_brief
def placement(points: Floats, scale: float) -> tuple[float, float, float]:
    """The same for their points, with the shift as x and y."""
    x = y = radius = 0.0
    for i in range(len(points)):
        x, y, radius = x + points[i, 0] / len(points), y + points[i, 1] / len(points), max(radius, points[i, 2])
    left, top, right, bottom = bounds(points, radius)
    scale = min(scale, WIDEST / (right - left), TALLEST / (bottom - top))
    return scale, _shift(left, right, x, scale, WIDEST), _shift(top, bottom, y, scale, TALLEST)


@compiled_inner
def _shift(low: float, high: float, mean: float, scale: float, most: float) -> float:
    """The eye finds the middle between the centre of the box and that of the ink."""
    centre, room = (low + high) / 2, (most - (high - low) * scale) / 2
    return 0.5 - centre * scale + min(max((centre - mean) * scale / 2, -room), room)
