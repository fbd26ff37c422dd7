"""What must not be put in use: cross-outs, cells that slipped, a sheet's own prompts, and pages named like digits."""

from functools import cache
from io import BytesIO

import numpy as np
import pytest
from mockup import paper
from mockup.camera import Shot, photograph
from PIL import Image

import zihand
from tests.inks import SHARED, drawn, example_image
from zihand.api.sheets import SYMBOLS
from zihand.capture.sheet.close_up import shows_cells
from zihand.characters.shapes import plain_strokes

HANZI = zihand.characters_to_write()


@pytest.fixture(scope="module")
def blank(tmp_path_factory):
    sheet = zihand.make_sheet(tmp_path_factory.mktemp("sheet") / "s.pdf").sheet
    printed = cache(lambda number: paper.printed_page(sheet, number))
    return lambda number: (printed(number)[0].copy(), printed(number)[1])


def photo_of(page, shot=Shot(tilt=10, turn=3, shadow=0.7, quality=80)):  # noqa: B008
    return Image.open(BytesIO(photograph(page, np.random.default_rng(1), shot)))


def collect(image, folder, name="photo.jpg"):
    image.save(folder / name)
    return zihand.collect(folder / name, folder / "me.hand")


def symbol_image(char):
    rng = np.random.default_rng(ord(char))
    return drawn(
        [(line - 0.5) @ [[0.9, 0], [-0.1, 0.9]] + 0.5 + rng.normal(0, 0.01, 2) for line in plain_strokes(char)]
    )


@pytest.mark.parametrize(
    ("start", "stop", "late", "said"),
    [
        (0, 99, 1, "one cell late"),
        (1, 100, -1, "one cell early"),
        (17, 99, 1, "one cell late"),
        (64, 100, -1, "one cell early"),
        (3, 11, 1, "one cell late"),
        (10, 100, -10, "one row early"),
    ],
)
def test_symbols_in_their_neighbours_cells_are_set_aside(blank, tmp_path, start, stop, late, said):
    page, origin = blank(2)
    right = [at for at in range(100) if not min(start, start + late) <= at < max(stop, stop + late)]
    for index, meant in [*zip(right, right, strict=True), *((at + late, at) for at in range(start, stop))]:
        paper.fill(page, origin, index, symbol_image(SYMBOLS[meant]))
    paper.fill(*(other := blank(0)), 0, example_image(HANZI[0]))  # or there would be nothing to collect
    photo_of(other[0]).save(tmp_path / "other.jpg")
    photo_of(page).save(tmp_path / "photo.jpg")
    report = zihand.collect(tmp_path, tmp_path / "me.hand")
    kept = {SYMBOLS.index(char) for char in report.added if char != HANZI[0]}
    assert kept <= set(right)
    assert len(kept) >= len(right) - 3  # where a slip starts may be unclear
    assert sum(said in one.cause for one in report.doubtful) >= 0.8 * (stop - start)


@pytest.mark.parametrize("written", [0, 2, 1])
@pytest.mark.parametrize(("corner", "size"), [((20, 60), (120, 150)), ((50, 100), (45, 60)), ((5, 80), (100, 14))])
def test_a_close_up_of_a_sheet_is_refused(blank, tmp_path, written, corner, size):
    page, origin = blank(0)
    for index in range(0, 100 * bool(written), written or 1):
        paper.fill(page, origin, index, example_image(HANZI[index]), "blue")
    photo = photo_of(paper.part_of(page, origin + corner, size), Shot(1280, tilt=15, turn=95, desk=240, quality=60))
    with pytest.raises(zihand.InputError, match=r"only part of a zihand sheet.*photograph all of it"):
        collect(photo, tmp_path)


@pytest.mark.parametrize("ruling", ["squared", "dotted"])
def test_other_paper_is_no_sheet(tmp_path, ruling):
    images = [example_image(char) for char in HANZI[:60]]
    page = paper.written_page(images, np.random.default_rng(0), 13, paper=ruling)[0][:1200]
    for row, column in np.ndindex(7, 7) if ruling == "dotted" else ():
        page[row::100, column::100] *= 0.3 if np.hypot(row - 3, column - 3) < 3.6 else 1
    photo = photo_of(page, Shot(desk=240))
    assert not shows_cells(np.asarray(photo.convert("L")))
    assert len(set(collect(photo, tmp_path).added) & set(HANZI[:60])) >= 40


@pytest.mark.skipif(not SHARED.exists(), reason="needs the shared data")
def test_real_pages_are_no_sheets():
    for path in [*SHARED.glob("data/photos/*.jpg"), *SHARED.glob("data/ballpoint/pages/*.jpg")]:
        assert not shows_cells(np.asarray(Image.open(path).convert("L"))), path


def scan_of(page, side):
    image = Image.fromarray(page.astype(np.uint8))
    image.thumbnail((side, side))
    return image


@pytest.mark.parametrize("name", ["1.jpg", "1 (2).jpg", "l.jpg", "一.jpg"])
@pytest.mark.parametrize("flaw", ["none", "fold", "desk", "speck", "shadow"])
def test_a_numbered_blank_is_no_character(tmp_path, name, flaw):
    page = np.full((1200, 850), 245.0)
    where = {"none": np.s_[:0], "fold": np.s_[:, 420:423], "desk": np.s_[:, :30], "speck": np.s_[400:408, 300:303]}
    page[where.get(flaw, np.s_[:, 380:470])] = 130
    for side in (640, 1200):
        with pytest.raises(zihand.InputError):
            collect(scan_of(page.T if name == "一.jpg" else page, side), tmp_path, name)


@pytest.mark.parametrize("name", ["1.jpg", "一.jpg"])
def test_blank_paper_on_a_dark_desk_is_not_light_ink(tmp_path, name):
    with pytest.raises(zihand.InputError):
        collect(photo_of(np.full((900, 640, 3), 245, np.float32), Shot(1000, tilt=10, desk=60)), tmp_path, name)


@pytest.mark.parametrize(("name", "side"), [("1.jpg", 680), ("1.jpg", 1500), ("a.jpg", 680), ("一.jpg", 1500)])
def test_a_numbered_page_is_read_as_a_page(tmp_path, name, side):
    text = "中国银第鱼"
    page = paper.written_page([example_image(char) for char in text], np.random.default_rng(0), 12, vertical=True)[0]
    assert set(collect(scan_of(page, side), tmp_path, name).added) == set(text)


def test_a_numbered_image_of_a_hanzi_is_that_hanzi(tmp_path):
    assert collect(Image.fromarray(example_image("人")), tmp_path, "1.png").added == "人"


@pytest.mark.parametrize("char", "170a一")
@pytest.mark.parametrize("form", ["cell", "tight", "photo"])
def test_an_image_of_the_character_keeps_its_name(tmp_path, char, form):
    image = Image.fromarray(symbol_image(char))
    if form == "tight":
        image = (large := image.resize((1000, 1000))).crop(large.point(lambda value: value < 200).getbbox())
    if form == "photo":
        page = np.full((900, 700, 3), 245, np.float32)
        paper.put(page, paper.cover_of(symbol_image(char)), np.array([35.0, 45]), 30)
        image = photo_of(page, Shot(1400, shadow=0.6)).crop((200, 250, 850, 1150))
    assert collect(image, tmp_path, f"{char}.png").added == char
