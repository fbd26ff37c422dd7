"""Free pages, with and without transcripts."""

import json
from collections import Counter
from dataclasses import replace
from io import BytesIO
from zipfile import ZipFile

import numpy as np
import pytest
from mockup import paper
from mockup.camera import Shot, photograph
from PIL import Image

import zihand
from tests.inks import SHARED, drawn, example_image, overlap, printed
from zihand.capture.page.lines import Line, in_order
from zihand.capture.page.transcript import align
from zihand.characters.symbols import symbols
from zihand.formats import hand
from zihand.formats.images import is_report
from zihand.output.page_picture import COLOURS

TEXT = zihand.characters_to_write(60)
HALF = TEXT[:30]


def page_of(text=TEXT, gap=0.25, **options):
    """The part of a page that is written on, and some more."""
    images = [example_image(char) if char not in symbols() else mark(char) for char in text]
    page, _ = paper.written_page(images, np.random.default_rng(0), 11, gap, **options)
    return page[:, -1300:] if options.get("vertical") else page[:1300]


def mark(char):
    return drawn([(stroke - 0.5) * 0.8 + 0.5 for stroke in symbols()[char].strokes], 6, len(example_image("我")))


def photo(path, page=TEXT, shot=Shot(1700, tilt=8, turn=3, shadow=0.6)):  # noqa: B008 - it is immutable
    path.write_bytes(photograph(page_of(page) if isinstance(page, str) else page, np.random.default_rng(0), shot))
    return path


def transcript(path, text, encoding="utf-8"):
    path.write_bytes(text.encode(encoding))
    return path


def likenesses(path):
    used = [entry for entry in hand.load(path) if not entry.doubt]
    return np.array([overlap(entry.sample.ink < 128, example_image(entry.char) < 128) for entry in used])


@pytest.fixture(scope="module")
def collected(tmp_path_factory):
    """A photo with no transcript, and the report on it."""
    folder = tmp_path_factory.mktemp("page")
    return photo(folder / "page.jpg"), zihand.collect(folder / "page.jpg", folder / "me.hand")


@pytest.mark.parametrize(
    ("options", "turn"),
    [
        ({"paper": "dotted"}, 180),
        ({"paper": "manuscript", "pen": "blue"}, 93),
        ({"paper": "squared", "vertical": True}, 88),
        ({"paper": "ruled", "vertical": True}, 0),
    ],
)
def test_a_page_with_its_transcript(tmp_path, options, turn):
    text = TEXT[:40]
    transcript(tmp_path / "页.txt", f"{text[:20]}\r\n\u3000{text[20:]}", "gb18030")
    path = photo(tmp_path / "页.jpg", page_of(text, **options), Shot(2000, 8, turn))
    report = zihand.collect(path, tmp_path / "me.hand")
    assert len(report.added) >= len(text) - 2
    assert "".join(char for char in text if char in report.added) == report.added
    assert likenesses(report.hand).min() > 0.4


def test_characters_that_touch_are_parted(tmp_path):
    transcript(tmp_path / "page.txt", HALF)
    report = zihand.collect(photo(tmp_path / "page.jpg", page_of(HALF, gap=-0.03)), tmp_path / "me.hand")
    assert len(report.added) >= 0.8 * len(HALF)
    assert (likenesses(report.hand) > 0.4).mean() > 0.9


def test_a_rubbing_in_columns(tmp_path):
    page = paper.rubbed(page_of(HALF, vertical=True), np.random.default_rng(0))
    added = zihand.collect(photo(tmp_path / "rubbing.jpg", page), tmp_path / "me.hand").added
    assert len(added) >= 0.8 * len(HALF)
    assert "".join(char for char in HALF if char in added) == added


def test_one_transcript_runs_across_pages_and_around_slips(tmp_path):
    written = TEXT[:10] + "我" + TEXT[11:20] + TEXT[23:30], TEXT[30:45] + "的" + TEXT[45:]
    pages = [photo(tmp_path / f"{number}.jpg", text) for number, text in enumerate(written, 1)]
    report = zihand.collect(pages, tmp_path / "me.hand", transcript=transcript(tmp_path / "all.txt", TEXT, "utf-16"))
    assert set(report.added) <= set(TEXT) - {TEXT[10], *TEXT[20:23]}
    assert len(report.added) >= len(TEXT) - 6
    causes = {(one.label, one.cause) for one in report.doubtful}
    assert causes >= {(TEXT[10], "it looks more like 我"), ("的", "it is not in the transcript")}
    assert [(page.source, page.picture.name) for page in report.pages] == [
        (str(pages[0]), "me-read-1.png"),
        (str(pages[1]), "me-read-2.png"),
    ]


def test_without_a_transcript_only_what_is_sure_is_used_until_one_is_given(collected, tmp_path):
    page, first = collected
    assert len(first.added) > 0.85 * len(TEXT)
    assert not Counter(first.added) - Counter(TEXT)
    (tmp_path / "me.hand").write_bytes(first.hand.read_bytes())
    second = zihand.collect(page, tmp_path / "me.hand", transcript=transcript(tmp_path / "page.txt", TEXT))
    assert len(first.added) <= len(second.characters) == len(set(second.characters)) >= len(TEXT) - 1
    assert not any(entry.guessed for entry in hand.load(second.hand))


def test_a_page_is_tallied_and_pictured(collected):
    (tally,) = (report := collected[1]).pages
    assert (tally.lines, tally.read, tally.printed) == (5, len(TEXT), 0)
    assert (tally.taken, tally.aside) == (len(report.added), len(report.doubtful))
    assert f"took {tally.taken}" in tally.message and "me-read-1.png" in tally.message
    assert is_report(tally.picture.read_bytes())
    pixels = np.asarray(Image.open(tally.picture).convert("RGB"), int)[60:]
    shares = {name: (np.abs(pixels - colours[0]).sum(2) < 60).mean() for name, colours in COLOURS.items()}
    assert shares["taken"] > 0.005 > 20 * shares["missed"]


def test_pictures_of_pages_spare_the_users_files_and_go_when_stale(collected, run, tmp_path):
    (tmp_path / "me-read-1.png").write_text("mine")
    for number in (2, 3):
        (tmp_path / f"me-read-{number}.png").write_bytes(collected[1].pages[0].picture.read_bytes())
    result = run("collect", photo(tmp_path / "p.jpg", TEXT[:8]).name, "-o", "me.hand", cwd=tmp_path)
    assert "p.jpg: read 8 characters, took " in result.stdout and "See me-read-2.png" in result.stdout
    assert (tmp_path / "me-read-1.png").read_text() == "mine"
    assert not (tmp_path / "me-read-3.png").exists()


def test_spacing_is_kept_as_statistics_that_go_with_the_page(collected):
    held = hand.read(collected[1].hand)
    (spacing,) = held.spacings.values()
    assert not spacing.in_columns and spacing.gap.samples > 35
    assert (spacing.gap.mean, spacing.leading.mean) == pytest.approx((0.25, 1.5), abs=0.1)
    assert spacing.offset.deviation == pytest.approx(0.05, abs=0.025)
    stored = json.loads(ZipFile(collected[1].hand).read("hand.json"))["spacing"]
    assert max(np.size(value) for page in stored.values() for value in page.values()) == 3
    loose = [replace(entry, origin="", spacing=None) for entry in held.entries[:2]]
    assert json.loads(ZipFile(BytesIO(hand.encode(loose))).read("hand.json"))["spacing"] == {}


def test_the_writers_marks_are_collected(tmp_path):
    text = f"{TEXT[:5]}，{TEXT[5:9]}？{TEXT[9:12]}37{TEXT[12:16]}。"
    transcript(tmp_path / "page.txt", text)
    assert set(zihand.collect(photo(tmp_path / "page.jpg", text), tmp_path / "me.hand").added) >= {*"，？37。"}


def typed_page(page):
    """With two lines in a face whose strokes are straight, and level or plumb."""
    for row, line in enumerate(["国中田由申里重量目直", "市出世早日正在王再且"]):
        for column, char in enumerate(line):
            strokes = [_squared(stroke) for stroke in printed(char)]
            paper.put(page, paper.cover_of(drawn(strokes, 10)), np.array([25.0 + 12 * column, 80 + 16 * row]), 13)
    return page


def _squared(stroke):
    start, end = stroke[0], stroke[-1]
    across, down = np.abs(end - start)
    if min(across, down) > 0.45 * max(across, down):
        return [start, (end[0], start[1]), end]
    middle = stroke.mean(0)
    return (
        [(start[0], middle[1]), (end[0], middle[1])] if across > down else [(middle[0], start[1]), (middle[0], end[1])]
    )


def test_print_is_left_out_and_a_page_of_it_is_an_error(tmp_path):
    report = zihand.collect(photo(tmp_path / "both.jpg", typed_page(page_of(TEXT[30:50]))), tmp_path / "me.hand")
    assert not Counter(report.added) - Counter(TEXT[30:50])
    assert report.pages[0].taken >= 16 and report.pages[0].printed >= 18
    blank = np.full((1300, 2100, 3), 245, np.float32)
    with pytest.raises(zihand.InputError, match=r"type\.jpg: its text is printed"):
        zihand.collect(photo(tmp_path / "type.jpg", typed_page(blank)), tmp_path / "other.hand")


def test_a_page_that_is_not_its_transcript_is_an_error(tmp_path):
    page, text = (
        photo(tmp_path / "page.jpg", TEXT[:12]),
        transcript(tmp_path / "t.txt", "春眠不觉晓处处闻啼鸟"),
    )
    with pytest.raises(zihand.InputError, match=r"page\.jpg: what it says is not in the transcript"):
        zihand.collect(page, tmp_path / "me.hand", transcript=text)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["page.jpg", "t.txt"]


def test_a_small_page_is_a_page(tmp_path):
    assert len(zihand.collect(photo(tmp_path / "p.jpg", HALF, Shot(690)), tmp_path / "me.hand").added) >= 24


def test_recognize_gives_the_text_of_a_page_a_line_and_a_trace(collected, run, tmp_path):
    Image.fromarray(np.hstack([example_image(char) for char in TEXT[:5]])).reduce(3).save(tmp_path / "line.png")
    strokes = [(line + np.array([at, 0])).tolist() for at, char in enumerate("今天下雨") for line in printed(char)]
    (tmp_path / "pad.json").write_text(json.dumps(strokes))
    Image.fromarray(example_image("我")).save(tmp_path / "one.png")
    result = run(
        "recognize", collected[0], *(tmp_path / name for name in ("line.png", "pad.json", "one.png")), "--json"
    )
    page, *others = (json.loads(row)["text"] for row in result.stdout.splitlines())
    assert others == [TEXT[:5], "今天下雨", "我"]
    assert page.count("\n") == 4
    assert sum(map(str.__eq__, page.replace("\n", ""), TEXT, strict=True)) >= 0.93 * len(TEXT)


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


def test_pages_that_lie_side_by_side_are_read_in_turn():
    def lines(left, length):
        return [Line(np.array([left, left + length]), np.full(2, 60.0 * row + left / 100)) for row in range(5)]

    for length, starts in ((400, [0] * 5 + [700] * 5), (100, [0, 700] * 5)):  # short lines are a table's rows
        assert [line.x[0] for line in in_order(lines(700, length) + lines(0, length))] == starts


def test_alignment_steps_over_dirt_and_omissions():
    text, found = np.arange(30), [*range(5, 10), -1, *range(10, 14), *range(22, 27)]
    margins = np.where(np.array(found)[:, None] == text, 0.0, 20.0)
    assert align(margins, text)[1].tolist() == found


@pytest.mark.skipif(not SHARED.exists(), reason="needs the real photos")
def test_a_real_photo_whose_writer_slipped(tmp_path):
    report = zihand.collect(SHARED / "data/photos/camera_t1.jpg", tmp_path / "me.hand")
    assert len(report.added) >= 68
    assert ("不", "it looks more like 上") in [(one.label, one.cause) for one in report.doubtful]
