"""The network that tells a crossed-out character, and how it learns."""

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from zihand.neural.device import mixed_precision
from zihand.neural.muon import Muon
from zihand.numeric import Bitmap

BATCH = 128
RATE, MUON_RATE, DECAY = 3e-3, 0.03, 0.03
MAP_WEIGHT = 3.0  # saying where the cross-out lies teaches far more than saying that there is one
EASY = 0.15  # of the mean loss: added to each, so that an easy example still comes now and then
JOG = 2  # pixels by which a batch is shifted, so that the hard examples are not learned by heart


def _convolution(before: int, after: int, stride: int = 1, side: int = 3) -> nn.Sequential:
    convolution = nn.Conv2d(before, after, side, stride, (side - stride + 1) // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(after), nn.ReLU(inplace=True))


class Network(nn.Module):
    """From pairs of pictures to the log odds of a cross-out."""

    def __init__(self) -> None:
        super().__init__()
        self.stem = nn.Sequential(
            _convolution(2, 16, 2, 4), _convolution(16, 32, 2, 4), _convolution(32, 32), _convolution(32, 64, 2)
        )
        self.blocks = nn.ModuleList(nn.Sequential(_convolution(64, 48), _convolution(48, 64)) for _ in range(2))
        self.where, self.whole = nn.Conv2d(64, 1, 1), _convolution(64, 64, 2)
        self.verdict = nn.Linear(2 * 64, 1)

    def forward(self, pictures: Tensor) -> Tensor:
        return self.odds(self.features(pictures))

    def features(self, pictures: Tensor) -> Tensor:
        features = self.stem(pictures)
        for block in self.blocks:
            features = features + block(features)
        return features

    def odds(self, features: Tensor) -> Tensor:
        whole = self.whole(features)
        return self.verdict(torch.cat([whole.mean((2, 3)), whole.amax((2, 3))], 1))[:, 0]


def trained(pictures: Bitmap, cross_outs: Bitmap, passes: int) -> Network:
    """Most examples are soon easy. So after a pass over all, each takes half, drawn by the loss that they last had."""
    torch.manual_seed(0)
    network = Network().to(memory_format=torch.channels_last)
    inner = [weight for weight in network.parameters() if weight.ndim == 4 and len(weight) > 1]
    others = [weight for weight in network.parameters() if not any(weight is one for one in inner)]
    optimizers = Muon(inner, torch.tensor(MUON_RATE), weight_decay=DECAY), torch.optim.Adam(others, RATE)
    lengths = [len(pictures) // BATCH] + [len(pictures) // BATCH // 2] * passes
    schedules = [torch.optim.lr_scheduler.LinearLR(one, 1, 0, sum(lengths)) for one in optimizers]
    losses = torch.ones(len(pictures))
    for number, steps in enumerate(lengths, 1):
        drawn = torch.multinomial(losses + EASY * losses.mean(), steps * BATCH)
        for batch in drawn[torch.randperm(len(drawn))].view(steps, BATCH):
            seen, where = (torch.from_numpy(array[batch.numpy()]) / 255 for array in (pictures, cross_outs))
            seen = seen.roll(torch.randint(-JOG, JOG + 1, (2,)).tolist(), (2, 3))
            with mixed_precision(seen.device):
                features = network.features(seen.contiguous(memory_format=torch.channels_last))
                odds, places = network.odds(features).float(), network.where(features)[:, 0].float()
            loss = cross_entropy(odds, where.flatten(1).any(1).float(), reduction="none")
            (loss.mean() + MAP_WEIGHT * cross_entropy(places, (4 * where).clamp(max=1))).backward()
            losses[batch] = loss.detach()
            for optimizer, schedule in zip(optimizers, schedules, strict=True):
                optimizer.step()
                optimizer.zero_grad()
                schedule.step()
        print(f"pass {number} of {len(lengths)}: loss {losses.mean():.4f}", flush=True)
    return network.eval()
