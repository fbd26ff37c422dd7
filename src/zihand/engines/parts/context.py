"""A stroke's context in print, as a vector. A writer treats strokes alike when their vectors are near."""

import math

import numpy as np

from zihand.characters.forms import FormBatch
from zihand.characters.reference import ANCHORS
from zihand.numeric import Floats, Ints, compiled, compiled_inner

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


def contexts(forms: FormBatch) -> Floats:
    """A row for each stroke, with the columns of `MEASURES`."""
    anchors, firsts, counts = forms.anchors, forms.firsts, forms.counts
    centres, numbers, owners = anchors.mean(1), np.arange(len(anchors)), np.repeat(np.arange(len(counts)), counts)
    shapes, chords = (anchors - centres[:, None]).reshape(len(anchors), -1), anchors[:, -1] - anchors[:, 0]
    beside = np.clip(numbers[:, None] + (-1, 1), firsts[owners, None], firsts[owners + 1, None] - 1)
    in_part, around = np.empty((len(anchors), 3)), np.zeros((len(anchors), 7))
    _surroundings(anchors, centres, firsts, forms.masks, forms.parts, in_part, around)
    columns = [
        shapes,
        shapes / (forms.inks()[:, None] + 0.03),
        centres,
        (centres[beside] - centres[:, None]).reshape(len(anchors), -1),
        chords[beside].reshape(len(anchors), -1),
        numbers == beside[:, 1],
        forms.sizes(anchors)[owners],
        np.log(counts)[owners],
        in_part,
        around,
    ]
    return (np.column_stack(columns) * WEIGHTS).astype(np.float32)


@compiled
def _surroundings(
    anchors: Floats, centres: Floats, firsts: Ints, masks: Ints, parts: Ints, in_part: Floats, around: Floats
) -> None:
    for char in range(len(firsts) - 1):
        first, stop = firsts[char], firsts[char + 1]
        for part in range(parts[char], max(parts[char + 1], parts[char] + 1)):  # smaller ones come later
            mask = masks[part] if part > parts[char] else -1
            _in_part(anchors[first:stop], centres[first:stop], mask, in_part[first:stop])
        _around(anchors[first:stop], centres[first:stop], around[first:stop])


@compiled_inner
def _in_part(anchors: Floats, centres: Floats, mask: int, out: Floats) -> None:
    left, top, right, bottom, level, upright = np.inf, np.inf, -np.inf, -np.inf, 0.0, 0.0
    for s in range(len(anchors)):
        for k in range(ANCHORS if mask >> s & 1 else 0):
            x, y = anchors[s, k, 0], anchors[s, k, 1]
            left, top, right, bottom = min(left, x), min(top, y), max(right, x), max(bottom, y)
            level += abs(x - anchors[s, max(k - 1, 0), 0])
            upright += abs(y - anchors[s, max(k - 1, 0), 1])
    width, height = right - left + 0.1, bottom - top + 0.1
    for s in range(len(anchors)):
        if mask >> s & 1:
            out[s, 0] = (centres[s, 0] - (left + right) / 2) / width
            out[s, 1] = (centres[s, 1] - (top + bottom) / 2) / height
            out[s, 2] = math.log((upright / height + 0.3) / (level / width + 0.3))


@compiled_inner
def _around(anchors: Floats, centres: Floats, out: Floats) -> None:
    """For each stroke: how much ink is near its centre, its side and the way it runs; and the room at its ends."""
    for s in range(len(anchors)):
        out[s, 5] = out[s, 6] = FREE
        for other in range(len(anchors)):
            for k in range(ANCHORS):
                x, y = anchors[other, k, 0], anchors[other, k, 1]
                for end in range(2 if other != s else 0):
                    squared = (x - anchors[s, -end, 0]) ** 2 + (y - anchors[s, -end, 1]) ** 2
                    out[s, 5 + end] = min(out[s, 5 + end], math.sqrt(squared))
                if k:
                    dx, dy = x - anchors[other, k - 1, 0], y - anchors[other, k - 1, 1]
                    x, y, step = x - dx / 2 - centres[s, 0], y - dy / 2 - centres[s, 1], math.sqrt(dx * dx + dy * dy)
                    ink = step * math.exp(-(x * x + y * y) / (2 * AROUND**2))
                    out[s, 0] += ink
                    out[s, 1] += ink * x
                    out[s, 2] += ink * y
                    # The doubled angle, as a line is the same either way along.
                    out[s, 3] += ink * (dx * dx - dy * dy) / (step * step + 1e-12)
                    out[s, 4] += ink * 2 * dx * dy / (step * step + 1e-12)
