"""The paper's networks (its Table 1 and section 3), on one grey channel from -1, paper, to 1, ink."""

import torch
from torch import Tensor, nn

from zihand.engines.cyclegan.layers import Doubling, FromGrey, InstanceNorm, Mirror, ToGrey
from zihand.engines.cyclegan.recipe import Recipe
from zihand.neural.winograd import Winograd

SPREAD = 0.02  # of the first weights


class DenseTransfer(nn.Module):
    """Equation 6: each block sees the maps of all before it. The last one's alone go on."""

    def __init__(self, channels: int, blocks: int) -> None:
        super().__init__()
        sizes = range(channels, channels * (blocks + 1), channels)
        self.blocks = nn.ModuleList(nn.Sequential(*_norm_relu(size), Winograd(size, channels)) for size in sizes)

    def forward(self, x: Tensor) -> Tensor:
        *earlier, last = self.blocks
        for block in earlier:
            x = torch.cat([x, block(x)], 1)
        return last(x)


class ResidualTransfer(nn.Module):
    """Equation 5: each block adds to what it is given."""

    def __init__(self, channels: int, blocks: int) -> None:
        super().__init__()
        self.blocks = nn.ModuleList(
            nn.Sequential(
                Winograd(channels, channels),
                *_norm_relu(channels),
                Winograd(channels, channels),
                InstanceNorm(channels),
            )
            for _ in range(blocks)
        )

    def forward(self, x: Tensor) -> Tensor:
        for block in self.blocks:
            x = x + block(x)
        return x


class Generator(nn.Module):
    """An encoder, a transfer module and a decoder."""

    def __init__(self, recipe: Recipe) -> None:
        super().__init__()
        width, transfer = recipe.width, DenseTransfer if recipe.generator == "densenet" else ResidualTransfer
        self.shortcut = recipe.shortcut
        self.layers = _initialised(
            *(Mirror(3), FromGrey(1, width, 7), *_norm_relu(width)),
            *(nn.Conv2d(width, 2 * width, 3, 2, 1), *_norm_relu(2 * width)),
            *(nn.Conv2d(2 * width, 4 * width, 3, 2, 1), *_norm_relu(4 * width)),
            transfer(4 * width, recipe.blocks),
            *(Doubling(4 * width, 2 * width), *_norm_relu(2 * width)),
            *(Doubling(2 * width, width), *_norm_relu(width)),
            *(Mirror(3), ToGrey(width, 1, 7)),
        )

    def forward(self, picture: Tensor) -> Tensor:
        return torch.tanh(self.layers(picture) + self.shortcut * picture)


def patch_gan(recipe: Recipe) -> nn.Module:
    """Each of its outputs judges one patch."""
    width = round(recipe.wider * recipe.width)
    layers: list[nn.Module] = [FromGrey(1, width, 4, 2, 1), nn.LeakyReLU(0.2)]
    for stride in [2] * (recipe.halvings - 1) + [1]:
        layers += [nn.Conv2d(width, 2 * width, 4, stride, 1), InstanceNorm(2 * width), nn.LeakyReLU(0.2, True)]
        width *= 2
    return _initialised(*layers, nn.Conv2d(width, 1, 4, 1, 1))


def _norm_relu(channels: int) -> tuple[nn.Module, ...]:
    return InstanceNorm(channels), nn.ReLU(inplace=True)


def _initialised(*layers: nn.Module) -> nn.Module:
    network = nn.Sequential(*layers)
    for layer in network.modules():
        if isinstance(layer, nn.Conv2d | nn.ConvTranspose2d | InstanceNorm):
            assert layer.bias is not None
            nn.init.normal_(layer.weight, isinstance(layer, InstanceNorm), SPREAD)
            nn.init.zeros_(layer.bias)
    return network
