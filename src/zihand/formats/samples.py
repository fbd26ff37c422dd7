"""From whatever the user points at to samples. A bad file is reported, and the rest go on."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path, PurePath
from typing import NamedTuple

from zihand.errors import InputError
from zihand.formats import casia, images, labels
from zihand.formats.folders import File, files_in
from zihand.formats.text import decode
from zihand.ink.sample import Sample

DATABASES = {".pot": casia.read_pot, ".gnt": casia.read_gnt}
NOTES = {"", ".txt", ".md", ".tsv"}  # people keep these beside samples; no need to remark on them


class Skipped(NamedTuple):
    """An input that was not used, and why."""

    source: str
    cause: str

    def __str__(self) -> str:
        return f"{self.source}: {self.cause}"


Report = Callable[[Skipped], None]


def read_samples(inputs: Iterable[Path], report: Report) -> Iterator[Sample]:
    """The samples in files, folders and zips. An image that nothing names is given without a label."""
    with ExitStack() as open_zips:
        files: dict[str, File] = {}
        tables: dict[PurePath, File] = {}
        for path in inputs:
            with _reporting(path, report):
                found = open_zips.enter_context(files_in(path))
                files |= {_key(file.path): file for file in found}
                tables |= {file.path: file for file in found if file.path.name.lower() == labels.TABLE_NAME}
                if path.suffix.lower() in images.FORMATS and (beside := path.with_name(labels.TABLE_NAME)).is_file():
                    tables[beside] = File.on_disk(beside)
                elif path.is_file() and path.suffix.lower() in NOTES:
                    raise InputError("it holds no samples; give the folder of images")
        named = _labels(files, tables.values(), report)
        for key, file in files.items():
            suffix, source = file.path.suffix.lower(), str(file.path)
            with _reporting(file.path, report):
                if suffix in DATABASES:
                    yield from DATABASES[suffix](file.read(), source)
                elif suffix in images.FORMATS:
                    yield Sample.from_image(named[key], images.read_image(file.read()), source)
                elif suffix not in NOTES:
                    raise InputError(f"{suffix} files are not read; use {', '.join([*images.FORMATS, *DATABASES])}")


def _labels(files: dict[str, File], tables: Iterable[File], report: Report) -> dict[str, str | None]:
    """Each image's label. A table overrules names, and may reach into the folders below it."""
    paths = {key: file.path for key, file in files.items() if file.path.suffix.lower() in images.FORMATS}
    # Where there is a 10.png, 1.png is the first of a series and not the digit.
    numbered = {path.parent for path in paths.values() if path.stem.isdecimal() and len(path.stem) > 1}
    named = {
        key: None if path.parent in numbered and path.stem.isdecimal() else labels.label_from_name(path.stem)
        for key, path in paths.items()
    }
    by_lower_case = {key.lower(): key for key in named}
    for table in tables:
        with _reporting(table.path, report):
            for name, label in labels.read_table(decode(table.read()), tuple(images.FORMATS)).items():
                key = _key(table.path.parent / name)
                key = key if key in named else by_lower_case.get(key.lower(), key)
                if key in named:
                    named[key] = labels.parse_label(label)
                elif _key(table.path) in files:
                    report(Skipped(str(table.path), f"it lists {name}, which is not there"))
    return named


def _key(path: PurePath) -> str:
    """One name for a file, however the user spelled the way to it."""
    return os.path.abspath(path)  # noqa: PTH100 - resolving would follow links, and lose the names they were given


@contextmanager
def _reporting(path: PurePath, report: Report) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        report(Skipped(str(path), str(error)))
