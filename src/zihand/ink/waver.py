"""The same glyph as the same hand might write it a moment later."""

from dataclasses import replace

import numpy as np

from zihand.ink.curves import box
from zihand.ink.glyph import Glyph
from zihand.numeric import runs_of, starts_of

STRETCH = 0.03  # of the whole, as a share
WARP, WAVES, RIPPLE = 0.011, 4, 5.0  # ems of each of a few smooth waves, and their radians to an em


def wavered(glyph: Glyph, rng: np.random.Generator) -> Glyph:
    """Bent by one smooth map, which keeps every contact and crossing, and no larger than it was."""
    if not glyph.contours:
        return glyph
    centre, size = box(np.concatenate(glyph.contours))
    linear, phases = np.eye(2) + rng.normal(0, STRETCH, (2, 2)), rng.uniform(0, 2 * np.pi, 2 * WAVES)
    waves = rng.normal(0, RIPPLE, (2, 2 * WAVES))

    lines = [*glyph.contours, *glyph.strokes]
    points, outlined = np.concatenate(lines), sum(map(len, glyph.contours))
    ripples = WARP * np.sin(points[:, :2] @ waves + phases).reshape(-1, 2, WAVES).sum(2)
    bent = (points[:, :2] - centre) @ linear + ripples
    middle, grown = box(bent[:outlined])
    points[:, :2] = (bent - middle) * min(1.0, ((size + 0.02) / grown).min()) + centre
    lines, count = runs_of(points, starts_of(list(map(len, lines)))), len(glyph.contours)
    return replace(glyph, contours=tuple(lines[:count]), strokes=tuple(lines[count:]))
