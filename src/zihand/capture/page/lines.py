"""Lines of writing, on a page that is turned so that they run across it. They may bend, and need not be parallel."""

from typing import NamedTuple

import cv2
import numpy as np

from zihand.numeric import Floats, Ints, Mask

FINE = 8  # pixels to a character's size in the copy on which lines are traced
ALONG, ACROSS = 1.5, 0.26  # character sizes of blur, which melt a line into one ridge
APART = 0.7  # character sizes; ridges closer than this are one line


class Course(NamedTuple):
    """The middle of a line."""

    x: Floats
    y: Floats

    def height_at(self, x: Floats) -> Floats:
        return np.interp(x, self.x, self.y)


def character_size(blots: Ints) -> float:
    """About how many pixels a character is across. Most have one blot that spans them."""
    sides, areas = (stats := blot_boxes(blots))[:, 2:4].max(1), stats[:, 4]
    weights = np.minimum(areas, np.percentile(areas, 80)) * (sides < 12 * stats[:, 2:4].min(1))  # not edges, nor rules
    return float(np.percentile(sides, 75, method="inverted_cdf", weights=weights + 1e-6))


def blot_boxes(blots: Ints) -> Ints:
    """A row of (x, y, width, height, area) for each blot."""
    return cv2.connectedComponentsWithStats((blots > 0).view(np.uint8))[2][1:]


def trace_lines(ink: Mask, size: float) -> list[Course]:
    """The lines from top to bottom."""
    scale = min(FINE / size, 1)
    small = cv2.resize(ink.astype(np.float32), None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    unit = size * scale
    blurred = cv2.GaussianBlur(small, (0, 0), ALONG * unit, sigmaY=ACROSS * unit, borderType=cv2.BORDER_CONSTANT)
    highest = cv2.dilate(blurred, np.ones((round(2 * APART * unit) | 1, 1), np.uint8))
    beside = cv2.dilate(small, np.ones((round(unit) | 1, round(3 * unit) | 1), np.uint8))
    count, ridges = cv2.connectedComponents(((blurred >= highest) & (beside > 0)).view(np.uint8))
    rows, columns = np.nonzero(ridges)
    numbers, courses = ridges[rows, columns], list[Course]()
    # Strongest first. A ridge that a gap or a jog has parted from its line lies on that line's course, and joins it.
    for number in np.argsort(-np.bincount(numbers, blurred[rows, columns], count))[: count - 1]:
        x, y = (columns[numbers == number] + 0.5) / scale, (rows[numbers == number] + 0.5) / scale
        misses = [np.abs(course.height_at(x) - y).min() for course in courses]
        if misses and min(misses) < APART * size:
            old = courses.pop(int(np.argmin(misses)))
            beyond = (x < old.x[0]) | (x > old.x[-1])
            x, y = np.append(old.x, x[beyond]), np.append(old.y, y[beyond])
        courses.append(Course(np.sort(x), y[np.argsort(x)]))
    middle = np.array([np.median(columns) / scale])
    return sorted(courses, key=lambda course: course.height_at(middle)[0])


def nearest_lines(courses: list[Course], x: Floats, y: Floats) -> Ints:
    """The line that each point belongs to. A line has little claim far beyond its ends."""
    best, nearest = np.full(len(x), np.inf), np.zeros(len(x), np.int64)
    for number, course in enumerate(courses):
        distances = np.abs(course.height_at(x) - y) + np.abs(x - np.clip(x, course.x[0], course.x[-1])) / 2
        nearest[distances < best], best = number, np.minimum(best, distances)
    return nearest
