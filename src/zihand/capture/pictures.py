"""What a picture shows: a sheet, a free page, or one character."""

from collections.abc import Iterator

import numpy as np
from PIL import Image

from zihand.capture.check import doubts, opinions_of
from zihand.capture.page.reading import read_page
from zihand.capture.sheet.reading import RETAKE, read_sheets
from zihand.errors import InputError
from zihand.formats.hand import Entry
from zihand.formats.images import as_character
from zihand.formats.samples import Advice, Report, Skipped
from zihand.ink.sample import Sample
from zihand.recognition.opinion import Opinion
from zihand.script.charsets import is_hanzi

ONE_CHARACTER = 700  # pixels on the longer side up to which a picture with no transcript is of one character
THINNEST = 20  # pixels on the shorter side of a page, at least; and times that it goes into the longer, at most
FEWEST = 3  # characters that make a page of a picture that is named for one, as 1.jpg is
BLURRED = "it is small or blurred. A sharper photo, not shrunk by a messenger, makes a cleaner font"

Unchecked = list[Sample]  # samples of one hand, taken at one time, whose labels are yet to be checked


def read_picture(
    picture: Image.Image, source: str, label: str | None, transcript: str, report: Report
) -> Iterator[Sample | Unchecked | Entry]:
    """The samples of each sheet in it; or else the page's entries; or else the one sample that it is."""
    whole = Sample.from_image(label, as_character(picture), source)
    is_small = max(picture.size) <= ONE_CHARACTER and (label or not transcript)
    if (is_small and label) or min(picture.size) < max(THINNEST, max(picture.size) / THINNEST):
        yield whole
        return
    sheets = list(read_sheets(np.asarray(picture.convert("L")), source))
    for samples, hidden, blurred in sheets:
        if hidden:
            report(Skipped(source, f"the cells of {hidden} are covered or cut off. {RETAKE}"))
        elif not samples:
            report(Skipped(source, "it is a zihand sheet with nothing written on it"))
        elif blurred:
            report(Advice(source, BLURRED))
        yield samples
    if sheets:
        return
    if is_small or (label and is_hanzi(label) and _shows(whole, label)):
        yield whole
        return
    try:
        entries = read_page(np.asarray(picture), transcript, source)
    except InputError:
        if not label:
            raise
        entries = []
    if not label or sum(not entry.doubt for entry in entries) >= FEWEST:
        yield from entries
    else:
        yield from _named(picture, whole, label)


def _shows(sample: Sample, label: str) -> bool:
    (opinion,) = opinions_of([sample])
    return isinstance(opinion, Opinion) and doubts([opinion], [label]) == [None]


def _named(picture: Image.Image, whole: Sample, label: str) -> list[Entry] | list[Sample]:
    """A photo of one character may be sideways or unevenly lit, which reading it as a page puts right."""
    try:
        found = [entry for entry in read_page(np.asarray(picture), label, whole.source) if not entry.doubt]
    except InputError:
        found = []
    return found or [whole]
