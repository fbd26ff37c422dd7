"""What a database holds: its writers by subset (Table I), and the form of its characters (Figures 1 to 3)."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np

from zihand.characters.charsets import Charset, characters, is_hanzi
from zihand.ink.curves import box
from zihand.ink.sample import Sample

SUBSETS = ("Digit", "Letter", "Symbol", "GB1", "GB2", "Big5", "Other hanzi", "Word", "Document")
MEASURES = ("strokes", "points", "aspect ratio")
FLATTEST = 10  # aspect ratios are held within this, or one ruler-straight 丨 would swamp the variance


@dataclass(frozen=True)
class Statistic:
    """A measure of a database's pen traces, over its GB1 samples if it has any and else over all."""

    database: str
    measure: str
    over: str
    samples: int
    mean: float
    variance: float


class Census:
    """Counts samples as they stream past."""

    def __init__(self, database: str) -> None:
        self._database = database
        self.writers: dict[str, set[str]] = defaultdict(set)
        self.samples: Counter[str] = Counter()
        self._measures: dict[bool, list[tuple[int, int, float]]] = {True: [], False: []}

    def counted(self, samples: Iterable[Sample]) -> Iterator[Sample]:
        for sample in samples:
            if sample.label:
                subset = "Document" if sample.document else _subset(sample.label)
                self.writers[subset].add(sample.writer)
                self.samples[subset] += 1
                if isinstance(sample.ink, tuple) and sample.ink:
                    points = np.concatenate(sample.ink)
                    width, height = box(points)[1].tolist()
                    aspect = min(max(height / width, 1 / FLATTEST), FLATTEST) if width else FLATTEST if height else 1
                    self._measures[subset == "GB1"].append((len(sample.ink), len(points), aspect))
            yield sample

    def statistics(self) -> list[Statistic]:
        """Nothing for a database without pen traces. The aspect ratio is height over width."""
        over, rows = ("GB1", self._measures[True]) if self._measures[True] else ("all", self._measures[False])
        columns = zip(MEASURES, np.array(rows).T, strict=True) if rows else ()
        return [
            Statistic(self._database, name, over, len(rows), float(v.mean()), float(v.var())) for name, v in columns
        ]


@cache
def _subset(label: str) -> str:
    if len(label) > 1:
        return "Word"
    if not is_hanzi(label):
        return ("Digit" if label.isdigit() else "Letter") if label.isascii() and label.isalnum() else "Symbol"
    sets = {"GB1": Charset.GB2312_1, "GB2": Charset.GB2312, "Big5": Charset.BIG5}
    return next((name for name, charset in sets.items() if label in characters(charset)), "Other hanzi")
