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
    rival = int(np.where(is_rival, scores, -np.inf).argmax())
    return float(scores[rival] - own), rival
