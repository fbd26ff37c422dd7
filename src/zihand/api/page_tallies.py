"""Telling the user what happened to each free page."""

import os
from collections.abc import Iterator, Sequence
from itertools import count, takewhile
from pathlib import Path
from typing import NamedTuple

from zihand.api.outputs import Outputs
from zihand.formats.page_record import PageRecord
from zihand.messages import Message
from zihand.parallel import parallel_map


class PageTally(NamedTuple):
    """Of the `read` handwritten characters on a page, each is `taken`, set `aside` as doubtful, or `missed`."""

    source: str
    lines: int
    read: int
    taken: int
    aside: int
    missed: int
    printed: int  # further characters, which were left out as type
    picture: Path | None  # of the page, with each character in the colour of what became of it

    @property
    def message(self) -> Message:
        counts = Message("page-counts", read=self.read, taken=self.taken, aside=self.aside, missed=self.missed)
        counts = Message("page-and-print", counts=counts, count=self.printed) if self.printed else counts
        counts = Message("page-see", counts=counts, picture=self.picture) if self.picture else counts
        return Message("about", source=self.source, cause=counts)


class ShownPages(NamedTuple):
    """The tallies; their pictures, to be written; and the pictures that are left of an earlier run."""

    tallies: tuple[PageTally, ...]
    files: dict[Path, bytes]
    stale: tuple[Path, ...]


def shown_pages(records: Sequence[PageRecord], beside: Path | None) -> ShownPages:
    """The pictures are named after the file that they go `beside`, and numbered. With None there are none."""
    if not records or not beside:
        return ShownPages(tuple(_tally(record, None) for record in records), {}, ())
    from zihand.output.page_picture import page_picture  # slow to load

    free = _free_paths(beside)
    files = {next(free): picture for picture in parallel_map(page_picture, records, 1)}
    return ShownPages(tuple(map(_tally, records, files, strict=True)), files, tuple(takewhile(os.path.lexists, free)))


def _free_paths(beside: Path) -> Iterator[Path]:
    """Their number is known only after the long work, so a file of the user's is stepped over and not refused."""
    paths = (beside.with_name(f"{beside.stem}-read-{number}.png") for number in count(1))
    return (path for path in paths if not os.path.lexists(path) or Outputs(None).own(path))


def _tally(record: PageRecord, picture: Path | None) -> PageTally:
    counts = record.tally("taken"), record.tally("aside"), record.tally("missed")
    return PageTally(record.source, record.lines, sum(counts), *counts, record.tally("printed"), picture)
