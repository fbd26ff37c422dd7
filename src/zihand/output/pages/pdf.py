"""Pages as a PDF whose text can be selected."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from io import BytesIO
from typing import Any, Literal

import numpy as np
from reportlab import rl_config
from reportlab.lib.units import mm
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from zihand.ink.glyph import Glyph
from zihand.output.font_file import truetype
from zihand.output.pages.glyph_set import SHAPES, GlyphSet
from zihand.output.pages.page import Caption, Page, Placed
from zihand.output.pages.paper import Paper
from zihand.output.pages.pens import MISSING_COLOR, Ink, fill_tone, shades
from zihand.output.pages.rules import DASH, rules_of
from zihand.output.paths import pdf_outline

UNIT = 1000  # to an em, within a glyph
REACH = 8 * UNIT  # from its origin, within which any glyph lies
STAGGER = 0.8  # characters
INVISIBLE: Literal[3] = 3  # PDF's mode for text that can be selected and is not drawn

rl_config.useA85 = 0  # spelling streams in ASCII takes longer than all the rest, and only makes them larger


def as_pdf(
    pages: Iterable[tuple[Page, bytes | None]], paper: Paper, ink: Ink, glyph_set: GlyphSet, text: str, title: str
) -> bytes:
    """A page may come with a JPEG of itself, which replaces the paper. `text` is that of all the captions.

    A shape that comes again is stored once, so a further page costs little.
    """
    counts = Counter(text)
    advances = {char: glyph_set.advance(char) for char in sorted({*counts, " "})}
    file, font = BytesIO(), _text_font(advances)
    canvas = Canvas(file, (paper.width * mm, paper.height * mm), invariant=True, pageCompression=1)
    canvas.setTitle(title)
    for clear in (canvas.setAuthor, canvas.setSubject):  # or they are "anonymous" and "unspecified"
        clear("")
    background, forms = paper.background and ImageReader(BytesIO(paper.background)), dict[Glyph, str]()
    for page, scan in pages:
        if picture := ImageReader(BytesIO(scan)) if scan else background:
            canvas.drawImage(picture, 0, 0, paper.width * mm, paper.height * mm)
        canvas.transform(mm, 0, 0, -mm, 0, paper.height * mm)
        if not scan:
            _rule(canvas, paper)
        if ink.soaks:
            canvas.setBlendMode("Darken")
        for placed in (placed for placed in page.glyphs if placed.glyph.contours):
            glyph, matrix = placed.glyph, (*(placed.matrix[:2] / UNIT).ravel().tolist(), *placed.matrix[2].tolist())
            canvas.addLiteral("q {:.6f} {:.6f} {:.6f} {:.6f} {:.2f} {:.2f} cm".format(*matrix))
            if counts[glyph.char] <= SHAPES:
                canvas.addLiteral(_drawing(placed, ink))
            elif glyph not in forms:
                canvas.beginForm(forms.setdefault(glyph, f"g{len(forms)}"), -REACH, -REACH, REACH, REACH)
                canvas.addLiteral(_drawing(placed, ink))
                canvas.endForm()
            if glyph in forms:
                canvas.doForm(forms[glyph])
            canvas.addLiteral("Q")
        for caption in _staggered(page.captions, paper) if paper.vertical else page.captions:
            _selectable(canvas, caption, paper.size, font, advances)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def _drawing(placed: Placed, ink: Ink) -> str:
    glyph = placed.glyph
    fill = MISSING_COLOR if placed.missing else ink.color(fill_tone(glyph, ink.pen))
    parts = [f"{_rgb(fill)} rg 1 J 1 j {pdf_outline(glyph.contours, UNIT)}f"]
    for tone, line, width in () if placed.missing else shades(glyph, ink.pen):
        path = ("%d %d m" + " %d %d l" * (len(line) - 1)) % tuple(np.rint(line[:, :2] * UNIT).ravel().tolist())
        parts.append(f"{_rgb(ink.color(tone))} RG {width * UNIT:.0f} w {path} S")
    return "\n".join(parts)


def _rgb(color: str) -> str:
    return " ".join(f"{channel / 255:.3f}" for channel in bytes.fromhex(color[1:]))


def _rule(canvas: Canvas, paper: Paper) -> None:
    canvas.saveState()
    for ends, color, width, dashed in rules_of(paper):
        canvas.setStrokeColor(color)
        canvas.setLineWidth(width)
        canvas.setDash([DASH, DASH] if dashed else [])
        canvas.lines(ends.tolist())
    canvas.restoreState()


def _staggered(columns: list[Caption], paper: Paper) -> Iterator[Caption]:
    """PDFium, in Chrome and Edge, reads runs that start level from left to right. So no two in turn start level."""
    before, least = np.inf, STAGGER * (paper.cell or paper.size + max(paper.spacing, 0))
    for column in columns:
        if abs(column.start[1] - before) < least:
            column = column._replace(start=np.array([column.start[0], before - least]))
        before = column.start[1]
        yield column


def _selectable(canvas: Canvas, caption: Caption, size: float, font: str, advances: dict[str, float]) -> None:
    """One straight run of text under the words. Set singly, their drift would be read as spaces and line ends."""
    way = caption.stop - caption.start
    along, up = way / (sum(map(advances.__getitem__, caption.text)) or 1), way[::-1] * (1, -1) * size
    up /= np.hypot(*way) or 1
    text = canvas.beginText()
    text.setFont(font, 1)
    text.setTextRenderMode(INVISIBLE)
    text.setTextTransform(*along, *up, *(caption.start - 0.38 * up))
    text.textOut(caption.text)
    canvas.drawText(text)


class _CopyableFont(TTFont):
    def addObjects(self, doc: Any) -> None:
        """ReportLab's table for copying text spells 𠮷 as a code point, where PDF wants UTF-16."""
        super().addObjects(doc)
        for name, table in doc.idToObject.items():
            if name.startswith("toUnicodeCMap:"):
                table.content = re.sub(
                    "<([0-9A-F]{5,6})>",
                    lambda rare: f"<{chr(int(rare[1], 16)).encode('utf-16-be').hex()}>",
                    table.content,
                )


def _text_font(advances: dict[str, float]) -> str:
    """A font of boxes, embedded so that the text can be selected where no Chinese font is installed."""
    box = np.array([(0.1, 0.1, 1), (0.9, 0.1, 1), (0.9, 0.9, 1), (0.1, 0.9, 1)])
    name = "t" + hashlib.sha256(repr(advances).encode()).hexdigest()[:20]  # `images.OWN_FONT` knows our pages by it
    glyphs = (Glyph(char, (box * (advance, 1, 1),), (), advance) for char, advance in advances.items())
    registerFont(_CopyableFont(name, BytesIO(truetype(glyphs, name, False))))
    return name
