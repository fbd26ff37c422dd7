"""A fit is a sample's ink as the strokes of its character. It holds only arrays and numbers, so it can be cached."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from zihand.ink.glyph import PATH_SPACING
from zihand.numeric import Floats, Ints, compiled_brief, runs_of, starts_of


@dataclass(frozen=True, eq=False)
class Fit:
    """A written character, stroke by stroke, moved and scaled to lie on its reference. Lengths are in ems.

    strokes: the writer's line for each reference stroke, as (x, y, radius) rows.
    joins: the rest of the ink, likewise, each line after the two strokes that it runs between (see `Join`).
    anchors: the written counterpart of `Character.anchors`.
    doubts: for each stroke, how poorly ink and reference agree: under 0.5 is good, over 1.5 is likely wrong.
    pen: the mean radius.
    scale, shift: a point of the cell lies at `point * scale + shift` here.
    """

    char: str
    strokes: tuple[Floats, ...]
    joins: tuple[tuple[int, int, Floats], ...]
    anchors: Floats
    doubts: Floats
    pen: float
    scale: float
    shift: Floats


def pen_path(strokes: Sequence[Floats], joins: Iterable[tuple[int, Floats]]) -> list[Floats]:
    """Strokes in order, each followed by the joins that leave it. The pen stays down where it was not lifted."""
    numbers, lines = zip(*enumerate(strokes), *joins, strict=True)
    points, ends = np.concatenate(lines), starts_of(list(map(len, lines)))
    out, starts = np.empty_like(points), np.empty_like(ends)
    count = chain(points, np.column_stack([ends[:-1], ends[1:], numbers]), out, starts)
    return runs_of(out, starts[: count + 1])


@compiled_brief
def chain(points: Floats, lines: Ints, out: Floats, starts: Ints) -> int:
    """`pen_path` for rows of (start, stop, stroke), into `out` and `starts`. Returns how often the pen goes down."""
    size = count = done = stroke = 0
    while done < len(lines):
        for line in range(len(lines)):
            if lines[line, 2] == stroke:
                first, last = lines[line, 0], max(size - 1, 0)
                gap = math.hypot(points[first, 0] - out[last, 0], points[first, 1] - out[last, 1])
                if not size or gap >= min(out[last, 2], PATH_SPACING):
                    starts[count], count = size, count + 1
                for i in range(first, lines[line, 1]):
                    out[size, 0], out[size, 1], out[size, 2], size = points[i, 0], points[i, 1], points[i, 2], size + 1
                done += 1
        stroke += 1
    starts[count] = size
    return count
