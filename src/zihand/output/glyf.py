"""A glyph as a record of TrueType's `glyf` table.

fontTools packs a point at a time, which for a million points takes longer than drawing them, and holds the GIL.
"""

import struct
from typing import NamedTuple

import numpy as np

from zihand.ink.glyph import Glyph
from zihand.numeric import Bitmap, Ints, compiled_brief

EM = 1000
ASCENT, DESCENT = 880, 120  # the em box of Chinese fonts, about the Latin baseline


class Packed(NamedTuple):
    """A `glyf` record, with the measures that other tables repeat. `bounds` is (xMin, yMin, xMax, yMax)."""

    record: bytes
    advance: int
    bounds: tuple[int, int, int, int]
    points: int
    contours: int


def pack(glyph: Glyph) -> Packed:
    """Round a glyph to font units, y up, and encode it."""
    advance = round(glyph.advance * EM)
    if not glyph.contours:
        return Packed(b"", advance, (0, 0, 0, 0), 0, 0)
    points = np.rint(np.concatenate(glyph.contours) * (EM, -EM, 1)).astype(np.int64) + np.array([0, ASCENT, 0])
    ends = np.cumsum([len(contour) for contour in glyph.contours]) - 1
    (left, bottom, _), (right, top, _) = points.min(0).tolist(), points.max(0).tolist()
    head = struct.pack(f">5h{len(ends)}HH", len(ends), left, bottom, right, top, *ends, 0)
    return Packed(head + _encoded(points).tobytes(), advance, (left, bottom, right, top), len(points), len(ends))


@compiled_brief
def _encoded(points: Ints) -> Bitmap:
    """The flags, then the steps in x, then those in y, each in as few bytes as it fits."""
    out, size = np.zeros(5 * len(points), np.uint8), len(points)
    for axis in range(2):
        short, same_or_positive = 2 << axis, 16 << axis
        for i in range(len(points)):
            step = points[i, axis] - (points[i - 1, axis] if i else 0)
            out[i] |= points[i, 2]
            if step == 0:
                out[i] |= same_or_positive
            elif abs(step) < 256:
                out[i] |= short | (same_or_positive if step > 0 else 0)
                out[size], size = abs(step), size + 1
            else:
                out[size], out[size + 1], size = step >> 8 & 255, step & 255, size + 2
    return out[:size]
