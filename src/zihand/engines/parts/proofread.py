"""Find what is wrong with a composed character: by its strokes, by how they meet, and by how our MQDF reads it."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from zihand.characters.contacts import APART, FAR, THROUGH, TOUCH, meetings, printed_meetings, tail_limits
from zihand.characters.reference import ANCHORS
from zihand.engines.parts.draft import Draft
from zihand.engines.parts.tuning import SIMPLE_STROKES
from zihand.ink.curves import length, resample
from zihand.messages import Message
from zihand.numeric import Floats, Ints, compiled, starts_of
from zihand.recognition.margin import reading_margin

SHORTEST = 0.4  # the share of its expected length that must show of a stroke, clear of the others
HIDDEN = 0.022  # ems from another stroke, running the same way, within which a stroke does not show
ASTRAY = 0.2  # ems of ink that hangs on a stroke, or lies loose, from which it reads as a stroke of its own
CROSSED = 0.05  # ems on all four sides of a crossing that makes it plain
LONGER, STILL_LONGER = 1.3, 1.1  # how much longer one horizontal is than another: in print, and then at least here
MISSHAPEN = 0.085  # ems by which any point of a simple character may miss its expected place
BENT = 0.095  # ems by which a stretch of it may swing from print's, as when a corner is lost and 几 turns into 儿
LOOSER = 1.5  # times as far, if the writer's habit swings with it
TURNED = 0.5  # radians by which a stroke of a simple character may turn from its expected heading


class Fault(NamedTuple):
    """`stroke` is the one to blame, if one is. Faults of `weight` 1 are all about as bad."""

    name: Message
    stroke: int | None
    weight: float = 1.0


class Standard(NamedTuple):
    """What is asked of a dense character in one hand. More is always asked of a simple one.

    margin: by which the MQDF may prefer another character. stray: the ems of ink that may belong to no stroke.
    strict: whether to judge strokes that touch, and what lies within one written piece: else the writer's own way.
    """

    margin: float
    stray: float
    strict: bool


def faults_of(draft: Draft, standard: Standard) -> tuple[list[Fault], float]:
    """And the margin by which the MQDF prefers another character."""
    allowed, stray, strict = standard
    simple = len(draft.strokes) <= SIMPLE_STROKES
    faults = [*_lost(draft, strict or simple), *_contacts(draft, simple, strict)]
    longest = ASTRAY / 2 if simple or strict else max(ASTRAY, stray)
    faults += [Fault(Message("fault-stray"), stroke) for stroke, ink in strays(draft.joins).items() if ink > longest]
    if simple:
        faults += _proportions(draft)
    margin, rival = reading_margin(draft.character.char, [*draft.strokes, *(line for _, _, line in draft.joins)])
    if (excess := margin - (min(allowed, 0) if simple else allowed)) > 0:
        faults.append(Fault(Message("fault-reads-as", rival=rival), None, 0.3 + excess / 4))
    return faults, margin


def strays(joins: Iterable[tuple[int, int, Floats]]) -> dict[int, float]:
    """For each stroke, the longest line that hangs on it or lies loose by it, and does not lead to the next."""
    lengths = sorted((length(line), first) for first, second, line in joins if second != first + 1)
    return {stroke: ink for ink, stroke in lengths}


def _lost(draft: Draft, strict: bool) -> Iterator[Fault]:
    expected = np.linalg.norm(np.diff(draft.expected, axis=1), axis=2).sum(1)
    sizes = np.bincount(draft.piece_of)[draft.piece_of]
    groups = np.arange(len(sizes)) if strict else draft.piece_of
    shown = _shown(np.concatenate(draft.strokes), starts_of([len(line) for line in draft.strokes]), groups)
    for stroke in np.flatnonzero((shown < SHORTEST * expected) & (strict | (sizes == 1) | (expected > 0.25))).tolist():
        yield Fault(Message("fault-lost"), stroke)


def _contacts(draft: Draft, simple: bool, strict: bool) -> Iterator[Fault]:
    printed, met = printed_meetings(draft.character), meetings(draft.strokes)
    judged = np.triu((draft.piece_of[:, None] != draft.piece_of) | simple | strict, 1)
    apart = judged & (printed.gaps > APART)
    for _, later in np.argwhere(judged & (printed.crossings > THROUGH) & (met.gaps > TOUCH)).tolist():
        yield Fault(Message("fault-uncrossed"), later)
    for _, later in np.argwhere(apart & (met.crossings > CROSSED)).tolist():
        yield Fault(Message("fault-crossed"), later, 0.6)
    if strict:
        for _, later in np.argwhere(apart & (met.gaps < TOUCH)).tolist():
            yield Fault(Message("fault-merged"), later, 0.12)
    if simple:
        for (stroke, other, end), limits in tail_limits(draft.character, True).items():
            if np.isfinite(limits).all() and np.isnan(met.tails[stroke, other, end]) and met.gaps[stroke, other] > FAR:
                yield Fault(Message("fault-short"), stroke, 0.5)


def _proportions(draft: Draft) -> Iterator[Fault]:
    """What tells 土 from 士, 未 from 末 and 天 from 夭."""
    printed, expected = (
        np.diff(one[:, [0, -1]], axis=1)[:, 0] @ (1, 1j) for one in (draft.character.anchors, draft.expected)
    )
    chords = np.array([line[-1, :2] - line[0, :2] for line in draft.strokes]) @ (1, 1j)
    anchors = np.array([resample(line, ANCHORS)[:, :2] for line in draft.strokes])
    steps, *models = (np.diff(one, axis=1) @ (1, 1j) for one in (anchors, draft.character.anchors, draft.expected))
    from_print, from_habit = (np.abs(np.angle(steps * model.conj())) * np.abs(model) for model in models)
    bent = ((np.minimum(from_print, from_habit) > BENT) | (from_print > LOOSER * BENT)).any(1)
    for stroke in np.flatnonzero(bent | (np.linalg.norm(anchors - draft.expected, axis=2).max(1) > MISSHAPEN)).tolist():
        yield Fault(Message("fault-shape"), stroke, 0.5)
    level = np.flatnonzero((np.abs(np.angle(printed)) < 0.3) & (np.abs(printed) > 0.2))
    longer, kept = (np.abs(one[level, None]) / (np.abs(one[level]) + 1e-9) for one in (printed, chords))
    for stroke, _ in np.argwhere((longer > LONGER) & (kept < STILL_LONGER)).tolist():
        yield Fault(Message("fault-length"), int(level[stroke]))
    for stroke in np.flatnonzero(
        (np.abs(np.angle(chords * expected.conj())) > TURNED) & (np.abs(expected) > 0.2)
    ).tolist():
        yield Fault(Message("fault-heading"), stroke, 0.6)


@compiled
def _shown(points: Floats, starts: Ints, groups: Ints) -> Floats:
    """The length of each stroke that does not lie along one of another group."""
    shown = np.zeros(len(groups))
    for a in range(len(groups)):
        for i in range(starts[a], starts[a + 1] - 1):
            dx, dy, hidden = points[i + 1, 0] - points[i, 0], points[i + 1, 1] - points[i, 1], False
            for b in range(len(groups)):
                for j in range(starts[b], starts[b + 1] - 1 if groups[a] != groups[b] else 0):
                    if (points[i, 0] - points[j, 0]) ** 2 + (points[i, 1] - points[j, 1]) ** 2 < HIDDEN**2:
                        ex, ey = points[j + 1, 0] - points[j, 0], points[j + 1, 1] - points[j, 1]
                        hidden = hidden or (dx * ex + dy * ey) ** 2 > 0.6 * (dx * dx + dy * dy) * (ex * ex + ey * ey)
            shown[a] += 0 if hidden else np.sqrt(dx * dx + dy * dy)
    return shown
