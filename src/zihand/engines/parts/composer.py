"""Compose characters, proofread them, and compose each another way until it passes.

Every step takes a whole batch, in flat arrays. A character comes out the same in any batch.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from copy import copy
from typing import NamedTuple

import numpy as np

from zihand.characters.charsets import Charset, characters, is_traditional
from zihand.characters.forms import FormBatch, packed_form
from zihand.characters.reference import reference
from zihand.engines.parts.draft import Drafts, compose, plain
from zihand.engines.parts.joins import Joins
from zihand.engines.parts.layout import Layout, slips
from zihand.engines.parts.library import Cover, Fragment, Library
from zihand.engines.parts.mend import mend
from zihand.engines.parts.proof import Method, PartOrigin, Proof
from zihand.engines.parts.proofread import Standards, Verdicts, is_stray, proofread
from zihand.engines.parts.targets import Targets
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
    SIMPLE_STROKES,
    STRAY_AS_FAR,
    TIDYING,
)
from zihand.fitting.fit import Fit
from zihand.ink.curves import length
from zihand.numeric import Floats, Ints, Mask, between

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


class Plan(NamedTuple):
    """A way of composing, with the most boldness that it allows and the least neatness."""

    method: Method
    boldness: float = np.inf
    neatness: float = 0.0


# Most that fail with several sets of parts do so by the layout, so that gives way before the writer's strokes do.
PLANS = (
    Plan(Method.WRITTEN_PARTS),
    *[Plan(Method.OTHER_PARTS)] * RETRIES,
    *(Plan(Method.TIDIED, *limits) for limits in TIDYING),
    Plan(Method.PLAIN, MILD, 1.0),
    Plan(Method.PLAIN, 0.0, 1.0),
)


class Attempt(NamedTuple):
    """One way of composing some characters of a batch: those at the places `chars`."""

    method: Method
    chars: Ints
    firsts: Ints
    cover: Cover
    drafts: Drafts
    verdicts: Verdicts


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
        strays = ([length(line) for first, second, line in fit.joins if is_stray(first, second)] for fit in fits)
        self._strays = np.sort([max(lengths, default=0.0) for lengths in strays])

    def with_neatness(self, neatness: float) -> Composer:
        other = copy(self)
        other._neatness = neatness
        return other

    def best(
        self, chars: Sequence[str], forms: FormBatch, rngs: Sequence[np.random.Generator], repeats: Mask
    ) -> Iterator[tuple[Attempt, Ints]]:
        """Attempts, each with the places within it of the characters that it composed best.

        `repeats` are written as another time: from other parts, and with other slips of the layout.
        """
        care, clarity = self._care(chars, forms), CLARITY * (_frequencies(chars) > COMMON)
        least, winners = np.full(len(chars), np.inf), np.zeros(len(chars), int)
        last_passed = np.full(len(chars), np.nan)
        tried, wanted = [], np.ones(len(chars), bool)
        for number, attempt in enumerate(self.attempts(chars, forms, rngs, wanted, repeats)):
            tried.append(attempt)
            at, (doubts, margins, *_) = attempt.chars, attempt.verdicts
            costs = doubts + (1 - care[at]) ** 2 * COSTS[attempt.method] + clarity[at] * np.maximum(margins - CLEAR, 0)
            winners[at[costs < least[at]]], least[at] = number, np.minimum(costs, least[at])
            last_passed[at[doubts == 0]] = margins[doubts == 0]
            wanted &= np.isnan(last_passed) | ((clarity > 0) & (last_passed >= CLEAR) & (number < RETRIES))
        for number, attempt in enumerate(tried):
            if len(picks := np.flatnonzero(winners[attempt.chars] == number)):
                yield attempt, picks

    def attempts(
        self, chars: Sequence[str], forms: FormBatch, rngs: Sequence[np.random.Generator], wanted: Mask, repeats: Mask
    ) -> Iterator[Attempt]:
        """One way after another, each for the characters that are still `wanted`, which the caller may change."""
        neatness = self._neatness + (1 - self._neatness) * self._care(chars, forms)
        margins, strays = (
            own[(between(ends, neatness) * (len(own) - 1)).astype(int)]
            for own, ends in ((self._margins, READ_AS_WELL), (self._strays, STRAY_AS_FAR))
        )
        strict = (neatness > 0.5) | (_frequencies(chars) > COMMON)
        standards = np.maximum(margins, 0) + neatness * CLEAREST, strays, strict, forms.counts <= SIMPLE_STROKES
        every, (slanted, moves), stock = Targets.of(forms), self._layout.expect(forms), self._library.stock
        boldness = np.repeat(between(BOLDNESS, neatness**2), forms.counts)  # the layout is the last thing to be tidied
        banned = [list[int]() for _ in chars]
        if len(at := np.flatnonzero(repeats)):
            (targets, rows), own_rngs = every.picked(at), [rngs[char] for char in at.tolist()]
            usual = self._library.cover(targets, (slanted + moves)[rows], own_rngs, [[]] * len(at))
            for char, rng, runs in zip(at.tolist(), own_rngs, np.split(usual.runs, targets.firsts[1:-1]), strict=True):
                own, banned[char] = slice(*forms.firsts[char : char + 2]), [int(rng.choice(runs))]
                moves[own] += slips(forms.anchors[own], rng)
        for number, (method, boldest, neatest) in enumerate(PLANS):
            if not len(at := np.flatnonzero(wanted)):
                return
            targets, rows = every.picked(at)
            if method != PLANS[number - 1].method != Method.WRITTEN_PARTS:  # the parts may not have been to blame
                banned = [[] for _ in chars]
            own_rngs = [rngs[char] for char in at.tolist()]
            expected = slanted[rows] + np.minimum(boldness[rows], boldest)[:, None, None] * moves[rows]
            cover = self._library.cover(targets, expected, own_rngs, [banned[char] for char in at])
            cover = plain(targets, cover) if method == Method.PLAIN else cover
            counts, tidiness = forms.counts[at].tolist(), np.maximum(neatness[at], neatest)
            for_joins, for_pieces = np.hstack([rng.random((2, n)) for rng, n in zip(own_rngs, counts, strict=True)])
            asked = Standards._make(array[at] for array in standards)
            drafts = compose(targets, expected, cover, stock, tidiness, for_pieces)
            mend(drafts, targets, cover, stock, asked.simple)
            self._joins.add(drafts, targets.firsts, cover.pieces, (1 - tidiness) ** 2, for_joins)
            verdicts = proofread([chars[char] for char in at.tolist()], drafts, targets, expected, cover.pieces, asked)
            drafts = drafts._replace(points=drafts.points[: drafts.used[0]].copy())
            yield (attempt := Attempt(method, at, targets.firsts, cover, drafts, verdicts))
            for place in np.flatnonzero(wanted[at]).tolist():
                banned[at[place]] += _blamed(attempt, place)

    def proof(self, char: str, attempt: Attempt, place: int) -> Proof:
        """How the character at a place in an attempt came about."""
        method, _, firsts, cover, _, verdicts = attempt
        own, doubt = slice(firsts[place], firsts[place + 1]), float(verdicts.doubts[place])
        faults = verdicts.faults(place, own) if doubt else ()
        if method == Method.PLAIN:
            return Proof(method, doubt, faults, ())
        masks, samples, form = defaultdict[int, int](int), dict[int, str](), packed_form(char)
        owners = self._library.stock.owners[cover.written[own]].tolist()
        for stroke, (piece, owner) in enumerate(zip(cover.pieces[own].tolist(), owners, strict=True)):
            masks[piece], samples[piece] = masks[piece] | 1 << stroke, self._library.fits[owner].char
        known, parts = reference(), zip(form.masks.tolist()[::-1], form.names[::-1], strict=True)
        names = {mask: name for mask, name in parts if mask in masks.values() and name in known}
        origins = (PartOrigin(names.get(masks[one], ""), masks[one].bit_count(), samples[one]) for one in sorted(masks))
        return Proof(method, doubt + max(cover.costs[own].tolist()) / 8, faults, tuple(origins))

    def _care(self, chars: Sequence[str], forms: FormBatch) -> Floats:
        """The least neatness. A flaw shows most in a simple character, and oftenest in a frequent one."""
        simple = np.interp(forms.counts, *CARE_BY_STROKES)
        frequent = np.interp(np.log10(_frequencies(chars) + 1e-9), *CARE_BY_FREQUENCY)
        rare, foreign, unread = (
            [char not in some for char in chars] for some in (self._usual, self._script, reference())
        )
        usual = np.max([simple, frequent, CARE_IF_RARE * np.array(rare)], 0)
        return np.where(foreign, CARE_IF_FOREIGN, np.where(unread, CARE_IF_UNREAD, usual))


def _frequencies(chars: Sequence[str]) -> Floats:
    known = reference()
    return np.array([known.frequency(char) if char in known else 0.0 for char in chars])


def _blamed(attempt: Attempt, place: int) -> list[int]:
    """The runs to avoid next time: those of the pieces with a faulty stroke, or else of the costliest piece."""
    own = slice(attempt.firsts[place], attempt.firsts[place + 1])
    pieces, runs = attempt.cover.pieces[own], attempt.cover.runs[own]
    faulty = attempt.verdicts.found[own].any(1)
    if not faulty.any():
        faulty = pieces == np.bincount(pieces, attempt.cover.costs[own]).argmax()
    return list(dict(zip(pieces[faulty].tolist(), runs[faulty].tolist(), strict=True)).values())
