"""A sample as a picture of its cell."""

import cv2
import numpy as np

from zihand.ink.clean import clean_ink
from zihand.ink.sample import Sample
from zihand.numeric import Bitmap

TRACE_EXTENT = 200  # pixels across a drawn pen trace
WIDEST = 8  # the most that a picture reaches from its middle, in sizes of the ink


def picture_of(sample: Sample) -> Bitmap:
    """A square centred on the cell, and just large enough for it and all the ink. An image keeps its own pixels."""
    if isinstance(sample.ink, np.ndarray):
        image, (x, y, side) = sample.ink, sample.frame
    else:
        ink = clean_ink(sample, TRACE_EXTENT)
        image = np.rint(255 * np.clip(0.5 - ink.values, 0, 1)).astype(np.uint8)
        (x, y), side = 0.5 - ink.origin / ink.pixel, 1 / ink.pixel
    size, centre = np.array(image.shape[::-1]), np.array([x, y]) + side / 2
    half = max(side / 2, *centre, *(size - centre))
    if half > WIDEST * size.max():
        centre, half = size / 2, WIDEST * size.max()
    before = np.maximum(np.rint(half - centre), 0).astype(int)
    after = np.maximum(round(2 * half) - size - before, 0)
    paper = float(np.median(np.concatenate([image[0], image[-1], image[:, 0], image[:, -1]])))
    return cv2.copyMakeBorder(image, before[1], after[1], before[0], after[0], cv2.BORDER_CONSTANT, value=paper)
