"""Letters and marks keep every dot: written on paper or a screen or not at all, and at any weight."""

import cv2
import numpy as np
import pytest

from tests.inks import filled
from zihand import Sample
from zihand.characters.symbols import is_dot, symbols
from zihand.engines.lettering import Lettering
from zihand.engines.parts.analysis import analyse
from zihand.ink.field import draw
from zihand.ink.skeleton import thin

BLOTS = dict.fromkeys("ij!?:;！？：；“”", 2) | dict.fromkeys("…÷", 3) | dict.fromkeys(".·", 1)


def blots(glyph):
    return cv2.connectedComponents(filled(glyph.contours).view(np.uint8))[0] - 1


def on_paper(char, rng, dot=1.3):
    """In a round pen, whose dots are `dot` times as broad as its lines."""
    side, image = int(rng.integers(90, 200)), np.full((1200, 1200), 255, np.uint8)
    for line in symbols()[char].strokes:
        points = np.rint(line * 1000 + 100 + rng.uniform(-8, 8, 2)).astype(np.int32)
        if is_dot(line):
            cv2.circle(image, points[0].tolist(), round(20 * dot), 0, cv2.FILLED)
        else:
            cv2.polylines(image, [points], False, 0, 40)
    return Sample.from_image(char, cv2.resize(image, (side, side), interpolation=cv2.INTER_AREA))


def test_thinning_leaves_a_point_in_every_dot():
    rng = np.random.default_rng(0)
    for _ in range(100):
        lumps = [np.array([[*rng.normal(0, 2, 2), rng.uniform(6, 12)]]) for _ in range(3)]
        points = thin(draw([np.array([[0, 40, 4], [0, 90, 4.0]]), *lumps], 1.0)).points
        assert np.hypot(*points[:, :2].T).min() < 8


@pytest.mark.parametrize("weight", [0.5, 1, 2])
def test_symbols_written_on_paper(taught, exemplars, weight):
    rng = np.random.default_rng(0)
    for _ in range(4):
        engine = taught([*exemplars[:5], *(analyse(on_paper(char, rng)) for char in BLOTS)], weight=weight)
        assert {char: blots(engine.draw(char)) for char in BLOTS} == BLOTS


@pytest.mark.parametrize("weight", [0.5, 1])
def test_symbols_whose_dots_are_light_taps_on_a_screen(taught, exemplars, weight):
    def tapped(char):
        lines = symbols()[char].strokes
        strokes = [[(*line[0], 0.02)] if is_dot(line) else np.insert(line, 2, 0.9, axis=1) for line in lines]
        return Sample.from_strokes(char, [np.multiply(one, (300, 300, 1)) for one in strokes], pressure=True)

    engine = taught([*exemplars[:5], *(analyse(tapped(char)) for char in BLOTS)], weight=weight)
    assert {char: blots(engine.draw(char)) for char in BLOTS} == BLOTS


@pytest.mark.parametrize("pen", [0.004, 0.008, 0.03])
def test_plain_symbols_in_any_pen(pen):
    lettering, rng = Lettering([], np.eye(2), pen, 1), np.random.default_rng(0)
    assert {char: blots(lettering.draw(char, rng)) for char in BLOTS} == BLOTS


def test_a_dot_that_is_finer_than_the_pen_is_not_dust():
    rng = np.random.default_rng(0)
    for char in "ij!?;÷":
        assert blots(analyse(on_paper(char, rng, 0.65)).glyph) == BLOTS[char]
