"""Break text into lines and pages, and set each character with the drift of a real hand."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from zihand.characters.breaks import unbroken
from zihand.characters.charsets import is_hanzi
from zihand.ink.glyph import UNBROKEN, Glyph
from zihand.numeric import Floats
from zihand.output.pages.glyph_set import GlyphSet
from zihand.output.pages.paper import Paper
from zihand.parallel import batched

HANGING = "，。、．；：？！"  # one of these may stand in the margin, rather than take a character to the next line
CLOSE = 0.7  # the share of its advance that a stop takes in a row with no cells
# Deviations, in character sizes or radians: of the size, the place along and across the line, the turn and the shape.
JITTER = np.array([0.025, 0.018, 0.014, 0.016, 0.015])
DRIFT = np.array([0.025, 0.02, 0.035, 0.008, 0.0])  # the same, of what changes slowly along a line
MEMORY = 0.88  # the share of that drift that one character hands to the next


class Placed(NamedTuple):
    """A point of the glyph lies on the page at `point @ matrix[:2] + matrix[2]`."""

    glyph: Glyph
    matrix: Floats
    missing: bool

    def on_page(self, lines: tuple[Floats, ...]) -> list[Floats]:
        """Contours or strokes of the glyph, with their third column as it was."""
        return [np.column_stack([line[:, :2] @ self.matrix[:2] + self.matrix[2], line[:, 2]]) for line in lines]

    @property
    def scale(self) -> float:
        return math.hypot(*self.matrix[0])


Line = list[tuple[str, float]]  # each character, and how far along its middle is
Page = list[list[Placed]]


def break_lines(text: str, glyph_set: GlyphSet, paper: Paper) -> list[list[Line]]:
    """The lines of each page. A form feed starts a new one."""
    parts = (
        [line for one in part.strip("\n").split("\n") for line in _lines(one, glyph_set, paper)]
        for part in text.split("\f")
    )
    return [page for lines in parts for page in batched(lines, paper.lines)]


def fewest_pages(text: str, paper: Paper) -> int:
    """What the text takes at the least, in any hand whose hanzi are an em wide."""

    def lines(paragraph: str) -> int:
        return max(1, int(sum(map(is_hanzi, paragraph)) * paper.size / paper.length))

    return sum(math.ceil(sum(map(lines, part.strip("\n").split("\n"))) / paper.lines) for part in text.split("\f"))


def set_page(lines: list[Line], glyph_set: GlyphSet, paper: Paper, rng: np.random.Generator) -> Page:
    return [list(_placed(line, paper.middle(number), glyph_set, paper, rng)) for number, line in enumerate(lines)]


def _lines(paragraph: str, glyph_set: GlyphSet, paper: Paper) -> Iterator[Line]:
    def laid(unit: str, along: float) -> tuple[Line, float]:
        line = []
        for char in unit:
            width = glyph_set.advance(char) * paper.size
            if paper.cell and (glyph_set.is_upright(char) or char == "\u3000"):
                along = math.ceil(along / paper.cell - 1e-6) * paper.cell
                width = room = paper.cell
            elif char in HANGING and glyph_set.is_upright(char) and not paper.vertical:
                room = width * CLOSE
            else:
                room = width
            line.append((char, along + width / 2))
            along += room
        return line, along

    def fits(unit: str, along: float) -> bool:
        hangs = unit[-1] in HANGING and len(unit) > 1 and paper.margin >= paper.size
        return laid(unit[:-1] if hangs else unit, along)[1] <= paper.length + 1e-6

    line: Line = []
    along = 0.0
    for whole in unbroken(paragraph.rstrip()):
        for unit in [whole] if fits(whole, 0) else whole:  # what is longer than a line must break somewhere
            if line and not fits(unit, along):
                if unit == " ":
                    continue
                yield line
                line, along = [], 0.0
            more, along = laid(unit, along)
            line += more
    yield line


def _placed(line: Line, across: float, glyph_set: GlyphSet, paper: Paper, rng: np.random.Generator) -> Iterator[Placed]:
    drift, held = rng.normal(0, DRIFT), 0.5 if paper.cell else 1.0  # cells hold a hand steady
    for (char, along), noise in zip(line, rng.standard_normal((len(line), 2, len(DRIFT))), strict=True):
        drift = MEMORY * drift + math.sqrt(1 - MEMORY**2) * DRIFT * noise[0]
        if char.isspace():
            yield Placed(
                Glyph(char, (), (), glyph_set.advance(char)),
                np.array([(paper.size, 0), (0, paper.size), paper.point(along, across)]),
                False,
            )
            continue
        glyph, upright = glyph_set.next(char), glyph_set.is_upright(char)
        grown, on, off, turn, squeeze = (drift + JITTER * noise[1] * (1 if upright else 0.6)).tolist()
        size, stretch = paper.size * math.exp(grown), (1 + squeeze, 1 - squeeze)
        if char in UNBROKEN:  # two must join
            size, on, off, turn, stretch = paper.cell or paper.size, 0, 0, 0, (1, 1)
        turn += math.pi / 2 * (paper.vertical and not upright)
        cos, sin = size * math.cos(turn), size * math.sin(turn)
        linear = np.array([(cos * stretch[0], sin * stretch[0]), (-sin * stretch[1], cos * stretch[1])])
        centre = paper.point(along + held * on * paper.size, across + held * off * paper.size)
        yield Placed(
            glyph, np.vstack([linear, centre - np.array([glyph.advance / 2, 0.5]) @ linear]), char in glyph_set.missing
        )
