"""Any character's plain shape, for showing a writer which one is meant."""

from zihand.numeric import Floats
from zihand.script.reference import reference
from zihand.script.symbols import symbols


def plain_strokes(char: str) -> tuple[Floats, ...]:
    """The centre lines in ems, y down; none if the character is not known."""
    if char in reference():
        return reference()[char].medians
    return symbols()[char].strokes if char in symbols() else ()
