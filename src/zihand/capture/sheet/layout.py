"""Where everything lies on a sheet, in millimetres from the top left of the printed area, y down.

Printed sheets outlive releases, so none of this may change without a new `code.VERSION` that is read beside this one.
One layout serves A4 and Letter, and any scale.
"""

from typing import NamedTuple

import cv2
import numpy as np

from zihand.characters.symbols import is_wide
from zihand.ink.sample import BASELINE

WIDTH, HEIGHT = 180, 260
COLUMNS, ROWS = 10, 10
PITCH = np.array([18.0, 20.0])
CELL, PROMPT = 14.0, 4.6

# Four AprilTags find the page and tell which way up it is. Their corners are clockwise from the top left.
TAGS = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_APRILTAG_36h11)
TAG = 12.0
_SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
TAG_CORNERS = {310 + n: corner * (WIDTH - TAG, HEIGHT - TAG) + _SQUARE * TAG for n, corner in enumerate(_SQUARE)}

CODE_CORNER, MODULE = np.array([6.8, 19.6]), 1.3

# Dots between the cells, and above the code, show how the paper curls. The shape is (rows, columns, 2).
GRID_TOP, DOT = 44.6, 0.7
DOTS = np.stack(np.meshgrid(np.arange(COLUMNS + 1) * PITCH[0], [16, *(GRID_TOP + np.arange(ROWS + 1) * PITCH[1])]), -1)

# Guides are dotted. However dark a printer makes them, no dot is as long as a stroke is, so they can be taken out.
GUIDE_DOT, GUIDE_STEP = 0.11, 1.0


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float


def cell(index: int) -> Box:
    """The square to write in. Cells run across and then down."""
    row, column = divmod(index, COLUMNS)
    x, y = (column, row) * PITCH + (0, GRID_TOP) + (PITCH - CELL) / 2
    return Box(x, y, CELL, CELL)


def prompt(index: int) -> Box:
    """Where the character to write is shown: above the cell's left, which few strokes from the row before reach."""
    x, y, _, _ = cell(index)
    return Box(x, y - PROMPT - 0.4, PROMPT, PROMPT)


def guides(index: int, char: str) -> list[Box]:
    """The dotted lines of a cell, as boxes with no height or no width."""
    x, y, side, _ = cell(index)
    heights = [0, 1] if is_wide(char) else [0, BASELINE, 1]
    return [*(Box(x, y + side * height, side, 0) for height in heights), Box(x, y, 0, side), Box(x + side, y, 0, side)]
