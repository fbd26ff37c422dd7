"""Group each line's pieces into characters.

Every run of pieces that is not too wide is a candidate. Its shape, its gaps and how well the MQDF reads it give the
odds that it is one whole character, and the best way through a line is a shortest path.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from scipy.special import logsumexp

from zihand.capture.page.pieces import Piece
from zihand.characters.reference import reference
from zihand.numeric import Floats, Ints
from zihand.parallel import batched, parallel_map
from zihand.recognition.evidence import classes_of, rarity
from zihand.recognition.features import IMAGE, offline_features
from zihand.recognition.shipped import SHIPPED, shipped
from zihand.recognition.views import View

WIDEST, MOST_PIECES = 1.8, 7  # of a candidate; the first in line heights
GAP = 0.45  # line heights; no character has a wider gap inside, and a wider one beside it says no more
SPACED = 0.6  # the share of gaps that are as wide on a page whose characters stand apart, as in a grid
EXPECTED = 3.0  # the evidence that lies in a character's being in the transcript
# A logistic model, fitted on made-up pages of real characters. The order is that in `_runs` and in `_readings`.
SHAPE_WEIGHTS = np.array([-12.4, 1.5, -4.6, 18.5, -3.3, -23.2, -1.7])
READING_WEIGHTS = np.array([0.13, -0.38, 0.18])
ISOLATED = 6.0  # the least log odds of ink with a wide gap on both sides, however flat or tall it is
ORPHAN, BESIDE_ORPHAN = 0.2, 4.0  # more ink than a comma has, left over, may be part of a neighbour, which loses odds
LONE = -1.0, -3.0  # the log odds of a piece that is no hanzi, such as a comma or dirt; and more for each size of ink


@dataclass(eq=False)
class Candidate:
    """Pieces `start` to `stop` of a line."""

    start: int
    stop: int
    pixels: Ints
    ink: float  # as a share of a character's
    odds: float  # logarithmic, that it is one whole character


def candidates_of(lines: list[list[Piece]], size: float) -> list[list[Candidate]]:
    """For each line. `size` is the page's `character_size`."""
    usual = max(_height([piece for line in lines for piece in line]), 0.85 * size)
    heights = [float(np.clip(_height(line), 0.85 * usual, 1.2 * usual)) for line in lines]
    gaps = np.concatenate([_gaps(line, height)[1:-1] for line, height in zip(lines, heights, strict=True)])
    spaced = bool((gaps >= GAP).sum() >= SPACED * (gaps > 0.05).sum())
    return [list(_runs(line, height, spaced)) for line, height in zip(lines, heights, strict=True)]


def likeliest(lines: list[list[Candidate]], count: int) -> list[Candidate]:
    """Those that by their shape alone are surest to be whole characters."""
    return sorted((one for line in lines for one in line), key=lambda one: -one.odds - 10 * one.ink)[:count]


def characters_of(lines: list[list[Candidate]], turn: int, expected: str) -> list[list[Candidate]]:
    """Each line's best run of candidates, with their log odds."""
    everything = [one for line in lines for one in line]
    readings = parallel_map(lambda batch: _readings(batch, turn, expected), batched(everything, 32), 1)
    evidence = np.concatenate(list(readings))
    evidence[:, 0] = np.clip(evidence[:, 0] - np.median(evidence[:, 0]), -15, 15)
    for one, reading in zip(everything, evidence, strict=True):
        one.odds += float(reading @ READING_WEIGHTS)
    return list(map(_best_path, lines))


def _height(pieces: Sequence[Piece]) -> float:
    heights, weights = zip(*((np.ptp(piece.pixels[:, 1]) + 1, len(piece.pixels)) for piece in pieces), strict=True)
    return float(np.percentile(heights, 65, method="inverted_cdf", weights=weights))


def _gaps(line: list[Piece], height: float) -> Floats:
    """Before each piece, and after the last."""
    rights = np.maximum.accumulate([piece.right for piece in line])
    lefts = np.minimum.accumulate([piece.left for piece in line[::-1]])[::-1]
    return np.concatenate([[GAP], (lefts[1:] - rights[:-1]) / height, [GAP]]).clip(-0.2, GAP)


def _runs(line: list[Piece], height: float, spaced: bool) -> Iterator[Candidate]:
    gaps, cuts = _gaps(line, height), [False, *(piece.cut for piece in line)]
    ink = np.percentile([len(piece.pixels) for piece in line], 80)
    for start in range(len(line)):
        for stop in range(start + 1, min(start + MOST_PIECES, len(line)) + 1):
            pixels = np.concatenate([piece.pixels for piece in line[start:stop]])
            width, tall = np.array(cv2.boundingRect(pixels)[2:]) / height
            inner = gaps[start + 1 : stop].max(initial=0)
            if stop > start + 1 and (width > WIDEST * (1.3 if spaced else 1) or inner >= GAP):
                break
            size, sides = np.log(max(width, 0.2)), sorted(gaps[[start, stop]])
            measures = [max(size, 0) ** 2, min(tall, 1), size**2, *sides, inner, cuts[start] + cuts[stop]]
            odds = float(SHAPE_WEIGHTS @ measures)
            if sides[0] >= GAP and (spaced or width < 1):
                odds = max(odds, ISOLATED)
            yield Candidate(start, stop, pixels, min(len(pixels) / ink, 1), odds)


def _readings(candidates: Sequence[Candidate], turn: int, expected: str) -> Floats:
    """For each: the evidence for its likeliest character, how unsure that is, and the log of that one's strokes."""
    model, rows = shipped(View.OFFLINE), []
    for candidate in candidates:
        x, y, width, height = cv2.boundingRect(candidate.pixels)
        cover = np.zeros((height, width), np.float32)
        cover[candidate.pixels[:, 1] - y, candidate.pixels[:, 0] - x] = 1
        size = np.maximum(np.rint(np.array([width, height]) * IMAGE / max(width, height)), 1).astype(int)
        cover = np.pad(np.rot90(cv2.resize(cover, size.tolist(), interpolation=cv2.INTER_AREA), turn), 4)
        rows.append(offline_features(cv2.GaussianBlur(cover, (0, 0), 0.8).astype(float) - 0.5))
    classes, likelihoods = model.mqdf.rank(model.mqdf.project(np.array(rows)), 30)
    priors = np.where(np.isin(classes, classes_of(sorted(set(expected)))), EXPECTED, rarity()[classes])
    evidence = SHIPPED * likelihoods + priors
    best = [model.labels[one] for one in np.take_along_axis(classes, evidence.argmax(1)[:, None], 1).ravel()]
    strokes = [len(reference()[char].medians) if char in reference() else 1 for char in best]
    return np.column_stack([evidence.max(1), logsumexp(evidence, 1) - evidence.max(1), np.log(np.minimum(strokes, 9))])


def _best_path(candidates: list[Candidate]) -> list[Candidate]:
    best: dict[int, tuple[float, list[Candidate]]] = {0: (0.0, [])}
    for one in candidates:  # in order of their starts
        lone = LONE[0] + LONE[1] * one.ink if one.stop == one.start + 1 else -np.inf
        total, path = best[one.start]
        if one.stop not in best or total + max(one.odds, lone) > best[one.stop][0]:
            best[one.stop] = total + max(one.odds, lone), [*path, one]
    path = best[max(best)][1]
    orphans = [one for one in path if one.odds < LONE[0] and one.ink > ORPHAN]
    for one in path:
        if any(one.start == orphan.stop or one.stop == orphan.start for orphan in orphans):
            one.odds -= BESIDE_ORPHAN
    return path
