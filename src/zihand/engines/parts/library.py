"""Every run of strokes that the writer has written, and the choice among them for a new character.

Strokes are taken in *part order*, in which every part is a run. A run can stand in for another when their reference
shapes agree, whatever their names: the 十 inside 古 will do for the one inside 早. Covering a character with written
runs at least cost is a shortest-path problem. Long runs are preferred, as they keep the writer's joins and spacing.
"""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from zihand.characters.forms import form_of
from zihand.characters.reference import ANCHORS, Character
from zihand.engines.parts.tuning import CoverCosts
from zihand.fitting.fit import Fit
from zihand.ink.curves import length
from zihand.numeric import Floats, Ints, Mask, compiled, starts_of

LONGEST = 16  # strokes in a run
THINNEST = 0.3  # a run's least spread across, as a share of its whole spread, so that flat ones stretch sanely

# Costs for each stroke of a run, wherever it is used.
DOUBTFUL = 0.1  # the stroke fitted its ink poorly
DOUBTFUL_SAMPLE = 0.05  # so did the others of its sample
FAINT, HAIRLINE = 0.5, 0.35  # it is all a hairline, of fewer pens than this
# Costs for a run.
CUT_JOIN = 1.0  # for each em of ink that tied it to its neighbours, and may have been its own
BANNED = 1.5  # it was tried, and something was wrong with it


class Piece(NamedTuple):
    """Written strokes chosen to stand for strokes of a new character. `cost` is the mean for a stroke."""

    strokes: Ints
    fit: Fit
    written: Ints
    cost: float
    run: int


class Fragment(NamedTuple):
    """A fit of which only the `sound` strokes may be used."""

    fit: Fit
    sound: Mask


class Library:
    """The runs of a writer's fits, ready to be searched."""

    def __init__(self, fits: Sequence[Fit], fragments: Sequence[Fragment] = ()) -> None:
        sound = [*(np.ones(len(fit.strokes), bool) for fit in fits), *(one.sound for one in fragments)]
        self._fits = fits = [*fits, *(one.fit for one in fragments)]
        characters = [form_of(fit.char) for fit in fits]
        orders, whole = zip(*map(_part_order, characters), strict=True)
        self._firsts = starts_of([len(order) for order in orders])
        self._orders = np.concatenate(orders)
        printed = np.concatenate([c.anchors[order] for c, order in zip(characters, orders, strict=True)])
        written = np.concatenate([fit.anchors[order] for fit, order in zip(fits, orders, strict=True)])

        runs = np.concatenate(list(map(_runs, fits, sound, orders, whole, self._firsts[:-1], strict=True)))
        runs = runs[np.argsort(runs[:, 1], kind="stable")]
        self._starts, sizes, self._costs = runs[:, 0].astype(np.int64), runs[:, 1].astype(np.int64), runs[:, 2].copy()
        self._by_size = np.searchsorted(sizes, np.arange(LONGEST + 2))
        self._rows = starts_of(sizes)
        self._shapes = np.empty((self._rows[-1], 2, 2 * ANCHORS), np.float32)
        self._frames = np.empty((len(runs), 5))
        _describe_all(printed, written, self._starts, self._rows, self._shapes, self._frames)
        self._chance = np.random.default_rng(0).random(2 * len(runs))

    def cover(
        self, character: Character, expected: Floats, rng: np.random.Generator, banned: Sequence[Piece] = ()
    ) -> list[Piece]:
        """The cheapest written runs that together give each stroke of the character once."""
        order, whole = _part_order(character)
        offset = rng.integers(len(self._costs))
        chance = self._chance[offset : offset + len(self._costs)]
        prices = self._costs.copy() if banned else self._costs
        for piece in banned:  # and every run that shares a stroke with it, or nearly the same would come back
            start = self._starts[piece.run]
            prices += BANNED * (
                (self._starts < start + len(piece.strokes)) & (self._starts + np.diff(self._rows) > start)
            )
        index = self._by_size, self._rows, self._shapes, self._frames, prices, chance
        lengths, chosen, costs = _cheapest(character.anchors[order], expected[order], whole, *index, CoverCosts())
        pieces, stop = [], len(order)
        while stop:
            size, start = lengths[stop], self._starts[chosen[stop]]
            fit = self._fits[np.searchsorted(self._firsts, start, "right") - 1]
            pieces.append(
                Piece(
                    order[stop - size : stop], fit, self._orders[start : start + size], costs[stop] / size, chosen[stop]
                )
            )
            stop -= size
        return pieces[::-1]


@lru_cache(64)
def _part_order(character: Character) -> tuple[Ints, Mask]:
    """The strokes in part order; and, at [start, stop], whether that run straddles no part's boundary."""
    count = len(character.medians)
    ancestry: list[list[int]] = [[] for _ in range(count)]
    for part in character.parts:
        for stroke in part.strokes:
            ancestry[stroke].append(part.strokes[0])
    order = sorted(range(count), key=lambda stroke: [*ancestry[stroke], stroke])
    whole = np.ones((count + 1, count + 1), bool)
    for part in character.parts[1:]:
        start = min(map(order.index, part.strokes))
        stop = start + len(part.strokes)
        whole[:start, start + 1 : stop] = False
        whole[start + 1 : stop, stop + 1 :] = False
    return np.array(order), whole


def _runs(fit: Fit, sound: Mask, order: Ints, whole: Mask, offset: int) -> Floats:
    """A row for each run of a fit: its first stroke in the library, its size, and what it costs wherever it is used."""
    starts, stops = np.nonzero(np.tril(np.triu(whole, 1), LONGEST))
    places = np.append(np.argsort(order), -1)  # the last is for the end of a loose join, which no run has
    inside = (starts[:, None] <= places) & (places < stops[:, None])
    cut = sum((inside[:, first] != inside[:, second]) * length(line) for first, second, line in fit.joins)
    doubts = DOUBTFUL * fit.doubts**2 + DOUBTFUL_SAMPLE * fit.doubts.mean()
    doubts += FAINT * np.array([np.mean(line[:, 2] < HAIRLINE * fit.pen) for line in fit.strokes])
    costs = inside[:, :-1] @ doubts + CUT_JOIN * cut
    runs: Floats = np.column_stack([offset + starts, stops - starts, costs])
    return runs[~inside[:, :-1][:, ~sound].any(1)]


@compiled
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


@compiled
def _describe(printed: Floats, written: Floats, shapes: Floats, frame: Floats) -> None:
    """Fill in a run's shapes, printed and written, at unit spread; and its frame: centre, log spreads and size."""
    for kind in range(2):
        anchors = written if kind else printed
        x, y, across, down = moments(anchors)
        for stroke in range(len(anchors)):
            for k in range(ANCHORS):
                shapes[stroke, kind, 2 * k] = (anchors[stroke, k, 0] - x) / across
                shapes[stroke, kind, 2 * k + 1] = (anchors[stroke, k, 1] - y) / down
        frame[0], frame[1], frame[2], frame[3] = x, y, math.log(across), math.log(down)
        frame[4] = math.sqrt(across * down)


@compiled
def _describe_all(printed: Floats, written: Floats, starts: Ints, rows: Ints, shapes: Floats, frames: Floats) -> None:
    for run in range(len(starts)):
        start, stop = starts[run], starts[run] + rows[run + 1] - rows[run]
        _describe(printed[start:stop], written[start:stop], shapes[rows[run] : rows[run + 1]], frames[run])


@compiled
def _cheapest(
    printed: Floats,
    expected: Floats,
    whole: Mask,
    by_size: Ints,
    rows: Ints,
    shapes: Floats,
    frames: Floats,
    costs: Floats,
    chance: Floats,
    rates: CoverCosts,
) -> tuple[Ints, Ints, Floats]:
    """For each count of leading strokes, the last run of their cheapest cover: its size, its index and its cost."""
    count = len(printed)
    sizes, chosen, paid = np.zeros(count + 1, np.int64), np.zeros(count + 1, np.int64), np.zeros(count + 1)
    totals, shape, frame = np.zeros(count + 1), np.empty((LONGEST, 2, 2 * ANCHORS), np.float32), np.empty(5)
    for stop in range(1, count + 1):
        totals[stop] = 1e18
        for size in range(1, min(stop, LONGEST) + 1):
            start = stop - size
            if not whole[start, stop]:
                continue
            before = totals[start] + rates.seam
            bound = min(totals[stop] - before, rates.hopeless * size if size > 1 else 1e18)
            _describe(printed[start:stop], expected[start:stop], shape, frame)
            weight = frame[4] / 0.15 / ANCHORS  # the same flaw shows more in a larger run
            for run in range(by_size[size], by_size[size + 1]):
                moved = (frames[run, 0] - frame[0]) ** 2 + (frames[run, 1] - frame[1]) ** 2
                stretched = (frames[run, 2] - frame[2]) ** 2 + (frames[run, 3] - frame[3]) ** 2
                cost = costs[run] + size * (
                    rates.moved * moved + rates.stretched * stretched + rates.variety * chance[run]
                )
                for stroke in range(size):
                    if cost >= bound:
                        break
                    wrong = unusual = np.float32(0)
                    for k in range(2 * ANCHORS):
                        wrong += (shapes[rows[run] + stroke, 0, k] - shape[stroke, 0, k]) ** 2
                        unusual += (shapes[rows[run] + stroke, 1, k] - shape[stroke, 1, k]) ** 2
                    cost += weight * (rates.wrong_shape * wrong + rates.unusual * unusual)
                if cost < bound:
                    bound, totals[stop] = cost, before + cost
                    sizes[stop], chosen[stop], paid[stop] = size, run, cost
    return sizes, chosen, paid
