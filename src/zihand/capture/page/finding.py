"""Find the characters on a free page, upright and in the orders in which they might be read."""

from typing import NamedTuple

import cv2
import numpy as np

from zihand.capture.check import evidence_of
from zihand.capture.cutting import RIM, cut_out
from zihand.capture.page.ink import blots_of, ink_of
from zihand.capture.page.lines import character_size, nearest_lines, trace_lines
from zihand.capture.page.pieces import pieces_by_line
from zihand.capture.page.segment import Candidate, candidates_of, characters_of, likeliest
from zihand.capture.page.skew import direction, rotated
from zihand.errors import InputError
from zihand.formats.images import CHARACTER_SIDE
from zihand.ink.sample import CELL, Frame, Sample
from zihand.messages import Message
from zihand.numeric import Bitmap, Floats, Ints
from zihand.parallel import parallel_map
from zihand.recognition.evidence import Evidence

SMALLEST = 14  # pixels across a character that can be read
ALONE = 3.2  # character sizes; all the ink within this may be one character
MOST_PIECES = 6000
TRIALS = 8  # characters on which each way up is tried


class Page(NamedTuple):
    """`samples` are in line order, and `odds` the log odds that each is one whole character.

    `centres` are in character sizes. `orders` are by rows, by columns from the right and by columns from the left.
    """

    samples: list[Sample]
    odds: list[float]
    centres: Floats
    orders: list[Ints]
    is_lone: bool = False  # whether all the ink is taken as one character


def readings_of(photo: Bitmap, expected: str) -> list[Page]:
    """The page as lines of characters; and, if it has little ink, as one character each way up."""
    darkness, blots = ink_of(photo)
    if not blots.any():
        raise InputError(Message("blank"))
    size = character_size(blots)
    if size < SMALLEST:
        raise InputError(Message("writing-too-small"))
    pages = []
    extent = max(cv2.boundingRect((blots > 0).view(np.uint8))[2:])
    if extent < ALONE * size:
        whole = np.argwhere(blots)[:, ::-1]
        pages += [
            Page([_sample(darkness, whole, turn, extent)], [np.inf], np.zeros((1, 2)), [np.zeros(1, int)], True)
            for turn in range(4)
        ]
    if extent > 1.5 * size:
        pages += _in_lines(darkness, blots, size, expected)
    return pages


def _in_lines(darkness: Floats, blots: Ints, size: float, expected: str) -> list[Page]:
    angle = direction(blots > 0, 0.15 * size, size)
    quarter = round(angle / 90)
    if abs(angle - 90 * quarter) > 1.5:
        darkness = rotated(darkness, angle - 90 * quarter)
        blots = blots_of(darkness)
    darkness, blots = np.rot90(darkness, quarter).copy(), np.rot90(blots, quarter).copy()
    pieces = pieces_by_line(blots, trace_lines(blots > 0, size), size)
    if sum(map(len, pieces)) > MOST_PIECES:
        raise InputError(Message("too-many-marks"))
    if not pieces:
        return []
    candidates = candidates_of(pieces, size)
    turn = _upright(darkness, likeliest(candidates, TRIALS), size)
    lines = characters_of(candidates, turn, expected)
    found = [one for line in lines for one in line]
    boxes = np.array([cv2.boundingRect(one.pixels) for one in found])
    usual = float(np.percentile(boxes[:, 2:].max(1), 60))
    samples = [_sample(darkness, one.pixels, turn, usual) for one in found]

    # In a grid, lines run both ways, and only a transcript can tell rows from columns.
    x, y = (boxes[:, :2] + boxes[:, 2:] / 2).T
    row, column = (
        np.repeat(range(len(lines)), list(map(len, lines))),
        nearest_lines(trace_lines(blots.T > 0, size), y, x),
    )
    across, down = (x, column), (y, row)
    for _ in range(turn):
        across, down = down, (-across[0], -across[1])
    orders: list[Ints] = [
        np.lexsort((across[0], down[1])),
        np.lexsort((down[0], -across[1])),
        np.lexsort((down[0], across[1])),
    ]
    return [Page(samples, [one.odds for one in found], np.column_stack([x, y]) / usual, orders)]


def _upright(darkness: Floats, trials: list[Candidate], size: float) -> int:
    """The quarter turns anticlockwise after which the characters read best."""
    opinions = evidence_of(_sample(darkness, one.pixels, turn, size) for one in trials for turn in range(4))
    read = parallel_map(lambda one: one.ranking(careful=True)[1][0] if isinstance(one, Evidence) else 0.0, opinions, 2)
    return int(np.reshape(list(read), (-1, 4)).sum(0).argmax())


def _sample(darkness: Floats, pixels: Ints, turn: int, usual: float) -> Sample:
    """A character in a cell that suits the page's usual size."""
    x, y, width, height = cv2.boundingRect(pixels)
    left, top = max(x - RIM, 0), max(y - RIM, 0)
    window = darkness[top : y + height + RIM, left : x + width + RIM]
    own = np.zeros(window.shape, bool)
    own[pixels[:, 1] - top, pixels[:, 0] - left] = True
    image = np.ascontiguousarray(np.rot90(cut_out(window, own)[0], turn))
    scale = min(1.0, CHARACTER_SIDE / max(image.shape))
    image = np.pad(cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA), RIM, constant_values=255)
    return Sample(None, image, Frame.around(image.shape[1] / 2, image.shape[0] / 2, CELL * usual * scale))
