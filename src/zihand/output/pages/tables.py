"""A table as lines of one pitch each, so that it keeps to the paper's rules and can run over a page's end."""

import math
from typing import NamedTuple

import numpy as np

from zihand.documents.model import MOST_COLUMNS, Cell, Table
from zihand.errors import OutputError
from zihand.messages import Message
from zihand.output.pages.glyph_set import GlyphSet
from zihand.output.pages.line import Line, Mark
from zihand.output.pages.paper import Paper
from zihand.output.pages.paragraphs import lines_of
from zihand.output.pages.stacking import CLEARANCE, pitches_between

PADDING, EMPTY = 0.25, 2  # character sizes on each side of a cell's text, and across a cell that has none


class _Spot(NamedTuple):
    cell: Cell
    rows: range
    columns: range


def table_lines(table: Table, glyph_set: GlyphSet, paper: Paper) -> list[Line]:
    """The table fills the line's length."""
    top, bottom, padding = paper.middle, paper.pitch - paper.middle, PADDING * paper.size
    spots, free = _spots(table), paper.without_cells()

    def written(spot: _Spot, width: float) -> list[Line]:
        return [line for one in spot.cell.paragraphs for line in lines_of(one, glyph_set, free, width, False)]

    def slot() -> Line:
        return Line(top - CLEARANCE * paper.size / 2, bottom - CLEARANCE * paper.size / 2, paper.length, keeps=True)

    wanted = np.full(max(spot.columns.stop for spot in spots), EMPTY * paper.size, float)
    if len(wanted) * (paper.size + 2 * padding) > paper.length:
        raise OutputError(Message("table-too-wide", count=len(wanted)))
    for spot in spots:
        width = max((line.width for line in written(spot, paper.length)), default=0) + 2 * padding + 1e-3
        wanted[spot.columns] = np.maximum(wanted[spot.columns], width / len(spot.columns))
    edges = np.cumsum([0, *_shared_out(wanted, paper.length)]).tolist()

    heights, contents = [1] * len(table.rows), {}
    for at, spot in sorted(enumerate(spots), key=lambda numbered: len(numbered[1].rows)):
        lines = written(spot, edges[spot.columns.stop] - edges[spot.columns.start] - 2 * padding)
        steps = [pitches_between(*pair, paper, True) for pair in zip([slot(), *lines], [*lines, slot()], strict=True)]
        contents[at] = list(zip(np.cumsum(steps[:-1], dtype=int).tolist(), lines, strict=True)), int(sum(steps)) - 1
        heights[spot.rows[-1]] += max(contents[at][1] - sum(heights[row] for row in spot.rows), 0)
    starts = np.cumsum([0, *heights]).tolist()
    slots = [slot() for _ in range(starts[-1])]
    for stop in starts[1:]:
        slots[stop - 1].keeps = False
    for at, spot in enumerate(spots):
        left, right = edges[spot.columns.start], edges[spot.columns.stop]
        own, (lines_at, height) = slots[starts[spot.rows.start] : starts[spot.rows.stop]], contents[at]
        for number, line in lines_at:
            moved, host = line.moved(left + padding), own[number - 1 + (len(own) - height) // 2]
            host.items += moved.items
            host.phrases += moved.phrases
        for host in own:
            host.items += [Mark(np.array([(edge, -top), (edge, bottom)]), "border") for edge in (left, right)]
            host.keeps |= host is not own[-1]
        for host, across in ((own[0], -top), (own[-1], bottom)):
            host.items.append(Mark(np.array([(left, across), (right, across)]), "border"))
    return slots


def _spots(table: Table) -> list[_Spot]:
    """Each cell's place in the grid."""
    spots, taken_until = [], [0] * (MOST_COLUMNS + 1)
    for number, row in enumerate(table.rows):
        column = 0
        for cell in row:
            while column < MOST_COLUMNS and taken_until[column] > number:
                column += 1
            if (stop := column + cell.columns) > MOST_COLUMNS:
                raise OutputError(Message("table-too-wide", count=stop))
            spots.append(_Spot(cell, range(number, min(number + cell.rows, len(table.rows))), range(column, stop)))
            taken_until[column:stop], column = [number + cell.rows] * cell.columns, stop
    return spots


def _shared_out(wanted: np.ndarray, length: float) -> np.ndarray:
    """Spare room goes to all columns alike. If there is too little, the widest give way."""
    if wanted.sum() <= length:
        return wanted + (length - wanted.sum()) / len(wanted)
    most = -math.inf
    for count, narrower in enumerate(np.cumsum([0, *np.sort(wanted)[:-1]])):
        most = max(most, (length - narrower) / (len(wanted) - count))
    return np.minimum(wanted, most)
