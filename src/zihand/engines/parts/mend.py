"""Adjust composed strokes, so that they slope as they should, and stop at and run through the right ones."""

import math

import numpy as np

from zihand.characters.contacts import AHEAD, STOPS, drawn_out, tail_limits, tails_past
from zihand.engines.parts.draft import Drafts, line_of, new_line, points_for
from zihand.engines.parts.library import Cover
from zihand.engines.parts.stock import Stock
from zihand.engines.parts.targets import Targets
from zihand.ink.curves import length, resample, resample_into
from zihand.ink.glyph import PATH_SPACING
from zihand.numeric import Floats, Mask, compiled, compiled_inner

FALL = 0.55  # the least slope of a flat leftward stroke in a simple character


@compiled
def mend(drafts: Drafts, targets: Targets, cover: Cover, stock: Stock, simple: Mask) -> None:
    """Within one written piece of a dense character, a loose contact is the writer's habit, and is left alone."""
    for char in range(len(simple)):
        first, count, moved = targets.firsts[char], targets.firsts[char + 1] - targets.firsts[char], 0
        for stroke in range(count if simple[char] else 0):
            moved |= int(_slope(line_of(drafts, char, stroke), targets.anchors[first + stroke])) << stroke
        before = drafts.lines[char].copy()  # each stroke is measured against the others as they were
        for stroke in range(count):
            row, line = first + stroke, line_of(drafts, char, stroke)
            way, limits, grown = drawn_out(line, AHEAD), tail_limits(targets.tails[row], simple[char]), np.zeros(2)
            for limit in range(len(limits)):
                other, end = int(limits[limit, 0]), int(limits[limit, 1])
                least, most = limits[limit, 2], limits[limit, 3]
                if not simple[char] and cover.pieces[row] == cover.pieces[first + other]:
                    meant = stock.tails[cover.written[row], stock.numbers[cover.written[first + other]], end]
                    if (meant < STOPS) == (most < np.inf):
                        continue
                tail = tails_past(way, drafts.points[before[other, 0] : before[other, 1]])[end] + grown[end]
                change = least - tail if tail < least else most - tail if tail > most else 0.0
                # Cutting any more would make it another stroke.
                if abs(change) > PATH_SPACING / 2 and -change < 0.4 * length(line):
                    line = _lengthened(line, change) if end else _reversed(_lengthened(_reversed(line), change))
                    grown[end] += change
            if grown[0] != 0 or grown[1] != 0:
                moved |= 1 << stroke
                out = new_line(drafts, char, stroke, len(line), stroke, stroke)
                for i in range(len(line)):
                    out[i, 0], out[i, 1], out[i, 2] = line[i, 0], line[i, 1], line[i, 2]
        kept, lines = count, drafts.lines
        for join in range(count, drafts.counts[char]):
            is_adrift = False
            for stroke in (lines[char, join, 2], lines[char, join, 3]):
                if moved >> stroke & 1 and _is_adrift(line_of(drafts, char, join), line_of(drafts, char, stroke)):
                    is_adrift = True
            for column in range(4):
                lines[char, kept, column] = lines[char, join, column]
            kept += not is_adrift
        drafts.counts[char] = kept


@compiled_inner
def _slope(line: Floats, printed: Floats) -> bool:
    """Make a flat leftward stroke fall plainly, as that alone tells 夭 from 天. True if it was changed."""
    printed_x, printed_y = printed[-1, 0] - printed[0, 0], printed[-1, 1] - printed[0, 1]
    across, down, middle = line[-1, 0] - line[0, 0], line[-1, 1] - line[0, 1], 0.0
    if not (0 < printed_y < -FALL * printed_x and down < -FALL * across and across < 0):
        return False
    for i in range(len(line)):
        middle += line[i, 0] / len(line)
    for i in range(len(line)):
        line[i, 1] -= (FALL + down / across) * (line[i, 0] - middle)
    return True


@compiled_inner
def _lengthened(line: Floats, by: float) -> Floats:
    """The line with its last end moved on, or back. The widths stretch with it, so that a taper stays a taper."""
    track = np.empty((4 * len(line) + 1, 3))
    fine = track[: 4 * len(line)]
    resample_into(line, fine)
    if by < 0:
        track = fine[: max(3, round(len(fine) * (1 + by / length(fine))))]
    else:
        inner = max(len(line) - 5, 0)
        dx, dy = line[-1, 0] - line[inner, 0], line[-1, 1] - line[inner, 1]
        scale = by / (math.sqrt(dx * dx + dy * dy) + 1e-9)
        track[-1, 0], track[-1, 1], track[-1, 2] = line[-1, 0] + scale * dx, line[-1, 1] + scale * dy, line[-1, 2]
    out = resample(track, points_for(track))
    widths = resample(fine, len(out))
    for i in range(len(out)):
        out[i, 2] = widths[i, 2]
    return out


@compiled_inner
def _reversed(line: Floats) -> Floats:
    out = np.empty((len(line), 3))
    for i in range(len(line)):
        out[-1 - i, 0], out[-1 - i, 1], out[-1 - i, 2] = line[i, 0], line[i, 1], line[i, 2]
    return out


@compiled_inner
def _is_adrift(join: Floats, stroke: Floats) -> bool:
    """Whether a join hung on an end that has been trimmed away."""
    least = np.inf
    for i in range(len(stroke)):
        for end in (0, -1):
            least = min(least, (stroke[i, 0] - join[end, 0]) ** 2 + (stroke[i, 1] - join[end, 1]) ** 2)
    return least > (1.5 * PATH_SPACING) ** 2
