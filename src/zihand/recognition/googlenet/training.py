"""Training HCCR-GoogLeNet: few epochs, by Muon, with a rate that rises and then falls to nothing."""

import math
import time
import zlib
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from zihand.errors import InputError, TrainingError
from zihand.files import write_atomically
from zihand.messages import Message
from zihand.neural import checkpoint
from zihand.neural.device import best_device, mixed_precision
from zihand.neural.graph import Stepper
from zihand.neural.muon import Muon
from zihand.numeric import Bitmap, Ints
from zihand.progress import Progress
from zihand.recognition.googlenet.network import GoogLeNet

BATCH = 192
RATES = 0.03, 0.003  # Muon's, for the hidden weights; Adam's, for the classes and the norms
DECAY = 0.05
WARM_UP = 0.02  # the share of the steps over which the rates rise
SMOOTHING = 0.1  # of the labels
JOLT = 0.05  # the spread of a square's slant and stretch
HEAVY = 0.25  # the share of squares that get a broader pen, so that brushes and fonts are read too
SAVE_EVERY = 60  # seconds


def train(
    squares: Bitmap, classes: Ints, rows: Ints, width: float, epochs: float, state: Path, progress: Progress | None
) -> GoogLeNet:
    """A network trained on the given rows. It goes on from `state` if that file exists, and keeps it up to date."""
    device, batch = best_device(), min(BATCH, len(rows))
    with torch.random.fork_rng([]):
        torch.manual_seed(0)
        network = GoogLeNet(int(classes.max()) + 1, width, squares.shape[1])
    network.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
    hidden = [p for name, p in network.named_parameters() if p.ndim > 1 and not name.startswith("classes")]
    others = [p for name, p in network.named_parameters() if p.ndim == 1 or name.startswith("classes")]
    rates, on_gpu = torch.zeros(len(RATES), device=device), device.type == "cuda"
    optimizers = (
        Muon(hidden, rates[0], weight_decay=DECAY),
        torch.optim.AdamW(others, rates[1], (0.9, 0.98), weight_decay=DECAY, fused=True, capturable=on_gpu),
    )
    per_epoch = len(rows) // batch
    steps, done = math.ceil(epochs * per_epoch), 0
    plan = [width, steps, squares.shape[1], zlib.crc32(classes[rows].tobytes(), zlib.crc32(squares.data))]
    if state.exists():
        tensors, notes = checkpoint.load(state)
        if notes.get("plan") != plan:
            raise InputError(Message("checkpoint-differs", path=state))
        network.load_state_dict(checkpoint.under("network", tensors))
        for index, optimizer in enumerate(optimizers):
            checkpoint.restore_optimizer(optimizer, checkpoint.under(f"optimizer{index}", tensors))
        done = notes["step"]

    def learn(pictures: Tensor, wanted: Tensor, maps: Tensor, pens: Tensor, wanted_rates: Tensor) -> Tensor:
        inputs = _varied(pictures[:, None] / 255, maps, pens)
        with mixed_precision(device):
            scores = network(inputs)[0]
        loss = functional.cross_entropy(scores.float(), wanted, label_smoothing=SMOOTHING)
        loss.backward()
        rates.copy_(wanted_rates)
        for optimizer in optimizers:
            optimizer.step()
        network.zero_grad()
        return loss.detach()

    stepper, saved = Stepper(learn, device), time.monotonic()
    for step in range(done, steps):
        if step == done or not step % per_epoch:
            order = np.random.default_rng(step // per_epoch).permutation(rows)
        picks = order[step % per_epoch * batch :][:batch]
        now = torch.tensor(RATES) * min((step + 1) / steps / WARM_UP, 1 - step / steps)
        loss = stepper(*map(torch.from_numpy, (squares[picks], classes[picks])), *_variations(batch, step), now)
        if not loss.isfinite():
            raise TrainingError(Message("loss-not-a-number", step=step + 1))
        if time.monotonic() - saved > SAVE_EVERY:
            tensors, saved = checkpoint.named("network", network.state_dict()), time.monotonic()
            for index, optimizer in enumerate(optimizers):
                tensors |= checkpoint.named(f"optimizer{index}", checkpoint.optimizer_tensors(optimizer))
            write_atomically({state: checkpoint.encode(tensors, {"plan": plan, "step": step + 1})})
        if progress:
            progress(Message("stage-training"), step + 1, steps)
    return network.cpu().eval()


def _variations(count: int, seed: int) -> tuple[Tensor, Tensor]:
    """An affine map for each square, and a broader pen for the first few."""
    rng = torch.Generator().manual_seed(seed)
    maps = torch.eye(2, 3) + JOLT * torch.randn(count, 2, 3, generator=rng) * torch.tensor([1, 1, 0.3])
    return maps, 1 + 5 * torch.rand(round(HEAVY * count), 1, 1, 1, generator=rng) ** 2


def _varied(squares: Tensor, maps: Tensor, pens: Tensor) -> Tensor:
    grid = functional.affine_grid(maps, list(squares.shape), align_corners=False)
    squares = functional.grid_sample(squares, grid, align_corners=False)
    heavy = squares[: len(pens)]
    heavy.copy_((functional.avg_pool2d(heavy, 3, 1, 1) * pens).clamp(max=1))
    return squares
