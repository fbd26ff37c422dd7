"""The three ways in which a recognizer can see samples, each giving a row of features."""

from collections.abc import Sequence
from enum import StrEnum

import numpy as np

from zihand.errors import InputError
from zihand.ink.clean import clean_ink
from zihand.ink.sample import Features, Sample
from zihand.ink.traces import Traces
from zihand.numeric import Floats
from zihand.recognition.features import IMAGE, offline_features, online_features, pseudo_offline_features

PEN_UP = 0.6  # the weight of the moves between strokes, which makes joined and unjoined writing look alike


class View(StrEnum):
    ONLINE = "online"  # pen traces
    OFFLINE = "offline"  # images, and traces drawn as images
    FEATURES = "features"  # a database's own feature vectors


def own_view(sample: Sample) -> View:
    """The view that makes most of a sample."""
    ink = sample.ink
    return View.ONLINE if isinstance(ink, tuple) else View.FEATURES if isinstance(ink, Features) else View.OFFLINE


def views_of(sample: Sample) -> tuple[View, ...]:
    """Every view that can see a sample."""
    return (View.ONLINE, View.OFFLINE) if isinstance(sample.ink, tuple) else (own_view(sample),)


def extract(samples: Sequence[Sample], view: View, pen_up: float = PEN_UP) -> list[Floats | InputError]:
    """Each sample's features, or why it has none. All must be visible to the view."""
    traces = [sample.ink for sample in samples if isinstance(sample.ink, tuple) and sample.ink]
    rows = iter(trace_features(Traces.pack(traces), view, pen_up) if traces else ())
    return [next(rows) if isinstance(sample.ink, tuple) and sample.ink else _one(sample) for sample in samples]


def trace_features(traces: Traces, view: View, pen_up: float = PEN_UP) -> Floats:
    return online_features(traces, pen_up) if view == View.ONLINE else pseudo_offline_features(traces)


def field_features(values: Floats) -> Floats:
    """The features of a cleaned image, `IMAGE` pixels across."""
    return offline_features(values / 2)  # from -1 for paper and 1 for ink, to a pixel's cover less a half


def _one(sample: Sample) -> Floats | InputError:
    if isinstance(sample.ink, Features):
        values = sample.ink.values.astype(np.float32)
        return np.sign(values) * np.sqrt(np.abs(values))  # as ours are, and for the same reason
    try:
        return field_features(clean_ink(sample, IMAGE).values)
    except InputError as error:
        return error
