"""What every call takes as its samples."""

import os
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path

from zihand.errors import InputError, OutputError
from zihand.files import PathName, check_writable
from zihand.formats import samples
from zihand.formats.folders import File, parsed
from zihand.formats.samples import Report
from zihand.formats.text import decode
from zihand.ink.sample import Sample
from zihand.messages import Message

Input = PathName | Sample
Inputs = Input | Iterable[Input]


def read_samples(inputs: Inputs, report: Report | None = None, *, damaged: Report = samples.refuse) -> Iterator[Sample]:
    """The samples in files, folders and archives, as a stream. `Sample`s among the inputs pass through.

    `report` is told of each file that is passed over. A missing, cut or corrupt file raises `InputError`, unless
    `damaged` is given to be told of it instead.
    """
    report = report or (lambda _: None)
    for are_samples, group in groupby(listed(inputs), lambda item: isinstance(item, Sample)):
        if are_samples:
            yield from (item for item in group if isinstance(item, Sample))
        else:
            paths = [item for item in group if isinstance(item, Path)]
            yield from samples.read_samples(paths, report, damaged)


def read_text(path: PathName) -> str:
    """A plain text file in UTF-8, UTF-16, GB18030 or Big5. Raises `InputError` for any other, or if it is unsure."""
    return parsed(Path(path), decode)


def listed(inputs: Inputs) -> Iterator[Path | Sample]:
    """One input or many, as a stream."""
    given = [inputs] if isinstance(inputs, str | os.PathLike | Sample) else inputs
    return (item if isinstance(item, Sample) else Path(item) for item in given)


def check_model_path(path: Path) -> None:
    """A model may have any name, but a slip such as `-o *.pot` must not cost a database."""
    check_writable(path)
    if path.exists() and samples.is_sample_file(File.on_disk(path)):
        raise OutputError(Message("model-named-as-samples", path=path))


def nothing_usable(what: Message, skipped: list[samples.Skipped]) -> InputError:
    """The one-line error for a run with nothing to work on."""
    if not skipped:
        return InputError(Message("nothing-usable", what=what))
    first = Message("and-more", first=skipped[0].message, count=len(skipped) - 1) if skipped[1:] else skipped[0].message
    return InputError(Message("nothing-usable-because", what=what, first=first))
