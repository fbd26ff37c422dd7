"""The band of squares in which a page spells out its characters.

A QR code of a hundred hanzi would take a tenth of the page, or be too fine for a photo that a messenger has shrunk.
This band needs no patterns to find it by, as the page is flattened first. It is one Reed-Solomon block.
"""

import hashlib
from collections.abc import Iterator

import numpy as np
from reedsolo import ReedSolomonError, RSCodec

from zihand.errors import InputError
from zihand.messages import Message
from zihand.numeric import Mask

VERSION = 1
ROWS, COLUMNS = 16, 128
TEXT, PARITY = 200, 54  # bytes: UTF-16 for 100 cells, and enough to mend any 27
_NOISE = np.frombuffer(hashlib.shake_128(b"zihand").digest(256), np.uint8)  # makes half of any stretch black


def pages_of(chars: str) -> Iterator[str]:
    """The characters, a code's worth at a time. One beyond the Basic Multilingual Plane takes the room of two."""
    page = ""
    for char in chars:
        if len((page + char).encode("utf-16-be")) > TEXT:
            yield page
            page = ""
        page += char
    yield page


def encode(chars: str) -> Mask:
    """The black modules. A byte is 2 modules high and 4 wide, so that a blot harms few."""
    block = RSCodec(PARITY).encode(bytes([VERSION]) + chars.encode("utf-16-be").ljust(TEXT, b"\0")) + b"\0"
    bits = np.unpackbits(np.frombuffer(block, np.uint8) ^ _NOISE)
    return bits.reshape(ROWS // 2, COLUMNS // 4, 2, 4).swapaxes(1, 2).reshape(ROWS, COLUMNS) > 0


def decode(modules: Mask) -> str | None:
    """The page's characters, or None if too many modules are wrong."""
    block = np.packbits(modules.reshape(ROWS // 2, 2, COLUMNS // 4, 4).swapaxes(1, 2)) ^ _NOISE
    try:
        message = RSCodec(PARITY).decode(block[:-1].tobytes())[0]
    except ReedSolomonError:
        return None
    if message[0] != VERSION:
        raise InputError(Message("sheet-newer"))
    return message[1:].decode("utf-16-be", "replace").rstrip("\0")
