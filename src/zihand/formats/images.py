"""Image files and PDFs, as they are shown: upright, on paper where they are transparent, and no larger than needed."""

import math
import re
import threading
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from io import BytesIO
from typing import Any

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError
from pillow_heif import register_heif_opener

from zihand.errors import InputError
from zihand.formats.signature import PNG, PNG_NOTE, made, signed
from zihand.messages import Message
from zihand.numeric import Bitmap

FORMATS = {  # Pillow's name for what phones, cameras, scanners and browsers save
    ".png": "PNG",
    **dict.fromkeys((".jpg", ".jpeg", ".jpe", ".jfif"), "JPEG"),
    ".webp": "WEBP",
    ".avif": "AVIF",
    **dict.fromkeys((".heic", ".heif", ".hif"), "HEIF"),
    ".bmp": "BMP",
    ".gif": "GIF",
    **dict.fromkeys((".tif", ".tiff"), "TIFF"),
    ".jp2": "JPEG2000",
    **dict.fromkeys((".pbm", ".pgm", ".ppm", ".pnm"), "PPM"),
    ".pdf": "PDF",
}
MOST_PIXELS = 210_000_000  # the largest phone cameras have 200 million, and A4 at 1,200 dpi has 140
MOST_PIXELS_OF = dict.fromkeys(("WEBP", "AVIF", "JPEG2000"), 70_000_000)  # their decoders hold several copies
MOST_PAGES = 200
CHARACTER_SIDE, PAGE_SIDE = 512, 4200  # more pixels than these add nothing
ONE_CHARACTER = 700  # pixels on the longer side up to which a picture that is named for a character is just that
PDF_SIDE = 3500  # 300 dpi on A4
STRIP = 256  # rows converted at once, so that a huge image is never in memory twice
OWN_FONT = re.compile(r"(\w{6}\+)?t[0-9a-f]{20}\b")  # of the unseen text under what `zihand write` writes

register_heif_opener(thumbnails=False)
Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS and max(Image.MAX_IMAGE_PIXELS, MOST_PIXELS // 2)  # it allows double
# PDFium allows one call at a time, closing included. The collector may close a reader while its thread has the lock.
_pdfium = threading.RLock()


def read_pages(data: bytes, *, own_too: bool = False) -> Iterator[Image.Image]:
    """Each page, in mode L or RGB and at most `PAGE_SIDE` across. Most files have one.

    The pages of a PDF that zihand wrote are passed over, as where they were merged with scans, unless `own_too`.
    """
    if _is_pdf(data):
        yield from _pdf_pages(data, own_too)
        return
    with _as_input_error():
        image = Image.open(BytesIO(data), formats=sorted(set(FORMATS.values()) - {"PDF"}))
        # In other formats, further frames are a phone's depth maps and previews.
        count = _checked_count(getattr(image, "n_frames", 1) if image.format == "TIFF" else 1)
    for number in range(count):
        with _as_input_error():
            if count > 1:
                image.seek(number)
            page = _shown(image)
        yield page


def as_character(page: Image.Image) -> Bitmap:
    """A picture of one character, in grey."""
    grey = page.convert("L")
    grey.thumbnail((CHARACTER_SIDE, CHARACTER_SIDE), Image.Resampling.BOX)
    return np.asarray(grey)


def png(image: Image.Image, *, report: bool = False, quick: bool = False) -> bytes:
    """The image as a file. A `report`, such as a font's preview, is signed, and so is never read as handwriting."""
    file = BytesIO()
    image.save(file, "PNG", compress_level=2 if quick else 6)
    return signed(file.getvalue()) if report else file.getvalue()


def is_report(data: bytes) -> bool:
    """Whether an image or a PDF is zihand's work and so no handwriting: a preview, written pages, an unused sheet."""
    if not _is_pdf(data):
        return data.startswith(PNG) and PNG_NOTE + b"zihand" in data
    if made(data):
        return True
    import pypdfium2  # few runs need it

    # Another program may have saved it since. A sheet has then perhaps been filled in, but pages are still ours.
    with suppress(pypdfium2.PdfiumError), _pdfium, pypdfium2.PdfDocument(data) as document:
        return 0 < len(document) <= MOST_PAGES and all(map(_is_own, document))
    return False


def _is_pdf(data: bytes) -> bool:
    return b"%PDF-" in data[:1024]


def _is_own(page: Any) -> bool:
    import pypdfium2

    texts = page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_TEXT])
    return any(OWN_FONT.match(text.get_font().get_base_name(errors="replace")) for text in texts)


def _shown(image: Image.Image) -> Image.Image:
    _check_pixels(image.size, MOST_PIXELS_OF.get(image.format or "", MOST_PIXELS))
    share = 0.7 * PAGE_SIDE / max(image.size)
    image.draft(None, (math.ceil(image.width * share), math.ceil(image.height * share)))  # a JPEG decodes smaller
    image.load()
    factor = math.ceil(max(image.size) / PAGE_SIDE)
    paper = 0 if image.has_transparency_data and _has_white_ink(image) else 255
    mode = "L" if Image.getmodebase(image.mode) == "L" else "RGB"
    if factor == 1 and image.mode == mode and not image.has_transparency_data:
        return ImageOps.exif_transpose(image)
    page = Image.new(mode, (math.ceil(image.width / factor), math.ceil(image.height / factor)))
    for top in range(0, image.height, STRIP * factor):
        strip = image.crop((0, top, image.width, min(top + STRIP * factor, image.height)))
        page.paste(_opaque(strip, mode, paper).reduce(factor), (0, top // factor))
    page.getexif().update(image.getexif())
    return ImageOps.exif_transpose(page)


def _has_white_ink(image: Image.Image) -> bool:
    glance = image.resize((min(image.width, 1024), min(image.height, 1024)), Image.Resampling.NEAREST)
    grey, alpha = map(np.asarray, glance.convert("RGBA").convert("LA").split())
    return bool(0 < (alpha > 127).mean() < 0.5 and grey[alpha > 127].min() > 200)


def _opaque(image: Image.Image, mode: str, paper: int) -> Image.Image:
    if image.mode.startswith("I"):
        return Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, (paper,) * 3), image.convert("RGBA"))
    return image.convert(mode)


def _pdf_pages(data: bytes, own_too: bool) -> Iterator[Image.Image]:
    """Each page in RGB, `PDF_SIDE` pixels on its longer side."""
    import pypdfium2  # few runs need it

    try:
        with _pdfium:
            document = pypdfium2.PdfDocument(data)
        try:
            with _pdfium:
                count = _checked_count(len(document))
            for number in range(count):
                with _pdfium, closing(document[number]) as page:
                    image = _rendered(page) if own_too or not _is_own(page) else None
                if image:
                    yield image
        finally:
            with _pdfium:
                document.close()
    except pypdfium2.PdfiumError as error:
        raise InputError(Message("pdf-damaged", cause=error)) from error


def _rendered(page: Any) -> Image.Image:
    import pypdfium2

    for scan in page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]):
        _check_pixels(scan.get_px_size(), MOST_PIXELS)
    with closing(page.render(PDF_SIDE / max(page.get_size()))) as bitmap:
        return bitmap.to_pil().convert("RGB")


def _checked_count(pages: int) -> int:
    if pages > MOST_PAGES:
        raise InputError(Message("file-too-many-pages", most=MOST_PAGES))
    return pages


def _check_pixels(size: tuple[int, int], most: int) -> None:
    if math.prod(size) > most:
        raise InputError(Message("too-many-pixels", most=most))


@contextmanager
def _as_input_error() -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except Image.DecompressionBombError as error:
        raise InputError(Message("too-many-pixels", most=MOST_PIXELS)) from error
    except UnidentifiedImageError as error:
        raise InputError(Message("not-an-image")) from error
    except (OSError, ValueError, SyntaxError, EOFError, TypeError, KeyError, RuntimeError) as error:
        raise InputError(Message("image-damaged", cause=str(error).strip())) from error
