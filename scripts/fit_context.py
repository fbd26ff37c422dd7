"""Fit the weights of a stroke's context, `MEASURES` in src/zihand/engines/parts/context.py, and print them.

python scripts/fit_context.py [WRITER...] [--rounds 2]

Writers are as for benchmarks/quality.py. Each weight in turn is raised or lowered, from its present value, while that
lessens the distance between where the layout expects the strokes of held-out characters and where they were written.
"""

import argparse
from pathlib import Path

import numpy as np
from panel import panel

from zihand.characters.forms import forms_of
from zihand.engines.parts import context
from zihand.engines.parts.analysis import exemplars_of
from zihand.engines.parts.layout import Layout
from zihand.fitting.fit import Fit
from zihand.ink.sample import Sample

STEP = 1.5  # the factor by which a weight changes in the first round; each later one takes its root


def fits_of(samples: list[Sample]) -> list[Fit]:
    return [exemplar.fit for exemplar in exemplars_of(samples) if exemplar and exemplar.fit]


def error(weights: dict[str, float], writers: list[tuple[list[Fit], list[Fit]]]) -> float:
    """The mean miss of an anchor, in ems."""
    context.WEIGHTS[:] = np.repeat(list(weights.values()), [columns for _, columns in context.MEASURES.values()])
    misses = [
        np.add(*Layout(given).expect(forms_of([fit.char for fit in held]))) - np.vstack([fit.anchors for fit in held])
        for given, held in writers
    ]
    return float(np.linalg.norm(np.concatenate(misses), axis=2).mean())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("writers", nargs="*", type=Path)
    parser.add_argument("--rounds", type=int, default=2)
    options = parser.parse_args()
    writers = [(fits_of(one.given), fits_of(one.held_out)) for one in panel(options.writers, 200, 100, 0)]
    weights = {name: weight for name, (weight, _) in context.MEASURES.items()}
    first = least = error(weights, writers)
    for step in STEP ** (0.5 ** np.arange(options.rounds)):
        for name in context.MEASURES:
            for trial in (weights | {name: weights[name] * factor} for factor in (step, 1 / step)):
                if (missed := error(trial, writers)) < least:
                    weights, least = trial, missed
                    break
    for name, weight in weights.items():
        print(f"{weight:.3f}  {name}")
    print(f"The mean miss went from {first:.5f} to {least:.5f} em.")


if __name__ == "__main__":
    main()
