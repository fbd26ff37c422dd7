"""Nothing is written over: no input, and no file of the user's that they did not name."""

import os
import shutil
from io import BytesIO
from pathlib import Path
from xml.etree import ElementTree

import pypdfium2
import pytest
from PIL import Image
from reportlab.pdfgen.canvas import Canvas

import zihand
from tests.inks import EXAMPLE, RELEASED, example_sample, write_database
from zihand.api.outputs import Outputs
from zihand.formats.images import png
from zihand.formats.signature import Made, made, signed

PICTURE = png(Image.new("L", (40, 30), 200))
OWN = signed(PICTURE)
CARD = {"paper": "40x30", "margin": 5}


@pytest.fixture(scope="module")
def hand(tmp_path_factory):
    return zihand.collect(map(example_sample, "一人中不"), tmp_path_factory.mktemp("hand") / "me.hand").hand


@pytest.fixture
def earlier(tmp_path):
    """What the first release made, before files were signed."""
    shutil.unpack_archive(RELEASED / "version-1-outputs.zip", tmp_path)
    for path in tmp_path.glob("card*"):
        os.utime(path, (1e9, 1e9))
    return tmp_path


def names(folder):
    return sorted(path.name for path in folder.glob("[!.]*"))


def no_work(stage, done, total):
    raise AssertionError(f"{stage} began")


def pdf():
    canvas = Canvas(BytesIO(), invariant=True)
    canvas.drawString(9, 9, "mine")
    return canvas.getpdfdata()


def test_a_signed_file_still_opens_and_an_edit_shows():
    for data, opened in (
        (PICTURE, lambda data: Image.open(BytesIO(data)).tobytes()),
        (pdf(), lambda data: pypdfium2.PdfDocument(data)[0].get_textpage().get_text_range()),
        (b"<svg><g/></svg>\n", lambda data: ElementTree.tostring(ElementTree.fromstring(data))),
        (b"G21\nM2\n", lambda data: [line for line in data.splitlines() if not line.startswith(b";")]),
    ):
        assert opened(signed(data, 3)) == opened(data)
        assert (made(signed(data, 3)), made(signed(data))) == (Made(True, 3), Made(True))
        assert made(data) is made(signed(data) + b"\n") is None


@pytest.mark.parametrize("way", ["itself", "dots", "link", "hard link", "folder", "link in a folder"])
def test_an_input_is_not_replaced_by_any_name(tmp_path, way):
    scan, folder = tmp_path / "scans/deep/scan.png", tmp_path / "other"
    scan.parent.mkdir(parents=True)
    folder.mkdir()
    scan.write_bytes(PICTURE)
    (folder / "link.jpg").symlink_to(scan)
    os.link(scan, tmp_path / "hard.png")
    given = {
        "itself": str(scan),
        "dots": folder / "../scans/deep/scan.png",
        "link": folder / "link.jpg",
        "hard link": tmp_path / "hard.png",
        "folder": tmp_path / "scans",
        "link in a folder": folder,
    }[way]
    with pytest.raises(zihand.OutputError, match="one of the inputs"):
        Outputs(scan, inputs=[None, given])
    with pytest.raises(zihand.OutputError, match="one of the inputs"):
        list(Outputs(scan).sparing(iter([given])))


def test_what_is_not_read_from_a_folder_may_be_made_again_there(tmp_path):
    for name, earlier in (("me.ttf", b"a font"), ("card.png", OWN)):
        (tmp_path / name).write_bytes(earlier)
        Outputs(tmp_path / name, inputs=[tmp_path]).write({tmp_path / name: b"later"})
        assert (tmp_path / name).read_bytes() == b"later"


def test_an_unnamed_file_is_replaced_or_removed_only_if_it_is_zihands(tmp_path):
    files = {"own": OWN, "stale": OWN, "given": OWN, "users": PICTURE, "edited": OWN + b"\0"}
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    outputs = Outputs(None, [tmp_path / "own"], [tmp_path / "given"])
    for name in ("given", "users", "edited"):
        with pytest.raises(zihand.OutputError, match=name):
            outputs.write({tmp_path / "own": b"later", tmp_path / name: b"later"})
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == files
    outputs.write({tmp_path / "own": b"later"}, [tmp_path / name for name in files if name != "own"])
    del files["stale"]
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == files | {"own": b"later"}


@pytest.mark.parametrize("given", ["scan.pdf", "."])
def test_pages_do_not_replace_the_scan_that_they_are_written_from(run, tmp_path, given):
    Image.open(EXAMPLE / "我.png").save(tmp_path / "scan.pdf")
    scan = (tmp_path / "scan.pdf").read_bytes()
    result = run("write", given, "--text", "我", "-o", "scan.pdf", cwd=tmp_path)
    assert (result.returncode, (tmp_path / "scan.pdf").read_bytes()) == (1, scan)
    assert result.stderr == "error: cannot write scan.pdf: it is one of the inputs; name another output\n"


@pytest.mark.parametrize("text", ["一\f人", "一人" * 20])
def test_a_further_page_replaces_neither_the_background_nor_a_file_of_the_users(hand, tmp_path, text):
    (other := tmp_path / "card-2.png").write_bytes(OWN)
    with pytest.raises(zihand.OutputError, match=r"card-2\.png: it is one of the inputs"):
        zihand.write(hand, text, tmp_path / "card.png", background=other, progress=no_work, **CARD)
    for make in (lambda: other.write_bytes(PICTURE), lambda: zihand.write(hand, "中", other, **CARD)):
        make()
        before = other.read_bytes()
        with pytest.raises(zihand.OutputError, match=r"card-2\.png: a file of yours"):
            zihand.write(hand, text, tmp_path / "card.png", progress=no_work, **CARD)
        assert (names(tmp_path), other.read_bytes()) == (["card-2.png"], before)


@pytest.mark.parametrize("suffix", [".png", ".svg", ".gcode"])
def test_a_shorter_text_removes_its_stale_pages_and_no_others(hand, tmp_path, suffix):
    first = tmp_path / f"[a]{suffix}"
    files = zihand.write(hand, "\f".join("一人中不一人"), first, **CARD).files
    files[2].unlink()
    files[4].write_bytes(files[4].read_bytes() + b"\n")
    named = zihand.write(hand, "不", first.with_stem("[a]-7"), **CARD).files[0]
    zihand.write(hand, "人\f一", first, **CARD)
    assert set(tmp_path.iterdir()) == {*files[:2], files[4], named}


@pytest.mark.parametrize("name", ["me-preview.png", "me-proof.html", "me-doubtful.png"])
def test_a_font_is_refused_before_it_replaces_a_file_beside_it(hand, tmp_path, name):
    (tmp_path / name).write_bytes(PICTURE)
    with pytest.raises(zihand.OutputError, match=f"{name}: a file of yours"):
        zihand.make_font(hand, tmp_path / "me.ttf", progress=no_work)
    assert (tmp_path / name).read_bytes() == PICTURE


def test_a_report_replaces_only_a_report(tmp_path):
    write_database(tmp_path / "traces", "永和", range(5))
    for _ in range(2):
        zihand.compare({"a": tmp_path / "traces"}, tmp_path / "report")
    paths = list((tmp_path / "report").iterdir())
    assert len(paths) == 6
    for path in paths:
        own = path.read_bytes()
        path.write_text("database,mine\n")
        with pytest.raises(zihand.OutputError, match=f"{path.name}: a file of yours"):
            zihand.compare({"a": tmp_path / "traces"}, tmp_path / "report", progress=no_work)
        path.write_bytes(own)


def test_a_model_replaces_no_archive_that_it_is_trained_on(tmp_path):
    write_database(tmp_path / "traces", "永和", range(2))
    archive = Path(shutil.make_archive(tmp_path / "data/traces", "zip", tmp_path / "traces"))
    for data in (archive, archive.parent, archive.parent.iterdir()):
        with pytest.raises(zihand.OutputError, match="one of the inputs"):
            zihand.train_recognizer(data, archive)


def test_the_first_releases_files_are_still_zihands(earlier):
    assert [made(path.read_bytes()) for path in earlier.rglob("*.*")] == [Made(False)] * 15


@pytest.mark.parametrize("suffix", [".png", ".svg", ".gcode"])
@pytest.mark.parametrize(("later", "stays"), [(0.5, False), (600, True)])
def test_its_pages_are_stale_if_they_were_written_with_the_first(hand, earlier, suffix, later, stays):
    os.utime(second := earlier / f"card-2{suffix}", (1e9 + later,) * 2)
    zihand.write(hand, "一", earlier / f"card{suffix}", **CARD)
    assert second.exists() == stays


def test_a_file_that_came_meanwhile_is_refused_unless_it_is_the_very_same(tmp_path):
    outputs, path = Outputs(None), tmp_path / "永.png"
    path.write_bytes(b"one")
    outputs.write({path: b"one"})
    with pytest.raises(zihand.OutputError):
        outputs.write({path: b"two"})
    assert path.read_bytes() == b"one"
