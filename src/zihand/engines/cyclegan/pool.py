"""The image pool: discriminators are shown old fakes as well as new, so that generators cannot go round in circles."""

import numpy as np
import torch
from torch import Tensor, nn


def pool_slots(size: int, seen: int, count: int, rng: np.random.Generator) -> list[list[int]]:
    """For each of `count` new fakes: the slot that it is put in, and 1 if what lay there is shown in its place.

    The first `size` fill the pool. Of the rest, half change places with an old one, and half go in a spare slot.
    """

    def slot(number: int) -> list[int]:
        return [number, 0] if number < size else [int(rng.integers(size)), 1] if rng.random() < 0.5 else [size, 0]

    return [slot(number) for number in range(seen, seen + count)]


class Pool(nn.Module):
    fakes: Tensor

    def __init__(self, size: int, side: int) -> None:
        super().__init__()
        self.register_buffer("fakes", torch.zeros(size + 1, 1, side, side))

    def forward(self, new: Tensor, slots: Tensor) -> Tensor:
        shown = []
        for fake, slot in zip(new.split(1), slots, strict=True):
            shown.append(torch.where(slot[1] > 0, self.fakes.index_select(0, slot[:1]), fake))
            self.fakes.index_copy_(0, slot[:1], fake)
        return torch.cat(shown)
