"""Label samples by recognition alone, and say where that is not sure."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np
from scipy.special import logsumexp

from zihand.capture.check import CROSSED_OUT, FEW
from zihand.capture.cross_outs import is_crossed_out
from zihand.characters.charsets import Charset, characters, is_hanzi, is_traditional
from zihand.characters.reference import reference
from zihand.formats.entries import Basis, Entry
from zihand.messages import Message
from zihand.numeric import Floats
from zihand.parallel import parallel_map
from zihand.recognition.evidence import Evidence, rarity
from zihand.recognition.shipped import shipped
from zihand.recognition.views import View

# A logistic model of being right, fitted on real hands: of the lead over all other characters, PP-OCR's own log
# probability, the MQDF's lead (it is too sure of itself), and the log of the strokes (simple ones have look-alikes).
WEIGHTS, BIAS = np.array([0.97, 0.3, -0.18, 1.0]), -2.17
LEGIBLE, SURE = (0.55, 0.8), (4.2, 2.2)  # the log odds from which a character is taken, by the share that read well
SEEN = np.log(0.1)  # PP-OCR's least log probability for it, since the best guess at dirt is still some character
UNSURE = Message("unsure")
OTHER_SCRIPT = -3.0  # the evidence against a simplified form among traditional ones, or the reverse
NOT_HANZI = -2.0  # and against a letter or mark, which are never taken: size alone tells c from C


def guess(opinions: Sequence[Evidence]) -> list[Entry]:
    """Each sample of one hand under its likeliest label."""
    firsts = list(parallel_map(lambda opinion: opinion.ranking(careful=True)[0][0], opinions))
    priors = _priors(is_traditional(firsts)) if len(firsts) >= 10 else rarity()
    rankings = [opinion.ranking(True, priors) for opinion in opinions]
    odds = [_odds(opinion, chars[:12], evidence) for opinion, (chars, evidence) in zip(opinions, rankings, strict=True)]
    # In a hand that is hard to read, the surest readings are wrong more often too.
    read = [one > SURE[1] for one, (chars, _) in zip(odds, rankings, strict=True) if not is_simple(chars[0])]
    least = np.interp((sum(read) + FEW) / (len(read) + FEW), LEGIBLE, SURE)

    def entry(at: int) -> Entry:
        opinion, char = opinions[at], rankings[at][0][0]
        doubt = UNSURE if odds[at] < least else None
        if not doubt and opinion.ink and is_crossed_out(opinion.ink, char):
            doubt = CROSSED_OUT
        return Entry(replace(opinion.sample, label=char), doubt, Basis.GUESSED)

    return list(parallel_map(entry, range(len(opinions))))


def is_simple(char: str) -> bool:
    """Whether a rule, a dash or dirt might be read as this."""
    return char not in reference() or len(reference()[char].medians) <= 3


def _odds(opinion: Evidence, chars: list[str], evidence: Floats) -> float:
    if chars[0] not in reference():
        return -np.inf
    seen, quick = opinion.read(chars[:1])[0], opinion.scores(chars, careful=False)
    leads = evidence[0] - logsumexp(evidence[1:]), min(quick[0] - quick[1:].max(), 5)
    measures = leads[0], seen, leads[1], np.log(len(reference()[chars[0]].medians))
    return float(WEIGHTS @ measures + BIAS) if seen > SEEN else -np.inf


@cache
def _priors(traditional: bool) -> Floats:
    usual, labels = set(characters(Charset.BIG5 if traditional else Charset.GB2312)), shipped(View.OFFLINE).labels
    return rarity() + [0 if char in usual else OTHER_SCRIPT if is_hanzi(char) else NOT_HANZI for char in labels]
