"""A photo of lined or squared paper, as a `Paper` whose lines are the photo's own."""

import math
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image
from scipy.interpolate import RegularGridInterpolator
from scipy.ndimage import binary_closing, map_coordinates
from scipy.stats import siegelslopes

from zihand.numeric import Bitmap, Floats, Mask
from zihand.output.pages.paper import SMALLEST, Margins, PageLayout, Paper, check_spacing
from zihand.output.pages.photo_rules import FEWEST, Family, ridges_of, rules_in

SIDE = 1300  # pixels on the longer side of the copy that is searched
COLUMNS = 24  # of the mesh over lined paper
NARROWEST = 0.67  # a cell's width over its height, as the camera sees it
INSET = 0.3  # pitches between the end of a rule and the writing
FINEST = 4.5  # millimetres; on finer paper, a line of writing takes several rows
IN_ROW, IN_CELL = 0.72, 0.86  # the size of a character, as a share of the room that it has


class Mesh(NamedTuple):
    """`points` has the shape (rows, top or bottom, columns + 1, x or y), in the photo's pixels."""

    points: Floats
    has_cells: bool


def on_photo(paper: Paper, photo: Image.Image, size: float | None, layout: PageLayout) -> Paper | None:
    """None if the photo has no rules. The page keeps its longer side, and takes the photo's shape."""
    scale = SIDE / max(photo.size)
    small = photo.convert("RGB").resize([max(round(side * scale), 1) for side in photo.size], Image.Resampling.BILINEAR)
    grey = np.asarray(small).min(2)  # a coloured rule is darkest in one primary
    if min(grey.shape) < SIDE / 10 or not (mesh := mesh_of(np.ascontiguousarray(np.rot90(grey, paper.vertical)))):
        return None
    points = mesh.points[..., ::-1] * (-1, 1) + (grey.shape[1] - 1, 0) if paper.vertical else mesh.points
    to_page = max(paper.width, paper.height) / SIDE
    points = (points + 0.5) * to_page
    room = float(np.linalg.norm(points[:, 1] - points[:, 0], axis=-1).mean())
    pitch = float(np.linalg.norm(np.diff(points[:, 0], axis=0), axis=-1).mean())
    wanted = max(layout.pitch or 0, size / IN_CELL if size else FINEST)
    every = min(max(math.ceil(wanted / pitch - 0.1), 1), len(points), (points.shape[2] - 1))
    if every > 1:
        rows = len(points) // every * every
        points = np.stack([points[:rows:every, 0], points[every - 1 : rows : every, 1]], axis=1)
        points, room = points[:, :, :: every if mesh.has_cells else 1], room + (every - 1) * pitch
        pitch *= every
    size = max(min(size or room * (IN_CELL if mesh.has_cells else IN_ROW), room), SMALLEST / 2)
    check_spacing(layout.spacing, size)
    columns = points.shape[2] - 1
    length = columns * room if mesh.has_cells else float(np.linalg.norm(np.diff(points, axis=2), axis=-1).sum(2).mean())
    edges = (np.arange(len(points))[:, None] + 0.5) * pitch + np.array([-0.5, 0.5]) * min(room, pitch * 0.999)
    knots = edges.ravel(), np.linspace(0, length, columns + 1)
    place = RegularGridInterpolator(knots, points.reshape(-1, columns + 1, 2), bounds_error=False, fill_value=None)
    return replace(
        paper,
        width=grey.shape[1] * to_page,
        height=grey.shape[0] * to_page,
        margins=Margins.of(size * mesh.has_cells),
        ruling="squared" if mesh.has_cells else "ruled",
        size=size,
        pitch=pitch,
        cell=room * mesh.has_cells,
        spacing=layout.spacing,
        length=length,
        lines=len(points),
        surface=lambda places: place(places[:, ::-1]),
    )


def mesh_of(grey: Bitmap) -> Mesh | None:
    """The largest block of rows that is all in view."""
    if not (found := rules_in(grey)):
        return None
    family, rows = found
    standing = family.standing(rows.ravel())
    inked = standing > 0.35 * np.median(np.percentile(standing, 75, axis=1))
    if (upright := rules_in(np.ascontiguousarray(grey.T))) and (cells := _cells(family, rows, inked, *upright)):
        return cells
    return _lines(family, rows, inked, grey)


def _cells(family: Family, rows: Floats, inked: Mask, upright: Family, columns: Floats) -> Mesh | None:
    levels = np.append(columns[:, 0], columns[-1, 1])
    x = np.broadcast_to(levels, (*rows.shape, len(levels)))
    for _ in range(12):
        x = upright.y(y := family.y(x, rows[..., None]), levels)
    points = np.stack([x, y], axis=-1)
    wide, tall = (np.median(np.linalg.norm(np.diff(points, axis=axis), axis=-1)) for axis in (2, 1))
    if wide / tall < NARROWEST:  # the dashed lines of 田字格 were counted too
        strengths = upright.standing(levels).mean(1)
        first = int(np.median(strengths[1::2]) > np.median(strengths[::2]))
        points, x, wide = points[:, :, first::2], x[..., first::2], 2 * wide
    if not NARROWEST <= wide / tall < 1 / NARROWEST:
        return None
    height, width = family.ridges.shape
    seen = ((points >= 0) & (points <= (width - 1, height - 1))).all((1, 3))
    middles = ((x[..., 1:] + x[..., :-1]) / 2).clip(0, width - 1).astype(int)
    ruled = np.take_along_axis(inked.reshape(*rows.shape, -1), middles, axis=2).all(1)
    for shape in ((1, 4), (3, 1)):  # a faint patch does not end the paper
        ruled |= binary_closing(np.pad(ruled, 3), np.ones(shape))[3:-3, 3:-3]
    down, across = _largest_block(ruled & seen[:, 1:] & seen[:, :-1])
    block = points[down, :, across.start : across.stop + 1]
    fills_rules = block.shape[2] * wide > np.median(inked.sum(1)) / 2  # print or writing can look like a few columns
    return Mesh(block, True) if len(block) > 1 and block.shape[2] > FEWEST and fills_rules else None


def _largest_block(cells: Mask) -> tuple[slice, slice]:
    best = 0, slice(0), slice(0, 0)
    for top in range(len(cells)):
        for count, whole in enumerate(np.logical_and.accumulate(cells[top:]), 1):
            start, stop = _longest_run(whole)
            if count * (stop - start) > best[0]:
                best = count * (stop - start), slice(top, top + count), slice(start, stop)
    return best[1:]


def _longest_run(marks: Mask) -> tuple[int, int]:
    runs = np.flatnonzero(np.diff(marks, prepend=False, append=False)).reshape(-1, 2).tolist()
    start, stop = max(runs, key=lambda run: run[1] - run[0], default=(0, 0))
    return start, stop


def _lines(family: Family, rows: Floats, inked: Mask, grey: Bitmap) -> Mesh | None:
    """The rules' ends give the paper's sides, and so its perspective along them."""
    (height, width), levels, pitch = grey.shape, rows.ravel(), float(np.median(np.diff(rows[:, 0])))
    bridged = binary_closing(np.pad(inked, ((0, 0), (60, 60))), np.ones((1, 45)))[:, 60:-60]
    ends = np.array([_longest_run(line) for line in bridged], float)
    ys = family.y(ends, levels[:, None])
    is_long = np.diff(ends)[:, 0] > 0.6 * np.percentile(np.diff(ends), 75)
    real = is_long[:, None] & (ends > 12) & (ends < width - 12) & (ys > 12) & (ys < height - 12)
    if is_long.sum() < FEWEST or np.median(np.diff(ends)[is_long]) < 4 * pitch:
        return None
    # Each side is x = lean * y + offset. One that the photo cuts off leans like the other, or is square to the rules.
    fits = [
        siegelslopes(ends[own, side], ys[own, side]) if own.sum() > is_long.sum() / 2 else None
        for side, own in enumerate(real.T)
    ]
    lean = next((fit.slope for fit in fits if fit), -family.slope)
    sides = np.array([(fit.slope, fit.intercept) if fit else (lean, 0) for fit in fits])
    for side in (side for side, fit in enumerate(fits) if not fit):
        sides[side, 1] = np.percentile((ends - lean * ys)[is_long, side], (90, 10)[side])
    sides[:, 1] += np.array([1, -1]) * INSET * pitch

    def crossed(uprights: Floats, own: Floats) -> Floats:
        x = np.full((*own.shape, len(uprights)), width / 2)
        for _ in range(12):
            x = uprights[:, 0] * (y := family.y(x, own[..., None])) + uprights[:, 1]
        return np.stack([x, y], axis=-1)

    corners = crossed(sides, rows)
    xs = np.arange(width)
    within = (xs > corners[..., :1, 0]) & (xs < corners[..., 1:, 0])
    ruled = (bridged.reshape(within.shape) & within).sum(2) > 0.55 * within.sum(2)
    seen = ((corners >= -1) & (corners <= (width, height))).all((1, 2, 3))
    start, stop = _longest_run(seen & (ruled.all(1) | binary_closing(ruled.all(1), np.ones(3))))
    if stop - start < FEWEST - 1:
        return None
    quad = np.array([corners[start, 0], corners[stop - 1, 1]])
    square = np.array([(0, 0), (1, 0), (0, 1), (1, 1)], np.float32)
    view = cv2.getPerspectiveTransform(square, quad.reshape(4, 2).astype(np.float32))
    shares = np.linspace(_margin(grey, view, pitch / np.ptp(quad[0, :, 0])), 1, COLUMNS + 1)
    tops, bottoms = (cv2.perspectiveTransform(np.insert(shares[None, :, None], 1, v, axis=2), view)[0] for v in (0, 1))
    leans = (bottoms - tops)[:, 0] / (bottoms - tops)[:, 1]
    return Mesh(crossed(np.column_stack([leans, tops[:, 0] - leans * tops[:, 1]]), rows[start:stop]), False)


def _margin(grey: Bitmap, view: Floats, pitch: float) -> float:
    """The share of the rules' length that lies before a margin's upright line, if there is one."""
    ridges, down = ridges_of(np.ascontiguousarray(grey.T)), np.linspace(0, 1, 80)
    starts, leans = np.arange(0, 0.25, 0.001), np.arange(-0.02, 0.02, 0.001)
    shares = starts[:, None, None] + leans[:, None] * (down - 0.5)
    places = cv2.perspectiveTransform(np.stack(np.broadcast_arrays(shares, down), axis=-1).reshape(1, -1, 2), view)[0]
    along = map_coordinates(ridges, places.T, order=1).reshape(shares.shape)
    strengths = np.percentile(along, 30, axis=2).max(1)
    lines = np.flatnonzero(strengths > np.median(strengths) + 0.2)
    return float(starts[lines[-1]] + INSET * pitch) if len(lines) else 0.0
