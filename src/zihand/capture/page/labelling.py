"""Label what was cut from a page: from its transcript, or else by recognition, where that is sure.

The line's reading has the sense of the sentence on its side, but sees past a poor cut, and may mend a slip of the pen.
So each cut is also read alone.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from zihand.capture.check import CROSSED_OUT, doubts, evidence_of, margin
from zihand.capture.cross_outs import LEAST, READ_THROUGH, is_crossed_out
from zihand.capture.guessing import UNSURE, are_rare, is_simple, likeliest, priors_among
from zihand.capture.page.cutouts import Cutout
from zihand.capture.page.graph import InkGraph
from zihand.capture.page.marks import ALIKE, has_shape, in_context
from zihand.capture.page.soundness import sound_strokes
from zihand.capture.page.spots import FIRM, Spot
from zihand.characters.charsets import is_hanzi
from zihand.characters.shapes import plain_strokes
from zihand.characters.symbols import symbols
from zihand.formats.entries import PARTLY_UNCLEAR, Basis, Entry
from zihand.messages import Message
from zihand.numeric import Floats
from zihand.parallel import parallel_map
from zihand.recognition import ocr
from zihand.recognition.evidence import Evidence

UNCLEAR = Message("edges-unclear")
CLIPPED = Message("clipped")
NOT_IN_TEXT = Message("not-in-transcript")
RISK = 0.3  # the chance of being badly cut from which a character is set aside
CERTAIN, PLAIN = 0.99, 3.0  # a line's reading so sure, with the MQDF's margin below this, needs no more evidence
IN_PROSE, IN_LIST = (0.42, 1.0), (1.0, 0.3)  # the weights of a cut read alone and in its line, which a list misleads
SURE = 3.3  # the lead from which a cut is taken under a label that the line's reading shares
SURE_ALONE = 5.0  # and under another, or where the line's reading passed it over
FEW_STROKES, SIMPLER = 5, 3.0  # of a character that a lost stroke turns into another; and that one's lead
BORNE_OUT, READ_OTHERWISE = 7.0, 1.5  # the margin allowed to a stated label, where the line's reading agrees; or not
IN_DOUBT, READ_AS_OTHER = 0.05, 0.002  # the chance of that label in the line, below which it is each of those


def entries_of(graph: InkGraph, cutouts: Sequence[Cutout], has_text: bool) -> list[Entry | None]:
    """For each cut, in the order of the text. None for ink that is nothing of use."""
    evidences, spots = list(evidence_of(one.sample for one in cutouts)), [one.cut.claim.spot for one in cutouts]
    read = [spot.read for spot in spots if is_hanzi(spot.read)]
    priors, is_list = priors_among(read), are_rare(read)

    def beside(at: int, step: int) -> str:
        return spots[at + step].char if 0 <= at + step < len(spots) and spots[at + step].line is spots[at].line else ""

    def entry(at: int) -> Entry | None:
        evidence, spot, cutout = evidences[at], spots[at], cutouts[at]
        if not isinstance(evidence, Evidence):
            return None
        if cutout.cut.claim.is_mark:
            char = spot.stated or (in_context(spot.read, beside(at, -1), beside(at, 1)) if spot.is_firm else "")
            return _mark(cutout, evidence, char) if char and has_text == bool(spot.stated) else None
        char, doubt = (
            (spot.stated, _checked(evidence, spot)) if spot.stated else _guessed(evidence, spot, priors, is_list)
        )
        if not is_hanzi(char) or (doubt and not spot.stated and (has_text or not is_hanzi(spot.read))):
            return None
        if not spot.stated and is_simple(char) and _is_among_letters(spot, spots):
            doubt = UNSURE
        if (spot.stated or not doubt) and _is_crossed_out(graph, cutout, evidence, char):
            doubt = CROSSED_OUT
        doubt = doubt or (NOT_IN_TEXT if has_text and not spot.stated else _flaw(cutout))
        sound = sound_strokes(graph, cutout.cut) if doubt == UNCLEAR and char == spot.char else ()
        doubt = doubt or (UNCLEAR if _lacks_a_stroke(evidence, char) else None)
        basis, doubt = Basis.STATED if spot.stated else Basis.GUESSED, PARTLY_UNCLEAR if sound else doubt
        return Entry(replace(evidence.sample, label=char), doubt, basis, sound_strokes=sound)

    entries = list(parallel_map(entry, range(len(cutouts))))
    lines = _written_lines(spots, entries)
    return [one if id(spot.line) in lines else None for spot, one in zip(spots, entries, strict=True)]


def _is_among_letters(spot: Spot, spots: Sequence[Spot]) -> bool:
    """Whether its line is mostly letters and signs, among which & is read as 又, and ^ as 人."""
    line = [is_hanzi(one.char) for one in spots if one.line is spot.line and one.char]
    return 3 * sum(line) < len(line)


def _flaw(cutout: Cutout) -> Message | None:
    return CLIPPED if cutout.is_clipped else UNCLEAR if cutout.risk > RISK else None


def _mark(cutout: Cutout, evidence: Evidence, char: str) -> Entry | None:
    """A page has many commas, so one that is in any doubt is passed over in silence."""
    if char not in symbols() and char != cutout.cut.claim.spot.read:  # nothing else can vouch for its shape
        return None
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


def _guessed(evidence: Evidence, spot: Spot, priors: Floats, is_list: bool) -> tuple[str, Message | None]:
    is_certain = spot.is_firm and spot.chance > CERTAIN and not is_list
    if is_certain and margin(evidence, spot.read, careful=False)[0] < PLAIN:
        return spot.read, None
    in_line = {}
    if spot.read:
        logs = np.log(spot.chances + 1e-6).mean(0)
        in_line = {ocr.alphabet()[column]: float(logs[column]) for column in np.argpartition(-logs, 20)[:20]}
    char, lead = likeliest(evidence, priors, in_line, IN_LIST if is_list or not spot.read else IN_PROSE)
    return char, None if lead > (SURE if char == spot.read or is_list else SURE_ALONE) else UNSURE


def _is_crossed_out(graph: InkGraph, cutout: Cutout, evidence: Evidence, char: str) -> bool:
    """Ink in which no lines meet is not, though 一 may look like a line through something."""
    least = READ_THROUGH if cutout.cut.claim.spot.is_firm else LEAST
    has_crossing = graph.degrees[cutout.cut.nodes].max() > 2
    return bool(has_crossing and evidence.ink and is_crossed_out(evidence.ink, char, least))


def _lacks_a_stroke(evidence: Evidence, char: str) -> bool:
    """Whether it reads alone as a simpler character. In its line, 三 is still 三 if a stroke went with a rule."""
    if len(plain_strokes(char)) > FEW_STROKES or margin(evidence, char, careful=False)[0] < 0:
        return False
    lead, rival = margin(evidence, char, careful=True)
    return lead > SIMPLER and is_hanzi(rival) and len(plain_strokes(rival)) < len(plain_strokes(char))


def _written_lines(spots: Sequence[Spot], entries: Sequence[Entry | None]) -> set[int]:
    """Those that surely are writing. A rule's end is read as 一, a hole as 口 and dirt as a comma."""
    lines, words = set[int](), defaultdict[int, set[str]](set)
    for spot, entry in zip(spots, entries, strict=True):
        if spot.stated or (entry and entry.doubt != UNSURE and not is_simple(entry.char)):
            lines.add(id(spot.line))
        elif entry and entry.is_sound and entry.char.isalnum() and entry.char not in ALIKE + "一口":
            words[id(spot.line)].add(entry.char)
    return lines | {line for line, chars in words.items() if len(chars) > 1}
