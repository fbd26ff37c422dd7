"""A .hand, and whatever is made from it, does not tell in which order a text ran."""

import json
import re
import shutil
from zipfile import ZipFile

import numpy as np

import zihand
from tests.capture.test_pages import photo
from tests.formats.test_upgrade import EVERY_KIND
from tests.inks import printed
from zihand.formats import hand

TEXT = zihand.characters_to_write(30)


def records(path):
    return json.loads(ZipFile(path).read("hand.json"))["samples"]


def test_nothing_that_is_kept_of_a_page_follows_its_text(tmp_path):
    (tmp_path / "diary.txt").write_text(TEXT, "utf-8")
    path = zihand.collect(photo(tmp_path / "diary.jpg", TEXT), tmp_path / "me.hand").hand
    assert [record["label"] for record in records(path)] == sorted(TEXT)
    for key in records(path)[0].keys() - {"label", "image", "frame"}:
        assert len({record[key] for record in records(path)}) == 1, key
    for entry in hand.load(path):  # its cell is centred on its ink, and is the page's usual size
        x, y, side = entry.sample.frame
        assert np.allclose((2 * y + side, 2 * x + side, side), (*entry.sample.ink.shape, records(path)[0]["frame"][2]))
    members = ZipFile(path).infolist()
    assert [one.filename for one in members[1:]] == [record["image"] for record in records(path)]
    assert {one.date_time for one in members} == {(1980, 1, 1, 0, 0, 0)}
    assert [file.stem for file in zihand.export(path, tmp_path / "out")] == sorted(TEXT)


def test_a_text_gives_the_same_file_in_any_order(tmp_path):
    """As pen traces in one file, each with its place on the page; and as written on screen, one after another."""
    files = set()
    for number, text in enumerate(["我在这里", "这里我在"]):
        places = [np.array([150 * at, 0]) for at in range(len(text))]
        rows = [
            {"label": char, "strokes": [(np.rint(line * 100) + place).tolist() for line in printed(char)]}
            for char, place in zip(text, places, strict=True)
        ]
        (tmp_path / "note.json").write_text(json.dumps(rows))
        path = zihand.collect(tmp_path / "note.json", tmp_path / f"{number}.hand").hand
        for char in text:
            zihand.collect(zihand.Sample.from_strokes(char, printed(char, 0.1), "screen"), path)
        assert zihand.collect(tmp_path / "note.json", path).added == ""
        files.add(path.read_bytes())
    assert len(files) == 1


def test_what_is_set_aside_is_not_listed_in_the_order_of_the_text(tmp_path):
    slips = "永和九年岁在"
    (tmp_path / "diary.txt").write_text("".join(TEXT[5 * at : 5 * at + 4] + slips[at] for at in range(6)), "utf-8")
    report = zihand.collect(photo(tmp_path / "diary.jpg", TEXT), tmp_path / "me.hand")
    labels = [one.label for one in report.doubtful]
    assert len(labels) > 3 and labels == sorted(labels)
    assert {one.source for one in report.doubtful} == {"diary.jpg"}


def test_a_version_1_file_loses_its_order_when_it_is_saved(tmp_path):
    def diary(path):
        return "".join(record["label"] for record in records(path) if record["source"].startswith("diary"))

    path = shutil.copy(EVERY_KIND, tmp_path / "me.hand")
    assert diary(path) == "我在这说的话都是你的事"
    zihand.collect(path, path)
    assert list(diary(path)) == sorted("我在这说的话都是你的事")
    assert not re.search(r"(character|sample) \d", ZipFile(path).read("hand.json").decode())
    assert {tuple(record["frame"][:2]) for record in records(path) if record["source"] == "pen.json"} == {(0, 0)}
