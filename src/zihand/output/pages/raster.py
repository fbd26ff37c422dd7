"""A page as pixels. Each edge adds its signed area to the pixels that it crosses, and a running sum gives the cover."""

import math
from collections.abc import Iterator
from io import BytesIO

import cv2
import numpy as np
from PIL import Image, ImageColor

from zihand.numeric import Bitmap, Floats, Ints, compiled, starts_of
from zihand.output.pages.page import Page
from zihand.output.pages.paper import Paper
from zihand.output.pages.pens import MISSING_COLOR, Ink, Pen, tones_of
from zihand.output.pages.rules import DASH, Rules, rules_of

DPI, MOST_SIDE = 200, 8000
FLAT = 0.05  # pixels by which a chord may leave its curve
TOOTH = 512  # pixels after which the paper's grain repeats
PRINT, NO_STROKES = Pen(1.0, 0.0, 0.0, 0.0, 0.0, 0.0), (np.zeros((0, 3)),)


class Raster:
    def __init__(self, paper: Paper, ink: Ink) -> None:
        self._ink, self._scale = ink, min(DPI / 25.4, MOST_SIDE / max(paper.width, paper.height))
        size = max(round(paper.width * self._scale), 1), max(round(paper.height * self._scale), 1)
        blank = Image.open(BytesIO(paper.background)) if paper.background else Image.new("RGB", size, "white")
        self._blank = np.array(blank.convert("RGB").resize(size, Image.Resampling.BICUBIC))
        self._tooth = _tooth(TOOTH if ink.pen.grain else 2)
        for rules in rules_of(paper):
            for boxes in _boxes(rules):
                self._fill(self._blank, boxes, NO_STROKES, np.eye(3, 2), Ink(PRINT, ImageColor.getrgb(rules.color)))

    def draw(self, page: Page) -> Bitmap:
        pixels, warning = self._blank.copy(), Ink(PRINT, ImageColor.getrgb(MISSING_COLOR))
        for glyph, matrix, missing in page.glyphs:
            if glyph.contours:
                self._fill(
                    pixels, glyph.contours, glyph.strokes or NO_STROKES, matrix, warning if missing else self._ink
                )
        return pixels

    def _fill(
        self, pixels: Bitmap, contours: tuple[Floats, ...], strokes: tuple[Floats, ...], matrix: Floats, ink: Ink
    ) -> None:
        outline, path = ((np.concatenate(one), starts_of(list(map(len, one)))) for one in (contours, strokes))
        _paint(pixels, *outline, *path, matrix * self._scale, self._tooth, ink.pen, ink.rgb, ink.soaks)


def as_png(pixels: Bitmap) -> bytes:
    """Unfiltered, which Pillow cannot do. For ink on paper that is twice as quick, and smaller."""
    options = [cv2.IMWRITE_PNG_COMPRESSION, 2, cv2.IMWRITE_PNG_FILTER, cv2.IMWRITE_PNG_FILTER_NONE]
    return cv2.imencode(".png", cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR), options)[1].tobytes()


def _tooth(side: int) -> Floats:
    """The paper's surface, with a deviation of 1."""
    noise = cv2.GaussianBlur(np.random.default_rng(0).standard_normal((side, side)), (0, 0), 0.6)
    return noise / noise.std()


def _boxes(rules: Rules) -> Iterator[tuple[Floats, ...]]:
    """Each rule as a long box, or as a short one for each dash."""
    for start, stop in rules.ends.reshape(-1, 2, 2):
        length = math.dist(start, stop)
        along = (stop - start) / length
        aside = along[::-1] * (-1, 1) * rules.width / 2
        dashes = np.arange(0, length, 2 * DASH)
        spans = (
            np.column_stack([dashes, np.minimum(dashes + DASH, length)]) if rules.dashed else np.array([(0, length)])
        )
        corners = start + spans[:, [0, 1, 1, 0], None] * along + np.outer([1, 1, -1, -1], aside)
        yield tuple(np.insert(corners, 2, 1, axis=2))


@compiled
def _paint(
    pixels: Bitmap,
    points: Floats,
    starts: Ints,
    path: Floats,
    path_starts: Ints,
    matrix: Floats,
    tooth: Floats,
    pen: Pen,
    color: tuple[int, ...],
    soaks: bool,
) -> None:
    """Ink the inside of contours, in the form of a glyph's, through an affine map. The pen's path gives the tone."""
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
    tones = _tones(path, path_starts, matrix, x0, y0, y1 - y0, x1 - x0, pen)
    for y in range(y0, y1):
        total = 0.0
        for x in range(x0, x1):
            total += areas[y - y0, x - x0]
            cover = min(abs(total), 1.0)
            if cover > 0.002:
                tone = tones[y - y0, x - x0] if tones[y - y0, x - x0] else pen.tone
                tone += pen.grain * (1.2 - tone) * 0.6 * tooth[y % len(tooth), x % len(tooth)]  # light ink skips most
                cover *= min(max(tone, 0.0), 1.0)
                for channel in range(3):
                    under = pixels[y, x, channel]
                    over = color[channel] * under / 255 if soaks else color[channel]
                    pixels[y, x, channel] = (1 - cover) * under + cover * over + 0.5


@compiled
def _tones(path: Floats, starts: Ints, matrix: Floats, x0: int, y0: int, height: int, width: int, pen: Pen) -> Floats:
    """The tone of each pixel near the path, and 0 for the rest."""
    tones, along = np.zeros((height, width)), tones_of(path, starts, pen)
    earlier, last = np.zeros((height, width), np.float32), np.full((height, width), -1, np.int32)
    scale = math.hypot(matrix[1, 0], matrix[1, 1])
    for stroke in range(len(starts) - 1):
        for i in range(starts[stroke], starts[stroke + 1]):
            j = min(i + 1, starts[stroke + 1] - 1)
            reach = path[i, 2] * scale + 0.8
            steps = 1 + int(math.hypot(path[j, 0] - path[i, 0], path[j, 1] - path[i, 1]) * scale / reach)
            for step in range(steps):
                u = path[i, 0] + (path[j, 0] - path[i, 0]) * step / steps
                v = path[i, 1] + (path[j, 1] - path[i, 1]) * step / steps
                x = u * matrix[0, 0] + v * matrix[1, 0] + matrix[2, 0] - x0 - 0.5
                y = u * matrix[0, 1] + v * matrix[1, 1] + matrix[2, 1] - y0 - 0.5
                for row in range(max(math.ceil(y - reach), 0), min(int(y + reach) + 1, height)):
                    for column in range(max(math.ceil(x - reach), 0), min(int(x + reach) + 1, width)):
                        if last[row, column] != stroke:
                            earlier[row, column], last[row, column] = tones[row, column], stroke
                        under = earlier[row, column]
                        crossed = max(under, along[i]) + pen.crossing * min(under, along[i]) * (1 - along[i])
                        tones[row, column] = max(tones[row, column], crossed)
    return tones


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
