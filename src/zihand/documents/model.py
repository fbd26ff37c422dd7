"""A document is a list of blocks, and holds only what a pen can show. Lengths are in character sizes."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Literal, NamedTuple

from zihand.errors import InputError
from zihand.messages import Message

MOST_CHARACTERS = 500_000
MOST_COLUMNS = 64  # Word's own limit is 63
LIST_INDENT = 1.2  # for each level below the first

type Align = Literal["left", "center", "right"]


class Style(NamedTuple):
    underline: bool = False
    struck: bool = False
    script: Literal["", "sub", "sup"] = ""


class Text(NamedTuple):
    """`ruby` is written small above the whole text, as pinyin is."""

    text: str
    style: Style = Style()
    ruby: str = ""


class Formula(NamedTuple):
    """`text` is its source, for messages and for copying."""

    text: str
    mathml: str
    style: Style = Style()


type Span = Text | Formula


class Paragraph(NamedTuple):
    """A paragraph with no `align` is body text, which takes the page's first-line indent.

    indent: of the first line. left: of every line. label: a list item's number or bullet. heading: its level, from 1.
    """

    spans: tuple[Span, ...] = ()
    align: Align | None = None
    indent: float = 0
    left: float = 0
    label: str = ""
    heading: int = 0

    @property
    def text(self) -> str:
        return "".join(span.text for span in self.spans)


class Cell(NamedTuple):
    """It may span several `columns` and `rows`. The later rows then do not list it."""

    paragraphs: tuple[Paragraph, ...]
    columns: int = 1
    rows: int = 1


class Table(NamedTuple):
    rows: tuple[tuple[Cell, ...], ...]


@dataclass(frozen=True)
class PageBreak:
    pass


@dataclass(frozen=True)
class Divider:
    """A line across the page."""


type Block = Paragraph | Table | PageBreak | Divider


@dataclass(frozen=True)
class Document:
    """What `write` takes. `left_out` names whatever its file had that a pen cannot write, such as pictures."""

    blocks: tuple[Block, ...]
    title: str = ""
    left_out: tuple[Message, ...] = ()

    @property
    def text(self) -> str:
        """A line for each paragraph, with no formatting."""
        return "\n".join(f"{one.label} " * bool(one.label) + one.text for one in paragraphs_in(self.blocks))


def plain_document(text: str) -> Document:
    """Each line is a paragraph, and a form feed starts a page."""
    check_length(len(text))
    parts = (part.strip("\n") for part in cleaned(text).rstrip().split("\f"))
    return Document(tuple(blocks_of([Text("\f".join(parts))], Paragraph())))


def paragraphs_in(blocks: Iterable[Block]) -> Iterator[Paragraph]:
    """In reading order, with those of tables."""
    for block in blocks:
        if isinstance(block, Table):
            yield from (one for row in block.rows for cell in row for one in cell.paragraphs)
        elif isinstance(block, Paragraph):
            yield block


def blocks_of(spans: Iterable[Span], form: Paragraph) -> Iterator[Paragraph | PageBreak]:
    """The spans as paragraphs like `form`, parted at line ends and form feeds. The first has its label and indent."""
    line: list[Span] = []
    after_break = False
    for span in _merged(spans):
        if isinstance(span, Formula):
            line.append(span)
            continue
        for part in filter(None, re.split("([\n\f])", cleaned(span.text))):
            if part not in "\n\f":
                line.append(Text(part, span.style, span.ruby and " ".join(cleaned(span.ruby).split())))
                continue
            if line or part == "\n":
                yield form._replace(spans=tuple(line))
                form, line = form._replace(indent=0, label=""), []
            if after_break := part == "\f":
                yield PageBreak()
    if line or not after_break:
        yield form._replace(spans=tuple(line))


def cleaned(text: str) -> str:
    """With one kind of line end, two of space, and nothing that is invisible."""
    text = re.sub("\r\n?|[\v\x85\u2028\u2029]", "\n", unicodedata.normalize("NFC", text)).replace("\t", "\u3000" * 2)
    changes = {0x2003: "\u3000", 0x2011: "-"}  # an em space, and a hyphen that does not break
    for char in set(text) - set("\n\f\u3000\u2003"):
        if char.isspace():
            changes[ord(char)] = " "
        elif (category := unicodedata.category(char)) == "Cs":
            changes[ord(char)] = "\ufffd"
        elif category in ("Cc", "Cf") or (category == "Mn" and "VARIATION SELECTOR" in unicodedata.name(char, "")):
            changes[ord(char)] = ""
    return text.translate(changes)


def check_length(characters: int) -> None:
    if characters > MOST_CHARACTERS:
        raise InputError(Message("text-too-long", most=MOST_CHARACTERS))


def _merged(spans: Iterable[Span]) -> Iterator[Span]:
    """Word cuts a text into runs wherever it was edited."""
    for style, group in groupby(spans, lambda span: span.style if isinstance(span, Text) and not span.ruby else None):
        run = list(group)
        yield from run if style is None else [Text("".join(span.text for span in run), style)]
