"""From a photo of a page to its handwriting alone."""

import cv2
import numpy as np

from zihand.capture.light import darkness_of, paper_of
from zihand.capture.page.marks import printed_marks
from zihand.capture.page.perspective import square_on
from zihand.capture.page.rules import without_rules
from zihand.errors import InputError
from zihand.messages import Message
from zihand.numeric import Bitmap, Floats, Ints, Mask

SIDE = 2400  # pixels on the longer side at most: about 8 to a millimetre
BROADEST, FINEST = 10, 90  # the most and the least room that a stroke is given, as divisors of the longer side
DIMMEST = 0.13  # the share of the brightest paper's light below which it is the desk that shows
GRAIN = 0.06  # the usual darkness, between lines, above which a dim surface is not paper
FAINTEST = 0.13  # the darkness of the lightest pencil
EDGE, CORE = 0.42, 0.66  # shares of the ink's darkness: down to which a stroke is followed, and that it must reach
LIGHTEST = 0.6  # the share of the usual darkness that light writing is granted
OTHER_HUE = 0.17  # how far, in shares of the three primaries, a colour must lie from the ink's to be another


def ink_of(photo: Bitmap) -> tuple[Floats, Ints]:
    """The darkness of each pixel, about 1 in the ink; and the blots, numbered from 1. `photo` is grey or RGB."""
    scale = min(1.0, SIDE / max(photo.shape))
    photo = cv2.resize(photo, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    if _is_light_on_dark(_grey(photo)):
        photo = cv2.bitwise_not(photo)
    side, photo = max(photo.shape), square_on(photo, _grey(photo))
    grey = _grey(photo)

    # First with room for the broadest brush and for printed marks; then with no more than this pen needs, so that
    # narrow shadows go too.
    darkness = _on_paper(grey, side / BROADEST)
    marks = printed_marks(darkness)
    darkness[marks] = 0
    depth = cv2.distanceTransform((darkness > _level(darkness) / 2).view(np.uint8), cv2.DIST_L2, 3)
    widest = float(np.clip(round(8 * np.percentile(depth[depth > 0], 90), 1), side / FINEST, side / BROADEST))
    darkness = _on_paper(grey, widest)
    darkness[marks] = 0

    darkness = without_rules(darkness, _level(darkness))
    if photo.ndim == 3:
        darkness *= _same_hue(photo, darkness, widest)
    darkness /= _level(darkness)
    darkness /= _local_level(darkness)
    return darkness, blots_of(darkness)


def blots_of(darkness: Floats) -> Ints:
    """Connected pieces of ink, numbered from 1."""
    count, blots = cv2.connectedComponents((darkness > EDGE).view(np.uint8))
    kept = np.bincount(blots[darkness > CORE], minlength=count) > 2
    return (np.cumsum(kept) * kept).astype(np.int32)[blots]


def _grey(photo: Bitmap) -> Bitmap:
    return cv2.cvtColor(photo, cv2.COLOR_RGB2GRAY) if photo.ndim == 3 else photo


def _is_light_on_dark(grey: Bitmap) -> bool:
    """Ink is what departs far, and seldom, from its surroundings."""
    small = np.ascontiguousarray(grey[:: 1 + max(grey.shape) // 700, :: 1 + max(grey.shape) // 700])
    departures = small.astype(np.float32) - cv2.medianBlur(small, max(small.shape) // 5 | 3)
    fine = departures - cv2.medianBlur(departures, 5)
    return bool((departures**3).mean() > 0 and (fine**3).mean() >= 0) if small.mean() > 100 else (fine**3).mean() > 0


def _on_paper(grey: Bitmap, widest: float) -> Floats:
    paper = paper_of(grey, widest)
    darkness, step = darkness_of(grey, paper), 1 + max(grey.shape) // 400
    light = paper[::step, ::step] / np.percentile(paper[::step, ::step], 95)
    # Paper in a shadow is smooth between its strokes, and a desk is not.
    grain = cv2.medianBlur(np.clip(darkness[::step, ::step] * 255, 0, 255).astype(np.uint8), 15) / 255
    desk = cv2.dilate(((light < DIMMEST) | ((light < 0.5) & (grain > GRAIN))).view(np.uint8), np.ones((5, 5), np.uint8))
    return darkness * (cv2.resize(desk, grey.shape[::-1], interpolation=cv2.INTER_NEAREST) == 0)


def _level(darkness: Floats) -> float:
    """The darkness along the middle of the strokes. Weighing by darkness keeps faint guides from counting for much."""
    values = darkness[darkness > FAINTEST]
    if len(values) < 20:
        raise InputError(Message("blank"))
    values = values[:: 1 + len(values) // 50_000]
    return float(np.percentile(values, 65, method="inverted_cdf", weights=values**2))


def _local_level(darkness: Floats) -> Floats:
    """Less than 1 where the writing nearby is light, or out of focus."""
    tile = max(darkness.shape) // 100 + 1
    peaks = cv2.dilate(cv2.blur(darkness, (3, 3)), np.ones((tile, tile), np.uint8))[
        tile // 2 :: tile, tile // 2 :: tile
    ]
    nearby = cv2.blur(cv2.dilate(peaks, np.ones((5, 5), np.uint8)), (3, 3))
    return cv2.resize(np.clip(nearby, LIGHTEST, 1), darkness.shape[::-1], interpolation=cv2.INTER_LINEAR)


def _same_hue(photo: Bitmap, darkness: Floats, widest: float) -> Mask:
    """False where a mark is of another colour than most of the ink, and lighter: a printed guide, and no second pen."""
    blur = max(0.8, widest / 35)  # a JPEG holds colour coarsely
    half = cv2.GaussianBlur(cv2.resize(photo, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), (0, 0), blur)
    mass = cv2.GaussianBlur(cv2.resize(darkness, half.shape[1::-1], interpolation=cv2.INTER_AREA), (0, 0), blur)
    marked = mass > FAINTEST / 2
    if not marked.any():
        return np.ones(darkness.shape, bool)
    lacking = np.maximum(1 - half[marked] / paper_of(half, widest / 2)[marked], 0.01)
    hues, masses = lacking / lacking.sum(1, keepdims=True), mass[marked]
    strong = masses >= np.percentile(masses, 80)
    other = np.abs(hues - np.median(hues[strong], 0)).sum(1) > OTHER_HUE
    same = np.ones(mass.shape, np.uint8)
    same[marked] = ~(other & (masses < 0.85 * np.median(masses[strong])))
    return cv2.resize(same, darkness.shape[::-1], interpolation=cv2.INTER_NEAREST) > 0
