"""What became of the ink on a free page. It shows the page's text, so it is reported, and never kept in a hand."""

from typing import Literal, NamedTuple

from zihand.numeric import Bitmap, Mask

Outcome = Literal["taken", "aside", "missed", "printed"]


class Located(NamedTuple):
    """One character's ink, in a window of the page whose top left pixel is given. `char` is empty if unread."""

    char: str
    outcome: Outcome
    left: int
    top: int
    mask: Mask


class PageRecord(NamedTuple):
    """`picture` is the page, upright, grey and evenly lit."""

    source: str
    picture: Bitmap
    lines: int
    found: tuple[Located, ...]

    def tally(self, outcome: Outcome) -> int:
        return sum(one.outcome == outcome for one in self.found)
