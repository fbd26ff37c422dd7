"""Read a free page: lines first, and then the characters on them."""

from dataclasses import dataclass, replace
from itertools import chain

import cv2
import numpy as np

from zihand.capture.page.cutouts import Cutout, cutout_of
from zihand.capture.page.facing import Facing, facings_of
from zihand.capture.page.graph import InkGraph
from zihand.capture.page.ink import page_of
from zihand.capture.page.labelling import entries_of
from zihand.capture.page.parting import cuts_of
from zihand.capture.page.perspective import square_on
from zihand.capture.page.printed import printed_among
from zihand.capture.page.soundness import risks_of
from zihand.capture.page.spots import Spot, spots_of
from zihand.capture.page.survey import survey
from zihand.capture.page.transcript import stated
from zihand.characters.charsets import is_hanzi
from zihand.formats.entries import Entry
from zihand.numeric import Bitmap
from zihand.parallel import parallel_map

MATCHED = 0.7  # the share of a grid that must agree with its transcript, or it is read the other way too


@dataclass(frozen=True)
class PageReading:
    """`cutouts` are the handwritten characters in reading order, each with its entry, or None if it is of no use."""

    facing: Facing
    spots: list[Spot]
    cutouts: list[tuple[Cutout, Entry | None]]
    printed: list[Cutout]

    @property
    def entries(self) -> list[Entry]:
        return [entry for _, entry in self.cutouts if entry]


def read_lines(photo: Bitmap, transcript: str = "") -> tuple[Facing, list[Spot]] | None:
    """How a grey or RGB photo faces, and what its lines say. None if it has no text."""
    photo = cv2.cvtColor(photo, cv2.COLOR_GRAY2RGB) if photo.ndim == 2 else photo
    photo = square_on(photo, cv2.cvtColor(photo, cv2.COLOR_RGB2GRAY))
    if not (glance := survey(photo)):
        return None
    readings = []
    for facing in facings_of(page_of(photo, glance)):
        spots = _spots(facing)
        spots = stated(spots, transcript) if transcript and spots else spots
        readings.append((sum(spot.stated == spot.read != "" for spot in spots), facing, spots))
        if readings[-1][0] >= MATCHED * min(len(spots), len(transcript)):
            break
    _, facing, spots = max(readings, key=lambda reading: reading[0])
    return (facing, spots) if spots else None


def read_page(photo: Bitmap, transcript: str, source: str) -> PageReading | None:
    """None if it has no text. `transcript` may be empty."""
    if not (lines := read_lines(photo, transcript)):
        return None
    facing, spots = lines
    page, graph = facing.page, InkGraph(facing.page.fine, facing.page.zoom)
    cuts = cuts_of(graph, spots, facing.is_column)
    sizes = [
        np.ptp(graph.points[cut.nodes], axis=0).max() for cut in cuts if len(cut.nodes) and is_hanzi(cut.claim.char)
    ]
    usual = float(np.percentile(sizes or [spots[0].line.height], 60)) + 2 * float(np.median(graph.radii))
    written, printed = list[Cutout](), list[Cutout]()
    judged = zip(cuts, risks_of(graph, cuts).tolist(), strict=True)
    cutouts = parallel_map(lambda one: cutout_of(page, graph, *one, facing.is_column, usual), judged)
    for cutout, is_printed in zip(cutouts, printed_among(page, graph, cuts), strict=True):
        if cutout:
            sample = replace(cutout.sample, source=source, document=True)
            (printed if is_printed else written).append(cutout._replace(sample=sample))
    return PageReading(facing, spots, list(zip(written, entries_of(written, bool(transcript)), strict=True)), printed)


def _spots(facing: Facing) -> list[Spot]:
    return list(chain(*parallel_map(lambda line: spots_of(facing.page, line, facing.is_column), facing.lines, 1)))
