"""Free pages, with and without transcripts."""

from collections import Counter

import numpy as np
import pytest
from mockup import paper
from mockup.camera import Shot, photograph
from PIL import Image

import zihand
from tests.inks import SHARED, example_image, overlap
from zihand.capture.page.transcript import align
from zihand.formats import hand

TEXT = zihand.characters_to_write(60)


def photo(path, text=TEXT, shot=Shot(2400, tilt=8, turn=3, shadow=0.6), **options):  # noqa: B008 - it is immutable
    rng = np.random.default_rng(0)
    page, _ = paper.written_page([example_image(char) for char in text], rng, 11, 0.25, **options)
    path.write_bytes(photograph(page, rng, shot))
    return path


def transcript(path, text, encoding="utf-8"):
    path.write_bytes(text.encode(encoding))
    return path


@pytest.mark.parametrize(
    ("options", "turn"),
    [
        ({}, 180),
        ({"paper": "ruled", "pen": "blue"}, 3),
        ({"paper": "squared", "vertical": True}, 88),
        ({"vertical": True}, 0),
    ],
)
def test_a_page_with_its_transcript(tmp_path, options, turn):
    transcript(tmp_path / "页.txt", f"{TEXT[:20]}\r\n\u3000{TEXT[20:]}", "gb18030")
    report = zihand.collect(photo(tmp_path / "页.jpg", shot=Shot(2400, 8, turn), **options), tmp_path / "me.hand")
    assert len(report.added) >= len(TEXT) - 2
    assert "".join(char for char in TEXT if char in report.added) == report.added
    used = [entry for entry in hand.load(report.hand) if not entry.doubt]
    assert min(overlap(entry.sample.ink < 128, example_image(entry.char) < 128) for entry in used) > 0.3


def test_one_transcript_runs_across_pages_and_around_slips(tmp_path):
    written = TEXT[:10] + "我" + TEXT[11:20] + TEXT[23:30], TEXT[30:45] + "的" + TEXT[45:]
    pages = [photo(tmp_path / f"{number}.jpg", text) for number, text in enumerate(written, 1)]
    report = zihand.collect(pages, tmp_path / "me.hand", transcript=transcript(tmp_path / "all.txt", TEXT, "utf-16"))
    assert set(report.added) <= set(TEXT) - {TEXT[10], *TEXT[20:23]}
    assert len(report.added) >= len(TEXT) - 6
    causes = {(one.label, one.cause) for one in report.doubtful}
    assert causes >= {(TEXT[10], "it looks more like 我"), ("的", "it is not in the transcript")}


def test_without_a_transcript_only_what_is_sure_is_used_until_one_is_given(tmp_path):
    first = zihand.collect(photo(tmp_path / "page.jpg"), tmp_path / "me.hand")
    assert len(first.added) > 0.85 * len(TEXT)
    assert not Counter(first.added) - Counter(TEXT)
    transcript(tmp_path / "page.txt", TEXT)
    second = zihand.collect(tmp_path, tmp_path / "me.hand")
    assert len(first.added) < len(second.characters) == len(set(second.characters))


def test_a_lone_character_on_its_side(tmp_path):
    page = Image.new("L", (1500, 1100), 190)
    page.paste(
        Image.fromarray(example_image("我")).resize((500, 500)).rotate(90).point(lambda v: v * 0.745), (400, 300)
    )
    page.save(tmp_path / "photo.jpg")
    assert zihand.collect(tmp_path / "photo.jpg", tmp_path / "me.hand").added == "我"


@pytest.mark.parametrize("kind", ["white", "noise", "ruled", "thin"])
def test_a_picture_of_no_writing_gives_no_sample(tmp_path, kind):
    rng = np.random.default_rng(0)
    pixels = {
        "white": lambda: np.full((1200, 900), 255),
        "noise": lambda: rng.integers(0, 256, (1200, 900)),
        "ruled": lambda: np.where(np.arange(1200)[:, None] % 40 < 2, 90, 240).repeat(900, 1),
        "thin": lambda: rng.integers(0, 256, (2, 5000)),
    }[kind]()
    Image.fromarray(pixels.astype(np.uint8)).save(tmp_path / "photo.png")
    with pytest.raises(zihand.InputError, match=r"photo\.png"):
        zihand.collect(tmp_path, tmp_path / "me.hand")


def test_alignment_steps_over_dirt_and_omissions():
    text, found = np.arange(30), [*range(5, 10), -1, *range(10, 14), *range(22, 27)]
    margins = np.where(np.array(found)[:, None] == text, 0.0, 20.0)
    assert align(margins, text)[1].tolist() == found


@pytest.mark.skipif(not SHARED.exists(), reason="needs the real photos")
def test_a_real_photo_whose_writer_slipped(tmp_path):
    report = zihand.collect(SHARED / "data/photos/camera_t1.jpg", tmp_path / "me.hand")
    assert len(report.added) >= 68
    assert ("不", "it looks more like 上") in [(one.label, one.cause) for one in report.doubtful]
