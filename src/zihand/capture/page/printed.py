"""Which of a page's characters are not the user's hand: letterheads, watermarks and type.

Type has strokes that are exactly level or plumb; and where it imitates a brush, as Kai does, the reference strokes fit
it with next to no bending. Letters have no reference, so the ink network's view of their texture counts instead. For
hanzi it does not: it takes a firm, even pen for type.
"""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from zihand.capture.page.claims import SHAPE
from zihand.capture.page.graph import InkGraph
from zihand.capture.page.ink import Page
from zihand.capture.page.parting import Cut
from zihand.capture.page.weights import weights
from zihand.characters.charsets import is_hanzi
from zihand.numeric import Floats, Mask

PRINT_SIGNS = "hanzi", "square", "unbent", "mark", "mark square", "mark texture"
SQUARE, NEARLY = 0.05, 0.35  # the sines within which a stroke is level or plumb, and is meant to be
BENT = 0.22  # the bending for each em of stroke that any hand has
SIMPLE = 3  # strokes; anyone can write a hanzi of so few as print has it
LOUDEST = 3.0  # log odds that one character may count for
SWITCH, AFTER_COLON = 3.5, 1.5  # and the cost of a change between print and writing within a line; as after "Name:"
ANY_LINE = -1.0  # the log odds that a line begins in print
LETTERHEAD = 2.0  # the log odds of print for each letter on a line with no hanzi, unless a transcript has it


def printed_among(page: Page, graph: InkGraph, cuts: Sequence[Cut]) -> Mask:
    """For each cut. Those of a line follow each other."""
    signs = print_signs(page, graph, cuts)
    odds, runs = np.clip(signs @ weights("print", PRINT_SIGNS), -LOUDEST, LOUDEST), []
    for _, group in groupby(range(len(cuts)), lambda at: id(cuts[at].claim.spot.line)):
        line = list(group)
        spots = [cuts[at].claim.spot for at in line]
        is_latin = not any(spot.stated or is_hanzi(spot.read) for spot in spots)
        switches = [SWITCH, *(AFTER_COLON if spot.char in ("：", ":") else SWITCH for spot in spots[:-1])]
        runs.append(_in_runs(odds[line] + LETTERHEAD * is_latin * signs[line].any(1), switches))
    return np.concatenate(runs)


def print_signs(page: Page, graph: InkGraph, cuts: Sequence[Cut]) -> Floats:
    """A row of `PRINT_SIGNS` for each."""
    return np.array([_signs(page, graph, cut) for cut in cuts])


def _signs(page: Page, graph: InkGraph, cut: Cut) -> list[float]:
    claim, nodes = cut.claim, cut.nodes
    is_telling = claim.char.isalnum() if claim.is_mark else claim.model and len(claim.model.starts) > SIMPLE + 1
    if len(nodes) < 3 or not is_telling:
        return [0] * len(PRINT_SIGNS)
    directions = graph.directions[nodes] @ claim.upright
    sines = np.abs(directions).min(1)[directions.any(1)]
    square = (sines < SQUARE).sum() / ((sines < NEARLY).sum() + 5)  # not of all strokes, or 国 would always be print
    if claim.is_mark:
        x, y = graph.points[nodes].astype(int).clip(0, np.array(page.cover.shape[::-1]) - 1).T
        return [0, 0, 0, 1, square, float(page.printed[y, x].mean())]
    bending = claim.match(nodes).measures[SHAPE.index("bending")] / claim.length
    return [1, square, max(1 - bending / BENT, 0), 0, 0, 0]


def _in_runs(odds: Floats, switches: list[float]) -> Mask:
    """The likeliest way to part a line into runs of writing and of print (Viterbi). A switch comes before each."""
    totals = np.zeros((len(odds) + 1, 2))
    totals[0, 1] = ANY_LINE
    for at, one in enumerate(odds):
        totals[at + 1] = np.maximum(totals[at], totals[at, ::-1] - switches[at]) + np.array([0, one])
    states = [int(totals[-1].argmax())]
    for before, switch in zip(totals[-2:0:-1], switches[:0:-1], strict=True):
        states.append(states[-1] ^ int(before[1 - states[-1]] - switch > before[states[-1]]))
    return np.array(states[::-1], bool)
