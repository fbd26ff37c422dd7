"""512 direction features: how much ink runs in each of 8 directions near each of 8 × 8 places.

Online, the direction is the pen's, after pseudo-2D moment normalisation. Offline, it is the Sobel gradient's, after
MCBA. Both are *normalisation-cooperated* (Liu and Zhou, 2006): no normalised image is drawn, but each bit of
the original is counted where normalising would put it.
"""

import math

import numpy as np

from zihand.ink.curves import length
from zihand.ink.field import sweep
from zihand.ink.traces import Traces, in_unit_box
from zihand.numeric import Floats, Ints, compiled, compiled_inner, int64
from zihand.recognition.normalise import PLANE, normalise

FEATURES = 512
STEP = 0.035  # the longest piece of a trace that is placed as one, in character sizes
BLUR = 3.9  # pixels; the Gaussian that samples the direction planes
ONLINE_POWER, OFFLINE_POWER = 0.5, 0.35  # make the features nearly Gaussian, as MQDF assumes
IMAGE = 96  # pixels across an image when its gradients are taken; at the plane's 64, dense strokes run together
STRAIGHTEN = 0.6  # how far a gradient turns with normalising, which takes out slant but bends strokes
PEN = 0.8  # pixels of radius when a trace is drawn

_FINE, _RIM = 4, 12  # the Gaussian is tabulated in quarter pixels, and this far beyond the plane
_PLACES = np.arange(-_RIM * _FINE, (PLANE + _RIM) * _FINE)[:, None] / _FINE
GAUSSIAN = np.exp(-((_PLACES - np.arange(4, PLANE, 8)) ** 2) / (2 * BLUR**2)).astype(np.float32)


def online_features(traces: Traces, pen_up: float) -> Floats:
    """A row for each trace. `pen_up` weighs the moves between strokes; at 0, stroke order makes no difference."""
    return _online(*traces, pen_up, GAUSSIAN)


def pseudo_offline_features(traces: Traces, pen: float = PEN) -> Floats:
    """A row for each trace, drawn and then seen as an image."""
    return _pseudo_offline(*traces, pen, GAUSSIAN)


def offline_features(depth: Floats) -> Floats:
    """The features of an image about `IMAGE` pixels across, with paper at its rim and ink where it is positive."""
    out = np.zeros(FEATURES, np.float32)
    _offline(np.asarray(depth, np.float32), out, GAUSSIAN)
    return out


@compiled
def _online(points: Floats, strokes: Ints, traces: Ints, pen_up: float, gaussian: Floats) -> Floats:
    out = np.zeros((len(traces) - 1, FEATURES), np.float32)
    for t in range(len(traces) - 1):
        offset = strokes[traces[t]]
        line = in_unit_box(points[offset : strokes[traces[t + 1]]])
        room = len(line) + traces[t + 1] - traces[t] + int(2 / STEP)
        for i in range(1, len(line)):
            room += int((abs(line[i, 0] - line[i - 1, 0]) + abs(line[i, 1] - line[i - 1, 1])) / STEP)
        ends, ink, weights = np.empty((2 * room, 2)), np.empty((room, 3)), np.empty(room)
        count = inked = 0
        for s in range(traces[t], traces[t + 1] if length(line) else traces[t] + 1):  # taps on one spot are one dot
            first, stop, before = strokes[s] - offset, strokes[s + 1] - offset, inked
            for i in range(max(first + (pen_up == 0), 1), stop + 1):
                if i < stop:
                    x, y = line[i - 1, 0], line[i - 1, 1]
                    dx, dy = line[i, 0] - x, line[i, 1] - y
                else:  # a stroke of no length is a dot, and dots slant down to the right
                    size = (0.025 if length(line) else 1.0) * (inked == before)
                    x, y, dx, dy = line[first, 0], line[first, 1], 0.8 * size, size
                distance = math.sqrt(dx * dx + dy * dy)
                pieces = math.ceil(distance / STEP - 1e-6)
                for k in range(pieces):
                    for end in range(2):
                        ends[2 * count + end, 0] = x + dx * (k + end) / pieces
                        ends[2 * count + end, 1] = y + dy * (k + end) / pieces
                    weights[count], count = pen_up if i == first else 1.0, count + 1
                    if i > first:
                        ink[inked, 0], ink[inked, 1] = x + dx * (k + 0.5) / pieces, y + dy * (k + 0.5) / pieces
                        ink[inked, 2], inked = distance / pieces, inked + 1
        placed = normalise(ink[:inked], ends[: 2 * count], False)
        for i in range(count):
            a, b = 2 * i, 2 * i + 1
            amount = weights[i] * math.sqrt((placed[b, 0] - placed[a, 0]) ** 2 + (placed[b, 1] - placed[a, 1]) ** 2)
            x, y = (placed[a, 0] + placed[b, 0]) / 2, (placed[a, 1] + placed[b, 1]) / 2
            _deposit(out, t * FEATURES, x, y, ends[b, 0] - ends[a, 0], ends[b, 1] - ends[a, 1], amount, gaussian)
        _raise(out[t], ONLINE_POWER)
    return out


@compiled
def _pseudo_offline(points: Floats, strokes: Ints, traces: Ints, pen: float, gaussian: Floats) -> Floats:
    out, margin = np.zeros((len(traces) - 1, FEATURES), np.float32), int(pen) + 4
    for t in range(len(traces) - 1):
        offset = strokes[traces[t]]
        line = in_unit_box(points[offset : strokes[traces[t + 1]]])
        track, starts = np.empty((len(line), 3)), strokes[traces[t] : traces[t + 1] + 1].copy()
        for i in range(len(line)):
            track[i, 0], track[i, 1], track[i, 2] = margin + IMAGE * line[i, 0], margin + IMAGE * line[i, 1], pen
        for s in range(len(starts)):
            starts[s] -= offset
        depth = np.full((IMAGE + 2 * margin + 1, IMAGE + 2 * margin + 1), -1.0, np.float32)
        sweep(depth, track, starts)
        _offline(depth, out[t], gaussian)
    return out


@compiled
def _offline(depth: Floats, out: Floats, gaussian: Floats) -> None:
    height, width = depth.shape
    grey = np.empty((height, width), np.float32)
    for y in range(height):
        for x in range(width):
            grey[y, x] = min(max(depth[y, x] + 0.5, 0.0), 1.0)
    ink, slopes = np.empty((depth.size, 3)), np.empty((depth.size, 2))
    count = 0
    for y in range(1, height - 1):
        for x in range(1, width - 1):
            falling, rising = grey[y + 1, x + 1] - grey[y - 1, x - 1], grey[y - 1, x + 1] - grey[y + 1, x - 1]
            gx = falling + rising + 2 * (grey[y, x + 1] - grey[y, x - 1])
            gy = falling - rising + 2 * (grey[y + 1, x] - grey[y - 1, x])
            if gx * gx + gy * gy > 0.1:
                strength = math.sqrt(gx * gx + gy * gy)
                ink[count, 0], ink[count, 1], ink[count, 2] = x, y, strength
                slopes[count, 0], slopes[count, 1] = gx / strength, gy / strength
                count += 1
    edge_features(ink[:count], slopes, out, gaussian)


@compiled
def edge_features(ink: Floats, slopes: Floats, out: Floats, gaussian: Floats) -> None:
    """Add up bits of an image's edge: rows of (x, y, Sobel strength), and their gradients' directions."""
    count = len(ink)
    ends = np.empty((2 * count, 2))
    for i in range(count):
        for end in range(2):  # a pixel's length of the edge, to see how far normalising stretches it
            ends[2 * i + end, 0] = ink[i, 0] - (end - 0.5) * slopes[i, 1]
            ends[2 * i + end, 1] = ink[i, 1] + (end - 0.5) * slopes[i, 0]
    if count:
        placed = normalise(ink, ends, True)
        for i in range(count):
            a, b = 2 * i, 2 * i + 1
            across, down = placed[b, 1] - placed[a, 1], placed[a, 0] - placed[b, 0]
            stretch = math.sqrt(across**2 + down**2 + 1e-12)
            gx = (1 - STRAIGHTEN) * slopes[i, 0] + STRAIGHTEN * across / stretch
            gy = (1 - STRAIGHTEN) * slopes[i, 1] + STRAIGHTEN * down / stretch
            x, y = (placed[a, 0] + placed[b, 0]) / 2, (placed[a, 1] + placed[b, 1]) / 2
            _deposit(out, int64(0), x, y, gx, gy, ink[i, 2] / 8 * stretch, gaussian)
    _raise(out, OFFLINE_POWER)


@compiled_inner
def _deposit(out: Floats, at: int, x: float, y: float, dx: float, dy: float, amount: float, gaussian: Floats) -> None:
    """Split a direction between the two of the eight that flank it, and add both at a place."""
    column = min(max(int((x + _RIM) * _FINE + 0.5), 0), len(gaussian) - 1)
    row = min(max(int((y + _RIM) * _FINE + 0.5), 0), len(gaussian) - 1)
    scale, across, down = amount / math.sqrt(dx * dx + dy * dy + 1e-30), abs(dx), abs(dy)
    straight = (0 if dx > 0 else 1) if across > down else (2 if dy > 0 else 3)
    diagonal = 4 + (dx > 0) + 2 * (dy > 0)
    for plane, share in ((straight, abs(across - down)), (diagonal, math.sqrt(2) * min(across, down))):
        weight = np.float32(scale * share)
        for j in range(8):
            strength, base = weight * gaussian[row, j], np.uint64(at + 64 * plane + 8 * j)
            if strength > 1e-3:
                for i in range(8):
                    out.flat[base + np.uint64(i)] += strength * gaussian[column, i]


@compiled_inner
def _raise(features: Floats, power: float) -> None:
    for i in range(FEATURES):
        features[i] = features[i] ** power
