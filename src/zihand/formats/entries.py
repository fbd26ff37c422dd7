"""What a hand records of each piece of ink: its one label, on whose word, and which samples of a character are used."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import cached_property
from pathlib import PurePath
from typing import Literal

import numpy as np

from zihand.formats.spacing import Spacing
from zihand.formats.text import naturally
from zihand.ink.sample import Features, Frame, Sample
from zihand.ink.traces import Trace
from zihand.messages import Message
from zihand.numeric import Floats

CROSSED_OUT = Message("crossed-out")
PARTLY_UNCLEAR = Message("partly-unclear")
CELL = re.compile(r", row \d+, cell \d+$")  # how the source of a sheet's sample ends
PLACE = re.compile(r", (?:character|sample|line|byte) \d+$")  # and that of one among many in a file

State = Literal["in use", "replaced", "set aside", "chosen"]


class Basis(IntEnum):
    """On whose word a label stands. The greater outranks the less."""

    GUESSED = 0  # by recognition alone
    STATED = 1  # by a sheet, a file's name, a table or a transcript
    INHERITED = 2  # stated or decided in a file of version 1, which did not record which
    ACCEPTED = 3  # the user vouched for the samples of this character
    DECIDED = 4  # the user picked this very sample, and said what it is


@dataclass(frozen=True, eq=False)
class Entry:
    """A hand's record of one sample, whose label is one character.

    doubt: why it is set aside, or None.
    take: 0, unless it was written on purpose. Then it is greater than that of its character's earlier samples.
    copy: its order among the samples of one take.
    origin: the `digest` of the whole picture that it was cut from, if it was. spacing: that of its page.
    sound_strokes: of a cut whose edges are unclear, the reference strokes of those parts that are not.
    """

    sample: Sample
    doubt: Message | None = None
    basis: Basis = Basis.STATED
    take: int = 0
    copy: int = 0
    origin: str = ""
    spacing: Spacing | None = None
    sound_strokes: tuple[int, ...] = ()
    png: bytes | None = None  # its image as it was read, which saves packing it again

    @property
    def char(self) -> str:
        return self.sample.label or ""

    @property
    def id(self) -> str:
        """Enough of its digest for a person to pick it by."""
        return self.digest[:10]

    @property
    def guessed(self) -> bool:
        return self.basis == Basis.GUESSED

    @property
    def is_sound(self) -> bool:
        """Whether it is believed to be its character."""
        return not self.doubt

    @property
    def lends_parts(self) -> bool:
        """Whether it is set aside, but its `sound_strokes` serve to compose with."""
        return self.doubt == PARTLY_UNCLEAR and bool(self.sound_strokes)

    @property
    def precedence(self) -> tuple[int, int, bool]:
        """Of a character's samples, the one with the greatest is drawn."""
        return self.take, self.copy, not self.guessed

    @cached_property
    def digest(self) -> str:
        """Its identity: the same for the same ink, whatever its label, and wherever on a page its cell lay."""
        ink, digest = self.sample.ink, hashlib.sha256()
        assert not isinstance(ink, Features)
        for array in _in_cell(ink, self.sample.frame) if isinstance(ink, tuple) else [ink]:
            digest.update(str(array.shape).encode() + array.astype(array.dtype.newbyteorder("<")).tobytes())
        return digest.hexdigest()[:20]

    @property
    def page(self) -> str:
        """Its source, without any cell."""
        return CELL.sub("", self.sample.source)

    @property
    def cell(self) -> str:
        """The rest of its source: empty, unless it is from a sheet."""
        return "".join(CELL.findall(self.sample.source))

    @property
    def spot(self) -> str:
        """Its `origin`, and on a sheet its cell there, which stay the same however the ink is cut."""
        return self.origin and self.origin + self.cell

    def placeless(self) -> Entry:
        """With nothing that says where it stood in a text, nor in which folder: either may be private."""
        sample, (x, y, side) = self.sample, self.sample.frame
        source, had_place = PLACE.subn("", PurePath(sample.source).name)
        if isinstance(sample.ink, tuple) and (x or y) and (had_place or sample.document or max(abs(x), abs(y)) > side):
            sample = replace(sample, ink=_in_cell(sample.ink, sample.frame), frame=Frame(0, 0, float(np.float32(side))))
        is_same = sample is self.sample and source == sample.source
        return self if is_same else replace(self, sample=replace(sample, source=source))


@dataclass(frozen=True, eq=False)
class Chosen:
    """A version of a hanzi that the user picked: its pen path, as (x, y, radius) rows in ems.

    It is drawn until the character has a sound sample of a greater `take`.
    """

    char: str
    strokes: tuple[Floats, ...]
    take: int = 0

    @cached_property
    def shown(self) -> Entry:
        """As if it had been written, for listing and picturing it among the samples."""
        sample = Sample.from_strokes(self.char, self.strokes, "chosen", pressure=True)
        return Entry(replace(sample, frame=Frame(0, 0, 1)), basis=Basis.DECIDED, take=self.take)


@dataclass
class Hand:
    """One person's writing.

    inks: their entries, by digest. choices: the last glyph that they chose for each character.
    removed: marks of what they removed, so that it does not come back.
    """

    inks: dict[str, Entry] = field(default_factory=dict)
    removed: set[str] = field(default_factory=set)
    choices: dict[str, Chosen] = field(default_factory=dict)

    @property
    def entries(self) -> list[Entry]:
        return sorted(self.inks.values(), key=order)

    @property
    def chosen(self) -> list[Chosen]:
        """The choices that still stand."""
        last = _last_takes(entry for entry in self.inks.values() if entry.is_sound)
        return [one for char, one in sorted(self.choices.items()) if one.take > last[char]]

    @property
    def spacings(self) -> dict[str, Spacing]:
        """Of the pages of running text that it has samples from, by their origins."""
        return spacings_of(self.inks.values())

    def states(self) -> dict[Entry, State]:
        """What becomes of each entry and chosen glyph, in `order`."""
        used = set(in_use(entries := self.entries))
        states: dict[Entry, State] = {one.shown: "chosen" for one in self.chosen}
        for one in entries:
            states[one] = "set aside" if one.doubt else "in use" if one in used else "replaced"
        return {one: states[one] for one in sorted(states, key=order)}

    def choose(self, char: str, strokes: tuple[Floats, ...]) -> None:
        self.choices[char] = Chosen(char, strokes, self.last_takes()[char] + 1)
        self.removed.discard(self.choices[char].shown.digest)

    def put(self, entry: Entry) -> None:
        self.inks[entry.digest] = entry

    def put_last(self, entry: Entry) -> None:
        """Put an entry in the place of all others of its character."""
        self.put(replace(entry, take=self.last_takes()[entry.char] + 1, copy=0))

    def last_takes(self) -> dict[str, int]:
        return _last_takes([*self.inks.values(), *self.choices.values()])


def order(entry: Entry) -> tuple[tuple[str, str], str, int, int, str]:
    """A key to sort by, which owes nothing to the order of writing: a page's samples have one source."""
    return naturally(entry.sample.source), entry.char, entry.take, entry.copy, entry.digest


def in_use(entries: Sequence[Entry]) -> list[Entry]:
    """The sound samples, but for those whose place a later take has taken."""
    sound = [entry for entry in entries if entry.is_sound]
    last = _last_takes(sound)
    return [entry for entry in sound if entry.take == last[entry.char]]


def spacings_of(entries: Iterable[Entry]) -> dict[str, Spacing]:
    """By origin. Of two readings of one page, the one that measured more stands."""
    return dict(sorted((entry.origin, entry.spacing) for entry in entries if entry.spacing))


def _in_cell(trace: Trace, frame: Frame) -> Trace:
    """From the cell's corner, and rounded: the last digits would still tell how far off that lay."""
    return tuple((stroke - frame[:2]).astype(np.float32).astype(float) for stroke in trace)


def _last_takes(entries: Iterable[Entry | Chosen]) -> dict[str, int]:
    last = defaultdict[str, int](int)
    for entry in entries:
        last[entry.char] = max(last[entry.char], entry.take)
    return last
