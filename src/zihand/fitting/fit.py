"""A fit is a sample's ink as the strokes of its character. It holds only arrays and numbers, so it can be cached."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from zihand.ink.glyph import PATH_SPACING
from zihand.numeric import Floats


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
    lines = sorted([*enumerate(strokes), *joins], key=lambda numbered: numbered[0])
    runs = [[lines[0][1]]]
    for _, line in lines[1:]:
        x, y, radius = runs[-1][-1][-1].tolist()
        if math.hypot(line[0, 0] - x, line[0, 1] - y) < min(radius, PATH_SPACING):
            runs[-1].append(line)
        else:
            runs.append([line])
    return [np.concatenate(run) for run in runs]
