"""Ink as networks take it: a square picture with the ink's box in its middle, 0 on paper and 1 in the ink."""

from collections.abc import Sequence

import cv2
import numpy as np

from zihand.errors import InputError
from zihand.ink.clean import TRACE_PEN, clean_ink
from zihand.ink.curves import box
from zihand.ink.field import sweep
from zihand.ink.sample import CELL, Sample
from zihand.messages import Message
from zihand.numeric import Bitmap, Floats, starts_of

FILL = 0.875  # the share of the side that the ink's longer side takes
FINE = 128  # the least pixels across an image's ink while its edge is found


def squared(sample: Sample, side: int) -> Floats:
    """A sample's square. An image loses its paper and dust, and a trace is drawn with an ordinary pen."""
    if not isinstance(sample.ink, tuple):
        return cover_squared(np.clip(clean_ink(sample, max(side, FINE)).values + 0.5, 0, 1), side)
    if not sample.ink:
        raise InputError(Message("blank"))
    points = np.concatenate(sample.ink)
    pen = TRACE_PEN * CELL * (box(points)[1].max() or 1)
    return _drawn(np.column_stack([points, np.full(len(points), pen)]), list(map(len, sample.ink)), side)


def strokes_squared(strokes: Sequence[Floats], side: int) -> Floats:
    """The square of a pen path of (x, y, radius) rows."""
    return _drawn(np.concatenate(strokes), list(map(len, strokes)), side)


def cover_squared(cover: Floats, side: int) -> Floats:
    """The square of a picture that is 0 on paper and 1 in the ink. Its proportions stay."""
    x, y, width, height = cv2.boundingRect((cover > 0.5).view(np.uint8))
    if not width:
        raise InputError(Message("blank"))
    padded = round(max(width, height) / FILL)
    shift = np.array([[1, 0, (padded - width) // 2 - x], [0, 1, (padded - height) // 2 - y]], float)
    square = cv2.warpAffine(cover.astype(np.float32), shift, (padded, padded))
    return cv2.resize(square, (side, side), interpolation=cv2.INTER_AREA if padded > side else cv2.INTER_LINEAR)


def as_bytes(squares: Floats) -> Bitmap:
    """From 0 to 255, the form in which squares are kept."""
    return (squares * 255 + 0.5).astype(np.uint8)


def framing(points: Floats, side: int) -> tuple[Floats, float]:
    """Of (x, y, radius) rows: the point that lies in the middle of their square, and its pixels to their unit."""
    centre, size = box(points)
    return centre, float(FILL * side / (size.max() + 2 * points[:, 2].max()))


def _drawn(points: Floats, counts: list[int], side: int) -> Floats:
    centre, scale = framing(points, side)
    margin = 3  # `sweep` reaches beyond the ink, and checks no bounds
    middle, values = (side - 1) / 2 + margin, np.full((side + 2 * margin,) * 2, -0.5, np.float32)
    sweep(values, (points - (*centre, 0)) * scale + (middle, middle, 0), starts_of(counts))
    return np.minimum(values[margin:-margin, margin:-margin] + 0.5, 1, dtype=np.float32)
