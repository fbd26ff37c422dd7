"""The paper's tables and figures, from the squares that the cells drew."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from zihand.engines.cyclegan.domains import printed_squares
from zihand.engines.cyclegan.recipe import BLOCKS
from zihand.engines.cyclegan.source import Source
from zihand.engines.cyclegan.stretching import unstretched
from zihand.engines.cyclegan.tracing import FINE
from zihand.engines.parts import PartsEngine
from zihand.engines.parts.analysis import exemplars_of
from zihand.errors import InputError
from zihand.ink.square import as_bytes, cover_squared, strokes_squared
from zihand.messages import Message
from zihand.numeric import Bitmap
from zihand.parallel import parallel_map
from zihand.progress import Progress, tracked
from zihand.research.cyclegan.experiments import (
    CHI_SQUARE,
    POEM,
    RATIOS,
    TRANSFERRED,
    Calligraphy,
    Design,
    Key,
    Writer,
)
from zihand.research.metrics import Network, discrepancy, read_halves, read_squares

SHOWN, SHOWN_SIDE = 8, 128  # characters in Figure 5, and pixels across those that no network drew
NAMES = {"densenet": "DenseNet-5", "resnet": "ResNet-6"}
VERSE = len("".join(POEM))


@dataclass(frozen=True)
class Score:
    """Of the test characters. `maker` is a generator, "parts", "source" or "writer". See `Evaluation` for the rest."""

    maker: str
    hand: float | None  # r_A
    source: float | None  # r_B
    top1: float | None
    top5: float | None
    style_discrepancy: float
    seed: int = 0


class Figure(NamedTuple):
    number: int
    caption: str
    panels: list[tuple[str, Bitmap]]  # each a name and its squares
    across: int = SHOWN


def parts_squares(writer: Writer, ratios: Sequence[float], progress: Progress | None) -> dict[float, Bitmap]:
    """The test characters as the parts engine draws them, from the same samples as each r_A, with their labels."""

    def square(char: str) -> Bitmap:
        with suppress(InputError):
            return as_bytes(strokes_squared(engine.draw(char).strokes, SHOWN_SIDE))
        return np.zeros((SHOWN_SIDE, SHOWN_SIDE), np.uint8)

    chars = writer.share(writer.hand, max(ratios))
    exemplars = list(
        tracked(
            exemplars_of(map(writer.samples.__getitem__, chars)), Message("stage-parts-learning"), len(chars), progress
        )
    )
    squares = {}
    for ratio in tracked(ratios, Message("stage-parts-drawing"), len(ratios), progress):
        engine = PartsEngine()
        for one in filter(None, exemplars[: len(writer.share(writer.hand, ratio))]):
            engine.learn(one)
        squares[ratio] = np.array(list(parallel_map(square, writer.tests)))
    return squares


def scores(
    network: Network, writer: Writer, source: Source, made: Mapping[Key, Bitmap], parts: Mapping[float, Bitmap]
) -> Iterator[Score]:
    """Table 2, whose styles are the two bounds; then Tables 3 and 4, and the parts engine."""
    real, lower = read_halves(network, writer.squares(writer.tests, network.side), writer.tests)
    yield Score("writer", None, None, real.accuracy(1), real.accuracy(5), lower)

    def score(maker: str, of_hand: float | None, of_source: float | None, squares: Bitmap, seed: int = 0) -> Score:
        reading = read_squares(network, (_inked(square, network.side) for square in squares), writer.tests)
        accuracies = reading.accuracy(1), reading.accuracy(5)
        return Score(maker, of_hand, of_source, *accuracies, discrepancy(reading, real), seed)

    yield score("source", None, None, printed_squares(source, writer.tests, SHOWN_SIDE))
    talls = {ratio: writer.tall(ratio) for ratio in parts}
    for key in sorted(key for key in made if key.writer == 0 and key.generator in BLOCKS):
        yield score(key.generator, key.hand, key.source, _restored(made[key][VERSE:], talls[key.hand]), key.seed)
    yield from (score("parts", ratio, None, squares) for ratio, squares in parts.items())


def figures(
    writers: Sequence[Writer],
    source: Source,
    calligraphy: Calligraphy | None,
    design: Design,
    made: Mapping[Key, Bitmap],
    parts: Mapping[float, Bitmap],
) -> Iterator[Figure]:
    def written(number: int, generator: str, which: slice) -> Bitmap:
        squares = made[Key(number, generator, design.shown, design.shown)]
        return _restored(squares[which], writers[number].tall(design.shown))

    first, chars = writers[0], writers[0].tests[:SHOWN]
    printed, own = printed_squares(source, chars, SHOWN_SIDE), first.squares(chars, SHOWN_SIDE)
    drawn = [(NAMES[one], written(0, one, slice(VERSE, VERSE + SHOWN))) for one in BLOCKS]
    panels = [("source", printed), *drawn, ("parts engine", parts[design.shown][:SHOWN]), (first.name, own)]
    yield Figure(5, f"Characters that no network saw, with {design.shown:.0%} in each training set.", panels)
    poems = [(one.name, written(n, "resnet", slice(VERSE))) for n, one in enumerate(writers)]
    panels = [("source", printed_squares(source, "".join(POEM), SHOWN_SIDE)), *poems]
    yield Figure(6, "“On the Stork Tower”, by ResNet-6 in each hand.", panels, len(POEM[0]))
    if Key(0, "style") in made:
        panels = [
            ("source", printed[:TRANSFERRED]),
            ("style transfer", made[Key(0, "style")]),
            (first.name, own[:TRANSFERRED]),
        ]
        yield Figure(8, f"Neural style transfer, from {RATIOS[-1]:.0%} of the writer's characters.", panels)
    if calligraphy:
        count, drawn = len(CHI_SQUARE), [(NAMES[one], made[Key(None, one)]) for one in BLOCKS]
        panels = [("source", printed_squares(calligraphy.source, CHI_SQUARE, SHOWN_SIDE))]
        panels += [(name, squares[:count]) for name, squares in drawn]
        yield Figure(1, f"{CHI_SQUARE} in the style of {calligraphy.name}.", panels)
        panels = [(calligraphy.name, calligraphy._replace(samples=calligraphy.samples[:count]).squares(SHOWN_SIDE))]
        panels += [(name, squares[count:]) for name, squares in drawn]
        yield Figure(7, f"The calligraphy's first characters, and {calligraphy.opening()} as generated.", panels)


def _restored(squares: Bitmap, tall: float) -> Bitmap:
    return np.array([unstretched(square, tall, FINE) for square in squares])


def _inked(square: Bitmap, side: int) -> Bitmap:
    """In black and white and framed as real characters are, so that a generator's resolution is not taken for style."""
    ink = cv2.resize(square, (FINE, FINE), interpolation=cv2.INTER_CUBIC) > 127
    return as_bytes(cover_squared(ink.astype(np.float32), side)) if ink.any() else np.zeros((side, side), np.uint8)
