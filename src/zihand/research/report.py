"""A comparison as files: one HTML page to read, and CSV and JSON to work with."""

import csv
import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from io import StringIO

from zihand.research.accuracy import TOPS
from zihand.research.census import MEASURES, SUBSETS
from zihand.research.comparison import FEWEST_WRITERS, Comparison
from zihand.research.pages import rendered
from zihand.research.plots import accuracy_plot, statistics_plot

NAMES = "index.html", "report.json", "writers.csv", "statistics.csv", "accuracy.csv", "confusions.csv"


def report_files(comparison: Comparison) -> dict[str, bytes]:
    """The contents of each file, by its name in `NAMES`."""
    constants = {"SUBSETS": SUBSETS, "MEASURES": MEASURES, "TOPS": TOPS, "FEWEST_WRITERS": FEWEST_WRITERS}
    plots = {"accuracy_plot": accuracy_plot, "statistics_plot": statistics_plot}
    cells = [
        ({"view": r.view.value, "train": " + ".join(r.train), "test": r.test, "document": r.document}, r.score)
        for r in comparison.results
    ]
    return {
        "index.html": rendered("report.html", vars(comparison) | constants | plots),
        "report.json": json.dumps(asdict(comparison), ensure_ascii=False, indent=1).encode(),
        "writers.csv": _csv([{"database": d.name} | d.writers for d in comparison.databases]),
        "statistics.csv": _csv([asdict(statistic) for statistic in comparison.statistics]),
        "accuracy.csv": _csv(
            [
                cell | {key: getattr(score, key) for key in ("classes", "samples", "writers", "interval")} | asdict(one)
                for cell, score in cells
                for one in score.accuracies
            ]
        ),
        "confusions.csv": _csv(
            [
                cell | {"written": written, "read": read, "count": count}
                for cell, score in cells
                for written, read, count in score.confusions
            ]
        ),
    }


def _csv(rows: Sequence[Mapping[str, object]]) -> bytes:
    """With a byte-order mark, without which Excel garbles hanzi."""
    file = StringIO()
    csv.writer(file).writerows([*(list(row) for row in rows[:1]), *(map(_as_text, row.values()) for row in rows)])
    return file.getvalue().encode("utf-8-sig")


def _as_text(cell: object) -> object:
    """Keep a spreadsheet from running a name or a label as a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(("=", "+", "-", "@", "\t", "\r")) else cell
