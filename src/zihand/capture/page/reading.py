"""Read a free page: its lines first, and then the characters on them."""

from collections import Counter
from dataclasses import dataclass, replace

import cv2
import numpy as np

from zihand.capture.page.cutouts import Cutout, cutout_of
from zihand.capture.page.graph import InkGraph
from zihand.capture.page.labelling import NOT_IN_TEXT, entries_of
from zihand.capture.page.parting import cuts_of
from zihand.capture.page.printed import printed_among
from zihand.capture.page.soundness import risks_of
from zihand.capture.page.spacing import spacing_of
from zihand.capture.page.text import Text
from zihand.characters.charsets import is_hanzi
from zihand.formats.entries import Entry
from zihand.formats.page_record import Located, Outcome, PageRecord
from zihand.messages import Message
from zihand.parallel import parallel_map


@dataclass(frozen=True)
class PageReading:
    """`cutouts` are the handwritten characters in reading order, each with its entry, or None if it is of no use."""

    text: Text
    cutouts: list[tuple[Cutout, Entry | None]]
    printed: list[Cutout]

    @property
    def entries(self) -> list[Entry]:
        return [entry for _, entry in self.cutouts if entry]

    @property
    def failure(self) -> Message | None:
        """Why it gave nothing that can be used, and what to do about it."""
        doubts = Counter(entry.doubt for entry in self.entries)
        if doubts[None]:
            return None
        if len(self.printed) > len(self.entries):
            return Message("page-printed")
        if 2 * doubts[NOT_IN_TEXT] > doubts.total():
            return Message("page-not-transcript")
        return Message("page-unsure", count=doubts.total()) if doubts else Message("page-empty")

    def record(self, source: str) -> PageRecord:
        """A line that gave nothing, and on which little was read, is some clutter and is left out."""
        lines = {id(one.cut.claim.spot.line) for one, entry in self.cutouts if entry or one.cut.claim.spot.is_firm}
        found = [self._located(one, one.cut.claim.char, "printed") for one in self.printed]
        for cutout, entry in self.cutouts:
            if entry:
                found.append(self._located(cutout, entry.char, "aside" if entry.doubt else "taken"))
            elif id(cutout.cut.claim.spot.line) in lines:
                found.append(self._located(cutout, cutout.cut.claim.char, "missed"))
        picture = np.rot90(np.rint(255 * self.text.facing.page.light).astype(np.uint8), -self.text.facing.is_column)
        return PageRecord(source, picture, len(lines), tuple(found))

    def _located(self, cutout: Cutout, char: str, outcome: Outcome) -> Located:
        page = self.text.facing.page
        size = np.maximum(np.rint(np.divide(cutout.mask.shape[::-1], page.zoom)), 1).astype(int).tolist()
        mask = cv2.resize(255 * cutout.mask.view(np.uint8), size, interpolation=cv2.INTER_AREA) > 60
        left, top = np.rint(cutout.corner / page.zoom).astype(int).tolist()
        if self.text.facing.is_column:
            left, top, mask = len(page.cover) - top - len(mask), left, np.rot90(mask, -1)
        return Located(char, outcome, left, top, mask)


def read_page(text: Text, source: str, has_transcript: bool) -> PageReading:
    """Cut out the characters of a text, and label them."""
    page, is_column = text.facing.page, text.facing.is_column
    graph = InkGraph(page.fine, page.zoom)
    cuts = cuts_of(graph, text.spots, is_column)
    is_printed = printed_among(page, graph, cuts)
    hanzi = [cut for cut, typed in zip(cuts, is_printed, strict=True) if is_hanzi(cut.claim.char) and not typed]
    sizes = [float(np.ptp(graph.points[cut.nodes], axis=0).max()) for cut in hanzi if len(cut.nodes)]
    usual = float(np.percentile(sizes or [cuts[0].claim.size], 60)) + 2 * float(np.median(graph.radii))

    written, printed = list[Cutout](), list[Cutout]()
    judged = zip(cuts, risks_of(graph, cuts).tolist(), strict=True)
    cutouts = parallel_map(lambda one: cutout_of(page, graph, *one, is_column, usual), judged)
    for cutout, typed in zip(cutouts, is_printed, strict=True):
        if cutout:
            sample = replace(cutout.sample, source=source, document=True)
            (printed if typed else written).append(cutout._replace(sample=sample))
    labelled = list(zip(written, entries_of(graph, written, has_transcript), strict=True))
    spacing = spacing_of(graph, labelled, is_column)
    return PageReading(text, [(one, entry and replace(entry, spacing=spacing)) for one, entry in labelled], printed)
