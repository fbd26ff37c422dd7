"""An exemplar is a sample that has been analysed: all that the parts engine takes from it."""

from dataclasses import dataclass

from zihand.fitting.fit import Fit
from zihand.ink.glyph import Glyph


@dataclass(frozen=True, eq=False)
class Exemplar:
    """`glyph` is the sample as written, with its cell as the em box. `fit` needs reference strokes."""

    glyph: Glyph
    fit: Fit | None
    margin: float = 0.0  # by which our MQDF prefers another character to the fit
