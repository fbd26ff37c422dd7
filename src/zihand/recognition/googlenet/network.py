"""The network: GoogLeNet's stem and its first four Inception modules, then two full layers.

At width 1 it has the published shapes. Batch norm stands in for local response norm, as it trains far sooner.
"""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

# Channels of the 1×1 branch; before and after the 3×3; before and after the 5×5; after the pooling.
MODULES = (
    (64, 96, 128, 16, 32, 32),
    (128, 128, 192, 32, 96, 64),
    (192, 96, 208, 16, 48, 64),
    (160, 112, 224, 24, 64, 64),
)
STRIDE = 16  # pixels between the places of the last Inception module
GRID = 4  # places across what the full layers see


class Inception(nn.Module):
    def __init__(self, inputs: int, channels: list[int]) -> None:
        super().__init__()
        one, before_three, three, before_five, five, pooled = channels
        self.shares, self.outputs = [one, before_three, before_five], one + three + five + pooled
        self.ones = _unit(inputs, sum(self.shares), 1)  # three branches begin alike, and run quicker as one
        self.three, self.five = _unit(before_three, three, 3), _unit(before_five, five, 5)
        self.pooled = nn.Sequential(nn.MaxPool2d(3, 1, 1), _unit(inputs, pooled, 1))

    def forward(self, x: Tensor) -> Tensor:
        one, three, five = self.ones(x).split(self.shares, 1)
        return torch.cat([one, self.three(three), self.five(five), self.pooled(x)], 1)


class GridPool(nn.Module):
    """`AdaptiveAvgPool2d` as products of matrices, since Apple's MPS has it only for sizes that divide evenly."""

    means: Tensor

    def __init__(self, places: int) -> None:
        super().__init__()
        self.register_buffer("means", functional.adaptive_avg_pool1d(torch.eye(places), GRID), persistent=False)

    def forward(self, x: Tensor) -> Tensor:
        return self.means.T @ x @ self.means


class GoogLeNet(nn.Module):
    """From squares `side` across to class scores, and to the input of Inception module 3, which measures style."""

    def __init__(self, classes: int, width: float = 1, side: int = 120) -> None:
        super().__init__()

        def scaled(channels: int) -> int:
            return max(8, round(channels * width / 8) * 8)  # processors take channels eight at a time

        modules, channels = [], scaled(192)
        for sizes in MODULES:
            modules.append(Inception(channels, list(map(scaled, sizes))))
            channels = modules[-1].outputs
        self.early = nn.Sequential(
            _pooled_unit(1, scaled(64), 7, 2),
            _unit(scaled(64), scaled(64), 1),
            _pooled_unit(scaled(64), scaled(192), 3),
            *modules[:2],
            nn.MaxPool2d(2, ceil_mode=True),
        )
        self.late = nn.Sequential(
            *modules[2:],
            GridPool(places) if (places := math.ceil(side / STRIDE)) != GRID else nn.Identity(),
            _unit(channels, scaled(128), 1),
            nn.Flatten(),
            nn.Linear(scaled(128) * GRID**2, scaled(1024), bias=False),
            nn.BatchNorm1d(scaled(1024)),
            nn.ReLU(inplace=True),
        )
        self.classes = nn.Linear(scaled(1024), classes)

    def forward(self, squares: Tensor) -> tuple[Tensor, Tensor]:
        style = self.early(squares)
        return self.classes(self.late(style)), style


def _unit(inputs: int, outputs: int, kernel: int, stride: int = 1) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, kernel // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


def _pooled_unit(inputs: int, outputs: int, kernel: int, stride: int = 1) -> nn.Sequential:
    """Pooling comes before the norm, which then has a quarter of the work."""
    unit = _unit(inputs, outputs, kernel, stride)
    return unit.insert(1, nn.MaxPool2d(2, ceil_mode=True))
