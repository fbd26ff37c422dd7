"""PP-OCR's networks, which find lines of text and read them. They have seen real handwriting, and our MQDF has not."""

from collections.abc import Sequence
from importlib.metadata import distribution
from typing import Any

import cv2
import numpy as np

from zihand.ink.curves import box
from zihand.ink.field import Field, draw
from zihand.ink.traces import Trace, in_unit_box
from zihand.numeric import Bitmap, Floats, Ints, runs_of, starts_of
from zihand.parallel import once
from zihand.recognition.features import IMAGE
from zihand.recognition.runtime import session_of

NETWORK = "rapidocr/models/PP-OCRv6_rec_small.onnx"
DETECTOR = "rapidocr/models/PP-OCRv6_det_small.onnx"
STEP = 8  # pixels along a line for each row of its reading
SIDE, INK = 48, 43  # pixels across the picture, and across the ink in it
PEN = 0.028  # a trace's radius, in character sizes
UNKNOWN = 1e-3  # the probability granted to a label outside the network's alphabet, so that others can decide
FLOOR = 1e-7


def read(ink: Trace | Field) -> Floats:
    """The log probability of each column, at the step where it is likeliest. A field is `IMAGE` across."""
    chances = read_line(1 - _picture(ink)).max(0)
    chances[0] = UNKNOWN
    return np.log(chances + FLOOR)


def read_line(light: Floats) -> Floats:
    """Each column's probability at each step along a grey picture, `SIDE` high, in which 0 is black and 1 white."""
    return _run(_network()[0], np.repeat(2 * light[..., None] - 1, 3, axis=2))


def find_text(photo: Bitmap, scale: float) -> Floats:
    """The chance that each pixel of an RGB photo, shrunk by about `scale`, lies in the middle third of a line."""
    size = [32 * max(1, round(side * scale / 32)) for side in photo.shape[1::-1]]
    small = cv2.resize(photo, size, interpolation=cv2.INTER_AREA)
    return _run(_detector(), small[..., ::-1] / 127.5 - 1)[0]


@once
def alphabet() -> list[str]:
    """The character of each column. The first is CTC's blank, and the last a space: both are empty."""
    return ["", *_network()[0].get_modelmeta().custom_metadata_map["character"].splitlines(), ""]


def columns_of(labels: Sequence[str]) -> Ints:
    """Where `read` has each label. All that the network does not know share column 0, which is CTC's blank."""
    known = _network()[1]
    return np.array([known.get(label, 0) for label in labels])


def network_path() -> str:
    return str(distribution("rapidocr").locate_file(NETWORK))


def columns_in(session: Any) -> dict[str, int]:
    alphabet = session.get_modelmeta().custom_metadata_map["character"].splitlines()
    return {char: column for column, char in enumerate(alphabet, 1)}


@once
def _network() -> tuple[Any, dict[str, int]]:
    session = session_of(network_path())
    return session, columns_in(session)


@once
def _detector() -> Any:
    return session_of(str(distribution("rapidocr").locate_file(DETECTOR)))


def _run(session: Any, picture: Floats) -> Floats:
    planes = np.ascontiguousarray(picture.transpose(2, 0, 1)[None], np.float32)
    return session.run(None, {session.get_inputs()[0].name: planes})[0][0]


def _picture(ink: Trace | Field) -> Floats:
    """The ink's cover of each pixel, centred in the square."""
    if isinstance(ink, tuple):
        points = np.insert(in_unit_box(np.concatenate(ink)), 2, PEN, axis=1)
        ink = draw(runs_of(points, starts_of(list(map(len, ink)))), (1 + 2 * PEN) / IMAGE)
    side = round(IMAGE * SIDE / INK)
    x, y = side / 2 - 0.5 - (box(ink.edge())[0] - ink.origin) / ink.pixel
    cover = np.clip(ink.values + 0.5, 0, 1).astype(np.float32)
    square = cv2.warpAffine(cover, np.array([[1, 0, x], [0, 1, y]]), (side, side))
    return np.asarray(cv2.resize(square, (SIDE, SIDE), interpolation=cv2.INTER_AREA), np.float32)
