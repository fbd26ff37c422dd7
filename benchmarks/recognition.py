"""Measure the recognizers on CASIA-OLHWDB1.1. CASIA is a folder of files from 1001-c.pot on. Needs a Unix.

python benchmarks/recognition.py protocol CASIA [--offline] [--train 1001-1100] [--test 1101-1122]
python benchmarks/recognition.py shipped CASIA [--zinnia MODEL]
python benchmarks/recognition.py groups CASIA REPORT
"""

import argparse
import random
import resource
import subprocess
import tempfile
import time
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np

import zihand
from zihand.characters.charsets import Charset, characters
from zihand.ink.traces import in_unit_box
from zihand.numeric import runs_of, starts_of

EVERY = 7  # the shipped recognizer reads one test sample in this many
TIMED = 1000  # samples read one at a time


def writers(folder: Path, span: str) -> Iterator[zihand.Sample]:
    """The GB level 1 samples of a span of writers."""
    first, last = map(int, span.split("-"))
    wanted = set(characters(Charset.GB2312_1))
    samples = zihand.read_samples([folder / f"{writer}-c.pot" for writer in range(first, last + 1)])
    return (sample for sample in samples if sample.label in wanted)


def accuracies(recognizer: zihand.Recognizer, samples: Iterable[zihand.Sample]) -> str:
    start = time.perf_counter()
    ranks = np.array([[*r.candidates, r.sample.label].index(r.sample.label) for r in recognizer.recognize_all(samples)])
    shares = ", ".join(f"top-{top} {(ranks < top).mean():.2%}" for top in (1, 5, 10))
    return f"{shares} of {len(ranks):,}; {len(ranks) / (time.perf_counter() - start):,.0f} a second"


def protocol(args: argparse.Namespace) -> None:
    """From .pot files to a trained model to scores."""
    start = time.perf_counter()
    with tempfile.TemporaryDirectory() as folder:
        report = zihand.train_recognizer(writers(args.casia, args.train), Path(folder, "model"), offline=args.offline)
        print(f"trained on {report.samples:,} samples in {time.perf_counter() - start:.1f} s")
        print(accuracies(zihand.Recognizer(report.model), writers(args.casia, args.test)))
    memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3
    print(f"{time.perf_counter() - start:.1f} s in all, {memory:,.0f} MB")


def shipped(args: argparse.Namespace) -> None:
    """The default recognizer and the MQDF alone, beside zinnia."""
    samples, rng = list(islice(writers(args.casia, args.test), 0, None, EVERY)), random.Random(0)
    traces = [sample.ink for sample in samples if isinstance(sample.ink, tuple)]
    shuffled = [replace(s, ink=tuple(rng.sample(trace, len(trace)))) for s, trace in zip(samples, traces, strict=True)]
    for model in (None, "mqdf"):
        recognizer = zihand.Recognizer(model)
        accuracies(recognizer, samples[:50])  # loads everything
        print(f"{model or 'default'}: {accuracies(recognizer, samples)}")
        print(f"  strokes shuffled: {accuracies(recognizer, shuffled)}")
        start = time.perf_counter()
        for trace in traces[:TIMED]:
            recognizer.recognize(trace)
        print(f"  one at a time: {(time.perf_counter() - start) / TIMED * 1e3:.2f} ms", flush=True)
    if args.zinnia:
        zinnia(args.zinnia, samples[:TIMED])


def expression(sample: zihand.Sample) -> str:
    """A pen trace as zinnia reads it."""
    assert isinstance(sample.ink, tuple)
    points = np.rint(50 + 900 * in_unit_box(np.concatenate(sample.ink)))
    strokes = runs_of(points, starts_of([len(stroke) for stroke in sample.ink]))
    text = "".join("(" + "".join(f"({x:.0f} {y:.0f})" for x, y in stroke) + ")" for stroke in strokes)
    return f"(character (value {sample.label})(width 1000)(height 1000)(strokes {text}))\n"


def zinnia(model: Path, samples: list[zihand.Sample]) -> None:
    """zinnia's own command, less the time that it takes to start."""

    def run(text: str) -> tuple[float, list[str]]:
        start = time.perf_counter()
        output = subprocess.check_output(["zinnia", "-m", model, "-n", "10"], input=text, encoding="utf-8")
        return time.perf_counter() - start, output.split("Answer: ")[1:]

    (idle, _), (busy, answers) = run(expression(samples[0])), run("".join(map(expression, samples)))
    right = np.mean([answer.split()[0] == answer.split()[1] for answer in answers])
    print(f"zinnia: top-1 {right:.2%} of {len(answers):,}; {(busy - idle) / (len(samples) - 1) * 1e3:.2f} ms each")


def groups(args: argparse.Namespace) -> None:
    """The whole matrix on three disjoint groups of writers, one with a third of its points."""

    def thinned(sample: zihand.Sample) -> zihand.Sample:
        assert isinstance(sample.ink, tuple)
        return replace(sample, ink=tuple(np.concatenate([stroke[:-1:3], stroke[-1:]]) for stroke in sample.ink))

    databases = {span: writers(args.casia, span) for span in ("1001-1030", "1031-1060")}
    databases["1061-1090 resampled"] = map(thinned, writers(args.casia, "1061-1090"))
    for result in zihand.compare(databases, args.report).comparison.results:
        print(result.view, result.train, result.test, *(f"{one.share:.2%}" for one in result.score.accuracies))


def main() -> None:
    jobs = {job.__name__: job for job in (protocol, shipped, groups)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("job", choices=jobs)
    parser.add_argument("casia", type=Path)
    parser.add_argument("report", type=Path, nargs="?", default=Path("build/report"))
    parser.add_argument("--train", default="1001-1100")
    parser.add_argument("--test", default="1101-1122")
    parser.add_argument("--offline", action="store_true")
    parser.add_argument("--zinnia", type=Path, help="zinnia's Chinese model")
    args = parser.parse_args()
    jobs[args.job](args)


if __name__ == "__main__":
    main()
