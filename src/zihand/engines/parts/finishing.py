"""From drafts to pen paths in the em box, at the writer's size and weight."""

from itertools import pairwise

import numpy as np

from zihand.engines.em_box import placement
from zihand.engines.parts.draft import Drafts
from zihand.engines.parts.tuning import PLUMP
from zihand.engines.parts.weight import weigh
from zihand.fitting.fit import chain
from zihand.numeric import Floats, Ints, compiled, runs_of


def finished(drafts: Drafts, picks: Ints, scales: Floats, pens: Floats, broadest: float) -> list[list[Floats]]:
    """The pen paths of some of the drafts. `scales` and `pens` are those that `Sizing` expects of each."""
    points, starts = np.empty((drafts.used[0], 3)), np.zeros(drafts.counts.sum() + 1, np.int64)
    firsts = finish_all(drafts, picks, scales, PLUMP * pens, broadest, points, starts)
    lines = runs_of(points[: starts[firsts[-1]]].copy(), starts[: firsts[-1] + 1])
    return [lines[first:stop] for first, stop in pairwise(firsts.tolist())]


@compiled
def finish_all(
    drafts: Drafts, picks: Ints, scales: Floats, pens: Floats, broadest: float, points: Floats, starts: Ints
) -> Ints:
    firsts = np.zeros(len(picks) + 1, np.int64)
    for at in range(len(picks)):
        begin, own = starts[firsts[at]], starts[firsts[at] :]
        count = chain(drafts.points, drafts.lines[picks[at]][: drafts.counts[picks[at]]], points[begin:], own)
        path = points[begin : begin + own[count]]
        weigh(path, own[: count + 1], pens[at] / scales[at], broadest)
        scale, x, y = placement(path, scales[at])
        for i in range(len(path)):
            path[i, 0], path[i, 1], path[i, 2] = path[i, 0] * scale + x, path[i, 1] * scale + y, path[i, 2] * scale
        for line in range(count + 1):
            own[line] += begin
        firsts[at + 1] = firsts[at] + count
    return firsts
