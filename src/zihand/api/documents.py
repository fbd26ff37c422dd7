"""Reading what `write` is to write."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from zihand.documents.merge import merged, read_rows
from zihand.documents.model import Document, plain_document
from zihand.errors import InputError
from zihand.files import PathName
from zihand.formats.folders import parsed
from zihand.formats.text import decode
from zihand.messages import Message

MARKDOWN, WORD = (".md", ".markdown"), (".docx", ".doc", ".wps")  # the last two only to say how to convert them
SUFFIXES = (".txt", "", *MARKDOWN, *WORD)

type Fields = PathName | Iterable[Mapping[str, object]]


def read_document(path: PathName) -> Document:
    """A Word file (`.docx`), Markdown (`.md`), or else plain text. Raises `InputError` if it cannot be read."""
    suffix = Path(path).suffix.lower()
    if suffix in WORD:
        from zihand.documents.word import read_word  # slow to load

        return parsed(Path(path), read_word)
    parse = parse_markdown if suffix in MARKDOWN else plain_document
    return parsed(Path(path), lambda data: parse(decode(data)))


def parse_markdown(text: str) -> Document:
    """Raises `InputError` if it is too long, or a formula makes no sense."""
    from zihand.documents import markdown  # slow to load

    return markdown.parse_markdown(text)


def document_of(text: str | Document | os.PathLike[str], fields: Fields | None) -> Document:
    """Raises `InputError` if there is nothing to write."""
    document = (
        plain_document(text) if isinstance(text, str) else text if isinstance(text, Document) else read_document(text)
    )
    if not document.text.strip():
        cause = document.left_out[0] if document.left_out else None
        raise InputError(Message("text-empty-but", cause=cause) if cause else Message("text-empty"))
    if fields is None:
        return document
    return merged(document, parsed(Path(fields), read_rows) if isinstance(fields, str | os.PathLike) else fields)
