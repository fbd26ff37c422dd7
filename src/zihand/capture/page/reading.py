"""Label the characters of a free page: from its transcript, or else by recognition, where that is sure."""

from dataclasses import replace

import numpy as np

from zihand.capture.check import doubts, evidence_of
from zihand.capture.guessing import UNSURE, guess, is_simple
from zihand.capture.page.finding import Page, readings_of
from zihand.capture.page.transcript import align
from zihand.characters.charsets import is_hanzi
from zihand.errors import InputError
from zihand.formats.entries import CROSSED_OUT, Entry
from zihand.ink.sample import Sample
from zihand.messages import Message
from zihand.numeric import Bitmap, Floats
from zihand.recognition.evidence import Evidence

WHOLE, WHOLE_IF_MEANT = 0.0, -1.5  # the log odds from which ink is taken to be one character, and just one
CHINESE = 0.15  # where a smaller share than this reads as hanzi, those few are by chance
NEAR = 2.7  # character sizes within which a simple character must have a sure neighbour, or it may be dirt
FIRST_TURN = 1.5  # the evidence that lies in a lone character's being upright as it is shown


def read_page(photo: Bitmap, transcript: str, source: str) -> list[Entry]:
    """The characters of a page, each in use or set aside. `transcript` may be empty."""
    readings = [_read(page, transcript) for page in readings_of(photo, transcript)]
    worths = [worth + FIRST_TURN * (number == 0) for number, (worth, _) in enumerate(readings)]
    entries = readings[int(np.argmax(worths))][1] if readings else []
    if not entries:
        raise InputError(Message("page-empty"))
    is_text = len(entries) > 1 and len(transcript) != 1  # and not one character that was photographed on purpose
    return [replace(one, sample=replace(one.sample, source=source, document=is_text)) for one in entries]


def _read(page: Page, transcript: str) -> tuple[float, list[Entry]]:
    """The entries in reading order, and how good a reading of the page they make."""
    opinions = {at: one for at, one in enumerate(evidence_of(page.samples)) if isinstance(one, Evidence)}
    orders = [[at for at in order.tolist() if at in opinions] for order in page.orders]
    order, labels = _matched(opinions, orders, transcript) if transcript and opinions else (orders[0], {})
    entries = {}
    for at, doubt in zip(labels, doubts([opinions[at] for at in labels], list(labels.values())), strict=True):
        unclear = is_hanzi(labels[at]) and page.odds[at] < WHOLE_IF_MEANT
        entries[at] = Entry(
            _labelled(page.samples[at], labels[at]), doubt or (Message("edges-unclear") if unclear else None)
        )

    others = [at for at in order if at not in labels and page.odds[at] > WHOLE - 2]
    guesses = dict(zip(others, guess([opinions[at] for at in others]), strict=True))
    if len(guesses) > 12 and sum(not one.doubt for one in guesses.values()) < CHINESE * len(guesses):
        guesses = {at: _doubted(one, UNSURE) for at, one in guesses.items()}
    firm = [at for at, one in (guesses | entries).items() if not one.doubt and not is_simple(one.char)]
    for at, entry in guesses.items():
        alone = is_simple(entry.char) and len(order) > 1 and not _is_near(page.centres[at], page.centres[firm])
        if transcript and not entry.doubt and not alone:
            entries[at] = replace(entry, doubt=Message("not-in-transcript"))
        elif not transcript and not alone:
            entries[at] = entry if page.odds[at] > WHOLE else _doubted(entry, Message("edges-unclear"))

    used, found = sum(not entry.doubt for entry in entries.values()), [entries[at] for at in order if at in entries]
    if not page.is_lone or not order:
        return 10 * used - 1, found
    # All the ink as one character outweighs the two that it might be cut into. PP-OCR tells which way up it is.
    return 25 * used + float(opinions[0].read([labels.get(0) or guesses[0].char])[0]), found


def _matched(opinions: dict[int, Evidence], orders: list[list[int]], text: str) -> tuple[list[int], dict[int, str]]:
    """The order of reading that suits the text best, and the label of each sample that has a place in it."""
    chars, columns = np.unique(list(text), return_inverse=True)
    # Alone, a character has no neighbours to vouch for it, and can afford the slower reading.
    careful, wanted = len(opinions) < 4, chars.tolist()
    margins = {at: one.ranking(careful)[1][0] - one.scores(wanted, careful) for at, one in opinions.items()}
    strictness = 10 if careful and len(text) > len(opinions) else 1  # nor may it pick a look-alike from a long text
    matches = [(*align(strictness * np.array([margins[at] for at in order]), columns), order) for order in orders]
    _, places, order = max(matches, key=lambda match: match[0])
    return order, {at: text[place] for at, place in zip(order, places.tolist(), strict=True) if place >= 0}


def _is_near(centre: Floats, others: Floats) -> bool:
    """Whether one of the others lies close by in the same row or column."""
    apart = np.sort(np.abs(others - centre), axis=1)
    return bool(((apart[:, 0] < 0.4) & (apart[:, 1] < NEAR)).any())


def _doubted(entry: Entry, doubt: Message) -> Entry:
    """No other doubt hides a cross-out, which accepting its character would then bring back."""
    return entry if entry.doubt == CROSSED_OUT else replace(entry, doubt=doubt)


def _labelled(sample: Sample, char: str) -> Sample:
    return replace(sample, label=char)
