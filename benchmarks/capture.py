"""Measure how photos are read. WRITER is a folder or archive of one person's characters.

python benchmarks/capture.py sheets WRITER... [--count 50] [--seed 0]   # made-up photos of filled sheets
python benchmarks/capture.py slips WRITER... [--count 12] [--seed 0]    # of symbols in their neighbours' cells
python benchmarks/capture.py pages WRITER... [--count 12] [--gap 0.2]   # made-up photos of running text
python benchmarks/capture.py real PHOTO... [--texts DIR] [--cuts DIR]   # each with its transcript beside it, or in DIR
python benchmarks/capture.py speed WRITER [--count 8]                   # the time for one page, and for many at once
python benchmarks/capture.py photograph WRITER FOLDER                   # 12-megapixel photos of filled sheets
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1] / "scripts"))

from mockup import paper
from mockup.camera import Shot, faults, photograph
from mockup.crossing import KINDS

import zihand
from zihand.api.sheets import SYMBOLS
from zihand.capture.page.transcript import characters_of
from zihand.characters.charsets import is_hanzi
from zihand.characters.reference import reference
from zihand.formats import hand
from zihand.formats.entries import CROSSED_OUT
from zihand.ink.picture import picture_of
from zihand.messages import Message
from zihand.numeric import Bitmap, Floats
from zihand.output.doubtful import samples_picture


def images_of(writer: Path, wanted: str | None = None) -> dict[str, Bitmap]:
    samples = (sample for sample in zihand.read_samples(writer) if sample.label)
    return {one.label or "": picture_of(one) for one in samples if wanted is None or (one.label or "") in wanted}


def collected(photo: Path, transcript: str | None = None) -> tuple[list[hand.Entry], float]:
    """The entries, and the CPU-seconds taken. The photo is read alone in a new folder."""
    with tempfile.TemporaryDirectory() as folder:
        copy, output = Path(shutil.copy(photo, folder)), Path(folder, "me.hand")
        if transcript:
            copy.with_suffix(".txt").write_text(transcript, "utf-8")
        start = time.process_time()
        try:
            zihand.collect(copy, output)
        except zihand.InputError as error:
            print("  refused:", str(error).rpartition(".jpg: ")[2])
            return [], time.process_time() - start
        seconds = time.process_time() - start
        return list(hand.load(output)), seconds


def sheets(args: argparse.Namespace, folder: Path) -> None:
    """On each page two cells are skipped, two hold another character, two run over, and four get each cross-out.

    A writer with no hanzi gets the page of symbols.
    """
    totals = Counter[str]()
    for seed, images in _trials(args):
        rng = np.random.default_rng(seed)
        number = seed // len(args.paths) % 2 if any(map(is_hanzi, images)) else 2
        chars, page, origin, pen = _blank_sheet(seed, number, rng, folder)
        known, odd = [char for char in chars if char in images], ["skipped", "other", "over"] * 2 + [*KINDS] * 4
        lots = dict(zip(known, rng.permutation(odd + ["good"] * (len(known) - len(odd))).tolist(), strict=True))
        kinds = [lots.get(char, "skipped") for char in chars]
        for char, kind in lots.items():
            index = chars.index(char)
            image = images[str(rng.choice([other for other in known if other != char])) if kind == "other" else char]
            shift = rng.choice([-3.5, 3.5]) * np.eye(2)[rng.integers(2)] if kind == "over" else rng.normal(0, 0.4, 2)
            if kind in KINDS:
                paper.cross_out(page, origin, index, image, rng, kind, pen)
            elif kind != "skipped":
                paper.fill(page, origin, index, image, pen, shift)
        totals += _outcomes(kinds, _cells(page, origin, rng, folder))
    _tabulate(totals)


def slips(args: argparse.Namespace, folder: Path) -> None:
    """Pages of symbols: in turn rightly filled, and one cell late or early from the start or from any cell."""
    totals = Counter[str]()
    for seed, images in _trials(args):
        rng = np.random.default_rng(seed)
        chars, page, origin, pen = _blank_sheet(seed, 2, rng, folder)
        late, midway = [(0, False), (1, False), (-1, False), (0, False), (1, True), (-1, True)][seed % 6]
        start, kinds = int(rng.integers(len(chars))) * midway, ["skipped"] * len(chars)
        for meant, char in enumerate(chars):
            index = meant + late * (meant >= start)
            if char in images and index < len(chars) and not (late < 0 and meant == start):
                paper.fill(page, origin, index, images[char], pen, rng.normal(0, 0.4, 2))
                kinds[index] = "good" if not late else "before a slip" if index == meant else "slipped"
        totals += _outcomes(kinds, _cells(page, origin, rng, folder))
    _tabulate(totals)


def _trials(args: argparse.Namespace) -> Iterator[tuple[int, dict[str, Bitmap]]]:
    """Each seed, with the writers taking turns."""
    for number, writer in enumerate(args.paths):
        images = images_of(writer, zihand.characters_to_write() + SYMBOLS)
        yield from ((seed, images) for seed in range(args.seed + number, args.seed + args.count, len(args.paths)))


def _blank_sheet(seed: int, number: int, rng: np.random.Generator, folder: Path) -> tuple[str, Floats, Floats, str]:
    """A page's characters, its paper, where its print starts, and a pen."""
    sheet = zihand.make_sheet(folder / "sheet.pdf", paper=["a4", "letter"][seed // 2 % 2])
    page, origin = paper.printed_page(sheet.sheet, number, two_tone=rng.random() < 0.3)
    return sheet.pages[number], page, origin, str(rng.choice(list(paper.PENS)))


def _cells(page: Floats, origin: Floats, rng: np.random.Generator, folder: Path) -> dict[int, Message | None]:
    """Why each cell that is found in a faulty photo of the page is set aside, or None."""
    if rng.random() < 0.3:
        paper.lose_corner(page, origin, int(rng.integers(4)))
    shot, causes = faults(rng), {}
    (folder / "photo.jpg").write_bytes(photograph(paper.shrunk(page, float(rng.choice([1, 0.94]))), rng, shot))
    for entry in collected(folder / "photo.jpg")[0]:
        row, cell = (int(place.split()[1]) - 1 for place in entry.sample.source.split(", ")[-2:])
        causes[10 * row + cell] = entry.doubt
    return causes


def _outcomes(kinds: list[str], causes: dict[int, Message | None]) -> Counter[str]:
    ends = {None: "in use", CROSSED_OUT: "crossed out"}
    return Counter(kinds) + Counter(f"{kinds[at]}, {ends.get(cause, 'doubted')}" for at, cause in causes.items())


def _tabulate(totals: Counter[str]) -> None:
    print(f"{'cells':15}{'how many':>10}{'in use':>10}{'crossed out':>13}{'other doubt':>13}")
    for kind in sorted(kind for kind in totals if "," not in kind):
        used, crossed, doubted = (totals[f"{kind}, {end}"] for end in ("in use", "crossed out", "doubted"))
        print(f"{kind:15}{totals[kind]:10,}{used:10,}{crossed:13,}{doubted:13,}{used / totals[kind]:9.1%} in use")


def pages(args: argparse.Namespace, folder: Path) -> None:
    """Writers and papers take turns, in rows and in columns."""
    writers, totals = list(map(images_of, args.paths)), Counter[str]()
    for seed in range(args.seed, args.seed + args.count):
        rng = np.random.default_rng(seed)
        kind, vertical, pen = paper.PAPERS[seed % len(paper.PAPERS)], seed % 2 == 1, str(rng.choice(list(paper.PENS)))
        page, text = _written(writers[seed % len(writers)], rng, args.gap, vertical, kind, pen)
        shot = faults(rng)._replace(side=4000, tilt=rng.uniform(0, 15), turn=90 * rng.integers(4) + rng.normal(0, 4))
        (photo := folder / f"{seed}-{kind}-{'columns' if vertical else 'rows'}-{pen}.jpg").write_bytes(
            photograph(page, rng, shot)
        )
        totals += _both_ways(photo, text, args.cuts)
    _sum_up(totals)


def _written(
    images: dict[str, Bitmap], rng: np.random.Generator, gap: float, vertical: bool, kind: str, pen: str
) -> tuple[Floats, str]:
    """A page of up to 300 hanzi, picked about as often as in real text but making no sense; and what it says."""
    chars = [char for char in images if char in reference()]
    chances = np.array([reference().frequency(char) + 1e-7 for char in chars]) ** 0.8
    text = "".join(rng.choice(chars, 300, p=chances / chances.sum()))
    page, count = paper.written_page([images[char] for char in text], rng, 8.5, gap, vertical, kind, pen)
    return page, text[:count]


def real(args: argparse.Namespace, _: Path) -> None:
    texts = {photo: (args.texts or photo.parent) / f"{photo.stem}.txt" for photo in args.paths}
    known = {photo: characters_of(text.read_text("utf-8")) for photo, text in texts.items() if text.exists()}
    _sum_up(sum((_both_ways(photo, text, args.cuts) for photo, text in known.items()), Counter[str]()))


def _both_ways(photo: Path, text: str, cuts: Path | None) -> Counter[str]:
    """A label counts as wrong if the text lacks it, or has it less often."""
    hanzi = "".join(filter(is_hanzi, text))
    counts, line = Counter(written=len(hanzi)), f"{photo.name}: {len(hanzi)} hanzi"
    for way, transcript in (("with", text), ("without", None)):
        entries, seconds = collected(photo, transcript)
        used = [entry for entry in entries if entry.is_sound]
        labels = Counter(entry.char for entry in used if is_hanzi(entry.char))
        wrong = labels - Counter(hanzi)
        counts.update({way: labels.total() - wrong.total(), f"wrong {way}": wrong.total()})
        line += f"; {way} a transcript {counts[way]} and {len(used) - labels.total()} marks in {seconds:.1f} CPU-s"
        line += f", wrong: {''.join(wrong.elements()) or 'none'}"
        if cuts:
            cuts.mkdir(parents=True, exist_ok=True)
            title, notes = Message("picture-samples", count=len(used)), [Message("quoted", text="")] * len(used)
            (cuts / f"{photo.stem}-{way}.png").write_bytes(samples_picture(title, used, notes))
    read = "".join(filter(is_hanzi, next(zihand.recognize(photo)).text))
    counts["recognized"] = sum(run.size for run in SequenceMatcher(None, hanzi, read, False).get_matching_blocks())
    print(f"{line}; recognized in order {counts['recognized']}", flush=True)
    return counts


def _sum_up(totals: Counter[str]) -> None:
    for way in ("with", "without"):
        share, wrong = totals[way] / totals["written"], totals[f"wrong {way}"]
        print(f"{way} a transcript: {share:.1%} of {totals['written']:,} hanzi, and {wrong} that the text lacks")
    print(f"recognized in order: {totals['recognized'] / totals['written']:.1%}")


def speed(args: argparse.Namespace, folder: Path) -> None:
    """`zihand collect` on 12-megapixel photos of 300 characters. The first run compiles, and so is not counted."""
    images, rng, photos = images_of(args.paths[0]), np.random.default_rng(args.seed), list[Path]()
    for number in range(args.count):
        photos.append(folder / f"page{number}.jpg")
        page = _written(images, rng, args.gap, False, "ruled", "blue")[0]
        photos[-1].write_bytes(photograph(page, rng, Shot(4000, 8, 2, 2, 0.6)))
    for run, some in enumerate([photos[:1], photos[:1], photos]):
        command = [sys.executable, "-m", "zihand", "collect", *map(str, some), "-o", f"{folder}/{run}.hand"]
        before = os.times()
        subprocess.run(command, check=True, capture_output=True)
        *_, user, system, wall = np.subtract(os.times(), before)
        if run:
            print(f"{len(some)} at once: {wall:.1f} s, and {user + system:.1f} CPU-s, on {os.cpu_count()} cores")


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
    jobs = {
        "sheets": sheets,
        "slips": slips,
        "pages": pages,
        "real": real,
        "speed": speed,
        "photograph": photograph_sheets,
    }
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("job", choices=jobs)
    parser.add_argument("paths", type=Path, nargs="+")
    parser.add_argument("--count", type=int)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--gap", type=float, default=0.2, help="between characters, in their sizes; 0 makes them touch")
    parser.add_argument("--texts", type=Path)
    parser.add_argument("--cuts", type=Path, help="where to draw the cuts that are in use, to count the dirty ones")
    args = parser.parse_args()
    args.count = args.count or {"sheets": 50, "speed": 8}.get(args.job, 12)
    with tempfile.TemporaryDirectory() as folder:
        jobs[args.job](args, Path(folder))


if __name__ == "__main__":
    main()
