"""Bend a character's reference strokes onto the centre lines of its ink.

This is robust point matching: soft assignment of model points to ink points, annealed from coarse to fine, under a
Gaussian-process prior on the displacement. Strokes of one part move together before they may move apart, which keeps
a radical from being pulled onto its neighbour. Coordinates are in ems.
"""

import math

import numpy as np

from zihand.characters.reference import Character
from zihand.ink.curves import length, spaced, tangents
from zihand.ink.skeleton import Skeleton
from zihand.numeric import Floats, Ints, compiled, starts_of

SPACING = 0.06  # between model points; the solve costs the cube of their number
ROUNDS = 16
FINEST = 0.02  # the last matching radius, about a pen's width

# The prior, as standard deviations: a shift is in ems, a stretch is a share of the distance from the centre.
WHOLE_SHIFT, WHOLE_STRETCH = 0.03, 0.12
FIELD_SHIFT, FIELD_REACH = 0.025, 0.22
PART_SHIFT, PART_STRETCH = 0.02, 0.12
STROKE_SHIFT, STROKE_STRETCH, STROKE_BEND = 0.012, 0.15, 0.01
BEND_REACH = 0.12

STIFFNESS = 3.0  # how much the prior counts against the matches; lower follows the ink more and keeps the form less
ACROSS = 3.0  # the cost, in log weight, of matching lines that run at right angles
BACKWARD = 4.0  # and lines that run opposite ways, where the pen's way is known
SLACK = 0.02  # the weight of matching nothing, which lets strokes be left out and joins be added


class Template:
    """A character's medians as evenly spaced points, with the prior on how they move."""

    def __init__(self, character: Character) -> None:
        lines = [spaced(median, SPACING, 3) for median in character.medians]
        self.points = np.concatenate(lines)
        self.starts = starts_of([len(line) for line in lines])
        self.masses = np.concatenate([np.full(len(line), length(line) / len(line)) for line in lines])
        self.prior = self._prior(character)

    def _prior(self, character: Character) -> Floats:
        points, strokes = self.points, len(self.starts) - 1
        stroke_of = np.repeat(np.arange(strokes), np.diff(self.starts))
        squared = ((points[:, None] - points) ** 2).sum(2)
        prior = FIELD_SHIFT**2 * np.exp(-squared / (2 * FIELD_REACH**2))
        prior += (stroke_of[:, None] == stroke_of) * STROKE_BEND**2 * np.exp(-squared / (2 * BEND_REACH**2))
        groups = [(tuple(range(strokes)), WHOLE_SHIFT, WHOLE_STRETCH)]
        groups += [(part.strokes, PART_SHIFT, PART_STRETCH) for part in character.parts[1:]]
        groups += [((stroke,), STROKE_SHIFT, STROKE_STRETCH) for stroke in range(strokes)]
        members = np.zeros((len(groups), strokes))
        for row, (group, _, _) in enumerate(groups):
            members[row, list(group)] = 1
        members = members[:, stroke_of]
        shifts, stretches = np.array([group[1:] for group in groups]).T[:, :, None]
        offsets = points.T[:, None] - (members @ points / members.sum(1, keepdims=True)).T[:, :, None]
        basis = np.concatenate([members * shifts, *(members * stretches * offsets)])
        return prior + basis.T @ basis


def register(
    model: Template, skeleton: Skeleton, start: Floats, coarsest: float, rounds: int = ROUNDS
) -> tuple[Floats, float]:
    """Where the model's points land, from `start`, and the energy that the bending costs under the prior."""
    ink, masses = np.ascontiguousarray(skeleton.points[:, :2]), model.masses / model.masses.mean()
    backward = BACKWARD * skeleton.directed
    points, weights = _anneal(
        model.prior, model.starts, masses, ink, skeleton.directions, backward, start, coarsest, rounds
    )
    return points, float((weights * (points - start)).sum())


@compiled
def _anneal(
    prior: Floats,
    starts: Ints,
    masses: Floats,
    ink: Floats,
    directions: Floats,
    backward: float,
    start: Floats,
    coarsest: float,
    rounds: int,
) -> tuple[Floats, Floats]:
    points, weights = start.copy(), start.copy()
    for step in range(rounds):
        radius = coarsest * (FINEST / coarsest) ** (step / (rounds - 1))
        weights, matched = _match(points, starts, masses, ink, directions, backward, radius)
        system = prior.copy()
        for i in range(len(start)):
            system[i, i] += STIFFNESS * radius**2 / (matched[i] + 1e-3)
            weights[i, 0], weights[i, 1] = weights[i, 0] - start[i, 0], weights[i, 1] - start[i, 1]
        _solve(system, weights)
        for i in range(len(start)):
            x, y = start[i, 0], start[i, 1]
            for j in range(len(start)):
                x, y = x + prior[i, j] * weights[j, 0], y + prior[i, j] * weights[j, 1]
            points[i, 0], points[i, 1] = x, y
    return points, weights


@compiled
def _solve(system: Floats, right: Floats) -> None:
    """Solve a positive definite system in place, by Cholesky's method. Numba's own takes seconds to compile."""
    for i in range(len(system)):
        for j in range(i + 1):
            rest = system[i, j]
            for k in range(j):
                rest -= system[i, k] * system[j, k]
            system[i, j] = rest / system[j, j] if j < i else math.sqrt(rest)
    for axis in range(2):
        for i in range(len(system)):
            for k in range(i):
                right[i, axis] -= system[i, k] * right[k, axis]
            right[i, axis] /= system[i, i]
        for i in range(len(system) - 1, -1, -1):
            right[i, axis] /= system[i, i]
            for k in range(i):
                right[k, axis] -= system[i, k] * right[i, axis]


@compiled
def _match(
    points: Floats, starts: Ints, masses: Floats, ink: Floats, directions: Floats, backward: float, radius: float
) -> tuple[Floats, Floats]:
    """Soft assignment by Sinkhorn's method. Returns each model point's mean match, and how much of it matched."""
    count, inked = len(points), len(ink)
    affinity = np.zeros((count, inked))
    for stroke in range(len(starts) - 1):
        along = tangents(points[starts[stroke] : starts[stroke + 1]])
        for k in range(len(along)):
            i = starts[stroke] + k
            for j in range(inked):
                cost = ((points[i, 0] - ink[j, 0]) ** 2 + (points[i, 1] - ink[j, 1]) ** 2) / (2 * radius**2)
                if cost < 9:
                    sine = along[k, 0] * directions[j, 1] - along[k, 1] * directions[j, 0]
                    against = max(-along[k, 0] * directions[j, 0] - along[k, 1] * directions[j, 1], 0.0)
                    affinity[i, j] = math.exp(-cost - ACROSS * sine**2 - backward * against)
    rows, columns, sums = np.ones(count), np.ones(inked), np.empty(inked)
    for _ in range(6):
        sums[:] = SLACK
        for i in range(count):
            total = SLACK
            for j in range(inked):
                total += affinity[i, j] * columns[j]
            rows[i] = masses[i] / total
            for j in range(inked):
                sums[j] += affinity[i, j] * rows[i]
        for j in range(inked):
            columns[j] = count / inked / sums[j]
    targets, matched = np.empty((count, 2)), np.empty(count)
    for i in range(count):
        total, x, y = 1e-9, 1e-9 * points[i, 0], 1e-9 * points[i, 1]
        for j in range(inked):
            share = affinity[i, j] * rows[i] * columns[j]
            total, x, y = total + share, x + share * ink[j, 0], y + share * ink[j, 1]
        targets[i, 0], targets[i, 1], matched[i] = x / total, y / total, total
    return targets, matched
