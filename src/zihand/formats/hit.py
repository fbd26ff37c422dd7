"""HIT-OR3C: a writer's `*_vectors` or `*_images`. Sample i has label i of the label file in the same folder."""

import re
from collections.abc import Iterator

import numpy as np

from zihand.errors import InputError
from zihand.formats.binary import Cursor, gb_label
from zihand.formats.folders import File
from zihand.ink.sample import Frame, Sample
from zihand.messages import Message
from zihand.numeric import runs_of, starts_of

LABEL_FILES = ("labels", "labels.txt", "hit-or3c.labels")
PAD = 128  # the side of the writing pad's cell


def read_vectors(file: File) -> Iterator[Sample]:
    """The pen traces of a `*_vectors` file."""
    cursor = Cursor(file.read())
    (count,) = cursor.unpack("i")
    sizes, labels = cursor.array("<u2", count).tolist(), _labels(file, count)
    for size, label in zip(sizes, labels, strict=False):
        cursor.next_record()
        starts = starts_of(cursor.array("u1", *cursor.unpack("B")).tolist())
        points = cursor.array("u1", int(starts[-1]), 2).astype(float)
        cursor.require(cursor.at - cursor.record == size)
        trace = tuple(stroke for stroke in runs_of(points, starts) if len(stroke))
        yield Sample(label, trace, Frame(0, 0, PAD), *_origin(file, cursor))
    cursor.require_end()


def read_images(file: File) -> Iterator[Sample]:
    """The bitmaps of a `*_images` file."""
    cursor = Cursor(file.read())
    count, height, width = cursor.unpack("IBB")
    cursor.require(height * width > 0)
    for label in _labels(file, count):
        cursor.next_record()
        image = cursor.array("u1", height, width)
        image = image * np.uint8(255) if image.max() == 1 else image
        yield Sample(label, image, Frame.around(width / 2, height / 2, max(width, height)), *_origin(file, cursor))
    cursor.require_end()


def _labels(file: File, count: int) -> list[str | None]:
    beside = file.beside(*LABEL_FILES)
    if beside is None:
        raise InputError(Message("hit-no-labels"))
    data = beside.read()
    codes = data[3:] if data[2:3] == b"\2" else data.removesuffix(b"\n").removesuffix(b"\r")  # `labels` has a header
    if len(codes) != 2 * count:
        # Labels go by position, so with any other number of them no sample's can be trusted.
        raise InputError(Message("hit-label-count", count=count, path=beside.path, labels=len(codes) / 2))
    return [gb_label(codes[at : at + 2]) for at in range(0, len(codes), 2)]


def _origin(file: File, cursor: Cursor) -> tuple[str, str, bool]:
    """The sample's source, its writer, and whether it is from the Document subset."""
    document = any(part.lower() == "document" for part in file.folder.parts[-2:])
    writer = re.sub(r"_(vectors|images)$", "", file.stem)
    # The writers of each article are numbered on their own.
    return f"{file.path}, byte {cursor.record}", f"{file.folder.name}/{writer}" if document else writer, document
