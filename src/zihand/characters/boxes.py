"""The box-drawing characters, worked out from their Unicode names. Their lines reach the cell's edges, and so join."""

import unicodedata

import numpy as np

from zihand.characters.symbols import SPACING, Symbol
from zihand.ink.curves import spaced

BOXES = "".join(map(chr, range(0x2500, 0x254C)))
HEAVY = 1.9  # times the pen
OVERHANG = 0.015  # ems of ink above and below the cell; more would make every line of the font taller
ENDS: dict[str, list[tuple[float, float]]] = {
    "UP": [(0.5, 0)],
    "DOWN": [(0.5, 1)],
    "LEFT": [(0, 0.5)],
    "RIGHT": [(1, 0.5)],
    "VERTICAL": [(0.5, 0), (0.5, 1)],
    "HORIZONTAL": [(0, 0.5), (1, 0.5)],
}
DASHES = {"TRIPLE": 3, "QUADRUPLE": 4}


def box_lines(char: str, pen: float) -> Symbol:
    """Strokes of (x, y, radius) rows."""
    name, strokes, radius = unicodedata.name(char), [], pen
    for clause in name.split(" AND "):  # one with no weight has that of the one before
        words = clause.split()
        radius = pen * HEAVY if "HEAVY" in words else pen if "LIGHT" in words else radius
        ends = np.array([end for word in words for end in ENDS.get(word, [])])
        if count := sum(DASHES.get(word, 0) for word in words):
            half = max(0.3 / count - pen, 0.01)
            shares = (np.arange(count)[:, None] + 0.5) / count + np.array([-half, half])
            lines = list(ends[0] + shares[..., None] * (ends[1] - ends[0]))
            radius = min(radius, 0.3 / count)
        else:
            ends[:, 1] = np.clip(ends[:, 1], radius - OVERHANG, 1 + OVERHANG - radius)
            lines = [np.array([(0.5, 0.5), end]) for end in ends]
        strokes += [np.insert(spaced(line, SPACING), 2, radius, axis=1) for line in lines]
    return Symbol(tuple(strokes), 1)
