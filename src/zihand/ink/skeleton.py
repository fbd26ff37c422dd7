"""The skeleton of ink: its centre lines, as a graph of evenly spaced points."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.ndimage import distance_transform_edt, label

from zihand.ink.curves import length, smooth, spaced, tangents
from zihand.ink.field import Field
from zihand.ink.thinning import thinned
from zihand.numeric import Floats, Ints, Mask, compiled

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


def chains(links: Ints | list[tuple[int, int]], stops: frozenset[int] = frozenset()) -> list[Ints]:
    """Cut a graph into runs of nodes that end at its tips, at its junctions and at `stops`."""
    ends = np.array(links, np.int64).reshape(-1)  # of link k: at 2k and 2k + 1
    degrees = np.bincount(ends, minlength=max(stops, default=0) + 1)
    is_end = degrees != 2
    is_end[list(stops)] = True
    origins = np.concatenate([np.flatnonzero(is_end), ends])  # what is left after the ends lies on plain loops
    nodes, starts = np.empty(len(ends), np.int64), np.zeros(len(ends) + 1, np.int64)
    count = _walk(ends, np.argsort(ends, kind="stable"), np.cumsum(degrees), origins, is_end, nodes, starts)
    return [nodes[start:stop] for start, stop in pairwise(starts[: count + 1].tolist())]


@compiled
def _walk(ends: Ints, by_node: Ints, tops: Ints, origins: Ints, is_end: Mask, nodes: Ints, starts: Ints) -> int:
    """Write the chains end to end, and count them. `by_node` sorts `ends`, and each node's stop there at its top."""
    is_used, count = np.zeros(len(ends) // 2, np.int64), 0
    for origin in origins:
        node, size = origin, starts[count]
        while True:
            at, first = tops[node] - 1, tops[node - 1] if node else 0
            while at >= first and is_used[by_node[at] // 2]:
                at -= 1
            if size > starts[count] and (at < first or is_end[node]):
                nodes[size], starts[count + 1] = node, size + 1
                node, size, count = origin, size + 1, count + 1
            elif at < first:
                break
            else:
                is_used[by_node[at] // 2], nodes[size] = 1, node
                node, size = ends[by_node[at] ^ 1], size + 1
    return count


def thin(ink: Field) -> Skeleton:
    """Thin the ink (Zhang and Suen) and prune it. The result is in the field's units."""
    mask = ink.values > 0
    depth = distance_transform_edt(mask)  # OpenCV's differs in its last digit from one call to the next
    rows, columns = np.nonzero(thinned(mask))
    pixels: Floats = np.column_stack([columns, rows, depth[rows, columns] - 0.2])
    links = _adjacent(rows, columns, mask.shape)
    degree = np.bincount(links.ravel(), minlength=len(pixels))

    def is_spur(chain: Ints) -> bool:
        tip, root = sorted((chain[0], chain[-1]), key=lambda node: degree[node])
        gain = length(pixels[chain]) + pixels[tip, 2] - pixels[root, 2]
        return bool(degree[tip] == 1 and degree[root] > 2 and gain < SPUR * pixels[root, 2])

    kept = [chain.repeat(2)[1:-1] for chain in chains(links) if not is_spur(chain)]
    branches = chains(np.concatenate([links[:0, 0], *kept]))
    # A dot thins to one pixel, or to a star that is all spurs. It keeps its deepest point.
    blots = label(mask, np.ones((3, 3)))[0][rows, columns]
    for blot in np.setdiff1d(blots, blots[[chain[0] for chain in branches]]):
        branches.append(np.full(2, np.argmax(pixels[:, 2] * (blots == blot))))
    points, directions, joined = _resampled(branches, pixels)
    return Skeleton(points * ink.pixel + (*ink.origin, 0), directions, joined)


def followed(track: list[Floats], pixel: float) -> Skeleton:
    """The skeleton of a pen trace, which is known exactly: strokes that cross are not joined."""
    lines = [spaced(stroke, SPACING * pixel) for stroke in track]
    lasts = np.cumsum([len(line) for line in lines]) - 1
    firsts = np.setdiff1d(np.arange(lasts[-1]), lasts)
    directions = np.concatenate([tangents(line) for line in lines])
    return Skeleton(np.concatenate(lines), directions, np.column_stack([firsts, firsts + 1]), directed=True)


def _adjacent(rows: Ints, columns: Ints, shape: tuple[int, ...]) -> Ints:
    """Pairs of touching pixels. A diagonal counts only where no square step joins the two."""
    index = np.full(shape, -1)
    index[rows, columns] = np.arange(len(rows))
    right, below, left = index[rows, columns + 1], index[rows + 1, columns], index[rows, columns - 1]
    down_right = np.where((right < 0) & (below < 0), index[rows + 1, columns + 1], -1)
    down_left = np.where((left < 0) & (below < 0), index[rows + 1, columns - 1], -1)
    sides = np.array([right, below, down_right, down_left])
    return np.column_stack([np.nonzero(sides >= 0)[1], sides[sides >= 0]])


def _resampled(branches: list[Ints], pixels: Floats) -> tuple[Floats, Floats, Ints]:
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
