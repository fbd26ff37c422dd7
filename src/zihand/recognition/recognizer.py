"""Reading samples, with a model of the user's or with the ones that ship."""

import string
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from itertools import compress
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import softmax

from zihand.characters.charsets import Charset, characters
from zihand.characters.symbols import punctuation
from zihand.errors import InputError
from zihand.files import PathName
from zihand.formats.folders import parsed
from zihand.ink.clean import clean_ink
from zihand.ink.sample import Sample
from zihand.messages import Message
from zihand.numeric import Floats, Ints, Mask
from zihand.parallel import batched, parallel_map
from zihand.recognition import ocr
from zihand.recognition.features import IMAGE
from zihand.recognition.fusion import fused, with_ocr_candidates
from zihand.recognition.model import Model
from zihand.recognition.mqdf import SHORTLIST, best_of
from zihand.recognition.shipped import FREQUENCY, SHIPPED, log_frequencies, shipped
from zihand.recognition.views import View, own_view

MQDF_ALONE = "mqdf"
ALPHANUMERIC = {"digits": string.digits, "letters": string.ascii_letters}
BATCH = 256

TRAINED = 0.2  # the weight of a user's MQDF, which is overconfident as every high-dimensional Gaussian is
SURE = 0.9  # a score above which PP-OCR is not asked


class Recognition(NamedTuple):
    """`scores` estimate each candidate's chance of being right. Both are empty if `problem` says why."""

    sample: Sample
    candidates: tuple[str, ...]
    scores: tuple[float, ...]
    problem: Message | None = None

    @property
    def text(self) -> str:
        """The best reading, or nothing."""
        return self.candidates[0] if self.candidates else ""


class Recognizer:
    """Reads handwritten characters. Safe to share between threads.

    model: a file from `train_recognizer`; "mqdf" for the shipped MQDF alone, which is quicker; or None for the best.
    charset: "gb2312", "gb2312-1" or "big5", each with digits and letters; "digits"; "letters"; "punctuation"; "all".
        By default GB2312 for the shipped models, and all the classes of any other.
    """

    def __init__(self, model: PathName | None = None, *, charset: str | None = None) -> None:
        self._own = None if model in (None, MQDF_ALONE) else parsed(Path(model or ""), Model.decode)
        self._with_ocr = model is None
        self.labels = (self._own or shipped(View.OFFLINE)).labels
        self._allowed = _allowed(self.labels, charset or (Charset.ALL if self._own else Charset.GB2312))
        self._choice = cache(lambda model: model.mqdf.among(self._allowed))
        self._priors = np.zeros(len(self.labels)) if self._own else FREQUENCY * log_frequencies()

    @cached_property
    def characters(self) -> frozenset[str]:
        """Those that may be answers."""
        return frozenset(compress(self.labels, self._allowed))

    def recognize(self, ink: Sample | Iterable[ArrayLike], top: int = 10) -> Recognition:
        """Read a sample, or strokes of (x, y) points with y down. Raises `InputError` if it cannot be read."""
        (result,) = self.recognize_batch([ink if isinstance(ink, Sample) else Sample.from_strokes(None, ink)], top)
        if result.problem:
            source = result.sample.source or Message("the-sample")
            raise InputError(Message("about", source=source, cause=result.problem))
        return result

    def recognize_all(self, samples: Iterable[Sample], top: int = 10) -> Iterator[Recognition]:
        """Read samples in order, on every core. One that cannot be read has a `problem`, and the rest go on."""
        size = 8 if self._with_ocr else BATCH
        for results in parallel_map(lambda batch: self.recognize_batch(batch, top), batched(samples, size), 1):
            yield from results

    def recognize_batch(self, samples: Sequence[Sample], top: int = 10) -> list[Recognition]:
        """As `recognize_all`, on the caller's thread."""
        if top < 1:
            raise InputError(Message("wrong-top", top=top))
        results: dict[Sample, Recognition] = {}
        for view in dict.fromkeys(map(own_view, samples)):
            model = self._own or shipped(View.ONLINE if view == View.ONLINE else View.OFFLINE)
            alike, rows = [sample for sample in samples if own_view(sample) == view], {}
            for sample, row in zip(alike, model.features(alike), strict=True):
                if isinstance(row, InputError):
                    results[sample] = Recognition(sample, (), (), row.message)
                else:
                    rows[sample] = row
            if rows:
                results |= {result.sample: result for result in self._ranked(model, rows, top)}
        return [results[sample] for sample in samples]

    def _ranked(self, model: Model, rows: dict[Sample, Floats], top: int) -> Iterator[Recognition]:
        points = model.mqdf.project(np.array(list(rows.values())))
        classes, likelihoods = model.mqdf.rank(points, max(top, SHORTLIST), self._choice(model))
        chances = softmax((TRAINED if self._own else SHIPPED) * likelihoods + self._priors[classes], axis=1)
        answers = self._best(classes, chances, top)
        for sample, point, candidates, answer in zip(rows, points, classes, answers, strict=True):
            if self._with_ocr and answer[1][0] < SURE:
                (answer,) = self._best(*self._with_ocr_too(sample, model, point, candidates), top)
            yield Recognition(sample, *answer)

    def _best(self, classes: Ints, chances: Floats, top: int) -> list[tuple[tuple[str, ...], tuple[float, ...]]]:
        rows = (array.tolist() for array in best_of(classes, chances, top))
        return [(tuple(self.labels[c] for c in best), tuple(scores)) for best, scores in zip(*rows, strict=True)]

    def _with_ocr_too(self, sample: Sample, model: Model, point: Floats, classes: Ints) -> tuple[Ints, Floats]:
        ink = sample.ink if isinstance(sample.ink, tuple) else clean_ink(sample, IMAGE)
        read = np.where(self._allowed, ocr.read(ink)[self._columns], -np.inf)
        classes = with_ocr_candidates(classes, read)
        likelihoods = model.mqdf.score(point[None], classes[None])
        return classes[None], softmax(fused(likelihoods, read[classes]), axis=1)

    @cached_property
    def _columns(self) -> Ints:
        return ocr.columns_of(self.labels)


def _allowed(labels: Sequence[str], charset: str) -> Mask:
    narrow = ALPHANUMERIC | {"punctuation": punctuation()}
    if charset not in (*Charset, *narrow):
        raise InputError(
            Message("no-such-choice", name="charset", value=charset, choices=", ".join([*Charset, *narrow]))
        )
    wanted = set(narrow.get(charset) or characters(Charset(charset)) + "".join(ALPHANUMERIC.values()))
    allowed = np.array([charset == Charset.ALL or label in wanted for label in labels])
    if not allowed.any():
        raise InputError(Message("charset-empty", charset=charset))
    return allowed
