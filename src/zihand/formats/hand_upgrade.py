"""From the entries of a version 1 `.hand`, which has them in the order of their coming, to today's."""

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import PurePath

from zihand.formats.entries import CELL, CROSSED_OUT, Basis, Chosen, Entry, Hand
from zihand.formats.images import FORMATS
from zihand.formats.labels import label_from_name
from zihand.messages import Message

SCREEN = "screen"  # the source of what is written in the studio
DOUBTS = {
    "it looks crossed out": "crossed-out",
    "it cannot be read": "unreadable",
    "it could not be read for sure": "unsure",
    "it is not in the transcript": "not-in-transcript",
    "its edges are unclear": "edges-unclear",
}


def upgraded(entries: list[Entry], chosen: Iterable[Chosen]) -> Hand:
    """Every piece of ink stays. One that had two labels is set aside, since nothing says which was the correction."""
    hand, latest = Hand(), dict[str, tuple[str, Entry]]()  # by character: its last occasion, and its entry
    for number, entry in enumerate(entries):
        if twin := hand.inks.get(entry.digest):
            if twin.char != entry.char and twin.doubt != CROSSED_OUT:
                doubt = entry.doubt if entry.doubt == CROSSED_OUT else Message("also-labelled", char=entry.char)
                hand.put(replace(twin, doubt=doubt, basis=Basis.GUESSED))
            continue
        if entry.is_sound and not entry.guessed:
            entry = replace(entry, basis=Basis.INHERITED)
        if occasion := _occasion(entry, number):
            before, last = latest.get(entry.char, ("", entry))
            take, copy = (last.take, last.copy + 1) if before == occasion else (last.take + 1, 0)
            entry = replace(entry, take=take, copy=copy)
            latest[entry.char] = occasion, entry
        hand.put(entry.placeless())
    for one in chosen:  # these outranked every sample
        hand.choose(one.char, one.strokes)
    return hand


def doubt_of_sentence(sentence: str) -> Message:
    """Version 1 stored each doubt in English."""
    if rival := re.fullmatch("it looks more like (.+)", sentence):
        return Message("looks-like", rival=rival[1])
    return Message(DOUBTS[sentence]) if sentence in DOUBTS else Message("quoted", text=sentence)


def _occasion(entry: Entry, number: int) -> str | None:
    """The same for samples that may have been given together. None unless it was written on purpose."""
    source = entry.sample.source
    name, _, place = source.rpartition(", character ")
    is_from_page = place.isdecimal() and PurePath(name.split(", page ")[0]).suffix.lower() in FORMATS
    if entry.guessed or (is_from_page and label_from_name(PurePath(name).stem) != entry.char):
        return None
    return CELL.sub("", source) if CELL.search(source) else str(number) if source == SCREEN else "loose"
