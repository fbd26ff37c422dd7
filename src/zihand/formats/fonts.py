"""Any TrueType or OpenType font, as a source of glyphs."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from io import BytesIO

import numpy as np
from fontTools.pens.cu2quPen import Cu2QuPen
from fontTools.pens.recordingPen import DecomposingRecordingPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTFont
from PIL import Image, ImageDraw, ImageFont

from zihand.errors import InputError
from zihand.ink.glyph import Glyph
from zihand.numeric import Bitmap, Floats, runs_of

SUFFIXES = (".ttf", ".otf", ".ttc", ".woff", ".woff2")
BASELINE = 0.88  # ems down the em box, as in Chinese fonts
LARGEST = 8  # ems across a glyph


class Font:
    """Its glyphs have outlines, and no pen paths."""

    def __init__(self, data: bytes) -> None:
        self._lock = threading.Lock()  # its tables are read as they are needed
        self._face = cache(lambda em: ImageFont.truetype(BytesIO(data), em, layout_engine=ImageFont.Layout.BASIC))
        with _as_input_error():
            font = TTFont(BytesIO(data), fontNumber=0)
            self._cmap, self._glyphs, self._em = font.getBestCmap() or {}, font.getGlyphSet(), font["head"].unitsPerEm

    def maps(self, char: str) -> bool:
        return ord(char) in self._cmap

    def can_draw(self, char: str) -> bool:
        """A visible character that the font maps to an empty glyph is as good as missing."""
        return self.maps(char) and bool(char.isspace() or self.draw(char).contours)

    def draw(self, char: str, variant: int = 0) -> Glyph:
        with self._lock, _as_input_error():
            glyph, recording, pen = (
                self._glyphs[self._cmap[ord(char)]],
                DecomposingRecordingPen(self._glyphs),
                TTGlyphPen(None),
            )
            glyph.draw(recording)
            recording.replay(Cu2QuPen(pen, self._em / 2000))
            outline = pen.glyph()
            points = np.column_stack([np.reshape(outline.coordinates, (-1, 2)) / self._em, np.array(outline.flags) & 1])
            contours = runs_of(points * (1, -1, 1) + (0, BASELINE, 0), np.array([-1, *outline.endPtsOfContours]) + 1)
            return Glyph(char, tuple(map(_explicit, contours)), (), glyph.width / self._em)

    def picture(self, char: str, em: int) -> Bitmap:
        """The character's box as FreeType draws it at `em` pixels, from 0 on paper to 255 in the ink."""
        with self._lock, _as_input_error():
            left, top, right, bottom = map(int, self._face(em).getbbox(char))
            if max(right - left, bottom - top) > LARGEST * em:
                raise ValueError("a glyph is far larger than its em")
            image = Image.new("L", (right - left + 1, bottom - top + 1))
            ImageDraw.Draw(image).text((-left, -top), char, 255, self._face(em))
            return np.asarray(image)


def _explicit(contour: Floats) -> Floats:
    """With the points on the curve that TrueType implies between two that are off it."""
    after = np.roll(contour, -1, 0)
    implied = np.flatnonzero(contour[:, 2] + after[:, 2] == 0)
    return np.insert(contour, implied + 1, (contour + after)[implied] / 2 + (0, 0, 1), axis=0)


@contextmanager
def _as_input_error() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # fontTools reads lazily, and a damaged table may raise anything
        raise InputError("it is not a font, or is damaged") from error
