"""From a stream of samples to a model, keeping nothing of them but their features."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from zihand.errors import InputError
from zihand.formats.samples import Report, Skipped
from zihand.ink.sample import Sample
from zihand.ink.traces import Trace, Traces
from zihand.ink.variation import Variation, vary
from zihand.messages import Message
from zihand.numeric import Floats, Ints
from zihand.parallel import batched, parallel_map
from zihand.recognition.model import KINDS, Model
from zihand.recognition.mqdf import train_mqdf
from zihand.recognition.views import PEN_UP, View, extract, own_view, trace_features

BATCH = 1024  # samples whose features are worked out together
RIDGE = {View.ONLINE: 0.4, View.OFFLINE: 0.25, View.FEATURES: 0.25}  # see `discriminants`
ENOUGH = 30  # samples of a class from which its variation can be learnt; traces are varied to make up the number


class Corpus:
    """The features of labelled samples under one view, two bytes each."""

    def __init__(self, view: View) -> None:
        self.view = view
        self.labels: list[str] = []
        self.writers: list[str] = []
        self.documents: list[bool] = []
        self._rows = np.empty((0, 0), np.float16)
        self._traces: dict[int, Trace] = {}  # by row, and only while their class is scarce
        self._scarce: dict[str, list[int] | None] = {}

    def add(self, sample: Sample, row: Floats) -> None:
        assert sample.label
        count = len(self.labels)
        if count and len(row) != self._rows.shape[1]:
            raise InputError(Message("feature-count", source=sample.source, count=len(row), others=self._rows.shape[1]))
        if count == len(self._rows):  # in place, so that growing never needs room for two copies
            self._rows.resize((count + 16 * BATCH, len(row)), refcheck=False)
        self._rows[count] = row
        self.labels.append(sample.label)
        self.writers.append(sample.writer)
        self.documents.append(sample.document)
        if isinstance(sample.ink, tuple) and (kept := self._scarce.setdefault(sample.label, [])) is not None:
            kept.append(count)
            self._traces[count] = tuple(stroke.copy() for stroke in sample.ink)  # a view would keep its whole file
            if len(kept) == ENOUGH:
                self._scarce[sample.label] = None
                for index in kept:
                    del self._traces[index]

    @property
    def features(self) -> Floats:
        return self._rows[: len(self.labels)]

    def traces(self, rows: Iterable[int]) -> list[Trace]:
        """Those of the rows' traces that were kept."""
        return [self._traces[row] for row in rows if row in self._traces]


def gather(
    samples: Iterable[Sample], views_of: Callable[[Sample], Iterable[View]], report: Report
) -> dict[View, Corpus]:
    """A corpus for each view that `views_of` gives for any sample. Unlabelled and blank ones are reported."""

    def features(batch: list[Sample]) -> list[tuple[View, Sample, Floats | InputError]]:
        found: list[tuple[View, Sample, Floats | InputError]]
        found = [(own_view(sample), sample, InputError(Message("no-label"))) for sample in batch if not sample.label]
        for view in View:
            seen = [sample for sample in batch if sample.label and view in views_of(sample)]
            found += zip([view] * len(seen), seen, extract(seen, view), strict=True)
        return found

    corpora = {view: Corpus(view) for view in View}
    for batch in parallel_map(features, batched(samples, BATCH), 1):
        problems = {sample: row.message for _, sample, row in batch if isinstance(row, InputError)}
        for sample, cause in problems.items():
            report(Skipped(sample.source, cause))
        for view, sample, row in batch:
            if not isinstance(row, InputError):
                corpora[view].add(sample, row)
    return {view: corpus for view, corpus in corpora.items() if corpus.labels}


class _Classes(Sequence[Floats]):
    """Each class's rows, copied out of the corpora only when asked for."""

    def __init__(self, chosen: Sequence[tuple[Corpus, Ints]]) -> None:
        self._members: dict[str, list[tuple[Corpus, list[int]]]] = defaultdict(list)
        for corpus, rows in chosen:
            by_label = defaultdict(list)
            for row in rows.tolist():
                by_label[corpus.labels[row]].append(row)
            for label, own in by_label.items():
                self._members[label].append((corpus, own))
        self.labels, self.view = tuple(sorted(self._members)), chosen[0][0].view

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, index: int) -> Floats:  # type: ignore[override]
        members = self._members[self.labels[index]]
        blocks = [corpus.features[rows] for corpus, rows in members]
        lacking = ENOUGH - sum(map(len, blocks))
        if lacking > 0 and (seeds := [trace for corpus, rows in members for trace in corpus.traces(rows)]):
            traces, picks = Traces.pack(seeds), np.arange(lacking) % len(seeds)
            parts = np.zeros(len(traces.strokes) - 1, np.int64)
            blocks.append(
                trace_features(vary(traces, parts, picks, Variation(), np.random.default_rng(index)), self.view)
            )
        return np.concatenate(blocks)


def train(chosen: Sequence[tuple[Corpus, Ints]]) -> Model:
    """A model from the given rows of corpora that share a view."""
    if len({corpus.features.shape[1] for corpus, _ in chosen}) > 1:
        raise InputError(Message("features-differ", kind=KINDS[View.FEATURES]))
    classes = _Classes(chosen)
    return Model(classes.labels, classes.view, PEN_UP, train_mqdf(classes, RIDGE[classes.view]))
