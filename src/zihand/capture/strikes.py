"""Lines struck through a character, which a recognizer reads past as readily as a person does."""

from collections.abc import Iterator

import cv2
import numpy as np

from zihand.ink.clean import pen_radius
from zihand.ink.curves import spaced
from zihand.ink.field import Field
from zihand.numeric import Floats, Ints, Mask, compiled
from zihand.recognition.features import IMAGE
from zihand.recognition.opinion import classes_of
from zihand.recognition.shipped import shipped
from zihand.recognition.views import View, field_features
from zihand.script.shapes import plain_strokes

ANGLES = 48
LONG = 0.72  # of the ink's longer side: the least length of a strike
ALIGNED = 0.5  # the least share of it along which the ink runs its way; the rest is crossings
ASKEW = 0.3  # radians by which ink may run off a line and still be of it
CENTRAL = 0.27  # of the ink's longer side: how near the middle a strike passes
WAVER = 2  # pixels by which a drawn line leaves a ruled one
MOST = 3
SPACING = 0.03
NEEDED = -0.3  # a line whose loss costs the character more likelihood than this, in tens, is one of its strokes
WEIGHTS, BIAS = np.array([1.3, 27.9, -4.2, -8.2, 5.2, 7.7, 6.8]), -29.3


def is_struck_through(ink: Field, char: str) -> bool:
    """Whether a long line through the middle is, by a logistic model, no stroke of the character."""
    return any(measures[0] > NEEDED and measures @ WEIGHTS + BIAS > 0 for measures in line_measures(ink, char))


def line_measures(ink: Field, char: str) -> Iterator[Floats]:
    """For each long line: how much likelier the character is without it, its length, how diagonal and how upright
    it is, how far it sticks out, how evenly it halves the rest, and how much more ink there is than print has."""
    (own,), mqdf, inked = classes_of([char]), shipped(View.OFFLINE).mqdf, ink.values > 0
    if own < 0 or not (lines := _long_lines(ink)):
        return

    def likelihood(values: Floats) -> float:
        return float(mqdf.score(mqdf.project(field_features(values)[None]), np.array([[own]]))[0, 0])

    printed = np.concatenate([spaced(stroke, SPACING) for stroke in plain_strokes(char)])
    lengths = (
        inked.sum() / (2 * pen_radius(inked)) / _spread(np.argwhere(inked)),
        len(printed) * SPACING / _spread(printed),
    )
    before = likelihood(ink.values)
    for angle, length, pixels in lines:
        line = cv2.dilate(pixels.view(np.uint8), np.ones((2, 2), np.uint8)) > 0
        turn = np.array([[np.sin(angle), np.cos(angle)], [np.cos(angle), -np.sin(angle)]])
        on, rest = np.argwhere(pixels) @ turn, np.argwhere(inked & ~line) @ turn
        if len(rest) > len(on) / 2:
            low, high = np.percentile(rest[:, 0], (3, 97))
            sides = rest[:, 1] - on[:, 1].mean()
            gain = np.clip(likelihood(np.where(line, -1, ink.values)) - before, -30, 20) / 10
            beyond = min(low - on[:, 0].min(), on[:, 0].max() - high) / IMAGE
            halves = min((sides > 4).mean(), (sides < -4).mean())
            slants = abs(np.sin(2 * angle)), abs(np.sin(angle))
            yield np.array([gain, length, *slants, beyond, halves, np.log(lengths[0] / lengths[1])])


def _spread(points: Floats | Ints) -> float:
    return float(np.sqrt(points.var(0).sum()))


def _long_lines(ink: Field) -> list[tuple[float, float, Mask]]:
    """The longest straight lines through the middle: the angle, length and own pixels of each."""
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
        lines.append((angle, float(length / side), pixels))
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
