"""What the parts engine takes from one sample."""

from dataclasses import dataclass

from zihand.ink.glyph import Glyph
from zihand.script.fit import Fit


@dataclass(frozen=True, eq=False)
class Lesson:
    """`glyph` is the sample as written, with its cell as the em box. `fit` needs reference strokes."""

    glyph: Glyph
    fit: Fit | None
    margin: float = 0.0  # by which our MQDF prefers another character to the fit
