"""The photos that were handed in. Each has a folder: the file itself, its pictures, and a record of its reading."""

import secrets
from contextlib import suppress
from io import BytesIO
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from pydantic import BaseModel

from zihand.api.editor import Collected
from zihand.api.line_correction import Correction
from zihand.errors import InputError, ZihandError
from zihand.formats import hand
from zihand.formats.entries import Entry
from zihand.messages import Message
from zihand.progress import Progress
from zihand.studio.session import Session
from zihand.studio.settings import LongText
from zihand.studio.wording import codes_in, plainly, without_folders, worded
from zihand.studio.workspace import Json

MOST_NOTES, MOST_PAGES = 20, 50  # that are shown of one file


class Reading(BaseModel):
    """See `zihand.collect`."""

    transcript: LongText = ""
    one_writer: bool = False
    restore: bool = False


class Album:
    """A record has the `keys` of the samples that its file added. Their labels and doubts are the hand's to say.

    Its `codes` are those in its `error` or `notes`, by which the page knows what remedy to offer.
    """

    def __init__(self, session: Session) -> None:
        self._editor, self._workspace, self._jobs = session.editor, session.workspace, session.jobs

    def stamp(self) -> str:
        """Changes with any record."""
        return str(self._workspace.read("album").get("stamp"))

    def records(self) -> list[Json]:
        """The newest first."""
        names = (path.name for path in self._workspace.folder.glob("photos/*"))
        photos = sorted(map(int, filter(str.isdecimal, names)), reverse=True)
        return [record for photo in photos if (record := self._workspace.read(f"photos/{photo}/record"))]

    def add(self, name: str, data: bytes, reading: Reading) -> int:
        with self._workspace.editing("album") as album:
            photo = album["count"] = album.get("count", 0) + 1
        self._save(
            {"id": photo, "name": name, "keys": [], "pages": [], "notes": [], "codes": []}, {f"given/{name}": data}
        )
        self.read(photo, reading)
        return photo

    def read(self, photo: int, reading: Reading) -> None:
        self._save(self._record(photo) | {"reading": reading.model_dump(), "error": None})
        self._jobs.start(f"photo-{photo}", lambda progress: self._read(photo, reading, progress))

    def picture(self, photo: int, page: int) -> bytes:
        with suppress(OSError):
            return (self._folder(photo) / f"{page}.jpg").read_bytes()
        raise InputError(Message("photo-gone"))

    def correct(self, photo: int, page: int, line: int, text: str) -> Correction:
        record = self._record(photo)
        try:
            marks = record["pages"][page]["lines"][line]
        except IndexError as error:
            raise InputError(Message("photo-gone")) from error
        correction = self._editor.correct([(mark["key"], mark["char"]) for mark in marks], text)
        for mark, label in zip(marks, correction.labels, strict=True):
            mark["char"] = label
        self._save(record)
        return correction

    def take_back(self, photo: int) -> None:
        record = self._record(photo)
        self._editor.take_back(record["name"], set(record["keys"]), self._displaced(photo))

    def forget(self, photo: int) -> None:
        """Delete the file and its pictures. Its samples stay."""
        self._jobs.cancel(f"photo-{photo}")
        self._workspace.discard(f"photos/{photo}")
        self._restamp()

    def _read(self, photo: int, reading: Reading, progress: Progress) -> None:
        file = self._folder(photo) / "given" / self._record(photo)["name"]
        try:
            collected = self._collect(file, reading, progress)
        except ZihandError as problem:
            self._save(self._record(photo) | {"error": worded(problem.message), "codes": codes_in(problem.message)})
            raise
        record = self._record(photo)
        earlier, notes = set(record["keys"]), [plainly(one.message, file.parent) for one in collected.skipped]
        displaced = [*self._displaced(photo), *(one for one in collected.displaced if one.digest not in earlier)]
        notes[MOST_NOTES:] = [Message("skipped-more", count=len(notes) - MOST_NOTES)] if notes[MOST_NOTES:] else []
        record |= {"keys": sorted({*earlier, *collected.keys}), "pages": [], "read": secrets.token_hex(6)}
        record |= {"notes": worded(notes), "codes": [code for note in notes for code in codes_in(note)]}
        self._save(record, {"displaced.hand": hand.encode(displaced)} if displaced else {})
        self._save_pages(record, file, collected)  # which is slow, and by now the photo can be taken back

    def _save_pages(self, record: Json, file: Path, collected: Collected) -> None:
        from zihand.api.marked_pages import marked_pages  # slow to load

        pages, files = list[Json](), {}
        for page in islice(marked_pages(file, collected.intake, self._editor.current()[1]), MOST_PAGES):
            Image.fromarray(page.picture).save(jpeg := BytesIO(), "JPEG", quality=80)
            files[f"{len(pages)}.jpg"] = jpeg.getvalue()
            lines = [[mark._asdict() for mark in line] for line in page.lines]
            pages.append({"size": page.picture.shape[::-1], "is_sheet": page.is_sheet, "lines": lines})
        self._save(record | {"pages": pages}, files)

    def _collect(self, file: Path, reading: Reading, progress: Progress) -> Collected:
        with TemporaryDirectory(prefix="zihand-") as at, without_folders(at, file.parent, self._editor.path.parent):
            transcript = Path(at, "text") if reading.transcript.strip() else None
            if transcript:
                transcript.write_bytes(reading.transcript.encode("utf-8-sig", "replace"))
            return self._editor.collect(file, transcript, reading.one_writer, reading.restore, progress)

    def _displaced(self, photo: int) -> list[Entry]:
        """The samples whose place it took, as when a page is photographed again."""
        path = self._folder(photo) / "displaced.hand"
        return hand.load(path) if path.exists() else []

    def _folder(self, photo: int) -> Path:
        return self._workspace.folder / "photos" / str(photo)

    def _record(self, photo: int) -> Json:
        if not (record := self._workspace.read(f"photos/{photo}/record")):
            raise InputError(Message("photo-gone"))
        return record

    def _save(self, record: Json, files: dict[str, bytes] | None = None) -> None:
        folder = f"photos/{record['id']}"
        self._workspace.write(f"{folder}/record", record, {f"{folder}/{k}": v for k, v in (files or {}).items()})
        self._restamp()

    def _restamp(self) -> None:
        with self._workspace.editing("album") as album:
            album["stamp"] = secrets.token_hex(6)
