"""Many pen traces packed end to end, the form in which compiled loops take them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from zihand.numeric import Floats, Ints, compiled, runs_of, starts_of

Trace = tuple[Floats, ...]


class Traces(NamedTuple):
    """`points` are (x, y) rows. `strokes` are where strokes start in them, and `traces` where traces start in those."""

    points: Floats
    strokes: Ints
    traces: Ints

    @classmethod
    def pack(cls, traces: Sequence[Trace]) -> Traces:
        strokes = [stroke for trace in traces for stroke in trace]
        points = np.concatenate(strokes, dtype=float)
        return cls(points, starts_of(list(map(len, strokes))), starts_of(list(map(len, traces))))

    def unpack(self) -> list[Trace]:
        strokes, starts = runs_of(self.points, self.strokes), self.traces.tolist()
        return [tuple(strokes[starts[i] : starts[i + 1]]) for i in range(len(starts) - 1)]


@compiled
def in_unit_box(points: Floats) -> Floats:
    """The points with their least x and y at 0 and their longer side 1. A dot stays a dot."""
    left = right = points[0, 0]
    top = bottom = points[0, 1]
    for i in range(len(points)):
        left, right = min(left, points[i, 0]), max(right, points[i, 0])
        top, bottom = min(top, points[i, 1]), max(bottom, points[i, 1])
    out, side = np.empty((len(points), 2)), max(right - left, bottom - top, 1e-30)
    for i in range(len(points)):
        out[i, 0], out[i, 1] = (points[i, 0] - left) / side, (points[i, 1] - top) / side
    return out
