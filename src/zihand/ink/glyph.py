"""A glyph is one character, ready to be set. Engines make glyphs and outputs take them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Protocol

import numpy as np

from zihand.ink.field import draw
from zihand.ink.outline import trace
from zihand.numeric import Floats
from zihand.parallel import batched, cores, parallel_map

UNBROKEN = "—…―⸺⸻⋯_＿￣" + "".join(map(chr, range(0x2500, 0x254C)))  # a run of these must read as one mark
PATH_SPACING = 0.018  # ems between the points of a stroke
BATCH = 128  # glyphs that one thread draws together
PIXEL = 1 / 176  # ems; the grid on which strokes merge. Edges are placed to about a tenth of it.


@dataclass(frozen=True, eq=False)
class Glyph:
    """Coordinates are in ems, y down. A hanzi's em box is the unit square.

    contours: the outline, as closed quadratic curves that do not overlap: rows of (x, y, 1 if on the curve else 0).
    strokes: the pen's path in writing order, one array of (x, y, radius) rows for each time it goes down.
    """

    char: str
    contours: tuple[Floats, ...]
    strokes: tuple[Floats, ...]
    advance: float = 1.0
    variant: int = 0

    @classmethod
    def from_strokes(cls, char: str, strokes: Sequence[Floats], advance: float = 1.0) -> Glyph:
        """The glyph that a round pen leaves along the strokes."""
        return cls(char, trace(draw(strokes, PIXEL)) if strokes else (), tuple(strokes), advance)

    def moved(self, scale: float, shift: Floats) -> Glyph:
        """The same glyph with each point at `point * scale + shift`. The advance stays."""
        offset = np.append(shift, 0)
        contours = tuple(contour * (scale, scale, 1) + offset for contour in self.contours)
        return replace(self, contours=contours, strokes=tuple(stroke * scale + offset for stroke in self.strokes))


class GlyphSource(Protocol):
    """Whatever has glyphs: an engine that has learnt a hand, or a font."""

    def can_draw(self, char: str) -> bool:
        """Whether `draw` has a glyph for the character."""

    def draw(self, char: str, variant: int = 0) -> Glyph:
        """One way of writing the character: always the same for the same samples. Safe on several threads."""

    def draw_batch(self, wanted: Sequence[tuple[str, int]]) -> list[Glyph]:
        """Several (char, variant) at once, which may be quicker."""
        return [self.draw(*one) for one in wanted]


def draw_all(source: GlyphSource, wanted: Sequence[tuple[str, int]]) -> Iterator[Glyph]:
    """The glyph for each (char, variant), in order, drawn on every core."""
    size = min(len(wanted) // (2 * cores()) + 1, BATCH)
    return chain.from_iterable(parallel_map(source.draw_batch, batched(wanted, size), 1))
