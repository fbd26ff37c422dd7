"""Reference strokes for a character that has none, from those of its components.

玥 is 王 beside 月. Some reference character, the *host*, has 王 at its left and about as many strokes at its right.
Its right is taken out, and a 月 from the right of another character is stretched into the room.
"""

import gzip
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

from zihand.characters.contacts import TOUCH, printed_meetings
from zihand.characters.reference import Character, Part, reference
from zihand.ink.curves import box, spaced
from zihand.numeric import Floats, starts_of
from zihand.parallel import once

VARIANT = "v"  # in the place of a layout: the component is `first`, turned or otherwise changed
DEEPEST = 6
TRIED = 8  # hosts
COLLISION = 0.15  # the misfit of each 0.02 em of one half that touches the other
FLATTEST = 1.8  # times by which a component may be squeezed at no cost
MOST_STROKES = 48
LIKE = dict(zip("㇐㇑㇒㇓㇔㇏㇚㇠㇟", "一丨丿丿丶丶亅乙乚", strict=True))  # strokes, and characters that are just one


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


def assemble(char: str) -> Character | None:
    """None if it has no decomposition, or a component of it is not known."""
    if char == "〇":
        turn = np.linspace(-1.9, -1.9 - 2 * np.pi, 33)
        return Character(char, (0.5 + np.column_stack([0.31 * np.cos(turn), 0.33 * np.sin(turn)]),), ())
    character = _assembled(char, 0) if char in _splits() else None
    return character if character and len(character.medians) <= MOST_STROKES else None


def _assembled(name: str, depth: int) -> Character | None:
    layout, *names = _splits()[name]
    if layout == VARIANT or depth > DEEPEST:  # the data does not say how it is changed
        return None
    found = [_component(component, layout, side, depth) for side, component in enumerate(names)]
    first, second = found
    if first is None or second is None:
        return None
    components = first, second
    hosts = [place for side in (0, 1) for place in _places_on(names[side], layout, side)]
    if layout == "s":  # only the surround knows where its room is
        hosts = [place for place in hosts if place.side == 0] or hosts
    if not hosts and layout not in "ad":
        return None

    tried = sorted(hosts or _any_places(layout), key=lambda host: _misfit(host, components))[:TRIED]
    results = [(host, *_in_host(name, host, components, bool(hosts))) for host in tried]
    host, whole, _ = min(results, key=lambda result: _misfit(result[0], components) + result[2])
    return whole if host.part.parent < 0 else _fitted(whole, np.array([[(0.1, 0.08), (0.9, 0.92)]]))


def _places_on(name: str, layout: str, side: int) -> list[Place]:
    """No place at all, if the halves should lie apart and yet meet in every one, as 牛 runs through the rest of 制."""
    places = [place for place in _places()[name] if (place.layout, place.side) == (layout, side)]
    gaps = (_gaps(one.character)[np.ix_(one.strokes, one.others)].min() for one in places)
    return places if layout not in "ad" or any(gap > TOUCH / 2 for gap in gaps) else []


@cache
def _gaps(character: Character) -> Floats:
    starts = starts_of([len(median) for median in character.medians])
    return printed_meetings(np.concatenate(character.medians), starts, np.array([0, len(starts) - 1])).gaps


def _misfit(host: Place, components: tuple[Character, Character]) -> float:
    """How unlike the host's two halves are to the components, in strokes and in the room's shape."""
    own, guest = components[host.side], components[1 - host.side]
    counts = len(host.others) / len(guest.medians), len(host.strokes) / len(own.medians)
    room, own_room = (box(host.character.anchors[list(half)])[1] + 0.1 for half in (host.others, host.strokes))
    size, own_size = (box(component.anchors)[1] + 0.1 for component in (guest, own))
    flattened = max((own_size / own_room).max() - FLATTEST, 0)
    unlike = 2 * np.abs(np.log(counts)).sum() + np.abs(np.log(room / size)).sum()
    return float(unlike + flattened + (host.part.parent >= 0))


def _in_host(name: str, host: Place, components: tuple[Character, Character], has_own: bool) -> tuple[Character, float]:
    """The character, and how badly its halves collide. `has_own`: whether the host has one of the very components."""
    anchors = host.character.anchors
    guest = _fitted(components[1 - host.side], anchors[list(host.others)])
    kept = _excerpt(host.character, host.strokes, name)
    kept = kept if has_own else _fitted(components[host.side], kept.anchors)
    # The guest is written when the strokes that it replaces were, as 玉 is before the last stroke of 囗.
    after = sum(stroke > host.others[0] for stroke in host.strokes)
    before = 0 if after == len(host.strokes) else max(len(kept.medians) - after, 0)
    gaps = cdist(*(np.concatenate([spaced(line, 0.02) for line in half.medians]) for half in (kept, guest))).min(0)
    return _joined(name, kept, guest, before), COLLISION * float((gaps < 0.04).sum())


def _component(name: str, layout: str, side: int, depth: int) -> Character | None:
    """In the form that it takes on this side, if any character shows that."""
    places, alike = _places()[name], _places_on(name, layout, side)
    if name in reference() and not alike:
        return reference()[name]
    if pool := alike or places:
        usual = int(np.bincount([len(place.strokes) for place in pool]).argmax())  # a few were cut wrongly
        best = min((place for place in pool if len(place.strokes) == usual), key=lambda one: len(one.character.medians))
        return _excerpt(best.character, best.strokes, name)
    if name in LIKE:
        return reference()[LIKE[name]]
    return _assembled(name, depth + 1) if name in _splits() else None


def _excerpt(character: Character, strokes: tuple[int, ...], name: str) -> Character:
    inside = [number for number, part in enumerate(character.parts) if set(part.strokes) <= set(strokes)]
    parts = (
        Part(
            part.name,
            tuple(map(strokes.index, part.strokes)),
            inside.index(part.parent) if part.parent in inside else -1,
        )
        for part in (character.parts[number] for number in inside)
    )
    return Character(name, tuple(character.medians[stroke] for stroke in strokes), tuple(parts))


def _fitted(component: Character, room: Floats) -> Character:
    """Stretched to fill a box, but for the thickness of what is flat."""
    (centre, size), (to, wanted) = box(component.anchors), box(room)
    scale = np.where(size < 0.12, np.minimum(wanted / (size + 1e-6), 1), np.maximum(wanted, 0.12) / (size + 1e-6))
    return Character(component.char, tuple((line - centre) * scale + to for line in component.medians), component.parts)


def _joined(name: str, kept: Character, guest: Character, before: int) -> Character:
    count = len(kept.medians) + len(guest.medians)
    numbers = (
        [*range(before), *range(before + len(guest.medians), count)],
        list(range(before, before + len(guest.medians))),
    )
    parts = [Part(name, tuple(range(count)), -1)]
    for component, own in zip((kept, guest), numbers, strict=True):
        offset = len(parts)
        for part in component.parts:
            strokes = tuple(own[stroke] for stroke in part.strokes)
            parts.append(Part(part.name, strokes, part.parent + offset if part.parent >= 0 else 0))
    return Character(name, kept.medians[:before] + guest.medians + kept.medians[before:], tuple(parts))


@cache
def _any_places(layout: str) -> list[Place]:
    places = (place for places in list(_places().values()) for place in places)
    return [place for place in places if place.layout == layout and place.part.parent < 0][::20]


@once
def _places() -> dict[str, list[Place]]:
    places = defaultdict(list)
    for character in reference().values():
        for name, place in _places_in(character):
            places[name].append(place)
    return places


def _places_in(character: Character) -> Iterator[tuple[str, Place]]:
    for number, part in enumerate(character.parts):
        split = _splits().get(part.name)
        split = _splits().get(split.first) if split and split.layout == VARIANT else split
        children = [child for child in character.parts if child.parent == number]
        if split and split.layout != VARIANT and children:
            # A component of one stroke is no part, and is what the other one leaves.
            side = 0 if children[0].name == split.first else 1
            own = children[0].strokes
            rest = tuple(stroke for stroke in part.strokes if stroke not in own)
            yield split[1 + side], Place(character, part, split.layout, side, own)
            yield split[2 - side], Place(character, part, split.layout, 1 - side, rest)


@once
def _splits() -> dict[str, Split]:
    text = gzip.decompress(files(__package__).joinpath("data/splits.tsv.gz").read_bytes()).decode()
    return {name: Split(*split) for name, *split in (line.split("\t") for line in text.splitlines())}
