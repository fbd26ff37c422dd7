"""Training the CycleGAN engine on a hand."""

import hashlib
from contextlib import nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from zihand.api.hands import parted
from zihand.api.inputs import Inputs, listed, nothing_usable
from zihand.api.outputs import Outputs
from zihand.api.ranges import check_choice, check_ranges
from zihand.capture.gathering import gather_ink
from zihand.engines.cyclegan.domains import source_squares, style_of
from zihand.engines.cyclegan.lanting import prepared
from zihand.engines.cyclegan.recipe import BLOCKS, RECIPES, Recipe
from zihand.engines.cyclegan.source import Source, source_of
from zihand.engines.cyclegan.stretching import FINER, stretched, tallness
from zihand.errors import InputError, OutputError
from zihand.extras import require
from zihand.files import PathName, check_writable, locked, write_atomically
from zihand.formats.samples import Advice, Skipped
from zihand.formats.squares import squares_of
from zihand.messages import Message
from zihand.numeric import Bitmap
from zihand.progress import Progress

FEWEST, FEW = 2, 50  # samples: to train at all, and for a hand's look


@dataclass(frozen=True)
class CycleGanReport:
    """What `train_cyclegan` did. `resumed` is how many of its steps had been taken before."""

    run: Path
    recipe: str
    samples: int
    steps: int
    resumed: int
    device: str
    skipped: tuple[Skipped, ...]
    advice: tuple[Message, ...]


class Options(NamedTuple):
    """What was asked for. None leaves it to the run that is resumed, or else to the recipe."""

    recipe: str | None = None
    generator: str | None = None
    blocks: int | None = None
    minutes: float | None = None
    steps: int | None = None
    seed: int | None = None

    def checked(self) -> Options:
        check_choice("recipe", self.recipe, RECIPES)
        check_choice("generator", self.generator, BLOCKS)
        check_ranges(blocks=self.blocks, minutes=self.minutes, steps=self.steps)
        if self.minutes and self.steps:
            raise OutputError(Message("minutes-and-steps"))
        return self

    def completed(self) -> Options:
        generator = self.generator or "densenet"
        recipe, blocks = self.recipe or "fast", self.blocks or BLOCKS[generator]
        return self._replace(recipe=recipe, generator=generator, blocks=blocks, seed=self.seed or 0)

    def as_recipe(self) -> Recipe:
        name, generator, blocks, _, steps, _ = self.completed()
        assert name and generator and blocks
        return replace(RECIPES[name], generator=generator, blocks=blocks, steps=steps or RECIPES[name].steps)


def train_cyclegan(
    inputs: Inputs,
    output: PathName,
    *,
    recipe: str | None = None,
    source_font: PathName | None = None,
    minutes: float | None = None,
    steps: int | None = None,
    generator: str | None = None,
    blocks: int | None = None,
    seed: int | None = None,
    resume: bool = False,
    progress: Progress | None = None,
) -> CycleGanReport:
    """Train a CycleGAN to redraw printed characters in a hand. The samples need no labels.

    output: the run's folder, which `make_font` takes as its `model`.
    recipe: "fast", the default; "paper", the published one; or "small", the same with a fraction of the work.
    source_font: the font to redraw; by default, our reference strokes.
    minutes, steps: how long to train; by default, as the recipe says.
    generator, blocks: "densenet" or "resnet", and the blocks of its transfer module; by default 5 or 6.
    resume: go on from the folder's checkpoint, if it has one. Options that are left out are then the run's own.

    Raises `InputError` if the samples are unusable or not the run's, `OutputError` if the folder cannot be written,
    `TrainingError` if training goes wrong, and `MissingExtraError` without PyTorch.
    """
    folder, options = Path(output), Options(recipe, generator, blocks, minutes, steps, seed).checked()
    check_writable(folder / "losses.csv")
    require("neural", Message("job-cyclegan"))
    from zihand.engines.cyclegan import run

    font = None if source_font is None else Path(source_font)
    begun = None
    if run.has_begun(folder):
        if not resume:
            raise OutputError(Message("run-exists", folder=folder))
        begun = run.load(folder).plan
        asked = begun.request
        options = Options(*(asked.get(name) if own is None else own for name, own in options._asdict().items()))
        font = font or (folder / run.SOURCE_FONT if asked.get("source font") else None)
    skipped: list[Skipped] = []
    source, copy = source_of(font), folder / run.SOURCE_FONT
    if source.data and not run.has_begun(folder) and copy.exists() and source_of(copy).data != source.data:
        raise OutputError(Message("run-other-font", folder=folder, name=run.SOURCE_FONT))
    hand = _hand(inputs, begun.recipe if begun else options.as_recipe(), skipped, progress)
    return _train(hand, source, options, folder, skipped, progress)


def train_beside(
    font: Path,
    inputs: Inputs,
    options: Options,
    source_font: PathName | None,
    skipped: list[Skipped],
    progress: Progress | None,
) -> Path:
    """Train in a folder beside a font, named for all that decides the result. So a run resumes, and replaces none."""
    options.checked()
    require("neural", Message("job-cyclegan"))
    source = source_of(None if source_font is None else Path(source_font))
    hand = _hand(inputs, options.as_recipe(), skipped, progress)
    decisive = _request(hand, source, options), options.as_recipe()
    folder = font.with_name(f"{font.stem}-run-{_digest(repr(decisive).encode())[:6]}")
    return _train(hand, source, options, folder, skipped, progress).run


def _hand(inputs: Inputs, recipe: Recipe, skipped: list[Skipped], progress: Progress | None) -> Bitmap:
    """The samples' squares, not yet stretched, without repeats and in an order that owes nothing to their names."""
    side = recipe.side * (FINER if recipe.stretched else 1)
    with threadpool_limits(1):
        samples = gather_ink(listed(inputs), skipped.append, progress)
        squares = [square for _, square in squares_of(samples, side, skipped.append, prepared)]
    if len(squares) < FEWEST:
        raise nothing_usable(Message("what-some-hanzi", count=FEWEST), skipped)
    if len(squares) < FEW:
        skipped.append(Advice(Message("count-samples", count=len(squares)), Message("cyclegan-few", count=FEW)))
    by_digest = {_digest(square.tobytes()): square for square in squares}
    return np.array([by_digest[digest] for digest in sorted(by_digest)])


def _request(hand: Bitmap, source: Source, options: Options) -> dict[str, Any]:
    font = _digest(source.data) if source.data else None
    return options.completed()._asdict() | {"samples": _digest(hand.tobytes()), "source font": font}


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def _train(
    hand: Bitmap, source: Source, options: Options, folder: Path, skipped: list[Skipped], progress: Progress | None
) -> CycleGanReport:
    from zihand.engines.cyclegan import run
    from zihand.engines.cyclegan.training import planned_steps, train
    from zihand.neural import distributed
    from zihand.neural.device import best_device

    Outputs(None, run.reports(folder))  # which refuses a folder where the user has files of those names
    recipe, seed, device = options.as_recipe(), (options.seed or 0) % 2**63, best_device()
    with distributed.joined(device), nullcontext() if distributed.rank() else locked(folder / run.CHECKPOINT, 0):
        progress = None if distributed.rank() else progress
        request = _request(hand, source, options) | {"processes": distributed.size()}
        saved = run.load(folder) if run.has_begun(folder) else None
        if saved and (other := [name for name in request if request[name] != saved.plan.request.get(name)]):
            raise InputError(Message("run-differs", folder=folder, names=" and ".join(other)))
        if not saved or saved.step < saved.plan.steps:
            if progress:
                progress(Message("stage-source"), 0, None)
            recipe = saved.plan.recipe if saved else recipe
            y, tall = (stretched(hand, recipe.side), tallness(hand)) if recipe.stretched else (hand, 0.0)
            with threadpool_limits(1):
                style = saved.plan.style if saved else style_of(hand, source)
                x = source_squares(source, recipe, style, len(hand), seed)
            if source.data and not distributed.rank():
                write_atomically({folder / run.SOURCE_FONT: source.data})
            steps = saved.plan.steps if saved else planned_steps(recipe, x, y, options.minutes)
            train(saved.plan if saved else run.Plan(recipe, steps, seed, style, request, tall), x, y, folder, progress)
    steps, resumed = (saved.plan.steps, saved.step) if saved else (steps, 0)
    return CycleGanReport(folder, recipe.name, len(hand), steps, resumed, device.type, *parted(skipped))
