"""CASIA's isolated characters: `.pot` pen traces, `.gnt` images and `.mpf` features. A file is one writer's.

None records a cell, so each character is centred in one that is sized to the writer's usual character.
"""

import re
import struct
from collections.abc import Iterator

import numpy as np

from zihand.errors import InputError
from zihand.formats.binary import Cursor, gb_label
from zihand.formats.folders import File
from zihand.ink.sample import CELL, Features, Frame, Sample
from zihand.messages import Message
from zihand.numeric import Bitmap, Floats, Ints, compiled

MPF_TAIL = struct.Struct("<20sH20sii")  # code type, code length, element type, samples, dimensions
MPF_ELEMENTS = {b"unsigned char": "u1", b"short": "<i2", b"float": "<f4"}


def read_pot(file: File) -> Iterator[Sample]:
    """The samples of a `.pot` file. A damaged record raises, after those before it have been given."""
    data = file.read()
    pairs = np.frombuffer(data, "<i2", len(data) // 4 * 2).reshape(-1, 2)
    records, lifts, boxes = _scan(pairs)
    side = _cell(boxes[:, 2])
    points, lifts_at, source, writer = pairs.astype(float), lifts.tolist(), str(file.path), _writer(file)
    at = lift = 0
    for (x, y, _), (stop, strokes) in zip(boxes.tolist(), records.tolist(), strict=True):
        trace, start = [], at + 2
        for end in lifts_at[lift : lift + strokes]:
            if end > start:
                trace.append(points[start:end])
            start = end + 1
        label = gb_label(data[4 * at + 2 : 4 * at + 6][::-1])  # .pot alone stores the code's bytes swapped
        yield Sample(label, tuple(trace), Frame.around(x, y, side), f"{source}, byte {4 * at}", writer)
        at, lift = stop, lift + strokes
    if 4 * at < len(data):
        raise InputError(Message("damaged-at-byte", byte=4 * at))


@compiled
def _scan(pairs: Ints) -> tuple[Ints, Ints, Floats]:
    """Walk a `.pot` file, seen as pairs of shorts, for as long as its records are whole.

    Returns each record's end and stroke count; where each stroke ends; and each record's centre and longer side.
    """
    records, lifts = np.empty((len(pairs) // 3, 2), np.int64), np.empty(len(pairs), np.int64)
    boxes, at, count, lifted = np.empty((len(pairs) // 3, 3)), 0, 0, 0
    while at + 3 <= len(pairs):
        size, strokes = pairs[at, 0] & 0xFFFF, pairs[at + 1, 1]
        stop = at + size // 4
        if size % 4 or size < 12 or stop > len(pairs) or pairs[stop - 1, 0] != -1 or pairs[stop - 1, 1] != -1:
            break
        left, top, right, bottom, found = 1e9, 1e9, -1e9, -1e9, 0
        for i in range(at + 2, stop - 1):
            x, y = pairs[i, 0], pairs[i, 1]
            if x == -1 and y == 0:
                lifts[lifted + found], found = i, found + 1
            else:
                left, top, right, bottom = min(left, x), min(top, y), max(right, x), max(bottom, y)
        if found != strokes:
            break
        records[count, 0], records[count, 1] = stop, strokes
        boxes[count, 0], boxes[count, 1] = (left + right) / 2, (top + bottom) / 2
        boxes[count, 2] = max(right - left, bottom - top, 0)
        at, count, lifted = stop, count + 1, lifted + found
    return records[:count], lifts[:lifted], boxes[:count]


def read_gnt(file: File) -> Iterator[Sample]:
    """The samples of a `.gnt` file. A damaged record raises, after those before it have been given."""
    cursor, damage = Cursor(file.read()), None
    records: list[tuple[int, bytes, Bitmap]] = []
    try:
        while cursor.next_record():
            size, code, width, height = cursor.unpack("I2sHH")
            cursor.require(size == 10 + width * height > 10)
            records.append((cursor.record, code, cursor.array("u1", height, width)))
    except InputError as error:
        damage = error
    side = _cell(np.array([max(image.shape) for *_, image in records]))
    for start, code, image in records:
        frame = Frame.around(image.shape[1] / 2, image.shape[0] / 2, side)
        yield Sample(gb_label(code), image, frame, f"{file.path}, byte {start}", _writer(file))
    if damage:
        raise damage


def read_mpf(file: File) -> Iterator[Sample]:
    """The feature vectors of a `.mpf` file."""
    cursor = Cursor(file.read())
    (header,) = cursor.unpack("I")
    cursor.require(header >= 12 + MPF_TAIL.size)
    _, code_length, element, count, dimensions = MPF_TAIL.unpack(cursor.take(header - 4)[-MPF_TAIL.size :])
    element = element.partition(b"\0")[0]
    cursor.require(element in MPF_ELEMENTS and count >= 0 and dimensions > 0)
    for _ in range(count):
        cursor.next_record()
        label, values = gb_label(cursor.take(code_length)), cursor.array(MPF_ELEMENTS[element], dimensions)
        cursor.require(bool(np.isfinite(values).all()))
        yield Sample(label, Features(values), Frame(0, 0, 1), f"{file.path}, byte {cursor.record}", _writer(file))
    cursor.require_end()


def _cell(sizes: Floats) -> float:
    return CELL * max(float(np.median(sizes)) if len(sizes) else 0, 1)


def _writer(file: File) -> str:
    """1001-c.pot, 1001-f.gnt and 1001.mpf are one person's."""
    return re.sub(r"-[cf]$", "", file.stem)
