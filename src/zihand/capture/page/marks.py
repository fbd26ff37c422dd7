"""Punctuation, digits and letters in running text. They are small and much alike, so their shapes must agree."""

import string

import cv2
import numpy as np

from zihand.capture.page.cutouts import Cutout
from zihand.characters.charsets import is_hanzi
from zihand.characters.symbols import FULL_WIDTH, plain_form, symbols
from zihand.ink.sample import CELL

CHINESE = "，。、？！：；（）《》“”【】"  # the marks that recognition alone may name, beside hanzi
LATIN = ",.?!:;()"  # and among letters
ALIKE = "01OoIlCcKkPpSsUuVvWwXxZz"  # and the letters and digits that it may name only beside others of their kind
SMALL = 0.55  # of the usual size of the hanzi, which a stop or a comma does not exceed
TINY = 0.3  # and below which a letter is small print, or a piece of something
PIECES = {"，,、。.": (1, 1), "：:；;！!": (2, 2), "?？ij": (2, 2), "《》“”": (1, 2), "（）()": (1, 1)}


def in_context(read: str, before: str, after: str) -> str:
    """The mark that was read, in the width that suits its neighbours; or nothing if the reading cannot be trusted."""
    plain = plain_form(read)
    if plain in string.ascii_letters + string.digits:
        kin = string.digits if plain.isdigit() else string.ascii_letters
        return plain if plain not in ALIKE or any(one and one in kin for one in (before, after)) else ""
    char = in_width(read, before, after)
    return char if char in CHINESE or (char in LATIN and (before + after).isascii() and before.isalnum()) else ""


def in_width(read: str, before: str, after: str) -> str:
    """A mark is wide beside a hanzi, and narrow among letters."""
    plain = plain_form(read)
    wide = chr(ord(plain) + FULL_WIDTH) if plain.isascii() else plain
    if wide not in CHINESE:
        return read
    return wide if is_hanzi(before) or is_hanzi(after) or not (before + after).isascii() else plain


def has_shape(cutout: Cutout, char: str) -> bool:
    """Whether the ink could be the mark. Many write a dot for any stop, and that would make a poor 。or ，."""
    image = np.asarray(cutout.sample.ink)
    ink = (image < 128).view(np.uint8)
    pieces = cv2.connectedComponents(ink)[0] - 1
    usual = 1, len(symbols()[char].strokes) if char in symbols() else 4
    least, most = next((bounds for chars, bounds in PIECES.items() if char in chars), usual)
    if not least <= pieces <= most:
        return False
    size = max(cv2.boundingRect(ink)[2:]) / (cutout.sample.frame.side / CELL)
    if char not in "，,、。.":
        return bool(size > TINY or not char.isalnum())
    moments = cv2.moments(ink, binaryImage=True)
    lean, tall = moments["mu11"], moments["mu02"] - moments["mu20"]
    oblong = np.hypot(2 * lean, tall) / (moments["mu20"] + moments["mu02"] + 1)
    is_ring = len(cv2.findContours(ink, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]) > 1
    falls_right = lean > 0 and 2 * lean > tall
    fits = {"。": is_ring, ".": oblong < 0.6 and not is_ring, "、": oblong > 0.4 and falls_right}
    return bool(fits.get(char, oblong > 0.4 and not falls_right and not is_ring) and size < SMALL)
