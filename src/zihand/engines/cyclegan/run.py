"""A run's folder: its checkpoint, its source font, and the pictures and losses by which to watch it."""

from dataclasses import asdict, dataclass
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PIL import Image
from torch import nn

from zihand.engines import Look
from zihand.engines.cyclegan.composed import ComposedSource
from zihand.engines.cyclegan.recipe import Recipe
from zihand.engines.cyclegan.source import Source, source_of
from zihand.engines.cyclegan.step import LOSSES, new_generator
from zihand.engines.cyclegan.style import HandStyle
from zihand.errors import InputError
from zihand.files import write_atomically
from zihand.formats import hand
from zihand.formats.images import png
from zihand.messages import Message
from zihand.neural import checkpoint
from zihand.neural.checkpoint import Tensors
from zihand.numeric import Bitmap, Floats

CHECKPOINT, SOURCE_FONT, SOURCE_HAND = "checkpoint.safetensors", "source.ttf", "source-samples.dat"
LARGEST, SIZES = Recipe(blocks=12, wider=4), ("side", "width", "blocks", "halvings", "wider")
TALLEST = 6  # beyond the `tallness` of a line one pixel wide
GRIDS = 20  # sample grids that are kept of a run
POINTS = 500  # on a loss curve; each is the mean of some steps


@dataclass(frozen=True)
class Plan:
    """What a run is to do. `request` is what the user asked for, which a resumed run must match."""

    recipe: Recipe
    steps: int
    seed: int
    style: HandStyle
    request: dict[str, Any]
    tall: float = 0.0  # the samples' `tallness`, if they were stretched


class Saved(NamedTuple):
    plan: Plan
    tensors: Tensors

    @property
    def step(self) -> int:
        return len(self.tensors["losses"])

    def writer(self) -> nn.Module:
        network = new_generator(self.plan.recipe)
        name = "averaged" if self.plan.recipe.averaging else "generators.0"
        network.load_state_dict(checkpoint.under(name, self.tensors))
        return network.requires_grad_(False)


def has_begun(folder: Path) -> bool:
    return (folder / CHECKPOINT).exists()


def reports(folder: Path) -> list[Path]:
    """The files by which to watch a run: its losses, their plot, and then its sample grids in order."""
    grids = (folder / "samples" / f"{100 * number // GRIDS:03}.png" for number in range(1, GRIDS + 1))
    return [folder / "losses.csv", folder / "losses.png", *grids]


def load(folder: Path) -> Saved:
    if not has_begun(folder):
        raise InputError(Message("not-a-run", folder=folder, name=CHECKPOINT))
    tensors, notes = checkpoint.load(folder / CHECKPOINT)
    try:
        if notes["version"] == 1:
            notes |= {"recipe": notes["recipe"] | {"stretched": False}, "tall": 0, "style": notes["manner"]}
        recipe, style, tall = Recipe(**notes["recipe"]), HandStyle(*notes["style"]), float(notes["tall"])
        plan = Plan(recipe, int(notes["steps"]), int(notes["seed"]), style, dict(notes["request"]), tall)
        saved = Saved(plan, tensors)
        if any(getattr(recipe, size) > getattr(LARGEST, size) for size in SIZES) or not abs(tall) < TALLEST:
            raise ValueError("no recipe is so large")
        if not saved.step:
            raise ValueError("it has taken no step")
        saved.writer()  # which checks the weights against the recipe
    except (KeyError, TypeError, ValueError, RuntimeError) as error:
        raise InputError(Message("run-damaged", path=folder / CHECKPOINT)) from error
    return saved


def source(folder: Path, plan: Plan, look: Look | None = None) -> Source:
    """What the run redraws."""
    if plan.recipe.composed:
        return ComposedSource([entry.sample for entry in hand.load(folder / SOURCE_HAND)], look or Look())
    return source_of(folder / SOURCE_FONT if plan.request.get("source font") else None)


def save(folder: Path, saved: Saved, rows: list[Bitmap]) -> None:
    """`rows` are squares to show, a row of the grid each."""
    losses, grid = saved.tensors["losses"].numpy(), 255 - np.vstack([np.hstack(list(row)) for row in rows])
    spans = np.array_split(np.arange(saved.step), min(POINTS, saved.step))
    curves = np.array([(span[-1] + 1, *losses[span].mean(0)) for span in spans])
    lines = [",".join(("step", *LOSSES)), *(",".join(f"{number:.7g}" for number in row) for row in curves)]
    table, plot, *grids = reports(folder)
    write_atomically(
        {
            folder / CHECKPOINT: checkpoint.encode(saved.tensors, asdict(saved.plan)),
            grids[(GRIDS * saved.step - 1) // saved.plan.steps]: png(Image.fromarray(grid), report=True),
            table: "\n".join([*lines, ""]).encode(),
            plot: _plotted(curves, saved.plan.steps),
        }
    )


def _plotted(curves: Floats, steps: int) -> bytes:
    from matplotlib.figure import Figure  # slow to load

    figure, file = Figure((11, 3)), BytesIO()
    for pair, axes in enumerate(figure.subplots(1, 3, gridspec_kw={"left": 0.05, "right": 0.98, "bottom": 0.16})):
        axes.plot(curves[:, 0], curves[:, 1 + 2 * pair : 3 + 2 * pair], label=LOSSES[2 * pair : 2 * pair + 2], lw=1)
        axes.set(xlabel="step", xlim=(0, steps), ylim=(0, None))
        axes.legend()
    figure.savefig(file, format="png")
    return png(Image.open(file), report=True)
