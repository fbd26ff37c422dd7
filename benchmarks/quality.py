"""How good a font is: each writer gives the characters of a sheet, and others that they wrote are held out.

python benchmarks/quality.py [WRITER...] [--given 200] [--tests 200] [--seed 0] [--neatness 0] [-o quality.png]

A WRITER is a font, or a file or folder of one person's labelled samples. By default they are four open fonts.

legibility: how often PP-OCR reads a glyph alone, at top-1 and top-5, with the writer's own in brackets.
likeness: how often a glyph departs from the panel's mean most as its own writer does, and not as another. It compares
    direction features of the centre lines, so the pen plays no part. Chance is one over the number of writers.
weight: the glyphs' ink over the writer's.
"""

import argparse
import sys
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

sys.path.insert(0, str(Path(__file__).parents[1] / "scripts"))

from typing import Any

from panel import Writer, as_sample, panel

from zihand.api.learning import learn_inputs
from zihand.engines import Look
from zihand.formats.fonts import Font
from zihand.ink.glyph import draw_all
from zihand.ink.sample import Sample
from zihand.ink.square import as_bytes, squared
from zihand.ink.thinning import thinned
from zihand.numeric import Bitmap, Floats
from zihand.output.font_file import truetype
from zihand.recognition.features import IMAGE, offline_features
from zihand.research.metrics import Network, read_squares
from zihand.research.networks import OcrReader

SHOWN = 16


def generated(writer: Writer, look: Look) -> list[Sample]:
    """The held-out characters, through a font file."""
    engine, *_ = learn_inputs([*writer.given], None, "", look, [], None)
    chars = [sample.label or "" for sample in writer.held_out]
    font = Font(truetype(draw_all(engine, [(char, 0) for char in (*chars, "，")]), "quality", False))
    return [as_sample(font, char) for char in chars]


def squares(samples: list[Sample], side: int = IMAGE) -> Bitmap:
    return np.array([as_bytes(squared(sample, side)) for sample in samples])


def legibility(network: Network, samples: list[Sample]) -> list[float]:
    reading = read_squares(network, squares(samples, network.side), [sample.label for sample in samples])
    return [reading.accuracy(top) or 0 for top in (1, 5)]


def likeness(made: Bitmap, real: Bitmap) -> Floats:
    """For each writer. Both have the shape (writers, characters, side, side)."""

    def features(square: Bitmap) -> Floats:
        lines = cv2.dilate(thinned(square > 127).view(np.uint8), np.ones((2, 2), np.uint8))
        return offline_features(lines - 0.5)

    ours, theirs = (np.array([list(map(features, writer)) for writer in some]) for some in (made, real))
    ours, theirs = ours - theirs.mean(0), theirs - theirs.mean(0)
    cosines = np.einsum("acf,bcf->acb", ours, theirs) / (np.linalg.norm(theirs, axis=2).T + 1e-9)
    return (cosines.argmax(2) == np.arange(len(real))[:, None]).mean(1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("writers", nargs="*", type=Path)
    for name, default in {"given": 200, "tests": 200, "seed": 0, "neatness": 0.0}.items():
        parser.add_argument(f"--{name}", type=type(default), default=default)
    parser.add_argument("-o", "--output", type=Path, default=Path("quality.png"))
    options, network = parser.parse_args(), OcrReader()
    writers = panel(options.writers, options.given, options.tests, options.seed)
    fonts = [generated(writer, Look(options.seed, options.neatness)) for writer in writers]
    made, real = np.array(list(map(squares, fonts))), np.array([squares(writer.held_out) for writer in writers])
    alike = likeness(made, real) if len(writers) > 1 else [np.nan]
    rows: list[Any] = [
        [*legibility(network, font), *legibility(network, writer.held_out), share, ours.mean() / theirs.mean()]
        for writer, font, share, ours, theirs in zip(writers, fonts, alike, made, real, strict=True)
    ]
    print("| Writer | Top-1 | Top-5 | Likeness | Weight |\n| --- | --- | --- | --- | --- |")
    for name, row in zip([*(writer.name for writer in writers), "mean"], [*rows, np.mean(rows, 0)], strict=True):
        print(
            "| {} | {:.3f} ({:.3f}) | {:.3f} ({:.3f}) | {:.3f} | {:.3f} |".format(
                name, *np.take(row, [0, 2, 1, 3, 4, 5])
            )
        )
    strips = [np.hstack(list(some[:SHOWN])) for pair in zip(real, made, strict=True) for some in pair]
    Image.fromarray(255 - np.vstack(strips)).save(options.output)
    print(f"{options.output} has each writer's own characters above the generated ones.")


if __name__ == "__main__":
    main()
