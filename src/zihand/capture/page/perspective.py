"""Undo the perspective of a photo that shows all four edges of its page. It would give the hand a false slant."""

import cv2
import numpy as np

from zihand.capture.light import paper_of
from zihand.numeric import Bitmap, Floats

SMALL = 400  # pixels across the copy in which the page is sought
FOCAL_LENGTHS = np.geomspace(0.65, 1.5, 9)  # of phones' lenses, in longer sides of the photo
ASKEW = 0.06  # the cosine of a corner that still counts as square, as paper curls
# A shadow can cut a quadrilateral out of the page, but seldom one that could be paper seen from a likely angle.
STEEPEST, SHAPES = np.cos(np.radians(42)), (1.2, 1.6)
BEYOND = 0.3  # page sizes kept around it, in case one of its edges was only a shadow's


def square_on(photo: Bitmap, grey: Bitmap) -> Bitmap:
    """The photo as it would be from straight above, at about its own scale; or as it is, if no page shows."""
    scale = SMALL / max(grey.shape)
    small = cv2.resize(grey, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    paper, size = paper_of(small, SMALL / 25), np.array(grey.shape[::-1])
    for level in np.geomspace(np.percentile(paper, 3), np.percentile(paper, 90), 12)[1:-1]:
        corners = _corners((paper > level).view(np.uint8))
        if corners is not None and (aspect := _aspect((corners / scale - size / 2) / size.max())):
            return _warped(photo, corners / scale, aspect)
    return photo


def _corners(bright: Bitmap) -> Floats | None:
    """Clockwise from the top left, of a large quadrilateral that lies within the picture."""
    outlines = cv2.findContours(bright, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]
    outline = max(outlines, key=cv2.contourArea, default=None)
    if outline is None or cv2.contourArea(outline) < 0.2 * bright.size or len(hull := cv2.convexHull(outline)) < 4:
        return None
    at_edge = ((outline == 0) | (outline == np.array(bright.shape[::-1]) - 1)).any(2).mean()
    corners = cv2.approxPolyN(hull, 4).reshape(-1, 2).astype(np.float32)
    if at_edge > 0.04 or cv2.contourArea(outline) < 0.96 * cv2.contourArea(corners):
        return None
    return corners[np.argsort(np.arctan2(*(corners - corners.mean(0)).T[::-1]))] + 0.5


def _aspect(corners: Floats) -> float | None:
    """The width over the height of the rectangle that a camera would see so, if there is one (Zhang and He)."""
    unit = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32)
    sides = cv2.getPerspectiveTransform(unit, corners.astype(np.float32))[:, :2]
    lenses = [sides * [[1], [1], [focal]] for focal in FOCAL_LENGTHS]
    cosines = np.array([abs(x @ y) / np.linalg.norm(x) / np.linalg.norm(y) for x, y in (one.T for one in lenses)])
    best = np.argmin(cosines + 0.02 * np.abs(np.log(FOCAL_LENGTHS / 0.8)))
    width, height = np.linalg.norm(lenses[best], axis=0)
    facing = abs(np.cross(*lenses[best].T)[2]) / (width * height)
    is_paper = SHAPES[0] < max(width / height, height / width) < SHAPES[1]
    return float(width / height) if cosines[best] < ASKEW and facing > STEEPEST and is_paper else None


def _warped(photo: Bitmap, corners: Floats, aspect: float) -> Bitmap:
    height = np.sqrt(cv2.contourArea(corners.astype(np.float32)) / aspect)
    size, square = np.array([aspect * height, height]), np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
    matrix = cv2.getPerspectiveTransform(corners.astype(np.float32), (square * size).astype(np.float32))
    seen = cv2.perspectiveTransform((square * photo.shape[1::-1]).astype(float)[None], matrix)[0]
    low, high = np.clip(seen.min(0), -BEYOND * size, 0), np.clip(seen.max(0), size, (1 + BEYOND) * size)
    matrix = np.array([[1, 0, -low[0]], [0, 1, -low[1]], [0, 0, 1]]) @ matrix
    return cv2.warpPerspective(photo, matrix, np.rint(high - low).astype(int).tolist(), flags=cv2.INTER_CUBIC)
