import csv
import json
from dataclasses import replace

import numpy as np
import pytest

import zihand
from tests.inks import scrawled, write_database
from zihand import Sample

CHARS = "永和九年岁在癸丑暮春之初"
HOSTILE = "=<script>$x^$"


def samples(chars, writers, relabel=str):
    return [Sample.from_strokes(relabel(c), scrawled(c, w), writer=f"w{w}") for w in writers for c in chars]


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    document = [replace(sample, document=True) for sample in samples("永和永", [1, 50])]
    swapped = samples(CHARS[:4], [60], lambda char: {"永": "和"}.get(char, char))
    databases = {
        "甲": samples(CHARS, range(1, 12)) + document,
        "乙": samples(CHARS[6:] + "亍", range(20, 26)),
        HOSTILE: swapped,
    }
    return zihand.compare(databases, tmp_path_factory.mktemp("report"))


def cell(report, train, test, document=False, view="online"):
    wanted = view, train, test, document
    return next((r.score for r in report.comparison.results if (r.view, r.train, r.test, r.document) == wanted), None)


def test_splits_are_by_writer_and_few_writers_only_test(report):
    first, second, third = report.comparison.databases
    assert (first.training_writers, first.test_writers) == (tuple(f"w{w}" for w in range(1, 10)), ("w10", "w11"))
    assert (len(second.training_writers), third.training_writers) == (5, ())
    assert [second.writers[subset] for subset in ("GB1", "GB2", "Digit")] == [6, 6, 0]
    assert first.writers["Document"] == 2


@pytest.mark.parametrize("view", ["online", "offline"])
def test_each_pair_is_tested_on_its_common_classes(report, view):
    sizes = {
        (("甲",), "甲"): (12, 24),
        (("甲",), "乙"): (6, 6),
        (("乙",), "甲"): (6, 12),
        (("甲", "乙"), "乙"): (7, 7),
    }
    for pair, size in sizes.items():
        score = cell(report, *pair, view=view)
        assert (score.classes, score.samples, score.accuracies[0].share) == (*size, 1)
    assert cell(report, ("乙",), HOSTILE, view=view) is None
    document = cell(report, ("甲",), "甲", True, view)
    assert (document.samples, document.writers) == (3, 1)  # not the training writer's


def test_errors_give_confusions_and_wilsons_interval(report):
    score = cell(report, ("甲",), HOSTILE)
    top1 = score.accuracies[0]
    assert (top1.share, score.interval) == pytest.approx((1 - sum(n for *_, n in score.confusions) / 4, "samples"))
    assert (top1.low, top1.high) == pytest.approx({1: (0.510, 1), 0.75: (0.301, 0.954)}[top1.share], abs=1e-3)


def test_statistics_are_those_of_the_gb1_traces(report):
    traces = [scrawled(char, writer) for writer in range(20, 26) for char in CHARS[6:]]
    sides = np.array([np.ptp(np.concatenate(trace), axis=0) for trace in traces])
    measures = [[len(trace) for trace in traces], [sum(map(len, trace)) for trace in traces], sides[:, 1] / sides[:, 0]]
    found = [(one.mean, one.variance) for one in report.comparison.statistics if one.database == "乙"]
    assert np.allclose(found, [(np.mean(values), np.var(values)) for values in measures])


def test_the_files_agree_and_names_stay_text(report):
    page, folder = report.page.read_text("utf-8"), report.page.parent
    assert "<script" not in page
    assert "=&lt;script&gt;$x^$" in page
    assert page.count("<svg") == 3 + 2 * 4
    rows = list(csv.DictReader((folder / "accuracy.csv").read_text("utf-8-sig").splitlines()))
    results = json.loads((folder / "report.json").read_text("utf-8"))["results"]
    assert [float(row["share"]) for row in rows] == [a["share"] for r in results for a in r["score"]["accuracies"]]
    assert {row["test"] for row in rows} == {"甲", "乙", "'" + HOSTILE}


def test_the_command_and_the_bootstrap_over_writers(run, tmp_path):
    write_database(tmp_path / "a", CHARS, range(5))
    write_database(tmp_path / "b", CHARS, range(5, 8))
    result = run("compare", "A=a", "A=b", "-o", "out", "--test-writers", 5, cwd=tmp_path)
    assert "online, A → A, 12 classes: top-1 100.00%" in result.stdout
    score = json.loads((tmp_path / "out/report.json").read_text("utf-8"))["results"][0]["score"]
    assert (score["writers"], score["interval"]) == (5, "writers")
    for bad, said in (("a", "not NAME=PATH"), ("A=missing", "cannot be read")):
        result = run("compare", bad, "-o", "out", cwd=tmp_path)
        assert (result.returncode, said in result.stderr) == (1, True)
