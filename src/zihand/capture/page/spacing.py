"""Measure the gaps, sizes and baselines of a page's running text."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np

from zihand.capture.page.cutouts import Cutout
from zihand.capture.page.graph import InkGraph
from zihand.formats.entries import Entry
from zihand.formats.spacing import Spacing, Spread
from zihand.numeric import Floats

FEWEST = 20  # hanzi on a page, and a quarter as many of any one measure: statistics of fewer would tell of single ones
WIDEST, TALLEST = 1.5, 3.0  # sizes from which a gap is a space that was meant, and a leading is a line left blank


def spacing_of(graph: InkGraph, cutouts: Sequence[tuple[Cutout, Entry | None]], is_column: bool) -> Spacing | None:
    """From the cuts that are in use, and their neighbours that are too. None if they are few."""
    boxes = {at: _box(graph, cutout) for at, (cutout, entry) in enumerate(cutouts) if entry and entry.is_sound}
    spots = [cutout.cut.claim.spot for cutout, _ in cutouts]
    hanzi = [at for at in boxes if not cutouts[at][0].cut.claim.is_mark]
    if len(hanzi) < FEWEST:
        return None
    extents = np.array([boxes[at][1] - boxes[at][0] for at in hanzi])
    size = float(np.median(extents.max(1)))
    offsets = {at: (boxes[at].mean(0)[1] - spots[at].centre[1]) / size for at in hanzi}
    pairs = [(a, b) for a, b in pairwise(boxes) if b == a + 1 and spots[a].line is spots[b].line]
    kinds = {at: "hanzi" if at in offsets else _kind(spots[at].char) for at in boxes}

    def gaps(*between: str) -> Spread:
        lengths = ((boxes[b][0, 0] - boxes[a][1, 0]) / size for a, b in pairs if (kinds[a], kinds[b]) == between)
        return _spread(length for length in lengths if length < WIDEST)

    lines = list({id(spots[at].line): spots[at].line for at in hanzi}.values())
    leadings = (float(np.median(below.y - above.y_at(below.x))) / size for above, below in pairwise(lines))
    width, height = map(_spread, (extents / size).T[:: -1 if is_column else 1])
    return Spacing(
        is_column,
        width,
        height,
        gaps("hanzi", "hanzi"),
        gaps("hanzi", "mark"),
        gaps("mark", "hanzi"),
        _spread(offsets.values()),
        _spread(offsets[b] - offsets[a] for a, b in pairs if a in offsets and b in offsets),
        _spread((line.angle_at(float(line.x.mean())) for line in lines), 1),
        _spread((leading for leading in leadings if 0.5 < leading < TALLEST), 1),
    )


def _kind(char: str) -> str:
    return "letter" if char.isalnum() else "mark"


def _box(graph: InkGraph, cutout: Cutout) -> Floats:
    """The corners of its ink."""
    points, radii = graph.points[cutout.cut.nodes], graph.radii[cutout.cut.nodes, None]
    return np.array([(points - radii).min(0), (points + radii).max(0)])


def _spread(values: Iterable[float], fewest: int = FEWEST // 4) -> Spread:
    if len(numbers := np.fromiter(values, float)) < fewest:
        return Spread(0, 0.0, 0.0)
    return Spread(len(numbers), round(float(numbers.mean()), 3), round(float(numbers.std()), 3))
