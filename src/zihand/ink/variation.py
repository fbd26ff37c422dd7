"""Natural variation: the same trace as other people, or the same person in a cursive, might have written it."""

import math
from typing import NamedTuple

import numpy as np

from zihand.ink.curves import length, resample, smooth
from zihand.ink.traces import Traces, in_unit_box
from zihand.numeric import Floats, Ints, compiled

SPACING = 0.03  # character sizes between the points of a varied trace


class Variation(NamedTuple):
    """Standard deviations, in character sizes or as shares, and chances."""

    whole: float = 0.12  # the slant and stretch of the character
    rise: float = 0.14  # the mean slope by which horizontals climb beyond print's
    tall: float = 0.1  # the mean share by which characters are taller than print's
    warp: float = 0.03  # a smooth distortion of it
    part_shift: float = 0.02
    part_stretch: float = 0.14
    stroke_shift: float = 0.018
    stroke_stretch: float = 0.14
    reverse: float = 0.02  # the chance that a stroke is written backward
    bend: float = 0.03  # how a stroke bows, as a share of its length
    cut: float = 0.025  # how far each end of a stroke falls short or runs on
    swap: float = 0.07  # the chance that a stroke is written after the next one
    drop: float = 0.03  # the chance that a short stroke is left out
    joining: float = 3.5  # the most cursive writer's chance of not lifting the pen; each sample is more or less so
    reach: float = 0.4  # the gap at which that chance has fallen to a third
    between_parts: float = 0.5  # the share of it that is left from one part to the next
    rounding: float = 5.0  # the most cursive writer's passes of smoothing, which cut corners
    shrinking: float = 0.12  # how much of a stroke's end is lost to a join
    least_cursive: float = 0.0  # at 1, every sample is the most cursive writer's


def vary(traces: Traces, parts: Ints, picks: Ints, variation: Variation, rng: np.random.Generator) -> Traces:
    """A new writing of each picked trace. `parts` numbers each stroke's part; strokes of a part move together."""
    return Traces(*_vary(*traces, parts, picks, variation, rng))


@compiled
def _vary(
    points: Floats, strokes: Ints, traces: Ints, parts: Ints, picks: Ints, v: Variation, rng: np.random.Generator
) -> tuple[Floats, Ints, Ints]:
    most_points = most_strokes = 0
    for pick in picks:
        count = traces[pick + 1] - traces[pick]
        line = in_unit_box(points[strokes[traces[pick]] : strokes[traces[pick + 1]]])
        most_points += int(4 * length(line) / SPACING) + (4 + int(2 / SPACING)) * count  # stretched, and joined
        most_strokes += count
    out, out_strokes = np.empty((most_points, 2)), np.zeros(most_strokes + 1, np.int64)
    out_traces, size, lines = np.zeros(len(picks) + 1, np.int64), 0, 0
    for t in range(len(picks)):
        first, count = traces[picks[t]], traces[picks[t] + 1] - traces[picks[t]]
        starts, own_parts = strokes[first : first + count + 1], parts[first : first + count]
        line, order = in_unit_box(points[starts[0] : starts[-1]]), np.arange(count)
        _move_parts(line, starts, own_parts, v, rng)
        for s in range(count - 1):
            if own_parts[s] == own_parts[s + 1] and rng.random() < v.swap:
                order[s], order[s + 1] = order[s + 1], order[s]
        cursive, begin, last_part = v.least_cursive + (1 - v.least_cursive) * rng.random(), size, 0
        for k in range(count):
            s = order[k]
            stroke = line[starts[s] - starts[0] : starts[s + 1] - starts[0]]
            extent = length(stroke)
            if k and count > 5 and extent < 0.22 and rng.random() < 2 * cursive * v.drop:
                continue
            stroke = resample(stroke, int(extent / SPACING) + 3)
            _move_stroke(stroke, extent, v, rng)
            if rng.random() < v.reverse:
                stroke = stroke[::-1].copy()
            if k:
                dx, dy = stroke[0, 0] - out[size - 1, 0], stroke[0, 1] - out[size - 1, 1]
                gap = math.sqrt(dx * dx + dy * dy)
                chance = v.joining * cursive * math.exp(-gap / v.reach)
                if rng.random() < chance * (1.0 if own_parts[s] == last_part else v.between_parts):
                    # The pen leaves early and lands late, and runs straight between.
                    size -= min(int(rng.random() * 2 * v.shrinking * 8), (size - out_strokes[lines]) // 3)
                    stroke = stroke[int(rng.random() * 2 * v.shrinking * min(len(stroke), 8)) :]
                    steps = int(min(gap, 2.0) / SPACING)
                    for step in range(steps):
                        for axis in range(2):
                            here = out[size - 1, axis]
                            out[size, axis] = here + (stroke[0, axis] - here) / (steps - step + 1)
                        size += 1
                else:
                    lines += 1
                    out_strokes[lines] = size
            for i in range(len(stroke)):
                out[size, 0], out[size, 1], size = stroke[i, 0], stroke[i, 1], size + 1
            last_part = own_parts[s]
        lines += 1
        out_strokes[lines], out_traces[t + 1] = size, lines
        for s in range(out_traces[t], lines):
            rounded = smooth(out[out_strokes[s] : out_strokes[s + 1]], int(2 * v.rounding * cursive * rng.random()))
            for i in range(len(rounded)):
                out[out_strokes[s] + i, 0], out[out_strokes[s] + i, 1] = rounded[i, 0], rounded[i, 1]
        _move_whole(out[begin:size], v, rng)
    return out[:size], out_strokes[: lines + 1], out_traces


@compiled
def _jolt(line: Floats, x: float, y: float, shift: float, stretch: float, draws: Floats) -> None:
    """A random affine map about (x, y), from six normal draws. Shears are half the size of stretches."""
    for i in range(len(line)):
        dx, dy = line[i, 0] - x, line[i, 1] - y
        line[i, 0] += shift * draws[0] + stretch * (draws[1] * dx + draws[2] * dy / 2)
        line[i, 1] += shift * draws[3] + stretch * (draws[4] * dy + draws[5] * dx / 2)


@compiled
def _normals(rng: np.random.Generator, count: int) -> Floats:
    draws = np.empty(count)
    for i in range(count):
        draws[i] = rng.standard_normal()
    return draws


@compiled
def _move_parts(line: Floats, starts: Ints, parts: Ints, v: Variation, rng: np.random.Generator) -> None:
    for part in range(max(parts) + 1):
        x, y, count, draws = 0.0, 0.0, 1e-9, _normals(rng, 6)
        for s in range(len(parts)):
            for i in (starts[s] - starts[0], starts[s + 1] - starts[0] - 1):
                if parts[s] == part:
                    x, y, count = x + line[i, 0], y + line[i, 1], count + 1
        for s in range(len(parts)):
            if parts[s] == part:
                stroke = line[starts[s] - starts[0] : starts[s + 1] - starts[0]]
                _jolt(stroke, x / count, y / count, v.part_shift, v.part_stretch, draws)


@compiled
def _move_stroke(stroke: Floats, extent: float, v: Variation, rng: np.random.Generator) -> None:
    draws, last = _normals(rng, 9), len(stroke) - 1
    dx, dy = stroke[last, 0] - stroke[0, 0], stroke[last, 1] - stroke[0, 1]
    for i in range(last + 1):
        t = i / last
        along = v.cut * (draws[6] * t + draws[7] * (1 - t)) / max(extent, 0.2)
        across = v.bend * draws[8] * 4 * t * (1 - t)
        stroke[i, 0] += along * dx - across * dy
        stroke[i, 1] += along * dy + across * dx
    _jolt(stroke, stroke[last // 2, 0], stroke[last // 2, 1], v.stroke_shift, v.stroke_stretch, draws)


@compiled
def _move_whole(line: Floats, v: Variation, rng: np.random.Generator) -> None:
    draws = _normals(rng, 14)
    for i in range(len(line)):
        x, y = line[i, 0], line[i, 1]
        line[i, 0] += v.warp * draws[6] * math.sin(4 * (draws[7] * x + draws[8] * y) + 9 * draws[9])
        line[i, 1] += v.warp * draws[10] * math.sin(4 * (draws[11] * x + draws[12] * y) + 9 * draws[13])
    draws[2], draws[5] = 2 * draws[2], 2 * draws[5]  # whole hands slant as much as they stretch
    draws[4], draws[5] = draws[4] + v.tall / v.whole, draws[5] - 2 * v.rise / v.whole
    _jolt(line, 0.5, 0.5, 0.0, v.whole, draws)
