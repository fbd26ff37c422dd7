"""The paper's figures, as SVG. Text stays text, so the browser finds fonts for any database's name."""

import warnings
from collections.abc import Sequence
from io import StringIO

import matplotlib
import numpy as np
from matplotlib.figure import Figure

from zihand.research.census import Statistic
from zihand.research.comparison import Result

STYLE = {"svg.fonttype": "none", "text.parse_math": False, "svg.hashsalt": "zihand", "font.size": 10}


def statistics_plot(statistics: Sequence[Statistic]) -> str:
    """The mean and the variance of one measure, for each database."""
    with matplotlib.rc_context(STYLE):  # type: ignore[arg-type]
        figure = Figure((8, 0.9 + 0.32 * len(statistics)), layout="constrained")
        for axes, moment in zip(figure.subplots(1, 2, sharey=True), ("mean", "variance"), strict=True):
            bars = axes.barh(range(len(statistics)), [getattr(one, moment) for one in statistics], color="#4878a8")
            axes.bar_label(bars, fmt=lambda value: f"{value:,.0f}" if value >= 1000 else f"{value:.4g}", padding=3)
            axes.set_yticks(range(len(statistics)), [one.database for one in statistics])
            axes.set(title=f"{moment.capitalize()} of {statistics[0].measure}", ylim=(len(statistics) - 0.4, -0.6))
            axes.margins(x=0.25)
        return _svg(figure)


def accuracy_plot(results: Sequence[Result]) -> str:
    """Accuracy on one test set against the number of candidates, for each training set."""
    with matplotlib.rc_context(STYLE):  # type: ignore[arg-type]
        figure = Figure((8, 2.8), layout="constrained")
        axes, lines = figure.subplots(), []
        for nudge, result in zip(np.linspace(-0.1, 0.1, len(results)), results, strict=True):
            top, share, low, high = np.array([(a.top, a.share, a.low, a.high) for a in result.score.accuracies]).T
            bars = np.maximum([share - low, high - share], 0)
            lines.append(
                axes.errorbar(top + nudge, 100 * share, 100 * bars, marker="o", markersize=4, capsize=3).lines[0]
            )
        axes.set(xlabel="Candidates", ylabel="Accuracy (%)", xticks=top)
        axes.grid(alpha=0.3)
        names = ["all combined" if len(result.train) > 1 else result.train[0] for result in results]
        figure.legend(lines, names, title="Trained on", loc="outside right upper")
        return _svg(figure)


def _svg(figure: Figure) -> str:
    file = StringIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # only its width is needed here
        figure.savefig(file, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Type", "Format")))
    return "<svg" + file.getvalue().partition("<svg")[2]
