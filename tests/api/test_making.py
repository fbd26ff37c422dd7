"""The whole job, through the command line and the Python API."""

import errno
import os
import re
import shutil

import numpy as np
import ots
import pytest
import uharfbuzz
from fontTools.ttLib import TTFont
from PIL import Image

import zihand
from tests.inks import EXAMPLE, PHOTOS, drawn, example_sample, pot_record, printed
from zihand.api.fonts import FREQUENT
from zihand.characters.charsets import Charset, characters
from zihand.characters.reference import reference
from zihand.files import write_atomically
from zihand.formats.hand import MOST_SAMPLES


def test_the_summary_says_how_to_install_and_improve(example_font):
    result, path = example_font
    assert "时 (" in result.stderr  # Long Cang writes 時
    assert int(re.search(r"(\d+) as you wrote them", result.stdout)[1]) > 290
    assert "To install it" in result.stdout
    assert len(set(result.stdout.split()[-1]) - set(zihand.characters_to_write())) > 15
    assert 0.03 < (np.asarray(Image.open(path.with_name("me-preview.png"))) < 128).mean() < 0.2


def test_the_api_makes_the_same_glyphs_as_the_command(example_font, tmp_path, monkeypatch):
    stages = {}
    monkeypatch.setattr("zihand.api.fonts.characters", lambda charset: characters(charset)[::6] + "天")

    def progress(stage, done, total):
        stages[stage] = done, total

    samples = zihand.collect(PHOTOS, tmp_path / "me.hand").hand
    report = zihand.make_font(samples, tmp_path / "new/me.woff2", charset="gb2312-1", variants=3, progress=progress)
    assert stages["Drawing glyphs"] == (len(report.characters) + 2 * (FREQUENT + 62),) * 2
    assert {*report.characters} & {*characters(Charset.GB2312)} == {
        *characters(Charset.GB2312_1)[::6],
        "天",
        *report.written,
    } & {*characters(Charset.GB2312)}
    web, desktop = TTFont(report.font), TTFont(example_font[1])
    assert web.flavor == "woff2"
    assert ots.sanitize(str(report.font), capture_output=True).returncode == 0
    for char in report.characters[::7]:
        one, other = (font["glyf"][font.getBestCmap()[ord(char)]] for font in (web, desktop))
        assert one.getCoordinates(None)[:2] == other.getCoordinates(None)[:2]

    web.flavor = None
    web.save(tmp_path / "unpacked.ttf")
    text = uharfbuzz.Buffer()
    text.add_str("天天天天")
    text.guess_segment_properties()
    uharfbuzz.shape(uharfbuzz.Font(uharfbuzz.Face((tmp_path / "unpacked.ttf").read_bytes())), text)
    shapes = [tuple(web["glyf"][web.getGlyphName(one.codepoint)].coordinates) for one in text.glyph_infos]
    assert (len(set(shapes)), shapes[3]) == (3, shapes[0])


def test_the_proof_page_shows_every_composed_hanzi_and_what_to_write(example_font):
    result, path = example_font
    page = path.with_name("me-proof.html").read_text("utf-8")
    assert 'url("./me.ttf")' in page
    assert f"--chars {result.stdout.split()[-1]}<" in page
    assert 8230 - 200 <= len(set(re.findall("<b>(.)</b>", page))) < 8230 - 190
    assert page.count("←") > 8230


def test_the_list_is_hanzi_and_nothing_else_on_any_console(run):
    result = run("sheet", "--list", "--count", 30, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert (result.stdout, result.stderr) == (zihand.characters_to_write(30) + "\n", "")


def test_bad_files_are_named_and_the_rest_go_on(run, tmp_path):
    for char in zihand.characters_to_write(20):
        shutil.copy(EXAMPLE / f"{char}.png", tmp_path)
    (tmp_path / "[red]scan.png").write_bytes(b"")
    shutil.copy(EXAMPLE / "我.png", tmp_path / "珺.png")
    Image.new("L", (80, 80), 255).save(tmp_path / "空.png")
    (tmp_path / "坏.jpg").write_text("not a picture")
    result = run("font", tmp_path, "-o", tmp_path / "me.ttf", "--include", "玥 珺龍한", "--accept", "珺", hanzi="空")
    assert result.returncode == 0
    for said in (
        "[red]scan.png: it is not an image",
        "空.png: it is blank",
        "坏.jpg: it is not an image",
        "need): 한\n",
    ):
        assert said in result.stderr
    cmap = TTFont(tmp_path / "me.ttf").getBestCmap()
    assert [ord(char) in cmap for char in "한玥珺龍空"] == [False, True, True, True, True]


def test_traditional_pen_traces_get_big5_as_well(tmp_path, monkeypatch):
    def some(charset):
        """A few of each set, and all of Big5 that must be put together from their decomposition."""
        assembled = {char for char in characters(Charset.BIG5) if char not in reference()}
        return "".join(char for at, char in enumerate(characters(charset)) if at % 50 == 0 or char in assembled)

    monkeypatch.setattr("zihand.api.fonts.characters", some)
    records = (
        pot_record(char.encode("gbk")[::-1], [np.rint(line * 500).tolist() for line in printed(char)])
        for char in zihand.characters_to_write(20, traditional=True)
    )
    (tmp_path / "w.pot").write_bytes(b"".join(records))
    report = zihand.make_font(tmp_path / "w.pot", tmp_path / "w.ttf")
    assert set(some(Charset.STANDARD) + some(Charset.BIG5)) <= set(report.characters)
    assert TTFont(report.font)["OS/2"].ulCodePageRange1 == 1 | 1 << 18 | 1 << 20


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["empty", "-o", "me.ttf"], "no usable samples"),
        (["missing", "-o", "me.ttf"], "missing: it cannot be read"),
        (["blank", "-o", "me.ttf"], "永.png: it is blank"),
        (["latin", "-o", "me.ttf"], "hanzi"),
        ([EXAMPLE, "-o", "me.otf"], "must end in .ttf or .woff2"),
        ([EXAMPLE, "-o", "me.ttf/inner.ttf"], "not a folder"),
        ([EXAMPLE, "-o", "me.ttf", "--name", "长" * 40], "31 characters"),
        ([EXAMPLE, "-o", "me.ttf", "--neatness", "nan"], "from 0 to 1"),
    ],
)
def test_a_hopeless_run_is_one_line_and_harms_nothing(run, tmp_path, arguments, said):
    for folder in ("empty", "blank", "latin"):
        (tmp_path / folder).mkdir()
    Image.new("L", (80, 80), 255).save(tmp_path / "blank/永.png")
    Image.fromarray(drawn([[(0.5, 0.2), (0.5, 0.8)]])).save(tmp_path / "latin/l.png")
    (tmp_path / "me.ttf").write_text("earlier")
    result = run("font", *arguments, cwd=tmp_path)
    (line,) = result.stderr.splitlines()
    assert (result.returncode, result.stdout) == (1, "")
    assert said in line
    assert (tmp_path / "me.ttf").read_text() == "earlier"


def test_an_interrupted_run_leaves_the_earlier_font(tmp_path):
    def interrupt(stage, done, total):
        if stage == "Drawing glyphs" and done == 100:
            raise KeyboardInterrupt

    (tmp_path / "me.ttf").write_text("earlier")
    with pytest.raises(KeyboardInterrupt):
        zihand.make_font(example_sample("我"), tmp_path / "me.ttf", progress=interrupt)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"me.ttf": "earlier"}


def test_a_full_disk_leaves_both_earlier_files(tmp_path, monkeypatch):
    written = []

    def room_for_one(descriptor):
        written.append(descriptor)
        if len(written) > 1:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", room_for_one)
    for name in "ab":
        (tmp_path / name).write_text("earlier")
    with pytest.raises(zihand.OutputError, match="No space"):
        write_atomically({tmp_path / name: b"later" for name in "ab"})
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == dict.fromkeys("ab", "earlier")


def test_too_many_samples_are_refused(tmp_path):
    (tmp_path / "all.pot").write_bytes(pot_record(b"\xa1\xb0", [[(0, 0), (9, 9)]]) * (MOST_SAMPLES + 1))
    with pytest.raises(zihand.InputError, match="more than 20,000"):
        zihand.make_font(tmp_path, tmp_path / "me.ttf")
