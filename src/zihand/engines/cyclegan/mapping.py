"""Passing squares through a generator."""

import numpy as np
import torch
from torch import Tensor, nn

from zihand.engines.cyclegan.retouching import Retoucher
from zihand.ink.square import as_bytes
from zihand.messages import Message
from zihand.neural.device import mixed_precision, sole_use
from zihand.numeric import Bitmap

SAMENESS = 0.1  # the share of its inputs' variety below which a generator has collapsed
SHIFTS = (-2, -1), (-1, 1), (0, -2), (1, 0)  # pixels: every phase of a stride of 4, down and across
USUAL_EDGE = 7.0  # sides of a square; a character with less edge than this is a simple one


@torch.no_grad()
def mapped(network: nn.Module, squares: Bitmap) -> Bitmap:
    """What a generator makes of some squares."""
    device = next(network.parameters()).device
    with sole_use(device), mixed_precision(device):
        return _squares_of(network(pictures_of(squares).to(device)))


@torch.no_grad()
def steadied(network: Retoucher, square: Bitmap) -> tuple[Bitmap, Bitmap]:
    """A square retouched for a font, and where its strokes now run.

    Strides leave a ripple on every edge, so it is the mean over shifts. A very simple character is changed less, as
    the generator has met few, and would make them up to the usual amount of ink.
    """
    device, picture = next(network.parameters()).device, pictures_of(square[None])
    edge = np.hypot(*np.gradient(square / 255)).sum() / len(square)
    with sole_use(device), mixed_precision(device):
        shifted = torch.cat([picture.roll(shift, (2, 3)) for shift in SHIFTS]).to(device)
        results = [one.cpu() for one in network.retouched(shifted, min(1, float(edge) / USUAL_EDGE))[:2]]
    made, bent = (
        torch.stack([one.roll((-down, -across), (1, 2)) for one, (down, across) in zip(some, SHIFTS, strict=True)])
        for some in results
    )
    return _squares_of(made.mean(0, True))[0], _squares_of(bent.mean(0, True))[0]


def collapse(given: Bitmap, made: Bitmap) -> Message | None:
    """What is wrong with a generator that made these squares of those, if it is of no use."""
    ink = (made > 127).mean((1, 2))
    if np.median(ink) < 0.002:
        return Message("draws-nothing")
    if np.median(ink) > 0.7:
        return Message("draws-all-ink")
    return Message("draws-alike") if made.std(0).mean() < SAMENESS * given.std(0).mean() else None


def pictures_of(squares: Bitmap) -> Tensor:
    return torch.from_numpy(squares)[:, None] / 127.5 - 1


def _squares_of(pictures: Tensor) -> Bitmap:
    return as_bytes((pictures[:, 0].float().nan_to_num(-1).clamp(-1, 1).cpu().numpy() + 1) / 2)
