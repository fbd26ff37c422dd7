"""The glyphs for a text, a few of each character, with a mark for any that cannot be written."""

from collections import Counter
from dataclasses import replace

import numpy as np

from zihand.characters.symbols import is_wide
from zihand.ink.glyph import UNBROKEN, Glyph, GlyphSource
from zihand.ink.variants import as_variant, glyph_rng
from zihand.messages import Message
from zihand.output import vertical
from zihand.parallel import parallel_map
from zihand.progress import Progress, tracked

SHAPES = 4  # of one character; beyond that they come again, under another stretch and turn
MISSING = [
    [(0.15, 0.15), (0.85, 0.15), (0.85, 0.85), (0.15, 0.85), (0.15, 0.15), (0.85, 0.85)],
    [(0.85, 0.15), (0.15, 0.85)],
]


class GlyphSet:
    """`missing` are the characters that get a crossed box, in the order of the text."""

    def __init__(self, source: GlyphSource, text: str, in_columns: bool, seed: int, progress: Progress | None) -> None:
        chars = [char for char in dict.fromkeys(text) if not char.isspace()]
        self.missing = "".join(char for char in chars if not source.can_draw(char))
        turned = {char: vertical.TURNED[char] for char in chars if in_columns and char in vertical.TURNED}
        drawn = list(filter(source.can_draw, {*chars, *turned.values()}))
        glyphs = dict(
            zip(
                drawn,
                tracked(parallel_map(source.draw, drawn), Message("stage-drawing"), len(drawn), progress),
                strict=True,
            )
        )
        glyphs |= {
            char: replace(glyph, char=char) for char, glyph in vertical.vertical_forms(glyphs).items() if in_columns
        }
        box = Glyph.from_strokes("", [np.insert(np.array(line), 2, 0.02, axis=1) for line in MISSING])
        glyphs |= {char: replace(box, char=char) for char in self.missing}
        self._shapes, self._met, self._seed = {char: [glyph] for char, glyph in glyphs.items()}, Counter[str](), seed

    def advance(self, char: str) -> float:
        """In ems."""
        return self._shapes[char][0].advance if char in self._shapes else 1.0 if char == "\u3000" else 0.35

    def is_upright(self, char: str) -> bool:
        """Whether it fills a cell, and stands upright in a column."""
        return self.advance(char) > 0.95 and (is_wide(char) or char in self.missing)

    def next(self, char: str) -> Glyph:
        """The glyph for the character's next occurrence."""
        shapes, nth = self._shapes[char], self._met[char] % SHAPES
        self._met[char] += char not in UNBROKEN + self.missing
        if nth == len(shapes):
            shapes.append(as_variant(shapes[0], nth, glyph_rng(self._seed, char, nth)))
        return shapes[nth]
