"""A page as G-code for a pen plotter: millimetres from the paper's bottom left corner, y up."""

from typing import NamedTuple

import cv2
import numpy as np

from zihand.output.pages.paper import Paper
from zihand.output.pages.typeset import Page

TOLERANCE = 0.02  # millimetres by which fewer, longer moves may miss the path


class Plotter(NamedTuple):
    """The commands that lift and lower the pen, and its speed when down, in millimetres a minute."""

    pen_up: str = "G0 Z5"
    pen_down: str = "G1 Z0 F1000"
    feed: float = 1500


def as_gcode(page: Page, paper: Paper, plotter: Plotter) -> bytes:
    """Strokes are in writing order. None of the user's text is in it, not even as a comment."""
    lines = ["G21", "G90", plotter.pen_up]
    for stroke in (stroke for line in page for placed in line for stroke in placed.on_page(placed.glyph.strokes)):
        points = np.clip(stroke[:, :2] * (1, -1) + (0, paper.height), 0, (paper.width, paper.height))
        first, *rest = cv2.approxPolyDP(points.astype(np.float32), TOLERANCE, False).reshape(-1, 2).tolist()
        lines += ["G0 X{:.2f} Y{:.2f}".format(*first), plotter.pen_down]
        lines += [f"G1 X{x:.2f} Y{y:.2f}" + f" F{plotter.feed:g}" * (at == 0) for at, (x, y) in enumerate(rest)]
        lines.append(plotter.pen_up)
    return "\n".join([*lines, "G0 X0 Y0", "M2", ""]).encode()
