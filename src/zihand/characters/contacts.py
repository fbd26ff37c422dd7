"""Where strokes meet. A stroke that stops at another or runs through it is all that tells 刀 from 力, or 田 from 由.

Coordinates are in ems. An *end* is 0 for where a stroke starts and 1 for where it stops.
"""

import math
from typing import NamedTuple

import numpy as np

from zihand.ink.curves import bounds, resample_all
from zihand.ink.glyph import PATH_SPACING
from zihand.numeric import Floats, Ints, compiled, compiled_inner, int64

# Points by which a stroke is drawn out to find one that it should have met; and that one.
AHEAD, BESIDE = int64(9), int64(4)
TOUCH = 0.028  # centre lines closer than this meet
SHALLOW = 0.85  # the cosine beyond which two strokes run side by side, and do not meet
SHORT, STOPS, THROUGH = -0.09, 0.045, 0.075  # in print, a tail between the first two stops; one past the third crosses
GAP, OVERRUN = 0.05, 0.03  # by which a hand may stop short of where print does, or run on
PLAINLY = 0.13  # a tail that no reader misses, as that of 已 must be
APART = 0.075  # strokes as far apart as this in print should not cross
FAR = 0.08


class Meetings(NamedTuple):
    """A row for each stroke of some characters, and a column for each other stroke of the same character.

    tails: at [stroke, other, end], how far that end runs on past the other: negative if it stops short, NaN if the
    two would never meet there. gaps: the least distance between the two, which is exact up to `FAR`.
    """

    tails: Floats
    gaps: Floats


def printed_meetings(points: Floats, medians: Ints, firsts: Ints) -> Meetings:
    """Of centre lines that lie end to end. `firsts` is where each character's start."""
    shape = firsts[-1], np.diff(firsts).max()
    met = Meetings(np.full((*shape, 2), np.nan), np.zeros(shape))
    _meet_all(*resample_all(points, medians, PATH_SPACING, 3), firsts, *met)
    return met


@compiled
def _meet_all(points: Floats, starts: Ints, firsts: Ints, tails: Floats, gaps: Floats) -> None:
    for char in range(len(firsts) - 1):
        first = firsts[char]
        for a in range(first, firsts[char + 1]):
            line = points[starts[a] : starts[a + 1]]
            way = drawn_out(line, AHEAD)
            for b in range(first, firsts[char + 1]):
                other = points[starts[b] : starts[b + 1]]
                if a != b:
                    tails[a, b - first, 0], tails[a, b - first, 1] = tails_past(way, other)
                if a < b:
                    gaps[a, b - first] = gaps[b, a - first] = gap_between(line, other)


@compiled_inner
def tail_limits(tails: Floats, strict: bool) -> Floats:
    """Rows of (other, end, least, most): what a stroke's tails may be, from its `tails` in print, where they tell.

    That is where an end stops at a stroke or has just run through one; and, if `strict`, where it stops well short.
    """
    limits, count = np.empty((2 + tails.size, 4)), 0
    for end in range(2):
        other, tail = 0, np.inf
        for one in range(len(tails)):
            if SHORT < tails[one, end] < tail:
                other, tail = one, tails[one, end]
        limits[count, 0], limits[count, 1] = other, end
        if tail < STOPS:
            limits[count, 2], limits[count, 3] = min(tail, 0.0) - (0.0 if strict else GAP), max(tail, 0.0) + OVERRUN
            count += 1
        elif THROUGH < tail < np.inf:
            limits[count, 2] = min(PLAINLY, 1.4 * tail) if strict else min(THROUGH, 0.8 * tail)
            limits[count, 3], count = np.inf, count + 1
    for other in range(len(tails) if strict else 0):
        for end in range(2):
            if tails[other, end] <= SHORT:
                limits[count, 0], limits[count, 1] = other, end
                limits[count, 2], limits[count, 3], count = -np.inf, 0.8 * SHORT, count + 1
    return limits[:count]


@compiled_inner
def gap_between(line: Floats, other: Floats) -> float:
    """The least distance between their points, which is exact up to `FAR`."""
    (left, top, right, bottom), least = bounds(other, FAR), np.inf
    for i in range(len(line)):
        x, y = line[i, 0], line[i, 1]
        if left < x < right and top < y < bottom:
            for j in range(len(other)):
                least = min(least, (x - other[j, 0]) ** 2 + (y - other[j, 1]) ** 2)
    return math.sqrt(least)


@compiled_inner
def drawn_out(line: Floats, ahead: int) -> Floats:
    """Rows of (x, y, distance from the start), running so many points straight on beyond both ends."""
    way = np.empty((len(line) + 2 * ahead, 3))
    way[ahead, 2] = 0
    for k in range(len(line)):
        way[ahead + k, 0], way[ahead + k, 1] = line[k, 0], line[k, 1]
        if k:
            step = math.sqrt((line[k, 0] - line[k - 1, 0]) ** 2 + (line[k, 1] - line[k - 1, 1]) ** 2)
            way[ahead + k, 2] = way[ahead + k - 1, 2] + step
    for sign in (-1, 1):
        end = ahead if sign < 0 else ahead + len(line) - 1
        inner = end - sign * min(4, len(line) - 1)
        dx, dy = way[end, 0] - way[inner, 0], way[end, 1] - way[inner, 1]
        scale = PATH_SPACING / (math.sqrt(dx * dx + dy * dy) + 1e-9)
        for k in range(1, ahead + 1):
            at = end + sign * k
            way[at, 0], way[at, 1] = way[end, 0] + k * scale * dx, way[end, 1] + k * scale * dy
            way[at, 2] = way[end, 2] + sign * k * PATH_SPACING
    return way


@compiled_inner
def tails_past(way: Floats, line: Floats) -> tuple[float, float]:
    """The tails before the first meeting with a line and after the last, of a stroke that is `drawn_out` by `AHEAD`."""
    other = drawn_out(line, BESIDE)
    left, top, right, bottom = bounds(other, TOUCH)
    first, last, best, meetings = np.nan, np.nan, TOUCH**2, 0
    for k in range(len(way)):
        nearest, squared, x, y = 0, np.inf, way[k, 0], way[k, 1]
        for j in range(len(other) if left < x < right and top < y < bottom else 0):
            here = (x - other[j, 0]) ** 2 + (y - other[j, 1]) ** 2
            if here < squared:
                nearest, squared = j, here
        if squared < best:
            i, m = max(k - 2, 0), min(k + 2, len(way) - 1)
            before, after = max(nearest - 2, 0), min(nearest + 2, len(other) - 1)
            ax, ay = way[m, 0] - way[i, 0], way[m, 1] - way[i, 1]
            bx, by = other[after, 0] - other[before, 0], other[after, 1] - other[before, 1]
            if (ax * bx + ay * by) ** 2 < SHALLOW**2 * (ax * ax + ay * ay) * (bx * bx + by * by):
                first, last, best = way[k, 2] if meetings == 0 else first, way[k, 2], squared
        elif best < TOUCH**2 < squared:
            best, meetings = TOUCH**2, meetings + 1
    return first, way[-AHEAD - 1, 2] - last
