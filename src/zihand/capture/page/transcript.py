"""Match what was found on a page with the text that it was meant to hold (Smith and Waterman, with Gotoh's gaps)."""

import numpy as np

from zihand.errors import InputError
from zihand.formats.labels import parse_label
from zihand.messages import Message
from zihand.numeric import Floats, Ints, compiled

MOST_CHARACTERS = 20_000
AGREED, SLIP = 9.0, -3.0  # what a pair is worth at best, less its margin; and at worst
EXTRA = 1.5  # the cost of something on the page that the text lacks
OMITTED, OMITTED_MORE = 3.0, 0.25  # of leaving out a character of the text, and each further one


def characters_of(text: str) -> str:
    """What a transcript says was written: no spaces, line ends or invisible marks."""
    chars = "".join(filter(None, map(parse_label, text)))
    if not 0 < len(chars) <= MOST_CHARACTERS:
        raise InputError(Message("transcript-length", most=MOST_CHARACTERS, count=len(chars)))
    return chars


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
