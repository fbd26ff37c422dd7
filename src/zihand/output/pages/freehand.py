"""A line as a hand draws it with no ruler: for tables, underlines, cross-outs and the bars of formulas."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from zihand.ink.curves import length, spaced, tangents
from zihand.ink.glyph import Glyph
from zihand.numeric import Floats

STEP = 0.12  # ems between the points of a straight stretch
WAVER, WAVES = 0.011, np.array([0.25, 0.6, 1.5])  # ems of each of a few waves, and their radians to an em
TAPER = 0.25  # ems over which the pen lands and lifts
CAP = np.exp(1j * np.linspace(0, np.pi, 6)[1:-1])


def freehand(corners: Floats, pen: float, onto_page: Callable[[Floats], Floats], rng: np.random.Generator) -> Glyph:
    """The glyph of one stroke through the points. Lengths are in ems, and `pen` is its radius."""
    sides = [spaced(np.array(side), STEP) for side in pairwise(corners)]
    points = np.concatenate([sides[0][:1], *(side[1:] for side in sides)])
    along = np.cumsum([0, *np.hypot(*np.diff(points, axis=0).T)])
    waves = np.sin(along[:, None, None] * WAVES * rng.uniform(0.6, 1.4, 3) + rng.uniform(0, 2 * np.pi, (3, 3))).sum(2)
    points = onto_page(points + WAVER * min(length(corners) / 2, 1.5) * waves[:, :2])
    radii = pen * (0.9 + 0.04 * waves[:, 2]) * (0.7 + 0.3 * np.minimum(np.minimum(along, along[-1] - along) / TAPER, 1))
    stroke, ways = np.column_stack([points, radii]), np.diff(points, axis=0) @ (1, 1j)
    bends = np.flatnonzero(np.abs(np.angle(ways[1:] * ways[:-1].conj())) > 0.5) + 1
    ribbons = (_ribbon(stroke[start : stop + 1]) for start, stop in pairwise([0, *bends, len(stroke) - 1]))
    return Glyph("", tuple(ribbons), (stroke,))


def _ribbon(line: Floats) -> Floats:
    """The outline of a line with no sharp turn. Unlike tracing a field, its cost does not grow with the area."""
    middle, aside = line[:, :2] @ (1, 1j), tangents(line) @ (1, 1j) * -1j * line[:, 2]
    edge = np.concatenate(
        [middle + aside, middle[-1] + aside[-1] * CAP, (middle - aside)[::-1], middle[0] - aside[0] * CAP]
    )
    return np.column_stack([edge.real, edge.imag, np.ones(len(edge))])
