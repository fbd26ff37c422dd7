import cv2
import numpy as np
import pytest

from tests.inks import drawn, example_image, filled, flattened, overlap, printed
from zihand import InputError, Sample
from zihand.characters.reference import reference
from zihand.fitting.strokes import EXTENT, fit_strokes
from zihand.ink.clean import clean_ink
from zihand.ink.curves import length, resample
from zihand.ink.glyph import Glyph
from zihand.ink.outline import trace


def outline_of(image):
    return trace(clean_ink(Sample.from_image("我", image), 200))


def fit_of(char, image):
    return fit_strokes(clean_ink(Sample.from_image(char, image), EXTENT), reference()[char])


def test_resampling_is_even_and_keeps_the_ends():
    line = resample(np.array([[0, 0, 1], [0, 0, 1], [3, 0, 1], [3, 1, 5.0]]), 5)
    assert line.tolist() == [[0, 0, 1], [1, 0, 1], [2, 0, 1], [3, 0, 1], [3, 1, 5]]
    assert length(line) == 4


def test_a_ring_is_outlined_closely_with_few_points_and_opposite_windings():
    turn = np.linspace(0, 2 * np.pi, 200)
    ring = np.column_stack([0.5 + 0.3 * np.cos(turn), 0.5 + 0.3 * np.sin(turn), np.full(200, 0.03)])
    outer, inner = sorted(Glyph.from_strokes("〇", [ring]).contours, key=lambda contour: contour[:, 0].min())
    for contour, radius, winding in ((outer, 0.33, 1), (inner, 0.27, -1)):
        polygon = flattened(contour)
        assert np.abs(np.hypot(*(polygon - 0.5).T) - radius).max() < 0.002
        assert np.sign(cv2.contourArea(polygon.astype(np.float32), oriented=True)) == winding
        assert len(contour) <= 24


def test_crossing_strokes_merge_into_one_contour():
    cross = [np.array([[0.1, 0.5, 0.02], [0.9, 0.5, 0.02]]), np.array([[0.5, 0.1, 0.02], [0.5, 0.9, 0.02]])]
    (contour,) = Glyph.from_strokes("十", cross).contours
    area = 2 * (0.8 * 0.04 + np.pi * 0.02**2) - 0.04**2
    assert cv2.contourArea(flattened(contour).astype(np.float32)) == pytest.approx(area, rel=0.02)


def dusty(image):
    image = image.copy()
    image[[4, 150, 80], [5, 152, 3]] = 0
    image[2, 20:140] = 215  # what is left of a cell's rule
    return image


@pytest.mark.parametrize(
    "spoil",
    [
        lambda image: 255 - image,
        lambda image: (image * 0.3 + 120).astype(np.uint8),
        lambda image: np.uint8(255) * (image > 127),
        lambda image: np.pad(image, 100, constant_values=255),
        dusty,
    ],
    ids=["white on black", "pencil on grey", "two tones", "wide margins", "dust"],
)
def test_the_ink_is_the_same_however_it_was_scanned(spoil):
    image = example_image("我")
    assert overlap(filled(outline_of(spoil(image)), 1200), filled(outline_of(image))) > 0.85


@pytest.mark.parametrize("shade", [0, 200, 255])
def test_bare_paper_is_blank(shade):
    grain = np.clip(np.random.default_rng(0).normal(shade, 4, (100, 100)), 0, 255).astype(np.uint8)
    for image in (grain, np.full((1, 1), shade, np.uint8)):
        with pytest.raises(InputError, match="blank"):
            outline_of(image)


@pytest.mark.parametrize("char", "一永国想街")
def test_a_fit_finds_each_stroke_in_order_with_its_width(char):
    lines = [line + 0.015 * np.sin(6 * line[:, ::-1]) for line in printed(char, lean=0.2)]
    fit = fit_of(char, drawn(lines, width=4))
    for found, line in zip(fit.anchors, lines, strict=True):
        assert np.linalg.norm((found - fit.shift) / fit.scale - resample(line, len(found)), axis=1).mean() < 0.03
    assert fit.pen / fit.scale * 160 == pytest.approx(2.1, abs=0.2)


def test_a_join_is_kept_apart_from_the_strokes_that_it_ties():
    top, bottom = printed("二")
    fit = fit_of("二", drawn([top, bottom, [top[-1], bottom[0]]]))
    assert [join[:2] for join in fit.joins] == [(0, 1)]


def test_the_wrong_character_fits_doubtfully():
    image = drawn(printed("想"))
    assert fit_of("街", image).doubts.mean() > 3 * fit_of("想", image).doubts.mean()


def test_a_cells_border_is_no_ink_but_the_outer_strokes_of_a_close_crop_are():
    def ink(image):
        return clean_ink(Sample.from_image(None, image), 96).values > 0

    bare = drawn(printed("永"), 10)
    framed = bare.copy()
    framed[-3:-1], framed[:, 1:3] = 0, 0
    assert ink(framed).shape == ink(bare).shape and (ink(framed) == ink(bare)).mean() > 0.995
    three = np.full((100, 100), 255, np.uint8)
    three[:4, 10:90], three[48:52, 20:80], three[-4:] = 0, 0, 0
    assert cv2.connectedComponents(ink(three).view(np.uint8))[0] == 4
