"""The printed characters that a CycleGAN redraws: our reference strokes, or any font."""

from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, Protocol

import cv2
import numpy as np
from scipy.ndimage import distance_transform_edt

from zihand.characters.forms import form_of, has_form
from zihand.engines.cyclegan.style import HandStyle
from zihand.formats.folders import parsed
from zihand.formats.fonts import Font
from zihand.ink.clean import pen_radius
from zihand.ink.curves import box, length
from zihand.ink.square import cover_squared, strokes_squared
from zihand.ink.thinning import thinned
from zihand.ink.traces import Traces
from zihand.ink.variation import Variation, vary
from zihand.numeric import Floats, runs_of
from zihand.recognition.margin import reading_margin

# One writer's variation, at their most cursive. No stroke is dropped, turned round or taken out of turn.
CURSIVE = Variation(
    whole=0.05, rise=0, tall=0, warp=0.02, part_shift=0.018, part_stretch=0.11, stroke_shift=0.01, stroke_stretch=0.1,
    reverse=0, cut=0.015, swap=0, drop=0, joining=5, between_parts=0.3, rounding=2.5, shrinking=0.04, least_cursive=0.8,
)  # fmt: skip
JITTERS = "whole", "warp", "part_shift", "part_stretch", "stroke_shift", "stroke_stretch", "bend", "cut"
SIMPLE = (3, 8), (0.35, 1)  # by its strokes, the freedom that a font's character gets: flaws show in simple ones
TRIES = 5  # writings of a character, each tidier, until our MQDF reads one
USUAL_INK = 4.0  # ems of line in a common character
MOST_INK = 0.16  # ems² of a character's radius times its length of line; more would be a blot
EM = 128  # pixels at which a font is drawn
CORE = 0.7  # the share of the pen that a font's thinnest strokes keep when it is made lighter


class Printed(NamedTuple):
    square: Floats
    extent: float  # of the character, in ems


class Source(Protocol):
    free: tuple[str, ...]  # the numbers of a `HandStyle` that it heeds
    data: bytes  # its font file, if it has one

    def has(self, char: str) -> bool: ...

    def printed(self, char: str, side: int) -> Printed:
        """The character as it stands."""

    def written(
        self, char: str, side: int, style: HandStyle, rng: np.random.Generator, neatness: float | None = None
    ) -> Printed:
        """One way of writing it in a style. With a `neatness`, from 0 to 1, it is for a font, and is proofread."""


class StrokeSource:
    """Reference strokes, drawn with a round pen."""

    free: tuple[str, ...] = "pen", "tall", "rise", "lean", "pinch", "cursive", "sparing"
    data = b""

    def has(self, char: str) -> bool:
        return has_form(char)

    def printed(self, char: str, side: int) -> Printed:
        strokes = [np.insert(median, 2, HandStyle().pen, axis=1) for median in form_of(char).medians]
        return Printed(strokes_squared(strokes, side), _extent(char))

    def written(
        self, char: str, side: int, style: HandStyle, rng: np.random.Generator, neatness: float | None = None
    ) -> Printed:
        if neatness is None:
            strokes = _strokes(char, style, 1, rng)
        else:
            most = (1 - neatness) * np.interp(len(form_of(char).medians), *SIMPLE)
            for freedom in np.linspace(most, most / 3, TRIES):
                strokes = _strokes(char, style, freedom, rng)
                if reading_margin(char, strokes)[0] < 0:
                    break
        return Printed(strokes_squared(strokes, side), _extent(char))


class FontSource:
    """A font's characters. They take on a style's pen and slant."""

    free: tuple[str, ...] = "pen", "tall", "rise", "lean"

    def __init__(self, data: bytes, name: str) -> None:
        self.data, self._font = data, Font(data, name)
        self._depths = lru_cache(512)(self._depths_of)  # fitting a style asks for the same ones again and again

    def has(self, char: str) -> bool:
        return self._font.maps(char) and bool(self._cover(char).max() > 0.5)

    def printed(self, char: str, side: int) -> Printed:
        cover = self._cover(char)
        return Printed(cover_squared(cover, side), max(cv2.boundingRect((cover > 0.5).view(np.uint8))[2:]) / EM)

    def written(
        self, char: str, side: int, style: HandStyle, rng: np.random.Generator, neatness: float | None = None
    ) -> Printed:
        depth, from_skeleton, extent, line = self._depths(char)
        pen = max(min(style.pen, MOST_INK / line) * EM, 0.8)
        cover = np.clip(np.maximum(depth + pen, CORE * pen - from_skeleton) + 0.5, 0, 1)
        linear = slant_of(style).T + (1 - (neatness or 0)) * CURSIVE.whole * rng.standard_normal((2, 2))
        shift = EM - linear @ np.array(cover.shape[::-1]) / 2
        slanted = cv2.warpAffine(cover, np.column_stack([linear, shift]), (2 * EM, 2 * EM))
        return Printed(cover_squared(slanted, side), extent)

    def _cover(self, char: str) -> Floats:
        return np.pad(self._font.picture(char, EM), EM // 8) / np.float32(255)

    def _depths_of(self, char: str) -> tuple[Floats, Floats, float, float]:
        """How far each pixel lies within the ink, less the font's own pen, and from its skeleton.

        Then its extent and its length of line, in ems.
        """
        cover = self._cover(char)
        ink = cover > 0.5
        depth = np.where(ink, distance_transform_edt(ink) - 1, 1 - distance_transform_edt(~ink)) + cover - 0.5
        from_skeleton = cv2.GaussianBlur(distance_transform_edt(~(skeleton := thinned(ink))), (0, 0), 0.7)
        extent = max(cv2.boundingRect(ink.view(np.uint8))[2:]) / EM
        line = (skeleton.sum() + 1) / EM
        return (depth - pen_radius(ink)).astype(np.float32), from_skeleton.astype(np.float32), extent, line


def source_of(font: Path | None) -> Source:
    return parsed(font, lambda data: FontSource(data, str(font))) if font else StrokeSource()


def _strokes(char: str, style: HandStyle, freedom: float, rng: np.random.Generator) -> list[Floats]:
    """Rows of (x, y, radius), with the character's longer side 1. At a `freedom` of 0 only slant and pen are left."""
    cursive = style.cursive * freedom
    changes = {name: getattr(CURSIVE, name) * freedom + 1e-6 for name in JITTERS}
    variation = CURSIVE._replace(joining=CURSIVE.joining * cursive, rounding=1 + CURSIVE.rounding * cursive, **changes)
    character = form_of(char)
    trace = vary(Traces.pack([character.medians]), character.part_numbers, np.zeros(1, np.int64), variation, rng)
    points = trace.points - trace.points.mean(0)
    points *= 1 + style.pinch * 4 * (points**2).sum(1, keepdims=True)
    points = points @ slant_of(style)
    points /= box(points)[1].max()
    line = sum(map(length, character.medians))
    pen = min(style.pen * np.clip(line / USUAL_INK, 0.5, 2) ** -style.sparing, MOST_INK / line) / _extent(char)
    return runs_of(np.column_stack([points, np.full(len(points), pen)]), trace.strokes)


def slant_of(style: HandStyle) -> Floats:
    """The map of (x, y) rows."""
    return np.array([[1, -style.rise], [-style.lean, 1]]) * np.exp([-style.tall / 2, style.tall / 2])


def _extent(char: str) -> float:
    return float(box(form_of(char).anchors)[1].max())
