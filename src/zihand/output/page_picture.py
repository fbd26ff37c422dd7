"""A picture of a page as it was read: each cut in the colour of what became of it, with its label above it."""

import numpy as np
from PIL import Image, ImageDraw

from zihand.formats.images import png
from zihand.formats.page_record import Outcome, PageRecord
from zihand.messages import Message
from zihand.output.captions import TEXT, draw_plain, draw_text

# Neighbours take turns at two shades, so that a stroke given to the wrong one shows.
COLOURS: dict[Outcome, tuple[tuple[int, int, int], ...]] = {
    "taken": ((0, 60, 190), (0, 135, 115)),
    "aside": ((235, 120, 0), (200, 90, 0)),
    "missed": ((215, 0, 60), (215, 0, 60)),
    "printed": ((150, 110, 190), (150, 110, 190)),
}
LEGEND = {"taken": "legend-taken", "aside": "legend-aside", "missed": "legend-missed", "printed": "legend-printed"}
ZOOM, FADED = 1.5, 0.45  # of the page; and the share of its darkness that is left to ink that is in no cut
LABEL, HEAD, NARROWEST = 17, 48, 720  # pixels
CLEAR = 17  # of the page's pixels from a character's middle to its label, or 一 with its label would be 二
PALETTE = 64  # colours, which make the file a third of the size


def page_picture(record: PageRecord) -> bytes:
    """A PNG."""
    darkness = 1 - record.picture.astype(np.float32) / 255
    page = np.repeat(255 - 255 * FADED * darkness[..., None], 3, axis=2)
    for number, (_, outcome, left, top, mask) in enumerate(record.found):
        window = np.s_[max(top, 0) : top + len(mask), max(left, 0) : left + mask.shape[1]]
        rows, columns = darkness[window].shape
        own = mask[max(-top, 0) :, max(-left, 0) :][:rows, :columns]
        cover = np.minimum(2 * darkness[window][own], 1)[:, None]
        page[window][own] = 255 - cover * np.subtract(255, COLOURS[outcome][number % 2])
    size = round(ZOOM * page.shape[1]), round(ZOOM * len(page))
    picture = Image.new("RGB", (max(size[0], NARROWEST), size[1] + HEAD), "white")
    picture.paste(Image.fromarray(page.astype(np.uint8)).resize(size, Image.Resampling.BILINEAR), (0, HEAD))
    pen = ImageDraw.Draw(picture)
    for char, outcome, left, top, mask in record.found:
        if char and outcome != "printed":
            above = min(top + 4, top + len(mask) / 2 - CLEAR)
            x, y = ZOOM * (left + mask.shape[1] / 2) - LABEL / 2, HEAD + ZOOM * above - LABEL
            draw_plain(pen, char, x, y, LABEL, (40, 40, 40))
    for column, (outcome, colours) in enumerate(COLOURS.items()):
        words = Message(LEGEND[outcome], count=record.tally(outcome)).worded()
        draw_text(pen, words, TEXT + column * NARROWEST // len(COLOURS), (HEAD - TEXT) / 2, colours[0])
    return png(picture.quantize(PALETTE, Image.Quantize.FASTOCTREE), report=True, quick=True)
