"""Cross-outs of every kind are set aside, and the strokes that look like them are not."""

from importlib.resources import files

import numpy as np
import onnx
import pytest
from capture import images_of
from mockup.crossing import KINDS, crossed_out

import zihand
from tests.inks import PHOTOS, SHARED, drawn, example_image, printed
from zihand.api.sheets import SYMBOLS
from zihand.capture.check import doubts
from zihand.capture.cross_outs import LEAST, NETWORK, least_among
from zihand.characters.shapes import plain_strokes
from zihand.formats.entries import CROSSED_OUT
from zihand.recognition.evidence import Evidence

HANZI = zihand.characters_to_write()
BALLPOINT = SHARED / "data/ballpoint/cells.tar.gz"


def causes(images):
    return doubts([Evidence(zihand.Sample.from_image(*pair)) for pair in images.items()], list(images))


def struck(images, kind):
    rng = np.random.default_rng(0)
    return {char: crossed_out(np.pad(image, 30, constant_values=255), rng, kind) for char, image in images.items()}


def symbol_images(chars):
    return {char: drawn([0.1 + 0.8 * line for line in plain_strokes(char)], 3) for char in chars}


@pytest.fixture(scope="module", params=["example", "ballpoint"])
def images(request):
    """The network was fitted on the example's font among others, and never saw the ballpoint writer."""
    if request.param == "example":
        return {char: example_image(char) for char in HANZI}
    if not BALLPOINT.exists():
        pytest.skip("needs the shared data")
    return images_of(BALLPOINT, HANZI)


@pytest.mark.parametrize("kind", KINDS)
def test_few_cross_outs_are_put_in_use(images, kind):
    one_in = 25 if kind in ("line", "slash", "zigzag") else 50  # these can hide among a character's own strokes
    assert causes(struck(images, kind)).count(None) <= len(images) / one_in


def test_good_characters_are_kept(images):
    assert causes(images).count(None) >= 0.99 * len(images)


def test_no_cell_of_the_example_sheets_looks_crossed_out(tmp_path):
    report = zihand.collect(sorted(PHOTOS.glob("*.jpg")), tmp_path / "me.hand")
    assert "西" in report.added
    assert [one.label for one in report.doubtful if one.cause == CROSSED_OUT] == []


def test_a_characters_own_lines_and_frames_are_no_cross_outs():
    images = {char: drawn(printed(char, lean=0.1)) for char in "一十丰册母毋必乂爻囚回国中"}
    assert CROSSED_OUT not in causes(images | symbol_images(SYMBOLS))


@pytest.mark.parametrize("kind", ["cross", "zigzag", "scribble", "ring"])
def test_marks_and_letters_are_crossed_out_too(kind):
    """It must be the cause, even of a scribble that cannot be read, or accepting the label would bring it back."""
    assert set(causes(struck(symbol_images("？！（》3Aeg"), kind))) == {CROSSED_OUT}


def test_a_sign_of_unknown_shape_may_be_a_cross():
    assert not plain_strokes("⛝")
    assert causes(struck({"⛝": example_image("中")}, "cross")) != [CROSSED_OUT]


def test_the_network_names_no_file_of_its_maker():
    model = onnx.load_from_string(files("zihand.capture").joinpath(NETWORK).read_bytes())
    model.graph.ClearField("initializer")
    assert ".py" not in str(model)


def test_more_is_asked_where_a_whole_hand_looks_crossed_out():
    assert least_among([-11.0] * 40) == least_among([-6.0] * 5) == LEAST
    assert LEAST + 2 < least_among([-7.0] * 40) < least_among([4.0] * 40) < 4
