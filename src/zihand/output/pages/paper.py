"""The paper, and where its lines run."""

import math
import re
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from PIL import ImageColor

from zihand.errors import OutputError
from zihand.messages import Message

SIZES = {"a4": (210, 297), "a5": (148, 210), "a3": (297, 420), "letter": (215.9, 279.4)}
# For each ruling, in character sizes: the distance between lines, and between the cells along one.
RULINGS = {"plain": (1.45, 0.0), "ruled": (1.5, 0.0), "squared": (1.2, 1.2), "tian": (1.55, 1.25)}
RULE_COLORS = {"ruled": "#a9bfdc", "squared": "#a8c8ae", "tian": "#dfa39c"}
MISSING_COLOR = "#d22f27"
RULE_WIDTH, DASH = 0.15, 0.8
LARGEST = 2000  # millimetres


class Rule(NamedTuple):
    ends: tuple[float, float, float, float]
    dashed: bool = False


@dataclass(frozen=True)
class Paper:
    """Lengths are in millimetres. *Along* is the way that a line runs, and *across* the way that lines follow."""

    width: float
    height: float
    margin: float
    size: float  # of a character
    ruling: str
    vertical: bool
    color: str  # of the ink, as #rrggbb
    background: bytes | None  # a JPEG, which is stretched over the page

    @classmethod
    def of(
        cls, name: str, margin: float, size: float, ruling: str, vertical: bool, color: str, background: bytes | None
    ) -> Paper:
        """From the user's words. Raises `OutputError` for any that make no sense."""
        custom = re.fullmatch(r"(\d+\.?\d*)[x×](\d+\.?\d*)", name.lower())
        width, height = map(float, custom.groups() if custom else SIZES.get(name.lower(), (0, 0)))
        if not 0 < min(width, height) <= max(width, height) <= LARGEST:
            raise OutputError(Message("no-such-paper", name=name, choices=", ".join(SIZES)))
        if ruling not in RULINGS:
            raise OutputError(Message("no-such-choice", name="ruling", value=ruling, choices=", ".join(RULINGS)))
        try:
            ink = "#" + bytes(ImageColor.getrgb(color)[:3]).hex()
        except ValueError as error:
            raise OutputError(Message("no-such-color", color=color)) from error
        if not (margin >= 0 and size >= 2 and 2 * margin + RULINGS[ruling][0] * size <= min(width, height)):
            raise OutputError(Message("wrong-size"))
        return cls(width, height, margin, size, ruling, vertical, ink, background)

    @cached_property
    def pitch(self) -> float:
        return RULINGS[self.ruling][0] * self.size

    @cached_property
    def cell(self) -> float:
        """0 on paper that has none."""
        return RULINGS[self.ruling][1] * self.size

    @cached_property
    def length(self) -> float:
        """Of a line."""
        room = (self.height if self.vertical else self.width) - 2 * self.margin
        return math.floor(room / self.cell + 1e-6) * self.cell if self.cell else room

    @cached_property
    def lines(self) -> int:
        return math.floor(((self.width if self.vertical else self.height) - 2 * self.margin) / self.pitch + 1e-6)

    def middle(self, line: int) -> float:
        """How far across the characters of a line are centred. In rows they sit on their rule."""
        return (line + 0.5 + 0.1 * (self.ruling == "ruled" and not self.vertical)) * self.pitch

    def point(self, along: float, across: float) -> tuple[float, float]:
        """On the page. Columns run from the right."""
        along += ((self.height if self.vertical else self.width) - self.length) / 2
        return (self.width - self.margin - across, along) if self.vertical else (along, self.margin + across)

    @cached_property
    def rules(self) -> list[Rule]:
        def rule(along: float, across: float, length: float, breadth: float, dashed: bool = False) -> Rule:
            return Rule((*self.point(along, across), *self.point(along + length, across + breadth)), dashed)

        cells = range(round(self.length / self.cell) + 1 if self.cell else 0)
        if self.ruling != "tian":
            lines = range(self.lines + 1 if self.ruling != "plain" else 0)
            lengthwise = [rule(0, line * self.pitch, self.length, 0) for line in lines]
            return lengthwise + [rule(cell * self.cell, 0, 0, self.lines * self.pitch) for cell in cells]
        rules = []
        for top in (self.middle(line) - self.cell / 2 for line in range(self.lines)):
            rules += [rule(0, top + half * self.cell / 2, self.length, 0, half == 1) for half in range(3)]
            rules += [
                rule(half * self.cell / 2, top, 0, self.cell, half % 2 == 1) for half in range(2 * len(cells) - 1)
            ]
        return rules
