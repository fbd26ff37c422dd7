"""Time `zihand font` as a whole process, with its peak memory. Needs a Unix.

python benchmarks/font_speed.py SAMPLES... [--suffix .woff2]
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def timed(samples: Path, output: Path, cache: Path) -> tuple[float, float]:
    """The seconds and megabytes of one run that keeps its compiled code in `cache`."""
    command = [sys.executable, "-m", "zihand", "font", str(samples), "-o", str(output)]
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, env=os.environ | {"NUMBA_CACHE_DIR": str(cache)})
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"zihand failed on {samples}")
    return time.perf_counter() - start, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("samples", nargs="+", type=Path)
    parser.add_argument("--suffix", default=".ttf")
    parser.add_argument("--runs", type=int, default=3)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        output, cache = Path(folder, "font" + args.suffix), Path(folder, "cache")
        print("first run, compiling: {:.1f} s, {:.0f} MB".format(*timed(args.samples[0], output, cache)))
        for samples in args.samples:
            seconds, memory = zip(*(timed(samples, output, cache) for _ in range(args.runs)), strict=True)
            size = output.stat().st_size / 1e6
            print(f"{samples}: {statistics.median(seconds):.1f} s, {max(memory):.0f} MB, a font of {size:.1f} MB")


if __name__ == "__main__":
    main()
