"""A page's ink as a graph of points along its centre lines. To cut characters apart is to share out these nodes."""

from functools import cached_property

import cv2
import numpy as np
from scipy.spatial import KDTree

from zihand.ink.field import Field
from zihand.ink.skeleton import thin
from zihand.numeric import Bitmap, Floats, Ints, Mask, compiled, compiled_brief

ZOOM = 1.6  # the scale at which the ink is thinned, as a multiple of the page's
EDGE, CORE = 0.45, 0.62  # the darkness down to which a stroke is followed, and that a blot must reach
BRANCH, CORNER = 0.35, 0.6  # the cost of parting a stroke that ends on another, and at a corner; elsewhere it is 1
UNIT = 200  # flows are whole numbers
UNREACHED, SOURCE = -2, -1


def blots_of(darkness: Floats) -> Ints:
    """Connected pieces of ink, numbered from 1."""
    count, blots = cv2.connectedComponents((darkness > EDGE).view(np.uint8))
    kept = np.bincount(blots[darkness > CORE], minlength=count) > 2
    return (np.cumsum(kept) * kept).astype(np.int32)[blots]


class InkGraph:
    """Lengths are in the page's pixels.

    points, directions, radii: of the nodes. lengths: of the ink that each stands for. blots: the piece that each is in.
    links: pairs of nodes. costs: of cutting each link.
    """

    def __init__(self, fine: Floats, zoom: float) -> None:
        scale = ZOOM / zoom
        darkness = np.pad(
            cv2.resize(
                fine, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA if scale < 0.7 else cv2.INTER_LINEAR
            ),
            1,
        )
        ink = blots_of(darkness) > 0
        ink[1, 1] |= not ink.any()  # thinning needs something to thin
        skeleton = thin(Field(ink - np.float32(0.5), np.full(2, -0.5 / ZOOM), 1 / ZOOM))
        self.points, self.radii = np.ascontiguousarray(skeleton.points[:, :2]), skeleton.points[:, 2]
        self.directions, self.links = skeleton.directions, skeleton.links
        steps = np.diff(self.points[self.links], axis=1)[:, 0]
        self.degrees = np.bincount(self.links.ravel(), minlength=len(self.points))
        self.lengths = np.bincount(self.links.ravel(), np.repeat(np.hypot(*steps.T) / 2, 2), len(self.points))
        self.lengths += self.radii * np.maximum(2 - self.degrees, 0)
        self.blots = pieces_of(self.links, len(self.points))
        x, y = np.rint(self.points[self.links].mean(1) * ZOOM + 0.5).astype(int).T
        strength = np.clip(cv2.blur(darkness, (3, 3))[y, x] / 0.8, 0.4, 1) ** 2  # a pen that barely touched
        self.costs = self._straightness(steps) * strength

    def within(self, nodes: Ints) -> tuple[Ints, Floats]:
        """The links among some nodes, by their places in `nodes`, which are sorted; and their costs."""
        table = self._table[nodes].ravel()
        numbers = np.unique(table[table >= 0])
        places = np.searchsorted(nodes, self.links[numbers]).clip(max=len(nodes) - 1)
        inside = (nodes[places] == self.links[numbers]).all(1)
        return places[inside], self.costs[numbers[inside]]

    def severed(self, nodes: Ints) -> Ints:
        """The links that leave some nodes, each with its inner end first."""
        table = self._table[nodes].ravel()
        links = self.links[table[table >= 0]]
        inside = np.isin(links, nodes)
        return np.where(inside[:, :1], links, links[:, ::-1])[inside.sum(1) == 1]

    def mask(self, nodes: Ints, fine: Floats, corner: Ints, zoom: float) -> Mask:
        """The pixels of some nodes, in a window of the page's fine ink that starts at `corner`.

        A stroke that ran into another's keeps their crossing, and so has neither a gap nor a notch.
        """
        blots, size = blots_of(fine), np.array(fine.shape[::-1])
        near = np.array(self.tree.query_ball_point((corner + size / 2) / zoom, size.max() / zoom / 2, np.inf), int)
        places = (self.points[near] * zoom - corner).astype(int)
        inside = ((places >= 0) & (places < size)).all(1)
        numbers = np.full(fine.shape, -1)
        numbers[places[inside, 1], places[inside, 0]] = near[inside]
        bare = (numbers < 0).view(np.uint8)
        distances, labels = cv2.distanceTransformWithLabels(bare, cv2.DIST_L2, 5, labelType=cv2.DIST_LABEL_PIXEL)
        nearest = np.append(-1, numbers[numbers >= 0])  # the labels count the nodes' pixels from 1, row by row
        reach = np.where(np.isin(nearest, nodes), (2 * self.radii[nearest] + 2) * zoom, -1)
        own = (distances < reach[labels]).view(np.uint8)
        pen = float(np.median(self.radii[nodes])) * zoom
        for inner, outer in self.severed(nodes).tolist():
            if self.degrees[outer] > 2:
                self._draw(own, [inner, outer], corner, zoom, pen)
        return (own > 0) & (blots > 0)

    def _draw(self, mask: Bitmap, link: list[int], corner: Ints, zoom: float, pen: float) -> None:
        a, b = np.rint(16 * (self.points[link] * zoom - corner - 0.5)).astype(int).tolist()
        cv2.line(mask, a, b, 1, max(1, round(2 * pen)), cv2.LINE_8, 4)

    @cached_property
    def tree(self) -> KDTree:
        return KDTree(self.points)

    @cached_property
    def _table(self) -> Ints:
        """The numbers of each node's links, padded with -1."""
        ends = self.links.ravel()
        order = np.argsort(ends, kind="stable")
        table = np.full((len(self.points), int(self.degrees.max(initial=1))), -1)
        table[ends[order], np.arange(len(ends)) - (np.cumsum(self.degrees) - self.degrees)[ends[order]]] = order // 2
        return table

    def _straightness(self, steps: Floats) -> Floats:
        """1 where a link carries a stroke straight on at both its ends, and less at corners and branches."""
        table = self._table
        away = steps[table] * np.where(self.links[table, 0] == np.arange(len(table))[:, None], 1, -1)[..., None]
        away *= (table >= 0)[..., None] / (np.linalg.norm(away, axis=2, keepdims=True) + 1e-9)
        onward = -np.einsum("nik,njk->nij", away, away).min(2)
        least = np.where(self.degrees > 2, BRANCH, np.where(self.degrees == 2, CORNER, 1))[:, None]
        costs = np.ones(len(steps))
        np.minimum.at(costs, table[table >= 0], (least + (1 - least) * np.clip(onward * 4 - 2.8, 0, 1))[table >= 0])
        return costs


@compiled_brief
def pieces_of(links: Ints, count: int) -> Ints:
    """The connected piece that each node is in. SciPy's call costs a hundred times the work, on a character."""
    roots = np.arange(count)
    for link in range(len(links)):
        a, b = links[link, 0], links[link, 1]
        while roots[a] != a:
            a = roots[a]
        while roots[b] != b:
            b = roots[b]
        roots[max(a, b)] = min(a, b)
    pieces = 0
    for node in range(count):
        is_root = roots[node] == node
        roots[node] = pieces if is_root else roots[roots[node]]
        pieces += is_root
    return roots


def least_cut(pulls: Floats, links: Ints, costs: Floats) -> Mask:
    """Which nodes go to the second side, when each is pulled there by so much and each link costs so much to cut."""
    spare = (np.sign(pulls) * np.ceil(UNIT * np.abs(pulls))).astype(np.int64)
    ends, room = links.ravel().astype(np.int64), np.ceil(UNIT * costs).astype(np.int64).repeat(2)
    order = np.argsort(ends)
    return _reached(spare, ends, room, order, np.searchsorted(ends[order], np.arange(len(pulls) + 1))) > UNREACHED


@compiled
def _reached(spare: Ints, ends: Ints, room: Ints, order: Ints, starts: Ints) -> Ints:
    """Push flow along shortest paths from nodes that have some to spare to those that lack it, until none will go.

    Arc k leaves `ends[k]`, and k ^ 1 is its reverse. Returns the arc by which each node can then still be reached.
    SciPy's call costs ten times the work, on two characters.
    """
    came, queue, is_done = spare.copy(), spare.copy(), False
    while not is_done:
        at, size, is_done = 0, 0, True
        for node in range(len(spare)):
            came[node], queue[size] = SOURCE if spare[node] > 0 else UNREACHED, node
            size += spare[node] > 0
        while at < size:
            node, at = queue[at], at + 1
            for arc in order[starts[node] : starts[node + 1]]:
                if room[arc] > 0 and came[ends[arc ^ 1]] == UNREACHED:
                    came[ends[arc ^ 1]], queue[size], size = arc, ends[arc ^ 1], size + 1
            if spare[node] < 0:
                flow, back, is_done = -spare[node], node, False
                while came[back] != SOURCE:
                    flow, back = min(flow, room[came[back]]), ends[came[back]]
                flow = min(flow, spare[back])
                spare[back], spare[node] = spare[back] - flow, spare[node] + flow
                while came[node] != SOURCE:
                    arc = came[node]
                    room[arc], room[arc ^ 1], node = room[arc] - flow, room[arc ^ 1] + flow, ends[arc]
    return came
