"""Label what was cut from a page: from its transcript, or else by recognition, where that is sure.

The line's reading has the sense of the sentence on its side, but sees past a poor cut, and may mend a slip of the pen.
So each cut is also read alone.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from zihand.capture.check import CROSSED_OUT, doubts, evidence_of, margin
from zihand.capture.cross_outs import is_crossed_out
from zihand.capture.guessing import UNSURE, is_simple, likeliest, priors_among
from zihand.capture.page.cutouts import Cutout
from zihand.capture.page.graph import InkGraph
from zihand.capture.page.marks import has_shape, in_context
from zihand.capture.page.soundness import sound_strokes
from zihand.capture.page.spots import FIRM, Spot
from zihand.characters.charsets import is_hanzi
from zihand.formats.entries import PARTLY_UNCLEAR, Basis, Entry
from zihand.messages import Message
from zihand.numeric import Floats
from zihand.parallel import parallel_map
from zihand.recognition import ocr
from zihand.recognition.evidence import Evidence

UNCLEAR = Message("edges-unclear")
CLIPPED = Message("clipped")
NOT_IN_TEXT = Message("not-in-transcript")
RISK = 0.35  # the chance of being badly cut from which a character is set aside
PLAIN = 1.0  # the MQDF's margin below which it bears out such a reading, and PP-OCR need not see the cut
SURE = 4.5  # the sureness from which a cut is taken under a label that the line's reading shares
SURE_ALONE = 6.5  # and under another, or where the line's reading passed it over
BORNE_OUT, READ_OTHERWISE = 7.0, 1.5  # the margin allowed to a stated label, where the line's reading agrees; or not
IN_DOUBT, READ_AS_OTHER = 0.05, 0.002  # the chance of that label in the line, below which it is each of those


def entries_of(graph: InkGraph, cutouts: Sequence[Cutout], has_text: bool) -> list[Entry | None]:
    """For each cut, in the order of the text. None for ink that is nothing of use."""
    evidences, spots = list(evidence_of(one.sample for one in cutouts)), [one.cut.claim.spot for one in cutouts]
    priors = priors_among([spot.read for spot in spots if spot.chance > FIRM])

    def beside(at: int, step: int) -> str:
        return spots[at + step].char if 0 <= at + step < len(spots) and spots[at + step].line is spots[at].line else ""

    def entry(at: int) -> Entry | None:
        evidence, spot, cutout = evidences[at], spots[at], cutouts[at]
        if not isinstance(evidence, Evidence):
            return None
        if cutout.cut.claim.is_mark:
            char = spot.stated or (in_context(spot.read, beside(at, -1), beside(at, 1)) if spot.is_firm else "")
            return _mark(cutout, evidence, char) if char and has_text == bool(spot.stated) else None
        char, doubt = (spot.stated, _checked(evidence, spot)) if spot.stated else _guessed(evidence, spot, priors)
        if not is_hanzi(char) or (doubt and not spot.stated and (has_text or not is_hanzi(spot.read))):
            return None
        if (spot.stated or not doubt) and evidence.ink and is_crossed_out(evidence.ink, char):
            doubt = CROSSED_OUT
        doubt = doubt or (NOT_IN_TEXT if has_text and not spot.stated else _flaw(cutout))
        sound = sound_strokes(graph, cutout.cut) if doubt == UNCLEAR and char == spot.char else ()
        basis, doubt = Basis.STATED if spot.stated else Basis.GUESSED, PARTLY_UNCLEAR if sound else doubt
        return Entry(replace(evidence.sample, label=char), doubt, basis, sound_strokes=sound)

    entries = list(parallel_map(entry, range(len(cutouts))))
    # A rule's end is read as 一, a hole as 口 and dirt as a comma, so these count only on a line that has more.
    sound = (one and not is_simple(one.char) and one.doubt != UNSURE for one in entries)
    lines = {id(spot.line) for spot, is_sound in zip(spots, sound, strict=True) if is_sound or spot.stated}
    return [one if id(spot.line) in lines else None for spot, one in zip(spots, entries, strict=True)]


def _flaw(cutout: Cutout) -> Message | None:
    return CLIPPED if cutout.is_clipped else UNCLEAR if cutout.risk > RISK else None


def _mark(cutout: Cutout, evidence: Evidence, char: str) -> Entry | None:
    """A page has many commas, so one that is in any doubt is passed over in silence."""
    if _flaw(cutout) or not has_shape(cutout, char) or doubts([evidence], [char]) != [None]:
        return None
    return Entry(
        replace(evidence.sample, label=char), basis=Basis.STATED if cutout.cut.claim.spot.stated else Basis.GUESSED
    )


def _checked(evidence: Evidence, spot: Spot) -> Message | None:
    """Why a stated label is in doubt, or None."""
    chance = spot.chances[:, ocr.columns_of([spot.stated])[0]].mean() if spot.read else IN_DOUBT / 2
    if chance > FIRM and margin(evidence, spot.stated, careful=False)[0] < PLAIN:
        return None
    lead, rival = margin(evidence, spot.stated, careful=True)
    if chance < READ_AS_OTHER and spot.is_firm and rival == spot.read and lead > -READ_OTHERWISE:
        return Message("looks-like", rival=rival)
    if chance < IN_DOUBT:
        return doubts([evidence], [spot.stated])[0]
    return Message("looks-like", rival=rival) if lead > BORNE_OUT else None


def _guessed(evidence: Evidence, spot: Spot, priors: Floats) -> tuple[str, Message | None]:
    if spot.is_firm and spot.chance > 0.99 and margin(evidence, spot.read, careful=False)[0] < -PLAIN:
        return spot.read, None
    in_line = {}
    if spot.read:
        logs = np.log(spot.chances + 1e-6).mean(0)
        in_line = {ocr.alphabet()[column]: float(logs[column]) for column in np.argpartition(-logs, 20)[:20]}
    char, sureness = likeliest(evidence, priors, in_line)
    return char, None if sureness > (SURE if char == spot.read else SURE_ALONE) else UNSURE
