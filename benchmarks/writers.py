"""Measure how well two writers are told from one. A WRITER is a file, folder or archive of labelled hanzi, or a font.

python benchmarks/writers.py gaps WRITER...     # the gap of each pair, and of each one's halves: `APART` lies between
python benchmarks/writers.py rates WRITER...    # how often two lots of random characters are refused
"""

import argparse
import sys
from itertools import combinations
from pathlib import Path

import numpy as np
from PIL import ImageFont

sys.path.insert(0, str(Path(__file__).parents[1] / "scripts"))

from make_example import SIZE, written

import zihand
from zihand.capture.writers import Departures, are_two, gap, style_of
from zihand.formats import fonts

LOTS, DRAWS = (10, 20, 50, 95), 10


def style(path: Path) -> Departures:
    """Of the sheet's characters, if it has most of them."""
    chars = zihand.characters_to_write()
    if path.suffix in fonts.SUFFIXES:
        font = ImageFont.truetype(path, SIZE)
        return style_of(zihand.Sample.from_image(char, np.asarray(written(char, font))) for char in chars)
    samples = list(zihand.read_samples(path))
    asked = [sample for sample in samples if sample.label and sample.label in chars]
    return style_of(asked if len(asked) > 190 else samples)


def lots(whole: Departures, size: int, rng: np.random.Generator) -> tuple[Departures, Departures]:
    """Two that share no sample."""
    rows = rng.permutation(len(whole.strokes))
    first, second = (Departures(*(array[some[:size]] for array in whole)) for some in (rows[::2], rows[1::2]))
    return first, second


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("job", choices=["gaps", "rates"])
    parser.add_argument("writers", type=Path, nargs="+")
    args, rng = parser.parse_args(), np.random.default_rng(0)
    styles = list(map(style, args.writers))
    if args.job == "gaps":
        for path, one in zip(args.writers, styles, strict=True):
            gaps = (gap(*lots(one, 100, rng)) if one is other else gap(one, other) for other in styles)
            print(f"{path.name:24}", *(f"{distance:6.3f}" for distance, _ in gaps))
        return
    for size in LOTS:
        same = [are_two(*lots(one, size, rng)) for one in styles for _ in range(DRAWS)]
        two = [are_two(*(lots(one, size, rng)[0] for one in pair)) for pair in combinations(styles, 2)]
        print(f"{size} hanzi each: {np.mean(two):.1%} of {len(two)} pairs; {np.mean(same):.1%} of {len(same)} alone")
    whole = [are_two(*pair) for pair in combinations(styles, 2)]
    print(f"all of each: {np.mean(whole):.1%} of {len(whole)} pairs")


if __name__ == "__main__":
    main()
