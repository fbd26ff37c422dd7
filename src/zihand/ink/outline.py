"""From the edge of ink to TrueType's curves: few quadratic segments that meet smoothly, except at corners."""

import math

import numpy as np

from zihand.ink.curves import length, resample
from zihand.ink.field import Field, march
from zihand.numeric import Floats, Ints, compiled, compiled_inner, int64, runs_of

# In pixels of the field.
TOLERANCE = 0.22  # how far a curve may stray from the edge; less gives larger fonts
SPECK = 7.0  # a blot or a hole with a shorter way round is dropped
CORNER = 0.75  # the cosine of the least turn, over four pixels, that may be a corner


def trace(ink: Field) -> tuple[Floats, ...]:
    """The ink's outline, in the form of `Glyph.contours`."""
    return tuple(runs_of(*_contours(ink.values, ink.origin, ink.pixel)))


@compiled
def _contours(values: Floats, origin: Floats, pixel: float) -> tuple[Floats, Ints]:
    points, starts = march(values)
    out, out_starts, count = np.empty((3 * len(points), 3)), np.zeros(len(starts), np.int64), 0
    for i in range(len(starts) - 1):
        edge, at = points[starts[i] : starts[i + 1]], out_starts[count]
        if length(edge) > SPECK:
            count += 1
            out_starts[count] = at + _quadratics(edge, out[at:])
    for i in range(out_starts[count]):
        out[i, 0], out[i, 1] = origin[0] + pixel * out[i, 0], origin[1] + pixel * out[i, 1]
    return out[: out_starts[count]].copy(), out_starts[: count + 1]


@compiled_inner
def _quadratics(edge: Floats, out: Floats) -> int:
    """Take, again and again, the longest segment that leaves and lands along the edge's own direction.

    Writes the contour's points to `out`, and returns how many there are.
    """
    count = int(length(edge)) + 1
    points = resample(edge, count + 1)
    arriving, leaving, corner = _directions(points)
    size, start = 0, int64(0)
    while start < count:
        end, control_x, control_y, curved = start + 1, 0.0, 0.0, False
        trial, misses = start + 1, 0
        while trial < min(count, start + count // 2) and not corner[trial] and misses < 5:
            trial += 1
            dx, dy = points[trial, 0] - points[start, 0], points[trial, 1] - points[start, 1]
            ax, ay, bx, by = leaving[start, 0], leaving[start, 1], arriving[trial, 0], arriving[trial, 1]
            chord, turn = math.sqrt(dx * dx + dy * dy), ax * by - ay * bx
            reach = (dx * by - dy * bx) / turn if abs(turn) > 1e-6 else 0.0
            bends = 0.15 * chord < reach < chord and (dx - reach * ax) * bx + (dy - reach * ay) * by > 0.15 * chord
            x = points[start, 0] + (reach * ax if bends else dx / 2)
            y = points[start, 1] + (reach * ay if bends else dy / 2)
            level = min(dx * ax + dy * ay, dx * bx + dy * by) > 0.997 * chord
            if (bends or level) and _follows(points, start, trial, x, y):
                end, control_x, control_y, curved, misses = trial, x, y, bends, 0
            else:
                misses += 1
        out[size, 0], out[size, 1], out[size, 2] = points[start, 0], points[start, 1], 1
        out[size + 1, 0], out[size + 1, 1], out[size + 1, 2] = control_x, control_y, 0
        size, start = size + 1 + curved, end
    return size


@compiled_inner
def _directions(points: Floats) -> tuple[Floats, Floats, Floats]:
    """For each point of a closed line: the direction in, the direction out, and whether it is a corner."""
    count = len(points) - 1
    arriving, leaving = np.empty((count + 1, 2)), np.empty((count + 1, 2))
    straightness, corner = np.empty(count + 1), np.zeros(count + 1)
    for i in range(count + 1):
        for sign, out in ((-1, arriving), (1, leaving)):
            other = _around(i + 2 * sign, count)
            dx, dy = sign * (points[other, 0] - points[i, 0]), sign * (points[other, 1] - points[i, 1])
            norm = math.sqrt(dx * dx + dy * dy) + 1e-12
            out[i, 0], out[i, 1] = dx / norm, dy / norm
        straightness[i] = arriving[i, 0] * leaving[i, 0] + arriving[i, 1] * leaving[i, 1]
    for i in range(count + 1):
        sharpest = straightness[_around(i - 1, count)] > straightness[i] <= straightness[_around(i + 1, count)]
        # A corner is a sudden turn. The round end of a fine stroke turns as far, but all the way round.
        beside = min(straightness[_around(i - 2, count)], straightness[_around(i + 2, count)])
        corner[i] = straightness[i] < CORNER and sharpest and beside > (1 + straightness[i]) / 2
        if not corner[i]:
            dx, dy = arriving[i, 0] + leaving[i, 0], arriving[i, 1] + leaving[i, 1]
            norm = math.sqrt(dx * dx + dy * dy) + 1e-12
            arriving[i, 0] = leaving[i, 0] = dx / norm
            arriving[i, 1] = leaving[i, 1] = dy / norm
    return arriving, leaving, corner


@compiled_inner
def _around(place: int, count: int) -> int:
    """`place % count`, without the slow division."""
    return place + count if place < 0 else place - count if place >= count else place


@compiled_inner
def _follows(points: Floats, start: int, end: int, x: float, y: float) -> bool:
    """Whether the curve from `start` to `end` with control point (x, y) passes near the points between."""
    bx, by = 2 * (x - points[start, 0]), 2 * (y - points[start, 1])
    ax, ay = points[end, 0] - points[start, 0] - bx, points[end, 1] - points[start, 1] - by
    t, stride = 0.0, 1 + (end - start) // 8
    for i in range(start + stride, end, stride):
        t += stride / (end - start)
        for _ in range(3):  # Newton's method for the nearest point of the curve
            ex = (ax * t + bx) * t + points[start, 0] - points[i, 0]
            ey = (ay * t + by) * t + points[start, 1] - points[i, 1]
            vx, vy = 2 * ax * t + bx, 2 * ay * t + by
            t -= (ex * vx + ey * vy) / (vx * vx + vy * vy + 1e-18)
            if ex * ex + ey * ey <= TOLERANCE**2:
                break
        else:
            return False
    return True
