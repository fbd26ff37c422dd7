"""Which entries of a hand hold the same ink as new ones.

Equal pixels are not the only way. A photo is cut otherwise with a transcript than without, and gives slightly other
pixels once it has been saved again, or to another release. A hand has no places to compare, so the ink must tell.
"""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image

from zihand.errors import InputError
from zihand.formats.entries import Entry, Hand
from zihand.ink.sample import Sample
from zihand.numeric import Mask

SLACK, ALIKE = 2, 0.8  # pixels by which two cuts of one character may differ in size, and the least share in common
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

    digests, sources = {entry.digest for entry in new}, {entry.sample.source for entry in new}
    mask, patches = cache(_mask), cache(_patches)
    namesakes = [old for old in hand.inks.values() if old.sample.source in sources and old.origin != origin]
    others = [old for old in namesakes if old.digest not in digests]
    twins = [
        same or [old for old in others if old.sample.source == one.sample.source and _is_alike(mask(old), mask(one))]
        for one, same in zip(new, found, strict=True)
    ]
    # Unless most of them have twins, it is another page of the same name, and those few are by chance.
    is_same_page = len(new) > 1 and 2 * sum(map(bool, twins)) > min(len(new), len(namesakes))
    found = twins if is_same_page else found

    def overlaps(old: Entry, entry: Entry) -> bool:
        if not entry.sample.document:
            return old.spot == entry.spot
        return len(patches(old) & patches(entry)) > SHARED * min(len(patches(old)), len(patches(entry)))

    matched = {old for same in found for old in same}
    left = [old for old in by_origin[origin] + others * is_same_page if old not in matched]
    return [same or [old for old in left if overlaps(old, one)] for one, same in zip(new, found, strict=True)]


def unexported(hand: Hand, new: list[Entry]) -> list[Entry]:
    """The entries, with the hand's own ink in the place of each picture that was exported from it."""

    def may_be_exported(entry: Entry) -> bool:
        ink = entry.sample.ink
        is_square = isinstance(ink, np.ndarray) and ink.shape[0] == ink.shape[1]
        return is_square and not entry.origin and entry.digest not in hand.inks

    if not any(map(may_be_exported, new)):
        return new
    held = {exported_digest(entry): entry.sample for entry in hand.inks.values() if not entry.chosen}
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


def _is_alike(one: Image.Image | None, other: Image.Image | None) -> bool:
    if not one or not other or max(abs(one.width - other.width), abs(one.height - other.height)) > SLACK:
        return False
    first: Mask = np.asarray(one)
    shifts = [(x, y) for x in range(-1, 2) for y in range(-1, 2)]
    seconds = (np.asarray(other.crop((x, y, x + one.width, y + one.height))) for x, y in shifts)
    return any((first & second).sum() > ALIKE * (first | second).sum() for second in seconds)


def _patches(entry: Entry) -> set[bytes]:
    """The greys along the edges of its strokes, which no other ink in a photo has."""
    ink = entry.sample.ink
    if not isinstance(ink, np.ndarray) or min(ink.shape) < PATCH:
        return set()
    windows = sliding_window_view(ink, (PATCH, PATCH)).reshape(-1, PATCH**2)
    return {window.tobytes() for window in windows[((windows > 0) & (windows < 255)).sum(1) > PATCH]}
