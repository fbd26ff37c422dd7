"""Where on each photo its samples were found, for a viewer to mark."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image

from zihand.capture.merging import Intake
from zihand.capture.same_ink import same_ink
from zihand.capture.sheet import layout
from zihand.capture.sheet.flatten import MARGIN, RESOLUTION, find_tags, flatten
from zihand.formats import images
from zihand.formats.entries import Entry, Hand
from zihand.formats.page_record import PageRecord
from zihand.formats.samples import MOST_UNPACKED, find
from zihand.numeric import Bitmap, Floats

PROMPTED = 0.25  # the darkness from which a cell has a printed character above it
BACK, ASIDE = 0.7, 1.3  # sizes of a character by which a step goes back or aside, when it starts a new line


class Mark(NamedTuple):
    """One character's box, in pixels. `key` is the digest of its sample, or empty if it was missed."""

    key: str
    char: str
    left: float
    top: float
    width: float
    height: float


class MarkedPage(NamedTuple):
    """`picture` is upright and evenly lit. A sheet's marks are all in one line."""

    picture: Bitmap
    is_sheet: bool
    lines: list[list[Mark]]


def marked_pages(file: Path, intake: Intake, hand: Hand) -> Iterator[MarkedPage]:
    """The free pages and the sheets in a file, once its `intake` has been merged into the hand."""
    pages = defaultdict[str, list[Entry]](list)
    for entry in intake.entries:
        pages[entry.page].append(entry)
    for record in intake.pages:
        yield _free_page(record, _keys(hand, pages.pop(record.source, [])))
    if sheets := {source: entries for source, entries in pages.items() if entries[0].cell}:
        for source, picture in _pictures(file, sheets):
            yield from _sheets(np.asarray(picture.convert("L")), sheets[source], _keys(hand, sheets[source]))


def _keys(hand: Hand, entries: list[Entry]) -> list[str]:
    """The hand may have kept an earlier cut of the same ink."""
    twins = same_ink(hand, [entry.placeless() for entry in entries])
    return [(same or [entry])[0].digest for entry, same in zip(entries, twins, strict=True)]


def _free_page(record: PageRecord, keys: list[str]) -> MarkedPage:
    """A page's entries come in the order of its record."""
    unused = iter(keys)
    marks = [
        Mark("" if outcome == "missed" else next(unused, ""), char, left, top, mask.shape[1], len(mask))
        for char, outcome, left, top, mask in record.found
        if outcome != "printed"
    ]
    return MarkedPage(record.picture, False, _lines(marks))


def _lines(marks: list[Mark]) -> list[list[Mark]]:
    """Marks in reading order, parted wherever the next one does not follow on."""
    if len(marks) < 2:
        return [marks] if marks else []
    boxes = np.array([mark[2:] for mark in marks])
    steps = np.diff(boxes[:, :2] + boxes[:, 2:] / 2, axis=0) / np.percentile(boxes[:, 2:].max(1), 70)
    along, across = steps.T[:: 1 if np.median(np.abs(steps), 0).argmax() == 0 else -1]
    starts = np.flatnonzero((along < -BACK) | (np.abs(across) > ASIDE)) + 1
    return [marks[start:stop] for start, stop in pairwise([0, *starts.tolist(), len(marks)])]


def _pictures(file: Path, sources: dict[str, list[Entry]]) -> Iterator[tuple[str, Image.Image]]:
    for found in find([file], lambda _: None, lambda _: None, MOST_UNPACKED):
        path = str(found.file.path)
        left = {source for source in sources if source == path or source.startswith(f"{path}, page ")}
        for number, picture in enumerate(images.read_pages(found.file.read()) if left else (), 1):
            if (source := f"{path}, page {number}" if number > 1 else path) in left:
                yield source, picture
            left.discard(source)
            if not left:  # a later page may be damaged
                break


def _sheets(photo: Bitmap, entries: Sequence[Entry], keys: Sequence[str]) -> Iterator[MarkedPage]:
    """Where a photo has several sheets, their cells come one sheet after another."""
    sheets: list[dict[int, tuple[str, str]]] = []
    for entry, key in zip(entries, keys, strict=True):
        row, column = (int(place.split()[1]) - 1 for place in entry.cell.split(", ")[1:])
        index = row * layout.COLUMNS + column
        if not sheets or index <= max(sheets[-1]):
            sheets.append({})
        sheets[-1][index] = key, entry.char
    for shown in (photo, cv2.flip(photo, 1), cv2.bitwise_not(photo)):
        if found := list(find_tags(shown)):
            for cells, tags in zip(sheets, found, strict=False):
                yield _sheet(flatten(shown, tags).darkness, cells)
            return


def _sheet(darkness: Floats, cells: dict[int, tuple[str, str]]) -> MarkedPage:
    def pixels(box: layout.Box) -> list[int]:
        return np.rint(np.add(box, (MARGIN, MARGIN, 0, 0)) * RESOLUTION).astype(int).tolist()

    def is_asked(index: int) -> bool:
        left, top, width, height = pixels(layout.prompt(index))
        return bool(np.percentile(darkness[top : top + height, left : left + width], 99) > PROMPTED)

    asked = (index for index in range(layout.ROWS * layout.COLUMNS) if index in cells or is_asked(index))
    marks = [Mark(*cells.get(index, ("", "")), *pixels(layout.cell(index))) for index in asked]
    return MarkedPage(np.rint(255 - 255 * darkness.clip(0, 1)).astype(np.uint8), True, [marks])
