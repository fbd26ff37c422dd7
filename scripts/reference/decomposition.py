"""Gavin Grover's CJK decomposition list, reduced to splits in two.

A line such as `想:d(相,心)` names the components and how they lie, but not which strokes form them.
"""

import re
from pathlib import Path

from zihand.characters.places import VARIANT, Split

# A repeated component, as (how the two halves lie, the first half, the second). "" is the component alone.
REPEATS = {
    "ra": ("a", "", ""),
    "rd": ("d", "", ""),
    "r3a": ("a", "", "ra"),
    "r3d": ("d", "", "rd"),
    "r3tr": ("d", "", "ra"),
    "r3gw": ("d", "ra", ""),
    "r4sq": ("d", "ra", "ra"),
    "r4a": ("a", "ra", "ra"),
    "rrefr": ("a", "", "mirrored"),
    "rrefl": ("a", "mirrored", ""),
}


def read_splits(path: Path) -> dict[str, Split]:
    """Each component's split, by its name. One that is another with some change has the layout `VARIANT`."""
    splits: dict[str, Split] = {}

    def repeated(code: str, component: str) -> str:
        if code in ("ra", "rd"):
            splits[code + component] = Split(code[1], component, component)
        return code + component

    for name, code, listed in re.findall(r"^(.+):(\w+)\S*?\((.+)\)$", path.read_text("utf-8"), re.MULTILINE):
        components = listed.split(",")
        if code in REPEATS:
            layout, first, second = REPEATS[code]
            splits[name] = Split(layout, repeated(first, listed), repeated(second, listed))
        elif len(components) == 1:
            splits[name] = Split(VARIANT, listed, "")
        else:
            layout = code[0] if code[0] in "ads" else "w"
            for i, component in enumerate(components[:-1]):
                rest = "+".join(components[i + 1 :])
                splits[name] = Split(layout, component, rest)
                name = rest
    return splits | _corrections()


def _corrections() -> dict[str, Split]:
    _, listed = Path(__file__).with_name("splits.txt").read_text("utf-8").split("\n\n")
    return {name: Split(*split) for name, *split in map(str.split, re.split("[,\n]", listed.strip()))}


def without_variants(splits: dict[str, Split]) -> dict[str, Split]:
    """The splits in two, with each variant split as the component that it varies is."""
    true = {name: split for name, split in splits.items() if split.layout != VARIANT}
    return true | {
        name: true[split.first] for name, split in splits.items() if name not in true and split.first in true
    }
