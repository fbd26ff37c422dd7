"""A sample is one character as a person wrote it. Readers make samples and engines learn from them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from zihand.errors import InputError
from zihand.ink.curves import box
from zihand.ink.traces import Trace
from zihand.messages import Message
from zihand.numeric import Bitmap, Floats

MOST_POINTS = 20_000
BASELINE = 0.75  # how far down its cell a letter sits
CELL = 1.4  # the side of a cell that no file records, in character sizes


class Frame(NamedTuple):
    """The square cell that a character was written in, in the units of its image or trace."""

    x: float
    y: float
    side: float

    @classmethod
    def around(cls, x: float, y: float, side: float) -> Frame:
        """The cell centred on (x, y)."""
        return cls(x - side / 2, y - side / 2, side)


@dataclass(frozen=True, eq=False)
class Features:
    """What a database that holds no ink has in its place. It serves only to train and test a recognizer."""

    values: Floats


@dataclass(frozen=True, eq=False, slots=True)
class Sample:
    """One handwritten character, as an image or as a pen trace. y grows downward.

    label: the character, or None if it is not known.
    ink: a grey image, dark on light or light on dark; or the trace, an array of (x, y) rows for each stroke.
    frame: the cell. All of one writer's cells stand for the same size on paper.
    source: where the sample came from, for messages.
    writer: who wrote it, by any name that tells writers apart.
    document: whether it was written in running text, and not alone.
    pressures: for a trace that has them, how hard the pen was pressed at each point, from 0 to 1.
    """

    label: str | None
    ink: Bitmap | Trace | Features
    frame: Frame
    source: str = ""
    writer: str = ""
    document: bool = False
    pressures: tuple[Floats, ...] | None = None

    @classmethod
    def from_image(cls, label: str | None, image: Bitmap, source: str = "", writer: str = "") -> Sample:
        """A sample whose cell is its whole image."""
        if image.ndim != 2 or image.dtype != np.uint8 or not image.size:
            raise InputError(Message("image-not-grey"))
        height, width = image.shape
        return cls(label, image, Frame.around(width / 2, height / 2, max(width, height)), source, writer)

    @classmethod
    def from_strokes(
        cls,
        label: str | None,
        strokes: Iterable[ArrayLike],
        source: str = "",
        writer: str = "",
        *,
        pressure: bool = False,
    ) -> Sample:
        """A sample from strokes of (x, y) points, in a cell that it fills as usual.

        With `pressure`, points are (x, y, pressure); any further columns are dropped.
        """
        try:
            arrays = [np.asarray(stroke, float) for stroke in strokes]
            trace = tuple(np.ascontiguousarray(array[:, [0, 1]]) for array in arrays if array.size)
            pressures = (
                tuple(np.nan_to_num(array[:, 2]).clip(0, 1) for array in arrays if array.size) if pressure else None
            )
        except (TypeError, ValueError, IndexError, OverflowError) as error:
            raise InputError(Message("strokes-not-points")) from error
        if not all(stroke.ndim == 2 and (np.abs(stroke) < 1e15).all() for stroke in trace):
            raise InputError(Message("strokes-not-finite"))
        if sum(map(len, trace)) > MOST_POINTS:
            raise InputError(Message("too-many-points", most=MOST_POINTS))
        (x, y), size = box(np.concatenate(trace or [np.zeros((1, 2))]))
        return cls(label, trace, Frame.around(x, y, CELL * float(size.max()) or 1), source, writer, pressures=pressures)
