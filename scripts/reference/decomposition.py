"""Gavin Grover's CJK decomposition list, reduced to splits in two.

A line such as `想:d(相,心)` names the components and how they lie, but not which strokes form them.
"""

import re
from pathlib import Path
from typing import NamedTuple


class Split(NamedTuple):
    """`layout` is "a" (across), "d" (down), "s" (the first surrounds the second) or "w" (they interlock)."""

    layout: str
    first: str
    second: str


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
    """Each component's split, by its name."""
    splits: dict[str, Split] = {}
    variants: dict[str, str] = {}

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
            variants[name] = listed
        else:
            layout = code[0] if code[0] in "ads" else "w"
            for i, component in enumerate(components[:-1]):
                rest = "+".join(components[i + 1 :])
                splits[name] = Split(layout, component, rest)
                name = rest
    return splits | {name: splits[base] for name, base in variants.items() if base in splits}
