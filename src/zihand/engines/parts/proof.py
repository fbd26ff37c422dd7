"""How a hanzi was composed, and what proofreading found in it."""

from enum import StrEnum
from typing import NamedTuple

from zihand.messages import Message


class Method(StrEnum):
    """How a hanzi was composed, from most to least the writer's own. Values are the codes of messages."""

    WRITTEN_PARTS = "method-written-parts"
    OTHER_PARTS = "method-other-parts"
    TIDIED = "method-tidied"
    PLAIN = "method-plain"


class PartOrigin(NamedTuple):
    """Some strokes of a composed hanzi, the part that they make if it has a name, and the sample they came from."""

    part: str
    strokes: int
    sample: str


class Proof(NamedTuple):
    """What proofreading found. `doubt` only ranks glyphs; `faults` are those that no way of composing got rid of."""

    method: Method
    doubt: float
    faults: tuple[Message, ...]
    origins: tuple[PartOrigin, ...]
