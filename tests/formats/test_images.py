"""Which pictures are read as handwriting: every usual kind of file, and none that zihand made."""

import shutil
from io import BytesIO

import numpy as np
import pypdfium2
import pytest
from mockup import paper
from PIL import Image
from pypdfium2 import raw

import zihand
from tests.inks import EXAMPLE, RELEASED, example_image, example_sample, overlap, printed
from zihand.capture.sheet import layout

POINTS = 72 / 25.4  # to a millimetre
TEXT = "他们说这些人不会为了一件事便作共中"


@pytest.fixture(scope="module")
def hand(tmp_path_factory):
    return zihand.collect(map(example_sample, "一人中不他会"), tmp_path_factory.mktemp("hand") / "me.hand").hand


def saved(document):
    document.save(file := BytesIO())
    return file.getvalue()


@pytest.mark.parametrize("suffix", [".jfif", ".JPE", ".avif", ".hif", ".jp2", ".pgm", ".pnm"])
def test_what_browsers_cameras_and_scanners_save_is_read(tmp_path, suffix):
    Image.open(EXAMPLE / "我.png").convert("L").save(tmp_path / f"我{suffix}")
    (sample,) = zihand.read_samples(tmp_path)
    assert sample.label == "我"
    assert overlap(sample.ink < 128, example_image("我") < 128) > 0.95


def test_an_avif_is_turned_as_it_is_shown(tmp_path):
    (exif := Image.Exif())[274] = 6
    Image.open(EXAMPLE / "我.png").convert("RGB").rotate(90, expand=True).save(tmp_path / "我.avif", exif=exif)
    (sample,) = zihand.read_samples(tmp_path)
    assert overlap(sample.ink < 128, example_image("我") < 128) > 0.95


def test_zihands_own_work_is_not_handwriting(hand, tmp_path):
    shutil.unpack_archive(RELEASED / "version-1-outputs.zip", tmp_path / "earlier")
    zihand.make_sheet(tmp_path / "sheet.pdf", chars="永和")
    for name in ("letter.pdf", "letter.png", "1.pdf"):
        zihand.write(hand, TEXT * 3, tmp_path / name, size=12)
    (tmp_path / "saved again.pdf").write_bytes(saved(pypdfium2.PdfDocument(tmp_path / "letter.pdf")))
    assert list(zihand.read_samples(tmp_path)) == []
    with pytest.raises(zihand.InputError, match="no usable samples"):
        zihand.collect(tmp_path, tmp_path / "me.hand")
    for name in ("letter.pdf", "letter.png", "sheet.pdf", "saved again.pdf"):
        with pytest.raises(zihand.InputError, match=f"{name}: zihand made it"):
            zihand.collect(tmp_path / name, tmp_path / "me.hand")


def test_a_scan_is_read_when_merged_with_written_pages_and_those_serve_as_a_background(hand, tmp_path):
    (letter,) = zihand.write(hand, TEXT, tmp_path / "letter.pdf", paper="80x80", margin=0, ruling="tian").files
    Image.open(EXAMPLE / "我.png").save(tmp_path / "scan.pdf")
    merged = pypdfium2.PdfDocument.new()
    for path in (letter, tmp_path / "scan.pdf"):
        merged.import_pages(pypdfium2.PdfDocument(path))
    (tmp_path / "merged.pdf").write_bytes(saved(merged))
    (sample,) = zihand.read_samples(tmp_path / "merged.pdf")
    assert zihand.Recognizer("mqdf").recognize(sample).candidates[0] == "我"
    (card,) = zihand.write(hand, "一", tmp_path / "card.png", background=letter).files
    assert (np.asarray(Image.open(card).convert("L")) < 250).mean() > 0.05


def test_a_sheet_is_read_when_filled_in_on_a_tablet_or_scanned(tmp_path):
    chars = "我他会不中"
    sheet = zihand.make_sheet(tmp_path / "sheet.pdf", chars=chars).sheet
    scan, origin = paper.printed_page(sheet)
    document = pypdfium2.PdfDocument(sheet)
    page = document[0]
    for index, char in enumerate(chars):
        paper.fill(scan, origin, index, example_image(char))
        x, y, side, _ = layout.cell(index)
        ink = raw.FPDFPage_CreateAnnot(page, raw.FPDF_ANNOT_INK)
        raw.FPDFAnnot_SetRect(ink, raw.FS_RECTF(0, page.get_height(), page.get_width(), 0))
        raw.FPDFAnnot_SetBorder(ink, 0, 0, 1.4)
        raw.FPDFAnnot_SetColor(ink, raw.FPDFANNOT_COLORTYPE_Color, 0, 0, 90, 255)
        for stroke in printed(char, 0.1):
            points = [(a, page.get_height() - b) for a, b in (stroke * side + origin + (x, y)) * POINTS]
            raw.FPDFAnnot_AddInkStroke(ink, (raw.FS_POINTF * len(points))(*points), len(points))
        raw.FPDFPage_CloseAnnot(ink)
    (tmp_path / "tablet.pdf").write_bytes(saved(document))
    Image.fromarray(scan.astype(np.uint8)).save(tmp_path / "scan.pdf")
    for name in ("tablet", "scan"):
        assert sorted(zihand.collect(tmp_path / f"{name}.pdf", tmp_path / f"{name}.hand").characters) == sorted(chars)
