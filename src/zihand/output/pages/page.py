"""A finished page: each glyph in its place, with the drift of a real hand."""

import math
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from zihand.ink.glyph import UNBROKEN, Glyph
from zihand.numeric import Floats, runs_of, starts_of
from zihand.output.pages.freehand import freehand
from zihand.output.pages.glyph_set import GlyphSet
from zihand.output.pages.line import Item, Mark, Phrase
from zihand.output.pages.paper import Paper
from zihand.output.pages.stacking import Stack

# Deviations, in character sizes or radians: of the size, the place along and across the line, the turn and the shape.
DRIFT = np.array([0.025, 0.02, 0.035, 0.008, 0.0])  # of what changes slowly along a line
ALONG, TURN, SHAPE = 0.018, 0.016, 0.015  # from one character to the next. The `Rhythm` has the other two.
MEMORY = 0.88  # the share of that drift that one character hands to the next
STEADY = np.array([0.6, 0.4, 0.4, 1, 1])  # the share of both that is left in a formula
HELD = np.array([1, 0.5, 0.5, 1, 1])  # and in cells


class Placed(NamedTuple):
    """A point of the glyph lies on the page at `point @ matrix[:2] + matrix[2]`. A mark's glyph has no `char`."""

    glyph: Glyph
    matrix: Floats
    missing: bool = False

    def on_page(self, lines: tuple[Floats, ...]) -> list[Floats]:
        """Contours or strokes of the glyph, with their third column as it was."""
        points = np.concatenate(lines)
        points[:, :2] = points[:, :2] @ self.matrix[:2] + self.matrix[2]
        return runs_of(points, starts_of(list(map(len, lines))))

    @property
    def scale(self) -> float:
        return math.hypot(*self.matrix[0])


class Caption(NamedTuple):
    """The words whose middle line runs between two points of the page."""

    text: str
    start: Floats
    stop: Floats


class Page(NamedTuple):
    """Both are in the order of writing."""

    glyphs: list[Placed]
    captions: list[Caption]


def finished(stack: Stack, glyph_set: GlyphSet, paper: Paper, rng: np.random.Generator) -> Page:
    def drawn(mark: Mark) -> Placed:
        glyph = freehand(
            mark.points / paper.size, glyph_set.pen, lambda line: paper.points(line * paper.size) / paper.size, rng
        )
        return Placed(glyph, np.eye(3, 2) * paper.size)

    marks = [one.moved(0, across) for across, line in stack for one in line.items if isinstance(one, Mark)]
    glyphs = [drawn(mark) for mark in _continued([mark for mark in marks if mark.kind == "border"])]
    phrases: list[Phrase] = []
    for across, line in stack:
        letters = _placed([one for one in line.items if isinstance(one, Item)], across, glyph_set, paper, rng)
        wanted = (one for one in line.items if isinstance(one, Item) or one.kind != "border")
        glyphs += [next(letters) if isinstance(one, Item) else drawn(one.moved(0, across)) for one in wanted]
        phrases += [one.moved(0, across) for one in line.phrases]
    ends = np.reshape([(one.start, one.across, one.stop, one.across) for one in phrases], (-1, 2))
    pairs = paper.points(ends).reshape(-1, 2, 2)
    return Page(glyphs, [Caption(one.text, *pair) for one, pair in zip(phrases, pairs, strict=True)])


def _placed(
    items: list[Item], across: float, glyph_set: GlyphSet, paper: Paper, rng: np.random.Generator
) -> Iterator[Placed]:
    glyphs = [glyph_set.next(item.char, item.scale) for item in items]
    along, offset, scale, narrow, steady = np.array([item[1:] for item in items], float).T
    upright = np.array([glyph_set.is_upright(item.char) for item in items]) & (steady == 0)
    joins = np.array([item.char in UNBROKEN for item in items]) & (steady == 0)  # two must meet
    slow, quick = rng.standard_normal((2, len(items), len(DRIFT)))
    jitter = np.array([glyph_set.rhythm.size, ALONG, glyph_set.rhythm.baseline, TURN, SHAPE])
    noise = DRIFT * (_memory(len(items)) @ slow) + jitter * quick * np.where(upright, 1, 0.6)[:, None]
    noise *= np.where(steady[:, None], STEADY, HELD if paper.cell else 1) * ~joins[:, None]
    grown, on, off, turn, squeeze = noise.T
    size = np.where(joins & (paper.cell > 0), paper.cell, paper.size * scale) * np.exp(grown)
    turn -= np.pi / 2 * paper.vertical * upright  # a column is a line that has been turned, and its hanzi turn back
    cos, sin, wide, tall = size * np.cos(turn), size * np.sin(turn), narrow * (1 + squeeze), 1 - squeeze
    linear = np.array([[cos * wide, sin * wide], [-sin * tall, cos * tall]]).transpose(2, 0, 1)
    places = np.column_stack([along + on * paper.size, across + offset + off * paper.size])
    near = paper.points((places[:, None] + np.eye(3, 2)).reshape(-1, 2)).reshape(-1, 3, 2)
    linear = linear @ (near[:, :2] - near[:, 2:])
    middles = np.array([(glyph.advance / 2, 0.5) for glyph in glyphs])
    matrices = np.concatenate([linear, near[:, 2:] - middles[:, None] @ linear], axis=1)
    for glyph, matrix in zip(glyphs, matrices, strict=True):
        yield Placed(glyph, matrix, glyph.char in glyph_set.missing)


@lru_cache(64)
def _memory(count: int) -> Floats:
    """Makes independent draws into a first-order autoregression, of the same variance."""
    weights = np.tril(MEMORY ** np.abs(np.subtract.outer(range(count), range(count))))
    weights[:, 1:] *= math.sqrt(1 - MEMORY**2)
    return weights


def _continued(borders: list[Mark]) -> Iterator[Mark]:
    """Borders that lie on one line and touch, as one stroke: first those along the lines, and then those across."""
    spans = defaultdict[tuple[int, float], list[list[float]]](list)
    for ends in (border.points for border in borders):
        axis = int(ends[0, 0] == ends[1, 0])
        spans[axis, round(ends[0, 1 - axis] + 1e-5, 3)].append(ends[:, axis].tolist())
    for (axis, level), parts in sorted(spans.items()):
        whole = [min(parts)]
        for start, stop in sorted(parts):
            if start > whole[-1][1] + 1e-3:
                whole.append([start, stop])
            whole[-1][1] = max(whole[-1][1], stop)
        yield from (Mark(np.insert(np.array(ends)[:, None], 1 - axis, level, axis=1)) for ends in whole)
