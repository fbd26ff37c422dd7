"""Hanzi that have no reference strokes, the order of those that have, and the default font's reach."""

from pathlib import Path

import numpy as np
import pytest

from zihand.api.engines import Learnt
from zihand.api.fonts import _asked
from zihand.characters.assembly import afresh, assemble, is_doubtful
from zihand.characters.charsets import Charset, characters
from zihand.characters.reference import reference
from zihand.engines.parts import PartsEngine
from zihand.ink.curves import box


def halves(character):
    return [box(character.anchors[list(half)]) for half in character.split()]


def test_a_letter_with_dates_prices_units_pinyin_and_names_has_no_box():
    text, engine = Path(__file__).with_name("letter.txt").read_text("utf-8").replace("\n", ""), PartsEngine()
    assert len(text) >= 500
    in_font = _asked(None, False, "", Learnt(engine, "", ""))
    assert [char for char in text if char not in in_font or not engine.can_draw(char)] == []


def test_every_standard_hanzi_has_a_form_that_keeps_to_its_cell():
    chars = [char for char in characters(Charset.STANDARD) if char not in reference()]
    for char in chars:
        anchors = assemble(char).anchors
        assert anchors.min() > -0.01 and anchors.max() < 1.01 and box(anchors)[1].max() > 0.55, char
    assert sum(map(is_doubtful, chars)) < 0.02 * len(chars)


@pytest.mark.parametrize(("char", "count"), [("摂", 13), ("娯", 10), ("悪", 11), ("焔", 11), ("犇", 12), ("𠮷", 6)])
def test_no_stroke_is_lost_or_added(char, count):
    assert len(assemble(char).medians) == count
    assert not is_doubtful(char)


@pytest.mark.parametrize(("char", "models"), [("犇", "森"), ("骉", "晶鑫"), ("玥", "钥玩"), ("啰", "哆"), ("昇", "显")])
def test_parts_are_proportioned_as_in_real_characters(char, models):
    real = np.mean([halves(reference()[model]) for model in models], 0)
    assert np.array(halves(assemble(char))) == pytest.approx(real, abs=0.13)


def test_what_ships_ready_made_is_what_the_rules_make():
    for char in [char for char in characters(Charset.STANDARD) if char not in reference()][::60]:
        fresh = afresh(char)
        assert assemble(char).anchors == pytest.approx(fresh.character.anchors, abs=0.005)
        assert (assemble(char).parts, is_doubtful(char)) == (fresh.character.parts, fresh.is_guess)


def test_a_guess_is_flagged():
    assert is_doubtful("衠")  # 真 lies within 行, and the decomposition only says that they interlock
    assert not is_doubtful("衡")


@pytest.mark.parametrize(
    ("char", "part", "model"),
    [("翰", "羽", "翎"), ("瀚", "羽", "翎"), ("肠", "𠃓", "场"), ("毂", "殳", "般"), ("陧", "土", "坚")],
)
def test_a_part_is_written_in_the_same_order_everywhere(char, part, model):
    def shape(character):
        anchors = character.anchors[list(next(one for one in character.parts if one.name == part).strokes)]
        centre, size = box(anchors)
        return (anchors - centre) / size

    apart = np.linalg.norm(shape(reference()[char])[:, None] - shape(reference()[model]), axis=3).mean(2)
    assert apart.argmin(1).tolist() == list(range(len(apart)))
