"""Training the CycleGAN engine on a hand."""

import hashlib
from contextlib import nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from zihand.api.hands import parted
from zihand.api.inputs import Inputs, listed, nothing_usable
from zihand.api.outputs import Outputs
from zihand.api.ranges import check_choice, check_ranges
from zihand.capture.gathering import gather_ink, surely_read
from zihand.engines.cyclegan.domains import source_squares, style_of
from zihand.engines.cyclegan.lanting import prepared
from zihand.engines.cyclegan.recipe import BLOCKS, COMPOSED_STEPS, RECIPES, Recipe
from zihand.engines.cyclegan.source import Source, source_of
from zihand.engines.cyclegan.stretching import FINER, stretched, tallness
from zihand.errors import InputError, OutputError
from zihand.extras import require
from zihand.files import PathName, check_writable, locked, write_atomically
from zihand.formats import hand as hand_file
from zihand.formats.samples import Advice, Skipped
from zihand.formats.squares import squares_of
from zihand.ink.sample import Sample
from zihand.messages import Message
from zihand.numeric import Bitmap
from zihand.progress import Progress

if TYPE_CHECKING:
    from zihand.engines.cyclegan.run import Plan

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
    decisive = _request(hand.squares, source, options), options.as_recipe(), [one.label for one in hand.samples]
    folder = font.with_name(f"{font.stem}-run-{_digest(repr(decisive).encode())[:6]}")
    return _train(hand, source, options, folder, skipped, progress).run


class _Writing(NamedTuple):
    """Samples and their squares, not yet stretched, without repeats and in an order that owes nothing to names."""

    samples: list[Sample]
    squares: Bitmap


def _hand(inputs: Inputs, recipe: Recipe, skipped: list[Skipped], progress: Progress | None) -> _Writing:
    side = recipe.side * (FINER if recipe.stretched else 1)
    with threadpool_limits(1):
        samples = gather_ink(listed(inputs), skipped.append, progress)
        squares = list(squares_of(samples, side, skipped.append, prepared))
    if len(squares) < FEWEST:
        raise nothing_usable(Message("what-some-hanzi", count=FEWEST), skipped)
    if len(squares) < FEW:
        skipped.append(Advice(Message("count-samples", count=len(squares)), Message("cyclegan-few", count=FEW)))
    by_digest = {_digest(square.tobytes()): (sample, square) for sample, square in squares}
    kept = [by_digest[digest] for digest in sorted(by_digest)]
    return _Writing([sample for sample, _ in kept], np.array([square for _, square in kept]))


def _request(hand: Bitmap, source: Source, options: Options) -> dict[str, Any]:
    font = _digest(source.data) if source.data else None
    return options.completed()._asdict() | {"samples": _digest(hand.tobytes()), "source font": font}


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def _train(
    hand: _Writing, source: Source, options: Options, folder: Path, skipped: list[Skipped], progress: Progress | None
) -> CycleGanReport:
    from zihand.engines.cyclegan import run
    from zihand.engines.cyclegan.training import planned_steps, train
    from zihand.neural import distributed
    from zihand.neural.device import best_device

    Outputs(None, run.reports(folder))  # which refuses a folder where the user has files of those names
    device = best_device()
    with distributed.joined(device), nullcontext() if distributed.rank() else locked(folder / run.CHECKPOINT, 0):
        progress = None if distributed.rank() else progress
        request = _request(hand.squares, source, options) | {"processes": distributed.size()}
        saved = run.load(folder) if run.has_begun(folder) else None
        if saved and (other := [name for name in request if request[name] != saved.plan.request.get(name)]):
            raise InputError(Message("run-differs", folder=folder, names=", ".join(other)))
        if saved and saved.step == saved.plan.steps:
            plan = saved.plan
        else:
            if progress:
                progress(Message("stage-source"), 0, None)
            with threadpool_limits(1):
                plan = saved.plan if saved else _begin(hand, source, options, request, folder)
                x = source_squares(run.source(folder, plan), plan.recipe, plan.style, len(hand.squares), plan.seed)
            y = stretched(hand.squares, plan.recipe.side) if plan.recipe.stretched else hand.squares
            plan = plan if saved else replace(plan, steps=planned_steps(plan.recipe, x, y, options.minutes))
            train(plan, x, y, folder, progress)
    resumed = saved.step if saved else 0
    return CycleGanReport(
        folder, plan.recipe.name, len(hand.squares), plan.steps, resumed, device.type, *parted(skipped)
    )


def _begin(hand: _Writing, source: Source, options: Options, request: dict[str, Any], folder: Path) -> Plan:
    """A new run's plan, but for its steps. Its source is put in its folder."""
    from zihand.engines.cyclegan import composed, run
    from zihand.neural import distributed

    recipe, style = options.as_recipe(), style_of(hand.squares, source)
    files = {folder / run.SOURCE_FONT: source.data} if source.data else {}
    if recipe.fitted and not source.data:
        read = [entry for entry in surely_read(hand.samples) if source.has(entry.char)]
        if len(read) >= composed.FEWEST:
            recipe = replace(recipe, composed=True, steps=options.steps or COMPOSED_STEPS)
            files[folder / run.SOURCE_HAND] = hand_file.encode(read)
    if not distributed.rank():
        write_atomically(files)
    distributed.broadcast(None)  # the others wait for those files
    tall = tallness(hand.squares) if recipe.stretched else 0.0
    return run.Plan(recipe, 0, (options.seed or 0) % 2**63, style, request, tall)
