"""Characters that are written with others: é is e and a mark, ② is 2 in a ring, ㎡ is m and ², and Greek Α is A.

Unicode's decompositions say how, for most. The parts come from the caller, so they can be the writer's own.
Strokes here are rows of (x, y, radius), in ems.
"""

import unicodedata
from collections.abc import Callable, Sequence
from functools import cache, partial

import numpy as np

from zihand.characters.drawings import has_drawing
from zihand.characters.symbols import BASELINE, SPACING, Symbol
from zihand.ink.curves import box, length, spaced
from zihand.numeric import Floats

type Parts = Callable[[str], Symbol]
type Recipe = Callable[[Parts], Symbol]

ALIKE = {
    **dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΥΧο", "ABEZHIKMNOPTYXo", strict=True)),
    **dict(zip("АВГЕКМНОПРСТФХаеорсух", "ABΓEKMHOΠPCTΦXaeopcyx", strict=True)),
    **dict(zip("ℓɑɡµ‐‑‒⁄∕∣・‧―ˉˊˋ✔✘〜⋯", "lagμ--–//|··—¯´`✓✗～…", strict=True)),
    "\u00ad": "-",
    "\u2126": "Ω",
    "\u2206": "Δ",
}
PLACED = "，．：；！？（）［］～￥"  # full-width marks that have a shape and a place of their own
SPELT = {"©": ("<circle>", "C"), "®": ("<circle>", "R"), "™": ("<compat>", "ᵀᴹ"), "№": ("<compat>", "No")}
SOLID = dict(zip("★●◆■▲▼♥〓", "☆○◇□△▽♡〓", strict=True))  # each with its outline
SPACES = {"\u2002": 0.5, "\u2003": 1.0, "\u2009": 0.2, "\u202f": 0.2}
RULES = {"⸺": (2, 0.5), "⸻": (3, 0.5), "＿": (1, 0.92), "￣": (1, 0.08), "_": (0.5, 0.92)}  # length and height
CEDILLA, SLASH, VOICED = "\u0327", "\u0338", "\u3099\u309a"
SMALL = 0.6  # the scale of what is raised or lowered
HIGHEST = 0.0  # of a mark's ink, which keeps the font's line height under 1.2 em
LIGHTER = 0.2  # the power of its scale by which a shrunken part's pen shrinks: people keep their pen, and press less


@cache
def recipe(char: str) -> Recipe | None:
    """How to write a character with others, if it is written so."""
    name = unicodedata.name(char, "")
    if char in ALIKE:
        return lambda parts: parts(ALIKE[char])
    if char in SPACES:
        return lambda parts: Symbol((), SPACES[char])
    if char in RULES:
        return partial(_rule, *RULES[char])
    if char in PLACED or (has_drawing(char) and not name.startswith("FULLWIDTH")):
        return None
    if char in SOLID:
        return lambda parts: parts(SOLID[char])
    if name.startswith(("HIRAGANA LETTER SMALL", "KATAKANA LETTER SMALL")):
        return partial(_shrunk, unicodedata.lookup(name.replace("SMALL ", "")), (0.72, 0.72), 0.14)
    words = unicodedata.decomposition(char).split()
    tag = words.pop(0) if words and words[0].startswith("<") else ""
    tag, text = SPELT.get(char, (tag, "".join(chr(int(word, 16)) for word in words)))
    if not text and name.startswith("CYRILLIC SMALL"):
        return partial(_shrunk, char.upper(), (0.78, 0.63), 0)
    if len(text) == 2 and not tag:
        return partial(_marked, *text)
    return partial(_LAYOUTS[tag], text) if tag in _LAYOUTS else None


def filled(symbol: Symbol, count: int) -> Symbol:
    """Inked in by smaller and smaller copies. The strokes make up `count` outlines, each in sight of its middle."""
    strokes = []
    for outline in np.array_split(np.arange(len(symbol.strokes)), count):
        lines = [symbol.strokes[at] for at in outline]
        points = np.concatenate(lines)
        middle = np.append(points[:, :2].mean(0), 0)
        rounds = int(np.hypot(*(points - middle)[:, :2].T).max() / points[:, 2].min() / 1.3) + 1
        for share in np.linspace(1, 0, rounds + 1):
            strokes += [(line - middle) * (share, share, 1) + middle for line in lines]
    return Symbol(tuple(strokes), symbol.advance)


def _moved(symbol: Symbol, scale: Sequence[float], shift: Sequence[float] | Floats) -> Symbol:
    factors = (*scale, (scale[0] * scale[1]) ** (LIGHTER / 2))
    return Symbol(tuple(line * factors + (*shift, 0) for line in symbol.strokes), symbol.advance * scale[0])


def _bounds(symbol: Symbol) -> tuple[Floats, Floats]:
    return box(np.concatenate(symbol.strokes))


def _pen(symbol: Symbol) -> float:
    return float(np.median(np.concatenate(symbol.strokes)[:, 2]))


def _row(symbols: Sequence[Symbol]) -> Symbol:
    starts = np.cumsum([0, *(symbol.advance for symbol in symbols)])
    moved = (_moved(symbol, (1, 1), (start, 0)) for symbol, start in zip(symbols, starts, strict=False))
    return Symbol(tuple(line for symbol in moved for line in symbol.strokes), float(starts[-1]))


def _within(symbol: Symbol, room: tuple[float, float], narrowest: float = 0.7) -> Symbol:
    """In the middle of a cell, and no larger than the room. It is narrowed somewhat before it is lowered."""
    centre, size = _bounds(symbol)
    across, down = np.minimum(room / (size + 1e-6), 1)
    scale = np.array([min(across, down), min(down, across / narrowest)])
    return Symbol(_moved(symbol, scale.tolist(), 0.5 - centre * scale).strokes, 1)


def _rule(span: float, height: float, parts: Parts) -> Symbol:
    """The writer's dash, repeated or cut short."""
    line = parts("—").strokes[0]
    whole = np.concatenate([line * (min(span, 1), 1, 1) + (at, height - 0.5, 0) for at in range(max(int(span), 1))])
    return Symbol((whole,), span)


def _shrunk(char: str, scale: tuple[float, float], margin: float, parts: Parts) -> Symbol:
    """On the baseline."""
    symbol = _moved(parts(char), scale, (margin, BASELINE * (1 - scale[1])))
    return Symbol(symbol.strokes, round(symbol.advance + 2 * margin, 6))


def _marked(char: str, mark: str, parts: Parts) -> Symbol:
    base = _dotless(parts(char)) if char == "i" else parts(char)
    (middle, level), (_, height) = _bounds(base)
    if mark == SLASH:
        line = spaced(np.array([(middle + 0.1, level - 0.28), (middle - 0.1, level + 0.28)]), SPACING)
        return Symbol((*base.strokes, np.insert(line, 2, _pen(base), axis=1)), base.advance)
    sign = _moved(parts(mark), (0.9, 0.9), (0, 0))
    if mark in VOICED:
        return Symbol(_moved(base, (0.88, 0.9), (0, 0.09)).strokes + _moved(sign, (1, 1), (0.83, 0.06)).strokes, 1)
    if mark == CEDILLA:
        return Symbol(base.strokes + _moved(sign, (1, 1), (middle, level + height / 2)).strokes, base.advance)
    # Over the letter's upper half, since it leans. A tall letter stoops to make room.
    points, gap, top = np.concatenate(base.strokes), 0.055 + 2 * _pen(base), level - height / 2
    middle = box(points[points[:, 1] <= level])[0][0] + 0.015
    lowest = HIGHEST + _pen(sign) + gap - np.concatenate(sign.strokes)[:, 1].min()
    if top < lowest:
        stoop = (BASELINE - lowest) / (BASELINE - top)
        base, top = _moved(base, (1, stoop), (0, BASELINE * (1 - stoop))), lowest
    margin = max(0.3 - base.advance, 0) / 2
    strokes = base.strokes + _moved(sign, (1, 1), (middle, top - gap)).strokes
    return Symbol(tuple(line + np.array([margin, 0, 0]) for line in strokes), base.advance + 2 * margin)


def _dotless(symbol: Symbol) -> Symbol:
    top = max(symbol.strokes, key=length)[:, 1].min()
    return Symbol(tuple(line for line in symbol.strokes if line[:, 1].max() >= top), symbol.advance)


def _wide(text: str, parts: Parts) -> Symbol:
    """In a cell, at its own height. A long row is narrowed, and then made smaller."""
    if text[0] == "(" and len(text) > 2:
        inner = _within(_row([parts(char) for char in text[1:-1]]), (0.5, 0.5))
        left, right = (_moved(_within(parts(char), (1, 0.72)), (0.8, 1), (x, 0)) for char, x in _BRACKETS)
        return Symbol(left.strokes + inner.strokes + right.strokes, 1)
    row = _row([parts(char) for char in text])
    across = min(0.98 / row.advance, 1)
    down = min(across / 0.65, 1)
    return Symbol(_moved(row, (across, down), ((1 - row.advance * across) / 2, BASELINE * (1 - down))).strokes, 1)


def _circled(text: str, parts: Parts) -> Symbol:
    inner = _within(_row([parts(char) for char in text]), (0.43, 0.41 if len(text) == 1 else 0.35))
    return Symbol(inner.strokes + _moved(parts("◯"), (0.9, 0.9), (0.05, 0.05)).strokes, 1)


def _shifted(top: float, text: str, parts: Parts) -> Symbol:
    return _moved(_row([parts(char) for char in text]), (SMALL, SMALL), (0, top))


def _fraction(text: str, parts: Parts) -> Symbol:
    above, below = text.split("⁄")
    pieces = _shifted(0.05, above, parts), parts("/"), _shifted(0.36, below, parts)
    return _row([Symbol(one.strokes, one.advance - kern) for one, kern in zip(pieces, (0.1, 0.12, 0), strict=True)])


def _squared(text: str, parts: Parts) -> Symbol:
    """A unit, whose digits are powers."""
    return _wide(text.translate(str.maketrans("23", "²³")), parts)


_BRACKETS = ("(", -0.26), (")", 0.46)
_LAYOUTS: dict[str, Callable[[str, Parts], Symbol]] = {
    "<wide>": _wide,
    "<compat>": _wide,
    "<square>": _squared,
    "<circle>": _circled,
    "<super>": partial(_shifted, 0.0),
    "<sub>": partial(_shifted, 0.44),
    "<fraction>": _fraction,
}
