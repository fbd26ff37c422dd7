"""Match what was found on a page with the text that it was meant to hold (Smith and Waterman, with Gotoh's gaps)."""

from dataclasses import replace
from itertools import groupby, pairwise

import numpy as np

from zihand.capture.page.spots import Spot, unread
from zihand.characters.charsets import is_hanzi
from zihand.characters.symbols import plain_form
from zihand.errors import InputError
from zihand.formats.labels import parse_label
from zihand.messages import Message
from zihand.numeric import Floats, Ints, compiled
from zihand.recognition import ocr

MOST_CHARACTERS = 20_000
AGREED, SLIP = 9.0, -3.0  # what a pair is worth at best, less its margin; and at worst
EXTRA = 1.5  # the cost of something on the page that the text lacks
OMITTED, OMITTED_MORE = 3.0, 0.25  # of leaving out a character of the text, and each further one
UNREAD = 8.0  # the margin of any character on ink that was not read, and of one mark in the place of another
ANCHORED = 20.0  # the worth from which a stretch that is out of its order may be matched: three characters
ROOM = 0.7  # heights of the line that a hanzi needs, to be put between two that were read


def characters_of(text: str) -> str:
    """What a transcript says was written: no spaces, line ends or invisible marks."""
    chars = "".join(filter(None, map(parse_label, text)))
    if not 0 < len(chars) <= MOST_CHARACTERS:
        raise InputError(Message("transcript-length", most=MOST_CHARACTERS, count=len(chars)))
    return chars


def stated(spots: list[Spot], text: str) -> list[Spot]:
    """The spots, with what the text has for each that has a place in it; and with new ones for what was passed over.

    The page is matched whole, and then each stretch that is left, as notes in a margin come in no certain order.
    """
    chars, columns = np.unique(list(text), return_inverse=True)
    margins = np.array([_margins(spot, chars.tolist()) for spot in spots]).reshape(len(spots), len(chars))
    if len(spots) < 4 and len(text) > len(spots):
        margins *= 10  # with no neighbours to vouch for it, a character may not pick a look-alike from a long text
    worth, places = align(margins, columns)
    places[:] = places if worth >= min(ANCHORED, AGREED * min(len(text), len(spots)) / 2) else -1
    for _, group in groupby(range(len(spots)), lambda at: id(spots[at].line)):
        line = np.array(list(group))
        fitting = np.where(places[line] >= 0, margins[line, columns[places[line]]] < 2, False)
        is_left = ~fitting | (fitting.mean() < 0.5)
        edges = np.flatnonzero(np.diff(is_left)) + 1
        for left, flags in zip(np.split(line, edges), np.split(is_left, edges), strict=True):
            if flags[0] and len(left) > 1:
                worth, found = align(margins[left], columns)
                is_new = not np.isin(found[found >= 0], np.delete(places, left)).any()
                if worth > (ANCHORED / 1.5 if is_new else ANCHORED):
                    places[left] = found
    named = [replace(spot, stated=text[at]) if at >= 0 else spot for spot, at in zip(spots, places, strict=True)]
    pairs = _halves_joined(list(zip(named, places.tolist(), strict=True)))
    whole = [pairs[0][0]]
    for (_, start), (b, stop) in pairwise(pairs):
        whole += _with_omitted(whole.pop(), b, text[start + 1 : stop] if 0 <= start < stop <= start + 4 else "")
    return whole


def _margins(spot: Spot, chars: list[str]) -> Floats:
    if not spot.read:
        return np.full(len(chars), UNREAD)
    chances = spot.chances.mean(0) + 1e-7
    chances = np.maximum(*(chances[ocr.columns_of(forms)] for forms in (chars, list(map(plain_form, chars)))))
    margins = np.log(spot.chance / chances)
    is_mark = np.array([not char.isalnum() for char in chars]) & (not spot.read.isalnum())
    return np.where(is_mark, np.minimum(margins, UNREAD / 2), margins)


def _halves_joined(pairs: list[tuple[Spot, int]]) -> list[tuple[Spot, int]]:
    """A misread character and an extra one, side by side, are its halves: 明 is read as 日月."""
    joined = pairs[:1]
    for b, stop in pairs[1:]:
        a, start = joined[-1]
        char = a.stated + b.stated
        is_near = a.line is b.line and b.x - a.x < ROOM * a.line.height * 1.3
        if is_near and is_hanzi(char) and char not in (a.read, b.read):
            joined[-1] = unread(a.line, (a.x + b.x) / 2, char), max(start, stop)
        else:
            joined.append((b, stop))
    return joined


def _with_omitted(a: Spot, b: Spot, omitted: str) -> list[Spot]:
    """Two neighbours, and spots for what the text has between them if there is room. A comma needs next to none."""
    if a.line is not b.line:
        beyond = (a.line.x[-1] - a.x) / a.line.height
        if not omitted or (omitted[0].isalnum() and beyond < 1 + ROOM / 2):
            return [a, b]
        return [a, unread(a.line, a.x + ROOM * a.line.height, omitted[0]), b]
    if not omitted:
        return [a, b]
    widths = np.array([ROOM if is_hanzi(char) else 0.2 for char in a.char + omitted + b.char])
    places = np.cumsum(widths[1:] + widths[:-1]) / 2
    lacking = places[-1] * a.line.height - (b.x - a.x)
    if any(map(is_hanzi, omitted)) and lacking > 0.3 * a.line.height:
        return [a, b]
    return [
        a,
        *(unread(a.line, a.x + (b.x - a.x) * at / places[-1], char) for at, char in zip(places, omitted, strict=False)),
        b,
    ]


def align(margins: Floats, text: Ints) -> tuple[float, Ints]:
    """The worth of the best match, and each found character's place in the text, or -1.

    `margins` has a row for each found character, in reading order. `text` says which column each place reads.
    The page may hold any stretch of the text.
    """
    return _align(np.clip(AGREED - margins, SLIP, AGREED), text)


@compiled
def _align(worth: Floats, text: Ints) -> tuple[float, Ints]:
    steps = np.zeros((len(worth) + 1, len(text) + 1), np.int16)  # 0 begins, 1 pairs, 2 is an extra, -n omits n
    before, row = np.zeros(len(text) + 1), np.zeros(len(text) + 1)
    best, i_best, j_best = 0.0, 0, 0
    for i in range(1, len(worth) + 1):
        before, row = row, before
        omitting, omitted = -np.inf, 0
        for j in range(1, len(text) + 1):
            omitting, omitted = omitting - OMITTED_MORE, omitted + 1
            if row[j - 1] - OMITTED > omitting:
                omitting, omitted = row[j - 1] - OMITTED, 1
            row[j] = 0.0
            paired = before[j - 1] + worth[i - 1, text[j - 1]]
            for total, step in ((paired, 1), (before[j] - EXTRA, 2), (omitting, -omitted)):
                if total > row[j]:
                    row[j], steps[i, j] = total, step
            if row[j] > best:
                best, i_best, j_best = row[j], i, j
    places, i, j = np.full(len(worth), -1), i_best, j_best
    while steps[i, j]:
        step = steps[i, j]
        if step == 1:
            places[i - 1] = j - 1
        i, j = i - (step > 0), j - (step == 1) + min(step, 0)
    return best, places
