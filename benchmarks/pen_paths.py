"""Measure a plotter's paths over the commonest hanzi. A WRITER is anything that `zihand write` takes but a font.

python benchmarks/pen_paths.py WRITER... [--count 1000]

It prints the pen-downs of the glyphs' own paths, of the plotter's and of the reference; the hanzi that have more than
their reference; and the share of each path's length that lies over 0.05 em from the other.
"""

import argparse
from heapq import nlargest
from pathlib import Path

import numpy as np
from scipy.spatial.distance import cdist

from zihand.api.learning import learn_inputs
from zihand.characters.reference import reference
from zihand.engines import Look
from zihand.ink.curves import spaced
from zihand.output.pages.pen_strokes import pen_strokes

APART, STEP = 0.05, 0.02  # ems


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("writers", type=Path, nargs="+")
    parser.add_argument("--count", type=int, default=1000)
    args = parser.parse_args()
    chars = nlargest(args.count, reference(), key=reference().frequency)
    print("| Writer | Glyphs | Plotter | Reference | Over | Lost | Added |")
    for writer in args.writers:
        engine = learn_inputs([writer], None, "", Look(0, 0, 1), [], None).engine
        counts, lost, added = [], [], []
        for glyph in map(engine.draw, chars):
            paths = glyph.strokes, pen_strokes(glyph)
            counts.append([*map(len, paths), len(reference()[glyph.char].medians)])
            away = cdist(*(np.concatenate([spaced(line, STEP)[:, :2] for line in path]) for path in paths))
            lost += list(away.min(1) > APART)
            added += list(away.min(0) > APART)
        over = sum(plotted > most for _, plotted, most in counts)
        cells = [*(f"{total:,}" for total in np.sum(counts, 0)), over, f"{np.mean(lost):.2%}", f"{np.mean(added):.2%}"]
        print("", writer.name, *cells, "", sep=" | ")


if __name__ == "__main__":
    main()
