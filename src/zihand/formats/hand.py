"""The `.hand` file: a person's samples, which cannot be made again. It is a zip of one JSON file and some PNGs."""

import json
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, ZipInfo

import numpy as np
from PIL import Image

from zihand.errors import InputError
from zihand.files import locked, write_atomically
from zihand.formats.entries import Basis, Chosen, Hand, order, spacings_of
from zihand.formats.entries import Entry as Entry
from zihand.formats.folders import MOST_BYTES, File, parsed
from zihand.formats.hand_upgrade import doubt_of_sentence, upgraded
from zihand.formats.images import CHARACTER_SIDE, png
from zihand.formats.labels import parse_label
from zihand.formats.spacing import Spacing
from zihand.ink.sample import MOST_POINTS, Frame, Sample
from zihand.messages import Message, catalogue
from zihand.numeric import Bitmap

VERSION = 2
SUFFIX, INDEX = ".hand", "hand.json"
MOST_SAMPLES = 20_000
MOST_INK = 1_200_000_000  # pixels in all
PATIENCE = 60  # seconds to wait for another writer


def encode(entries: Sequence[Entry], removed: Iterable[str] = (), chosen: Iterable[Chosen] = ()) -> bytes:
    """The same bytes in whatever order the entries come, and wherever on their pages they stood."""
    if len(entries) > MOST_SAMPLES:
        raise InputError(Message("too-many-samples", most=MOST_SAMPLES))
    records, images, pixels = [], {}, 0
    for entry in sorted((entry.placeless() for entry in entries), key=order):
        sample, ink = entry.sample, entry.sample.ink
        doubt = entry.doubt and {"code": entry.doubt.code, **entry.doubt.values}
        record: dict[str, Any] = {"label": sample.label, "basis": entry.basis.name.lower(), "doubt": doubt}
        record |= {"source": sample.source, "origin": entry.origin, "take": entry.take, "copy": entry.copy}
        record["frame"] = [float(number) for number in sample.frame]
        if entry.lends_parts:
            record["sound_strokes"] = entry.sound_strokes
        if isinstance(ink, np.ndarray):
            record["image"], pixels = f"ink/{entry.digest}.png", pixels + ink.size
            images[record["image"]] = entry.png or png(Image.fromarray(ink))
        elif isinstance(ink, tuple):
            columns = zip(ink, sample.pressures, strict=True) if sample.pressures else zip(ink)
            record["strokes"] = [np.column_stack(stroke).tolist() for stroke in columns]
        records.append(record)
    file = BytesIO()
    glyphs = [{"label": one.char, "take": one.take, "strokes": [row.tolist() for row in one.strokes]} for one in chosen]
    fields = {"zihand_hand": VERSION, "samples": records, "removed": sorted(removed), "chosen": glyphs}
    fields["spacing"] = {origin: spacing.as_json() for origin, spacing in spacings_of(entries).items()}
    index = json.dumps(fields).encode()
    with ZipFile(file, "w") as archive:
        archive.writestr(ZipInfo(INDEX), index, ZIP_DEFLATED)  # a bare ZipInfo carries no date
        for name, image in images.items():
            archive.writestr(ZipInfo(name), image)
    if max(file.tell(), len(index)) > MOST_BYTES or pixels > MOST_INK:
        raise InputError(Message("hand-too-large"))
    return file.getvalue()


def decode(data: bytes) -> Hand:
    try:
        archive = ZipFile(BytesIO(data))
        if max(member.file_size for member in archive.infolist()) > MOST_BYTES:
            raise InputError(Message("unpacks-too-large", most=MOST_BYTES // 2**20))
        index = json.loads(archive.read(INDEX))
        if (version := index["zihand_hand"]) > VERSION:
            raise InputError(Message("format-newer", version=version, known=VERSION))
        if len(index["samples"]) > MOST_SAMPLES:
            raise InputError(Message("hand-too-many", most=MOST_SAMPLES))
        entries, pixels = [], 0
        chosen = [record for record in index["samples"] if record.get("chosen")] if version == 1 else index["chosen"]
        choices = {one.char: one for one in map(_chosen, chosen)}
        for record in (record for record in index["samples"] if not record.get("chosen")):
            entries.append(_entry(record, archive, version))
            if (pixels := pixels + getattr(entries[-1].sample.ink, "size", 0)) > MOST_INK:
                raise InputError(Message("hand-too-much-ink", most=MOST_INK))
        if version == 1:
            return upgraded(entries, choices.values())
        spacings = {origin: Spacing.from_json(fields) for origin, fields in dict(index.get("spacing", {})).items()}
        inks = {entry.digest: replace(entry, spacing=spacings.get(entry.origin)) for entry in entries}
        return Hand(inks, set(map(str, index["removed"])), choices)
    except (
        BadZipFile,
        zlib.error,
        EOFError,
        LookupError,
        TypeError,
        ValueError,
        OverflowError,
        OSError,
        RuntimeError,
        SyntaxError,  # Pillow's word for a broken PNG
        Image.DecompressionBombError,
    ) as error:
        raise InputError(Message("hand-damaged")) from error


def _entry(record: dict[str, Any], archive: ZipFile, version: int) -> Entry:
    label, frame = parse_label(record["label"]), Frame(*map(float, record["frame"]))
    if not label or not np.isfinite(frame).all() or frame.side <= 0:
        raise ValueError
    data = None
    if "strokes" in record:
        sample = Sample.from_strokes(label, record["strokes"], pressure=len(record["strokes"][0][0]) > 2)
    else:
        sample = Sample.from_image(label, _pixels(data := archive.read(record["image"])))
    doubt = record["doubt"] and (doubt_of_sentence(str(record["doubt"])) if version == 1 else _doubt(**record["doubt"]))
    entry = Entry(replace(sample, frame=frame, source=str(record["source"])), doubt or None, png=data)
    if version == 1:
        return replace(entry, basis=Basis.GUESSED if record["guessed"] else Basis.STATED)
    take, copy = int(record["take"]), int(record["copy"])
    if take < 0:
        raise ValueError
    entry = replace(entry, sound_strokes=tuple(map(int, record.get("sound_strokes", ()))))
    return replace(entry, basis=Basis[str(record["basis"]).upper()], take=take, copy=copy, origin=str(record["origin"]))


def _doubt(code: str, **values: object) -> Message:
    """A later zihand may have doubts of other kinds, which set a sample aside all the same."""
    return Message(code, **values) if code in catalogue() else Message("quoted", text=str(code))


def _chosen(record: dict[str, Any]) -> Chosen:
    label, strokes = parse_label(record["label"]), tuple(np.array(stroke, float) for stroke in record["strokes"])
    points = np.concatenate(strokes)
    if len(points) > MOST_POINTS or not all(map(len, strokes)):
        raise ValueError
    # It is drawn on a grid as large as it is.
    if not label or points.shape[1:] != (3,) or not (np.abs(points) <= 2).all() or points[:, 2].min() < 0:
        raise ValueError
    return Chosen(label, strokes, int(record.get("take", 0)))


@lru_cache(1024)  # the studio reads the file again after each change
def _pixels(data: bytes) -> Bitmap:
    image = Image.open(BytesIO(data), formats=["PNG"])
    if max(image.size) > 2 * CHARACTER_SIDE:
        raise ValueError
    return np.asarray(image.convert("L"))


def read(path: Path) -> Hand:
    return parsed(path, decode)


def load(path: Path) -> list[Entry]:
    return read(path).entries


def read_hand(file: File) -> Iterator[Sample]:
    """The samples that are not set aside."""
    return (replace(entry.sample, writer=file.stem) for entry in decode(file.read()).entries if entry.is_sound)


@contextmanager
def editing(path: Path) -> Iterator[Hand]:
    """What the file holds, to change in place. Other writers wait, and it is saved whole or not at all."""
    with locked(path, PATIENCE):
        before, hand = parsed(path, lambda data: (data, decode(data))) if path.exists() else (encode([]), Hand())
        yield hand
        if (after := encode(hand.entries, hand.removed, hand.chosen)) != before:
            write_atomically({path.resolve(): after})
