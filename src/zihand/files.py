"""Writing files so that a failure never harms what was there."""

import os
import secrets
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from zihand.errors import OutputError
from zihand.messages import Message

PathName = str | os.PathLike[str]


def check_writable(path: Path) -> None:
    """Refuse, before any long work, a path that plainly cannot be written."""
    try:
        if path.is_dir():
            raise OutputError(Message("output-is-folder", path=path))
        folder = next(parent for parent in path.absolute().parents if parent.exists())
    except OSError as error:
        raise OutputError(Message("cannot-write", path=path, cause=error.strerror)) from error
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise OutputError(Message("folder-not-writable", path=path, folder=folder))


def write_atomically(contents: Mapping[Path, bytes] | Iterable[tuple[Path, bytes]]) -> None:
    """Write every file in full beside its place, and only then move each into it."""
    drafts: dict[Path, Path] = {}
    try:
        for path, data in contents.items() if isinstance(contents, Mapping) else contents:
            draft = drafts[path] = path.with_name(f".zihand-{secrets.token_hex(6)}.tmp")
            path.parent.mkdir(parents=True, exist_ok=True)
            with draft.open("xb") as file:
                if path.exists():
                    shutil.copymode(path, draft)  # a private file stays private
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
        for path, draft in drafts.items():
            draft.replace(path)
    except OSError as error:
        raise OutputError(Message("cannot-write", path=path, cause=error.strerror)) from error
    finally:
        for draft in drafts.values():
            if draft.exists():
                draft.unlink()


@contextmanager
def locked(path: Path, patience: float) -> Iterator[None]:
    """Be the only program that writes a file, after waiting so many seconds at most for another to finish."""
    from filelock import FileLock, Timeout  # slow to load

    real = path.resolve()  # so that two names for one file share a lock
    try:
        real.parent.mkdir(parents=True, exist_ok=True)
        lock = FileLock(real.with_name(f".{real.name}.lock")).acquire(patience)
    except Timeout as error:
        raise OutputError(Message("output-locked", path=path)) from error
    except OSError as error:
        raise OutputError(Message("cannot-write", path=path, cause=error.strerror)) from error
    with lock:
        yield
