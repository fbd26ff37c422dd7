"""The signature by which zihand knows its own files: a comment with a digest of the rest, so that an edit shows."""

import hashlib
import re
import zlib
from typing import NamedTuple

PNG, PDF = b"\x89PNG", b"%PDF-"
PNG_NOTE = b"tEXtSoftware\0"
PNG_HEADER = 33  # bytes, to the end of IHDR
SIGNATURE = re.compile(rb"zihand (?:page ([0-9]{1,9}) )?[0-9a-f]{16}")
# How our unsigned files run: a report's tables, which have no place for a comment, and what earlier versions made.
UNSIGNED = (
    rb"\xef\xbb\xbf(?:\r?\n)?\Z",
    rb"\xef\xbb\xbf(?:database,Digit,Letter,Symbol,GB1,|database,measure,over,samples,|view,train,test,document,)",
    rb"step,adversarial G,adversarial F,",
    rb'\{\n "databases": \[\n  \{\n   "name": [^\n]*\n   "writers": \{',
    rb'\{\n "writers": \[\n[^{]*\n "tests": [0-9]+,\n "source": ',
    rb"\x89PNG.{29}\0\0\0\x0ftEXtSoftware\0zihand",
    rb"%PDF-1\.[34]\n%.{5}ReportLab.*/(?:Title \(zihand\)|BaseFont /AAAAAA\+t[0-9a-f]{20}-)(?:(?!%%EOF).)*%%EOF\n\Z",
    rb'<svg xmlns="http://www.w3.org/2000/svg" width="[^"]+mm" .*<g id="ink" (?:fill|stroke)=.*</g></svg>\n\Z',
    rb"G21\nG90\n([^\n]*)\n(?:G0 X\d+\.\d\d Y\d+\.\d\d\n[^\n]*\n(?:G1 X[^\n]*\n)*+\1\n)*+G0 X0 Y0\nM2\n\Z",
    rb'\s*<!doctype html>\n<html lang="en">\n.*(?:: proof \xe6\xa0\xa1\xe6\xa0\xb7</h1>|2px solid #4878a8 \}\n)',
)


class Made(NamedTuple):
    """Of a file that zihand made. `page` is its number, if it is a page of a text and says so."""

    is_signed: bool
    page: int | None = None


def signed(data: bytes, page: int | None = None) -> bytes:
    """A PNG, PDF, SVG, HTML or G-code file with zihand's signature."""
    number = b"" if page is None else b"page %d " % page
    at, comment = _comment(data, b"zihand " + number + hashlib.sha256(data).hexdigest()[:16].encode())
    return data[:at] + comment + data[at:]


def made(data: bytes) -> Made | None:
    """None unless zihand made the file, and nobody has changed it since."""
    if not (found := list(SIGNATURE.finditer(data))):
        return Made(False) if any(re.match(run, data, re.DOTALL) for run in UNSIGNED) else None
    page = int(found[-1][1]) if found[-1][1] else None
    bare = data.replace(_comment(data, found[-1][0])[1], b"", 1)
    return Made(True, page) if signed(bare, page) == data else None


def _comment(data: bytes, text: bytes) -> tuple[int, bytes]:
    """Where the file can take a comment, and the text as one."""
    if data.startswith(PNG):
        chunk = PNG_NOTE + text
        return PNG_HEADER, (len(chunk) - 4).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4)
    if data.startswith(PDF):
        return data.rfind(b"startxref"), b"%% %s\n" % text  # after all that its table of offsets points to
    if data.lstrip().startswith(b"<"):
        return len(data), b"<!-- %s -->\n" % text
    return 0, b"; %s\n" % text
