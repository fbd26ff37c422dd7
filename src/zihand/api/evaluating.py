"""Measuring generated characters, from any tool, against a writer's own."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from zihand.api.inputs import Inputs, listed, nothing_usable, read_samples
from zihand.characters.charsets import Charset, characters, is_hanzi
from zihand.engines.cyclegan.domains import printed_squares
from zihand.engines.cyclegan.source import source_of
from zihand.errors import InputError
from zihand.files import PathName
from zihand.formats import fonts
from zihand.formats.samples import Skipped
from zihand.formats.squares import squares_of
from zihand.messages import Message
from zihand.numeric import Bitmap
from zihand.progress import Progress, tracked
from zihand.research.metrics import UNKNOWN, discrepancy, read_halves, read_squares
from zihand.research.networks import network_of

MOST = 20_000  # samples of either kind


@dataclass(frozen=True)
class Evaluation:
    """What `evaluate` found. An accuracy is None if no character has a label that the network knows.

    characters, scored: how many generated characters there are, and how many of them count toward the accuracies.
    style_discrepancy: between the generated and the real characters. Less is better.
    lower_bound, upper_bound: the same between two halves of the real ones, and between them and the source.
    position: the discrepancy on a scale that runs from 0 at the lower bound to 1 at the upper.
    """

    network: str
    characters: int
    scored: int
    top1: float | None
    top5: float | None
    real_samples: int
    real_top1: float | None
    real_top5: float | None
    style_discrepancy: float
    lower_bound: float
    upper_bound: float
    position: float | None
    skipped: tuple[Skipped, ...]


def evaluate(
    generated: Inputs,
    real: Inputs,
    *,
    model: PathName | None = None,
    source_font: PathName | None = None,
    progress: Progress | None = None,
) -> Evaluation:
    """The CycleGAN paper's content accuracy and style discrepancy.

    generated: a font, whose common hanzi are measured; or images named by character, in any form that samples take.
    real: two or more of the writer's own characters. They need no labels.
    model: a network from `train_googlenet`; by default PP-OCR, which comes with zihand.
    source_font: the print for the upper bound; by default, our reference strokes.

    Raises `InputError` for a damaged file, or if either side has nothing usable.
    """
    network, skipped = network_of(None if model is None else Path(model)), list[Skipped]()
    source = source_of(None if source_font is None else Path(source_font))
    with threadpool_limits(1):
        own, own_labels = _squares(real, Message("what-real"), network.side, skipped, progress)
        if len(own) < 2:
            raise InputError(Message("evaluate-few"))
        made, labels = _squares(generated, Message("what-generated"), network.side, skipped, progress)
        chars = [char for char in labels if char and source.has(char)] or list(filter(source.has, _common()))
        if not chars:
            raise InputError(Message("font-no-hanzi", path=source_font))
        hand, lower = read_halves(network, own, own_labels)
        reading = read_squares(network, tracked(made, Message("stage-measuring"), len(made), progress), labels)
        printed = tracked(
            printed_squares(source, chars, network.side), Message("stage-measuring-source"), len(chars), progress
        )
        upper, style = discrepancy(read_squares(network, printed, chars), hand), discrepancy(reading, hand)
    return Evaluation(
        network.name,
        len(made),
        int((reading.ranks != UNKNOWN).sum()),
        reading.accuracy(1),
        reading.accuracy(5),
        len(own),
        hand.accuracy(1),
        hand.accuracy(5),
        style,
        lower,
        upper,
        (style - lower) / (upper - lower) if upper > lower else None,
        tuple(skipped),
    )


def _common() -> Iterable[str]:
    return characters(Charset.GB2312_1)


def _squares(
    inputs: Inputs, what: Message, side: int, skipped: list[Skipped], progress: Progress | None
) -> tuple[Bitmap, list[str | None]]:
    """The hanzi of a font or of samples, and their labels."""
    sources = list(listed(inputs))
    if len(sources) == 1 and isinstance(path := sources[0], Path) and path.suffix.lower() in fonts.SUFFIXES:
        font = source_of(path)
        if not (chars := list(filter(font.has, _common()))):
            raise InputError(Message("font-no-hanzi", path=path))
        return printed_squares(
            font, tracked(chars, Message("stage-drawing-font", name=path.name), len(chars), progress), side
        ), list(chars)
    samples = (one for one in read_samples(sources, skipped.append) if one.label is None or is_hanzi(one.label))
    squares, labels = [], []
    stage = Message("stage-reading-kind", what=what)
    for sample, square in tracked(squares_of(samples, side, skipped.append), stage, None, progress):
        squares.append(square)
        labels.append(sample.label)
        if len(squares) > MOST:
            raise InputError(Message("too-many-of-kind", most=MOST, what=what))
    if not squares:
        raise nothing_usable(what, skipped)
    return np.array(squares), labels
