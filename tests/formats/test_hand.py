"""The .hand file, and the check of labels on the way into it."""

import json
import shutil
import stat
import subprocess
import sys
import zipfile

import numpy as np
import pytest
from PIL import Image

import zihand
from tests.inks import EXAMPLE, RELEASED, example_image, example_sample, printed
from zihand.formats import hand, images

VERSION_1 = RELEASED / "version-1.hand"


def test_a_version_1_file_opens_whole():
    trace, image, doubtful = hand.load(VERSION_1)
    assert (image.char, image.doubt, tuple(image.sample.frame)) == ("我", None, (0, 0, 160))
    assert np.array_equal(image.sample.ink, example_image("我"))
    assert [stroke.tolist() for stroke in trace.sample.ink] == [[[10, 50], [90, 50]], [[50, 10], [50, 90]]]
    assert (doubtful.char, doubtful.doubt, doubtful.sample.source) == ("永", "it looks more like 的", "永.png")
    assert [sample.label for sample in zihand.read_samples(VERSION_1)] == ["十", "我"]


def test_adding_keeps_what_was_there_and_repeats_nothing(tmp_path):
    path, trace = tmp_path / "me.hand", zihand.Sample.from_strokes("永", printed("永"))
    assert zihand.collect([EXAMPLE / "我.png", trace], path).added == "永我"
    path.chmod(0o600)
    before = path.read_bytes()
    assert zihand.collect([trace, EXAMPLE / "我.png", path], path).added == ""
    assert path.read_bytes() == before
    assert zihand.collect(EXAMPLE / "的.png", path).characters == "永我的"
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert EXAMPLE.name not in zipfile.ZipFile(path).read("hand.json").decode()


def test_a_wrong_label_is_kept_aside_until_it_is_accepted(run, tmp_path):
    shutil.copy(EXAMPLE / "我.png", tmp_path / "永.png")
    shutil.copy(EXAMPLE / "的.png", tmp_path / "U+003F.png")
    result = run("collect", tmp_path, "-o", tmp_path / "me.hand")
    assert "永 (永.png): it looks more like 我" in result.stderr
    assert [bool(entry.doubt) for entry in hand.load(tmp_path / "me.hand")] == [True, True]
    assert zihand.collect(tmp_path / "me.hand", tmp_path / "me.hand", accept="永").characters == "永"
    assert zihand.collect(tmp_path, tmp_path / "me.hand", accept=True).doubtful == ()


def test_export_names_by_character_and_writes_over_nothing(tmp_path):
    marks = [zihand.Sample.from_strokes(char, [[(0, 0), (9, 1)], [(5, y), (5, 9)]]) for char, y in (("a", 0), ("A", 1))]
    again = zihand.Sample.from_image("我", example_image("我")[4:])
    zihand.collect([example_sample("我"), again, *marks], tmp_path / "me.hand", accept=True)
    (tmp_path / "out").mkdir()
    (tmp_path / "out/我.png").write_text("mine")
    for _ in range(2):
        zihand.export(tmp_path / "me.hand", tmp_path / "out")
    names = {"我.png", "我_2.png", "我_3.png", "U+0061.png", "U+0041.png"}
    assert {path.name for path in (tmp_path / "out").iterdir()} == names
    assert (tmp_path / "out/我.png").read_text() == "mine"
    assert np.array_equal(Image.open(tmp_path / "out/我_2.png"), example_image("我"))


def test_two_writers_at_once_lose_nothing(tmp_path):
    script = """if True:
        import sys, pathlib, zihand
        from zihand.formats import hand
        for n in range(40):
            with hand.editing(pathlib.Path(sys.argv[1])) as held:
                held.put(hand.Entry(zihand.Sample.from_strokes(sys.argv[2], [[(0, 0), (n, ord(sys.argv[2]))]])))
    """
    writers = [subprocess.Popen([sys.executable, "-c", script, tmp_path / "me.hand", char]) for char in "ab"]
    assert [writer.wait() for writer in writers] == [0, 0]
    assert sorted(entry.char for entry in hand.load(tmp_path / "me.hand")) == ["a"] * 40 + ["b"] * 40


@pytest.mark.parametrize("said", ["upgrade zihand", "damaged"])
def test_a_newer_or_damaged_file_is_refused_and_left_alone(tmp_path, said):
    path = tmp_path / "me.hand"
    path.write_bytes(VERSION_1.read_bytes()[:-40])
    if said == "upgrade zihand":
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("hand.json", json.dumps({"zihand_hand": hand.VERSION + 1}))
    before = path.read_bytes()
    with pytest.raises(zihand.InputError, match=said):
        zihand.collect(example_sample("我"), path)
    assert path.read_bytes() == before


def test_any_corruption_is_an_error_or_harmless():
    data, rng = VERSION_1.read_bytes(), np.random.default_rng(0)
    for at in rng.integers(len(data), size=300).tolist():
        try:
            held = hand.decode(data[:at] + bytes([data[at] ^ 0xFF]) + data[at + 1 :])
        except zihand.InputError:
            continue
        assert held.inks.keys() == hand.decode(data).inks.keys()


def test_input_past_a_limit_is_refused(tmp_path):
    pages = [Image.new("1", (8, 8))] * images.MOST_PAGES
    for name in ("long.tif", "long.pdf"):
        pages[0].save(tmp_path / name, save_all=True, append_images=pages)
    with zipfile.ZipFile(tmp_path / "bomb.zip", "w") as archive:
        archive.writestr("a.png", b"")
        archive.filelist[0].file_size = 3 * 2**30
    report = zihand.collect([tmp_path, EXAMPLE / "我.png"], tmp_path / "me.hand")
    assert [one.cause for one in report.skipped] == [
        "it unpacks to more than 2 GB",
        *["it has more than 200 pages"] * 2,
    ]
