"""Composed characters are right: look-alikes stay apart, faults are found, and any decomposition can be drawn."""

from collections import Counter
from heapq import nlargest
from unittest.mock import Mock

import numpy as np
import pytest

import zihand
from tests.inks import drawn, filled, printed
from zihand import Sample
from zihand.characters.charsets import Charset, characters
from zihand.characters.contacts import meetings
from zihand.characters.forms import form_of, has_form
from zihand.characters.reference import reference
from zihand.engines.parts import PartsEngine, composer
from zihand.engines.parts.analysis import analyse
from zihand.engines.parts.draft import Draft
from zihand.engines.parts.library import Piece
from zihand.engines.parts.mend import mended
from zihand.engines.parts.proof import Method
from zihand.engines.parts.proofread import ASTRAY, Standard, faults_of
from zihand.engines.parts.smoothing import smoothed
from zihand.ink.curves import length, spaced
from zihand.recognition.margin import reading_margin


def draft(char, like=None):
    """A draft of `char` that has the reference strokes of `like`, each a piece of its own."""
    strokes = [np.insert(spaced(median, 0.018), 2, 1, axis=1) for median in form_of(like or char).medians]
    pieces = [Piece(np.array([s]), None, np.array([s]), 0, 0) for s in range(len(strokes))]
    return Draft(form_of(char), form_of(char).anchors, strokes, [], pieces, np.arange(len(strokes)))


def faults(one):
    return {fault.name for fault in faults_of(one, Standard(0, ASTRAY, False))[0]}


def test_look_alikes_are_each_read_as_themselves(taught):
    engine, reader = taught(), zihand.Recognizer()
    for char in "土士未末己已巳人入八日曰天夭刀力":
        image = np.where(filled(engine.draw(char).contours, 160), 0, 255).astype(np.uint8)
        assert reader.recognize(Sample.from_image(None, image)).candidates[0] == char


@pytest.mark.parametrize(
    ("char", "like", "fault"),
    [
        ("土", "士", "the wrong stroke is the longer"),
        ("未", "末", "it reads as 末"),
        ("天", "夭", "a stroke runs the wrong way"),
        ("几", "儿", "a stroke is out of shape"),
        ("十", "八", "two strokes fail to cross"),
        ("八", "十", "two strokes cross that should not"),
    ],
)
def test_another_characters_strokes_are_faults(char, like, fault):
    assert faults(draft(char)) == set()
    assert fault in faults(draft(char, like))


def test_a_lost_and_a_stray_stroke_are_faults():
    right = draft("湘")
    lost = right._replace(strokes=[*right.strokes[:9], right.strokes[10] + 0.005, *right.strokes[10:]])
    assert "a stroke is lost" in faults(lost)
    assert "it has a stray stroke" in faults(right._replace(joins=[(4, 4, right.strokes[4] + (0.1, 0, 0))]))


def test_mending_makes_a_stroke_stop_or_run_through():
    tails = [meetings(mended(draft(char, like)).strokes).tails[1, 0, 0] for char, like in ("刀力", "力刀")]
    assert tails[0] < 0.045 < 0.06 < tails[1]


def test_most_characters_pass_with_the_writers_own_parts(taught, exemplars):
    engine, written = taught(), {exemplar.glyph.char for exemplar in exemplars}
    drawn = [engine.draw(char).char for char in characters(Charset.GB2312)[::40] if char not in written]
    proofs = [engine.proofs[char] for char in drawn]
    assert Counter(proof.method for proof in proofs)[Method.PLAIN] < 0.1 * len(proofs)
    assert sum(bool(proof.faults) for proof in proofs) < 0.05 * len(proofs)
    used = {origin.sample for proof in proofs for origin in proof.origins}
    assert used <= written and len(used) > 0.8 * len(written)


def test_a_joined_up_hand_stays_so_until_it_is_asked_to_be_neat():
    chars = zihand.characters_to_write(40)
    exemplars = [analyse(Sample.from_strokes(char, [np.concatenate(printed(char))])) for char in chars]
    lifts = []
    for neatness in (0, 1):
        engine = PartsEngine(neatness=neatness)
        for exemplar in exemplars:
            engine.learn(exemplar)
        lifts.append(
            sum(len(engine.draw(char).strokes) for char in "湘赢碧蕉蹈")
            / sum(len(form_of(c).medians) for c in "湘赢碧蕉蹈")
        )
    assert lifts[0] < 0.5 < 0.8 < lifts[1]


def test_weight_changes_written_and_composed_glyphs_alike(taught, exemplars):
    usual, heavy = taught(), taught(weight=1.4)
    for char in (exemplars[1].glyph.char, "永", "a"):
        assert 1.15 < filled(heavy.draw(char).contours).sum() / filled(usual.draw(char).contours).sum() < 1.55


def test_a_trace_keeps_its_own_order_and_pressure():
    across, down = np.linspace((0, 50, 0.1), (100, 50, 1), 9), np.linspace((50, 0, 0.5), (50, 100, 0.5), 9)
    first, second = analyse(Sample.from_strokes("十", [down, across], pressure=True)).glyph.strokes
    assert np.ptp(first[:, 0]) < 0.01
    assert second[-1, 2] > 2.5 * second[0, 2]


def test_names_and_all_of_big5_have_forms():
    assert all(map(has_form, "玥珺旻赟〇" + characters(Charset.BIG5)))
    assert not any(map(has_form, "aあ\U00031350"))
    assert [len(form_of(char).medians) for char in "玥珺旻赟〇"] == [8, 11, 8, 16, 1]
    assert sum(map(length, form_of("〇").medians)) > 1.8
    reader = zihand.Recognizer()
    left, right = (
        [printed_line for at, printed_line in enumerate(form_of("玥").medians) if at in half]
        for half in form_of("玥").split()
    )
    assert "王" in reader.recognize(left, 3).candidates
    assert reader.recognize(Sample.from_image(None, drawn(right))).candidates[0] == "月"
    assert np.concatenate(left)[:, 0].mean() < np.concatenate(right)[:, 0].mean() - 0.25


def test_the_commonest_characters_try_other_parts_until_they_read_clearly(taught, monkeypatch):
    engine = taught()
    chars = nlargest(120, sorted({*characters(Charset.GB2312_1)} - {*engine.written}), key=reference().frequency)

    def margins(chars):
        return np.array([reading_margin(char, engine.draw(char).strokes)[0] for char in chars])

    with monkeypatch.context() as patch:
        patch.setattr(composer, "CLARITY", 0)
        unclear = {char: margin for char, margin in zip(chars, margins(chars), strict=True) if margin > -4}
    gains = np.array([*unclear.values()]) - margins(unclear)
    assert gains.min() > -0.1
    assert (gains > 0.3).sum() >= 3


@pytest.mark.parametrize(
    ("char", "margins", "method"),
    [
        ("还", [-5], Method.WRITTEN_PARTS),  # clear at once
        ("还", [-1, -3.8, -5], Method.OTHER_PARTS),
        ("还", [-1, 0, 0, -3], Method.OTHER_PARTS),  # never clear, so the clearest
        ("还", [-1, 0, 0, 0], Method.WRITTEN_PARTS),
        ("湘", [-1], Method.WRITTEN_PARTS),  # not common, so passing is enough
    ],
)
def test_the_search_for_a_clear_reading_stops_when_it_should(taught, monkeypatch, char, margins, method):
    reading = Mock(side_effect=[([], margin) for margin in [*margins, -9]])
    monkeypatch.setattr(composer, "faults_of", reading)
    (engine := taught()).draw(char)
    assert (reading.call_count, engine.proofs[char].method) == (len(margins), method)


def test_a_stroke_that_misses_the_one_that_it_should_stop_at_is_a_fault():
    right = draft("夭")
    lowered = right._replace(strokes=[*right.strokes[:2], right.strokes[2][7:], right.strokes[3]])
    assert "a stroke stops short of another" in faults(lowered) - faults(right)


def test_only_a_strict_standard_minds_strokes_that_run_together():
    right = draft("应")
    touching = right._replace(strokes=[*right.strokes[:3], right.strokes[4] - (0.02, 0, 0), *right.strokes[4:]])
    for one, strict, found in ((touching, True, True), (touching, False, False), (right, True, False)):
        names = {fault.name for fault in faults_of(one, Standard(0, ASTRAY, strict))[0]}
        assert ("two strokes run together" in names) == found


def test_mending_makes_a_flat_leftward_stroke_fall():
    level = draft("千")
    level.strokes[0][:, 1] = 0.2
    (across, down, _), *_ = np.diff(mended(level).strokes[0][[0, -1]], axis=0)
    assert down > -0.4 * across > 0


def test_a_stroke_loses_its_hairlines_but_keeps_its_taper_and_corner():
    line = np.insert(spaced(np.array([(0, 0), (0.5, 0), (0.5, 0.5)]), 0.018), 2, 0.03, axis=1)
    line[10:14, 2], line[-8:, 2] = 0.003, np.linspace(0.03, 0.004, 8)
    line[20, 1] += 0.008
    raw, neat = smoothed(line, 0.03, 0.0), smoothed(line, 0.03, 1.0)
    for one in (raw, neat):
        assert one[:-8, 2].min() > 0.015 > 0.005 > one[-1, 2]
        assert np.linalg.norm(one[:, :2] - (0.5, 0), axis=1).min() < 0.015
    assert neat[20, 1] < raw[20, 1] / 3


@pytest.mark.parametrize("char", ["犇", "屘"])
def test_the_halves_of_an_assembled_character_do_not_cross(char):
    one, other = form_of(char).split()
    assert meetings(draft(char).strokes).crossings[np.ix_(one, other)].max() < 0.02
