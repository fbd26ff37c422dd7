"""From whatever the user points at to samples, one file in memory at a time."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path, PurePath
from typing import NamedTuple

from PIL import Image

from zihand.errors import InputError
from zihand.formats import (
    casia,
    couch,
    hand,
    hit,
    images,
    inkml,
    label_table,
    labels,
    strokes_json,
    tegaki,
    xml,
    zinnia,
)
from zihand.formats.folders import File, files_of, paths_in
from zihand.formats.text import decode
from zihand.ink.sample import Sample
from zihand.messages import Message


class Skipped(NamedTuple):
    """An input that was not used, and why."""

    source: str
    cause: Message

    @property
    def message(self) -> Message:
        return Message("about", source=self.source, cause=self.cause)

    def __str__(self) -> str:
        return str(self.message)


class Advice(Skipped):
    """An input that was used, and how it could be better."""


Report = Callable[[Skipped], None]


def _read_xml(file: File) -> Iterator[Sample]:
    root = xml.parse(file.read())
    if root.tag not in ("ink", *tegaki.ROOTS):
        raise InputError(Message("xml-unknown", tag=root.tag))
    return inkml.read_ink(root, file) if root.tag == "ink" else tegaki.read_characters(root, file)


READERS: dict[str, Callable[[File], Iterator[Sample]]] = {  # by how a file's name ends
    hand.SUFFIX: hand.read_hand,
    ".pot": casia.read_pot,
    ".gnt": casia.read_gnt,
    ".mpf": casia.read_mpf,
    "_vectors": hit.read_vectors,
    "_images": hit.read_images,
    ".idx": couch.read_couch,
    ".tdic": tegaki.read_tdic,
    **dict.fromkeys((".xml", ".inkml"), _read_xml),
    **dict.fromkeys((".s", ".sexp", ".zinnia"), zinnia.read_zinnia),
    **dict.fromkeys((".json", ".jsonl"), strokes_json.read_json),
}
# Read along with other files; or only notes; or what an earlier run made.
COMPANIONS = {"", ".txt", ".md", ".tsv", ".dat", ".labels", ".ttf", ".woff2", ".html", ".csv", ".safetensors"}
MOST_UNPACKED = 64 * 2**30  # bytes in one archive, which may be a whole database


class Found(NamedTuple):
    """A file of samples. For an image, `label` and `writer` are what its name, its folder or a table says."""

    file: File
    label: str | None = None
    writer: str = ""

    def samples(self) -> Iterator[Sample]:
        """Its samples, taking each page of an image to be one character."""
        if reader := _reader(self.file):
            samples = reader(self.file)
            if first := next(samples, None):
                yield first
                yield from samples
            elif not self.file.read().strip():
                raise InputError(Message("empty"))
        else:
            yield from (sample for sample, _ in self.pictures())

    def pictures(self) -> Iterator[tuple[Sample, Image.Image]]:
        """Each page of an image: as one character, and whole."""
        if not images.is_report(data := self.file.read()):
            for page in images.read_pages(data):
                yield Sample.from_image(self.label, images.as_character(page), str(self.file.path), self.writer), page


def read_samples(inputs: Iterable[Path], report: Report, damaged: Report | None = None) -> Iterator[Sample]:
    """The samples in files, folders and archives. An image that nothing names is given without a label.

    A file that is missing, cut or corrupt goes to `damaged`, which may raise, and by default to `report`. Other things
    that a folder happens to hold go to `report`.
    """
    damaged = damaged or report
    for found in find(inputs, report, damaged, MOST_UNPACKED):
        with reporting(found.file.path, damaged):
            yield from found.samples()


def find(inputs: Iterable[Path], report: Report, damaged: Report, most_unpacked: int) -> Iterator[Found]:
    """The files of samples, in order. One in an archive can be read until the last has been given."""
    with ExitStack() as open_archives:
        files: dict[str, File] = {}
        tables: dict[PurePath, File] = {}
        for given in inputs:
            with reporting(given, damaged):
                for path in paths_in(given):
                    with reporting(path, damaged):
                        found = files_of(path, open_archives, most_unpacked)
                        if found and found[0].path == given and not is_sample_file(found[0]):
                            raise InputError(_not_read(found[0]))
                        if found and found[0].path == given and _is_own(found[0]):  # a folder's are passed in silence
                            report(Skipped(str(given), Message("own-file")))
                            continue
                        files |= {_key(file.path): file for file in found}
                        tables |= {file.path: file for file in found if file.path.name.lower() in label_table.NAMES}
                if given.suffix.lower() in images.FORMATS and (table := File.on_disk(given).beside(*label_table.NAMES)):
                    tables[table.path] = table
        named = _image_labels(files, tables.values(), report, damaged)
        for key, file in files.items():
            if _reader(file) or key in named:
                yield Found(file, *named.get(key, ()))
            elif file.suffix not in COMPANIONS and file.suffix not in images.FORMATS:
                report(Skipped(str(file.path), _not_read(file)))


def _reader(file: File) -> Callable[[File], Iterator[Sample]] | None:
    return READERS.get(file.suffix or "_" + file.stem.rpartition("_")[2])


def is_sample_file(file: File) -> bool:
    # A shell's `*` takes in transcripts and a database's label and data files too, which are read with their partners.
    partner = file.suffix in (".dat", ".labels", ".txt") or file.path.name.lower() in (
        *hit.LABEL_FILES,
        *label_table.NAMES,
    )
    return bool(partner or _reader(file) or file.suffix in images.FORMATS)


def _is_own(file: File) -> bool:
    return file.suffix in images.FORMATS and images.is_report(file.read())


def _not_read(file: File) -> Message:
    return Message(
        "suffix-not-read", suffix=file.suffix or file.path.name, known=", ".join([*images.FORMATS, *READERS])
    )


def _image_labels(
    files: dict[str, File], tables: Iterable[File], report: Report, damaged: Report
) -> dict[str, tuple[str | None, str]]:
    """Each image's label and writer. A table overrules names, and may reach into the folders below it.

    An image is left out if a table means to label it and fails, as a guess would then pass for the user's word.
    """
    pictures = {key: file for key, file in files.items() if file.suffix in images.FORMATS}
    named = dict(zip(pictures, labels.from_paths([file.folder / file.stem for file in pictures.values()]), strict=True))
    by_lower_case, unread = {key.lower(): key for key in named}, set[str]()

    def key_of(table: File, name: str) -> str:
        key = _key(table.path.parent / name)
        return key if key in pictures else by_lower_case.get(key.lower(), key)

    for table in tables:
        with reporting(table.path, damaged):
            try:
                listed = label_table.read_table(decode(table.read()), tuple(images.FORMATS))
            except label_table.Unclear as error:
                unread |= {key_of(table, name) for name in error.names}
                raise
            for name, text in listed.items():
                if (key := key_of(table, name)) not in named:
                    if _key(table.path) in files and not Path(key).exists():
                        report(Skipped(str(table.path), Message("table-lists-missing", name=name)))
                elif label := labels.parse_label(text):
                    named[key] = label, named[key][1]
                elif text:
                    unread.add(key)
                    report(Skipped(str(pictures[key].path), Message("label-not-one", label=text)))
    return {key: found for key, found in named.items() if key not in unread}


def _key(path: PurePath) -> str:
    """One name for a file, however the user spelled the way to it."""
    return os.path.abspath(path)  # noqa: PTH100 - resolving would follow links, and lose the names they were given


@contextmanager
def reporting(path: PurePath, report: Report) -> Iterator[None]:
    """Turn an error in reading a file into a report, and go on."""
    try:
        yield
    except Refusal:
        raise
    except InputError as error:
        report(Skipped(str(path), error.message))


class Refusal(InputError):
    """A report that ends the reading. It names its file already, so it is not reported again."""


def refuse(skipped: Skipped) -> None:
    """The `Report` for work that a missing sample would silently spoil."""
    raise Refusal(skipped.message)
