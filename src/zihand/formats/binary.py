"""Reading little-endian records, with every length checked."""

import math
import struct
import unicodedata
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from zihand.errors import InputError
from zihand.messages import Message


class Cursor:
    """A place in a file's bytes. Its errors give the offset of the record being read."""

    def __init__(self, data: bytes, name: str = "") -> None:
        self._data, self._name, self.at, self.record = data, name, 0, 0

    def next_record(self, at: int | None = None) -> bool:
        """Begin a record, here or at an offset. False at the end of the file."""
        self.record = self.at = self.at if at is None else at
        return self.at < len(self._data)

    def require(self, sound: bool) -> None:
        if not sound and not self._name:
            raise InputError(Message("damaged-at-byte", byte=self.record))
        if not sound:
            raise InputError(Message("partner-damaged", name=self._name, byte=self.record))

    def require_end(self) -> None:
        self.require(not self.next_record())

    def take(self, size: int) -> bytes:
        self.require(0 <= size <= len(self._data) - self.at)
        self.at += size
        return self._data[self.at - size : self.at]

    def unpack(self, layout: str) -> tuple[Any, ...]:
        return struct.unpack("<" + layout, self.take(struct.calcsize("<" + layout)))

    def array(self, dtype: str, *shape: int) -> NDArray[Any]:
        return np.frombuffer(self.take(math.prod(shape) * np.dtype(dtype).itemsize), dtype).reshape(shape)


@lru_cache(2**16)
def gb_label(code: bytes) -> str | None:
    """The label that GB bytes spell. Full-width digits and letters become ASCII, so that databases agree."""
    text = code.replace(b"\0", b"").decode("gb18030", "replace")
    if not text.strip() or not text.isprintable() or "\ufffd" in text:
        return None
    folded = unicodedata.normalize("NFKC", text)
    return folded if folded.isascii() and folded.isalnum() and len(folded) == len(text) else text
