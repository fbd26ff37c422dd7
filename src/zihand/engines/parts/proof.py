"""How a hanzi was composed, and what proofreading found in it."""

from enum import StrEnum
from typing import NamedTuple


class Method(StrEnum):
    """How a hanzi was composed, from most to least the writer's own."""

    WRITTEN_PARTS = "written parts"
    OTHER_PARTS = "other written parts"
    TIDIED = "tidied parts"
    PLAIN = "plain strokes"


class PartOrigin(NamedTuple):
    """Some strokes of a composed hanzi, the part that they make if it has a name, and the sample they came from."""

    part: str
    strokes: int
    sample: str


class Proof(NamedTuple):
    """What proofreading found. `doubt` only ranks glyphs; `faults` are those that no way of composing got rid of."""

    method: Method
    doubt: float
    faults: tuple[str, ...]
    origins: tuple[PartOrigin, ...]
