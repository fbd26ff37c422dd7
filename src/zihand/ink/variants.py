"""The same glyph as the same hand might write it a moment later."""

from dataclasses import replace

import numpy as np

from zihand.ink.curves import box
from zihand.ink.glyph import UNBROKEN, Glyph
from zihand.numeric import runs_of, starts_of

STRETCH = 0.03  # of the whole, as a share
WARP, WAVES, RIPPLE = 0.011, 4, 5.0  # ems of each of a few smooth waves, and their radians to an em


def glyph_rng(seed: int, char: str, variant: int) -> np.random.Generator:
    """A glyph's own random numbers, so that it is the same whatever else is drawn, and in whatever order."""
    return np.random.default_rng([seed % 2**64, ord(char), variant])


def as_variant(glyph: Glyph, variant: int, rng: np.random.Generator, originals: int = 1) -> Glyph:
    """A character's variant of that number. The first `originals` are as they were drawn, and later ones are bent."""
    is_bent = variant >= originals and glyph.contours and glyph.char not in UNBROKEN
    return replace(_bent(glyph, rng) if is_bent else glyph, variant=variant) if variant else glyph


def _bent(glyph: Glyph, rng: np.random.Generator) -> Glyph:
    """Bent by one smooth map, which keeps every contact and crossing, and no larger than it was."""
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
