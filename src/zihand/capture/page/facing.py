"""Which way up a page is, and whether it is written in rows or in columns.

A column that is laid down to the left reads from left to right, and the network reads it so. Hence every page has a
turn in which its lines run across it in their order, with the characters either upright or lying on their left sides.
"""

from collections.abc import Iterator
from functools import cache, partial
from typing import NamedTuple

import cv2
import numpy as np

from zihand.capture.page.ink import Page
from zihand.capture.page.lines import Line, lines_of
from zihand.capture.page.spots import Spot, Strip, read, strip_of
from zihand.characters.charsets import is_hanzi
from zihand.parallel import parallel_map
from zihand.recognition import ocr
from zihand.recognition.evidence import classes_of
from zihand.recognition.features import IMAGE
from zihand.recognition.shipped import shipped
from zihand.recognition.views import View, field_features

TRIED, LONGEST = 3, 7 * ocr.SIDE  # lines on which each turn is tried, and pixels of each
# The worth of a turn is about 1.4 for a clear row, half that for a column, and next to none for text on its head.
UPRIGHT, PLAIN = 0.45, 1.0  # from which it tells which way is up; and close-set rows need no second thought
FAIR = 0.5  # of the best turn's worth, from which the one across it is a fair reading too
ROWS = 1.15  # how much likelier rows are than columns, where both read well
CLOSE, CLOSER = 1.1, 1.2  # heights of the line between close-set characters; and the ratio that tells a grid's lines


class Facing(NamedTuple):
    page: Page
    lines: list[Line]
    quarters: int  # by which the page was turned anticlockwise
    is_column: bool
    worth: float
    step: float  # the usual distance between its characters, in pixels


def facings_of(page: Page) -> Iterator[Facing]:
    """The best turn; and after it, in a grid that reads both ways, the one across it."""
    facing, best = cache(partial(_facing, page)), None
    for quarters in (0, 1, 3, 2):
        best = max(best or facing(quarters), facing(quarters), key=_worth)
        if best.worth > UPRIGHT:
            break
    assert best
    if is_plain := best.worth > PLAIN and not best.is_column and best.step < CLOSE * _height(best):
        yield best
    best, across = sorted((best, facing((best.quarters + (-1 if best.is_column else 1)) % 4)), key=_worth, reverse=True)
    both = [best, across] if across.worth > FAIR * best.worth else [best]
    if len(both) > 1 and best.step > CLOSER * across.step:  # a grid has more room between its lines than along them
        both.reverse()
    yield from (one for one in both if one.is_column or not is_plain)


def _worth(facing: Facing) -> float:
    return facing.worth * (1 if facing.is_column else ROWS)


def _height(facing: Facing) -> float:
    return float(np.median([line.height for line in facing.lines]))


def _facing(page: Page, quarters: int) -> Facing:
    page = page.turned(quarters)
    lines, ink = lines_of(page), 1 - page.cover

    def middle_of(line: Line) -> tuple[Strip, list[Spot]]:
        whole = strip_of(page, ink, line)
        start = max(len(whole.x) - LONGEST, 0) // 2
        strip = Strip(whole.picture[:, start : start + LONGEST], whole.x[start : start + LONGEST])
        return strip, [spot for spot in read(strip, line) if spot.chance > 0.5]

    worth, length, likelihoods, steps = 0.0, ocr.SIDE, np.zeros(2), list[float]()
    for strip, spots in parallel_map(middle_of, sorted(lines, key=lambda line: -_support(page, line))[:TRIED], 1):
        # The network reads text on its head too, though less surely. The MQDF does not, and so has the last word.
        each = np.array([_leads(strip, spot) for spot in spots if is_hanzi(spot.read)]).reshape(-1, 2)
        likelihoods += (each > -12).sum(0) + each.sum(0) / 1000
        worth += sum(spot.chance**2 * (0.3 + 0.2 * is_hanzi(spot.read)) for spot in spots)
        length += len(strip.x)
        steps += np.diff([spot.x for spot in spots]).tolist()
    worth = float(worth + likelihoods.max()) * ocr.SIDE / length
    return Facing(page, lines, quarters, bool(likelihoods.argmax()), worth, float(np.median(steps or [np.inf])))


def _support(page: Page, line: Line) -> float:
    """How much of the line the detector sees, and print counts for little."""
    places = line.y.astype(int).clip(0, len(page.lines) - 1), line.x.astype(int).clip(0, page.lines.shape[1] - 1)
    return float((page.lines[places] + 0.3) @ (1.2 - page.printed[places]))


def _leads(strip: Strip, spot: Spot) -> list[float]:
    """The MQDF's likelihood of what was read, less that of its own best: as the ink lies, and stood up."""
    (own,), mqdf, middle = classes_of([spot.read]), shipped(View.OFFLINE).mqdf, np.searchsorted(strip.x, spot.x)
    cover = 1 - strip.picture[:, max(middle - ocr.SIDE * 3 // 8, 0) : middle + ocr.SIDE * 3 // 8]
    if own < 0 or cover.max() < 0.6:
        return [-50, -50]
    values = np.pad(cv2.resize(cover, None, fx=IMAGE / 40, fy=IMAGE / 40), 4).astype(float) - 0.4
    points = mqdf.project(np.array([field_features(np.ascontiguousarray(np.rot90(values, -k))) for k in (0, 1)]))
    return (mqdf.score(points, np.full((2, 1), own)) - mqdf.rank(points, 1)[1])[:, 0].tolist()
