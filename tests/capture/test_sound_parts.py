"""A cut that is in doubt lends the parts of it that are sound, and nothing else."""

import numpy as np

from tests.inks import drawn, example_sample, printed
from zihand.api.learning import Exemplars, learn_hand
from zihand.capture.page.claims import Claim
from zihand.capture.page.graph import InkGraph
from zihand.capture.page.lines import Line
from zihand.capture.page.parting import Cut
from zihand.capture.page.soundness import sound_strokes
from zihand.capture.page.spots import unread
from zihand.characters.forms import forms_of
from zihand.engines import Look
from zihand.engines.parts.analysis import analyse
from zihand.engines.parts.library import Fragment, Library
from zihand.engines.parts.targets import Targets
from zihand.formats import hand
from zihand.formats.entries import PARTLY_UNCLEAR, Entry, Hand
from zihand.ink.sample import Sample

WATER = 0, 1, 2  # the strokes of 氵


def test_a_part_that_runs_into_a_neighbour_is_not_sound():
    tie = [(printed("河")[3][-1]), (1.0, printed("河")[3][-1][1])]
    graph = InkGraph(1 - drawn([*printed("河"), tie], 4, 100) / np.float32(255), 2)
    spot = unread(Line(np.array([0.0, 50]), np.array([25.0, 25])), 25, "河")
    cut = Cut(Claim(spot, graph, False, 40), np.flatnonzero(graph.points[:, 0] < 46), [])
    assert sound_strokes(graph, cut) == WATER


def test_only_the_sound_strokes_of_a_fragment_are_used():
    fits, river = [analyse(example_sample(char)).fit for char in "中国人"], analyse(_river()).fit
    library = Library(fits, [Fragment(river, np.isin(np.arange(8), WATER))])
    used = library.cover(Targets.of(forms := forms_of("河")), forms.anchors, [np.random.default_rng(0)], [[]]).written
    assert {*library.stock.numbers[used[library.stock.owners[used] == len(fits)]]} == {*WATER}


def test_a_hand_keeps_the_sound_strokes_and_composes_with_them():
    entries = [
        *(Entry(example_sample(char)) for char in "中国人"),
        Entry(_river(), PARTLY_UNCLEAR, sound_strokes=WATER),
    ]
    held: Hand = hand.decode(hand.encode(entries))
    engine = learn_hand(held, Exemplars(), Look(), [], None)
    assert "河" not in engine.written
    engine.draw("泪")
    assert "河" in str(engine.proofs["泪"])


def _river():
    return Sample.from_image("河", drawn(printed("河")))
