"""Which of a page's characters are not the user's hand: letterheads, watermarks and type.

The ink network knows print by its texture. Type also has strokes that are exactly level or plumb; and where it imitates
a brush, as Kai does, the reference strokes fit it with next to no bending.
"""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from zihand.capture.page.claims import SHAPE
from zihand.capture.page.graph import InkGraph
from zihand.capture.page.ink import Page
from zihand.capture.page.parting import Cut
from zihand.capture.page.weights import weights
from zihand.numeric import Floats, Mask

PRINT_SIGNS = "hanzi", "texture", "square", "bending", "mark", "mark texture"
SQUARE = 0.06  # the sine within which a stroke is level or plumb
BENT = 0.35  # the bending for each em of stroke beyond which more says no more
LOUDEST = 3.0  # log odds that one character may count for
SWITCH = 7.0  # and the cost of a change between print and writing within a line, as after "Name:"


def printed_among(page: Page, graph: InkGraph, cuts: Sequence[Cut]) -> Mask:
    """For each cut. Those of a line follow each other."""
    odds = np.clip(print_signs(page, graph, cuts) @ weights("print", PRINT_SIGNS), -LOUDEST, LOUDEST)
    lines = groupby(range(len(cuts)), lambda at: id(cuts[at].claim.spot.line))
    return np.concatenate([_in_runs(odds[list(line)]) for _, line in lines])


def print_signs(page: Page, graph: InkGraph, cuts: Sequence[Cut]) -> Floats:
    """A row of `PRINT_SIGNS` for each."""
    return np.array([_signs(page, graph, cut) for cut in cuts])


def _signs(page: Page, graph: InkGraph, cut: Cut) -> list[float]:
    claim, nodes = cut.claim, cut.nodes
    if len(nodes) < 3 or not claim.char:
        return [0] * len(PRINT_SIGNS)
    x, y = graph.points[nodes].astype(int).clip(0, np.array(page.cover.shape[::-1]) - 1).T
    texture = float(page.printed[y, x].mean())
    if claim.model is None or len(claim.model.starts) <= 3:  # anyone can write 二 as print has it
        return [0, 0, 0, 0, 1, texture]
    directions = graph.directions[nodes] @ claim.upright
    is_square = (np.abs(directions).min(1) < SQUARE)[directions.any(1)]
    bending = claim.match(nodes).measures[SHAPE.index("bending")] / claim.length
    return [1, texture, is_square.sum() / (len(is_square) + 3), min(bending, BENT), 0, 0]


def _in_runs(odds: Floats) -> Mask:
    """The likeliest of the ways to part a line into runs of writing and of print (Viterbi)."""
    totals = np.zeros((len(odds) + 1, 2))
    for at, one in enumerate(odds):
        totals[at + 1] = np.maximum(totals[at], totals[at, ::-1] - SWITCH) + np.array([0, one])
    states = [int(totals[-1].argmax())]
    for before in totals[-2:0:-1]:
        states.append(states[-1] ^ int(before[1 - states[-1]] - SWITCH > before[states[-1]]))
    return np.array(states[::-1], bool)
