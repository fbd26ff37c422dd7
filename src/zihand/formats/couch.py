"""SCUT-COUCH2009: a writer's `.idx`, which lists the offsets of the pen traces in the `.dat` of the same name."""

from collections.abc import Iterator

from zihand.errors import InputError
from zihand.formats.binary import Cursor, gb_label
from zihand.formats.folders import File
from zihand.ink.sample import Sample
from zihand.messages import Message


def read_couch(file: File) -> Iterator[Sample]:
    """The samples of an `.idx` file. In the word subsets, a label has several characters."""
    partner = file.beside(f"{file.stem}.dat", f"{file.stem}.DAT")
    if partner is None:
        raise InputError(Message("couch-no-dat", stem=file.stem))
    index, data = Cursor(file.read()), Cursor(partner.read(), partner.path.name)
    (count,) = index.unpack("i")
    for _ in range(count):
        index.next_record()
        data.next_record(*index.unpack("9xI"))
        label = gb_label(data.take(*data.unpack("B")))
        _, strokes, times = data.unpack("HHH")
        data.take(6 * times)
        trace = [data.array("<u2", *data.unpack("H"), 2) for _ in range(strokes)]
        yield Sample.from_strokes(label, trace, f"{partner.path}, byte {data.record}", file.stem)
    index.require_end()
