"""Polylines: arrays of shape (points, columns) whose first two columns are x and y.

Further columns, such as the pen's radius, are carried along.
"""

import math

import numpy as np

from zihand.numeric import Floats, Ints, compiled, compiled_brief, compiled_inner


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
    resample_into(line, out)
    return out


def spaced(line: Floats, spacing: float, least: int = 2) -> Floats:
    """The line as points about `spacing` apart, and at least `least` of them."""
    return resample(line, max(least, round(length(line) / spacing) + 1))


@compiled_brief
def smooth(line: Floats, passes: int) -> Floats:
    """Blur along the line with a (1, 2, 1) kernel. The ends stay put."""
    out = line.copy()
    smooth_in_place(out, passes)
    return out


@compiled_inner
def smooth_in_place(line: Floats, passes: int) -> None:
    for _ in range(passes):
        for column in range(line.shape[1]):
            before = line[0, column]
            for i in range(1, len(line) - 1):
                here = line[i, column]
                line[i, column] = (before + 2 * here + line[i + 1, column]) / 4
                before = here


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


@compiled_inner
def bounds(line: Floats, reach: float) -> tuple[float, float, float, float]:
    """The left, top, right and bottom of the box that holds all places within `reach` of a line."""
    left, top, right, bottom = np.inf, np.inf, -np.inf, -np.inf
    for i in range(len(line)):
        left, top = min(left, line[i, 0]), min(top, line[i, 1])
        right, bottom = max(right, line[i, 0]), max(bottom, line[i, 1])
    return left - reach, top - reach, right + reach, bottom + reach


@compiled_inner
def resample_into(line: Floats, out: Floats) -> None:
    """As many points as `out` has rows. A column that only `out` has is left alone."""
    step, last = length(line) / (len(out) - 1), len(line) - 1
    at, to, before, after = 0, 0, 0.0, 0.0
    for k in range(len(out)):
        while to < last and after <= k * step:
            at, to, before = to, to + 1, after
            after += math.sqrt((line[to, 0] - line[at, 0]) ** 2 + (line[to, 1] - line[at, 1]) ** 2)
        share = min((k * step - before) / max(after - before, 1e-12), 1.0)
        for column in range(line.shape[1]):
            out[k, column] = line[at, column] + share * (line[to, column] - line[at, column])


@compiled
def resample_all(points: Floats, starts: Ints, spacing: float, least: int) -> tuple[Floats, Ints]:
    """`spaced` for lines that lie end to end. With an infinite spacing, each gets `least` points."""
    own = np.zeros(len(starts), np.int64)
    for line in range(len(starts) - 1):
        own[line + 1] = own[line] + max(least, round(length(points[starts[line] : starts[line + 1]]) / spacing) + 1)
    out = np.empty((own[-1], points.shape[1]))
    for line in range(len(starts) - 1):
        resample_into(points[starts[line] : starts[line + 1]], out[own[line] : own[line + 1]])
    return out, own
