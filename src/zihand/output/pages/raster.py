"""A page as pixels. Each edge adds its signed area to the pixels that it crosses, and a running sum gives the cover."""

import math
from collections.abc import Iterator
from io import BytesIO

import numpy as np
from PIL import Image, ImageColor

from zihand.numeric import Bitmap, Floats, Ints, compiled, starts_of
from zihand.output.pages.paper import DASH, MISSING_COLOR, RULE_COLORS, RULE_WIDTH, Paper
from zihand.output.pages.typeset import Page

DPI, MOST_SIDE = 200, 8000
FLAT = 0.05  # pixels by which a chord may leave its curve


class Raster:
    def __init__(self, paper: Paper) -> None:
        self._paper, self._scale = paper, min(DPI / 25.4, MOST_SIDE / max(paper.width, paper.height))
        size = round(paper.width * self._scale), round(paper.height * self._scale)
        blank = Image.open(BytesIO(paper.background)) if paper.background else Image.new("RGB", size, "white")
        self._blank = np.array(blank.convert("RGB").resize(size, Image.Resampling.BILINEAR))
        for boxes in _rules(paper):
            self._fill(self._blank, boxes, np.eye(3, 2), RULE_COLORS[paper.ruling])

    def draw(self, page: Page) -> Image.Image:
        pixels = self._blank.copy()
        for glyph, matrix, missing in (placed for line in page for placed in line if placed.glyph.contours):
            self._fill(pixels, glyph.contours, matrix, MISSING_COLOR if missing else self._paper.color)
        return Image.fromarray(pixels)

    def _fill(self, pixels: Bitmap, contours: tuple[Floats, ...], matrix: Floats, color: str) -> None:
        points, starts = np.concatenate(contours), starts_of(list(map(len, contours)))
        _paint(pixels, points, starts, matrix * self._scale, ImageColor.getrgb(color))


def _rules(paper: Paper) -> Iterator[tuple[Floats, ...]]:
    """Each rule as a long box, or as a short one for each dash."""
    for ends, dashed in paper.rules:
        start, stop = np.reshape(ends, (2, 2))
        length = math.dist(start, stop)
        along = (stop - start) / length
        aside = along[::-1] * RULE_WIDTH / 2
        spans = [(at, min(at + DASH, length)) for at in np.arange(0, length, 2 * DASH)] if dashed else [(0, length)]
        corners = start + np.array(spans)[:, [0, 1, 1, 0], None] * along + np.outer([1, 1, -1, -1], aside)
        yield tuple(np.insert(corners, 2, 1, axis=2))


@compiled
def _paint(pixels: Bitmap, points: Floats, starts: Ints, matrix: Floats, color: tuple[int, ...]) -> None:
    """Ink the inside of contours, in the form of a glyph's, through an affine map."""
    places, left, top, right, bottom = np.empty((len(points), 2)), np.inf, np.inf, -np.inf, -np.inf
    for i in range(len(points)):
        x = places[i, 0] = points[i, 0] * matrix[0, 0] + points[i, 1] * matrix[1, 0] + matrix[2, 0]
        y = places[i, 1] = points[i, 0] * matrix[0, 1] + points[i, 1] * matrix[1, 1] + matrix[2, 1]
        left, top, right, bottom = min(left, x), min(top, y), max(right, x), max(bottom, y)
    height, width = pixels.shape[:2]
    x0, y0 = int(min(max(left, 0), width)), int(min(max(top, 0), height))
    x1, y1 = int(min(max(right + 1, 0), width)), int(min(max(bottom + 1, 0), height))
    areas = np.zeros((y1 - y0, x1 - x0 + 2))
    for contour in range(len(starts) - 1):
        first, count = starts[contour], starts[contour + 1] - starts[contour]
        for k in range(count):
            a, b, c = first + k, first + (k + 1) % count, first + (k + 2) % count
            if points[a, 2]:
                c = b if points[b, 2] else c  # a line is a curve whose control is its end
                ax, ay, bx, by = places[a, 0] - x0, places[a, 1] - y0, places[b, 0] - x0, places[b, 1] - y0
                _curve(areas, ax, ay, bx, by, places[c, 0] - x0, places[c, 1] - y0)
    for y in range(y0, y1):
        total = 0.0
        for x in range(x0, x1):
            total += areas[y - y0, x - x0]
            cover = min(abs(total), 1.0)
            if cover > 0.002:
                for channel in range(3):
                    pixels[y, x, channel] = (1 - cover) * pixels[y, x, channel] + cover * color[channel] + 0.5


@compiled
def _curve(areas: Floats, ax: float, ay: float, bx: float, by: float, cx: float, cy: float) -> None:
    """Add a quadratic curve's areas, by as few chords as keep to it."""
    bend = abs(ax - 2 * bx + cx) + abs(ay - 2 * by + cy)
    chords, x, y = 1 if bx == cx and by == cy else 1 + int(math.sqrt(bend / (4 * FLAT))), ax, ay
    for k in range(1, chords + 1):
        t = k / chords
        to_x = (1 - t) ** 2 * ax + 2 * t * (1 - t) * bx + t * t * cx
        to_y = (1 - t) ** 2 * ay + 2 * t * (1 - t) * by + t * t * cy
        _chord(areas, x, y, to_x, to_y)
        x, y = to_x, to_y


@compiled
def _chord(areas: Floats, x: float, y: float, to_x: float, to_y: float) -> None:
    """What lies beyond the sides counts as on them, and what lies above or below not at all."""
    slope, sign, most = (to_x - x) / (to_y - y), 1.0 if to_y > y else -1.0, areas.shape[1] - 2.0
    high, low = max(min(y, to_y), 0.0), min(max(y, to_y), float(len(areas)))
    for row in range(int(high), math.ceil(low) if high < low else 0):
        upper, lower = max(high, row), min(low, row + 1)
        one, other = (min(max(x + slope * (upper - y), 0.0), most), min(max(x + slope * (lower - y), 0.0), most))
        start, stop = min(one, other), max(one, other) + 1e-9
        for column in range(int(start), int(stop) + 1):
            enters, leaves = max(start, column), min(stop, column + 1)
            rise, middle = sign * (lower - upper) * (leaves - enters) / (stop - start), (enters + leaves) / 2 - column
            areas[row, column] += rise * (1 - middle)
            areas[row, column + 1] += rise * middle
