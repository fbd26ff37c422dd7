"""CASIA's isolated characters: `.pot` pen traces and `.gnt` images. A file is one writer's records, end to end.

Neither format records a cell, so each character is centred in one that is sized to the writer's usual character.
"""

import struct
from collections.abc import Iterator
from typing import Any

import numpy as np

from zihand.errors import InputError
from zihand.formats.labels import parse_label
from zihand.ink.curves import box
from zihand.ink.sample import Frame, Sample
from zihand.numeric import Bitmap, Floats

CELL = 1.4  # a cell's side, in the writer's median character size
POT_HEADER = struct.Struct("<H4sH")  # record length, label, strokes
GNT_HEADER = struct.Struct("<I2sHH")  # record length, label, width, height

Record = tuple[str | None, Bitmap | tuple[Floats, ...], Floats, float]  # label, ink, centre, longer side


def read_pot(data: bytes, source: str) -> Iterator[Sample]:
    """The samples of a `.pot` file. A damaged record raises, after those before it have been given."""
    return _framed(_pot_records(data), source)


def read_gnt(data: bytes, source: str) -> Iterator[Sample]:
    """The samples of a `.gnt` file. A damaged record raises, after those before it have been given."""
    return _framed(_gnt_records(data), source)


def _pot_records(data: bytes) -> Iterator[Record]:
    for at, body, (_, code, count) in _records(data, POT_HEADER):
        if len(body) % 4 or body[-4:] != b"\xff" * 4:
            raise InputError(f"the record at byte {at} does not end as a .pot record does")
        points = np.frombuffer(body, "<i2").reshape(-1, 2)[:-1].astype(float)
        lifts = np.flatnonzero((points[:, 0] == -1) & (points[:, 1] == 0))
        if len(lifts) != count:
            raise InputError(f"the record at byte {at} has {len(lifts)} strokes but declares {count}")
        strokes = tuple(run[:-1] for run in np.split(points, lifts + 1)[:-1] if len(run) > 1)
        centre, size = box(np.concatenate(strokes or [np.zeros((1, 2))]))
        yield _label(code[::-1]), strokes, centre, size.max()  # .pot alone stores the code's bytes swapped


def _gnt_records(data: bytes) -> Iterator[Record]:
    for at, body, (_, code, width, height) in _records(data, GNT_HEADER):
        if not body or len(body) != width * height:
            raise InputError(f"the record at byte {at} is not {width} by {height} pixels long")
        image = np.frombuffer(body, np.uint8).reshape(height, width)
        yield _label(code), image, np.array([width, height]) / 2, max(width, height)


def _records(data: bytes, header: struct.Struct) -> Iterator[tuple[int, bytes, tuple[Any, ...]]]:
    at = 0
    while at < len(data):
        fields = header.unpack_from(data, at) if at + header.size <= len(data) else (0,)
        if not header.size <= fields[0] <= len(data) - at:
            raise InputError(f"it is cut short or damaged at byte {at}")
        yield at, data[at + header.size : at + fields[0]], fields
        at += fields[0]


def _label(code: bytes) -> str | None:
    text = code.replace(b"\0", b"").decode("gb18030", "replace")
    return None if "\ufffd" in text else parse_label(text)


def _framed(records: Iterator[Record], source: str) -> Iterator[Sample]:
    whole, damage = [], None
    try:
        for record in records:
            whole.append(record)
    except InputError as error:
        damage = error
    side = CELL * max(float(np.median([record[3] for record in whole] or [1])), 1)
    for number, (label, ink, centre, _) in enumerate(whole, 1):
        yield Sample(label, ink, Frame.around(centre[0], centre[1], side), f"{source}, sample {number}")
    if damage:
        raise damage
