"""The reference form of 9,574 characters: centre lines in writing order, and the parts that they make up.

A *median* is the centre line of one stroke. A *part* is a set of strokes that recurs across characters, such as
氵 or 青; parts nest, and the first part of a character is the whole of it. Coordinates are in ems, y down.
`scripts/build_reference.py` packs the data.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from zihand.ink.curves import resample
from zihand.numeric import Floats, Ints, runs_of, starts_of

GRID = 1024  # the packed coordinates are whole numbers on this grid
ANCHORS = 8  # enough points to follow a stroke with three turns, few enough to compare quickly


@dataclass(frozen=True)
class Part:
    """Two or more strokes of a character that belong together."""

    name: str
    strokes: tuple[int, ...]
    parent: int  # the index of the part that holds this one; -1 for the whole character


@dataclass(frozen=True, eq=False)
class Character:
    """One character's reference strokes. Each part comes before the parts within it."""

    char: str
    medians: tuple[Floats, ...]
    parts: tuple[Part, ...]

    @cached_property
    def anchors(self) -> Floats:
        """Evenly spaced points of each stroke, shape (strokes, ANCHORS, 2): the form in which strokes compare."""
        return np.array([resample(median, ANCHORS) for median in self.medians])

    @cached_property
    def part_numbers(self) -> Ints:
        """For each stroke, which group of `split` it is in."""
        numbers = np.empty(len(self.medians), np.int64)
        for number, strokes in enumerate(self.split()):
            numbers[list(strokes)] = number
        return numbers

    def split(self) -> list[tuple[int, ...]]:
        """The top-level split: the strokes of each main part, or all the strokes as one if there is none."""
        groups = [part.strokes for part in self.parts if part.parent == 0]
        rest = tuple(s for s in range(len(self.medians)) if not any(s in group for group in groups))
        return sorted([*groups, rest] if rest else groups)


class PackedCharacter(NamedTuple):
    """A character's medians end to end, the points in each, and its parts' names and strokes, a bit for each stroke."""

    points: Floats
    counts: Ints
    names: list[str]
    masks: Ints


class PartTable(NamedTuple):
    """Every part of every character, a row each, for work on the whole script at once."""

    characters: Ints  # the character's place in the reference
    kinds: Ints  # equal for parts with the same name and number of strokes
    sizes: Ints  # the number of strokes
    low: Floats  # the corners of the part's box
    high: Floats


class Reference(Mapping[str, Character]):
    """All the reference characters, each unpacked when first asked for."""

    def __init__(self, packed: str = "reference.npz") -> None:
        with files(__package__).joinpath("data", packed).open("rb") as file:
            self._data = dict(np.load(file))
        self._rows = {chr(code): row for row, code in enumerate(self._data["chars"].tolist())}
        self._points = self._data["points"] / GRID
        self._names = self._data["names"].tolist()
        self._unpacked: dict[str, Character] = {}

    def __getitem__(self, char: str) -> Character:
        if char not in self._unpacked:
            self._unpacked[char] = self._unpack(char)
        return self._unpacked[char]

    def __contains__(self, char: object) -> bool:
        return char in self._rows

    def __iter__(self) -> Iterator[str]:
        return iter(self._rows)

    def __len__(self) -> int:
        return len(self._rows)

    def frequency(self, char: str) -> float:
        """The character's share of running text. A traditional form has the share of its simplified one."""
        return float(self._data["frequencies"][self._rows[char]])

    def part_table(self) -> PartTable:
        """All the parts, without unpacking any character."""
        data = self._data
        characters = np.repeat(np.arange(len(self)), np.diff(data["part_starts"]))
        names, masks, _ = data["parts"].T
        parts, strokes = np.nonzero(masks[:, None] >> np.arange(int(masks.max()).bit_length()) & 1)
        strokes = strokes + data["stroke_starts"][characters[parts]]
        sizes = np.bincount(parts)
        low, high = (
            bound.reduceat(bound.reduceat(self._points, data["point_starts"][:-1])[strokes], starts_of(sizes)[:-1])
            for bound in (np.minimum, np.maximum)
        )
        return PartTable(characters, names * (sizes.max() + 1) + sizes, sizes, low, high)

    def packed(self, char: str) -> PackedCharacter:
        """Without the work of unpacking it."""
        data, row = self._data, self._rows[char]
        starts = data["point_starts"][data["stroke_starts"][row] : data["stroke_starts"][row + 1] + 1]
        parts = data["parts"][data["part_starts"][row] : data["part_starts"][row + 1]]
        names = [self._names[name] for name in parts[:, 0].tolist()]
        return PackedCharacter(self._points[starts[0] : starts[-1]], starts[1:] - starts[:-1], names, parts[:, 1])

    def _unpack(self, char: str) -> Character:
        points, counts, names, masks = self.packed(char)
        parents = self._data["parts"][self._data["part_starts"][self._rows[char]] :, 2][: len(names)].tolist()
        parts = tuple(
            Part(name, tuple(s for s in range(len(counts)) if mask >> s & 1), parent)
            for name, mask, parent in zip(names, masks.tolist(), parents, strict=True)
        )
        return Character(char, tuple(runs_of(points, starts_of(counts.tolist()))), parts)


@cache
def reference() -> Reference:
    """The reference characters, loaded once."""
    return Reference()


def licence() -> str:
    """The Arphic Public License, which covers the reference strokes and must go with what is made from them."""
    return files(__package__).joinpath("data/ARPHICPL.TXT").read_text("utf-8")
