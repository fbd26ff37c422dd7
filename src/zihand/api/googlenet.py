"""Training HCCR-GoogLeNet, the network of the CycleGAN paper's two measures."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from zihand.api.inputs import Inputs, check_model_path, listed, nothing_usable, read_samples
from zihand.api.outputs import Outputs
from zihand.api.ranges import check_ranges
from zihand.errors import InputError
from zihand.extras import require
from zihand.files import PathName
from zihand.formats.samples import Skipped
from zihand.formats.text import naturally
from zihand.messages import Message
from zihand.progress import Progress, tracked
from zihand.recognition.googlenet.dataset import dataset_of
from zihand.recognition.googlenet.reader import GoogLeNetReader
from zihand.research.metrics import Reading, read_squares

TEST_SHARE = 0.1  # of the writers
SHOWINGS = 400  # of each class that training makes by default


@dataclass(frozen=True)
class GoogLeNetReport:
    """What `train_googlenet` made. `top1` and `top5` are on the test writers, and None if there were none."""

    model: Path
    network: str
    samples: int
    writers: int
    test_writers: tuple[str, ...]
    top1: float | None
    top5: float | None
    skipped: tuple[Skipped, ...]


def train_googlenet(
    data: Inputs,
    output: PathName,
    *,
    width: float = 0.375,
    size: int = 64,
    epochs: float | None = None,
    test_writers: int | None = None,
    progress: Progress | None = None,
) -> GoogLeNetReport:
    """Train HCCR-GoogLeNet on labelled images or pen traces, and write it to `output` as ONNX.

    width, size: the share of the published channels, and pixels across its input. The published are 1 and 120.
    epochs: by default, as many as show it each class 400 times.
    test_writers: how many writers, the last by name, are kept for testing; by default one in ten.

    A training that was stopped goes on when it is started again with the same data and options.
    Raises `InputError` for a damaged file or if no sample is usable, and `MissingExtraError` without PyTorch.
    """
    path = Path(output)
    check_ranges(width=width, size=size, epochs=epochs, test_writers=test_writers)
    check_model_path(path)
    outputs = Outputs(path)
    require("neural", Message("job-network"))
    from zihand.recognition.googlenet.export import as_onnx
    from zihand.recognition.googlenet.training import train

    skipped: list[Skipped] = []
    samples = tracked(
        read_samples(outputs.sparing(listed(data)), skipped.append), Message("stage-reading-samples"), None, progress
    )
    dataset = dataset_of(samples, size, skipped.append)
    labels, classes = np.unique(dataset.labels, return_inverse=True)
    if len(labels) < 2:
        raise nothing_usable(Message("what-two-classes"), skipped)
    writers = sorted(set(dataset.writers), key=naturally)
    kept = int(TEST_SHARE * len(writers)) if test_writers is None else test_writers
    if kept >= len(writers):
        raise InputError(Message("too-many-test-writers", kept=kept, total=len(writers)))
    is_test = np.isin(dataset.writers, writers[len(writers) - kept :])
    rows, tests = np.flatnonzero(~is_test), np.flatnonzero(is_test)
    if len(rows) < 2:
        raise InputError(Message("one-training-sample"))
    state = path.with_name(f"{path.name}.checkpoint")
    epochs = epochs or max(1, SHOWINGS * len(labels) / len(rows))
    model = as_onnx(train(dataset.squares, classes, rows, width, epochs, state, progress), labels.tolist(), width, size)
    outputs.write({path: model})
    state.unlink(missing_ok=True)

    reader = GoogLeNetReader(model)
    squares = tracked((dataset.squares[row] for row in tests), Message("stage-testing"), len(tests), progress)
    reading: Reading | None = read_squares(reader, squares, labels[classes[tests]].tolist()) if kept else None
    top1, top5 = (reading.accuracy(1), reading.accuracy(5)) if reading else (None, None)
    tested = tuple(writers[len(writers) - kept :])
    return GoogLeNetReport(path, reader.name, len(rows), len(writers) - kept, tested, top1, top5, tuple(skipped))
