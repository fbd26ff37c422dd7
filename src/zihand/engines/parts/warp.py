"""Carry a written piece into its place in a new character: stretch it as a whole, and then bend each stroke."""

import math

import numpy as np

from zihand.characters.reference import ANCHORS
from zihand.engines.parts.library import moments
from zihand.engines.parts.tuning import CLING, END_GRIP, EVENING, PULL
from zihand.ink.curves import smooth
from zihand.numeric import Floats, Ints, between, compiled_brief, runs_of, starts_of

SMOOTHING = 10  # passes over a stroke's moves, so that bending leaves no kink


def warped(
    lines: list[Floats], written: Floats, was: Floats, expected: Floats, printed: Floats, pen: float, neatness: float
) -> list[Floats]:
    """A piece's strokes and then its joins, in their new place and with radii in pens.

    `written` and `was` are the piece's anchors in the sample and in the sample's reference; `expected` and `printed`
    are the same for the new character. The bend blends two moves: all the way to the expected shape, and by just as
    much as the two references differ, which leaves the writer's own departure from print whole.
    """
    points, starts = np.concatenate(lines), starts_of([len(line) for line in lines])
    moves = _stretch(points, starts, written, was, expected, printed, between(PULL, neatness))
    _hold_together(points, starts, len(written), moves, between(CLING, neatness), END_GRIP)
    points[:, :2] += moves
    points[:, 2] /= pen ** (1 - EVENING) * (points[:, 2].sum() / len(points)) ** EVENING
    return runs_of(points, starts)


@compiled_brief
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


@compiled_brief
def _hold_together(points: Floats, starts: Ints, strokes: int, moves: Floats, cling: float, grip: float) -> None:
    """Change the strokes' moves so that what touched still touches, and give each join the moves of its two ends."""
    shared = np.zeros((starts[strokes], 2))
    for p in range(len(shared)):
        total = 0.0
        for q in range(len(shared)):
            squared = ((points[p, 0] - points[q, 0]) ** 2 + (points[p, 1] - points[q, 1]) ** 2) / (2 * cling**2)
            if squared < 4:
                weight = math.exp(-squared)
                total += weight
                shared[p, 0] += weight * moves[q, 0]
                shared[p, 1] += weight * moves[q, 1]
        shared[p, 0], shared[p, 1] = shared[p, 0] / total, shared[p, 1] / total
    for s in range(strokes):
        eased = smooth(shared[starts[s] : starts[s + 1]], SMOOTHING)
        for k in range(len(eased)):
            moves[starts[s] + k, 0], moves[starts[s] + k, 1] = eased[k, 0], eased[k, 1]
    lag = np.empty((2, 2))
    for line in range(len(starts) - 1):
        first, last = starts[line], starts[line + 1] - 1
        for end in range(2):
            p, nearest, least = last if end else first, 0, np.inf
            for q in range(len(shared)):
                squared = (points[p, 0] - points[q, 0]) ** 2 + (points[p, 1] - points[q, 1]) ** 2
                if squared < least and not first <= q <= last:
                    nearest, least = q, squared
            hold = math.exp(-least / (2 * grip**2)) if line < strokes else 1.0
            for axis in range(2):
                lag[end, axis] = hold * (moves[nearest, axis] - moves[p, axis])
        for p in range(first, last + 1):
            for axis in range(2):
                moves[p, axis] += lag[0, axis] + (p - first) / (last - first) * (lag[1, axis] - lag[0, axis])
