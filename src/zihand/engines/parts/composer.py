"""Compose a character, proofread it, and compose it another way until it passes."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from zihand.characters.charsets import Charset, characters, is_traditional
from zihand.characters.reference import Character, reference
from zihand.engines.parts.draft import Draft, compose, plain
from zihand.engines.parts.joins import Joins
from zihand.engines.parts.layout import Layout
from zihand.engines.parts.library import Fragment, Library, Piece
from zihand.engines.parts.mend import mended
from zihand.engines.parts.proof import Method, PartOrigin, Proof
from zihand.engines.parts.proofread import Fault, Standard, faults_of, strays
from zihand.engines.parts.tuning import (
    BOLDNESS,
    CARE_BY_FREQUENCY,
    CARE_BY_STROKES,
    CARE_IF_FOREIGN,
    CARE_IF_RARE,
    CARE_IF_UNREAD,
    MILD,
    READ_AS_WELL,
    RETRIES,
    STRAY_AS_FAR,
)
from zihand.fitting.fit import Fit, pen_path
from zihand.numeric import Floats, between

CLEAREST = -3.0  # the best margin that is ever asked for
COMMON = 4e-4  # the frequency from which a character is seen so often that passing is not enough
CLEAR, CLARITY = -4.0, 0.08  # the margin that such a one tries other pieces for; and the faults that a unit short costs
# What each method counts for, in faults; less for a character that gets care.
COSTS = {
    Method.WRITTEN_PARTS: 0.0,
    Method.OTHER_PARTS: 0.1,
    Method.TIDIED: 0.45,
    Method.PLAIN: 0.9,
}


class Attempt(NamedTuple):
    method: Method
    draft: Draft
    faults: list[Fault]
    margin: float

    @property
    def doubt(self) -> float:
        return sum(fault.weight for fault in self.faults)


class Composer:
    def __init__(
        self,
        fits: Sequence[Fit],
        margins: Sequence[float],
        layout: Layout,
        neatness: float,
        fragments: Sequence[Fragment] = (),
    ) -> None:
        """`margins` are the fits' own `reading_margin`s."""
        self._layout, self._joins, self._neatness = layout, Joins(fits), neatness
        self._library = Library(fits, fragments)
        traditional = is_traditional(fit.char for fit in fits)
        self._script = set(characters(Charset.BIG5 if traditional else Charset.GB2312))
        self._usual = set(characters(Charset.BIG5 if traditional else Charset.GB2312_1))
        self._margins = np.sort(margins)
        self._strays = np.sort([max([0.0, *strays(fit.joins).values()]) for fit in fits])

    def write(self, character: Character, rng: np.random.Generator) -> tuple[list[Floats], Proof]:
        """The pen path, as (x, y, radius) rows with radii in the writer's pens, and how it came about."""
        reluctance, clarity = (1 - self._care(character)) ** 2, CLARITY * _is_common(character)

        def cost(attempt: Attempt) -> float:
            return attempt.doubt + reluctance * COSTS[attempt.method] + clarity * max(attempt.margin - CLEAR, 0)

        tried = []
        for attempt in self._attempts(character, rng):
            tried.append(attempt)
            passed = [one for one in tried if not one.faults]
            if passed and (not clarity or passed[-1].margin < CLEAR or len(tried) > RETRIES):
                break
        method, draft, faults, _ = best = min(tried, key=cost)
        pieces = [] if method == Method.PLAIN else draft.pieces
        origins = tuple(_origin(character, piece) for piece in pieces)
        doubt = best.doubt + max((piece.cost for piece in pieces), default=0) / 8
        return _path(draft), Proof(method, doubt, tuple(dict.fromkeys(fault.name for fault in faults)), origins)

    def alternatives(self, character: Character, rng: np.random.Generator) -> Iterator[list[Floats]]:
        """The pen path of every attempt, whether it passes or not."""
        return (_path(attempt.draft) for attempt in self._attempts(character, rng))

    def _attempts(self, character: Character, rng: np.random.Generator) -> Iterator[Attempt]:
        neatness = self._neatness + (1 - self._neatness) * self._care(character)
        margin, stray = (
            own[int(between(ends, neatness) * (len(own) - 1))]
            for own, ends in ((self._margins, READ_AS_WELL), (self._strays, STRAY_AS_FAR))
        )
        standard = Standard(max(margin, 0) + neatness * CLEAREST, stray, neatness > 0.5 or _is_common(character))

        def judged(method: Method, draft: Draft, joining: float = 0) -> Attempt:
            draft = self._joins.added(mended(draft), joining, rng) if joining else mended(draft)
            return Attempt(method, draft, *faults_of(draft, standard))

        boldness = between(BOLDNESS, neatness**2)  # the layout is the last thing to be tidied
        expected = self._layout.expect(character, boldness)
        first = pieces = self._library.cover(character, expected, rng)
        banned: list[Piece] = []
        for retry in range(1 + RETRIES):
            draft = compose(character, expected, pieces, neatness, rng)
            yield (attempt := judged(Method.OTHER_PARTS if retry else Method.WRITTEN_PARTS, draft, (1 - neatness) ** 2))
            blamed = {int(draft.piece_of[fault.stroke]) for fault in attempt.faults if fault.stroke is not None}
            banned += [pieces[one] for one in blamed] or [max(pieces, key=lambda one: one.cost * len(one.strokes))]
            if retry < RETRIES:
                pieces = self._library.cover(character, expected, rng, banned)
        expected = self._layout.expect(character, min(boldness, MILD))
        yield judged(Method.TIDIED, compose(character, expected, first, 1.0, rng))
        yield judged(Method.PLAIN, plain(character, expected, first))
        yield judged(Method.PLAIN, plain(character, self._layout.expect(character, 0), first))

    def _care(self, character: Character) -> float:
        """The least neatness. A flaw shows most in a simple one, and oftenest in a frequent one."""
        if character.char not in self._script:
            return CARE_IF_FOREIGN
        if character.char not in reference():
            return CARE_IF_UNREAD
        simple = np.interp(len(character.medians), *CARE_BY_STROKES)
        frequent = np.interp(np.log10(reference().frequency(character.char) + 1e-9), *CARE_BY_FREQUENCY)
        return float(max(simple, frequent, CARE_IF_RARE * (character.char not in self._usual)))


def _is_common(character: Character) -> bool:
    return character.char in reference() and reference().frequency(character.char) > COMMON


def _path(draft: Draft) -> list[Floats]:
    return pen_path(draft.strokes, [(first, line) for first, _, line in draft.joins])


def _origin(character: Character, piece: Piece) -> PartOrigin:
    strokes = tuple(sorted(piece.strokes.tolist()))
    names = (part.name for part in character.parts if part.strokes == strokes and part.name in reference())
    return PartOrigin(next(names, ""), len(strokes), piece.fit.char)
