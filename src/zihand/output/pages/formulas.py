"""Mathematics in the hand. ziamath lays it out by a typeface's measures, and the hand's glyphs go in its boxes.

No shape of that typeface is drawn. Lengths are in ems of the formula, with y down from its baseline.
"""

import threading
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

import numpy as np
from ziamath import drawable, zmath
from ziamath.mathfont import MathFont

from zihand.characters.symbols import BASELINE, in_hand_order, symbols
from zihand.documents.model import Formula
from zihand.errors import InputError
from zihand.formats import xml
from zihand.ink.curves import box
from zihand.messages import Message
from zihand.numeric import Floats
from zihand.output.pages.glyph_set import GlyphSet
from zihand.output.pages.line import HALF, Item, Line, Mark, Phrase
from zihand.output.pages.paper import Paper

POINTS = 24  # the size at which ziamath works
EM, CAPITALS = 0.9, 0.59 / 0.657  # a formula's em in character sizes; the hand's capitals over the typeface's
BEARING = 0.1  # character sizes between a formula and the text around it
MOST_WORK = 60_000  # ziamath lays a row's contents out twice, so the work doubles with each row within a row
RELATIONS = "=<>≤≥≠≈≡⇒⇔"  # a line may break before these
# The signs that the hand has, for those that TeX and Word use.
SAME = str.maketrans("⩽⩾≦≧∼≅∗∙∘⋯∣‖⟂⟶⟵⟹⟺ϵϕΣΠ∆∶∖⟨⟩◻▵", "≤≥≤≥∽≌*⋅°…|∥⊥→←⇒⇔εφ∑∏Δ:\\〈〉□△") | {ord("·"): "⋅"}
BAR, HAT, ARC = [(0, 0.5), (1, 0.5)], [(0, 1), (0.5, 0), (1, 1)], [(t, (2 * t - 1) ** 2) for t in np.linspace(0, 1, 13)]
BRACE = [(0, 1), (0.04, 0.5), (0.46, 0.5), (0.5, 0), (0.54, 0.5), (0.96, 0.5), (1, 1)]
DOT, TILDE = [(0.4, 0.4), (0.6, 0.6)], [(0, 1), (0.3, 0), (0.7, 1), (1, 0)]
# What is drawn over or under other signs, within the unit square.
ACCENTS = {
    **dict.fromkeys("―¯‾_\u0304\u0305\u0332", BAR),
    **dict.fromkeys("ˆ\u0302", HAT),
    **dict.fromkeys("⌢⏜⌒\u0311", ARC),
    **dict.fromkeys("˙\u0307", DOT),
    **dict.fromkeys("˜\u0303", TILDE),
    "⏞": BRACE,
    "⏟": [(x, 1 - y) for x, y in BRACE],
}
_lock = threading.Lock()  # ziamath's font has a file position


class _Sign(NamedTuple):
    """A character, with the typeface's box around it."""

    char: str
    centre: Floats
    size: Floats
    baseline: float
    em: float


class _Piece(NamedTuple):
    parts: list[_Sign | Floats]
    start: float
    stop: float


class _Typeface(MathFont):  # type: ignore[misc]
    def glyphindex(self, char: str) -> int:
        """Hanzi, and anything else that it lacks, take the room of a square."""
        return super().glyphindex(char) or super().glyphindex("⬜")


def formula_characters(formula: Formula) -> str:
    """Those that the hand must supply. Raises `InputError` if it cannot be laid out."""
    chars = "".join(part.char for piece in _laid_out(formula) for part in piece.parts if isinstance(part, _Sign))
    return chars + "𝑥" * ("x" in chars)


def formula_pieces(formula: Formula, glyph_set: GlyphSet, paper: Paper, scale: float, widest: float) -> Iterator[Line]:
    """The stretches between which a line may break. They are made smaller if the paper needs it."""
    pieces, bearing = _laid_out(formula), BEARING * paper.size
    heights = [np.array([0, *(y for part in piece.parts for y in _heights(part))]) for piece in pieces]
    em = min(
        EM * paper.size * scale,
        *(max(widest - 2 * bearing, bearing) / (piece.stop - piece.start + 1e-9) for piece in pieces),
        *(0.8 * paper.lines * paper.pitch / (float(np.ptp(one)) + 1e-9) for one in heights),
    )
    baseline = (BASELINE - 0.5) * em / EM
    for at, (piece, height) in enumerate(zip(pieces, heights, strict=True)):
        origin = np.array([bearing * (at == 0) - piece.start * em, baseline])
        above, below = (
            max(reach, HALF * paper.size) for reach in (-baseline - height.min() * em, baseline + height.max() * em)
        )
        line = Line(above, below, origin[0] + piece.stop * em + bearing * (piece is pieces[-1]))
        for part in piece.parts:
            made = _item(part, glyph_set, em, paper.size) if isinstance(part, _Sign) else Mark(part * em)
            line.items.append(made.moved(*origin))
        line.phrases.append(Phrase(formula.text * (at == 0), 0, line.width))
        yield line


def _heights(part: _Sign | Floats) -> Floats:
    return part.centre[1] + part.size[1] * np.array([-0.5, 0.5]) if isinstance(part, _Sign) else part[:, 1]


def _item(sign: _Sign, glyph_set: GlyphSet, em: float, size: float) -> Item:
    """Letters stand on the baseline at their own size. Other signs are centred in their box, and no larger than it."""
    char = "𝑥" if sign.char == "x" and not glyph_set.is_writers("x") else sign.char
    (centre, extent), scale = glyph_set.ink(char), sign.em / CAPITALS
    if (char.isalnum() and not glyph_set.is_upright(char)) or char in ",.;!?":
        middle = sign.baseline + (0.5 - BASELINE) * scale
    else:
        scale = min(scale, max(float(sign.size.max()), 0.2 * sign.em) / float(extent.max()))
        middle = sign.centre[1] + (0.5 - centre[1]) * scale
    narrow = min(1, (sign.size[0] + 0.08 * sign.em) / (extent[0] * scale))
    along = sign.centre[0] + (glyph_set.advance(char) / 2 - centre[0]) * scale * narrow
    return Item(char, along * em, middle * em, scale * em / size, narrow, True)


@lru_cache(4096)
def _laid_out(formula: Formula) -> list[_Piece]:
    try:
        root = xml.parse(formula.mathml.encode())
        root.attrib = {"display": "block"}  # a hand writes fractions at full size
        _tidy(root)
        if _work(root) > MOST_WORK:
            raise OverflowError
        with _lock:
            node = zmath.Math(root, POINTS, _typeface()).node
    except (OverflowError, RecursionError) as error:
        raise InputError(Message("formula-too-large", formula=formula.text[:40])) from error
    except Exception as error:  # ziamath checks nothing, and so may raise anything
        raise InputError(Message("formula-unread", formula=formula.text)) from error
    pieces: list[_Piece] = []
    for child, (x, y) in zip(node.nodes, node.nodexy, strict=True):
        if not pieces or (child.mtag == "mo" and child.string in RELATIONS):
            pieces.append(_Piece([], x / POINTS, 0))
        pieces[-1].parts.extend(_parts(child, np.array([x, y])))
        pieces[-1] = pieces[-1]._replace(
            stop=max(pieces[-1].stop, (x + max(child.xadvance(), child.bbox.xmax)) / POINTS)
        )
    return pieces


@cache
def _typeface() -> str:
    """The name of our copy of ziamath's typeface, with fractions as close as a hand writes them."""
    typeface = zmath.loadedfonts[__name__] = _Typeface(zmath.fontname, POINTS)
    vars(typeface.math.consts).update(
        fractionNumeratorDisplayStyleShiftUp=430,
        fractionDenominatorDisplayStyleShiftDown=400,
        fractionNumDisplayStyleGapMin=110,
        fractionDenomDisplayStyleGapMin=110,
        radicalDisplayStyleVerticalGap=110,
    )
    return __name__


def _tidy(element: Element) -> None:
    """Remove needless rows, and what ziamath would stumble on."""
    for child in element:
        _tidy(child)
    element.attrib.pop("mathvariant", None)
    if element.text and not len(element):
        element.text = unicodedata.normalize("NFC", element.text)
    if element.text in tuple("×÷±∓") and element.tag != "mtext":  # these would get no spaces
        element.tag, element.attrib = "mo", dict.fromkeys(("lspace", "rspace"), "0.14em")
    if element.tag == "mtext" and not element.text:
        element.tag = "mspace"
    element[:] = [
        child[0] if child.tag == "mrow" and len(child) == 1 and child[0].tag != "mo" else child for child in element
    ]
    for before, child in zip([None, *element], element, strict=False):
        is_first = before is None or (before.tag == "mo" and (before.text or "") in f"([{{,{RELATIONS}")
        if child.tag == "mo" and child.text in tuple("−+±") and is_first:  # a number's sign
            child.attrib.update(lspace="0", rspace="0")
    if element.tag == "math" and len(element) == 1 and element[0].tag == "mrow":
        element[:] = list(element[0])
    if element.tag == "math" and element.find("mspace[@linebreak]") is not None:  # only an inner row can break
        row = Element("mrow")
        row[:], element[:] = list(element), [row]


def _work(element: Element) -> int:
    """About how many signs and pairs of signs ziamath will lay out."""
    inner = sum(map(_work, element)) + len(element.text or "")
    return 1 + (2 * inner + len(element) ** 2 // 200 if element.tag in ("mrow", "mtd", "msqrt", "mfenced") else inner)


def _parts(node: Any, origin: Floats) -> Iterator[_Sign | Floats]:
    """The signs and strokes of a node. `origin` is in ziamath's points."""
    low, high = ((origin + corner) / POINTS for corner in _corners(node))
    if getattr(node, "phantom", False):
        return
    if isinstance(node, drawable.Glyph):
        yield from _glyph_parts(node, low, high, origin[1] / POINTS)
    elif isinstance(node, drawable.HLine):
        yield (
            (origin + np.array([(0, node.lw / 2), (node.length, node.lw / 2)])) / POINTS
            if node.lw
            else np.zeros((0, 2))
        )
    elif isinstance(node, drawable.VLine):
        yield (origin + np.array([(0, 0), (0, node.height)])) / POINTS
    elif isinstance(node, drawable.Diagonal):
        yield (origin + np.array([(0, -node.height), (node.width, 0)])) / POINTS
    elif isinstance(node, drawable.Box | drawable.Ellipse):
        yield low + (high - low) * np.array([(0, 0), (0, 1), (1, 1), (1, 0), (0, 0)])
    elif node.mtag in ("msqrt", "mroot"):
        *degree, (sign, at), base, (bar, end) = zip(node.nodes, origin + np.array(node.nodexy), strict=True)
        (left, top), (right, bottom) = ((at + corner) / POINTS for corner in _corners(sign))
        em, end = sign.size / POINTS, (end[0] + bar.length) / POINTS
        tick = bottom - min(0.45 * (bottom - top), 0.6 * em)
        right, top = right - 0.1 * em, top + 0.03 * em
        yield np.array(
            [
                (left + 0.08 * em, tick + 0.08 * em),
                (left + 0.2 * em, tick),
                (left + 0.4 * em, bottom),
                (right, top),
                (end, top),
            ]
        )
        yield from (part for child in (*degree, base) for part in _parts(*child))
    else:
        children = list(zip(node.nodes, node.nodexy, strict=False))
        if node.mtag == "mfrac":  # the bar is written first
            children.insert(0, children.pop())
        parts = (part for child, place in children for part in _parts(child, origin + place))
        yield from (part for part in parts if len(part))


def _corners(node: Any) -> Floats:
    return np.array([(node.bbox.xmin, -node.bbox.ymax), (node.bbox.xmax, -node.bbox.ymin)])


def _glyph_parts(node: Any, low: Floats, high: Floats, baseline: float) -> Iterator[_Sign | Floats]:
    em, size = node.size / POINTS, high - low
    char = node.char.translate(SAME).replace("\u20d7", "→")
    if unicodedata.decomposition(char).startswith("<font>"):  # italic, bold or blackboard
        char = unicodedata.normalize("NFKC", char)
    if char.isspace() or unicodedata.category(char) == "Cf":
        return
    if node.char in ACCENTS:
        yield low + size * np.array(ACCENTS[node.char])
    elif char in "→←":  # its head stays small however long it is
        way, tail, tip = (1, low[0], high[0]) if char == "→" else (-1, high[0], low[0])
        head = np.array([(-0.16 * way, -0.1), (0, 0), (-0.16 * way, 0.1)]) * em
        yield from (np.array([(tail, middle := low[1] + size[1] / 2), (tip, middle)]), head + (tip, middle))  # noqa: RUF005
    elif size.max() > 1.15 * em and char in symbols():  # a bracket or an operator that has been stretched
        strokes = in_hand_order(char, symbols()[char].strokes)
        centre, extent = box(np.concatenate(strokes))
        scale = np.minimum(size * (0.8, 0.94) / (extent + 1e-9), size[1] / (extent[1] + 1e-9))
        yield from ((line - centre) * scale + (low + high) / 2 for line in strokes)
    else:
        yield _Sign(char, (low + high) / 2, size, baseline, em)
