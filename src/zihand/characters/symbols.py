"""Plain single-stroke shapes for what is not hanzi: ASCII, Chinese punctuation and the full-width forms.

ASCII comes from Hershey's sans-serif font. Punctuation lies in its cell as in mainland print (GB/T 15834).
Coordinates are in ems, y down.
"""

import unicodedata
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from HersheyFonts import HersheyFonts

from zihand.ink.curves import box, length, smooth, spaced
from zihand.numeric import Floats

BASELINE = 0.83  # of the letters' centre lines; they then sit level with the hanzi
HERSHEY_UNIT = np.array([0.025, 0.028])  # ems across and down: capitals 0.59 em tall, narrowed as writing is
HERSHEY_BASELINE = 9
FULL_WIDTH = ord("！") - ord("!")
SPACING = 0.012


class Symbol(NamedTuple):
    strokes: tuple[Floats, ...]
    advance: float

    @property
    def dots(self) -> list[Floats]:
        """Where each lies."""
        return [stroke.mean(0) for stroke in self.strokes if is_dot(stroke)]


# Shapes in hundredths of an em: strokes are parted by ";". A single point is a dot.
_RING = "25,67 30,69 33,75 30,81 25,83 20,81 17,75 20,69 25,67"
_FULL = {
    "、": "16,66 24,73 30,82",
    "。": _RING,
    "，": "23,69 26,74 24,81 17,89",
    "．": "24,78",
    "：": "26,46; 26,77",
    "；": "26,44; 25,69 28,74 26,81 19,89",
    "！": "28,18 28,62; 28,80",
    "？": "15,30 19,22 29,18 39,21 43,30 39,40 31,48 28,55 28,62; 28,80",
    "“": "69,12 63,19 61,26 64,31; 86,12 80,19 78,26 81,31",
    "‘": "82,12 76,19 74,26 77,31",
    "（": "84,10 73,22 66,38 65,50 66,62 73,78 84,90",
    "〈": "84,12 60,50 84,88",
    "《": "68,14 45,50 68,86; 87,14 64,50 87,86",
    "「": "88,12 62,12 62,64",
    "『": "88,10 54,10 54,68 68,68 68,24 88,24 88,10",
    "【": "; ".join(
        f"{64 + 1.7 * k},10 {64 + k},26 {64 + 0.6 * k},50 {64 + k},74 {64 + 1.7 * k},90" for k in range(13)
    ),
    "〖": "88,10 56,10 56,90 88,90 77,74 72,50 77,26 88,10",
    "〔": "84,10 66,22 66,78 84,90",
    "［": "85,11 65,11 65,89 85,89",
    "—": "0,50 100,50",
    "…": "16.7,50; 50,50; 83.3,50",
    "·": "50,50",
    "～": "14,55 22,46 32,43 42,46 58,55 68,58 78,55 86,46",
    "×": "26,26 74,74; 74,26 26,74",
    "÷": "20,50 80,50; 50,28; 50,72",
    "￥": "30,20 50,48; 70,20 50,48 50,84; 31,50 69,50; 31,65 69,65",
    "\u3000": "",
}
_MIRRORED = "（）〈〉《》「」『』【】〖〗〔〕［］“”‘’"  # opening marks, each with the closing one made from it
_NARROW = {  # in place of Hershey's, whose dots are little rings and whose brackets are drawn twice
    ".": ("13,81", 26),
    ",": ("13,78 15,83 13,89 9,94", 26),
    ":": ("14,51; 14,81", 28),
    ";": ("14,51; 14,78 16,83 14,89 10,94", 28),
    "!": ("15,24 15,65; 15,81", 30),
    "?": ("9,35 13,27 23,24 33,27 37,35 33,44 25,52 23,58 23,65; 23,81", 46),
    "i": ("12,44 12,83; 12,27", 24),
    "j": ("16,44 16,91 14,98 9,102 3,102; 16,27", 28),
    "'": ("13,22 12,38", 24),
    '"': ("13,22 12,38; 28,22 27,38", 40),
    "`": ("12,20 22,32", 34),
    "[": ("28,14 12,14 12,98 28,98", 34),
    "]": ("6,14 22,14 22,98 6,98", 34),
    "{": ("30,14 23,16 19,23 19,46 16,53 9,56 16,59 19,66 19,89 23,96 30,98", 36),
    "}": ("6,14 13,16 17,23 17,46 20,53 27,56 20,59 17,66 17,89 13,96 6,98", 36),
    "-": ("9,60 35,60", 44),
    "–": ("6,58 50,58", 56),
    "~": ("8,62 13,55 20,53 27,56 33,60 40,63 47,61 52,54", 60),
    "^": ("9,44 24,24 39,44", 48),
    " ": ("", 32),
    "\u00a0": ("", 32),
}


@cache
def symbols() -> dict[str, Symbol]:
    """The shape of every character besides hanzi that a font gets."""
    shapes = _hershey() | {char: Symbol(_parsed(text), width / 100) for char, (text, width) in _NARROW.items()}
    for char in map(chr, range(ord("!"), ord("~") + 1)):
        strokes, advance = shapes[char]
        shapes[chr(ord(char) + FULL_WIDTH)] = Symbol(tuple(s + np.array([(1 - advance) / 2, 0]) for s in strokes), 1)
    shapes |= {char: Symbol(_parsed(text), 1) for char, text in _FULL.items()}
    for opening, closing in zip(_MIRRORED[::2], _MIRRORED[1::2], strict=True):
        strokes = shapes[opening].strokes
        # Quotes turn about their own height, and all else about the middle of the cell.
        height = box(np.concatenate(strokes))[0][1] if opening in "“‘" else 0.5
        shapes[closing] = Symbol(tuple((1, 2 * height) - stroke for stroke in strokes), 1)
    return shapes


def is_dot(stroke: Floats) -> bool:
    return length(stroke) < 0.02


def dotted_pieces(char: str) -> int:
    """The separate pieces of a symbol that has a dot, such as 2 for i and 3 for ÷. 0 for any other character."""
    symbol = symbols().get(char)
    return len(symbol.strokes) if symbol and symbol.dots else 0


def is_wide(char: str) -> bool:
    """Whether a character fills a square, as hanzi do, and does not sit on a baseline."""
    return symbols()[char].advance == 1 if char in symbols() else unicodedata.east_asian_width(char) in "WF"


def plain_form(char: str) -> str:
    """The ASCII character that a full-width one is written like; any other, itself."""
    return chr(ord(char) - FULL_WIDTH) if len(char) == 1 and "！" <= char <= "～" else char


def punctuation() -> str:
    """The marks that have shapes, each in its plain form."""
    marks = (plain_form(char) for char, symbol in symbols().items() if symbol.strokes)
    return "".join(dict.fromkeys(mark for mark in marks if not mark.isalnum()))


def _hershey() -> dict[str, Symbol]:
    font = HersheyFonts()
    font.load_default_font("futural")
    shapes = {}
    for char in map(chr, range(ord("!"), ord("~") + 1)):
        glyph = font.all_glyphs[char]
        corner = (glyph.left_offset, HERSHEY_BASELINE - BASELINE / HERSHEY_UNIT[1])
        strokes = tuple(_rounded((np.array(stroke) - corner) * HERSHEY_UNIT) for stroke in glyph.strokes)
        shapes[char] = Symbol(strokes, glyph.char_width * HERSHEY_UNIT[0])
    return shapes


def _parsed(text: str) -> tuple[Floats, ...]:
    strokes = (stroke.split() for stroke in text.split(";") if stroke)
    return tuple(_rounded(np.array([point.split(",") for point in stroke], float) / 100) for stroke in strokes)


def _rounded(polygon: Floats) -> Floats:
    """The curve that a polygon stands for. Turns of more than 55 degrees are meant as corners, and stay."""
    if len(polygon) == 1:
        return polygon + np.array([[-0.004, -0.006], [0.004, 0.006]])
    steps = np.diff(polygon, axis=0) @ (1, 1j)
    corners = np.flatnonzero(np.abs(np.angle(steps[1:] * steps[:-1].conj())) > np.radians(55)) + 1
    sides = pairwise([0, *corners, len(polygon) - 1])
    return np.concatenate([smooth(spaced(polygon[start : end + 1], SPACING), 4) for start, end in sides])
