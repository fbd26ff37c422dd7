"""How a writer spaces running text. Only statistics over a whole page are kept, and they do not spell out its order."""

import math
from typing import Any, NamedTuple


class Spread(NamedTuple):
    samples: int
    mean: float
    deviation: float


class Spacing(NamedTuple):
    """Of one page. Lengths are in the usual size of its hanzi, and are between the edges of their ink."""

    in_columns: bool
    width: Spread  # of a hanzi
    height: Spread
    gap: Spread  # from one hanzi to the next; below 0 where they overlap
    before_mark: Spread  # from a hanzi to a punctuation mark
    after_mark: Spread
    offset: Spread  # of a hanzi's middle from its line's: downward, or leftward in a column
    step: Spread  # from one hanzi's offset to the next one's, which is small where a line drifts smoothly
    slope: Spread  # of a line, in radians clockwise
    leading: Spread  # from the middle of one line to that of the next

    def as_json(self) -> dict[str, Any]:
        return self._asdict()

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Spacing:
        """Raises `LookupError`, `TypeError` or `ValueError` if they are damaged."""
        spreads = [Spread(int(fields[name][0]), *map(float, fields[name][1:])) for name in cls._fields[1:]]
        if not all(math.isfinite(number) for spread in spreads for number in spread):
            raise ValueError
        return cls(bool(fields["in_columns"]), *spreads)
