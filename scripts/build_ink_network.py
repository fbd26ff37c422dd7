"""Train the network that finds text among rules, grids and stains, and tells print from writing. Needs npm.

python scripts/build_ink_network.py [--steps 9000] [--cache FOLDER]

It learns from made-up scraps of paper alone, which are written with the reference strokes and with fonts under the OFL.
"""

import argparse
from pathlib import Path

import cv2
import numpy as np
import torch
from ink_network.glyphs import printed_faces, written_faces
from ink_network.network import InkNetwork
from ink_network.scraps import scrap
from reference.packages import CACHE
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

OUTPUT = Path(__file__).parents[1] / "src/zihand/capture/page/data/ink.onnx"
BATCH, FRESH, KEPT = 8, 3, 1500  # scraps in a step; those of them that are new; and those kept to draw the rest from
RATE = 6e-3
PRINT = 0.04  # the weight of telling print from writing


def train(steps: int, cache: Path) -> InkNetwork:
    rng = np.random.default_rng(0)
    torch.manual_seed(0)
    faces, network = (written_faces(cache, rng), printed_faces(cache, rng)), InkNetwork()
    network.to(memory_format=torch.channels_last)
    optimizer = torch.optim.AdamW(network.parameters(), RATE, weight_decay=0.02, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, RATE, steps, pct_start=0.05, anneal_strategy="linear")
    scraps, losses = [scrap(*faces, rng) for _ in range(10 * BATCH)], []
    for step in range(1, steps + 1):
        scraps = [*scraps[-KEPT:], *(scrap(*faces, rng) for _ in range(FRESH))]
        batch = zip(*(scraps[at] for at in rng.integers(len(scraps), size=BATCH)), strict=True)
        shade, truth = (torch.from_numpy(np.stack(arrays)).permute(0, 3, 1, 2) for arrays in batch)
        logits = network(shade.contiguous(memory_format=torch.channels_last))
        text, type_ = cross_entropy(logits, truth, reduction="none").unbind(1)
        loss = torch.stack([text.mean(), (type_ * truth[:, 0]).sum() / (truth[:, 0].sum() + 1)])
        optimizer.zero_grad()
        (loss[0] + PRINT * loss[1]).backward()
        optimizer.step()
        schedule.step()
        losses.append(loss.detach())
        if step % 100 == 0:
            print(step, "text {:.4f}, print {:.3f}".format(*torch.stack(losses[-100:]).mean(0)), flush=True)
    return network.eval()


def save(network: InkNetwork) -> None:
    shapes = {2: 16 * torch.export.Dim("rows"), 3: 16 * torch.export.Dim("columns")}
    network.to(memory_format=torch.contiguous_format)
    program = torch.onnx.export(
        network, (torch.zeros(1, 3, 64, 96),), input_names=["shade"], dynamic_shapes=(shapes,), verbose=False
    )
    assert program
    model = program.model_proto
    for part in (model.graph, *model.graph.node, *model.graph.value_info, *model.graph.input, *model.graph.output):
        part.ClearField("metadata_props")  # stack traces, which name the builder's folders
    OUTPUT.write_bytes(model.SerializeToString())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=9000)
    parser.add_argument("--cache", type=Path, default=CACHE, help="where downloads are kept")
    args = parser.parse_args()
    cv2.setNumThreads(1)
    save(train(args.steps, args.cache))


if __name__ == "__main__":
    main()
