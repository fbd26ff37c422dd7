"""Read a line whole. The network says what each character is, and roughly where: its spot."""

from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import cached_property
from itertools import groupby, pairwise
from typing import NamedTuple

import cv2
import numpy as np
from scipy.ndimage import gaussian_filter1d, maximum_filter1d

from zihand.capture.page.ink import Page
from zihand.capture.page.lines import Line
from zihand.characters.charsets import is_hanzi
from zihand.numeric import Floats
from zihand.recognition import ocr

# In heights of the line.
BAND = 1.35  # what the network is shown of it
GAP = 0.4  # a longer gap is shortened to this
UNREAD = 0.8  # ink further than this from every spot is a character that was passed over
CROWDED = 0.5  # hanzi that stand closer may be the halves of one
STRETCH = 1.35  # of the second reading, which gives cramped characters more steps
FIRM = 0.9  # the chance from which a reading is believed


@dataclass(frozen=True, eq=False)
class Spot:
    """A character on a line.

    chances: for each of the network's columns, a row for each reading that saw a character here.
    stated: what the transcript has in this place, if it has one.
    """

    line: Line
    x: float
    chances: Floats
    stated: str = ""
    follows_space: bool = False

    @cached_property
    def read(self) -> str:
        return ocr.alphabet()[int(self.chances.sum(0).argmax())] if len(self.chances) else ""

    @property
    def char(self) -> str:
        return self.stated or self.read

    @cached_property
    def chance(self) -> float:
        """That it is what it is read as."""
        return float(self.chances.sum(0).max() / max(len(self.chances), 1))

    @property
    def is_firm(self) -> bool:
        """Whether both readings are sure of it."""
        return len(self.chances) > 1 and self.chance > FIRM

    @property
    def centre(self) -> Floats:
        return np.array([self.x, self.line.y_at(self.x)])


class Strip(NamedTuple):
    """A line laid straight, `ocr.SIDE` high, with the page's x of each of its columns."""

    picture: Floats
    x: Floats


def spots_of(page: Page, line: Line, is_column: bool) -> list[Spot]:
    """From two readings, of the photo and of its ink, which make different mistakes."""
    first = read(strip_of(page, page.light, line), line)
    second = strip_of(page, 1 - page.cover, line, 1 if is_column else STRETCH)
    if is_column:
        second = _stood_up(second, [spot.x for spot in _with_unread(page, line, first)])
    return _with_unread(page, line, _merged(first, read(second, line)))


def strip_of(page: Page, picture: Floats, line: Line, stretch: float = 1) -> Strip:
    step = BAND * line.height / ocr.SIDE
    x = np.arange(line.x[0] - line.height / 2, line.x[-1] + line.height / 2, step / stretch)
    inked = _along(page.cover, line, x)[8:-8].max(0) > 0.4
    x = x[maximum_filter1d(inked, round(GAP * stretch * ocr.SIDE / BAND))] if inked.any() else x
    return Strip(_along(picture, line, x), x)


def read(strip: Strip, line: Line) -> list[Spot]:
    """The best path through the network's steps."""
    steps, spots = ocr.read_line(np.pad(strip.picture, ((0, 0), (ocr.STEP,) * 2), constant_values=1)), list[Spot]()
    best, spaced = steps.argmax(1), False
    for column, run in groupby(range(len(steps)), best.__getitem__):
        if ocr.alphabet()[column]:
            at = max(run, key=lambda step: steps[step, column])
            around = np.arange(max(at - 1, 0), min(at + 2, len(steps)))
            middle = (np.average(around, weights=steps[around, column]) - 0.5) * ocr.STEP
            chances = steps[at].copy()
            chances[[0, -1]] = 0  # a step is often shared with the blank, which says nothing of which character it is
            x = float(np.interp(middle, range(len(strip.x)), strip.x))
            spots.append(Spot(line, x, chances[None] / chances.sum(), follows_space=spaced and bool(spots)))
        spaced = bool(column == steps.shape[1] - 1) if column else spaced
    return spots


def pitch_of(spots: list[Spot]) -> float:
    """The usual distance between a line's hanzi."""
    steps = [b.x - a.x for a, b in pairwise(spots) if is_hanzi(a.char) and is_hanzi(b.char)]
    return float(max(np.median([*steps, *[spots[0].line.height] * 2]), 0.5 * spots[0].line.height))


def unread(line: Line, x: float, stated: str = "") -> Spot:
    return Spot(line, x, np.zeros((0, len(ocr.alphabet())), np.float32), stated)


def _along(picture: Floats, line: Line, x: Floats) -> Floats:
    across = np.linspace(-0.5, 0.5, ocr.SIDE)[:, None] * BAND * line.height
    lean = np.sin(line.angle_at(float(np.median(x))))
    places = np.dstack([x - lean * across, line.y_at(x) + across]).astype(np.float32)
    return cv2.remap(picture, places, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def _stood_up(strip: Strip, spots: list[float]) -> Strip:
    """A column as a row: parted where there is least ink between its spots, and each piece turned upright."""
    ink, places = gaussian_filter1d((1 - strip.picture).sum(0), 1.5), np.searchsorted(strip.x, spots)
    edges = [0, len(ink)]
    for a, b in pairwise(places.tolist()):
        if b > a:
            edges.append(a + int((ink[a:b] + 8 * np.linspace(-1, 1, b - a) ** 2).argmin()))
    pictures, x = [], []
    for start, stop in pairwise(sorted(set(edges))):
        piece, spare = np.rot90(strip.picture[:, start:stop], -1), max(ocr.SIDE - (stop - start), 0)
        piece = np.pad(piece, ((spare // 2, spare - spare // 2), (0, 0)), constant_values=1)
        pictures.append(cv2.resize(piece, (ocr.SIDE, ocr.SIDE), interpolation=cv2.INTER_AREA))
        x.append(np.interp(np.linspace(0.3, 0.7, ocr.SIDE), [0, 1], strip.x[[start, stop - 1]]))
    return Strip(np.hstack(pictures), np.concatenate(x))


def _merged(first: list[Spot], second: list[Spot]) -> list[Spot]:
    """Where the readings count the characters differently, the surer stands."""
    merged: list[Spot] = []
    matcher = SequenceMatcher(None, [one.read for one in first], [one.read for one in second], autojunk=False)
    for _, start, stop, begin, end in matcher.get_opcodes():
        ours, theirs = first[start:stop], second[begin:end]
        if len(ours) == len(theirs) and all(
            abs(a.x - b.x) < 0.7 * a.line.height for a, b in zip(ours, theirs, strict=True)
        ):
            pairs = zip(ours, theirs, strict=True)
            merged += [replace(a, x=(a.x + b.x) / 2, chances=np.vstack([a.chances, b.chances])) for a, b in pairs]
        else:
            merged += max(ours, theirs, key=_sureness)
    merged.sort(key=lambda spot: spot.x)
    whole = merged[:1]
    for spot in merged[1:]:
        if _is_same(whole[-1], spot):
            before = whole.pop()
            spot = replace(max(before, spot, key=lambda one: len(one.chances)), x=(before.x + spot.x) / 2)
        whole.append(spot)
    return whole


def _sureness(spots: list[Spot]) -> float:
    """One character is often read as its two halves, which then stand too close."""
    crowded = sum(
        b.x - a.x < CROWDED * a.line.height and is_hanzi(a.read) and is_hanzi(b.read) for a, b in pairwise(spots)
    )
    return sum(np.log(spot.chance) + 0.3 for spot in spots) - crowded if spots else -np.inf


def _is_same(a: Spot, b: Spot) -> bool:
    """Whether two spots are on one character, which one of the readings has taken for two."""
    is_extra = min(len(a.chances), len(b.chances)) < 2
    return is_extra and b.x - a.x < CROWDED * a.line.height and is_hanzi(a.read) and is_hanzi(b.read)


def _with_unread(page: Page, line: Line, spots: list[Spot]) -> list[Spot]:
    """With a spot on any ink that was passed over, as rare characters and cross-outs are."""
    x = np.arange(line.x[0], line.x[-1] + 1)
    ink, spots = (_along(page.cover, line, x)[8:-8] > 0.4).sum(0), list(spots)
    for spot in spots:
        ink[np.abs(x - spot.x) < line.height * (UNREAD if is_hanzi(spot.read) else UNREAD / 2)] = 0
    while ink.any():
        near = np.abs(x - x[gaussian_filter1d(ink.astype(float), line.height / 3).argmax()]) < UNREAD * line.height
        if ink[near].sum() < line.height:
            break
        spots.append(unread(line, float(np.average(x[near], weights=ink[near]))))
        ink[near] = 0
    return sorted(spots, key=lambda spot: spot.x)
