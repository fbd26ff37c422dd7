"""The parts engine as a source. Where some samples can be read, it leaves a generator far less to learn than print."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from zihand.engines.cyclegan.source import Printed, StrokeSource
from zihand.engines.cyclegan.style import HandStyle
from zihand.engines.parts import PartsEngine
from zihand.engines.parts.analysis import analyse
from zihand.engines.parts.exemplar import Exemplar
from zihand.errors import InputError
from zihand.formats.entries import Entry
from zihand.ink.curves import box
from zihand.ink.square import strokes_squared
from zihand.parallel import parallel_map


class ComposedSource(StrokeSource):
    """It composes even the characters that were written, since a guessed label may be wrong."""

    def __init__(self, entries: Sequence[Entry], neatness: float = 0) -> None:
        self._engine = PartsEngine(neatness=neatness)
        for exemplar in filter(None, parallel_map(self._exemplar, entries)):
            self._engine.learn(exemplar)

    def written(
        self, char: str, side: int, style: HandStyle, rng: np.random.Generator, neatness: float | None = None
    ) -> Printed:
        strokes = self._engine.composed(char, rng)
        return Printed(strokes_squared(strokes, side), float(box(np.concatenate(strokes))[1].max()))

    def _exemplar(self, entry: Entry) -> Exemplar | None:
        with suppress(InputError):
            return analyse(entry.sample)
        return None
