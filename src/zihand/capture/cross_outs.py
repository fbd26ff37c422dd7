"""Whether a character is crossed out, which a recognizer reads past as readily as a person does.

A small network sees the ink beside the character's printed strokes, and so can tell a line from a stroke of 目 and a
ring from the frame of 国. `scripts/build_cross_outs.py` fits it, on open fonts and the reference strokes.
"""

from collections.abc import Sequence
from importlib.resources import files
from typing import Any

import cv2
import numpy as np

from zihand.characters.shapes import plain_strokes
from zihand.characters.symbols import plain_form
from zihand.ink.field import Field
from zihand.ink.square import cover_squared
from zihand.numeric import Floats
from zihand.parallel import once
from zihand.recognition.runtime import session_of

NETWORK = "data/cross_outs.onnx"
SIDE = 64
STRETCH = 1.6  # the most by which print is made wider or narrower to lie on the ink; 一 has no height to match
SHIFT = 4  # binary places of the points that OpenCV draws through
CROSSES = "*×"  # marks that are written as a cross-out is
JOGS = (-2, -1), (1, -2), (2, 1), (-1, 2)  # pixels; it looks from each, since its strides make one look noisy
LEAST = -0.5  # their mean log odds: lower finds more, and loses more good writing. The script sets 0 for a single look
READ_THROUGH = 2.5  # the odds that count where there is other reason to doubt a cross-out
ABOVE_USUAL, FEWEST = 9.0, 30  # the odds above a hand's median that count; and the samples that give one


def is_crossed_out(ink: Field, char: str, least: float = LEAST) -> bool:
    """Whether lines, a scribble or a ring lie on the ink that are no strokes of the character."""
    return cross_out_odds(ink, char) > least


def least_among(odds: Sequence[float]) -> float:
    """The odds that count among one hand's separate pictures. Some hands' joins all look a little like cross-outs."""
    return float(np.clip(np.median(odds) + ABOVE_USUAL, LEAST, READ_THROUGH)) if len(odds) >= FEWEST else LEAST


def cross_out_odds(ink: Field, char: str) -> float:
    """The logarithm."""
    if plain_form(char) in CROSSES or not (char.isalnum() or plain_strokes(char)):
        return -np.inf  # a sign of unknown shape may well be a cross or a ring
    pictures = pictures_of(ink, char)[None]
    odds = [_network().run(None, {"pictures": np.roll(pictures, jog, (2, 3))})[0] for jog in JOGS]
    return float(np.mean(odds))


def pictures_of(ink: Field, char: str) -> Floats:
    """The ink, and the printed strokes with the same middle and spread. The second is blank if there are none."""
    written, printed = cover_squared(np.clip(ink.values + 0.5, 0, 1), SIDE), np.zeros((SIDE, SIDE), np.uint8)
    if strokes := plain_strokes(char):
        lines = [SIDE * (0.15 + 0.7 * stroke) for stroke in strokes]  # tails run out of the em
        _draw(printed, lines)
        (middle, spread), (own_middle, own_spread) = _moments(written), _moments(printed)
        scale = np.hypot(*spread) / np.hypot(*own_spread)
        scales = np.clip(spread / own_spread, scale / STRETCH, scale * STRETCH)
        printed[:] = 0
        _draw(printed, [(line - own_middle) * scales + middle for line in lines])
    return np.stack([written, printed / 255], dtype=np.float32)


def _draw(picture: Any, lines: list[Floats]) -> None:
    points = [np.rint(line * 2**SHIFT).astype(np.int32) for line in lines]
    cv2.polylines(picture, points, False, 255, 2, cv2.LINE_AA, SHIFT)


def _moments(picture: Any) -> tuple[Floats, Floats]:
    moments = cv2.moments(picture)
    middle, variance = np.array([[moments["m10"], moments["m01"]], [moments["mu20"], moments["mu02"]]]) / moments["m00"]
    return middle, np.sqrt(variance + 0.1)


@once
def _network() -> Any:
    return session_of(files(__package__).joinpath(NETWORK).read_bytes())
