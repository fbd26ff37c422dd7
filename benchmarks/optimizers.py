"""HCCR-GoogLeNet's accuracy after a short training by Muon, and by AdamW at several rates.

python benchmarks/optimizers.py DATA... [--classes 300] [--epochs 5]
"""

import argparse
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

import torch

import zihand
from zihand.characters.charsets import Charset, characters
from zihand.neural.muon import Muon
from zihand.recognition.googlenet import training


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="+", type=Path)
    parser.add_argument("--classes", type=int, default=300)
    parser.add_argument("--epochs", type=float, default=5)
    options = parser.parse_args()
    wanted = set(characters(Charset.GB2312_1)[: options.classes])
    samples = [sample for sample in zihand.read_samples(options.data) if sample.label in wanted]
    for optimizer, rate in (Muon, training.RATES[0]), *((torch.optim.AdamW, rate) for rate in (0.003, 0.01)):
        changes, start = {"Muon": optimizer, "RATES": (rate, training.RATES[1])}, time.process_time()
        with patch.multiple(training, **changes), tempfile.TemporaryDirectory() as folder:  # type: ignore[call-overload]
            report = zihand.train_googlenet(samples, Path(folder, "net.onnx"), epochs=options.epochs)
        print(f"{optimizer.__name__} at {rate}: top-1 {report.top1:.1%}, {time.process_time() - start:.0f} CPU-seconds")


if __name__ == "__main__":
    main()
