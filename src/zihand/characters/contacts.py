"""Where strokes meet. A stroke that stops at another or runs through it is all that tells 刀 from 力, or 田 from 由.

Coordinates are in ems. An *end* is 0 for where a stroke starts and 1 for where it stops.
"""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from zihand.characters.reference import Character
from zihand.ink.curves import spaced
from zihand.ink.glyph import PATH_SPACING
from zihand.numeric import Floats, Ints, compiled, starts_of

AHEAD, BESIDE = 9, 4  # points by which a stroke is drawn out to find one that it should have met; and that one
TOUCH = 0.028  # centre lines closer than this meet
SHALLOW = 0.85  # the cosine beyond which two strokes run side by side, and do not meet
SHORT, STOPS, THROUGH = -0.09, 0.045, 0.075  # in print, a tail between the first two stops; one past the third crosses
GAP, OVERRUN = 0.05, 0.03  # by which a hand may stop short of where print does, or run on
PLAINLY = 0.11  # a tail that no reader misses, as that of 已 must be
APART = 0.075  # strokes as far apart as this in print should not cross
FAR = 0.08


class Meetings(NamedTuple):
    """For each stroke and each other one.

    tails: at [stroke, other, end], how far that end runs on past the other: negative if it stops short, NaN if the
    two would never meet there. gaps: the least distance between the two, which is exact up to `FAR`.
    """

    tails: Floats
    gaps: Floats

    @property
    def crossings(self) -> Floats:
        """The least of the four tails, where two strokes cross; else 0."""
        least = self.tails.min(2)
        return np.fmax(np.minimum(least, least.T), 0)


def meetings(strokes: Sequence[Floats]) -> Meetings:
    """Of lines whose points are about `PATH_SPACING` apart."""
    return Meetings(*_meetings(np.concatenate(strokes)[:, :2].copy(), starts_of([len(stroke) for stroke in strokes])))


@lru_cache(1024)
def printed_meetings(character: Character) -> Meetings:
    return meetings([spaced(median, PATH_SPACING, 3) for median in character.medians])


@lru_cache(64)
def tail_limits(character: Character, strict: bool) -> dict[tuple[int, int, int], tuple[float, float]]:
    """The least and the most that a tail may be, by (stroke, other, end), where it tells something.

    That is where an end stops at a stroke or has just run through one; and, if `strict`, where it stops well short.
    """
    limits, printed = {}, printed_meetings(character)
    tails = np.where(printed.tails > SHORT, printed.tails, np.inf)
    for stroke, end in np.argwhere(tails.min(1) < np.inf).tolist():
        other = int(tails[stroke, :, end].argmin())
        tail = float(tails[stroke, other, end])
        if tail < STOPS:
            limits[stroke, other, end] = min(tail, 0) - GAP * (not strict), max(tail, 0) + OVERRUN
        elif tail > THROUGH:
            limits[stroke, other, end] = min(PLAINLY, 1.2 * tail) if strict else min(THROUGH, 0.8 * tail), np.inf
    for stroke, other, end in np.argwhere(strict & (printed.tails <= SHORT)).tolist():
        limits[stroke, other, end] = -np.inf, 0.8 * SHORT
    return limits


@compiled
def _meetings(points: Floats, starts: Ints) -> tuple[Floats, Floats]:
    count = len(starts) - 1
    tails, gaps = np.full((count, count, 2), np.nan), np.zeros((count, count))
    ways = [_drawn_out(points[starts[stroke] : starts[stroke + 1]]) for stroke in range(count)]
    for b in range(count):
        other = ways[b][AHEAD - BESIDE : BESIDE - AHEAD]
        left, top, right, bottom = np.inf, np.inf, -np.inf, -np.inf
        for j in range(len(other)):
            left, right = min(left, other[j, 0] - FAR), max(right, other[j, 0] + FAR)
            top, bottom = min(top, other[j, 1] - FAR), max(bottom, other[j, 1] + FAR)
        for a in range(count):
            if a != b:
                tails[a, b, 0], tails[a, b, 1], gaps[a, b] = _meeting(ways[a], other, (left, top, right, bottom))
    return tails, gaps


@compiled
def _drawn_out(line: Floats) -> Floats:
    """Rows of (x, y, distance from the start), running `AHEAD` points straight on beyond both ends."""
    way = np.zeros((len(line) + 2 * AHEAD, 3))
    for k in range(len(line)):
        way[AHEAD + k, 0], way[AHEAD + k, 1] = line[k, 0], line[k, 1]
        if k:
            step = math.sqrt((line[k, 0] - line[k - 1, 0]) ** 2 + (line[k, 1] - line[k - 1, 1]) ** 2)
            way[AHEAD + k, 2] = way[AHEAD + k - 1, 2] + step
    for end, sign in ((AHEAD, -1), (AHEAD + len(line) - 1, 1)):
        inner = end - sign * min(4, len(line) - 1)
        dx, dy = way[end, 0] - way[inner, 0], way[end, 1] - way[inner, 1]
        scale = PATH_SPACING / (math.sqrt(dx * dx + dy * dy) + 1e-9)
        for k in range(1, AHEAD + 1):
            at = end + sign * k
            way[at, 0], way[at, 1] = way[end, 0] + k * scale * dx, way[end, 1] + k * scale * dy
            way[at, 2] = way[end, 2] + sign * k * PATH_SPACING
    return way


@compiled
def _meeting(way: Floats, other: Floats, near: tuple[float, float, float, float]) -> tuple[float, float, float]:
    """The tails before the first meeting and after the last, and the gap. Only points in the `near` box count."""
    first, last, best, gap, meetings = np.nan, np.nan, TOUCH**2, np.inf, 0
    for k in range(len(way)):
        nearest, squared = 0, np.inf
        for j in range(len(other) if near[0] < way[k, 0] < near[2] and near[1] < way[k, 1] < near[3] else 0):
            here = (way[k, 0] - other[j, 0]) ** 2 + (way[k, 1] - other[j, 1]) ** 2
            if here < squared:
                nearest, squared = j, here
            if here < gap and AHEAD <= k < len(way) - AHEAD and BESIDE <= j < len(other) - BESIDE:
                gap = here
        if squared < best:
            i, m = max(k - 2, 0), min(k + 2, len(way) - 1)
            before, after = max(nearest - 2, 0), min(nearest + 2, len(other) - 1)
            ax, ay = way[m, 0] - way[i, 0], way[m, 1] - way[i, 1]
            bx, by = other[after, 0] - other[before, 0], other[after, 1] - other[before, 1]
            if (ax * bx + ay * by) ** 2 < SHALLOW**2 * (ax * ax + ay * ay) * (bx * bx + by * by):
                first, last, best = way[k, 2] if meetings == 0 else first, way[k, 2], squared
        elif best < TOUCH**2 < squared:
            best, meetings = TOUCH**2, meetings + 1
    return first, way[-AHEAD - 1, 2] - last, math.sqrt(gap)
