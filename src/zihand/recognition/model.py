"""A trained recognizer: an MQDF, the labels of its classes, and how it sees samples."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np

from zihand.errors import InputError
from zihand.formats import model_file
from zihand.ink.sample import Sample
from zihand.messages import Message
from zihand.numeric import Floats
from zihand.recognition.features import FEATURES
from zihand.recognition.mqdf import Mqdf
from zihand.recognition.views import View, extract, own_view, views_of

KINDS = {
    View.ONLINE: Message("kind-traces"),
    View.OFFLINE: Message("kind-images"),
    View.FEATURES: Message("kind-features"),
}


@dataclass(frozen=True, eq=False)
class Model:
    labels: tuple[str, ...]
    view: View
    pen_up: float
    mqdf: Mqdf

    def features(self, samples: Sequence[Sample]) -> list[Floats | InputError]:
        """Each sample's features, or why this model cannot read it."""
        seen = iter(extract([sample for sample in samples if self.view in views_of(sample)], self.view, self.pen_up))
        rows: list[Floats | InputError] = []
        for sample in samples:
            if self.view not in views_of(sample):
                rows.append(
                    InputError(Message("model-other-kind", own=KINDS[self.view], given=KINDS[own_view(sample)]))
                )
            elif isinstance(row := next(seen), InputError) or len(row) == len(self.mqdf.projection):
                rows.append(row)
            else:
                rows.append(InputError(Message("model-feature-count", count=len(row), own=len(self.mqdf.projection))))
        return rows

    def encode(self) -> bytes:
        """The model as a file."""
        arrays = {field.name: np.asarray(getattr(self.mqdf, field.name)) for field in fields(Mqdf)}
        about = {"labels": np.array(self.labels), "view": np.array(self.view.value), "pen_up": np.array(self.pen_up)}
        return model_file.encode(arrays | about)

    @classmethod
    def decode(cls, data: bytes) -> Model:
        """The model in a file. Every shape is checked, as the compiled loops trust them."""
        arrays = model_file.decode(data)
        try:
            view, (classes, axes, dimensions) = View(str(arrays["view"])), arrays["axes"].shape
            layout = {
                "projection": (
                    np.float32,
                    len(arrays["projection"]) if view == View.FEATURES else FEATURES,
                    dimensions,
                ),
                "means": (np.float32, classes, dimensions),
                "axes": (np.int8, classes, axes, dimensions),
                "variances": (np.float32, classes, axes),
                "centres": (np.float32, len(arrays["centres"]), dimensions),
                "groups": (np.int64, classes),
            }
            own: model_file.Arrays = {
                name: np.ascontiguousarray(arrays[name], dtype) for name, (dtype, *_) in layout.items()
            }
            minor, pen_up, labels = float(arrays["minor"]), float(arrays["pen_up"]), arrays["labels"]
            sound = (
                all(
                    own[name].shape == tuple(shape) and np.isfinite(own[name]).all()
                    for name, (_, *shape) in layout.items()
                )
                and (labels.shape, labels.dtype.kind) == ((classes,), "U")
                and 0 <= own["groups"].min() <= own["groups"].max() < len(own["centres"])
                and own["variances"].min() > 0 < minor < np.inf
                and 0 <= pen_up <= 1
            )
        except (KeyError, TypeError, ValueError) as error:
            raise InputError(Message("recognizer-damaged")) from error
        if not sound:
            raise InputError(Message("recognizer-damaged"))
        return cls(tuple(labels.tolist()), view, pen_up, Mqdf(minor=minor, **own))
