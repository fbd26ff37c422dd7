"""The layout learns a made-up writer's habits, and a piece keeps its contacts on its way into place."""

import numpy as np
import pytest

import zihand
from zihand.characters.forms import form_of
from zihand.engines.parts import layout
from zihand.engines.parts.warp import warped
from zihand.fitting.fit import Fit
from zihand.ink.curves import box, spaced


def narrowed_if_stacked(char):
    """The anchors of a writer who widens what lies side by side, and narrows the rest."""
    character = form_of(char)
    across, down = np.ptp([box(character.anchors[list(half)])[0] for half in character.split()], axis=0)
    return (character.anchors - 0.5) * ((1.15, 0.87) if across > down else (0.87, 1.15)) + 0.5


def learnt(habit):
    anchors = {char: habit(char) for char in zihand.characters_to_write(150)}
    return layout.Layout([Fit(char, (), (), one, np.zeros(len(one)), 0.02, 1, None) for char, one in anchors.items()])


@pytest.mark.parametrize("most_strokes", [layout.MOST_STROKES, 500])
def test_proportions_that_follow_the_structure_carry_over(most_strokes, monkeypatch):
    monkeypatch.setattr(layout, "MOST_STROKES", most_strokes)
    writer = learnt(narrowed_if_stacked)

    def error(boldness):
        return sum(np.abs(writer.expect(form_of(c), boldness) - narrowed_if_stacked(c)).mean() for c in "湘楷诸蕉窑萝")

    assert error(1) < 2 / 3 * error(0)


def test_a_join_and_a_contact_hold_while_strokes_move_apart():
    printed = form_of("丁").anchors
    top, stem = (np.insert(spaced(line, 0.018), 2, 0.02, axis=1) for line in printed)
    stem[:, 1] -= np.linalg.norm(top[:, :2] - stem[0, :2], axis=1).min() * np.linspace(1, 0, len(stem))
    join = np.linspace(top[-1], stem[0], 12)
    expected = printed + np.array([(0, -0.05), (0.04, 0.05)])[:, None]
    top, stem, join = warped([top, stem, join], printed, printed, expected, printed, 0.02, 0.0)
    assert np.abs(join[[0, -1], :2] - (top[-1, :2], stem[0, :2])).max() < 0.015
    assert np.linalg.norm(top[:, :2] - stem[0, :2], axis=1).min() < 0.02
    assert stem[-1, 1] - top[0, 1] > printed[1, -1, 1] - printed[0, 0, 1] + 0.06
    assert np.concatenate([top, stem, join])[:, 2] == pytest.approx(1)
