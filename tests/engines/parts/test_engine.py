import subprocess

import numpy as np
import pytest
from numba import typeof
from scipy.spatial import KDTree

import zihand
from tests.inks import drawn, example_image, filled, overlap, printed, thumbnail
from zihand import InputError, Sample
from zihand.characters.reference import reference
from zihand.characters.symbols import symbols
from zihand.cli.first_run import PRECOMPILE
from zihand.engines.parts import PartsEngine, precompile
from zihand.engines.parts.analysis import analyse
from zihand.ink.curves import box, length
from zihand.ink.glyph import Glyph
from zihand.ink.variants import as_variant


def same(one, other):
    return len(one.contours) == len(other.contours) and all(
        map(np.array_equal, one.contours, other.contours, strict=True)
    )


def writer(lean, width):
    engine = PartsEngine()
    for char in zihand.characters_to_write(20):
        engine.learn(analyse(Sample.from_image(char, drawn(printed(char, lean), width))))
    return engine


def with_written(engine, char, image):
    engine.learn(analyse(Sample.from_image(char, image)))
    return engine.draw(char)


def test_a_written_character_appears_as_written(taught, exemplars):
    engine = taught()
    chars = [exemplar.glyph.char for exemplar in exemplars[:10]]
    overlaps = [overlap(filled(engine.draw(char).contours), example_image(char) < 128) for char in chars]
    assert np.median(overlaps) > 0.85
    assert min(overlaps) > 0.75  # one that was too heavy or light is redrawn


def test_composed_characters_are_near_those_that_the_writer_wrote(taught):
    engine, unseen = taught(), zihand.characters_to_write(90)[60:]
    real = [example_image(char) < 128 for char in unseen]
    made = [filled(engine.draw(char).contours) for char in unseen]
    nearest = [np.argmax([overlap(glyph, image) for image in real]) for glyph in made]
    assert np.mean(nearest == np.arange(len(unseen))) > 0.7


def test_composed_characters_are_nearer_to_the_writers_than_print_is(taught):
    engine, unseen = taught(), zihand.characters_to_write(200)[60:]
    real = [thumbnail(example_image(char) < 128) for char in unseen]

    def matched(masks):
        nearest = np.corrcoef(list(map(thumbnail, masks)), real)[: len(real), len(real) :].argmax(1)
        return np.mean(nearest == np.arange(len(real)))

    composed = matched(filled(engine.draw(char).contours) for char in unseen)
    assert composed > 0.7
    assert composed > matched(drawn(printed(char)) < 128 for char in unseen) + 0.1


@pytest.mark.parametrize("lean", [-0.2, 0.25])
def test_slant_carries_over_to_hanzi_and_letters(lean):
    engine = writer(lean, 4)
    for char in "十l":
        upright = max(engine.draw(char).strokes, key=lambda stroke: np.ptp(stroke[:, 1]))
        assert -np.polyfit(upright[:, 1], upright[:, 0], 1)[0] == pytest.approx(lean, abs=0.1)


def test_the_pen_carries_over_to_hanzi_and_letters():
    fine, broad = writer(0, 3), writer(0, 6)
    for char in "永a":
        radii = [np.concatenate(engine.draw(char).strokes)[:, 2].mean() for engine in (fine, broad)]
        assert radii[1] / radii[0] == pytest.approx(2, abs=0.3)


def test_the_pen_path_is_in_stroke_order_and_direction():
    strokes = [stroke for stroke in writer(0, 4).draw("江").strokes if length(stroke) > 0.05]
    medians = reference()["江"].medians
    assert len(strokes) == len(medians)
    for stroke, median in zip(strokes, medians, strict=True):
        assert np.abs(stroke[[0, -1], :2] - median[[0, -1]]).max() < 0.12


def test_the_pen_path_of_a_written_character_lies_on_its_outline(taught, exemplars):
    glyph = taught().draw(exemplars[0].glyph.char)
    redrawn, outline = filled(Glyph.from_strokes("", glyph.strokes).contours), filled(glyph.contours)
    assert (redrawn & outline).sum() / (redrawn | outline).sum() > 0.85


def test_glyphs_depend_on_the_seed_and_variant_but_not_on_any_order(taught, exemplars):
    chars, first, backward = "湘赢a。", taught(), taught(exemplars[::-1])
    glyphs = [first.draw(char) for char in chars]
    assert all(map(same, glyphs[::-1], [backward.draw(char) for char in chars[::-1]], strict=True))
    for other in ([taught(seed=-7).draw(char) for char in chars], [first.draw(char, 1) for char in chars]):
        assert not all(map(same, glyphs[:2], other[:2], strict=True))


def test_each_new_sample_takes_effect_at_once(taught, exemplars):
    engine, char = taught(exemplars[:20]), exemplars[20].glyph.char
    composed = engine.draw(char)
    engine.learn(exemplars[20])
    real = example_image(char) < 128
    assert overlap(filled(engine.draw(char).contours), real) > 0.75 > overlap(filled(composed.contours), real)


def test_one_stroke_is_enough_to_draw_anything():
    engine = PartsEngine()
    with_written(engine, "一", drawn(printed("一")))
    for char in "乙鬱？":
        points = np.concatenate(engine.draw(char).contours)[:, :2]
        assert points.min() > -0.05
        assert 0.5 < np.ptp(points, axis=0).max() < 1.05


def test_a_character_with_no_form_must_be_written(taught):
    engine, image = taught(), drawn([line * (0.5, 1) + (shift, 0) for shift in (0, 0.45) for line in printed("月")])
    assert not engine.can_draw("\U00031350")
    with pytest.raises(InputError, match="no reference strokes"):
        engine.draw("\U00031350")
    glyph = with_written(engine, "\U00031350", image)
    assert glyph.advance == 1
    assert overlap(filled(glyph.contours), image < 128) > 0.8


def test_an_unlabelled_sample_is_refused():
    with pytest.raises(InputError, match="which character"):
        analyse(Sample.from_image(None, example_image("我")))


def test_written_symbols_are_used_and_set_in_their_usual_place(taught):
    engine, seven = taught(), drawn([[(0.3, 0.2), (0.7, 0.2), (0.45, 0.8)], [(0.4, 0.5), (0.72, 0.5)]])
    glyph = with_written(engine, "7", seven)
    assert overlap(filled(glyph.contours), seven < 128) > 0.65
    assert np.concatenate(glyph.contours)[:, 1].max() == pytest.approx(0.85, abs=0.04)
    assert glyph.advance < 0.7

    comma = with_written(engine, "，", drawn([[(0.6, 0.1), (0.65, 0.5), (0.3, 0.9)]], width=24))  # cropped tightly
    centre, size = box(np.concatenate(comma.contours))
    assert size.max() < 0.35
    assert centre[0] < 0.4 < 0.65 < centre[1]

    dash = with_written(engine, "—", drawn([[(0.2, 0.55), (0.8, 0.45)]]))
    assert dash.strokes[0][[0, -1], :2].round(2).tolist() == [[0, 0.5], [1, 0.5]]


def test_every_symbol_can_be_written_as_any_blot(taught):
    engine = taught()
    for shape in ([[(0.5, 0.5), (0.5, 0.5)]], [[(0.05, 0.5), (0.95, 0.5)]], [[(0.5, 0.05), (0.5, 0.95)]]):
        exemplar = analyse(Sample.from_image("a", drawn(shape)))
        for char in [*filter(lambda char: not char.isspace(), symbols()), "é", "あ"]:
            engine.learn(type(exemplar)(Glyph(char, exemplar.glyph.contours, exemplar.glyph.strokes), None))
    for char in [*symbols(), "é", "あ"]:
        for glyph in (engine.draw(char, variant) for variant in range(4)):
            assert 0.1 < glyph.advance < 1.3
            assert char.isspace() or -0.05 < np.concatenate(glyph.contours)[:, 1].min() < 1.15


def test_what_is_compiled_ahead_is_what_drawing_needs(taught):
    taught().draw("湘")
    for kernel, arguments in precompile.CALLS.items():
        assert tuple(map(typeof, arguments)) in kernel.signatures
    assert subprocess.run([*PRECOMPILE, "0", "6"], check=False).returncode == 0


def test_a_restyled_engine_draws_as_a_new_one_does(taught):
    wanted = [(char, 0) for char in "湘永a" + taught().written[:1]]
    one, other = taught().restyled(3, 0.5, 1.3), taught(seed=3, neatness=0.5, weight=1.3)
    for a, b in zip(one.draw_batch(wanted), other.draw_batch(wanted), strict=True):
        assert np.array_equal(np.concatenate(a.contours), np.concatenate(b.contours))


def width_of(glyph):
    return np.median(np.concatenate(glyph.strokes)[:, 2])


def test_written_and_composed_hanzi_have_one_weight_whatever_wrote_them(taught):
    (engine := taught()).learn(analyse(zihand.Sample.from_strokes("永", printed("永"))))
    written = [width_of(engine.draw(char)) for char in engine.written]
    composed = np.median([width_of(engine.draw(char)) for char in "们自代那产机平此将无安看她使向因"])
    assert np.median(written) == pytest.approx(composed, rel=0.07)
    assert width_of(engine.draw("永")) == pytest.approx(composed, rel=0.15)


def test_a_repeat_is_no_copy(taught):
    engine, chars = taught(), "想情清湘" + taught().written[-4:]

    def miss(first, other):
        """How far one lies from the other, after the best stretch and turn."""
        first, moved = (np.concatenate(glyph.strokes)[:, :2] for glyph in (first, other))
        design = np.column_stack([moved, np.ones(len(moved))])
        for _ in range(10):
            apart, nearest = KDTree(first).query(moved)
            moved = design @ np.linalg.lstsq(design, first[nearest])[0]
        return apart.mean()

    firsts = [engine.draw(char) for char in chars]
    repeats = [miss(first, engine.draw(first.char, variant)) for first in firsts for variant in (1, 2)]
    bent = [miss(first, as_variant(first, 1, np.random.default_rng(seed))) for first in firsts for seed in (1, 2)]
    assert np.mean(repeats) > 1.3 * np.mean(bent)
