"""A TrueType font as WOFF2, for the web.

fontTools' writer transforms every glyph in Python and insists on Brotli's slowest setting, which together take
longer than making the font. The format also allows the tables as they are.
"""

import struct
from io import BytesIO

import brotli
from fontTools.ttLib.sfnt import SFNTReader
from fontTools.ttLib.woff2 import getKnownTagIndex, packBase128

QUALITY = 9  # of 11
UNTRANSFORMED = 0xC0  # the flag that says so for `glyf` and `loca`; for other tables it is the default
HEADER = struct.Struct(">4s4sIH2xII24x")  # signature, flavour, length, tables, length unpacked, length of the stream


def as_woff2(font: bytes) -> bytes:
    """The same font, compressed."""
    tables = SFNTReader(BytesIO(font))
    tags = sorted(tables.keys(), key=lambda tag: (tag.replace("loca", "glyf"), tag))  # `loca` must follow `glyf`
    directory = b"".join(
        bytes([getKnownTagIndex(tag) | UNTRANSFORMED * (tag in ("glyf", "loca"))]) + packBase128(len(tables[tag]))
        for tag in tags
    )
    stream = brotli.compress(b"".join(tables[tag] for tag in tags), brotli.MODE_FONT, QUALITY)
    body = directory + stream + bytes(-(len(directory) + len(stream)) % 4)
    return HEADER.pack(b"wOF2", font[:4], HEADER.size + len(body), len(tags), len(font), len(stream)) + body
