"""Text as Chinese systems save it."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from zihand.errors import InputError
from zihand.messages import Message

ENCODINGS = "ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gb18030", "big5hkscs"
# A few hanzi may make sense in either. So each must score so many times the other's, or FLOOR: scripts/fit_encodings.py
LEADS, FLOOR = {"gb18030": 2, "big5hkscs": 5}, 0.001
FORMATTED = re.compile(r"\s*(?:\{\\rtf|<\?xml\s|<!doctype\s|<html\b|mime-version:|%!ps)", re.IGNORECASE)

Scores = dict[str | None, float]


def decode(data: bytes) -> str:
    """Plain text from bytes in UTF-8, UTF-16, GB18030 or Big5. What is valid UTF-8 is never read otherwise."""
    if not (encoding := encoding_of(data)):
        raise InputError(Message("text-unsure"))
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        raise InputError(Message("text-damaged", byte=error.start)) from error
    if FORMATTED.match(text):
        raise InputError(Message("text-formatted"))
    return text


def encoding_of(data: bytes) -> str | None:
    """None if the bytes are not text, or it is unsure."""
    best = surest(scores_of(data))
    return "cp950" if best == "big5hkscs" else best  # Windows's Big5, whose ～ and € the other lacks


def surest(scores: Scores, leads: Mapping[str, float] = LEADS, floor: float = FLOOR) -> str | None:
    (best, score), *others = scores.items()
    return best if best and score >= leads.get(best, 0) * max([floor, *dict(others).values()]) else None


def scores_of(data: bytes) -> Scores:
    """chardet's score for each encoding that fits, best first."""
    import chardet  # few runs need it

    found = chardet.detect_all(
        data, True, max_bytes=len(data) + 1, include_encodings=ENCODINGS, no_match_encoding=None, compat_names=False
    )
    return {one["encoding"]: one["confidence"] for one in found}


def naturally(name: str) -> tuple[str, str]:
    """A key that sorts page2 before page10, as people number them."""
    return re.sub("[0-9]+", lambda number: number[0].zfill(20), name), name


@contextmanager
def at_place(place: Message) -> Iterator[None]:
    """Say where in the file an error lies."""
    try:
        yield
    except InputError as error:
        raise InputError(Message("at-place", place=place, cause=error.message)) from error
