"""Polylines: arrays of shape (points, columns) whose first two columns are x and y.

Further columns, such as the pen's radius, are carried along.
"""

import math

import numpy as np

from zihand.numeric import Floats, compiled_brief


@compiled_brief
def length(line: Floats) -> float:
    """The distance along the line."""
    total = 0.0
    for i in range(1, len(line)):
        total += math.sqrt((line[i, 0] - line[i - 1, 0]) ** 2 + (line[i, 1] - line[i - 1, 1]) ** 2)
    return total


@compiled_brief
def resample(line: Floats, count: int) -> Floats:
    """`count` points at equal distances along the line, both ends among them."""
    out = np.empty((count, line.shape[1]))
    step, last = length(line) / (count - 1), len(line) - 1
    at, to, before, after = 0, 0, 0.0, 0.0
    for k in range(count):
        while to < last and after <= k * step:
            at, to, before = to, to + 1, after
            after += math.sqrt((line[to, 0] - line[at, 0]) ** 2 + (line[to, 1] - line[at, 1]) ** 2)
        share = min((k * step - before) / max(after - before, 1e-12), 1.0)
        for column in range(line.shape[1]):
            out[k, column] = line[at, column] + share * (line[to, column] - line[at, column])
    return out


def spaced(line: Floats, spacing: float, least: int = 2) -> Floats:
    """The line as points about `spacing` apart, and at least `least` of them."""
    return resample(line, max(least, round(length(line) / spacing) + 1))


@compiled_brief
def smooth(line: Floats, passes: int) -> Floats:
    """Blur along the line with a (1, 2, 1) kernel. The ends stay put."""
    out = line.copy()
    for _ in range(passes):
        for column in range(line.shape[1]):
            before = out[0, column]
            for i in range(1, len(line) - 1):
                here = out[i, column]
                out[i, column] = (before + 2 * here + out[i + 1, column]) / 4
                before = here
    return out


@compiled_brief
def tangents(line: Floats) -> Floats:
    """The unit direction at each point; zero where the line has no length."""
    out = np.empty((len(line), 2))
    for i in range(len(line)):
        before, after = max(i - 1, 0), min(i + 1, len(line) - 1)
        dx, dy = line[after, 0] - line[before, 0], line[after, 1] - line[before, 1]
        norm = math.sqrt(dx * dx + dy * dy) + 1e-12
        out[i, 0], out[i, 1] = dx / norm, dy / norm
    return out


def box(points: Floats) -> tuple[Floats, Floats]:
    """The centre and the (width, height) of the box around points of shape (..., 2 or more)."""
    return _box(np.ascontiguousarray(points).reshape(-1, points.shape[-1]))


@compiled_brief
def _box(points: Floats) -> tuple[Floats, Floats]:
    centre, size = np.empty(2), np.empty(2)
    for axis in range(2):
        low = high = points[0, axis]
        for i in range(1, len(points)):
            low, high = min(low, points[i, axis]), max(high, points[i, axis])
        centre[axis], size[axis] = (low + high) / 2, high - low
    return centre, size
