"""Image files of one character each."""

import warnings
from io import BytesIO

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from zihand.errors import InputError
from zihand.numeric import Bitmap

FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".webp": "WEBP", ".bmp": "BMP", ".gif": "GIF"}
FORMATS |= {".tif": "TIFF", ".tiff": "TIFF"}
MOST_PIXELS = 64_000_000
KEPT_SIDE = 512  # more pixels than this add nothing to one character


def read_image(data: bytes) -> Bitmap:
    """The picture as it is shown, in grey: upright, on paper where it is transparent, and no larger than needed."""
    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(BytesIO(data), formats=sorted(set(FORMATS.values())))
        if image.width * image.height > MOST_PIXELS:
            raise Image.DecompressionBombError
        grey = _grey(ImageOps.exif_transpose(image))
    except Image.DecompressionBombError as error:
        raise InputError(f"it has more than {MOST_PIXELS:,} pixels") from error
    except UnidentifiedImageError as error:
        raise InputError("it is not an image") from error
    except (OSError, ValueError, SyntaxError) as error:
        raise InputError(f"the image is damaged ({error})") from error
    grey.thumbnail((KEPT_SIDE, KEPT_SIDE), Image.Resampling.BOX)
    return np.asarray(grey)


def _grey(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):
        return Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if not image.has_transparency_data:
        return image.convert("L")
    grey, alpha = image.convert("RGBA").convert("LA").split()
    shown = np.asarray(grey)[np.asarray(alpha) > 127]
    white_ink = shown.size > 0 and shown.min() > 200
    return Image.composite(grey, Image.new("L", image.size, 0 if white_ink else 255), alpha)
