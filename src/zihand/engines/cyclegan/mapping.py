"""Passing squares through a generator."""

import numpy as np
import torch
from torch import Tensor, nn

from zihand.engines.cyclegan.retouching import Retoucher
from zihand.ink.square import as_bytes
from zihand.neural.device import mixed_precision
from zihand.numeric import Bitmap

SAMENESS = 0.1  # the share of its inputs' variety below which a generator has collapsed


def mapped(network: nn.Module, squares: Bitmap) -> Bitmap:
    """What a generator makes of some squares."""
    return guided(network, squares)[0]


@torch.no_grad()
def guided(network: nn.Module, squares: Bitmap) -> tuple[Bitmap, Bitmap | None]:
    """The same; and where their strokes now run, if the generator can say."""
    device = next(network.parameters()).device
    with mixed_precision(device):
        pictures = pictures_of(squares).to(device)
        if not isinstance(network, Retoucher):
            return _squares_of(network(pictures)), None
        made, bent, _ = network.retouched(pictures)
    return _squares_of(made), _squares_of(bent)


def collapse(given: Bitmap, made: Bitmap) -> str | None:
    """What is wrong with a generator that made these squares of those, if it is of no use."""
    ink = (made > 127).mean((1, 2))
    if np.median(ink) < 0.002:
        return "it draws nothing"
    if np.median(ink) > 0.7:
        return "it fills the paper with ink"
    return "it draws every character alike" if made.std(0).mean() < SAMENESS * given.std(0).mean() else None


def pictures_of(squares: Bitmap) -> Tensor:
    return torch.from_numpy(squares)[:, None] / 127.5 - 1


def _squares_of(pictures: Tensor) -> Bitmap:
    return as_bytes((pictures[:, 0].float().nan_to_num(-1).clamp(-1, 1).cpu().numpy() + 1) / 2)
