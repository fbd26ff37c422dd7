"""Running text whose characters crowd and touch, with the truth of whose ink is whose."""

from collections.abc import Mapping
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from zihand.characters.reference import reference
from zihand.characters.symbols import symbols
from zihand.numeric import Floats

STOPS = "，，，，，，，。。、"
MARKS = STOPS + "：：；！？（）“”1257a"


class Placed(NamedTuple):
    """A character's cover, and the place on the page of its top left pixel."""

    char: str
    cover: Floats
    left: int
    top: int

    @property
    def window(self) -> tuple[slice, slice]:
        return np.s_[self.top : self.top + len(self.cover), self.left : self.left + self.cover.shape[1]]


def made_up_text(chars: str, count: int, rng: Generator) -> str:
    """Hanzi about as often as in real text, with a mark after every few."""
    chances = np.array([reference().frequency(char) + 1e-7 for char in chars]) ** 0.8
    hanzi = rng.choice(list(chars), count, p=chances / chances.sum())
    return "".join(char + (str(rng.choice(list(MARKS))) if rng.random() < 0.16 else "") for char in hanzi)


def laid_out(
    text: str, covers: Mapping[str, Floats], rng: Generator, size: int, across: int, gap: float, leading: float
) -> tuple[Floats, list[Placed]]:
    """The ink of a page, and each character on it. `covers` are those of the hanzi, all at one scale.

    size: of a character, in pixels. across: characters to a line. gap, leading: between them and lines, in sizes.
    """
    boxes = {char: cv2.boundingRect((covers[char] > 0.3).view(np.uint8)) for char in set(text) - set(symbols())}
    scale, narrow = size / np.median([box[3] for box in boxes.values()]), rng.uniform(0.72, 1)
    placed, x, y = [], float(size), 1.5 * size
    for char in text:
        if char in STOPS:
            cover, down = _stop(char, size, rng), rng.uniform(0.2, 0.5)
        elif char in symbols():
            cover, down = _symbol(char, size, rng)
        else:
            (left, top, width, height), own = boxes[char], scale * rng.normal(1, 0.06)
            cover = np.pad(covers[char][top : top + height, left : left + width], 2)
            strokes = len(reference()[char].medians)
            wide = narrow * rng.normal(1, 0.09) * (strokes / 8) ** 0.12  # a hand gives a complex character more room
            cover, down = cv2.resize(cover, None, fx=own * wide, fy=own, interpolation=cv2.INTER_AREA), 0
        if x > (across + 2 * (char in symbols())) * size:
            x, y = size * rng.uniform(1, 1.5), y + leading * size
        top = round(y + size * (down + rng.normal(0, 0.05)) - len(cover) / 2)
        placed.append(Placed(char, cover, round(x), max(top, 0)))
        x += max(
            cover.shape[1] + size * (gap + rng.normal(0, 0.08) + (char in STOPS) * rng.uniform(0, 0.4)), 0.2 * size
        )
    ink = np.zeros([16 * int(side * 0.0625 + 1) for side in (y + 2 * size, (across + 4) * size)], np.float32)
    for one in placed:
        np.maximum(ink[one.window], one.cover, out=ink[one.window])
    return ink, placed


def _stop(char: str, size: int, rng: Generator) -> Floats:
    """As people write them, which is often no more than a dot."""
    cover, length = np.zeros((size, size), np.uint8), size * rng.uniform(0.02, 0.13)
    middle, pen = np.full(2, size // 2), max(1, round(size * rng.uniform(0.035, 0.06)))
    if char == "。" and length > 0.06 * size:
        cv2.circle(cover, middle.tolist(), round(0.8 * length), 255, pen, cv2.LINE_AA)
    else:
        way = length * np.array([0.7 if char == "、" else rng.uniform(-0.7, -0.1), 0.8])
        cv2.line(cover, *np.rint([middle - way, middle + way]).astype(int).tolist(), 255, pen, cv2.LINE_AA)
    x, y, width, height = cv2.boundingRect(cover)
    return cover[y : y + height, x : x + width] / np.float32(255)


def _symbol(char: str, size: int, rng: Generator) -> tuple[Floats, float]:
    """Its cover, and how far below the middle of the line that lies, in sizes."""
    cover, scale = np.zeros((2 * size, 2 * size), np.uint8), size * rng.uniform(0.75, 1.15)
    lean, pen = np.array([[1, 0], [rng.normal(-0.05, 0.1), 1]]), max(1, round(size * rng.uniform(0.04, 0.06)))
    for stroke in symbols()[char].strokes:
        line = (np.vstack([stroke, stroke[-1] + 0.02]) - 0.5 + rng.normal(0, 0.02, 2)) @ lean * scale + size
        cv2.polylines(cover, [np.rint(line).astype(np.int32)], False, 255, pen, cv2.LINE_AA)
    x, y, width, height = cv2.boundingRect(cover)
    return cover[y : y + height, x : x + width] / np.float32(255), (y + height / 2) / size - 1
