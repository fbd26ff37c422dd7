"""Carrying a user's correction of a line's text over to the samples that were cut from that line."""

from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from typing import NamedTuple

from zihand.capture import mending
from zihand.formats.entries import CROSSED_OUT, Basis, Entry, Hand
from zihand.formats.labels import parse_label

UNREAD = "□"  # stands in a line's text for ink that was not read
OF_THE_INK = ("clipped", "edges-unclear", "partly-unclear", CROSSED_OUT.code)  # doubts that no label settles


class Correction(NamedTuple):
    """`labels` has one for each cut. The others are the characters that were put in use, and whose cuts were not."""

    labels: list[str]
    taken: str
    removed: str
    unusable: str  # typed anew, but with no clean cut


def correct_line(hand: Hand, line: Sequence[tuple[str, str]], text: str) -> Correction:
    """`line` has the digest of each cut, and what was read there in case the hand has no such sample.

    Where the text has more or fewer characters than there are cuts, the cuts are wrong, and are removed.
    """
    entries = [hand.inks.get(key) for key, _ in line]
    before = [entry.char if entry else read or UNREAD for entry, (_, read) in zip(entries, line, strict=True)]
    after, labels = list(filter(None, map(parse_label, text))), before.copy()
    taken, wrong, unusable = "", list[Entry](), ""
    blocks = SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
    spans = [(0, len(before), 0, len(after))] if _pairs_off(before, after) else [block[1:] for block in blocks]
    for start, stop, first, last in spans:
        if stop - start != last - first:
            wrong += filter(None, entries[start:stop])
            unusable += "".join(after[first:last])
            continue
        for at, char in enumerate(after[first:last], start):
            entry, is_new, labels[at] = entries[at], char != before[at], char
            if entry and char == UNREAD:
                wrong.append(entry)
            elif not entry or (entry.doubt and entry.doubt.code in OF_THE_INK):
                unusable += char * is_new
                if entry and is_new:
                    sample = replace(entry.sample, label=char)
                    hand.put(replace(entry, sample=sample, basis=Basis.STATED, sound_strokes=()))
            elif is_new or entry.doubt:
                mending.relabel(hand, entry, char)
                taken += char
    mending.remove(hand, wrong)
    return Correction(labels, taken, "".join(entry.char for entry in wrong), unusable.replace(UNREAD, ""))


def _pairs_off(before: list[str], after: list[str]) -> bool:
    """Whether characters were only typed over. Matching would take a swapped pair for one lost and one gained."""
    return len(before) == len(after) and sorted(before) == sorted(after)
