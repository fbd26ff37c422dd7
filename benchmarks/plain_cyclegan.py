"""The paper's CycleGAN in stock PyTorch layers and a plain float32 loop. It shares no code with zihand's.

It is the peer of `training_speed.py`, and what the tests check zihand's networks and losses against.
"""

from collections.abc import Iterable

import torch
from torch import Tensor, nn


class Dense(nn.Module):
    def __init__(self, inputs: int, outputs: int, is_last: bool) -> None:
        super().__init__()
        self.is_last = is_last
        self.body = nn.Sequential(*norm_relu(inputs), nn.Conv2d(inputs, outputs, 3, 1, 1, padding_mode="reflect"))

    def forward(self, x: Tensor) -> Tensor:
        return self.body(x) if self.is_last else torch.cat([x, self.body(x)], 1)


class Residual(nn.Module):
    def __init__(self, size: int) -> None:
        super().__init__()
        first, second = (nn.Conv2d(size, size, 3, 1, 1, padding_mode="reflect") for _ in range(2))
        self.body = nn.Sequential(first, *norm_relu(size), second, nn.InstanceNorm2d(size, affine=True))

    def forward(self, x: Tensor) -> Tensor:
        return x + self.body(x)


def norm_relu(size: int) -> list[nn.Module]:
    return [nn.InstanceNorm2d(size, affine=True), nn.ReLU()]


def generator(kind: str, w: int) -> nn.Module:
    dense = [Dense(4 * w * n, 4 * w, n == 5) for n in range(1, 6)]
    return nn.Sequential(
        *[nn.Conv2d(1, w, 7, 1, 3, padding_mode="reflect"), *norm_relu(w)],
        *[nn.Conv2d(w, 2 * w, 3, 2, 1), *norm_relu(2 * w), nn.Conv2d(2 * w, 4 * w, 3, 2, 1), *norm_relu(4 * w)],
        *(dense if kind == "densenet" else [Residual(4 * w) for _ in range(6)]),
        *[nn.ConvTranspose2d(4 * w, 2 * w, 3, 2, 1, 1), *norm_relu(2 * w)],
        *[nn.ConvTranspose2d(2 * w, w, 3, 2, 1, 1), *norm_relu(w)],
        *[nn.Conv2d(w, 1, 7, 1, 3, padding_mode="reflect"), nn.Tanh()],
    )


def discriminator(w: int) -> nn.Module:
    return nn.Sequential(
        *[nn.Conv2d(1, w, 4, 2, 1), nn.LeakyReLU(0.2)],
        *[nn.Conv2d(w, 2 * w, 4, 2, 1), nn.InstanceNorm2d(2 * w, affine=True), nn.LeakyReLU(0.2)],
        *[nn.Conv2d(2 * w, 4 * w, 4, 2, 1), nn.InstanceNorm2d(4 * w, affine=True), nn.LeakyReLU(0.2)],
        *[nn.Conv2d(4 * w, 8 * w, 4, 1, 1), nn.InstanceNorm2d(8 * w, affine=True), nn.LeakyReLU(0.2)],
        nn.Conv2d(8 * w, 1, 4, 1, 1),
    )


class PlainCycleGan:
    """It starts from the given weights: G's, F's and the discriminators'. A pool not yet full is as good as none."""

    def __init__(self, kind: str, width: int, weights: Iterable[Tensor], device: torch.device) -> None:
        self.nets = nn.ModuleList([generator(kind, width), generator(kind, width), *map(discriminator, [width] * 2)])
        for own, given in zip(self.nets.to(device).parameters(), weights, strict=True):
            own.data.copy_(given)
        self.adams = [
            torch.optim.Adam(nets.parameters(), 2e-4, (0.5, 0.999)) for nets in (self.nets[:2], self.nets[2:])
        ]

    def step(self, x: Tensor, y: Tensor) -> Tensor:
        g, f, judge_y, judge_x = self.nets
        self.nets[2:].requires_grad_(False)
        fake_y, fake_x = g(x), f(y)
        fooling = [((judge_y(fake_y) - 1) ** 2).mean(), ((judge_x(fake_x) - 1) ** 2).mean()]
        cycles = [(f(fake_y) - x).abs().mean(), (g(fake_x) - y).abs().mean()]
        self.adams[0].zero_grad()
        (fooling[0] + fooling[1] + 10 * (cycles[0] + cycles[1])).backward()
        self.adams[0].step()

        self.nets[2:].requires_grad_(True)
        judging = [
            (((judge(real) - 1) ** 2).mean() + (judge(fake.detach()) ** 2).mean()) / 2
            for judge, real, fake in ((judge_y, y, fake_y), (judge_x, x, fake_x))
        ]
        self.adams[1].zero_grad()
        (judging[0] + judging[1]).backward()
        self.adams[1].step()
        return torch.stack(fooling + cycles + judging).detach()
