"""Writing on the lines of a photo."""

from pathlib import Path

import numpy as np
import pytest
from mockup.camera import Shot
from paper_lines import found_share
from PIL import Image

import zihand

NOTEBOOK = Path(__file__).parents[2] / "examples/documents/notebook.jpg"


def test_every_cell_is_found_through_tilt_and_curl():
    assert found_share("zuowen", Shot(1300, tilt=25, turn=8, curl=3, shadow=0.6), 1) == pytest.approx(1)


def test_the_blocks_of_a_dim_jpeg_are_no_lines():
    assert found_share("plain", Shot(1300, light=(0.4, 0.45, 0.5), shadow=0.4, quality=50), 1) is None


def test_text_lies_between_the_photos_rules_and_right_of_its_margin(hand, tmp_path):
    report = zihand.write(hand, "中" * 300, tmp_path / "a.png", background=NOTEBOOK, color="black")
    written = Image.open(report.files[0])
    blank = np.asarray(Image.open(NOTEBOOK).resize(written.size, Image.Resampling.BICUBIC), float)
    assert (report.background_lines, written.width / written.height) == (18, pytest.approx(0.75, abs=0.01))
    ink = np.asarray(written)[..., 1] < 0.5 * blank[..., 1]
    red, green, blue = blank.transpose(2, 0, 1)
    rules, margin = blue > 1.0 * red, (red > 1.15 * green) & (green > 130)
    assert ink.sum() > 50_000 < rules.sum() * 5
    assert (ink & rules).sum() < 0.15 * ink.mean() * rules.sum()
    assert margin.sum() > 2000 and not (ink & margin).any()
