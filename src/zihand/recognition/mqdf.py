"""The modified quadratic discriminant function (Kimura et al., 1987), behind a k-means coarse classifier.

Each class is a Gaussian in the LDA space that keeps its own variances along its few principal axes, and shares one
variance along all the rest. A sample is compared with the nearest groups of classes, then with their means, and only
then, for the nearest few, with their Gaussians.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from zihand.numeric import Floats, Ints, Mask, compiled_loosely
from zihand.parallel import parallel_map
from zihand.recognition.lda import discriminants

DIMENSIONS, AXES = 160, 50
POOLED = 100.0  # samples' worth of trust in the pooled variance, against a class's own
NEIGHBOURS, BORROWED = 10, 150.0  # look-alikes vary alike, so the nearest classes lend this many samples' worth
MINOR = 0.75  # the variance along the other axes, as a share of the pooled one
AXIS_UNIT = 127  # axes are kept as bytes, which makes models small and scoring quick
SEARCHED = 0.5  # the share of classes whose means are compared with a sample
SHORTLIST = 70  # classes that go on to the MQDF
BLOCK = 64  # classes handled at once in training


class ClassSubset(NamedTuple):
    """Classes in order of group, where each group starts among them, and their means."""

    classes: Ints
    starts: Ints
    means: Floats


@dataclass(frozen=True, eq=False)
class Mqdf:
    """Classes are numbered from 0. All but `projection` lie in the LDA space, where the pooled variance is 1."""

    projection: Floats  # (features, dimensions)
    means: Floats  # (classes, dimensions)
    axes: Ints  # (classes, axes, dimensions), unit vectors times AXIS_UNIT
    variances: Floats  # (classes, axes), as multiples of `minor`
    minor: float
    centres: Floats  # (groups, dimensions), from k-means over the means
    groups: Ints  # (classes,)

    def rank(self, points: Floats, top: int, among: ClassSubset | None = None) -> tuple[Ints, Floats]:
        """For each point, the likeliest classes and their log likelihoods, best first."""
        candidates = self.shortlist(points, max(top, SHORTLIST), among)
        return best_of(candidates, self.score(points, candidates), top)

    def shortlist(
        self, points: Floats, count: int, among: ClassSubset | None = None, searched: float = SEARCHED
    ) -> Ints:
        """For each point, the classes with the nearest means, among that share of them whose groups are nearest."""
        among, nearest = among or self._all, _distances(points, self.centres).argsort(1)
        return _shortlist(points, nearest, *among, min(count, len(among.classes)), searched)

    def among(self, allowed: Mask) -> ClassSubset:
        """Some of the classes, ready for `rank`."""
        classes = np.flatnonzero(allowed)[np.argsort(self.groups[allowed], kind="stable")]
        starts = np.searchsorted(self.groups[classes], np.arange(len(self.centres) + 1))
        return ClassSubset(classes, starts, self.means[classes])

    def project(self, features: Floats) -> Floats:
        """Rows of features as points of the LDA space."""
        return _project(np.ascontiguousarray(features, np.float32), self._discriminants)

    @cached_property
    def _all(self) -> ClassSubset:
        return self.among(np.ones(len(self.groups), bool))

    @cached_property
    def _discriminants(self) -> Floats:
        return self.projection.T.copy()

    def likelihood(self, point: Floats, of: int) -> float:
        """The `score` of one point, given as a row, under one class."""
        return float(self.score(point, np.array([[of]]))[0, 0])

    def score(self, points: Floats, classes: Ints) -> Floats:
        """The log likelihood, but for a constant, of each point under each of its row of classes."""
        return _score(points, classes, self.means, self.axes, self.variances, self.minor)


def best_of(classes: Ints, scores: Floats, top: int) -> tuple[Ints, Floats]:
    """The highest scores of each row and their classes, best first."""
    best = np.arange(len(classes))[:, None], (-scores).argsort(1, kind="stable")[:, :top]
    return classes[best], scores[best]


def train_mqdf(classes: Sequence[Floats], ridge: float, dimensions: int = DIMENSIONS, axes: int = AXES) -> Mqdf:
    """Fit to each class's rows of features. They are asked for a block at a time, and twice."""
    from scipy.cluster.vq import kmeans2  # slow to load

    blocks = [range(start, min(start + BLOCK, len(classes))) for start in range(0, len(classes), BLOCK)]

    def centred(block: Iterable[int]) -> tuple[list[Floats], list[Floats]]:
        rows = [classes[index].astype(np.float32) for index in block]
        means = [own.mean(0) for own in rows]
        return means, [own - mean for own, mean in zip(rows, means, strict=True)]

    def scatter(block: range) -> tuple[list[Floats], Floats, list[int]]:
        means, deviations = centred(block)
        rows = np.concatenate(deviations)
        return means, rows.T @ rows, [len(own) - 1 for own in deviations]

    means: list[Floats] = []
    freedoms: list[int] = []
    within = np.zeros(1)
    for block_means, block_scatter, block_freedoms in parallel_map(scatter, blocks, 1):
        means, within, freedoms = means + block_means, within + block_scatter, freedoms + block_freedoms
    projection = discriminants(np.array(means), within / max(sum(freedoms), 1), sum(freedoms), dimensions, ridge)
    axes = min(axes, projection.shape[1])
    projected = np.array(means) @ projection
    lengths = (projected**2).sum(1)

    def roots_of(block: range) -> list[Floats]:
        """For each class, at most a square of rows that have the scatter of all its own."""
        deviations = (rows @ projection for rows in centred(block)[1])
        return [np.asarray(np.linalg.qr(rows, "r")) if len(rows) > rows.shape[1] else rows for rows in deviations]

    roots = [root for block in parallel_map(roots_of, blocks, 1) for root in block]

    def principal(index: int) -> tuple[Ints, Floats]:
        near = np.argsort(lengths - 2 * projected @ projected[index])[1 : NEIGHBOURS + 1].tolist()
        weight = BORROWED / max(sum(freedoms[other] for other in near), BORROWED)
        rows = np.concatenate([roots[index], *(roots[other] * math.sqrt(weight) for other in near)])
        return _principal_axes(rows, freedoms[index] + weight * sum(freedoms[other] for other in near), axes)

    vectors, variances = zip(*parallel_map(principal, range(len(roots))), strict=True)
    count = 1 + len(projected) // 16 if len(projected) > 500 else 1  # few classes need no coarse step
    centres, groups = kmeans2(projected, projected[:: len(projected) // count][:count], minit="matrix", missing="warn")
    return Mqdf(projection, projected, np.array(vectors), np.array(variances), MINOR, centres, groups.astype(np.int64))


def _principal_axes(deviations: Floats, freedom: float, count: int) -> tuple[Ints, Floats]:
    """A class's leading axes and their variances, shrunk toward the pooled one. Axes that it lacks are zero."""
    samples, dimensions = deviations.shape
    if samples < dimensions:  # the smaller of the two Gram matrices has the same eigenvalues
        values, vectors = np.linalg.eigh(deviations @ deviations.T)
        vectors = deviations.T @ vectors / np.sqrt(np.maximum(values, 1e-6))
    else:
        values, vectors = np.linalg.eigh(deviations.T @ deviations)
    kept = min(count, int((values > 1e-3).sum()))
    axes, variances = np.zeros((count, dimensions), np.int8), np.ones(count, np.float32)
    axes[:kept] = np.rint(vectors.T[::-1][:kept] * AXIS_UNIT)
    variances[:kept] = np.maximum((values[::-1][:kept] + POOLED) / (freedom + POOLED) / MINOR, 1)
    return axes, variances


@compiled_loosely
def _project(features: Floats, discriminants: Floats) -> Floats:
    """A matrix product without BLAS, whose threads would fight ours and whose sums depend on the size of the batch."""
    out = np.empty((len(features), len(discriminants)), np.float32)
    for row in range(len(features)):
        for d in range(len(discriminants)):
            total = np.float32(0)
            for f in range(features.shape[1]):
                total += features[row, f] * discriminants[d, f]
            out[row, d] = total
    return out


@compiled_loosely
def _distances(points: Floats, others: Floats) -> Floats:
    """Squared, from each to each."""
    out = np.empty((len(points), len(others)), np.float32)
    for p in range(len(points)):
        for i in range(len(others)):
            total = np.float32(0)
            for d in range(points.shape[1]):
                total += (points[p, d] - others[i, d]) * (points[p, d] - others[i, d])
            out[p, i] = total
    return out


@compiled_loosely
def _shortlist(
    points: Floats, groups: Ints, classes: Ints, starts: Ints, means: Floats, count: int, share: float
) -> Ints:
    """The `count` classes with the nearest means, from the first of each point's row of `groups`."""
    out, nearest = np.zeros((len(points), count), np.int64), np.empty(count, np.float32)
    enough = min(max(share * len(classes), 8 * count), len(classes))
    for p in range(len(points)):
        searched = 0
        nearest[:] = 1e38
        for group in groups[p]:
            distances = _distances(points[p : p + 1], means[starts[group] : starts[group + 1]])
            for i in range(distances.shape[1]):
                distance, slot = distances[0, i], count - 1
                if distance < nearest[slot]:
                    while slot and distance < nearest[slot - 1]:
                        nearest[slot], out[p, slot], slot = nearest[slot - 1], out[p, slot - 1], slot - 1
                    nearest[slot], out[p, slot] = distance, classes[starts[group] + i]
            searched += distances.shape[1]
            if searched >= enough:
                break
    return out


@compiled_loosely
def _score(points: Floats, classes: Ints, means: Floats, axes: Ints, variances: Floats, minor: float) -> Floats:
    out, offset = np.empty(classes.shape), np.empty(points.shape[1], np.float32)
    for p in range(len(points)):
        for slot in range(classes.shape[1]):
            c, squared, volume = classes[p, slot], np.float32(0), 1.0
            for d in range(len(offset)):
                offset[d] = points[p, d] - means[c, d]
                squared += offset[d] * offset[d]
            distance = float(squared)
            for a in range(axes.shape[1]):
                along = np.float32(0)
                for d in range(len(offset)):
                    along += offset[d] * np.float32(axes[c, a, d])
                distance -= (1 - 1 / variances[c, a]) * (along / AXIS_UNIT) ** 2
                volume *= variances[c, a]
            out[p, slot] = -(distance / minor + math.log(volume)) / 2
    return out
