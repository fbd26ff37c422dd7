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
from zihand.ink.glyph import Glyph, GlyphSource
from zihand.messages import Message
from zihand.numeric import Bitmap, Floats, Ints, runs_of

SUFFIXES = (".ttf", ".otf", ".ttc", ".woff", ".woff2")
BASELINE = 0.88  # ems down the em box, as in Chinese fonts
LARGEST = 8  # ems across a glyph


class Font(GlyphSource):
    """Its glyphs have outlines, and no pen paths."""

    def __init__(self, data: bytes, name: str = "the font") -> None:
        self._lock, self._name = threading.Lock(), name  # its tables are read, and may fail, when needed
        self._face = cache(lambda em: ImageFont.truetype(BytesIO(data), em, layout_engine=ImageFont.Layout.BASIC))
        with _as_input_error():
            font = TTFont(BytesIO(data), fontNumber=0)
            self._cmap, self._glyphs, self._em = font.getBestCmap() or {}, font.getGlyphSet(), font["head"].unitsPerEm
            self._table, self._drawn = font.get("glyf"), cache(self._glyph_of)

    def maps(self, char: str) -> bool:
        return ord(char) in self._cmap

    def can_draw(self, char: str) -> bool:
        """A visible character that the font maps to an empty glyph is as good as missing."""
        return self.maps(char) and bool(char.isspace() or self.draw(char).contours)

    def draw(self, char: str, variant: int = 0) -> Glyph:
        with self._lock, _as_input_error(self._name):
            return self._drawn(char)

    def picture(self, char: str, em: int) -> Bitmap:
        """The character's box as FreeType draws it at `em` pixels, from 0 on paper to 255 in the ink."""
        with self._lock, _as_input_error(self._name):
            left, top, right, bottom = map(int, self._face(em).getbbox(char))
            if max(right - left, bottom - top) > LARGEST * em:
                raise ValueError("a glyph is far larger than its em")
            image = Image.new("L", (right - left + 1, bottom - top + 1))
            ImageDraw.Draw(image).text((-left, -top), char, 255, self._face(em))
            return np.asarray(image)

    def _glyph_of(self, char: str) -> Glyph:
        glyph = self._glyphs[name := self._cmap[ord(char)]]
        if self._table is not None:  # its points are what we want, and pens take several times as long
            outline, shift = self._table[name], glyph.lsb - getattr(self._table[name], "xMin", 0)
        else:
            recording, pen = DecomposingRecordingPen(self._glyphs), TTGlyphPen(None)
            glyph.draw(recording)
            recording.replay(Cu2QuPen(pen, self._em / 2000))
            outline, shift = pen.glyph(), 0
        coordinates, ends, flags = outline.getCoordinates(self._table)
        places = (np.reshape(coordinates.array, (-1, 2)) + np.array([shift, 0])) / self._em
        if np.abs(places).max(initial=0) > LARGEST:
            raise ValueError("a glyph is far larger than its em")
        on_curve = (np.frombuffer(flags, np.uint8) & 1).astype(float)
        points = np.column_stack([places * (1.0, -1.0) + (0, BASELINE), on_curve])
        return Glyph(char, _explicit(points, np.array([-1, *ends]) + 1), (), glyph.width / self._em)


def _explicit(points: Floats, starts: Ints) -> tuple[Floats, ...]:
    """Contours, with the points on the curve that TrueType implies between two that are off it."""
    after = np.arange(1, len(points) + 1)
    after[starts[1:] - 1] = starts[:-1]
    implied = np.flatnonzero(points[:, 2] + points[after, 2] == 0)
    points = np.insert(points, implied + 1, (points + points[after])[implied] / 2 + (0, 0, 1), axis=0)
    return tuple(one for one in runs_of(points, starts + np.searchsorted(implied, starts)) if len(one) > 2)


@contextmanager
def _as_input_error(name: str = "") -> Iterator[None]:
    try:
        yield
    except Exception as error:  # fontTools reads lazily, and a damaged table may raise anything
        cause = Message("not-a-font")
        raise InputError(Message("about", source=name, cause=cause) if name else cause) from error
