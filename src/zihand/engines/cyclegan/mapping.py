"""Passing squares through a generator."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from zihand.engines.cyclegan.retouching import Retoucher
from zihand.ink.square import as_bytes, framing, strokes_squared
from zihand.messages import Message
from zihand.neural.device import mixed_precision, sole_use
from zihand.numeric import Bitmap, Floats, runs_of, starts_of

SAMENESS = 0.1  # the share of its inputs' variety below which a generator has collapsed
SHIFTS = (-2, -1), (-1, 1), (0, -2), (1, 0)  # pixels: every phase of a stride of 4, down and across
NEAR, TRACE = 4, 0.2  # pixels over which ink is compared, as in a map of moves; and ink that is granted to any place
WIDTHS = 0.75, 1.3  # the least and the most by which a stroke's width is multiplied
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

    Strides leave a ripple on every edge, so it is the mean over shifts.
    """
    device, picture = next(network.parameters()).device, pictures_of(square[None])
    with sole_use(device), mixed_precision(device):
        shifted = torch.cat([picture.roll(shift, (2, 3)) for shift in SHIFTS]).to(device)
        results = [one.cpu() for one in network.retouched(shifted, _strength(square))[:2]]
    made, bent = (
        torch.stack([one.roll((-down, -across), (1, 2)) for one, (down, across) in zip(some, SHIFTS, strict=True)])
        for some in results
    )
    return _squares_of(made.mean(0, True))[0], _squares_of(bent.mean(0, True))[0]


@torch.no_grad()
def retouched_strokes(network: Retoucher, strokes: list[Floats], side: int) -> list[Floats]:
    """A pen path with a generator's bend, and its gain or loss of ink as width. Its pixels would blur detail."""
    device, square = next(network.parameters()).device, as_bytes(strokes_squared(strokes, side))
    with sole_use(device), mixed_precision(device):
        made, bent, moves = network.retouched(pictures_of(square[None]).to(device), _strength(square))
        made_ink, bent_ink = (functional.avg_pool2d(one.float().cpu() + 1, NEAR) + TRACE for one in (made, bent))
        maps = torch.cat([moves.cpu(), made_ink / bent_ink], 1)
    points = np.concatenate(strokes)
    centre, scale = framing(points, side)
    places = torch.from_numpy((points[None, None, :, :2] - centre) * scale * 2 / side).float()
    found = functional.grid_sample(maps, places, "bicubic", "border", False)[0, :, 0].numpy().T
    points[:, :2] -= found[:, :2] * side / 2 / scale  # a move says whence a pixel's ink comes
    points[:, 2] *= found[:, 2].clip(*WIDTHS)
    return runs_of(points, starts_of(list(map(len, strokes))))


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


def _strength(square: Bitmap) -> float:
    """A very simple character is changed less: a generator has met few, and would make up the usual amount of ink."""
    return min(1, float(np.hypot(*np.gradient(square / 255)).sum()) / len(square) / USUAL_EDGE)


def _squares_of(pictures: Tensor) -> Bitmap:
    return as_bytes((pictures[:, 0].float().nan_to_num(-1).clamp(-1, 1).cpu().numpy() + 1) / 2)
