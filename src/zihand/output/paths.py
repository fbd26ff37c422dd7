"""Outlines and pen paths as the path commands of SVG and PDF."""

from collections.abc import Iterable

import numpy as np

from zihand.numeric import Floats


def svg_outline(contours: Iterable[Floats], digits: int = 3) -> str:
    commands = []
    for curves in map(_quadratics, contours):
        numbers = curves.round(digits)
        commands.append("M%g %gQ" % tuple(numbers[-1, 2:]) + " ".join(map(str, numbers.ravel().tolist())) + "Z")  # noqa: UP031
    return "".join(commands)


def svg_line(points: Floats, digits: int = 2) -> str:
    return "M" + " ".join(map(str, points[:, :2].round(digits).ravel().tolist()))


def pdf_outline(contours: Iterable[Floats], unit: int) -> str:
    """In whole numbers, `unit` to an em. PDF has only cubic curves."""
    commands = []
    for curves in map(_quadratics, contours):
        control, end = curves[:, :2], curves[:, 2:]
        cubics = np.hstack([(np.roll(end, 1, 0) + 2 * control) / 3, (end + 2 * control) / 3, end])
        numbers = np.rint(np.append(end[-1], cubics) * unit).astype(int).tolist()
        commands.append(("%d %d m " + "%d %d %d %d %d %d c " * len(cubics) + "h ") % tuple(numbers))
    return "".join(commands)


def _quadratics(contour: Floats) -> Floats:
    """A row of (control, end) for each piece. A straight one has its end for a control."""
    on = np.flatnonzero(contour[:, 2])
    return np.hstack([np.where(contour[on - 1, 2:] == 0, contour[on - 1, :2], contour[on, :2]), contour[on, :2]])
