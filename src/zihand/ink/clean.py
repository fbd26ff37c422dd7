"""From a sample to its ink alone: no paper, no dust, and a known number of pixels across."""

from typing import cast

import cv2
import numpy as np

from zihand.errors import InputError
from zihand.ink.curves import box, smooth, spaced
from zihand.ink.field import MARGIN, Field, draw
from zihand.ink.sample import Features, Sample
from zihand.ink.traces import Trace
from zihand.messages import Message
from zihand.numeric import Bitmap, Floats, Mask

TRACE_PEN = 0.016  # the radius, in cells, given to traces, which record none: a 0.5 mm pen in a 15 mm cell
LIGHTEST = 0.25  # a pen that barely touches leaves a line as if pressed this much more
LEAST_CONTRAST = 28  # grey levels between ink and paper; paper grain and scanner noise stay below it
DUST = 0.7  # a blot smaller than this share of the pen's own dot is dust
TAP = 0.25  # the share that the pen leaves when it only taps the paper, at half its width
RIM, RULED = 0.06, 0.9  # shares of an image's side: within which a cell's border lies, and that one of its lines spans
FINER = 0.6  # the most that such a line's width is of the pen's
FAINT = 0.3  # a blot that nowhere gets this far from the threshold toward the ink's darkness is a smudge


def clean_ink(sample: Sample, extent: int, pieces: int = 0) -> Field:
    """The sample's ink, about `extent` pixels on its longer side, in cell units: the frame is the unit square.

    pieces: how many blots it is known to have, as i has two. So many are kept even if they are as slight as dust.
    """
    frame = sample.frame
    if isinstance(sample.ink, Features):
        raise InputError(Message("no-ink"))
    if isinstance(sample.ink, tuple):
        return draw(*pen_track(sample, extent))
    return _scanned(sample.ink, extent, pieces).moved(1 / frame.side, -np.array([frame.x, frame.y]) / frame.side)


def pen_radius(ink: Mask) -> float:
    """Half the mean width of the strokes, in pixels: area over perimeter."""
    contours, _ = cv2.findContours(ink.view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    return float(ink.sum() / sum(cv2.arcLength(contour, True) + 3 for contour in contours))


def pen_track(sample: Sample, extent: int) -> tuple[list[Floats], float]:
    """A trace's strokes as (x, y, radius) rows in cell units, and the pixel at which they are `extent` across."""
    frame, trace = sample.frame, cast(Trace, sample.ink)
    pressures = sample.pressures or [np.zeros(len(stroke)) for stroke in trace]
    strokes = [
        np.column_stack([(stroke - (frame.x, frame.y)) / frame.side, pressure])
        for stroke, pressure in zip(trace, pressures, strict=True)
        if len(stroke)
    ]
    if not strokes:
        raise InputError(Message("blank"))
    pixel = (float(box(np.concatenate(strokes))[1].max()) + 2 * TRACE_PEN) / extent
    lines = [smooth(spaced(stroke, 2 * pixel), 1) for stroke in strokes]
    usual = np.concatenate(lines)[:, 2].mean() + LIGHTEST  # tablets and hands differ, so only changes count
    for line in lines:
        line[:, 2] = np.maximum(TRACE_PEN * (line[:, 2] + LIGHTEST) / usual, pixel)
    return lines, float(pixel)


def _scanned(image: Bitmap, extent: int, pieces: int) -> Field:
    level = _darkness(image)
    level[_cell_border(level > 0)] = -1
    kept = _without_dust(level, pieces)
    level[(level > 0) & ~kept] = -1
    x, y, width, height = cv2.boundingRect(kept.view(np.uint8))
    scale = extent / max(width, height)
    pad = int(np.ceil((MARGIN + 1) / scale)) + 2
    padded = np.pad(level, pad, constant_values=-1)[y : y + height + 2 * pad, x : x + width + 2 * pad]
    values = cv2.resize(
        padded, None, fx=scale, fy=scale, interpolation=cv2.INTER_CUBIC if scale > 1 else cv2.INTER_AREA
    )
    values = cv2.GaussianBlur(values, (0, 0), max(0.6, 0.35 * scale))  # irons out the source's pixel steps
    if values.max() <= 0:
        raise InputError(Message("lines-too-fine"))
    return Field(values.astype(np.float32), np.array([x, y]) - pad + 0.5 / scale, 1 / scale)


def _darkness(image: Bitmap) -> Floats:
    """-1 on paper, 0 at Otsu's threshold and 1 in the ink. Paper is the shade that most of the rim has."""
    threshold, light = cv2.threshold(image, 0, 1, cv2.THRESH_OTSU)
    if light.all() or not light.any():
        raise InputError(Message("blank"))
    shades = [float(np.median(image[light == side])) for side in (0, 1)]
    if shades[1] - shades[0] < LEAST_CONTRAST:
        raise InputError(Message("blank"))
    # In a two-tone image every threshold between the tones is as good, and Otsu's takes the lowest.
    threshold = float(np.clip(threshold + 0.5, *np.interp([0.35, 0.65], [0, 1], shades)))
    rim = np.concatenate([light[0], light[-1], light[:, 0], light[:, -1]])
    ink, paper = shades if rim.mean() + light.mean() > 0.8 else shades[::-1]
    level = (image.astype(np.float32) - threshold) / (threshold - paper)
    return np.clip(level, -1, min(1.5, (ink - threshold) / (threshold - paper)))


def _cell_border(ink: Mask) -> Mask:
    """What is left of printed lines at the rim of a character that was cut from a grid. Mostly there is nothing."""
    rows, columns = (max(1, round(RIM * side)) for side in ink.shape)
    border = np.zeros_like(ink)
    along = [*ink[:rows].mean(1), *ink[-rows:].mean(1), *ink[:, :columns].mean(0), *ink[:, -columns:].mean(0)]
    if max(along) > RULED and (inner := ink[rows:-rows, columns:-columns]).any():
        _, blots = cv2.connectedComponents(ink.view(np.uint8))
        border = ink & ~np.isin(blots, blots[rows:-rows, columns:-columns][inner])
        # In a close crop, the outer strokes of 三 lie at the rim too. But they are as broad as the rest.
        if border.any() and pen_radius(border) > FINER * pen_radius(ink & ~border):
            border[:] = False
    return border


def _without_dust(level: Floats, pieces: int) -> Mask:
    ink = level > 0
    count, blots, stats, _ = cv2.connectedComponentsWithStats(ink.view(np.uint8))
    areas = stats[:, cv2.CC_STAT_AREA]
    dark = np.bincount(blots[level > FAINT * level.max()], minlength=count) > 0
    dot = np.pi * pen_radius(ink) ** 2
    kept = (areas >= min(DUST * dot, areas[1:].max())) & (dark | (areas > 6 * dot))
    largest = 1 + np.argsort(-areas[1:])[:pieces]
    kept[largest] |= areas[largest] >= TAP * dot
    kept[0] = False
    if not kept.any():
        raise InputError(Message("blank"))
    return kept[np.asarray(blots, np.int32)]
