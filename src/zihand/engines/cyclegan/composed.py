"""The parts engine as a source. Where some samples can be read, it leaves a generator far less to learn than print."""

from collections.abc import Sequence

import numpy as np

from zihand.engines import Look
from zihand.engines.cyclegan.source import Printed, StrokeSource
from zihand.engines.cyclegan.style import HandStyle
from zihand.engines.parts import PartsEngine
from zihand.engines.parts.analysis import exemplars_of
from zihand.ink.curves import box
from zihand.ink.glyph import Glyph
from zihand.ink.sample import Sample
from zihand.ink.square import strokes_squared
from zihand.numeric import Floats

FEWEST = 30  # samples that are read for sure; with fewer, reference strokes in the writer's style are as near


class ComposedSource(StrokeSource):
    """It composes even the characters that were written, since a guessed label may be wrong."""

    def __init__(self, labelled: Sequence[Sample], look: Look) -> None:
        self._engine, self._weight = PartsEngine(*look), look.weight
        for exemplar in filter(None, exemplars_of(labelled)):
            self._engine.learn(exemplar)

    def strokes(self, char: str, rng: np.random.Generator) -> list[Floats]:
        """A hanzi's pen path in the em box, at the writer's own weight, which is what the generator knows."""
        return [stroke / (1, 1, self._weight) for stroke in self._engine.composed(char, rng)]

    def symbol(self, char: str) -> Glyph:
        """A letter or mark in the same pen."""
        return self._engine.draw(char)

    def written(
        self, char: str, side: int, style: HandStyle, rng: np.random.Generator, neatness: float | None = None
    ) -> Printed:
        strokes = self.strokes(char, rng)
        return Printed(strokes_squared(strokes, side), float(box(np.concatenate(strokes))[1].max()))
