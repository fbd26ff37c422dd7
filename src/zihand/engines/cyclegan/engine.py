"""A trained run as a `GlyphSource`."""

from itertools import islice

import numpy as np
import torch

from zihand.characters.repertoire import lettered
from zihand.engines.cyclegan.composed import ComposedSource
from zihand.engines.cyclegan.domains import common_characters
from zihand.engines.cyclegan.mapping import collapse, mapped, retouched_strokes, steadied
from zihand.engines.cyclegan.retouching import Retoucher
from zihand.engines.cyclegan.run import Saved
from zihand.engines.cyclegan.source import Printed, Source, slant_of
from zihand.engines.cyclegan.stretching import proportions
from zihand.engines.cyclegan.tracing import inked
from zihand.engines.em_box import centred
from zihand.engines.lettering import Lettering
from zihand.errors import TrainingError
from zihand.ink.glyph import Glyph, GlyphSource
from zihand.ink.outline import trace
from zihand.ink.square import FILL, as_bytes
from zihand.ink.variants import as_variant, glyph_rng
from zihand.messages import Message
from zihand.neural.device import best_device

PROBES = 12  # characters by which a generator is tried before it is used


class CycleGanEngine(GlyphSource):
    """It redraws whatever its source has. Letters and punctuation are plain shapes in the writer's pen and slant."""

    def __init__(self, saved: Saved, source: Source, seed: int = 0, neatness: float = 0, weight: float = 1) -> None:
        self._plan, self._source = saved.plan, source
        self._seed, self._neatness, self._weight = seed, neatness, weight
        self._writer = saved.writer().to(best_device(), memory_format=torch.channels_last)  # type: ignore[call-overload]
        style, rng = saved.plan.style, np.random.default_rng(0)
        self._lettering = Lettering([], slant_of(style), style.pen * weight, 1)
        chars = islice(common_characters(source, rng), PROBES)
        given = np.array([as_bytes(self._given(char, rng).square) for char in chars])
        if cause := collapse(given, mapped(self._writer, given)):
            raise TrainingError(Message("generator-useless", steps=saved.step, cause=cause))

    def can_draw(self, char: str) -> bool:
        return char in lettered() or self._source.has(char)

    def draw(self, char: str, variant: int = 0) -> Glyph:
        rng = glyph_rng(self._seed, char, variant)
        composed = self._source if isinstance(self._source, ComposedSource) else None
        if char in lettered():
            glyph = composed.symbol(char) if composed else self._lettering.draw(char, rng)
        elif composed and isinstance(self._writer, Retoucher):
            path = retouched_strokes(self._writer, composed.strokes(char, rng), self._plan.recipe.side)
            path = [stroke * (1, 1, self._weight) for stroke in path]
            glyph = Glyph.from_strokes(char, path).moved(*centred(path, 1))
        else:
            square, extent = self._given(char, rng)
            given = as_bytes(square)
            if isinstance(self._writer, Retoucher):
                made, guide = steadied(self._writer, given)
            else:
                made, guide = mapped(self._writer, given[None])[0], None
            # One that the generator wipes out is better printed than missing.
            contours = trace(inked(made, self._weight, guide)) or trace(inked(given))
            contours = tuple(one * (*proportions(self._plan.tall), 1) for one in contours)
            glyph = Glyph(char, contours, ()).moved(*centred([one * (1, 1, 0) for one in contours], extent / FILL))
        return as_variant(glyph, variant, rng)

    def _given(self, char: str, rng: np.random.Generator) -> Printed:
        recipe = self._plan.recipe
        if recipe.fitted:
            return self._source.written(char, recipe.side, self._plan.style, rng, self._neatness)
        return self._source.printed(char, recipe.side)
