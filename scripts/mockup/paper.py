"""Paper with pictures of characters inked onto it. A page is RGB floats, with `SCALE` pixels to a millimetre."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
import pypdfium2
from numpy.random import Generator
from numpy.typing import ArrayLike
from PIL import Image, ImageDraw, ImageFont

from mockup.crossing import crossed_out as crossed_out
from zihand.capture.sheet import layout
from zihand.numeric import Bitmap, Floats

SCALE = 10  # pixels to a millimetre
PENS = {"black": (25, 25, 30), "blue": (30, 50, 160), "red": (200, 40, 50), "pencil": (125, 125, 130)}
PAPERS = "plain", "ruled", "squared", "dotted", "manuscript"
RULINGS = (150, 175, 220), (215, 130, 130), (70, 70, 70)


def printed_page(pdf: Path, number: int = 0, two_tone: bool = False) -> tuple[Floats, Floats]:
    """A page of a PDF as paper, and where the sheet's printed area starts on it, in millimetres."""
    page = pypdfium2.PdfDocument(pdf)[number]
    grey = np.asarray(page.render(SCALE * 25.4 / 72, grayscale=True).to_pil())
    grey = np.where(grey > 150, 255, 0) if two_tone else grey
    origin = (np.array(page.get_size()) * 25.4 / 72 - (layout.WIDTH, layout.HEIGHT)) / 2
    return np.repeat(20 + grey[..., None].astype(np.float32) * (230 / 255), 3, 2), origin


def cover_of(image: Bitmap) -> Floats:
    """How much of each pixel a dark-on-light picture inks."""
    return np.clip((255.0 - image) / (255 - np.percentile(image[image < 200], 25)), 0, 1).astype(np.float32)


def put(page: Floats, cover: Floats, centre: Floats, width: float, pen: str = "black") -> None:
    """Ink a picture onto the page, with its centre and width in millimetres."""
    scale = width * SCALE / cover.shape[1]
    cover = cv2.resize(cover, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR)
    top, left = round(centre[1] * SCALE - cover.shape[0] / 2), round(centre[0] * SCALE - cover.shape[1] / 2)
    window = np.s_[top : top + cover.shape[0], left : left + cover.shape[1]]
    page[window] *= 1 - cover[..., None] * (1 - np.divide(PENS[pen], 255))


def fill(
    page: Floats, origin: Floats, index: int, image: Bitmap, pen: str = "black", shift: ArrayLike = 0, size: float = 1
) -> None:
    """Write in a sheet's cell. `size` is the picture's, in cells."""
    x, y, side, _ = layout.cell(index)
    put(page, cover_of(image), origin + (x, y) + side / 2 + np.asarray(shift), side * size, pen)


def cross_out(
    page: Floats, origin: Floats, index: int, image: Bitmap, rng: Generator, kind: str, pen: str = "black"
) -> None:
    """Write in a cell, and cross it out with lines that may run beyond it."""
    padded = np.pad(image, [(side // 4,) * 2 for side in image.shape], constant_values=255)
    fill(page, origin, index, crossed_out(padded, rng, kind), pen, size=padded.shape[1] / image.shape[1])


def shrunk(page: Floats, share: float) -> Floats:
    """The page as a printer's "fit to paper" leaves it."""
    matrix = cv2.getRotationMatrix2D((page.shape[1] / 2, page.shape[0] / 2), 0, share)
    return cv2.warpAffine(page, matrix, page.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)


def lose_corner(page: Floats, origin: Floats, corner: int) -> None:
    """Tear off a corner, with its mark."""
    centre = (origin + list(layout.TAG_CORNERS.values())[corner][corner]) * SCALE
    cv2.circle(page, centre.astype(int).tolist(), 15 * SCALE, (70, 55, 45), cv2.FILLED)


def written_page(
    images: Sequence[Bitmap],
    rng: Generator,
    size: float = 9,
    gap: float = 0.12,
    vertical: bool = False,
    paper: str = "plain",
    pen: str = "black",
) -> tuple[Floats, int]:
    """A4 with characters `size` mm across, in rows or in columns from the right. Returns it and how many fitted.

    paper: one of `PAPERS`. gap: between characters, in their sizes; about 0 makes them touch.
    """
    length, breadth = (297.0, 210.0) if vertical else (210.0, 297.0)
    has_cells, is_ruled = paper in ("squared", "manuscript"), paper in ("ruled", "dotted")
    cell, pitch = size * 1.35, size * {"squared": 1.35, "manuscript": 1.75}.get(paper, 1.5)
    page = _ruled(paper, length, breadth, cell, pitch, RULINGS[rng.integers(3)])
    page = np.ascontiguousarray(np.rot90(page, -vertical))
    boxes = [cv2.boundingRect((image < 170).astype(np.uint8)) for image in images]
    scale, along, across = (
        size / np.median([max(box[2:]) for box in boxes]),
        15.0,
        15 + (cell if has_cells else pitch) / 2,
    )
    for number, (image, (x, y, width, height)) in enumerate(zip(images, boxes, strict=True)):
        room = (height if vertical else width) * scale + size * (gap * rng.uniform(0.3, 1.7) + rng.normal(0, 0.08))
        room = cell if has_cells else max(room, size * 0.45)
        if along + room > length - 15:
            along, across = 15.0, across + pitch
        if across + pitch / 2 > breadth - 15:
            return page, number
        middle = np.array([along + room / 2, across + rng.normal(0, 0.05 * size) + 0.12 * size * is_ruled])
        middle = np.array([210 - middle[1], middle[0]]) if vertical else middle
        cover = cover_of(np.pad(image, 3, constant_values=255)[y : y + height + 6, x : x + width + 6])
        put(page, cover, middle, cover.shape[1] * scale, pen)
        along += room
    return page, len(images)


def _ruled(paper: str, length: float, breadth: float, cell: float, pitch: float, colour: tuple[int, ...]) -> Floats:
    """A blank page whose lines run across it."""
    page = np.full((round(breadth * SCALE), round(length * SCALE), 3), 245, np.float32)

    def rule(*ends: tuple[float, float]) -> None:
        cv2.line(page, *np.multiply(ends, SCALE).astype(int).tolist(), colour, 2)

    for y in np.arange(15, breadth - 14, pitch).tolist() * (paper != "plain"):
        for x in np.arange(15, length - 15, 1.2).tolist() if paper == "dotted" else [15]:
            rule((x, y), (x + 0.5 if paper == "dotted" else length - 15, y))
        if paper in ("squared", "manuscript") and y + cell < breadth - 14:
            rule((15, y + cell), (length - 15, y + cell))
            for x in np.arange(15, length - 14, cell).tolist():
                rule((x, y), (x, y + cell))
    return page


def typed(page: Floats, text: str, font: Path, corner: ArrayLike, size: float, pen: str = "black") -> None:
    """Print a line, whose top left corner and size are in millimetres."""
    mask = Image.new("L", page.shape[1::-1])
    ImageDraw.Draw(mask).text(tuple(np.multiply(corner, SCALE)), text, 255, ImageFont.truetype(font, size * SCALE))
    rows = slice(*(mask.getbbox() or (0,) * 4)[1::2])
    page[rows] *= 1 - np.asarray(mask)[rows, :, None] / 255 * (1 - np.divide(PENS[pen], 255))


def rubbed(page: Floats, rng: Generator) -> Floats:
    """As a rubbing from a pitted stone: light on dark."""
    pits = cv2.resize(rng.standard_normal(np.array(page.shape[:2]) // 5, np.float32), page.shape[1::-1])
    light = np.maximum(1 - page.mean(2) / 245, np.clip(2 * pits - 4.4, 0, 0.8))
    return (35 + 5 * pits + 180 * light)[..., None] * np.array([1, 0.97, 0.9], np.float32)


def part_of(page: Floats, corner: ArrayLike, size: ArrayLike) -> Floats:
    """What a close-up shows, given in millimetres."""
    (left, top), (width, height) = (np.rint(np.multiply(pair, SCALE)).astype(int) for pair in (corner, size))
    return page[top : top + height, left : left + width]
