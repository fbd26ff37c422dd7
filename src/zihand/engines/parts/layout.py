"""Where the writer would put each stroke of a character that they have not written.

One affine map holds the hand's slant and proportions. Gaussian processes over strokes hold the rest: strokes of like
context are displaced alike, and drawn alike toward or away from the character's middle. So a 氵 that is always written
short and high, a last stroke that runs long, or a narrowing of every character with few uprights, comes out so in new
characters.
"""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.linalg import cho_factor, cho_solve

from zihand.characters.forms import FormBatch, forms_of
from zihand.characters.reference import ANCHORS
from zihand.engines.parts.context import WEIGHTS, contexts
from zihand.engines.parts.tuning import PLACE_NOISE, SHAPE_NOISE, SHAPELIER, SHARED_NOISE, SHARED_REACH, SLIP, STRETCH
from zihand.fitting.fit import Fit
from zihand.numeric import Floats

STEADY = 0.25  # the strength of the belief that the hand is unslanted, which matters only with very few samples
# The work grows with the cube of the strokes, so many samples are shared among experts, whose answers are averaged.
MOST_STROKES = 4000
WAVES = 6  # whose sum stands for a Gaussian process
BLOCK = 96  # strokes in one product of matrices. It is always so many, as BLAS's last digits depend on the shape.


class Expectation(NamedTuple):
    """Anchors with only the writer's slant, and the moves that their habits add."""

    slanted: Floats
    moves: Floats


class Layout:
    """A writer's habits of placing strokes, learnt from fits."""

    def __init__(self, fits: Sequence[Fit]) -> None:
        forms, moves, trust = _observed(fits)
        design = _homogeneous(forms.anchors).reshape(-1, 3)
        weighted = design.T * np.repeat(trust, ANCHORS)
        self._affine = np.linalg.solve(weighted @ design + STEADY * np.eye(3), weighted @ moves.reshape(-1, 2))
        shares = math.ceil(len(moves) / MOST_STROKES)
        self._experts = [self._expert(fits[first::shares]) for first in range(shares)]

    @property
    def slant(self) -> Floats:
        """The 2 × 2 map from print to this hand, for row vectors."""
        return np.eye(2) + self._affine[:2]

    def expect(self, forms: FormBatch) -> Expectation:
        """The sum of its two parts is the writer's likeliest counterpart of `forms.anchors`."""
        anchors = forms.anchors
        blocks = np.pad(contexts(forms), ((0, -len(anchors) % BLOCK), (0, 0))).reshape(-1, BLOCK, len(WEIGHTS))
        sums = [sum(_kernel(block, bases) @ weights for bases, weights in self._experts) for block in blocks]
        habits = np.concatenate(sums)[: len(anchors)].reshape(-1, ANCHORS + 1, 2) / len(self._experts)
        moves = habits[:, :-1] + (habits[:, -1] * _offsets(forms))[:, None]
        return Expectation(anchors + _homogeneous(anchors) @ self._affine, moves)

    def _expert(self, fits: Sequence[Fit]) -> tuple[Floats, Floats]:
        """The strokes' contexts, and the weights with which each moves the anchors of others and stretches them."""
        forms, moves, trust = _observed(fits)
        moves -= _homogeneous(forms.anchors) @ self._affine
        shifts, rows, offsets = moves.mean(1), contexts(forms), _offsets(forms).astype(np.float32)
        bases = _as_bases(rows)
        kernel = _kernel(rows, bases)
        blocks = [slice(*ends) for ends in pairwise(forms.firsts.tolist())]
        slips = [np.exp(((offsets[own, None] - offsets[own]) ** 2).sum(2) / (-2 * SHARED_REACH**2)) for own in blocks]
        weights = np.zeros((len(rows), ANCHORS + 1, 2), np.float32)
        for axis, offset in enumerate(offsets.T):
            system = np.outer(STRETCH * offset, offset)
            system += 1
            system *= kernel
            for own, slip in zip(blocks, slips, strict=True):
                system[own, own] += SHARED_NOISE * slip
            solved = _solved(system, PLACE_NOISE / trust, shifts[:, axis])
            weights[:, :-1, axis], weights[:, -1, axis] = solved[:, None], STRETCH * offset * solved
        shapes = (moves - shifts[:, None]).reshape(len(moves), -1)
        weights[:, :-1] += SHAPELIER * _solved(kernel, SHAPE_NOISE / trust, shapes).reshape(moves.shape)
        return bases, weights.reshape(len(rows), -1)


def slips(anchors: Floats, rng: np.random.Generator) -> Floats:
    """Chance moves of a character's anchors, as between two writings. Each stroke has its own, and shares more."""
    waves, phases = rng.normal(0, 1 / SHARED_REACH, (2, 2 * WAVES)), rng.uniform(0, 2 * np.pi, 2 * WAVES)
    shared = np.sin(anchors @ waves + phases).reshape(len(anchors), ANCHORS, WAVES, 2).sum(2) * math.sqrt(2 / WAVES)
    start, stop = rng.standard_normal((2, len(anchors), 2))
    moves: Floats = SLIP * (shared + np.linspace(start, stop, ANCHORS, axis=1) / 2)
    return moves


def _observed(fits: Sequence[Fit]) -> tuple[FormBatch, Floats, Floats]:
    """The characters in print; and for each stroke, how the writer moved its anchors, and how far that is trusted."""
    forms, doubts = forms_of([fit.char for fit in fits]), np.concatenate([fit.doubts for fit in fits])
    return forms, np.concatenate([fit.anchors for fit in fits]) - forms.anchors, 1 / (1 + doubts**2)


def _solved(system: Floats, noise: Floats, observed: Floats) -> Floats:
    """It overwrites `system`."""
    system[np.diag_indices(len(system))] += noise
    factor = cho_factor(system.T, overwrite_a=True, check_finite=False)
    solved: Floats = cho_solve(factor, observed.astype(np.float32), check_finite=False)
    return solved


def _homogeneous(anchors: Floats) -> Floats:
    return np.concatenate([anchors - 0.5, np.ones_like(anchors[..., :1])], axis=-1)


def _offsets(forms: FormBatch) -> Floats:
    """From the middle of its character's ink to each stroke's."""
    centres, ink, starts = forms.anchors.mean(1), forms.inks()[:, None], forms.firsts[:-1]
    offsets: Floats = centres - np.repeat(
        np.add.reduceat(ink * centres, starts) / np.add.reduceat(ink, starts), forms.counts, 0
    )
    return offsets


def _as_bases(rows: Floats) -> Floats:
    """Contexts as columns, with the two more rows that make `_kernel`'s product their squared distances."""
    return np.vstack([-2 * rows.T, np.ones(len(rows)), (rows**2).sum(1) + 1e-4], dtype=np.float32)


def _kernel(rows: Floats, bases: Floats) -> Floats:
    """The exponential kernel, whose sharp peak and long tail serve both one part's habits and the whole hand's."""
    kernel = np.column_stack([rows, (rows**2).sum(1), np.ones(len(rows), np.float32)]) @ bases
    return np.exp(np.negative(np.sqrt(kernel, out=kernel), out=kernel), out=kernel)
