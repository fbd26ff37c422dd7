"""Collecting samples into a `.hand` file, and getting them out again."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import NamedTuple

from PIL import Image
from threadpoolctl import threadpool_limits

from zihand.api.inputs import Inputs, listed, nothing_usable
from zihand.errors import InputError, OutputError
from zihand.files import PathName, check_writable, write_atomically
from zihand.formats import hand, images
from zihand.formats.folders import File
from zihand.formats.hand import Entry, merged
from zihand.formats.labels import name_for
from zihand.formats.samples import Advice, Skipped
from zihand.ink.picture import picture_of
from zihand.ink.sample import Sample
from zihand.parallel import parallel_map
from zihand.progress import Progress


class Doubtful(NamedTuple):
    """A sample that was set aside, as it may not be the character that `label` says."""

    label: str
    source: str
    cause: str


@dataclass(frozen=True)
class HandReport:
    """What `collect` did. `added` and `characters` have a character for each sample in use: the new, and all."""

    hand: Path
    added: str
    characters: str
    doubtful: tuple[Doubtful, ...]
    picture: Path | None  # of the doubtful
    skipped: tuple[Skipped, ...]
    advice: tuple[str, ...]


def collect(
    inputs: Inputs,
    output: PathName,
    *,
    transcript: PathName | None = None,
    accept: str | bool = "",
    picture: bool = True,
    progress: Progress | None = None,
) -> HandReport:
    """Read samples into a `.hand` file, which is made if need be. What it holds already stays, and is not repeated.

    inputs: photos or scans of sheets and free pages, images of characters, pen traces, `.hand` files, or `Sample`s.
    transcript: a text file of what the free pages say. A `.txt` beside a page overrules it.
    accept: characters whose doubtful samples are to be used after all, or True for all.
    picture: whether to draw the doubtful samples beside the file.

    Raises `InputError` if no sample is found, and `OutputError` if the file cannot be written.
    """
    path = Path(output)
    if path.suffix.lower() != hand.SUFFIX:
        raise OutputError(f"cannot write {path}: its name must end in {hand.SUFFIX}")
    check_writable(path)
    if path.exists():
        hand.load(path)  # a damaged or newer file is refused before the long work
    skipped: list[Skipped] = []
    found = gathered(inputs, transcript, accept, skipped, progress)
    if all(entry.doubt and entry.guessed for entry in found):
        raise nothing_usable("samples", skipped + [Skipped(one.sample.source, one.doubt or "") for one in found])
    with hand.editing(path) as entries:
        used = {(entry.digest, entry.char) for entry in entries if entry.in_use}
        # Folders' names are no part of a hand, and may be private.
        named = [replace(one, sample=replace(one.sample, source=Path(one.sample.source).name)) for one in found]
        entries[:] = merged([*accepted(entries, accept), *named])
    doubtful, files = shown_doubtful(entries, path) if picture else (doubtful_of(entries), {})
    write_atomically(files)
    in_use = [entry for entry in entries if entry.in_use]
    added = "".join(entry.char for entry in in_use if (entry.digest, entry.char) not in used)
    chars = "".join(entry.char for entry in in_use)
    return HandReport(path, added, chars, doubtful, next(iter(files), None) if doubtful else None, *parted(skipped))


def export(source: PathName, folder: PathName) -> tuple[Path, ...]:
    """Write the samples that a `.hand` has in use as images named by character. No file there is written over."""
    files: dict[Path, bytes] = {}
    check_writable(Path(folder, "永.png"))
    samples = [entry.sample for entry in hand.load(Path(source)) if entry.in_use]
    pictures = parallel_map(lambda sample: images.png(Image.fromarray(picture_of(sample))), samples)
    for name, data in zip((name_for(sample.label or "") for sample in samples), pictures, strict=True):
        paths = (Path(folder, f"{name}_{nth}.png" if nth > 1 else f"{name}.png") for nth in count(1))
        files[next(path for path in paths if path not in files and _is_free(path, data))] = data
    if not files:
        raise InputError(f"{source}: it has no sample in use")
    write_atomically(files)
    return tuple(files)


def gathered(
    inputs: Inputs, transcript: PathName | None, accept: str | bool, skipped: list[Skipped], progress: Progress | None
) -> list[Entry]:
    """The checked samples of any inputs, without repeats."""
    sources = list(listed(inputs))
    if (path := lone_hand(sources)) and path.is_file():
        return accepted(hand.load(path), accept)

    from zihand.capture.gathering import gather, read_transcript  # a .hand needs none of this, and it is slow to load

    text = "" if transcript is None else read_transcript(File.on_disk(Path(transcript)))
    with threadpool_limits(1):
        return merged(accepted(gather(sources, text, skipped.append, progress), accept))


def lone_hand(sources: list[Path | Sample]) -> Path | None:
    """The `.hand` file, if that is all that the inputs are."""
    lone = sources[0] if len(sources) == 1 else None
    return lone if isinstance(lone, Path) and lone.suffix.lower() == hand.SUFFIX else None


def doubtful_of(entries: Iterable[Entry]) -> tuple[Doubtful, ...]:
    return tuple(Doubtful(entry.char, entry.sample.source, entry.doubt) for entry in entries if entry.doubt)


def accepted(entries: Iterable[Entry], accept: str | bool) -> list[Entry]:
    """The entries, with those that the user vouches for in use. True vouches for labels, not for our own guesses."""

    def is_vouched(entry: Entry) -> bool:
        return entry.char in accept if isinstance(accept, str) else accept and not entry.guessed

    return [Entry(entry.sample) if entry.doubt and is_vouched(entry) else entry for entry in entries]


def shown_doubtful(entries: Iterable[Entry], output: Path) -> tuple[tuple[Doubtful, ...], dict[Path, bytes]]:
    """The entries that are set aside, and their picture to write beside `output`. An outdated one is drawn afresh."""
    from zihand.output.doubtful import doubtful_picture  # slow to load

    aside, path = [entry for entry in entries if entry.doubt], output.with_name(f"{output.stem}-doubtful.png")
    outdated = path.is_file() and images.is_report(path.read_bytes())
    return doubtful_of(aside), {path: doubtful_picture(aside)} if aside or outdated else {}


def parted(reports: list[Skipped]) -> tuple[tuple[Skipped, ...], tuple[str, ...]]:
    """What was skipped, and the advice on what was not."""
    advice = [report for report in reports if isinstance(report, Advice)]
    return tuple(report for report in reports if report not in advice), tuple(map(str, advice))


def _is_free(path: Path, data: bytes) -> bool:
    return not path.exists() or (path.is_file() and path.read_bytes() == data)
