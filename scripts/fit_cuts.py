"""Fit the weights by which touching characters are parted, and their cuts doubted. Needs npm; takes a few minutes.

python scripts/fit_cuts.py [--cache FOLDER]

The pages are made up, from handwriting fonts under the OFL and from the reference strokes with natural variation. They
are cut with weights of 1, and the choices that were met are fitted to the truth. Then they are cut with those weights,
and the risk is fitted to the cuts that are still bad.
"""

import argparse
import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from ink_network.glyphs import HANDS, font_of, penned, typeset
from mockup.running import MARKS, STOPS, Placed, laid_out, made_up_text
from numpy.random import Generator
from reference.packages import CACHE
from scipy.optimize import minimize
from scipy.special import log_expit, logsumexp, softmax

from zihand.capture.page.claims import SHAPE
from zihand.capture.page.graph import InkGraph
from zihand.capture.page.ink import Page
from zihand.capture.page.lines import lines_of
from zihand.capture.page.pairs import QUICK, SLIGHT, Pair
from zihand.capture.page.parting import Cut, cuts_of
from zihand.capture.page.shade import SIZE
from zihand.capture.page.soundness import SIGNS, signs_of
from zihand.capture.page.spots import Spot, spots_of
from zihand.capture.page.transcript import stated
from zihand.capture.page.weights import fitted
from zihand.characters.charsets import Charset, characters
from zihand.numeric import Floats, Ints, Mask

OUTPUT = Path(__file__).parents[1] / "src/zihand/capture/page/data/weights.json"
ZOOM, CHARACTERS, ACROSS = 2, 130, 16
GAPS = -0.07, 0.0, 0.1, 0.25  # between characters, in sizes. Each hand writes two pages.
ROUNDS = 1
UNREAD_STOP, UNREAD_HANZI, SPECKS = 0.4, 0.015, 60  # the chances that a spot is missed; and specks on a page
RIDGE = 0.5


class Trial(NamedTuple):
    """`owners` has a column for each character, which says of each node whether it is on that character's ink."""

    graph: InkGraph
    spots: list[Spot]
    owners: dict[Spot, Mask]


def trial(covers: Mapping[str, Floats], gap: float, rng: Generator) -> Trial:
    text = made_up_text("".join(covers), CHARACTERS, rng)
    fine, placed = laid_out(text, covers, rng, SIZE * ZOOM, ACROSS, gap, rng.uniform(1.08, 1.5))
    taken = np.zeros(fine.shape, bool)
    for one in placed:
        taken[one.window] = True
    for x, y in rng.uniform(0, fine.shape[::-1], (SPECKS, 2)).astype(int).tolist():
        if not taken[max(y - 3, 0) : y + 6, max(x - 3, 0) : x + 17].any():
            cv2.line(fine, (x, y), (x + int(rng.integers(14)), y + int(rng.integers(3))), 1, int(rng.integers(2, 5)))
    cover = cv2.resize(fine, None, fx=1 / ZOOM, fy=1 / ZOOM, interpolation=cv2.INTER_AREA)
    lines = np.full_like(cover, 0.2)
    page, graph = Page(1 - 0.8 * cover, cover, 0 * cover, lines, lines > 0, fine), InkGraph(fine, ZOOM)
    spots = stated([spot for line in lines_of(page) for spot in spots_of(page, line, False)], text)
    middles = np.array([(one.left + one.cover.shape[1] / 2, one.top + len(one.cover) / 2) for one in placed]) / ZOOM
    owners = {}
    for spot in spots:
        distances = np.hypot(*(middles - spot.centre).T) + SIZE * np.array([one.char != spot.char for one in placed])
        if distances.min() < 0.7 * SIZE and rng.random() > (UNREAD_STOP if spot.char in STOPS else UNREAD_HANZI):
            owners[spot] = _on(placed[distances.argmin()], graph)
    return Trial(graph, list(owners), owners)


def _on(placed: Placed, graph: InkGraph) -> Mask:
    inked = cv2.dilate(np.pad(placed.cover > 0.35, 3).view(np.uint8), np.ones((3, 3), np.uint8))
    x, y = (
        (graph.points * ZOOM - (placed.left - 3, placed.top - 3)).astype(int).clip(0, np.array(inked.shape[::-1]) - 1).T
    )
    return inked[y, x] > 0


def fault(one: Trial, spot: Spot, nodes: Ints, among: Ints) -> float:
    """The length of the ink that is wrongly in a cut or out of it, in sizes. A whole dot counts for more."""
    own, shared = one.owners[spot][among], np.sum([mask[among] for mask in one.owners.values()], 0) > 1
    wrong = (own != np.isin(among, nodes)) & ~(own & shared)
    blots = np.setdiff1d(one.graph.blots[among[wrong]], one.graph.blots[among[~wrong & own]])
    return float(one.graph.lengths[among[wrong]].sum() / SIZE + SLIGHT * len(blots))


def cut_up(one: Trial) -> tuple[list[Cut], list[tuple[Floats, Mask]]]:
    """The cuts; and the choices that were met, each as the measures of its ways and which of those are right."""
    choices = []

    def ways_of(pair: Pair) -> list[Mask]:
        ways, sides = pair.ways(), [pair.first, *filter(None, [pair.second])]
        faults = np.array(
            [
                sum(fault(one, claim.spot, pair.nodes[way == side], pair.nodes) for side, claim in enumerate(sides))
                for way in ways
            ]
        )
        if not (right := faults < faults.min() + SLIGHT * 0.8).all():
            choices.append((np.array([pair.measures(way) for way in ways]), right))
        return ways

    return cuts_of(one.graph, one.spots, False, ways_of), choices


def is_bad(one: Trial, cut: Cut) -> bool:
    return (
        fault(one, cut.claim.spot, cut.nodes, np.union1d(cut.nodes, np.flatnonzero(one.owners[cut.claim.spot])))
        > SLIGHT
    )


def fit_choices(choices: Sequence[tuple[Floats, Mask]], names: Sequence[str]) -> dict[str, float]:
    """A conditional logit, in which no measure of misfit may count as a merit."""
    measures = np.zeros((len(choices), max(len(right) for _, right in choices), len(names)))
    offered, right = np.full((2, *measures.shape[:2]), -np.inf)
    for at, (rows, is_right) in enumerate(choices):
        measures[at, : len(rows)], offered[at, : len(rows)] = rows[:, : len(names)], 0
        right[at, np.flatnonzero(is_right)] = 0

    def loss(weights: Floats) -> tuple[float, Floats]:
        scores = -measures @ weights
        surplus = softmax(scores + right, 1) - softmax(scores + offered, 1)
        value = (logsumexp(scores + offered, 1) - logsumexp(scores + right, 1)).sum() + RIDGE * (
            (weights - 1) ** 2
        ).sum()
        return value, np.einsum("cw,cwm->m", surplus, measures) + 2 * RIDGE * (weights - 1)

    best = minimize(loss, np.ones(len(names)), jac=True, bounds=[(0, None)] * len(names)).x
    return dict(zip(names, best.round(2).tolist(), strict=True))


def fit_logistic(signs: Floats, truth: Mask, names: Sequence[str], free: int) -> dict[str, float]:
    """The first `free` weights may be anything. The rest are kept small, and may not be negative."""

    def loss(weights: Floats) -> float:
        penalty = RIDGE * weights[free:] @ weights[free:] + 1e-3 * weights @ weights
        return -log_expit(signs @ weights * (2 * truth - 1)).sum() + penalty

    best = minimize(loss, np.zeros(len(names)), bounds=[(None, None)] * free + [(0, None)] * (len(names) - free)).x
    return dict(zip(names, best.round(2).tolist(), strict=True))


def hands(cache: Path, rng: Generator) -> Iterator[dict[str, Floats]]:
    chars = sorted(set(made_up_text(characters(Charset.GB2312_1), 2000, rng)) - set(MARKS))
    for face in (*HANDS, ("long-cang", "chinese-simplified", 400)):
        covers = typeset(font_of(*face, cache), chars)
        for thinning in (1, 2) if face[1] != "japanese" else (1,):  # a brush font makes a pen's hand too
            yield {char: _thinned(cover, thinning) for char, cover in covers.items()}
    for pen in (0.04, 0.06):
        yield {char: penned(char, pen, rng) / np.float32(255) for char in chars}


def _thinned(cover: np.ndarray, thinning: int) -> Floats:
    if thinning == 1:
        return cover / np.float32(255)
    depth = cv2.distanceTransform((cv2.resize(cover, None, fx=2, fy=2) > 127).view(np.uint8), cv2.DIST_L2, 3)
    ridge = (depth >= 0.75 * cv2.dilate(depth, np.ones((5, 5), np.uint8))) & (depth > 0)
    return cv2.dilate(ridge.view(np.uint8), np.ones((3, 3), np.uint8)).astype(np.float32)


def fit(trials: Sequence[Trial]) -> None:
    choices: list[tuple[Floats, Mask]] = []
    for round_ in range(ROUNDS + 1):
        results = [cut_up(one) for one in trials]
        bad = np.array([is_bad(one, cut) for one, (cuts, _) in zip(trials, results, strict=True) for cut in cuts])
        choices += [choice for _, met in results for choice in met]
        print(f"round {round_}: {bad.mean():.1%} of {len(bad):,} cuts are bad", flush=True)
        if round_ < ROUNDS:
            fitted().update(quick=fit_choices(choices, QUICK), full=fit_choices(choices, QUICK + SHAPE))
    signs = np.concatenate([signs_of(one.graph, cuts) for one, (cuts, _) in zip(trials, results, strict=True)])
    save(risk=fit_logistic(signs, bad, SIGNS, 2))


def save(**models: dict[str, float]) -> None:
    fitted().update(models)
    OUTPUT.write_text(json.dumps(fitted(), indent=1) + "\n", "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cache", type=Path, default=CACHE, help="where downloads are kept")
    rng = np.random.default_rng(0)
    fitted().update(quick=dict.fromkeys(QUICK, 1), full=dict.fromkeys(QUICK + SHAPE, 1))
    fit(
        [
            trial(covers, gap, rng)
            for covers in hands(parser.parse_args().cache, rng)
            for gap in rng.choice(GAPS, 2, False)
        ]
    )


if __name__ == "__main__":
    main()
