"""A picture of samples, such as those that were set aside, each beside the character that it was meant to be."""

import textwrap
from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from zihand.characters.shapes import plain_strokes
from zihand.formats.entries import Entry
from zihand.formats.images import png
from zihand.ink.picture import picture_of

TILE, PLAIN, TEXT, COLUMNS, MARGIN = 130, 56, 18, 4, 24
WIDTH = TILE + 220
MOST_SHOWN = 400


def doubtful_picture(entries: Sequence[Entry]) -> bytes:
    """A PNG. Tiles are numbered in the order given."""
    title = f"{len(entries)} set aside, each beside its label. Write them again; or, if one is right, use --accept."
    return samples_picture(title, entries, [entry.doubt or "" for entry in entries])


def samples_picture(title: str, entries: Sequence[Entry], notes: Sequence[str]) -> bytes:
    """A PNG of the first `MOST_SHOWN`, each with its number, its id and a note."""
    shown = entries[:MOST_SHOWN]
    rows, pitch = -(-len(shown) // COLUMNS), TILE + MARGIN
    page = Image.new("L", (MARGIN + COLUMNS * WIDTH, 2 * MARGIN + 2 * TEXT + rows * pitch), 255)
    pen = ImageDraw.Draw(page)
    _write(pen, title + f" These are the first {MOST_SHOWN}." * (len(entries) > MOST_SHOWN), MARGIN, MARGIN)
    for number, entry in enumerate(shown):
        x, y = MARGIN + number % COLUMNS * WIDTH, 2 * MARGIN + 2 * TEXT + number // COLUMNS * pitch
        page.paste(Image.fromarray(picture_of(entry.sample)).resize((TILE, TILE), Image.Resampling.LANCZOS), (x, y))
        pen.rectangle((x, y, x + TILE, y + TILE), outline=180)
        _plain(pen, entry.char, x + TILE + 10, y, PLAIN)
        _write(pen, f"{number + 1}. U+{ord(entry.char):04X}", x + TILE + PLAIN + 20, y + 4)
        _write(pen, f"id {entry.id}", x + TILE + PLAIN + 20, y + TEXT + 10)
        for row, line in enumerate(textwrap.wrap(notes[number], 20)):
            _write(pen, line, x + TILE + 10, y + PLAIN + 8 + row * (TEXT + 6))
    return png(page, report=True)


def _write(pen: ImageDraw.ImageDraw, text: str, x: float, y: float) -> None:
    """English, which may end in one character that Pillow's font lacks."""
    font, english = ImageFont.load_default(TEXT), text if text.isascii() else text[:-1]
    pen.text((x, y), english, 60, font)
    if english != text:
        _plain(pen, text[-1], x + font.getlength(english), y - 4, TEXT + 10)


def _plain(pen: ImageDraw.ImageDraw, char: str, x: float, y: float, side: int) -> None:
    for stroke in plain_strokes(char):
        pen.line(np.ravel(stroke * side + (x, y)).tolist(), 0, round(side / 20), "curve")
