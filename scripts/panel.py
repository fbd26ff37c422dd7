"""Writers to measure on: open handwriting fonts, or any that are given."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from reference.packages import CACHE, unpacked

import zihand
from zihand.characters.charsets import Charset, characters
from zihand.formats import fonts
from zihand.ink.sample import Frame, Sample

OPEN_FONTS = "long-cang", "zhi-mang-xing", "ma-shan-zheng", "liu-jian-mao-cao"  # under the OFL, from @fontsource
EM, CELL = 112, 144  # pixels


class Writer(NamedTuple):
    """`given` are of the characters that a sheet asks for, and `held_out` of other common ones, the same for all."""

    name: str
    given: list[Sample]
    held_out: list[Sample]


def panel(paths: Sequence[Path], given: int, held_out: int, seed: int) -> list[Writer]:
    """Each path is a font, or one person's labelled samples. With none, npm fetches the open fonts."""
    paths = paths or [
        unpacked("npm", f"@fontsource/{name}@5.3.0", CACHE) / f"package/files/{name}-chinese-simplified-400-normal.woff"
        for name in OPEN_FONTS
    ]
    hands, asked = [_hand(path) for path in paths], zihand.characters_to_write(given)
    others = np.random.default_rng(seed).permutation(list(characters(Charset.GB2312_1))).tolist()
    tests = [char for char in others if char not in asked and all(has(char) for has, _ in hands)][:held_out]
    if not tests:
        raise SystemExit("the writers have no common hanzi in common, besides those that a sheet asks for")
    return [
        Writer(
            path.stem.removesuffix("-chinese-simplified-400-normal"), [*map(of, filter(has, asked))], [*map(of, tests)]
        )
        for path, (has, of) in zip(paths, hands, strict=True)
    ]


def as_sample(font: fonts.Font, char: str) -> Sample:
    image = np.pad(255 - font.picture(char, EM), 8, constant_values=255)
    return Sample(char, image, Frame.around(image.shape[1] / 2, image.shape[0] / 2, CELL))


def _hand(path: Path) -> tuple[Callable[[str], bool], Callable[[str], Sample]]:
    """Whether the writer has a character, and their sample of it."""
    if path.suffix.lower() in fonts.SUFFIXES:
        font = fonts.Font(path.read_bytes(), path.name)
        return font.maps, lambda char: as_sample(font, char)
    samples = {sample.label: sample for sample in zihand.read_samples(path)}
    return samples.__contains__, samples.__getitem__
