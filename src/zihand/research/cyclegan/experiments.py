"""Which networks the paper trains, on what, and what each then draws."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice, product
from typing import NamedTuple

import numpy as np

from zihand.characters.charsets import is_hanzi
from zihand.engines.cyclegan.domains import common_characters, printed_squares
from zihand.engines.cyclegan.lanting import prepared
from zihand.engines.cyclegan.recipe import BLOCKS, Recipe
from zihand.engines.cyclegan.source import Source
from zihand.engines.cyclegan.stretching import FINER, stretched, tallness
from zihand.errors import InputError
from zihand.formats.samples import Report
from zihand.formats.squares import squares_of
from zihand.ink.sample import Sample
from zihand.messages import Message
from zihand.numeric import Bitmap
from zihand.research.cyclegan.cells import Cell, StyleTransfer, Training

RATIOS = 0.05, 0.1, 0.15, 0.3  # of a writer's characters that go into either training set
SHOWN_RATIO = 0.15  # the paper's best
POEM = "白日依山尽", "黄河入海流", "欲穷千里目", "更上一层楼"  # Figure 6
CHI_SQUARE, OPENING = "卡方分布", "永和九年"  # Figures 1 and 7
TRANSFERRED, STYLE_SIDE = 2, 64  # characters in Figure 8, and the least pixels across them
TALL_SIDE = 128  # pixels across a sample while its proportions are measured
FEWEST = 40  # characters of a writer, of which 5% is two


class Key(NamedTuple):
    """Names a cell. `hand` and `source` are the paper's r_A and r_B."""

    writer: int | None  # None for the calligraphy
    generator: str
    hand: float = 0
    source: float = 0
    seed: int = 0


class Design(NamedTuple):
    """Which of the paper's ratios make the grids, and with how many seeds their shown cell is trained."""

    ratios: tuple[float, ...]
    seeds: int

    @property
    def shown(self) -> float:
        """The ratio of the networks whose characters the figures show."""
        return SHOWN_RATIO if SHOWN_RATIO in self.ratios else self.ratios[-1]


@dataclass(frozen=True, eq=False)
class Writer:
    """One sample of each character, in a random order, and split so that no character is in two sets.

    Smaller training sets lie within larger ones, and every network is tested on the same characters.
    """

    name: str
    samples: dict[str, Sample]
    hand: list[str]
    source: list[str]
    tests: list[str]

    def share(self, chars: list[str], ratio: float) -> list[str]:
        return chars[: round(ratio * len(self.samples))]

    def squares(self, chars: Sequence[str], side: int) -> Bitmap:
        return np.array([square for _, square in squares_of((self.samples[c] for c in chars), side, lambda _: None)])

    def tall(self, ratio: float) -> float:
        """The `tallness` of the samples that are trained on."""
        return tallness(self.squares(self.share(self.hand, ratio), TALL_SIDE))


class Calligraphy(NamedTuple):
    name: str
    samples: list[Sample]
    source: Source

    def opening(self) -> str:
        """The characters of Figure 7: its first four, if they are labelled."""
        labels = [one.label for one in self.samples[: len(OPENING)] if one.label and self.source.has(one.label)]
        return "".join(labels) if len(labels) == len(OPENING) else OPENING

    def squares(self, side: int) -> Bitmap:
        return np.array([square for _, square in squares_of(self.samples, side, lambda _: None, prepared)])


def writer_of(name: str, samples: Sequence[Sample], source: Source, report: Report) -> Writer:
    usable = (one for one in samples if one.label and is_hanzi(one.label) and source.has(one.label))
    by_char = {sample.label or "": sample for sample, _ in squares_of(usable, STYLE_SIDE, report)}
    chars = np.random.default_rng(0).permutation(sorted(by_char)).tolist()
    chars.sort(key="".join(POEM).__contains__)  # the poem must be new to every network
    most = round(RATIOS[-1] * len(chars))
    if len(chars) < FEWEST:
        raise InputError(Message("writer-too-small", name=name, count=len(chars), least=FEWEST))
    return Writer(name, by_char, chars[:most], chars[most : 2 * most], chars[2 * most :])


def cells_of(
    writers: Sequence[Writer],
    source: Source,
    calligraphy: Calligraphy | None,
    recipe: Recipe,
    design: Design,
    backbone: str,
) -> dict[Key, Cell]:
    """The first writer has both grids. A cell draws the poem, and then the test characters if it is in a grid."""
    recipes = {name: replace(recipe, generator=name, blocks=blocks) for name, blocks in BLOCKS.items()}
    cells: dict[Key, Cell] = {}
    for number, writer in enumerate(writers):
        x = printed_squares(source, writer.source, recipe.side)
        y = stretched(writer.squares(writer.hand, FINER * recipe.side), recipe.side)
        wanted = printed_squares(source, [*"".join(POEM), *writer.tests * (number == 0)], recipe.side)
        keys = [Key(number, "resnet", design.shown, design.shown)]
        if number == 0:
            keys = [Key(0, *cell) for cell in product(recipes, design.ratios, design.ratios)]
            keys += [Key(0, one, design.shown, design.shown, n) for one in recipes for n in range(1, design.seeds)]
        for key in keys:
            sizes = len(writer.share(writer.source, key.source)), len(writer.share(writer.hand, key.hand))
            cells[key] = Training(recipes[key.generator], x[: sizes[0]], y[: sizes[1]], wanted, key.seed)
    if calligraphy:  # which the paper pads, and does not stretch
        shown, y = CHI_SQUARE + calligraphy.opening(), calligraphy.squares(recipe.side)
        taken = {*shown, *(sample.label for sample in calligraphy.samples)}
        others = (char for char in common_characters(calligraphy.source, np.random.default_rng(0)) if char not in taken)
        x, wanted = (
            printed_squares(calligraphy.source, chars, recipe.side) for chars in (islice(others, len(y)), shown)
        )
        cells |= {Key(None, generator): Training(recipes[generator], x, y, wanted) for generator in recipes}
    first, side = writers[0], max(recipe.side, STYLE_SIDE)
    contents = printed_squares(source, first.tests[:TRANSFERRED], side)
    return cells | {Key(0, "style"): StyleTransfer(backbone, contents, first.squares(first.hand, side))}
