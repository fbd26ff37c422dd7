"""Training the CycleGAN engine and making fonts with it, as users do."""

import shutil
import subprocess
import sys
import time
from dataclasses import replace
from itertools import count

import cv2
import numpy as np
import pytest
import torch
from PIL import Image

import zihand
from tests.inks import EXAMPLE, drawn, filled, printed
from zihand import Sample
from zihand.characters.charsets import characters
from zihand.engines.cyclegan import run as runs
from zihand.engines.cyclegan import training
from zihand.engines.cyclegan.domains import printed_squares, style_of
from zihand.engines.cyclegan.engine import CycleGanEngine
from zihand.engines.cyclegan.lanting import prepared
from zihand.engines.cyclegan.mapping import collapse, mapped, retouched_strokes
from zihand.engines.cyclegan.recipe import RECIPES
from zihand.engines.cyclegan.retouching import Retoucher
from zihand.engines.cyclegan.source import StrokeSource
from zihand.engines.cyclegan.step import CycleGan
from zihand.engines.cyclegan.style import HandStyle
from zihand.engines.cyclegan.tracing import inked
from zihand.files import locked
from zihand.formats import hand
from zihand.formats.fonts import Font
from zihand.ink.outline import trace
from zihand.ink.square import as_bytes, framing, squared, strokes_squared


@pytest.fixture(scope="module")
def scans(tmp_path_factory):
    """Samples that nothing labels."""
    folder = tmp_path_factory.mktemp("scans")
    for number, path in enumerate(sorted(EXAMPLE.glob("*.png"))[:60]):
        shutil.copy(path, folder / f"scan {number:03}.png")
    return folder


@pytest.fixture(scope="module")
def trained(scans, tmp_path_factory):
    return zihand.train_cyclegan(scans, tmp_path_factory.mktemp("runs") / "whole", steps=60).run


def same(one, other):
    one, other = runs.load(one).tensors, runs.load(other).tensors
    return one.keys() == other.keys() and all(one[name].equal(other[name]) for name in one)


def test_a_run_leaves_grids_and_curves(trained):
    assert Image.open(trained / "samples/100.png").size == (12 * 64, 6 * 64)
    assert Image.open(trained / "losses.png").width > 500
    losses = np.loadtxt(trained / "losses.csv", delimiter=",", skiprows=1)
    assert losses[:, 0].tolist() == list(range(1, 61))


def test_a_generator_learns_a_bolder_pen(tmp_path):
    chars, recipe = characters("gb2312-1")[::60], RECIPES["fast"]
    x = printed_squares(StrokeSource(), chars, recipe.side)
    y = np.array([cv2.dilate(square, np.ones((2, 2), np.uint8)) for square in x])
    training.train(runs.Plan(recipe, 80, 0, HandStyle(), {}), x[::2], y[1::2], tmp_path)
    gained = mapped(runs.load(tmp_path).writer(), x).mean() - x.mean()
    assert 0.3 < gained / (y.mean() - x.mean()) < 1.5


def test_samples_that_can_be_read_teach_the_source(trained, scans, tmp_path):
    assert runs.load(trained).plan.recipe.composed
    labels = [entry.char for entry in hand.load(trained / runs.SOURCE_HAND)]
    assert len(labels) > 40 and {*labels} <= {path.stem for path in sorted(EXAMPLE.glob("*.png"))[:60]}
    few = zihand.train_cyclegan(sorted(scans.iterdir())[:10], tmp_path, steps=1).run
    assert not runs.load(few).plan.recipe.composed and not (few / runs.SOURCE_HAND).exists()


@pytest.mark.parametrize("is_composed", [True, False])
def test_glyphs_are_the_generators_work(trained, is_composed):
    saved = runs.load(trained)
    source = runs.source(trained, saved.plan) if is_composed else StrokeSource()
    before = filled(CycleGanEngine(saved, source).draw("想").contours).sum()
    saved.tensors["averaged.touch.2.bias"] += 2  # more ink beside every stroke
    assert filled(CycleGanEngine(saved, source).draw("想").contours).sum() > 1.08 * before


def test_a_bend_moves_a_pen_path_as_it_does_the_pixels():
    network, strokes = Retoucher(RECIPES["fast"]), [np.insert(one, 2, 0.02, axis=1) for one in printed("魔")]
    network.moves.bias.data[:] = torch.tensor([1.0, -0.5])
    square = as_bytes(strokes_squared(strokes, 64))
    pixels = np.argwhere(mapped(network, square[None])[0] > 127).mean(0) - np.argwhere(square > 127).mean(0)
    moved = np.concatenate(retouched_strokes(network, strokes, 64)) - np.concatenate(strokes)
    assert moved[:, :2].mean(0) * framing(np.concatenate(strokes), 64)[1] == pytest.approx(pixels[::-1], abs=0.5)


def test_a_killed_run_resumes_to_the_same_weights_whatever_the_samples_are_called(trained, scans, tmp_path):
    named, folder = sorted(EXAMPLE.glob("*.png"))[:60], tmp_path / "run"
    script = "import sys, zihand; from zihand.engines.cyclegan import training; training.SAVE_EVERY = 0\n"
    script += "zihand.train_cyclegan(sys.argv[2:], sys.argv[1], steps=60)"
    with subprocess.Popen([sys.executable, "-c", script, folder, scans]) as process:
        while not runs.has_begun(folder) and process.poll() is None:
            time.sleep(0.01)
        process.kill()
    report = zihand.train_cyclegan(named[::-1], folder, resume=True)
    assert 0 < report.resumed < report.steps == 60
    assert same(folder, trained)


def test_a_run_is_never_replaced_nor_resumed_as_another(trained, scans):
    before = (trained / runs.CHECKPOINT).read_bytes()
    with pytest.raises(zihand.OutputError, match="--resume"):
        zihand.train_cyclegan(scans, trained)
    with pytest.raises(zihand.InputError, match="differs in its generator"):
        zihand.train_cyclegan(scans, trained, resume=True, generator="resnet")
    with pytest.raises(zihand.InputError, match="differs in its samples"):
        zihand.train_cyclegan(sorted(scans.iterdir())[1:], trained, resume=True)
    with locked(trained / runs.CHECKPOINT, 0), pytest.raises(zihand.OutputError, match="another program"):
        zihand.train_cyclegan(scans, trained, resume=True)
    assert zihand.train_cyclegan(scans, trained, resume=True).resumed == 60
    assert (trained / runs.CHECKPOINT).read_bytes() == before


def test_a_font_from_a_run_is_legible_and_has_the_writers_weight(run, trained, tmp_path):
    chars = characters("gb2312-1")[::40]
    result = run("font", "--model", trained, "-o", tmp_path / "me.ttf", "--include", "한", hanzi=chars)
    assert result.returncode == 0, result.stderr
    assert "left out 1" in result.stderr and "한" in result.stderr
    font = Font((tmp_path / "me.ttf").read_bytes())
    assert all(map(font.can_draw, chars + "，。Aa1 "))
    made = [Sample.from_image(char, np.pad(font.picture(char, 128), 8)) for char in chars]
    found = zihand.evaluate(made, EXAMPLE)
    assert found.top5 > 0.93
    assert found.position < 0.6
    inks = [np.mean([squared(one, 64).mean() for one in some]) for some in (made, zihand.read_samples(EXAMPLE))]
    assert 0.8 < inks[0] / inks[1] < 1.35


def test_a_source_font_is_redrawn_and_kept_with_the_run(example_font, scans, tmp_path, monkeypatch):
    monkeypatch.setattr("zihand.api.fonts.characters", lambda _: "永和")
    monkeypatch.setattr("zihand.engines.cyclegan.domains.WRITINGS", 50)
    source = shutil.copy(example_font[1], tmp_path / "print.ttf")
    first = zihand.make_font(scans, tmp_path / "me.ttf", source_font=source, minutes=0.02, include="鑫龜")
    assert first.run.parent == tmp_path and first.proof is None
    assert "鑫" in first.characters and first.left_out == "龜"  # it has reference strokes, but the source lacks it
    source.unlink()
    again = zihand.make_font(None, tmp_path / "again.ttf", model=first.run, weight=1.5)
    light, heavy = (filled(Font(one.font.read_bytes()).draw("永").contours).sum() for one in (first, again))
    assert 1.25 < heavy / light < 1.75


def test_two_processes_train_one_network(scans, tmp_path, monkeypatch):
    command = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2", "--rdzv-backend=c10d"]
    command += ["--rdzv-endpoint=127.0.0.1:0", "--local-addr=127.0.0.1", "-m", "zihand", "train", "cyclegan", scans]
    command += ["-o", tmp_path / "run", "--recipe", "paper", "--generator", "resnet", "--blocks", "1", "--steps", "1"]
    result = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    assert result.returncode == 0, result.stderr
    assert result.stdout.count("Trained") == 1
    saved = runs.load(tmp_path / "run")
    ours, theirs = saved.tensors["pools.0.fakes"]
    assert saved.step == 1 and not ours.equal(theirs)
    # One process with twice the batch sees the same pictures, so it has the same gradients only if theirs were shared.
    monkeypatch.setitem(RECIPES, "paper", replace(RECIPES["paper"], batch=2))
    zihand.train_cyclegan(scans, tmp_path / "alone", recipe="paper", generator="resnet", blocks=1, steps=1)
    alone = runs.load(tmp_path / "alone")
    judges = len([name for name in saved.tensors if name.startswith("generators.")])
    for name in ("optimizer.0.exp_avg", f"optimizer.{judges}.exp_avg"):
        assert (alone.tensors[name] - saved.tensors[name]).norm() < 0.1 * saved.tensors[name].norm()


def test_losses_that_are_not_numbers_are_reported_and_not_saved(scans, tmp_path, monkeypatch):
    step = CycleGan.step

    def poisoned(gan, x, y, rate, slots, *rest):
        return step(gan, x * (np.nan if slots[0, 0, 0] == 24 else 1), y, rate, slots, *rest)

    monkeypatch.setattr(CycleGan, "step", poisoned)
    monkeypatch.setattr(training, "SAVE_EVERY", 0)
    with pytest.raises(zihand.TrainingError, match=r"step 25\b.*not numbers"):
        zihand.train_cyclegan(scans, tmp_path, recipe="small", steps=40)
    saved = runs.load(tmp_path)
    assert saved.step == 20 and all(tensor.isfinite().all() for tensor in saved.tensors.values())


def test_a_collapsed_run_is_reported_and_makes_no_font(scans, tmp_path, monkeypatch):
    def wiped(gan, *_):
        gan.writer.layers[-1].bias.data.fill_(-50)
        return torch.ones(6)

    monkeypatch.setattr(CycleGan, "step", wiped)
    with pytest.raises(zihand.TrainingError, match=r"collapsed.*draws nothing"):
        zihand.train_cyclegan(scans, tmp_path / "long", recipe="small", steps=training.SETTLED)
    zihand.train_cyclegan(scans, tmp_path / "run", recipe="small", steps=1)  # too early to call it a collapse
    with pytest.raises(zihand.TrainingError, match="draws nothing"):
        zihand.make_font(None, tmp_path / "me.ttf", model=tmp_path / "run")
    assert not (tmp_path / "me.ttf").exists()


def test_a_collapsed_state_never_replaces_a_sound_one(scans, tmp_path, monkeypatch):
    steps = count(1)

    def wiped_later(gan, *_):
        if next(steps) > 40:
            gan.writer.layers[-1].bias.data.fill_(-50)
        return torch.ones(6)

    monkeypatch.setattr(CycleGan, "step", wiped_later)
    monkeypatch.setattr(training, "SAVE_EVERY", 0)
    monkeypatch.setattr(training, "SAVING_SHARE", np.inf)
    monkeypatch.setattr(training, "SETTLED", 0)
    with pytest.raises(zihand.TrainingError, match=r"collapsed by step 60"):
        zihand.train_cyclegan(scans, tmp_path, recipe="small", steps=100)
    saved, squares = runs.load(tmp_path), printed_squares(StrokeSource(), "永和九年", RECIPES["small"].side)
    assert saved.step == 40 and collapse(squares, mapped(saved.writer(), squares)) is None


def test_bad_requests_are_refused_by_name(trained, scans, tmp_path):
    font, cut = tmp_path / "me.ttf", shutil.copytree(trained, tmp_path / "cut") / runs.CHECKPOINT
    cut.write_bytes(cut.read_bytes()[:-100])
    for inputs, options, cause in [
        (None, {"model": tmp_path}, "not the folder of a run"),
        (None, {"model": cut.parent}, "damaged"),
        (scans, {"model": trained}, "trained already"),
        (scans, {"engine": "parts", "minutes": 1}, "not for parts"),
        (scans, {"recipe": "quick"}, "no recipe 'quick'"),
        (scans, {"minutes": float("nan")}, "minutes must be"),
        (scans, {"source_font": trained / "losses.csv"}, "losses.csv: it is not a font"),
        (next(scans.iterdir()), {"engine": "cyclegan"}, "2 or more"),
    ]:
        with pytest.raises(zihand.ZihandError, match=cause):
            zihand.make_font(inputs, font, **options)
    assert not font.exists()


def test_without_pytorch_the_message_gives_the_install_command(scans, tmp_path):
    script = "import sys; sys.modules['torch'] = None; from zihand.cli import app; app()"
    for arguments in ("font --engine cyclegan", "train cyclegan", "train googlenet", "reproduce cyclegan"):
        command = [sys.executable, "-c", script, *arguments.split(), scans, "-o", tmp_path / "out.ttf"]
        result = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
        assert result.returncode == 1
        assert result.stderr.count("\n") == 1 and 'pip install ".[neural]"' in result.stderr


def test_the_style_finds_pen_and_lean_without_labels():
    def style(width, lean):
        images = (drawn(printed(char, lean), width) for char in characters("gb2312-1")[::25])
        return style_of(
            np.array([as_bytes(squared(Sample.from_image(None, one), 64)) for one in images]), StrokeSource()
        )

    upright, leaning = style(4, 0), style(8, 0.25)
    assert leaning.lean - upright.lean == pytest.approx(0.25, abs=0.08)
    assert leaning.pen / upright.pen == pytest.approx(2, 0.2)
    assert upright.cursive < 0.15


def test_a_pitted_rubbing_is_prepared_as_its_clean_character():
    clean = drawn(printed("永"), 24, 320)[:, 20:]
    rubbing, rng = 255 - clean, np.random.default_rng(0)
    for x, y in rng.integers(300, size=(400, 2)).tolist():
        cv2.circle(rubbing, (x, y), 1, int(clean[y, x]), -1)
    expected, got = (prepared(Sample.from_image(None, image), 128) > 0.5 for image in (clean, rubbing))
    assert got.shape == (128, 128) and (expected & got).sum() / (expected | got).sum() > 0.9
    assert cv2.connectedComponents((~got).view(np.uint8))[0] == cv2.connectedComponents((~expected).view(np.uint8))[0]


def test_a_broken_stroke_is_joined_and_a_stray_blot_dropped():
    guide = 255 - drawn([[(0.1, 0.5), (0.9, 0.5)]], 4, 64)
    made = guide.copy()
    made[:, 30:35], made[5:12, 5:12] = 0, 255
    assert (len(trace(inked(made))), len(trace(inked(made, guide=guide)))) == (3, 1)


def test_a_broad_pen_is_lightened_in_a_dense_character():
    square = StrokeSource().written("齉", 64, HandStyle(pen=0.06), np.random.default_rng(0), 0).square
    assert (square > 0.5).mean() < 0.4
