"""Find the evenly spaced lines that run across a photo of paper, through tilt, perspective and a gentle curl.

Lines that are parallel on paper meet at one point in a photo. That point is the one from which the photo's thin dark
ridges look sharpest. A polynomial then follows the curl, outward from the middle. Lengths are in pixels.
"""

from dataclasses import dataclass, replace
from itertools import product

import cv2
import numpy as np
from numpy.polynomial.polynomial import polyval2d, polyvander2d
from scipy.ndimage import gaussian_filter1d, maximum_filter1d, uniform_filter1d
from scipy.signal import find_peaks

from zihand.numeric import Bitmap, Floats

THICKEST = 7  # a darker band is no rule
FAINT = 0.04  # the share of the light that a rule takes when it counts for half; writing counts for little more
STEEPEST, CONVERGENCE = 0.7, 0.5  # the slope in the middle, and its change over the photo's longer side
VOTERS, STRIPS = 8000, 16
CLOSEST, FEWEST = 9, 5  # pixels between rules, and rules on a page
UNEVEN = 0.13  # the share by which one gap may differ from the one before
FAINTER = 0.9  # every other line is only a guide if nearly all have under this share of their neighbours' strength
CLEAR = 0.2  # by how much a rule's ridge must stand above the paper, for a third of the photo; JPEG's blocks reach 0.1
CURL = 4, 2  # the polynomial's degree along the rules and across them


@dataclass(frozen=True)
class Family:
    """Curves that do not cross, each known by its *level*: about its y in the middle of the photo."""

    ridges: Floats
    slope: float = 0
    convergence: float = 0
    curl: Floats | None = None

    def y(self, x: Floats, level: Floats) -> Floats:
        u, v = self.centred(x, level)
        bend = 0 if self.curl is None else polyval2d(u, v, self.curl)
        return level + (self.slope + self.convergence * v) * u * max(self.ridges.shape) + bend

    def centred(self, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        (height, width), side = self.ridges.shape, max(self.ridges.shape)
        u, v = np.broadcast_arrays((x - width / 2) / side, (y - height / 2) / side)
        return u, v

    def along(self, levels: Floats) -> Floats:
        """The ridges under each curve, at every x."""
        height, width = self.ridges.shape
        knots = self.y(np.linspace(0, width, 33)[None], levels[:, None]).astype(np.float32)
        places = np.linspace(0, 32, width, endpoint=False, dtype=np.float32)
        ys = knots[:, places.astype(int)] + np.diff(knots)[:, places.astype(int)] * (places % 1)
        xs = np.broadcast_to(np.arange(width, dtype=np.float32), ys.shape)
        return cv2.remap(self.ridges, xs, ys.clip(-2, height + 1), cv2.INTER_LINEAR)

    def standing(self, levels: Floats) -> Floats:
        """By how much each curve's ridge stands above the paper beside it, at every x."""
        near = {shift: uniform_filter1d(self.along(levels + shift), 21) for shift in (-5, -1, 0, 1, 5)}
        return (
            np.maximum.reduce([near[-1], near[0], near[1]])
            - np.minimum(near[-5], near[5]) / 2
            - (near[-5] + near[5]) / 4
        )


def ridges_of(grey: Bitmap) -> Floats:
    """From 0 to 1, how surely each pixel is on a thin dark line that runs more or less across."""
    smooth = cv2.GaussianBlur(grey.astype(np.float32), (0, 0), sigmaX=1.5, sigmaY=0.7)
    paper = cv2.morphologyEx(smooth, cv2.MORPH_CLOSE, np.ones((THICKEST, 1), np.uint8))
    dark = (paper - smooth) / (paper + 30)
    return dark / (dark + FAINT)


def rules_in(grey: Bitmap) -> tuple[Family, Floats] | None:
    """The family, and the levels of the top and the bottom of each row. Rows may have gaps between them."""
    family = _straight(ridges_of(grey))
    levels = np.arange(-0.2 * len(grey), 1.2 * len(grey))
    for reach, degree in ((3, 1), (5, 2), (7, 3), (8, 4), (8, 4)):
        family = _curled(family, levels, reach, degree)
    peaks, strengths = _peaks(family.along(levels).mean(1), levels)
    chain = _chain(peaks, strengths)
    if len(chain) < FEWEST:
        return None
    standing = np.sort(family.standing(chain), axis=1)[:, 2 * grey.shape[1] // 3]
    return (family, _rows(chain, peaks, strengths)) if np.median(standing) > CLEAR else None


def _straight(ridges: Floats) -> Family:
    crests = (ridges >= maximum_filter1d(ridges, 5, axis=0)) & (ridges > max(2 * float(np.median(ridges)), 0.1))
    y, x = np.nonzero(crests)
    some = np.random.default_rng(0).permutation(len(x))[:VOTERS]
    (height, width), side = ridges.shape, max(ridges.shape)
    y, x, weights = y[some] - height / 2, x[some] - width / 2, ridges[y[some], x[some]]

    def sharpness(slope: float, convergence: float, strips: int) -> float:
        strip = ((x / width + 0.5) * strips).astype(int)
        middles = ((strip + 0.5) / strips - 0.5) * width
        level = (y - slope * x) * (side + convergence * middles) / (side + convergence * x)
        counts = np.bincount((level / 2 + side).astype(int).clip(0, 2 * side - 1) + 2 * side * strip, weights, 1)
        return float((np.diff(counts) ** 2).sum())

    best = 0.0, 0.0
    grid = product(np.arange(-STEEPEST, STEEPEST, 0.02), np.arange(-CONVERGENCE, CONVERGENCE + 0.01, 0.1))
    for strips, step in ((8, 0.008), (4, 0.003), (2, 0.0)):
        best = max(grid, key=lambda pair: sharpness(pair[0], pair[1], strips))
        grid = product(best[0] + step * np.arange(-3, 4), best[1] + 3 * step * np.arange(-4, 5))
    return Family(ridges, *best)


def _curled(family: Family, levels: Floats, reach: int, degree: int) -> Family:
    """Bent to follow the ridges in the strips within `reach` of the middle."""
    width, used = family.ridges.shape[1], slice(STRIPS // 2 - reach, STRIPS // 2 + reach)
    strips = cv2.resize(family.along(levels), (STRIPS, len(levels)), interpolation=cv2.INTER_AREA)[:, used]
    peaks, _ = _peaks(strips.mean(1), levels)
    if len(peaks) < FEWEST:
        return family
    offsets = np.arange(-3, 4)
    near = strips[((peaks - levels[0]).round().astype(int)[:, None] + offsets).clip(0, len(levels) - 1)]
    near = (near - near.min(1, keepdims=True)) ** 3
    found = (near * offsets[:, None]).sum(1) / (near.sum(1) + 1e-12) + (
        (peaks - levels[0]).round() + levels[0] - peaks
    )[:, None]
    u, v = family.centred(((np.arange(STRIPS)[used] + 0.5) * width / STRIPS)[None], peaks[:, None])
    terms = polyvander2d(u.ravel(), v.ravel(), CURL)
    terms[:, (degree + 1) * (CURL[1] + 1) :] = 0
    sure = weights = np.minimum(near.max(1).ravel() ** (1 / 3), 0.3)
    for _ in range(4):  # writing and print count for less and less
        weighted = terms.T * weights**2
        change = np.linalg.solve(weighted @ terms + 1e-6 * np.eye(len(weighted)), weighted @ found.ravel())
        weights = sure / np.hypot(1, (terms @ change - found.ravel()) / 0.7)
    return replace(family, curl=change.reshape(CURL[0] + 1, -1) + (0 if family.curl is None else family.curl))


def _peaks(profile: Floats, levels: Floats) -> tuple[Floats, Floats]:
    """The levels that may be rules, and how far each stands out."""
    profile = gaussian_filter1d(profile, 0.7)
    at, found = find_peaks(profile, prominence=0.01, wlen=13, distance=4)
    strong = found["prominences"] > 0.2 * np.median(np.sort(found["prominences"])[-2 * FEWEST :]) if len(at) else []
    at = at[strong]
    before, here, after = profile[at - 1], profile[at], profile[at + 1]
    return levels[at] + (after - before) / (2 * (2 * here - before - after) + 1e-12), found["prominences"][strong]


def _chain(peaks: Floats, strengths: Floats) -> Floats:
    """The strongest run of levels whose gaps change only slowly. One that is worn away here and there is put in."""
    best, most = list[float](), 0.0
    worth = strengths - 0.3 * np.median(np.sort(strengths)[-2 * FEWEST :]) if len(peaks) else strengths
    for first in range(len(peaks)):
        for second in range(first + 1, min(first + 9, len(peaks))):
            gap, chain = peaks[second] - peaks[first], [peaks[first], peaks[second]]
            total, missed = worth[first] + worth[second], 0
            while gap >= CLOSEST and missed < 2:
                at = min(int(np.searchsorted(peaks, wanted := chain[-1] + gap)), len(peaks) - 1)
                at -= wanted - peaks[at - 1] < peaks[at] - wanted
                if abs(peaks[at] - wanted) > max(UNEVEN * gap, 1.5):
                    chain, total, missed = [*chain, wanted], total - worth.max() / 2, missed + 1
                    continue
                total += worth[at] - worth.max() * abs(peaks[at] - wanted) / gap * 3
                chain, gap, missed = [*chain, peaks[at]], gap + 0.6 * (peaks[at] - wanted), 0
                if total > most:
                    best, most = chain, total
    return np.array(best)


def _rows(chain: Floats, peaks: Floats, strengths: Floats) -> Floats:
    """作文纸 has a narrow gap between its rows, and 田字格 a fainter line through the middle of each."""
    own = np.interp(chain, peaks, strengths)
    even, odd = np.median(own[::2]), np.median(own[1::2])
    ratios = (own[1::2] / own[:-1:2]) ** (1 if odd < even else -1)
    if np.percentile(ratios, 85) < FAINTER and len(chain) > 2 * FEWEST:
        chain = chain[int(odd > even) :: 2]
    # The outermost lines may be a frame, so the periods at each end are taken from those within.
    inner, gaps = chain[1:-1], np.diff(chain)
    periods = np.concatenate([inner[0] - gaps[1] * np.array([2, 1]), inner, inner[-1] + gaps[-2] * np.array([1, 2])])
    period, share = np.divmod(np.interp(peaks, periods, np.arange(len(periods))), 1)
    shares = np.r_[0.08:0.4:0.01, 0.6:0.93:0.01]
    votes = (np.abs(share - shares[:, None]) < 0.04) * strengths
    if votes.sum(1).max() < 0.45 * max(even, odd) * len(gaps):
        return np.column_stack([chain[:-1], chain[1:]])
    second = votes[at := votes.sum(1).argmax()] > 0
    others = periods[:-1] + np.diff(periods) * np.median(share[second])
    others[period[second].astype(int)] = peaks[second]
    return np.column_stack([periods[1:-1], others[1:]] if shares[at] > 0.5 else [others[:-1], periods[1:-1]])
