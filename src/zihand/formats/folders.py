"""The files in a folder or a zip, seen in the same way."""

import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePath
from typing import IO
from zipfile import BadZipFile, ZipFile

from zihand.errors import InputError
from zihand.formats.text import decode

MOST_BYTES = 256 * 2**20  # for one file; a writer's .gnt is about 30 MB
UTF8_FLAG = 0x800
SYSTEM_FILES = {"__macosx", "thumbs.db", "desktop.ini"}


@dataclass(frozen=True)
class File:
    """A file on disk or in a zip. In a zip, `path` runs on from the zip's own."""

    path: PurePath
    open: Callable[[], IO[bytes]]

    @classmethod
    def on_disk(cls, path: Path) -> "File":
        return cls(path, lambda: path.open("rb"))

    def read(self) -> bytes:
        with _as_input_error(), self.open() as stream:
            data = stream.read(MOST_BYTES + 1)
        if len(data) > MOST_BYTES:
            raise InputError(f"it is larger than {MOST_BYTES // 2**20} MB")
        return data


@contextmanager
def files_in(path: Path) -> Iterator[list[File]]:
    """The user's files in a folder or zip at any depth, in order of name; or the one file that `path` is."""
    with _as_input_error():
        path.stat()
    if path.is_dir():
        inside = (inner for inner in sorted(path.rglob("*")) if inner.is_file() or not inner.exists())
        yield [File.on_disk(inner) for inner in inside if _is_users(inner.relative_to(path))]
    elif path.suffix.lower() == ".zip":
        with _as_input_error():
            archive = ZipFile(path)
        with archive:
            yield sorted(_members(archive, path), key=lambda file: file.path)
    else:
        yield [File.on_disk(path)]


def _members(archive: ZipFile, path: Path) -> Iterator[File]:
    members = archive.infolist()
    # Without the flag, names are in the encoding of the system that made the zip. Together they are enough to tell it.
    unflagged = [member for member in members if not member.flag_bits & UTF8_FLAG]
    decoded = decode(b"\n".join(member.orig_filename.encode("cp437") for member in unflagged)).split("\n")
    names = dict(zip(unflagged, decoded, strict=False))
    for member in members:
        name = names.get(member, member.filename).replace("\\", "/")
        if not name.endswith("/") and _is_users(PurePath(name)):
            yield File(path / name.lstrip("/"), partial(archive.open, member))


def _is_users(path: PurePath) -> bool:
    """False for what systems leave behind. `..png` is the user's full stop."""
    hidden = (part.startswith(".") and PurePath(part).stem != "." for part in path.parts)
    return not any(hidden) and not any(part.lower() in SYSTEM_FILES for part in path.parts)


@contextmanager
def _as_input_error() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"it cannot be read ({error.strerror or error})") from error
    except (BadZipFile, zlib.error, EOFError, UnicodeDecodeError) as error:
        raise InputError(f"the zip is damaged ({error})") from error
    except RuntimeError as error:  # zipfile's word for a password or an unknown compression
        raise InputError("the zip is locked, or packed in a way that cannot be read; unpack it first") from error
