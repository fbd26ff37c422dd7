"""Letters, digits and punctuation in the writer's style: their own where written, else plain shapes in their pen."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from zihand.characters.reference import ANCHORS
from zihand.characters.symbols import BASELINE, Symbol, is_dot
from zihand.fitting.fit import Fit
from zihand.ink import sample
from zihand.ink.curves import box, length, resample
from zihand.ink.glyph import UNBROKEN, Glyph
from zihand.numeric import Floats

WIDEST_PEN = 0.03  # ems of radius; a broader one clogs small letters
DOT = 1.45  # a dot's radius, in pens
LEAST_DOT = 0.012  # ems of radius; a finer one is lost in running text, and at half that in its outline
WOBBLE = 0.007  # ems by which a plain shape wanders, so that it looks written
OWN_SIZE = 0.2  # how far a written symbol may depart from the plain one's size; more is likely the cropping
OWN_PEN = 0.35  # likewise for its pen
BEARING = 0.05  # ems on each side of a written letter
TOP, BOTTOM = -0.02, 1.1  # keeps the font's line height under 1.2 em


class Lettering:
    """`slant` is the hand's linear map from print. `pen` and `cell` are the ems in its radius and its cell.

    Plain shapes swell and taper as the strokes of the `fits` do, if there are any.
    """

    def __init__(self, fits: Sequence[Fit], slant: Floats, pen: float, cell: float) -> None:
        self._pen, self._cell = min(pen, WIDEST_PEN), cell
        # Letters lean as the hand's uprights do, but rise far less than its horizontals.
        self._slant = np.clip([[0, slant[0, 1] / slant[0, 0] / 3], [slant[1, 0] / slant[1, 1], 0]], -0.3, 0.3)
        sure = [(fit, s) for fit in fits[:200] for s in np.argsort(fit.doubts)[:4]]
        self._shapes = np.array([_shape(fit.anchors[s]) for fit, s in sure])
        self._widths = np.array([resample(fit.strokes[s], 16)[:, 2] / fit.pen for fit, s in sure])

    def plain(self, char: str, symbol: Symbol, rng: np.random.Generator) -> Glyph:
        """A symbol that the writer did not write."""
        if not symbol.strokes:
            return Glyph(char, (), (), symbol.advance)
        if char == "—":
            return Glyph.from_strokes(char, [np.insert(symbol.strokes[0], 2, self._pen, axis=1)])
        centre = box(np.concatenate(symbol.strokes))[0]
        waves, phases = rng.normal(0, 7, (2, 6)), rng.uniform(0, 2 * np.pi, 6)
        strokes = []
        for line in symbol.strokes:
            moves = (line - centre) @ self._slant + WOBBLE * np.sin(line @ waves + phases).reshape(-1, 2, 3).sum(2)
            strokes.append(np.column_stack([line + moves * (char not in UNBROKEN), self._radii(line)]))
        return Glyph.from_strokes(char, strokes, symbol.advance)

    def written(self, glyph: Glyph, symbol: Symbol | None) -> Glyph:
        """A written symbol, moved from its cell to where the plain one lies. Images seldom show their baseline."""
        points = np.concatenate(glyph.strokes)
        centre, size = box(points)
        extent = float(box(np.concatenate(glyph.contours))[1].max() if glyph.contours else 2 * points[:, 2].max())
        if symbol is None:  # nothing is known of it, so it keeps its height above its cell's baseline
            scale = min(self._cell, 1 / extent)
            place, advance = np.array([0.5, BASELINE + (centre[1] - sample.BASELINE) * scale]), 0.0
        else:
            (place, plain), advance = box(np.concatenate(symbol.strokes)), symbol.advance
            if glyph.char == "—":
                return self._dash(glyph)
            axis = int(plain[1] > plain[0] / 2)  # by height, but for flat marks
            scale = (plain[axis] + 2 * self._pen) / (size[axis] + 2 * points[:, 2].mean())
            if glyph.char not in UNBROKEN:
                scale = float(np.clip(self._cell, scale * (1 - OWN_SIZE), scale * (1 + OWN_SIZE)))
            scale = min(scale, 1 / extent)
            if glyph.char.isalnum():  # rest on the baseline; those with tails hang from their tops instead
                place[1] += (plain[1] - size[1] * scale) / 2 * (-1 if glyph.char in "gjpqy" else 1)
        glyph = glyph.moved(scale, place - centre * scale)
        heavier = points[:, 2].mean() * scale / self._pen
        if abs(np.log(heavier)) > OWN_PEN and size.max() * scale > 3 * self._pen:
            glyph = Glyph.from_strokes(glyph.char, [stroke / (1, 1, heavier) for stroke in glyph.strokes])
        return _spaced(self._dotted(glyph, symbol.dots if symbol else []), full_width=advance == 1)

    def _dotted(self, glyph: Glyph, places: list[Floats]) -> Glyph:
        """With a dot as broad as the pen wherever the one nearest a place is too slight to see, as a light tap is."""
        middles, strokes = np.array([box(stroke)[0] for stroke in glyph.strokes]), list(glyph.strokes)
        nearest = {int(np.hypot(*(middles - place).T).argmin()) for place in places}
        slight = [at for at in nearest if strokes[at][:, 2].max() < LEAST_DOT and length(strokes[at]) < 2 * LEAST_DOT]
        if glyph.contours and not slight:
            return glyph
        for at in slight if glyph.contours else range(len(strokes)):
            strokes[at] = np.insert(strokes[at][:, :2], 2, max(self._pen, LEAST_DOT), axis=1)
        return Glyph.from_strokes(glyph.char, strokes)

    def _radii(self, line: Floats) -> Floats:
        """The swell and taper of the written strokes most like this one, softened."""
        if is_dot(line):
            return np.full(len(line), max(DOT * self._pen, LEAST_DOT))
        if not len(self._shapes):
            return np.full(len(line), self._pen)
        unlike = ((self._shapes - _shape(resample(line, ANCHORS))) ** 2).sum(1)
        widths = self._widths[np.argsort(unlike)[:5]].mean(0)
        return self._pen * np.interp(np.linspace(0, 15, len(line)), range(16), (widths / widths.mean()) ** 0.8)

    def _dash(self, glyph: Glyph) -> Glyph:
        """A written dash, levelled and drawn from edge to edge so that two of them join."""
        x, y, _ = max(glyph.strokes, key=length).T
        across = (x - x[0]) / (x[-1] - x[0] or 1)
        wobble = np.clip((y - np.interp(across, (0, 1), y[[0, -1]])) / (np.ptp(x) or 1), -0.03, 0.03)
        line = np.column_stack([np.clip(across, 0, 1), 0.5 + wobble, np.full(len(x), self._pen)])
        return Glyph.from_strokes(glyph.char, [line])


def _shape(anchors: Floats) -> Floats:
    return (anchors - anchors.mean(0)).ravel()


def _spaced(glyph: Glyph, full_width: bool) -> Glyph:
    """The glyph within the line's height, and with an advance to suit it."""
    centre, size = box(np.concatenate(glyph.contours))
    advance = 1.0 if full_width else size[0] + 2 * BEARING
    x = np.clip(centre[0], size[0] / 2, 1 - size[0] / 2) if full_width else advance / 2
    y = np.clip(centre[1], TOP + size[1] / 2, BOTTOM - size[1] / 2)
    return replace(glyph.moved(1, np.array([x, y]) - centre), advance=float(advance))
