"""The glyphs for a text, a few of each character, with a mark for any that cannot be written."""

import math
from collections import Counter
from dataclasses import replace
from functools import cache, cached_property

import cv2
import numpy as np

from zihand.characters.drawings import is_drawn
from zihand.characters.symbols import is_plain, is_wide, symbols
from zihand.ink.curves import box, length
from zihand.ink.glyph import UNBROKEN, Glyph, GlyphSource, draw_all
from zihand.ink.variants import as_variant, glyph_rng
from zihand.messages import Message
from zihand.numeric import Floats
from zihand.output import vertical
from zihand.output.pages.composites import composite, ingredients
from zihand.output.rhythm import Rhythm
from zihand.progress import Progress, tracked

SHAPES = 4  # of one character; beyond that they come again, under another stretch and turn
MISSING = [
    [(0.15, 0.15), (0.85, 0.15), (0.85, 0.85), (0.15, 0.85), (0.15, 0.15), (0.85, 0.85)],
    [(0.85, 0.15), (0.15, 0.85)],
]
PEN, WIDEST_PEN = 0.02, 0.03  # ems of radius: with no glyph to measure, and at the most
USUAL = Rhythm()
STEP = 1.25  # between the scales at which a character is redrawn, so that a small one is no fainter


class GlyphSet:
    """`missing` are the characters that get a crossed box, in the order of the text.

    With `whole_strokes`, each glyph's `strokes` are as a plotter should draw them.
    """

    def __init__(
        self,
        source: GlyphSource,
        text: str,
        in_columns: bool,
        whole_strokes: bool,
        seed: int,
        progress: Progress | None,
        rhythm: Rhythm = USUAL,
    ) -> None:
        counts, self.rhythm, self._in_columns = Counter(text), rhythm, in_columns
        chars = [char for char in counts if not char.isspace()]
        lacking = [char for char in chars if not source.can_draw(char)]
        needed = {*chars, *"".join(map(ingredients, lacking))}
        needed |= {vertical.TURNED[char] for char in chars if in_columns and char in vertical.TURNED}
        repeated = (char for char in chars if char.isalnum() and char not in lacking)
        wanted = [(char, 0) for char in sorted(filter(source.can_draw, needed))]
        wanted += [(char, nth) for char in repeated for nth in range(1, min(counts[char], SHAPES))]
        drawn = list(tracked(draw_all(source, wanted), Message("stage-drawing"), len(wanted), progress))
        self._drawn = {glyph.char: glyph for glyph in drawn if not glyph.variant}
        self._others = {(glyph.char, glyph.variant): glyph for glyph in drawn if glyph.variant}  # a font has none
        glyphs = self._drawn | {char: self._plain(char) for char in needed - {*self._drawn} if char in symbols()}
        if whole_strokes:
            from zihand.output.pages.pen_strokes import pen_strokes  # slow to load

            glyphs = {char: replace(glyph, strokes=pen_strokes(glyph)) for char, glyph in glyphs.items()}
            self._others = {key: replace(glyph, strokes=pen_strokes(glyph)) for key, glyph in self._others.items()}
        for char in lacking:
            if char not in glyphs and (parts := ingredients(char)) and {*parts} <= glyphs.keys():
                glyphs[char] = composite(char, glyphs, self.pen)
        glyphs |= {
            char: replace(glyph, char=char) for char, glyph in vertical.vertical_forms(glyphs).items() if in_columns
        }
        self.missing = "".join(char for char in chars if char not in glyphs)
        crossed = Glyph.from_strokes("", [np.insert(np.array(line), 2, PEN, axis=1) for line in MISSING])
        glyphs |= {char: replace(crossed, char=char) for char in self.missing}
        self._glyphs, self._met, self._seed = glyphs, Counter[str](), seed
        self._shape, self.is_upright, self.room = cache(self._shape_of), cache(self._is_upright), cache(self._room)

    @cached_property
    def pen(self) -> float:
        """The radius in ems with which to draw what is not in the hand, such as a table's lines."""
        radii = [_radius(glyph) for glyph in list(self._drawn.values())[-40:] if glyph.contours]
        return float(np.clip(np.median(radii or [PEN]), PEN / 3, WIDEST_PEN))

    def advance(self, char: str) -> float:
        """In ems."""
        return self._glyphs[char].advance if char in self._glyphs else 1.0 if char == "\u3000" else 0.35

    def ink(self, char: str) -> tuple[Floats, Floats]:
        """The centre and size of the box around it, in ems."""
        return box(np.concatenate(self._glyphs[char].contours))

    def is_writers(self, char: str) -> bool:
        """Whether a symbol is in the writer's own shape."""
        return char in self._drawn and not any(made(char, self._drawn[char].strokes) for made in (is_plain, is_drawn))

    def next(self, char: str, scale: float = 1) -> Glyph:
        """The glyph for the character's next occurrence, which is to be set at that scale."""
        nth = self._met[char] % SHAPES
        self._met[char] += char not in UNBROKEN and char not in self.missing
        return self._shape(char, nth, scale != 1 and round(math.log(scale, STEP)))

    def _is_upright(self, char: str) -> bool:
        """Whether it fills a cell, and stands upright in a column."""
        return self.advance(char) > 0.95 and (is_wide(char) or self.advance(char) == 1)

    def _room(self, char: str) -> tuple[float, float]:
        """Where its room starts and stops along a line with no cells, in ems from the start of its own box."""
        if char not in self.missing and self.is_upright(char) and char in self._glyphs and self._glyphs[char].contours:
            middle, extent = (float(pair[int(self._in_columns)]) for pair in self.ink(char))
            if room := self.rhythm.room(char, middle - extent / 2, middle + extent / 2):
                return room
        return 0.0, self.advance(char)

    def _shape_of(self, char: str, nth: int, steps: int) -> Glyph:
        glyph = self._others.get((char, nth), self._glyphs[char])
        if nth != glyph.variant:
            return as_variant(self._shape(char, 0, steps), nth, glyph_rng(self._seed, char, nth))
        if not steps or not all(one.strokes for one in self._drawn.values()):  # a font has nothing to redraw
            return glyph
        thicker = (1, 1, STEP ** (-steps * (0.3 if self.is_upright(char) else 0.7)))  # a hanzi would clog
        return replace(Glyph.from_strokes(char, [one * thicker for one in glyph.strokes], glyph.advance), variant=nth)

    def _plain(self, char: str) -> Glyph:
        """A sign that a font lacks."""
        strokes, advance = symbols()[char]
        return Glyph.from_strokes(char, [np.insert(line, 2, self.pen, axis=1) for line in strokes], advance)


def _radius(glyph: Glyph) -> float:
    """A long stroke's area is its radius times the way round it."""
    if glyph.strokes:
        return float(np.concatenate(glyph.strokes)[:, 2].mean())
    area = sum(cv2.contourArea(one[:, :2].astype(np.float32), True) for one in glyph.contours)
    return abs(area) / (sum(map(length, glyph.contours)) + 1e-9)
