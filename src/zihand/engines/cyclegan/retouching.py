"""The `fast` recipe's networks. Its generator bends a picture and retouches it, and starts by changing nothing.

The paper's must first learn to copy a character, which takes most of a short run, and it then loses strokes.
"""

import math
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from zihand.engines.cyclegan.recipe import Recipe

BEND = 0.1  # half sides by which a point moves for an output of 1
CONTRAST = 2.5  # with which the bent picture enters the last tanh; more makes it harder to add ink to blank paper
SLOPE = 0.2


class Retouched(NamedTuple):
    picture: Tensor
    bent: Tensor  # before retouching
    moves: Tensor  # the bending, as (x, y) maps in half sides


class Retoucher(nn.Module):
    """An encoder, a dense or residual transfer module and a decoder, as in the paper, but slim and with no norms."""

    def __init__(self, recipe: Recipe) -> None:
        super().__init__()
        width, self.is_dense = recipe.width, recipe.generator == "densenet"
        self.fine, self.coarse = _unit(1, width, 6, 2), _unit(width, 2 * width, 4, 2)
        # Dilation lets the later blocks see across the whole character.
        dilations = [(1, 2, 4)[block % 3] for block in range(recipe.blocks)]
        if self.is_dense:
            blocks = [_unit((2 + i) * width, width, 3, dilation=dilation) for i, dilation in enumerate(dilations)]
        else:
            blocks = [_unit(2 * width, 2 * width, 3, dilation=dilation) for dilation in dilations]
        self.blocks = nn.ModuleList(blocks)
        self.gathered = _unit((2 + recipe.blocks * self.is_dense) * width, 2 * width, 1)
        self.moves, self.up = nn.Conv2d(2 * width, 2, 3, padding=1), nn.Conv2d(2 * width, 4 * width, 1)
        self.again = nn.Conv2d(1, width, 6, 2, 2)
        self.touch = nn.Sequential(nn.LeakyReLU(SLOPE), _unit(width, width, 3), nn.Conv2d(width, 4, 3, padding=1))
        for parameter in (*self.moves.parameters(), *self.touch[-1].parameters()):
            nn.init.zeros_(parameter)

    def forward(self, picture: Tensor) -> Tensor:
        return self.retouched(picture).picture

    def retouched(self, picture: Tensor, strength: float = 1.0) -> Retouched:
        x = self.coarse(self.fine(picture + 1))
        for block in self.blocks:
            x = torch.cat([x, block(x)], 1) if self.is_dense else x + block(x) / 2
        x = self.gathered(x)
        moves = strength * BEND * self.moves(x).float()
        grid = functional.interpolate(moves, picture.shape[2:], mode="bilinear").permute(0, 2, 3, 1)
        bent = sampled(picture, grid + _places(picture))
        touch = self.touch(self.again(bent + 1) + functional.pixel_shuffle(self.up(x), 2))
        # Only near a stroke, or it would speckle the paper with notes for the other generator to read.
        near = functional.max_pool2d(functional.avg_pool2d(bent.detach() + 1, 2), 3, 1, 1).clamp(max=1)
        retouched = torch.tanh(CONTRAST * bent + functional.pixel_shuffle(touch * near, 2)) / math.tanh(CONTRAST)
        return Retouched(bent.lerp(retouched, strength), bent, moves)


class Critic(nn.Module):
    """A PatchGAN with no norms, whose patches are 46 pixels across."""

    def __init__(self, recipe: Recipe) -> None:
        super().__init__()
        width = recipe.width
        self.layers = nn.Sequential(
            _unit(1, width, 6, 2),
            _unit(width, 2 * width, 4, 2),
            _unit(2 * width, 4 * width, 4, 2),
            nn.Conv2d(4 * width, 1, 3, padding=1),
        )

    def forward(self, picture: Tensor) -> Tensor:
        return self.layers(picture + 1)


def jolted(pictures: Tensor, jolts: Tensor) -> Tensor:
    """Each picture through an affine map that differs from none by its row of `jolts`, of shape (2, 3)."""
    places = _places(pictures)
    return sampled(pictures, places + places @ jolts[:, None, :, :2].transpose(2, 3) + jolts[:, None, None, :, 2])


def sampled(pictures: Tensor, places: Tensor) -> Tensor:
    """The pictures at the given places, with paper beyond their edges."""
    return functional.grid_sample(pictures.float() + 1, places.float(), align_corners=False) - 1


def _places(pictures: Tensor) -> Tensor:
    """Each pixel's (x, y), from -1 to 1."""
    side = pictures.shape[2]
    line = torch.linspace(1 / side - 1, 1 - 1 / side, side, device=pictures.device)
    return torch.stack(torch.meshgrid(line, line, indexing="xy"), 2)


def _unit(inputs: int, outputs: int, kernel: int, stride: int = 1, dilation: int = 1) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, dilation * (kernel - stride) // 2, dilation)
    nn.init.kaiming_normal_(convolution.weight, SLOPE)
    return nn.Sequential(convolution, nn.LeakyReLU(SLOPE, inplace=True))
