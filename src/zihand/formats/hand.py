"""The `.hand` file: a person's samples, which cannot be made again. It is a zip of one JSON file and some PNGs."""

import hashlib
import json
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, ZipInfo

import numpy as np
from PIL import Image

from zihand.errors import InputError
from zihand.files import locked, write_atomically
from zihand.formats.folders import MOST_BYTES, File, parsed
from zihand.formats.images import CHARACTER_SIDE, png
from zihand.formats.labels import parse_label
from zihand.ink.sample import Features, Frame, Sample
from zihand.numeric import Bitmap

VERSION = 1
SUFFIX, INDEX = ".hand", "hand.json"
MOST_SAMPLES = 20_000
MOST_INK = 1_200_000_000  # pixels in all
PATIENCE = 60  # seconds to wait for another writer


@dataclass(frozen=True, eq=False)
class Entry:
    """A sample with a label of one character.

    doubt: why it is set aside, or None if it is in use.
    guessed: whether the label came from recognition alone.
    chosen: whether it is no sample, but a glyph that the user chose (see `as_chosen`).
    """

    sample: Sample
    doubt: str | None = None
    guessed: bool = False
    chosen: bool = False
    png: bytes | None = None  # its image as it was read, which saves packing it again

    @property
    def in_use(self) -> bool:
        return not self.doubt and not self.chosen

    @property
    def key(self) -> str:
        """Tells it from every other entry of a hand."""
        return f"{self.digest}-{ord(self.char):X}"

    @property
    def char(self) -> str:
        return self.sample.label or ""

    @cached_property
    def digest(self) -> str:
        """The same for the same ink, whatever its label."""
        ink, digest = self.sample.ink, hashlib.sha256()
        assert not isinstance(ink, Features)
        for array in ink if isinstance(ink, tuple) else [ink]:
            digest.update(str(array.shape).encode() + array.astype(array.dtype.newbyteorder("<")).tobytes())
        return digest.hexdigest()[:20]


def merged(entries: Iterable[Entry]) -> list[Entry]:
    """The entries without repeats. Of one ink, those in use displace those set aside, and stated labels guesses."""
    by_ink: dict[str, list[Entry]] = {}
    for entry in entries:
        by_ink.setdefault(entry.digest, []).append(entry)
    kept: list[Entry] = []
    for same in by_ink.values():
        best = min((bool(entry.doubt), entry.guessed) for entry in same)
        equals = [entry for entry in same if (bool(entry.doubt), entry.guessed) == best]
        kept += {entry.char: entry for entry in reversed(equals)}.values()
    return kept


def encode(entries: list[Entry]) -> bytes:
    if len(entries) > MOST_SAMPLES:
        raise InputError(f"there are more than {MOST_SAMPLES:,} samples; give those of one writer only")
    records, images, pixels = [], {}, 0
    for entry in entries:
        sample, ink = entry.sample, entry.sample.ink
        record: dict[str, Any] = {"label": sample.label, "frame": [float(number) for number in sample.frame]}
        if isinstance(ink, np.ndarray):
            record["image"], pixels = f"ink/{entry.digest}.png", pixels + ink.size
            images[record["image"]] = entry.png or png(Image.fromarray(ink))
        elif isinstance(ink, tuple):
            columns = zip(ink, sample.pressures, strict=True) if sample.pressures else zip(ink)
            record["strokes"] = [np.column_stack(stroke).tolist() for stroke in columns]
        records.append(
            record | {"source": sample.source, "doubt": entry.doubt, "guessed": entry.guessed, "chosen": entry.chosen}
        )
    file, index = BytesIO(), json.dumps({"zihand_hand": VERSION, "samples": records}).encode()
    with ZipFile(file, "w") as archive:
        archive.writestr(ZipInfo(INDEX), index, ZIP_DEFLATED)  # a bare ZipInfo carries no date
        for name, image in images.items():
            archive.writestr(ZipInfo(name), image)
    if max(file.tell(), len(index)) > MOST_BYTES or pixels > MOST_INK:
        raise InputError("there is more ink than one .hand file holds; give the samples of one writer only")
    return file.getvalue()


def decode(data: bytes) -> list[Entry]:
    try:
        archive = ZipFile(BytesIO(data))
        if max(member.file_size for member in archive.infolist()) > MOST_BYTES:
            raise InputError(f"it unpacks to more than {MOST_BYTES // 2**20} MB")
        index = json.loads(archive.read(INDEX))
        if (version := index["zihand_hand"]) > VERSION:
            raise InputError(f"it has format version {version}, and this zihand reads up to {VERSION}: upgrade zihand")
        if len(index["samples"]) > MOST_SAMPLES:
            raise InputError(f"it has more than {MOST_SAMPLES:,} samples")
        entries, pixels = [], 0
        for record in index["samples"]:
            entries.append(_entry(record, archive))
            if (pixels := pixels + getattr(entries[-1].sample.ink, "size", 0)) > MOST_INK:
                raise InputError(f"it has more than {MOST_INK:,} pixels of ink")
        return entries
    except (
        BadZipFile,
        zlib.error,
        EOFError,
        LookupError,
        TypeError,
        ValueError,
        OSError,
        RuntimeError,
        SyntaxError,  # Pillow's word for a broken PNG
        Image.DecompressionBombError,
    ) as error:
        raise InputError("it is not a .hand file, or is damaged") from error


def _entry(record: dict[str, Any], archive: ZipFile) -> Entry:
    label, frame = parse_label(record["label"]), Frame(*map(float, record["frame"]))
    if not label or not np.isfinite(frame).all() or frame.side <= 0:
        raise ValueError
    data = None
    if "strokes" in record:
        sample = Sample.from_strokes(label, record["strokes"], pressure=len(record["strokes"][0][0]) > 2)
    else:
        sample = Sample.from_image(label, _pixels(data := archive.read(record["image"])))
    chosen = bool(record.get("chosen"))
    if chosen and max(np.abs(array).max() for array in (*(sample.pressures or [np.inf]), *record["strokes"])) > 2:
        raise ValueError  # it would be drawn on a grid as large as it is
    doubt = None if record["doubt"] is None else str(record["doubt"])
    return Entry(
        replace(sample, frame=frame, source=str(record["source"])), doubt, bool(record["guessed"]), chosen, data
    )


@lru_cache(1024)  # the studio reads the file again after each change
def _pixels(data: bytes) -> Bitmap:
    image = Image.open(BytesIO(data), formats=["PNG"])
    if max(image.size) > 2 * CHARACTER_SIDE:
        raise ValueError
    return np.asarray(image.convert("L"))


def load(path: Path) -> list[Entry]:
    return parsed(path, decode)


def read_hand(file: File) -> Iterator[Sample]:
    """The samples that are in use."""
    return (replace(entry.sample, writer=file.stem) for entry in decode(file.read()) if entry.in_use)


@contextmanager
def editing(path: Path) -> Iterator[list[Entry]]:
    """The file's entries, to change in place. Other writers wait, and it is saved whole or not at all."""
    with locked(path, PATIENCE):
        before = load(path) if path.exists() else []
        entries = before.copy()
        yield entries
        if entries != before:
            write_atomically({path.resolve(): encode(entries)})
