"""From a photo of a sheet to the page as it was printed: upright, square on and flat.

The corner tags give the perspective. What a curl adds to that is a smooth displacement, a Gaussian process. It is
followed from dot to dot, always to the one whose place is best known, so that no dot is taken for its neighbour.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import product
from typing import NamedTuple

import cv2
import numpy as np
from scipy.spatial.distance import cdist

from zihand.capture.light import darkness_of, paper_of
from zihand.capture.sheet import layout
from zihand.numeric import Bitmap, Floats, Mask

SEARCH_SIDE = 1600  # pixels on the longer side of the copy in which tags are sought
RESOLUTION, DOT_RESOLUTION = 10, 5  # pixels to a millimetre: of the flat page, and while dots are sought
MARGIN = 8  # millimetres kept around the printed area
WIDEST_PEN = 4.5  # millimetres
LOOSE = 2.5  # millimetres by which tags may miss one plane and still be of one page
CURL, CURL_LENGTH = 9.0, 260.0  # the displacement's deviation, and the distance over which it changes, in millimetres
PLACED = 0.08  # the deviation of a found dot's place
FARTHEST = 5.0  # how far from its expected place a dot is sought
LEAST_DOT = 0.22  # how much darker than its surroundings a dot is

Mapping = Callable[[Floats], Floats]  # from (x, y) rows on the sheet to the photo's pixels


class Flat(NamedTuple):
    """`darkness` has `RESOLUTION` pixels to a millimetre, and starts `MARGIN` before the printed area."""

    darkness: Floats
    dots: Mask  # which of `layout.DOTS` were found
    to_photo: Mapping


def find_tags(photo: Bitmap) -> Iterator[dict[int, Floats]]:
    """For each sheet in a grey photo, the corners of those of its tags that show."""
    scale = min(1.0, SEARCH_SIDE / max(photo.shape))
    small = cv2.resize(photo, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    even = cv2.divide(small, paper_of(small, max(small.shape) / 12), scale=230, dtype=cv2.CV_8U)
    parameters = cv2.aruco.DetectorParameters()
    parameters.cornerRefinementMethod = cv2.aruco.CORNER_REFINE_SUBPIX
    parameters.minMarkerPerimeterRate = 0.04
    parameters.perspectiveRemovePixelPerCell = 8
    parameters.perspectiveRemoveIgnoredMarginPerCell = 0.25
    parameters.adaptiveThreshWinSizeMin, parameters.adaptiveThreshWinSizeStep = 13, 20
    parameters.adaptiveThreshWinSizeMax, parameters.adaptiveThreshConstant = 33, 14
    corners, numbers, _ = cv2.aruco.ArucoDetector(layout.TAGS, parameters).detectMarkers(even)
    seen: dict[int, list[Floats]] = defaultdict(list)
    for number, tag in zip([] if numbers is None else numbers.ravel().tolist(), corners, strict=True):
        if number in layout.TAG_CORNERS and len(seen[number]) < 4:
            seen[number].append((tag.reshape(4, 2) + 0.5) / scale - 0.5)
    while any(seen.values()):
        choices = product(*([*((number, tag) for tag in tags), None] for number, tags in seen.items()))
        best = min((dict(filter(None, choice)) for choice in choices if any(choice)), key=_unlikeliness)
        yield best
        seen = {number: [tag for tag in tags if tag is not best.get(number)] for number, tags in seen.items()}


def flatten(photo: Bitmap, tags: dict[int, Floats]) -> Flat:
    """The sheet that has these tags."""
    printed, seen = _corners(tags)
    dots, to_photo = layout.DOTS.reshape(-1, 2), _plane(printed, seen, perspective=len(tags) > 2)
    # The second time, the dots are round again and lie within a hair of their places.
    for known in (_inverse(to_photo, printed, seen) - printed, np.zeros_like(printed)):
        shifts, found = _follow_dots(_rectified(photo, to_photo, DOT_RESOLUTION), printed, known)
        to_photo = _surface(
            np.concatenate([printed, dots[found]]), np.concatenate([seen, to_photo(dots[found] + shifts[found])])
        )
    return Flat(_rectified(photo, to_photo, RESOLUTION), found.reshape(layout.DOTS.shape[:2]), to_photo)


def _corners(tags: dict[int, Floats]) -> tuple[Floats, Floats]:
    return np.concatenate([layout.TAG_CORNERS[number] for number in tags]), np.concatenate(list(tags.values()))


def _unlikeliness(tags: dict[int, Floats]) -> float:
    """Least for the largest set of tags that lie as those of one page do."""
    printed, seen = _corners(tags)
    miss = float(np.abs(_plane(seen, printed)(seen) - printed).max())
    return miss / LOOSE - len(tags) if miss < LOOSE else np.inf


def _plane(source: Floats, target: Floats, perspective: bool = True) -> Mapping:
    """The homography that fits best, or the affine map where the points are too few to tell the perspective."""
    matrix = cv2.findHomography(source, target)[0] if perspective else None
    if matrix is None:
        affine = np.linalg.lstsq(np.insert(source, 2, 1, axis=1), target)[0]
        matrix = np.vstack([affine.T, (0, 0, 1)])
    return lambda points: cv2.perspectiveTransform(points[None].astype(float), matrix)[0]


def _inverse(to_photo: Mapping, near: Floats, seen: Floats) -> Floats:
    """The points of the sheet that a plane takes to `seen`."""
    return _plane(to_photo(near), near)(seen)


def _covariance(one: Floats, other: Floats) -> Floats:
    """Matérn's 3/2 kernel, which bends as a thin plate does."""
    distances = np.sqrt(3) * cdist(one, other) / CURL_LENGTH
    return CURL**2 * (1 + distances) * np.exp(-distances)


def _surface(printed: Floats, seen: Floats) -> Mapping:
    """A plane, and the smooth displacement that takes it through the points. One that its neighbours belie is left."""
    plane, kept = _plane(printed, seen), np.arange(len(printed))
    shifts = _inverse(plane, printed, seen) - printed
    while True:
        precision = np.linalg.inv(_covariance(printed[kept], printed[kept]) + PLACED**2 * np.eye(len(kept)))
        weights = precision @ shifts[kept]
        surprise = np.hypot(*weights.T) / np.sqrt(precision.diagonal())  # in deviations, were the point left out
        if surprise.max() < 5:
            return lambda points: plane(points + _covariance(points, printed[kept]) @ weights)
        kept = np.delete(kept, surprise.argmax())


def _rectified(photo: Bitmap, to_photo: Mapping, resolution: int) -> Floats:
    step, (width, height) = 2, (layout.WIDTH + 2 * MARGIN, layout.HEIGHT + 2 * MARGIN)
    grid = np.stack(np.meshgrid(np.arange(0, width, step), np.arange(0, height, step)), -1) + step / 2 - MARGIN
    places = to_photo(grid.reshape(-1, 2)).reshape(grid.shape).astype(np.float32)
    finer = np.median(np.linalg.norm(np.diff(places, axis=0), axis=2)) / step / resolution
    if finer > 1.5:  # or thin strokes would fall between the pixels that are looked at
        photo = cv2.GaussianBlur(photo, (0, 0), 0.35 * min(float(finer), 6))
    places = cv2.resize(places, (width * resolution, height * resolution), interpolation=cv2.INTER_LINEAR)
    page = cv2.remap(photo, places, None, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
    return darkness_of(page, paper_of(page, WIDEST_PEN * resolution))


def _follow_dots(darkness: Floats, anchors: Floats, known: Floats) -> tuple[Floats, Mask]:
    """How far each dot lies from its printed place, given that for the anchors, and whether it was found."""
    dots, response = layout.DOTS.reshape(-1, 2), _dot_response(darkness)
    points = np.concatenate([dots, anchors])
    shifts, covariance = np.zeros_like(points), _covariance(points, points)

    def observe(index: int, shift: Floats, deviation: float) -> None:
        gain = covariance[index] / (covariance[index, index] + deviation**2)
        shifts[:] += np.outer(gain, shift - shifts[index])
        covariance[:] -= np.outer(gain, covariance[index])

    for index, shift in enumerate(known, len(dots)):
        observe(index, shift, 3 * PLACED)
    measured, found, waiting = np.zeros_like(dots), np.zeros(len(dots), bool), list(range(len(dots)))
    while waiting:
        index = min(waiting, key=lambda one: covariance[one, one])
        waiting.remove(index)
        reach = min(1 + 3.5 * np.sqrt(covariance[index, index]), FARTHEST)
        if (place := _dot_near(response, dots[index] + shifts[index], reach)) is not None:
            measured[index], found[index] = place - dots[index], True
            observe(index, measured[index], 2 * PLACED)
    return measured, found


def _dot_response(darkness: Floats) -> Floats:
    """High where a spot is dark and all of a ring around it is light, which no stroke is."""
    radius = round(2 * layout.DOT * DOT_RESOLUTION)
    ring = np.zeros((2 * radius + 1,) * 2, np.uint8)
    cv2.circle(ring, (radius, radius), radius, 1)
    soft = cv2.GaussianBlur(darkness, (0, 0), 0.4 * layout.DOT * DOT_RESOLUTION)
    return soft - 0.5 * cv2.dilate(soft, ring) - 0.5 * cv2.filter2D(soft, -1, ring / ring.sum())


def _dot_near(response: Floats, expected: Floats, reach: float) -> Floats | None:
    radius, centre = round(reach * DOT_RESOLUTION), (expected + MARGIN) * DOT_RESOLUTION - 0.5
    window = cv2.getRectSubPix(response, (2 * radius + 1,) * 2, centre.tolist())
    offsets = np.stack(np.meshgrid(*[np.arange(-radius, radius + 1)] * 2), -1)
    best = np.unravel_index(np.argmax(window - 0.15 * (offsets**2).sum(2) / radius**2), window.shape)
    if window[best] < LEAST_DOT:
        return None
    weights = np.maximum(window - 0.6 * window[best], 0) * (np.abs(offsets - offsets[best]).max(2) <= 4)
    return expected + (offsets * weights[..., None]).sum((0, 1)) / weights.sum() / DOT_RESOLUTION
