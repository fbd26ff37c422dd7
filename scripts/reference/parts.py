"""Work out which strokes form which component.

A component is a run of strokes, or two runs around the other component, as 囗 is written around 玉. Of all such
cuts, the best one has halves that look like the named components do elsewhere, lie as the decomposition says, and
keep the radical whole. Most components are not characters, so their look is learnt: each pass over the characters
takes its examples from the pass before.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import combinations

import numpy as np

from zihand.characters.places import Split
from zihand.characters.reference import Character, Part
from zihand.ink.curves import box
from zihand.numeric import Floats

Strokes = tuple[int, ...]

PASSES = 3
UNKNOWN_SHAPE = 0.3  # the cost of a half with no example to match: about that of a poor match
PER_STROKE_OFF = 0.12  # for each stroke more or fewer than the decomposition implies
RARE_COUNT = 0.04  # times the log rarity of this stroke count among the component's examples
OVERLAP = 0.5  # for halves that should lie side by side and cover each other wholly
RADICAL = 0.12  # the reward for a half that is exactly the radical
TWO_RUNS = 0.1  # for cutting a half in two where the layout does not call for it


def shape(anchors: Floats) -> Floats:
    """Strokes stretched to fill a unit box, as a component is stretched to fill its place."""
    centre, size = box(anchors)
    return (anchors - centre) / np.maximum(size, 0.4 * size.max())


def cuts(strokes: Strokes, layout: str) -> Iterator[tuple[Strokes, Strokes, float]]:
    """Every way to give the strokes to two components, with a cost for how unusual the way is."""
    for i in range(1, len(strokes)):
        yield strokes[:i], strokes[i:], 0
        yield strokes[i:], strokes[:i], 0 if layout in "sw" else TWO_RUNS
    for i, j in combinations(range(1, len(strokes)), 2):
        outer, inner = strokes[:i] + strokes[j:], strokes[i:j]
        yield outer, inner, TWO_RUNS / 4 if layout in "sw" else TWO_RUNS
        yield inner, outer, TWO_RUNS


def misplacement(first: Floats, second: Floats, layout: str) -> float:
    """How badly two halves fail to lie as the layout says: 0 if they do, about 1 if they do not."""
    (centre1, size1), (centre2, size2) = box(first), box(second)
    if layout in "ad":
        axis = "ad".index(layout)
        overlap = centre1[axis] + size1[axis] / 2 - (centre2[axis] - size2[axis] / 2)
        return float(np.clip(overlap / (size1[axis] + size2[axis] + 0.05) * 2, 0, 1.5))
    if layout == "s":
        return float(np.maximum(np.abs(centre2 - centre1) - size1 / 2, 0).sum() * 4)
    return 0


class Splitter:
    """One pass: splits characters into parts, given examples of components as lists of shapes."""

    def __init__(self, splits: dict[str, Split], examples: dict[str, list[Floats]]) -> None:
        self.splits = splits
        self.looks: dict[str, dict[int, tuple[Floats, float]]] = {}
        for name, shapes in examples.items():
            by_count = defaultdict(list)
            for example in shapes:
                by_count[len(example)].append(example)
            self.looks[name] = {n: (np.median(same, 0), len(same) / len(shapes)) for n, same in by_count.items()}
        self.stroke_count = cache(self._stroke_count)

    def _stroke_count(self, name: str) -> int:
        if looks := self.looks.get(name):
            return max(looks, key=lambda count: looks[count][1])
        split = self.splits.get(name)
        return self.stroke_count(split.first) + self.stroke_count(split.second) if split else 1

    def unlikeness(self, anchors: Floats, name: str) -> float:
        """How little the strokes look like the named component."""
        unknown = UNKNOWN_SHAPE + PER_STROKE_OFF * abs(len(anchors) - self.stroke_count(name))
        if look := self.looks.get(name, {}).get(len(anchors)):
            distance = np.linalg.norm(shape(anchors) - look[0], axis=2).mean()
            return float(min(unknown, distance - RARE_COUNT * np.log(look[1])))
        return unknown

    def parts(self, character: Character, radical: Strokes) -> tuple[Part, ...]:
        """The character's parts, each before those within it."""
        found: list[Part] = []

        def descend(name: str, strokes: Strokes, parent: int) -> None:
            if len(strokes) < 2:
                return
            found.append(Part(name, strokes, parent))
            index, split = len(found) - 1, self.splits.get(name)
            if split is None:
                return
            expected = self.stroke_count(split.first), self.stroke_count(split.second)

            def cost(cut: tuple[Strokes, Strokes, float]) -> float:
                if min(abs(len(cut[0]) - expected[0]), abs(len(cut[1]) - expected[1])) > 2 and radical not in cut:
                    return np.inf
                first, second = character.anchors[list(cut[0])], character.anchors[list(cut[1])]
                looks = self.unlikeness(first, split.first) + self.unlikeness(second, split.second)
                lies = OVERLAP * misplacement(first, second, split.layout)
                return cut[2] + looks + lies - RADICAL * (radical in cut)

            first, second, _ = min(cuts(strokes, split.layout), key=cost)
            descend(split.first, first, index)
            descend(split.second, second, index)

        descend(character.char, tuple(range(len(character.medians))), -1)
        return tuple(found)


def with_parts(characters: list[Character], radicals: dict[str, Strokes], splits: dict[str, Split]) -> list[Character]:
    """The same characters, with their parts."""
    for _ in range(PASSES):
        examples = defaultdict(list, {character.char: [shape(character.anchors)] for character in characters})
        for character in characters:
            for part in character.parts[1:]:
                examples[part.name].append(shape(character.anchors[list(part.strokes)]))
        splitter = Splitter(splits, examples)
        characters = [Character(c.char, c.medians, splitter.parts(c, radicals[c.char])) for c in characters]
    return characters
