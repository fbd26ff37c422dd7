"""What a picture shows: a sheet, a free page, or one character."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from PIL import Image

from zihand.capture.check import doubts, evidence_of
from zihand.capture.numbering import is_a_hanzi_instead, is_banded, is_one_figure, may_be_a_number
from zihand.capture.page.reading import read_page
from zihand.capture.sheet.checking import entries_of
from zihand.capture.sheet.reading import Sheet, read_sheets
from zihand.characters.charsets import is_hanzi
from zihand.errors import InputError
from zihand.formats.entries import Entry
from zihand.formats.images import as_character
from zihand.formats.samples import Advice, Report, Skipped
from zihand.ink.sample import Sample
from zihand.messages import Message
from zihand.recognition.evidence import Evidence

ONE_CHARACTER = 700  # pixels on the longer side up to which a picture with no transcript is of one character
THINNEST = 20  # pixels on the shorter side of a page, at least; and times that it goes into the longer, at most
FEWEST = 3  # characters that make a page of a picture that is named for one
BLURRED = Message("photo-blurred")


def read_picture(
    picture: Image.Image, source: str, label: str | None, transcript: str, report: Report
) -> Iterator[Sample | Entry]:
    """The entries of each sheet in it; or else those of the page; or else the one sample that it is."""
    whole = Sample.from_image(label, as_character(picture), source)
    is_small = max(picture.size) <= ONE_CHARACTER and bool(label or not transcript)
    is_strip = min(picture.size) < max(THINNEST, max(picture.size) / THINNEST)
    number = None  # the label of a picture that may only be numbered so, and that is not plainly one character
    if label and may_be_a_number(label, source):
        if not is_one_figure(whole):
            number, label, is_small = label, None, False
        elif is_a_hanzi_instead(whole, label):
            label = None
        whole = replace(whole, label=label)
    if (is_small and label) or is_strip:
        yield whole
    elif sheets := list(read_sheets(np.asarray(picture.convert("L")), source)):
        for sheet in sheets:
            _advise(sheet, source, report)
            yield from entries_of(sheet, report)
    elif is_small or (label and is_hanzi(label) and _shows(whole, label)):
        yield whole
    else:
        yield from _page(picture, whole, number, transcript)


def _advise(sheet: Sheet, source: str, report: Report) -> None:
    if sheet.hidden:
        report(Skipped(source, Message("cells-hidden", chars=sheet.hidden)))
    elif not sheet.samples:
        report(Skipped(source, Message("sheet-blank")))
    elif sheet.blurred:
        report(Advice(source, BLURRED))


def _page(picture: Image.Image, whole: Sample, number: str | None, transcript: str) -> Sequence[Sample | Entry]:
    """The entries of a page; unless the picture is named for a character, and has little else to show."""
    entries, failure = list[Entry](), None
    try:
        entries = read_page(np.asarray(picture), transcript, whole.source)
    except InputError as error:
        failure = error
    if whole.label and sum(not entry.doubt for entry in entries) < FEWEST:
        return _named(picture, whole.label, whole.source) or [whole]
    if number and len(entries) <= 1:
        if is_banded(whole):
            raise InputError(Message("only-shadow"))
        entries = [one for one in _named(picture, number, whole.source) if is_one_figure(one.sample)] or entries
    if failure and not entries:
        raise failure
    return entries


def _shows(sample: Sample, label: str) -> bool:
    (evidence,) = evidence_of([sample])
    return isinstance(evidence, Evidence) and doubts([evidence], [label]) == [None]


def _named(picture: Image.Image, label: str, source: str) -> list[Entry]:
    """A photo of one character may be sideways or unevenly lit, which reading it as a page puts right."""
    try:
        return [entry for entry in read_page(np.asarray(picture), label, source) if not entry.doubt]
    except InputError:
        return []
