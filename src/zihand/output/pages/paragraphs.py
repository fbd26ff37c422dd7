"""Break a paragraph into lines, by the rules of Chinese and, on paper with cells, those of 作文纸."""

import math
import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

import numpy as np

from zihand.characters.breaks import unbroken
from zihand.documents.model import LIST_INDENT, Formula, Paragraph, Span, Style, Text
from zihand.output.pages.glyph_set import GlyphSet
from zihand.output.pages.line import HALF, Item, Line, Mark, Phrase
from zihand.output.pages.paper import Paper
from zihand.output.rhythm import STOPS

HANGING = STOPS  # one of these may stand in the margin, rather than take a character to the next line
CLOSING = "”’」』）》"  # and so may these, beside cells
SHARING = re.compile("[：，][“‘]|[。，？！][”’]")  # pairs that share a cell
DOUBLE = re.compile("(?<=[^—…])(?=[—…])")  # in cells, a dash or an ellipsis may start a line
MIXED = re.compile("[一-鿿][0-9A-Za-z]|[0-9A-Za-z][一-鿿]")
BETWEEN_SCRIPTS = 0.14  # character sizes more between such a pair, or 了95 would read as 395
HEADINGS = {1: 1.25, 2: 1.1}  # their scales, by level
SCRIPTS = {"": (1, 0), "sub": (0.65, 0.27), "sup": (0.65, -0.25)}  # the scale, and the shift across in character sizes
RUBY, RUBY_ACROSS = 0.52, -0.72
DEEP = 4  # characters of indent from which it is meant to push a short line to the right
PIECE = "\ufffc"  # stands in the text for a piece that is laid out apart


class _Laid(NamedTuple):
    """A character of the text, by its index, and the room that it takes."""

    at: int
    start: float
    stop: float
    scale: float
    narrow: float = 1
    shift: float = 0  # from the middle of that room to the middle of its own box


def lines_of(paragraph: Paragraph, glyph_set: GlyphSet, paper: Paper, length: float, hangs: bool) -> list[Line]:
    """Lines of at most that length, but for a stop that `hangs` beyond it."""
    scale = 1 if paper.cell else min(HEADINGS.get(paragraph.heading, 1), max(paper.pitch / paper.size / 1.15, 1))
    step = paper.cell or paper.size + paper.spacing
    left, first = (_cells(count, paper) * step for count in (paragraph.left, paragraph.left + paragraph.indent))
    label = Line(0, 0)
    if paragraph.label:
        (label,) = _Setter((Text(paragraph.label),), glyph_set, paper, scale, math.inf).lines(0, 0, False)
        room = max(label.width + 0.25 * paper.size * (not paper.cell), _cells(LIST_INDENT, paper) * step)
        label, first = label.moved(first := min(first, length / 3)), first + _snapped(room, paper)
        left = left if paragraph.indent else first
    left = min(left, _cells(length / step / 2, paper) * step)
    setter = _Setter(paragraph.spans, glyph_set, paper, scale, length, length - left)
    if (indent := first + setter.indent) > DEEP * step and not paragraph.label:
        # Such an indent was made for a typed page, whose lines hold twice as much.
        alone = setter.lines(0, 0, False)
        first = (
            min(indent, length - _snapped(alone[0].width, paper)) if len(alone) == 1 else min(indent, left or 2 * step)
        )
    else:
        first = min(indent, max(length - step, 0))
    lines = setter.lines(max(first, 0), left, hangs)
    lines[0].items[:0], lines[0].phrases[:0] = label.items, label.phrases
    for at, line in enumerate(lines):
        spare = max(length - line.width, 0) * {"center": 0.5, "right": 1}.get(paragraph.align or "", 0)
        lines[at] = line.moved(spare - (spare + 1e-6) % paper.cell if paper.cell else spare) if spare else line
        lines[at].keeps = bool(paragraph.heading)
    return lines


def _cells(count: float, paper: Paper) -> float:
    return round(count) if paper.cell else count


def _snapped(along: float, paper: Paper) -> float:
    """The start of the next cell."""
    return math.ceil(along / paper.cell - 1e-6) * paper.cell if paper.cell else along


class _Setter:
    """A paragraph as one string, with a style for each character. `indent` is the room of its leading spaces."""

    def __init__(
        self, spans: tuple[Span, ...], glyph_set: GlyphSet, paper: Paper, scale: float, length: float, widest: float = 0
    ) -> None:
        self._glyph_set, self._paper, self._scale, self._length = glyph_set, paper, scale, length
        self._pieces: dict[int, Line] = {}
        self._styles: list[Style] = []
        parts = []
        for span in spans:
            pieces = list(self._pieces_of(span, widest))
            self._pieces |= dict(enumerate(pieces, len(self._styles)))
            parts.append(PIECE * len(pieces) if pieces or isinstance(span, Formula) else span.text)
            self._styles += [span.style] * len(parts[-1])
        self._text = "".join(parts)
        self._start, self._stop = 0, len(self._text)
        while self._stop and self._is_blank(self._stop - 1):
            self._stop -= 1
        while self._start < self._stop and self._is_blank(self._start):
            self._start += 1
        self.indent = self._laid(0, self._start, 0, True)[1]

    def lines(self, first: float, left: float, hangs: bool) -> list[Line]:
        lines, line, along = [], list[_Laid](), first
        waiting = list(self._units())[::-1]
        while waiting:
            start, stop = waiting.pop()
            laid, end = self._laid(start, stop, along, not line)
            if end > self._length + 1e-6 and not (hangs and self._hung(laid)):
                if stop - start > 1 and (not line or end - along > self._length - left):  # it must break somewhere
                    waiting += [(at, at + 1) for at in range(stop - 1, start - 1, -1)]
                    continue
                if line or along > left:
                    if not (self._is_blank(start) and stop == start + 1):
                        waiting.append((start, stop))
                        lines.append(self._line(line, along))
                        line, along = [], left
                    continue
            line += laid
            along = end
        return [*lines, self._line(line, along)]

    def _units(self) -> Iterator[tuple[int, int]]:
        start = self._start
        for whole in unbroken(self._text[start : self._stop]):
            for unit in DOUBLE.split(whole) if self._paper.cell else (whole,):
                yield start, (start := start + len(unit))

    def _is_blank(self, at: int) -> bool:
        return self._text[at].isspace() and not self._styles[at].underline

    def _laid(self, start: int, stop: int, along: float, starts_line: bool) -> tuple[list[_Laid], float]:
        paper, text, laid = self._paper, self._text, []
        for at in range(start, stop):
            char, script = text[at], self._styles[at].script
            scale = self._scale * SCRIPTS[script][0]
            width = self._glyph_set.advance(char) * paper.size * scale
            is_upright = self._glyph_set.is_upright(char) and not script
            if at in self._pieces:
                along = _snapped(along, paper)
                laid.append(_Laid(at, along, along := along + self._pieces[at].width, scale))
            elif paper.cell and at and not (paper.vertical or (starts_line and at == start)) and self._shares(at):
                shift = 0.4 * paper.cell * (char in CLOSING)
                laid.append(_Laid(at, along - paper.cell + shift, along + shift, scale))
            elif paper.cell and is_upright:
                along = _snapped(along, paper)
                laid.append(_Laid(at, along, along := along + paper.cell, scale))
            elif paper.cell and "0" <= char <= "9" and not script:  # two to a cell
                along = along if at > start and text[at - 1].isascii() else _snapped(along, paper)
                laid.append(_Laid(at, along, along := along + paper.cell / 2, scale, min(paper.cell / 2 / width, 1)))
            else:
                if at and not (starts_line and at == start) and MIXED.fullmatch(text, at - 1, at + 1):
                    along += BETWEEN_SCRIPTS * paper.size * (not paper.cell and not script)
                low, high = (end * paper.size * scale for end in self._glyph_set.room(char))
                laid.append(_Laid(at, along, along := along + high - low, scale, 1, (width - low - high) / 2))
                # Letters stay together as a word, and two dashes must join.
                along += paper.spacing * (not paper.cell and is_upright and text[at : at + 2] not in ("——", "……"))
        return laid, along

    def _shares(self, at: int) -> bool:
        pair = self._text[at - 1 : at + 1]
        return bool(SHARING.fullmatch(pair)) and all(map(self._glyph_set.is_upright, pair))

    def _hung(self, laid: list[_Laid]) -> bool:
        """Whether only a stop is beyond the line. Beside cells, it is then drawn in against the last one."""
        cell = self._paper.cell
        beyond = [one for one in laid if (one.start + one.stop) / 2 > self._length or not (cell or one is not laid[-1])]
        marks = "".join(self._text[one.at] for one in beyond)
        if not cell:
            return len(laid) > 1 and len(marks) == 1 and marks in HANGING and laid[-1].start <= self._length + 1e-6
        if (
            not 0 < len(beyond) < len(laid)
            or marks.strip(HANGING + CLOSING)
            or beyond[-1].stop > self._length + 1.5 * cell
        ):
            return False
        laid[-len(beyond) :] = [
            one._replace(start=one.start - 0.14 * cell, stop=one.stop - 0.14 * cell) for one in beyond
        ]
        return True

    def _line(self, laid: list[_Laid], along: float) -> Line:
        size = self._paper.size
        line, words = Line(HALF * size * self._scale, HALF * size * self._scale, along), []
        for style, group in groupby(laid, lambda one: self._styles[one.at]):
            run, across = list(group), SCRIPTS[style.script][1] * size
            for at, start, stop, scale, narrow, shift in run:
                if piece := self._pieces.get(at):
                    line.items += piece.moved(start).items
                    line.above, line.below = max(line.above, piece.above), max(line.below, piece.below)
                elif not self._text[at].isspace():
                    line.items.append(Item(self._text[at], (start + stop) / 2 + shift, across, scale, narrow))
                words.append("".join(one.text for one in piece.phrases) if piece else self._text[at])
            blank = (self._text[run[-1].at] in HANGING) * (run[-1].stop - run[-1].start) / 2  # after a stop
            line.items += _marks(style, run[0].start, run[-1].stop - blank, size * self._scale)
        if text := "".join(words).rstrip():
            line.phrases.append(Phrase(text, laid[0].start, laid[-1].stop))
        return line

    def _pieces_of(self, span: Span, widest: float) -> Iterator[Line]:
        if isinstance(span, Formula):
            from zihand.output.pages.formulas import formula_pieces  # slow to load

            yield from formula_pieces(span, self._glyph_set, self._paper, self._scale, widest)
        elif span.ruby:
            syllables = span.ruby.split()
            apart = len(syllables) == len(span.text)
            for base, ruby in zip(span.text, syllables, strict=True) if apart else [(span.text, span.ruby)]:
                yield self._with_ruby(base, ruby, widest)

    def _with_ruby(self, base: str, ruby: str, widest: float) -> Line:
        paper, size = self._paper, self._paper.size * self._scale
        (piece,) = _Setter((Text(base),), self._glyph_set, paper, self._scale, math.inf).lines(0, 0, False)
        advances = np.array([self._glyph_set.advance(char) for char in ruby]) * RUBY * size
        width = min(piece.width if paper.cell else max(piece.width, 0.85 * advances.sum() + 0.1 * size), widest)
        narrow = min(1, 0.94 * width / advances.sum())
        middles = (np.cumsum(advances) - advances / 2 - advances.sum() / 2) * narrow + width / 2
        shrunk = min(1, width / (piece.width or 1))
        letters = [one for one in piece.items if isinstance(one, Item)]
        piece.items = [
            one._replace(along=width / 2 + (one.along - piece.width / 2) * shrunk, narrow=shrunk) for one in letters
        ]
        piece.items += [
            Item(char, along, RUBY_ACROSS * size, RUBY * self._scale, narrow, True)
            for char, along in zip(ruby, middles.tolist(), strict=True)
            if not char.isspace()
        ]
        piece.above, piece.width = (RUBY * HALF - RUBY_ACROSS) * size, width
        return piece


def _marks(style: Style, start: float, stop: float, size: float) -> Iterator[Mark]:
    """An underline, and a cross-out: two slashes through one character, or a line there and back through several."""
    if style.underline:
        yield Mark(np.array([(start, 0.5 * size), (stop, 0.5 * size)]))
    if style.struck and stop - start < 1.5 * size:
        middle = np.array([(start + stop) / 2, 0])
        yield Mark(middle + size * np.array([(-0.42, -0.3), (0.3, 0.44)]))
        yield Mark(middle + size * np.array([(-0.26, -0.44), (0.44, 0.28)]))
    elif style.struck:
        yield Mark(np.array([(start, -0.07), (stop, -0.13), (start + 0.1 * size, 0.14), (stop, 0.08)]) * (1, size))
