"""Taking samples into a hand, so that each piece of ink has one label, and the user's word stands."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import PurePath
from typing import NamedTuple

from zihand.capture.same_ink import fingerprints, marks_of, same_ink, unexported, was_removed_from
from zihand.errors import InputError
from zihand.formats.entries import CELL, CROSSED_OUT, Basis, Entry, Hand, in_use
from zihand.formats.labels import label_from_name, parse_label
from zihand.formats.page_record import PageRecord
from zihand.formats.samples import Advice, Report
from zihand.messages import Message

Accept = bool | str | Iterable[str]


class Intake(NamedTuple):
    """What some inputs hold: `.hand` files by name, and fresh entries, whose takes count through all the characters."""

    hands: dict[str, Hand]
    entries: list[Entry]
    pages: Sequence[PageRecord] = ()  # what became of each free page among them


class Accepted(NamedTuple):
    """What the user believes in spite of the check: the samples of some characters, or all the stated labels."""

    chars: frozenset[str] = frozenset()
    stated: bool = False

    @classmethod
    def of(cls, accept: Accept | None) -> Accepted:
        if accept is None or isinstance(accept, bool):
            return cls(stated=bool(accept))
        return cls(characters(accept, "accept"))

    def applied(self, entry: Entry) -> Entry:
        """Nobody means a cross-out by its character. Believing all labels decides on none, so any can be corrected."""
        if not entry.doubt or entry.doubt == CROSSED_OUT:
            return entry
        if entry.char in self.chars:
            return replace(entry, doubt=None, basis=Basis.ACCEPTED)
        return replace(entry, doubt=None) if self.stated and not entry.guessed else entry


def characters(given: str | Iterable[str], what: str) -> frozenset[str]:
    """The characters of a text, or of several. A text may also be a code point, such as U+6C38."""
    texts = [given] if isinstance(given, str) or not isinstance(given, Iterable) else list(given)
    if not all(isinstance(text, str) for text in texts):
        raise InputError(Message("not-characters", what=what, given=given))
    return frozenset(char for text in texts for char in filter(None, map(parse_label, parse_label(text) or text)))


def merge(hand: Hand, intake: Intake, vouched: Accepted, report: Report, restore: bool = False) -> dict[str, str]:
    """Take in the other hands, and then the fresh entries. With `restore`, even those that were removed.

    Where a copy of a page has renewed the pixels of some ink, the result has its earlier digest by its new one.
    """
    # What was removed from another hand stays out of this one, but is not deleted from it: that may be a trimmed copy.
    held = set[str]().union(*map(_marks, hand.states()))
    hand.removed |= {digest for other in intake.hands.values() for digest in other.removed} - held
    for other in intake.hands.values():
        _take_in(hand, other.entries, report, restore, is_fresh=False)
        for one in other.chosen:
            if one.shown.digest not in held and (restore or one.shown.digest not in hand.removed):
                hand.choose(one.char, one.strokes)
    fresh = [
        replace(one, basis=Basis.ACCEPTED) if one.char in vouched.chars and _is_stated(one) else one
        for one in unexported(hand, [entry.placeless() for entry in intake.entries])
    ]
    before = set(hand.inks)
    earlier = _take_in(hand, _distinct(fresh, report), report, restore, is_fresh=True)
    for entry in list(hand.inks.values()):
        hand.put(vouched.applied(entry))
    _tell_replacements(hand, before | earlier.keys(), report)
    return earlier


def _marks(entry: Entry) -> set[str]:
    """What a hand may remember it by, if it was removed."""
    return {entry.digest, entry.origin, entry.spot}


def _is_stated(entry: Entry) -> bool:
    return not entry.guessed and entry.doubt != CROSSED_OUT


def _distinct(entries: list[Entry], report: Report) -> list[Entry]:
    """Of one ink under several labels at once, the best founded; or else the last."""
    best: dict[str, Entry] = {}
    for entry in sorted(entries, key=lambda one: (one.basis, not one.doubt, one.take, one.copy)):
        best[entry.digest] = entry
    for entry in entries:
        if (kept := best[entry.digest]).char != entry.char and not entry.guessed:
            code, source = "same-ink-in" if kept.sample.source else "same-ink", kept.sample.source
            report(Advice(entry.sample.source, Message(code, char=entry.char, kept=kept.char, source=source)))
    return [entry for entry in entries if best[entry.digest] is entry]


def _take_in(hand: Hand, entries: list[Entry], report: Report, restore: bool, is_fresh: bool) -> dict[str, str]:
    wanted, left_out, earlier = list[Entry](), list[Entry](), dict[str, str]()
    for entry in entries:
        marks = _marks(entry)
        if hand.removed and entry.sample.document and entry.digest not in hand.inks:
            marks.update(fingerprints(entry))
        if restore:
            hand.removed -= marks
        (wanted if hand.removed.isdisjoint(marks) else left_out).append(entry)

    last, added, overruled = hand.last_takes(), list[Entry](), list[Entry]()
    for origin, group in groupby(sorted(wanted, key=lambda entry: entry.origin), lambda entry: entry.origin):
        new = list(group)
        found = same_ink(hand, new)
        copied = {old.origin for olds in found for old in olds} - {origin, ""}
        for entry, olds in zip(new, found, strict=True):
            if not olds and not restore and was_removed_from(hand, copied, entry):
                hand.removed |= marks_of(entry)
                left_out.append(entry)
                continue
            if not all(_displaces(entry, old, is_fresh) for old in olds):
                overruled += [entry] * (not entry.guessed and all(old.char != entry.char for old in olds))
                if is_fresh and len(olds) == 1 and (old := olds[0]).origin and entry.origin not in ("", old.origin):
                    # The same page in a new photo, which was likely taken to be sharper.
                    hand.inks.pop(old.digest, None)
                    earlier[entry.digest] = old.digest
                    hand.put(_renewed(old, entry))
                continue
            for old in olds:
                hand.inks.pop(old.digest, None)
            if entry.doubt and any(old.doubt == CROSSED_OUT for old in olds):
                entry = replace(entry, doubt=CROSSED_OUT, basis=min(entry.basis, Basis.STATED))
            if same := next((old for old in olds if old.char == entry.char and old.take), None):
                entry = replace(entry, take=same.take, copy=same.copy)  # it was not written again
            elif entry.take:
                added.append(entry)
            hand.put(entry)
    _tell(left_out, "stays-removed", report)
    _tell(overruled, "keeps-label", report)

    # Counted for each character, takes say nothing of the order in which different ones were written.
    added.sort(key=lambda entry: (entry.char, entry.take, entry.copy))
    for (char, _), group in groupby(added, lambda entry: (entry.char, entry.take)):
        last[char] += 1
        for copy, entry in enumerate(one for one in group if one.digest in hand.inks):
            hand.put(replace(entry, take=last[char], copy=copy))
    return earlier


def _renewed(old: Entry, new: Entry) -> Entry:
    """What was said of some ink, with a new picture of it."""
    strokes = new.sound_strokes if new.char == old.char else ()
    sample = replace(new.sample, label=old.char)
    return replace(old, sample=sample, origin=new.origin, spacing=new.spacing, sound_strokes=strokes, png=None)


def _displaces(new: Entry, old: Entry, is_fresh: bool) -> bool:
    """Whether what is now said of some ink takes the place of what was said before."""
    if new.guessed or (new.char == old.char and not old.doubt and not old.guessed):
        return new.basis > old.basis
    if not is_fresh:  # another hand may be an older copy
        return (new.basis, not new.doubt) > (old.basis, not old.doubt)
    if old.basis == Basis.INHERITED:
        # It may have been a correction, and surely was if the same cell or name says otherwise.
        source = new.sample.source
        is_fixed = CELL.search(source) or label_from_name(PurePath(source).stem)
        return not new.doubt and not (is_fixed and source == old.sample.source)
    return new.basis >= old.basis


def _tell_replacements(hand: Hand, before: set[str], report: Report) -> None:
    entries = list(hand.inks.values())
    used = in_use(entries)
    sound, kept = (Counter(entry.char for entry in some if entry.is_sound) for some in (entries, used))
    new = [entry for entry in used if entry.digest not in before and sound[entry.char] > kept[entry.char]]
    _tell(new, "replaces", report)


def _tell(entries: Sequence[Entry], code: str, report: Report) -> None:
    """One line, however many the entries are. The characters are sorted, as a page's would spell out its text."""
    if files := list(dict.fromkeys(entry.page for entry in entries)):
        source = files[0] or Message("a-sample")
        source = Message("files-and-more", first=source, count=len(files) - 1) if files[1:] else source
        report(Advice(source, Message(code, chars="".join(sorted({entry.char for entry in entries})))))
