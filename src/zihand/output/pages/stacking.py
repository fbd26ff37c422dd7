"""Stack lines into pages. A tall line, such as one with a fraction, takes whole rules on paper that has them."""

import math
from collections.abc import Iterator

from zihand.output.pages.line import HALF, Line
from zihand.output.pages.paper import Paper

CLEARANCE = 0.12  # character sizes between the ink of two lines
SLACK = 0.02  # of a pitch, by which lines may crowd each other rather than leave a rule empty

type Stack = list[tuple[float, Line]]  # each line of a page, after how far across its middle is


def pitches_between(before: Line, after: Line, paper: Paper, whole: bool) -> float:
    needed = (before.below + after.above + CLEARANCE * paper.size) / paper.pitch
    return max(1, math.ceil(needed - SLACK) if whole else needed)


def stacked(lines: list[Line], paper: Paper) -> Iterator[Stack]:
    """Empty lines at the end make no page."""
    while lines and not lines[-1].items:
        lines = lines[:-1] if any(line.items for line in lines[-64:]) else lines[:-64]
    edge, whole, start = Line(HALF * paper.size, HALF * paper.size), paper.ruling != "plain", 0
    while start < len(lines):
        rows, before = [-1.0], edge
        for line in lines[start : start + paper.lines]:
            row = rows[-1] + pitches_between(before, line, paper, whole)
            if len(rows) > 1 and row + pitches_between(line, edge, paper, whole) > paper.lines + SLACK:
                break
            rows, before = [*rows, row], line
        count = len(rows) - 1
        if start + count < len(lines):
            count = next((n for n in range(count, count // 3, -1) if not lines[start + n - 1].keeps), count)
        yield [
            (paper.middle + row * paper.pitch, line)
            for row, line in zip(rows[1:], lines[start : start + count], strict=False)
        ]
        start += count
