"""Where the reference characters have each component, and so what it looks like there and how much room it takes."""

import gzip
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from zihand.characters.reference import Character, Part, reference
from zihand.ink.curves import box
from zihand.numeric import Floats
from zihand.parallel import once

VARIANT = "v"  # in the place of a layout: the component is `first`, turned or otherwise changed
ANY = ""  # the name under which the places of all components are kept
TWINS = "ra"  # starts the name of two alike, side by side, and is the name under which all such are kept
FRAME = np.array([(0.12, 0.09), (0.89, 0.91)])  # the corners of a usual character
MOST = 24  # places of one component that are looked at
NESTED = 0.15  # the weight of a place within a part, beside one in a whole character


class Split(NamedTuple):
    """`layout` is "a" (across), "d" (down), "s" (the first surrounds the second) or "w" (they interlock)."""

    layout: str
    first: str
    second: str


class Place(NamedTuple):
    """Where a reference character has a component: in `part`, which has `layout`, as its first or second `side`."""

    character: Character
    part: Part
    layout: str
    side: int
    strokes: tuple[int, ...]

    @property
    def others(self) -> tuple[int, ...]:
        return tuple(stroke for stroke in self.part.strokes if stroke not in self.strokes)

    def halves(self) -> tuple[Floats, Floats]:
        """The anchors of the first and of the second."""
        own, other = self.character.anchors[list(self.strokes)], self.character.anchors[list(self.others)]
        return (other, own) if self.side else (own, other)


class Rooms(NamedTuple):
    """How some places share out a character. corners: (place, side, low or high, axis). bulks: (place, side)."""

    corners: Floats
    bulks: Floats
    weights: Floats


def corners(points: Floats) -> Floats:
    centre, size = box(points)
    return np.array([centre - size / 2, centre + size / 2])


def bulk(anchors: Floats, axis: int) -> float:
    """The logarithm of the room that strokes need along an axis: mainly, how many a line that way would cross."""
    runs = np.abs(anchors[:, 1:] - anchors[:, :-1]).sum((0, 1)) / np.maximum(box(anchors)[1], 0.15)
    return float(np.log(runs[1 - axis] + 0.3 * runs[axis] + 0.5))


@cache
def places_on(name: str, layout: str, side: int) -> list[Place]:
    """Whole characters first. The halves must lie apart: 牛 is no model where it runs through the rest of 制."""
    found = [place for place in places().get(name, []) if (place.layout, place.side) == (layout, side)]
    whole = [place for place in found if not _is_nested(place)]
    most = MOST * (12 if name == ANY else 1)
    found = whole[:: len(whole) // most + 1] if len(whole) >= most else sorted(found, key=_is_nested)[:most]
    return [place for place in found if layout not in "ad" or _lie_apart(place)]


@cache
def rooms(name: str, layout: str, side: int) -> Rooms:
    """Of a layout across or down. A part is taken as if it were a whole character."""
    found, boxes, bulks = places_on(name, layout, side), [], []
    for place in found:
        halves = place.halves()
        both = np.array([corners(half) for half in halves])
        if _is_nested(place):
            low, high = corners(both)
            both = FRAME[0] + (both - low) / np.maximum(high - low, 0.01) * (FRAME[1] - FRAME[0])
        boxes.append(both)
        bulks.append([bulk(half, "ad".index(layout)) for half in halves])
    weights = np.array([NESTED if _is_nested(place) else 1.0 for place in found])
    return Rooms(np.reshape(boxes, (-1, 2, 2, 2)), np.reshape(bulks, (-1, 2)), weights)


def _is_nested(place: Place) -> bool:
    return place.part.parent >= 0


def _lie_apart(place: Place) -> bool:
    (start, end), (next_start, next_end) = (corners(half)[:, "ad".index(place.layout)] for half in place.halves())
    return bool(end - next_start < 0.45 * min(end - start, next_end - next_start) + 0.08 * (next_end - start))


@once
def places() -> dict[str, list[Place]]:
    """By the component's name."""
    found = defaultdict(list)
    for character in reference().values():
        for name, place in _places_in(character):
            for key in (name, ANY, TWINS)[: 2 + name.startswith(TWINS)]:
                found[key].append(place)
    return dict(found)


def _places_in(character: Character) -> Iterator[tuple[str, Place]]:
    known = splits()
    for number, part in enumerate(character.parts):
        split = known.get(part.name)
        split = known.get(split.first) if split and split.layout == VARIANT else split
        child = next((child for child in character.parts if child.parent == number), None)
        if split and split.layout != VARIANT and child:
            # A component of one stroke is no part, and is what the other one leaves.
            side = 0 if child.name == split.first else 1
            rest = tuple(stroke for stroke in part.strokes if stroke not in child.strokes)
            yield split[1 + side], Place(character, part, split.layout, side, child.strokes)
            yield split[2 - side], Place(character, part, split.layout, 1 - side, rest)


@once
def splits() -> dict[str, Split]:
    """Of every character and component that has a decomposition."""
    text = gzip.decompress(files(__package__).joinpath("data/splits.tsv.gz").read_bytes()).decode()
    return {name: Split(*split) for name, *split in (line.split("\t") for line in text.splitlines())}
