"""The user's decisions on samples, which the command line and the studio share."""

from collections.abc import Sequence
from dataclasses import replace

from zihand.capture.same_ink import marks_of
from zihand.errors import InputError
from zihand.formats.entries import Basis, Entry, Hand
from zihand.formats.labels import parse_label
from zihand.messages import Message


def remove(hand: Hand, entries: Sequence[Entry]) -> None:
    """Delete their ink, and keep marks by which to know it, however another reading cuts it."""
    for entry in entries:
        if not hand.inks.pop(entry.digest, None):
            del hand.choices[entry.char]
        hand.removed |= marks_of(entry)
    hand.removed |= {entry.origin for entry in entries} - {entry.origin for entry in hand.inks.values()} - {""}


def relabel(hand: Hand, entry: Entry, label: str) -> None:
    """Believe a sample to be `label`, whatever is said of it later.

    One that was sound already, and keeps its label, was picked to be drawn: it takes the place of the others.
    """
    if not (char := parse_label(label.strip())):
        raise InputError(Message("label-must-be-one"))
    if entry.digest not in hand.inks:
        raise InputError(Message("chosen-no-label", char=entry.char))
    decided = replace(entry, sample=replace(entry.sample, label=char), doubt=None, basis=Basis.DECIDED)
    if entry.is_sound if char == entry.char else entry.take:
        hand.put_last(decided)
    else:
        hand.put(decided)
