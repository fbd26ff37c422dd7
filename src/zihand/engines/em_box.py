"""Where a hanzi lies in its em box."""

from collections.abc import Sequence

import numpy as np

from zihand.ink.curves import box
from zihand.numeric import Floats

LARGEST = np.array([0.98, 1.0])  # the width and height that no hanzi exceeds


def centred(strokes: Sequence[Floats], scale: float) -> tuple[float, Floats]:
    """The scale, lessened if need be, and the shift that set strokes in the middle of the em box."""
    points = np.concatenate(strokes)
    centre, size = box(points)
    size = size + 2 * points[:, 2].max()
    scale = min(scale, *(LARGEST / size))
    # The eye finds the middle between the centre of the box and that of the ink.
    room = (LARGEST - size * scale) / 2
    return scale, 0.5 - centre * scale + np.clip((centre - points[:, :2].mean(0)) * scale / 2, -room, room)
