"""Letters, digits and signs in the writer's style: their own where written, else drawn shapes in their pen."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from scipy.spatial import KDTree

from zihand.characters.aliases import aliases
from zihand.characters.boxes import BOXES, box_lines
from zihand.characters.charsets import is_hanzi
from zihand.characters.compounds import SOLID, filled, recipe
from zihand.characters.reference import ANCHORS, reference
from zihand.characters.repertoire import lettered
from zihand.characters.symbols import BASELINE, SPACING, Symbol, is_dot
from zihand.engines.letter_style import letter_style
from zihand.fitting.fit import Fit
from zihand.ink import sample
from zihand.ink.curves import box, length, resample, smooth, spaced, tangents
from zihand.ink.glyph import UNBROKEN, Glyph
from zihand.numeric import Floats, runs_of, starts_of

type Own = Callable[[str], Glyph | None]  # the writer's own glyph for a character, if there is one

WIDEST_PEN = 0.045  # ems of radius; a broader one clogs small letters
OPEN = 1.06  # times the hanzi's pen that looks as heavy in letters, whose strokes seldom run together
USUAL_PEN = 0.02  # for which the drawn shapes are spaced
DOT = 1.45  # a dot's radius, in pens
LEAST_DOT, WIDEST_DOT = 0.012, 0.05  # ems of radius; a finer one is lost in running text, and a broader one runs on
WOBBLE = 0.007  # ems by which a drawn shape wanders, so that it looks written
STRETCH, TILT, LIFT = 0.035, 0.03, 0.009  # by which one writing of a letter differs from the next; the last in ems
FILL, THINNEST = 0.7, 0.5  # the share of a counter that ink may take, and of its width that a stroke then keeps
OWN_SIZE = 0.2  # how far a written mark may depart from the drawn one's size; more is likely the cropping
OWN_PEN = 0.35  # likewise for its pen
LETTER_SIZE, LETTER_PEN = 0.1, 0.04  # the same for letters and digits, which must match their neighbours
SWELL = 0.15  # how far a redrawn letter's pen may vary; more is a junction's blot
SPECK = 0.6, 0.3  # a branch finer than this share of a letter's pen, and shorter than this of its size, is dirt
BEARING = 0.05  # ems on each side of a written letter
TOP, BOTTOM = -0.02, 1.1  # keeps the font's line height under 1.2 em


class Lettering:
    """`slant` is the hand's linear map from print. `pen` and `cell` are the ems in its radius and its cell.

    Drawn shapes swell and taper as the strokes of the `fits` do, and take after the letters among `written`.
    """

    def __init__(
        self, fits: Sequence[Fit], slant: Floats, pen: float, cell: float, written: Sequence[Glyph] = ()
    ) -> None:
        self._pen, self._cell = min(OPEN * pen, WIDEST_PEN), cell
        self.style = letter_style(fits, slant, written, cell)
        self._rise = float(np.clip(slant[0, 1] / slant[0, 0] / 3, -0.3, 0.3))  # far less than a hanzi's level strokes
        sure = [(fit, s) for fit in fits[:200] for s in np.argsort(fit.doubts)[:4]]
        self._shapes = np.array([_shape(fit.anchors[s]) for fit, s in sure])
        self._norms = (self._shapes**2).sum(-1)
        self._widths = np.array([resample(fit.strokes[s], 16)[:, 2] / fit.pen for fit, s in sure])

    def draw(self, char: str, rng: np.random.Generator, own: Own = lambda char: None) -> Glyph:
        """One of the `lettered` characters, or an alias of a hanzi, which the writer did not write."""
        if hanzi := char in aliases() and own(aliases()[char]):
            return replace(hanzi, char=char)
        symbol = self._path(char, rng, own)
        if not symbol.strokes or char in UNBROKEN:
            return Glyph.from_strokes(char, symbol.strokes, symbol.advance)
        strokes = filled(symbol, 1 + (char == "〓")).strokes if char in SOLID else _uncrowded(symbol.strokes)
        return _within_line(Glyph.from_strokes(char, strokes, symbol.advance))

    def written(self, glyph: Glyph, is_redrawn: bool = False) -> Glyph:
        """A written symbol, moved from its cell to where the drawn one lies. Images seldom show their baseline.

        `is_redrawn`: whether its outline is already a round pen's, and not the ink's own.
        """
        is_letter = glyph.char.isalnum()
        if is_letter and glyph.char.isascii() and len(sound := _without_specks(glyph)) < len(glyph.strokes):
            glyph, is_redrawn = replace(glyph, strokes=sound), True
        points = np.concatenate(glyph.strokes)
        centre, size = box(points)
        extent = float(box(np.concatenate(glyph.contours))[1].max() if glyph.contours else 2 * points[:, 2].max())
        symbol = self._path(glyph.char, None, lambda char: None) if glyph.char in lettered() else None
        if symbol is None or not symbol.strokes:  # nothing is known of it, so it keeps its height above the baseline
            scale = min(self._cell, 1 / extent)
            place, advance = np.array([0.5, BASELINE + (centre[1] - sample.BASELINE) * scale]), 0.0
        else:
            (place, plain), advance = box(np.concatenate(symbol.strokes)), symbol.advance
            if glyph.char == "—":
                return self._dash(glyph)
            axis = int(plain[1] > plain[0] / 2)  # by height, but for flat marks
            scale = (plain[axis] + 2 * self._pen) / (size[axis] + 2 * points[:, 2].mean())
            if glyph.char not in UNBROKEN:
                slack = LETTER_SIZE if is_letter else OWN_SIZE
                scale = float(np.clip(self._cell, scale * (1 - slack), scale * (1 + slack)))
            scale = min(scale, 1 / extent)
            if glyph.char in "gjpqy":  # those with tails hang from their tops
                place[1] -= (plain[1] - size[1] * scale) / 2
            elif is_letter:  # and the rest stand on the baseline, or where the drawn one does
                place[1] = (BASELINE if glyph.char.isascii() else place[1] + plain[1] / 2) - size[1] * scale / 2
        glyph = glyph.moved(scale, place - centre * scale)
        heavier = float(np.median(points[:, 2])) * scale / self._pen
        if size.max() * scale > 3 * self._pen:
            if is_letter and (is_redrawn or abs(np.log(heavier)) > LETTER_PEN):
                glyph = Glyph.from_strokes(
                    glyph.char, _uncrowded([self._evened(one, heavier) for one in glyph.strokes])
                )
            elif abs(np.log(heavier)) > OWN_PEN and glyph.char not in SOLID:
                glyph = Glyph.from_strokes(glyph.char, [stroke / (1, 1, heavier) for stroke in glyph.strokes])
        dots = [line[0, :2] for line in symbol.strokes if is_dot(line)] if symbol else []
        return _spaced(self._dotted(glyph, dots), full_width=advance == 1)

    def _path(self, char: str, rng: np.random.Generator | None, own: Own) -> Symbol:
        """Strokes of (x, y, radius) rows. With no `rng`, they are as the style has them on average."""

        def part(char: str) -> Symbol:
            glyph = own(char)
            return Symbol(glyph.strokes, glyph.advance) if glyph and glyph.strokes else self._path(char, rng, own)

        if char in BOXES:
            return box_lines(char, self._pen)
        if written_with := recipe(char):
            return written_with(part)
        if is_hanzi(char):
            form = Symbol(tuple(spaced(line, SPACING) for line in reference()[char].medians), 1)
        else:
            form = self.style.form(char)
        if char == "—":
            x = form.strokes[0][:, 0]
            waver = WOBBLE * (np.sin(2 * np.pi * x) * np.sin(np.pi * x) - np.sin(np.pi * x) ** 2)  # level at its ends
            return Symbol((np.column_stack([x, 0.5 + waver, np.full(len(x), self._pen)]),), 1)
        lines, advance = form if char in UNBROKEN or not form.strokes else self._styled(char, form, rng)
        radii = map(self._radii, form.strokes)
        return Symbol(tuple(map(np.column_stack, zip(lines, radii, strict=True))), advance)

    def _styled(self, char: str, form: Symbol, rng: np.random.Generator | None) -> Symbol:
        """At the writer's size and slant, and never quite the same twice."""
        points, advance = np.concatenate(form.strokes), form.advance
        centre, linear = box(points)[0], np.array([(1, self._rise), (-self.style.lean / 2, 1)])
        if is_letter := char.isalnum() and advance < 1:
            size = self.style.size(char)
            linear = size * np.array([(self.style.width, self._rise), (-self.style.lean, 1)])
            advance *= linear[0, 0]
        if 0 < advance < 1:
            advance += 1.5 * (self._pen - USUAL_PEN)
        moved = (points - centre) @ linear + centre + ((advance - form.advance) / 2, 0)
        if is_letter:
            moved[:, 1] += (BASELINE - centre[1]) * (1 - size)
        if rng:
            waves, phases = rng.normal(0, 7, (2, 6)), rng.uniform(0, 2 * np.pi, 6)
            moved += WOBBLE * np.sin(points @ waves + phases).reshape(-1, 2, 3).sum(2)
            noise = np.clip(rng.standard_normal(5), -1.5, 1.5) * is_letter
            moved += (points - centre) @ (noise[:4].reshape(2, 2) * [(STRETCH, TILT), (TILT, STRETCH)])
            moved[:, 1] += LIFT * noise[4]
        return Symbol(tuple(runs_of(moved, starts_of(list(map(len, form.strokes))))), float(advance))

    def _evened(self, stroke: Floats, heavier: float) -> Floats:
        """A written stroke that is `heavier` times too broad, at the pen's width."""
        line = smooth(spaced(stroke, SPACING), 3)
        line[:, 2] = np.clip(line[:, 2] / heavier, self._pen * (1 - SWELL), self._pen * (1 + SWELL))
        return line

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
            return np.full(len(line), np.clip(DOT * self._pen, LEAST_DOT, WIDEST_DOT))
        if not len(self._shapes):
            return np.full(len(line), self._pen)
        unlike = self._norms - 2 * self._shapes @ _shape(resample(line, ANCHORS))
        widths = self._widths[np.argsort(unlike)[:5]].sum(0) ** 0.8
        return np.interp(np.linspace(0, 15, len(line)), np.arange(16), widths * self._pen / np.median(widths))

    def _dash(self, glyph: Glyph) -> Glyph:
        """A written dash, levelled and drawn from edge to edge so that two of them join."""
        x, y, _ = max(glyph.strokes, key=length).T
        across = (x - x[0]) / (x[-1] - x[0] or 1)
        wobble = np.clip((y - np.interp(across, (0, 1), y[[0, -1]])) / (np.ptp(x) or 1), -0.03, 0.03)
        line = np.column_stack([np.clip(across, 0, 1), 0.5 + wobble, np.full(len(x), self._pen)])
        return Glyph.from_strokes(glyph.char, [line])


def _shape(anchors: Floats) -> Floats:
    return (anchors - anchors.mean(0)).ravel()


def _without_specks(glyph: Glyph) -> tuple[Floats, ...]:
    """A letter's strokes, but for the dust and traces of print that a heavier pen would make into strokes."""
    points = np.concatenate(glyph.strokes)
    finest, shortest = SPECK[0] * np.percentile(points[:, 2], 60), SPECK[1] * box(points)[1].max()
    stem_top = max(glyph.strokes, key=length)[:, 1].min() if glyph.char in "ij" else -np.inf
    return (
        tuple(
            line
            for line in glyph.strokes
            if np.median(line[:, 2]) >= finest or length(line) > shortest or line[:, 1].max() < stem_top
        )
        or glyph.strokes
    )


def _uncrowded(strokes: Sequence[Floats]) -> list[Floats]:
    """Lighter where lines face each other across a counter that the pen would fill."""
    points, starts = np.concatenate(strokes), starts_of(list(map(len, strokes)))
    along, shares = np.concatenate([tangents(line) for line in strokes]), np.ones(len(points))
    pairs = KDTree(points[:, :2]).query_pairs(2 * points[:, 2].max() / FILL, output_type="ndarray").T
    apart, both = points[pairs[0], :2] - points[pairs[1], :2], points[pairs, 2].sum(0)
    gaps, ahead = np.hypot(*apart.T), np.abs(np.einsum("pk,spk->sp", apart, along[pairs])).max(0)
    # Lines that cross, meet or retrace each other are meant to touch.
    facing = (ahead < 0.4 * gaps) & (gaps > THINNEST * both)
    for side in pairs[:, facing]:
        np.minimum.at(shares, side, np.maximum(FILL * gaps[facing] / both[facing], THINNEST))
    points[:, 2] *= np.concatenate([smooth(run, 12)[:, 0] for run in runs_of(shares[:, None], starts)])
    return runs_of(points, starts)


def _within_line(glyph: Glyph) -> Glyph:
    heights = np.concatenate(glyph.contours)[:, 1]
    return glyph.moved(1, np.array([0, max(TOP - heights.min(), 0) or min(BOTTOM - heights.max(), 0)]))


def _spaced(glyph: Glyph, full_width: bool) -> Glyph:
    """The glyph within the line's height, and with an advance to suit it."""
    centre, size = box(np.concatenate(glyph.contours))
    advance = 1.0 if full_width else size[0] + 2 * BEARING
    x = np.clip(centre[0], size[0] / 2, 1 - size[0] / 2) if full_width else advance / 2
    return _within_line(replace(glyph.moved(1, np.array([x - centre[0], 0])), advance=float(advance)))
