"""The parts engine's interface: it keeps the exemplars, and sends each character to the step that can draw it."""

import threading
from collections import defaultdict
from collections.abc import Callable, Sequence
from copy import copy
from functools import cache
from itertools import islice
from typing import NamedTuple

import numpy as np

from zihand.characters.aliases import aliases
from zihand.characters.forms import forms_of, has_form
from zihand.characters.repertoire import lettered
from zihand.characters.symbols import is_wide, symbols
from zihand.engines.em_box import centred
from zihand.engines.lettering import Lettering
from zihand.engines.parts.composer import Composer
from zihand.engines.parts.exemplar import Exemplar
from zihand.engines.parts.finishing import finished
from zihand.engines.parts.layout import Layout
from zihand.engines.parts.library import Fragment
from zihand.engines.parts.proof import Method, Proof
from zihand.engines.parts.sizing import Sizing
from zihand.engines.parts.weight import broadest
from zihand.errors import InputError
from zihand.fitting.fit import Fit
from zihand.ink.curves import box
from zihand.ink.glyph import Glyph, GlyphSource
from zihand.ink.variants import as_variant, glyph_rng
from zihand.messages import Message
from zihand.numeric import Floats

OWN_METHODS = Method.WRITTEN_PARTS, Method.OTHER_PARTS


class HandModel(NamedTuple):
    """All that is worked out from the exemplars together."""

    composer: Composer
    sizing: Sizing
    lettering: Callable[[float], Lettering]  # for a weight
    broadest: float


class PartsEngine(GlyphSource):
    """A `GlyphSource` that learns from labelled hanzi, and improves with each one.

    neatness: from 0, the writer's full cursive, to 1, a tidy version of their hand. weight: of the pen, as a factor.
    `proofs` has one for each hanzi that it has composed so far.
    """

    def __init__(self, seed: int = 0, neatness: float = 0.0, weight: float = 1.0) -> None:
        self._seed, self._neatness, self._weight = seed, neatness, weight
        self.proofs: dict[str, Proof] = {}
        self._chosen: dict[str, Sequence[Floats]] = {}
        self._exemplars: dict[str, list[Exemplar]] = defaultdict(list)
        self._precedence: dict[Exemplar, tuple[int, ...]] = {}
        self._fragments: list[Fragment] = []
        self._model: HandModel | None = None
        self._lock = threading.Lock()

    def learn(self, exemplar: Exemplar, precedence: tuple[int, ...] = ()) -> None:
        """Of a character's exemplars, those of the greatest `precedence` come first, and of those the clearest."""
        with self._lock:
            self._precedence[exemplar] = precedence
            same = self._exemplars[exemplar.glyph.char]
            self._exemplars[exemplar.glyph.char] = sorted([*same, exemplar], key=self._rank, reverse=True)
            self._model = None

    def learn_parts(self, fit: Fit, strokes: Sequence[int]) -> None:
        """Compose with some strokes of a sample whose others are in doubt. Nothing else is learnt from it."""
        with self._lock:
            self._fragments.append(Fragment(fit, np.isin(np.arange(len(fit.strokes)), strokes)))
            self._model = None

    def choose(self, char: str, strokes: Sequence[Floats]) -> None:
        """Draw a character with this pen path, whatever is learnt."""
        self._chosen[char] = strokes

    def restyled(self, seed: int, neatness: float, weight: float) -> PartsEngine:
        """One with another look, which need not work out the hand again. Neither may learn any more."""
        other, model = copy(self), self._current_model()
        other._seed, other._neatness, other._weight, other.proofs = seed, neatness, weight, {}
        other._model = model._replace(composer=model.composer.with_neatness(neatness))
        return other

    @property
    def written(self) -> str:
        """The characters that it has samples of."""
        return "".join(sorted(self._exemplars))

    def can_draw(self, char: str) -> bool:
        return (
            char in self._exemplars or char in self._chosen or has_form(aliases().get(char, char)) or char in lettered()
        )

    def draw(self, char: str, variant: int = 0) -> Glyph:
        """The first variants of a written character are its samples. Later ones are composed anew from those."""
        return self.draw_batch([(char, variant)])[0]

    def draw_batch(self, wanted: Sequence[tuple[str, int]]) -> list[Glyph]:
        if lacking := next((char for char, _ in wanted if not self.can_draw(char)), None):
            raise InputError(Message("cannot-compose", char=lacking, point=ord(lacking)))
        model, rngs = self._current_model(), [glyph_rng(self._seed, *one) for one in wanted]
        glyphs = [self._uncomposed(*one, model, rng) for one, rng in zip(wanted, rngs, strict=True)]
        rest = [at for at, glyph in enumerate(glyphs) if glyph is None or self._is_beyond_samples(*wanted[at])]
        made = self._composed([wanted[at] for at in rest], [rngs[at] for at in rest])
        for at, (path, proof) in zip(rest, made, strict=True):
            char, variant = wanted[at]
            # A sample, only bent, is more like the writer's than one that had to be tidied.
            if glyphs[at] is None or (proof.method in OWN_METHODS and not proof.faults):
                glyphs[at] = as_variant(Glyph.from_strokes(char, path), variant, rngs[at])
            if not variant:
                self.proofs[char] = proof
        return list(filter(None, glyphs))

    def composed(self, char: str, rng: np.random.Generator) -> list[Floats]:
        """The pen's path for a hanzi, from parts even if it was written."""
        return self._composed([(char, 0)], [rng])[0][0]

    def versions(self, char: str, count: int) -> list[Glyph]:
        """Ways to write a hanzi that differ plainly: the writer's own samples, and then from other and other parts."""
        model = self._current_model()
        glyphs = [_as_written(exemplar, model, self._weight) for exemplar in self._exemplars.get(char, [])][:count]
        if has_form(char):
            forms, rng = forms_of([char]), glyph_rng(self._seed, char, 0)
            scales, pens = model.sizing.expect(forms)
            attempts = model.composer.attempts([char], forms, [rng], np.ones(1, bool), np.zeros(1, bool))
            for attempt in islice(attempts, count - len(glyphs)):
                (path,) = finished(attempt.drafts, attempt.chars, scales, pens * self._weight, model.broadest)
                glyphs.append(Glyph.from_strokes(char, path))
        return glyphs

    def _uncomposed(self, char: str, variant: int, model: HandModel, rng: np.random.Generator) -> Glyph | None:
        """None for a hanzi that must be composed."""
        if char in self._chosen:
            return as_variant(_redrawn(char, self._chosen[char], self._weight), variant, rng)
        if written := self._exemplars.get(char):
            glyph = _as_written(written[variant % len(written)], model, self._weight)
            return as_variant(glyph, variant, rng, len(written))
        if char in lettered() or char in aliases():
            return as_variant(model.lettering(self._weight).draw(char, rng, self._own), variant, rng)
        return None

    def _is_beyond_samples(self, char: str, variant: int) -> bool:
        written = self._exemplars.get(char, [])
        return 0 < len(written) <= variant and bool(written[0].fit) and char not in self._chosen

    def _composed(
        self, wanted: list[tuple[str, int]], rngs: list[np.random.Generator]
    ) -> list[tuple[list[Floats], Proof]]:
        if not wanted:
            return []
        chars, repeats = [char for char, _ in wanted], np.array([variant > 0 for _, variant in wanted])
        model, forms, made = self._current_model(), forms_of(chars), {}
        scales, pens = model.sizing.expect(forms)
        for attempt, picks in model.composer.best(chars, forms, rngs, repeats):
            at = attempt.chars[picks]
            paths = finished(attempt.drafts, picks, scales[at], pens[at] * self._weight, model.broadest)
            for char, place, path in zip(at.tolist(), picks.tolist(), paths, strict=True):
                made[char] = path, model.composer.proof(chars[char], attempt, place)
        return [made[char] for char in range(len(chars))]

    def _own(self, char: str) -> Glyph | None:
        return self.draw(char) if char in self._exemplars or char in self._chosen or has_form(char) else None

    def _rank(self, exemplar: Exemplar) -> tuple[tuple[int, ...], float]:
        return self._precedence[exemplar], -float(exemplar.fit.doubts.mean()) if exemplar.fit else 0

    def _current_model(self) -> HandModel:
        with self._lock:
            if self._model is None:
                # Sorted, so that the order of learning changes nothing.
                fits = [one.fit for char in sorted(self._exemplars) for one in self._exemplars[char] if one.fit]
                margins = [one.margin for same in self._exemplars.values() for one in same if one.fit]
                if not fits:
                    raise InputError(Message("no-hanzi-to-learn"))
                layout = Layout(fits)
                sizing = Sizing(fits, layout)
                written = [self._exemplars[char][0].glyph for char in sorted(self._exemplars)]

                @cache
                def lettering(weight: float) -> Lettering:
                    return Lettering(fits, layout.slant, sizing.pen * weight, sizing.cell, written)

                fragments = sorted(self._fragments, key=lambda one: (one.fit.char, one.fit.pen))
                composer = Composer(fits, margins, layout, self._neatness, fragments)
                self._model = HandModel(composer, sizing, lettering, broadest(fits))
            return self._model


def _redrawn(char: str, strokes: Sequence[Floats], weight: float) -> Glyph:
    return Glyph.from_strokes(char, [stroke * (1, 1, weight) for stroke in strokes])


def _as_written(exemplar: Exemplar, model: HandModel, weight: float) -> Glyph:
    glyph, (scale, evening) = exemplar.glyph, model.sizing.written(exemplar.fit) if exemplar.fit else (0.0, 1.0)
    if weight * evening != 1:
        glyph = _redrawn(glyph.char, glyph.strokes, weight * evening)
    if not exemplar.fit and glyph.char not in symbols() and is_wide(glyph.char):
        extent = box(np.concatenate(glyph.contours))[1].max()
        scale = float(np.clip(model.sizing.cell, 0.55 / extent, 0.9 / extent))
    elif not exemplar.fit:
        return model.lettering(weight).written(glyph, weight != 1)
    return glyph.moved(*centred([contour * (1, 1, 0) for contour in glyph.contours], scale))
