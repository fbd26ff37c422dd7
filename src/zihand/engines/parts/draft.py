"""Set written pieces where the writer would put them, giving new characters' strokes."""

from typing import NamedTuple

import numpy as np

from zihand.characters.reference import ANCHORS
from zihand.engines.parts.library import LONGEST, Cover
from zihand.engines.parts.smoothing import ease_in_place
from zihand.engines.parts.stock import Stock
from zihand.engines.parts.targets import Targets
from zihand.engines.parts.warp import bendings, warp
from zihand.ink.curves import length, resample, resample_into, smooth_in_place
from zihand.ink.glyph import PATH_SPACING
from zihand.numeric import Floats, Ints, compiled, compiled_inner, int64

FRAYED = 0.3  # the neatness from which a piece loses all ink but its strokes and the joins that flow between them
UNLIKE = 2.0  # a written stroke that costs more than this is too unlike the one wanted
MOST_POINTS = 256  # in a line that is drawn anew; far more than any needs


class Drafts(NamedTuple):
    """Composed characters, which later steps change in place.

    points: (x, y, radius) rows, with radii in units of the writer's pen. used: how many; there is room for more.
    lines: for each character, rows of (start, stop, first, second): its strokes, and then its joins, each with the
    strokes that it runs between, as in `Fit`. counts: how many lines each character has.
    """

    points: Floats
    used: Ints
    lines: Ints
    counts: Ints


def compose(targets: Targets, expected: Floats, cover: Cover, stock: Stock, neatness: Floats, lots: Floats) -> Drafts:
    """The neater a character, the more each piece is smoothed and drawn to the expected shape, and the fewer joins.

    lots: a random number from 0 to 1 for each stroke.
    """
    owners, starts = stock.owners[cover.written], targets.firsts[:-1]
    joins = np.add.reduceat(np.diff(stock.join_starts)[owners], starts)
    join_points = np.append(0, stock.joins[:, 1])[stock.join_starts]
    room = (np.diff(stock.starts)[cover.written] + np.diff(join_points)[owners] + 3 * MOST_POINTS).sum()
    lines = np.empty((len(starts), (2 * np.diff(targets.firsts) + joins).max(), 4), np.int64)
    drafts = Drafts(np.empty((room, 3)), np.zeros(1, np.int64), lines, np.diff(targets.firsts))
    compose_all(targets, expected, cover, stock, neatness, bendings(neatness), lots, drafts)
    return drafts


def plain(targets: Targets, cover: Cover) -> Cover:
    """The cover that gives the reference's own strokes, where the writer would put them and with the pieces' widths."""
    numbers = np.arange(len(cover.costs)) - np.repeat(targets.firsts[:-1], np.diff(targets.firsts))
    return cover._replace(pieces=numbers, costs=np.full(len(numbers), np.inf))


@compiled_inner
def line_of(drafts: Drafts, char: int, line: int) -> Floats:
    return drafts.points[drafts.lines[char, line, 0] : drafts.lines[char, line, 1]]


@compiled_inner
def new_line(drafts: Drafts, char: int, line: int, size: int, first: int, second: int) -> Floats:
    """Room for a line's points, in the place of any that it had."""
    lines, start = drafts.lines, drafts.used[0]
    drafts.used[0] = start + size
    lines[char, line, 0], lines[char, line, 1] = start, start + size
    lines[char, line, 2], lines[char, line, 3] = first, second
    return drafts.points[start : start + size]


@compiled_inner
def points_for(line: Floats) -> int:
    """How many a line gets when it is drawn anew."""
    return min(max(round(length(line) / PATH_SPACING) + 1, 3), MOST_POINTS)


@compiled
def compose_all(
    targets: Targets,
    expected: Floats,
    cover: Cover,
    stock: Stock,
    neatness: Floats,
    bending: Floats,
    lots: Floats,
    drafts: Drafts,
) -> None:
    anchors, starts = np.empty((4, LONGEST, ANCHORS, 2)), np.zeros(drafts.lines.shape[1] + 1, np.int64)
    stands_for = np.empty(64, np.int64)  # by a stroke's number in its sample
    for char in range(len(neatness)):
        first, count, place = targets.firsts[char], targets.firsts[char + 1] - targets.firsts[char], 0
        while place < count:
            lead, begin, size = first + targets.order[first + place], drafts.used[0], int64(0)
            for row in range(first, first + count):
                size += cover.pieces[row] == cover.pieces[lead]
            is_unlike, inside = size == 1 and cover.costs[lead] > UNLIKE, 0
            for at in range(size):
                stroke = targets.order[first + place + at]
                row, own = first + stroke, cover.written[first + stroke]
                inside, stands_for[stock.numbers[own]] = inside | 1 << stock.numbers[own], stroke
                start, stop = stock.starts[own], stock.starts[own + 1]
                if is_unlike:
                    median = targets.points[targets.medians[row, 0] : targets.medians[row, 1]]
                    line = new_line(drafts, char, stroke, points_for(median), stroke, stroke)
                    _reference_stroke(median, stock.points[start:stop].copy(), stock.ease[start:stop], line)
                else:
                    line = new_line(drafts, char, stroke, stop - start, stroke, stroke)
                    _copy(stock.points[start:stop], line)
                    ease_in_place(line, stock.ease[start:stop], neatness[char])
                starts[at + 1] = drafts.used[0] - begin
                _copy(targets.anchors[row] if is_unlike else stock.written[own], anchors[0, at])
                _copy(targets.anchors[row] if is_unlike else stock.printed[own], anchors[1, at])
                _copy(expected[row], anchors[2, at])
                _copy(targets.anchors[row], anchors[3, at])
            owner, lines, joins = stock.owners[cover.written[lead]], size, stock.joins
            for join in range(stock.join_starts[owner], 0 if is_unlike else stock.join_starts[owner + 1]):
                if inside >> joins[join, 2] & inside >> joins[join, 3] & 1:
                    a, b = stands_for[joins[join, 2]], stands_for[joins[join, 3]]
                    if neatness[char] < FRAYED or (joins[join, 4] > 0 and lots[first + a] >= neatness[char]):
                        line = stock.join_points[joins[join, 0] : joins[join, 1]]
                        _copy(line, new_line(drafts, char, drafts.counts[char], len(line), a, b))
                        drafts.counts[char], lines = drafts.counts[char] + 1, lines + 1
                        starts[lines] = drafts.used[0] - begin
            pen = stock.pens[cover.written[lead]]
            warp(drafts.points[begin : drafts.used[0]], starts[: lines + 1], anchors, size, pen, bending[char])
            place += size


@compiled_inner
def _reference_stroke(median: Floats, written: Floats, ease: Floats, out: Floats) -> None:
    """The reference's own line, with the widths of the nearest written stroke."""
    ease_in_place(written, ease, 1.0)
    resample_into(written, out)
    line = resample(median, len(out))
    smooth_in_place(line, int64(2))
    _copy(line, out)


@compiled_inner
def _copy(source: Floats, target: Floats) -> None:
    """Numba takes seconds to compile an assignment to a slice."""
    for row in range(len(source)):
        for column in range(source.shape[1]):
            target[row, column] = source[row, column]
