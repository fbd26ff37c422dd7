"""A picture of samples, such as those that were set aside, each beside the character that it was meant to be."""

import textwrap
from collections.abc import Sequence

from PIL import Image, ImageDraw

from zihand.formats.entries import Entry
from zihand.formats.images import png
from zihand.ink.picture import picture_of
from zihand.messages import Message, users_language
from zihand.output.captions import TEXT, draw_plain, draw_text

TILE, PLAIN, COLUMNS, MARGIN = 130, 56, 4, 24
WIDTH = TILE + 220
NOTE = {"en": 20, "zh": 8}  # characters in a line of a note
MOST_SHOWN = 400


def doubtful_picture(entries: Sequence[Entry]) -> bytes:
    """A PNG. Tiles are numbered in the order given."""
    title = Message("picture-doubtful", count=len(entries))
    return samples_picture(title, entries, [entry.doubt for entry in entries if entry.doubt])


def samples_picture(title: Message, entries: Sequence[Entry], notes: Sequence[Message]) -> bytes:
    """A PNG of the first `MOST_SHOWN`, each with its number, its id and a note."""
    shown = entries[:MOST_SHOWN]
    rows, pitch = -(-len(shown) // COLUMNS), TILE + MARGIN
    page = Image.new("L", (MARGIN + COLUMNS * WIDTH, 2 * MARGIN + 2 * TEXT + rows * pitch), 255)
    pen, first = ImageDraw.Draw(page), Message("picture-first", count=MOST_SHOWN)
    draw_text(pen, " ".join(one.worded() for one in (title, first)[: 1 + (len(entries) > MOST_SHOWN)]), MARGIN, MARGIN)
    for number, entry in enumerate(shown):
        x, y = MARGIN + number % COLUMNS * WIDTH, 2 * MARGIN + 2 * TEXT + number // COLUMNS * pitch
        page.paste(Image.fromarray(picture_of(entry.sample)).resize((TILE, TILE), Image.Resampling.LANCZOS), (x, y))
        pen.rectangle((x, y, x + TILE, y + TILE), outline=180)
        draw_plain(pen, entry.char, x + TILE + 10, y, PLAIN)
        draw_text(pen, f"{number + 1}. U+{ord(entry.char):04X}", x + TILE + PLAIN + 20, y + 4)
        draw_text(pen, f"id {entry.id}", x + TILE + PLAIN + 20, y + TEXT + 10)
        for row, line in enumerate(textwrap.wrap(notes[number].worded(), NOTE[users_language()])):
            draw_text(pen, line, x + TILE + 10, y + PLAIN + 8 + row * (TEXT + 6))
    return png(page, report=True)
