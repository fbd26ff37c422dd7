import io
import json
from importlib.resources import files

import numpy as np
import pytest
from scipy.stats import multivariate_normal

import zihand
from tests.formats.test_databases import mpf
from tests.inks import EXAMPLE, drawn, example_sample, printed, scrawled, write_database
from zihand import InputError, Recognizer, Sample
from zihand.characters.charsets import Charset, characters
from zihand.characters.symbols import punctuation, symbols
from zihand.ink.traces import Traces
from zihand.recognition.features import online_features
from zihand.recognition.mqdf import AXIS_UNIT, train_mqdf
from zihand.recognition.normalise import normalise

CHARS = characters(Charset.GB2312_1)[::60]


@pytest.fixture(scope="module", params=[None, "mqdf"])
def shipped(request):
    return Recognizer(request.param)


def accuracy(recognizer, samples):
    return np.mean([result.candidates[0] == result.sample.label for result in recognizer.recognize_all(samples)])


def traces(seed, chars=CHARS):
    return [Sample.from_strokes(char, scrawled(char, seed)) for char in chars]


@pytest.mark.parametrize("centroid_boundary", [False, True])
def test_normalising_centres_lopsided_ink_and_stands_it_upright(centroid_boundary):
    rng = np.random.default_rng(0)
    points = np.column_stack([rng.beta(2, 4, 5000), rng.random(5000)]) @ [[1, 0], [0.3, 1]] * 900
    placed = normalise(np.insert(points, 2, 1, axis=1), points, centroid_boundary)
    assert placed.mean(0) == pytest.approx([32, 32], abs=1.5)
    assert abs(np.corrcoef(placed.T)[0, 1]) < 0.7 * np.corrcoef(points.T)[0, 1]


def test_a_stroke_lies_in_the_planes_of_its_direction():
    steps = [(1, 0), (-1, 0), (0, 1), (0, -1), (-1, -1), (1, -1), (-1, 1), (1, 1), (2, 1)]
    rows = online_features(Traces.pack([(np.array([(0.0, 0), step]),) for step in steps]), 0.5)
    planes = [np.flatnonzero(row.reshape(8, 64).sum(1) > 0.1).tolist() for row in rows]
    assert planes == [[0], [1], [2], [3], [4], [5], [6], [7], [0, 7]]


def test_the_mqdf_is_the_gaussian_that_its_axes_describe():
    rng = np.random.default_rng(0)
    mqdf = train_mqdf([rng.normal(size=(300, 12)) @ rng.normal(size=(12, 12)) + k for k in range(4)], 0.1, 8, 3)
    points = rng.normal(size=(5, 8)).astype(np.float32)
    scores = mqdf.score(points, np.tile(np.arange(4), (5, 1)))
    for k, axes in enumerate(mqdf.axes / AXIS_UNIT):
        covariance = mqdf.minor * (np.eye(8) + axes.T * (mqdf.variances[k] - 1) @ axes)
        exact = multivariate_normal(mqdf.means[k], covariance).logpdf(points) + 4 * np.log(2 * np.pi * mqdf.minor)
        assert scores[:, k] == pytest.approx(exact, rel=0.03)


def test_the_mqdf_tells_classes_apart_by_their_spread_alone():
    rng = np.random.default_rng(0)
    first, second = (rng.normal(size=(2000, 20)) * np.where(np.arange(20) % 2 == k, 3, 1) for k in range(2))
    mqdf = train_mqdf([first[:1500], second[:1500]], 0.1, 20, 10)
    for label, rows in enumerate((first, second)):
        best, _ = mqdf.rank(mqdf.project(rows[1500:]), 1)
        assert (best == label).mean() > 0.95


def test_the_shipped_models_read_traces_images_and_letters(shipped):
    assert len(shipped.labels) == 9574 + 62 + len(punctuation())
    assert accuracy(shipped, traces(1)) > 0.9
    assert accuracy(shipped, map(example_sample, zihand.characters_to_write(60))) > 0.85
    assert all(char in shipped.recognize(symbols()[char].strokes, 3).candidates for char in "2578AQeg")
    assert sum(len(file.read_bytes()) for file in files("zihand.recognition").joinpath("data").iterdir()) < 20e6


def test_size_place_and_stroke_order_do_not_matter(shipped):
    for char in CHARS[:15]:
        strokes = scrawled(char, 2)
        answer = shipped.recognize(strokes)
        for scale, shift in ((1e-4, 0), (37.3, -1e6)):
            assert shipped.recognize([stroke * scale + shift for stroke in strokes]).candidates == answer.candidates
        assert shipped.recognize(strokes[::-1]).candidates == answer.candidates


@pytest.mark.parametrize("strokes", [[[(5, 5)]], [[(5, 5), (5, 5)], [(5, 5)]]])
def test_a_single_dot(shipped, strokes):
    result = shipped.recognize(strokes)
    assert "丶" in result.candidates
    assert list(result.scores) == sorted(result.scores, reverse=True)
    assert 0 < sum(result.scores) <= 1 + 1e-6


def test_a_blank_sample_is_an_error_alone_and_a_problem_among_others(shipped):
    with pytest.raises(InputError, match="blank"):
        shipped.recognize([[]])
    blank, fine = shipped.recognize_all([Sample.from_strokes(None, []), *traces(1, "永")])
    assert (blank.problem, blank.candidates, fine.candidates[0]) == ("it is blank", (), "永")


def test_charsets_narrow_the_answers():
    assert "龍" not in Recognizer().recognize(printed("龍")).candidates
    assert Recognizer(charset="big5").recognize(printed("龍")).candidates[0] == "龍"
    assert sorted(Recognizer(charset="digits").recognize(printed("永"), 50).candidates) == list("0123456789")
    with pytest.raises(InputError, match="no charset"):
        Recognizer(charset="kana")


@pytest.mark.parametrize("offline", [False, True])
@pytest.mark.parametrize("writers", [1, 35])
def test_training_from_one_sample_a_class_up(tmp_path, offline, writers):
    data = write_database(tmp_path / "data", CHARS, range(10, 10 + writers))
    report = zihand.train_recognizer(data, tmp_path / "model", offline=offline)
    assert (report.classes, report.samples, report.writers) == (len(CHARS), len(CHARS) * writers, writers)
    recognizer, image = Recognizer(report.model), Sample.from_image(CHARS[3], drawn(printed(CHARS[3])))
    assert accuracy(recognizer, traces(1)) > 0.95
    (result,) = recognizer.recognize_all([image])
    assert result.candidates[0] == CHARS[3] if offline else "reads pen traces" in result.problem


def test_training_on_images_on_one_class_and_on_features(tmp_path):
    zihand.train_recognizer(EXAMPLE, tmp_path / "images")
    assert accuracy(Recognizer(tmp_path / "images"), traces(1, zihand.characters_to_write(40))) > 0.7
    zihand.train_recognizer(traces(1, "永"), tmp_path / "one")
    assert Recognizer(tmp_path / "one").recognize(printed("和")).candidates == ("永",)

    rng = np.random.default_rng(0)
    centres = rng.integers(30, 220, (len(CHARS), 40))
    for writer in range(4):
        rows = (centres + rng.integers(-25, 25, centres.shape)).tolist()
        (tmp_path / f"{writer}.mpf").write_bytes(mpf(list(zip(CHARS, rows, strict=True))))
    report = zihand.train_recognizer([tmp_path / f"{writer}.mpf" for writer in range(3)], tmp_path / "vectors")
    assert report.view == "features"
    assert accuracy(Recognizer(report.model), zihand.read_samples(tmp_path / "3.mpf")) == 1


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"zihand_recognizer": 2}, "upgrade zihand"),
        ({"groups": np.array([0, 9])}, "damaged"),
        ({"means": np.zeros((1, 1))}, "damaged"),
        ({"labels": np.array(["a", None], object)}, "damaged"),
    ],
)
def test_a_newer_or_damaged_model_is_refused(tmp_path, change, said):
    path = zihand.train_recognizer(traces(1, "永和"), tmp_path / "model").model
    file = io.BytesIO()
    np.savez(file, **dict(np.load(path)) | change)
    path.write_bytes(file.getvalue())
    with pytest.raises(InputError, match=said):
        Recognizer(path)


def test_the_commands(run, tmp_path):
    data = write_database(tmp_path / "data", "永和九年", range(3))
    (tmp_path / "pad.json").write_text(json.dumps([stroke.tolist() for stroke in scrawled("九", 7)]))
    (tmp_path / "cut.pot").write_bytes((data / "0-c.pot").read_bytes()[:-1])

    result = run("recognize", tmp_path / "pad.json", EXAMPLE / "我.png", "--json", "--top", 3)
    lines = list(map(json.loads, result.stdout.splitlines()))
    assert [(line["label"], line["candidates"][0], len(line["scores"])) for line in lines] == [
        (None, "九", 3),
        ("我", "我", 3),
    ]
    assert (result.returncode, result.stderr) == (0, "")

    assert "4 classes, 12 samples, 3 writers" in run("train", "recognizer", data, "-o", tmp_path / "m").stdout
    result = run("recognize", tmp_path / "cut.pot", tmp_path / "pad.json", "--model", tmp_path / "m")
    assert [line.split("\t")[1][0] for line in result.stdout.splitlines()] == list("永和九九")
    assert result.returncode == 1
    assert "cut.pot: it is cut short or damaged at byte" in result.stderr

    model = (tmp_path / "m").read_bytes()
    result = run("train", "recognizer", data, tmp_path / "cut.pot", "-o", tmp_path / "m")
    assert (result.returncode, result.stderr.count("\n"), (tmp_path / "m").read_bytes()) == (1, 1, model)
    assert "not a zihand recognizer" in run("recognize", data, "--model", tmp_path / "pad.json").stderr
