"""Pen paths and G-code."""

import re

import numpy as np
import pytest
from scipy.spatial.distance import cdist

import zihand
from tests.inks import drawn
from zihand import Plotter, Sample
from zihand.characters.reference import reference
from zihand.characters.symbols import symbols
from zihand.engines.parts.analysis import analyse
from zihand.ink.curves import spaced
from zihand.ink.glyph import Glyph
from zihand.output.pages.gcode import Program
from zihand.output.pages.page import Page, Placed
from zihand.output.pages.paper import Margins, PageLayout, Paper
from zihand.output.pages.pen_strokes import pen_strokes
from zihand.output.pages.plot_time import seconds_for

PAPER = Paper.of("200x100", Margins.of(0), 8, "plain", False, PageLayout())
PAGE = Page([Placed(Glyph("", (), (np.array([(10.0, 10, 1), (110, 10, 1)]),)), np.eye(3, 2))], [])


def test_a_hanzi_has_no_more_pen_downs_than_strokes_and_keeps_its_ink(taught):
    engine, before, strays = taught(), 0, []
    for char in zihand.characters_to_write(90):  # written, and then composed
        glyph = engine.draw(char)
        path, most = pen_strokes(glyph), len(reference()[char].medians)
        assert len(path) <= most, char
        away = cdist(*(np.concatenate([spaced(one, 0.02)[:, :2] for one in lines]) for lines in (glyph.strokes, path)))
        before, strays = before + (len(glyph.strokes) > most), [*strays, *away.min(0), *away.min(1)]
    assert before > 20
    assert np.mean(np.array(strays) > 0.05) < 0.002


def test_scraps_become_a_join_or_a_detour_and_strokes_keep_their_order():
    first, second, third = (np.insert(spaced(one, 0.02), 2, 0.02, axis=1) for one in reference()["三"].medians)
    spur = spaced(np.array([first[10], first[10] - (0, 0.12, 0)]), 0.02)
    join = spaced(np.array([second[-1], third[0]]), 0.02)[1:-1]
    top, rest = pen_strokes(Glyph("三", (), (first, spur, second, join, third)))
    assert np.allclose([top[0], top[-1], rest[0], rest[-1]], [first[0], first[-1], second[0], third[-1]])
    assert top[:, 1].min() == pytest.approx(spur[-1, 1])


def test_plain_letters_are_written_as_people_write_them(taught):
    engine = taught()
    paths = {char: pen_strokes(engine.draw(char)) for char in "adgmWZ7MkBE"}
    assert list(map(len, paths.values())) == [1] * 8 + [2] * 2 + [3]
    assert (np.diff(paths["W"][0][::12, 0]) > 0).all()


@pytest.mark.parametrize("char", "x+4")
def test_a_symbol_from_an_image_has_whole_strokes(char):
    model = symbols()[char].strokes
    glyph = analyse(Sample.from_image(char, drawn([line + np.array([0.2, 0]) for line in model]))).glyph
    path = pen_strokes(glyph)
    assert len(path) == 2 < len(glyph.strokes)
    ways = [line[-1, :2] - line[0, :2] for line in (*path, *model[:: -1 if char == "+" else 1])]
    assert np.allclose(ways[:2], ways[2:], atol=0.12)


@pytest.mark.parametrize(
    ("plotter", "up", "down", "end"),
    [
        (Plotter(), "G0 Z5", "G1 Z0 F1000", "M2\n"),
        (Plotter(kind="grbl-servo"), "M5\nG4 P0.2", "M3 S1000\nG4 P0.2", "M2\n"),
        (Plotter(kind="marlin-z"), "G0 Z5 F1000", "G1 Z0 F1000", "M400\n"),
        (Plotter(kind="marlin-servo", pause=0.15), "M400\nM280 P0 S90\nG4 P150", "M400\nM280 P0 S0\nG4 P150", "M400\n"),
        (Plotter(r"M3 S50\nG4 P1", "M5", pause=0), "M3 S50\nG4 P1", "M5", ""),
    ],
)
def test_each_firmware_gets_its_dialect(plotter, up, down, end):
    stroke = f"G0 X10.00 Y90.00 F3000\n{down}\nG1 X110.00 Y90.00 F1500\n{up}"
    assert Program(plotter, PAPER).of(PAGE).decode() == f"G21\nG90\n{up}\n{stroke}\nG0 X0 Y0 F3000\n{end}"


@pytest.mark.parametrize(
    ("origin", "start"),
    [
        ("top-left", "X10.00 Y-10.00"),
        ("center", "X-90.00 Y40.00"),
        ("-5,20", "X15.00 Y70.00"),
        ((1, 2), "X9.00 Y88.00"),
    ],
)
def test_the_origin_is_where_the_machine_has_its_zero(origin, start):
    assert re.search("G0 (X.*) F", Program(Plotter(origin=origin), PAPER).of(PAGE).decode())[1] == start


def test_the_time_counts_moves_corners_and_pauses():
    line = np.array([(0, 0), (50, 0), (100, 0)])
    assert seconds_for(line, 1500) == pytest.approx(100 / 25 + 25 / 500)
    assert seconds_for(line[[0, 1, 0]], 1500) == pytest.approx(100 / 25 + 2 * 25 / 500)
    assert seconds_for(line / 100, 6000) == pytest.approx(2 * (1 / 500) ** 0.5)
    program = Program(Plotter(kind="grbl-servo", pause=1), PAPER)
    program.of(PAGE)
    assert program.seconds == pytest.approx(4.05 + 2 + (np.hypot(10, 90) + np.hypot(110, 90)) / 50 + 0.2)


@pytest.mark.parametrize(
    ("plotter", "said"),
    [
        (Plotter(kind="axidraw"), "grbl-z"),
        (Plotter(pen_up="抬笔"), "no pen command"),
        (Plotter(pause=200), "pause"),
        (Plotter(origin="1,2,3"), "top-left"),
        (Plotter(feed=0), "feed"),
    ],
)
def test_a_plotter_that_makes_no_sense_is_refused(plotter, said):
    with pytest.raises(zihand.OutputError, match=said):
        Program(plotter, PAPER)
