"""HCCR-GoogLeNet, content accuracy and style discrepancy, style transfer, and the report of the experiments."""

import json
import shutil
from itertools import product

import numpy as np
import pytest
import torch

import zihand
from tests.inks import EXAMPLE, drawn, printed
from zihand import Sample
from zihand.characters.charsets import characters
from zihand.engines.cyclegan.domains import printed_squares
from zihand.engines.cyclegan.source import StrokeSource
from zihand.engines.neural_style import STYLE, Vgg, transfer
from zihand.recognition.googlenet import training
from zihand.recognition.googlenet.network import GoogLeNet, GridPool
from zihand.research.cyclegan import cells, experiments
from zihand.research.cyclegan.contrasts import contrasts
from zihand.research.cyclegan.findings import Score
from zihand.research.cyclegan.published import PUBLISHED
from zihand.research.metrics import discrepancy, read_squares

CLASSES = "永和九年岁在春之"


def writers(count):
    rng = np.random.default_rng(0)
    for writer in range(count):
        for char in CLASSES:
            strokes = [line + rng.normal(0, 0.012, 2) for line in printed(char, rng.normal(0, 0.1))]
            yield Sample.from_strokes(char, strokes, writer=f"{writer:02}")


@pytest.fixture(scope="module")
def googlenet(tmp_path_factory):
    return zihand.train_googlenet(writers(30), tmp_path_factory.mktemp("net") / "net.onnx", width=0.125, epochs=30)


def narrow_vgg(convolutions=(2, 2, 4, 4, 4)):
    """VGG-19's layers with random weights, and few of them."""
    rng, weights, place, inputs = torch.Generator().manual_seed(0), {}, 0, 3
    for count in convolutions:
        for _ in range(count):
            weights[f"features.{place}.weight"] = torch.randn(8, inputs, 3, 3, generator=rng) * (2 / 9 / inputs) ** 0.5
            weights[f"features.{place}.bias"], place, inputs = torch.full((8,), 0.1), place + 2, 8
        place += 1
    return Vgg(weights)


def test_googlenet_has_the_published_shapes():
    network = GoogLeNet(3755).eval()
    scores, style = network(torch.zeros(1, 1, 120, 120))
    assert scores.shape == (1, 3755) and style.shape[1] == 480
    assert sum(parameter.numel() for parameter in network.parameters()) == pytest.approx(7.3e6, 0.05)


@pytest.mark.parametrize("places", [2, 5, 8])
def test_googlenets_pooling_is_the_adaptive_one(places):
    maps = torch.randn(2, 3, places, places)
    assert GridPool(places)(maps).allclose(torch.nn.functional.adaptive_avg_pool2d(maps, 4), atol=1e-6)


def test_googlenet_reads_unseen_writers_and_measures_through_onnx(googlenet):
    assert googlenet.test_writers == ("27", "28", "29") and googlenet.samples == 27 * 8
    assert googlenet.top1 > 0.9
    images = [Sample.from_image(char, drawn(printed(char))) for char in CLASSES + "我"]
    found = zihand.evaluate(images, list(writers(3)), model=googlenet.model)
    assert found.network.startswith("HCCR-GoogLeNet (width 0.125")
    assert (found.characters, found.scored) == (9, 8) and found.top1 > 0.8
    assert b"site-packages" not in googlenet.model.read_bytes()


def test_a_stopped_googlenet_goes_on_to_the_same_network(googlenet, tmp_path, monkeypatch):
    monkeypatch.setattr(training, "SAVE_EVERY", 0)
    path, seen = tmp_path / "net.onnx", []

    def stop(stage, done, total):
        seen.extend([done] * (stage == "Training"))
        if stage == "Training" and done == 20:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        zihand.train_googlenet(writers(30), path, width=0.125, epochs=30, progress=stop)
    with pytest.raises(zihand.InputError, match="other data or options"):
        zihand.train_googlenet(writers(31), path, width=0.125, epochs=30)
    zihand.train_googlenet(writers(30), path, width=0.125, epochs=30, progress=stop)
    assert seen == list(range(1, 31))
    assert path.read_bytes() == googlenet.model.read_bytes() and list(tmp_path.iterdir()) == [path]


def test_the_measures_are_the_papers_formulas():
    class Toy:
        name, side, labels = "toy", 2, ("一", "二")

        def read(self, squares):  # its scores are the first row, and its two filters the rows
            return squares[:, 0], squares

    one = read_squares(Toy(), np.array([[[255, 0], [255, 255]], [[255, 0], [0, 0]]], np.uint8), ["一", "二"])
    other = read_squares(Toy(), np.zeros((3, 2, 2), np.uint8), ["一", None, "三"])
    assert one.style.tolist() == [[1, 0.5], [0.5, 1]]
    assert discrepancy(one, other) == pytest.approx(np.sqrt((1 + 0.25 + 0.25 + 1) / 4))
    assert (one.accuracy(1), one.accuracy(2), other.accuracy(1)) == (0.5, 1, 0)


def test_evaluate_places_print_and_the_writer_at_its_bounds_and_notices_wrong_characters(run, tmp_path):
    paths = sorted(EXAMPLE.glob("*.png"))
    result = run("evaluate", _copied(paths[::2], tmp_path / "own"), *paths[1::2], "--json")
    own = json.loads(result.stdout)
    assert own["network"] == "PP-OCRv6 small" and own["top5"] > 0.9
    # With a hundred on each side, the position moves by about 0.2 from one split to the next.
    shuffled = (list(np.random.default_rng(seed).permutation(paths)) for seed in range(8))
    positions = [own["position"], *(zihand.evaluate(one[:100], one[100:]).position for one in shuffled)]
    assert abs(np.mean(positions)) < 0.15
    squares = np.roll(printed_squares(StrokeSource(), [path.stem for path in paths[1::2]], 128), 1, 0)
    wrong = [Sample.from_image(path.stem, 255 - square) for path, square in zip(paths[1::2], squares, strict=True)]
    found = zihand.evaluate(wrong, paths[1::2])
    assert found.top5 < 0.05 and found.position == pytest.approx(1, abs=0.2)


def _copied(paths, folder):
    folder.mkdir()
    for path in paths:
        shutil.copy(path, folder)
    return folder


def test_evaluate_takes_a_font_and_names_what_is_wrong(example_font, tmp_path, monkeypatch):
    monkeypatch.setattr("zihand.api.evaluating.characters", lambda charset: characters(charset)[::30])
    found = zihand.evaluate(example_font[1], EXAMPLE)
    assert found.characters == 126 and found.top5 > 0.9 and found.style_discrepancy < found.upper_bound
    (tmp_path / "net.onnx").write_bytes(b"not a network")
    with pytest.raises(zihand.InputError, match=r"net\.onnx: it is not a network"):
        zihand.evaluate(EXAMPLE, EXAMPLE, model=tmp_path / "net.onnx")
    with pytest.raises(zihand.InputError, match="two or more"):
        zihand.evaluate(EXAMPLE, next(EXAMPLE.glob("*.png")))


def test_style_transfer_uses_the_papers_layers_and_moves_toward_the_style():
    vgg, contents = narrow_vgg(), printed_squares(StrokeSource(), "永", 64)
    styles = np.array([255 - drawn(printed(char), 1, 64) for char in "和九年"])
    maps = vgg.maps(torch.zeros(1, 64, 64))
    assert [maps[name].shape[2] for name in (*STYLE, "relu4_2", "relu4_4")] == [64, 32, 16, 8, 4, 8, 8]

    def gram(squares):
        features = vgg.maps(torch.from_numpy(squares) / 255)["relu2_1"].flatten(2)
        return (features @ features.transpose(1, 2)).mean(0)

    made = transfer(vgg, contents, styles, 20)
    assert (gram(made) - gram(styles)).norm() < 0.5 * (gram(contents) - gram(styles)).norm()


def test_the_experiments_are_unpaired_and_test_on_unseen_characters():
    samples = [Sample.from_strokes(char, printed(char)) for char in characters("gb2312-1")[::10] + "白日依山尽"]
    writer = experiments.writer_of("writer", samples, StrokeSource(), print)
    hand, source, tests = map(set, (writer.hand, writer.source, writer.tests))
    assert len(hand | source | tests) == len(hand) + len(source) + len(tests) == len(writer.samples)
    assert set("白日依山尽") <= tests and len(hand) == len(source) == round(0.3 * len(writer.samples))


def test_generators_differ_only_where_chance_would_not_explain_it():
    def better(dense, residual):
        scores = [Score("densenet", 0.15, 0.15, None, top5, 1) for top5 in dense]
        scores += [Score("resnet", 0.15, 0.15, None, top5, 1) for top5 in residual]
        return {one.measure: one.better for one in contrasts([], scores)}

    assert better([0.9, 0.91, 0.92], [0.8, 0.81, 0.82]) == {"top5": "densenet", "style_discrepancy": None}
    assert better([0.9, 0.7, 0.92], [0.8, 0.81, 0.82])["top5"] is None
    # The paper finds the two comparable, and its own tables bear that out.
    assert [(one.count, one.better) for one in contrasts(PUBLISHED, [])] == [(16, None)] * 2


def test_the_report_has_every_table_and_figure_and_its_cells_are_kept(tmp_path, monkeypatch):
    paths = sorted(EXAMPLE.glob("*.png"))
    writer, brush = _copied(paths[:40], tmp_path / "<b>hand"), _copied(paths[40:46], tmp_path / "brush")
    monkeypatch.setattr(Vgg, "from_hub", lambda name: narrow_vgg())
    monkeypatch.setattr(cells, "transfer", lambda *arguments: transfer(*arguments, 2))
    monkeypatch.setattr("zihand.engines.cyclegan.run._plotted", lambda *_: b"")  # slow, and never seen here

    def reproduce():
        return zihand.reproduce_cyclegan(writer, tmp_path / "report", calligraphy=brush, steps=1, jobs=1)

    report = reproduce()
    page = report.page.read_text("utf-8")
    assert all(f"Table {n}" in page for n in (2, 3, 4)) and all(f"Figure {n}" in page for n in (1, 5, 6, 7, 8))
    assert "76.67%" in page and "DenseNet-5 beside ResNet-6" in page
    assert [(one.maker, one.seed) for one in report.repeats] == list(product(("densenet", "resnet"), range(3)))
    assert "<b>" not in page and "&lt;b&gt;hand" in page
    makers = [score["maker"] for score in json.loads(report.page.with_name("report.json").read_bytes())["scores"]]
    assert [makers.count(maker) for maker in ("densenet", "resnet", "parts", "writer", "source")] == [16, 16, 4, 1, 1]

    kept, trained = sorted((tmp_path / "report/cells").iterdir()), []
    assert len(kept) == 39
    kept[0].write_bytes(b"damaged")
    work = cells._job
    monkeypatch.setattr(cells, "_job", lambda *arguments: trained.append(1) or work(*arguments))
    assert reproduce().scores == report.scores and len(trained) == 1

    one_cell = zihand.reproduce_cyclegan(writer, tmp_path / "report", steps=1, ratios=[0.05], seeds=1, jobs=1)
    assert set(one_cell.scores) == {score for score in report.scores if {score.hand, score.source} <= {None, 0.05}}
    with pytest.raises(zihand.OutputError, match="one of the paper's"):
        zihand.reproduce_cyclegan(writer, tmp_path / "report", ratios=[15])
