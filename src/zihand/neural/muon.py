"""Muon (Jordan et al. 2024): momentum, made orthogonal before each step. It learns in far fewer steps than Adam.

PyTorch's own takes no convolutions, and works in bfloat16, which most processors only imitate.
"""

from collections.abc import Iterable

import torch
from torch import Tensor

QUINTIC = 3.4445, -4.775, 2.0315  # Newton–Schulz coefficients that drive every singular value toward 1
ROUNDS = 5


class Muon(torch.optim.Optimizer):
    def __init__(self, weights: Iterable[Tensor], lr: Tensor, momentum: float = 0.9, weight_decay: float = 0) -> None:
        super().__init__(weights, {"lr": lr, "momentum": momentum, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        for group in self.param_groups:
            for weight in group["params"]:
                velocity = self.state[weight].setdefault("velocity", torch.zeros_like(weight))
                velocity.lerp_(weight.grad, 1 - group["momentum"])
                update = _orthogonal(weight.grad.lerp(velocity, group["momentum"]).flatten(1))
                weight.mul_(1 - group["lr"] * group["weight_decay"]).sub_(group["lr"] * update.view(weight.shape))


def _orthogonal(matrix: Tensor) -> Tensor:
    if len(matrix) > matrix.shape[1]:
        return _orthogonal(matrix.T).T.contiguous()
    matrix, (a, b, c) = matrix / (matrix.norm() + 1e-12), QUINTIC
    for _ in range(ROUNDS):
        gram = matrix @ matrix.T
        matrix = torch.addmm(matrix, torch.addmm(gram, gram, gram, beta=b, alpha=c), matrix, beta=a)
    return matrix
