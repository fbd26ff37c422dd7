"""The four networks, and one step of their training: equations 2 to 4, in the least-squares form of the authors' code.

A step draws nothing at random and waits for no result, so a CUDA graph can replay it and a resumed run repeats it.
"""

from copy import deepcopy
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from zihand.engines.cyclegan.networks import Generator, patch_gan
from zihand.engines.cyclegan.pool import Pool, pool_slots
from zihand.engines.cyclegan.recipe import Recipe
from zihand.engines.cyclegan.retouching import Critic, Retouched, Retoucher, jolted
from zihand.neural import checkpoint, team
from zihand.neural.checkpoint import Tensors
from zihand.neural.device import mixed_precision

LOSSES = "adversarial G", "adversarial F", "cycle x", "cycle y", "discriminator y", "discriminator x"
BETAS = 0.5, 0.999
SPINE = 0.95  # a pixel with this share of its darkest neighbour's ink lies along the middle of a stroke
BREAKING = 5.0  # how much more it costs to wipe out the middle of a stroke than to change its edge


class Batch(NamedTuple):
    """All that a step takes. `slots` and `jolts` have a row for each side, y's first."""

    x: Tensor
    y: Tensor
    rate: Tensor
    slots: Tensor
    jolts: Tensor
    freshness: Tensor  # the share by which the averaged weights move toward G's


def batch_of(x: Tensor, y: Tensor, recipe: Recipe, step: int, steps: int, rng: np.random.Generator) -> Batch:
    slots = [pool_slots(recipe.pool, step * len(x), len(x), rng) for _ in "yx"]
    jolts = recipe.jolt * rng.standard_normal((2, 3 * len(x), 2, 3), np.float32)
    rate, freshness = recipe.rate_at(step, steps), 1 / (1 + recipe.averaging * step)
    return Batch(x, y, torch.tensor(rate), torch.tensor(slots), torch.from_numpy(jolts), torch.tensor(freshness))


def new_generator(recipe: Recipe) -> nn.Module:
    return Retoucher(recipe) if recipe.fitted else Generator(recipe)


class CycleGan(nn.Module):
    def __init__(self, recipe: Recipe, seed: int, device: torch.device, mixed: bool = True) -> None:
        super().__init__()
        self.recipe, self._device, self._mixed = recipe, device, mixed
        with torch.random.fork_rng([]):
            torch.manual_seed(seed % 2**63)
            self.generators = nn.ModuleList(new_generator(recipe) for _ in "GF")
            self.discriminators = nn.ModuleList((Critic if recipe.fitted else patch_gan)(recipe) for _ in "yx")
        self.pools = nn.ModuleList(Pool(recipe.pool, recipe.side) for _ in "yx")
        self.averaged = deepcopy(self.generators[0]).requires_grad_(False) if recipe.averaging else None
        self.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        self._rate, on_gpu = torch.zeros((), device=device), device.type == "cuda"
        self._optimizers = [
            torch.optim.Adam(networks.parameters(), self._rate, BETAS, fused=True, capturable=on_gpu)
            for networks in (self.generators, self.discriminators)
        ]

    @property
    def writer(self) -> nn.Module:
        """The network that draws in the hand."""
        return self.averaged or self.generators[0]

    def step(self, *tensors: Tensor) -> Tensor:
        """Update the generators and then the discriminators from a `Batch`. Returns the `LOSSES` before the update."""
        batch, recipe, (g, f) = Batch(*tensors), self.recipe, self.generators
        self._rate.copy_(batch.rate)
        reals, count = (batch.y, batch.x), len(batch.x)

        def judged(side: int, pictures: Tensor, jolts: slice) -> Tensor:
            seen = jolted(pictures, batch.jolts[side, jolts]) if recipe.jolt else pictures
            with self._precision():
                return self.discriminators[side](seen).float()

        self.discriminators.requires_grad_(False)
        with self._precision():
            retouched = g.retouched(batch.x) if isinstance(g, Retoucher) else None
            fakes = (retouched.picture if retouched else g(batch.x)).float(), f(batch.y).float()
            cycles = [
                functional.l1_loss(f(fakes[0]).float(), batch.x),
                functional.l1_loss(g(fakes[1]).float(), batch.y),
            ]
        fooling = [(judged(side, fakes[side], slice(count)) - 1).square().mean() for side in (0, 1)]
        restraint = self._restraint(retouched) if retouched else 0
        self._descend(0, fooling[0] + fooling[1] + recipe.cycle * (cycles[0] + cycles[1]) + restraint)

        self.discriminators.requires_grad_(True)
        judging = []
        for side in (0, 1):
            old = self.pools[side](fakes[side].detach(), batch.slots[side])
            real, fake = judged(side, torch.cat([reals[side], old]), slice(count, None)).chunk(2)
            judging.append(((real - 1).square().mean() + fake.square().mean()) / 2)
        self._descend(1, judging[0] + judging[1])

        if self.averaged:
            for mean, weight in zip(self.averaged.parameters(), g.parameters(), strict=True):
                mean.lerp_(weight.detach(), batch.freshness)
        return torch.stack([*fooling, *cycles, *judging]).detach()

    def tensors(self) -> Tensors:
        """All that a run needs to go on. Every process of a team must ask together, as each has its own pools."""
        tensors = {name: tensor for name, tensor in self.state_dict().items() if not name.startswith("pools.")}
        tensors |= {f"pools.{name}": team.stacked(tensor) for name, tensor in self.pools.state_dict().items()}
        for index, optimizer in enumerate(self._optimizers):
            tensors |= checkpoint.named(f"optimizer{index}", checkpoint.optimizer_tensors(optimizer))
        return tensors

    def restore(self, tensors: Tensors) -> None:
        own = {name: pools[team.rank()] for name, pools in tensors.items() if name.startswith("pools.")}
        self.load_state_dict({name: tensors[name] for name in self.state_dict()} | own)
        for index, optimizer in enumerate(self._optimizers):
            checkpoint.restore_optimizer(optimizer, checkpoint.under(f"optimizer{index}", tensors))
            optimizer.param_groups[0]["lr"] = self._rate  # loading leaves a copy

    def _precision(self) -> torch.autocast:
        return mixed_precision(self._device, self._mixed)

    def _restraint(self, retouched: Retouched) -> Tensor:
        """What keeps every stroke: the cycle does not, as G can hide a lost one in faint marks that F reads."""
        picture, bent, moves = retouched
        changed = functional.avg_pool2d(picture.float() - bent, 4, 2).square().mean()
        ink = (bent.detach() + 1) / 2
        blurred = functional.avg_pool2d(ink, 3, 1, 1)
        spines = (ink > 0.5) & (blurred > SPINE * functional.max_pool2d(blurred, 3, 1, 1))
        broken = (spines * (-picture.float()).add(0.5).relu()).mean()
        strain = moves.diff(dim=2).square().mean() + moves.diff(dim=3).square().mean()
        return self.recipe.keep * (changed + BREAKING * broken) + self.recipe.stiff * strain * (moves.shape[2] / 2) ** 2

    def _descend(self, index: int, loss: Tensor) -> None:
        optimizer = self._optimizers[index]
        optimizer.zero_grad()
        loss.backward()
        team.average([parameter.grad for parameter in optimizer.param_groups[0]["params"]])
        optimizer.step()
