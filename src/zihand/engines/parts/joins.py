"""Where the writer keeps the pen down from one stroke to the next.

A written piece brings its own joins. Between pieces, the chance of one is the share of the most alike moves, among
those written, in which the pen was not lifted.
"""

from collections.abc import Sequence

import numpy as np
from scipy.spatial.distance import cdist

from zihand.engines.parts.draft import Draft
from zihand.engines.parts.tuning import ALIKE_MOVES, LIKELY_JOIN, UNLIFTED
from zihand.fitting.fit import Fit
from zihand.ink.curves import length, smooth, spaced
from zihand.ink.glyph import PATH_SPACING
from zihand.numeric import Floats

HEADING = 0.08  # ems that a difference of a radian in a stroke's heading counts for
UNSEEN = 0.5  # moves' worth of belief that the pen is lifted
MOST_FITS = 400


class Joins:
    def __init__(self, fits: Sequence[Fit]) -> None:
        fits = fits[:: 1 + len(fits) // MOST_FITS]
        moves: list[Floats] = [np.zeros((0, 6))]
        joined, widths = [], []
        for fit in fits:
            own = {first: line for first, second, line in fit.joins if second == first + 1}
            moves.append(_moves(fit.strokes))
            gaps = np.hypot(*moves[-1][:, :2].T)
            joined += [gap < UNLIFTED or (s in own and length(own[s]) > gap / 2) for s, gap in enumerate(gaps)]
            widths += [line[:, 2].mean() / fit.pen for line in own.values()]
        self._moves, self._joined = np.concatenate(moves), np.array(joined, float)
        self._width = float(np.median(widths)) if widths else 1.0

    def added(self, draft: Draft, share: float, rng: np.random.Generator) -> Draft:
        """The draft with joins between its pieces, at `share` of the writer's own rate."""
        seams = np.flatnonzero(np.diff(draft.piece_of))
        moves = _moves(draft.strokes)[seams]
        weights = np.exp(cdist(moves, self._moves, "sqeuclidean") / (-2 * ALIKE_MOVES**2))
        chances = share * weights @ self._joined / (weights.sum(1) + UNSEEN)
        drawn = seams[chances > LIKELY_JOIN * rng.uniform(0.5, 1.5, len(seams))].tolist()
        joins = [(s, s + 1, self._join(draft.strokes[s], draft.strokes[s + 1])) for s in drawn]
        return draft._replace(joins=draft.joins + joins)

    def _join(self, before: Floats, after: Floats) -> Floats:
        """A Bézier curve that leaves one stroke and enters the next a little along their own headings."""
        start, stop = before[-1], after[0]
        reach = min(np.hypot(*(stop - start)[:2]) / 5, 0.025)
        controls = np.array([start, start, stop, stop])
        controls[1, :2] += reach * _heading(before[-4:])
        controls[2, :2] -= reach * _heading(after[:4])
        controls[1:3, 2] = min(self._width, 1) ** 1.5 * min(start[2], stop[2], 1)
        t = np.linspace(0, 1, 12)[:, None]
        return smooth(
            spaced(
                np.hstack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3]) @ controls, PATH_SPACING, 3
            ),
            1,
        )


def _heading(points: Floats) -> Floats:
    step = points[-1, :2] - points[0, :2]
    return step / (np.hypot(*step) + 1e-9)


def _moves(strokes: Sequence[Floats]) -> Floats:
    """From each stroke to the next: the step, and the headings before and after it."""
    ends = np.array([(line[0], line[min(4, len(line) - 1)], line[max(-5, -len(line))], line[-1]) for line in strokes])[
        ..., :2
    ]
    headings = ends[:, 1::2] - ends[:, ::2]
    headings *= HEADING / (np.linalg.norm(headings, axis=2, keepdims=True) + 1e-9)
    return np.hstack([ends[1:, 0] - ends[:-1, 3], headings[:-1, 1], headings[1:, 0]])
