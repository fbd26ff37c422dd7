"""Time every command, API call and studio request, on a small input and on one ten times as large. Needs a Unix.

python benchmarks/speed.py WRITER... [--seed N] [--only WORD...] [--keep FOLDER] [--zinnia MODEL]

WRITER: 20 or more files of labelled pen traces, one for each writer. Every input is drawn from them by the seed.
Peers are timed where they are installed: zinnia, RapidOCR and Handright (pip install --no-deps handright).
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

HERE, QUICK, RUNS = Path(__file__).resolve().parent, 4, 3  # what takes under so many seconds is run so many times
ZIHAND, CALLS = [sys.executable, "-m", "zihand"], [sys.executable, str(HERE / "speed_calls.py")]


class Job(NamedTuple):
    """In each text, {n} is the size, and {s} is 1 or 10. `call` is a function of `speed_calls` and its arguments."""

    name: str
    size: int
    command: str
    call: tuple[str, list[str], dict[str, Any]] | None
    peer: str = ""
    scales: tuple[int, ...] = (1, 10)


def api(function: str, *arguments: str, **options: Any) -> tuple[str, list[str], dict[str, Any]]:
    return function, list(arguments), options


def written(hand: str, suffix: str, peer: str = "") -> Job:
    words = f"{hand} text{{s}}.txt -o out/a.{suffix}"
    call = api("write", hand, "text{s}.txt", f"out/a.{suffix}")
    return Job(f"write {{n}} characters, {Path(hand).suffix} to .{suffix}", 1000, f"write {words}", call, peer)


# fmt: off
JOBS = (
    Job("--help", 0, "--help", None, scales=(1,)),
    Job("sheet of {n} hanzi", 200, "sheet --count {n} -o out/a.pdf", api("make_sheet", "out/a.pdf", count="{n}")),
    Job("collect {n} sheet photos", 1, "collect sheets{s} -o out/a.hand", api("collect", "sheets{s}", "out/a.hand")),
    Job("collect {n} page photos", 1, "collect pages{s} -o out/a.hand", api("collect", "pages{s}", "out/a.hand")),
    Job("export {n} samples", 200, "export {s}.hand out", api("export", "{s}.hand", "out")),
    Job("font from {n} images", 200, "font images{s} -o out/a.ttf", api("make_font", "images{s}", "out/a.ttf")),
    written("1.hand", "pdf"),
    written("1.hand", "gcode"),
    written("1.ttf", "png", "handright 1.ttf text{s}.txt"),
    Job("recognize {n} traces", 1000, "recognize traces{s}", api("recognize_all", "traces{s}")),
    Job("recognize {n} traces, mqdf", 1000, "recognize traces{s} --model mqdf",
        api("recognize_all", "traces{s}", model="mqdf"), "zinnia traces{s}.s"),
    Job("recognize {n} images", 200, "recognize images{s}", api("recognize_all", "images{s}"), "rapidocr images{s}"),
    Job("train recognizer on {n} writers", 2, "train recognizer writers{s} -o out/a",
        api("train_recognizer", "writers{s}", "out/a")),
    Job("compare two databases of {n} classes", 30, "compare a=a{s}.jsonl b=b{s}.jsonl -o out",
        api("compare", "a{s}.jsonl", "b{s}.jsonl")),
    Job("evaluate {n} images", 200, "evaluate images{s} images1", api("evaluate", "images{s}", "images1")),
    Job("train cyclegan for {n} steps", 50, "train cyclegan images1 --steps {n} -o out",
        api("train_cyclegan", "images1", "out", steps="{n}")),
    Job("font from a cyclegan run", 0, "font --model run -o out/a.ttf", None, scales=(1,)),
    Job("train googlenet on {n} writers, 1 epoch", 1, "train googlenet few{s} --epochs 1 -o out/a",
        api("train_googlenet", "few{s}", "out/a", epochs=1)),
    Job("reproduce cyclegan at {n} steps a cell", 3, "reproduce cyclegan images1 --steps {n} --backbone vgg16 -o out",
        None),
)
# fmt: on


def measured(command: Sequence[str], env: Mapping[str, str] = {}, runs: int = RUNS) -> tuple[float, float, str]:
    """A process's median seconds, peak megabytes and last line. This one stays small, as children inherit its peak."""
    results: list[tuple[float, float, str]] = []
    while not results or (results[0][0] < QUICK and len(results) < runs):
        shutil.rmtree("out", ignore_errors=True)
        with tempfile.TemporaryFile("w+", encoding="utf-8") as output, tempfile.TemporaryFile() as errors:
            start = time.perf_counter()
            process = subprocess.Popen(command, stdout=output, stderr=errors, env={**os.environ, **env})
            _, status, usage = os.wait4(process.pid, 0)
            seconds, _, _ = time.perf_counter() - start, output.seek(0), errors.seek(0)
            if status:
                raise SystemExit(f"{' '.join(command)} failed: {errors.read().decode()}")
            memory = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
            results.append((seconds, memory, ["", *output.read().splitlines()][-1]))
    return sorted(results)[len(results) // 2]


def rows(job: Job, zinnia: Path | None) -> Iterator[str]:
    for scale in job.scales:

        def filled(text: str, scale: int = scale) -> str:
            size = str(job.size * scale)
            return text.replace('"{n}"', size).replace("{n}", size).replace("{s}", str(scale))

        seconds, memory, _ = measured([*ZIHAND, *filled(job.command).split()])
        call = f"{float(measured([*CALLS, filled(json.dumps(job.call))], runs=1)[2]):.2f} s" if job.call else ""
        name, *arguments = filled(job.peer).split() or [""]
        peer = ""
        if zinnia if name == "zinnia" else name and find_spec(name):
            own = [sys.executable, str(HERE / "speed_peers.py"), name, *arguments]
            theirs = measured(["zinnia", "-m", str(zinnia), "-n", "10", *arguments] if name == "zinnia" else own)[0]
            peer = f"{name} {theirs:.1f} s: {theirs / seconds:.1f}×"
        yield f"| {filled(job.name)} | {seconds:.2f} s | {memory:,.0f} MB | {call} | {peer} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("writers", nargs="+", type=lambda name: Path(name).resolve())
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", nargs="+", default=[""], help="jobs by a word of their name; first; studio; paper")
    parser.add_argument("--keep", type=Path, help="a folder for the inputs, so that they are made once")
    parser.add_argument("--zinnia", type=lambda name: Path(name).resolve(), help="zinnia's Chinese model")
    args = parser.parse_args()

    def wanted(name: str) -> bool:
        return any(word in name for word in args.only)

    with tempfile.TemporaryDirectory() as scratch:
        (folder := (args.keep or Path(scratch)).resolve()).mkdir(exist_ok=True)
        os.chdir(folder)
        if not Path("run").exists():
            subprocess.run([sys.executable, HERE / "speed_inputs.py", str(args.seed), *args.writers], check=True)
        print("| Job | Command | Its memory | API call | Peer |\n| --- | --- | --- | --- | --- |")
        for job in JOBS:
            for row in rows(job, args.zinnia) if wanted(job.name) else ():
                print(row, flush=True)
        if wanted("first"):
            font = [*ZIHAND, "font", "images1", "-o", "out/a.ttf"]
            seconds, memory, _ = measured(font, {"NUMBA_CACHE_DIR": f"{scratch}/compiled"})
            print(f"| the first font after installing | {seconds:.2f} s | {memory:,.0f} MB | | |", flush=True)
        for name, script in (("studio", "speed_studio.py"), ("paper", "training_speed.py")):
            if wanted(name):
                subprocess.run([sys.executable, HERE / script], check=True)


if __name__ == "__main__":
    main()
