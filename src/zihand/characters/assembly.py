"""Reference strokes for a character that has none, from those of its components.

玥 is 王 beside 月. Each takes the shape and the room that it has on that side of real characters, above all of those
whose other half is about as dense. Where one half surrounds the other, a real character lends its surround and room.
After a change here, run `scripts/build_assembled.py`.
"""

from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

from zihand.characters.drawings import component_strokes
from zihand.characters.places import ANY, TWINS, VARIANT, Place, bulk, places, places_on, rooms, splits
from zihand.characters.reference import Character, Part, Reference, reference
from zihand.ink.curves import box, spaced
from zihand.numeric import Floats, runs_of, starts_of

DEEPEST = 6
MOST_STROKES = 48
ALIKE = 0.25  # the difference in bulk at which a place counts a quarter as much
GENERAL = 0.3  # the weight of what all characters do, beside that of one place of the component itself
FLATTEST = 2.6, 1.7  # times by which a component with no place of its own may be narrowed, and flattened
CLEAR = 0.05, 0.12  # ems between the halves' centre lines, at the least and the most
UNLIKE = 0.16  # the distance from a component's own shape, in its box, at which a rare place is taken for a wrong cut
TRIED = 6  # hosts for a surround
COLLISION = 0.15  # the misfit of each 0.02 em of one half that touches the other
LIKE = dict(zip("㇐㇑㇒㇓㇔㇏㇚㇠㇟", "一丨丿丿丶丶亅乙乚", strict=True))  # strokes, and characters that are just one


class Made(NamedTuple):
    """`is_guess`: whether some piece was placed with no real character to show how."""

    character: Character
    is_guess: bool = False


def assemble(char: str) -> Character | None:
    """None if it has no decomposition, or a component of it is not known."""
    if char == "〇":
        turn = np.linspace(-1.9, -1.9 - 2 * np.pi, 33)
        return Character(char, (0.5 + np.column_stack([0.31 * np.cos(turn), 0.33 * np.sin(turn)]),), ())
    if char in _ready():
        return _ready()[char]
    made = afresh(char)
    return made.character if made and len(made.character.medians) <= MOST_STROKES else None


def is_doubtful(char: str) -> bool:
    """Whether a character is assembled in a way that often goes wrong."""
    if char in reference() or char == "〇":
        return False
    if char in _ready():
        return char in _guessed()
    made = afresh(char)
    return bool(made and made.is_guess)


def afresh(char: str) -> Made | None:
    """By the rules here, even if it ships ready made."""
    return _assembled(char, 0)


@cache
def _ready() -> Reference:
    """Those of the default charset, which would otherwise cost each font seconds."""
    return Reference("assembled.npz")


@cache
def _guessed() -> str:
    return files(__package__).joinpath("data/guessed.txt").read_text("utf-8")


@lru_cache(1 << 14)
def _assembled(name: str, depth: int) -> Made | None:
    if strokes := component_strokes(name):
        return Made(Character(name, strokes, (Part(name, tuple(range(len(strokes))), -1),)))
    if name not in splits() or depth > DEEPEST:
        return None
    layout, *names = splits()[name]
    if layout == VARIANT:  # the data does not say how it is changed
        return None
    first, second = (_component(component, layout, side, depth) for side, component in enumerate(names))
    if first is None or second is None:
        return None
    halves = first.character, second.character
    made = _side_by_side(name, halves, layout) if layout in "ad" else _in_a_host(name, halves, layout)
    # A lone stroke mostly touches the rest, and the decomposition does not say where.
    is_guess = first.is_guess or second.is_guess or min(len(half.medians) for half in halves) == 1
    return Made(made.character, made.is_guess or is_guess) if made else None


@cache
def _component(name: str, layout: str, side: int, depth: int) -> Made | None:
    """In the form that it takes on this side, if any character shows that."""
    if component_strokes(name):
        return _assembled(name, depth + 1)
    alone, alike = reference().get(LIKE.get(name, name)), places_on(name, layout, side)
    if pool := alike or ([] if alone and name not in LIKE else places().get(name, [])[:20]):
        usual = _usual(pool)
        if alone is None or len(pool) > 3 or _is_like(usual, alone):
            return Made(_excerpt(usual.character, usual.strokes, name))
    return Made(Character(name, alone.medians, alone.parts)) if alone else _assembled(name, depth + 1)


def _usual(pool: list[Place]) -> Place:
    """The one with the most typical shape. A few were cut wrongly."""
    count = int(np.bincount([len(place.strokes) for place in pool]).argmax())
    pool = [place for place in pool if len(place.strokes) == count]
    anchors = [place.character.anchors[list(place.strokes)] for place in pool]
    shapes, sizes = np.array(list(map(_shape, anchors))), np.array([box(one)[1].sum() for one in anchors])
    unlike = np.linalg.norm(shapes - np.median(shapes, 0), axis=3).mean((1, 2))
    return pool[int((unlike - 0.05 * sizes).argmin())]  # a small one has lost detail


def _is_like(place: Place, alone: Character) -> bool:
    if len(place.strokes) != len(alone.medians):
        return False
    shapes = _shape(place.character.anchors[list(place.strokes)]), _shape(alone.anchors)
    return bool(np.linalg.norm(shapes[0] - shapes[1], axis=2).mean() < UNLIKE)


def _shape(anchors: Floats) -> Floats:
    centre, size = box(anchors)
    return (anchors - centre) / np.maximum(size, 0.3 * size.max())


def _side_by_side(name: str, halves: tuple[Character, Character], layout: str) -> Made:
    """Across or down. The halves then shrink or grow toward each other, until their ink is a usual gap apart."""
    axis, boxes = "ad".index(layout), _proportions(halves, layout)
    first, second = (_stretch(_cloud(half), half, room) for half, room in zip(halves, boxes, strict=True))
    abreast = np.abs(second[:, 1 - axis] - first[:, 1 - axis, None]) < 0.7 * CLEAR[0]
    if abreast.any():
        gap, sizes = (second[:, axis] - first[:, axis, None])[abreast].min(), boxes[:, 1, axis] - boxes[:, 0, axis]
        sizes *= np.clip(1 - (np.clip(gap, *CLEAR) - gap) / sizes.sum(), 0.7, 1.15)
        boxes[0, 1, axis], boxes[1, 0, axis] = boxes[0, 0, axis] + sizes[0], boxes[1, 1, axis] - sizes[1]
    return Made(_joined(name, _fitted(halves[0], boxes[0]), _fitted(halves[1], boxes[1]), len(halves[0].medians)))


def _proportions(halves: tuple[Character, Character], layout: str) -> Floats:
    """The corners of each half, by kernel regression on their bulks over the places of each, and over all places."""
    axis = "ad".index(layout)
    bulks = np.array([bulk(half.anchors, axis) for half in halves])

    def opinion(name: str, side: int) -> tuple[Floats, float]:
        boxes, known, weights = rooms(TWINS if name.startswith(TWINS) else name, layout, side)
        # All places are told apart by both halves, and a component's by its partner.
        unlike = ((known - bulks) ** 2).sum(1) if name == ANY else (known - bulks)[:, 1 - side] ** 2
        weights = weights / (1 + unlike / ALIKE**2) ** 2
        return np.einsum("p,p...", weights, boxes) / (weights.sum() + 1e-12), min(float(weights.sum()), 2)

    opinions = [opinion(half.char, side) for side, half in enumerate(halves)]
    boxes = sum((own * weight for own, weight in opinions), GENERAL * opinion(ANY, 0)[0])
    boxes = boxes / (GENERAL + sum(weight for _, weight in opinions))
    for side, (half, (own, weight)) in enumerate(zip(halves, opinions, strict=True)):
        # Across the axis, each goes by its own places; with none, it is not squeezed out of shape.
        size, (low, high) = box(half.anchors)[1], boxes[side, :, 1 - axis]
        squeeze = (boxes[side, 1, axis] - boxes[side, 0, axis]) / max(size[axis], 0.12)
        reach = min(high - low, size[1 - axis] * squeeze * FLATTEST[axis]) / 2
        guess = (low + high) / 2 + np.array([-reach, reach])
        boxes[side, :, 1 - axis] = (weight * own[side, :, 1 - axis] + GENERAL / 3 * guess) / (weight + GENERAL / 3)
    return boxes


def _in_a_host(name: str, halves: tuple[Character, Character], layout: str) -> Made | None:
    """A real character with one of the halves has its other half replaced. Only a surround knows where its room is."""
    surrounds = places_on(halves[0].char, layout, 0)
    hosts = surrounds if layout == "s" and surrounds else surrounds + places_on(halves[1].char, layout, 1)
    if not hosts:
        return None
    tried = sorted((_misfit(host, halves), at) for at, host in enumerate(hosts))[:TRIED]
    results = [(misfit, hosts[at], *_replaced(name, hosts[at], halves[1 - hosts[at].side])) for misfit, at in tried]
    _, host, whole, collision = min(results, key=lambda result: result[0] + result[3])
    whole = whole if host.part.parent < 0 else _fitted(whole, np.array([(0.1, 0.08), (0.9, 0.92)]))
    return Made(whole, layout != "s" or host.side == 1 or collision > 8 * COLLISION)


def _misfit(host: Place, halves: tuple[Character, Character]) -> float:
    """How unlike the host's two halves are to these, in strokes and in the room's shape."""
    own, guest = halves[host.side], halves[1 - host.side]
    counts = len(host.others) / len(guest.medians), len(host.strokes) / len(own.medians)
    room, size = box(host.character.anchors[list(host.others)])[1] + 0.1, box(guest.anchors)[1] + 0.1
    return float(2 * np.abs(np.log(counts)).sum() + np.abs(np.log(room / size)).sum() + (host.part.parent >= 0))


def _replaced(name: str, host: Place, guest: Character) -> tuple[Character, float]:
    """The character, and how badly its halves collide."""
    guest = _fitted(guest, host.character.anchors[list(host.others)])
    kept = _excerpt(host.character, host.strokes, name)
    # The guest is written when the strokes that it replaces were, as 玉 is before the last stroke of 囗.
    before = sum(stroke < host.others[0] for stroke in host.strokes)
    gaps = cdist(_cloud(kept), _cloud(guest)).min(0)
    return _joined(name, kept, guest, before), COLLISION * float((gaps < 0.04).sum())


@lru_cache(1024)
def _cloud(character: Character) -> Floats:
    return np.concatenate([spaced(line, 0.02) for line in character.medians])


def _fitted(component: Character, room: Floats) -> Character:
    points = _stretch(np.concatenate(component.medians), component, room)
    return Character(component.char, tuple(runs_of(points, starts_of([*map(len, component.medians)]))), component.parts)


def _stretch(points: Floats, component: Character, room: Floats) -> Floats:
    """Points of a component, as it fills the box around `room`, but for the thickness of what is flat."""
    (centre, size), (to, wanted) = box(component.anchors), box(room)
    scale = np.where(size < 0.12, np.minimum(wanted / (size + 1e-6), 1), np.maximum(wanted, 0.12) / (size + 1e-6))
    return (points - centre) * scale + to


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
