"""Follow each bent reference stroke through the skeleton, as a car's track is matched to a road map.

The result is the writer's own line for every stroke, in writing order and direction. What no stroke takes is left
over: an overshoot, which lengthens its stroke, or a join between two strokes.
"""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, dijkstra

from zihand.ink.curves import tangents
from zihand.ink.skeleton import Skeleton, chains
from zihand.numeric import Floats, Ints, compiled

REACH = 0.13  # ems within which a model point looks for ink
# Costs for each model point. A distance given here is the one that costs 1.
DRIFT = 0.09  # away from where registration put the point
SHEAR = 0.045  # between a step of the model and the same step in the ink
ACROSS = 1.0  # for ink that runs at right angles to the stroke
BACKWARD = 2.0  # for ink that the pen is known to have drawn the other way
GAP = 3.5  # for crossing bare paper
SHARED = 1.2  # for ink that another stroke has taken
UNEXPLAINED = 18.0  # for each em of ink that no stroke takes
LOOSE = -1  # in the place of a join's second stroke: it touches none, and may be dust
OVERSHOOT = 0.14  # ems that a stroke may run straight on to meet another


class Routes(NamedTuple):
    """The skeleton's nodes along each stroke, and each stroke's mean cost for a model point."""

    nodes: list[list[int]]
    costs: Floats
    energy: float


class Join(NamedTuple):
    """Left-over ink that runs from one stroke to a later one, hangs on one, or lies `LOOSE` near one."""

    first: int
    second: int
    nodes: list[int]


class RoadMap:
    """A skeleton with the short ways between its points."""

    def __init__(self, skeleton: Skeleton) -> None:
        self.skeleton = skeleton
        self.points = np.ascontiguousarray(skeleton.points[:, :2])
        a, b = skeleton.links.T
        lengths = np.linalg.norm(self.points[a] - self.points[b], axis=1)
        graph = csr_array((lengths, (a.astype(np.int32), b.astype(np.int32))), shape=(len(self.points),) * 2)
        distances, self.previous = dijkstra(graph, directed=False, limit=2 * REACH, return_predecessors=True)
        self._blots = connected_components(graph, directed=False)[1]
        self.distances = np.minimum(distances, 9.0)
        self.shares = np.bincount(skeleton.links.ravel(), np.repeat(lengths / 2, 2), len(self.points))

    def route(self, model: Floats, starts: Ints) -> Routes:
        """Route the strokes whose points begin at `starts`."""
        roads = self.points, self.skeleton.directions, self.distances, self.previous
        ways, counts, costs, taken = _route_all(model, starts, *roads, BACKWARD * self.skeleton.directed)
        energy = costs.sum() + UNEXPLAINED * self.shares[taken == 0].sum()
        nodes = [way[:count].tolist() for way, count in zip(ways, counts, strict=True)]
        return Routes(nodes, costs / np.diff(starts), float(energy))

    def complete(self, routes: list[list[int]]) -> tuple[list[list[int]], list[Join]]:
        """Share out the ink that no route took: longer routes, and the joins."""
        routes = [list(route) for route in routes]
        degree = np.bincount(self.skeleton.links.ravel(), minlength=len(self.points))
        for _ in range(2):  # an overshoot that crosses another stroke comes in two pieces
            for chain in self._left_over(routes):
                for route in routes:
                    if self._extend(route, chain, degree) or self._extend(route, chain[::-1], degree):
                        break
        joins, inked = [], self._blots[np.concatenate(routes)]
        for chain in self._left_over(routes):
            first, second = self._owner(chain[0], routes), self._owner(chain[-1], routes)
            if self._blots[chain[0]] not in inked:
                joins.append(Join(first, LOOSE, chain))
                continue
            if degree[chain[0]] == 1 and degree[chain[-1]] > 1:
                first = second
            elif degree[chain[-1]] == 1:
                second = first
            joins.append(Join(first, second, chain) if first <= second else Join(second, first, chain[::-1]))
        return routes, joins

    def _left_over(self, routes: list[list[int]]) -> list[list[int]]:
        used = {link for route in routes for a, b in pairwise(route) for link in ((a, b), (b, a))}
        links = [(a, b) for a, b in self.skeleton.links.tolist() if (a, b) not in used]
        return [chain.tolist() for chain in chains(links, frozenset(node for route in routes for node in route))]

    def _extend(self, route: list[int], chain: list[int], degree: Ints) -> bool:
        """Add the chain to the route if it starts at one of the route's ends and carries it on."""
        if chain[0] not in (route[0], route[-1]):
            return False
        at_end = chain[0] == route[-1]
        behind = self.points[route[-4:][0] if at_end else route[:4][-1]]
        heading, onward = self.points[chain[0]] - behind, self.points[chain[-1]] - self.points[chain[0]]
        cosine = heading @ onward / (math.hypot(*heading) * math.hypot(*onward) + 1e-12)
        if degree[chain[-1]] == 1:
            carries_on = degree[chain[0]] <= 2 or cosine > 0.6
        else:
            carries_on = cosine > 0.85 and math.hypot(*onward) < OVERSHOOT
        if carries_on:
            route[:] = route + chain[1:] if at_end else chain[:0:-1] + route
        return bool(carries_on)

    def _owner(self, node: int, routes: list[list[int]]) -> int:
        """The stroke at a node. Among several, the one that ends nearest, since joins leave from ends."""
        away = np.linalg.norm(self.points - self.points[node], axis=1)
        return int(np.argmin([away[route].min() + 0.1 * min(away[route[0]], away[route[-1]]) for route in routes]))


@compiled
def _route_all(
    model: Floats, starts: Ints, ink: Floats, directions: Floats, distances: Floats, previous: Ints, backward: float
) -> tuple[Ints, Ints, Floats, Floats]:
    """Route every stroke, then each again from the worst to the best, so that it gives way to those that fit better.

    Returns each stroke's nodes, their number and its cost, and how many strokes took each node.
    """
    strokes = len(starts) - 1
    ways, counts = np.empty((strokes, 2 * len(ink)), np.int64), np.zeros(strokes, np.int64)
    costs, waiting, taken = np.zeros(strokes), np.zeros(strokes), np.zeros(len(ink))
    for turn in range(2 * strokes):
        s = turn % strokes
        if turn >= strokes:
            for other in range(strokes):
                s = other if waiting[other] > waiting[s] else s
        for k in range(counts[s]):
            taken[ways[s, k]] -= 1
        yielding = 0.5 if turn < strokes else 1.0
        stops, costs[s] = _viterbi(
            model[starts[s] : starts[s + 1]], ink, directions, distances, taken, yielding, backward
        )
        counts[s] = _through(stops, ink, distances, previous, ways[s])
        waiting[s] = costs[s] if turn < strokes else -1.0
        for k in range(counts[s]):
            taken[ways[s, k]] += 1
    return ways, counts, costs, taken


@compiled
def _through(stops: Ints, ink: Floats, distances: Floats, previous: Ints, way: Ints) -> int:
    """Write to `way` every node on the way through the stops, without doubling back. Returns their number."""
    way[0], last = stops[0], 0
    for stop in stops:
        while way[last] != stop and last < len(way) - 1:
            here = way[last]
            direct = math.sqrt((ink[here, 0] - ink[stop, 0]) ** 2 + (ink[here, 1] - ink[stop, 1]) ** 2)
            onward = previous[stop, here] if distances[here, stop] < 2 * direct + 0.03 else stop
            last += -1 if last and way[last - 1] == onward else 1
            way[last] = onward
    return last + 1


@compiled
def _viterbi(
    stroke: Floats, ink: Floats, directions: Floats, distances: Floats, taken: Floats, yielding: float, backward: float
) -> tuple[Ints, float]:
    """The cheapest ink point for each point of the stroke, and the total cost."""
    along = tangents(stroke)
    near, counts = np.empty((len(stroke), len(ink)), np.int64), np.zeros(len(stroke), np.int64)
    best, back = np.empty((len(stroke), len(ink))), np.zeros((len(stroke), len(ink)), np.int64)
    away = np.empty(len(ink))
    for k in range(len(stroke)):
        nearest = 1e9
        for j in range(len(ink)):
            away[j] = math.sqrt((ink[j, 0] - stroke[k, 0]) ** 2 + (ink[j, 1] - stroke[k, 1]) ** 2)
            nearest = min(nearest, away[j])
        for j in range(len(ink)):
            if away[j] > max(REACH, nearest + 0.02):
                continue
            arrival = 0.0 if k == 0 else 1e18
            for slot in range(counts[k - 1] if k else 0):
                i = near[k - 1, slot]
                dx, dy = ink[j, 0] - ink[i, 0], ink[j, 1] - ink[i, 1]
                shear = (dx - stroke[k, 0] + stroke[k - 1, 0]) ** 2 + (dy - stroke[k, 1] + stroke[k - 1, 1]) ** 2
                detour = distances[i, j] - math.sqrt(dx * dx + dy * dy)
                cost = best[k - 1, slot] + shear / SHEAR**2 + GAP * min(detour / 0.08, 1.0)
                if cost < arrival:
                    arrival, back[k, counts[k]] = cost, slot
            sine = along[k, 0] * directions[j, 1] - along[k, 1] * directions[j, 0]
            junction = directions[j, 0] == 0 and directions[j, 1] == 0
            shared = min(taken[j] * yielding, 1.0) * (0.3 if junction else 1.0)
            best[k, counts[k]] = arrival + (away[j] / DRIFT) ** 2 + ACROSS * sine**2 + SHARED * shared
            best[k, counts[k]] -= backward * min(along[k, 0] * directions[j, 0] + along[k, 1] * directions[j, 1], 0.0)
            near[k, counts[k]] = j
            counts[k] += 1
    slot, stops = 0, np.empty(len(stroke), np.int64)
    for other in range(counts[-1]):
        if best[-1, other] < best[-1, slot]:
            slot = other
    total = best[-1, slot]
    for k in range(len(stroke) - 1, -1, -1):
        stops[k], slot = near[k, slot], back[k, slot]
    return stops, total
