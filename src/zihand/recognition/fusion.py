"""Weighing the shipped MQDF and PP-OCR together, and one character against its rivals.

A score is a log probability but for a constant, so only differences between scores mean anything.
"""

import numpy as np

from zihand.numeric import Floats, Ints, Mask

MQDF, OCR = 0.25, 0.63  # their weights, which make the fused scores about the chance of being right
OCR_CANDIDATES = 10


def with_ocr_candidates(classes: Ints, read: Floats) -> Ints:
    """The MQDF's shortlist and PP-OCR's. `read` is its log probability of every class, and -inf for any not allowed."""
    likeliest = np.argpartition(-read, OCR_CANDIDATES)[:OCR_CANDIDATES]
    return np.union1d(classes, likeliest[read[likeliest] > -np.inf])


def fused(likelihoods: Floats, read: Floats) -> Floats:
    """Scores, from the MQDF's log likelihoods and PP-OCR's log probabilities of the same characters."""
    return MQDF * likelihoods + OCR * read


def margin_to_rival(own: float, scores: Floats, is_rival: Mask) -> tuple[float, int]:
    """By how much the best rival beats a character's own score, and its place among the `scores`."""
    (margin,), (rival,) = margins_to_rivals(np.array([own]), scores[None], is_rival[None])
    return float(margin), int(rival)


def margins_to_rivals(own: Floats, scores: Floats, is_rival: Mask) -> tuple[Floats, Ints]:
    """The same for many characters, with a row of scores each."""
    rivals = np.where(is_rival, scores, -np.inf).argmax(1)
    return scores[np.arange(len(own)), rivals] - own, rivals
