"""A stroke's context in print, as a vector. A writer treats strokes alike when their vectors are near."""

import math
from functools import lru_cache

import numpy as np
from scipy.spatial.distance import cdist

from zihand.characters.reference import ANCHORS, Character
from zihand.ink.curves import box, length
from zihand.numeric import Floats, Ints, compiled_brief

AROUND = 0.15  # ems within which other ink crowds a stroke
FREE = 0.2  # ems from any other stroke, beyond which an end is no freer

# What each measure counts for, and its number of columns. The weights minimise the layout's error on held-out
# characters: scripts/fit_context.py. They were set on the writers that docs/architecture.md names for this engine.
MEASURES = {
    "shape": (0.23, 2 * ANCHORS),
    "shape at unit length": (0.125, 2 * ANCHORS),
    "place": (0.17, 2),
    "way to the stroke before, and to the one after": (0.13, 4),
    "their chords": (0.1, 4),
    "being the last, which many writers draw out": (0.1, 1),
    "extent of the character": (0.1, 2),
    "log of its number of strokes": (0.03, 1),
    "place in the smallest part": (0.2, 2),
    "log of that part's upright ink over its level ink": (0.07, 1),
    "ink around": (0.1, 1),
    "side on which that ink lies": (0.76, 2),
    "way in which it runs": (0.11, 2),
    "room at each end": (0.28, 2),
}
WEIGHTS = np.array([weight for weight, columns in MEASURES.values() for _ in range(columns)])


@lru_cache(64)
def contexts(character: Character) -> Floats:
    """A row for each stroke, with the columns of `MEASURES`."""
    anchors, count = character.anchors, len(character.medians)
    centres, numbers = anchors.mean(1), np.arange(count)
    shapes, chords = (anchors - centres[:, None]).reshape(count, -1), anchors[:, -1] - anchors[:, 0]
    beside = np.clip(numbers[:, None] + (-1, 1), 0, count - 1)
    whole = np.tile([0, *box(anchors)[1], math.log(count)], (count, 1))
    whole[-1, 0] = 1
    in_part = np.empty((count, 3))
    for strokes in (numbers, *(np.array(part.strokes) for part in character.parts[1:])):
        _in_part(anchors, centres, strokes, in_part)
    columns = [
        shapes,
        shapes / np.array([[length(line) + 0.03] for line in anchors]),
        centres,
        (centres[beside] - centres[:, None]).reshape(count, -1),
        chords[beside].reshape(count, -1),
        whole,
        in_part,
        _ink_around(anchors, centres),
        _room_at_ends(anchors),
    ]
    return (np.concatenate(columns, axis=1) * WEIGHTS).astype(np.float32)


@compiled_brief
def _in_part(anchors: Floats, centres: Floats, strokes: Ints, out: Floats) -> None:
    left, top, right, bottom, level, upright = np.inf, np.inf, -np.inf, -np.inf, 0.0, 0.0
    for s in strokes:
        for k in range(ANCHORS):
            x, y = anchors[s, k, 0], anchors[s, k, 1]
            left, top, right, bottom = min(left, x), min(top, y), max(right, x), max(bottom, y)
            level += abs(x - anchors[s, max(k - 1, 0), 0])
            upright += abs(y - anchors[s, max(k - 1, 0), 1])
    width, height = right - left + 0.1, bottom - top + 0.1
    for s in strokes:
        out[s, 0] = (centres[s, 0] - (left + right) / 2) / width
        out[s, 1] = (centres[s, 1] - (top + bottom) / 2) / height
        out[s, 2] = math.log((upright / height + 0.3) / (level / width + 0.3))


@compiled_brief
def _ink_around(anchors: Floats, centres: Floats) -> Floats:
    """For each stroke: how much ink is near its centre, on which side, and which way it runs."""
    out = np.zeros((len(anchors), 5))
    for s in range(len(anchors)):
        for other in range(len(anchors)):
            for k in range(1, ANCHORS):
                x, y = anchors[other, k, 0], anchors[other, k, 1]
                dx, dy = x - anchors[other, k - 1, 0], y - anchors[other, k - 1, 1]
                x, y, step = x - dx / 2 - centres[s, 0], y - dy / 2 - centres[s, 1], math.sqrt(dx * dx + dy * dy)
                ink = step * math.exp(-(x * x + y * y) / (2 * AROUND**2))
                out[s, 0] += ink
                out[s, 1] += ink * x
                out[s, 2] += ink * y
                # The doubled angle, as a line is the same either way along.
                out[s, 3] += ink * (dx * dx - dy * dy) / (step * step + 1e-12)
                out[s, 4] += ink * 2 * dx * dy / (step * step + 1e-12)
    return out


def _room_at_ends(anchors: Floats) -> Floats:
    """From both ends of each stroke to the nearest anchor of another."""
    count = len(anchors)
    gaps = cdist(anchors[:, [0, -1]].reshape(-1, 2), anchors.reshape(-1, 2)).reshape(count, 2, count, ANCHORS)
    gaps[np.arange(count), :, np.arange(count)] = FREE
    room: Floats = gaps.min((2, 3))
    return room
