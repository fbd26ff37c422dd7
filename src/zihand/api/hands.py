"""Collecting samples into a `.hand` file, and getting them out again."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import NamedTuple

from PIL import Image
from threadpoolctl import threadpool_limits

from zihand.api.inputs import Inputs, listed, nothing_usable
from zihand.api.outputs import Outputs
from zihand.api.page_tallies import PageTally, shown_pages
from zihand.capture.merging import Accept, Accepted, Intake, merge
from zihand.errors import InputError, OutputError
from zihand.files import PathName, check_writable
from zihand.formats import hand, images
from zihand.formats.entries import Entry, Hand, in_use
from zihand.formats.folders import File
from zihand.formats.labels import name_for
from zihand.formats.page_record import PageRecord
from zihand.formats.samples import Advice, Skipped
from zihand.ink.picture import picture_of
from zihand.ink.sample import Sample
from zihand.messages import Message
from zihand.parallel import parallel_map
from zihand.progress import Progress


class Doubtful(NamedTuple):
    """A sample that was set aside, as it may not be the character that `label` says."""

    label: str
    source: str
    cause: Message


@dataclass(frozen=True)
class HandReport:
    """What `collect` did. `added` and `characters` have a character for each sample in use: the new, and all."""

    hand: Path
    added: str
    characters: str
    doubtful: tuple[Doubtful, ...]
    picture: Path | None  # of the doubtful
    skipped: tuple[Skipped, ...]
    advice: tuple[Message, ...]
    pages: tuple[PageTally, ...]  # what happened to each free page


def collect(
    inputs: Inputs,
    output: PathName,
    *,
    transcript: PathName | None = None,
    accept: Accept = "",
    one_writer: bool = False,
    restore: bool = False,
    picture: bool | PathName = True,
    progress: Progress | None = None,
) -> HandReport:
    """Read samples into a `.hand` file, which is made if need be. What it holds already stays, and is not repeated.

    inputs: photos or scans of sheets and free pages, images of characters, pen traces, `.hand` files, or `Sample`s.
    transcript: a text file of what the free pages say. A `.txt` beside a page overrules it.
    accept: characters whose doubtful samples are to be used after all, or True for every stated label. What was
        crossed out is not.
    one_writer: whether it is all one person's, however much the writing differs.
    restore: whether to take in samples that were removed from the file.
    picture: whether to draw the doubtful samples, and each free page as it was read, beside the file; or a folder
        in which to draw them.

    Raises `InputError` if no sample is found or they are two people's, and `OutputError` if it cannot be written.
    """
    path = Path(output)
    if path.suffix.lower() != hand.SUFFIX:
        raise OutputError(Message("wrong-suffix", path=path, suffix=hand.SUFFIX))
    check_writable(path)
    vouched, sources = Accepted.of(accept), list(listed(inputs))
    # It spares no input: the hand is only added to, and a picture of ours, which `*.png` takes in, is never read.
    beside = (path if picture else None) if isinstance(picture, bool) else Path(picture, path.name)
    outputs = Outputs(None, [doubtful_path(beside)] if beside else [])
    before = {str(path): hand.read(path)} if path.exists() else {}  # a damaged or newer file is refused at once
    skipped: list[Skipped] = []
    intake = intake_of(sources, transcript, skipped, progress, None if one_writer else before)
    check_usable(intake, vouched, skipped)
    with hand.editing(path) as held:
        used = {(entry.digest, entry.char) for entry in in_use(held.entries)}
        earlier = merge(held, intake, vouched, skipped.append, restore)
    entries = held.entries
    doubtful, files = shown_doubtful(entries, beside) if beside else (doubtful_of(entries), {})
    pages = shown_pages(intake.pages, beside)
    outputs.write(files | pages.files, pages.stale)
    given = {entry.digest: at for at, entry in enumerate(intake.entries)}
    new = (entry for entry in in_use(entries) if (earlier.get(entry.digest, entry.digest), entry.char) not in used)
    added = "".join(entry.char for entry in sorted(new, key=lambda entry: given.get(entry.digest, -1)))
    chars = "".join(entry.char for entry in in_use(entries))
    shown = next(iter(files), None) if doubtful else None
    return HandReport(path, added, chars, doubtful, shown, *parted(skipped), pages.tallies)


def export(source: PathName, folder: PathName) -> tuple[Path, ...]:
    """Write a `.hand`'s samples, but for those set aside, as images named by character. No file is written over."""
    files: dict[Path, bytes] = {}
    check_writable(Path(folder, "永.png"))
    # The sample that is drawn gets the last number, so it is drawn if the folder is read again.
    entries = sorted(hand.load(Path(source)), key=lambda entry: (entry.char, entry.precedence))
    samples = [entry.sample for entry in entries if entry.is_sound]
    pictures = parallel_map(lambda sample: images.png(Image.fromarray(picture_of(sample))), samples)
    for name, data in zip((name_for(sample.label or "") for sample in samples), pictures, strict=True):
        paths = (Path(folder, f"{name}_{nth}.png" if nth > 1 else f"{name}.png") for nth in count(1))
        files[next(path for path in paths if path not in files and _is_free(path, data))] = data
    if not files:
        raise InputError(Message("hand-none-in-use", source=source))
    Outputs(None, inputs=[source]).write({path: data for path, data in files.items() if not path.exists()})
    return tuple(files)


def gathered(
    inputs: Inputs, transcript: PathName | None, accept: Accept, skipped: list[Skipped], progress: Progress | None
) -> tuple[Hand, Sequence[PageRecord]]:
    """What a new `.hand` would hold, if the inputs were collected into it; and what became of each free page."""
    vouched, whole = Accepted.of(accept), Hand()
    merge(whole, intake := intake_of(list(listed(inputs)), transcript, skipped, progress, {}), vouched, skipped.append)
    return whole, intake.pages


def lone_hand(sources: list[Path | Sample]) -> Path | None:
    """The `.hand` file, if that is all that the inputs are."""
    lone = sources[0] if len(sources) == 1 else None
    return lone if isinstance(lone, Path) and lone.suffix.lower() == hand.SUFFIX else None


def doubtful_of(entries: Iterable[Entry]) -> tuple[Doubtful, ...]:
    return tuple(Doubtful(entry.char, entry.sample.source, entry.doubt) for entry in entries if entry.doubt)


def doubtful_path(output: Path) -> Path:
    return output.with_name(f"{output.stem}-doubtful.png")


def shown_doubtful(entries: Iterable[Entry], output: Path) -> tuple[tuple[Doubtful, ...], dict[Path, bytes]]:
    """The entries that are set aside, and their picture to write beside `output`. An outdated one is drawn afresh."""
    aside, path = [entry for entry in entries if entry.doubt], doubtful_path(output)
    if not aside and not Outputs(None).own(path):
        return (), {}
    from zihand.output.doubtful import doubtful_picture  # slow to load

    return doubtful_of(aside), {path: doubtful_picture(aside)}


def parted(reports: list[Skipped]) -> tuple[tuple[Skipped, ...], tuple[Message, ...]]:
    """What was skipped, and the advice on what was not."""
    advice = [report for report in reports if isinstance(report, Advice)]
    return tuple(report for report in reports if report not in advice), tuple(one.message for one in advice)


def intake_of(
    sources: list[Path | Sample],
    transcript: PathName | None,
    skipped: list[Skipped],
    progress: Progress | None,
    beside: dict[str, Hand] | None,
) -> Intake:
    """What the inputs hold. Unless `beside` is None, it must be one person's, and the same as those hands."""
    if (path := lone_hand(sources)) and path.is_file():
        intake = Intake({str(path): hand.read(path)}, [])
    else:
        from zihand.capture.gathering import gather, read_transcript  # slow to load, and a .hand needs none of it

        text = "" if transcript is None else read_transcript(File.on_disk(Path(transcript)))
        with threadpool_limits(1):
            intake = gather(sources, text, skipped.append, progress)
    if beside is not None and (intake.entries or len(beside | intake.hands) > 1):
        from zihand.capture.writers import check_one_writer  # slow to load

        with threadpool_limits(1):
            check_one_writer(Intake(beside | intake.hands, intake.entries))
    return intake


def check_usable(intake: Intake, vouched: Accepted, skipped: list[Skipped]) -> None:
    """Raises `InputError`, with the first cause, if it holds nothing worth keeping."""
    has_hand = any(one.inks or one.removed for one in intake.hands.values())
    if not has_hand and all(_is_hopeless(entry, vouched) for entry in intake.entries):
        failed = {one.source for one in skipped}  # a page has said why already
        unread = [
            Skipped(one.sample.source, one.doubt) for one in intake.entries if one.doubt and one.page not in failed
        ]
        raise nothing_usable(Message("what-samples"), skipped + unread)


def _is_hopeless(entry: Entry, vouched: Accepted) -> bool:
    """Whether it is no reason to make a file. A lone sample with a stated label is, as the user may yet accept it."""
    return bool(vouched.applied(entry).doubt) and (entry.guessed or bool(entry.sample.document and entry.origin))


def _is_free(path: Path, data: bytes) -> bool:
    return not os.path.lexists(path) or (path.is_file() and path.read_bytes() == data)
