"""The printed form of any hanzi: its reference strokes, or else strokes put together from its decomposition."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from zihand.characters.assembly import assemble
from zihand.characters.charsets import is_hanzi
from zihand.characters.reference import ANCHORS, Character, PackedCharacter, reference
from zihand.ink.curves import resample_all
from zihand.numeric import Floats, Ints, starts_of


class FormBatch(NamedTuple):
    """The printed forms of some characters, end to end, as compiled loops take them.

    firsts: where each character's strokes start. medians: where each stroke starts in `points`.
    anchors: as `Character.anchors`. masks: each part's strokes, as bits. parts: where each character's start in those.
    """

    firsts: Ints
    points: Floats
    medians: Ints
    anchors: Floats
    masks: Ints
    parts: Ints

    @property
    def counts(self) -> Ints:
        """Of each character's strokes."""
        return np.diff(self.firsts)

    def inks(self) -> Floats:
        """The length of each stroke."""
        return np.linalg.norm(np.diff(self.anchors, axis=1), axis=2).sum(1)

    def sizes(self, anchors: Floats) -> Floats:
        """The width and height of each character, if its strokes had these anchors."""
        starts = self.firsts[:-1]
        return np.maximum.reduceat(anchors.max(1), starts) - np.minimum.reduceat(anchors.min(1), starts)


def forms_of(chars: Sequence[str]) -> FormBatch:
    """Raises `KeyError` unless each `has_form`."""
    points, counts, _, masks = zip(*map(packed_form, chars), strict=True)
    joined, medians = np.concatenate(points), np.append(0, np.cumsum(np.concatenate(counts), dtype=np.int64))
    anchors = resample_all(joined, medians, np.inf, ANCHORS)[0].reshape(-1, ANCHORS, 2)
    firsts, parts = (starts_of(list(map(len, some))) for some in (counts, masks))
    return FormBatch(firsts, joined, medians, anchors, np.concatenate(masks, dtype=np.int64), parts)


def packed_form(char: str) -> PackedCharacter:
    if char in reference():
        return reference().packed(char)
    medians, parts = form_of(char).medians, form_of(char).parts
    masks = np.array([sum(1 << stroke for stroke in part.strokes) for part in parts], np.int64)
    return PackedCharacter(np.concatenate(medians), np.array([*map(len, medians)]), [one.name for one in parts], masks)


def has_form(char: str) -> bool:
    return char in reference() or _assembled(char) is not None


def form_of(char: str) -> Character:
    """Raises `KeyError` unless it `has_form`."""
    if char in reference():
        return reference()[char]
    if (character := _assembled(char)) is None:
        raise KeyError(char)
    return character


@lru_cache(4096)
def _assembled(char: str) -> Character | None:
    return assemble(char) if is_hanzi(char) else None
