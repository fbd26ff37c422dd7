"""The ways in which two neighbours might part their ink, and what each way costs.

They may part straight across, with a dot changing sides, or where their fitted strokes say. A way is a mask of the
nodes that go to the second. A cost is a negative log probability, but for a constant.
"""

from collections.abc import Iterator

import numpy as np
from scipy.spatial.distance import cdist

from zihand.capture.page.claims import PLACING, SHAPE, Claim
from zihand.capture.page.graph import InkGraph, least_cut, pieces_of
from zihand.capture.page.weights import weights
from zihand.numeric import Floats, Ints, Mask

PARTING = ("severing", "severed", "near", "overlap", "stray", "stray ink", "stray near")
QUICK = PLACING + PARTING
# In heights of the line.
GAP = 0.3  # a wider gap between two says no more
TOUCHING = 0.1
SLIGHT = 0.16  # the length of ink that two ways may differ by and still be the same, unless it is a whole dot
HOPELESS, TRIED = 5.0, 5  # a way that is this much worse by the quick measures is not fitted; nor are more than these


class Pair:
    """With no `second`, what the first does not take goes to no one: an unread comma, a speck, the end of a rule."""

    def __init__(self, graph: InkGraph, first: Claim, ours: Ints, second: Claim | None, theirs: Ints) -> None:
        self.first, self.second, self.nodes = first, second, np.union1d(ours, theirs)
        self._size = (first.size + (second or first).size) / 2
        self._points, self.lengths = graph.points[self.nodes], graph.lengths[self.nodes] / self._size
        self._links, self._costs = graph.within(self.nodes)
        self._apart, self._degrees = cdist(self._points, self._points) / self._size, graph.degrees[self.nodes]
        self.blots = np.unique(graph.blots[self.nodes], return_inverse=True)[1]
        self._now, self._quick = np.isin(self.nodes, theirs), dict[bytes, Floats]()
        axis = (second or first).centre - first.centre
        self._span = max(float(np.hypot(*axis)), 1e-6) / self._size
        self._along = (self._points - first.centre) @ axis / self._span / self._size**2
        self._weights = weights("quick", QUICK), weights("full", QUICK + SHAPE)

    def ways(self) -> list[Mask]:
        """Those worth a thought, the best first."""
        ways = self._straight_across() if self.second else [self._now]
        ways = _distinct([*ways, *self._with_a_piece_moved(min(ways, key=self._quick_cost))])
        ways = self._likely(ways, TRIED)
        if len(ways) > 1:
            ways.sort(key=self.cost)
        if self.second and self._gap(ways[0]) < TOUCHING:
            others = self._likely([ways[0], self._by_strokes(ways[0]), *self._with_a_branch_moved(ways[0])], TRIED)
            ways = sorted(_distinct(ways + others), key=self.cost)
        return ways

    def cost(self, way: Mask) -> float:
        return float(self._weights[1] @ self.measures(way))

    def measures(self, way: Mask) -> Floats:
        """Those of `QUICK` and then of `SHAPE`."""
        return np.append(self._measures(way), sum(claim.match(nodes).measures for claim, nodes in self._shares(way)))

    def matters(self, change: Mask) -> bool:
        return bool(self.lengths[change].sum() > SLIGHT or np.setdiff1d(self.blots[change], self.blots[~change]).size)

    def _shares(self, way: Mask) -> list[tuple[Claim, Ints]]:
        return [(self.first, self.nodes[~way]), *([(self.second, self.nodes[way])] if self.second else [])]

    def _measures(self, way: Mask) -> Floats:
        if (key := way.tobytes()) not in self._quick:
            severed, near = way[self._links[:, 0]] != way[self._links[:, 1]], 1 - self._gap(way) / GAP
            if self.second:
                overlap = max(self._along[~way].max(initial=-9) - self._along[way].min(initial=9), 0)
                parting = [self._costs[severed].sum(), severed.any(), near, overlap, 0, 0, 0]
            else:
                parting = [0, 0, 0, 0, len(set(self.blots[way].tolist())), self.lengths[way].sum(), near]
            self._quick[key] = np.append(np.sum([one.placing(own) for one, own in self._shares(way)], 0), parting)
        return self._quick[key]

    def _quick_cost(self, way: Mask) -> float:
        return float(self._weights[0] @ self._measures(way))

    def _likely(self, ways: list[Mask], count: int) -> list[Mask]:
        ways = sorted(_distinct(ways), key=self._quick_cost)[:count]
        return [way for way in ways if self._quick_cost(way) < self._quick_cost(ways[0]) + HOPELESS]

    def _gap(self, way: Mask) -> float:
        return float(self._apart[way][:, ~way].min(initial=GAP))

    def _straight_across(self) -> list[Mask]:
        assert self.second
        edges = np.linspace(0.05 if self.first.is_mark else 0.25, 0.95 if self.second.is_mark else 0.75, 5)
        return [self._now, *(self._pulled(12 * (self._along - edge * self._span)) for edge in edges)]

    def _by_strokes(self, way: Mask) -> Mask:
        fitted = (claim.match(nodes).strokes for claim, nodes in self._shares(way))
        first, second = (cdist(self._points, strokes).min(1) / self._size for strokes in fitted)
        return self._pulled(25 * np.clip(first - second, -0.15, 0.15))

    def _pulled(self, pulls: Floats) -> Mask:
        """Only a blot that is pulled both ways by more than a cut costs can be worth cutting."""
        each = pulls * self.lengths
        forth, back = np.bincount(self.blots, np.maximum(each, 0)), np.bincount(self.blots, np.maximum(-each, 0))
        is_torn = np.minimum(forth, back).max() > 0.3
        return least_cut(each, self._links, self._costs) if is_torn else (forth > back)[self.blots]

    def _with_a_piece_moved(self, way: Mask) -> Iterator[Mask]:
        pieces = pieces_of(self._links[way[self._links[:, 0]] == way[self._links[:, 1]]], len(way))
        for piece in (pieces == number for number in range(pieces.max() + 1)):
            if self.second:
                others = way != way[piece][0]
                if not others.any() or self._apart[piece][:, others].min() < 2 * GAP:
                    yield way ^ piece
            elif len(rest := self._points[~piece]):
                middle = self._points[piece].mean(0)
                if (middle < rest.min(0)).any() or (middle > rest.max(0)).any():
                    yield way | piece

    def _with_a_branch_moved(self, way: Mask) -> Iterator[Mask]:
        """Where a line of ink is cut, it might as well be cut at the junction at either of its ends."""
        whole = way[self._links[:, 0]] == way[self._links[:, 1]]
        branches = pieces_of(self._links[whole & (self._degrees[self._links] <= 2).all(1)], len(way))
        for end in self._links[~whole].ravel():
            if self._degrees[end] <= 2:
                yield way ^ (branches == branches[end])


def _distinct(ways: list[Mask]) -> list[Mask]:
    return list({way.tobytes(): way for way in ways}.values())
