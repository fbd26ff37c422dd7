import io
import string
import subprocess
import sys

import numpy as np
import ots
import pytest
import uharfbuzz as hb
from fontTools.ttLib import TTFont
from PIL import Image, ImageFont

from tests.inks import SHARED, example_image, overlap
from zihand import OutputError
from zihand.characters.charsets import Charset, characters
from zihand.ink.glyph import Glyph
from zihand.output.font_file import as_woff2, truetype
from zihand.output.names import check_family


@pytest.fixture(scope="module")
def font(example_font):
    return TTFont(example_font[1])


def glyph_of(font, char):
    return font["glyf"][font.getBestCmap()[ord(char)]]


def bar(char, height=0.5):
    return Glyph.from_strokes(char, [np.array([[0.1, height, 0.03], [0.9, height, 0.03]])])


def test_the_sanitizer_passes_it(example_font):
    assert ots.sanitize(str(example_font[1]), capture_output=True).returncode == 0


@pytest.mark.skipif(not SHARED.exists(), reason="needs the independent font checker")
def test_the_independent_checker_passes_it(example_font):
    result = subprocess.run([sys.executable, SHARED / "judge/check_font.py", example_font[1]], capture_output=True)
    assert result.returncode == 0, result.stdout


def test_every_character_is_there_and_inked(font):
    hanzi = characters(Charset.GB2312)
    assert all(glyph_of(font, char).numberOfContours for char in hanzi + string.printable[:94] + "，。、“”《》—…·")
    assert {font["hmtx"][font.getBestCmap()[ord(char)]][0] for char in hanzi + "，\u3000"} == {1000}
    assert glyph_of(font, " ").numberOfContours == 0


def test_palt_sets_hanzi_and_stops_by_their_ink(example_font):
    face = hb.Font(hb.Face(example_font[1].read_bytes()))

    def places(**features):
        (text := hb.Buffer()).add_str("日，爆a")
        text.guess_segment_properties()
        hb.shape(face, text, features)
        extents = [face.get_glyph_extents(glyph.codepoint) for glyph in text.glyph_infos]
        return [
            (at.x_advance, at.x_offset + ink.x_bearing, ink.width)
            for at, ink in zip(text.glyph_positions, extents, strict=True)
        ]

    plain, close = places(), places(palt=True)
    assert [advance for advance, _, _ in plain[:3]] == [1000] * 3
    assert close[1][0] < close[0][0] < 850 < close[2][0] and close[3] == plain[3]
    assert all(0 < left < left + width < advance for advance, left, width in close[:3])


def test_it_declares_what_word_looks_for(font):
    os2 = font["OS/2"]
    assert (os2.fsType, os2.ulCodePageRange1) == (0, 1 | 1 << 18)
    assert 59 in os2.getUnicodeRanges()
    assert font["head"].yMax <= os2.usWinAscent
    assert -font["head"].yMin <= os2.usWinDescent
    assert os2.usWinAscent + os2.usWinDescent <= 1200
    assert [str(font["name"].getName(1, 3, 1, language)) for language in (0x409, 0x804)] == ["我的字"] * 2
    assert font["name"].getDebugName(6).isascii()
    assert "ARPHIC PUBLIC LICENSE" in font["name"].getDebugName(13)
    assert "Arphic" in font["name"].getDebugName(0)


def test_our_bounds_are_those_that_fonttools_works_out(example_font):
    ours, theirs = TTFont(example_font[1]), TTFont(example_font[1])
    theirs.ensureDecompiled()
    theirs.save(io.BytesIO())
    for table in ("maxp", "hhea", "vhea"):
        assert vars(ours[table]) == vars(theirs[table])
    for bound in ("xMin", "yMin", "xMax", "yMax"):
        assert getattr(ours["head"], bound) == getattr(theirs["head"], bound)


def test_freetype_draws_a_written_character_as_written(example_font):
    mask = ImageFont.truetype(example_font[1], 300).getmask("我")
    assert overlap(np.asarray(Image.Image()._new(mask)) > 127, example_image("我") < 128) > 0.85


def test_dashes_join_and_stops_sit_low_left_or_high_right_when_vertical(font):
    dash, stop = glyph_of(font, "—"), glyph_of(font, "。")
    assert dash.xMin < 0 < 1000 < dash.xMax
    assert max(stop.xMax, stop.yMax + 120) < 500
    vertical = font["GSUB"].table.LookupList.Lookup[0].SubTable[0].mapping
    dash, stop = (font["glyf"][vertical[font.getBestCmap()[ord(char)]]] for char in "—。")
    assert dash.yMax - dash.yMin > 1000
    assert min(stop.xMin, stop.yMin + 120) > 500


def test_points_survive_packing_and_woff2():
    glyphs = [bar("𠮷"), bar("—")]
    for data in (made := truetype(glyphs, "A", False), as_woff2(made)):
        font = TTFont(io.BytesIO(data))
        (contour,), packed = glyphs[0].contours, glyph_of(font, "𠮷")
        assert np.array_equal(packed.coordinates, np.rint(contour[:, :2] * (1000, -1000) + (0, 880)))
        assert [flag & 1 for flag in packed.flags] == contour[:, 2].tolist()
    assert font.flavor == "woff2"


def test_distinct_builds_and_names_get_distinct_identities():
    def identity(family, height):
        names = TTFont(io.BytesIO(truetype([bar("—", height)], family, False)))["name"]
        return names.getDebugName(3), names.getDebugName(6)

    assert identity("甲", 0.5) == identity("甲", 0.5)
    assert identity("甲", 0.5)[0] != identity("甲", 0.6)[0]
    assert identity("甲", 0.5)[1] != identity("乙", 0.5)[1]


@pytest.mark.parametrize("family", ["", " a", "a\nb", "@字", "字" * 32])
def test_names_that_systems_would_mangle_are_refused(family):
    with pytest.raises(OutputError, match="font name"):
        check_family(family)
