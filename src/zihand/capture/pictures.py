"""What a picture shows: a sheet, a free page, or one character."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from PIL import Image

from zihand.capture.check import doubts, evidence_of
from zihand.capture.numbering import is_a_hanzi_instead, is_banded, is_one_figure, may_be_a_number
from zihand.capture.page.lone import lone_character, may_be_text
from zihand.capture.page.reading import read_page
from zihand.capture.page.text import Text, text_of
from zihand.capture.sheet.checking import entries_of
from zihand.capture.sheet.reading import Sheet, read_sheets
from zihand.characters.charsets import is_hanzi
from zihand.errors import InputError
from zihand.formats.entries import Entry
from zihand.formats.images import ONE_CHARACTER, as_character
from zihand.formats.page_record import PageRecord
from zihand.formats.samples import Advice, Report, Skipped
from zihand.ink.sample import Sample
from zihand.messages import Message
from zihand.recognition.evidence import Evidence

THINNEST, LONGEST = 16, 100  # pixels on the shorter side of a line, at least; and times that it goes into the longer
FEWEST = 3  # characters that make a page of a picture that is named for one
BLURRED = Message("photo-blurred")


def read_picture(
    picture: Image.Image, source: str, label: str | None, transcript: str, report: Report
) -> Iterator[Sample | Entry | PageRecord]:
    """The entries of each sheet in it; or else those of the page, and its record; or else the one sample that it is."""
    whole, is_small = Sample.from_image(label, as_character(picture), source), max(picture.size) <= ONE_CHARACTER
    number = None  # the label of a picture that may only be numbered so, and that is not plainly one character
    if label and may_be_a_number(label, source):
        if not is_one_figure(whole):
            number, label, is_small = label, None, False
        elif is_a_hanzi_instead(whole, label):
            label = None
        whole = replace(whole, label=label)
    if (is_small and label) or not is_page_sized(picture):
        yield whole
    elif sheets := list(read_sheets(np.asarray(picture.convert("L")), source)):
        for sheet in sheets:
            _advise(sheet, source, report)
            yield from entries_of(sheet, report)
    elif label and is_hanzi(label) and _shows(whole, label):
        yield whole
    else:
        is_whole = is_small and not transcript
        text = text_in(picture, transcript, is_whole)
        yield from [whole] if is_whole and not text else _page(picture, text, whole, number, transcript, report)


def text_in(picture: Image.Image, transcript: str = "", only_several: bool = True) -> Text | None:
    """What the lines of a picture say. None if it has none; or with `only_several`, if it may be one character."""
    if not is_page_sized(picture):
        return None
    if only_several and max(picture.size) <= ONE_CHARACTER and not may_be_text(np.asarray(picture.convert("L"))):
        return None
    text = text_of(np.asarray(picture.convert("RGB")), transcript)
    return text if text and (text.is_several or not only_several) else None


def is_page_sized(picture: Image.Image) -> bool:
    return min(picture.size) >= max(THINNEST, max(picture.size) / LONGEST)


def _advise(sheet: Sheet, source: str, report: Report) -> None:
    if sheet.hidden:
        report(Skipped(source, Message("cells-hidden", chars=sheet.hidden)))
    elif not sheet.samples:
        report(Skipped(source, Message("sheet-blank")))
    elif sheet.blurred:
        report(Advice(source, BLURRED))


def _page(
    picture: Image.Image, text: Text | None, whole: Sample, number: str | None, transcript: str, report: Report
) -> Sequence[Sample | Entry | PageRecord]:
    """The entries of a page; unless the picture is of one character, or is named for one and shows little else."""
    source, is_several = whole.source, bool(text and text.is_several)
    reading = text and read_page(text, source, bool(transcript))
    entries = reading.entries if reading else []
    if whole.label and sum(entry.is_sound for entry in entries) < FEWEST:
        return _named(picture, whole.label, source) or [whole]
    if number and not is_several:
        if is_banded(whole):
            raise InputError(Message("only-shadow"))
        if named := [one for one in _named(picture, number, source) if is_one_figure(one.sample)]:
            return named
    lone = None if is_several else _lone(picture, transcript, source)
    if lone and (lone.is_sound or not any(entry.is_sound for entry in entries)):
        return [lone]
    if not reading or not entries:
        raise InputError((reading and reading.failure) or Message("page-empty"))
    if reading.failure:
        report(Skipped(source, reading.failure))
    return [*entries, reading.record(source)]


def _shows(sample: Sample, label: str) -> bool:
    (evidence,) = evidence_of([sample])
    return isinstance(evidence, Evidence) and doubts([evidence], [label]) == [None]


def _named(picture: Image.Image, label: str, source: str) -> list[Entry]:
    lone = _lone(picture, label, source)
    return [lone] if lone and lone.is_sound else []


def _lone(picture: Image.Image, transcript: str, source: str) -> Entry | None:
    """A photo of one character may be sideways or unevenly lit, which this puts right."""
    entry = lone_character(np.asarray(picture.convert("RGB")), transcript)
    return entry and replace(entry, sample=replace(entry.sample, source=source))
