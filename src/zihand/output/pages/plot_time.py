"""How long a plotter takes over a path. As in GRBL's planner, it speeds up and brakes evenly, and slows for corners."""

import math

import numpy as np

from zihand.numeric import Floats, Ints, compiled_brief

ACCELERATION = 500.0  # millimetres a second squared, as is usual for a small belt-driven plotter
DEVIATION = 0.01  # millimetres by which a corner may be thought to be cut: GRBL's default


def seconds_for(path: Floats, feed: float) -> float:
    """From rest to rest, at up to `feed` millimetres a minute."""
    return _seconds(np.ascontiguousarray(path, float), feed / 60)


@compiled_brief
def tour_seconds(points: Floats, starts: Ints, feed: float, travel: float) -> float:
    """For the strokes that begin at `starts`, and for the travel from the point before each, and after the last."""
    seconds = 0.0
    for at in range(len(starts)):
        seconds += _seconds(points[starts[at] - 1 : starts[at] + 1], travel / 60)
        if at:
            seconds += _seconds(points[starts[at - 1] : starts[at]], feed / 60)
    return seconds


@compiled_brief
def _seconds(path: Floats, most: float) -> float:
    lengths, squared = np.empty(len(path) - 1), np.zeros(len(path))  # the speed at each point, squared
    for i in range(len(lengths)):
        lengths[i] = math.hypot(path[i + 1, 0] - path[i, 0], path[i + 1, 1] - path[i, 1]) + 1e-12
    for i in range(1, len(lengths)):
        dot = (path[i, 0] - path[i - 1, 0]) * (path[i + 1, 0] - path[i, 0])
        dot += (path[i, 1] - path[i - 1, 1]) * (path[i + 1, 1] - path[i, 1])
        sine = math.sqrt(max(1 + dot / lengths[i - 1] / lengths[i], 0.0) / 2)  # of half the corner's angle
        corner = ACCELERATION * DEVIATION * sine / max(1 - sine, 1e-12)
        squared[i] = min(most**2, corner, squared[i - 1] + 2 * ACCELERATION * lengths[i - 1])
    seconds = 0.0
    for i in range(len(lengths) - 1, -1, -1):
        squared[i] = min(squared[i], squared[i + 1] + 2 * ACCELERATION * lengths[i])
        ends = (squared[i] + squared[i + 1]) / 2
        peak = math.sqrt(min(most**2, ends + ACCELERATION * lengths[i]))
        seconds += (2 * peak - math.sqrt(squared[i]) - math.sqrt(squared[i + 1])) / ACCELERATION
        seconds += (lengths[i] - (peak**2 - ends) / ACCELERATION) / peak
    return seconds
