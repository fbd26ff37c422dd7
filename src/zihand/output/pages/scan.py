"""What a desk scanner does to a page: it lies a little askew, the light is uneven, and the sensor blurs and hisses."""

import cv2
import numpy as np

from zihand.numeric import Bitmap, Floats
from zihand.output.pages.page import Caption, Page
from zihand.output.pages.paper import Paper
from zihand.output.pages.raster import Raster

SKEW = 0.25, 0.7  # degrees, either way
TINT = np.array([0.965, 0.955, 0.93], np.float32)
BLUR, HISS, MOTTLE, UNEVEN = 0.55, 0.009, 0.005, 0.009  # pixels; and shares of the light
SHADOW, SHADOW_REACH = 0.1, 0.012  # along one edge: its depth, and its breadth as a share of the page's


def scanned(page: Page, raster: Raster, paper: Paper, rng: np.random.Generator) -> tuple[Bitmap, Page]:
    """The picture, and a page with no glyphs whose captions lie where its words now are."""
    pixels = raster.draw(page)
    (height, width), degrees = pixels.shape[:2], rng.uniform(*SKEW) * rng.choice([-1, 1])
    turn = cv2.getRotationMatrix2D((width / 2, height / 2), degrees, 1)
    pixels = cv2.warpAffine(pixels, turn, (width, height), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)

    def waves(across: int) -> Floats:
        coarse = rng.standard_normal((max(across * height // width, 2), across), np.float32)
        return cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC)

    edge = 1 - SHADOW * np.exp(-np.linspace(0, 1, width, dtype=np.float32) / SHADOW_REACH)
    light = (1 + UNEVEN * waves(3) + MOTTLE * waves(150) + HISS * waves(width * 2 // 3 + 1)) * edge[
        :: rng.choice([-1, 1])
    ]
    lit = cv2.convertScaleAbs(cv2.GaussianBlur(pixels, (0, 0), BLUR) * light[..., None] * TINT)
    turn[:, 2] *= paper.width / width
    captions = [Caption(text, turn @ (*start, 1), turn @ (*stop, 1)) for text, start, stop in page.captions]
    return lit, Page([], captions)
