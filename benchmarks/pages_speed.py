"""Time `zihand write` as a whole process, and the studio's preview after a newly written character. Needs a Unix.

python benchmarks/pages_speed.py HAND [FONT]
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from fastapi.testclient import TestClient

import zihand
from zihand.formats import hand
from zihand.script.charsets import Charset, characters
from zihand.script.reference import reference
from zihand.studio.app import create_app

PREVIEW = "春眠不觉晓，处处闻啼鸟。夜来风雨声，花落知多少。"


def text_of(count: int) -> str:
    """Characters drawn by their frequency, which repeat less than those of real text do."""
    chars = list(characters(Charset.GB2312))
    chances = np.array([reference().frequency(char) for char in chars])
    return "".join(np.random.default_rng(0).choice(chars, count, p=chances / chances.sum()))


def write(source: Path, count: int, folder: Path, name: str) -> None:
    (folder / "text.txt").write_text(text := text_of(count), "utf-8")
    command = [
        sys.executable,
        "-m",
        "zihand",
        "write",
        source,
        folder / "text.txt",
        "-o",
        folder / "a.pdf",
        "--size",
        "5",
    ]
    start = time.perf_counter()
    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    seconds, memory = time.perf_counter() - start, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    print(
        f"{name}, {count:,} characters ({len(set(text)):,} distinct): {seconds:.1f} s, {memory:.0f} MB"
        if not status
        else "failed"
    )


def preview(source: Path, count: int, folder: Path) -> None:
    """The three requests that the page makes, from Save to the new glyphs."""
    (path := folder / f"{count}.hand").write_bytes(hand.encode(hand.load(source)[:count]))
    seconds = []
    with TestClient(create_app(path, ["testserver"])) as client:
        for char in zihand.characters_to_write(210)[200:]:
            strokes = [np.insert(line * 800 + 100, 2, 0.5, axis=1).tolist() for line in reference()[char].medians]
            start = time.perf_counter()
            client.post("/api/samples", json={"label": char, "strokes": strokes}).raise_for_status()
            client.get("/api/state")
            client.post("/api/glyphs", json={"text": PREVIEW}).raise_for_status()
            seconds.append(time.perf_counter() - start)
    print(f"preview with {count} samples: {statistics.median(seconds[3:]) * 1e3:.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("hand", type=Path)
    parser.add_argument("font", type=Path, nargs="?")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        os.environ["XDG_CACHE_HOME"], folder = name, Path(name)
        source = Path(shutil.copy(args.hand, folder))
        write(source, 1000, folder, "a new .hand")
        for count in (1000, 16_000, 160_000):
            write(source, count, folder, "the same again")
        if args.font:
            write(args.font, 1000, folder, "a font")
        for count in (20, 200):
            preview(source, count, folder)


if __name__ == "__main__":
    main()
