"""Whole pages, in every format."""

import re
from xml.etree import ElementTree

import numpy as np
import pypdfium2
import pytest
from PIL import Image

import zihand
from tests.inks import example_sample
from zihand.engines.parts import analysis
from zihand.engines.parts.analysis import analyse

TEXT = "他说：“见字如面（真的）。”窗外的雨刚停……See you on May 20, don't be late——好吗？"
SVG = "{http://www.w3.org/2000/svg}"


@pytest.fixture(scope="module")
def hand(tmp_path_factory):
    samples = map(example_sample, zihand.characters_to_write(40))
    return zihand.collect(samples, tmp_path_factory.mktemp("hand") / "me.hand").hand


def lines_of(path):
    pages = pypdfium2.PdfDocument(path)
    return [line for page in pages for line in page.get_textpage().get_text_range().splitlines()]


def written(path):
    """Each character of an SVG, with the points of each of its paths."""
    groups = ElementTree.parse(path).find(f"{SVG}g")
    return [
        (
            group.get("aria-label"),
            [np.array(re.findall(r"-?[\d.]+", one.get("d")), float).reshape(-1, 2) for one in group],
        )
        for group in groups
    ]


@pytest.mark.parametrize("width", [62, 71, 83, 97])
def test_the_pdf_has_the_text_broken_where_chinese_may_be(hand, tmp_path, width):
    report = zihand.write(hand, TEXT * 3, tmp_path / "a.pdf", paper=f"{width}x60", margin=8)
    lines = [line.strip() for line in lines_of(report.files[0])]
    assert report.pages == len(pypdfium2.PdfDocument(report.files[0])) > 1
    assert "".join(lines).replace(" ", "") == TEXT.replace(" ", "") * 3
    assert not any(line[0] in "：）。”…,—？" or line[-1] in "“（" for line in lines)
    assert sum("don't" in line for line in lines) == 3
    assert b"/Image" not in report.files[0].read_bytes().replace(b"/ImageB /ImageC /ImageI", b"")


def test_no_two_occurrences_are_alike_but_a_seed_repeats(hand, tmp_path):
    files = [zihand.write(hand, "永" * 20, tmp_path / f"{n}.svg", seed=n // 2).files[0] for n in range(3)]
    assert files[0].read_bytes() == files[1].read_bytes() != files[2].read_bytes()
    shapes = [points - points.mean(0) for _, (points,) in written(files[0])]
    assert min(np.abs(one - other).max() for at, one in enumerate(shapes) for other in shapes[:at]) > 0.03


def test_columns_run_down_from_the_right_in_their_cells(hand, tmp_path):
    report = zihand.write(hand, "国国\n国国", tmp_path / "a.svg", vertical=True, ruling="squared", size=10)
    first, below, left, _ = ((points.min(0) + points.max(0)) / 2 for _, (points,) in written(report.files[0]))
    assert np.allclose([below - first, left - first], [(0, 12), (-12, 0)], atol=1.2)
    assert first[0] == pytest.approx(210 - 20 - 6, abs=1)


def test_plotters_get_single_lines_in_stroke_order(hand, tmp_path):
    zihand.write(hand, "十", tmp_path / "a.svg", pen_paths=True, ruling="tian", size=20)
    ((_, (across, down)),) = written(tmp_path / "a.svg")
    assert across[-1, 0] - across[0, 0] > 8 < down[-1, 1] - down[0, 1]
    assert len(list(ElementTree.parse(tmp_path / "a.svg").iter(f"{SVG}path"))) == 2

    zihand.write(hand, "十", tmp_path / "a.gcode", ruling="tian", size=20, plotter=zihand.Plotter("M5", "M3", 900))
    code = (tmp_path / "a.gcode").read_text()
    assert re.fullmatch(
        r"; zihand page 1 \w+\nG21\nG90\nM5\n(G0 \S+ \S+\nM3\nG1 \S+ \S+ F900\n(G1 \S+ \S+\n)*M5\n){2}G0 X0 Y0\nM2\n",
        code,
    )
    starts = np.array(re.findall(r"G0 X(\S+) Y(\S+)", code)[:2], float)
    assert np.allclose(starts, [(x, 297 - y) for x, y in (across[0], down[0])], atol=0.02)

    zihand.write(hand, "十二", tmp_path / "film.svg", animate=True)
    delays = list(map(float, re.findall(r"delay:([\d.]+)", (tmp_path / "film.svg").read_text())))
    assert len(set(delays)) == 4
    assert delays == sorted(delays)


def test_pictures_have_the_ink_on_the_background_a_file_to_a_page(hand, tmp_path):
    Image.new("RGB", (50, 70), (250, 240, 150)).save(tmp_path / "paper.png")
    options = {"background": tmp_path / "paper.png", "color": "blue", "paper": "80x60", "size": 20, "margin": 5}
    report = zihand.write(hand, "永\f和", tmp_path / "card.png", **options)
    assert [path.name for path in report.files] == ["card.png", "card-2.png"]
    pixels = np.asarray(Image.open(report.files[1])).reshape(-1, 3).astype(int)
    assert np.abs(np.median(pixels, 0) - (250, 240, 150)).max() < 4
    assert (pixels == (0, 0, 255)).all(1).sum() > 500


def test_what_cannot_be_written_is_listed_and_marked(run, hand, tmp_path):
    (tmp_path / "信.txt").write_bytes("好😀<&\u200b玥\r\n".encode("utf-16"))
    result = run("write", hand, tmp_path / "信.txt", "-o", tmp_path / "a.svg")
    assert (result.returncode, result.stderr.strip()[-3:]) == (0, ": 😀")
    assert [char for char, _ in written(tmp_path / "a.svg")] == list("好😀<&玥")
    assert (tmp_path / "a.svg").read_text("utf-8").count("#d22f27") == 1


def test_a_font_writes_pages_but_no_pen_paths(example_font, tmp_path):
    report = zihand.write(example_font[1], "永远あ", tmp_path / "a.pdf")
    assert (report.missing, lines_of(report.files[0])) == ("あ", ["永远あ"])
    with pytest.raises(zihand.InputError, match="no pen paths"):
        zihand.write(example_font[1], "永", tmp_path / "a.gcode")


@pytest.mark.parametrize(
    ("text", "options", "said"),
    [
        (" \n", {}, "no text"),
        ("永", {"paper": "b9"}, "no paper"),
        ("永", {"color": '"><script>'}, "no colour"),
        ("永", {"margin": 110}, "must fit"),
        ("永", {"size": float("nan")}, "at least 2 mm"),
        ("永", {"animate": True}, r"\.svg"),
        ("永" * 500_001, {}, "500,000"),
    ],
    ids=range(7),
)
def test_a_hopeless_request_is_named(hand, tmp_path, text, options, said):
    with pytest.raises(zihand.ZihandError, match=said):
        zihand.write(hand, text, tmp_path / "a.pdf", **options)
    assert list(tmp_path.iterdir()) == []


def test_remembered_exemplars_change_nothing_even_when_damaged(hand, tmp_path, monkeypatch):
    monkeypatch.setattr("zihand.engines.parts.cache.user_cache_path", lambda _: tmp_path / "cache")
    analysed = []
    monkeypatch.setattr(analysis, "analyse", lambda sample: analysed.append(sample) or analyse(sample))

    def page_and_analyses():
        analysed.clear()
        text = TEXT + zihand.characters_to_write(3)  # composed and written alike
        return zihand.write(hand, text, tmp_path / "a.svg").files[0].read_bytes(), len(analysed)

    page, count = page_and_analyses()
    assert count == 40
    assert page_and_analyses() == (page, 0)
    (cache,) = (tmp_path / "cache").iterdir()
    cache.write_bytes(cache.read_bytes()[:-99])
    assert [page_and_analyses() for _ in range(2)] == [(page, 40), (page, 0)]


def test_a_png_shows_what_the_pdf_does(hand, tmp_path):
    options = {"ruling": "tian", "paper": "127x63.5", "size": 10, "margin": 0}
    png, pdf = (
        zihand.write(hand, TEXT[:20] + "𠀀", tmp_path / name, **options).files[0] for name in ("a.png", "a.pdf")
    )
    fine = (
        pypdfium2.PdfDocument(pdf)[0].render(800 / 72).to_pil().convert("RGB").resize((1000, 500), Image.Resampling.BOX)
    )
    ours, theirs = (255 - np.asarray(image, float) for image in (Image.open(png), fine))
    assert np.abs(ours - theirs).sum() < 0.1 * theirs.sum()
    assert ours.sum() == pytest.approx(theirs.sum(), 0.04)
