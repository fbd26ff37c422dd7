"""Measure how photos are read. WRITER is a folder or archive of one person's characters.

python benchmarks/capture.py sheets WRITER [--count 100] [--seed 0]   # made-up photos of filled sheets
python benchmarks/capture.py pages WRITER [--count 12] [--seed 0]     # made-up photos of running text
python benchmarks/capture.py real PHOTO...                            # each with its transcript beside it
python benchmarks/capture.py photograph WRITER FOLDER                 # 12-megapixel photos of filled sheets
"""

import argparse
import shutil
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1] / "scripts"))

from mockup import paper
from mockup.camera import Shot, faults, photograph

import zihand
from zihand.formats import hand
from zihand.ink.picture import picture_of
from zihand.numeric import Bitmap
from zihand.script.reference import reference


def images_of(writer: Path) -> dict[str, Bitmap]:
    return {sample.label: picture_of(sample) for sample in zihand.read_samples(writer) if sample.label}


def collected(photo: Path, transcript: str | None = None) -> tuple[list[zihand.Sample], float]:
    """The samples that are put in use, and the seconds taken. The photo is read alone in a new folder."""
    with tempfile.TemporaryDirectory() as folder:
        copy, output = Path(shutil.copy(photo, folder)), Path(folder, "me.hand")
        if transcript:
            copy.with_suffix(".txt").write_text(transcript, "utf-8")
        start = time.perf_counter()
        try:
            zihand.collect(copy, output)
        except zihand.InputError as error:
            print("  refused:", str(error).rpartition(".jpg: ")[2])
            return [], time.perf_counter() - start
        seconds = time.perf_counter() - start
        return [entry.sample for entry in hand.load(output) if not entry.doubt], seconds


def sheets(args: argparse.Namespace, folder: Path) -> None:
    """On each page two cells are skipped, two crossed out, two hold another character, and two run over the edge."""
    images, totals = images_of(args.paths[0]), Counter[str]()
    for seed in range(args.seed, args.seed + args.count):
        rng = np.random.default_rng(seed)
        sheet = zihand.make_sheet(folder / "sheet.pdf", paper=["a4", "letter"][seed // 2 % 2])
        page, origin = paper.printed_page(sheet.sheet, seed % 2, two_tone=rng.random() < 0.3)
        chars, pen = sheet.pages[seed % 2], str(rng.choice(list(paper.PENS)))
        kinds = rng.permutation(["skipped", "crossed out", "other", "over"] * 2 + ["good"] * (len(chars) - 8))
        for index, (char, kind) in enumerate(zip(chars, kinds, strict=True)):
            image = images[str(rng.choice([other for other in chars if other != char])) if kind == "other" else char]
            image = paper.crossed_out(image, rng) if kind == "crossed out" else image
            shift = rng.choice([-3.5, 3.5]) * np.eye(2)[rng.integers(2)] if kind == "over" else rng.normal(0, 0.4, 2)
            if kind != "skipped":
                paper.fill(page, origin, index, image, pen, shift)
        if rng.random() < 0.3:
            paper.lose_corner(page, origin, int(rng.integers(4)))
        shot = faults(rng)
        (folder / "photo.jpg").write_bytes(photograph(paper.shrunk(page, float(rng.choice([1, 0.94]))), rng, shot))
        counts = Counter(kinds.tolist())
        for sample in collected(folder / "photo.jpg")[0]:
            row, cell = (int(place.split()[1]) - 1 for place in sample.source.split(", ")[-2:])
            counts[f"{kinds[10 * row + cell]} taken" if sample.label == chars[10 * row + cell] else "misplaced"] += 1
        totals += counts
        if args.verbose:
            print(
                seed, pen, *(np.round(value, 2) for value in shot), {k: v for k, v in counts.items() if " taken" in k}
            )
    right, written = (totals[f"good{end}"] + totals[f"over{end}"] for end in (" taken", ""))
    print(f"{right / written:.2%} of {written:,} cells;", dict(sorted(totals.items())))


def pages(args: argparse.Namespace, folder: Path) -> None:
    images, totals = images_of(args.paths[0]), Counter[str]()
    chars = [char for char in images if char in reference()]
    chances = np.array([reference().frequency(char) + 1e-7 for char in chars]) ** 0.8
    for seed in range(args.seed, args.seed + args.count):
        rng = np.random.default_rng(seed)
        text = "".join(rng.choice(chars, 300, p=chances / chances.sum()))
        kind, vertical, pen = ["plain", "ruled", "squared"][seed % 3], seed % 2 == 1, str(rng.choice(list(paper.PENS)))
        page, count = paper.written_page(
            [images[c] for c in text], rng, 8.5, rng.uniform(0.1, 0.3), vertical, kind, pen
        )
        shot = faults(rng)._replace(side=4000, tilt=rng.uniform(0, 15), turn=90 * rng.integers(4) + rng.normal(0, 4))
        (folder / "photo.jpg").write_bytes(photograph(page, rng, shot))
        totals += _both_ways(
            f"{seed} {kind} {'columns' if vertical else 'rows'} {pen}", folder / "photo.jpg", text[:count]
        )
    _sum_up(totals)


def real(args: argparse.Namespace, _: Path) -> None:
    texts = {photo: photo.with_suffix(".txt") for photo in args.paths if photo.with_suffix(".txt").exists()}
    _sum_up(sum((_both_ways(p.name, p, text.read_text("utf-8").strip()) for p, text in texts.items()), Counter[str]()))


def _both_ways(name: str, photo: Path, text: str) -> Counter[str]:
    counts, line = Counter({"written": len(text)}), f"{name}: {len(text)} written"
    for way, transcript in (("with", text), ("without", None)):
        samples, seconds = collected(photo, transcript)
        surplus = Counter(sample.label or "" for sample in samples) - Counter(text)
        counts.update({way: len(samples) - surplus.total(), f"wrong {way}": surplus.total()})
        line += f"; {way} a transcript {counts[way]} in {seconds:.1f} s, and not in it: {''.join(surplus) or 'none'}"
    print(line, flush=True)
    return counts


def _sum_up(totals: Counter[str]) -> None:
    for way in ("with", "without"):
        share, wrong = totals[way] / totals["written"], totals[f"wrong {way}"]
        print(f"{way} a transcript: {share:.1%} of {totals['written']:,}, and {wrong} that the text lacks")


def photograph_sheets(args: argparse.Namespace, folder: Path) -> None:
    images, rng, sheet = images_of(args.paths[0]), np.random.default_rng(args.seed), zihand.make_sheet(folder / "s.pdf")
    args.paths[1].mkdir(parents=True, exist_ok=True)
    for number in range(2):
        (args.paths[1] / f"page{number + 1}.jpg").write_bytes(sheet_photo(sheet, number, images, rng))


def sheet_photo(sheet: zihand.SheetReport, number: int, images: dict[str, Bitmap], rng: np.random.Generator) -> bytes:
    """A page, filled in and photographed at 12 megapixels."""
    page, origin = paper.printed_page(sheet.sheet, number)
    for index, char in enumerate(sheet.pages[number]):
        if char in images:
            paper.fill(page, origin, index, images[char], "blue")
    return photograph(page, rng, Shot(4000, 15, rng.normal(0, 5), 3, 0.6, (1, 0.92, 0.8), 60, 85))


def main() -> None:
    jobs = {"sheets": sheets, "pages": pages, "real": real, "photograph": photograph_sheets}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("job", choices=jobs)
    parser.add_argument("paths", type=Path, nargs="+")
    parser.add_argument("--count", type=int)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--verbose", action="store_true")
    args = parser.parse_args()
    args.count = args.count or (100 if args.job == "sheets" else 12)
    with tempfile.TemporaryDirectory() as folder:
        jobs[args.job](args, Path(folder))


if __name__ == "__main__":
    main()
