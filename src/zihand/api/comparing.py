"""Comparing handwriting databases."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from threadpoolctl import threadpool_limits

from zihand.api.inputs import Inputs, listed, read_samples
from zihand.api.outputs import Outputs
from zihand.errors import InputError
from zihand.extras import require
from zihand.files import PathName
from zihand.formats.samples import Skipped
from zihand.messages import Message
from zihand.progress import Progress
from zihand.research.comparison import Comparison, compare_samples


@dataclass(frozen=True)
class ComparisonReport:
    """What `compare` wrote and found."""

    page: Path
    comparison: Comparison
    skipped: tuple[Skipped, ...]


def compare(
    databases: Mapping[str, Inputs],
    output: PathName,
    *,
    test_writers: int | None = None,
    progress: Progress | None = None,
) -> ComparisonReport:
    """Describe each named database, and test a recognizer trained on each, and on all, against each.

    output: a folder, for `index.html`, `report.json` and CSV files.
    test_writers: how many of each database's writers, the last by name, are kept for testing; by default 22 in 122.

    Raises `InputError` for a damaged file, or a database with nothing usable.
    """
    require("research", Message("job-comparing"))
    from zihand.research.report import NAMES, report_files

    folder = Path(output)
    outputs = Outputs(None, (folder / name for name in NAMES))
    if not databases or (test_writers is not None and test_writers < 1):
        raise InputError(Message("comparison-empty"))
    skipped: list[Skipped] = []
    sources = {name: read_samples(outputs.sparing(listed(one)), skipped.append) for name, one in databases.items()}
    with threadpool_limits(1):
        comparison = compare_samples(sources, test_writers, skipped.append, progress)
    outputs.write({folder / name: data for name, data in report_files(comparison).items()})
    return ComparisonReport(folder / "index.html", comparison, tuple(skipped))
