"""Labelled samples as one array of squares."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from zihand.formats.samples import Report, Skipped
from zihand.formats.squares import squares_of
from zihand.ink.sample import Sample
from zihand.messages import Message
from zihand.numeric import Bitmap

GROWTH = 2**14  # squares


@dataclass(frozen=True, eq=False)
class Dataset:
    squares: Bitmap
    labels: list[str]
    writers: list[str]


def dataset_of(samples: Iterable[Sample], side: int, report: Report) -> Dataset:
    """Unlabelled and blank samples are reported."""
    squares, labels, writers = np.empty((0, side, side), np.uint8), list[str](), list[str]()
    for sample, square in squares_of(samples, side, report):
        if not sample.label:
            report(Skipped(sample.source, Message("no-label")))
            continue
        if len(labels) == len(squares):  # in place, so that growing never needs room for two copies
            squares.resize((len(labels) + GROWTH, side, side), refcheck=False)
        squares[len(labels)] = square
        labels.append(sample.label)
        writers.append(sample.writer)
    return Dataset(squares[: len(labels)], labels, writers)
