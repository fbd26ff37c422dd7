"""The ways in which people cross a character out."""

from collections.abc import Callable, Sequence

import cv2
import numpy as np
from numpy.random import Generator

from zihand.ink.clean import pen_radius
from zihand.ink.curves import smooth, spaced
from zihand.ink.field import draw
from zihand.numeric import Bitmap, Floats

SMALLEST = 0.2  # of the picture's side; a comma is struck with lines as long as a small letter is


def crossed_out(image: Bitmap, rng: Generator, kind: str) -> Bitmap:
    """The character crossed out in about its own pen. What runs beyond the picture is lost."""
    ink = image < 160
    x, y, width, height = cv2.boundingRect(ink.view(np.uint8))
    lines = crossing(
        kind, np.array([x + width / 2, y + height / 2]), np.array([width, height]), rng, SMALLEST * len(image)
    )
    cover = drawn(lines, pen_radius(ink) * rng.uniform(0.8, 1.2), image.shape)
    return np.minimum(image, 255 - cover * (255 - np.percentile(image[ink], 30))).astype(np.uint8)


def drawn(lines: Sequence[Floats], radius: float, shape: tuple[int, ...]) -> Floats:
    """How much of each pixel a round pen inks."""
    ink = draw([np.insert(line, 2, radius, axis=1) for line in lines], 1)
    cover = np.clip(ink.values + 0.5, 0, 1).astype(np.float32)
    return cv2.warpAffine(cover, np.column_stack([np.eye(2), ink.origin]), shape[::-1])


def crossing(kind: str, centre: Floats, size: Floats, rng: Generator, least: float = 45) -> list[Floats]:
    """The pen's lines over ink that has this box, and is taken to be `least` pixels at least. They waver."""
    side = max(float(size.max()), least)
    half = (side + rng.random() * (np.maximum(size, 0.6 * side) - side)) / 2  # the ink's own shape, or a square
    aim, lines = rng.normal(0, 0.08, 2), list[Floats]()
    for line in KINDS[kind](rng):
        line = smooth(spaced(line, 0.08), int(rng.integers(4)))
        waves = np.sin(np.outer(np.arange(len(line)), rng.uniform(0.05, 0.25, 2)) + rng.uniform(0, 7, 2))
        lines.append((line + aim + rng.uniform(0, 0.04) * waves) * half + centre)
    return lines


def _straight(rng: Generator, angle: float, offset: float, reach: tuple[float, float]) -> Floats:
    """In halves of the character, from its middle. The wrist bows it a little."""
    along = np.linspace(-rng.uniform(*reach), rng.uniform(*reach), 12)
    return _turned(np.column_stack([along, offset + rng.normal(0, 0.04) * along**2]), angle)


def _turned(line: Floats, angle: float) -> Floats:
    return line @ np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])


def _line(rng: Generator) -> list[Floats]:
    return [_straight(rng, rng.normal(-0.02, 0.09), rng.normal(0, 0.06), (0.95, 1.45))]


def _lines(rng: Generator) -> list[Floats]:
    angle, offsets = rng.normal(-0.02, 0.09), np.array([-0.5, 0.5] if rng.random() < 0.8 else [-1, 0, 1])
    return [_straight(rng, angle + rng.normal(0, 0.04), at, (0.95, 1.45)) for at in offsets * rng.uniform(0.2, 0.55)]


def _slash(rng: Generator) -> list[Floats]:
    angle, offsets = rng.choice([-1, 1]) * rng.uniform(0.5, 1.05), [0] if rng.random() < 0.8 else [-0.15, 0.15]
    return [_straight(rng, angle + rng.normal(0, 0.04), at, (1.05, 1.7)) for at in offsets]


def _cross(rng: Generator) -> list[Floats]:
    return [_straight(rng, side * rng.uniform(0.6, 1), rng.normal(0, 0.1), (0.9, 1.6)) for side in (-1, 1)]


def _zigzag(rng: Generator) -> list[Floats]:
    """To and fro down the character, or up and down along it."""
    count, is_along = rng.integers(4, 10), rng.random() < 0.6
    swing = rng.uniform(0.25, 1) if is_along else rng.uniform(0.8, 1.2)
    advance = np.linspace(-1, 1, count) * (rng.uniform(0.9, 1.25) if is_along else rng.uniform(0.45, 1))
    corners = np.column_stack([advance, swing * rng.choice([-1, 1]) * (-1.0) ** np.arange(count)])
    return [_turned(corners + rng.normal(0, 0.06, corners.shape), rng.normal(0 if is_along else np.pi / 2, 0.2))]


def _scribble(rng: Generator) -> list[Floats]:
    """Dense hatching, or loop upon loop."""
    if rng.random() < 0.5:
        count = rng.integers(9, 22)
        advance = np.linspace(-0.9, 0.9, count)
        line = np.column_stack([advance, (-1.0) ** np.arange(count) * np.sqrt(1.1 - advance**2)])
        line += rng.normal(0, 0.1, line.shape)
    else:
        turns = np.arange(0, 2 * np.pi * rng.uniform(3, 8), 0.3)
        radii = rng.uniform(0.35, 0.8, 2) * (1 + 0.25 * np.sin(turns * rng.uniform(0.1, 0.5)))[:, None]
        line = radii * np.column_stack([np.cos(turns), np.sin(turns)])
        line[:, 0] += np.linspace(-1, 1, len(line)) * rng.uniform(0.2, 0.8)
    return [_turned(line * rng.uniform(0.8, 1.2), rng.uniform(0, np.pi))]


def _ring(rng: Generator) -> list[Floats]:
    """Around the character or through its corners: not quite closed, or running on, or twice round."""
    turns = np.arange(0, 2 * np.pi * (rng.uniform(0.92, 1.2) if rng.random() < 0.8 else rng.uniform(1.5, 2.3)), 0.2)
    radii = rng.uniform(0.9, 1.4) * rng.uniform(0.92, 1.08, 2) * (1 + rng.normal(0, 0.012) * turns[:, None])
    start = rng.uniform(0, 2 * np.pi)
    return [_turned(radii * np.column_stack([np.cos(start + turns), np.sin(start + turns)]), rng.uniform(0, np.pi))]


KINDS: dict[str, Callable[[Generator], list[Floats]]] = {
    "line": _line,
    "lines": _lines,
    "slash": _slash,
    "cross": _cross,
    "zigzag": _zigzag,
    "scribble": _scribble,
    "ring": _ring,
}
