"""How large, how heavy and where in the em box each hanzi is set."""

from collections.abc import Sequence

import numpy as np

from zihand.characters.forms import FormBatch, forms_of
from zihand.engines.parts.layout import Layout
from zihand.engines.parts.tuning import USUAL_EXTENT
from zihand.fitting.fit import Fit
from zihand.ink.curves import box
from zihand.numeric import Floats

ORDINARY = "的我这说想国都时家要道样种新间得"  # common characters of middling density, in every layout
OWN_SIZE = 0.1  # how far a written character may depart from its expected size; more is likely the cropping


class Sizing:
    """A writer's sizes and pen weights, which both depend on how much ink a character has."""

    def __init__(self, fits: Sequence[Fit], layout: Layout) -> None:
        ordinary, forms = forms_of(ORDINARY), forms_of([fit.char for fit in fits])
        self._ordinary = _measures(ordinary).mean(0)
        measures = _measures(forms) - self._ordinary
        self._range = measures.min(0) - 0.2, measures.max(0) + 0.2
        growths = np.array([box(np.concatenate(fit.strokes))[1].sum() for fit in fits]) / _girths(forms)
        observed = np.log([(1 / fit.scale, fit.pen / growth) for fit, growth in zip(fits, growths, strict=True)])
        centred = measures - measures.mean(0)
        slopes = np.linalg.solve(centred.T @ centred + 0.1 * np.eye(2), centred.T @ observed)
        # Tightly cropped images make every character seem one size. Print's own proportions are then the better guide.
        slopes[:, 0] = np.clip(slopes[:, 0], (0, -0.3), (0.4, 0.3))
        self._slopes = slopes
        cells, self._pen = np.exp(np.median(observed - measures @ slopes, 0))
        sizes = ordinary.sizes(np.add(*layout.expect(ordinary)))
        self._zoom = USUAL_EXTENT / sizes.max(1).mean()
        self.cell = float(self._zoom / cells)  # ems to a side of the writer's cell
        growth = np.mean(sizes.sum(1) / _girths(ordinary))
        self.pen = float(self._pen * growth * self._zoom)  # the radius, in ems, in an ordinary character

    def expect(self, forms: FormBatch) -> tuple[Floats, Floats]:
        """For strokes that lie on their reference: the scale to the em box, and the pen's radius before that scale.

        The radius is for each em of the strokes' girth: their width and height together.
        """
        measures = np.clip(_measures(forms) - self._ordinary, *self._range)
        size, pen = np.exp((measures[:, :, None] * self._slopes).sum(1)).T
        return size * self._zoom, pen * self._pen / _girths(forms)

    def written(self, fit: Fit) -> float:
        """The scale from a written character's cell to the em box."""
        expected = self.expect(forms_of(fit.char))[0][0] * fit.scale
        return float(np.clip(self.cell, expected * (1 - OWN_SIZE), expected * (1 + OWN_SIZE)))


def _girths(forms: FormBatch) -> Floats:
    return forms.sizes(forms.anchors).sum(1)


def _measures(forms: FormBatch) -> Floats:
    """The logarithms of each character's length of ink and of its extent, in print."""
    return np.log(
        np.column_stack([np.add.reduceat(forms.inks(), forms.firsts[:-1]), forms.sizes(forms.anchors).max(1)])
    )
