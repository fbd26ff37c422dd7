"""W3C InkML. Each innermost `traceGroup` is a character; a document with none is one character."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

import numpy as np

from zihand.errors import InputError
from zihand.formats.folders import File
from zihand.formats.labels import clean_label
from zihand.formats.text import at_place
from zihand.ink.sample import Sample
from zihand.messages import Message
from zihand.numeric import Floats

XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
VALUE = re.compile(r"""\s*([!'"]?)\s*([-+]?\s*(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|#[0-9A-Fa-f]+|[TF*?]|(\S))""")


def read_ink(root: Element, file: File) -> Iterator[Sample]:
    """The characters of an `ink` element. The first `traceFormat` holds for every trace."""
    channels = next(root.iter("traceFormat"), Element("")).findall("channel")
    names = [channel.get("name", "").upper() for channel in channels] or ["X", "Y"]
    if not {"X", "Y"} <= set(names):
        raise InputError(Message("inkml-no-channels"))
    columns = names.index("X"), names.index("Y")
    signs = [-1 if channels and channels[column].get("orientation") == "-ve" else 1 for column in columns]
    by_id = {trace.get(XML_ID, trace.get("id")): trace for trace in root.iter("trace")}
    groups = [group for group in root.iter("traceGroup") if group.find("traceGroup") is None]
    # Groups that say nothing of what they hold are only a drawing program's layers.
    labelled = [group for group in groups if _annotation(group, "truth")]
    for number, group in enumerate(labelled or [root], 1):
        with at_place(place := Message("place-character", number=number)):
            strokes = [_points(trace.text or "", columns) * signs for trace in _traces(group, by_id)]
            writer = _annotation(group, "writer") or _annotation(root, "writer") or file.folder.name
            sample = Sample.from_strokes(_annotation(group, "truth"), strokes, f"{file.path}, {place}", writer)
        yield sample


def _annotation(element: Element, kind: str) -> str | None:
    kinds = ("truth", "label") if kind == "truth" else (kind,)
    return next((clean_label(note.text) for note in element.findall("annotation") if note.get("type") in kinds), None)


def _traces(group: Element, by_id: dict[str | None, Element]) -> Iterator[Element]:
    own = list(group.iter("trace"))
    views = [] if own else [view.get("traceDataRef", "").lstrip("#") for view in group.iter("traceView")]
    if missing := [name for name in views if name not in by_id]:
        raise InputError(Message("inkml-no-trace", name=missing[0]))
    return (trace for trace in own + [by_id[name] for name in views] if trace.get("type") != "penUp")


def _points(text: str, columns: tuple[int, int]) -> Floats:
    """A prefix `'` or `"` makes a channel's values first or second differences, until `!` makes them absolute."""
    rows = [VALUE.findall(point) for point in text.split(",") if point.strip()]
    points = np.empty((len(rows), 2))
    for axis, column in enumerate(columns):
        order, value, velocity, number = "!", 0.0, 0.0, 0.0
        for i, row in enumerate(rows):
            if column >= len(row) or any(stray for *_, stray in row) or row[column][1] in "TF?":
                raise InputError(Message("inkml-point", number=i + 1))
            prefix, token, _ = row[column]
            order = prefix or order
            if token != "*":  # which repeats the last value, or difference
                number = int(token[1:], 16) if token[0] == "#" else float("".join(token.split()))
            velocity = {"!": number - value if i else 0.0, "'": number, '"': velocity + number}[order]
            value = points[i, axis] = number if order == "!" else value + velocity
    return points
