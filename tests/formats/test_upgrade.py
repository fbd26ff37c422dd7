"""A version 1 .hand with every kind of entry, as that version's `collect` and studio wrote it from the example."""

import json
import shutil
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pytest
from PIL import Image

import zihand
from tests.inks import EXAMPLE, PHOTOS, RELEASED
from zihand.formats import hand

EVERY_KIND = RELEASED / "version-1-every-kind.hand"


@pytest.fixture
def old(tmp_path):
    return Path(shutil.copy(EVERY_KIND, tmp_path / "me.hand"))


@pytest.mark.parametrize("is_saved", [False, True])
def test_all_its_ink_is_there(old, is_saved):
    if is_saved:
        zihand.collect(old, old)
    assert json.loads(ZipFile(old).read("hand.json"))["zihand_hand"] == 1 + is_saved
    archive, states = ZipFile(EVERY_KIND), hand.read(old).states()
    records = json.loads(archive.read("hand.json"))["samples"]
    assert len(states) == len(records) - 1  # one image has two labels

    def is_same(entry, record):
        sample, (x, y, side) = entry.sample, record["frame"]
        if "image" in record:
            image = Image.open(BytesIO(archive.read(record["image"])))
            return (
                isinstance(sample.ink, np.ndarray)
                and np.array_equal(sample.ink, image)
                and sample.frame == (x, y, side)
            )
        points = np.concatenate(record["strokes"])
        return (
            isinstance(sample.ink, tuple)
            and sum(map(len, sample.ink)) == len(points)
            and np.allclose(np.concatenate(sample.ink) - sample.frame[:2], points[:, :2] - (x, y), rtol=1e-7)
            and np.array_equal(np.concatenate(sample.pressures or [[]]), points[:, 2:].ravel())
            and sample.frame.side == pytest.approx(side, rel=1e-7)
        )

    for record in records:
        (entry,) = (entry for entry in states if is_same(entry, record))
        if record["label"] in "银铁":
            assert (entry.char, entry.doubt) == ("银", "it was also labelled 铁")
        else:
            assert [entry.char, entry.doubt, entry.guessed, states[entry] == "chosen"] == [
                record[key] for key in ("label", "doubt", "guessed", "chosen")
            ]


def test_its_later_writing_and_its_chosen_version_are_drawn(old):
    assert [(one.label, one.state) for one in zihand.list_samples(old, chars="永品的")] == [
        ("品", "chosen"),
        ("的", "in use"),
        ("的", "in use"),
        ("品", "in use"),
        ("永", "replaced"),
        ("永", "in use"),
    ]
    later = [one for one in json.loads(ZipFile(old).read("hand.json"))["samples"] if one["label"] == "永"][-1]
    drawn = max((one for one in hand.load(old) if one.char == "永"), key=lambda one: one.precedence)
    assert drawn.sample.ink[0].tolist() == [point[:2] for point in later["strokes"][0]]
    assert old.read_bytes() == EVERY_KIND.read_bytes()


def test_its_correction_stands_when_the_photo_is_given_again(old):
    zihand.collect(PHOTOS / "page2.jpg", old, accept="时", one_writer=True)
    assert [(one.label, one.state) for one in zihand.list_samples(old, chars="时時")] == [("時", "in use")]


def test_ink_that_had_two_labels_waits_for_the_users_word(old):
    assert [one.label for one in zihand.collect(old, old, accept=True).doubtful] == ["银"]
    assert zihand.collect(EXAMPLE / "铁.png", old).doubtful == ()
    assert [one.label for one in zihand.list_samples(old, chars="银铁")] == ["铁"]
