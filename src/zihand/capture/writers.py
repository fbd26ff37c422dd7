"""Are the samples one person's? Folders cannot say: one writer has several, and two may have written the same sheet.

So the writing is compared. Each sample departs from the recognizer's idea of its character. Between two lots by one
writer the differences of those departures cancel out, and between two writers they share a direction.
"""

from collections.abc import Iterable
from pathlib import Path, PurePath
from typing import NamedTuple

import numpy as np

from zihand.capture.merging import Intake
from zihand.characters.reference import reference
from zihand.errors import InputError
from zihand.formats.entries import PLACE
from zihand.formats.labels import parse_label
from zihand.ink.sample import Sample
from zihand.messages import Message
from zihand.numeric import Floats
from zihand.recognition.evidence import classes_of
from zihand.recognition.shipped import shipped
from zihand.recognition.views import View, own_view

APART = 0.02  # the gap from which they are two writers: see benchmarks/writers.py
SURE = 3.0  # and the standard errors that it must reach
FEWEST, MOST = 5, 200  # hanzi of a lot that are compared
ALIKE = 0.25  # how far the log of the strokes may differ in a pair: dense characters are written more tightly


class Departures(NamedTuple):
    """A row for each sample: its character's mean and its own departure from it, and the log of its strokes."""

    means: Floats
    departures: Floats
    strokes: Floats


def check_one_writer(intake: Intake) -> None:
    """Raise `InputError` if its hands and its entries are by different people, by their own word or by sight."""
    lots, declared, met = dict[str, list[Sample]](), set[str](), set[str]()
    for name, hand in intake.hands.items():
        lots[name] = [entry.sample for entry in hand.entries if entry.is_sound and entry.digest not in met]
        met |= hand.inks.keys() | hand.removed
    for sample in (entry.sample for entry in intake.entries if entry.is_sound and entry.digest not in met):
        path, writer = Path(PLACE.sub("", sample.source)).absolute(), PurePath(sample.writer).name
        if writer and writer not in (*path.parts, path.stem):  # and so is not merely what a reader took from the path
            declared.add(writer)
        lots.setdefault(_lot(path, writer, sample.label), []).append(sample)
    if len(declared) > 1:
        raise InputError(Message("writers-named", count=len(declared), one=min(declared), other=max(declared)))
    for view in (View.OFFLINE, View.ONLINE) if len(lots) > 1 else ():  # one hand differs on glass and on paper
        seen = {name: _comparable(one for one in some if own_view(one) == view) for name, some in lots.items()}
        names = sorted((name for name in seen if len(seen[name]) >= FEWEST), key=lambda name: -len(seen[name]))
        if len(names) > 1:
            largest = style_of(seen[names[0]])
            if other := next((name for name in names[1:] if are_two(largest, style_of(seen[name]))), None):
                raise InputError(Message("writers-differ", one=names[0], other=other))


def style_of(samples: Iterable[Sample]) -> Departures:
    model, some = shipped(View.OFFLINE), _comparable(samples)
    some = some[:: max(-(-len(some) // MOST), 1)]
    read = [(one.label or "", row) for one, row in zip(some, model.features(some), strict=True)]
    chars = [char for char, row in read if not isinstance(row, InputError)]
    rows = np.reshape([row for _, row in read if not isinstance(row, InputError)], (-1, len(model.mqdf.projection)))
    means = model.mqdf.means[classes_of(chars)]
    return Departures(
        means, model.mqdf.project(rows) - means, np.log([len(reference()[char].medians) for char in chars])
    )


def gap(one: Departures, other: Departures) -> tuple[float, float]:
    """The squared distance between two lots' mean departures, as a share of a sample's variance; and its error."""
    from scipy.optimize import linear_sum_assignment  # slow to load, and most runs have one lot
    from scipy.spatial.distance import cdist

    unlike = np.abs(one.strokes[:, None] - other.strokes) > ALIKE
    pairs = np.array(linear_sum_assignment(cdist(one.means, other.means) + 1e6 * unlike))
    first, second = pairs[:, ~unlike[*pairs]]
    if len(first) < FEWEST:
        return 0.0, np.inf
    departures = one.departures[first], other.departures[second]
    differences, variance = np.subtract(*departures), np.var(departures, axis=1, ddof=1).sum() / 2
    # Products of different pairs only, or chance would count as distance.
    products = (differences @ differences.T)[np.triu_indices(len(first), 1)] / variance
    return float(products.mean()), float(np.linalg.norm(products) / len(products))


def are_two(one: Departures, other: Departures) -> bool:
    distance, error = gap(one, other)
    return distance > max(APART, SURE * error)


def _lot(path: Path, writer: str, label: str | None) -> str:
    """A name for the samples that are taken to be by one writer: their folder, unless that is one character's."""
    folder = path.parent.parent if label and parse_label(path.parent.name) == label else path.parent
    return str(folder) if writer in ("", path.parent.name) else f"{writer} in {folder}"


def _comparable(samples: Iterable[Sample]) -> list[Sample]:
    """One sample of each hanzi, as the repeats of one would pass for a style."""
    known = {one.label: one for one in samples if one.label and one.label in reference()}
    return [known[char] for char in sorted(known) if classes_of([char])[0] >= 0]
