"""Which of a page's characters are not the user's hand: letterheads, watermarks and type."""

from collections.abc import Sequence

import numpy as np

from zihand.capture.page.graph import InkGraph
from zihand.capture.page.ink import Page
from zihand.capture.page.parting import Cut
from zihand.numeric import Mask

PRINT = 0.5  # the network's chance above which a character speaks for print
SWITCH = 1.0  # the cost of a change between print and writing within a line, in characters that say otherwise


def measures_of(page: Page, graph: InkGraph, cut: Cut) -> tuple[float, float, float]:
    """The network's chance of print; the share of edges that are level or plumb; and how much lighter it is."""
    if not len(cut.nodes):
        return PRINT, 0, 0
    x, y = graph.points[cut.nodes].astype(int).clip(0, np.array(page.cover.shape[::-1]) - 1).T
    window = np.s_[max(y.min() - 4, 0) : y.max() + 5, max(x.min() - 4, 0) : x.max() + 5]
    grey = page.photo[window].mean(2)
    low, middle, high = np.percentile(grey, (2, 50, 98))
    directions = graph.directions[cut.nodes] @ cut.claim.upright
    square = (np.abs(directions).min(1) < 0.06)[directions.any(1)]
    return (
        float(page.printed[y, x].mean()),
        float(square.sum() / (len(square) + 3)),
        float((high - middle) / (high - low + 1)),
    )


def printed_among(page: Page, graph: InkGraph, cuts: Sequence[Cut]) -> Mask:
    return np.zeros(len(cuts), bool)
