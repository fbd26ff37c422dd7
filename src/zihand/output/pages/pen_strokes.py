"""A glyph's path as whole strokes, in the order and direction of writing, for a plotter.

A glyph's own path covers all of its ink, and so also has *scraps*: the joins, hooks and burrs that lie off the strokes.
The strokes are told from the scraps by aligning the path with the reference. Each scrap is then drawn without lifting
the pen: as a join to the next stroke, or as a detour from the stroke that it touches.
"""

import math
from itertools import combinations, pairwise, product

import numpy as np
from scipy.spatial.distance import cdist

from zihand.characters.drawings import is_drawn
from zihand.characters.forms import form_of, has_form
from zihand.characters.symbols import in_hand_order, is_plain, symbols
from zihand.ink.curves import box, length, resample
from zihand.ink.glyph import Glyph
from zihand.numeric import Floats, Ints, Mask, compiled, runs_of, starts_of

POINTS = 10  # at which a run of the pen is compared with reference strokes
SCRAP, UNSEEN = 0.25, 0.5  # what an em of scrap costs, and an em of reference that has no run, against an em of misfit
ONWARD = 0.4  # the cosine of the sharpest turn by which a line goes on through a junction
MOST_BRANCHES = 40  # a symbol with more is a blot
# In ems.
TOUCH = 0.035  # a scrap this near to a stroke is drawn with it
BURR = 0.03  # one that stays this near to the strokes adds nothing to a pen's line
JOIN = 0.07  # a scrap that leaves one stroke's end and reaches the next one's start by this much joins them
SPECK = 0.07  # a shorter one that touches nothing is dust


def pen_strokes(glyph: Glyph) -> tuple[Floats, ...]:
    """A hanzi has no more of them than its reference has."""
    char, runs = glyph.char, list(glyph.strokes)
    if is_drawn(char, runs):
        return glyph.strokes
    if is_plain(char, runs):
        return tuple(in_hand_order(char, runs))
    if has_form(char):
        model = form_of(char).medians
        points, starts = np.concatenate(runs), starts_of(list(map(len, runs)))
        taken = _aligned(points, starts, _laid_over(np.concatenate(model), points), starts_of(list(map(len, model))))
        strokes, scraps = ([run for run, kind in zip(runs, taken, strict=True) if kind == one] for one in (True, False))
        return _whole(strokes, scraps, len(model))
    runs = _chained(runs) if len(runs) <= MOST_BRANCHES else runs
    if char not in symbols():
        return tuple(runs)
    return _whole(*_matched(runs, in_hand_order(char, symbols()[char].strokes)), len(runs))


def _laid_over(model: Floats, points: Floats) -> Floats:
    (middle, extent), (centre, size) = box(model), box(points)
    return (model - middle) * (size + 0.05) / (extent + 0.05) + centre


@compiled
def _aligned(points: Floats, starts: Ints, model: Floats, model_starts: Ints) -> Mask:
    """Which runs are strokes. By dynamic programming, each is a scrap or stands for the next few reference strokes."""
    runs, count = len(starts) - 1, len(model_starts) - 1
    ours, lengths = np.empty((runs, POINTS, 3)), np.empty(runs)
    for run in range(runs):
        line = points[starts[run] : starts[run + 1]]
        lengths[run], even = length(line), resample(line, POINTS)
        for k in range(POINTS):
            ours[run, k, 0], ours[run, k, 1] = even[k, 0], even[k, 1]
    # The least cost of explaining so many runs by so many reference strokes, and the strokes before the last step.
    costs, before = np.full((runs + 1, count + 1), np.inf), np.zeros((runs + 1, count + 1), np.int64)
    costs[0, 0] = 0
    for start in range(count + 1):
        for run in range(runs):
            cost = costs[run, start] + SCRAP * lengths[run] * (1 + lengths[run] ** 2)
            if cost < costs[run + 1, start]:
                costs[run + 1, start], before[run + 1, start] = cost, start
        for stop in range(start + 1, count + 1):
            joined = model[model_starts[start] : model_starts[stop]]
            theirs, reach = resample(joined, POINTS), length(joined)
            for run in range(runs + 1):
                cost = costs[run, start] + UNSEEN * (reach + 0.1)
                if stop == start + 1 and cost < costs[run, stop]:
                    costs[run, stop], before[run, stop] = cost, -1
                if run < runs:
                    cost = costs[run, start] + _misfit(ours[run], theirs) * ((lengths[run] + reach) / 2 + 0.1)
                    if cost < costs[run + 1, stop]:
                        costs[run + 1, stop], before[run + 1, stop] = cost, start
    taken, run, stop = np.zeros(runs, np.bool_), runs, count
    while run:
        if before[run, stop] < 0:
            stop -= 1
        else:
            taken[run - 1], stop, run = before[run, stop] < stop, before[run, stop], run - 1
    return taken


@compiled
def _misfit(one: Floats, other: Floats) -> float:
    """The mean distance between two lines' points. A shift counts for half, as a hand moves strokes most."""
    x = y = total = 0.0
    for k in range(len(one)):
        x, y = x + (one[k, 0] - other[k, 0]) / len(one), y + (one[k, 1] - other[k, 1]) / len(one)
    for k in range(len(one)):
        total += math.sqrt((one[k, 0] - other[k, 0] - x / 2) ** 2 + (one[k, 1] - other[k, 1] - y / 2) ** 2)
    return total / len(one)


def _chained(runs: list[Floats]) -> list[Floats]:
    """The branches of an image's skeleton, joined where one goes on into another, the straightest first."""

    def heading(run: Floats) -> Floats:
        step = run[-1, :2] - resample(run.copy(), 2 + int(length(run.copy()) / JOIN))[-2, :2]
        return step / (np.hypot(*step) + 1e-9)

    runs = list(runs)
    while True:
        links = [
            (-float(heading(runs[one][::way]) @ heading(runs[other][::back])), one, other, way, back)
            for (one, other), way, back in product(combinations(range(len(runs)), 2), (1, -1), (1, -1))
            if _gap(runs[one][::way], runs[other][::-back]) < TOUCH
            and min(length(runs[one]), length(runs[other])) > BURR
        ]
        if not links or max(links)[0] < ONWARD:
            return runs
        _, one, other, way, back = max(links)
        runs[one] = np.concatenate([runs[one][::way], runs.pop(other)[::-back]])


def _matched(runs: list[Floats], model: list[Floats]) -> tuple[list[Floats], list[Floats]]:
    """A symbol's strokes and its scraps: each stroke of the plain shape takes the run most like it, either way."""
    from scipy.optimize import linear_sum_assignment  # slow to load

    model = runs_of(_laid_over(np.concatenate(model), np.concatenate(runs)), starts_of(list(map(len, model))))
    ours, theirs = ([resample(line, POINTS) for line in lines] for lines in (runs, model))
    misfits = np.array([[[_misfit(run[::way].copy(), line) for way in (1, -1)] for run in ours] for line in theirs])
    rows, taken = linear_sum_assignment(misfits.min(2) - SCRAP * np.array(list(map(length, runs))))
    strokes = [runs[at][:: 1 - 2 * misfits[row, at].argmin()].copy() for row, at in zip(rows, taken, strict=True)]
    return strokes, [run for at, run in enumerate(runs) if at not in taken]


def _whole(strokes: list[Floats], scraps: list[Floats], most: int) -> tuple[Floats, ...]:
    """The strokes with the scraps taken in, in at most so many runs."""
    strokes = strokes or [scraps.pop(0)]
    while scraps:
        points = np.concatenate(strokes)[:, :2]
        at = int(cdist([scrap[end, :2] for scrap in scraps for end in (0, -1)], points).min(1).argmin()) // 2
        scrap = scraps.pop(at)
        away = cdist(points, scrap[:, :2])
        if away.min(0).max() < BURR or _joined(strokes, scrap):
            continue
        touches, (at, point, touch) = away.min() < TOUCH, _meeting(strokes, away)
        if touches:
            strokes[at] = _with_detour(strokes[at], point, scrap, touch)
        elif length(scrap) > SPECK or len(strokes) < most:
            strokes.insert(at + 1, scrap)
    while len(strokes) > 1:
        gap, at = min((_gap(*pair), at) for at, pair in enumerate(pairwise(strokes)))
        if gap > BURR / 2 and len(strokes) <= most:
            break
        strokes[at : at + 2] = [np.concatenate(strokes[at : at + 2])]
    return tuple(strokes)


def _gap(before: Floats, after: Floats) -> float:
    return math.hypot(after[0, 0] - before[-1, 0], after[0, 1] - before[-1, 1])


def _joined(strokes: list[Floats], scrap: Floats) -> bool:
    """Make one run of two strokes, if the scrap leads from one to the next."""
    for (at, (before, after)), way in product(enumerate(pairwise(strokes)), (scrap, scrap[::-1])):
        if _gap(before, way) < JOIN and _gap(way, after) < JOIN:
            strokes[at : at + 2] = [np.concatenate([before, way, after])]
            return True
    return False


def _meeting(strokes: list[Floats], away: Floats) -> tuple[int, int, int]:
    """The stroke to draw a scrap with, and the point of each where they meet. Ends are preferred."""
    starts = starts_of(list(map(len, strokes)))
    away[np.append(starts[:-1], starts[1:] - 1)] -= TOUCH / 2
    away[:, 1:-1] += TOUCH
    point, touch = divmod(int(away.argmin()), away.shape[1])
    at = int(np.searchsorted(starts, point, "right")) - 1
    return at, point - starts[at], touch


def _with_detour(stroke: Floats, point: int, scrap: Floats, touch: int) -> Floats:
    """Lead into the stroke's start or out of its end; or else leave the stroke, and come back to it the same way."""
    short, long = sorted([scrap[touch:], scrap[touch::-1]], key=len)
    out = np.concatenate([short, short[::-1], long])
    if length(stroke[point:]) < JOIN:
        return np.concatenate([stroke, stroke[point:][::-1], out])
    if length(stroke[: point + 1]) < JOIN:
        return np.concatenate([out[::-1], stroke[point::-1], stroke])
    return np.concatenate([stroke[: point + 1], out, long[::-1], stroke[point:]])
