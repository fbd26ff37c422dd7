"""What the studio remembers besides the samples. It is on disk, since a browser forgets when the port changes."""

import json
import shutil
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from zihand.errors import OutputError
from zihand.files import write_atomically
from zihand.messages import Message

type Json = dict[str, Any]


class Workspace:
    """A private folder beside the hand, which is made when there is something to keep. Names may hold slashes."""

    def __init__(self, hand: Path) -> None:
        self.folder, self._lock = hand.with_name(f".{hand.name}.studio"), threading.RLock()

    def read(self, name: str) -> Json:
        """A record, which is empty if it is missing or damaged."""
        with self._lock, suppress(OSError, ValueError):
            if isinstance(record := json.loads((self.folder / f"{name}.json").read_bytes()), dict):
                return record
        return {}

    def write(self, name: str, record: Json, files: Mapping[str, bytes] | None = None) -> None:
        """A record, together with the files that it describes."""
        try:
            self.folder.mkdir(0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise OutputError(Message("cannot-write", path=self.folder, cause=error.strerror)) from error
        contents = {**(files or {}), f"{name}.json": json.dumps(record).encode()}
        with self._lock:  # Windows cannot replace a file that is being read
            write_atomically({self.folder / file: data for file, data in contents.items()})

    @contextmanager
    def editing(self, name: str) -> Iterator[Json]:
        with self._lock:
            yield (record := self.read(name))
            self.write(name, record)

    def discard(self, folder: str) -> None:
        with self._lock:
            shutil.rmtree(self.folder / folder, ignore_errors=True)
