"""Reading files whose samples may be single characters, lines or whole pages."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from zihand.api.inputs import Inputs, listed
from zihand.capture.numbering import may_be_a_number
from zihand.capture.page.traced import picture_of_text
from zihand.files import PathName
from zihand.formats import images
from zihand.formats.samples import MOST_UNPACKED, Found, Report, find, refuse, reporting
from zihand.ink.sample import Sample
from zihand.parallel import parallel_map
from zihand.recognition.recognizer import Recognition, Recognizer


class _Shown(NamedTuple):
    """A sample, and its whole picture if that may be of several characters."""

    sample: Sample
    picture: Image.Image | None = None


def recognize(
    inputs: Inputs,
    *,
    model: PathName | None = None,
    charset: str | None = None,
    top: int = 10,
    report: Report | None = None,
    damaged: Report = refuse,
) -> Iterator[Recognition]:
    """Read each sample, as a stream. A line or a page has one candidate, its `text`, with lines parted by newlines.

    model, charset: as for `Recognizer`. Lines are always read by PP-OCR, and in any script unless a charset is given.
    report, damaged: as for `read_samples`.
    """
    recognizer = Recognizer(model, charset=charset)

    def read(shown: _Shown) -> Recognition:
        from zihand.capture.pictures import text_in  # slow to load

        if shown.picture and (text := text_in(shown.picture)):
            written, chance = text.written(recognizer.characters if charset else None)
            if len(written) > 1:
                return Recognition(shown.sample, (written,), (chance,))
        return recognizer.recognize_batch([shown.sample], top)[0]

    for is_plain, run in groupby(_shown(inputs, report or (lambda _: None), damaged), lambda one: not one.picture):
        shown = iter(run)
        if is_plain:
            yield from recognizer.recognize_all((one.sample for one in shown), top)
        else:
            yield from parallel_map(read, shown, 1)


def _shown(inputs: Inputs, report: Report, damaged: Report) -> Iterator[_Shown]:
    for _, group in groupby(listed(inputs), type):
        given = list(group)
        yield from (_Shown(one, picture_of_text(one)) for one in given if isinstance(one, Sample))
        for found in find([one for one in given if isinstance(one, Path)], report, damaged, MOST_UNPACKED):
            with reporting(found.file.path, damaged):
                yield from _in_file(found)


def _in_file(found: Found) -> Iterator[_Shown]:
    if found.file.suffix not in images.FORMATS:
        yield from (_Shown(sample, picture_of_text(sample)) for sample in found.samples())
        return
    for sample, page in found.pictures():
        is_named = sample.label and not may_be_a_number(sample.label, sample.source)
        yield _Shown(sample, None if is_named and max(page.size) <= images.ONE_CHARACTER else page)
