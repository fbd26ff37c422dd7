"""From a sample to its exemplar."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

import numpy as np

from zihand.characters.forms import form_of, has_form
from zihand.characters.symbols import dotted_pieces
from zihand.engines.parts.exemplar import Exemplar
from zihand.errors import InputError
from zihand.fitting.fit import Fit, pen_path
from zihand.fitting.strokes import EXTENT, fit_strokes, free_strokes
from zihand.ink.clean import clean_ink, pen_track
from zihand.ink.glyph import Glyph
from zihand.ink.outline import trace
from zihand.ink.sample import Sample
from zihand.ink.skeleton import followed
from zihand.messages import Message
from zihand.parallel import parallel_map
from zihand.recognition.margin import reading_margin

OUTLINE_EXTENT = 200  # pixels across the ink when it is outlined: finer than a fit needs, to keep a brush's edge


def analyse(sample: Sample) -> Exemplar:
    """Outline a sample's ink and find its strokes. It depends on the sample alone, so the result can be cached."""
    if sample.label is None:
        raise InputError(Message("unlabelled-image"))
    if len(sample.label) != 1:
        raise InputError(Message("label-not-one", label=sample.label))
    pieces = dotted_pieces(sample.label)
    contours, ink = trace(clean_ink(sample, OUTLINE_EXTENT, pieces)), clean_ink(sample, EXTENT, pieces)
    if not contours:
        raise InputError(Message("blank"))
    if isinstance(sample.ink, tuple):  # the pen's path is known, in the writer's own order
        track, pixel = pen_track(sample, EXTENT)
        fit = fit_strokes(ink, form_of(sample.label), followed(track, pixel)) if has_form(sample.label) else None
        return Exemplar(Glyph(sample.label, contours, tuple(track)), fit, _margin(fit) if fit else 0)
    if not has_form(sample.label):
        return Exemplar(Glyph(sample.label, contours, tuple(free_strokes(ink))), None)
    fit = fit_strokes(ink, form_of(sample.label))
    path = pen_path(fit.strokes, [(first, line) for first, _, line in fit.joins])
    strokes = tuple((stroke - np.append(fit.shift, 0)) / fit.scale for stroke in path)
    return Exemplar(Glyph(sample.label, contours, strokes), fit, _margin(fit))


def exemplars_of(samples: Iterable[Sample]) -> Iterator[Exemplar | None]:
    """On every core. None stands for a sample that cannot be analysed."""

    def exemplar(sample: Sample) -> Exemplar | None:
        with suppress(InputError):
            return analyse(sample)
        return None

    return parallel_map(exemplar, samples)


def _margin(fit: Fit) -> float:
    return max(reading_margin(fit.char, [*fit.strokes, *(line for _, _, line in fit.joins)])[0], -9)
