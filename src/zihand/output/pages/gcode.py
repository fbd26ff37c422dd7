"""A page as G-code for a pen plotter, in millimetres with y up.

GRBL and Marlin differ. Marlin's G0 moves at the last feed, so every move here states one, which GRBL's G0 ignores.
G4's P is in seconds for GRBL and in milliseconds for Marlin. Marlin moves a servo at once unless M400 makes it wait.
Only GRBL has M2, which also does M5, and so would lower a pen that M3 lifts.
"""

import math
import re
from typing import NamedTuple

import cv2
import numpy as np

from zihand.errors import OutputError
from zihand.messages import Message
from zihand.numeric import Floats, runs_of, starts_of
from zihand.output.pages.page import Page
from zihand.output.pages.paper import Paper
from zihand.output.pages.plot_time import seconds_for, tour_seconds

TOLERANCE = 0.02  # millimetres by which fewer, longer moves may miss the path
TRAVEL, Z_FEED = 3000, 1000  # millimetres a minute: with the pen up, unless it writes faster; and as it lifts
SERVO_PAUSE, LONGEST_PAUSE = 0.2, 10  # seconds
LONGEST_LINE = 79  # GRBL's buffer
KINDS = {  # the commands that lift and lower the pen
    "grbl-z": ("G0 Z5", "G1 Z0 F1000"),
    "grbl-servo": ("M5", "M3 S1000"),
    "marlin-z": ("G0 Z5 F1000", "G1 Z0 F1000"),
    "marlin-servo": ("M280 P0 S90", "M280 P0 S0"),
}
ORIGINS = {"bottom-left": (0, 0), "top-left": (0, 1), "top-right": (1, 1), "bottom-right": (1, 0), "center": (0.5, 0.5)}
HOME = np.zeros((1, 2))
Z_MOVE = re.compile(r"^G0?[01](?!\d).*Z *(-?[\d.]*\d)", re.IGNORECASE | re.MULTILINE)


class Plotter(NamedTuple):
    """kind: "grbl-z", "grbl-servo", "marlin-z" or "marlin-servo", which sets the dialect and the other defaults.

    pen_up, pen_down: commands, of one line or several. feed: the speed of writing, in millimetres a minute.
    pause: seconds to wait after each, by default 0.2 unless they move Z.
    origin: where the machine's zero is on the paper: a corner, "center", or (x, y) from the bottom left corner.
    """

    pen_up: str | None = None
    pen_down: str | None = None
    feed: float = 1500
    kind: str = "grbl-z"
    pause: float | None = None
    origin: str | tuple[float, float] = "bottom-left"


class Program:
    """Raises `OutputError` for a plotter that makes no sense. `seconds` is the time for all the pages so far."""

    def __init__(self, plotter: Plotter, paper: Paper) -> None:
        if plotter.kind not in KINDS:
            raise OutputError(Message("no-such-choice", name="plotter", value=plotter.kind, choices=", ".join(KINDS)))
        if not 0 < plotter.feed < math.inf:
            raise OutputError(Message("wrong-feed", feed=plotter.feed))
        commands = zip((plotter.pen_up, plotter.pen_down), KINDS[plotter.kind], strict=True)
        up, down = (_command(usual if own is None else own) for own, usual in commands)
        heights = [float(found[1]) for one in (up, down) if (found := Z_MOVE.search(one))]
        pause = SERVO_PAUSE * (len(heights) < 2) if plotter.pause is None else plotter.pause
        if not 0 <= pause <= LONGEST_PAUSE:
            raise OutputError(Message("out-of-range", name="pause", least=0, most=LONGEST_PAUSE, value=pause))
        is_marlin = plotter.kind.startswith("marlin")
        dwell = f"\nG4 P{round(pause * 1000) if is_marlin else _number(pause)}" * (pause > 0)
        self._up, self._down = ("M400\n" * (is_marlin and len(heights) < 2) + one + dwell for one in (up, down))
        self._end = "M400\n" if is_marlin else "M2\n" * (not re.search(r"M0?[34](?!\d)", up, re.IGNORECASE))
        self._paper, self._origin = paper, _origin(plotter.origin, paper)
        self._feed, self._travel = float(plotter.feed), float(max(TRAVEL, plotter.feed))
        self._pause, self._lift, self.seconds = pause, np.array([(0, 0), (0, np.ptp(heights or [0]))]), 0.0

    def of(self, page: Page) -> bytes:
        """Strokes are in writing order. None of the user's text is in it, not even as a comment."""
        strokes = [stroke for placed in page.glyphs for stroke in placed.on_page(placed.glyph.strokes)]
        size = self._paper.width, self._paper.height
        points = np.clip(np.concatenate([*strokes, np.zeros((0, 3))])[:, :2] * (1, -1) + (0, size[1]), 0, size)
        runs = runs_of((points - self._origin).astype(np.float32), starts_of(list(map(len, strokes))))
        paths = [cv2.approxPolyDP(run, TOLERANCE, False)[:, 0] for run in runs]
        feed, travel = (f" F{_number(speed)}" for speed in (self._feed, self._travel))
        up, down, place = self._up.replace("%", "%%"), self._down.replace("%", "%%"), "X%.2f Y%.2f"
        moves = (
            f"G0 {place}{travel}\n{down}\n"
            + f"G1 {place}{feed}\n" * (len(path) > 1)
            + f"G1 {place}\n" * (len(path) - 2)
            + f"{up}\n"
            for path in paths
        )
        tour = np.concatenate([HOME, *paths, HOME])
        starts = 1 + starts_of(list(map(len, paths)))
        self.seconds += 2 * len(paths) * (self._pause + seconds_for(self._lift, Z_FEED))
        self.seconds += tour_seconds(tour, starts, self._feed, self._travel)
        drawing = "".join(moves) % tuple(tour[1:-1].ravel().tolist())  # one `%` is far quicker than one for each move
        return f"G21\nG90\n{self._up}\n{drawing}G0 X0 Y0{travel}\n{self._end}".encode()


def _command(text: str) -> str:
    """A shell leaves \\n as two letters."""
    lines = [line.strip() for line in text.replace("\\n", "\n").splitlines() if line.strip()]
    if not lines or not all(line.isascii() and line.isprintable() and len(line) <= LONGEST_LINE for line in lines):
        raise OutputError(Message("wrong-pen-command", command=text, most=LONGEST_LINE))
    return "\n".join(lines)


def _origin(given: str | tuple[float, float], paper: Paper) -> Floats:
    if isinstance(given, str) and given in ORIGINS:
        return np.multiply(ORIGINS[given], (paper.width, paper.height))
    try:
        x, y = map(float, given.split(",") if isinstance(given, str) else given)
    except ValueError:
        x = y = math.nan
    if not math.hypot(x, y) < 10_000:
        raise OutputError(Message("no-such-choice", name="origin", value=given, choices=", ".join([*ORIGINS, "X,Y"])))
    return np.array([x, y])


def _number(value: float) -> str:
    """G-code has no exponents."""
    return np.format_float_positional(value, 3, trim="-")
