"""The parts engine's face: it keeps the lessons, and sends each character to the step that can draw it."""

import threading
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from zihand.engines.parts.compose import compose
from zihand.engines.parts.layout import Layout
from zihand.engines.parts.lesson import Lesson, study
from zihand.engines.parts.lettering import Lettering
from zihand.engines.parts.library import Library
from zihand.engines.parts.sizing import Sizing, centred
from zihand.engines.parts.weight import broadest, weighted
from zihand.errors import InputError
from zihand.ink.curves import box
from zihand.ink.glyph import Glyph
from zihand.ink.sample import Sample
from zihand.script.reference import reference
from zihand.script.symbols import is_wide, symbols


class Manner(NamedTuple):
    """All that is worked out from the lessons together."""

    layout: Layout
    library: Library
    sizing: Sizing
    lettering: Lettering
    broadest: float


class PartsEngine:
    """An `Engine` that needs labelled hanzi, and improves with each one."""

    def __init__(self, seed: int = 0) -> None:
        self._seed = seed
        self._lessons: dict[str, list[Lesson]] = defaultdict(list)
        self._manner: Manner | None = None
        self._lock = threading.Lock()

    def study(self, sample: Sample) -> Lesson:
        return study(sample)

    def learn(self, lesson: Lesson) -> None:
        with self._lock:
            same = [*self._lessons[lesson.glyph.char], lesson]
            self._lessons[lesson.glyph.char] = sorted(same, key=lambda one: one.fit.doubts.mean() if one.fit else 0)
            self._manner = None

    def can_draw(self, char: str) -> bool:
        return char in self._lessons or char in reference() or char in symbols()

    def draw(self, char: str, variant: int = 0) -> Glyph:
        """The first variants are the writer's own samples, clearest first. Later ones are composed."""
        if not self.can_draw(char):
            raise InputError(f"{char} (U+{ord(char):04X}) has no reference strokes, and was not written")
        manner, written = self._current_manner(), self._lessons.get(char, [])
        rng = np.random.default_rng([self._seed % 2**64, ord(char), variant])
        if variant >= len(written) and char in reference():
            return _composed(char, manner, rng)
        if variant >= len(written) and char in symbols():
            return manner.lettering.plain(char, symbols()[char], rng)
        return _as_written(written[variant % len(written)], manner)

    def _current_manner(self) -> Manner:
        with self._lock:
            if self._manner is None:
                # Sorted, so that the order of learning changes nothing.
                fits = [one.fit for char in sorted(self._lessons) for one in self._lessons[char] if one.fit]
                if not fits:
                    raise InputError("no sample is a hanzi with reference strokes, so there is no hand to learn")
                layout = Layout(fits)
                sizing = Sizing(fits, layout)
                lettering = Lettering(fits, layout.slant, sizing.pen, sizing.cell)
                self._manner = Manner(layout, Library(fits), sizing, lettering, broadest(fits))
            return self._manner


def _composed(char: str, manner: Manner, rng: np.random.Generator) -> Glyph:
    character = reference()[char]
    expected = manner.layout.expect(character)
    path = compose(character, expected, manner.library.cover(character, expected, rng))
    scale, pen = manner.sizing.expect(character, path)
    strokes = weighted(path, pen, manner.broadest)
    scale, shift = centred(strokes, scale)
    offset = np.append(shift, 0)
    return Glyph.from_strokes(char, [stroke * scale + offset for stroke in strokes])


def _as_written(lesson: Lesson, manner: Manner) -> Glyph:
    glyph = lesson.glyph
    if lesson.fit:
        scale = manner.sizing.written(lesson.fit)
    elif glyph.char not in symbols() and is_wide(glyph.char):
        extent = box(np.concatenate(glyph.contours))[1].max()
        scale = float(np.clip(manner.sizing.cell, 0.55 / extent, 0.9 / extent))
    else:
        return manner.lettering.written(glyph, symbols().get(glyph.char))
    return glyph.moved(*centred([contour * (1, 1, 0) for contour in glyph.contours], scale))
