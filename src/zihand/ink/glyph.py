"""A glyph is one character, ready to be set. Engines make glyphs and outputs take them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple, Protocol

import numpy as np

from zihand.ink.field import draw
from zihand.ink.outline import trace
from zihand.numeric import Floats

PIXEL = 1 / 176  # ems; the grid on which strokes merge. Edges are placed to about a tenth of it.


class Way(StrEnum):
    """How a hanzi was composed, from most to least the writer's own."""

    WRITTEN_PARTS = "written parts"
    OTHER_PARTS = "other written parts"
    TIDIED = "tidied parts"
    PLAIN = "plain strokes"


class Source(NamedTuple):
    """Some strokes of a composed hanzi, the part that they make if it has a name, and the sample they came from."""

    part: str
    strokes: int
    sample: str


class Proof(NamedTuple):
    """What proofreading found. `doubt` only ranks glyphs; `faults` are those that no way of composing got rid of."""

    way: Way
    doubt: float
    faults: tuple[str, ...]
    sources: tuple[Source, ...]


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
    proof: Proof | None = None  # for a composed hanzi

    @classmethod
    def from_strokes(cls, char: str, strokes: Sequence[Floats], advance: float = 1.0) -> Glyph:
        """The glyph that a round pen leaves along the strokes."""
        return cls(char, trace(draw(strokes, PIXEL)) if strokes else (), tuple(strokes), advance)

    def moved(self, scale: float, shift: Floats) -> Glyph:
        """The same glyph with each point at `point * scale + shift`. The advance stays."""
        offset = np.append(shift, 0)
        contours = tuple(contour * (scale, scale, 1) + offset for contour in self.contours)
        return replace(self, contours=contours, strokes=tuple(stroke * scale + offset for stroke in self.strokes))


class Drawer(Protocol):
    """Whatever has glyphs: an engine that has learnt a hand, or a font."""

    def can_draw(self, char: str) -> bool:
        """Whether `draw` has a glyph for the character."""

    def draw(self, char: str, variant: int = 0) -> Glyph:
        """One way of writing the character: always the same for the same lessons. Safe on several threads."""
