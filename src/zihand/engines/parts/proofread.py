"""Find what is wrong with a composed character: by its strokes, by how they meet, and by how our MQDF reads it."""

import math
from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from zihand.characters.contacts import (
    AHEAD,
    APART,
    FAR,
    THROUGH,
    TOUCH,
    drawn_out,
    gap_between,
    tail_limits,
    tails_past,
)
from zihand.characters.reference import ANCHORS
from zihand.engines.parts.draft import Drafts, line_of
from zihand.engines.parts.targets import Targets
from zihand.ink.curves import bounds, length, resample_into
from zihand.messages import Message
from zihand.numeric import Floats, Ints, Mask, compiled, compiled_brief, compiled_inner, int64
from zihand.recognition.margin import reading_margins

SHORTEST = 0.4  # the share of its expected length that must show of a stroke, clear of the others
HIDDEN = 0.022  # ems from another stroke, running the same way, within which a stroke does not show
ASTRAY = 0.2  # ems of ink that hangs on a stroke, or lies loose, from which it reads as a stroke of its own
CROSSED = 0.05  # ems on all four sides of a crossing that makes it plain
LONGER, STILL_LONGER = 1.3, 1.1  # how much longer one horizontal is than another: in print, and then at least here
MISSHAPEN = 0.085  # ems by which any point of a simple character may miss its expected place
BENT = 0.095  # ems by which a stretch of it may swing from print's, as when a corner is lost and 几 turns into 儿
LOOSER = 1.5  # times as far, if the writer's habit swings with it
TURNED = 0.5  # radians by which a stroke of a simple character may turn from its expected heading


# Each kind of fault: its message, and what it weighs. A misreading comes after them.
FAULTS = {
    "fault-lost": 1.0,
    "fault-uncrossed": 1.0,
    "fault-crossed": 0.6,
    "fault-merged": 0.12,
    "fault-short": 0.5,
    "fault-stray": 1.0,
    "fault-shape": 0.5,
    "fault-length": 1.0,
    "fault-heading": 0.6,
}
LOST, UNCROSSED, WRONGLY_CROSSED, MERGED, SHORT, STRAY, SHAPE, LENGTH, HEADING = range(len(FAULTS))


class Standards(NamedTuple):
    """What is asked of each character in one hand. More is always asked of a simple one.

    margins: by which the MQDF may prefer another character. strays: the ems of ink that may belong to no stroke.
    strict: whether to judge strokes that touch, and what lies within one written piece: else the writer's own way.
    """

    margins: Floats
    strays: Floats
    strict: Mask
    simple: Mask


class Verdicts(NamedTuple):
    """For each character: the weight of its faults; by how much the MQDF prefers a rival; and whether that is a fault.

    found: for each stroke, how many faults of each kind it is to blame for.
    """

    doubts: Floats
    margins: Floats
    rivals: list[str]
    misread: Mask
    found: Ints

    def faults(self, char: int, strokes: slice) -> tuple[Message, ...]:
        kinds = map(Message, compress(FAULTS, self.found[strokes].any(0)))
        return *kinds, *([Message("fault-reads-as", rival=self.rivals[char])] if self.misread[char] else [])


def proofread(
    chars: Sequence[str], drafts: Drafts, targets: Targets, expected: Floats, pieces: Ints, standards: Standards
) -> Verdicts:
    allowed, strays, strict, simple = standards
    found = np.zeros((len(expected), len(FAULTS)), np.int64)
    longest = np.where(simple | strict, ASTRAY / 2, np.maximum(ASTRAY, strays))
    find_all(drafts, targets, expected, pieces, strict, simple, longest, found)
    margins, rivals = reading_margins(chars, drafts.points, drafts.lines, drafts.counts)
    excess = margins - np.where(simple, np.minimum(allowed, 0), allowed)
    doubts = (np.add.reduceat(found, targets.firsts[:-1]) * list(FAULTS.values())).sum(1)
    return Verdicts(doubts + np.where(excess > 0, 0.3 + excess / 4, 0), margins, rivals, excess > 0, found)


@compiled_brief
def is_stray(first: int, second: int) -> bool:
    """Whether a join between these strokes hangs on one or lies loose by it, and does not lead to the next."""
    return second != first + 1


@compiled
def find_all(
    drafts: Drafts,
    targets: Targets,
    expected: Floats,
    pieces: Ints,
    strict: Mask,
    simple: Mask,
    longest: Floats,
    found: Ints,
) -> None:
    for char in range(len(strict)):
        first, stop, lines = targets.firsts[char], targets.firsts[char + 1], drafts.lines[char]
        own, parts, tails = found[first:stop], pieces[first:stop], targets.tails[first:stop]
        whole = strict[char] or simple[char]
        _lost(drafts.points, lines, expected[first:stop], parts, whole, own)
        _contacts(drafts.points, lines, tails, targets.gaps[first:stop], parts, whole, strict[char], own)
        for join in range(stop - first, drafts.counts[char]):
            if is_stray(lines[join, 2], lines[join, 3]) and length(line_of(drafts, char, join)) > longest[char]:
                own[lines[join, 2], STRAY] = 1
        if simple[char]:
            _short(drafts.points, lines, tails, simple[char], own)
            _proportions(drafts.points, lines, targets.anchors[first:stop], expected[first:stop], own)


@compiled_inner
def _lost(points: Floats, lines: Ints, expected: Floats, pieces: Ints, whole: bool, found: Ints) -> None:
    """Strokes of which too little shows, as the rest lies along others. Unless `whole`, those of other pieces."""
    for a in range(len(pieces)):
        line, wanted, alone = points[lines[a, 0] : lines[a, 1]], length(expected[a]), True
        hidden = np.zeros(len(line))
        for b in range(len(pieces)):
            if a == b or (not whole and pieces[a] == pieces[b]):
                alone = alone and a == b
                continue
            other = points[lines[b, 0] : lines[b, 1]]
            left, top, right, bottom = bounds(other, HIDDEN)
            for i in range(len(line) - 1):
                x, y = line[i, 0], line[i, 1]
                for j in range(len(other) - 1 if left < x < right and top < y < bottom else 0):
                    if (x - other[j, 0]) ** 2 + (y - other[j, 1]) ** 2 < HIDDEN**2:
                        dx, dy = line[i + 1, 0] - x, line[i + 1, 1] - y
                        ex, ey = other[j + 1, 0] - other[j, 0], other[j + 1, 1] - other[j, 1]
                        if (dx * ex + dy * ey) ** 2 > 0.6 * (dx * dx + dy * dy) * (ex * ex + ey * ey):
                            hidden[i] = math.sqrt(dx * dx + dy * dy)
        shown = length(line)
        for step in hidden:
            shown -= step
        found[a, LOST] = shown < SHORTEST * wanted and (alone or wanted > 0.25)


@compiled_inner
def _contacts(
    points: Floats, lines: Ints, tails: Floats, gaps: Floats, pieces: Ints, whole: bool, strict: bool, found: Ints
) -> None:
    for b in range(len(pieces)):
        for a in range(b):
            if not whole and pieces[a] == pieces[b]:
                continue
            line, other = points[lines[a, 0] : lines[a, 1]], points[lines[b, 0] : lines[b, 1]]
            gap = gap_between(line, other)
            if gap > TOUCH:
                printed = (tails[a, b, 0], tails[a, b, 1]), (tails[b, a, 0], tails[b, a, 1])
                found[b, UNCROSSED] += _cross(printed[0], printed[1], THROUGH)
            elif gaps[a, b] > APART:
                met = tails_past(drawn_out(line, AHEAD), other), tails_past(drawn_out(other, AHEAD), line)
                found[b, WRONGLY_CROSSED] += _cross(met[0], met[1], CROSSED)
                found[b, MERGED] += strict


@compiled_inner
def _cross(one: tuple[float, float], other: tuple[float, float], plain: float) -> bool:
    """Whether all four tails of two strokes are plain."""
    return one[0] > plain and one[1] > plain and other[0] > plain and other[1] > plain


@compiled_inner
def _short(points: Floats, lines: Ints, tails: Floats, strict: bool, found: Ints) -> None:
    """Strokes that miss the one that they should stop at."""
    for a in range(len(tails)):
        line, limits = points[lines[a, 0] : lines[a, 1]], tail_limits(tails[a], strict)
        for limit in range(len(limits)):
            b, end = int(limits[limit, 0]), int(limits[limit, 1])
            other = points[lines[b, 0] : lines[b, 1]]
            if limits[limit, 3] - limits[limit, 2] < np.inf and gap_between(line, other) > FAR:
                found[a, SHORT] += math.isnan(tails_past(drawn_out(line, AHEAD), other)[end])


@compiled_inner
def _proportions(points: Floats, lines: Ints, printed: Floats, expected: Floats, found: Ints) -> None:
    """What tells 土 from 士, 未 from 末 and 天 from 夭."""
    anchors, one, last = np.empty((ANCHORS, 3)), int64(1), int64(ANCHORS - 1)
    level = np.zeros((len(printed), 2))  # the length of each horizontal, in print and here
    for s in range(len(printed)):
        resample_into(points[lines[s, 0] : lines[s, 1]], anchors)
        for k in range(ANCHORS):
            if math.hypot(anchors[k, 0] - expected[s, k, 0], anchors[k, 1] - expected[s, k, 1]) > MISSHAPEN:
                found[s, SHAPE] = 1
            if k:
                turn, step = _turn(anchors, printed[s], k, one)
                own_turn, own_step = _turn(anchors, expected[s], k, one)
                if min(turn * step, own_turn * own_step) > BENT or turn * step > LOOSER * BENT:
                    found[s, SHAPE] = 1
        turn, chord = _turn(anchors, expected[s], last, last)
        found[s, HEADING] = turn > TURNED and chord > 0.2
        dx, dy = printed[s, -1, 0] - printed[s, 0, 0], printed[s, -1, 1] - printed[s, 0, 1]
        if abs(math.atan2(dy, dx)) < 0.3 and math.hypot(dx, dy) > 0.2:
            level[s, 0] = math.hypot(dx, dy)
            level[s, 1] = math.hypot(anchors[-1, 0] - anchors[0, 0], anchors[-1, 1] - anchors[0, 1])
    for s in range(len(printed)):
        for other in range(len(printed)):
            if level[s, 0] > LONGER * level[other, 0] > 0:
                found[s, LENGTH] += level[s, 1] < STILL_LONGER * level[other, 1]


@compiled_inner
def _turn(line: Floats, model: Floats, stop: int, span: int) -> tuple[float, float]:
    """Of a stretch of a line and the same of its model: the angle between them, and the model's length."""
    ax, ay = line[stop, 0] - line[stop - span, 0], line[stop, 1] - line[stop - span, 1]
    bx, by = model[stop, 0] - model[stop - span, 0], model[stop, 1] - model[stop - span, 1]
    return abs(math.atan2(ax * by - ay * bx, ax * bx + ay * by)), math.hypot(bx, by)
