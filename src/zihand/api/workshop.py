"""A `.hand` that is open for work: samples are added and mended one at a time, and glyphs follow at once."""

import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from threadpoolctl import threadpool_limits

from zihand.api.hands import gathered
from zihand.api.teaching import Teacher
from zihand.capture import mending
from zihand.capture.merging import Vouched, merge
from zihand.engines.chosen import as_chosen
from zihand.engines.parts import PartsEngine
from zihand.errors import InputError, OutputError
from zihand.files import check_writable
from zihand.formats import hand
from zihand.formats.entries import Basis, Entry, Hand
from zihand.formats.samples import Skipped
from zihand.ink.glyph import Drawer, Glyph
from zihand.ink.sample import Sample
from zihand.parallel import parallel_map
from zihand.script.charsets import is_hanzi
from zihand.script.shapes import plain_strokes

VERSIONS = 8


class Workshop:
    """Every change is saved before it returns. Safe on several threads, and beside other programs."""

    def __init__(self, path: Path) -> None:
        if path.suffix.lower() != hand.SUFFIX:
            raise OutputError(f"cannot write {path}: its name must end in {hand.SUFFIX}")
        check_writable(path)
        self.path, self._teacher, self._lock = path, Teacher(path), threading.RLock()
        self._stamp, self._entries = "", list[Entry]()
        self._taught: tuple[str, Drawer] | None = None
        self._undoing: list[tuple[Hand, Hand]] = []  # what each change took out, and what it put in
        self._engine = PartsEngine()
        self._teaching = threading.Lock()
        self.entries()

    def entries(self) -> tuple[str, list[Entry]]:
        """A stamp that changes with the file, and what it holds."""
        with self._lock:
            if (stamp := self._stamp_now()) != self._stamp:
                self._entries, self._stamp = hand.load(self.path) if stamp else [], stamp
            return self._stamp, self._entries

    def add(self, sample: Sample) -> Entry:
        """Check a sample and keep it. If it passes, it takes the place of its character's earlier ones."""
        from zihand.capture.gathering import gather  # slow to load

        skipped: list[Skipped] = []
        with threadpool_limits(1):
            haul = gather([sample], "", skipped.append, None)
        if not haul.entries:
            raise InputError(skipped[0].cause)
        with self._changing() as held:
            merge(held, haul, Vouched(), skipped.append, restore=True)
        return held.inks.get(haul.entries[0].digest, haul.entries[0])

    def relabel(self, key: str, label: str) -> None:
        """Put a sample in use under a label that the user vouches for."""
        with self._changing() as held:
            mending.relabel(held, _entry(held, key), label)

    def remove(self, key: str) -> None:
        with self._changing() as held:
            mending.remove(held, [_entry(held, key)])

    def choose(self, char: str, version: int, stamp: str) -> None:
        """Keep one of the `versions` that were shown at `stamp`."""
        glyphs = self.versions(char)
        if stamp != self.entries()[0] or not 0 <= version < len(glyphs):
            raise InputError("the samples have changed since those versions were drawn; choose again")
        with self._changing() as held:
            held.put_last(entry := Entry(as_chosen(glyphs[version]), basis=Basis.DECIDED, chosen=True))
            held.removed.discard(entry.digest)

    @property
    def can_undo(self) -> bool:
        return bool(self._undoing)

    def undo(self) -> None:
        """Take back the last change that was made here. What others have added since stays."""
        with self._lock:
            if self._undoing:
                lost, gained = self._undoing[-1]
                with hand.editing(self.path) as held:
                    held.inks = {key: one for key, one in held.inks.items() if key not in gained.inks} | lost.inks
                    held.removed = held.removed - gained.removed | lost.removed
                self._undoing.pop()

    def glyphs(self, chars: Iterable[str]) -> dict[str, Glyph]:
        """Those that can be drawn: none, until a hanzi has been written."""
        with suppress(InputError):
            drawer = self._drawer()
            return {glyph.char: glyph for glyph in parallel_map(drawer.draw, filter(drawer.can_draw, set(chars)), 4)}
        return {}

    def versions(self, char: str) -> list[Glyph]:
        """Different ways to write a hanzi."""
        if not is_hanzi(char):
            raise InputError("only hanzi have versions")
        self._drawer()
        return self._engine.versions(char, VERSIONS)

    def warm_up(self) -> None:
        """Load and compile what the first sample and the first glyph would otherwise wait for."""
        sample, engine = Sample.from_strokes("土", plain_strokes("士")), PartsEngine()
        gathered(sample, None, "", [], None)
        engine.learn(engine.study(sample))
        engine.draw("永")
        self.glyphs("永")
        self._teacher.remember()

    def close(self) -> None:
        self._teacher.remember()

    def _drawer(self) -> Drawer:
        with self._teaching:
            stamp, entries = self.entries()
            if not self._taught or self._taught[0] != stamp:
                engine = PartsEngine()
                self._taught, self._engine = (stamp, self._teacher.teach(entries, engine, [])[0]), engine
            return self._taught[1]

    @contextmanager
    def _changing(self) -> Iterator[Hand]:
        """As `hand.editing`, and it can be undone."""
        with self._lock:
            with hand.editing(self.path) as held:
                before = Hand(held.inks.copy(), held.removed.copy())
                yield held
            after = Hand({entry.digest: entry for entry in held.entries}, held.removed)
            self._undoing.append((_without(before, after), _without(after, before)))

    def _stamp_now(self) -> str:
        with suppress(FileNotFoundError):
            stat = self.path.stat()
            return f"{stat.st_ino}-{stat.st_mtime_ns}-{stat.st_size}"
        return ""


def _entry(held: Hand, key: str) -> Entry:
    if key not in held.inks:
        raise InputError("that sample is no longer there")
    return held.inks[key]


def _without(one: Hand, other: Hand) -> Hand:
    inks = {key: entry for key, entry in one.inks.items() if other.inks.get(key) is not entry}
    return Hand(inks, one.removed - other.removed)
