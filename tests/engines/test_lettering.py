"""Letters, digits and signs: all that people type, in one hand."""

import string
from dataclasses import replace
from io import BytesIO

import cv2
import numpy as np
import pytest
from fontTools.ttLib import TTFont

from tests.inks import filled
from zihand.characters.drawings import drawings
from zihand.characters.repertoire import gb2312_symbols, lettered
from zihand.characters.symbols import symbols
from zihand.engines.letter_style import letter_style
from zihand.engines.lettering import Lettering
from zihand.engines.parts.exemplar import Exemplar
from zihand.ink.curves import box
from zihand.ink.glyph import Glyph
from zihand.output.font_file import truetype
from zihand.recognition.recognizer import Recognizer

LETTERS = string.digits + string.ascii_letters


def drawn(char, pen=0.02, seed=0):
    return Lettering([], np.eye(2), pen, 1).draw(char, np.random.default_rng(seed))


def written(char, form=0, lean=0.0, size=1.0, pen=0.02):
    linear = size * np.array([(1, 0), (-lean, 1)])
    lines = (line @ linear + (0.3, 0) for line in drawings(char)[form].strokes)
    return Glyph.from_strokes(char, [np.insert(line, 2, pen, axis=1) for line in lines])


def pieces_and_holes(*glyphs):
    """Of the glyphs set in a row."""
    starts = np.cumsum([0, *(glyph.advance for glyph in glyphs)])
    picture = np.zeros((300, int(200 * starts[-1]) + 100), np.uint8)
    for glyph, start in zip(glyphs, starts, strict=False):
        outline = [np.rint((one[:, :2] + (start, 0)) * 200 + 40).astype(np.int32) for one in glyph.contours]
        picture |= cv2.fillPoly(np.zeros_like(picture), outline, 1)
    return cv2.connectedComponents(picture)[0] - 1, cv2.connectedComponents(1 - picture, connectivity=4)[0] - 2


def pen_of(glyph):
    return np.median(np.concatenate(glyph.strokes)[:, 2])


def test_every_symbol_has_ink_that_keeps_to_its_line():
    assert len(set(gb2312_symbols())) == 682
    assert {*gb2312_symbols(), *"℃¥㎡⸺²³–•✓⑪⑳ńňǹ", *map(chr, range(0xA0, 0x100))} <= lettered()
    lettering, rng = Lettering([], np.eye(2), 0.04, 1), np.random.default_rng(0)
    for char in sorted(lettered()):
        glyph = lettering.draw(char, rng)
        assert (glyph.char, bool(glyph.contours)) == (char, not char.isspace())
        if glyph.contours:
            x, y, _ = np.concatenate(glyph.contours).T
            assert y.min() > -0.05 and y.max() < 1.101 and x.min() > -0.13 and x.max() < glyph.advance + 0.13, char


def test_no_shape_is_hersheys():
    own = "!\"',-.:;?[]^`{}~_"
    assert all(drawings(char)[0] is not symbols()[char] for char in {*LETTERS, *string.punctuation} - {*own})


@pytest.mark.parametrize("form", [0, -1])
def test_the_drawings_are_read_as_their_letters(form):
    """By a recognizer that was not trained on them. Size alone tells c from C."""
    for chars, charset in (string.digits, "digits"), (string.ascii_letters, "letters"):
        reader = Recognizer(charset=charset)
        read = {char: "".join(reader.recognize(drawings(char)[form].strokes, 3).candidates) for char in chars}
        assert sum(char.lower() not in answers.lower() for char, answers in read.items()) <= len(chars) // 20


@pytest.mark.parametrize("run", ["———", "―—⸺⸻─", "___", "＿＿", "┌┬─┐"])
def test_a_run_of_dashes_joins(taught, run):
    engine = taught()
    assert pieces_and_holes(*(engine.draw(char, variant) for variant, char in enumerate(run))) == (1, 0)


@pytest.mark.parametrize("pen", [0.006, 0.04])
def test_solid_shapes_are_solid_and_loops_stay_open(pen):
    assert {pieces_and_holes(drawn(char, pen)) for char in "★●◆■▲♥"} == {(1, 0)}
    holes = {"e": 1, "8": 2, "B": 2, "。": 1, "°": 1, "%": 2, "△": 1}
    assert {char: pieces_and_holes(drawn(char, pen))[1] for char in holes} == holes


@pytest.mark.parametrize("pen", [0.01, 0.04])
def test_marks_stand_clear_of_their_letters(pen):
    pieces = {"ā": 2, "í": 2, "ǐ": 2, "ü": 3, "ǚ": 4, "É": 2, "ñ": 2, "ǹ": 2, "ç": 1}
    assert {char: pieces_and_holes(drawn(char, pen))[0] for char in pieces} == pieces


def test_an_accented_letter_is_the_writers_own(taught):
    engine = taught()
    for char, shape in ("a", "z"), ("i", "i"), ("2", "7"):
        engine.learn(Exemplar(replace(written(shape), char=char), None))
    for char, base, count in ("ǎ", "a", 2), ("а", "a", 1), ("ａ", "a", 1), ("ī", "i", 2), ("②", "2", 2):
        own, strokes = engine.draw(base).strokes[0][:, :2], engine.draw(char).strokes
        assert len(strokes) == count
        assert (
            np.corrcoef((own - own.mean(0)).ravel(), (strokes[0][:, :2] - strokes[0][:, :2].mean(0)).ravel())[0, 1]
            > 0.999
        )


@pytest.mark.parametrize(("form", "lean", "size"), [(0, 0.0, 1.0), (-1, 0.3, 0.87)])
def test_the_style_follows_the_letters_that_were_written(form, lean, size):
    style = letter_style([], np.eye(2), [written(char, form, lean, size) for char in "0234579abdeghlnyABDR"], 1)
    assert style.haste == pytest.approx(-form, abs=0.1)
    assert style.lean == pytest.approx(lean, abs=0.04)
    assert style.sizes == pytest.approx([size] * 3, abs=0.02)
    assert style.form("k") is drawings("k")[form]


def test_with_no_letters_the_style_follows_the_hanzi(exemplars):
    fits = [one.fit for one in exemplars]
    joined = [replace(fit, joins=tuple((0, 0, line) for line in fit.strokes)) for fit in fits]
    neat = letter_style([replace(fit, joins=()) for fit in fits], np.eye(2), [], 1)
    quick = letter_style(joined, np.eye(2), [], 1)
    assert (neat.haste, quick.haste) == (0, 1)


def test_a_letter_is_never_written_twice_alike():
    sizes = np.array([box(np.concatenate(drawn("0", seed=seed).strokes))[1] for seed in range(12)])
    assert (sizes.std(0) / sizes.mean(0) > 0.01).all() and (sizes.std(0) / sizes.mean(0) < 0.08).all()


@pytest.mark.parametrize("weight", [1, 1.6])
def test_written_letters_match_the_hanzi_and_lose_their_specks(taught, weight):
    engine, speck = taught(weight=weight), np.array([(0.5, 0.95, 0.005), (0.53, 0.96, 0.005)])
    for char, pen in ("8", 0.008), ("B", 0.035), ("e", 0.015):
        engine.learn(
            Exemplar(Glyph.from_strokes(char, [*written(char, pen=pen).strokes, speck * (1, 1, pen * 60)]), None)
        )
    hanzi = np.median([pen_of(engine.draw(char)) for char in "想起道样种新间得"])
    assert [pen_of(engine.draw(char)) / hanzi for char in "8Bek7"] == pytest.approx([1.06] * 5, abs=0.12)
    assert [pieces_and_holes(engine.draw(char)) for char in "8Be"] == [(1, 2), (1, 2), (1, 1)]


def test_radicals_and_compatibility_forms_are_their_hanzi(taught):
    engine, pairs = taught(), {"\u2f00": "一", "\u2ed3": "长", "\u2f3e": "户", "\uf967": "不"}
    cmap = TTFont(BytesIO(truetype(map(engine.draw, [*pairs.values(), "。", "（"]), "A", False))).getBestCmap()
    for alias, hanzi in pairs.items():
        assert cmap[ord(alias)] == cmap[ord(hanzi)]
        assert np.array_equal(filled(engine.draw(alias).contours), filled(engine.draw(hanzi).contours))
    assert ord("\u2f06") not in cmap
