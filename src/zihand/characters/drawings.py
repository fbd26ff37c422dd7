"""Letters, digits, signs, kana and bopomofo as a pen writes them. `data/drawings.txt` holds them, and its notation.

`symbols` has the printed shapes, by which writing is asked for and checked. These are what goes into a font.
"""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from itertools import pairwise

import numpy as np
from scipy.interpolate import CubicSpline

from zihand.characters.symbols import SPACING, Symbol, plain_form, symbols
from zihand.ink.curves import box, spaced
from zihand.numeric import Floats

BEARING = 0.065  # ems on each side of a narrow one's centre lines
NARROWEST = 0.24  # ems of advance; with less, 13 reads as B


def has_drawing(char: str) -> bool:
    return char in _table() or char in symbols()


def is_drawn(char: str, strokes: Sequence[Floats]) -> bool:
    """Whether the strokes were made from a character's drawing, point for point, and so are in writing order."""
    char, counts = plain_form(char), list(map(len, strokes))
    return char in _table() and any(list(map(len, form.strokes)) == counts for form in drawings(char))


def component_strokes(name: str) -> tuple[Floats, ...]:
    """The medians of a part of a hanzi, if it is one of the few that are drawn here."""
    kind, text = _table().get(name, ("", ""))
    return tuple(spaced(_curve(stroke), 0.03) for stroke in text.split(";")) if kind == "component" else ()


@cache
def drawings(char: str) -> tuple[Symbol, ...]:
    """A character's forms, from the neatest to the quickest. The printed shape serves where a pen's is no different."""
    if char not in _table():
        return (symbols()[char],)
    kind, text = _table()[char]
    forms = [tuple(map(_curve, form.split(";"))) for form in text.split("|")]
    return tuple(_with_bearings(form) if kind == "narrow" else Symbol(form, float(kind == "wide")) for form in forms)


def _with_bearings(strokes: tuple[Floats, ...]) -> Symbol:
    (middle, _), (width, _) = box(np.concatenate(strokes))
    advance = max(float(width) + 2 * BEARING, NARROWEST)
    return Symbol(tuple(stroke + np.array([advance / 2 - middle, 0]) for stroke in strokes), advance)


def _curve(text: str) -> Floats:
    words = text.split()
    points = np.array([word.rstrip("!").split(",") for word in words], float) / 100
    if len(points) == 1:
        return points + np.array([[-0.004, -0.006], [0.004, 0.006]])
    corners = [at for at, word in enumerate(words) if word.endswith("!")]
    sides = (points[start : end + 1] for start, end in pairwise([0, *corners, len(points) - 1]))
    return np.concatenate([_spline(side) for side in sides])


def _spline(points: Floats) -> Floats:
    """Centripetal, so that it makes no loop between points that are unevenly spaced."""
    if len(points) == 2:
        return spaced(points, SPACING)
    knots = np.append(0, np.cumsum(np.hypot(*np.diff(points, axis=0).T) ** 0.5))
    curve = CubicSpline(knots, points, bc_type="natural")(np.linspace(0, knots[-1], 12 * len(points)))
    return spaced(np.ascontiguousarray(curve), SPACING)


@cache
def _table() -> dict[str, tuple[str, str]]:
    """Each character's section of the file, and its line."""
    table, kind = {}, ""
    for line in files(__package__).joinpath("data/drawings.txt").read_text("utf-8").splitlines():
        if line.startswith("["):
            kind = line.strip("[]")
        elif line and not line.startswith("//"):
            name, text = line.split(" ", 1)
            table[chr(int(name[2:], 16)) if name.startswith("U+") else name] = kind, text
    return table
