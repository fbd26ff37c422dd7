"""Label samples by recognition alone, and say where that is not sure."""

from collections.abc import Mapping, Sequence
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
from zihand.recognition.evidence import Evidence, classes_of, rarity
from zihand.recognition.shipped import shipped
from zihand.recognition.views import View

LEGIBLE, SURE = (0.55, 0.8), (7.0, 5.0)  # the `sureness` from which a character is taken, by the share that read well
SEEN = np.log(0.1)  # PP-OCR's least log probability for it, since the best guess at dirt is still some character
UNSURE = Message("unsure")
OTHER_SCRIPT = -3.0  # the evidence against a simplified form among traditional ones, or the reverse
NOT_HANZI = -2.0  # and against a letter or mark, which are never taken alone: only size tells c from C
RIVALS = 12
IN_LINE, UNSEEN_IN_LINE = 0.5, np.log(1e-4)  # the weight of a log probability in a line of text, and its floor


def guess(evidences: Sequence[Evidence]) -> list[Entry]:
    """Each sample of one hand under its likeliest label."""
    priors = priors_among(list(parallel_map(lambda evidence: evidence.ranking(careful=True)[0][0], evidences)))
    guesses = [likeliest(evidence, priors) for evidence in evidences]
    # In a hand that is hard to read, the surest readings are wrong more often too.
    read = [sureness > SURE[1] for char, sureness in guesses if not is_simple(char)]
    least = np.interp((sum(read) + FEW) / (len(read) + FEW), LEGIBLE, SURE)

    def entry(at: int) -> Entry:
        evidence, (char, sureness) = evidences[at], guesses[at]
        doubt = UNSURE if sureness < least else None
        if not doubt and evidence.ink and is_crossed_out(evidence.ink, char):
            doubt = CROSSED_OUT
        return Entry(replace(evidence.sample, label=char), doubt, Basis.GUESSED)

    return list(parallel_map(entry, range(len(evidences))))


def likeliest(evidence: Evidence, priors: Floats, in_line: Mapping[str, float] | None = None) -> tuple[str, float]:
    """A character, and its sureness: its lead over all others, plus the log of its strokes.

    Simple characters have more look-alikes. `in_line` has the log probabilities of some, as read in a line of text.
    """
    in_line = in_line or {}
    chars = list(
        dict.fromkeys([*evidence.ranking(True, priors)[0][:RIVALS], *filter(reference().__contains__, in_line)])
    )
    context = np.array([max(in_line.get(char, -np.inf), UNSEEN_IN_LINE) for char in chars])
    scores = evidence.scores(chars, careful=True) + priors[classes_of(chars)] + IN_LINE * context
    best = int(scores.argmax())
    if chars[best] not in reference() or max(evidence.read(chars)[best], context[best]) < SEEN:
        return chars[best], -np.inf
    lead = scores[best] - logsumexp(np.delete(scores, best))
    return chars[best], float(lead + np.log(len(reference()[chars[best]].medians)))


def priors_among(chars: Sequence[str]) -> Floats:
    """The evidence for each class, in a text that has these characters."""
    return _priors(is_traditional(chars)) if len(chars) >= 10 else rarity()


def is_simple(char: str) -> bool:
    """Whether a rule, a dash or dirt might be read as this."""
    return char not in reference() or len(reference()[char].medians) <= 3


@cache
def _priors(traditional: bool) -> Floats:
    usual, labels = set(characters(Charset.BIG5 if traditional else Charset.GB2312)), shipped(View.OFFLINE).labels
    return rarity() + [0 if char in usual else OTHER_SCRIPT if is_hanzi(char) else NOT_HANZI for char in labels]
