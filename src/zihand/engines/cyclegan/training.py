"""The training loop. A step depends only on the plan, its number and the state, so a stopped run resumes exactly."""

import time
from functools import lru_cache
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from zihand.engines.cyclegan import run
from zihand.engines.cyclegan.mapping import collapse, mapped, pictures_of
from zihand.engines.cyclegan.recipe import Recipe
from zihand.engines.cyclegan.run import Plan, Saved
from zihand.engines.cyclegan.step import LOSSES, Batch, CycleGan, batch_of
from zihand.errors import TrainingError
from zihand.messages import Message
from zihand.neural import distributed
from zihand.neural.device import best_device
from zihand.neural.graph import WARM_UP, Stepper
from zihand.neural.streams import Job, finished
from zihand.numeric import Bitmap, Ints
from zihand.progress import Progress

CHECK_EVERY = 20  # steps; looking at the losses makes a GPU wait
SAVE_EVERY = 30  # seconds, or longer where saving would take over its share of the time
SAVING_SHARE = 1 / 30
SHOWN = 12  # characters in a sample grid
SETTLED = 1000  # steps before which a generator may still draw a blank
TIMED = 2.0  # seconds for which steps are timed


def planned_steps(recipe: Recipe, x: Bitmap, y: Bitmap, minutes: float | None) -> int:
    """The recipe's steps, an epoch being the larger set once; or as many as this machine takes in the minutes."""
    if minutes is None:
        return recipe.steps or max(1, recipe.epochs * max(len(x), len(y)) // (recipe.batch * distributed.size()))
    device, batch, count, start = best_device(), _batch(recipe, 0, x, y, 0, 1), -WARM_UP - 1, 0.0
    stepper = Stepper(CycleGan(recipe, 0, device).step, device)
    while distributed.broadcast(count < 1 or time.monotonic() - start < TIMED):
        stepper(*batch).cpu()
        count += 1
        start = start if count > 0 else time.monotonic()
    return distributed.broadcast(max(1, int(60 * minutes * count / (time.monotonic() - start))))


def train(plan: Plan, x: Bitmap, y: Bitmap, folder: Path, progress: Progress | None = None) -> None:
    """Take a run to its end, from its checkpoint if it has one. Raises `TrainingError` if it goes wrong."""
    finished(training(plan, x, y, folder, progress))


def training(
    plan: Plan, x: Bitmap, y: Bitmap, folder: Path, progress: Progress | None = None, may_collapse: bool = False
) -> Job[None]:
    """`train`, as a job that can share a GPU."""
    device, losses = best_device(), torch.empty(0, len(LOSSES))
    gan, recent = CycleGan(plan.recipe, plan.seed, device), list[Tensor]()
    if run.has_begun(folder):
        tensors = run.load(folder).tensors
        gan.restore(tensors)
        losses = tensors["losses"]
    stepper, due = Stepper(gan.step, device), time.monotonic() + SAVE_EVERY
    for done in range(len(losses) + 1, plan.steps + 1):
        recent.append(stepper(*_batch(plan.recipe, plan.seed, x, y, done - 1, plan.steps)))
        if progress:
            progress(Message("stage-training"), done, plan.steps)
        if done % CHECK_EVERY and done < plan.steps:
            continue
        yield
        latest, recent = torch.stack(recent), []
        distributed.average([latest])
        losses = torch.cat([losses, latest.cpu()])
        if not latest.isfinite().all():
            first = int(losses.sum(1).isfinite().sum()) + 1
            raise TrainingError(Message("losses-not-numbers", step=first))
        if distributed.broadcast(done == plan.steps or time.monotonic() > due):
            began, tensors, rows = time.monotonic(), gan.tensors(), _shown(gan, x, y)
            if done >= SETTLED and not may_collapse and (cause := collapse(rows[0], rows[1])):
                raise TrainingError(Message("run-collapsed", folder=folder, step=done, cause=cause))
            if not distributed.rank():
                run.save(folder, Saved(plan, tensors | {"losses": losses}), rows)
            due = time.monotonic() + max(SAVE_EVERY, (time.monotonic() - began) / SAVING_SHARE)


def _batch(recipe: Recipe, seed: int, x: Bitmap, y: Bitmap, step: int, steps: int) -> Batch:
    first = (step * distributed.size() + distributed.rank()) * recipe.batch

    def next_of(side: int, squares: Bitmap) -> Tensor:
        places = (divmod(number, len(squares)) for number in range(first, first + recipe.batch))
        return pictures_of(squares[[_order(seed, side, len(squares), epoch)[at] for epoch, at in places]])

    rng = np.random.default_rng([seed, 2 + distributed.rank(), step])
    return batch_of(next_of(0, x), next_of(1, y), recipe, step, steps, rng)


@lru_cache(4)
def _order(seed: int, side: int, count: int, epoch: int) -> Ints:
    """Each side is shuffled by itself, so that no pair recurs."""
    return np.random.default_rng([seed, side, epoch]).permutation(count)


def _shown(gan: CycleGan, x: Bitmap, y: Bitmap) -> list[Bitmap]:
    """x, G(x), F(G(x)), y, F(y) and G(F(y))."""
    x, y = (np.take(one, range(SHOWN), 0, mode="wrap") for one in (x, y))
    written, printed = mapped(gan.writer, x), mapped(gan.generators[1], y)
    return [x, written, mapped(gan.generators[1], written), y, printed, mapped(gan.writer, printed)]
