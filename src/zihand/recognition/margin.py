"""Whether the shipped MQDF reads characters that an engine has drawn.

Their edges are worked out from their lines, which is ten times as quick as drawing them and finding the edges again.
"""

import math
from collections.abc import Sequence

import numpy as np

from zihand.ink.curves import bounds
from zihand.numeric import Floats, Ints, compiled, compiled_inner, starts_of
from zihand.recognition.evidence import classes_of, rarity
from zihand.recognition.features import FEATURES, GAUSSIAN, IMAGE, edge_features
from zihand.recognition.fusion import margins_to_rivals
from zihand.recognition.shipped import SHIPPED, log_frequencies, shipped
from zihand.recognition.views import View

PEN = 2.0  # pixels of radius with which the MQDF is shown a character
CHORD = 3.0  # pixels of a line that are taken as straight, at the least
SOBEL = 8.0  # the strength of a pixel's length of edge
CAP = 3  # bits of edge round the end of a line
COUNTED = math.log(2e-5)  # the frequency from which two characters do not have the same by chance
RIVALS, SEARCHED = 12, 0.08  # classes that are scored; and the share of all that is searched for them


def reading_margin(char: str, lines: Sequence[Floats]) -> tuple[float, str]:
    """`reading_margins` for one character's lines of (x, y, radius) rows."""
    starts = starts_of(list(map(len, lines)))
    spans = np.column_stack([starts[:-1], starts[1:]])[None]
    (margin,), (rival,) = reading_margins([char], np.concatenate(lines), spans, np.array([len(lines)]))
    return float(margin), rival


def reading_margins(chars: Sequence[str], points: Floats, lines: Ints, counts: Ints) -> tuple[Floats, list[str]]:
    """How much likelier the MQDF finds the likeliest other character, and which that is. -inf if it lacks one's own.

    lines: for each character, rows that begin with a line's start and stop in `points`. counts: how many rows.
    """
    own, model, features = classes_of(chars), shipped(View.OFFLINE), np.zeros((len(chars), FEATURES), np.float32)
    _features(points, lines, counts, GAUSSIAN, features)
    projected = model.mqdf.project(features)
    rivals = model.mqdf.shortlist(projected, RIVALS, searched=SEARCHED)
    scores = SHIPPED * model.mqdf.score(projected, np.column_stack([own, rivals]))
    # A traditional form has exactly the frequency of its simplified one, and 內 is no misreading of 内.
    frequencies, own_frequency = log_frequencies()[rivals], log_frequencies()[own, None]
    is_same = (rivals == own[:, None]) | ((frequencies == own_frequency) & (own_frequency > COUNTED))
    margins, places = margins_to_rivals(scores[:, 0], scores[:, 1:] + rarity()[rivals], ~is_same)
    names = [model.labels[one] for one in rivals[np.arange(len(own)), places].tolist()]
    return np.where(own < 0, -np.inf, margins), names


@compiled
def _features(points: Floats, lines: Ints, counts: Ints, gaussian: Floats, out: Floats) -> None:
    for char in range(len(counts)):
        spans, size = lines[char], 0
        left, top, right, bottom = np.inf, np.inf, -np.inf, -np.inf
        for line in range(counts[char]):
            box = bounds(points[spans[line, 0] : spans[line, 1]], 0.0)
            left, top, right, bottom = min(left, box[0]), min(top, box[1]), max(right, box[2]), max(bottom, box[3])
            size += spans[line, 1] - spans[line, 0] + 1
        scale = IMAGE / max(right - left, bottom - top, 1e-9)
        chords, firsts = np.empty((size, 4)), np.zeros(counts[char] + 1, np.int64)  # rows of (x, y, dx, dy)
        for line in range(counts[char]):
            firsts[line + 1] = _cut(points[spans[line, 0] : spans[line, 1]], scale, chords, firsts[line])
        ink, slopes = _edges(chords, firsts)
        _hide(ink, chords[: firsts[-1]])
        edge_features(ink, slopes, out[char], gaussian)


@compiled_inner
def _cut(line: Floats, scale: float, chords: Floats, count: int) -> int:
    """Add a line's chords, in pixels, to the `count` that there are. Returns the new count."""
    start = 0
    for i in range(min(1, len(line) - 1), len(line)):
        dx, dy = scale * (line[i, 0] - line[start, 0]), scale * (line[i, 1] - line[start, 1])
        if dx * dx + dy * dy > CHORD**2 or i == len(line) - 1:
            chords[count, 0], chords[count, 1] = scale * line[start, 0], scale * line[start, 1]
            chords[count, 2], chords[count, 3], count, start = dx + 1e-6, dy, count + 1, i
    return count


@compiled_inner
def _edges(chords: Floats, firsts: Ints) -> tuple[Floats, Floats]:
    """Both sides of every chord and the ends of every line, as `edge_features` takes them."""
    size, count = 2 * firsts[-1] + 2 * CAP * (len(firsts) - 1), 0
    ink, slopes = np.empty((size, 3)), np.empty((size, 2))
    for line in range(len(firsts) - 1):
        for at in range(firsts[line], firsts[line + 1]):
            x, y, dx, dy = chords[at, 0], chords[at, 1], chords[at, 2], chords[at, 3]
            length = math.sqrt(dx * dx + dy * dy)
            for side in (-1, 1):
                slopes[count, 0], slopes[count, 1] = side * dy / length, -side * dx / length
                ink[count, 0], ink[count, 1], ink[count, 2], count = x + dx / 2, y + dy / 2, SOBEL * length, count + 1
                for k in range(CAP if at == (firsts[line] if side < 0 else firsts[line + 1] - 1) else 0):
                    inward = math.atan2(-side * dy, -side * dx) + math.pi * ((k + 0.5) / CAP - 0.5)
                    slopes[count, 0], slopes[count, 1] = math.cos(inward), math.sin(inward)
                    ink[count, 0], ink[count, 1] = x + dx * (side > 0), y + dy * (side > 0)
                    ink[count, 2], count = SOBEL * math.pi * PEN / CAP, count + 1
    for i in range(size):
        ink[i, 0], ink[i, 1] = ink[i, 0] - PEN * slopes[i, 0], ink[i, 1] - PEN * slopes[i, 1]
    return ink, slopes


@compiled_inner
def _hide(ink: Floats, chords: Floats) -> None:
    """Weaken the bits of edge that lie within the pen's track, down to nothing at a pixel's depth."""
    xs, ys, nearest = np.empty(len(ink), np.float32), np.empty(len(ink), np.float32), np.empty(len(ink), np.float32)
    for i in range(len(ink)):
        xs[i], ys[i], nearest[i] = ink[i, 0], ink[i, 1], PEN**2
    zero, one = np.float32(0), np.float32(1)
    for at in range(len(chords)):
        x, y = np.float32(chords[at, 0]), np.float32(chords[at, 1])
        dx, dy = np.float32(chords[at, 2]), np.float32(chords[at, 3])
        inverse = one / (dx * dx + dy * dy)
        for i in range(len(xs)):
            along = ((xs[i] - x) * dx + (ys[i] - y) * dy) * inverse
            along = zero if along < zero else one if along > one else along
            across, down = xs[i] - x - along * dx, ys[i] - y - along * dy
            squared = across * across + down * down
            nearest[i] = squared if squared < nearest[i] else nearest[i]
    for i in range(len(ink)):
        ink[i, 2] *= min(max((math.sqrt(nearest[i]) - PEN + 1) / 0.8, 0.0), 1.0)
