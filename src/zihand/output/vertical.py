"""The forms that punctuation takes in vertical text."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from zihand.ink.curves import box
from zihand.ink.glyph import Glyph

TURNED = {char: char for char in "（）〈〉《》「」『』【】〖〗〔〕［］｛｝—…～"} | dict(
    zip("“”‘’", "『』「」", strict=True)
)
MOVED = dict.fromkeys("，。、．", (0.76, 0.22)) | dict.fromkeys("：；", (0.72, 0.4)) | dict.fromkeys("！？", (0.7, 0.5))
SOURCES = frozenset({*TURNED, *TURNED.values(), *MOVED})


def vertical_forms(glyphs: Mapping[str, Glyph]) -> dict[str, Glyph]:
    """The vertical form of each character that needs one, made from the horizontal glyphs."""
    forms = {char: _turned(glyphs[source]) for char, source in TURNED.items() if {char, source} <= glyphs.keys()}
    for char, place in MOVED.items():
        if char in glyphs:
            forms[char] = glyphs[char].moved(1, place - box(np.concatenate(glyphs[char].contours))[0])
    return forms


def _turned(glyph: Glyph) -> Glyph:
    """A quarter turn clockwise about the middle of the em box."""
    turn, shift = np.array([[0, 1, 0], [-1, 0, 0], [0, 0, 1]]), (1, 0, 0)
    contours, strokes = (tuple(line @ turn + shift for line in lines) for lines in (glyph.contours, glyph.strokes))
    return replace(glyph, contours=contours, strokes=strokes)
