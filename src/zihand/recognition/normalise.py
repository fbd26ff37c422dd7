"""Shape normalisation: where each bit of ink goes on the 64 × 64 plane.

Both methods are pseudo two-dimensional (Liu and Marukawa, 2005). To map x, the character is cut into three soft
strips, top, middle and bottom; each strip gets a one-dimensional map, and a point blends the three by its height.
That straightens slanted and lopsided writing, which a single map cannot. Ink is rows of (x, y, mass).
"""

import math

import numpy as np

from zihand.numeric import Floats, compiled

PLANE = 64
OUTER_STRIPS = 0.75  # the weight of an outer strip at the character's edge: 0 is the one-dimensional method
WIDTH = 4.2  # standard deviations of ink that span the plane
BOUNDARY = 2.0  # standard deviations beyond which a long tail no longer counts as MCBA's boundary
FLATTEST = 0.15  # the least aspect ratio believed, so that the tremor of 一 is not stretched into a shape
TABLE = 33  # points at which a strip's map is tabulated


@compiled
def normalise(ink: Floats, points: Floats, centroid_boundary: bool) -> Floats:
    """Map `points` by the ink's moments, or by modified centroid-boundary alignment (MCBA)."""
    frames = np.empty((2, 4))  # for each axis: low, centroid, high, deviation
    for axis in range(2):
        low, high, mass, first, second = 1e18, -1e18, 1e-18, 0.0, 0.0
        for i in range(len(ink)):
            value, weight = ink[i, axis], ink[i, 2]
            low, high = min(low, value), max(high, value)
            mass, first, second = mass + weight, first + weight * value, second + weight * value * value
        centre = first / mass
        deviation = math.sqrt(max(second / mass - centre**2, 1e-6))
        frames[axis, 0], frames[axis, 1], frames[axis, 2], frames[axis, 3] = low - 1e-3, centre, high + 1e-3, deviation
    out, longer = np.empty((len(points), 2)), max(frames[0, 3], frames[1, 3])
    for axis in range(2):
        ratio = max(frames[axis, 3] / longer, FLATTEST)
        side = PLANE * math.sqrt(math.sin(math.pi / 2 * ratio))  # aspect-ratio-adaptive normalisation
        maps = _strip_maps(ink, axis, frames, ratio * longer, centroid_boundary)
        low, span = frames[axis, 0], frames[axis, 2] - frames[axis, 0]
        for i in range(len(points)):
            outer, share = _strip(points[i, 1 - axis], frames, 1 - axis)
            at = (points[i, axis] - low) / span * (TABLE - 1)
            k = min(max(int(at), 0), TABLE - 2)
            before = share * maps[outer, k] + (1 - share) * maps[1, k]
            after = share * maps[outer, k + 1] + (1 - share) * maps[1, k + 1]
            out[i, axis] = PLANE / 2 + side * (before + (at - k) * (after - before))
    return out


@compiled
def _strip(value: float, frames: Floats, axis: int) -> tuple[int, float]:
    """The outer strip (0 or 2) that a coordinate lies toward, and its share there. The middle strip has the rest."""
    outer = 0 if value < frames[axis, 1] else 2
    return outer, OUTER_STRIPS * min((value - frames[axis, 1]) / (frames[axis, outer] - frames[axis, 1]), 1.0)


@compiled
def _strip_maps(ink: Floats, axis: int, frames: Floats, whole: float, centroid_boundary: bool) -> Floats:
    """Each strip's map of one axis onto -0.5 to 0.5, tabulated across the ink. `whole` is all the ink's deviation."""
    low, step = frames[axis, 0], (frames[axis, 2] - frames[axis, 0]) / (TABLE - 1)
    profiles, maps = np.zeros((3, TABLE)), np.empty((3, TABLE))
    for i in range(len(ink)):
        outer, share = _strip(ink[i, 1 - axis], frames, 1 - axis)
        at = (ink[i, axis] - low) / step
        k = min(int(at), TABLE - 2)
        for strip, mass in ((outer, (share + 1e-3) * ink[i, 2]), (1, (1 - share) * ink[i, 2])):
            profiles[strip, k] += mass * (k + 1 - at)
            profiles[strip, k + 1] += mass * (at - k)
    for strip in range(3):
        mass, first, second = 1e-18, 0.0, 0.0
        for k in range(TABLE):
            weight = profiles[strip, k] + 1e-3 * profiles[1, k]
            mass, first, second = mass + weight, first + weight * k, second + weight * k * k
        centre = first / mass
        deviation = max(math.sqrt(max(second / mass - centre**2, 0.0)), 0.6 * whole / step)
        for k in range(TABLE):
            maps[strip, k] = (k - centre) / (WIDTH * deviation)
        if centroid_boundary and whole <= frames[axis, 3] * 1.001:  # a flat character has no boundary to align
            _align(profiles[strip], centre, deviation, maps[strip])
    return maps


@compiled
def _align(profile: Floats, centre: float, deviation: float, out: Floats) -> None:
    """MCBA: a parabola takes the boundaries and the centroid to their places, and a sine evens out the two halves."""
    low, high = max(0.0, centre - BOUNDARY * deviation), min(TABLE - 1.0, centre + BOUNDARY * deviation)
    middle = min(max((centre - low) / (high - low), 0.32), 0.68)  # beyond these the parabola turns back
    bend = (0.5 - middle) / (middle * (middle - 1))
    mass1 = mass2 = 1e-18
    half1 = half2 = 0.0
    for k in range(TABLE):
        x = (k - low) / (high - low)
        inside = min(max(x, 0.0), 1.0)
        out[k] = x + bend * inside * (inside - 1)
        if out[k] < 0.5:
            mass1, half1 = mass1 + profile[k], half1 + profile[k] * out[k]
        else:
            mass2, half2 = mass2 + profile[k], half2 + profile[k] * out[k]
    half1, half2 = half1 / mass1, half2 / mass2
    swing = min(math.sin(2 * math.pi * half2) - math.sin(2 * math.pi * half1), -0.1)
    amplitude = min(max((0.48 - (half2 - half1)) / swing, -0.12), 0.12)
    for k in range(TABLE):
        out[k] += amplitude * math.sin(2 * math.pi * min(max(out[k], 0.0), 1.0)) - 0.5
