"""Lay a document out in pages."""

import math
from collections.abc import Iterator
from itertools import groupby

import numpy as np

from zihand.characters.charsets import is_hanzi
from zihand.documents.model import Block, Document, Formula, PageBreak, Paragraph, Table, Text, paragraphs_in
from zihand.output.pages.glyph_set import GlyphSet
from zihand.output.pages.line import Line, Mark
from zihand.output.pages.paper import Paper
from zihand.output.pages.paragraphs import lines_of
from zihand.output.pages.stacking import Stack, stacked
from zihand.output.pages.tables import table_lines
from zihand.output.rhythm import NARROWEST

ESSAY_INDENT = 2


def characters_of(document: Document) -> str:
    """All that must be drawn, with repeats. Raises `InputError` for a formula that cannot be laid out."""
    parts = []
    for paragraph in paragraphs_in(document.blocks):
        parts.append(paragraph.label)
        for span in paragraph.spans:
            if isinstance(span, Formula):
                from zihand.output.pages.formulas import formula_characters  # slow to load

                parts.append(formula_characters(span))
            else:
                parts += span.text, span.ruby
    return "".join(parts)


def typeset(document: Document, glyph_set: GlyphSet, paper: Paper, indent: float | None) -> Iterator[Stack]:
    """`indent` is for body text that has none. On 作文纸 it is two cells, unless the document sets its own indents."""
    if indent is None:
        is_essay = paper.ruling == "zuowen" and not any(map(_is_indented, paragraphs_in(document.blocks)))
        indent = ESSAY_INDENT * is_essay
    for section in _sections(document):
        lines: list[Line] = []
        for block in section:
            if isinstance(block, Paragraph):
                block = block if block.align or not indent or _is_indented(block) else block._replace(indent=indent)
                lines += lines_of(block, glyph_set, paper, paper.length, paper.has_room_to_hang)
            elif isinstance(block, Table):
                lines += table_lines(block, glyph_set, paper)
            else:
                lines.append(Line(0, 0, paper.length, [Mark(np.array([(0, 0), (paper.length, 0)]))]))
        yield from stacked(lines, paper)


def fewest_pages(document: Document, paper: Paper) -> int:
    """What it takes at the least, in any hand whose hanzi are full-width."""

    def lines(paragraph: Paragraph) -> int:
        texts = (
            span.text for span in paragraph.spans if isinstance(span, Text) and not (span.style.script or span.ruby)
        )
        hanzi = sum(map(is_hanzi, "".join(texts)))
        least = paper.cell or NARROWEST * paper.size + min(paper.spacing, 0)
        return max(hanzi > 0, int(hanzi * least / paper.length))

    counts = (sum(lines(one) for one in section if isinstance(one, Paragraph)) for section in _sections(document))
    return sum(math.ceil(count / paper.lines) for count in counts)


def _sections(document: Document) -> Iterator[list[Block]]:
    groups = groupby(document.blocks, lambda block: isinstance(block, PageBreak))
    return (list(group) for is_break, group in groups if not is_break)


def _is_indented(paragraph: Paragraph) -> bool:
    return bool(paragraph.indent or (paragraph.text[:1].isspace() and paragraph.text.strip()))
