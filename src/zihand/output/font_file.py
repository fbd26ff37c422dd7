"""Glyphs as a TrueType font that Word, WPS, Windows and browsers accept. docs/font-file.md gives the reasons."""

import hashlib
from collections.abc import Iterable
from datetime import UTC, datetime
from io import BytesIO

import numpy as np
from fontTools.fontBuilder import FontBuilder
from fontTools.misc.timeTools import epoch_diff
from fontTools.ttLib import newTable, woff2
from fontTools.ttLib.tables._g_l_y_f import Glyph as Record

from zihand.characters.aliases import aliases
from zihand.characters.reference import licence
from zihand.ink.glyph import Glyph
from zihand.output import vertical
from zihand.output.alternates import rotation
from zihand.output.glyf import ASCENT, DESCENT, EM, Packed, pack
from zihand.output.names import name_records
from zihand.output.proportional import proportional
from zihand.output.rhythm import Rhythm

LATIN_1, SIMPLIFIED, TRADITIONAL = 0, 18, 20  # bits of OS/2's code page range
REGULAR = 1 << 6  # of fsSelection
SMOOTH = 0x000A  # gasp: grey levels and ClearType smoothing, without grid fitting
MISSING = [
    np.array([(0.2, 0.15, 0.015), (0.8, 0.15, 0.015), (0.8, 0.85, 0.015), (0.2, 0.85, 0.015), (0.2, 0.15, 0.015)])
]


def truetype(glyphs: Iterable[Glyph], family: str, traditional: bool, rhythm: Rhythm | None = None) -> bytes:
    """A whole font file. Glyphs are packed as they come, and not kept. Hanzi that have variants have equally many.

    With a `rhythm`, it offers proportional widths.
    """
    packed = {".notdef": pack(Glyph.from_strokes("", MISSING))}
    cmap, punctuation, named = {}, {}, []
    variants: dict[str, list[str]] = {}
    for glyph in glyphs:
        name = _name(glyph.char)
        cmap[ord(glyph.char)] = name
        if glyph.variant:
            variants.setdefault(name, [name]).append(name := f"{name}.{glyph.variant}")
        packed[name] = pack(glyph)
        named.append((glyph.char, name, packed[name]))
        if glyph.char in vertical.SOURCES:
            punctuation[glyph.char] = glyph
    turned = vertical.vertical_forms(punctuation)
    packed |= {f"{_name(char)}.vert": pack(glyph) for char, glyph in turned.items()}

    builder = FontBuilder(EM, isTTF=True)
    builder.font.recalcBBoxes = False  # it would unpack every glyph
    builder.setupGlyphOrder(list(packed))
    builder.setupCharacterMap({ord(one): cmap[ord(to)] for one, to in aliases().items() if ord(to) in cmap} | cmap)
    builder.font["loca"], builder.font["glyf"] = newTable("loca"), newTable("glyf")
    builder.font["glyf"].glyphOrder = list(packed)
    builder.font["glyf"].glyphs = {name: Record(glyph.record) for name, glyph in packed.items()}
    _add_metrics(builder, packed, traditional)
    digest = hashlib.sha256(b"".join(name.encode() + glyph.record for name, glyph in packed.items())).hexdigest()[:12]
    date = datetime.fromtimestamp(builder.font["head"].created + epoch_diff, UTC).date().isoformat()
    builder.setupNameTable(name_records(family, digest, date, licence()), mac=False)
    builder.setupPost(keepGlyphNames=False, underlinePosition=-DESCENT, underlineThickness=40)
    builder.font["gasp"] = newTable("gasp")
    builder.font["gasp"].gaspRange = {0xFFFF: SMOOTH}
    rules = "".join(f"sub {_name(char)} by {_name(char)}.vert;" for char in turned)
    systems = "".join(f"languagesystem {script} dflt;" for script in ("DFLT", "hani", "latn"))
    rotating = rotation(variants, [name for name in cmap.values() if name not in variants])
    widths = proportional(named, rhythm) if rhythm else ""
    builder.addOpenTypeFeatures(f"{systems} feature vert {{ {rules} }} vert; {rotating} {widths}")
    file = BytesIO()
    builder.save(file)
    return file.getvalue()


def as_woff2(font: bytes) -> bytes:
    """The same font, compressed for the web."""
    woff2.compress(BytesIO(font), file := BytesIO())
    return file.getvalue()


def _name(char: str) -> str:
    return f"u{ord(char):04X}"


def _add_metrics(builder: FontBuilder, packed: dict[str, Packed], traditional: bool) -> None:
    inked = [glyph for glyph in packed.values() if glyph.record]
    left, bottom, right, top = np.array([glyph.bounds for glyph in inked]).T
    advances = np.array([glyph.advance for glyph in inked])
    above, below = max(ASCENT, int(top.max())), max(DESCENT, -int(bottom.min()))
    builder.updateHead(xMin=int(left.min()), yMin=int(bottom.min()), xMax=int(right.max()), yMax=int(top.max()))
    builder.setupMaxp()
    builder.font["maxp"].maxPoints = max(glyph.points for glyph in inked)
    builder.font["maxp"].maxContours = max(glyph.contours for glyph in inked)
    builder.setupHorizontalMetrics({name: (glyph.advance, glyph.bounds[0]) for name, glyph in packed.items()})
    builder.setupHorizontalHeader(
        ascent=above,
        descent=-below,
        advanceWidthMax=max(glyph.advance for glyph in packed.values()),
        minLeftSideBearing=int(left.min()),
        minRightSideBearing=int((advances - right).min()),
        xMaxExtent=int(right.max()),
    )
    builder.setupVerticalMetrics({name: (EM, ASCENT - glyph.bounds[3]) for name, glyph in packed.items()})
    builder.setupVerticalHeader(
        ascent=EM // 2,
        descent=-EM // 2,
        advanceHeightMax=EM,
        minTopSideBearing=ASCENT - int(top.max()),
        minBottomSideBearing=DESCENT + int(bottom.min()),
        yMaxExtent=ASCENT - int(bottom.min()),
        caretSlopeRun=1,
    )
    builder.setupOS2(
        version=4,
        fsType=0,
        fsSelection=REGULAR,
        achVendID="ZIHD",
        sTypoAscender=ASCENT,
        sTypoDescender=-DESCENT,
        usWinAscent=above,
        usWinDescent=below,
        sxHeight=packed.get(_name("x"), inked[0]).bounds[3],
        sCapHeight=packed.get(_name("H"), inked[0]).bounds[3],
        ulCodePageRange1=1 << LATIN_1 | 1 << SIMPLIFIED | traditional << TRADITIONAL,
        usBreakChar=ord(" "),
        ySubscriptXSize=650,
        ySubscriptYSize=650,
        ySubscriptYOffset=140,
        ySuperscriptXSize=650,
        ySuperscriptYSize=650,
        ySuperscriptYOffset=400,
        yStrikeoutSize=40,
        yStrikeoutPosition=ASCENT - EM // 2,
    )
