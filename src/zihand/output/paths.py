"""Outlines and pen paths as the path commands of SVG and PDF."""

from collections.abc import Sequence

import numpy as np

from zihand.numeric import Floats, Ints, starts_of


def svg_outline(contours: Sequence[Floats], digits: int = 3) -> str:
    if not contours:
        return ""
    pieces, counts = _quadratics(contours)
    return _spelled(pieces.round(digits), counts, "M%s %sQ", "%s %s %s %s ", "Z")


def svg_line(points: Floats, digits: int = 2) -> str:
    return "M" + " ".join(map(str, points[:, :2].round(digits).ravel().tolist()))


def pdf_outline(contours: Sequence[Floats], unit: int) -> str:
    """In whole numbers, `unit` to an em. PDF has only cubic curves."""
    pieces, counts = _quadratics(contours)
    start, control, end = np.hsplit(pieces * unit, 3)
    cubics = np.rint(np.hstack([start, (start + 2 * control) / 3, (end + 2 * control) / 3, end])).astype(int)
    return _spelled(cubics, counts, "%d %d m ", "%d %d %d %d %d %d c ", "h ")


def _quadratics(contours: Sequence[Floats]) -> tuple[Floats, Ints]:
    """A row of (start, control, end) for each piece, and the pieces in each contour. A line's control is its end."""
    points, starts = np.concatenate(contours), starts_of([len(contour) for contour in contours])
    before = np.arange(len(points)) - 1
    before[starts[:-1]] = starts[1:] - 1
    ends = np.flatnonzero(points[:, 2])
    curved = points[before[ends], 2] == 0
    order = np.where(curved, [before[before[ends]], before[ends], ends], [before[ends], ends, ends])
    return np.hstack(list(points[order, :2])), np.diff(np.searchsorted(ends, starts))


def _spelled(pieces: Floats | Ints, counts: Ints, move: str, curve: str, close: str) -> str:
    """One `%` for all the numbers is several times as quick as a call for each."""
    counts = counts[counts > 0]
    wanted = np.ones(pieces.shape, bool)
    wanted[:, :2] = False
    wanted[starts_of(counts)[:-1], :2] = True  # only a contour's first piece says where it starts
    return "".join(move + curve * count + close for count in counts.tolist()) % tuple(pieces[wanted].tolist())
