"""Characters that a hand lacks and can be made of ones that it has: pinyin's vowels, ①, ² and ℃."""

import math
import unicodedata
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from zihand.ink.curves import box, smooth, spaced
from zihand.ink.glyph import PATH_SPACING, Glyph
from zihand.numeric import Floats

ACCENTS = {  # in ems from the middle of their foot
    "\u0304": [[(-0.13, -0.02), (0.13, -0.03)]],
    "\u0301": [[(-0.08, 0), (0.1, -0.13)]],
    "\u030c": [[(-0.11, -0.13), (0, 0), (0.12, -0.14)]],
    "\u0300": [[(-0.09, -0.13), (0.09, 0)]],
    "\u0302": [[(-0.11, 0), (0, -0.13), (0.11, 0)]],
    "\u0303": [[(-0.14, -0.01), (-0.06, -0.08), (0.06, -0.01), (0.14, -0.08)]],
    "\u0308": [[(-0.09, -0.03), (-0.08, 0)], [(0.08, -0.03), (0.09, 0)]],
}
GAP, SMALL = 0.09, 0.65  # ems under an accent; and the scale of a raised, lowered or circled character
SHIFTS = {"<super>": 0.0, "<sub>": 0.42}


def ingredients(char: str) -> str:
    """The characters that `composite` needs. Empty if it cannot make this one."""
    base, *accents = list(unicodedata.normalize("NFD", char))
    if accents:
        return base * all(accent in ACCENTS for accent in accents)
    parts = unicodedata.normalize("NFKC", char)
    return parts if parts != char and len(parts) <= 4 and " " not in parts else ""


def composite(char: str, glyphs: Mapping[str, Glyph], pen: float) -> Glyph:
    """`pen` is its radius, in ems."""
    parts, accents = [glyphs[part] for part in ingredients(char)], unicodedata.normalize("NFD", char)[1:]
    kind = unicodedata.decomposition(char).partition(" ")[0]
    glyph = _in_a_row(parts)
    if accents and ingredients(char) in "ij":
        glyph = _without_dot(glyph)
    for accent in accents:
        points = np.concatenate(glyph.contours)
        foot = box(points)[0][0], points[:, 1].min() - GAP
        glyph = _with(glyph, [spaced(np.add(line, foot), PATH_SPACING) for line in ACCENTS[accent]], pen)
    if kind in SHIFTS:
        glyph = replace(glyph.moved(SMALL, np.array([0, SHIFTS[kind]])), advance=glyph.advance * SMALL)
    elif kind == "<circle>":
        centre, size = box(np.concatenate(glyph.contours))
        scale, turn = 0.62 / math.hypot(*size), np.linspace(-1.3, -1.3 - 2.05 * np.pi, 120)
        ring = 0.5 + np.column_stack([np.cos(turn), np.sin(turn)]) * np.linspace(0.39, 0.42, len(turn))[:, None]
        glyph = replace(_with(glyph.moved(scale, 0.5 - centre * scale), [smooth(ring, 1)], pen * 0.8), advance=1.0)
    return replace(glyph, char=char)


def _in_a_row(parts: list[Glyph]) -> Glyph:
    starts = np.cumsum([0, *(part.advance for part in parts)])
    moved = [part.moved(1, np.array([start, 0])) for part, start in zip(parts, starts, strict=False)]
    contours, strokes = sum((one.contours for one in moved), ()), sum((one.strokes for one in moved), ())
    return Glyph("", contours, strokes, float(starts[-1]))


def _without_dot(glyph: Glyph) -> Glyph:
    stem_top = max(glyph.contours, key=lambda contour: np.ptp(contour[:, 1]))[:, 1].min()
    contours, strokes = (
        tuple(line for line in lines if line[:, 1].max() > stem_top) for lines in (glyph.contours, glyph.strokes)
    )
    return replace(glyph, contours=contours, strokes=strokes)


def _with(glyph: Glyph, lines: list[Floats], pen: float) -> Glyph:
    added = Glyph.from_strokes("", [np.insert(line, 2, pen, axis=1) for line in lines])
    return replace(glyph, contours=glyph.contours + added.contours, strokes=glyph.strokes + added.strokes)
