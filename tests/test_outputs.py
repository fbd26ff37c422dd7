"""Nothing is written over: no input, and no file of the user's that they did not name."""

import os
from io import BytesIO
from xml.etree import ElementTree

import pypdfium2
import pytest
from PIL import Image
from reportlab.pdfgen.canvas import Canvas

import zihand
from zihand.api.outputs import Outputs
from zihand.formats.images import png
from zihand.formats.signature import Made, made, signed

PICTURE = png(Image.new("L", (40, 30), 200))
OWN = signed(PICTURE)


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
