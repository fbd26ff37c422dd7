"""Cut one character out of a page, with nothing of the photo left around it."""

import cv2
import numpy as np

from zihand.numeric import Bitmap, Floats, Mask

RIM = 5  # pixels of paper around the ink


def cut_out(darkness: Floats, own: Mask) -> tuple[Bitmap, int, int]:
    """A picture of the ink in `own`, dark on white, and where its top left pixel lies.

    `darkness` is about 1 in the ink. The edge keeps its greys, which place it between pixels.
    """
    x, y, width, height = cv2.boundingRect(own.view(np.uint8))
    left, top = max(x - RIM, 0), max(y - RIM, 0)
    window = np.s_[top : y + height + RIM, left : x + width + RIM]
    near = cv2.dilate(own[window].view(np.uint8), np.ones((3, 3), np.uint8))
    shade = np.clip(darkness[window], 0, 1) * near
    return np.rint(255 - 255 * shade).astype(np.uint8), left, top
