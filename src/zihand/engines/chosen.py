"""Glyphs that the user chose, which stay as they are whatever is learnt later."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from zihand.ink.glyph import Drawer, Glyph
from zihand.ink.sample import Frame, Sample
from zihand.ink.waver import wavered


class WithChosen:
    """A `Drawer` that gives the chosen strokes for some characters, and another's glyphs for the rest."""

    def __init__(self, others: Drawer, chosen: Iterable[Sample], weight: float = 1.0) -> None:
        self._others, self._weight, self._chosen = others, weight, {sample.label: sample for sample in chosen}

    def can_draw(self, char: str) -> bool:
        return char in self._chosen or self._others.can_draw(char)

    def draw(self, char: str, variant: int = 0) -> Glyph:
        sample = self._chosen.get(char)
        if sample is None or not isinstance(sample.ink, tuple) or not sample.pressures:
            return self._others.draw(char, variant)
        lines = zip(sample.ink, sample.pressures, strict=True)
        glyph = Glyph.from_strokes(char, [np.column_stack([line, radii * self._weight]) for line, radii in lines])
        return (
            replace(wavered(glyph, np.random.default_rng([ord(char), variant])), variant=variant) if variant else glyph
        )


def as_chosen(glyph: Glyph) -> Sample:
    """A hanzi's pen path as a trace in its em box, with the pen's radius in the place of its pressure."""
    return replace(Sample.from_strokes(glyph.char, glyph.strokes, "chosen", pressure=True), frame=Frame(0, 0, 1))
