"""Take the printed lines out of ruled and squared paper, and leave the strokes that cross them."""

import cv2
import numpy as np
from scipy.ndimage import median_filter, uniform_filter1d

from zihand.numeric import Floats

FAINT = 0.25  # of the ink's darkness; lighter lines do no harm
RUN = 110  # a line runs straight for at least the page's side over this
LONG = 0.22  # and in all for this share of the page's side
SLENDER = 70  # a rule is this many times as long as it is thick, and no stroke is
FEWEST = 3  # rules in one direction


def without_rules(darkness: Floats, level: float) -> Floats:
    """`level` is the ink's darkness. The page should be about square on: rules may run up to ten degrees off."""
    return np.ascontiguousarray(
        _without_horizontals(np.ascontiguousarray(_without_horizontals(darkness, level).T), level).T
    )


def _without_horizontals(darkness: Floats, level: float) -> Floats:
    side, marked = max(darkness.shape), (darkness > FAINT * level).view(np.uint8)
    run = np.ones((1, side // RUN | 1), np.uint8)
    runs = cv2.morphologyEx(cv2.dilate(marked, np.ones((3, 1), np.uint8)), cv2.MORPH_OPEN, run)
    _, lines, stats, _ = cv2.connectedComponentsWithStats(cv2.morphologyEx(runs, cv2.MORPH_CLOSE, run))
    rules = []
    for line in np.flatnonzero(stats[1:, cv2.CC_STAT_WIDTH] > LONG * side) + 1:
        x, y, width, height, _ = stats[line]
        pixels = lines[y : y + height, x : x + width] == line
        thickness = pixels.sum(0)
        usual = np.percentile(thickness, 30)
        if width > SLENDER * (usual - 2):
            # Where a stroke lies along the rule or near it, the rule's course is taken from either side.
            bare = np.flatnonzero(thickness <= usual + 1)
            middle = np.interp(np.arange(width), bare, (np.arange(height) @ pixels)[bare] / thickness[bare])
            course = uniform_filter1d(median_filter(middle, side // 40 | 1, mode="nearest"), side // 60, mode="nearest")
            rules.append((x, y + course, int(usual // 2) + 2))
    for rule in rules if len(rules) >= FEWEST else []:
        _subtract(darkness, *rule, level)
    return darkness


def _subtract(darkness: Floats, left: int, course: Floats, reach: int, level: float) -> None:
    """Take away the rule's own profile. Where ink lies on both sides of it, a stroke crosses, and is kept whole."""
    columns = np.arange(left, left + len(course))
    rows = np.clip(np.rint(course).astype(int) + np.arange(-reach - 1, reach + 2)[:, None], 0, len(darkness) - 1)
    strip = darkness[rows, columns]
    usual = float(np.median(strip.max(0)))
    if usual < 0.6 * level:  # ink shows on top of a light rule
        rest = np.clip((strip - 1.15 * usual) / (0.25 * level), 0, 1) * strip
    else:
        rest = np.zeros_like(strip)
    # Ink beside the rule is ink too: in a column much darker than a bare one, all beyond the rule's core stays.
    core = np.median(strip, axis=1) > 0.5 * usual
    heavy = strip.sum(0) > np.median(strip.sum(0)) + 0.6 * level
    rest = np.maximum(rest, strip * (heavy & ~core[:, None]))
    above, below = strip[np.argmax(core) - 2], strip[min(len(core) - np.argmax(core[::-1]) + 1, len(core) - 1)]
    depth = np.linspace(-0.5, 0.5, len(strip))[:, None] * len(strip)
    for slope in np.linspace(-1, 1, 5):
        at = np.arange(len(course)) - slope * depth
        half = slope * (core.sum() + 3) / 2
        ends = (np.interp(at + sign * half, np.arange(len(course)), edge) for sign, edge in ((-1, above), (1, below)))
        rest = np.maximum(rest, np.minimum(strip, np.minimum(*ends)))
    darkness[rows[1:-1], columns] = rest[1:-1]
