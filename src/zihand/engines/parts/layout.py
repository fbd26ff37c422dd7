"""Where the writer would put each stroke of a character that they have not written.

One affine map holds the hand's slant and proportions. Gaussian processes over strokes hold the rest: strokes of like
context are displaced alike, and drawn alike toward or away from the character's middle. So a 氵 that is always written
short and high, a last stroke that runs long, or a narrowing of every character with few uprights, comes out so in new
characters.
"""

import math
from collections.abc import Sequence

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.spatial.distance import cdist

from zihand.characters.forms import form_of
from zihand.characters.reference import ANCHORS, Character
from zihand.engines.parts.context import contexts
from zihand.engines.parts.tuning import PLACE_NOISE, SHAPE_NOISE, SHAPELIER, SHARED_NOISE, SHARED_REACH, STRETCH
from zihand.fitting.fit import Fit
from zihand.ink.curves import length
from zihand.numeric import Floats, compiled, starts_of

STEADY = 0.25  # the strength of the belief that the hand is unslanted, which matters only with very few samples
# The work grows with the cube of the strokes, so many samples are shared among experts, whose answers are averaged.
MOST_STROKES, MOST_EXPERTS = 4000, 3


class Layout:
    """A writer's habits of placing strokes, learnt from fits."""

    def __init__(self, fits: Sequence[Fit]) -> None:
        printed, moves, trust = _observed(fits)
        design = _homogeneous(printed).reshape(-1, 3)
        weighted = design.T * np.repeat(trust, ANCHORS)
        self._affine = np.linalg.solve(weighted @ design + STEADY * np.eye(3), weighted @ moves.reshape(-1, 2))

        shares = math.ceil(len(moves) / MOST_STROKES)
        experts = [self._expert(fits[first::shares]) for first in range(min(shares, MOST_EXPERTS))]
        bases, weights = map(np.concatenate, zip(*experts, strict=True))
        self._bases, self._weights = bases.T.copy(), weights / len(experts)

    @property
    def slant(self) -> Floats:
        """The 2 × 2 map from print to this hand, for row vectors."""
        return np.eye(2) + self._affine[:2]

    def expect(self, character: Character, boldness: float = 1.0) -> Floats:
        """The writer's likeliest counterpart of `character.anchors`. With no `boldness`, it has only their slant."""
        habits = (_kernel(contexts(character), self._bases) @ self._weights).reshape(-1, ANCHORS + 1, 2)
        moves = habits[:, :-1] + (habits[:, -1] * _offsets(character))[:, None]
        return character.anchors + _homogeneous(character.anchors) @ self._affine + boldness * moves

    def _expert(self, fits: Sequence[Fit]) -> tuple[Floats, Floats]:
        """The strokes' contexts, and the weights with which each moves the anchors of others and stretches them."""
        characters, (printed, moves, trust) = [form_of(fit.char) for fit in fits], _observed(fits)
        moves -= _homogeneous(printed) @ self._affine
        shifts = moves.mean(1)
        bases = np.concatenate([contexts(character) for character in characters])
        offsets = np.concatenate([_offsets(character) for character in characters]).astype(np.float32)
        kernel, weights = _kernel(bases, bases.T.copy()), np.zeros((len(bases), ANCHORS + 1, 2), np.float32)

        starts = starts_of([len(character.medians) for character in characters])
        blocks = [slice(*starts[at : at + 2]) for at in range(len(fits))]
        slips = [np.exp(cdist(offsets[rows], offsets[rows], "sqeuclidean") / (-2 * SHARED_REACH**2)) for rows in blocks]
        for axis, offset in enumerate(offsets.T):
            system = np.outer(STRETCH * offset, offset)
            system += 1
            system *= kernel
            for rows, slip in zip(blocks, slips, strict=True):
                system[rows, rows] += SHARED_NOISE * slip
            solved = _solved(system, PLACE_NOISE / trust, shifts[:, axis])
            weights[:, :-1, axis], weights[:, -1, axis] = solved[:, None], STRETCH * offset * solved
        shapes = (moves - shifts[:, None]).reshape(len(moves), -1)
        weights[:, :-1] += SHAPELIER * _solved(kernel, SHAPE_NOISE / trust, shapes).reshape(moves.shape)
        return bases, weights.reshape(len(bases), -1)


def _observed(fits: Sequence[Fit]) -> tuple[Floats, Floats, Floats]:
    """For each stroke: its anchors in print, how the writer moved them, and how far its fit is trusted."""
    printed = np.concatenate([form_of(fit.char).anchors for fit in fits])
    doubts = np.concatenate([fit.doubts for fit in fits])
    return printed, np.concatenate([fit.anchors for fit in fits]) - printed, 1 / (1 + doubts**2)


def _solved(system: Floats, noise: Floats, observed: Floats) -> Floats:
    """It overwrites `system`."""
    system[np.diag_indices(len(system))] += noise
    factor = cho_factor(system.T, overwrite_a=True, check_finite=False)
    solved: Floats = cho_solve(factor, observed.astype(np.float32), check_finite=False)
    return solved


def _homogeneous(anchors: Floats) -> Floats:
    return np.concatenate([anchors - 0.5, np.ones_like(anchors[..., :1])], axis=-1)


def _offsets(character: Character) -> Floats:
    """From the middle of the character's ink to each stroke's."""
    centres, ink = character.anchors.mean(1), np.array([length(line) for line in character.anchors])
    offsets: Floats = centres - ink @ centres / ink.sum()
    return offsets


def _kernel(a: Floats, b: Floats) -> Floats:
    """The exponential kernel, whose sharp peak and long tail serve both one part's habits and the whole hand's."""
    kernel = _minus_distances(a, b)
    return np.exp(kernel, out=kernel)


@compiled
def _minus_distances(a: Floats, b: Floats) -> Floats:
    """`b` has a column for each vector, so that the inner loop runs along memory."""
    out = np.zeros((len(a), b.shape[1]), np.float32)
    for i in range(len(a)):
        for k in range(len(b)):
            value = a[i, k]
            for j in range(b.shape[1]):
                out[i, j] += (value - b[k, j]) ** 2
        for j in range(b.shape[1]):
            out[i, j] = -np.sqrt(out[i, j] + np.float32(1e-4))
    return out
