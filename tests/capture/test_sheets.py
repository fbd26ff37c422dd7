"""Sheets, from the PDF through a made-up photo to samples."""

from functools import cache

import cv2
import numpy as np
import pypdfium2
import pytest
from mockup import paper
from mockup.camera import Shot, photograph
from PIL import Image

import zihand
from tests.inks import example_image, overlap
from zihand.capture.sheet import code, layout
from zihand.formats import hand

CHARS = zihand.characters_to_write(30)
WORST = Shot(1280, tilt=30, turn=200, curl=5, shadow=0.35, light=(0.9, 0.75, 0.5), desk=20, quality=50)


@pytest.fixture(scope="module")
def filled(tmp_path_factory):
    sheet = zihand.make_sheet(tmp_path_factory.mktemp("sheet") / "s.pdf", chars=CHARS + "g。")

    @cache
    def blank(two_tone):
        return paper.printed_page(sheet.sheet, two_tone=two_tone)

    def fill(pen="black", two_tone=False, instead=None):
        page, origin = blank(two_tone)[0].copy(), blank(two_tone)[1]
        for index, image in (dict(enumerate(map(example_image, CHARS))) | (instead or {})).items():
            if image is not None:
                paper.fill(page, origin, index, image, pen)
        return page, origin

    return fill


def collect(page, shot, folder):
    (folder / "photo.jpg").write_bytes(photograph(page, np.random.default_rng(1), shot))
    return zihand.collect(folder / "photo.jpg", folder / "me.hand")


@pytest.mark.parametrize(("paper_name", "size"), [("a4", (595, 842)), ("letter", (612, 792))])
def test_the_sheet_holds_the_list_and_the_symbols(run, tmp_path, paper_name, size):
    assert run("sheet", "-o", tmp_path / "s.pdf", "--paper", paper_name).returncode == 0
    pages = list(pypdfium2.PdfDocument(tmp_path / "s.pdf"))
    assert [tuple(map(round, page.get_size())) for page in pages] == [size] * 3
    texts = []
    for number in range(3):
        page, origin = paper.printed_page(tmp_path / "s.pdf", number)
        x, y = ((np.indices((128, 16)).T + 0.5) * layout.MODULE + layout.CODE_CORNER + origin).transpose(
            2, 0, 1
        ) * paper.SCALE
        texts.append(code.decode(page[y.astype(int), x.astype(int), 0] < 128))
    assert texts[0] + texts[1] == zihand.characters_to_write()
    assert set("0aZ，。?") <= set(texts[2])


def test_the_code_survives_a_blot_and_never_misreads():
    chars, rng = "𠮷玥A，" + zihand.characters_to_write(95), np.random.default_rng(0)
    modules = code.encode(chars)
    modules[:, 40:52] = True
    assert code.decode(modules) == chars
    assert all(code.decode(modules ^ (rng.random(modules.shape) < 0.1)) is None for _ in range(5))
    assert [len(page) for page in code.pages_of("𠮷" * 60)] == [50, 10]


@pytest.mark.parametrize(
    ("pen", "two_tone", "shot", "least"),
    [
        ("black", True, Shot(3000, turn=90), 0.75),
        ("pencil", False, Shot(tilt=20, shadow=0.4), 0.7),
        ("red", False, WORST, 0.55),
    ],
)
def test_each_cell_gives_its_own_ink_and_no_guide(filled, tmp_path, pen, two_tone, shot, least):
    page, origin = filled(pen, two_tone)
    paper.lose_corner(page, origin, 0)
    report = collect(paper.shrunk(page, 0.94), shot, tmp_path)
    entries = hand.load(report.hand)
    assert "".join(entry.char for entry in entries) == CHARS
    assert len(report.added) >= len(CHARS) - 1
    assert bool(report.advice) == (shot == WORST)
    assert np.median([overlap(one.sample.ink < 128, example_image(one.char) < 128) for one in entries]) > least


def test_a_skipped_a_crossed_out_and_a_wrong_cell_are_not_used(filled, tmp_path):
    rng = np.random.default_rng(0)
    instead = {1: None, 4: paper.crossed_out(example_image(CHARS[4]), rng, "cross"), 8: example_image("我")}
    report = collect(filled(instead=instead)[0], Shot(), tmp_path)
    assert set(CHARS) - set(report.added) == {CHARS[1], CHARS[4], CHARS[8]}
    causes = [(one.label, one.cause) for one in report.doubtful]
    assert causes == [(CHARS[4], "it looks crossed out"), (CHARS[8], "it looks more like 我")]
    assert report.doubtful[1].source == "photo.jpg, row 1, cell 9"
    assert np.asarray(Image.open(report.picture)).min() < 50


def test_a_stroke_that_leaves_its_cell_stays_with_its_character(filled, tmp_path):
    page, origin = filled(instead={11: None, 21: None})
    paper.fill(page, origin, 11, example_image(CHARS[11]), shift=(0, 4))
    report = collect(page, Shot(3000), tmp_path)
    entries = {entry.char: entry for entry in hand.load(report.hand)}
    assert CHARS[21] not in entries
    assert overlap(entries[CHARS[11]].sample.ink < 128, example_image(CHARS[11]) < 128) > 0.75


@pytest.mark.parametrize("cause", ["code", "blurred", "nothing written"])
def test_what_cannot_be_read_is_refused_with_advice(filled, tmp_path, cause):
    page, _ = filled(instead=dict.fromkeys(range(30)) if cause == "nothing written" else None)
    if cause == "code":
        page[350:620, 400:1400] = 230
    if cause == "blurred":
        page = cv2.GaussianBlur(page, (0, 0), 0.5 * paper.SCALE)
    with pytest.raises(zihand.InputError, match=cause + ("" if cause == "nothing written" else ".*Lay the page flat")):
        collect(page, Shot(), tmp_path)
    assert not (tmp_path / "me.hand").exists()


@pytest.mark.parametrize("shot", [Shot(1600), WORST])
def test_empty_cells_for_marks_give_no_specks(tmp_path, shot):
    page, origin = paper.printed_page(zihand.make_sheet(tmp_path / "s.pdf", count=1).sheet)
    paper.fill(page, origin, 0, example_image(CHARS[0]))
    report = collect(page, shot, tmp_path)
    assert (report.added, report.doubtful) == (CHARS[0], ())


def test_a_covered_cell_is_named(filled, tmp_path):
    page, origin = filled()
    x, y = ((origin + layout.cell(29)[:2]) * paper.SCALE).astype(int)
    page[y - 50 : y + 200, x - 50 :] = 170
    report = collect(page, Shot(), tmp_path)
    assert CHARS[29] not in report.added
    assert f"{CHARS[29]} are covered" in report.skipped[0].cause


@pytest.mark.parametrize("name", ["scan.PDF", "scan.tiff", "1.HEIC", "扫描.webp", "mirrored.png", "negative.png"])
def test_sheets_as_people_save_them(filled, tmp_path, name):
    image = Image.fromarray(filled()[0].astype(np.uint8)).reduce(2)
    image = image.transpose(Image.Transpose.FLIP_LEFT_RIGHT) if "mirrored" in name else image
    image = image.point(lambda value: 255 - value) if "negative" in name else image
    if name.startswith("scan"):  # after a blank page
        Image.new("RGB", image.size, "white").save(tmp_path / name, save_all=True, append_images=[image])
    else:
        image.save(tmp_path / name)
    assert zihand.collect(tmp_path, tmp_path / "me.hand").added == CHARS


@pytest.mark.parametrize(
    ("arguments", "said"), [([], "give -o"), (["-o", "s.png"], ".pdf"), (["-o", "s.pdf", "--chars", " "], "not 0")]
)
def test_a_hopeless_sheet_is_one_line(run, tmp_path, arguments, said):
    result = run("sheet", *arguments, cwd=tmp_path)
    (line,) = result.stderr.splitlines()
    assert (result.returncode, said in line) == (1, True)
