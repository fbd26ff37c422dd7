"""Text as Chinese systems save it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from charset_normalizer import from_bytes

from zihand.errors import InputError


def decode(data: bytes) -> str:
    """Text from bytes in UTF-8, UTF-16, GB18030 or Big5."""
    # A list of rare characters looks like noise in any encoding, so none is ruled out for being messy.
    match = from_bytes(data, cp_isolation=["utf_8", "utf_16", "gb18030", "cp950"], threshold=10).best()
    if match is None:
        raise InputError("its text is not UTF-8, UTF-16, GB18030 or Big5")
    return str(match)


def naturally(name: str) -> tuple[str, str]:
    """A key that sorts page2 before page10, as people number them."""
    return re.sub("[0-9]+", lambda number: number[0].zfill(20), name), name


@contextmanager
def at_place(place: str) -> Iterator[None]:
    """Say where in the file an error lies."""
    try:
        yield
    except InputError as error:
        raise InputError(f"at {place}, {error}") from error
