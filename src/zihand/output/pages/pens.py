"""How dark a pen's line is. It follows the pressure, which the stroke's width shows, and the speed.

The speed comes from the stroke's shape: a hand slows in curves, by the two-thirds power law, and starts from rest.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from PIL import ImageColor

from zihand.errors import OutputError
from zihand.ink.glyph import Glyph
from zihand.messages import Message
from zihand.numeric import Floats, Ints, compiled, starts_of

MISSING_COLOR = "#d22f27"
RUN_UP, FADE = 0.15, 0.12  # ems over which the pen gets up to speed, and over which a stroke's end differs
CURVE = 0.12  # ems: the radius of a curve that begins to slow the hand
LEVEL = 0.16  # the step between the tones of a PDF or an SVG


class Pen(NamedTuple):
    """Tones run from 0, the paper, to 1, the ink's own colour. The values were set by eye.

    tone: of a usual stroke. pressure, slowness: what each adds. end: what is added where the pen lifts.
    crossing: the share of its tone that a stroke adds to an earlier one. grain: how much of the paper's tooth shows.
    """

    tone: float
    pressure: float
    slowness: float
    end: float
    crossing: float
    grain: float


PENS = {
    "gel": (Pen(0.98, 0.2, 0.12, -0.08, 0.0, 0.0), "#1b2447"),
    "ballpoint": (Pen(0.76, 0.7, 0.42, -0.3, 0.35, 0.3), "#16258f"),
    "fountain": (Pen(0.7, 0.35, 0.6, 0.35, 0.5, 0.05), "#0c2a66"),
    "pencil": (Pen(0.62, 0.7, 0.2, -0.25, 0.5, 0.7), "#2e2e33"),
}


class PageInk(NamedTuple):
    """pen: "gel", "ballpoint", "fountain" or "pencil". scanned: make a PNG or a PDF look like a scan of the paper."""

    pen: str = "gel"
    scanned: bool = False


class Ink(NamedTuple):
    """`soaks` if it is to darken a photo's paper, and so take on its light, rather than cover it."""

    pen: Pen
    rgb: tuple[int, ...]
    soaks: bool = False

    @classmethod
    def of(cls, pen: str, color: str | None) -> Ink:
        """From the user's words. Raises `OutputError` for any that make no sense."""
        if pen not in PENS:
            raise OutputError(Message("no-such-choice", name="pen", value=pen, choices=", ".join(PENS)))
        try:
            return cls(PENS[pen][0], ImageColor.getrgb(PENS[pen][1] if color is None else color)[:3])
        except ValueError as error:
            raise OutputError(Message("no-such-color", color=color)) from error

    def color(self, tone: float = 1) -> str:
        """On white paper, as #rrggbb."""
        return "#" + bytes(round(255 + (channel - 255) * min(tone, 1)) for channel in self.rgb).hex()


class Shade(NamedTuple):
    """A stretch of a stroke that is darker than the glyph's fill."""

    tone: float
    line: Floats
    width: float


def fill_tone(glyph: Glyph, pen: Pen) -> float:
    """For vector files, which get the lightest tone as a fill and `shades` over it."""
    return 1 if pen.tone > 1 - LEVEL / 2 else pen.tone - LEVEL * bool(glyph.strokes)


def shades(glyph: Glyph, pen: Pen) -> Iterator[Shade]:
    """From the lightest to the darkest. A pen that hardly varies has none."""
    if (fill := fill_tone(glyph, pen)) == 1 or not glyph.strokes:
        return
    points, starts = np.concatenate(glyph.strokes), starts_of(list(map(len, glyph.strokes)))
    tones = tones_of(points, starts, pen)
    for tone in np.arange(fill + LEVEL, 1 + LEVEL / 2, LEVEL).tolist():
        dark = tones > tone - LEVEL / 2
        goes_on = np.append(dark[:-1] & dark[1:], False)
        goes_on[starts[1:] - 1] = False
        for start, stop in np.flatnonzero(np.diff(goes_on, prepend=False)).reshape(-1, 2).tolist():
            line = points[start : stop + 1]
            yield Shade(
                tone, np.concatenate([line[:-1:2], line[-1:]]), float(line[:, 2].mean() + line[:, 2].min()) * 0.9
            )


@compiled
def tones_of(points: Floats, starts: Ints, pen: Pen) -> Floats:
    """For each (x, y, radius) row of the strokes that begin at `starts`."""
    tones, along, usual = np.empty(len(points)), np.zeros(len(points)), 0.0
    for i in range(len(points)):
        usual += points[i, 2] / len(points)
    for stroke in range(len(starts) - 1):
        first, last = starts[stroke], starts[stroke + 1] - 1
        for i in range(first + 1, last + 1):
            along[i] = along[i - 1] + math.hypot(points[i, 0] - points[i - 1, 0], points[i, 1] - points[i - 1, 1])
        for i in range(first, last + 1):
            before, after = max(i - 3, first), min(i + 3, last)
            ax, ay = points[i, 0] - points[before, 0], points[i, 1] - points[before, 1]
            bx, by = points[after, 0] - points[i, 0], points[after, 1] - points[i, 1]
            turn = abs(math.atan2(ax * by - ay * bx, ax * bx + ay * by + 1e-12))
            curvature = 2 * turn / (along[after] - along[before] + 1e-9)
            speed = min((1 + curvature * CURVE) ** (-1 / 3), math.sqrt(along[i] / RUN_UP))
            lifting = max(1 - (along[last] - along[i]) / min(FADE, along[last] / 2 + 1e-9), 0.0)
            tone = pen.tone + pen.pressure * (points[i, 2] / usual - 1) + pen.slowness * (0.8 - speed)
            tones[i] = min(max(tone + pen.end * lifting, 0.3), 1.0)
    return tones
