"""Whether a cut holds all of its own strokes and no other ink; and if in doubt, which of its parts are sound."""

from collections.abc import Sequence

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import expit

from zihand.capture.page.claims import PLACING, SHAPE
from zihand.capture.page.graph import InkGraph
from zihand.capture.page.parting import Cut
from zihand.capture.page.weights import weights
from zihand.characters.forms import form_of
from zihand.ink.curves import box
from zihand.numeric import Floats, runs_of

SIGNS = (
    "any",
    "mark",
    "disputed",
    "severed",
    "crossed",
    "near",
    "large and near",
    "worst stroke",
    "worst ink",
    *PLACING,
    *SHAPE,
)
FITTING = [SIGNS.index(name) for name in ("worst stroke", "worst ink", "long", "short", "aspect", *SHAPE)]
OPEN = 3.0  # the lead below which a dispute leaves its ink suspect
UNEXPLAINED = 0.5  # likewise a node's surplus, and the share of a stroke that lacks ink
ALONE = 0.45  # heights of the line from other ink, beyond which none can have been mistaken for its own
CLEARANCE = 0.15  # heights of the line between a sound part and any suspect ink


def risks_of(graph: InkGraph, cuts: Sequence[Cut]) -> Floats:
    """The chance that each of a page's cuts is dirty or broken, by a logistic model."""
    return expit(signs_of(graph, cuts) @ weights("risk", SIGNS))


def signs_of(graph: InkGraph, cuts: Sequence[Cut]) -> Floats:
    """A row of `SIGNS` for each. A cursive hand fits poorly throughout, so a fit is set against the page's."""
    signs = np.array([_signs(graph, cut) for cut in cuts])
    if (fitted := np.flatnonzero([cut.claim.model is not None for cut in cuts])).size:
        signs[np.ix_(fitted, FITTING)] -= np.median(signs[np.ix_(fitted, FITTING)], axis=0)
    return signs


def sound_strokes(graph: InkGraph, cut: Cut) -> tuple[int, ...]:
    """The reference strokes of those main parts that lie clear of all that is suspect. Never all of them."""
    model, match = cut.claim.model, cut.claim.match(cut.nodes)
    suspect = [graph.severed(cut.nodes)[:, 0], cut.nodes[match.surplus > UNEXPLAINED]]
    suspect += [dispute.nodes for dispute in cut.disputes if dispute.lead < OPEN]
    if model is None or not len(match.lacking) or not len(points := graph.points[np.concatenate(suspect)]):
        return ()
    clear = np.array([cdist(stroke, points).min() for stroke in runs_of(match.strokes, model.starts)]) / cut.claim.size
    is_sound = (clear > CLEARANCE) & (match.lacking < UNEXPLAINED)
    parts = [part for part in form_of(cut.claim.char).split() if len(part) > 1 and is_sound[list(part)].all()]
    return () if is_sound.all() else tuple(sorted(stroke for part in parts for stroke in part))


def _signs(graph: InkGraph, cut: Cut) -> list[float]:
    match, severed = cut.claim.match(cut.nodes), len(graph.severed(cut.nodes))
    disputed = min(sum(2 / (1 + np.exp(min(dispute.lead, 20) / 1.5)) for dispute in cut.disputes), 1.5)
    worst = float(match.lacking.max(initial=0)), float(np.sort(match.surplus)[-3:].sum() / 3)
    ink = max(graph.lengths[cut.nodes].sum() / cut.claim.size, 1) ** 0.5  # a complex character has more of every misfit
    measures = [*np.minimum(cut.claim.placing(cut.nodes), 5), *(match.measures / ink)]
    near = _nearness(graph, cut)
    large = sum(measures[PLACING.index(name)] for name in ("wide", "tall", "long", "off centre"))
    cutting = disputed, severed > 0, min(max(severed - 1, 0), 3), near, near * large
    return [1, cut.claim.is_mark, *cutting, *worst, *measures]


def _nearness(graph: InkGraph, cut: Cut) -> float:
    """From 0 where it stands clear of all other ink, to 1 where it touches some."""
    if not len(cut.nodes):
        return 0
    points, reach = graph.points[cut.nodes], ALONE * cut.claim.size
    middle, size = box(points)
    others = np.setdiff1d(np.array(graph.tree.query_ball_point(middle, size.max() / 2 + reach, np.inf), int), cut.nodes)
    return float(1 - cdist(points, graph.points[others]).min(initial=reach) / reach)
