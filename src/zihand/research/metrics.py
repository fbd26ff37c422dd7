"""The CycleGAN paper's two measures of generated characters (its section 4.2): content accuracy and style discrepancy.

A set's style is the mean of its characters' Gram matrices, so that sets of any sizes and characters compare.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from zihand.numeric import Bitmap, Floats, Ints
from zihand.parallel import batched, parallel_map

BATCH = 32
UNKNOWN = -1  # the rank of a character that has no label, or one that the network lacks


class Network(Protocol):
    """What measures: a classifier of squares `side` across, which also shows a layer of feature maps."""

    name: str
    side: int
    labels: tuple[str, ...]

    def read(self, squares: Floats) -> tuple[Floats, Floats]:
        """Scores of shape (squares, labels), and maps of shape (squares, filters, ...). Safe on several threads."""


@dataclass(frozen=True, eq=False)
class Reading:
    """What a network made of some characters: the rank of each one's label, from 0, and their style."""

    ranks: Ints
    style: Floats

    def accuracy(self, top: int) -> float | None:
        """Content accuracy, or None if the network knows none of the labels."""
        known = self.ranks[self.ranks != UNKNOWN]
        return float((known < top).mean()) if len(known) else None


def read_squares(network: Network, squares: Iterable[Bitmap], labels: Sequence[str | None]) -> Reading:
    columns: dict[str | None, int] = {label: column for column, label in enumerate(network.labels)}

    def read(batch: list[tuple[Bitmap, str | None]]) -> tuple[Ints, Floats]:
        scores, maps = network.read(np.array([square for square, _ in batch], np.float32) / 255)
        own = np.array([columns.get(label, UNKNOWN) for _, label in batch])
        ranks = (scores >= scores[np.arange(len(batch)), own, None]).sum(1) - 1  # a tie counts against it
        features = maps.swapaxes(0, 1).reshape(maps.shape[1], -1)
        return np.where(own == UNKNOWN, UNKNOWN, ranks), features @ features.T  # equation 7, summed over the batch

    ranks, grams = [], np.zeros(())
    for some, gram in parallel_map(read, batched(zip(squares, labels, strict=True), BATCH), 1):
        ranks.append(some)
        grams = grams + gram
    return Reading(np.concatenate(ranks), grams / len(labels))


def discrepancy(one: Reading, other: Reading) -> float:
    """The root-mean-square difference of two styles."""
    return float(np.sqrt(np.mean((one.style - other.style) ** 2)))


def read_halves(network: Network, squares: Bitmap, labels: Sequence[str | None]) -> tuple[Reading, float]:
    """The reading of two or more real characters, and the lower bound: the discrepancy of two random halves of them."""
    halves = np.array_split(np.random.default_rng(0).permutation(len(labels)), 2)
    one, other = (read_squares(network, squares[half], [labels[row] for row in half]) for half in halves)
    ranks = np.concatenate([one.ranks, other.ranks])[np.argsort(np.concatenate(halves))]
    style = np.average([one.style, other.style], 0, list(map(len, halves)))
    return Reading(ranks, style), discrepancy(one, other)
