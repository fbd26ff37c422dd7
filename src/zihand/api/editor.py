"""A `.hand` that is open for work: samples are added and mended one at a time, and glyphs follow at once."""

import hashlib
import threading
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist
from threadpoolctl import threadpool_limits

from zihand.api.hands import check_usable, intake_of
from zihand.api.learning import Exemplars, learn_hand, learn_inputs
from zihand.api.line_correction import Correction, correct_line
from zihand.capture import mending
from zihand.capture.merging import Accepted, Intake, merge
from zihand.characters.charsets import is_hanzi
from zihand.characters.shapes import plain_strokes
from zihand.engines import Look
from zihand.engines.parts import PartsEngine
from zihand.errors import InputError, OutputError
from zihand.files import check_writable
from zihand.formats import hand
from zihand.formats.entries import Entry, Hand, in_use
from zihand.formats.samples import Skipped
from zihand.ink.glyph import Glyph, draw_all
from zihand.ink.sample import Sample
from zihand.messages import Message
from zihand.progress import Progress

VERSIONS = 8
ALIKE = 0.025  # ems; two versions whose strokes nearly all lie this close look the same
ENGINES = 4  # that are kept, each for one look
USUAL = Look()


class Change(NamedTuple):
    """What one edit took out of the hand, and what it put in."""

    what: Message
    lost: Hand
    gained: Hand


class Collected(NamedTuple):
    """What a file held, and what came of it. `keys` and `displaced` are what `take_back` needs."""

    intake: Intake
    skipped: list[Skipped]
    keys: list[str]
    displaced: list[Entry]


class HandEditor:
    """Every change is saved before it returns. Safe on several threads, and beside other programs."""

    def __init__(self, path: Path) -> None:
        if path.suffix.lower() != hand.SUFFIX:
            raise OutputError(Message("wrong-suffix", path=path, suffix=hand.SUFFIX))
        check_writable(path)
        self.path, self._exemplars, self._lock = path, Exemplars(path), threading.RLock()
        self._stamp, self._hand = "", Hand()
        self._engines: dict[tuple[str, Look], PartsEngine] = {}
        self._digest = "", _digest(self._hand)
        self._changes: list[Change] = []
        self._learning = threading.Lock()
        self.current()

    def current(self) -> tuple[str, Hand]:
        """A stamp that changes with the file, and what it holds."""
        with self._lock:
            if (stamp := self._stamp_now()) != self._stamp:
                self._hand, self._stamp = hand.read(self.path) if stamp else Hand(), stamp
            return self._stamp, self._hand

    def digest(self) -> str:
        """Of all that glyphs are made from. Unlike the stamp, it is the same again after an undo."""
        stamp, held = self.current()
        if (known := self._digest)[0] != stamp:
            known = self._digest = stamp, _digest(held)
        return known[1]

    def add(self, sample: Sample) -> Entry:
        """Check a sample and keep it. If it passes, it takes the place of its character's earlier ones."""
        from zihand.capture.gathering import gather  # slow to load

        skipped: list[Skipped] = []
        with threadpool_limits(1):
            intake = gather([sample], "", skipped.append, None)
        if not intake.entries:
            raise InputError(skipped[0].cause)
        with self._changing(Message("change-write", char=intake.entries[0].char)) as held:
            merge(held, intake, Accepted(), skipped.append, restore=True)
        return held.inks.get(intake.entries[0].digest, intake.entries[0])

    def collect(
        self, file: Path, transcript: Path | None, one_writer: bool, restore: bool, progress: Progress | None = None
    ) -> Collected:
        """As `zihand.collect`, and it can be undone."""
        skipped: list[Skipped] = []
        beside = None if one_writer else {str(self.path): self.current()[1]} if self.path.exists() else {}
        intake = intake_of([file], transcript, skipped, progress, beside)
        check_usable(intake, Accepted(), skipped)
        with self._changing(Message("change-collect", name=file.name)) as held:
            before = _copy(held)
            merge(held, intake, Accepted(), skipped.append, restore)
        gained, lost = _without(held, before), _without(before, held)
        keys = [*gained.inks, *(one.shown.digest for one in gained.choices.values())]
        return Collected(intake, skipped, keys, list(lost.inks.values()))

    def take_back(self, name: str, keys: Collection[str], displaced: Iterable[Entry]) -> None:
        """As if a file had never been collected, whatever was done since. Unlike `remove`, it may be given again."""
        with self._changing(Message("change-take-back", name=name)) as held:
            held.inks = {one.digest: one for one in displaced} | {k: v for k, v in held.inks.items() if k not in keys}
            held.choices = {char: one for char, one in held.choices.items() if one.shown.digest not in keys}

    def relabel(self, key: str, label: str) -> None:
        """Put a sample in use under a label that the user vouches for."""
        with self._changing(Message("change-label", char=label.strip())) as held:
            mending.relabel(held, _entry(held, key), label)
            if (entry := held.inks[key]).take and entry.char in (one.char for one in held.chosen):
                held.put_last(entry)  # it was written on purpose, so it outranks a version that was chosen meanwhile

    def correct(self, line: Sequence[tuple[str, str]], text: str) -> Correction:
        """Make the samples of a page's line agree with its `text`. See `correct_line`."""
        with self._changing(Message("change-line")) as held:
            return correct_line(held, line, text)

    def remove(self, *keys: str) -> None:
        with self._changing(Message("change-remove", char=_entry(self.current()[1], keys[0]).char)) as held:
            mending.remove(held, [_entry(held, key) for key in keys])

    def choose(self, char: str, version: int, stamp: str, neatness: float = 0) -> None:
        """Keep one of the `versions` that were shown at `stamp`."""
        glyphs = self.versions(char, neatness)
        if stamp != self.current()[0] or not 0 <= version < len(glyphs):
            raise InputError(Message("versions-stale"))
        with self._changing(Message("change-choose", char=char)) as held:
            held.choose(char, glyphs[version].strokes)

    @property
    def last_change(self) -> Message | None:
        """What `undo` would take back."""
        return self._changes[-1].what if self._changes else None

    def undo(self) -> None:
        """Take back the last change that was made here. What others have added since stays."""
        with self._lock:
            if self._changes:
                _, lost, gained = self._changes[-1]
                with hand.editing(self.path) as held:
                    held.inks = {key: one for key, one in held.inks.items() if key not in gained.inks} | lost.inks
                    held.removed = held.removed - gained.removed | lost.removed
                    held.choices = {c: one for c, one in held.choices.items() if c not in gained.choices} | lost.choices
                self._changes.pop()

    def engine(self, look: Look = USUAL) -> PartsEngine:
        """One that has learnt the hand as it is now. Raises `InputError` until a hanzi has been written."""
        with self._learning:
            stamp, held = self.current()
            if (stamp, look) not in self._engines:
                kept = [item for item in self._engines.items() if item[0][0] == stamp][1 - ENGINES :]
                engine = kept[-1][1].restyled(*look) if kept else learn_hand(held, self._exemplars, look, [], None)
                self._engines = dict(kept) | {(stamp, look): engine}
            return self._engines[stamp, look]

    def glyphs(self, chars: Iterable[str], look: Look = USUAL) -> dict[str, Glyph]:
        """Those that can be drawn: none, until a hanzi has been written."""
        if not (chars := set(chars)):
            return {}
        with suppress(InputError):
            engine = self.engine(look)
            return {one.char: one for one in draw_all(engine, [(char, 0) for char in chars if engine.can_draw(char)])}
        return {}

    def versions(self, char: str, neatness: float = 0) -> list[Glyph]:
        """Ways to write a hanzi that look different, in the writer's own weight. The first is the one in use."""
        if not is_hanzi(char):
            raise InputError(Message("versions-only-hanzi"))
        engine = self.engine(Look(neatness=neatness))
        glyphs = [engine.draw(char)]
        for glyph in engine.versions(char, 2 * VERSIONS):
            if not any(_are_alike(glyph, other) for other in glyphs):
                glyphs.append(glyph)
        return glyphs[:VERSIONS]

    def warm_up(self) -> None:
        """Load and compile what the first sample and the first glyph would otherwise wait for."""
        learn_inputs([Sample.from_strokes("土", plain_strokes("士"))], None, True, Look(), [], None)[0].draw("永")
        self.glyphs("永")
        self.save_cache()

    def save_cache(self) -> None:
        """So that another call on the file need not analyse its samples again."""
        with self._learning:
            self._exemplars.save()

    @contextmanager
    def _changing(self, what: Message) -> Iterator[Hand]:
        """As `hand.editing`, and it can be undone."""
        with self._lock:
            with hand.editing(self.path) as held:
                before = _copy(held)
                yield held
            after = Hand(held.inks, held.removed, {one.char: one for one in held.chosen})
            if (lost := _without(before, after), gained := _without(after, before)) != (Hand(), Hand()):
                self._changes.append(Change(what, lost, gained))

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


def _digest(held: Hand) -> str:
    entries = held.entries
    used = [*in_use(entries), *(one for one in entries if one.lends_parts), *(one.shown for one in held.chosen)]
    return hashlib.sha256(repr([(one.digest, one.char) for one in used]).encode()).hexdigest()[:20]


def _copy(held: Hand) -> Hand:
    return Hand(held.inks.copy(), held.removed.copy(), held.choices.copy())


def _are_alike(one: Glyph, other: Glyph) -> bool:
    gaps = cdist(*(np.concatenate(glyph.strokes)[:, :2] for glyph in (one, other)))
    return bool(max(np.percentile(gaps.min(axis), 95) for axis in (0, 1)) < ALIKE)
