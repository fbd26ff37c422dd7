"""Printed marks that other tools' sheets and some notebooks have: black squares, finder patterns and QR codes."""

import cv2
import numpy as np

from zihand.numeric import Bitmap, Floats, Ints, Mask

BLACK = 0.42
SQUARE = 0.9  # the share of its enclosing quadrilateral that a mark fills; even a brush's 国 has softer corners
DENSE, SOLID = 0.4, 0.95  # the share of a pattern that is black, and of a square
CODE = 25  # a code has more separate edges than this, and no character has
# As divisors of the page's side: the least pattern; the least square, which no blot of ink is; a code's widest gap.
SMALLEST, SMALLEST_SOLID, GAP = 170, 50, 220


def printed_marks(darkness: Floats) -> Mask:
    """Where a page has square blocks that are dense with black."""
    black, side = (darkness > BLACK).view(np.uint8), max(darkness.shape)
    marks = np.zeros_like(black)
    # Unclosed first, or a square would merge with the writing beside it.
    for gap in (1, side // GAP | 1, 2 * side // GAP | 1):
        closed = cv2.morphologyEx(black & ~marks, cv2.MORPH_CLOSE, np.ones((gap, gap), np.uint8))
        for outline in _outlines(closed, cv2.RETR_CCOMP):
            if (
                min(cv2.boundingRect(outline)[2:]) >= max(side / SMALLEST, 6 * gap)
                and cv2.contourArea(outline, True) < 0
            ):
                for corners in filter(lambda corners: _is_mark(corners, black), _squares_in(outline)):
                    cv2.fillConvexPoly(marks, corners, 1)
                    cv2.polylines(marks, [corners], True, 1, 3 + side // 300)
    return marks > 0


def _outlines(image: Bitmap, mode: int) -> list[Ints]:
    return [outline.reshape(-1, 2) for outline in cv2.findContours(image, mode, cv2.CHAIN_APPROX_SIMPLE)[0]]


def _squares_in(outline: Ints) -> list[Ints]:
    """The corners of what is square within an outline, once any stroke that touches it is taken off."""
    x, y, width, height = cv2.boundingRect(outline)
    block = cv2.drawContours(np.zeros((height + 2, width + 2), np.uint8), [outline - (x - 1, y - 1)], 0, 1, cv2.FILLED)
    block = cv2.morphologyEx(block, cv2.MORPH_OPEN, np.ones((min(width, height) // 8 | 1,) * 2, np.uint8))
    squares = []
    for part in _outlines(block, cv2.RETR_EXTERNAL):
        if cv2.contourArea(part) > 30 and len(hull := cv2.convexHull(part)) >= 4:
            corners = cv2.approxPolyN(hull, 4).reshape(-1, 2).astype(np.int32)
            sides = np.linalg.norm(corners - np.roll(corners, 1, 0), axis=1)
            if cv2.contourArea(part) > SQUARE * cv2.contourArea(corners) and sides.max() < 1.4 * sides.min():
                squares.append(corners + np.array([x - 1, y - 1]))
    return squares


def _is_mark(corners: Ints, black: Bitmap) -> bool:
    x, y, width, height = cv2.boundingRect(corners)
    window = black[max(y, 0) : y + height, max(x, 0) : x + width]
    block = cv2.fillConvexPoly(np.zeros_like(window), corners - (max(x, 0), max(y, 0)), 1)
    inside = window & block
    share, edges = inside.sum() / max(block.sum(), 1), len(_outlines(inside, cv2.RETR_LIST))
    if share > SOLID:
        return width > max(black.shape) / SMALLEST_SOLID
    _, _, stats, centres = cv2.connectedComponentsWithStats(inside)
    is_finder = edges == len(stats) == 3 and np.abs(centres[1] - centres[2]).max() < width / 10  # a block in a ring
    return bool(share > DENSE and (edges > CODE or is_finder))
