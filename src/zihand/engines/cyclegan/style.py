"""The writer's style, as a few numbers that a source can take on. It is found without labels.

The numbers are those that give the source's characters the same statistics as the writer's: the method of moments.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import cv2
import numpy as np

from zihand.numeric import Floats

ROUNDS = 4
NOISE = 0.15  # how far statistics may miss, in the writer's standard deviations, for the cost of one `REACH`


class HandStyle(NamedTuple):
    """The defaults are print's."""

    pen: float = 0.028  # the radius, in ems
    tall: float = 0.0  # the logarithm of a character's height over its width, beyond print's
    rise: float = 0.0  # the slope of horizontals
    lean: float = 0.0  # of uprights
    pinch: float = 0.0  # how much tighter the middle of a character is than its rim
    cursive: float = 0.0  # from 0 to 1: how readily strokes are joined and corners cut
    sparing: float = 0.0  # how much finer the pen gets in characters with more ink: a power
    dense: float = 0.0  # how much more ink the samples' characters have than most; no part of the hand itself


LEAST, MOST = HandStyle(0.008, -0.5, -0.2, -0.4, -0.3, 0, 0, -1.2), HandStyle(0.08, 0.5, 0.45, 0.4, 0.7, 1, 0.8, 1.2)
REACH = HandStyle(0.02, 0.25, 0.2, 0.2, 0.3, 0.5, 0.4, 0.7)  # how far each is likely to lie from the start
START = HandStyle(pen=0.02, cursive=0.3, sparing=0.2)


def fit_style(
    squares: Floats, drawn: Callable[[HandStyle], Floats], densities: Floats, free: Sequence[str]
) -> HandStyle:
    """The style in which the `drawn` characters are most like the writer's `squares`, by Gauss–Newton.

    densities: how much ink each drawn character has, in standard deviations. free: the numbers that the source heeds.
    """
    usual = _statistics(squares).mean(0)

    def statistics(some: Floats) -> Floats:
        rows = _statistics(some)
        return np.column_stack(
            [rows, (rows[:, :2] - usual[:2]).prod(1)]
        )  # and how the pen goes with the length of line

    own = statistics(squares)
    # A few samples show too little of their spread, so print's is added to it.
    mean, spread = own.mean(0), np.sqrt((own.var(0) + statistics(drawn(START)).var(0)) / 2) + 1e-6
    start, reach, seen = np.array(START), np.array(REACH), dict[HandStyle, Floats]()
    columns = [HandStyle._fields.index(name) for name in (*free, "dense")]

    def misses(numbers: Floats) -> Floats:
        style = HandStyle(*numbers.tolist())
        if (hand := style._replace(dense=0)) not in seen:
            seen[hand] = statistics(drawn(hand))
        theirs = np.average(seen[hand], 0, np.exp(style.dense * densities))
        return np.concatenate([(theirs - mean) / spread / NOISE, (numbers - start) / reach])

    numbers = start.copy()
    for _ in range(ROUNDS):
        here, nudges = misses(numbers), np.diag(0.25 * reach)[columns]
        slopes = np.column_stack([misses(numbers + nudge) - here for nudge in nudges])
        numbers = np.clip(numbers - np.linalg.lstsq(slopes, here)[0] @ nudges, LEAST, MOST)
    return HandStyle(*numbers.tolist())


def _statistics(squares: Floats) -> Floats:
    """A row for each square: its pen, its length of line, its spread, its directions, and how it hangs together."""
    count, side = squares.shape[:2]
    dy, dx = np.gradient(squares, axis=(1, 2))
    edges, ink = (dx + 1j * dy).reshape(count, -1), squares.sum((1, 2)) + 1e-6
    strength = np.abs(edges)
    line, turns = strength.sum(1) + 1e-6, (edges / (strength + 1e-6)) ** 2
    # Harmonics of the edges' doubled angle: the first two hold the slopes of horizontals and of uprights.
    harmonics = [(strength * power).sum(1) / line for power in (turns, turns * turns)]
    places = np.linspace(-1, 1, side)
    across, down = squares.sum(1) / ink[:, None], squares.sum(2) / ink[:, None]
    x, y = places - (across @ places)[:, None], places - (down @ places)[:, None]
    wide, high = (across * x**2).sum(1) + 1e-3, (down * y**2).sum(1) + 1e-3
    pieces = np.array([cv2.connectedComponents((square > 0.4).view(np.uint8))[0] for square in squares])
    pen, lean = np.log(ink / line), np.einsum("nyx,ny,nx->n", squares, y, x, optimize=True) / ink
    shape = np.log(high / wide), np.log(high * wide), lean / np.sqrt(high * wide)
    return np.column_stack([pen, np.log(line), *shape, *np.real(harmonics), *np.imag(harmonics), np.log(pieces)])
