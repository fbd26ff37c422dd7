"""From a hand's entries to something that draws glyphs in it."""

from collections.abc import Sequence
from pathlib import Path

from zihand.api.inputs import nothing_usable
from zihand.engines.chosen import WithChosen
from zihand.engines.parts import PartsEngine
from zihand.engines.parts.cache import load_lessons, save_lessons
from zihand.engines.parts.lesson import Lesson
from zihand.errors import InputError
from zihand.formats.entries import Entry, in_use
from zihand.formats.samples import Skipped
from zihand.parallel import parallel_map
from zihand.progress import Progress, tracked


class Teacher:
    """It studies each sample once. Given the `.hand` that they are from, it remembers them between runs."""

    def __init__(self, hand: Path | None = None) -> None:
        self._hand, self._lessons = hand, load_lessons(hand) if hand else {}
        self._unsaved = False

    def teach(
        self, entries: Sequence[Entry], engine: PartsEngine, skipped: list[Skipped], progress: Progress | None = None
    ) -> tuple[WithChosen, str]:
        """The engine once it has learnt the entries that are in use, and their characters."""

        def study(entry: Entry) -> Lesson | Skipped:
            try:
                return self._lessons.get(_key(entry)) or engine.study(entry.sample)
            except InputError as error:
                return Skipped(entry.sample.source, str(error))

        used, lessons = in_use(entries), dict[str, Lesson]()
        for entry, result in zip(
            used, tracked(parallel_map(study, used), "Learning the hand", len(used), progress), strict=True
        ):
            if isinstance(result, Skipped):
                skipped.append(result)
            else:
                engine.learn(result, entry.precedence)
                lessons[_key(entry)] = result
        self._lessons, self._unsaved = lessons, self._unsaved or lessons.keys() != self._lessons.keys()
        if not any(lesson.fit for lesson in lessons.values()):
            aside = [
                Skipped(one.sample.source, f"it is not surely {one.char}: {one.doubt}") for one in entries if one.doubt
            ]
            raise nothing_usable("samples of hanzi", skipped + aside)
        written = "".join(sorted({lesson.glyph.char for lesson in lessons.values()}))
        return WithChosen(engine, (entry.sample for entry in entries if entry.chosen), engine.weight), written

    def remember(self) -> None:
        if self._hand and self._unsaved:
            self._unsaved = False
            save_lessons(self._hand, self._lessons)


def _key(entry: Entry) -> str:
    return f"{entry.digest} {entry.char} {[float(number) for number in entry.sample.frame]}"
