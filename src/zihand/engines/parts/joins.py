"""Where the writer keeps the pen down from one stroke to the next.

A written piece brings its own joins. Between pieces, the chance of one is the share of the most alike moves, among
those written, in which the pen was not lifted.
"""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from zihand.engines.parts.draft import Drafts, line_of, new_line, points_for
from zihand.engines.parts.tuning import ALIKE_MOVES, LIKELY_JOIN, UNLIFTED
from zihand.fitting.fit import Fit
from zihand.ink.curves import length, resample_into, smooth_in_place
from zihand.numeric import Floats, Ints, compiled, compiled_brief, compiled_inner, int64

HEADING = 0.08  # ems that a difference of a radian in a stroke's heading counts for
UNSEEN = 0.5  # moves' worth of belief that the pen is lifted
UNLIKE = 20  # squared units of likeness beyond which a move has no vote
MOST_FITS = 400


class Joins:
    def __init__(self, fits: Sequence[Fit]) -> None:
        moves, joined, widths = [], [], []
        for fit in fits[:: 1 + len(fits) // MOST_FITS]:
            own = {first: line for first, second, line in fit.joins if second == first + 1}
            for stroke, pair in enumerate(pairwise(fit.strokes)):
                moves.append(_move(*pair))
                gap = math.hypot(*moves[-1][:2])
                joined.append(gap < UNLIFTED or (stroke in own and length(own[stroke]) > gap / 2))
            widths += [line[:, 2].mean() / fit.pen for line in own.values()]
        self._moves, self._joined = np.array(moves, np.float32).reshape(-1, 6).T.copy(), np.array(joined, float)
        self._width = min(float(np.median(widths)) if widths else 1.0, 1.0) ** 1.5

    def add(self, drafts: Drafts, firsts: Ints, pieces: Ints, shares: Floats, lots: Floats) -> None:
        """Join the drafts' pieces, at `shares` of the writer's own rate. `lots` has a random number for each stroke."""
        needed = LIKELY_JOIN * (0.5 + lots)
        add_all(drafts, firsts, pieces, shares, needed, self._moves, self._joined, ALIKE_MOVES, self._width)


@compiled
def add_all(
    drafts: Drafts,
    firsts: Ints,
    pieces: Ints,
    shares: Floats,
    needed: Floats,
    moves: Floats,
    joined: Floats,
    alike: float,
    width: float,
) -> None:
    apart, controls, curve = np.empty(len(joined), np.float32), np.empty((4, 3)), np.empty((12, 3))
    for char in range(len(shares)):
        seam = firsts[char]
        for stroke in range(firsts[char + 1] - firsts[char] - 1 if shares[char] > 0 else 0):
            if pieces[firsts[char] + stroke] == pieces[firsts[char] + stroke + 1]:
                continue
            before, after = line_of(drafts, char, stroke), line_of(drafts, char, stroke + 1)
            move, votes, total = _move(before, after), 0.0, UNSEEN
            for other in range(len(apart)):
                apart[other] = 0
            for column in range(6):
                value = np.float32(move[column])
                for other in range(len(apart)):
                    apart[other] += (value - moves[column, other]) * (value - moves[column, other])
            for other in range(len(apart)):
                if apart[other] < UNLIKE * alike**2:
                    weight = math.exp(-apart[other] / (2 * alike**2))
                    votes, total = votes + weight * joined[other], total + weight
            if shares[char] * votes / total > needed[seam]:
                _curve(before, after, width, controls, curve)
                line = new_line(drafts, char, drafts.counts[char], points_for(curve), stroke, stroke + 1)
                resample_into(curve, line)
                smooth_in_place(line, int64(1))
                drafts.counts[char] += 1
            seam += 1


@compiled_inner
def _curve(before: Floats, after: Floats, width: float, controls: Floats, out: Floats) -> None:
    """A Bézier curve that leaves one stroke and enters the next a little along their own headings."""
    reach = min(math.hypot(after[0, 0] - before[-1, 0], after[0, 1] - before[-1, 1]) / 5, 0.025)
    leaving, entering = _heading(before[max(len(before) - 4, 0) :]), _heading(after[:4])
    for axis in range(2):
        controls[0, axis], controls[1, axis] = before[-1, axis], before[-1, axis] + reach * leaving[axis]
        controls[2, axis], controls[3, axis] = after[0, axis] - reach * entering[axis], after[0, axis]
    controls[0, 2], controls[3, 2] = before[-1, 2], after[0, 2]
    controls[1, 2] = controls[2, 2] = width * min(before[-1, 2], after[0, 2], 1.0)
    for i in range(len(out)):
        t = i / (len(out) - 1)
        for column in range(3):
            inner = 3 * t * (1 - t) * ((1 - t) * controls[1, column] + t * controls[2, column])
            out[i, column] = (1 - t) ** 3 * controls[0, column] + inner + t**3 * controls[3, column]


@compiled_inner
def _heading(points: Floats) -> tuple[float, float]:
    dx, dy = points[-1, 0] - points[0, 0], points[-1, 1] - points[0, 1]
    return dx / (math.hypot(dx, dy) + 1e-9), dy / (math.hypot(dx, dy) + 1e-9)


@compiled_brief
def _move(before: Floats, after: Floats) -> tuple[float, float, float, float, float, float]:
    """From one stroke to the next: the step, and the headings before and after it."""
    (ax, ay), (bx, by) = _heading(before[max(len(before) - 5, 0) :]), _heading(after[:5])
    dx, dy = after[0, 0] - before[-1, 0], after[0, 1] - before[-1, 1]
    return dx, dy, HEADING * ax, HEADING * ay, HEADING * bx, HEADING * by
