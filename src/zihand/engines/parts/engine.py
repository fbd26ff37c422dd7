"""The parts engine's face: it keeps the lessons, and sends each character to the step that can draw it."""

import threading
from collections import defaultdict
from dataclasses import replace
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from zihand.engines.em_box import centred
from zihand.engines.lettering import Lettering
from zihand.engines.parts.composer import Composer
from zihand.engines.parts.layout import Layout
from zihand.engines.parts.lesson import Lesson
from zihand.engines.parts.sizing import Sizing
from zihand.engines.parts.weight import broadest, weighted
from zihand.errors import InputError
from zihand.ink.curves import box
from zihand.ink.glyph import Glyph
from zihand.ink.sample import Sample
from zihand.ink.waver import wavered
from zihand.numeric import Floats
from zihand.script.forms import form_of, has_form
from zihand.script.reference import Character
from zihand.script.symbols import UNBROKEN, is_wide, symbols


class Manner(NamedTuple):
    """All that is worked out from the lessons together."""

    composer: Composer
    sizing: Sizing
    lettering: Lettering
    broadest: float


class PartsEngine:
    """A `Drawer` that learns from labelled hanzi, and improves with each one.

    neatness: from 0, the writer's full cursive, to 1, a tidy version of their hand. weight: of the pen, as a factor.
    """

    def __init__(self, seed: int = 0, neatness: float = 0.0, weight: float = 1.0) -> None:
        self._seed, self._neatness, self.weight = seed, neatness, weight
        self._lessons: dict[str, list[Lesson]] = defaultdict(list)
        self._precedence: dict[Lesson, tuple[int, ...]] = {}
        self._manner: Manner | None = None
        self._lock = threading.Lock()

    def study(self, sample: Sample) -> Lesson:
        """What one sample teaches. It depends on nothing else, so it can be worked out on any thread and be kept."""
        from zihand.engines.parts.studying import study  # slow to load, and not needed for lessons that were kept

        return study(sample)

    def learn(self, lesson: Lesson, precedence: tuple[int, ...] = ()) -> None:
        """Of a character's lessons, those of the greatest `precedence` come first, and of those the clearest."""
        with self._lock:
            self._precedence[lesson] = precedence
            same = self._lessons[lesson.glyph.char]
            self._lessons[lesson.glyph.char] = sorted([*same, lesson], key=self._rank, reverse=True)
            self._manner = None

    def can_draw(self, char: str) -> bool:
        return char in self._lessons or has_form(char) or char in symbols()

    def draw(self, char: str, variant: int = 0) -> Glyph:
        """The first variants of a written character are its samples. Later ones waver from those."""
        if not self.can_draw(char):
            raise InputError(
                f"{char} (U+{ord(char):04X}) has no reference strokes or decomposition, and was not written"
            )
        manner, written = self._current_manner(), self._lessons.get(char, [])
        rng = np.random.default_rng([self._seed % 2**64, ord(char), variant])
        if written:
            glyph = _as_written(written[variant % len(written)], manner, self.weight)
        elif char in symbols():
            glyph = manner.lettering.plain(char, symbols()[char], rng)
        else:
            path, proof = manner.composer.write(form_of(char), rng)
            glyph = replace(_finished(form_of(char), path, manner, self.weight), proof=proof)
        if variant >= max(len(written), 1) and char not in UNBROKEN:
            glyph = wavered(glyph, rng)
        return replace(glyph, variant=variant)

    def versions(self, char: str, count: int) -> list[Glyph]:
        """Ways to write a hanzi that differ plainly: the writer's own samples, and then from other and other parts."""
        manner, rng = self._current_manner(), np.random.default_rng([self._seed % 2**64, ord(char)])
        own = [_as_written(lesson, manner, self.weight) for lesson in self._lessons.get(char, [])]
        paths = manner.composer.alternatives(form_of(char), rng) if has_form(char) else iter(())
        composed = (_finished(form_of(char), path, manner, self.weight) for path in paths)
        return list(islice(chain(own, composed), count))

    def _rank(self, lesson: Lesson) -> tuple[tuple[int, ...], float]:
        return self._precedence[lesson], -float(lesson.fit.doubts.mean()) if lesson.fit else 0

    def _current_manner(self) -> Manner:
        with self._lock:
            if self._manner is None:
                # Sorted, so that the order of learning changes nothing.
                fits = [one.fit for char in sorted(self._lessons) for one in self._lessons[char] if one.fit]
                margins = [one.margin for same in self._lessons.values() for one in same if one.fit]
                if not fits:
                    raise InputError("no sample is a hanzi with reference strokes, so there is no hand to learn")
                layout = Layout(fits)
                sizing = Sizing(fits, layout)
                lettering = Lettering(fits, layout.slant, sizing.pen * self.weight, sizing.cell)
                self._manner = Manner(
                    Composer(fits, margins, layout, self._neatness), sizing, lettering, broadest(fits)
                )
            return self._manner


def _finished(character: Character, path: list[Floats], manner: Manner, weight: float) -> Glyph:
    scale, pen = manner.sizing.expect(character, path)
    strokes = weighted(path, pen * weight, manner.broadest)
    scale, shift = centred(strokes, scale)
    offset = np.append(shift, 0)
    return Glyph.from_strokes(character.char, [stroke * scale + offset for stroke in strokes])


def _as_written(lesson: Lesson, manner: Manner, weight: float) -> Glyph:
    glyph = lesson.glyph
    if weight != 1:
        glyph = Glyph.from_strokes(glyph.char, [stroke * (1, 1, weight) for stroke in glyph.strokes])
    if lesson.fit:
        scale = manner.sizing.written(lesson.fit)
    elif glyph.char not in symbols() and is_wide(glyph.char):
        extent = box(np.concatenate(glyph.contours))[1].max()
        scale = float(np.clip(manner.sizing.cell, 0.55 / extent, 0.9 / extent))
    else:
        return manner.lettering.written(glyph, symbols().get(glyph.char))
    return glyph.moved(*centred([contour * (1, 1, 0) for contour in glyph.contours], scale))
