"""A line of writing, before the hand's drift. Lengths are in millimetres, along the line and across from its middle."""

from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from zihand.numeric import Floats

HALF = 0.42  # character sizes from the middle of a line to the edge of its ink


class Item(NamedTuple):
    """A character, by the middle of its em box. `narrow` scales its width alone. `steady` ones drift less."""

    char: str
    along: float
    across: float = 0
    scale: float = 1
    narrow: float = 1
    steady: bool = False

    def moved(self, along: float, across: float) -> Item:
        return Item(self.char, self.along + along, self.across + across, *self[3:])


class Mark(NamedTuple):
    """A stroke that is no character. A border is straight, and is drawn as one with any that it continues."""

    points: Floats
    kind: Literal["stroke", "border"] = "stroke"

    def moved(self, along: float, across: float) -> Mark:
        return Mark(self.points + (along, across), self.kind)  # noqa: RUF005 - an array


class Phrase(NamedTuple):
    """What a stretch of the line says, for selecting and copying."""

    text: str
    start: float
    stop: float
    across: float = 0

    def moved(self, along: float, across: float) -> Phrase:
        return Phrase(self.text, self.start + along, self.stop + along, self.across + across)


@dataclass
class Line:
    """Or a piece of one. `above` and `below` are how far its ink reaches. One that `keeps` is not last on a page."""

    above: float
    below: float
    width: float = 0
    items: list[Item | Mark] = field(default_factory=list)
    phrases: list[Phrase] = field(default_factory=list)
    keeps: bool = False

    def moved(self, along: float, across: float = 0) -> Line:
        items, phrases = [one.moved(along, across) for one in self.items], self.phrases
        return replace(self, items=items, phrases=[one.moved(along, across) for one in phrases])
