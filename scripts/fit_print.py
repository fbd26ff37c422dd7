"""Fit the weights by which print is told from handwriting. Needs npm; takes a few minutes.

python scripts/fit_print.py [--cache FOLDER]

The photos are made up. Their print is set in Noto Sans, Noto Serif and LXGW WenKai, and their writing comes from
handwriting fonts and from the reference strokes with natural variation. All the fonts are under the OFL. Run it after
`build_ink_network.py` and `fit_cuts.py`, whose results it uses.
"""

import argparse
import string
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

import numpy as np
from fit_cuts import fit_logistic, hands, save
from ink_network.glyphs import TYPES, font_of
from mockup import paper
from mockup.camera import Shot, photograph
from mockup.running import laid_out, made_up_text
from numpy.random import Generator
from PIL import Image
from reference.packages import CACHE

from zihand.capture.page.graph import InkGraph
from zihand.capture.page.parting import cuts_of
from zihand.capture.page.printed import PRINT_SIGNS, print_signs
from zihand.capture.page.text import text_of
from zihand.characters.charsets import Charset, characters
from zihand.numeric import Floats

KAI = [("lxgw-wenkai", "latin", weight) for weight in (300, 500, 700)]  # this subset has the hanzi too
SIZE, ACROSS, LINES = 8, 14, 4  # millimetres across a character; characters in a line; and lines
WIDTH, HEIGHT = (ACROSS + 4) * SIZE, (2 * LINES + 3) * SIZE


def typed_pages(cache: Path, rng: Generator) -> Iterator[Floats]:
    for face in (*TYPES, *KAI, *KAI):
        page, font = np.full((HEIGHT * paper.SCALE, WIDTH * paper.SCALE, 3), 245, np.float32), font_of(*face, cache)
        for line in range(LINES):
            text = made_up_text(characters(Charset.GB2312_1), ACROSS, rng)[:ACROSS]
            text += _letters(5, rng)
            paper.typed(page, text, font, (SIZE, (1 + 2 * line) * SIZE), SIZE * rng.uniform(0.7, 1))
        yield page


def written_pages(cache: Path, rng: Generator) -> Iterator[Floats]:
    for covers in hands(cache, rng):
        text = made_up_text("".join(covers), ACROSS * LINES, rng) + _letters(ACROSS, rng)
        ink = laid_out(text, covers, rng, SIZE * paper.SCALE, ACROSS, 0.12, 1.7)[0]
        yield 245 - ink[..., None] * np.subtract(245, paper.PENS[str(rng.choice(list(paper.PENS)))], dtype=np.float32)


def _letters(count: int, rng: Generator) -> str:
    return "".join(rng.choice(list(string.ascii_letters + string.digits), count))


def signs_on(page: Floats, rng: Generator) -> Floats:
    shot = Shot(
        int(rng.choice([600, 900, 1400])), rng.uniform(0, 10), rng.normal(0, 3), quality=int(rng.uniform(55, 95))
    )
    text = text_of(np.asarray(Image.open(BytesIO(photograph(page, rng, shot)))))
    assert text
    graph = InkGraph(text.facing.page.fine, text.facing.page.zoom)
    return print_signs(text.facing.page, graph, cuts_of(graph, text.spots, text.facing.is_column))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cache", type=Path, default=CACHE, help="where downloads are kept")
    cache, rng = parser.parse_args().cache, np.random.default_rng(0)
    written, typed = (
        np.concatenate([signs_on(page, rng) for page in pages(cache, rng)]) for pages in (written_pages, typed_pages)
    )
    signs = np.concatenate([written, typed])
    save(print=fit_logistic(signs, np.arange(len(signs)) >= len(written), PRINT_SIGNS, len(PRINT_SIGNS)))


if __name__ == "__main__":
    main()
