"""A `.hand` that is open for work: samples are added and mended one at a time, and glyphs follow at once."""

import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from threadpoolctl import threadpool_limits

from zihand.api.learning import Exemplars, learn_hand, learn_inputs
from zihand.capture import mending
from zihand.capture.merging import Accepted, merge
from zihand.characters.charsets import is_hanzi
from zihand.characters.shapes import plain_strokes
from zihand.engines import Look
from zihand.engines.parts import PartsEngine
from zihand.errors import InputError, OutputError
from zihand.files import check_writable
from zihand.formats import hand
from zihand.formats.entries import Entry, Hand
from zihand.formats.samples import Skipped
from zihand.ink.glyph import Glyph, draw_all
from zihand.ink.sample import Sample
from zihand.messages import Message

VERSIONS = 8


class HandEditor:
    """Every change is saved before it returns. Safe on several threads, and beside other programs."""

    def __init__(self, path: Path) -> None:
        if path.suffix.lower() != hand.SUFFIX:
            raise OutputError(Message("wrong-suffix", path=path, suffix=hand.SUFFIX))
        check_writable(path)
        self.path, self._exemplars, self._lock = path, Exemplars(path), threading.RLock()
        self._stamp, self._hand = "", Hand()
        self._learnt: tuple[str, PartsEngine] | None = None
        self._undoing: list[tuple[Hand, Hand]] = []  # what each change took out, and what it put in
        self._learning = threading.Lock()
        self.current()

    def current(self) -> tuple[str, Hand]:
        """A stamp that changes with the file, and what it holds."""
        with self._lock:
            if (stamp := self._stamp_now()) != self._stamp:
                self._hand, self._stamp = hand.read(self.path) if stamp else Hand(), stamp
            return self._stamp, self._hand

    def add(self, sample: Sample) -> Entry:
        """Check a sample and keep it. If it passes, it takes the place of its character's earlier ones."""
        from zihand.capture.gathering import gather  # slow to load

        skipped: list[Skipped] = []
        with threadpool_limits(1):
            intake = gather([sample], "", skipped.append, None)
        if not intake.entries:
            raise InputError(skipped[0].cause)
        with self._changing() as held:
            merge(held, intake, Accepted(), skipped.append, restore=True)
        return held.inks.get(intake.entries[0].digest, intake.entries[0])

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
        if stamp != self.current()[0] or not 0 <= version < len(glyphs):
            raise InputError(Message("versions-stale"))
        with self._changing() as held:
            held.choose(char, glyphs[version].strokes)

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
                    held.choices = {c: one for c, one in held.choices.items() if c not in gained.choices} | lost.choices
                self._undoing.pop()

    def glyphs(self, chars: Iterable[str]) -> dict[str, Glyph]:
        """Those that can be drawn: none, until a hanzi has been written."""
        with suppress(InputError):
            engine = self._engine()
            return {
                glyph.char: glyph
                for glyph in draw_all(engine, [(char, 0) for char in {*chars} if engine.can_draw(char)])
            }
        return {}

    def versions(self, char: str) -> list[Glyph]:
        """Different ways to write a hanzi."""
        if not is_hanzi(char):
            raise InputError(Message("versions-only-hanzi"))
        return self._engine().versions(char, VERSIONS)

    def warm_up(self) -> None:
        """Load and compile what the first sample and the first glyph would otherwise wait for."""
        learn_inputs([Sample.from_strokes("土", plain_strokes("士"))], None, True, Look(), [], None)[0].draw("永")
        self.glyphs("永")
        self._exemplars.save()

    def close(self) -> None:
        self._exemplars.save()

    def _engine(self) -> PartsEngine:
        with self._learning:
            stamp, held = self.current()
            if not self._learnt or self._learnt[0] != stamp:
                self._learnt = stamp, learn_hand(held, self._exemplars, Look(), [], None)
            return self._learnt[1]

    @contextmanager
    def _changing(self) -> Iterator[Hand]:
        """As `hand.editing`, and it can be undone."""
        with self._lock:
            with hand.editing(self.path) as held:
                before = Hand(held.inks.copy(), held.removed.copy(), held.choices.copy())
                yield held
            after = Hand(held.inks, held.removed, {one.char: one for one in held.chosen})
            self._undoing.append((_without(before, after), _without(after, before)))

    def _stamp_now(self) -> str:
        with suppress(FileNotFoundError):
            stat = self.path.stat()
            return f"{stat.st_ino}-{stat.st_mtime_ns}-{stat.st_size}"
        return ""


def _entry(held: Hand, key: str) -> Entry:
    if not (entry := next((entry for entry in held.states() if entry.digest == key), None)):
        raise InputError(Message("sample-gone"))
    return entry


def _without(one: Hand, other: Hand) -> Hand:
    inks = {key: entry for key, entry in one.inks.items() if other.inks.get(key) is not entry}
    choices = {char: chosen for char, chosen in one.choices.items() if other.choices.get(char) is not chosen}
    return Hand(inks, one.removed - other.removed, choices)
