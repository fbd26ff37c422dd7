"""Train on each database and on all together, and test on each (Tables II and III, Figures 4 to 10)."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from zihand.errors import InputError
from zihand.formats.samples import Report
from zihand.formats.text import naturally
from zihand.ink.sample import Sample
from zihand.messages import Message
from zihand.numeric import Ints
from zihand.progress import Progress, tracked
from zihand.recognition.training import Corpus, gather, train
from zihand.recognition.views import View, views_of
from zihand.research.accuracy import TestScore, score
from zihand.research.census import SUBSETS, Census, Statistic

TEST_SHARE = 22 / 122  # of the writers, as in the paper
FEWEST_WRITERS = 5  # a database with fewer is used for testing only


@dataclass(frozen=True)
class Database:
    """`writers` and `samples` are counts by subset."""

    name: str
    writers: dict[str, int]
    samples: dict[str, int]
    training_writers: tuple[str, ...]
    test_writers: tuple[str, ...]


@dataclass(frozen=True)
class Result:
    """One cell of the matrix. `train` has several names for databases combined."""

    view: View
    train: tuple[str, ...]
    test: str
    document: bool
    score: TestScore


@dataclass(frozen=True)
class Comparison:
    databases: tuple[Database, ...]
    statistics: tuple[Statistic, ...]
    results: tuple[Result, ...]


def compare_samples(
    sources: Mapping[str, Iterable[Sample]],
    test_writers: int | None,
    report: Report,
    progress: Progress | None,
) -> Comparison:
    """Read each database once, keeping its features, and work out the whole matrix under each view."""
    databases, statistics, corpora = [], [], {}
    for name, samples in sources.items():
        census = Census(name)
        corpora[name] = gather(
            tracked(census.counted(samples), Message("stage-reading", name=name), None, progress), views_of, report
        )
        if not corpora[name]:
            raise InputError(Message("database-empty", name=name))
        databases.append(_database(name, census, test_writers))
        statistics += census.statistics()

    results = []
    for view in View:
        seen = [(database, corpora[database.name][view]) for database in databases if view in corpora[database.name]]
        training = {d.name: (corpus, rows) for d, corpus in seen if len(rows := _rows(corpus, d.training_writers))}
        trainings = [(name,) for name in training] + [tuple(training)] * (len(training) > 1)
        for names in tracked(trainings, Message("stage-comparing", view=view), len(trainings), progress):
            model = train([training[name] for name in names])
            for database, corpus in seen:
                tests = {False: _rows(corpus, database.test_writers), True: _document_rows(corpus, database)}
                scores = {document: score(model, corpus, rows) for document, rows in tests.items()}
                results += [Result(view, names, database.name, key, one) for key, one in scores.items() if one]
    return Comparison(tuple(databases), tuple(statistics), tuple(results))


def _database(name: str, census: Census, test_writers: int | None) -> Database:
    """Split by writer: the last ones, in order of name, are for testing."""
    isolated = {writer for subset, writers in census.writers.items() if subset != "Document" for writer in writers}
    writers = sorted(isolated, key=naturally)
    kept = len(writers) - (test_writers or round(TEST_SHARE * len(writers)))
    kept = max(kept, 0) if len(writers) >= FEWEST_WRITERS else 0
    counts = {subset: len(census.writers[subset]) for subset in SUBSETS}
    return Database(name, counts, {s: census.samples[s] for s in SUBSETS}, tuple(writers[:kept]), tuple(writers[kept:]))


def _rows(corpus: Corpus, writers: Sequence[str]) -> Ints:
    """The writers' isolated characters."""
    wanted = set(writers)
    return np.flatnonzero(np.array([writer in wanted for writer in corpus.writers]) & ~np.array(corpus.documents))


def _document_rows(corpus: Corpus, database: Database) -> Ints:
    """The running text of all but the training writers."""
    trained = set(database.training_writers)
    return np.array([r for r in np.flatnonzero(corpus.documents) if corpus.writers[r] not in trained], int)
