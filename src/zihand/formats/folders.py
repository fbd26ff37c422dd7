"""The files in a folder, a zip or a tar, seen in the same way."""

import gzip
import re
import tarfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import partial
from itertools import accumulate
from pathlib import Path, PurePath
from typing import IO, Any
from zipfile import BadZipFile, ZipFile

from zihand.errors import InputError
from zihand.formats.text import encoding_of, naturally
from zihand.messages import Message

MOST_BYTES = 256 * 2**20  # for one file, unpacked; a writer's HIT-OR3C images are about 110 MB
MEMBER = 4096  # bytes that a file in an archive counts for besides its own, as on a disk
UTF8_FLAG = 0x800
SYSTEM_FILES = {"__macosx", "thumbs.db", "desktop.ini"}
TARS = (".tar", ".tar.gz", ".tgz")


@dataclass(frozen=True)
class File:
    """A file on disk or in an archive. In an archive, `path` runs on from the archive's own."""

    path: PurePath
    open: Callable[[], IO[Any] | None]
    archive: dict[PurePath, File] | None = field(default=None, repr=False)

    @classmethod
    def on_disk(cls, path: Path) -> File:
        return cls(path, partial(path.open, "rb"))

    @property
    def stem(self) -> str:
        return self._unzipped_name.stem

    @property
    def suffix(self) -> str:
        """In lower case, and `.xml` for `a.xml.gz`."""
        return self._unzipped_name.suffix.lower()

    @property
    def folder(self) -> PurePath:
        """The folder that holds the file, with a name even where the user gave none."""
        return Path(self.path).absolute().parent

    @property
    def _unzipped_name(self) -> PurePath:
        return PurePath(self.path.stem if self.path.suffix.lower() == ".gz" else self.path.name)

    def read(self) -> bytes:
        with _as_input_error(), ExitStack() as streams:
            stream = self.open()
            assert stream  # tarfile's answer for what is not a plain file, and those are never listed
            streams.enter_context(stream)
            data = (gzip.GzipFile(fileobj=stream) if self.path.suffix.lower() == ".gz" else stream).read(MOST_BYTES + 1)
        if len(data) > MOST_BYTES:
            raise InputError(Message("file-too-large", most=MOST_BYTES // 2**20))
        return data

    def beside(self, *names: str) -> File | None:
        """The first of the named files that lies in the same folder."""
        for path in (self.path.with_name(name) for name in names):
            if self.archive is not None and path in self.archive:
                return self.archive[path]
            if self.archive is None and Path(path).is_file():
                return File.on_disk(Path(path))
        return None


def parsed[Content](file: Path | File, parse: Callable[[bytes], Content]) -> Content:
    """What a file holds. An error names it."""
    file = file if isinstance(file, File) else File.on_disk(file)
    try:
        return parse(file.read())
    except InputError as error:
        raise InputError(Message("about", source=file.path, cause=error.message)) from error


def paths_in(path: Path) -> list[Path]:
    """The user's files in a folder at any depth, in order of name; or the one file that `path` is."""
    with _as_input_error():
        path.stat()
    if not path.is_dir():
        return [path]
    inside = (inner for inner in sorted(path.rglob("*"), key=_in_order) if inner.is_file() or not inner.exists())
    return [inner for inner in inside if _is_users(inner.relative_to(path))]


def files_of(path: Path, open_archives: ExitStack, most_unpacked: int) -> list[File]:
    """The user's files in an archive, readable while `open_archives` lasts; or the one file that `path` is."""
    with _as_input_error():
        if path.suffix.lower() == ".zip":
            archive = open_archives.enter_context(ZipFile(path))
            _check_unpacked((member.file_size for member in archive.infolist()), most_unpacked)
            members = sorted(_zipped(archive), key=lambda member: _in_order(PurePath(member[0])))
        elif path.name.lower().endswith(TARS):
            tar = open_archives.enter_context(tarfile.open(path))  # noqa: SIM115 - the stack closes it
            _check_unpacked((member.size for member in tar), most_unpacked)
            # In the tar's own order, since going back in a compressed one means starting again.
            members = [(member.name, partial(tar.extractfile, member)) for member in tar if member.isfile()]
        else:
            return [File.on_disk(path)]
    files: dict[PurePath, File] = {}
    for name, opener in members:
        if _is_users(PurePath(name)):
            files[path / name.lstrip("/")] = File(path / name.lstrip("/"), opener, files)
    return list(files.values())


def is_archive(path: PurePath) -> bool:
    return path.name.lower().endswith((".zip", *TARS))


def _in_order(path: PurePath) -> list[tuple[str, str]]:
    return list(map(naturally, path.parts))


def _check_unpacked(sizes: Iterable[int], most: int) -> None:
    if any(total > most for total in accumulate(size + MEMBER for size in sizes)):
        raise InputError(Message("archive-too-large", most=most // 2**30))


def _zipped(archive: ZipFile) -> Iterator[tuple[str, Callable[[], IO[Any] | None]]]:
    members = archive.infolist()
    # Without the flag, names are in the encoding of the system that made the zip. Together they are enough to tell it,
    # with each word taken once: 照片1 to 照片99 would not look like Chinese.
    raw = {member: member.orig_filename.encode("cp437") for member in members if not member.flag_bits & UTF8_FLAG}
    words = dict.fromkeys(word for name in raw.values() for word in re.split(rb"[ -?]", name) if not word.isascii())
    if not (encoding := encoding_of(b"\n".join(words))):
        raise InputError(Message("zip-names-unsure"))
    names = {member: name.decode(encoding, "replace") for member, name in raw.items()}
    for member in members:
        name = names.get(member, member.filename).replace("\\", "/")
        if not name.endswith("/"):
            yield name, partial(archive.open, member)


def _is_users(path: PurePath) -> bool:
    """False for what systems leave behind. `..png` is the user's full stop."""
    hidden = (part.startswith(".") and PurePath(part).stem != "." for part in path.parts)
    return not any(hidden) and not any(part.lower() in SYSTEM_FILES for part in path.parts)


@contextmanager
def _as_input_error() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(Message("cannot-read", cause=error.strerror or error)) from error
    except (BadZipFile, tarfile.TarError, zlib.error, EOFError, UnicodeDecodeError) as error:
        raise InputError(Message("archive-damaged")) from error
    except RuntimeError as error:  # zipfile's word for a password or an unknown compression
        raise InputError(Message("zip-locked")) from error
