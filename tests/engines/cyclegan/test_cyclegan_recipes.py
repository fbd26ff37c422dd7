"""The paper's stretching of the samples, and runs that were saved without it."""

import shutil

import cv2
import numpy as np
import pytest

import zihand
from tests.inks import EXAMPLE, RELEASED, drawn, printed
from zihand import Sample
from zihand.engines.cyclegan import run as runs
from zihand.engines.cyclegan import training
from zihand.engines.cyclegan.engine import CycleGanEngine
from zihand.engines.cyclegan.stretching import stretched, tallness, unstretched
from zihand.ink.square import FILL, as_bytes, squared


def narrowed(share):
    for char in "永和九年岁在暮春之初会于":
        yield Sample.from_image(None, drawn([(line - 0.5) * (share, 1) + 0.5 for line in printed(char)]))


def size_of(square):
    return cv2.boundingRect((square > 127).view(np.uint8))[2:]


def outline(folder, char):
    saved = runs.load(folder)
    return np.concatenate(CycleGanEngine(saved, runs.source(folder, saved.plan)).draw(char).contours)


def test_stretching_fills_the_box_and_can_be_undone():
    squares = np.array([as_bytes(squared(sample, 128)) for sample in narrowed(0.6)])
    filled, tall = stretched(squares, 64), tallness(squares)
    assert np.allclose(list(map(size_of, filled)), 64 * FILL, atol=2)
    assert np.exp(-tall) == pytest.approx(0.6, abs=0.06)
    assert tallness(np.array([unstretched(square, tall, 128) for square in filled])) == pytest.approx(tall, abs=0.04)


@pytest.mark.parametrize("share", [0.6, 1])
def test_networks_see_stretched_samples_and_the_font_has_the_writers_proportions(share, tmp_path, monkeypatch):
    seen, train = [], training.train
    monkeypatch.setattr(training, "train", lambda plan, x, y, *rest: seen.extend(y) or train(plan, x, y, *rest))
    folder = zihand.train_cyclegan(list(narrowed(share)), tmp_path, recipe="small", steps=1).run
    assert len(seen) == 12 and all(abs(wide - high) <= 2 for wide, high in map(size_of, seen))
    wide, high = np.ptp(outline(folder, "国")[:, :2], axis=0)
    print_wide, print_high = np.ptp(np.concatenate(printed("国")), axis=0)
    assert wide / high == pytest.approx(share * print_wide / print_high, 0.15)


def test_a_run_of_version_1_draws_as_it_did_and_goes_on(tmp_path):
    shutil.unpack_archive(RELEASED / "version-1-run.zip", tmp_path)
    assert outline(tmp_path, "永") == pytest.approx(np.load(tmp_path / "yong.npy"), abs=0.01)
    before = runs.load(tmp_path).plan
    report = zihand.train_cyclegan(sorted(EXAMPLE.glob("*.png"))[:12], tmp_path, resume=True)
    assert (report.resumed, report.steps) == (20, 24)
    assert runs.load(tmp_path).plan == before and not before.recipe.stretched


def test_a_run_replaces_no_file_of_the_users(tmp_path):
    (tmp_path / "losses.csv").write_text("month,loss\n")
    with pytest.raises(zihand.OutputError, match=r"losses\.csv: a file of yours"):
        zihand.train_cyclegan(list(narrowed(1)), tmp_path, recipe="small", steps=1)
    assert (tmp_path / "losses.csv").read_text() == "month,loss\n"
