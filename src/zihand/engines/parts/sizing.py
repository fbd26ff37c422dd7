"""How large, how heavy and where in the em box each hanzi is set."""

from collections.abc import Sequence

import numpy as np

from zihand.characters.forms import FormBatch, forms_of
from zihand.engines.parts.layout import Layout
from zihand.engines.parts.tuning import USUAL_EXTENT
from zihand.fitting.fit import Fit
from zihand.numeric import Floats

ORDINARY = "的我这说想国都时家要道样种新间得"  # common characters of middling density, in every layout
OWN_SIZE = 0.1  # how far a written character may depart from its expected size; more is likely the cropping
OWN_WEIGHT = 0.08  # and from its expected weight; more would stand out in a line, or is another pen
LIGHTENING = (
    0.25  # the most by which the pen thins as ink is added, as a power. A brush does, and a ballpoint does not.
)


class Sizing:
    """A writer's sizes and pen weights, which both depend on how much ink a character has."""

    def __init__(self, fits: Sequence[Fit], layout: Layout) -> None:
        ordinary, forms = forms_of(ORDINARY), forms_of([fit.char for fit in fits])
        self._ordinary = _measures(ordinary).mean(0)
        measures = _measures(forms) - self._ordinary
        self._range = measures.min(0) - 0.2, measures.max(0) + 0.2
        cells, centred = -np.log([fit.scale for fit in fits]), measures - measures.mean(0)
        slopes = np.linalg.solve(centred.T @ centred + 0.1 * np.eye(2), centred.T @ cells)
        # Tightly cropped images make every character seem one size. Print's own proportions are then the better guide.
        self._growth = np.clip(slopes, (0, -0.3), (0.4, 0.3))
        self._zoom = USUAL_EXTENT / ordinary.sizes(np.add(*layout.expect(ordinary))).max(1).mean()
        self.cell = float(self._zoom / np.exp(np.median(cells - measures @ self._growth)))  # ems to a side of one
        pens, inks = np.log([fit.pen for fit in fits]) + cells + np.log(self._scales(fits)), centred[:, 0]
        self._lightening = np.clip(inks @ pens / (inks @ inks + 0.1), -LIGHTENING, 0)
        self.pen = float(np.exp(np.median(pens - self._lightening * measures[:, 0])))  # in an ordinary character

    def expect(self, forms: FormBatch) -> tuple[Floats, Floats]:
        """For strokes that lie on their reference: the scale to the em box, and the pen's radius there."""
        scales, inks = self._expected(forms)
        return scales, self.pen * np.exp(self._lightening * inks)

    def written(self, fit: Fit) -> tuple[float, float]:
        """The scale from a written character's cell to the em box, and the weight that matches it to the rest."""
        (scale,), (pen,) = self._scales([fit]), self.expect(forms_of(fit.char))[1]
        weight = float(pen * fit.scale / (fit.pen * scale))
        return float(scale), weight if abs(np.log(weight)) > OWN_WEIGHT else 1.0

    def _expected(self, forms: FormBatch) -> tuple[Floats, Floats]:
        """Each character's scale, and its measure of ink."""
        measures = np.clip(_measures(forms) - self._ordinary, *self._range)
        return self._zoom * np.exp((measures * self._growth).sum(1)), measures[:, 0]

    def _scales(self, fits: Sequence[Fit]) -> Floats:
        expected = self._expected(forms_of([fit.char for fit in fits]))[0] * [fit.scale for fit in fits]
        return np.clip(self.cell, expected * (1 - OWN_SIZE), expected * (1 + OWN_SIZE))


def _measures(forms: FormBatch) -> Floats:
    """The logarithms of each character's length of ink and of its extent, in print."""
    return np.log(
        np.column_stack([np.add.reduceat(forms.inks(), forms.firsts[:-1]), forms.sizes(forms.anchors).max(1)])
    )
