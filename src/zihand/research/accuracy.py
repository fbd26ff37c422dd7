"""Scoring a model on held-out samples: top-k accuracy, its confidence interval, and the commonest confusions."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
from scipy.stats import binomtest

from zihand.numeric import Ints, Mask
from zihand.parallel import parallel_map
from zihand.recognition.model import Model
from zihand.recognition.training import Corpus

TOPS = (1, 5, 10)
CONFUSIONS = 10
RESAMPLINGS = 2000
BOOTSTRAP_WRITERS = 5  # with fewer, resampling writers says nothing


@dataclass(frozen=True)
class Accuracy:
    """The share of samples whose label is among the first `top` candidates, with its 95% interval."""

    top: int
    share: float
    low: float
    high: float


@dataclass(frozen=True)
class TestScore:
    """`interval` is "writers" for a bootstrap over writers, or "samples" for Wilson's, which takes them as given."""

    classes: int
    samples: int
    writers: int
    accuracies: tuple[Accuracy, ...]
    interval: str
    confusions: tuple[tuple[str, str, int], ...]  # what was written, what was read, and how often


def score(model: Model, corpus: Corpus, rows: Ints) -> TestScore | None:
    """Test on the classes that the model and the rows have in common; None if there are not two."""
    index = {label: number for number, label in enumerate(model.labels)}
    truths = np.array([index.get(corpus.labels[row], -1) for row in rows], int)
    rows, truths = rows[truths >= 0], truths[truths >= 0]
    allowed = np.bincount(truths, minlength=len(index)) > 0
    if allowed.sum() < 2 or corpus.features.shape[1] != len(model.mqdf.projection):
        return None

    choice = model.mqdf.among(allowed)

    def rank(block: Ints) -> Ints:
        return model.mqdf.rank(model.mqdf.project(corpus.features[block]), max(TOPS), choice)[0]

    candidates = np.concatenate(list(parallel_map(rank, np.array_split(rows, len(rows) // 1024 + 1), 1)))
    names, writers = np.unique([corpus.writers[row] for row in rows], return_inverse=True)
    by_writers = len(names) >= BOOTSTRAP_WRITERS
    hits = candidates == truths[:, None]
    accuracies = tuple(_accuracy(top, hits[:, :top].any(1), writers if by_writers else None) for top in TOPS)
    wrong = Counter(zip(truths[~hits[:, 0]].tolist(), candidates[~hits[:, 0], 0].tolist(), strict=True))
    confusions = tuple((model.labels[a], model.labels[b], count) for (a, b), count in wrong.most_common(CONFUSIONS))
    return TestScore(
        int(allowed.sum()), len(rows), len(names), accuracies, "writers" if by_writers else "samples", confusions
    )


def _accuracy(top: int, hits: Mask, writers: Ints | None) -> Accuracy:
    if writers is None:
        low, high = binomtest(int(hits.sum()), len(hits)).proportion_ci(method="wilson")
    else:  # one person's samples stand or fall together, so it is writers that are drawn again
        right, written = np.bincount(writers, hits), np.bincount(writers)
        draws = np.random.default_rng(0).integers(len(written), size=(RESAMPLINGS, len(written)))
        low, high = np.percentile(right[draws].sum(1) / written[draws].sum(1), [2.5, 97.5])
    return Accuracy(top, float(hits.mean()), float(low), float(high))
