"""The paper, and where its lines run."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from zihand.errors import OutputError
from zihand.messages import Message
from zihand.numeric import Floats

SIZES = {"a4": (210, 297), "a5": (148, 210), "a3": (297, 420), "letter": (215.9, 279.4)}
SIZE, SMALLEST, LARGEST = 8, 2, 2000  # millimetres: of a character by default and at the least, and of the paper
ESSAY = 20  # cells to a line of 作文纸, and lines to its page


class Ruling(NamedTuple):
    """In character sizes: the distance between lines, and between the cells along one."""

    pitch: float
    cell: float = 0
    color: str = ""


RULINGS = {
    "plain": Ruling(1.45),
    "ruled": Ruling(1.5, 0, "#a9bfdc"),
    "xinzhi": Ruling(1.6, 0, "#d9534f"),
    "squared": Ruling(1.2, 1.2, "#a8c8ae"),
    "tian": Ruling(1.55, 1.25, "#dfa39c"),
    "mi": Ruling(1.55, 1.25, "#dfa39c"),
    "zuowen": Ruling(1.65, 1.15, "#6fae85"),
}


class PageLayout(NamedTuple):
    """pitch: millimetres from one line to the next. spacing: millimetres added between characters.

    indent: characters by which each paragraph of body text is indented, unless it has an indent of its own.
    """

    pitch: float | None = None
    spacing: float = 0
    indent: float | None = None


class Margins(NamedTuple):
    top: float
    right: float
    bottom: float
    left: float

    @classmethod
    def of(cls, given: float | Sequence[float]) -> Margins:
        """One, two or four, as in CSS."""
        sides = list(given) if isinstance(given, Sequence) else [given]
        if len(sides) not in (1, 2, 4) or not all(side >= 0 for side in sides):
            raise OutputError(Message("wrong-margins"))
        return cls(*(sides * 4)[:4])


@dataclass(frozen=True)
class Paper:
    """Lengths are in millimetres. *Along* is the way that a line runs, and *across* the way that lines follow."""

    width: float
    height: float
    margins: Margins
    vertical: bool
    ruling: str
    size: float  # of a character
    pitch: float
    cell: float  # 0 on paper that has none
    spacing: float
    length: float  # of a line
    lines: int
    background: bytes | None = None  # a JPEG, which is stretched over the page
    surface: Callable[[Floats], Floats] | None = None  # `points` on a photo, which has its own rules

    @classmethod
    def of(
        cls, name: str, margins: Margins, size: float | None, ruling: str, vertical: bool, layout: PageLayout
    ) -> Paper:
        """From the user's words. Raises `OutputError` for any that make no sense."""
        custom = re.fullmatch(r"(\d+\.?\d*)[x×](\d+\.?\d*)", name.lower())
        width, height = map(float, custom.groups() if custom else SIZES.get(name.lower(), (0, 0)))
        if not 0 < min(width, height) <= max(width, height) <= LARGEST:
            raise OutputError(Message("no-such-paper", name=name, choices=", ".join(SIZES)))
        if ruling not in RULINGS:
            raise OutputError(Message("no-such-choice", name="ruling", value=ruling, choices=", ".join(RULINGS)))
        top, right, bottom, left = margins
        length, depth = (width - left - right, height - top - bottom)[:: -1 if vertical else 1]
        usual, (pitch, spacing, _) = RULINGS[ruling], layout
        if size is None and ruling == "zuowen":
            size = min((length / ESSAY - spacing) / usual.cell, (pitch or depth / ESSAY) / (1.25 * usual.cell))
        elif size is None:
            size = min(SIZE, pitch / usual.pitch) if pitch and pitch > 0 else SIZE
        if not SMALLEST <= size <= min(length, depth):
            raise OutputError(Message("wrong-size"))
        check_spacing(spacing, size)
        cell = usual.cell and usual.cell * size + spacing
        if pitch is None:
            pitch = usual.pitch * size + (spacing if cell else 0)
            pitch = max(cell, min(pitch, depth / ESSAY)) if ruling == "zuowen" else pitch
        elif ruling == "squared" and not spacing:
            cell = pitch
        if not pitch >= (least := max(size, cell * (ruling != "squared"))) - 1e-6:
            raise OutputError(Message("wrong-pitch", least=least))
        lines, cells = math.floor(depth / pitch + 1e-6), math.floor(length / (cell or size) + 1e-6)
        if ruling == "zuowen":
            if min(lines, cells) < ESSAY:
                raise OutputError(Message("essay-does-not-fit"))
            lines = cells = ESSAY
        if min(lines, cells) < 1:
            raise OutputError(Message("wrong-size"))
        return cls(width, height, margins, vertical, ruling, size, pitch, cell, spacing, cells * cell or length, lines)

    @property
    def middle(self) -> float:
        """How far across the characters of the first line are centred. In rows they sit on their rule."""
        is_lined = self.ruling != "plain" and not self.cell and not self.vertical
        return max(self.pitch - 0.6 * self.size, self.pitch / 2) if is_lined else self.pitch / 2

    @property
    def has_room_to_hang(self) -> bool:
        """Whether a stop can stand beyond the end of a line."""
        return (self.margins.bottom if self.vertical else self.margins.right) >= self.size

    def without_cells(self) -> Paper:
        return replace(self, cell=0, spacing=self.spacing * (not self.cell))

    def points(self, places: Floats) -> Floats:
        """Rows of (along, across) as (x, y) on the page. Columns run from the right."""
        if self.surface:
            return self.surface(places)
        top, right, bottom, left = self.margins
        if self.vertical:
            return places[:, ::-1] * (-1, 1) + (self.width - right, (top + self.height - bottom - self.length) / 2)
        return places + np.array([(left + self.width - right - self.length) / 2, top])


def check_spacing(spacing: float, size: float) -> None:
    if not -size / 4 <= spacing <= 10 * size:
        raise OutputError(Message("out-of-range", name="spacing", least=-size / 4, most=10 * size, value=spacing))
