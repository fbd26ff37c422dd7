"""A sample is one character as a person wrote it. Readers make samples and engines learn from them."""

from dataclasses import dataclass
from typing import NamedTuple

from zihand.numeric import Bitmap, Floats


class Frame(NamedTuple):
    """The square cell that a character was written in, in the units of its image or trace."""

    x: float
    y: float
    side: float

    @classmethod
    def around(cls, x: float, y: float, side: float) -> "Frame":
        """The cell centred on (x, y)."""
        return cls(x - side / 2, y - side / 2, side)


@dataclass(frozen=True, eq=False)
class Sample:
    """One handwritten character, as an image or as a pen trace. y grows downward.

    label: the character, or None if it is not known.
    ink: a grey image, dark on light or light on dark; or the trace, an array of (x, y) rows for each stroke.
    frame: the cell. All of one writer's cells stand for the same size on paper.
    source: where the sample came from, for messages.
    """

    label: str | None
    ink: Bitmap | tuple[Floats, ...]
    frame: Frame
    source: str = ""

    @classmethod
    def from_image(cls, label: str | None, image: Bitmap, source: str = "") -> "Sample":
        """A sample whose cell is its whole image."""
        height, width = image.shape
        return cls(label, image, Frame.around(width / 2, height / 2, max(width, height)), source)
