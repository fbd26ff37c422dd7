"""Layers that give what PyTorch's own do, several times as quickly on a processor. A GPU needs no such help."""

import torch
from torch import Tensor, nn
from torch.nn import functional

TILE = 2, 4  # output pixels that `ToGrey` works out together


class InstanceNorm(nn.Module):
    """For one picture it is a batch norm, whose kernel reads channels-last memory without a copy."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.weight, self.bias = nn.Parameter(torch.ones(channels)), nn.Parameter(torch.zeros(channels))

    def forward(self, x: Tensor) -> Tensor:
        normed = [functional.batch_norm(one, None, None, self.weight, self.bias, training=True) for one in x.split(1)]
        return torch.cat(normed) if len(normed) > 1 else normed[0]


class Mirror(nn.ReflectionPad2d):
    """Padding that keeps its input's precision. Autocast would widen it to float32."""

    def forward(self, x: Tensor) -> Tensor:
        with torch.autocast(x.device.type, enabled=False):
            return super().forward(x)


class Doubling(nn.ConvTranspose2d):
    """A 3×3 convolution of stride ½. The bias is added apart, as its slope would take longer than all the rest."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__(inputs, outputs, 3)

    def forward(self, x: Tensor) -> Tensor:  # type: ignore[override]
        assert self.bias is not None
        doubled = functional.conv_transpose2d(x, self.weight, None, 2, 1, 1)
        return doubled.add_(self.bias.to(doubled.dtype)[:, None, None])


class FromGrey(nn.Conv2d):
    """A convolution of one channel, as a product of matrices. It leaves channels last for the layers after it."""

    def forward(self, x: Tensor) -> Tensor:
        if not x.is_cpu:
            return super().forward(x)
        (kernel, _), (stride, _) = self.kernel_size, self.stride
        patches = functional.unfold(x, kernel, padding=int(self.padding[0]), stride=stride)
        side = round(patches.shape[2] ** 0.5)
        maps = functional.linear(patches.transpose(1, 2), self.weight.flatten(1), self.bias)
        return maps.unflatten(1, (side, side)).permute(0, 3, 1, 2)


class ToGrey(nn.Conv2d):
    """A convolution to one channel. Alone it would fill one lane of a vector, so neighbouring pixels fill the rest."""

    def forward(self, x: Tensor) -> Tensor:
        if not x.is_cpu:
            return super().forward(x)
        rows, columns = TILE
        shifts = [(j, columns - 1 - j, i, rows - 1 - i) for i in range(rows) for j in range(columns)]
        tiles = functional.conv2d(x, torch.cat([functional.pad(self.weight, shift) for shift in shifts]), stride=TILE)
        count, _, down, across = tiles.shape
        grey = tiles.unflatten(1, TILE).permute(0, 3, 1, 4, 2).reshape(count, 1, down * rows, across * columns)
        return grey + self.bias
