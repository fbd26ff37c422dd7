"""Words in the pictures that report to the user. Pillow's own font has no hanzi, so those are drawn from strokes."""

import numpy as np
from PIL import ImageDraw, ImageFont

from zihand.characters.shapes import plain_strokes

TEXT = 18  # pixels high

Colour = int | tuple[int, int, int]


def draw_text(pen: ImageDraw.ImageDraw, text: str, x: float, y: float, colour: Colour = 60) -> None:
    font = ImageFont.load_default(TEXT)
    for char in text:
        if char.isascii():
            pen.text((x, y), char, colour, font)
        else:
            draw_plain(pen, char, x, y - 2, TEXT + 6, colour)
        x += font.getlength(char) if char.isascii() else TEXT + 6


def draw_plain(pen: ImageDraw.ImageDraw, char: str, x: float, y: float, side: int, colour: Colour = 0) -> None:
    for stroke in plain_strokes(char):
        pen.line(np.ravel(stroke * side + (x, y)).tolist(), colour, round(side / 20), "curve")
