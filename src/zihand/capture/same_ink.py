"""Which entries of a hand hold the same ink as new ones.

Equal pixels are not the only way. A photo is cut otherwise with a transcript than without, and gives slightly other
pixels once it has been saved again, or to another release. A hand has no places to compare, so the ink must tell.
"""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import product

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image

from zihand.errors import InputError
from zihand.formats.entries import Entry, Hand
from zihand.ink.sample import Sample

SLACK, ALIKE = 2, 0.8  # pixels by which two cuts of one character may differ in size, and the least share in common
LOOSE_SLACK, LOOSELY_ALIKE = 24, 0.6  # the same for what is left of a page and its copy, where a dot may go astray
PROBES, FEWEST_TWINS = 16, 4  # samples by which a copy under another name is sought, and the twins that prove it
FINGERPRINTS = 3  # kept of a character from a page, as another cut may lack a part of it
PATCH, SHARED = 4, 0.25  # the side of a patch of a stroke's edge, and the share of them that overlapping cuts have


def same_ink(hand: Hand, new: Sequence[Entry]) -> list[list[Entry]]:
    """For each new entry, those of the hand that share its ink. The new ones all have one `origin`."""
    by_origin = defaultdict[str, list[Entry]](list)
    for entry in hand.inks.values():
        by_origin[entry.origin].append(entry)

    def exactly(entry: Entry) -> list[Entry]:
        """A picture of one character may be taken whole at one time, and cut out at another."""
        digests = [entry.digest] if entry.sample.document else [entry.digest, entry.origin]
        return [*filter(None, map(hand.inks.get, digests)), *by_origin[entry.digest]]

    found = list(map(exactly, new))
    if not new or not (origin := new[0].origin) or all(found):
        return found

    copied, found = _copied(hand, new, found)
    patches = cache(_patches)

    def overlaps(old: Entry, entry: Entry) -> bool:
        if not entry.sample.document:
            return old.spot == entry.spot
        if old.origin != origin:
            return _likeness(_mask(old), _mask(entry), LOOSE_SLACK) > LOOSELY_ALIKE
        return len(patches(old) & patches(entry)) > SHARED * min(len(patches(old)), len(patches(entry)))

    matched = {old for same in found for old in same}
    left = [old for old in by_origin[origin] + copied if old not in matched]
    return [same or [old for old in left if overlaps(old, one)] for one, same in zip(new, found, strict=True)]


def _copied(hand: Hand, new: Sequence[Entry], found: list[list[Entry]]) -> tuple[list[Entry], list[list[Entry]]]:
    """The entries of the page that this picture is a copy of, and `found` with their twins. Or none, and `found`."""
    mask, digests = cache(_mask), {entry.digest for entry in new}
    pages = defaultdict[str, list[Entry]](list)
    for old in hand.inks.values():
        if old.origin != new[0].origin:
            pages[old.page].append(old)

    def are_twins(old: Entry, one: Entry) -> bool:
        return old.cell == one.cell and _likeness(mask(old), mask(one), SLACK) > ALIKE

    probes = {one.char: one for one in new[:: -(-len(new) // PROBES)]}
    for page, olds in pages.items():
        is_namesake = page == new[0].page
        if not is_namesake and not any(old.char in probes and are_twins(old, probes[old.char]) for old in olds):
            continue
        others = [old for old in olds if old.digest not in digests]
        twins = [same or [old for old in others if are_twins(old, one)] for one, same in zip(new, found, strict=True)]
        # Unless most of them have twins, it is another page, and those few are by chance.
        count = sum(map(bool, twins))
        if 2 * count > min(len(new), len(olds)) and (len(new) > 1 if is_namesake else count >= FEWEST_TWINS):
            return others, twins
    return [], found


def marks_of(entry: Entry) -> set[str]:
    """What to remember removed ink by, however it comes again. None of it says which character it was."""
    marks = {entry.digest, exported_digest(entry)}
    if entry.origin and (mask := _mask(entry)):
        marks.add(_size_mark(entry.spot, *mask.size))
    if entry.spot != entry.origin:  # a sheet's cell
        return marks | {entry.spot}
    return marks if entry.take else marks | set(fingerprints(entry)[:FINGERPRINTS])


def was_removed_from(hand: Hand, origins: set[str], entry: Entry) -> bool:
    """Whether ink of its size was removed from one of those pictures. In a copy of one, nothing more can be told."""
    if not origins or not (mask := _mask(entry)):
        return False
    sizes = product(*(range(side - SLACK, side + SLACK + 1) for side in mask.size))
    return any(_size_mark(origin + entry.cell, *size) in hand.removed for size, origin in product(sizes, origins))


def _size_mark(spot: str, width: int, height: int) -> str:
    return f"{spot}, {width}x{height}"


def unexported(hand: Hand, new: list[Entry]) -> list[Entry]:
    """The entries, with the hand's own ink in the place of each picture that was exported from it."""

    def may_be_exported(entry: Entry) -> bool:
        ink = entry.sample.ink
        is_square = isinstance(ink, np.ndarray) and ink.shape[0] == ink.shape[1]
        return is_square and not entry.origin and entry.digest not in hand.inks

    if not any(map(may_be_exported, new)):
        return new
    held = {exported_digest(entry): entry.sample for entry in hand.inks.values()}
    return [
        replace(one, sample=replace(held[one.digest], label=one.sample.label, source=one.sample.source))
        if one.digest in held and may_be_exported(one)
        else one
        for one in new
    ]


def exported_digest(entry: Entry) -> str:
    from zihand.ink.picture import picture_of  # slow to load

    try:
        return Entry(Sample.from_image(None, picture_of(entry.sample))).digest
    except InputError:
        return entry.digest


def fingerprints(entry: Entry) -> list[str]:
    """Digests of the patches of its edge that have the most greys, and so are surely its own, the richest first."""
    rich = sorted(((len(set(patch)), patch) for patch in _patches(entry)), reverse=True)
    return [hashlib.sha256(patch).hexdigest()[:20] for greys, patch in rich if greys > PATCH**2 / 2]


def _mask(entry: Entry) -> Image.Image | None:
    """The ink, cropped."""
    if not isinstance(entry.sample.ink, np.ndarray):
        return None
    image = Image.fromarray(entry.sample.ink < 128)
    return image.crop(box) if (box := image.getbbox()) else None


def _likeness(one: Image.Image | None, other: Image.Image | None, slack: int) -> float:
    """Intersection over union where they fit best; or 0, if their sizes differ by more than `slack`."""
    if not one or not other or max(abs(one.width - other.width), abs(one.height - other.height)) > slack:
        return 0
    first, second, shape = np.asarray(one), np.asarray(other), (one.height + other.height, one.width + other.width)
    common = np.fft.irfft2(np.fft.rfft2(first, shape) * np.fft.rfft2(second, shape).conj(), shape).max()
    return float(common / (first.sum() + second.sum() - common))


def _patches(entry: Entry) -> set[bytes]:
    """The greys along the edges of its strokes, which no other ink in a photo has."""
    ink = entry.sample.ink
    if not isinstance(ink, np.ndarray) or min(ink.shape) < PATCH:
        return set()
    windows = sliding_window_view(ink, (PATCH, PATCH)).reshape(-1, PATCH**2)
    return {window.tobytes() for window in windows[((windows > 0) & (windows < 255)).sum(1) > PATCH]}
