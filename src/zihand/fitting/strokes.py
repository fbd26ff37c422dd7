"""Find a character's strokes in a sample's ink."""

from dataclasses import replace

import numpy as np

from zihand.characters.reference import ANCHORS, Character
from zihand.fitting.fit import Fit
from zihand.fitting.register import Template, register
from zihand.fitting.route import RoadMap, Routes
from zihand.ink.curves import length, resample, smooth, spaced
from zihand.ink.field import Field
from zihand.ink.glyph import PATH_SPACING
from zihand.ink.skeleton import Skeleton, chains, thin
from zihand.ink.widths import settle
from zihand.numeric import Floats, runs_of

EXTENT = 144  # pixels across the ink that a fit wants: a fine pen is then about three pixels wide

# Registration finds a local best, so it starts several times: (first matching radius, rise of the horizontals).
STARTS = ((0.12, 0.0), (0.07, 0.0), (0.1, 0.25))
BENDING = 0.25  # what a unit of the prior's energy counts for, beside the routes' costs, in choosing among starts


def fit_strokes(ink: Field, character: Character, skeleton: Skeleton | None = None) -> Fit:
    """Thin the ink, register the reference strokes to it, route them through it and measure their widths.

    A pen trace brings its own `skeleton`.
    """
    model, skeleton = Template(character), skeleton or thin(ink)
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
    branches = [skeleton.points[nodes] for nodes in (*chains(skeleton.links), *lone)]
    paths = settle(branches, ink.edge(), 3 * ink.pixel)
    paths = [path if path[0, :2].sum() <= path[-1, :2].sum() else path[::-1].copy() for path in paths]
    return sorted(paths, key=lambda path: path[0, :2].sum())


def _moments(points: Floats, masses: Floats | None) -> tuple[Floats, Floats]:
    centre = np.average(points, 0, masses)
    return centre, np.sqrt(np.average((points - centre) ** 2, 0, masses))
