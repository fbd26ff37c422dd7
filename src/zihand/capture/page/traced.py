"""A pen trace may be of a whole line or page. It is then drawn, and read as a photo is."""

import cv2
import numpy as np
from PIL import Image

from zihand.formats.images import PAGE_SIDE
from zihand.ink.sample import Sample

FEWEST, MOST = 6, 40  # strokes: a row of characters has at least so many, and one character at most
OBLONG = 1.8  # the ratio of its sides from which a trace may be a row
STROKE, MARGIN = 45, 60  # pixels across a long stroke as it is drawn, and around the writing


def picture_of_text(sample: Sample) -> Image.Image | None:
    """None unless a sample has no label, and may be of several characters."""
    if isinstance(sample.ink, np.ndarray):
        return None if sample.label else Image.fromarray(sample.ink)
    if sample.label or not isinstance(sample.ink, tuple) or len(sample.ink) < FEWEST:
        return None
    points = np.concatenate(sample.ink)
    size = np.ptp(points, axis=0)
    if len(sample.ink) <= MOST and size.max() <= OBLONG * size.min():
        return None
    long = np.percentile([np.ptp(stroke, axis=0).max() for stroke in sample.ink], 80)
    if not long:
        return None
    scale = min(STROKE / long, PAGE_SIDE / size.max())
    paper = np.full(np.rint(size[::-1] * scale + 2 * MARGIN).astype(int), 255, np.uint8)
    lines = [np.rint(16 * ((line[[0, *range(len(line))]] - points.min(0)) * scale + MARGIN)) for line in sample.ink]
    return Image.fromarray(cv2.polylines(paper, [line.astype(np.int32) for line in lines], False, 0, 3, cv2.LINE_AA, 4))
