"""Neural style transfer (Gatys, Ecker and Bethge 2015), the CycleGAN paper's baseline (its section 4.6).

A picture's own pixels are changed until VGG sees the source's content in it, and the samples' Gram matrices.
"""

import os
from collections.abc import Mapping

import numpy as np
import safetensors.torch
import torch
from torch import Tensor
from torch.nn import functional

from zihand.errors import InputError
from zihand.ink.square import as_bytes
from zihand.messages import Message
from zihand.neural.device import best_device
from zihand.numeric import Bitmap

HUB = "timm/{}.tv_in1k"  # on Hugging Face: torchvision's ImageNet weights
CONTENT, STYLE = "relu4_2", ("relu1_1", "relu2_1", "relu3_1", "relu4_1", "relu5_1")
MEAN, SPREAD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)  # of ImageNet's colours
STYLE_WEIGHT = 1000.0  # over the content's, as in Gatys's figures
ROUNDS = 150  # of L-BFGS
BATCH = 16


class Vgg:
    """The convolutions of a VGG of any depth, from weights named as torchvision's are."""

    def __init__(self, weights: Mapping[str, Tensor]) -> None:
        self.device, self._layers = best_device(), dict[str, tuple[Tensor, Tensor]]()
        places = sorted({int(name.split(".")[1]) for name in weights if name.startswith("features.")})
        block = number = 0
        for place in places:
            # A ReLU lies between two convolutions of one block, and a pooling too between blocks.
            block, number = (block, number + 1) if place - 2 in places else (block + 1, 1)
            kernel, bias = (weights[f"features.{place}.{kind}"].to(self.device) for kind in ("weight", "bias"))
            self._layers[f"relu{block}_{number}"] = kernel, bias

    @classmethod
    def from_hub(cls, name: str) -> Vgg:
        os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"  # read as the library loads
        from huggingface_hub import hf_hub_download

        try:
            path = hf_hub_download(HUB.format(name), "model.safetensors", token=False)  # it needs no account
        except Exception as error:  # the hub's and its HTTP library's have no common base
            raise InputError(Message("hub-failed", name=HUB.format(name))) from error
        return cls(safetensors.torch.load_file(path))

    def maps(self, ink: Tensor) -> dict[str, Tensor]:
        """Each layer's feature maps of squares, up to the last that is used."""
        mean, spread = (torch.tensor(colours, device=self.device)[:, None, None] for colours in (MEAN, SPREAD))
        x, maps = (1 - ink[:, None] - mean) / spread, dict[str, Tensor]()
        for name, (kernel, bias) in self._layers.items():
            x = functional.max_pool2d(x, 2) if maps and name.endswith("_1") else x
            x = maps[name] = functional.conv2d(x, kernel, bias, padding=1).relu()
            if name == STYLE[-1]:
                break
        return maps


def transfer(vgg: Vgg, contents: Bitmap, styles: Bitmap, rounds: int = ROUNDS) -> Bitmap:
    """Each content square in the mean style of the others."""
    ink, examples = (torch.from_numpy(squares).to(vgg.device) / 255 for squares in (contents, styles))
    with torch.no_grad():
        content, style = vgg.maps(ink)[CONTENT], dict.fromkeys(STYLE, torch.zeros(()))
        for maps in map(vgg.maps, examples.split(BATCH)):
            style = {name: style[name] + _grams(maps[name]).sum(0) / len(examples) for name in STYLE}
    optimizer = torch.optim.LBFGS([ink.requires_grad_()], max_iter=rounds, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        # `clamp` alone has no slope at 0 and 1, where nearly every pixel starts.
        maps = vgg.maps(ink.where((ink >= 0) & (ink <= 1), ink.clamp(0, 1)))
        unlike = torch.stack([(_grams(maps[name]) - style[name]).square().mean((1, 2)).sum() / 4 for name in STYLE])
        total = (maps[CONTENT] - content).square().mean((1, 2, 3)).sum() / 2 + STYLE_WEIGHT * unlike.mean()
        optimizer.zero_grad()
        total.backward()
        return total

    optimizer.step(loss)
    return as_bytes(np.clip(ink.detach().cpu().numpy(), 0, 1))


def _grams(maps: Tensor) -> Tensor:
    features = maps.flatten(2)
    return features @ features.transpose(1, 2) / features.shape[2]
