"""Steps of the `paper` recipe beside a plain float32 loop over the same networks, from the same weights.

python benchmarks/training_speed.py [--steps N]
"""

import argparse
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from unittest.mock import patch

import numpy as np
import torch
from plain_cyclegan import PlainCycleGan
from torch import Tensor

from zihand.engines.cyclegan.domains import printed_squares
from zihand.engines.cyclegan.mapping import pictures_of
from zihand.engines.cyclegan.recipe import BLOCKS, RECIPES
from zihand.engines.cyclegan.source import StrokeSource
from zihand.engines.cyclegan.step import CycleGan, batch_of
from zihand.neural import winograd
from zihand.neural.device import best_device, has_bfloat16
from zihand.neural.graph import WARM_UP, Stepper


def timed(step: Callable[[], Tensor], steps: int) -> tuple[Tensor, float]:
    """The first step's losses, and the median seconds of later steps."""
    losses, seconds = [], []
    for _ in range(steps + (WARM_UP + 1 if best_device().type == "cuda" else 1)):
        start = time.perf_counter()
        losses.append(step().cpu())
        seconds.append(time.perf_counter() - start)
    return losses[0], float(np.median(seconds[-steps:]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=15)
    steps, device = parser.parse_args().steps, best_device()
    print(f"{device.type}, {torch.get_num_threads()} threads, {'with' if has_bfloat16(device) else 'without'} bfloat16")
    for kind, blocks in BLOCKS.items():
        recipe = replace(RECIPES["paper"], generator=kind, blocks=blocks)
        x, y = pictures_of(printed_squares(StrokeSource(), "永和", recipe.side)).split(1)
        gan, batch = CycleGan(recipe, 0, device), batch_of(x, y, recipe, 0, 1, np.random.default_rng(0))
        plain = PlainCycleGan(kind, recipe.width, gan.parameters(), device)
        stepper = Stepper(gan.step, device)  # first, so that the plain loop has its memory settings too
        theirs, slow = timed(partial(plain.step, x.to(device), y.to(device)), steps)
        ours, quick = timed(partial(stepper, *batch), steps)
        with patch.object(winograd, "WIDE", np.inf):
            _, direct = timed(partial(stepper, *batch), steps)
        apart = float((ours / theirs - 1).abs().max())
        print(f"{kind}: plain {slow:.4f} s, zihand {quick:.4f} s, {slow / quick:.2f}×; first losses within {apart:.3%}")
        if device.type == "cpu":
            print(f"  without Winograd's convolution: {direct:.4f} s")


if __name__ == "__main__":
    main()
