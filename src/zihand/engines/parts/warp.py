"""Carry a written piece into its place in a new character: stretch it as a whole, and then bend each stroke."""

import math

import numpy as np

from zihand.characters.reference import ANCHORS
from zihand.engines.parts.library import moments
from zihand.engines.parts.tuning import CLING, END_GRIP, EVENING, PULL
from zihand.ink.curves import bounds, smooth_in_place
from zihand.numeric import Floats, Ints, between, compiled_inner, int64

REACH = 4.0  # the exponent beyond which two points do not cling at all
SMOOTHING = int64(10)  # passes over a stroke's moves, so that bending leaves no kink


def bendings(neatness: Floats) -> Floats:
    """How pieces are bent: a row of (pull, cling, grip, evening) for each character."""
    return np.column_stack(np.broadcast_arrays(between(PULL, neatness), between(CLING, neatness), END_GRIP, EVENING))


@compiled_inner
def warp(points: Floats, starts: Ints, anchors: Floats, count: int, pen: float, bending: Floats) -> None:
    """Put a piece's `count` strokes and then its joins in their new place, and turn their radii into pens.

    `anchors` has four sets for those strokes: in the sample, in the sample's reference, as expected in the new
    character and in its reference. The bend blends two moves: all the way to the expected shape, and by as much as the
    two references differ, which leaves the writer's own departure from print whole.
    """
    pull, cling, grip, evening = bending[0], bending[1], bending[2], bending[3]
    written, was, expected, printed = anchors[0][:count], anchors[1][:count], anchors[2][:count], anchors[3][:count]
    moves, total = _stretch(points, starts, written, was, expected, printed, pull), 0.0
    _hold_together(points, starts, count, moves, cling, grip)
    for p in range(len(points)):
        total += points[p, 2]
    unit = pen ** (1 - evening) * (total / len(points)) ** evening
    for p in range(len(points)):
        points[p, 0], points[p, 1] = points[p, 0] + moves[p, 0], points[p, 1] + moves[p, 1]
        points[p, 2] /= unit


@compiled_inner
def _stretch(
    points: Floats, starts: Ints, written: Floats, was: Floats, expected: Floats, printed: Floats, pull: float
) -> Floats:
    """Stretch the points in place. Returns the further move that each point of a stroke wants."""
    source, target, old, new = moments(written), moments(expected), moments(was), moments(printed)
    moves, knots = np.zeros((len(points), 2)), np.empty(ANCHORS)
    for axis in range(2):
        spread = target[2 + axis]
        stretch = spread / source[2 + axis]
        for p in range(len(points)):
            points[p, axis] = target[axis] + (points[p, axis] - source[axis]) * stretch
        for s in range(len(written)):
            for k in range(ANCHORS):
                short = expected[s, k, axis] - target[axis] - (written[s, k, axis] - source[axis]) * stretch
                now, before = printed[s, k, axis] - new[axis], was[s, k, axis] - old[axis]
                knots[k] = pull * short + (1 - pull) * spread * (now / new[2 + axis] - before / old[2 + axis])
            for p in range(starts[s], starts[s + 1]):
                at = (p - starts[s]) / (starts[s + 1] - starts[s] - 1) * (ANCHORS - 1)
                k = min(int(at), ANCHORS - 2)
                moves[p, axis] = knots[k] + (at - k) * (knots[k + 1] - knots[k])
    return moves


@compiled_inner
def _hold_together(points: Floats, starts: Ints, strokes: int, moves: Floats, cling: float, grip: float) -> None:
    """Change the strokes' moves so that what touched still touches, and give each join the moves of its two ends."""
    count, sharpness = starts[strokes], 1 / (2 * cling**2)
    shared = np.ones((count, 3))  # weighted sums of moves, and of the weights
    for p in range(count):
        shared[p, 0], shared[p, 1] = moves[p, 0], moves[p, 1]
    for s in range(strokes):
        left, top, right, bottom = bounds(points[starts[s] : starts[s + 1]], math.sqrt(REACH / sharpness))
        for p in range(starts[s], count):
            x, y = points[p, 0], points[p, 1]
            for q in range(starts[s], min(starts[s + 1], p) if left < x < right and top < y < bottom else 0):
                squared = ((x - points[q, 0]) ** 2 + (y - points[q, 1]) ** 2) * sharpness
                if squared < REACH:
                    weight = math.exp(-squared)
                    for axis in range(2):
                        shared[p, axis] += weight * moves[q, axis]
                        shared[q, axis] += weight * moves[p, axis]
                    shared[p, 2] += weight
                    shared[q, 2] += weight
    for p in range(count):
        moves[p, 0], moves[p, 1] = shared[p, 0] / shared[p, 2], shared[p, 1] / shared[p, 2]
    for s in range(strokes):
        smooth_in_place(moves[starts[s] : starts[s + 1]], SMOOTHING)
    lag = np.empty((2, 2))
    for line in range(len(starts) - 1):
        first, last = starts[line], starts[line + 1] - 1
        for end in range(2):
            p, nearest, least = last if end else first, 0, np.inf
            for q in range(count):
                squared = (points[p, 0] - points[q, 0]) ** 2 + (points[p, 1] - points[q, 1]) ** 2
                if squared < least and not first <= q <= last:
                    nearest, least = q, squared
            hold = math.exp(-least / (2 * grip**2)) if line < strokes else 1.0
            for axis in range(2):
                lag[end, axis] = hold * (moves[nearest, axis] - moves[p, axis])
        for p in range(first, last + 1):
            for axis in range(2):
                moves[p, axis] += lag[0, axis] + (p - first) / (last - first) * (lag[1, axis] - lag[0, axis])
