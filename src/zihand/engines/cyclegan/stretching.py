"""The paper resizes each handwritten image to a square, so that it fills its box as print does.

Without that, a generator must also learn to narrow a character, and does it by dropping the radicals at its edge.
"""

import cv2
import numpy as np
from PIL import Image

from zihand.ink.square import FILL
from zihand.numeric import Bitmap, Floats

FINER = 2  # a square that is to be stretched has this many times the pixels across


def stretched(squares: Bitmap, side: int) -> Bitmap:
    """Each square's ink, filling a square box."""
    box = round(FILL * side)
    margins = (side - box) // 2, (side - box + 1) // 2
    crops = (square[y : y + high, x : x + wide] for square in squares for x, y, wide, high in [_box(square)])
    return np.array([np.pad(_resized(crop, box, box), margins) for crop in crops])


def tallness(squares: Bitmap) -> float:
    """What stretching takes away: the logarithm of a usual character's height over its width."""
    return float(np.median([np.log(high / wide) for _, _, wide, high in map(_box, squares)]))


def proportions(tall: float) -> Floats:
    """The shares of its width and height that a generated character keeps, to be like the writer's again."""
    return np.exp(np.minimum([-tall, tall], 0))


def unstretched(square: Bitmap, tall: float, side: int) -> Bitmap:
    """A generated square in those proportions, `side` across."""
    wide, high = np.ceil(side * proportions(tall)).astype(int).tolist()
    return np.pad(_resized(square, wide, high), [((side - n) // 2, (side - n + 1) // 2) for n in (high, wide)])


def _box(square: Bitmap) -> tuple[int, int, int, int]:
    return cv2.boundingRect((square > square.max() // 2).view(np.uint8))


def _resized(picture: Bitmap, wide: int, high: int) -> Bitmap:
    return np.asarray(Image.fromarray(picture).resize((wide, high), Image.Resampling.BICUBIC))
