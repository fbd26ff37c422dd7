"""Ink as a field: a grid of values that are positive in the ink and cross zero at its edge.

Unlike a black-and-white bitmap, a field places the edge between pixels, which keeps outlines smooth and weights true.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import contourpy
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

    def edges(self) -> list[Floats]:
        """The closed lines between ink and paper, last point equal to first, with the ink on their right."""
        lines = contourpy.contour_generator(z=self.values, line_type="Separate", corner_mask=False).lines(0)
        return [np.asarray(line) * self.pixel + self.origin for line in lines]

    def moved(self, scale: float, shift: Floats) -> "Field":
        """The same ink with each point at `point * scale + shift`."""
        return Field(self.values, self.origin * scale + shift, self.pixel * scale)


def draw(strokes: Sequence[Floats], pixel: float) -> Field:
    """The ink of a round pen moved along strokes of (x, y, radius) rows."""
    points = np.concatenate(strokes)
    centre, size = box(points)
    size = size + 2 * (points[:, 2].max() + MARGIN * pixel)
    origin = centre - size / 2
    values = np.full(np.ceil(size[::-1] / pixel + 1).astype(int), -float(MARGIN))
    points[:, :2] -= origin
    _sweep(values, points / pixel, starts_of([len(stroke) for stroke in strokes]))
    return Field(values, origin, pixel)


@compiled
def _sweep(values: Floats, points: Floats, starts: Ints) -> None:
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
