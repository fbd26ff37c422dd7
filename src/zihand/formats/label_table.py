"""`labels.csv` and `labels.tsv`: a row for each image, among whatever other rows and columns a spreadsheet has."""

import csv
import re
from collections.abc import Iterator
from io import StringIO
from typing import NamedTuple

from zihand.errors import InputError
from zihand.formats.labels import parse_label
from zihand.messages import Message

NAMES = "labels.tsv", "labels.csv"
SEPARATORS = "\t,;，"  # a spreadsheet saves with whichever its country uses, and a Chinese keyboard types the last
LABEL_HEADING = re.compile(
    "labels?|char(acter)?s?|hanzi|text|[汉漢单單文]?字|字[符元]|标[签注]|標[籤註]|[内內]容", re.I
)
NUMBER_HEADING = re.compile(r"#|id|idx|index|no\.?|row|unnamed: \d+|[序编編行][号號]|索引", re.I)


class Row(NamedTuple):
    line: int
    name: str
    place: int  # of the name among the cells
    others: list[str]


class Unclear(InputError):
    """A table that lists images, and does not say for sure what they show."""

    def __init__(self, message: Message, rows: list[Row]) -> None:
        super().__init__(Message("table-unclear", cause=message))
        self.names = [row.name for row in rows]


def read_table(text: str, suffixes: tuple[str, ...]) -> dict[str, str]:
    """What the label column says, by file name. Lines that name no such file are titles, headings or notes."""
    lines = text.splitlines()
    separator = max(SEPARATORS, key=lambda one: len(_rows(lines, one, suffixes)[1]))
    # Typed by hand, a line may have another separator than the rest.
    stray = re.compile(f"({'|'.join(map(re.escape, suffixes))}) *[{SEPARATORS}]", re.I)
    headings, rows = _rows([stray.sub(rf"\1{separator}", line, count=1) for line in lines], separator, suffixes)
    if not rows:
        raise InputError(Message("table-empty"))
    columns, table = _label_columns(headings, rows), dict[str, str]()
    for row in rows:
        cells = [cell for column in columns if (cell := _cell(row.others, column))]
        found = list(dict.fromkeys(filter(None, map(parse_label, cells))))
        if len(found) > 1:
            raise Unclear(
                Message("table-two-columns", line=row.line, name=row.name, one=found[0], other=found[1]), rows
            )
        if (label := next(iter(found + cells), "")) != table.setdefault(row.name, label):
            raise Unclear(Message("table-second-label", line=row.line, name=row.name), rows)
    return table


def _label_columns(headings: list[str], rows: list[Row]) -> list[int]:
    """The columns that may hold the labels. Each is judged whole, since one row's number looks like a digit's label."""
    width = max(len(row.others) for row in rows)
    cells = {at: filled for at in range(width) if (filled := [one for row in rows if (one := _cell(row.others, at))])}
    labelled = [at for at in cells if any(map(parse_label, cells[at]))]
    possible = [at for at in labelled if 2 * sum(map(bool, map(parse_label, cells[at]))) >= len(cells[at])]
    characters = [at for at in possible if not _are_numbers(cells[at])]
    digits = [at for at in possible if at not in characters and max(map(len, cells[at])) == 1]
    # A data set's `label` is often the number of the class, so among headed columns too a number comes last.
    headed = [at for at in labelled if LABEL_HEADING.fullmatch(_cell(headings, at))]
    if found := [at for at in headed if not _are_numbers(cells[at])] or [at for at in headed if at in digits]:
        return found
    if characters:
        return characters
    digits = [at for at in digits if not NUMBER_HEADING.fullmatch(_cell(headings, at))]
    if len(cells) > 1 or rows[0].place:
        digits = [at for at in digits if not _counts(cells[at])] or [at for at in digits if 0 < rows[0].place <= at]
    if not digits:
        raise Unclear(Message("table-only-numbers" if labelled else "table-no-column"), rows)
    return digits


def _are_numbers(cells: list[str]) -> bool:
    return all(cell.isdecimal() for cell in cells)


def _counts(numbers: list[str]) -> bool:
    """Whether they rise as row numbers do, some rows having perhaps been deleted."""
    return numbers == sorted(set(numbers))


def _cell(cells: list[str], column: int) -> str:
    return cells[column] if column < len(cells) else ""


def _rows(lines: list[str], separator: str, suffixes: tuple[str, ...]) -> tuple[list[str], list[Row]]:
    """The headings of the columns besides the names', and the rows that name an image."""
    headings, rows = list[str](), list[Row]()
    for line, cells in _records(lines, separator):
        place = next((at for at, cell in enumerate(cells) if cell.lower().endswith(suffixes)), None)
        if place is not None and len(cells) > 1:
            rows.append(Row(line, cells.pop(place).replace("\\", "/"), place, cells))
        elif not rows and any(cells):
            headings = cells
    return [heading for at, heading in enumerate(headings) if rows and at != rows[0].place], rows


def _records(lines: list[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    # A quotation mark that stands bare is a label, and the csv module would take it to open a cell.
    escaped = (re.sub(rf'^([^"]*{separator} *|)"( *|{separator}[^"]*)$', r'\1""""\2', line) for line in lines)
    reader = csv.reader(StringIO("\n".join(escaped)), delimiter=separator, skipinitialspace=True)
    try:
        for cells in reader:
            yield reader.line_num, [cell.strip() for cell in cells]
    except csv.Error as error:
        raise InputError(Message("table-line", line=reader.line_num, cause=error)) from error
