"""Find a character's strokes in a sample's ink.

A fit depends on its sample alone and holds only arrays and numbers, so it can be made on any thread and be cached.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from zihand.ink.curves import length, resample, smooth, spaced
from zihand.ink.field import Field
from zihand.ink.skeleton import Skeleton, chains, thin
from zihand.ink.widths import settle
from zihand.numeric import Floats, runs_of
from zihand.script.reference import ANCHORS, Character
from zihand.script.register import Model, register
from zihand.script.route import RoadMap, Routes

EXTENT = 144  # pixels across the ink that a fit wants: a fine pen is then about three pixels wide
PATH_SPACING = 0.018  # ems between the points of a stroke

# Registration finds a local best, so it starts several times: (first matching radius, rise of the horizontals).
STARTS = ((0.12, 0.0), (0.07, 0.0), (0.1, 0.25))
BENDING = 0.25  # what a unit of the prior's energy counts for, beside the routes' costs, in choosing among starts


@dataclass(frozen=True, eq=False)
class Fit:
    """A written character, stroke by stroke, moved and scaled to lie on its reference. Lengths are in ems.

    strokes: the writer's line for each reference stroke, as (x, y, radius) rows.
    joins: the rest of the ink, likewise, each line after the two strokes that it runs between (see `Join`).
    anchors: the written counterpart of `Character.anchors`.
    doubts: for each stroke, how poorly ink and reference agree: under 0.5 is good, over 1.5 is likely wrong.
    pen: the mean radius.
    scale, shift: a point of the cell lies at `point * scale + shift` here.
    """

    char: str
    strokes: tuple[Floats, ...]
    joins: tuple[tuple[int, int, Floats], ...]
    anchors: Floats
    doubts: Floats
    pen: float
    scale: float
    shift: Floats


def fit_strokes(ink: Field, character: Character, skeleton: Skeleton | None = None) -> Fit:
    """Thin the ink, register the reference strokes to it, route them through it and measure their widths.

    A pen trace brings its own `skeleton`.
    """
    model, skeleton = Model(character), skeleton or thin(ink)
    centre, spread = _moments(model.points, model.masses)
    ink_centre, ink_spread = _moments(skeleton.points[:, :2], None)
    scale = float(np.hypot(*spread) / max(np.hypot(*ink_spread), 10 * ink.pixel))
    shift = centre - ink_centre * scale
    roads = RoadMap(replace(skeleton, points=skeleton.points * scale + (*shift, 0)))
    stretch = np.clip(ink_spread * scale / (spread + 1e-6), 0.6, 1.6)

    def attempt(coarsest: float, rise: float) -> tuple[float, list[Floats], Routes]:
        start = (model.points - centre) * stretch @ np.array([[1, -rise], [0, 1]]) + centre
        points, bending = register(model, roads.skeleton, start, coarsest)
        routes = roads.route(points, model.starts)
        return routes.energy + BENDING * bending, runs_of(points, model.starts), routes

    _, bent, routes = min((attempt(*start) for start in STARTS), key=lambda result: result[0])
    nodes, joins = roads.complete(routes.nodes)
    ways = [*nodes, *(join.nodes for join in joins)]
    paths = [roads.skeleton.points[way] for way in ways]
    if skeleton.directed:
        paths = [smooth(spaced(path, PATH_SPACING, 3), 1) for path in paths]
    else:
        paths = settle(paths, ink.moved(scale, shift).edge(), PATH_SPACING)
    strokes = paths[: len(nodes)]
    # A stroke that shrank to nothing, as a dot inside a blot does, still has the place that registration gave it.
    lines = [own if length(own) > 0.3 * length(guess) else guess for own, guess in zip(strokes, bent, strict=True)]
    return Fit(
        char=character.char,
        strokes=tuple(strokes),
        joins=tuple((join.first, join.second, path) for join, path in zip(joins, paths[len(nodes) :], strict=True)),
        anchors=np.array([resample(line, ANCHORS)[:, :2] for line in lines]),
        doubts=routes.costs,
        pen=float(np.concatenate(paths)[:, 2].mean()),
        scale=scale,
        shift=shift,
    )


def free_strokes(ink: Field) -> list[Floats]:
    """Pen paths for a character with no reference: the skeleton's branches, from the top left."""
    skeleton = thin(ink)
    lone = np.setdiff1d(np.arange(len(skeleton.points)), skeleton.links)[:, None]
    branches = [skeleton.points[nodes] for nodes in (*chains(skeleton.links.tolist()), *lone)]
    paths = settle(branches, ink.edge(), 3 * ink.pixel)
    paths = [path if path[0, :2].sum() <= path[-1, :2].sum() else path[::-1].copy() for path in paths]
    return sorted(paths, key=lambda path: path[0, :2].sum())


def pen_path(strokes: Sequence[Floats], joins: Iterable[tuple[int, Floats]]) -> list[Floats]:
    """Strokes in order, each followed by the joins that leave it. The pen stays down where it was not lifted."""
    lines = sorted([*enumerate(strokes), *joins], key=lambda numbered: numbered[0])
    runs = [[lines[0][1]]]
    for _, line in lines[1:]:
        x, y, radius = runs[-1][-1][-1].tolist()
        if math.hypot(line[0, 0] - x, line[0, 1] - y) < min(radius, PATH_SPACING):
            runs[-1].append(line)
        else:
            runs.append([line])
    return [np.concatenate(run) for run in runs]


def _moments(points: Floats, masses: Floats | None) -> tuple[Floats, Floats]:
    centre = np.average(points, 0, masses)
    return centre, np.sqrt(np.average((points - centre) ** 2, 0, masses))
