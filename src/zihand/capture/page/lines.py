"""Lines of writing, on a page that is turned so that they run across it. They may bend, and need not be parallel."""

from typing import NamedTuple

import cv2
import numpy as np
from scipy.ndimage import gaussian_filter1d

from zihand.capture.page.ink import Page
from zihand.capture.page.shade import SIZE
from zihand.capture.page.survey import TEXT
from zihand.numeric import Floats, Ints

COARSE = 4  # pixels of the page to one of the copy on which lines are traced
# In character sizes.
ALONG, ACROSS = 1.1, 0.24  # of blur, which melts a line into one ridge
APART = 0.62  # ridges closer than this are one line
BRIDGED = 4.0  # the longest gap in a line
REACH = 1.3  # ink further than this from a line's middle is not of it
FULL, FEWEST = 7.0, 4  # the length of a full line, and how many of those make a page and not a margin
HEIGHTS = 0.5, 2.4  # the least and the most that a line can have


class Line(NamedTuple):
    """The middle of a line, from left to right, and the height of its characters."""

    x: Floats
    y: Floats
    height: float = SIZE

    def y_at(self, x: Floats | float) -> Floats:
        return np.asarray(np.interp(x, self.x, self.y))

    @property
    def length(self) -> float:
        return float(self.x[-1] - self.x[0])

    def angle_at(self, x: float) -> float:
        """In radians, clockwise. A few characters tell it too poorly, so a short line counts as nearly level."""
        near = np.abs(self.x - np.clip(x, self.x[0], self.x[-1])) < 6 * self.height
        along, across = self.x[near] - self.x[near].mean(), self.y[near] - self.y[near].mean()
        return float(np.arctan((along @ across) / (along @ along + near.sum() * self.height**2)))


def lines_of(page: Page) -> list[Line]:
    """In reading order."""
    ink, text = (
        cv2.resize(one, None, fx=1 / COARSE, fy=1 / COARSE, interpolation=cv2.INTER_AREA)
        for one in (page.cover * (page.cover > 0.3), page.lines)
    )
    return in_order(_measured(_ridges(ink, text), page.cover))


def in_order(lines: list[Line]) -> list[Line]:
    """From top to bottom. Of two pages that lie side by side, with a gutter that no line crosses, the left is first."""
    for gutter in sorted(line.x[0] for line in lines):
        sides = [line for line in lines if line.x[-1] < gutter], [line for line in lines if line.x[0] >= gutter]
        full = min(sum(line.length > FULL * SIZE for line in side) for side in sides)
        if sum(map(len, sides)) == len(lines) and full >= FEWEST:
            return in_order(sides[0]) + in_order(sides[1])
    return sorted(lines, key=lambda line: float(np.median(line.y)))


def _ridges(ink: Floats, text: Floats) -> list[Line]:
    """The detector parts lines that touch, and the ink carries them on where the detector links a grid's columns."""
    unit = SIZE / COARSE
    ink = ink * cv2.dilate((text > TEXT / 3).view(np.uint8), np.ones((round(1.5 * unit), round(2.5 * unit)), np.uint8))
    both = np.minimum(ink, 0.35) + 0.15 * text
    blurred = cv2.GaussianBlur(both, (0, 0), ALONG * unit, sigmaY=ACROSS * unit, borderType=cv2.BORDER_CONSTANT)
    highest = cv2.dilate(blurred, np.ones((round(2 * APART * unit) | 1, 1), np.uint8))
    beside = cv2.dilate(ink, np.ones((round(0.8 * unit) | 1, round(unit) | 1), np.uint8))
    count, ridges = cv2.connectedComponents(((blurred >= highest) & (beside > 0.15)).view(np.uint8))
    rows, columns = np.nonzero(ridges)
    numbers, lines = ridges[rows, columns], list[Line]()
    # Strongest first. A ridge that a gap or a jog has parted from its line lies on that line's course, and joins it.
    for number in np.argsort(-np.bincount(numbers, blurred[rows, columns], count))[: count - 1]:
        order = np.argsort(columns[numbers == number])
        x, y = ((one[numbers == number][order] + 0.5) * COARSE for one in (columns, rows))
        while near := [at for at, line in enumerate(lines) if _continues(line, x, y)]:
            old = lines.pop(min(near, key=lambda at: np.abs(lines[at].y_at(x) - y).min()))
            before, after = x < old.x[0], x > old.x[-1]
            x, y = np.concatenate([x[before], old.x, x[after]]), np.concatenate([y[before], old.y, y[after]])
        lines.append(Line(x, y))
    return [_smoothed(one) for one in lines if not any(_lies_on(one, other) for other in lines)]


def _lies_on(line: Line, other: Line) -> bool:
    """Whether a ridge is part of a longer line, as one is that lies in a gap which that line has bridged."""
    if other.length <= line.length or not other.x[0] <= np.median(line.x) <= other.x[-1]:
        return False
    return bool(np.median(np.abs(other.y_at(line.x) - line.y)) < APART * SIZE)


def _continues(line: Line, x: Floats, y: Floats) -> bool:
    gap = max(x[0] - line.x[-1], line.x[0] - x[-1])
    if not -1.5 * SIZE < gap < BRIDGED * SIZE:
        return False
    end = 0 if x[0] + x[-1] > line.x[0] + line.x[-1] else -1
    return bool(abs(line.y_at(x[end]) - y[end]) < APART * SIZE)


def _smoothed(line: Line) -> Line:
    x = np.arange(line.x[0], line.x[-1] + COARSE, COARSE)
    y = line.y_at(x)
    trend = np.polyval(np.polyfit(x, y, 1), x) if line.length > 3 * SIZE else np.full(len(x), np.median(y))
    return Line(x, trend + gaussian_filter1d(y - trend, 1.5 * SIZE / COARSE, mode="reflect"))


def _measured(lines: list[Line], cover: Floats) -> list[Line]:
    """Each line with the height of its ink, and through the middle of that. One with next to no ink is left out."""
    y, x = 2 * np.array(np.nonzero(cover[::2, ::2] > 0.4), float)
    nearest, measured = _nearest(lines, x, y), []
    for number, line in enumerate(lines):
        offsets = y[nearest == number] - line.y_at(x[nearest == number])
        if len(offsets) > SIZE / 3:
            top, bottom = np.percentile(_unbroken(offsets), (3, 97))
            height = float(np.clip(1.1 * (bottom - top), *np.multiply(HEIGHTS, SIZE)))
            measured.append(Line(line.x, line.y + (top + bottom) / 2, height))
    return measured


def _unbroken(offsets: Floats) -> Floats:
    """Without the ink that lies beyond a bare lane on either side."""
    rows = np.rint(offsets + REACH * SIZE).astype(int)
    profile = gaussian_filter1d(np.bincount(rows, minlength=round(2 * REACH * SIZE)).astype(float), 2)
    is_bare = (profile < 0.1 * profile.max()) & (np.abs(np.arange(len(profile)) - REACH * SIZE) > 0.4 * SIZE)
    lanes = np.cumsum(is_bare)[rows]
    return offsets[lanes == np.bincount(lanes).argmax()]


def _nearest(lines: list[Line], x: Floats, y: Floats) -> Ints:
    """The line that each point belongs to, or -1."""
    best, nearest = np.full(len(x), REACH * SIZE), np.full(len(x), -1)
    for number, line in enumerate(lines):
        distances = np.abs(line.y_at(x) - y) + 2 * np.abs(x - np.clip(x, line.x[0], line.x[-1]))
        nearest[distances < best], best = number, np.minimum(best, distances)
    return nearest
