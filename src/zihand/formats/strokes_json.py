"""Pen traces as plain JSON.

A sample is a list of strokes, or `{"strokes": […], "label": "永", "writer": "a"}`. A stroke is a list of points, and
a point is `[x, y, …]` or `{"x": …, "y": …, "pressure": …}`.
A file holds a sample, a list of samples, or one after another.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from zihand.errors import InputError
from zihand.formats.folders import File
from zihand.formats.labels import clean_label, label_from_name
from zihand.formats.signature import made
from zihand.formats.text import at_place, decode
from zihand.ink.sample import Sample
from zihand.messages import Message

NOT_SPACE = re.compile(r"\S")


def read_json(file: File) -> Iterator[Sample]:
    """The samples of a `.json` or `.jsonl` file. A lone one may take its label from the file's name, as images do."""
    if made(data := file.read()):  # a report of ours
        return
    entries = [entry for value in _values(decode(data)) for entry in (value if _is_list(value) else [value])]
    alone = len(entries) == 1
    named = label_from_name(file.stem) if alone and not file.stem.isdecimal() else None
    for number, entry in enumerate(entries, 1):
        fields = entry if isinstance(entry, dict) else {"strokes": entry}
        with at_place(place := Message("place-sample", number=number)):
            try:
                strokes = [list(map(_point, line)) for line in fields["strokes"]]
                pressure = all(isinstance(p, dict) and "pressure" in p for line in fields["strokes"] for p in line)
            except (KeyError, TypeError) as error:
                raise InputError(Message("json-no-strokes")) from error
            label = named if fields.get("label") is None else clean_label(str(fields["label"]))
            writer = str(fields.get("writer", file.folder.name if alone else file.stem))
            sample = Sample.from_strokes(label, strokes, f"{file.path}, {place}", writer, pressure=pressure)
        yield replace(sample, document=fields.get("document") is True)


def _point(point: Any) -> Any:
    return (point["x"], point["y"], point.get("pressure", 0)) if isinstance(point, dict) else point


def _values(text: str) -> Iterator[Any]:
    at, decoder = 0, json.JSONDecoder()
    while (start := NOT_SPACE.search(text, at)) is not None:
        try:
            value, at = decoder.raw_decode(text, start.start())
        except json.JSONDecodeError as error:
            raise InputError(Message("damaged-at-line", line=error.lineno, column=error.colno)) from error
        except (RecursionError, ValueError) as error:
            raise InputError(Message("damaged-after", number=at)) from error
        yield value


def _is_list(value: Any) -> bool:
    """Whether a value is several samples, and not the strokes of one: by how deep its first point lies."""
    depth = 0
    while isinstance(value, list) and value:
        value, depth = value[0], depth + 1
    return depth in (1, 3) if isinstance(value, dict) else depth == 4
