"""Made-up writing, clean and crossed out, as the test for cross-outs sees it."""

import string
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import cv2
import numpy as np
from mockup.crossing import KINDS, crossing, drawn
from numpy.random import Generator

from cross_outs.writing import CANVAS, Font, written
from zihand.capture.cross_outs import SIDE, pictures_of
from zihand.characters.reference import reference
from zihand.characters.symbols import punctuation
from zihand.errors import InputError
from zihand.ink.clean import clean_ink
from zihand.ink.sample import Sample
from zihand.ink.square import FILL, as_bytes
from zihand.messages import Message
from zihand.numeric import Bitmap, Floats, Mask
from zihand.recognition.features import IMAGE

MAP = SIDE // 8  # places across the map of where the cross-out lies
SYMBOLS = 0.14  # the share of characters that are not hanzi
OTHER, UNKNOWN = 0.05, 0.01  # the shares that are not the character asked for, and whose print is not known
HIDDEN = 0.7  # a cross-out with more than this share on the character's own ink does not show, and is drawn again
SHARES = np.array([{"line": 6, "lines": 1.5, "slash": 4, "zigzag": 3, "ring": 1.5}.get(kind, 1) for kind in KINDS])


class Example(NamedTuple):
    pictures: Bitmap
    cross_out: Bitmap  # how much of it lies in each place of the map


def examples(fonts: list[Font], rng: Generator) -> Iterator[Example]:
    """Without end, and about half of them crossed out. Common characters come more often."""
    hanzi, symbols = list(reference()), string.digits + 2 * string.ascii_letters + punctuation()
    chances = np.array([reference().frequency(char) + 1e-6 for char in hanzi]) ** 0.55
    while True:
        is_symbol = rng.random() < SYMBOLS
        chars = rng.choice(list(symbols), 50) if is_symbol else rng.choice(hanzi, 50, p=chances / chances.sum())
        for char in chars.tolist():
            asked = str(rng.choice([char, rng.choice(chars), " "], p=[1 - OTHER - UNKNOWN, OTHER, UNKNOWN]))
            ink, radius = written(char, fonts, rng)
            for is_crossed in (False, True):
                with suppress(InputError):  # a dot may be lost
                    yield _example(
                        ink, _cross_out(ink > 127, radius, rng) if is_crossed else np.zeros_like(ink), asked, rng
                    )


def _cross_out(ink: Mask, radius: float, rng: Generator) -> Bitmap:
    x, y, width, height = cv2.boundingRect(ink.view(np.uint8))
    if not width:
        raise InputError(Message("blank"))
    size = np.array([width, height])
    radius = max(0.7, radius * rng.choice([1, rng.uniform(0.8, 1.25), rng.uniform(0.4, 1.5)]))
    while True:
        kind = str(rng.choice(list(KINDS), p=SHARES / SHARES.sum()))
        lines = crossing(kind, (x, y) + size / 2, size * rng.uniform(0.85, 1.05), rng)
        cross_out = as_bytes(drawn(lines, radius, ink.shape))
        if ink[cross_out > 127].mean() < HIDDEN:
            return cross_out


def _example(ink: Bitmap, cross_out: Bitmap, char: str, rng: Generator) -> Example:
    """As a photo has it: blurred, uneven, and now and then with a piece lost under a prompt or a speck beside it."""
    cover = np.maximum(ink, cross_out).astype(np.float32)
    if rng.random() < 0.1:
        cv2.circle(cover, rng.integers(25, CANVAS - 25, 2).tolist(), int(rng.integers(1, 3)), 255, cv2.FILLED)
    if rng.random() < 0.1:
        cover[: int(rng.normal(0.2, 0.02) * CANVAS), : int(rng.uniform(0.3, 0.5) * CANVAS)] = 0
    pressure = rng.uniform(rng.uniform(0.5, 1), 1, (rng.integers(12, 48),) * 2)
    cover *= cv2.resize(pressure.astype(np.float32), cover.shape)
    cover = cv2.GaussianBlur(cover, (0, 0), 0.4 + 2 * rng.random() ** 2)
    field = clean_ink(Sample.from_image(char, 255 - as_bytes(cover / max(cover.max(), 1))), IMAGE)
    return Example(as_bytes(pictures_of(field, char)), _map_of(cross_out, field.origin, field.values > 0, field.pixel))


def _map_of(cross_out: Bitmap, origin: Floats, inked: Mask, pixel: float) -> Bitmap:
    """The cross-out in the square that the network sees."""
    x, y, width, height = cv2.boundingRect(inked.view(np.uint8))
    centre = (origin + pixel * np.array([x + width / 2, y + height / 2])) * CANVAS
    square = cv2.getRectSubPix(cross_out, (round(max(width, height) * pixel * CANVAS / FILL) + 1,) * 2, centre.tolist())
    return cv2.resize(square, (MAP, MAP), interpolation=cv2.INTER_AREA)
