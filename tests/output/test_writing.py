"""Whole pages, in every format."""

import re
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pypdfium2
import pytest
from PIL import Image
from scipy.ndimage import binary_erosion
from scipy.spatial.distance import cdist

import zihand
from zihand.engines.parts import analysis
from zihand.engines.parts.analysis import analyse
from zihand.output.pages.pens import PENS, tones_of

TEXT = "他说：“见字如面（真的）。”窗外的雨刚停……See you on May 20, don't be late——好吗？"
DOCUMENTS = Path(__file__).parents[2] / "examples/documents"
SVG = "{http://www.w3.org/2000/svg}"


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
    assert min(cdist(one, other).min(1).max() for at, one in enumerate(shapes) for other in shapes[:at]) > 0.03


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
        r"; zihand page 1 \w+\nG21\nG90\nM5\n(G0 .*\nM3\nG1 \S+ \S+ F900\n(G1 \S+ \S+\n)*M5\n){2}G0 X0 Y0 F3000\nM2\n",
        code.replace("G4 P0.2\n", ""),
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
    report = zihand.write(example_font[1], "永远한", tmp_path / "a.pdf")
    assert (report.missing, lines_of(report.files[0])) == ("한", ["永远한"])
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
        ("永", {"margin": (1, 2, 3)}, "top,right"),
        ("永", {"size": 8, "layout": zihand.PageLayout(pitch=5)}, "at least 8 mm"),
        ("永", {"layout": zihand.PageLayout(spacing=-5)}, "spacing"),
        ("永", {"ruling": "zuowen", "size": 10}, "20 × 20"),
        ("永", {"ink": zihand.PageInk("quill")}, "ballpoint"),
    ],
    ids=range(12),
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


@pytest.mark.parametrize("options", [{"vertical": True}, {"ink": zihand.PageInk(scanned=True)}])
def test_a_pdf_has_a_title_and_rare_hanzi_and_reads_in_order(hand, tmp_path, options):
    lines = ["你好𠮷野", "一", "二", "第二列。"]
    (path,) = zihand.write(hand, "\n".join(lines), tmp_path / "a.pdf", paper="90x90", margin=5, **options).files
    assert (lines_of(path), pypdfium2.PdfDocument(path).get_metadata_value("Title")) == (lines, lines[0])
    assert (b"/DCTDecode" in path.read_bytes()) == ("ink" in options)


def test_a_scan_is_askew_and_grainy(hand, tmp_path):
    options = {"paper": "150x50", "margin": 5, "ruling": "xinzhi", "ink": zihand.PageInk(scanned=True)}
    grey = np.asarray(Image.open(zihand.write(hand, "中", tmp_path / "a.png", **options).files[0]).convert("L"))
    left, right = (grey[:60, x : x + 20].mean(1).argmin() for x in (200, 1000))
    assert 3 <= abs(left - right) <= 11
    assert 230 < grey[-30:, 100:-100].mean() < 250 and 1 < grey[-30:, 100:-100].std() < 6


def test_each_pen_has_its_own_shading_in_pixels_and_in_vectors(hand, tmp_path):
    tones = {}
    for pen in ("gel", "ballpoint", "fountain", "pencil"):
        options = {"paper": "127x63.5", "size": 40, "margin": 0, "color": "black", "ink": zihand.PageInk(pen)}
        png, pdf = (zihand.write(hand, "我会中", tmp_path / name, **options).files[0] for name in ("a.png", "a.pdf"))
        ours = 1 - np.asarray(Image.open(png).convert("L")) / 255
        theirs = 1 - np.asarray(pypdfium2.PdfDocument(pdf)[0].render(200 / 72).to_pil().convert("L")) / 255
        inside = binary_erosion(theirs > 0.2, iterations=2)
        tones[pen] = ours[inside]
        assert theirs[inside].mean() == pytest.approx(ours[inside].mean(), abs=0.08)
        assert pen in ("gel", "pencil") or np.corrcoef(ours[inside], theirs[inside])[0, 1] > 0.5
    assert tones["gel"].mean() > 0.95 > tones["ballpoint"].mean() > tones["pencil"].mean()
    assert tones["gel"].std() < 0.05 < tones["fountain"].std() < tones["pencil"].std()


def test_ink_is_darker_where_the_pen_presses_or_slows():
    line = np.column_stack([np.linspace(0, 2, 101), np.zeros(101), np.full(101, 0.02)])
    line[20:30, 2], line[60:, :2] = 0.025, (1.2, 0) + (line[60:, 1::-1] - (0, 1.2))
    tones = tones_of(line, np.array([0, 101]), PENS["ballpoint"][0])
    assert min(tones[[0, 25, 60]]) > tones[45] + 0.1 > tones[100] + 0.3


def test_the_command_merges_a_table_and_names_what_it_left_out(run, hand, tmp_path):
    (tmp_path / "a.md").write_text((DOCUMENTS / "invitation.md").read_text("utf-8") + "\n![花](a.png)", "utf-8")
    options = "--paper 150x100 --margin 10,5 --pitch 12 --plotter grbl-servo --pen-down".split()  # noqa: SIM905
    fields = DOCUMENTS / "guests.csv"
    result = run("write", hand, "a.md", "--fields", fields, "-o", "a.gcode", *options, r"M3\nM8", cwd=tmp_path)
    assert result.stderr == "left out, as a pen cannot write it: the picture “花”\n"
    assert re.fullmatch(r"Made a.gcode to a-3.gcode: 3 pages.\nPlotting takes about 0:\d\d:\d\d.\n", result.stdout)
    assert "\nM3\nM8\nG4 P0.2\n" in (tmp_path / "a-3.gcode").read_text()
