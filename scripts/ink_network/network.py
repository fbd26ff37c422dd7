"""A small U-Net. Its coarse levels look far along rows and columns, as only its length tells a rule from a stroke."""

import torch
from torch import Tensor, nn
from torch.nn.functional import interpolate, pixel_shuffle


def _layer(inputs: int, outputs: int, kernel: tuple[int, int] = (3, 3), stride: int = 1) -> nn.Module:
    padding = (kernel[0] - 1) // 2, (kernel[1] - 1) // 2
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, padding, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class _Cross(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.along, self.down = _layer(width, width, (1, 7)), _layer(width, width, (7, 1))

    def forward(self, features: Tensor) -> Tensor:
        return features + self.along(features) + self.down(features)


class InkNetwork(nn.Module):
    """From shade to two logits for each pixel: that it is text, and that such text is print. Sides divide by 16."""

    def __init__(self) -> None:
        super().__init__()
        self.downs = nn.ModuleList(
            [
                _layer(3, 16, (4, 4), 2),
                nn.Sequential(_layer(16, 32, stride=2), _layer(32, 32)),
                nn.Sequential(_layer(32, 48, stride=2), _Cross(48)),
                nn.Sequential(_layer(48, 64, stride=2), _Cross(64)),
            ]
        )
        self.narrowings = nn.ModuleList([nn.Conv2d(64, 48, 1), nn.Conv2d(48, 32, 1), nn.Conv2d(32, 16, 1)])
        self.ups = nn.ModuleList([_layer(48, 48), _layer(32, 32), _layer(16, 16)])
        self.text, self.printed = nn.Conv2d(16, 4, 3, padding=1), nn.Conv2d(48, 1, 1)

    def forward(self, shade: Tensor) -> Tensor:
        levels = [shade]
        for down in self.downs:
            levels.append(down(levels[-1]))
        risen = [levels.pop()]
        for narrowing, up in zip(self.narrowings, self.ups, strict=True):
            risen.append(up(levels.pop() + interpolate(narrowing(risen[-1]), scale_factor=2.0)))
        type_ = interpolate(self.printed(risen[1]), scale_factor=8.0)
        return torch.cat([pixel_shuffle(self.text(risen[-1]), 2), type_], 1)
