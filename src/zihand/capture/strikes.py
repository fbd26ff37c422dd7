"""Lines struck through a character, which a recognizer reads past as readily as a person does."""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from zihand.ink.field import Field
from zihand.numeric import Floats, Mask, compiled
from zihand.recognition.features import IMAGE
from zihand.recognition.opinion import classes_of
from zihand.recognition.shipped import shipped
from zihand.recognition.views import View, field_features
from zihand.script.charsets import is_hanzi
from zihand.script.shapes import plain_strokes

ANGLES = 48
LONG = 0.72  # of the ink's longer side: the least length of a strike
ALIGNED = 0.5  # the least share of it along which the ink runs its way; the rest is crossings
ASKEW = 0.3  # radians by which ink may run off a line and still be of it
CENTRAL = 0.27  # of the ink's longer side: how near the middle a strike passes
WAVER = 2  # pixels by which a drawn line leaves a ruled one
MOST = 5  # lines looked at
NEEDED = -0.3  # a line whose loss costs the character more likelihood than this, in tens, is one of its strokes
NEEDED_BY_LETTER = 1.0  # letters are mostly long lines, so one must plainly do harm
# Fitted on real characters and made-up strikes, with a false alarm counting three times a miss.
WEIGHTS, BIAS = np.array([2.0, 21.3, -2.5, -8.3, 9.7, 6.5, 0.6, 1.5, -3.6]), -26.3


class Line(NamedTuple):
    angle: float
    length: float  # in sizes of the character, as is `offset`, from its middle
    offset: float
    pixels: Mask


def is_struck_through(ink: Field, char: str) -> bool:
    """Whether a long line through the middle is, by a logistic model, no stroke of the character."""
    needed = NEEDED if is_hanzi(char) else NEEDED_BY_LETTER
    return any(measures[0] > needed and measures @ WEIGHTS + BIAS > 0 for measures in _measures(ink, char))


def _measures(ink: Field, char: str) -> Iterator[Floats]:
    (own,), mqdf, inked = classes_of([char]), shipped(View.OFFLINE).mqdf, ink.values > 0
    if own < 0 or not (lines := _long_lines(ink)):
        return

    def likelihood(values: Floats) -> float:
        return mqdf.likelihood(mqdf.project(field_features(values)[None]), own)

    before = likelihood(ink.values)
    for angle, length, offset, pixels in lines:
        line = cv2.dilate(pixels.view(np.uint8), np.ones((2, 2), np.uint8)) > 0
        on, rest = np.argwhere(pixels) @ _turn(angle), np.argwhere(inked & ~line) @ _turn(angle)
        if len(rest) < len(on) / 2:
            continue
        low, high = np.percentile(rest[:, 0], (3, 97))
        sides = rest[:, 1] - on[:, 1].mean()
        alike = [
            other.offset * np.cos(angle - other.angle) for other in lines if abs(np.sin(angle - other.angle)) < 0.4
        ]
        alone = (np.abs(np.array(alike) - offset) < 0.2).sum() == 1
        yield np.array(
            [
                np.clip(likelihood(np.where(line, -1, ink.values)) - before, -30, 20) / 10,  # the gain without it
                length,
                abs(np.sin(2 * angle)),  # how diagonal it is
                abs(np.sin(angle)),  # how upright
                min(low - on[:, 0].min(), on[:, 0].max() - high) / IMAGE,  # how far both ends stick out
                min((sides > 4).mean(), (sides < -4).mean()),  # how evenly it halves the rest
                len(lines),
                len(alike),
                alone * _print_has(char, angle, -sides.min() / (np.ptp(sides) + 1)) ** 2,  # no other line can be that
            ]
        )


def _print_has(char: str, angle: float, across: float) -> float:
    """The longest reference stroke at about this angle and this share of the way across, in character sizes."""
    strokes = [stroke[:, ::-1] @ _turn(angle) for stroke in plain_strokes(char)]
    low, size = np.concatenate(strokes).min(0), np.ptp(np.concatenate(strokes), axis=0) + 0.01
    near = [stroke for stroke in strokes if abs((stroke[:, 1].mean() - low[1]) / size[1] - across) < 0.2]
    return float(max([0, *(np.ptp(stroke[:, 0]) - np.ptp(stroke[:, 1]) for stroke in near)]) / size.max())


def _turn(angle: float) -> Floats:
    """From (row, column) to (along, across)."""
    return np.array([[np.sin(angle), np.cos(angle)], [np.cos(angle), -np.sin(angle)]])


def _long_lines(ink: Field) -> list[Line]:
    """The longest straight lines through the middle."""
    cover = np.clip(ink.values / 2 + 0.5, 0, 1).astype(np.float32)
    inked = ink.values > 0
    slopes = cv2.Sobel(cover, -1, 1, 0) + 1j * cv2.Sobel(cover, -1, 0, 1)
    real, imaginary = (cv2.GaussianBlur(part, (0, 0), 2) for part in ((slopes**2).real, (slopes**2).imag))
    rows, columns = np.nonzero(inked)
    headings = np.angle(-(real + 1j * imaginary)[inked]) / 2  # the structure tensor's: along the stroke
    side = max(np.ptp(rows), np.ptp(columns)) + 1
    x, y = columns - (columns.min() + columns.max()) / 2, rows - (rows.min() + rows.max()) / 2
    lines, depth = [], cv2.distanceTransform(inked.view(np.uint8), cv2.DIST_L2, 3)[inked]
    for _ in range(MOST):
        length, angle, offset = _longest(x, y, headings.astype(float), float(side))
        if length < LONG * side:
            break
        near = np.abs(y * np.cos(angle) - x * np.sin(angle) - offset) < WAVER + 1 + np.percentile(depth, 85)
        own = near & (np.abs(np.sin(headings - angle)) < 1.6 * ASKEW)
        pixels = np.zeros_like(inked)
        pixels[rows[own], columns[own]] = True
        lines.append(Line(angle, float(length / side), float(offset / side), pixels))
        headings[own] = np.nan
    return lines


@compiled
def _longest(x: Floats, y: Floats, headings: Floats, side: float) -> tuple[float, float, float]:
    """A Hough transform for unbroken runs: the length, angle and distance from the middle of the best."""
    reach, best, found = int(0.75 * side) + WAVER + 2, 0, (0.0, 0.0, 0.0)
    turned_x, turned_y = np.cos(headings), np.sin(headings)
    for step in range(ANGLES):
        angle = np.pi * step / ANGLES
        cos, sin = np.cos(angle), np.sin(angle)
        grid = np.zeros((2 * reach + 1, reach + 1), np.uint8)  # 1 for ink, 2 for ink that runs this way
        for i in range(len(x)):
            across, along = int(y[i] * cos - x[i] * sin + reach + 0.5), int(x[i] * cos + y[i] * sin + reach) // 2
            value = 2 if abs(turned_y[i] * cos - turned_x[i] * sin) < ASKEW else 1
            for row in range(across - WAVER + (2 - value), across + WAVER + value - 1):
                grid[row, along] = max(grid[row, along], value)
        for row in range(reach - int(CENTRAL * side), reach + int(CENTRAL * side) + 1):
            run = aligned = 0
            for along in range(reach + 1):
                run, aligned = (run + 1, aligned + (grid[row, along] == 2)) if grid[row, along] else (0, 0)
                if run + aligned > best and aligned >= ALIGNED * run:
                    best, found = run + aligned, (2.0 * run, angle, float(row - reach))
    return found
