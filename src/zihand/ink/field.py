"""Ink as a field: a grid of values that are positive in the ink and cross zero at its edge.

Unlike a black-and-white bitmap, a field places the edge between pixels, which keeps outlines smooth and weights true.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from zihand.ink.curves import bounds
from zihand.numeric import Floats, Ints, compiled, compiled_brief, starts_of

MARGIN = 3  # pixels of paper around the ink, so that every edge closes
LANES = 8  # pixels that the processor takes at once; a row of whole such runs is several times as quick


@dataclass(frozen=True, eq=False)
class Field:
    """`values[row, column]` lies at `origin + (column, row) * pixel`. The values are 32-bit."""

    values: Floats
    origin: Floats
    pixel: float

    def edge(self) -> Floats:
        """Points, about a pixel apart, wherever ink meets paper."""
        return march(self.values)[0] * self.pixel + self.origin

    def moved(self, scale: float, shift: Floats) -> Field:
        """The same ink with each point at `point * scale + shift`."""
        return Field(self.values, self.origin * scale + shift, self.pixel * scale)


def draw(strokes: Sequence[Floats], pixel: float) -> Field:
    """The ink of a round pen moved along strokes of (x, y, radius) rows."""
    points, starts = np.concatenate(strokes, dtype=float), starts_of(list(map(len, strokes)))
    x, y, height, width = _to_pixels(points, pixel)
    sweep(values := np.full((height, width), -MARGIN, np.float32), points, starts)
    return Field(values, np.array([x, y]), pixel)


@compiled_brief
def _to_pixels(points: Floats, pixel: float) -> tuple[float, float, int, int]:
    """Move points onto a grid that has room for their ink. Returns its origin (x, y), its height and its width."""
    radius = 0.0
    for i in range(len(points)):
        radius = max(radius, points[i, 2])
    left, top, right, bottom = bounds(points, radius + MARGIN * pixel)
    for i in range(len(points)):
        points[i, 0], points[i, 1] = (points[i, 0] - left) / pixel, (points[i, 1] - top) / pixel
        points[i, 2] /= pixel
    return left, top, math.ceil((bottom - top) / pixel + 1), math.ceil((right - left) / pixel + 1)


@compiled
def march(values: Floats) -> tuple[Floats, Ints]:
    """Marching squares: the points of every edge in pixels, and where each edge starts.

    An edge ends on its first point and has the ink on its right. The rim must be paper.
    The libraries' versions hold the GIL, and take as long as all the rest of a glyph.
    """
    height, width = values.shape
    seen = np.zeros((height, width), np.bool_)
    points, starts = np.empty((2 * height * width, 2)), np.empty(height * width // 2 + 1, np.int64)
    size = edges = starts[0] = 0
    for row in range(1, height - 1):
        line, was_ink = values[row], False
        for column in range(width):
            is_ink = line[column] > 0
            is_edge, was_ink = is_ink > was_ink, is_ink
            if not is_edge or seen[row, column]:
                continue
            x, y, dx, dy = column, row, -1, 0  # an inked pixel, and the step from it onto paper
            while True:
                share = values[y, x] / (values[y, x] - values[y + dy, x + dx])
                points[size, 0], points[size, 1], size = x + share * dx, y + share * dy, size + 1
                if dx == -1:
                    if seen[y, x]:
                        break
                    seen[y, x] = True
                ahead_x, ahead_y = -dy, dx
                if values[y + dy + ahead_y, x + dx + ahead_x] > 0:  # a hollow corner
                    x, y, dx, dy = x + dx + ahead_x, y + dy + ahead_y, -ahead_x, -ahead_y
                elif values[y + ahead_y, x + ahead_x] > 0:
                    x, y = x + ahead_x, y + ahead_y
                else:
                    dx, dy = ahead_x, ahead_y
            edges += 1
            starts[edges] = size
    return points[:size], starts[: edges + 1]


@compiled
def sweep(values: Floats, points: Floats, starts: Ints) -> None:
    """Raise each pixel near a stroke to its depth inside the pen's track. All lengths are in pixels."""
    zero, one = np.float32(0), np.float32(1)
    for stroke in range(len(starts) - 1):
        first, last = starts[stroke], starts[stroke + 1] - 1
        for i in range(first, max(last, first + 1)):
            j = min(i + 1, last)
            x, y, radius = np.float32(points[i, 0]), np.float32(points[i, 1]), np.float32(points[i, 2])
            dx, dy, dr = np.float32(points[j, 0] - x), np.float32(points[j, 1] - y), np.float32(points[j, 2] - radius)
            reach, inverse = max(radius, radius + dr) + 1.5, one / (dx * dx + dy * dy + np.float32(1e-12))
            left = int(min(x, x + dx) - reach) + 1
            count = min(((int(max(x, x + dx) + reach) - left) // LANES + 1) * LANES, values.shape[1] - left)
            for row in range(int(min(y, y + dy) - reach) + 1, int(max(y, y + dy) + reach) + 1):
                down = np.float32(row) - y
                for k in range(count):
                    across = np.float32(left) - x + np.float32(np.int32(k))
                    along = (across * dx + down * dy) * inverse
                    along = zero if along < zero else one if along > one else along
                    a, b = across - along * dx, down - along * dy
                    depth, at = radius + along * dr - np.sqrt(a * a + b * b), (np.uint64(row), np.uint64(left + k))
                    values[at] = depth if depth > values[at] else values[at]
