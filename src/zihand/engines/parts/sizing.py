"""How large, how heavy and where in the em box each hanzi is set."""

from collections.abc import Sequence

import numpy as np

from zihand.characters.forms import form_of
from zihand.characters.reference import Character
from zihand.engines.parts.layout import Layout
from zihand.engines.parts.tuning import USUAL_EXTENT
from zihand.fitting.fit import Fit
from zihand.ink.curves import box, length
from zihand.numeric import Floats

ORDINARY = "的我这说想国都时家要道样种新间得"  # common characters of middling density, in every layout
OWN_SIZE = 0.1  # how far a written character may depart from its expected size; more is likely the cropping


class Sizing:
    """A writer's sizes and pen weights, which both depend on how much ink a character has."""

    def __init__(self, fits: Sequence[Fit], layout: Layout) -> None:
        ordinary = [form_of(char) for char in ORDINARY]
        self._ordinary = np.mean([_measures(character) for character in ordinary], 0)
        measures = np.array([_measures(form_of(fit.char)) for fit in fits]) - self._ordinary
        self._range = measures.min(0) - 0.2, measures.max(0) + 0.2
        observed = np.log([(1 / fit.scale, fit.pen / _growth(form_of(fit.char), fit.strokes)) for fit in fits])
        centred = measures - measures.mean(0)
        slopes = np.linalg.solve(centred.T @ centred + 0.1 * np.eye(2), centred.T @ observed)
        # Tightly cropped images make every character seem one size. Print's own proportions are then the better guide.
        slopes[:, 0] = np.clip(slopes[:, 0], (0, -0.3), (0.4, 0.3))
        self._slopes = slopes
        cells, self._pen = np.exp(np.median(observed - measures @ slopes, 0))
        expected = [layout.expect(character) for character in ordinary]
        self._zoom = USUAL_EXTENT / np.mean([box(anchors)[1].max() for anchors in expected])
        self.cell = float(self._zoom / cells)  # ems to a side of the writer's cell
        growth = np.mean([_growth(one, list(anchors)) for one, anchors in zip(ordinary, expected, strict=True)])
        self.pen = float(self._pen * growth * self._zoom)  # the radius, in ems, in an ordinary character

    def expect(self, character: Character, strokes: Sequence[Floats]) -> tuple[float, float]:
        """For strokes that lie on their reference: the scale to the em box, and the pen's radius before that scale."""
        size, pen = np.exp(np.clip(_measures(character) - self._ordinary, *self._range) @ self._slopes)
        return float(size * self._zoom), float(pen * self._pen * _growth(character, strokes))

    def written(self, fit: Fit) -> float:
        """The scale from a written character's cell to the em box."""
        expected = self.expect(form_of(fit.char), fit.strokes)[0] * fit.scale
        return float(np.clip(self.cell, expected * (1 - OWN_SIZE), expected * (1 + OWN_SIZE)))


def _growth(character: Character, strokes: Sequence[Floats]) -> float:
    """How many times the printed character's size the strokes are."""
    return float(box(np.concatenate(strokes))[1].sum() / box(character.anchors)[1].sum())


def _measures(character: Character) -> Floats:
    """The logarithms of a character's length of ink and of its extent, in print."""
    return np.log(np.array([sum(map(length, character.anchors)), box(character.anchors)[1].max()]))
