"""The sheet as a PDF. Hanzi are drawn from the reference strokes, so that it prints alike with no font installed."""

from io import BytesIO
from typing import Literal

import numpy as np
from reportlab.lib import pagesizes
from reportlab.lib.units import mm
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfgen.canvas import Canvas

from zihand.capture.sheet import code, layout
from zihand.characters.charsets import is_hanzi
from zihand.characters.shapes import plain_strokes
from zihand.characters.symbols import is_dot, is_wide, symbols
from zihand.formats.signature import signed
from zihand.numeric import Floats, Mask

PAPERS = {"a4": pagesizes.A4, "letter": pagesizes.LETTER}
SYSTEM_FONT = "STSong-Light"  # PDF viewers supply it: for the prompts that have no reference strokes
CHINESE = {
    False: (
        "请用平时的笔，照格子上方的字自然书写。写错就划掉，不想写可以空着。",
        "字母和数字写在虚线上。写完后把纸放平，每页拍一张，四角的标记都要拍到。",
    ),
    True: (
        "請用平時的筆，照格子上方的字自然書寫。寫錯就劃掉，不想寫可以空著。",
        "字母和數字寫在虛線上。寫完後把紙放平，每頁拍一張，四角的標記都要拍到。",
    ),
}
ENGLISH = (
    "Write each character in the box below it, with your usual pen. Cross out mistakes; skip any you like.",
    "Letters and digits sit on the dotted line. Then lay each page flat and photograph it, with all four corner marks.",
)
INVISIBLE: Literal[3] = 3  # PDF's mode for text that can be selected and is not drawn


def sheet_pdf(pages: list[str], paper: str, traditional: bool) -> bytes:
    """A page of cells for each string."""
    registerFont(UnicodeCIDFont(SYSTEM_FONT))
    file, (width, height) = BytesIO(), PAPERS[paper]
    canvas = Canvas(file, (width, height), invariant=True, pageCompression=1)
    canvas.setTitle("zihand")
    for number, chars in enumerate(pages, 1):
        canvas.transform(mm, 0, 0, -mm, (width - layout.WIDTH * mm) / 2, (height + layout.HEIGHT * mm) / 2)
        canvas.setLineJoin(1)
        canvas.setLineCap(1)
        _marks(canvas, chars)
        for index, char in enumerate(chars):
            _cell(canvas, index, char)
        for y, chinese, english in zip((1.0, 249.6), CHINESE[traditional], ENGLISH, strict=True):
            _stroked(canvas, chinese, (layout.WIDTH - 4.1 * len(chinese)) / 2, y, 4.1)
            _text(canvas, english, (layout.WIDTH - canvas.stringWidth(english, "Helvetica", 2.8)) / 2, y + 8.4, 2.8)
        _text(canvas, f"zihand {number}/{len(pages)}", 75, 16.9, 2.5)
        canvas.showPage()
    canvas.save()
    return signed(file.getvalue())


def _marks(canvas: Canvas, chars: str) -> None:
    for number, corners in layout.TAG_CORNERS.items():
        _modules(canvas, layout.TAGS.generateImageMarker(number, 8) == 0, corners[0], layout.TAG / 8)
    _modules(canvas, code.encode(chars), layout.CODE_CORNER, layout.MODULE)
    for x, y in layout.DOTS.reshape(-1, 2).tolist():
        canvas.circle(x, y, layout.DOT, stroke=0, fill=1)


def _modules(canvas: Canvas, black: Mask, corner: Floats, side: float) -> None:
    path = canvas.beginPath()  # one path, or viewers show seams between the squares
    for x, y in (np.argwhere(black.T) * side + corner).tolist():
        path.rect(x, y, side, side)
    canvas.drawPath(path, stroke=0, fill=1)


def _cell(canvas: Canvas, index: int, char: str) -> None:
    canvas.setLineWidth(2 * layout.GUIDE_DOT)
    canvas.setDash([0.001, layout.GUIDE_STEP - 0.002])
    for x, y, width, height in layout.guides(index, char):
        canvas.line(x, y, x + width, y + height)
    canvas.setDash([])
    x, y, side, _ = layout.prompt(index)
    if char in symbols() and not is_wide(char):  # raised, so that a tail stays in the box
        _stroked(canvas, char, x + side * (1 - symbols()[char].advance) / 2, y - 0.09 * side, side)
    elif plain_strokes(char):
        _stroked(canvas, char, x, y, side)
    else:
        _text(canvas, char, x, y + 0.86 * side, side * 0.95, SYSTEM_FONT)
        _text(canvas, f"U+{ord(char):04X}", x + side + 0.3, y + 0.86 * side, 2)


def _stroked(canvas: Canvas, text: str, x: float, y: float, side: float) -> None:
    path = canvas.beginPath()
    for place, char in enumerate(text):
        for stroke in plain_strokes(char):
            if is_dot(stroke):  # a dot as fine as the pen would not be seen
                path.circle(x + (place + stroke[0, 0]) * side, y + stroke[0, 1] * side, 0.03 * side)
            first, *rest = (stroke * side + (x + place * side, y)).tolist()
            path.moveTo(*first)
            for point in rest:
                path.lineTo(*point)
    canvas.setLineWidth(side * (0.055 if is_hanzi(text[0]) else 0.085))
    canvas.drawPath(path)
    _text(canvas, text, x, y + 0.86 * side, side, SYSTEM_FONT, INVISIBLE)


def _text(
    canvas: Canvas, text: str, x: float, y: float, size: float, font: str = "Helvetica", mode: Literal[0, 3] = 0
) -> None:
    canvas.saveState()
    canvas.transform(1, 0, 0, -1, x, y)
    canvas.setFont(font, size)
    canvas.drawString(0, 0, text, mode=mode)
    canvas.restoreState()
