"""The layout learns a made-up writer's habits."""

import numpy as np
import pytest

import zihand
from zihand.characters.forms import form_of, forms_of
from zihand.engines.parts import layout
from zihand.fitting.fit import Fit
from zihand.ink.curves import box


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
    slanted, moves = learnt(narrowed_if_stacked).expect(forms_of(chars := "湘楷诸蕉窑萝"))
    written = np.concatenate(list(map(narrowed_if_stacked, chars)))
    assert np.abs(slanted + moves - written).mean() < 2 / 3 * np.abs(slanted - written).mean()
