"""The skeleton of ink: its centre lines, as a graph of evenly spaced points."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.ndimage import distance_transform_edt, label

from zihand.ink.curves import length, smooth, spaced, tangents
from zihand.ink.field import Field
from zihand.ink.thinning import thinned
from zihand.numeric import Floats, Ints

SPACING = 3.5  # pixels between points: fine enough to place a stroke's end, coarse enough to match quickly
SPUR = 0.3  # a twig that adds less than this many radii of ink beyond its junction comes from a corner or a bump


@dataclass(frozen=True, eq=False)
class Skeleton:
    """points: (x, y, radius) rows. directions: unit vectors, zero at junctions. links: pairs of neighbours.

    directed: whether `directions` are the way that the pen went, and might not as well be reversed.
    """

    points: Floats
    directions: Floats
    links: Ints
    directed: bool = False


def chains(links: list[tuple[int, int]], stops: frozenset[int] = frozenset()) -> list[list[int]]:
    """Cut a graph into runs of nodes that end at its tips, at its junctions and at `stops`."""
    neighbours: dict[int, list[int]] = {}
    for a, b in links:
        neighbours.setdefault(a, []).append(b)
        neighbours.setdefault(b, []).append(a)
    ends = {node for node, others in neighbours.items() if len(others) != 2 or node in stops}
    found = []
    for start in [*sorted(ends), *neighbours]:  # what is left after the ends lies on plain loops
        while neighbours[start]:
            chain = [start]
            while len(chain) == 1 or (chain[-1] not in ends and neighbours[chain[-1]]):
                onward = neighbours[chain[-1]].pop()
                neighbours[onward].remove(chain[-1])
                chain.append(onward)
            found.append(chain)
    return found


def thin(ink: Field) -> Skeleton:
    """Thin the ink (Zhang and Suen) and prune it. The result is in the field's units."""
    mask = ink.values > 0
    depth = distance_transform_edt(mask)  # OpenCV's differs in its last digit from one call to the next
    rows, columns = np.nonzero(thinned(mask))
    pixels: Floats = np.column_stack([columns, rows, depth[rows, columns] - 0.2])
    links = _adjacent(rows, columns, mask.shape)
    degree = np.bincount(np.ravel(links).astype(int), minlength=len(pixels))

    def is_spur(chain: list[int]) -> bool:
        tip, root = sorted((chain[0], chain[-1]), key=lambda node: degree[node])
        gain = length(pixels[chain]) + pixels[tip, 2] - pixels[root, 2]
        return bool(degree[tip] == 1 and degree[root] > 2 and gain < SPUR * pixels[root, 2])

    branches = chains([link for chain in chains(links) if not is_spur(chain) for link in pairwise(chain)])
    # A dot thins to one pixel, or to a star that is all spurs. It keeps its deepest point.
    blots = label(mask, np.ones((3, 3)))[0][rows, columns]
    for blot in np.setdiff1d(blots, blots[[chain[0] for chain in branches]]):
        branches.append([int(np.argmax(pixels[:, 2] * (blots == blot)))] * 2)
    points, directions, joined = _resampled(branches, pixels)
    return Skeleton(points * ink.pixel + (*ink.origin, 0), directions, joined)


def followed(track: list[Floats], pixel: float) -> Skeleton:
    """The skeleton of a pen trace, which is known exactly: strokes that cross are not joined."""
    lines = [spaced(stroke, SPACING * pixel) for stroke in track]
    lasts = np.cumsum([len(line) for line in lines]) - 1
    firsts = np.setdiff1d(np.arange(lasts[-1]), lasts)
    directions = np.concatenate([tangents(line) for line in lines])
    return Skeleton(np.concatenate(lines), directions, np.column_stack([firsts, firsts + 1]), directed=True)


def _adjacent(rows: Ints, columns: Ints, shape: tuple[int, ...]) -> list[tuple[int, int]]:
    """Pairs of touching pixels. A diagonal counts only where no square step joins the two."""
    index = np.full(shape, -1)
    index[rows, columns] = np.arange(len(rows))
    right, below, left = index[rows, columns + 1], index[rows + 1, columns], index[rows, columns - 1]
    down_right = np.where((right < 0) & (below < 0), index[rows + 1, columns + 1], -1)
    down_left = np.where((left < 0) & (below < 0), index[rows + 1, columns - 1], -1)
    return [(a, b) for side in (right, below, down_right, down_left) for a, b in enumerate(side.tolist()) if b >= 0]


def _resampled(branches: list[list[int]], pixels: Floats) -> tuple[Floats, Floats, Ints]:
    ends = {pixel: node for node, pixel in enumerate(sorted({chain[i] for chain in branches for i in (0, -1)}))}
    points = [pixels[list(ends)]]
    directions: list[Floats] = [np.zeros((len(ends), 2))]
    links: list[tuple[int, int]] = []
    count = len(ends)
    for chain in branches:
        line = spaced(smooth(pixels[chain], 3), SPACING)
        nodes = [ends[chain[0]], *range(count, count + len(line) - 2), ends[chain[-1]]]
        links += [(a, b) for a, b in pairwise(nodes) if a != b]
        points.append(line[1:-1])
        directions.append(tangents(line)[1:-1])
        count += len(line) - 2
    unique = np.unique(np.sort(np.array(links, int).reshape(-1, 2), axis=1), axis=0)
    return np.concatenate(points), np.concatenate(directions), unique
