"""From whatever the user gives to checked entries of a hand."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache, partial
from itertools import islice
from pathlib import Path, PurePath

import numpy as np
from PIL import Image

from zihand.capture.check import doubts, evidence_of
from zihand.capture.guessing import guess
from zihand.capture.merging import Accepted, Intake, merge
from zihand.capture.page.transcript import characters_of
from zihand.capture.pictures import read_picture
from zihand.capture.takes import with_takes
from zihand.capture.writers import check_one_writer
from zihand.characters.charsets import is_hanzi
from zihand.errors import InputError
from zihand.formats import hand, images
from zihand.formats.entries import CROSSED_OUT, Basis, Entry, Hand
from zihand.formats.folders import File, parsed
from zihand.formats.hand import MOST_SAMPLES
from zihand.formats.labels import parse_label
from zihand.formats.page_record import PageRecord
from zihand.formats.samples import Found, Report, Skipped, find, reporting
from zihand.formats.text import decode
from zihand.ink.sample import Features, Frame, Sample
from zihand.messages import Message
from zihand.parallel import batched, parallel_map
from zihand.progress import Progress, tracked
from zihand.recognition.evidence import Evidence

MOST_UNPACKED = 2 * 2**30  # bytes in one archive: several hundred photos
BATCH = 256  # loose samples that are checked together

Read = Hand | Entry | Sample | PageRecord | Skipped  # a lone sample is not yet checked
Job = tuple[PurePath, Callable[[], list[Read]]]  # a file, and the work that is left once some of it has been read


def gather(inputs: Iterable[Path | Sample], transcript: str, report: Report, progress: Progress | None) -> Intake:
    """Every sample in the inputs, in use or set aside. What cannot be read is reported, and the rest go on."""
    hands, found, pages = _found(inputs, transcript, report, progress)
    loose = [one for _, one in found if isinstance(one, Sample)]
    checking = (pair for batch in batched(loose, BATCH) for pair in _checked(batch, report).items())
    checked = dict(tracked(checking, Message("stage-checking"), len(loose), progress))
    entries = [(path, checked.get(one) if isinstance(one, Sample) else one) for path, one in found]
    return Intake(hands, with_takes([(path, entry) for path, entry in entries if entry]), pages)


def gather_ink(inputs: Iterable[Path | Sample], report: Report, progress: Progress | None) -> list[Sample]:
    """The samples for an engine that needs no labels: all but letters, marks, and what was crossed out or removed."""
    hands, found, _ = _found(inputs, "", report, progress)
    inkless = [one for _, one in found if isinstance(one, Sample) and isinstance(one.ink, Features)]
    fresh = [
        Entry(one, basis=Basis.STATED if one.label else Basis.GUESSED) if isinstance(one, Sample) else one
        for _, one in found
        if not isinstance(one, Sample) or not isinstance(one.ink, Features)
    ]
    check_one_writer(Intake(hands, fresh))
    merge(whole := Hand(), Intake(hands, fresh), Accepted(), report)
    samples = [entry.sample for entry in whole.entries if entry.doubt != CROSSED_OUT]
    return [sample for sample in samples + inkless if sample.label is None or is_hanzi(sample.label)]


def surely_read(samples: list[Sample]) -> list[Entry]:
    """Those whose stated labels pass the check, or that can be read for sure."""
    checked = (entry for batch in batched(samples, BATCH) for entry in _checked(batch, lambda _: None).values())
    return [entry for entry in checked if entry.is_sound]


def read_transcript(file: File) -> str:
    return parsed(file, lambda data: characters_of(decode(data)))


def _found(
    inputs: Iterable[Path | Sample], transcript: str, report: Report, progress: Progress | None
) -> tuple[dict[str, Hand], list[tuple[PurePath | None, Entry | Sample]], list[PageRecord]]:
    """The `.hand` files by name; all other samples, each with its file; and what became of the free pages."""
    given = list(inputs)
    rest: list[tuple[PurePath | None, Entry | Sample]] = [(None, one) for one in given if isinstance(one, Sample)]
    hands, pages, held = dict[str, Hand](), list[PageRecord](), 0
    jobs = _jobs([one for one in given if isinstance(one, Path)], transcript)
    done = parallel_map(lambda job: (job[0], job[1]()), jobs, 1)
    for path, reads in tracked(done, Message("stage-reading-files"), None, progress):
        for read in reads:
            if isinstance(read, Skipped):
                report(read)
            elif isinstance(read, PageRecord):
                pages.append(read)
            elif isinstance(read, Hand):
                hands[str(path)], held = read, held + len(read.inks)
            else:
                rest.append((path, read))
        _check_count(held + len(rest))
    _check_count(held + len(rest))
    return hands, rest, pages


def _jobs(paths: list[Path], transcript: str) -> Iterator[Job]:
    """Files are opened here, in turn. Reports go along with the jobs, so that they stay in the order of the files."""
    reads = list[Read]()
    for found in find(paths, reads.append, reads.append, MOST_UNPACKED):
        file = found.file
        with reporting(file.path, reads.append):
            if file.suffix == hand.SUFFIX:
                reads.append(hand.decode(file.read()))
            elif file.suffix not in images.FORMATS:
                for sample in islice(found.samples(), MOST_SAMPLES + 1):
                    reads.append(sample)  # one by one, so that those before any damage are kept
            elif not images.is_report(data := file.read()):
                beside = file.beside(f"{file.stem}.txt", f"{file.stem}.TXT", f"{file.path.name}.txt")
                text = read_transcript(beside) if beside and beside.read() else transcript
                for number, picture in enumerate(images.read_pages(data), 1):
                    source = f"{file.path}, page {number}" if number > 1 else str(file.path)
                    yield file.path, partial(_in_picture, picture, source, found, text, _drained(reads))
        if reads:
            yield file.path, _drained(reads).copy
    if reads:
        yield PurePath(), reads.copy


def _drained(reads: list[Read]) -> list[Read]:
    taken, reads[:] = reads[:], []
    return taken


def _in_picture(picture: Image.Image, source: str, found: Found, transcript: str, reads: list[Read]) -> list[Read]:
    """`reads`, with the one sample that it is; or the entries that are cut from it, with it as their origin."""
    origin = cache(lambda: Entry(Sample.from_image(None, images.as_character(picture))).digest)
    with reporting(Path(source), reads.append):
        for read in read_picture(picture, source, found.label, transcript, reads.append):
            if isinstance(read, Sample):
                read = replace(read, writer=found.writer)
            reads.append(replace(read, origin=origin()) if isinstance(read, Entry) else read)
    return reads


def _checked(samples: list[Sample], report: Report) -> dict[Sample, Entry]:
    """The entry of each sample that can be read. Stated labels are checked, and missing ones guessed."""
    usable = []
    for sample in samples:
        if sample.label is None or parse_label(sample.label) == sample.label:
            usable.append(sample)
        else:
            report(Skipped(sample.source, Message("label-not-one", label=sample.label)))
    labelled, unlabelled = dict[Sample, Evidence](), dict[Sample, Evidence]()
    for sample, evidence in zip(usable, evidence_of(map(_small, usable)), strict=True):
        if isinstance(evidence, InputError):
            report(Skipped(sample.source, evidence.message))
        else:
            (labelled if sample.label else unlabelled)[sample] = evidence
    causes = doubts(list(labelled.values()), [sample.label or "" for sample in labelled], picked=True)
    stated = (Entry(one.sample, cause) for one, cause in zip(labelled.values(), causes, strict=True))
    return dict(zip([*labelled, *unlabelled], [*stated, *guess(list(unlabelled.values()))], strict=True))


def _small(sample: Sample) -> Sample:
    """An image with no more pixels than a character needs."""
    if not isinstance(sample.ink, np.ndarray) or max(sample.ink.shape) <= 2 * images.CHARACTER_SIDE:
        return sample
    ink = images.as_character(Image.fromarray(sample.ink))
    return replace(sample, ink=ink, frame=Frame(*np.multiply(sample.frame, max(ink.shape) / max(sample.ink.shape))))


def _check_count(count: int) -> None:
    if count > MOST_SAMPLES:
        raise InputError(Message("too-many-samples", most=MOST_SAMPLES))
