"""A cell is one long computation that ends in squares. Cells are kept when done, and shared among joblib's workers."""

import hashlib
import shutil
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, fields
from io import BytesIO
from itertools import starmap
from pathlib import Path

import joblib
import numpy as np

from zihand.engines.cyclegan import run
from zihand.engines.cyclegan.mapping import mapped
from zihand.engines.cyclegan.recipe import Recipe
from zihand.engines.cyclegan.style import HandStyle
from zihand.engines.cyclegan.training import planned_steps, training
from zihand.engines.neural_style import Vgg, transfer
from zihand.errors import InputError, TrainingError
from zihand.files import write_atomically
from zihand.messages import Message
from zihand.neural.device import best_device
from zihand.neural.graph import uses_graphs
from zihand.neural.streams import Job, finished, interleaved
from zihand.numeric import Bitmap
from zihand.progress import Progress, tracked

BATCH = 32
ON_A_GPU = 4  # trainings at once; each of the `paper` recipe takes about 1 GB


@dataclass(frozen=True, eq=False)
class Training:
    """Train on the source's `x` and the writer's `y`, and redraw the source's `wanted`."""

    recipe: Recipe
    x: Bitmap
    y: Bitmap
    wanted: Bitmap
    seed: int = 0

    def squares(self, folder: Path) -> Job[Bitmap]:
        plan = run.Plan(self.recipe, planned_steps(self.recipe, self.x, self.y, None), self.seed, HandStyle(), {})
        with suppress(TrainingError):  # a run that went wrong is a result too, and is measured as it stands
            yield from training(plan, self.x, self.y, folder, may_collapse=True)
        if not run.has_begun(folder):
            return np.zeros_like(self.wanted)
        writer = run.load(folder).writer().to(best_device())
        return np.concatenate([mapped(writer, self.wanted[at:][:BATCH]) for at in range(0, len(self.wanted), BATCH)])


@dataclass(frozen=True, eq=False)
class StyleTransfer:
    backbone: str
    contents: Bitmap
    styles: Bitmap

    def squares(self, folder: Path) -> Job[Bitmap]:
        yield
        return transfer(Vgg.from_hub(self.backbone), self.contents, self.styles)


Cell = Training | StyleTransfer


def results[Name](
    cells: Mapping[Name, Cell], folder: Path, jobs: int | None, progress: Progress | None
) -> dict[Name, Bitmap | InputError]:
    """Each cell's squares, or why it has none. A cell's file is named for all that it depends on."""
    paths = {name: folder / f"{_digest(cell)}.npy" for name, cell in cells.items()}
    found: dict[Name, Bitmap | InputError] = {}
    for name, path in paths.items():
        with suppress(OSError, ValueError, EOFError):  # missing or damaged, it is made again
            found[name] = np.load(path)

    def kept() -> Iterator[None]:
        yield from [None] * len(found)
        # Results come back here to be kept, as a cluster's workers may not see this disk.
        for name, result in _shared([(n, cells[n], paths[n].with_suffix("")) for n in cells if n not in found], jobs):
            found[name] = result
            if not isinstance(result, InputError):
                np.save(file := BytesIO(), result, allow_pickle=False)
                write_atomically({paths[name]: file.getvalue()})
                shutil.rmtree(paths[name].with_suffix(""), ignore_errors=True)
            yield

    list(tracked(kept(), Message("stage-experiments"), len(cells), progress))
    return found


def _shared[Name](tasks: list[tuple[Name, Cell, Path]], jobs: int | None) -> Iterator[tuple[Name, Bitmap | InputError]]:
    device = best_device().type
    if uses_graphs(best_device()):
        return interleaved(starmap(_job, tasks), jobs or ON_A_GPU)
    workers = joblib.Parallel(jobs or (-1 if device == "cpu" else 1), return_as="generator_unordered", max_nbytes=None)
    return workers(starmap(joblib.delayed(_work), tasks))


def _work[Name](name: Name, cell: Cell, folder: Path) -> tuple[Name, Bitmap | InputError]:
    return finished(_job(name, cell, folder))


def _job[Name](name: Name, cell: Cell, folder: Path) -> Job[tuple[Name, Bitmap | InputError]]:
    try:
        return name, (yield from cell.squares(folder))
    except InputError as error:
        return name, error


def _digest(cell: Cell) -> str:
    digest = hashlib.sha256()
    for field in fields(cell):
        value = getattr(cell, field.name)
        digest.update(
            repr(value.shape).encode() + value.tobytes() if isinstance(value, np.ndarray) else repr(value).encode()
        )
    return digest.hexdigest()[:16]
