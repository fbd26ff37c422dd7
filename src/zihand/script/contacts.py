"""Where strokes meet. A stroke that stops at another or runs through it is all that tells 刀 from 力, or 田 from 由.

Coordinates are in ems. An *end* is 0 for where a stroke starts and 1 for where it stops.
"""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from zihand.ink.curves import spaced
from zihand.numeric import Floats, Ints, compiled, starts_of
from zihand.script.reference import Character

SPACING = 0.018
AHEAD = 0.14  # how far beyond its end a stroke is looked along for the one that it should have met
TOUCH = 0.028  # centre lines closer than this meet
SHALLOW = 0.85  # the cosine beyond which two strokes run side by side, and do not meet
SHORT, STOPS, THROUGH = -0.07, 0.045, 0.075  # in print, a tail between the first two stops; one past the third crosses
APART = 0.075  # strokes as far apart as this in print should not cross


class Meetings(NamedTuple):
    """For each stroke and each other one.

    tails: at [stroke, other, end], how far that end runs on past the other: negative if it stops short, NaN if the
    two would never meet there. gaps: the least distance between the two.
    """

    tails: Floats
    gaps: Floats

    @property
    def crossings(self) -> Floats:
        """The least of the four tails, where two strokes cross; else 0."""
        least = np.nan_to_num(self.tails).min(2)
        return np.maximum(np.minimum(least, least.T), 0)


def meetings(strokes: Sequence[Floats]) -> Meetings:
    """Of lines whose points are about `SPACING` apart."""
    return Meetings(*_meetings(np.concatenate(strokes)[:, :2].copy(), starts_of([len(stroke) for stroke in strokes])))


@lru_cache(1024)
def printed_meetings(character: Character) -> Meetings:
    return meetings([spaced(median, SPACING, 3) for median in character.medians])


def last_met(printed: Meetings) -> list[tuple[int, int, int, float]]:
    """For each end that stops at a stroke or runs just through one: the stroke, the other, the end and the tail."""
    tails = np.where(printed.tails > SHORT, printed.tails, np.inf)
    others, least = tails.argmin(1), tails.min(1)
    strokes, ends = np.nonzero((least < STOPS) | ((least > THROUGH) & (least < np.inf)))
    return list(
        zip(strokes.tolist(), others[strokes, ends].tolist(), ends.tolist(), least[strokes, ends].tolist(), strict=True)
    )


@compiled
def _meetings(points: Floats, starts: Ints) -> tuple[Floats, Floats]:
    count = len(starts) - 1
    tails, gaps = np.full((count, count, 2), np.nan), np.zeros((count, count))
    for a in range(count):
        size, steps = starts[a + 1] - starts[a], int(AHEAD / SPACING)
        for end in range(2):
            # The stroke from beyond this end to its other one: x, y, and the distance from the end.
            way = np.empty((steps + size, 3))
            for k in range(size):
                at = starts[a + 1] - 1 - k if end else starts[a] + k
                way[steps + k, 0], way[steps + k, 1], way[steps + k, 2] = points[at, 0], points[at, 1], 0.0
                if k:
                    dx, dy = points[at, 0] - way[steps + k - 1, 0], points[at, 1] - way[steps + k - 1, 1]
                    way[steps + k, 2] = way[steps + k - 1, 2] + math.sqrt(dx * dx + dy * dy)
            inner = steps + min(4, size - 1)
            dx, dy = way[steps, 0] - way[inner, 0], way[steps, 1] - way[inner, 1]
            norm = math.sqrt(dx * dx + dy * dy) + 1e-9
            for k in range(steps):
                out = (steps - k) * SPACING
                way[k, 0], way[k, 1], way[k, 2] = way[steps, 0] + out * dx / norm, way[steps, 1] + out * dy / norm, -out
            for b in range(count):
                if b != a:
                    tails[a, b, end], gaps[a, b] = _first_meeting(way, steps, points[starts[b] : starts[b + 1]])
    return tails, gaps


@compiled
def _first_meeting(way: Floats, ahead: int, other: Floats) -> tuple[float, float]:
    tail, best, gap, passed = np.nan, TOUCH**2, np.inf, False
    for k in range(len(way)):
        nearest, squared = 0, np.inf
        for j in range(len(other)):
            here = (way[k, 0] - other[j, 0]) ** 2 + (way[k, 1] - other[j, 1]) ** 2
            if here < squared:
                nearest, squared = j, here
        gap = min(gap, squared) if k >= ahead else gap
        if squared < best and not passed:
            i, m, before, after = (
                max(k - 2, 0),
                min(k + 2, len(way) - 1),
                max(nearest - 2, 0),
                min(nearest + 2, len(other) - 1),
            )
            ax, ay = way[m, 0] - way[i, 0], way[m, 1] - way[i, 1]
            bx, by = other[after, 0] - other[before, 0], other[after, 1] - other[before, 1]
            if (ax * bx + ay * by) ** 2 < SHALLOW**2 * (ax * ax + ay * ay) * (bx * bx + by * by):
                tail, best = way[k, 2], squared
        passed = passed or (best < TOUCH**2 and squared > TOUCH**2)
    return tail, math.sqrt(gap)
