"""How much room a character takes in running text, where people space by the ink and not by squares."""

import math
from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from zihand.characters.charsets import is_hanzi
from zihand.formats.spacing import Spacing, Spread

STOPS, OPENING, CLOSING = "，。、．；：？！", "（《〈「『【〔“‘", "）》〉」』】〕”’"
SIZE = 0.8  # ems across an ordinary hanzi's ink, which is the unit of a `Spacing`
OWN = 0.8  # the share of its room that goes by its own ink. The rest is the same for all, lest 卜 hug its neighbour.
NARROWEST = 0.4  # ems that a hanzi takes
CLOSEST, WIDEST = 0.04, 0.45  # gaps. A page's may be less, but only where its writer saw the strokes pass each other.
OWN_SIZES = 0.13  # the deviation of a hanzi's height that comes from which one it is


class Rhythm(NamedTuple):
    """A hand's running text, in ems: the gaps between ink, and the deviations from one hanzi to the next."""

    gap: float = 0.15
    before_stop: float = 0.1
    after_stop: float = 0.32
    size: float = 0.025  # as a share
    baseline: float = 0.014

    @classmethod
    def of(cls, spacings: Collection[Spacing], in_columns: bool = False) -> Rhythm:
        """From the writer's pages that run that way. What they do not show is left as it is by default."""
        pages, usual = [page for page in spacings if page.in_columns == in_columns], cls()

        def pooled(name: str) -> Spread | None:
            spreads = np.array([getattr(page, name) for page in pages if getattr(page, name).samples > 0])
            return Spread(*np.average(spreads, 0, spreads[:, 0]).tolist()) if len(spreads) else None

        gap, before, after = [
            min(max(SIZE * spread.mean, CLOSEST), WIDEST) if (spread := pooled(name)) else default
            for name, default in zip(("gap", "before_mark", "after_mark"), usual, strict=False)
        ]
        height, step = pooled("width" if in_columns else "height"), pooled("step")
        size = math.sqrt(max(min(abs(height.deviation), 1) ** 2 - OWN_SIZES**2, 0)) if height else 0
        baseline = SIZE * step.deviation / 2 if step else 0  # a step has two offsets, and each is half the shape's own
        return cls(gap, before, after, min(max(size, usual.size), 0.06), min(max(baseline, usual.baseline), 0.045))

    def room(self, char: str, low: float, high: float) -> tuple[float, float] | None:
        """Where a full-width character's room starts and stops, if its ink does at `low` and `high`.

        None for one that keeps its square.
        """
        if is_hanzi(char):
            half = max(OWN * (high - low) + (1 - OWN) * SIZE + self.gap, high - low + CLOSEST, NARROWEST) / 2
            return (low + high) / 2 - half, (low + high) / 2 + half
        near, far = self.before_stop - self.gap / 2, self.after_stop - self.gap / 2
        if char in STOPS:
            return low - max(near, 0), high + max(far, 0)
        if char in OPENING + CLOSING:
            return low - self.gap / (1 if char in OPENING else 4), high + self.gap / (4 if char in OPENING else 1)
        return None
