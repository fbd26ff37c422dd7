"""What the ink network is shown: a photo with its lighting taken out."""

import cv2
import numpy as np

from zihand.capture.light import paper_of
from zihand.numeric import Bitmap, Floats

SIZE = 40  # pixels across a character at the scale at which the network works
BROADEST = 0.45  # character sizes across the broadest stroke; what is broader is a shadow or a picture


def shade_of(photo: Bitmap, size: float = SIZE) -> Floats:
    """The share of the paper's light that each pixel lacks, in each primary if the photo has them."""
    return 1 - photo / paper_of(cv2.blur(photo, (2, 2), anchor=(0, 0)), BROADEST * size).astype(np.float32)
