"""Training a recognizer on the user's data."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from zihand.api.inputs import Inputs, check_model_path, listed, nothing_usable, read_samples
from zihand.api.outputs import Outputs
from zihand.files import PathName
from zihand.formats.samples import Skipped
from zihand.ink.sample import Sample
from zihand.messages import Message
from zihand.progress import Progress, tracked
from zihand.recognition.model import KINDS
from zihand.recognition.training import gather, train
from zihand.recognition.views import View, own_view, views_of


@dataclass(frozen=True)
class TrainingReport:
    """What `train_recognizer` made. `view` is "online", "offline" or "features"."""

    model: Path
    view: str
    classes: int
    samples: int
    writers: int
    skipped: tuple[Skipped, ...]


def train_recognizer(
    data: Inputs, output: PathName, *, offline: bool = False, progress: Progress | None = None
) -> TrainingReport:
    """Train an MQDF on labelled samples, from one a class up, and write it to `output`.

    The model reads pen traces if the data has any; else images, or else feature vectors. With `offline` it reads
    images, and traces are drawn as images. Raises `InputError` for a damaged file, or if no sample is usable.
    """
    path = Path(output)
    check_model_path(path)
    outputs = Outputs(path)
    skipped: list[Skipped] = []
    counts = dict.fromkeys(View, 0)

    def counted() -> Iterator[Sample]:
        samples = read_samples(outputs.sparing(listed(data)), skipped.append)
        for sample in tracked(samples, Message("stage-reading-samples"), None, progress):
            counts[own_view(sample)] += 1
            if offline or own_view(sample) == View.ONLINE or not counts[View.ONLINE]:  # images are slow to clean
                yield sample

    def views(sample: Sample) -> set[View]:
        return {View.OFFLINE}.intersection(views_of(sample)) if offline else {own_view(sample)}

    with threadpool_limits(1):
        corpora = gather(counted(), views, skipped.append)
        if not corpora:
            raise nothing_usable(Message("what-labelled"), skipped)
        corpus = next(corpora[view] for view in View if view in corpora)
        if progress:
            progress(Message("stage-training"), 0, None)
        model = train([(corpus, np.arange(len(corpus.labels)))])
    unseen = set(View) - {model.view, *[View.ONLINE] * offline}
    cause = Message("model-reads", kind=KINDS[model.view])
    skipped += [
        Skipped(Message("count-of-kind", count=counts[view], kind=KINDS[view]), cause)
        for view in View
        if view in unseen and counts[view]
    ]
    outputs.write({path: model.encode()})
    return TrainingReport(
        path, model.view, len(model.labels), len(corpus.labels), len(set(corpus.writers)), tuple(skipped)
    )
