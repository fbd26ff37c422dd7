"""Whether DenseNet and ResNet differ by more than chance."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.stats import ttest_ind, ttest_rel

from zihand.research.cyclegan.findings import Score

LEVEL = 0.05  # a difference that chance would give less often than this is taken for real


@dataclass(frozen=True)
class Contrast:
    """The generators' means of a measure, `over` "seeds" or "cells". `p` is None if nothing varied."""

    measure: str
    over: str
    count: int
    densenet: float
    resnet: float
    p: float | None

    @property
    def better(self) -> str | None:
        if self.p is None or self.p >= LEVEL:
            return None
        return "densenet" if (self.densenet > self.resnet) == (self.measure == "top5") else "resnet"


def contrasts(grids: Sequence[Score], repeats: Sequence[Score]) -> Iterator[Contrast]:
    """By Welch's t-test over one cell's seeds, and by a paired t-test over the grids' cells, which are in one order."""
    for over, scores in (("seeds", repeats), ("cells", grids)):
        for measure in ("top5", "style_discrepancy"):
            dense, residual = (
                np.array([getattr(score, measure) for score in scores if score.maker == maker], float)
                for maker in ("densenet", "resnet")
            )
            if len(dense) < 2 or np.isnan(dense).any():  # a network that knows none of the characters has no accuracy
                continue
            if over == "seeds":
                p = ttest_ind(dense, residual, equal_var=False).pvalue if np.ptp(dense) or np.ptp(residual) else None
            else:
                p = ttest_rel(dense, residual).pvalue if np.ptp(dense - residual) else None
            means = float(dense.mean()), float(residual.mean())
            yield Contrast(measure, over, len(dense), *means, None if p is None else float(p))
