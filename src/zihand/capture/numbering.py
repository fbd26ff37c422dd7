"""Is `1.jpg` the digit, or the first of some scans? Much passes the check as a 1, so the picture must say."""

import string
from pathlib import PurePath
from typing import cast

import cv2
import numpy as np

from zihand.capture.check import MOST_EDGES
from zihand.characters.charsets import is_hanzi
from zihand.errors import InputError
from zihand.ink.clean import clean_ink, pen_radius
from zihand.ink.curves import box
from zihand.ink.field import march
from zihand.ink.sample import Sample
from zihand.numeric import Bitmap, Floats
from zihand.recognition.evidence import Evidence

SERIAL = string.digits + string.ascii_letters + "一二三四五六七八九十上中下甲乙丙丁①②③④⑤⑥⑦⑧⑨"
SMALLEST_PAGE, LONGEST_PAGE = 200, 2.3  # pixels on its shorter side; and times that this goes into the longer
EXTENT = 256  # pixels across the ink, at which a page's characters stay apart
SPECK = 0.02  # of the picture's side
HAIRLINE = 70  # widths of its line from which ink that spans half the picture is a rule, a fold or the paper's edge
SOLID = 0.13  # of its extent: the depth from which it is no stroke, but a sheet of paper on a dark desk
RIM = 0.1  # the share of the picture's rim from which what is dark is a desk or a shadow
HANZI = 5.0  # how much more evidence a hanzi must have than the digit that the file is named for


def may_be_a_number(label: str, source: str) -> bool:
    """Whether the label is the file's name, and one that people number their files by. `U+0031.png` is the digit."""
    name = PurePath(source).name
    return label in SERIAL and name.startswith(label) and not name.lower().startswith(("u+", "uni"))


def is_one_figure(sample: Sample) -> bool:
    """Whether an image holds a few strokes of a pen: not a page, nor bare paper with its folds and shadows."""
    try:
        ink = clean_ink(sample, EXTENT)
    except InputError:
        return False
    size, shape = box(ink.edge())[1], _shape(sample)
    is_hairline = size.max() > 0.5 and 2 * HAIRLINE * pen_radius(ink.values > 0) < EXTENT
    if is_hairline or size.max() < SPECK or len(march(ink.values)[1]) > MOST_EDGES:
        return False
    is_cut_close = shape.min() < np.maximum(SMALLEST_PAGE, shape.max() / LONGEST_PAGE)  # its ink may reach the rim
    is_solid = cv2.distanceTransform((ink.values > 0).view(np.uint8), cv2.DIST_L2, 3).max() > SOLID * EXTENT
    return bool(is_cut_close or (not is_solid and _inked_rim(sample) < RIM and not is_banded(sample)))


def is_banded(sample: Sample) -> bool:
    """Whether all that is dark in an image is a band from edge to edge, such as the shadow of an arm."""
    try:
        spans = box(clean_ink(sample, EXTENT).edge())[1] * sample.frame.side / _shape(sample)
    except InputError:
        return False
    return bool(spans.max() > 0.95 and spans.min() < 0.5)


def _shape(sample: Sample) -> Floats:
    return np.array(cast(Bitmap, sample.ink).shape[::-1], float)


def _inked_rim(sample: Sample) -> float:
    """The share of the rim that has the ink's shade, which is the rarer one."""
    light = cv2.threshold(sample.ink, 0, 1, cv2.THRESH_OTSU)[1]
    share = np.concatenate([light[0], light[-1], light[:, 0], light[:, -1]]).mean()
    return float(share if light.mean() < 0.5 else 1 - share)


def is_a_hanzi_instead(sample: Sample, label: str) -> bool:
    """Whether an image that is named for a digit plainly shows a hanzi."""
    if label not in string.digits:
        return False
    evidence = Evidence(sample)
    chars, scores = evidence.ranking(careful=True)
    return is_hanzi(chars[0]) and scores[0] - evidence.scores([label], careful=True)[0] > HANZI
