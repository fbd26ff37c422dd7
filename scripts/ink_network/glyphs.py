"""Pictures of written and printed characters, from the reference strokes and from fonts under the OFL."""

import string
from pathlib import Path

import cv2
import numpy as np
from fontTools.ttLib import TTFont
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFont
from reference.packages import unpacked

from zihand.characters.reference import reference
from zihand.characters.symbols import symbols
from zihand.ink.traces import Trace, Traces, in_unit_box
from zihand.ink.variation import Variation, vary
from zihand.numeric import Bitmap, runs_of, starts_of

EM, SIDE = 80, 112  # pixels across a character, and across its picture
HANDS = [
    *((name, "chinese-simplified", 400) for name in ("ma-shan-zheng", "zhi-mang-xing", "liu-jian-mao-cao")),
    *((name, "japanese", 400) for name in ("yomogi", "zen-kurenaido")),
]
TYPES = [
    *(("noto-sans-sc", "chinese-simplified", weight) for weight in (300, 400, 500, 700)),
    *(("noto-serif-sc", "chinese-simplified", weight) for weight in (400, 600, 900)),
]
MARKS = "，，，，，。。。、、..：；！？“”（）《》"
LATIN = string.ascii_lowercase * 2 + string.ascii_uppercase + string.digits * 2
PENS = np.geomspace(0.024, 0.1, 12)  # their widths, in ems

Face = list[Bitmap]  # covers, as wide as their ink and `SIDE` high


def written_faces(cache: Path, rng: Generator) -> list[Face]:
    """A face for each pen, in which the reference strokes are written with natural variation; and the fonts."""
    pens = [
        [penned(char, pen, rng) for char in [*_hanzi(rng, 400), *MARKS * 3, *rng.choice(list(LATIN), 40), *"一" * 8]]
        for pen in PENS
    ]
    return pens + [_set(font_of(*face, cache), [*_hanzi(rng, 500), *MARKS]) for face in HANDS]


def printed_faces(cache: Path, rng: Generator) -> list[Face]:
    chinese = [_set(font_of(*face, cache), [*_hanzi(rng, 400), *MARKS, *LATIN[::4]]) for face in TYPES]
    return chinese + [_set(font_of(name, "latin", weight, cache), list(LATIN)) for name, _, weight in TYPES[1::2]]


def _hanzi(rng: Generator, count: int) -> list[str]:
    chars = list(reference())
    chances = np.array([reference().frequency(char) for char in chars]) ** 0.7
    return rng.choice(chars, count, p=chances / chances.sum()).tolist()


def font_of(name: str, subset: str, weight: int, cache: Path) -> Path:
    folder = unpacked("npm", f"@fontsource/{name}@5.3.0", cache)
    return folder / f"package/files/{name}-{subset}-{weight}-normal.woff"


def _set(path: Path, chars: list[str]) -> Face:
    covers = typeset(path, chars)
    return [covers[char] for char in chars if char in covers]


def typeset(path: Path, chars: list[str]) -> dict[str, Bitmap]:
    """The cover of each character that a font has."""
    font, has, covers = ImageFont.truetype(path, EM * 1.1), TTFont(path, lazy=True).getBestCmap(), {}
    for char in filter(lambda char: ord(char) in has, dict.fromkeys(chars)):
        image = Image.new("L", (SIDE, SIDE))
        ImageDraw.Draw(image).text((SIDE / 2, SIDE * 0.8), char, font=font, fill=255, anchor="ms")
        if image.getbbox():
            covers[char] = _trimmed(np.asarray(image))
    return covers


def penned(char: str, pen: float, rng: Generator) -> Bitmap:
    """Strokes swell, taper and fade, as under a real pen."""
    cover = np.zeros((SIDE, SIDE), np.uint8)
    for stroke in varied(char, rng):
        points = np.rint((stroke * EM + (SIDE - EM) / 2) * 16).astype(np.int32)
        pressures = np.interp(np.linspace(0, 2, len(points)), range(3), rng.uniform((0.8, 0.8, 0.45), (1.25, 1.1, 1.1)))
        for a, b, pressure in zip(points.tolist(), points[1:].tolist(), pressures, strict=False):
            shade = min(255, round(300 * pressure))
            cv2.line(cover, a, b, shade, max(1, round(pen * EM * pressure - 0.7)), cv2.LINE_AA, 4)
    return _trimmed(cover)


def varied(char: str, rng: Generator) -> Trace:
    """A new writing of a character, in the box that print gives it."""
    is_known = char in reference()
    plain = reference()[char].medians if is_known else symbols()[char].strokes
    parts = reference()[char].part_numbers if is_known else np.arange(len(plain))
    variation = Variation(joining=2.0 * is_known, rise=rng.uniform(0, 0.2))
    (trace,) = vary(Traces.pack([plain]), parts, np.zeros(1, np.int64), variation, rng).unpack()
    points, model = in_unit_box(np.concatenate(trace)), np.concatenate(plain)
    points = (points - points.max(0) / 2) * np.ptp(model, axis=0).max() * 1.15 + (model.min(0) + model.max(0)) / 2
    return tuple(runs_of(points, starts_of(list(map(len, trace)))))


def _trimmed(cover: Bitmap) -> Bitmap:
    x, _, width, _ = cv2.boundingRect(cover)
    return np.ascontiguousarray(cover[:, x : x + max(width, 2)])
