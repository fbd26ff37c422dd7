"""Which of the samples that are given at once were written later, and so take the place of others."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby, pairwise
from pathlib import Path, PurePath

from zihand.formats.entries import CELL, PLACE, Entry
from zihand.formats.text import naturally

TOGETHER = 60  # seconds between files that count as saved at one time: copying gives them dates in any order


def with_takes(found: Sequence[tuple[PurePath | None, Entry]]) -> list[Entry]:
    """The entries of files, or of none, in the same order. Those written on purpose get a take that counts them all.

    Files go by date, and then as they were given. A take is one picture or file of many samples; or else the files of
    one sample each that lie in one folder, which go by name: 永, 永_2.
    """
    counts = Counter(path for path, _ in found)
    sittings = _sittings([path for path in counts if path])

    def sitting(at: int) -> int:
        return sittings.get(found[at][0], len(sittings))

    def occasion(at: int) -> tuple[int, object]:
        path, source = found[at][0], found[at][1].sample.source
        if path and counts[path] == 1 and not CELL.search(source):
            return sitting(at), path.parent
        return sitting(at), path and PLACE.sub("", CELL.sub("", source))

    def name(at: int) -> tuple[str, str]:
        return naturally(path.stem if (path := found[at][0]) else "")

    entries = [entry for _, entry in found]
    meant = [at for at, entry in enumerate(entries) if not entry.guessed and not entry.sample.document]
    for take, (_, group) in enumerate(groupby(sorted(meant, key=sitting), occasion), 1):
        for copy, at in enumerate(sorted(group, key=name)):
            entries[at] = replace(entries[at], take=take, copy=copy)
    return entries


def _sittings(paths: list[PurePath]) -> dict[PurePath | None, int]:
    """A number for each file, which grows with its date wherever there is a gap."""
    dated = sorted((_saved(path), path) for path in paths)
    numbers: dict[PurePath | None, int] = {path: 0 for _, path in dated[:1]}
    for (before, earlier), (after, path) in pairwise(dated):
        numbers[path] = numbers[earlier] + (after - before > TOGETHER)
    return numbers


def _saved(path: PurePath) -> float:
    """A file in an archive has the archive's date."""
    for place in (path, *path.parents):
        with suppress(OSError):
            return Path(place).stat().st_mtime
    return 0
