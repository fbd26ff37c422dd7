"""Take the lighting out of a photo."""

import cv2
import numpy as np

from zihand.numeric import Bitmap, Floats

COARSE = 7  # pixels across the widest stroke in the copy on which the paper is estimated


def paper_of(image: Bitmap, widest: float) -> Floats:
    """How the paper would look with nothing on it that is under `widest` pixels across.

    A closing, unlike a blur, keeps the edge of a shadow sharp, so that it does not turn into a line.
    """
    scale = min(1.0, 2 * COARSE / widest)
    small = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA).astype(np.float32)
    side = max(3, round(widest * scale) | 1)
    # Continued beyond the picture's edge, a thin strip of desk is too broad to be taken for a stroke.
    small = cv2.copyMakeBorder(cv2.blur(small, (2, 2), anchor=(0, 0)), *[side] * 4, cv2.BORDER_REPLICATE)
    closed = cv2.morphologyEx(small, cv2.MORPH_CLOSE, np.ones((side, side), np.uint8))[side:-side, side:-side]
    paper = cv2.resize(cv2.blur(closed, (2, 2)), image.shape[1::-1], interpolation=cv2.INTER_LINEAR)
    return np.maximum(paper, 1, dtype=np.float32)


def darkness_of(image: Bitmap, paper: Floats) -> Floats:
    """The share of the paper's light that each pixel lacks: 0 on paper, in shadow or not, and 1 for black."""
    darkness = 1 - image / paper
    return darkness - np.median(darkness[::7, ::7])  # a closing rides on top of the grain
