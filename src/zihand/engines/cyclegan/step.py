"""The four networks, and one step of their training: equations 2 to 4, in the least-squares form of the authors' code.

A step draws nothing at random and waits for no result, so a CUDA graph can replay it and a resumed run repeats it.
"""

from copy import deepcopy
from functools import partial
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from zihand.engines.cyclegan.networks import Generator, patch_gan
from zihand.engines.cyclegan.pool import Pool, pool_slots
from zihand.engines.cyclegan.recipe import Recipe
from zihand.engines.cyclegan.retouching import Critic, Retouched, Retoucher, jolted
from zihand.neural import checkpoint, distributed
from zihand.neural.checkpoint import Tensors
from zihand.neural.device import mixed_precision, side_by_side

LOSSES = "adversarial G", "adversarial F", "cycle x", "cycle y", "discriminator y", "discriminator x"
MOMENTUM = 0.5  # Adam's β₁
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


class Half(NamedTuple):
    """Half a step's losses, and their slopes in both generators' weights and in one discriminator's."""

    losses: Tensor
    generators: list[Tensor]
    discriminator: list[Tensor]


def batch_of(x: Tensor, y: Tensor, recipe: Recipe, step: int, steps: int, rng: np.random.Generator) -> Batch:
    slots = [pool_slots(recipe.pool, step * len(x), len(x), rng) for _ in "yx"]
    jolts = recipe.jolt * rng.standard_normal((2, 3 * len(x), 2, 3), np.float32)
    rate, freshness = recipe.rate_at(step, steps), 1 / (1 + recipe.averaging * step)
    return Batch(x, y, torch.tensor(rate), torch.tensor(slots), torch.from_numpy(jolts), torch.tensor(freshness))


def new_generator(recipe: Recipe) -> nn.Module:
    return Retoucher(recipe) if recipe.fitted else Generator(recipe)


def _slopes(loss: Tensor, network: nn.Module) -> list[Tensor]:
    """Each is laid out as its weight is, which the fused optimizer takes for granted."""
    weights = list(network.parameters())
    return [
        slope if slope.stride() == weight.stride() else torch.empty_like(weight).copy_(slope)
        for weight, slope in zip(weights, torch.autograd.grad(loss, weights), strict=True)
    ]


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
        self._weights = [*self.generators.parameters(), *self.discriminators.parameters()]
        betas = MOMENTUM, recipe.memory
        self._optimizer = torch.optim.Adam(self._weights, self._rate, betas, fused=True, capturable=on_gpu)

    @property
    def writer(self) -> nn.Module:
        """The network that draws in the hand."""
        return self.averaged or self.generators[0]

    def step(self, *tensors: Tensor) -> Tensor:
        """Update all four networks from a `Batch`. Returns the `LOSSES` before the update."""
        batch = Batch(*tensors)
        of_y, of_x = side_by_side([partial(self._half, side, batch) for side in (0, 1)], self._device)
        torch._foreach_add_(of_y.generators, of_x.generators)
        slopes = [*of_y.generators, *of_y.discriminator, *of_x.discriminator]
        distributed.average(slopes)
        for weight, slope in zip(self._weights, slopes, strict=True):
            weight.grad = slope
        self._rate.copy_(batch.rate)
        self._optimizer.step()
        self._optimizer.zero_grad()
        if self.averaged:
            means = [mean.detach() for mean in self.averaged.parameters()]
            moves = list(torch._foreach_sub([weight.detach() for weight in self.generators[0].parameters()], means))
            torch._foreach_mul_(moves, batch.freshness)
            torch._foreach_add_(means, moves)
        return torch.stack([of_y.losses, of_x.losses], 1).flatten()

    def _half(self, side: int, batch: Batch) -> Half:
        """One of the two cycles, and the discriminator of its fakes. Side 0 goes from x to y and back."""
        recipe, count, judge = self.recipe, len(batch.x), self.discriminators[side]
        there, back = self.generators[side], self.generators[1 - side]
        given, real = (batch.y, batch.x) if side else (batch.x, batch.y)

        def judged(pictures: Tensor, jolts: slice) -> Tensor:
            seen = jolted(pictures, batch.jolts[side, jolts]) if recipe.jolt else pictures
            with self._precision():
                return judge(seen).float()

        with self._precision():
            retouched = there.retouched(given) if isinstance(there, Retoucher) and not side else None
            fake = (retouched.picture if retouched else there(given)).float()
            cycle = functional.l1_loss(back(fake).float(), given)
        fooling = (judged(fake, slice(count)) - 1).square().mean()
        loss = fooling + recipe.cycle * cycle + (self._restraint(retouched) if retouched else 0)
        of_generators = _slopes(loss, self.generators)

        old = self.pools[side](fake.detach(), batch.slots[side])
        of_real, of_fake = judged(torch.cat([real, old]), slice(count, None)).chunk(2)
        judging = ((of_real - 1).square().mean() + of_fake.square().mean()) / 2
        of_judge = _slopes(judging, judge)
        return Half(torch.stack([fooling, cycle, judging]).detach(), of_generators, of_judge)

    def tensors(self) -> Tensors:
        """All that a run needs to go on. Under torchrun every process must ask together, as each has its own pools."""
        tensors = {name: tensor for name, tensor in self.state_dict().items() if not name.startswith("pools.")}
        tensors |= {f"pools.{name}": distributed.stacked(tensor) for name, tensor in self.pools.state_dict().items()}
        return tensors | checkpoint.named("optimizer", checkpoint.optimizer_tensors(self._optimizer))

    def restore(self, tensors: Tensors) -> None:
        own = {name: pools[distributed.rank()] for name, pools in tensors.items() if name.startswith("pools.")}
        self.load_state_dict({name: tensors[name] for name in self.state_dict()} | own)
        checkpoint.restore_optimizer(self._optimizer, checkpoint.under("optimizer", tensors))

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
