"""Where the writer would put each stroke of a character that they have not written.

One affine map holds the hand's slant and proportions. A Gaussian process over strokes holds the rest: strokes that
look alike and lie in like surroundings in the reference are displaced alike by the writer. So a 氵 that is always
written short and high, or a last stroke that always runs long, comes out so in new characters.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from scipy.linalg import cho_factor, cho_solve

from zihand.ink.curves import box
from zihand.numeric import Floats, compiled
from zihand.script.fit import Fit
from zihand.script.forms import form_of
from zihand.script.reference import ANCHORS, Character

# How much each kind of difference between two strokes counts, for each em.
PLACE, SHAPE, NEIGHBOURS, MAIN_PART, WHOLE = 1.0, 1.0, 0.5, 1.0, 1.0
LAST = 0.4  # likewise for being the last, which many writers draw out
NOISE = 0.4  # the variance of one writing against that of the habit; more trusts single samples less
MOST_BASES = 1500  # strokes that span the process; with more, the others still count as data (Nyström's method)
STEADY = 0.25  # the strength of the belief that the hand is unslanted, which matters only with very few samples


class Layout:
    """A writer's habits of placing strokes, learnt from fits."""

    def __init__(self, fits: Sequence[Fit]) -> None:
        characters = [form_of(fit.char) for fit in fits]
        printed = np.concatenate([character.anchors for character in characters])
        moves = np.concatenate([fit.anchors for fit in fits]) - printed
        trust = 1 / (1 + np.concatenate([fit.doubts for fit in fits]) ** 2)

        design = _homogeneous(printed).reshape(-1, 3)
        weighted = design.T * np.repeat(trust, ANCHORS)
        self._affine = np.linalg.solve(weighted @ design + STEADY * np.eye(3), weighted @ moves.reshape(-1, 2))
        rest = (moves - _homogeneous(printed) @ self._affine).reshape(len(moves), -1)

        contexts = np.concatenate([_contexts(character) for character in characters])
        bases = contexts[np.linspace(0, len(contexts) - 1, min(len(contexts), MOST_BASES)).astype(int)]
        self._bases = bases.T.copy()
        system = np.multiply(NOISE, _kernel(bases, self._bases), dtype=float)
        system[np.diag_indices(len(bases))] += 1e-3
        right = np.zeros((len(bases), rest.shape[1]))
        for start in range(0, len(contexts), MOST_BASES):
            rows = slice(start, start + MOST_BASES)
            root = np.sqrt(trust[rows, None])
            kernel = _kernel(contexts[rows], self._bases) * root
            system += kernel.T @ kernel
            right += kernel.T @ (rest[rows] * root)
        self._weights = cho_solve(cho_factor(system.T, overwrite_a=True), right).astype(np.float32)

    @property
    def slant(self) -> Floats:
        """The 2 × 2 map from print to this hand, for row vectors."""
        return np.eye(2) + self._affine[:2]

    def expect(self, character: Character, boldness: float = 1.0) -> Floats:
        """The writer's likeliest counterpart of `character.anchors`. With no `boldness`, it has only their slant."""
        habit = _kernel(_contexts(character), self._bases) @ self._weights
        return (
            character.anchors
            + _homogeneous(character.anchors) @ self._affine
            + boldness * habit.reshape(-1, ANCHORS, 2)
        )


def _homogeneous(anchors: Floats) -> Floats:
    return np.concatenate([anchors - 0.5, np.ones_like(anchors[..., :1])], axis=-1)


@lru_cache(64)
def _contexts(character: Character) -> Floats:
    """For each stroke, a vector of its place, its shape and its surroundings."""
    anchors = character.anchors
    centres = anchors.mean(1)
    shapes = (anchors - centres[:, None]).reshape(len(anchors), -1) / np.sqrt(ANCHORS / 4)
    before, after = np.concatenate([centres[:1], centres[:-1]]), np.concatenate([centres[1:], centres[-1:]])
    boxes = np.zeros((len(anchors), 7))
    boxes[:, 4:6], boxes[-1, 6] = WHOLE * box(anchors)[1], LAST
    for strokes in map(list, character.split()):
        boxes[strokes, :4] = MAIN_PART * np.concatenate(box(anchors[strokes]))
    columns = [PLACE * centres, SHAPE * shapes, NEIGHBOURS * (before - centres), NEIGHBOURS * (after - centres), boxes]
    return np.concatenate(columns, axis=1, dtype=np.float32)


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
            out[i, j] = -np.sqrt(out[i, j] + np.float32(1e-3))
    return out
