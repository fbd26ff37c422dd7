"""Mail merge: a document written once for each row of a table, with its fields filled in."""

import csv
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from io import StringIO

from zihand.documents import model
from zihand.documents.model import Block, Document, Paragraph, Span, Table, Text
from zihand.errors import InputError
from zihand.formats.label_table import SEPARATORS
from zihand.formats.text import decode
from zihand.messages import Message

FIELD = re.compile(r"\{\{([^{}]{1,80})\}\}|«([^«»]{1,80})»")  # the second is how Word shows its own

type Row = Mapping[str, object]


def read_rows(data: bytes) -> list[Row]:
    """A CSV file whose first row names its columns. Empty rows are passed over."""
    text = decode(data).lstrip()
    model.check_length(len(text) // 8)  # most of its columns may go unused
    reader = csv.reader(StringIO(text, newline=""), delimiter=max(SEPARATORS, key=text.partition("\n")[0].count))
    rows: list[Row] = []
    try:
        names = [name.strip() for name in next(reader, [])]
        if twice := [name for name in names[:1000] if name and names.count(name) > 1]:
            raise InputError(Message("fields-column-twice", name=twice[0]))
        for cells in ([cell.strip() for cell in row] for row in reader):
            if any(cells[len(names) :]):
                raise InputError(Message("fields-row-too-long", line=reader.line_num))
            if any(cells):
                rows.append(dict.fromkeys(names, "") | dict(zip(names, cells, strict=False)))
    except csv.Error as error:
        raise InputError(Message("table-line", line=reader.line_num, cause=error)) from error
    return rows


def merged(document: Document, rows: Iterable[Row]) -> Document:
    """Each copy starts a page. A value is only ever text: it is not read as Markdown, or searched for fields."""
    if not FIELD.search(document.text):
        raise InputError(Message("fields-none"))
    blocks: list[Block] = []
    length = 0
    for row in rows:
        copy = [made for block in document.blocks for made in _filled(block, row)]
        length += sum(len(one.text) + 1 for one in model.paragraphs_in(copy))
        model.check_length(length)
        while copy and isinstance(copy[-1], model.PageBreak):
            copy.pop()
        blocks += [model.PageBreak(), *copy]
    if not blocks:
        raise InputError(Message("fields-no-rows"))
    return replace(document, blocks=tuple(blocks[1:]))


def _filled(block: Block, row: Row) -> Iterable[Block]:
    def filled(paragraphs: Iterable[Paragraph]) -> tuple[Paragraph, ...]:
        return tuple(model.paragraphs_in(made for one in paragraphs for made in _filled(one, row)))

    if isinstance(block, Table):
        rows = (tuple(cell._replace(paragraphs=filled(cell.paragraphs)) for cell in cells) for cells in block.rows)
        return [Table(tuple(rows))]
    return model.blocks_of(_spans(block, row), block) if isinstance(block, Paragraph) else [block]


def _spans(paragraph: Paragraph, row: Row) -> Iterator[Span]:
    """A field may run over spans of several styles, and takes that of its start."""
    text = "".join(span.text if isinstance(span, Text) else " " * len(span.text) for span in paragraph.spans)
    parts = list(text)
    for field in FIELD.finditer(text):
        if (name := (field[1] or field[2]).strip()) in row:
            parts[field.start() : field.end()] = ["" if row[name] is None else str(row[name])] + [""] * len(
                field[0][1:]
            )
        elif field[1]:  # « and » are also quotation marks
            raise InputError(Message("fields-no-column", name=name, choices=", ".join(map(str, row))))
    start = 0
    for span in paragraph.spans:
        stop = start + len(span.text)
        yield span._replace(text="".join(parts[start:stop])) if isinstance(span, Text) else span
        start = stop
