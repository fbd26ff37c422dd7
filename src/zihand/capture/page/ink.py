"""From a photo of a page to its text alone, with no rule, grid, stain or writing from the other side.

A small network says which pixels are text, and which of those are print. `scripts/build_ink_network.py` trains it.
"""

from importlib.resources import files
from typing import Any, NamedTuple

import cv2
import numpy as np
from scipy.special import expit

from zihand.capture.light import darkness_of, paper_of
from zihand.capture.page.shade import BROADEST, SIZE, shade_of
from zihand.capture.page.survey import TEXT, Survey
from zihand.numeric import Bitmap, Floats
from zihand.parallel import once, parallel_map
from zihand.recognition.runtime import session_of

AROUND = 4  # character sizes kept around the text that the detector saw, as it misses some
MOST_PIXELS = 7_000_000  # at the network's scale, which is A4 full of characters 4 mm high
MOST_FINE = 24_000_000  # and at the finer scale at which characters are cut out
FINE_SIZES = 60, 240  # pixels across a character there
TILE, OVERLAP = 640, 64  # rows that the network is shown at once, and more on each side
LEVEL = 1.0  # degrees within which a page is left as it lies, since turning it blurs it
VIVID = 0.45  # the tint of a pen, for its depth, from which its strokes can be told by colour even in a poor JPEG
GREY = 0.4, 0.75  # the share of that tint below which ink is not the pen's, and above which it is
GATE = 2.0  # how many times its chance of being text a pixel's darkness may be


class Page(NamedTuple):
    """Pictures of one page, level and at the scale at which characters are `SIZE` across."""

    light: Floats  # in grey and evenly lit: 1 on paper
    cover: Floats  # the chance that each pixel is text
    printed: Floats  # and that such text is print
    lines: Floats  # the detector's map
    seen: Floats  # 1 where the photo reaches
    fine: Floats  # the ink's darkness, about 1 in a stroke, at the photo's own scale if that suits

    @property
    def zoom(self) -> float:
        return max(self.fine.shape) / max(self.cover.shape)

    def turned(self, quarters: int) -> Page:
        """Anticlockwise. The fine picture is large, and is not copied."""
        *small, fine = (np.rot90(one, quarters) for one in self)
        return Page._make([*map(np.ascontiguousarray, small), fine])


def page_of(photo: Bitmap, survey: Survey) -> Page:
    """`photo` is RGB."""
    photo = cv2.bitwise_not(photo) if survey.is_negative else photo
    matrix, size = _framing(photo, survey)
    lines = _warped(survey.text, matrix @ np.diag([*np.divide(photo.shape[1::-1], survey.text.shape[::-1]), 1]), size)
    small = _warped(photo, matrix, size)
    shade = shade_of(small)
    grey = shade.mean(2)
    level = max(float(np.percentile(grey[lines > TEXT * lines.max()], 97)), 0.08)
    cover, printed = _text_in(shade / level)
    seen = cv2.warpAffine(np.ones(photo.shape[:2], np.uint8), matrix, size, flags=cv2.INTER_NEAREST)
    cover *= seen * _in_pens_colour(shade, cover)
    fine = _fine(_warped(_pen_grey(photo, shade, cover), *_fine_framing(matrix, size, survey)), cover)
    return Page(np.clip(1 - 0.8 * grey / level, 0, 1), cover, printed, lines, seen, fine)


def _framing(photo: Bitmap, survey: Survey) -> tuple[Floats, tuple[int, int]]:
    """The map from the photo to the page, and the page's width and height."""
    turn = cv2.getRotationMatrix2D((0, 0), survey.angle * (abs(survey.angle) > LEVEL), 1)[:, :2]
    extent = np.array(photo.shape[1::-1])
    text = np.argwhere(survey.text > TEXT)[:, ::-1] * (extent / survey.text.shape[::-1]) @ turn.T
    corners = np.array([(0, 0), (0, 1), (1, 0), (1, 1)]) * extent @ turn.T
    low = np.maximum(text.min(0) - AROUND * survey.size, corners.min(0) - survey.size / 4)
    high = np.minimum(text.max(0) + AROUND * survey.size, corners.max(0) + survey.size / 4)
    scale = min(SIZE / survey.size, np.sqrt(MOST_PIXELS / np.prod(high - low)))
    width, height = (16 * int(np.ceil(side * scale / 16)) for side in high - low)
    return scale * np.column_stack([turn, -low]), (width, height)


def _fine_framing(matrix: Floats, size: tuple[int, int], survey: Survey) -> tuple[Floats, tuple[int, int]]:
    """The same for the fine picture. It is a power of two times the photo, so that a copy is cut to like sizes."""
    scale = float(np.hypot(*matrix[0, :2]))
    least, most = np.log2(np.divide(FINE_SIZES, survey.size))
    most = min(most, np.log2(scale * np.sqrt(MOST_FINE / np.prod(size))))
    zoom = 2 ** min(max(np.ceil(least), 0), np.floor(most)) / scale
    matrix = zoom * matrix
    return np.column_stack([matrix[:, :2], np.rint(matrix[:, 2])]), (round(zoom * size[0]), round(zoom * size[1]))


def _warped[Picture: (Bitmap, Floats)](picture: Picture, matrix: Floats, size: tuple[int, int]) -> Picture:
    """`matrix` maps the corners of pixels, and not their middles, so that all scales agree."""
    scale = float(np.hypot(*matrix[0, :2]))
    if scale < 0.8:
        picture = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        matrix = matrix / (scale, scale, 1)
    matrix = np.column_stack([matrix[:, :2], matrix @ (0.5, 0.5, 1) - 0.5])
    return cv2.warpAffine(picture, matrix, size, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)


def _text_in(shade: Floats) -> Floats:
    """The network's two maps."""

    def tile(top: int) -> Floats:
        start = max(top - OVERLAP, 0)
        planes = np.ascontiguousarray(shade[start : top + TILE + OVERLAP].transpose(2, 0, 1)[None], np.float32)
        return expit(_network().run(None, {"shade": planes})[0][0, :, top - start : top - start + TILE])

    return np.concatenate(list(parallel_map(tile, range(0, len(shade), TILE), 1)), axis=1)


def _in_pens_colour(shade: Floats, cover: Floats) -> Floats:
    """0 on what is grey among the strokes of a vivid pen, as a form's printed guides are; and elsewhere 1."""
    density = -np.log(1 - np.clip(shade, 0, 0.9))
    depth = density.mean(2)
    tint = density - depth[..., None]

    def around(values: Floats, side: float) -> Floats:
        return cv2.blur(cv2.blur(values, (round(side),) * 2), (round(side),) * 2)

    pen = around(tint * cover[..., None], 1.5 * SIZE) / (around(depth * cover, 1.5 * SIZE)[..., None] + 1e-5)
    vividness = np.linalg.norm(pen, axis=2)
    if not (vividness[cover > 0.5] > VIVID).any():
        return np.ones_like(cover)
    share = (around(tint, 3) * pen).sum(2) / (around(depth, 3) * vividness**2 + 1e-6)
    return np.where(vividness > VIVID, np.clip((share - GREY[0]) / np.ptp(GREY), 0, 1), 1)


def _pen_grey(photo: Bitmap, shade: Floats, cover: Floats) -> Bitmap:
    """The photo in the primaries that the pen absorbs most."""
    weights = np.maximum(shade[cover > 0.5].sum(0), 1e-3) ** 2
    return cv2.transform(photo, (weights / weights.sum())[None])


def _fine(grey: Bitmap, cover: Floats) -> Floats:
    """The photo's own darkness, which has the detail, wherever the network sees text. Each pen counts as black."""
    darkness = darkness_of(grey, paper_of(grey, BROADEST * SIZE * len(grey) / len(cover)))
    coarse = cv2.resize(darkness, cover.shape[::-1], interpolation=cv2.INTER_AREA)
    near = [cv2.blur(cv2.blur(one, (SIZE // 3,) * 2), (SIZE // 3,) * 2) for one in (coarse * cover**3, cover**4)]
    level = np.maximum((near[0] + 1e-4) / (near[1] + 2e-4), 0.05)
    darkness /= cv2.resize(level, grey.shape[::-1])
    return np.clip(darkness, 0, GATE * cv2.resize(cover, grey.shape[::-1]), out=darkness)


@once
def _network() -> Any:
    return session_of(files(__package__).joinpath("data/ink.onnx").read_bytes())
