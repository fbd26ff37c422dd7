"""The paper's preparation of calligraphy (its section 4.1): binarize, filter by the median, pad to a square, resize."""

import cv2
import numpy as np

from zihand.ink.clean import clean_ink, pen_radius
from zihand.ink.sample import Sample
from zihand.ink.square import cover_squared, squared
from zihand.numeric import Floats

EXTENT = 256  # pixels across the ink while it is filtered
WINDOW = 0.8  # of the filter, in radii of the brush: enough for a rubbing's pits, and too little to cut a stroke


def prepared(sample: Sample, side: int) -> Floats:
    """The square of a scanned character, whether it is dark on light or, as in a rubbing, light on dark.

    A pen trace needs none of this, and is drawn as it is.
    """
    if isinstance(sample.ink, tuple):
        return squared(sample, side)
    ink = clean_ink(sample, EXTENT).values > 0
    window = max(3, int(WINDOW * pen_radius(ink)) | 1)
    return cover_squared(cv2.medianBlur(np.pad(ink, window).view(np.uint8), window), side)
