"""Which way the lines of a page run."""

import cv2
import numpy as np
from scipy.ndimage import gaussian_filter1d

from zihand.numeric import Floats, Mask

MOST_POINTS = 12_000


def direction(ink: Mask, fine: float, coarse: float) -> float:
    """The angle in degrees along which the ink lines up best, counting ripples from `fine` to `coarse` pixels wide."""
    points = np.argwhere(ink)[:, ::-1].astype(np.float32)
    points = points[np.random.default_rng(0).integers(len(points), size=MOST_POINTS)]

    def contrast(angle: float) -> float:
        across = points @ np.array([-np.sin(np.radians(angle)), np.cos(np.radians(angle))]) * (2 / fine)
        profile = np.pad(np.bincount((across - across.min()).astype(int)), int(4 * coarse / fine)).astype(float)
        return float(((gaussian_filter1d(profile, 2) - gaussian_filter1d(profile, 2 * coarse / fine)) ** 2).sum())

    best = max(np.arange(-45, 135, 1.0), key=contrast)
    return float(max(best + np.arange(-1, 1, 0.2), key=contrast))


def rotated(darkness: Floats, angle: float) -> Floats:
    """The whole page, turned so that what ran at `angle` degrees is level."""
    height, width = darkness.shape
    matrix = cv2.getRotationMatrix2D((width / 2, height / 2), angle, 1)
    size = np.abs(matrix[:, :2]) @ (width, height)
    matrix[:, 2] += (size - (width, height)) / 2
    return cv2.warpAffine(darkness, matrix, np.ceil(size).astype(int).tolist(), flags=cv2.INTER_CUBIC)
