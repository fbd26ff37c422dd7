"""From a hand to a parts engine that has learnt it."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from threadpoolctl import threadpool_limits

from zihand.api.hands import gathered, lone_hand
from zihand.api.inputs import nothing_usable
from zihand.capture.merging import Accept
from zihand.engines import Look
from zihand.engines.parts import PartsEngine
from zihand.engines.parts.cache import load_exemplars, save_exemplars
from zihand.engines.parts.exemplar import Exemplar
from zihand.errors import InputError
from zihand.files import PathName
from zihand.formats.entries import Entry, Hand, in_use
from zihand.formats.page_record import PageRecord
from zihand.formats.samples import Skipped
from zihand.ink.sample import Sample
from zihand.messages import Message
from zihand.parallel import parallel_map
from zihand.progress import Progress, tracked


class LearntInputs(NamedTuple):
    engine: PartsEngine
    hand: Hand  # that the inputs come to
    pages: Sequence[PageRecord]


class Exemplars:
    """Each sample is analysed once. Given the `.hand` that they are from, the results are kept between runs."""

    def __init__(self, hand: Path | None = None) -> None:
        self._hand, self._known = hand, load_exemplars(hand) if hand else {}
        self._unsaved = False

    def of(self, entries: Sequence[Entry], skipped: list[Skipped], progress: Progress | None) -> dict[Entry, Exemplar]:
        """Those of the entries that can be analysed. Any others are forgotten."""
        results = tracked(parallel_map(self._exemplar, entries), Message("stage-learning"), len(entries), progress)
        found = dict(zip(entries, results, strict=True))
        skipped += [one for one in found.values() if isinstance(one, Skipped)]
        exemplars = {entry: one for entry, one in found.items() if isinstance(one, Exemplar)}
        known = {_key(entry): one for entry, one in exemplars.items()}
        self._known, self._unsaved = known, self._unsaved or known.keys() != self._known.keys()
        return exemplars

    def save(self) -> None:
        if self._hand and self._unsaved:
            self._unsaved = False
            save_exemplars(self._hand, self._known)

    def _exemplar(self, entry: Entry) -> Exemplar | Skipped:
        with suppress(KeyError):
            return self._known[_key(entry)]
        from zihand.engines.parts.analysis import analyse  # slow to load

        try:
            return analyse(entry.sample)
        except InputError as error:
            return Skipped(entry.sample.source, error.message)


def learn_hand(
    hand: Hand, exemplars: Exemplars, look: Look, skipped: list[Skipped], progress: Progress | None
) -> PartsEngine:
    """Raises `InputError` unless a sample of a hanzi is in use."""
    engine, entries = PartsEngine(*look), hand.entries
    found = exemplars.of(in_use(entries) + [entry for entry in entries if entry.lends_parts], skipped, progress)
    if not any(exemplar.fit and entry.is_sound for entry, exemplar in found.items()):
        aside = [
            Skipped(one.sample.source, Message("not-surely", char=one.char, doubt=one.doubt))
            for one in entries
            if one.doubt
        ]
        raise nothing_usable(Message("what-hanzi"), skipped + aside)
    for entry, exemplar in found.items():
        if entry.is_sound:
            engine.learn(exemplar, entry.precedence)
        elif exemplar.fit:
            engine.learn_parts(exemplar.fit, entry.sound_strokes)
    for chosen in hand.chosen:
        engine.choose(chosen.char, chosen.strokes)
    return engine


def learn_inputs(
    sources: list[Path | Sample],
    transcript: PathName | None,
    accept: Accept,
    look: Look,
    skipped: list[Skipped],
    progress: Progress | None,
) -> LearntInputs:
    """As `learn_hand`, from whatever the user gives."""
    with threadpool_limits(1):
        hand, pages = gathered(sources, transcript, accept, skipped, progress)
        exemplars = Exemplars(lone_hand(sources))
        engine = learn_hand(hand, exemplars, look, skipped, progress)
    exemplars.save()
    return LearntInputs(engine, hand, pages)


def _key(entry: Entry) -> str:
    return f"{entry.digest} {entry.char} {[float(number) for number in entry.sample.frame]}"
