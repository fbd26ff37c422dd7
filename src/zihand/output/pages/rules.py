"""The lines that are printed on the paper."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from zihand.numeric import Floats
from zihand.output.pages.paper import RULINGS, Paper

FINE, BOLD, DASH = 0.15, 0.6, 0.8  # millimetres


class Rules(NamedTuple):
    """Lines that look alike. `ends` has a row of (x, y, x, y) for each."""

    ends: Floats
    color: str
    width: float
    dashed: bool


class _Rule(NamedTuple):
    along: float
    across: float
    length: float
    breadth: float
    width: float = FINE
    dashed: bool = False


@lru_cache(1)
def rules_of(paper: Paper) -> list[Rules]:
    kinds: dict[tuple[float, bool], list[tuple[float, float]]] = {}
    for along, across, length, breadth, *kind in () if paper.surface else _rules(paper):
        kinds.setdefault((kind[0], bool(kind[1])), []).extend([(along, across), (along + length, across + breadth)])
    color = RULINGS[paper.ruling].color
    return [Rules(paper.points(np.array(ends)).reshape(-1, 4), color, *kind) for kind, ends in kinds.items()]


def _rules(paper: Paper) -> Iterator[_Rule]:
    length, cell, depth = paper.length, paper.cell, paper.lines * paper.pitch
    edges = [at * cell for at in range(round(length / cell) + 1)] if cell else []
    if paper.ruling in ("ruled", "xinzhi", "squared"):
        yield from (_Rule(0, line * paper.pitch, length, 0) for line in range(paper.lines + 1))
        yield from (_Rule(along, 0, 0, depth) for along in edges)
    if paper.ruling == "xinzhi":
        yield from (_Rule(0, across, length, 0, BOLD) for across in (-2 * BOLD, depth + 2 * BOLD))
    if paper.ruling == "zuowen":
        yield from (_Rule(0, across, length, 0, BOLD) for across in (0, depth))
        yield from (_Rule(along, -BOLD / 2, 0, depth + BOLD, BOLD) for along in (0, length))
    for line in range(paper.lines) if paper.ruling in ("tian", "mi", "zuowen") else ():
        top = paper.middle + line * paper.pitch - cell / 2
        yield from (_Rule(0, across, length, 0) for across in (top, top + cell))
        yield from (_Rule(along, top, 0, cell) for along in edges)
        if paper.ruling != "zuowen":
            yield _Rule(0, top + cell / 2, length, 0, dashed=True)
            yield from (_Rule(along + cell / 2, top, 0, cell, dashed=True) for along in edges[:-1])
        for along in edges[:-1] if paper.ruling == "mi" else ():
            yield from (_Rule(along, top, cell, cell, dashed=True), _Rule(along, top + cell, cell, -cell, dashed=True))
