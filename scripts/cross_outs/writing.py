"""Characters as many hands might write them, with the long strokes and joins that could pass for a cross-out."""

from io import BytesIO
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from fontTools.ttLib import TTFont
from mockup.crossing import drawn
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFont
from reference.packages import unpacked

from zihand.characters.reference import reference
from zihand.characters.shapes import plain_strokes
from zihand.ink.clean import pen_radius
from zihand.ink.curves import box, smooth, spaced
from zihand.ink.square import as_bytes
from zihand.ink.thinning import thinned
from zihand.ink.traces import Traces
from zihand.ink.variation import Variation, vary
from zihand.numeric import Bitmap, Floats

# @fontsource's packages by subset, all under the SIL Open Font License or Apache 2.0. NOTICE.txt names each.
FONTS = {
    "chinese-simplified": "long-cang zhi-mang-xing ma-shan-zheng liu-jian-mao-cao",
    "japanese": "yomogi zen-kurenaido klee-one",
    "latin": "long-cang zhi-mang-xing ma-shan-zheng liu-jian-mao-cao yomogi zen-kurenaido schoolbell coming-soon "
    "homemade-apple caveat indie-flower reenie-beanie shadows-into-light nanum-pen-script architects-daughter",
}
CANVAS, SIZE = 144, 72  # pixels across the paper, and across a character on it
FROM_FONTS = 0.45  # the share that a font writes; the rest start from the reference strokes
BEZIER = np.array([[(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3] for t in np.linspace(0, 1, 12)[1:-1]])


class Font(NamedTuple):
    face: ImageFont.FreeTypeFont
    chars: frozenset[str]


def open_fonts(cache: Path) -> list[Font]:
    fonts = []
    for subset, names in FONTS.items():
        for name in names.split():
            folder = unpacked("npm", f"@fontsource/{name}@5.3.0", cache)
            path = folder / f"package/files/{name}-{subset}-400-normal.woff"
            chars = (char for char in map(chr, TTFont(path).getBestCmap()) if char.isascii() == (subset == "latin"))
            with TTFont(path) as font:  # unpacked once, and not for each glyph
                font.flavor = None
                font.save(file := BytesIO())
            fonts.append(Font(ImageFont.truetype(BytesIO(file.getvalue()), round(1.2 * SIZE)), frozenset(chars)))
    return fonts


def written(char: str, fonts: list[Font], rng: Generator) -> tuple[Bitmap, float]:
    """Light on dark, in any pen from a fine ballpoint to a brush; and the pen's radius."""
    radius, able = max(0.7, rng.lognormal(0.4, 0.35)), [font for font in fonts if char in font.chars]
    slant = _slant(rng, 1 if char in reference() else 0.3)
    if not able or rng.random() > FROM_FONTS:
        return as_bytes(drawn(_traced(char, slant, rng), radius, (CANVAS, CANVAS))), radius
    image = Image.new("L", (CANVAS, CANVAS))
    ImageDraw.Draw(image).text((CANVAS / 2,) * 2, char, 255, able[rng.integers(len(able))].face, "mm")
    ink = _bent(np.asarray(image), slant, rng)
    if rng.random() < 0.22 and ink.max() > 127:
        return ink, pen_radius(ink > 127)
    distances = cv2.distanceTransform((~thinned(ink > 100)).view(np.uint8), cv2.DIST_L2, 3)
    return as_bytes(np.clip(radius + 0.5 - distances, 0, 1)), radius


def _slant(rng: Generator, most: float) -> Floats:
    """A linear map of (x, y) rows. In many hands the horizontals climb steeply."""
    tall = np.exp(rng.normal(0.02, 0.11))
    return np.array([[1 / tall, rng.normal(0, 0.05) - most * 0.6 * rng.random() ** 2], [rng.normal(0, 0.1), tall]])


def _bent(ink: Bitmap, slant: Floats, rng: Generator) -> Bitmap:
    """Slanted and distorted, often with the middle drawn in so that the long strokes stand out."""
    knots = np.stack(np.meshgrid(*[(np.arange(12) - 5.5) * CANVAS / 12] * 2), -1) @ np.linalg.inv(slant)
    knots += rng.uniform(0, 6, 2) * np.sin(np.clip(knots / (0.55 * SIZE), -1, 1) * np.pi)
    places = (knots + rng.normal(0, 1.2, knots.shape) + CANVAS / 2).astype(np.float32)
    return cv2.remap(ink, cv2.resize(places, (CANVAS, CANVAS)), None, cv2.INTER_LINEAR)


def _traced(char: str, slant: Floats, rng: Generator) -> list[Floats]:
    """The reference strokes, varied, in pixels."""
    strokes, hurry = plain_strokes(char), rng.random() * (1 if char in reference() else 0.2)
    parts = reference()[char].part_numbers.astype(np.int64) if char in reference() else np.zeros(len(strokes), np.int64)
    is_looped = rng.random() < 0.6  # or else joined by straight lines
    joining, rounding = 0 if is_looped else 6 * hurry, 5 * hurry
    variation = Variation(whole=0.06, rise=0, tall=0.05, part_shift=0.03, joining=joining, rounding=rounding)
    (trace,) = vary(Traces.pack([strokes]), parts, np.zeros(1, np.int64), variation, rng).unpack()
    lines = [_lengthened(line, rng) if rng.random() < 0.2 and len(strokes) > 1 else line for line in trace]
    lines = _looped(lines, hurry, rng) if is_looped else lines
    if rng.random() < 0.3 * hurry:  # the pen leaves toward the next character, or trails down
        heading = rng.choice([-0.7, -0.4, 0.3, 2]) + rng.normal(0, 0.3)
        tail = lines[-1][-1] + rng.uniform(0.15, 0.6) * np.array([np.cos(heading), np.sin(heading)])
        lines[-1] = smooth(spaced(np.vstack([lines[-1], tail]), 0.03), 3)
    if char in "7zZ" and rng.random() < 0.3:  # many write these with a bar
        lines.append(box(np.concatenate(lines))[0] + np.array([(-0.2, 0), (0.25, 0)]) + rng.normal(0, 0.05, (2, 2)))
    centre, size = box(np.concatenate(lines) @ slant)
    side = 1.05 * SIZE * min(1, 1.6 * float(box(np.concatenate(strokes))[1].max()) + 0.05)
    return [(line @ slant - centre) * side / size.max() + CANVAS / 2 for line in lines]


def _lengthened(line: Floats, rng: Generator) -> Floats:
    along = np.linspace(-rng.uniform(0, 0.25), rng.uniform(0, 0.4), len(line))
    return line + along[:, None] * (line[-1] - line[0])


def _looped(lines: list[Floats], hurry: float, rng: Generator) -> list[Floats]:
    """Strokes joined by curves that leave the one and meet the next without a corner."""
    joined = [lines[0]]
    for line in lines[1:]:
        last = joined[-1]
        gap = np.hypot(*(line[0] - last[-1]))
        if min(len(last), len(line)) < 2 or rng.random() > 1.8 * hurry * np.exp(-gap / 0.6):
            joined.append(line)
            continue
        swing = rng.uniform(0, 5, 2)
        leaving, meeting = last[-1] + swing[0] * (last[-1] - last[-2]), line[0] + swing[1] * (line[0] - line[1])
        joined[-1] = np.vstack([last, BEZIER @ [last[-1], leaving, meeting, line[0]], line])
    return [smooth(line, int(12 * hurry * rng.random())) for line in joined]
