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
from zihand.characters.shapes import plain_strokes
from zihand.formats.entries import Basis, Entry
from zihand.messages import Message
from zihand.numeric import Floats
from zihand.parallel import parallel_map
from zihand.recognition.evidence import Evidence, classes_of, rarity
from zihand.recognition.shipped import shipped
from zihand.recognition.views import View

LEGIBLE, SURE = (0.55, 0.8), (6.5, 4.6)  # the sureness from which a character is taken, by the share that read well
SEEN = np.log(0.1)  # PP-OCR's least log probability for it, since the best guess at dirt is still some character
UNSURE = Message("unsure")
OTHER_SCRIPT = -3.0  # the evidence against a simplified form among traditional ones, or the reverse
NOT_HANZI = -2.0  # and against a letter or mark, which are never taken alone: only size tells c from C
RIVALS = 12
UNSEEN_IN_LINE = np.log(1e-5)  # the least log probability that a line's reading leaves to any character
RARE_SHARE, RARE_LIST = (
    0.25,
    -3.0,
)  # from this share of rare hanzi, it is a list of them; and what rarity then counts for


def guess(evidences: Sequence[Evidence]) -> list[Entry]:
    """Each sample of one hand under its likeliest label."""
    priors = priors_among(list(parallel_map(lambda evidence: evidence.ranking(careful=True)[0][0], evidences)))
    # Simple characters have more look-alikes, so the log of the strokes adds to a lead.
    leads = (likeliest(evidence, priors) for evidence in evidences)
    guesses = [(char, lead + np.log(len(plain_strokes(char)) or 1)) for char, lead in leads]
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


def likeliest(
    evidence: Evidence,
    priors: Floats,
    in_line: Mapping[str, float] | None = None,
    weights: tuple[float, float] = (1, 0),
) -> tuple[str, float]:
    """A character, and its lead over all others.

    `in_line` has the log probabilities of some, as read in a line of text. `weights` are of the sample, and of those.
    """
    in_line = in_line or {}
    chars = [*evidence.ranking(True, priors)[0][:RIVALS], *filter(reference().__contains__, in_line)]
    chars = [char for char in dict.fromkeys(chars) if is_hanzi(char) or not in_line]  # the line has seen its size
    context = np.array([max(in_line.get(char, -np.inf), UNSEEN_IN_LINE) for char in chars])
    scores = weights[0] * (evidence.scores(chars, careful=True) + priors[classes_of(chars)]) + weights[1] * context
    best = int(scores.argmax())
    if chars[best] not in reference() or max(evidence.read(chars)[best], context[best]) < SEEN:
        return chars[best], -np.inf
    return chars[best], float(scores[best] - logsumexp(np.delete(scores, best)))


def priors_among(chars: Sequence[str]) -> Floats:
    """The evidence for each class, in a text that has these characters."""
    return _priors(is_traditional(chars), are_rare(chars)) if len(chars) >= 10 else rarity()


def are_rare(chars: Sequence[str]) -> bool:
    """Whether they are a list of rare hanzi, which PP-OCR takes for the common ones that they resemble."""
    common = set(characters(Charset.GB2312_1) + characters(Charset.BIG5))
    return sum(is_hanzi(char) and char not in common for char in chars) > RARE_SHARE * max(len(chars), 10)


def is_simple(char: str) -> bool:
    """Whether a rule, a dash or dirt might be read as this."""
    return char not in reference() or len(reference()[char].medians) <= 3


@cache
def _priors(traditional: bool, rare: bool) -> Floats:
    usual, labels = set(characters(Charset.BIG5 if traditional else Charset.GB2312)), shipped(View.OFFLINE).labels
    return (RARE_LIST if rare else 1) * rarity() + [
        0 if char in usual else OTHER_SCRIPT if is_hanzi(char) else NOT_HANZI for char in labels
    ]
