"""Plain single-stroke shapes for what is not hanzi: ASCII, Chinese punctuation, the full-width forms and school signs.

ASCII comes from Hershey's sans-serif font. Punctuation lies in its cell as in mainland print (GB/T 15834).
Coordinates are in ems, y down.
"""

import unicodedata
from collections.abc import Sequence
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
_CIRCLE = "38,29 21,35 12,50 12,64 21,78 38,84 55,78 64,64 64,50 55,35 38,29"
_SQUARE = "12,28 12,82; 12,28 64,28 64,82; 12,82 64,82"
_SUBSET = "56,{0} 28,{0} 15,{1} 10,{2} 15,{3} 28,{4} 56,{4}"
_ELEMENT = _SUBSET.format(38, 44, 57, 70, 76) + "; 11,57 54,57"
_SIGNS = {  # of mathematics and science, as they are written at school
    "−": ("9,58 53,58", 62),
    "±": ("9,51 53,51; 31,32 31,69; 9,81 53,81", 62),
    "∓": ("9,35 53,35; 9,64 53,64; 31,46 31,83", 62),
    "⋅": ("14,58", 28),
    "≠": ("9,50 55,50; 9,66 55,66; 42,34 22,82", 64),
    "≈": ("9,53 16,46 25,45 39,52 48,51 55,44; 9,71 16,64 25,63 39,70 48,69 55,62", 64),
    "≡": ("9,43 55,43; 9,58 55,58; 9,73 55,73", 64),
    "≤": ("52,30 10,48 52,66; 10,63 52,81", 62),
    "≥": ("10,30 52,48 10,66; 52,63 10,81", 62),
    "∽": ("24,46 14,48 9,58 14,68 25,69 35,58 45,47 56,48 61,58 56,68 46,70", 70),
    "≌": ("22,33 13,35 10,42 14,49 24,49 34,42 44,35 54,35 58,42 55,49 46,51; 10,63 58,63; 10,77 58,77", 68),
    "∞": ("40,58 30,47 19,45 10,52 10,64 19,71 30,69 40,58 50,47 61,45 70,52 70,64 61,71 50,69 40,58", 80),
    "∝": ("62,46 50,48 40,58 30,69 19,71 10,64 10,52 19,45 30,47 40,58 50,68 62,70", 70),
    "∵": ("13,42; 51,42; 32,75", 64),
    "∴": ("32,42; 13,75; 51,75", 64),
    "∠": ("52,34 9,82 60,82", 68),
    "⊥": ("34,30 34,82; 9,82 59,82", 68),
    "∥": ("26,28 10,86; 44,28 28,86", 54),
    "△": ("37,30 9,82 65,82 37,30", 74),
    "○": (_CIRCLE, 76),
    "⊙": (f"{_CIRCLE}; 38,57", 76),
    "∅": (f"{_CIRCLE}; 60,22 16,91", 76),
    "□": (_SQUARE, 76),
    "☑": (f"{_SQUARE}; 22,54 35,71 72,18", 80),
    "✓": ("9,58 27,80 44,49 68,22", 74),
    "√": ("6,62 14,56 28,84 52,20", 58),
    "•": ("24,52 20,55 21,60 26,61 29,56 25,53 23,57", 50),
    "°": ("17,22 11,24 8,30 11,36 17,38 23,36 26,30 23,24 17,22", 34),
    "′": ("17,20 10,39", 26),
    "″": ("17,20 10,39; 32,20 25,39", 40),
    "→": ("8,58 78,58; 63,47 79,58 63,69", 86),
    "←": ("78,58 8,58; 23,47 7,58 23,69", 86),
    "↑": ("22,86 22,24; 11,39 22,23 33,39", 44),
    "↓": ("22,24 22,86; 11,71 22,87 33,71", 44),
    "⇒": ("8,51 66,51; 8,65 66,65; 56,39 79,58 56,77", 86),
    "⇔": ("20,51 72,51; 20,65 72,65; 30,39 7,58 30,77; 62,39 85,58 62,77", 92),
    "⇌": ("8,51 78,51 63,40; 78,65 8,65 23,76", 86),
    "∈": (_ELEMENT, 66),
    "∉": (f"{_ELEMENT}; 44,26 24,88", 66),
    "⊂": (_SUBSET.format(38, 44, 57, 70, 76), 66),
    "⊆": (_SUBSET.format(32, 37, 49, 61, 66) + "; 11,80 56,80", 66),
    "⊃": ("10,38 38,38 51,44 56,57 51,70 38,76 10,76", 66),
    "⊇": ("10,32 38,32 51,37 56,49 51,61 38,66 10,66; 10,80 55,80", 66),
    "∪": ("11,34 11,64 16,77 30,82 44,77 49,64 49,34", 60),
    "∩": ("11,82 11,52 16,39 30,34 44,39 49,52 49,82", 60),
    "∧": ("10,80 30,38 50,80", 60),
    "∨": ("10,38 30,80 50,38", 60),
    "¬": ("9,50 50,50 50,68", 60),
    "∀": ("8,26 30,83 52,26; 17,48 43,48", 60),
    "∃": ("10,26 44,26 44,83 10,83; 14,54 44,54", 56),
    "∑": ("58,22 10,22 38,54 10,88 60,88", 68),
    "∏": ("8,22 62,22; 19,22 19,88; 51,22 51,88", 70),
    "∫": ("40,14 34,10 28,15 25,32 21,80 18,97 12,102 6,98", 46),
    "∂": ("14,30 25,24 37,29 42,45 41,66 34,79 23,83 13,78 10,67 16,55 28,51 41,57", 52),
    "α": ("50,44 43,63 33,78 22,83 12,78 9,64 14,50 25,44 35,50 42,68 48,80 54,83", 62),
    "β": ("9,102 15,50 19,32 28,24 38,26 42,36 36,47 25,52 37,54 45,63 43,76 33,83 22,81 13,73", 54),
    "γ": ("7,48 14,44 22,52 28,72 27,92 22,101 18,93 24,76 46,44", 52),
    "δ": ("41,28 30,23 20,26 19,35 29,44 40,55 42,70 35,81 24,83 13,77 10,65 16,53 28,45", 52),
    "ε": ("39,48 29,43 18,45 13,52 18,59 29,62 16,65 10,73 15,81 28,83 40,78", 48),
    "η": ("11,44 11,83 12,58 20,47 31,44 39,50 41,62 41,102", 52),
    "θ": ("28,24 17,30 11,45 10,64 14,78 24,83 35,77 41,62 42,43 38,29 28,24; 11,54 41,54", 52),
    "λ": ("12,24 20,26 26,38 45,83; 28,47 8,83", 54),
    "μ": ("13,44 8,102; 12,66 16,79 25,83 35,78 42,64 44,44 43,76 46,82 52,83", 58),
    "π": ("7,50 15,45 30,45 57,44; 23,45 21,66 14,83; 41,45 40,74 44,82 51,83 56,78", 64),
    "ρ": ("8,102 13,62 19,48 30,44 41,49 44,62 39,77 28,83 18,79 12,68", 54),
    "σ": ("27,44 15,50 9,64 13,78 25,83 37,77 42,63 38,50 27,44 55,44", 60),
    "τ": ("7,49 15,44 45,44; 26,44 23,74 26,82 34,83 39,79", 50),
    "φ": ("19,45 10,55 9,70 17,80 30,83 43,78 51,65 50,51 42,44 34,48 31,62 27,102", 60),
    "ω": ("18,44 10,56 9,72 14,82 24,82 31,73 34,58 36,73 43,82 53,82 59,72 59,56 52,44", 68),
    "Δ": ("32,24 8,83 56,83 32,24", 64),
    "Φ": ("34,35 18,39 9,53 18,68 34,72 50,68 59,53 50,39 34,35; 34,22 34,85", 68),
    "Ω": ("8,83 23,83 12,67 9,48 16,31 32,24 48,31 55,48 52,67 41,83 56,83", 64),
    "𝑥": ("8,50 15,44 24,46 28,60 24,77 15,83 7,79; 50,48 42,44 33,49 29,62 33,78 42,83 51,78", 58),  # unlike ×
}
# Hershey's strokes as a hand makes them: by number, "-" for backward, and "+" where the pen stays down.
_HAND_ORDER = {
    **dict.fromkeys("+T", "1 0"),
    **dict.fromkeys("7adgq", "1+0"),
    **dict.fromkeys("Lbhnpru", "0+1"),
    **dict.fromkeys("GVv", "0+-1"),
    **dict.fromkeys("BRk", "0 1+2"),
    **dict.fromkeys("Ww", "0+-1+2+-3"),
    **dict.fromkeys("Zz", "1+0+2"),
    "E": "0+3 1 2",
    "M": "0 1+-2+3",
    "N": "0 1+-2",
    "m": "0+1+2",
    "#": "2 3 0 1",
    "$": "2 0 1",
}


@cache
def symbols() -> dict[str, Symbol]:
    """The shape of every character besides hanzi that a font gets."""
    narrow = (_NARROW | _SIGNS).items()
    shapes = _hershey() | {char: Symbol(_parsed(text), width / 100) for char, (text, width) in narrow}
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


def is_plain(char: str, strokes: Sequence[Floats]) -> bool:
    """Whether the strokes were drawn from a symbol's plain shape, point for point."""
    return char in symbols() and list(map(len, symbols()[char].strokes)) == list(map(len, strokes))


def in_hand_order(char: str, strokes: Sequence[Floats]) -> list[Floats]:
    """A symbol's strokes, or any drawn from them one for one, in the order and direction in which people write it."""
    if not (order := _HAND_ORDER.get(plain_form(char))):
        return list(strokes)
    runs = ([strokes[int(one[-1])][:: -1 if "-" in one else 1] for one in run.split("+")] for run in order.split())
    return [np.concatenate(run) for run in runs]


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
    marks = (plain_form(char) for char, symbol in symbols().items() if symbol.strokes and char not in _SIGNS)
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
