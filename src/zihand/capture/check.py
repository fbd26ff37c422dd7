"""Is a sample what its label says? A wrong character in a font, without a word said, is the worst that can happen.

A label is doubted when another character has much more evidence. How much more depends on the hand: where the MQDF
reads few of the samples, they are cursive or blurred, and the right label too often trails.
"""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from zihand.capture.cross_outs import LEAST, cross_out_odds, least_among
from zihand.characters.charsets import is_hanzi
from zihand.characters.reference import reference
from zihand.characters.shapes import plain_strokes
from zihand.characters.symbols import plain_form
from zihand.errors import InputError
from zihand.formats.entries import CROSSED_OUT as CROSSED_OUT
from zihand.ink.clean import clean_ink
from zihand.ink.curves import box
from zihand.ink.field import march
from zihand.ink.sample import Sample
from zihand.messages import Message
from zihand.parallel import parallel_map
from zihand.recognition.evidence import Evidence
from zihand.recognition.fusion import margin_to_rival

CLEAR = -1.5  # the margin below which the MQDF's word is enough
LEGIBLE, MARGINS = (0.3, 0.7), (6.5, 4.0)  # the margin allowed, by the share of samples that the MQDF reads
FEW = 5  # samples' worth of belief that a hand is legible
SYMBOL = 8.0  # the margin allowed to what is not a hanzi: people write letters in ways that the models never saw
UNSEEN = -9.0  # PP-OCR's log probability below which it sees nothing of the label; dirt has no likelier rival either
MOST_EDGES = 12  # separate outlines in a letter or mark
UNREADABLE = Message("unreadable")
SPECK, MARK = 0.3, 0.37  # cells and ems; a mark that is so small, written and in print, has no shape to tell it by


def evidence_of(samples: Iterable[Sample]) -> Iterator[Evidence | InputError]:
    """The models' evidence on each sample, or why they have none."""

    def weighed(sample: Sample) -> Evidence | InputError:
        try:
            return Evidence(sample)
        except InputError as error:
            return error

    return parallel_map(weighed, samples)


def doubts(evidences: Sequence[Evidence], labels: Sequence[str], picked: bool = False) -> list[Message | None]:
    """For each sample of one hand, why it should be set aside, or None.

    picked: whether each is a picture of its own, which someone chose to keep, and so is seldom crossed out.
    """
    pairs = list(zip(evidences, labels, strict=True))
    quick = [margin(evidence, label, careful=False)[0] for evidence, label in pairs]
    read = [one < 0 for one, label in zip(quick, labels, strict=True) if is_hanzi(label)]
    allowed = float(np.interp((sum(read) + FEW) / (len(read) + FEW), LEGIBLE, MARGINS))
    odds = list(parallel_map(lambda pair: cross_out_odds(pair[0].ink, pair[1]) if pair[0].ink else -np.inf, pairs))
    crossed = np.greater(odds, least_among(odds) if picked else LEAST).tolist()
    return list(parallel_map(lambda one: _doubt(*pairs[one], quick[one], allowed, crossed[one]), range(len(pairs))))


def margin(evidence: Evidence, label: str, careful: bool) -> tuple[float, str]:
    """How much more evidence the likeliest other character has than the label, and which that is."""
    chars, scores = evidence.ranking(careful)
    rivals = np.array([_is_rival(char, label) for char in chars[:-1]] + [True])  # the last stands for all the rest
    lead, rival = margin_to_rival(evidence.scores([label], careful)[0], scores, rivals)
    return lead, chars[rival]


def _is_rival(char: str, label: str) -> bool:
    """Neither a letter's other case nor a hanzi of a few strokes is: I is often written as 工, and } as 了."""
    if is_hanzi(label):
        return char != label
    return len(reference()[char].medians) > 4 if char in reference() else char.lower() != plain_form(label).lower()


def _doubt(evidence: Evidence, label: str, quick: float, allowed: float, is_crossed_out: bool) -> Message | None:
    is_dirt = False
    if not is_hanzi(label):
        ink, strokes = evidence.ink or clean_ink(evidence.sample, 32), plain_strokes(label) or [np.eye(2)]
        is_dirt, allowed = len(march(ink.values)[1]) > MOST_EDGES, SYMBOL
        if not is_dirt and box(ink.edge())[1].max() < SPECK and box(np.concatenate(strokes))[1].max() < MARK:
            return None
    if is_crossed_out:  # first, since accepting a label overrules the rest
        return CROSSED_OUT
    if is_dirt:
        return UNREADABLE
    if quick < (CLEAR if is_hanzi(label) else SYMBOL):
        return None
    careful, rival = margin(evidence, label, careful=True)
    if careful > allowed:
        return Message("looks-like", rival=rival)
    return UNREADABLE if quick > 0 and is_hanzi(label) and evidence.read([label])[0] < UNSEEN else None
