"""Share a page's ink among the characters that were read on it.

Each first gets the ink nearest to its spot. Then each pair of neighbours takes the way to part that serves both best,
and last each character sheds the pieces that it is better without.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from zihand.capture.page.claims import Claim
from zihand.capture.page.graph import InkGraph
from zihand.capture.page.pairs import Pair
from zihand.capture.page.spots import Spot, pitch_of
from zihand.numeric import Ints, Mask
from zihand.parallel import parallel_map

# In heights of the line.
REACH = 1.0  # from its spot, within which a character may have ink
NEAR = 0.3  # characters whose ink comes this close are neighbours, even on different lines
MOST_STRAYS = 3


class Dispute(NamedTuple):
    """The nodes that the next best way to cut would move, and by how much its cost is greater."""

    lead: float
    nodes: Ints


class Cut(NamedTuple):
    claim: Claim
    nodes: Ints
    disputes: list[Dispute]


def cuts_of(
    graph: InkGraph, spots: Sequence[Spot], is_column: bool, ways_of: Callable[[Pair], list[Mask]] = Pair.ways
) -> list[Cut]:
    """One for each spot, in order. The spots of a line follow each other."""
    lines = [list(line) for _, line in groupby(spots, lambda spot: id(spot.line))]
    claims = [Claim(spot, graph, is_column, pitch) for line in lines for pitch in [pitch_of(line)] for spot in line]
    owned, disputes = _nearest(graph, claims), dict[tuple[int, int], Dispute]()
    settled = dict[tuple[int, int], bytes]()

    def state(pair: tuple[int, int]) -> bytes:
        return owned[pair[0]].tobytes() + b"|" + owned[pair[1]].tobytes()

    def parted(first: Claim, ours: Ints, second: Claim | None, theirs: Ints) -> tuple[Ints, Ints, Dispute]:
        if not len(ours) + len(theirs):
            return ours, theirs, Dispute(np.inf, ours)
        best, *others = ways_of(pair := Pair(graph, first, ours, second, theirs))
        rivals = (way for way in others if pair.matters(way != best))
        disputes = (Dispute(pair.cost(way) - pair.cost(best), pair.nodes[way != best]) for way in rivals)
        return pair.nodes[~best], pair.nodes[best], next(disputes, Dispute(np.inf, ours[:0]))

    def part(pair: tuple[int, int]) -> tuple[Ints, Ints, Dispute]:
        return parted(claims[pair[0]], owned[pair[0]], claims[pair[1]], owned[pair[1]])

    for _ in range(2):  # a change at one side of a character bears on its other side
        for pairs in _apart([pair for pair in _neighbours(graph, claims, owned) if settled.get(pair) != state(pair)]):
            for pair, result in zip(pairs, list(parallel_map(part, pairs)), strict=True):
                owned[pair[0]], owned[pair[1]], disputes[pair] = result
                settled[pair] = state(pair)

    def cut(at: int) -> Cut:
        nodes, own = owned[at], [dispute for pair, dispute in disputes.items() if at in pair]
        for _ in range(MOST_STRAYS):
            nodes, stray, dispute = parted(claims[at], nodes, None, nodes[:0])
            own.append(dispute)
            if not len(stray):
                break
        return Cut(claims[at], nodes, own)

    return list(parallel_map(cut, range(len(claims))))


def _nearest(graph: InkGraph, claims: Sequence[Claim]) -> list[Ints]:
    """A blot goes whole to the spot that is nearest to most of it, unless others have a fair share."""
    sizes, is_mark = np.array([one.size for one in claims]), np.array([one.is_mark for one in claims])
    distances, near = KDTree([one.centre for one in claims]).query(graph.points, [*range(1, min(len(claims), 4) + 1)])
    distances = distances / sizes[near]
    best = np.arange(len(near)), (distances + 0.15 * is_mark[near]).argmin(1)
    owners = np.where(distances[best] < REACH, near[best], -1)
    order = np.argsort(graph.blots, kind="stable")
    for nodes in np.split(order, np.flatnonzero(np.diff(graph.blots[order])) + 1):
        whose, places = np.unique(owners[nodes], return_inverse=True)
        shares = np.bincount(places, graph.lengths[nodes]) / sizes[whose]
        if len(whose) > 1 and not (fair := (shares > 1.0) | (shares == shares.max())).all():
            kept = nodes[fair[places]]
            owners[nodes] = owners[kept[KDTree(graph.points[kept]).query(graph.points[nodes])[1]]]
    return [np.flatnonzero(owners == at) for at in range(len(claims))]


def _neighbours(graph: InkGraph, claims: Sequence[Claim], owned: list[Ints]) -> list[tuple[int, int]]:
    owners = np.full(len(graph.points), -1)
    for at, nodes in enumerate(owned):
        owners[nodes] = at
    reach = NEAR * float(np.median([one.size for one in claims]))
    close = np.sort(owners[graph.tree.query_pairs(reach, output_type="ndarray")], axis=1)
    pairs = {(a, b) for a, b in close[(close[:, 0] >= 0) & (close[:, 0] != close[:, 1])].tolist()}
    for at, (a, b) in enumerate(pairwise(claims)):
        if a.spot.line is b.spot.line and b.spot.x - a.spot.x < 1.8 * a.size:
            pairs.add((at, at + 1))
    return sorted(pairs, key=lambda pair: (pair[1] - pair[0] > 1, pair))


def _apart(pairs: list[tuple[int, int]]) -> Iterator[list[tuple[int, int]]]:
    """The pairs in sets that share no character, and so can be worked on at once."""
    while pairs:
        busy, now, later = set[int](), list[tuple[int, int]](), list[tuple[int, int]]()
        for pair in pairs:
            if busy.isdisjoint(pair):
                busy.update(pair)
                now.append(pair)
            else:
                later.append(pair)
        yield now
        pairs = later
