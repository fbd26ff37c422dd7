"""From whatever the user gives to checked entries of a hand."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image

from zihand.capture.check import CROSSED_OUT, doubts, opinions_of
from zihand.capture.guessing import guess
from zihand.capture.page.transcript import characters_of
from zihand.capture.pictures import read_picture
from zihand.errors import InputError
from zihand.formats import hand, images
from zihand.formats.folders import File, parsed
from zihand.formats.hand import MOST_SAMPLES, Entry
from zihand.formats.labels import parse_label
from zihand.formats.samples import Found, Report, Skipped, find, reporting
from zihand.formats.text import decode
from zihand.ink.sample import Frame, Sample
from zihand.parallel import batched
from zihand.progress import Progress, tracked
from zihand.recognition.opinion import Opinion
from zihand.script.charsets import is_hanzi

MOST_UNPACKED = 2 * 2**30  # bytes in one archive: several hundred photos
BATCH = 256  # loose samples that are checked together


def gather(inputs: Iterable[Path | Sample], transcript: str, report: Report, progress: Progress | None) -> list[Entry]:
    """Every sample in the inputs, in use or set aside. What cannot be read is reported, and the rest go on."""
    entries, loose = _found(inputs, transcript, report, progress)
    checked = (entry for batch in batched(loose, BATCH) for entry in _checked(batch, report))
    return entries + list(tracked(checked, "Checking labels", len(loose), progress))


def gather_ink(inputs: Iterable[Path | Sample], report: Report, progress: Progress | None) -> list[Sample]:
    """The samples for an engine that needs no labels: all but letters, marks, and what was crossed out."""
    entries, loose = _found(inputs, "", report, progress)
    cut_out = [entry.sample for entry in entries if not entry.chosen and entry.doubt != CROSSED_OUT]
    return [sample for sample in cut_out + loose if sample.label is None or is_hanzi(sample.label)]


def read_transcript(file: File) -> str:
    return parsed(file, lambda data: characters_of(decode(data)))


def _found(
    inputs: Iterable[Path | Sample], transcript: str, report: Report, progress: Progress | None
) -> tuple[list[Entry], list[Sample]]:
    """The entries of sheets, pages and `.hand` files; and the loose samples, which are not yet checked."""
    given = list(inputs)
    loose = [one for one in given if isinstance(one, Sample)]
    entries: list[Entry] = []
    files = find([one for one in given if isinstance(one, Path)], report, report, MOST_UNPACKED)
    for found in tracked(files, "Reading files", None, progress):
        with reporting(found.file.path, report):
            for read in _read(found, transcript, report):
                if isinstance(read, Sample):
                    loose.append(read)
                else:
                    entries += [read] if isinstance(read, Entry) else _checked(read, report)
                if len(loose) + len(entries) > MOST_SAMPLES:
                    break
        _check_count(len(loose) + len(entries))
    _check_count(len(loose) + len(entries))
    return entries, loose


def _read(found: Found, transcript: str, report: Report) -> Iterator[Sample | list[Sample] | Entry]:
    file = found.file
    if file.suffix == hand.SUFFIX:
        yield from hand.decode(file.read())
    elif file.suffix not in images.FORMATS:
        yield from found.samples()
    elif not images.is_report(data := file.read()):
        if (beside := file.beside(f"{file.stem}.txt", f"{file.stem}.TXT", f"{file.path.name}.txt")) and beside.read():
            transcript = read_transcript(beside)
        for number, picture in enumerate(images.read_pages(data), 1):
            source = f"{file.path}, page {number}" if number > 1 else str(file.path)
            with reporting(Path(source), report):
                yield from read_picture(picture, source, found.label, transcript, report)


def _checked(samples: list[Sample], report: Report) -> list[Entry]:
    """Stated labels are checked, and missing ones guessed."""
    usable = []
    for sample in samples:
        if sample.label is None or parse_label(sample.label) == sample.label:
            usable.append(_small(sample))
        else:
            report(Skipped(sample.source, f"its label {sample.label!r} is not one character"))
    labelled, unlabelled = list[Opinion](), list[Opinion]()
    for sample, opinion in zip(usable, opinions_of(usable), strict=True):
        if isinstance(opinion, InputError):
            report(Skipped(sample.source, str(opinion)))
        else:
            (labelled if sample.label else unlabelled).append(opinion)
    causes = doubts(labelled, [opinion.sample.label or "" for opinion in labelled])
    return [*(Entry(one.sample, cause) for one, cause in zip(labelled, causes, strict=True)), *guess(unlabelled)]


def _small(sample: Sample) -> Sample:
    """An image with no more pixels than a character needs."""
    if not isinstance(sample.ink, np.ndarray) or max(sample.ink.shape) <= 2 * images.CHARACTER_SIDE:
        return sample
    ink = images.as_character(Image.fromarray(sample.ink))
    return replace(sample, ink=ink, frame=Frame(*np.multiply(sample.frame, max(ink.shape) / max(sample.ink.shape))))


def _check_count(count: int) -> None:
    if count > MOST_SAMPLES:
        raise InputError(f"there are more than {MOST_SAMPLES:,} samples; give those of one writer only")
