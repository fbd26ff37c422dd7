"""Every run of strokes that the writer has written, and the choice among them for a new character.

Strokes are taken in *part order*, in which every part is a run. A run can stand in for another when their reference
shapes agree, whatever their names: the 十 inside 古 will do for the one inside 早. Covering a character with written
runs at least cost is a shortest-path problem. Long runs are preferred, as they keep the writer's joins and spacing.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from zihand.characters.forms import forms_of
from zihand.characters.reference import ANCHORS
from zihand.engines.parts.stock import Stock
from zihand.engines.parts.targets import Targets, part_order
from zihand.engines.parts.tuning import CoverCosts
from zihand.fitting.fit import Fit
from zihand.ink.curves import length
from zihand.numeric import Floats, Ints, Mask, compiled, compiled_inner, int64, starts_of

RATES, SHAPE = CoverCosts(), 4 * ANCHORS  # numbers in a stroke's two shapes
LONGEST = 16  # strokes in a run
THINNEST = 0.3  # a run's least spread across, as a share of its whole spread, so that flat ones stretch sanely

# Costs for each stroke of a run, wherever it is used.
DOUBTFUL = 0.1  # the stroke fitted its ink poorly
DOUBTFUL_SAMPLE = 0.05  # so did the others of its sample
FAINT, HAIRLINE = 0.5, 0.35  # it is all a hairline, of fewer pens than this
# Costs for a run.
CUT_JOIN = 1.0  # for each em of ink that tied it to its neighbours, and may have been its own
BANNED = 1.5  # it was tried, and something was wrong with it


class Fragment(NamedTuple):
    """A fit of which only the `sound` strokes may be used."""

    fit: Fit
    sound: Mask


class Cover(NamedTuple):
    """For each stroke of some characters, the written one that stands for it: its row of the `Stock`.

    A *piece* is one run of them. pieces: their number in the character. runs: in the library. costs: a stroke's mean.
    """

    written: Ints
    pieces: Ints
    runs: Ints
    costs: Floats


class Runs(NamedTuple):
    """The runs, by size. A column of `frames` is a centre and two log spreads; a row of `shapes` is a stroke's."""

    by_size: Ints
    starts: Ints  # in `strokes`
    rows: Ints  # in `shapes`
    strokes: Ints  # the stock's rows, in part order
    shapes: Floats
    frames: Floats
    costs: Floats
    chance: Floats


class Library:
    """The runs of a writer's fits, ready to be searched."""

    def __init__(self, fits: Sequence[Fit], fragments: Sequence[Fragment] = ()) -> None:
        sound = [*(np.ones(len(fit.strokes), bool) for fit in fits), *(one.sound for one in fragments)]
        self.fits = fits = [*fits, *(one.fit for one in fragments)]
        forms = forms_of([fit.char for fit in fits])
        self.stock, (order, stops), firsts = Stock.of(fits, forms), part_order(forms), forms.firsts[:-1]
        orders, stops_of = (np.split(array, firsts[1:]) for array in (order, stops))
        found = np.concatenate(list(map(_runs, fits, sound, orders, stops_of, firsts, strict=True)))
        starts, sizes, costs = found[np.argsort(found[:, 1], kind="stable")].T
        rows = starts_of(sizes.astype(np.int64))
        self._runs = Runs(
            np.searchsorted(sizes, np.arange(LONGEST + 2)),
            starts.astype(np.int64),
            rows,
            order + np.repeat(firsts, forms.counts),
            np.empty((rows[-1], SHAPE), np.float32),
            np.empty((4, len(found)), np.float32),
            costs.astype(np.float32),
            np.random.default_rng(0).random(2 * len(found)).astype(np.float32),
        )
        _describe_all(self.stock.printed[self._runs.strokes], self.stock.written[self._runs.strokes], self._runs, RATES)

    def cover(
        self, targets: Targets, expected: Floats, rngs: Sequence[np.random.Generator], banned: Sequence[Sequence[int]]
    ) -> Cover:
        """The cheapest written runs that together give each stroke once. `banned` are each character's tried runs."""
        offsets = np.array([rng.integers(len(self._runs.costs)) for rng in rngs])
        bans = np.array([run for own in banned for run in own], np.int64), starts_of(list(map(len, banned)))
        written, pieces, runs = np.empty((3, len(expected)), np.int64)
        cover = Cover(written, pieces, runs, np.empty(len(expected)))
        cover_all(targets, expected, self._runs, offsets, *bans, RATES, cover)
        return cover


def _runs(fit: Fit, sound: Mask, order: Ints, stops_of: Ints, offset: int) -> Floats:
    """A row for each run of a fit: its first stroke in the library, its size, and what it costs wherever it is used."""
    starts, stops = np.nonzero(np.tril(stops_of[:, None] >> np.arange(len(order) + 1) & 1, LONGEST))
    places = np.append(np.argsort(order), -1)  # the last is for the end of a loose join, which no run has
    inside = (starts[:, None] <= places) & (places < stops[:, None])
    cut = sum((inside[:, first] != inside[:, second]) * length(line) for first, second, line in fit.joins)
    doubts = DOUBTFUL * fit.doubts**2 + DOUBTFUL_SAMPLE * fit.doubts.mean()
    doubts += FAINT * np.array([np.count_nonzero(one[:, 2] < HAIRLINE * fit.pen) / len(one) for one in fit.strokes])
    costs = inside[:, :-1] @ doubts + CUT_JOIN * cut
    runs: Floats = np.column_stack([offset + starts, stops - starts, costs])
    return runs[~inside[:, :-1][:, ~sound].any(1)]


@compiled_inner
def moments(anchors: Floats) -> tuple[float, float, float, float]:
    """The centre (x, y) of strokes' anchors, and their spread (across, down)."""
    x = y = xx = yy = 0.0
    for stroke in range(len(anchors)):
        for k in range(ANCHORS):
            px, py = anchors[stroke, k, 0], anchors[stroke, k, 1]
            x, y, xx, yy = x + px, y + py, xx + px * px, yy + py * py
    count = len(anchors) * ANCHORS
    x, y = x / count, y / count
    xx, yy = xx / count - x * x, yy / count - y * y
    floor = THINNEST**2 * (xx + yy) + 1e-4
    return x, y, math.sqrt(xx + floor), math.sqrt(yy + floor)


@compiled_inner
def _describe(printed: Floats, written: Floats, rates: CoverCosts, shapes: Floats) -> tuple[float, float, float, float]:
    """Fill in a run's printed and written shapes at unit spread, scaled by their rates. Returns written `moments`."""
    x = y = across = down = 0.0
    for kind in range(2):
        anchors, scale = written if kind else printed, math.sqrt(rates.unusual if kind else rates.wrong_shape)
        x, y, across, down = moments(anchors)
        for stroke in range(len(anchors)):
            for k in range(ANCHORS):
                shapes[stroke, 2 * (kind * ANCHORS + k)] = scale / across * (anchors[stroke, k, 0] - x)
                shapes[stroke, 2 * (kind * ANCHORS + k) + 1] = scale / down * (anchors[stroke, k, 1] - y)
    return x, y, across, down


@compiled
def _describe_all(printed: Floats, written: Floats, runs: Runs, rates: CoverCosts) -> None:
    frames, rows = runs.frames, runs.rows
    for run in range(len(runs.starts)):
        start, stop = runs.starts[run], runs.starts[run] + rows[run + 1] - rows[run]
        x, y, across, down = _describe(printed[start:stop], written[start:stop], rates, runs.shapes[rows[run] :])
        frames[0, run], frames[1, run], frames[2, run], frames[3, run] = x, y, math.log(across), math.log(down)


@compiled
def cover_all(
    targets: Targets,
    expected: Floats,
    runs: Runs,
    offsets: Ints,
    banned: Ints,
    ban_starts: Ints,
    rates: CoverCosts,
    cover: Cover,
) -> None:
    printed, wanted = np.empty((64, ANCHORS, 2)), np.empty((64, ANCHORS, 2))  # in part order
    sizes, chosen, totals = np.zeros(65, np.int64), np.zeros(65, np.int64), np.zeros(65)
    shape, prices, work = np.empty((LONGEST, SHAPE), np.float32), runs.costs.copy(), runs.costs.copy()
    for char in range(len(offsets)):
        first, count = targets.firsts[char], targets.firsts[char + 1] - targets.firsts[char]
        for place in range(count):
            row = first + targets.order[first + place]
            for k in range(ANCHORS):
                for axis in range(2):
                    printed[place, k, axis] = targets.anchors[row, k, axis]
                    wanted[place, k, axis] = expected[row, k, axis]
        _price(runs, offsets[char], banned[ban_starts[char] : ban_starts[char + 1]], rates.variety, prices)
        # For each count of leading strokes, the last run of their cheapest cover.
        for stop in range(1, count + 1):
            totals[stop] = 1e18
            for size in range(1, min(stop, LONGEST) + 1):
                start = stop - size
                before = totals[start] + rates.seam
                bound = min(totals[stop] - before, rates.hopeless * size if size > 1 else 1e18)
                if bound > 0 and targets.runs[first + start] >> stop & 1:
                    frame = _describe(printed[start:stop], wanted[start:stop], rates, shape)
                    run, cost = _cheapest(runs, size, shape, frame, prices, bound, rates, work)
                    if run >= 0:
                        totals[stop], sizes[stop], chosen[stop] = before + cost, size, run
        pieces, stop = 0, count
        while stop:
            pieces, stop = pieces + 1, stop - sizes[stop]
        stop = count
        while stop:
            pieces, start = pieces - 1, stop - sizes[stop]
            for place in range(start, stop):
                row = first + targets.order[first + place]
                cover.written[row] = runs.strokes[runs.starts[chosen[stop]] + place - start]
                cover.pieces[row], cover.runs[row] = pieces, chosen[stop]
                cover.costs[row] = (totals[stop] - totals[start] - rates.seam) / sizes[stop]
            stop = start


@compiled_inner
def _price(runs: Runs, offset: int, banned: Ints, variety: float, prices: Floats) -> None:
    """What each run costs in one character. A ban falls on all that share a stroke, or its like would come back."""
    costs, chance, starts = runs.costs, runs.chance[offset:], runs.starts
    for size in range(1, LONGEST + 1):
        low, high = np.uint64(runs.by_size[size]), np.uint64(runs.by_size[size + 1])
        for run in range(low, high):
            prices[run] = costs[run] + np.float32(size * variety) * chance[run]
        for ban in banned:
            after, before = starts[ban] - size, starts[ban] + runs.rows[ban + 1] - runs.rows[ban]
            for run in range(low, high):
                prices[run] += np.float32(BANNED) * np.float32(after < starts[run] < before)


@compiled_inner
def _cheapest(
    runs: Runs,
    size: int,
    shape: Floats,
    frame: tuple[float, float, float, float],
    prices: Floats,
    bound: float,
    rates: CoverCosts,
    work: Floats,
) -> tuple[int, float]:
    """The run of a size that costs least in one place, and its cost; or -1, if none costs less than `bound`."""
    x, y = np.float32(frame[0]), np.float32(frame[1])
    across, down = np.float32(math.log(frame[2])), np.float32(math.log(frame[3]))
    moved, stretched = np.float32(size * rates.moved), np.float32(size * rates.stretched)
    low, high = np.uint64(runs.by_size[size]), np.uint64(runs.by_size[size + 1])
    frames, shapes, rows = runs.frames, runs.shapes, runs.rows
    for run in range(low, high):  # unsigned, so that it is done on whole vectors
        dx, dy, da, dd = frames[0, run] - x, frames[1, run] - y, frames[2, run] - across, frames[3, run] - down
        work[run] = prices[run] + moved * (dx * dx + dy * dy) + stretched * (da * da + dd * dd)
    best, weight = -1, math.sqrt(frame[2] * frame[3]) / 0.15 / ANCHORS  # the same flaw shows more in a larger run
    for run in range(low, high):
        cost, stroke = float(work[run]), int64(0)
        while cost < bound and stroke < size:
            cost, stroke = cost + weight * _unlikeness(shapes, rows[run] + stroke, shape, stroke), stroke + 1
        if cost < bound:
            best, bound = int64(run), cost
    return best, bound


@compiled_inner
def _unlikeness(shapes: Floats, row: int, others: Floats, other: int) -> float:
    """The squared distance between two rows. Four sums, as one would have to wait for each term in turn."""
    a = b = c = d = np.float32(0)
    i, j = np.uint64(row), np.uint64(other)
    for k in range(0, SHAPE, 4):
        p, q = shapes[i, k] - others[j, k], shapes[i, k + 1] - others[j, k + 1]
        r, s = shapes[i, k + 2] - others[j, k + 2], shapes[i, k + 3] - others[j, k + 3]
        a, b, c, d = a + p * p, b + q * q, c + r * r, d + s * s
    return float((a + b) + (c + d))
