"""Know a sheet by its cells, when the photo shows none of its corner tags. Its prompts would pass for handwriting.

Round dots suggest where a cell might lie. It is one if it has the sheet's guides, which stop at its corners as the
lines of squared paper do not, and a prompt beside the dot at its top left. From very near there may be too few
dots for that, but then the guides' own fine dots show.
"""

from collections.abc import Iterator
from itertools import permutations

import cv2
import numpy as np
from scipy.ndimage import map_coordinates
from scipy.spatial.distance import cdist

from zihand.capture.light import darkness_of, paper_of
from zihand.capture.sheet import layout
from zihand.capture.sheet.flatten import SEARCH_SIDE
from zihand.numeric import Bitmap, Floats, Mask

INK = 0.35  # the darkness of a dot's edge
MOST_DOTS = 150  # the largest that are tried; a whole sheet has 132
APART = 8, 18  # diameters from a dot to the next, which blur and a tilt make other than the printed 13 and 14
NEIGHBOURS = 4
SHARP, FEWEST_SPECKS = 10, 16  # pixels across a dot from which a guide's dots show; and how many must, around it
FAINTEST = 0.008  # how much darker than the paper beside it a guide is, its dots being blurred into a line
DARKEST = 0.4  # and the most, as a share of a dot's darkness: a solid line is no guide
GRAIN = 0.2  # millimetres between the places that are looked at
SLACK, BESIDE = 3, 5  # of those steps: by which a guide may miss its place, and from it to bare paper
CORNER = np.array(layout.cell(0)[:2]) - layout.DOTS[1, 0]  # of a cell, from the dot at its top left


def shows_cells(photo: Bitmap) -> bool:
    """Whether a grey photo shows part of a sheet's grid."""
    scale = min(1.0, SEARCH_SIDE / max(photo.shape))
    small = cv2.resize(photo, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    darkness = darkness_of(small, paper_of(small, max(small.shape) / 10))
    dots, sizes = _dots(darkness > INK)
    proven = {at for at, to_photo in _placements(dots, sizes) if _is_cell(darkness, to_photo)}
    proven |= set(_among_guides(darkness, dots, sizes))
    return len(proven) >= (1 if len(dots) < 20 else 2)  # among many dots, one may fit by chance


def _dots(ink: Mask) -> tuple[Floats, Floats]:
    """The centres and diameters of solid, roundish blots."""
    _, _, stats, centres = cv2.connectedComponentsWithStats(ink.view(np.uint8))
    width, height, area = stats[:, 2:].T
    solid = (np.abs(area / (width * height) - np.pi / 4) < 0.13) & (np.abs(np.log(width / height)) < 0.35)
    largest = np.argsort(-area * solid, kind="stable")[: min(MOST_DOTS, (solid & (area > 8)).sum())]
    return centres[largest], np.sqrt(area[largest] * 4 / np.pi)


def _among_guides(darkness: Floats, dots: Floats, sizes: Floats) -> Iterator[int]:
    """The dots that have evenly spaced specks all round them, from as far off as the cells' corners are."""
    _, _, stats, centres = cv2.connectedComponentsWithStats((darkness > INK / 2).view(np.uint8))
    for at in np.flatnonzero(sizes > SHARP).tolist():
        millimetre = sizes[at] / (2 * layout.DOT)
        places = (centres - dots[at]) / millimetre
        specks = places[(stats[:, 2:4].max(1) < 0.6 * millimetre) & (np.hypot(*places.T) < layout.CELL * 0.6)]
        if FEWEST_SPECKS <= len(specks) <= 10 * FEWEST_SPECKS:
            nearest = np.sort(cdist(specks, specks))[:, 1:3] / layout.GUIDE_STEP
            spaced = specks[(np.abs(nearest - 1) < 0.25).all(1)]
            is_even = len(spaced) >= max(FEWEST_SPECKS, len(specks) / 2)
            if is_even and abs(np.hypot(*spaced.T).min() / np.hypot(*CORNER) - 1) < 0.3:
                yield at


def _placements(dots: Floats, sizes: Floats) -> Iterator[tuple[int, Floats]]:
    """For each dot, the affine maps from a cell's millimetres that put it and its neighbours on the cell's dots."""
    apart = cdist(dots, dots) / sizes[:, None]
    fits = (apart > APART[0]) & (apart < APART[1]) & (np.abs(np.log(sizes / sizes[:, None])) < 0.2)
    for at, dot in enumerate(dots):
        steps = dots[sorted(np.flatnonzero(fits[at]), key=apart[at].__getitem__)[:NEIGHBOURS]] - dot
        pairs = [
            (across, down)
            for across, down in permutations(steps, 2)
            if abs(across @ down) < 0.3 * np.hypot(*across) * np.hypot(*down)
        ]
        # A strip may hold one row of dots, or one column.
        for step in [] if pairs else [*steps, *-steps]:
            square = step[::-1] * (-1, 1)
            pairs += [
                (step, square * layout.PITCH[1] / layout.PITCH[0]),
                (-square * layout.PITCH[0] / layout.PITCH[1], step),
            ]
        for pair in pairs:
            yield at, np.vstack([np.array(pair) / layout.PITCH[:, None], dot])


def _is_cell(darkness: Floats, to_photo: Floats) -> bool:
    def seen(xs: Floats, ys: Floats) -> Floats:
        """The darkness on a grid of millimetres, and NaN outside the photo."""
        places = np.stack(np.broadcast_arrays(xs, ys, 1), -1) @ to_photo
        return map_coordinates(darkness, [places[..., 1], places[..., 0]], order=1, cval=np.nan)

    x, y = CORNER
    patch = np.arange(0, layout.PROMPT, GRAIN)
    dot = float(seen(np.zeros(1), np.zeros(1))[0])
    if not (seen(x + patch, y - layout.PROMPT - 0.4 + patch[:, None]) > INK).any():
        return False
    across = GRAIN * np.arange(-SLACK - BESIDE, SLACK + BESIDE + 1)[:, None]
    along, gap = np.arange(0, layout.CELL, GRAIN), layout.CELL + np.arange(1, 3, GRAIN)
    sides = [(seen(x + along, y + at + across), seen(x + gap, y + at + across)) for at in (0, layout.CELL)]
    sides += [(seen(x + at + across, y + along), seen(x + at + across, y + gap)) for at in (0, layout.CELL)]
    shown = [(side, beyond) for side, beyond in sides if np.isfinite(side).all(0).mean() > 0.3]
    found = sum(FAINTEST < _ridge(side) < DARKEST * dot and _ridge(beyond) < _ridge(side) / 2 for side, beyond in shown)
    return found >= max(2, len(shown) - 1)  # the writing may hide one


def _ridge(strip: Floats) -> float:
    """How much darker than the paper on either side the darkest line along a strip is, in most of its stretches."""
    strip, stretch = strip[:, np.isfinite(strip).all(0)], round(layout.GUIDE_STEP / GRAIN)
    if strip.shape[1] < stretch:
        return 0
    means = strip[:, : strip.shape[1] // stretch * stretch].reshape(len(strip), -1, stretch).mean(2)
    ridges = means[BESIDE:-BESIDE] - np.maximum(means[: -2 * BESIDE], means[2 * BESIDE :])
    return float(np.median(ridges, 1).max())
