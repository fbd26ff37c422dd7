"""From a generator's small grey picture to ink with a clean edge."""

import cv2
import numpy as np
from scipy.ndimage import distance_transform_edt

from zihand.ink.clean import pen_radius
from zihand.ink.field import MARGIN, Field
from zihand.ink.thinning import thinned
from zihand.numeric import Bitmap, Floats

FINE = 192  # pixels across the picture when its edge is found
BLUR = 0.4  # of the generator's pixels; more irons out their steps, and rounds corners
EASING = 0.35  # of the pen: a further blur, which a broad brush's edge needs and can bear
HAIRLINE = 0.45  # of the pen
SPECK = 0.8  # a blot with less than this share of the pen's own dot is dropped
PINHOLE = 0.15  # and a hole with less than this is filled


def inked(square: Bitmap, weight: float = 1.0, guide: Bitmap | None = None) -> Field:
    """The ink, with the square as the unit. `weight` scales its strokes' widths.

    A `guide` shows where strokes must run: they get at least a hairline, and any blot apart from them is dropped.
    """
    values = _enlarged(square)
    if (ink := values > 0).any():
        values = cv2.GaussianBlur(values, (0, 0), EASING * pen_radius(ink))
    if guide is not None and (strokes := _enlarged(guide) > 0).any():
        radius = max(HAIRLINE * pen_radius(strokes), 1)
        pen = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * round(radius) + 1,) * 2)
        hairlines = cv2.dilate(thinned(strokes).view(np.uint8), pen).astype(np.float32)
        values = np.maximum(values, 2 * cv2.GaussianBlur(hairlines, (0, 0), radius / 2) - 1)
        count, blots = cv2.connectedComponents((values > 0).view(np.uint8))
        values[(np.bincount(blots[strokes], minlength=count) == 0)[blots] & (blots > 0)] = -1
    if (ink := values > 0).any():
        pen = pen_radius(ink)
        for sign, least in ((1, SPECK), (-1, PINHOLE)):
            _, blots, stats, _ = cv2.connectedComponentsWithStats((sign * values > 0).view(np.uint8))
            areas = stats[1:, cv2.CC_STAT_AREA]
            if (small := areas < min(least * np.pi * pen**2, areas.max(initial=0))).any():
                values[np.append(False, small)[blots]] = -sign
        if weight != 1:
            depth = distance_transform_edt(values > 0) - distance_transform_edt(values <= 0)
            # Lighter ink keeps the ridge of even its finest strokes.
            ridge = cv2.dilate(depth, np.ones((2 * int(pen) + 1,) * 2, np.uint8)).clip(0, pen)
            values = cv2.GaussianBlur(depth + (weight - 1) * (ridge if weight < 1 else pen), (0, 0), 1.2)
    return Field(
        np.pad(values.astype(np.float32), MARGIN, constant_values=-1), np.full(2, (0.5 - MARGIN) / FINE), 1 / FINE
    )


def _enlarged(square: Bitmap) -> Floats:
    values = cv2.resize(square / np.float32(127.5) - 1, (FINE, FINE), interpolation=cv2.INTER_CUBIC)
    return cv2.GaussianBlur(values, (0, 0), BLUR * FINE / len(square))
