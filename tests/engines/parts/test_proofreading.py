"""Composed characters are right: look-alikes stay apart, faults are found, and any decomposition can be drawn."""

from collections import Counter
from heapq import nlargest

import numpy as np
import pytest

import zihand
from tests.inks import drawn, filled, printed
from zihand import Sample
from zihand.characters.charsets import Charset, characters
from zihand.characters.forms import form_of, has_form
from zihand.characters.reference import reference
from zihand.engines.parts import PartsEngine, composer
from zihand.engines.parts.analysis import analyse
from zihand.engines.parts.proof import Method
from zihand.engines.parts.proofread import Verdicts
from zihand.ink.curves import length
from zihand.recognition.margin import reading_margin


def test_look_alikes_are_each_read_as_themselves(taught):
    engine, reader = taught(), zihand.Recognizer()
    for char in "土士未末己已巳人入八日曰天夭刀力":
        image = np.where(filled(engine.draw(char).contours, 160), 0, 255).astype(np.uint8)
        assert reader.recognize(Sample.from_image(None, image)).candidates[0] == char


def test_most_characters_pass_with_the_writers_own_parts(taught, exemplars):
    engine, written = taught(), {exemplar.glyph.char for exemplar in exemplars}
    drawn = [engine.draw(char).char for char in characters(Charset.GB2312)[::40] if char not in written]
    proofs = [engine.proofs[char] for char in drawn]
    assert Counter(proof.method for proof in proofs)[Method.PLAIN] < 0.03 * len(proofs)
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
    left = [*margins, -9]

    def proofread(chars, drafts, targets, expected, pieces, standards):
        return Verdicts(np.zeros(1), np.array([left.pop(0)]), [""], np.zeros(1, bool), np.zeros((len(pieces), 1)))

    monkeypatch.setattr(composer, "proofread", proofread)
    (engine := taught()).draw(char)
    assert (left, engine.proofs[char].method) == ([-9], method)


def test_a_glyph_is_the_same_in_any_batch(taught):
    wanted = [(char, variant) for char in characters(Charset.GB2312)[::50] + "一的a玥" for variant in (0, 1)]
    together, apart = taught(), taught()
    for glyph, one in zip(together.draw_batch(wanted), wanted, strict=True):
        assert np.array_equal(np.concatenate(glyph.contours), np.concatenate(apart.draw(*one).contours)), one
    assert together.proofs == apart.proofs
    assert len({proof.method for proof in together.proofs.values()}) > 1


def test_a_traditional_form_is_no_misreading():
    lines = [np.insert(median, 2, 1, axis=1) for median in form_of("內").medians]
    assert reading_margin("内", lines)[1] != "內"
    assert reading_margin("肉", lines)[1] in "內内"
