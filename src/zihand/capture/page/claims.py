"""How well some ink serves as the character that was read at a spot. Each measure grows with the misfit."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from zihand.capture.page.graph import InkGraph
from zihand.capture.page.spots import Spot
from zihand.characters.charsets import is_hanzi
from zihand.characters.forms import form_of, has_form
from zihand.characters.shapes import plain_strokes
from zihand.characters.symbols import plain_form
from zihand.fitting.register import Template, register
from zihand.ink.curves import box, length, tangents
from zihand.ink.skeleton import Skeleton
from zihand.ink.traces import Traces
from zihand.numeric import Floats, Ints, compiled
from zihand.recognition.evidence import classes_of
from zihand.recognition.features import pseudo_offline_features
from zihand.recognition.margin import PEN
from zihand.recognition.shipped import shipped
from zihand.recognition.views import View

ROUNDS, COARSEST = 6, 0.1  # of a registration that is quick enough to try for every way of cutting
MISS = 0.078  # ems from a stroke at which ink is half unexplained, and the reverse
ACROSS = 0.06  # ems that ink counts as further off for running at right angles to it
LOW_MARKS, IN_TWO = "，,。.、", ':;!?ij=“”"'

PLACING: tuple[str, ...] = (
    "no hanzi",
    "off centre",
    "off line",
    "wide",
    "tall",
    "no mark",
    "mark off centre",
    "mark off line",
)
PLACING += ("mark long", "mark short", "mark pieces", "mark broken", "unknown ink", "long", "short", "aspect")
SHAPE = ("lacking", "lacking strokes", "surplus", "surplus pieces", "bending", "unlikely")
HOPELESS = (3, 5, 3, 1, 5, 30)  # those of a hanzi with next to no ink


class Match(NamedTuple):
    """The reference strokes as fitted to some ink. `measures` are those of `SHAPE`."""

    measures: Floats
    strokes: Floats  # their points, on the page
    lacking: Floats  # how much of each stroke has no ink, from 0 to 1
    surplus: Floats  # how far each node is from being explained, likewise


class Claim:
    """A spot's claim on the ink around it. `pitch` is the usual distance between the spots of its line."""

    def __init__(self, spot: Spot, graph: InkGraph, is_column: bool, pitch: float) -> None:
        self.spot, self.char, self.centre, self.size = spot, spot.char, spot.centre, spot.line.height
        self.is_mark = bool(self.char) and not is_hanzi(self.char)
        self.model = _model(self.char) if self.char and has_form(self.char) else None
        self.angle, self.pitch = spot.line.angle_at(spot.x), min(pitch, 1.15 * self.size)
        self._graph, self._is_column, self._matches = graph, is_column, dict[bytes, Match]()
        self._level, self.upright = _turn(self.angle), _turn(self.angle - is_column * math.pi / 2)
        strokes = plain_strokes(self.char) if self.char else ()
        self._strokes, self.length = len(strokes) or 3, sum(map(length, strokes)) or 2.5
        self._pieces = 1 + (plain_form(self.char) in IN_TWO) if self.is_mark else 0
        self._extents = box(np.concatenate(strokes or [np.eye(2)]))[1][:: -1 if is_column else 1]

    def placing(self, nodes: Ints) -> list[float]:
        """The measures of `PLACING`, which go by place and size alone and so are quick."""
        if not len(nodes):
            is_hanzi_ = bool(self.char) and not self.is_mark
            return [is_hanzi_, 0, 0, 0, 0, not is_hanzi_, *[0] * 10]
        (x, y), (width, height) = box((self._graph.points[nodes] - self.centre) @ self._level / self.size)
        ink = self._graph.lengths[nodes].sum() / self.size
        if self.is_mark:
            excess, is_low = math.log((ink + 0.15) / (self.length + 0.15)), self.char in LOW_MARKS
            off = max((y if self._is_column else -y) + 0.05, 0) * is_low + max(abs(y) - 0.55, 0)
            count = len(set(self._graph.blots[nodes].tolist()))
            pieces = max(count - self._strokes, 0), max(self._pieces - count, 0)
            lengths = _softly(max(excess, 0) / 0.4), _softly(min(excess, 0) / 0.4) * (not is_low)
            return [0, 0, 0, 0, 0, 0, _softly(x / 0.25), _softly(off / 0.15), *lengths, *pieces, 0, 0, 0, 0]
        wide, tall = max(width * self.size / self.pitch - 1, 0), max(height - 1.15, 0)
        place = [0, _softly(x / 0.15), _softly(y / 0.15), _softly(wide / 0.15), _softly(tall / 0.15), *[0] * 7]
        if self.model is None:
            return [*place, ink, 0, 0, 0]
        narrow = self.pitch / self.size
        excess = math.log((ink + 0.2) / (self.length * (0.55 + 0.5 * narrow) + 0.2))
        aspect = math.log((width / narrow + 0.2) / (height + 0.2) * (self._extents[1] + 0.2) / (self._extents[0] + 0.2))
        return [*place, 0, _softly(max(excess, 0) / 0.2), _softly(min(excess, 0) / 0.2), _softly(aspect / 0.2)]

    def match(self, nodes: Ints) -> Match:
        """The reference strokes are fitted to the ink, and the MQDF reads it."""
        if (key := nodes.tobytes()) not in self._matches:
            self._matches[key] = self._match(nodes)
        return self._matches[key]

    def _match(self, nodes: Ints) -> Match:
        graph, model = self._graph, self.model
        points, lengths = graph.points[nodes], graph.lengths[nodes]
        if model is None or len(nodes) < 3:
            return Match(np.array(HOPELESS) * (model is not None), points, np.zeros(0), np.zeros(len(nodes)))
        # The ink is laid on the reference by their moments.
        middle, centre = lengths @ points / lengths.sum(), model.masses @ model.points / model.masses.sum()
        ink = (points - middle) @ self.upright
        spread = np.sqrt(lengths @ ink**2 / lengths.sum()) + 1e-3
        plain = np.sqrt(model.masses @ (model.points - centre) ** 2 / model.masses.sum()) + 1e-3
        scale = float(np.hypot(*plain) / np.hypot(*spread))
        ink, directions = ink * scale + centre, graph.directions[nodes] @ self.upright
        start = (model.points - centre) * np.clip(spread * scale / plain, 0.6, 1.6) @ [[1, -0.1], [0, 1]] + centre
        links = graph.within(nodes)[0]
        fitted, bending = register(model, Skeleton(ink, directions, links), start, COARSEST, ROUNDS)
        missed, surplus = _misses(fitted, model.starts, ink, directions)
        lacking = np.add.reduceat(missed, model.starts[:-1]) / np.diff(model.starts)
        blots = np.unique(graph.blots[nodes], return_inverse=True)[1]
        pieces = np.bincount(blots, surplus) / np.bincount(blots)
        measures = [missed @ model.masses, lacking @ lacking, scale * surplus @ lengths, pieces @ pieces, bending / 10]
        measures.append(-self._likelihood(ink, links) / 10)
        return Match(np.array(measures), (fitted - centre) / scale @ self.upright.T + middle, lacking, surplus)

    def _likelihood(self, ink: Floats, links: Ints) -> float:
        (own,), mqdf = classes_of([self.char]), shipped(View.OFFLINE).mqdf
        if own < 0:
            return 0.0
        dots = np.flatnonzero(np.bincount(links.ravel(), minlength=len(ink)) == 0)
        ends = np.concatenate([links.ravel(), np.repeat(dots, 2)])
        traces = Traces(ink[ends], np.arange(0, len(ends) + 1, 2), np.array([0, len(ends) // 2]))
        return mqdf.likelihood(mqdf.project(pseudo_offline_features(traces, PEN)), own)


@lru_cache(1024)
def _model(char: str) -> Template:
    return Template(form_of(char))


def _turn(angle: float) -> Floats:
    """Rows of points times this are seen from axes that are turned clockwise by `angle`."""
    return np.array([[math.cos(angle), -math.sin(angle)], [math.sin(angle), math.cos(angle)]])


def _softly(departure: float) -> float:
    """Half its square when it is small, and growing only evenly when it is large."""
    return 2 * (math.sqrt(1 + departure**2 / 2) - 1)


@compiled
def _misses(model: Floats, starts: Ints, ink: Floats, directions: Floats) -> tuple[Floats, Floats]:
    """How far each point of the model is from ink that runs its way, and the reverse. Both go from 0 to 1."""
    missed, surplus = np.full(len(model), 9.0), np.full(len(ink), 9.0)
    for stroke in range(len(starts) - 1):
        along = tangents(model[starts[stroke] : starts[stroke + 1]])
        for k in range(len(along)):
            i = starts[stroke] + k
            for j in range(len(ink)):
                sine = along[k, 0] * directions[j, 1] - along[k, 1] * directions[j, 0]
                squared = (model[i, 0] - ink[j, 0]) ** 2 + (model[i, 1] - ink[j, 1]) ** 2 + (ACROSS * sine) ** 2
                missed[i], surplus[j] = min(missed[i], squared), min(surplus[j], squared)
    return missed / (missed + MISS**2), surplus / (surplus + MISS**2)
