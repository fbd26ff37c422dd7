"""Fit the network that tells a crossed-out character, src/zihand/capture/data/cross_outs.onnx. Needs npm and PyTorch.

python scripts/build_cross_outs.py [--cache FOLDER]

It sees made-up writing only: open handwriting fonts and the reference strokes (cross_outs/writing.py), clean and
crossed out (mockup/crossing.py). Its threshold is set on further writing of the same kind.
"""

import argparse
from itertools import islice
from pathlib import Path

import cv2
import numpy as np
import torch
from cross_outs.examples import examples
from cross_outs.network import Network, trained
from cross_outs.writing import open_fonts
from reference.packages import CACHE

from zihand.capture.cross_outs import NETWORK, SIDE

OUTPUT = Path(__file__).parents[1] / "src/zihand/capture" / NETWORK
EXAMPLES, HELD_OUT, PASSES = 125_000, 10_000, 7
FALSE_ALARMS = 0.005  # the share of clean writing that may be taken for crossed out


def as_onnx(network: Network) -> bytes:
    pictures = torch.zeros(1, 2, SIDE, SIDE)
    program = torch.onnx.export(network, (pictures,), input_names=["pictures"], output_names=["odds"], verbose=False)
    assert program
    for node in (model := program.model_proto).graph.node:
        node.ClearField("metadata_props")  # stack traces, which name folders
    return model.SerializeToString()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cache", type=Path, default=CACHE, help="where downloads are kept")
    made = examples(open_fonts(parser.parse_args().cache), np.random.default_rng(0))
    pictures, cross_outs = map(np.stack, zip(*islice(made, HELD_OUT + EXAMPLES), strict=True))
    network = trained(pictures[HELD_OUT:], cross_outs[HELD_OUT:], PASSES)
    with torch.no_grad():
        odds = torch.cat([network(batch / 255) for batch in torch.from_numpy(pictures[:HELD_OUT]).split(200)]).numpy()
        is_crossed = cross_outs[:HELD_OUT].any((1, 2))
        network.verdict.bias.sub_(threshold := float(np.quantile(odds[~is_crossed], 1 - FALSE_ALARMS)))
    size = OUTPUT.write_bytes(as_onnx(network.to(memory_format=torch.contiguous_format)))
    print(f"{size:,} bytes; at log odds of {threshold:.2f} it finds {np.mean(odds[is_crossed] > threshold):.1%}")


if __name__ == "__main__":
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    main()
