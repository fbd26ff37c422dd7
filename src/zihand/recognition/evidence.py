"""What the shipped models make of one sample, for weighing a particular character against the likeliest."""

import math
from collections.abc import Sequence
from functools import cache, cached_property
from typing import cast

import numpy as np

from zihand.characters.symbols import plain_form
from zihand.errors import InputError
from zihand.ink.clean import clean_ink
from zihand.ink.sample import Sample
from zihand.ink.traces import Trace
from zihand.numeric import Floats, Ints
from zihand.recognition import ocr
from zihand.recognition.features import IMAGE
from zihand.recognition.fusion import fused, with_ocr_candidates
from zihand.recognition.mqdf import SHORTLIST
from zihand.recognition.shipped import FREQUENCY, SHIPPED, log_frequencies, shipped
from zihand.recognition.views import View, field_features

COMMON = math.log(1e-4)  # the log frequency from which a character is as likely to be written as any other


class Evidence:
    """The MQDF's view of a sample; and, when asked to be `careful`, PP-OCR's as well. Raises `InputError` if blank."""

    def __init__(self, sample: Sample) -> None:
        self.sample = sample
        if isinstance(sample.ink, tuple):
            self._model, self.ink = shipped(View.ONLINE), None
            (features,) = self._model.features([sample])
            if isinstance(features, InputError):
                raise features
        else:
            self._model, self.ink = shipped(View.OFFLINE), clean_ink(sample, IMAGE)
            features = field_features(self.ink.values)
        self._point = self._model.mqdf.project(features[None])
        classes, likelihoods = self._model.mqdf.rank(self._point, SHORTLIST)
        self._shortlist, self.best_likelihood = classes[0], float(likelihoods[0, 0])

    def scores(self, chars: Sequence[str], careful: bool) -> Floats:
        """For each character. One that the MQDF does not know is granted the likelihood of its best."""
        classes = classes_of(chars)
        likelihoods = np.where(classes < 0, self.best_likelihood, self._likelihoods(np.maximum(classes, 0)))
        return fused(likelihoods, self.read(chars)) if careful else SHIPPED * likelihoods

    def ranking(self, careful: bool, priors: Floats | None = None) -> tuple[list[str], Floats]:
        """The likeliest characters and their scores, best first. `priors` are by class; by default, `rarity`."""
        classes = self._shortlist
        if careful:
            classes = with_ocr_candidates(classes, self._read[_columns()])
        chars = [self._model.labels[one] for one in classes.tolist()]
        scores = self.scores(chars, careful) + (rarity() if priors is None else priors)[classes]
        order = np.argsort(-scores, kind="stable")
        return [chars[one] for one in order], scores[order]

    def read(self, chars: Sequence[str]) -> Floats:
        """PP-OCR's log probability of each character, in whichever width it is likelier."""
        return np.maximum(*(self._read[ocr.columns_of(forms)] for forms in (chars, list(map(plain_form, chars)))))

    @cached_property
    def _read(self) -> Floats:
        return ocr.read(self.ink or cast(Trace, self.sample.ink))

    def _likelihoods(self, classes: Ints) -> Floats:
        return self._model.mqdf.score(self._point, classes[None])[0]


def classes_of(chars: Sequence[str]) -> Ints:
    """The shipped models' class for each character, or -1."""
    numbers = _numbers()
    return np.array([numbers.get(plain_form(char), -1) for char in chars], np.int64)


@cache
def rarity() -> Floats:
    """The evidence against each class that lies in its being rare."""
    return FREQUENCY * np.minimum(log_frequencies() - COMMON, 0)


@cache
def _columns() -> Ints:
    return ocr.columns_of(shipped(View.OFFLINE).labels)


@cache
def _numbers() -> dict[str, int]:
    return {label: number for number, label in enumerate(shipped(View.OFFLINE).labels)}
