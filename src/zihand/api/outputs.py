"""What a call may write over: never an input, and a file that the user did not name only if zihand made it."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from zihand.errors import InputError, OutputError
from zihand.files import check_writable, write_atomically
from zihand.formats.folders import File, is_archive, paths_in
from zihand.formats.samples import is_sample_file
from zihand.formats.signature import Made, made
from zihand.messages import Message


class Outputs:
    """The files of one call. Make it before the long work, which it refuses with `OutputError`, and `write` by it.

    named: the file that the user asked for, if there is one to be replaced.
    unnamed: those that come with it, as far as they are known. They must be `signed`, or the next call refuses them.
    inputs: the files and folders that the call reads. Anything else among them, such as None, is passed over.
    """

    def __init__(self, named: Path | None, unnamed: Iterable[Path] = (), inputs: Iterable[object] = ()) -> None:
        self._named, self._inputs = named, set[tuple[int, int]]()
        self._existing: dict[tuple[int, int], Path] = {}
        self.spare(inputs)
        self.check([*([named] if named else []), *unnamed])

    def spare(self, inputs: Iterable[object]) -> None:
        """Add inputs, and refuse if one is a file that is to be written."""
        for given in (Path(one) for one in inputs if isinstance(one, str | os.PathLike)):
            for identity in filter(None, map(_identity, self._read_from(given))):
                self._inputs.add(identity)
                if identity in self._existing:
                    self.check([self._existing[identity]])

    def sparing[Input](self, inputs: Iterable[Input]) -> Iterator[Input]:
        """`spare` each as it passes: for a stream, which can be gone through only once."""
        for one in inputs:
            self.spare([one])
            yield one

    def check(self, paths: Iterable[Path]) -> None:
        """Refuse any that may not be written."""
        for path in paths:
            check_writable(path)
            if identity := _identity(path):
                self._existing[identity] = path
            if identity in self._inputs:
                raise OutputError(Message("output-is-input", path=path))
            if path != self._named and os.path.lexists(path) and not self.own(path):
                raise OutputError(Message("output-is-users", path=path))

    def own(self, path: Path) -> Made | None:
        """None unless the file is as zihand made it, and is no input: so that it may be replaced or removed."""
        with suppress(InputError, OSError):
            if path.is_file() and _identity(path) not in self._inputs and (found := made(File.on_disk(path).read())):
                # A card-2.png that is no second page has the name that its user gave it.
                return found if not found.page or path == self._named or path.stem.endswith(f"-{found.page}") else None
        return None

    def write(self, contents: Mapping[Path, bytes] | Iterable[tuple[Path, bytes]], stale: Iterable[Path] = ()) -> None:
        """Write them all or none; and then remove those of the `stale` files that are zihand's own."""

        def checked() -> Iterator[tuple[Path, bytes]]:
            for path, data in contents.items() if isinstance(contents, Mapping) else contents:
                try:
                    self.check([path])  # one may have come during the work
                except OutputError:
                    if path == self._named or not _holds(path, data):
                        raise
                else:
                    yield path, data

        write_atomically(checked())
        for path in filter(self.own, stale):
            try:
                path.unlink(missing_ok=True)
            except OSError as error:
                raise OutputError(Message("cannot-remove", path=path, cause=error.strerror)) from error

    def _read_from(self, given: Path) -> list[Path]:
        """A file itself. Of a folder only the named output matters, if samples would be read from it."""
        with suppress(InputError, OSError):  # the reader reports it
            if not given.is_dir():
                return [given]
            if self._named and (named := _identity(self._named)) and not self.own(self._named):
                same = (path for path in paths_in(given) if _identity(path) == named)
                return [path for path in same if is_sample_file(File.on_disk(path)) or is_archive(path)]
        return []


def _holds(path: Path, data: bytes) -> bool:
    """Whether a file needs no writing, as when the same command ran twice at once."""
    with suppress(OSError):
        return path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data
    return False


def _identity(path: Path) -> tuple[int, int] | None:
    """The same for every name of a file, by link or by letter case. None if there is no such file."""
    with suppress(OSError):
        status = path.stat()
        # Some network drives on Windows number no files.
        return status.st_dev, status.st_ino or hash(os.path.normcase(path.resolve()))
    return None
