"""Any character's plain shape, for showing a writer which one is meant."""

from zihand.characters.forms import form_of, has_form
from zihand.characters.symbols import symbols
from zihand.numeric import Floats


def plain_strokes(char: str) -> tuple[Floats, ...]:
    """The centre lines in ems, y down; none if the character is not known."""
    if has_form(char):
        return form_of(char).medians
    return symbols()[char].strokes if char in symbols() else ()
