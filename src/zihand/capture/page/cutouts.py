"""From a character's share of the ink to its sample: upright, on white, and with nothing of its neighbours."""

from typing import NamedTuple

import cv2
import numpy as np

from zihand.capture.cutting import RIM, cut_out
from zihand.capture.page.graph import EDGE, InkGraph
from zihand.capture.page.ink import Page
from zihand.capture.page.parting import Cut
from zihand.ink.sample import CELL, Frame, Sample
from zihand.numeric import Bitmap, Floats, Ints, Mask

LEVEL = np.radians(
    2
)  # slopes are undone in steps of this, since turning blurs; and so that any reading gives the same greys


class Cutout(NamedTuple):
    """`mask` is its ink in a window of the page's fine picture, which starts at `corner`."""

    cut: Cut
    risk: float  # the chance that it has ink of another's, or lacks some of its own
    sample: Sample
    corner: Ints
    mask: Mask
    is_clipped: bool  # by the edge of the photo


def cutout_of(page: Page, graph: InkGraph, cut: Cut, risk: float, is_column: bool, usual: float) -> Cutout | None:
    """None if it has no ink. `usual` is the size of the page's characters."""
    if not len(cut.nodes):
        return None
    points, room = graph.points[cut.nodes], 2 * graph.radii[cut.nodes].max() + 4
    low, high = np.maximum(points.min(0) - room, 0).astype(int), (points.max(0) + room).astype(int)
    corner, (right, bottom) = np.rint(np.array([low, high]) * page.zoom).astype(int)
    fine = np.ascontiguousarray(page.fine[corner[1] : bottom, corner[0] : right])
    if not fine.size:
        return None
    mask = graph.mask(cut.nodes, fine, corner, page.zoom)
    if not mask.any():
        return None
    unseen = cv2.dilate(1 - page.seen[low[1] : high[1], low[0] : high[0]], np.ones((3, 3), np.uint8))
    is_clipped = bool((cv2.resize(unseen, mask.shape[::-1]) & mask).any())
    image = _levelled(cut_out(fine * (mask | (fine < EDGE)), mask)[0], cut.claim.angle)
    return Cutout(cut, risk, sample_of(np.rot90(image, -is_column), usual * page.zoom), corner, mask, is_clipped)


def sample_of(image: Bitmap, usual: float) -> Sample:
    """In a cell that suits characters of the usual size."""
    x, y, width, height = cv2.boundingRect(255 - image)
    image = np.pad(image[y : y + height, x : x + width], RIM, constant_values=255)
    return Sample(None, image, Frame.around(image.shape[1] / 2, image.shape[0] / 2, CELL * usual))


def _levelled(image: Bitmap, angle: float) -> Bitmap:
    if not (angle := LEVEL * int(angle / LEVEL)):
        return image
    image = np.pad(image, round(max(image.shape) * abs(angle)), constant_values=255)
    turn: Floats = cv2.getRotationMatrix2D((image.shape[1] / 2, image.shape[0] / 2), np.degrees(angle), 1)
    return cv2.warpAffine(image, turn, image.shape[::-1], flags=cv2.INTER_CUBIC, borderValue=255)
