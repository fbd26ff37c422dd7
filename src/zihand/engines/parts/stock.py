"""The writer's strokes and joins in flat arrays, as composing takes them. Each is made ready here, once."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from zihand.characters.contacts import printed_meetings
from zihand.characters.forms import FormBatch
from zihand.engines.parts.smoothing import heal
from zihand.fitting.fit import Fit
from zihand.numeric import Floats, Ints, starts_of

FLOWING = 0.06  # ems within which a flowing join leaves the end of one stroke and reaches the start of the next


class Stock(NamedTuple):
    """Strokes are numbered through all the fits, in writing order. Lines are (x, y, radius) rows.

    points, starts, ease: the strokes' lines, without hairlines, and how readily each point is smoothed.
    written, printed, tails: each stroke's anchors in its sample and in print, and its tails in print.
    pens, owners, numbers: its sample's pen, that sample's place among the fits, and its own place in the sample.
    join_points, joins: the joins' lines; and rows of (start, stop, first stroke, second stroke, whether it flows).
    join_starts: where each fit's joins start.
    """

    points: Floats
    starts: Ints
    ease: Floats
    written: Floats
    printed: Floats
    tails: Floats
    pens: Floats
    owners: Ints
    numbers: Ints
    join_points: Floats
    joins: Ints
    join_starts: Ints

    @classmethod
    def of(cls, fits: Sequence[Fit], forms: FormBatch) -> Stock:
        lines, owners = [line for fit in fits for line in fit.strokes], np.repeat(np.arange(len(fits)), forms.counts)
        points, starts = np.concatenate(lines), starts_of(list(map(len, lines)))
        pens, tied = (
            np.array([fit.pen for fit in fits])[owners],
            [[one for one in f.joins if one[1] >= 0] for f in fits],
        )
        join_lines = [line for own in tied for _, _, line in own]
        ends = starts_of(list(map(len, join_lines)))
        joins = [(a, b, _flows(fit, a, b, line)) for fit, own in zip(fits, tied, strict=True) for a, b, line in own]
        return cls(
            points,
            starts,
            heal(points, starts, pens),
            np.concatenate([fit.anchors for fit in fits]),
            forms.anchors,
            printed_meetings(forms.points, forms.medians, forms.firsts).tails,
            pens,
            owners,
            np.arange(len(owners)) - forms.firsts[owners],
            np.concatenate([np.zeros((0, 3)), *join_lines]),
            np.column_stack([ends[:-1], ends[1:], np.array(joins, np.int64).reshape(-1, 3)]),
            starts_of(list(map(len, tied))),
        )


def _flows(fit: Fit, first: int, second: int, line: Floats) -> bool:
    if second != first + 1:
        return False
    misses = math.dist(line[0, :2], fit.strokes[first][-1, :2]), math.dist(line[-1, :2], fit.strokes[second][0, :2])
    return max(misses) < FLOWING
