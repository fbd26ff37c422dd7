"""Ink as a field: a grid of values that are positive in the ink and cross zero at its edge.

Unlike a black-and-white bitmap, a field places the edge between pixels, which keeps outlines smooth and weights true.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from zihand.ink.curves import box
from zihand.numeric import Floats, Ints, compiled, starts_of

MARGIN = 3  # pixels of paper around the ink, so that every edge closes


@dataclass(frozen=True, eq=False)
class Field:
    """`values[row, column]` lies at `origin + (column, row) * pixel`."""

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
    points = np.concatenate(strokes)
    centre, size = box(points)
    size = size + 2 * (points[:, 2].max() + MARGIN * pixel)
    origin = centre - size / 2
    values = np.full(np.ceil(size[::-1] / pixel + 1).astype(int), -float(MARGIN))
    sweep(values, (points - (*origin, 0)) / pixel, starts_of([len(stroke) for stroke in strokes]))
    return Field(values, origin, pixel)


@compiled
def march(values: Floats) -> tuple[Floats, Ints]:
    """Marching squares: the points of every edge in pixels, and where each edge starts.

    An edge ends on its first point and has the ink on its right. The rim must be paper.
    The libraries' versions hold the GIL, and take as long as all the rest of a glyph.
    """
    height, width = values.shape
    seen = np.zeros((height, width), np.bool_)
    points, starts = np.empty((2 * height * width, 2)), np.zeros(height * width // 2, np.int64)
    size = edges = 0
    for row in range(1, height - 1):
        for column in range(1, width - 1):
            if values[row, column] <= 0 or values[row, column - 1] > 0 or seen[row, column]:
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
    for stroke in range(len(starts) - 1):
        first, last = starts[stroke], starts[stroke + 1] - 1
        for i in range(first, max(last, first + 1)):
            j = min(i + 1, last)
            x, y, radius = points[i, 0], points[i, 1], points[i, 2]
            dx, dy, dr = points[j, 0] - x, points[j, 1] - y, points[j, 2] - radius
            reach, inverse = max(radius, radius + dr) + 1.5, 1 / (dx * dx + dy * dy + 1e-12)
            for row in range(int(min(y, y + dy) - reach) + 1, int(max(y, y + dy) + reach) + 1):
                for column in range(int(min(x, x + dx) - reach) + 1, int(max(x, x + dx) + reach) + 1):
                    along = min(max(((column - x) * dx + (row - y) * dy) * inverse, 0.0), 1.0)
                    distance = math.sqrt((column - x - along * dx) ** 2 + (row - y - along * dy) ** 2)
                    values[row, column] = max(values[row, column], radius + along * dr - distance)
