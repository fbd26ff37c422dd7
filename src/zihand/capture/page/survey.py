"""A first look at a photo: where it has text, how large that is, and at what angle."""

from typing import NamedTuple

import cv2
import numpy as np

from zihand.numeric import Bitmap, Floats
from zihand.recognition import ocr

GLANCES = 600_000, 60_000  # pixels in the detector's copy; the second is for writing too large for the first
ENLARGED = 1.5  # at most, of a small picture
TEXT = 0.3  # the detector's chance from which a pixel is text
BAND = 2.3  # the size of characters, in widths of the band that the detector draws along them


class Survey(NamedTuple):
    """`text` is the detector's map. `size` is in the photo's pixels, and `angle` in degrees clockwise, within 45."""

    text: Floats
    size: float
    angle: float
    is_negative: bool  # whether the writing is lighter than its ground


def survey(photo: Bitmap) -> Survey | None:
    """None if an RGB photo shows no text."""
    for pixels in GLANCES:
        scale = min(ENLARGED, np.sqrt(pixels / (photo.shape[0] * photo.shape[1])))
        text = ocr.find_text(photo, scale)
        text = cv2.resize(text, [max(1, round(side * scale)) for side in photo.shape[1::-1]])
        if len(bands := _bands(text)):
            lengths, widths, angles = bands.T
            size = BAND * float(np.percentile(widths, 50, method="inverted_cdf", weights=lengths * widths**0.5))
            turns = np.maximum(lengths - 2 * widths, 0) ** 2 @ np.exp(4j * angles)  # rows and columns agree in this
            return Survey(text, size / scale, float(np.degrees(np.angle(turns) / 4)), _is_negative(photo, text, size))
    return None


def _bands(text: Floats) -> Floats:
    """A row of (length, width, angle) for each line. The width is that of its limbs, where lines are linked."""
    bands = []
    for outline in cv2.findContours((text > TEXT).view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]:
        x, y, width, height = cv2.boundingRect(outline)
        window = text[y : y + height, x : x + width]
        own = cv2.drawContours(np.zeros(window.shape, np.uint8), [outline - (x, y)], 0, 1, cv2.FILLED) * (window > TEXT)
        if own.sum() > 12 and window[own > 0].max() > 2 * TEXT:
            depth = cv2.distanceTransform(np.pad(own, 1), cv2.DIST_L2, 3)
            breadth = 2 * np.percentile(depth[depth > 0], 90) - 0.5
            bands.append((own.sum() / breadth, breadth, np.radians(cv2.minAreaRect(outline)[2])))
    return np.array(bands)


def _is_negative(photo: Bitmap, text: Floats, size: float) -> bool:
    """Ink is what departs from the shade that prevails around it."""
    grey = cv2.cvtColor(cv2.resize(photo, text.shape[::-1], interpolation=cv2.INTER_AREA), cv2.COLOR_RGB2GRAY)
    departures = grey.astype(np.float32) - cv2.medianBlur(grey, min(round(2 * size), 254) | 3)
    return bool((departures[text > TEXT] ** 3).sum() > 0)
