"""How someone writes letters and digits: judged by those that they wrote, or else by their hanzi."""

import string
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

from zihand.characters.drawings import drawings
from zihand.characters.forms import form_of
from zihand.characters.symbols import Symbol
from zihand.fitting.fit import Fit
from zihand.ink.curves import box, spaced
from zihand.ink.glyph import Glyph
from zihand.numeric import Floats

KINDS = string.digits, string.ascii_uppercase, string.ascii_lowercase
HASTES, LEANS = np.linspace(0, 1, 3), np.linspace(-0.15, 0.4, 12)
SIZE = 0.93  # of the drawings: digits stand about 0.7 as tall as hanzi
SIZES = 0.85, 1.05  # beyond these, the cause is likely the cropping, or a sheet's large cells
GUESS = 2  # the number of written letters that the guess from the hanzi counts as
LEAN = 0.04  # by which letters lean further than hanzi
JOINS = 0.12, 0.55  # to a stroke of a hanzi, in a neat hand and in a quick one


class LetterStyle(NamedTuple):
    """haste: from 0, the neatest forms, to 1. lean: to the right, for each unit up. width: a factor.

    sizes: a factor for each of the `KINDS`.
    """

    haste: float
    lean: float
    width: float
    sizes: tuple[float, ...]

    def form(self, char: str) -> Symbol:
        """Each letter has its own threshold, so that a middling hand mixes neat forms with quick ones."""
        forms = drawings(char)
        return forms[min(int(self.haste * (len(forms) - 1) + 0.2 + 0.6 * (ord(char) * 0.618 % 1)), len(forms) - 1)]

    def size(self, char: str) -> float:
        return next((size for kind, size in zip(KINDS, self.sizes, strict=True) if char in kind), self.sizes[2])


def letter_style(fits: Sequence[Fit], slant: Floats, written: Sequence[Glyph], cell: float) -> LetterStyle:
    """`slant` is the hand's linear map from print. `written` are in their cells, each `cell` ems across."""
    lean = float(np.clip(LEAN + _lean(fits, slant), *LEANS[[0, -1]]))
    guess = LetterStyle(_haste(fits), lean, 1, (SIZE,) * len(KINDS))
    letters = [glyph for glyph in written if glyph.char in "".join(KINDS) and _size(glyph.strokes)[1] > 0]
    if not letters:
        return guess
    misfits = np.array([[_misfits(one, guess._replace(haste=haste)) for haste in HASTES] for one in letters]).sum(0)
    row, column = np.unravel_index(misfits.argmin(), misfits.shape)
    trust = len(letters) / (len(letters) + GUESS)
    haste, lean = trust * np.array([HASTES[row], LEANS[column]]) + (1 - trust) * np.array(guess[:2])
    style = guess._replace(haste=float(haste), lean=float(lean))

    upright = np.array([(1, 0), (lean, 1)])
    own = np.array([_size([line[:, :2] @ upright for line in one.strokes]) for one in letters]) * cell
    ratios = own / np.array([_size(style.form(one.char).strokes) for one in letters])
    width = np.clip(np.median([*(ratios[:, 0] / ratios[:, 1]), *[1] * GUESS]), 0.85, 1.2)
    usual = np.median([*ratios[:, 1], *[SIZE] * GUESS])
    sizes = (np.median([*ratios[[one.char in kind for one in letters], 1], *[usual] * GUESS]) for kind in KINDS)
    return style._replace(width=float(width), sizes=tuple(float(np.clip(size, *SIZES)) for size in sizes))


def _lean(fits: Sequence[Fit], slant: Floats) -> float:
    """Of the strokes that are upright in print. The linear map is a poorer guide: it also shifts whole parts."""
    leans = []
    for fit in fits[:200]:
        printed, own = (anchors[:, -3] - anchors[:, 1] for anchors in (form_of(fit.char).anchors, fit.anchors))
        upright = (printed[:, 1] > 0.15) & (np.abs(printed[:, 0]) < 0.08 * printed[:, 1]) & (own[:, 1] > 0.05)
        leans += list(-own[upright, 0] / own[upright, 1])
    return float(np.median(leans) if leans else -slant[1, 0] / slant[1, 1])


def _haste(fits: Sequence[Fit]) -> float:
    """By how often the pen stays down between the strokes of a hanzi."""
    if not fits:
        return 0.5
    joined = sum(len(fit.joins) for fit in fits) / sum(len(fit.strokes) for fit in fits)
    return float(np.interp(joined, JOINS, (0, 1)))


def _misfits(glyph: Glyph, style: LetterStyle) -> list[float]:
    """The chamfer distance from the style's form at each of the `LEANS`, with both stretched to one box."""
    own, form = (_cloud(strokes) for strokes in (glyph.strokes, style.form(glyph.char).strokes))
    gaps = (cdist(_boxed(own @ np.array([(1, 0), (lean, 1)])), _boxed(form)) for lean in LEANS)
    return [float(gap.min(0).mean() + gap.min(1).mean()) for gap in gaps]


def _cloud(strokes: Sequence[Floats]) -> Floats:
    spacing = float(_size(strokes).max()) / 20
    return np.concatenate([spaced(line, spacing)[:, :2] for line in strokes])


def _boxed(points: Floats) -> Floats:
    centre, size = box(points)
    return (points - centre) / np.maximum(size, 0.5 * size.max())


def _size(strokes: Sequence[Floats]) -> Floats:
    return box(np.concatenate(strokes))[1]
