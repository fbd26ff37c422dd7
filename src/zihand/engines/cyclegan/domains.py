"""The two sets of squares that a CycleGAN learns from. Nothing pairs them."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import numpy as np

from zihand.characters.charsets import Charset, characters
from zihand.characters.forms import form_of
from zihand.engines.cyclegan.recipe import Recipe
from zihand.engines.cyclegan.source import Source
from zihand.engines.cyclegan.style import HandStyle, fit_style
from zihand.errors import InputError
from zihand.ink.curves import length
from zihand.ink.square import as_bytes
from zihand.messages import Message
from zihand.numeric import Bitmap, Floats
from zihand.parallel import parallel_map

FITTED_ON = 200  # source characters by which a style is fitted
MOST_FITTED = 1000  # and samples
WRITINGS = 3000  # of source characters in that style
FEWER = 3  # times as few are composed, which is slower
PEN_SPREAD = 0.12  # squaring a character scales its pen, so the samples' pens differ by about this share


def common_characters(source: Source, rng: np.random.Generator) -> Iterator[str]:
    """Those that the source has, in a random order."""
    return filter(source.has, rng.permutation(list(characters(Charset.GB2312_1))).tolist())


def printed_squares(source: Source, chars: Iterable[str], side: int) -> Bitmap:
    return np.array(list(parallel_map(lambda char: as_bytes(source.printed(char, side).square), chars)))


def style_of(hand: Bitmap, source: Source) -> HandStyle:
    rng = np.random.default_rng(0)
    chars, side = list(islice(common_characters(source, rng), FITTED_ON)), hand.shape[1]
    if len(chars) < FITTED_ON:
        raise InputError(Message("source-font-small", count=len(chars), least=FITTED_ON))

    def drawn(style: HandStyle) -> Floats:
        return np.array([source.written(char, side, style, np.random.default_rng(ord(char))).square for char in chars])

    own = hand[rng.permutation(len(hand))[:MOST_FITTED]] / np.float32(255)
    return fit_style(own, drawn, _densities(chars), source.free)


def source_squares(source: Source, recipe: Recipe, style: HandStyle, samples: int, seed: int) -> Bitmap:
    """As many printed characters as there are samples, as in the paper's best runs; or many, in the writer's style."""
    rng = np.random.default_rng(seed)
    if not recipe.fitted:
        return printed_squares(source, islice(common_characters(source, rng), samples), recipe.side)
    chars = list(common_characters(source, rng))
    # With denser characters than the samples', a generator would learn to drop strokes.
    weights = np.exp(style.dense * _densities(chars))

    def written(numbered: tuple[int, str]) -> Bitmap:
        own = np.random.default_rng([seed, numbered[0]])
        varied = style._replace(pen=style.pen * np.exp(PEN_SPREAD * own.normal()))
        return as_bytes(source.written(numbered[1], recipe.side, varied, own).square)

    picks = rng.choice(chars, WRITINGS // (FEWER if recipe.composed else 1), p=weights / weights.sum()).tolist()
    return np.array(list(parallel_map(written, enumerate(picks))))


def _densities(chars: Sequence[str]) -> Floats:
    lengths = np.log([sum(map(length, form_of(char).medians)) for char in chars])
    return (lengths - lengths.mean()) / lengths.std()
