"""A picture of running text, drawn from the finished font file as any program would draw it."""

from collections.abc import Collection
from io import BytesIO

from PIL import Image, ImageDraw, ImageFont

from zihand.characters.breaks import unbroken
from zihand.formats.images import png

WIDTH, MARGIN, LEADING = 1500, 60, 1.4

# (size in pixels, text). The verse is by Meng Haoran (689–740).
SIMPLIFIED = (
    (104, "春眠不觉晓，处处闻啼鸟。"),
    (
        56,
        "见字如面。窗外的雨刚停，街角那棵老槐树又开花了，满院子都是清甜的香气。我想起小时候，奶奶常说："
        "“字是人的另一张脸，要一笔一画慢慢写。”如今键盘敲得飞快，提笔的机会却越来越少……你最近好吗？"
        "等秋天到了，我们带上那本《唐诗三百首》，一起去海边看日出吧——就这么说定了！",
    ),
    (56, "The quick brown fox jumps over the lazy dog. 0123456789 (A+B=C?)"),
    (32, "地址：幸福路18号3楼（近公园东门）；时间：5月20日下午2:30。请带雨伞、相机和好心情。"),
)
TRADITIONAL = (
    (104, "春眠不覺曉，處處聞啼鳥。"),
    (
        56,
        "見字如面。窗外的雨剛停，街角那棵老槐樹又開花了，滿院子都是清甜的香氣。我想起小時候，奶奶常說："
        "「字是人的另一張臉，要一筆一畫慢慢寫。」如今鍵盤敲得飛快，提筆的機會卻越來越少……你最近好嗎？"
        "等秋天到了，我們帶上那本《唐詩三百首》，一起去海邊看日出吧——就這麼說定了！",
    ),
    SIMPLIFIED[2],
    (32, "地址：幸福路18號3樓（近公園東門）；時間：5月20日下午2:30。請帶雨傘、相機和好心情。"),
)


def preview(font: bytes, chars: Collection[str], traditional: bool) -> bytes:
    """A PNG of a short letter in a TrueType font that has `chars`."""
    lines: list[tuple[ImageFont.FreeTypeFont, str]] = []
    for size, text in TRADITIONAL if traditional else SIMPLIFIED:
        face = ImageFont.truetype(BytesIO(font), size, layout_engine=ImageFont.Layout.BASIC)
        lines += [(face, line) for line in _wrapped("".join(char for char in text if char in chars), face)]
    page = Image.new("L", (WIDTH, 2 * MARGIN + round(LEADING * sum(face.size for face, _ in lines))), 255)
    pen, y = ImageDraw.Draw(page), float(MARGIN)
    for face, line in lines:
        pen.text((MARGIN, y + face.size), line, fill=0, font=face, anchor="ls")
        y += LEADING * face.size
    return png(page, report=True)


def _wrapped(text: str, face: ImageFont.FreeTypeFont) -> list[str]:
    lines = [""]
    for unit in unbroken(text):
        if face.getlength(lines[-1] + unit.rstrip()) > WIDTH - 2 * MARGIN:
            lines.append("")
        lines[-1] += unit
    return lines
