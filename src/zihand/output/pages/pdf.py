"""Pages as a vector PDF whose text can be selected."""

import hashlib
from collections.abc import Iterable
from io import BytesIO
from typing import Literal

import numpy as np
from reportlab import rl_config
from reportlab.lib.units import mm
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from zihand.ink.glyph import Glyph
from zihand.output.font_file import truetype
from zihand.output.pages.paper import DASH, MISSING_COLOR, RULE_COLORS, RULE_WIDTH, Paper
from zihand.output.pages.typeset import Page, Placed
from zihand.output.paths import pdf_outline

UNIT = 1000  # to an em, within a glyph
INVISIBLE: Literal[3] = 3  # PDF's mode for text that can be selected and is not drawn

rl_config.useA85 = 0  # spelling streams in ASCII takes longer than all the rest, and only makes them larger


def as_pdf(pages: Iterable[Page], paper: Paper, advances: dict[str, float]) -> bytes:
    """Each shape is stored once, so a further page costs little. `advances` has every character of the text."""
    file, font = BytesIO(), _text_font(advances)
    canvas = Canvas(file, (paper.width * mm, paper.height * mm), invariant=True, pageCompression=1)
    background, forms = paper.background and ImageReader(BytesIO(paper.background)), dict[Glyph, str]()
    for page in pages:
        if background:
            canvas.drawImage(background, 0, 0, paper.width * mm, paper.height * mm)
        canvas.transform(mm, 0, 0, -mm, 0, paper.height * mm)
        _rule(canvas, paper)
        for placed in (placed for line in page for placed in line if placed.glyph.contours):
            if placed.glyph not in forms:
                forms[placed.glyph] = f"g{len(forms)}"
                canvas.beginForm(forms[placed.glyph], -2 * UNIT, -2 * UNIT, 8 * UNIT, 3 * UNIT)
                canvas.setFillColor(MISSING_COLOR if placed.missing else paper.color)
                canvas.addLiteral(pdf_outline(placed.glyph.contours, UNIT) + "f")
                canvas.endForm()
            canvas.addLiteral(
                "q {:.6f} {:.6f} {:.6f} {:.6f} {:.2f} {:.2f} cm".format(
                    *placed.matrix[:2].ravel() / UNIT, *placed.matrix[2]
                )
            )
            canvas.doForm(forms[placed.glyph])
            canvas.addLiteral("Q")
        for line in filter(None, page):
            _selectable(canvas, line, paper, font)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def _rule(canvas: Canvas, paper: Paper) -> None:
    for dashed in {rule.dashed for rule in paper.rules}:
        canvas.setStrokeColor(RULE_COLORS[paper.ruling])
        canvas.setLineWidth(RULE_WIDTH)
        canvas.setDash([DASH, DASH] if dashed else [])
        canvas.lines([rule.ends for rule in paper.rules if rule.dashed == dashed])


def _selectable(canvas: Canvas, line: list[Placed], paper: Paper, font: str) -> None:
    """One straight run of text under the line. Set singly, the drift would be read as spaces and line ends."""
    chars = "".join(placed.glyph.char for placed in line)
    first, last = (np.array([one.glyph.advance / 2, 0.5, 1]) @ one.matrix for one in (line[0], line[-1]))
    inner = sum(one.glyph.advance for one in line) - (line[0].glyph.advance + line[-1].glyph.advance) / 2
    scale = abs(last - first)[int(paper.vertical)] / inner if inner else paper.size
    back, down, size = scale * line[0].glyph.advance / 2, 0.38 * paper.size, paper.size
    text = canvas.beginText()
    text.setFont(font, 1)
    text.setTextRenderMode(INVISIBLE)
    if paper.vertical:
        text.setTextTransform(0, scale, size, 0, first[0] - down, first[1] - back)
    else:
        text.setTextTransform(scale, 0, 0, -size, first[0] - back, first[1] + down)
    text.textOut(chars)
    rare = max(chars) > "\uffff"  # ReportLab's table for copying text has no room for these
    canvas.addLiteral(f"/Span <</ActualText <FEFF{chars.encode('utf-16-be').hex()}>>> BDC" * rare)
    canvas.drawText(text)
    canvas.addLiteral("EMC" * rare)


def _text_font(advances: dict[str, float]) -> str:
    """A font of boxes, embedded so that the text can be selected where no Chinese font is installed."""
    box = np.array([(0.1, 0.1, 1), (0.9, 0.1, 1), (0.9, 0.9, 1), (0.1, 0.9, 1)])
    name = "t" + hashlib.sha256(repr(advances).encode()).hexdigest()[:20]  # `images.OWN_FONT` knows our pages by it
    glyphs = (Glyph(char, (box * (advance, 1, 1),), (), advance) for char, advance in advances.items())
    registerFont(TTFont(name, BytesIO(truetype(glyphs, name, False))))
    return name
