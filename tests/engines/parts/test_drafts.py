"""The steps of composing, each on strokes that are made to test it: warping, smoothing, mending and finding faults."""

import numba
import numpy as np
import pytest

from zihand.characters.contacts import printed_meetings
from zihand.characters.forms import form_of, forms_of
from zihand.engines.parts.draft import Drafts
from zihand.engines.parts.library import Cover
from zihand.engines.parts.mend import mend
from zihand.engines.parts.proofread import ASTRAY, Standards, proofread
from zihand.engines.parts.smoothing import ease_in_place, heal
from zihand.engines.parts.stock import Stock
from zihand.engines.parts.targets import Targets
from zihand.engines.parts.tuning import SIMPLE_STROKES
from zihand.engines.parts.warp import bendings, warp
from zihand.fitting.fit import Fit
from zihand.ink.curves import spaced
from zihand.numeric import runs_of, starts_of


def strokes_of(char):
    return [np.insert(spaced(median, 0.018), 2, 1, axis=1) for median in form_of(char).medians]


def drafted(strokes, joins=()):
    """A batch of one character. Joins are (first, second, line)."""
    lines = [*((at, at, line) for at, line in enumerate(strokes)), *joins]
    starts = starts_of([len(line) for *_, line in lines])
    points = np.concatenate([*(line for *_, line in lines), np.zeros((2000, 3))])
    table = np.column_stack([starts[:-1], starts[1:], [line[:2] for line in lines]])
    return Drafts(points, starts[-1:], table[None], np.array([len(lines)]))


def faults(char, strokes, joins=(), strict=False):
    """Of strokes that are meant as `char`, each a piece of its own."""
    forms, drafts = forms_of(char), drafted(strokes, joins)
    asked = Standards(np.zeros(1), np.full(1, ASTRAY), np.array([strict]), forms.counts <= SIMPLE_STROKES)
    verdicts = proofread(char, drafts, Targets.of(forms), forms.anchors, np.arange(len(strokes)), asked)
    return set(map(str, verdicts.faults(0, slice(None))))


def mended(char, strokes):
    forms, drafts, numbers = forms_of(char), drafted(strokes), np.arange(len(strokes))
    stock = Stock.of([Fit(char, tuple(strokes), (), forms.anchors, 0.0 * numbers, 1.0, 1, None)], forms)
    mend(drafts, Targets.of(forms), Cover(numbers, numbers, numbers, 0.0 * numbers), stock, np.ones(1, bool))
    return [drafts.points[start:stop] for start, stop, *_ in drafts.lines[0]]


def tails(strokes):
    points = np.concatenate(strokes)[:, :2].copy()
    return printed_meetings(points, starts_of(list(map(len, strokes))), np.array([0, len(strokes)])).tails


def from_python(inner):
    return numba.njit(lambda *arguments: inner(*arguments))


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
    assert faults(char, strokes_of(char)) == set()
    assert fault in faults(char, strokes_of(like))


def test_a_lost_and_a_stray_stroke_are_faults():
    right = strokes_of("湘")
    assert "a stroke is lost" in faults("湘", [*right[:9], right[10] + 0.005, *right[10:]])
    assert "it has a stray stroke" in faults("湘", right, [(4, 4, right[4] + (0.1, 0, 0))])


def test_a_stroke_that_misses_the_one_that_it_should_stop_at_is_a_fault():
    right = strokes_of("夭")
    assert "a stroke stops short of another" in faults("夭", [*right[:2], right[2][7:], right[3]]) - faults("夭", right)


def test_only_a_strict_standard_minds_strokes_that_run_together():
    right = strokes_of("应")
    touching = [*right[:3], right[4] - (0.02, 0, 0), *right[4:]]
    for strokes, strict, found in ((touching, True, True), (touching, False, False), (right, True, False)):
        assert ("two strokes run together" in faults("应", strokes, strict=strict)) == found


def test_mending_makes_a_stroke_stop_or_run_through():
    stopped, through = (tails(mended(char, strokes_of(like)))[1, 0, 0] for char, like in ("刀力", "力刀"))
    assert stopped < 0.045 < 0.06 < through


def test_mending_makes_a_flat_leftward_stroke_fall():
    level = strokes_of("千")
    level[0][:, 1] = 0.2
    (across, down, _), *_ = np.diff(mended("千", level)[0][[0, -1]], axis=0)
    assert down > -0.4 * across > 0


def test_a_stroke_loses_its_hairlines_but_keeps_its_taper_and_corner():
    raw = np.insert(spaced(np.array([(0, 0), (0.5, 0), (0.5, 0.5)]), 0.018), 2, 0.03, axis=1)
    raw[10:14, 2], raw[-8:, 2] = 0.003, np.linspace(0.03, 0.004, 8)
    raw[20, 1] += 0.008
    ease = heal(raw, np.array([0, len(raw)]), np.array([0.03]))
    from_python(ease_in_place)(neat := raw.copy(), ease, 1.0)
    for one in (raw, neat):
        assert one[:-8, 2].min() > 0.015 > 0.005 > one[-1, 2]
        assert np.linalg.norm(one[:, :2] - (0.5, 0), axis=1).min() < 0.015
    assert neat[20, 1] < raw[20, 1] / 3


@pytest.mark.parametrize("char", ["犇", "屘"])
def test_the_halves_of_an_assembled_character_do_not_cross(char):
    one, other = form_of(char).split()
    shorter = np.nan_to_num(tails(strokes_of(char)).min(2))
    assert np.minimum(shorter, shorter.T)[np.ix_(one, other)].max() < 0.02


def test_a_join_and_a_contact_hold_while_strokes_move_apart():
    printed = form_of("丁").anchors
    top, stem = (np.insert(spaced(line, 0.018), 2, 0.02, axis=1) for line in printed)
    stem[:, 1] -= np.linalg.norm(top[:, :2] - stem[0, :2], axis=1).min() * np.linspace(1, 0, len(stem))
    join = np.linspace(top[-1], stem[0], 12)
    expected = printed + np.array([(0, -0.05), (0.04, 0.05)])[:, None]
    points, starts = np.concatenate([top, stem, join]), starts_of([len(top), len(stem), len(join)])
    from_python(warp)(points, starts, np.array([printed, printed, expected, printed]), 2, 0.02, *bendings(np.zeros(1)))
    top, stem, join = runs_of(points, starts)
    assert np.abs(join[[0, -1], :2] - (top[-1, :2], stem[0, :2])).max() < 0.015
    assert np.linalg.norm(top[:, :2] - stem[0, :2], axis=1).min() < 0.02
    assert stem[-1, 1] - top[0, 1] > printed[1, -1, 1] - printed[0, 0, 1] + 0.06
    assert np.concatenate([top, stem, join])[:, 2] == pytest.approx(1)
