"""Read a photo of a sheet, or say how to take a better one."""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np
from scipy.ndimage import map_coordinates

from zihand.capture.sheet import code, layout
from zihand.capture.sheet.cells import cells_of
from zihand.capture.sheet.close_up import shows_cells
from zihand.capture.sheet.flatten import MARGIN, RESOLUTION, Flat, find_tags, flatten
from zihand.errors import InputError
from zihand.ink.sample import Sample
from zihand.messages import Message
from zihand.numeric import Bitmap, Floats

SMALLEST = 200  # pixels on the longer side of anything that could be known for a sheet, or a part of one
MOST_BLUR = 0.42  # millimetres of deviation; beyond it, neighbouring strokes run together
MUCH_BLUR = 0.21  # and beyond this they come out ragged and too heavy
BLURS = np.arange(0.05, 0.7, 0.025)


class Sheet(NamedTuple):
    chars: str  # what its cells ask for
    samples: dict[int, Sample]  # by cell
    hidden: str  # the characters whose cells are covered, or outside the photo
    blurred: bool


def read_sheets(photo: Bitmap, source: str) -> Iterator[Sheet]:
    """The sheets in a grey photo, if it shows any. Raises `InputError`, with advice, if they cannot be read."""
    if max(photo.shape) < SMALLEST:
        return
    # A phone's front camera mirrors, and a scanner can be set to invert.
    for shown in (photo, cv2.flip(photo, 1), *[cv2.bitwise_not(photo)] * int(photo[::16, ::16].mean() < 100)):
        for nth, tags in enumerate(found := list(find_tags(shown))):
            if nth == 0 or len(tags) > 2:  # one or two more are of a page that lies under this one
                yield _read(shown, tags, source)
        if found:
            return
    if shows_cells(photo):
        raise InputError(Message("sheet-partial"))


def _read(photo: Bitmap, tags: dict[int, Floats], source: str) -> Sheet:
    flat = flatten(photo, tags)
    chars = _characters(flat.darkness)
    if chars is None:
        raise InputError(Message("sheet-code-unread" if len(tags) > 2 else "sheet-corners-hidden"))
    blur = _blur(flat.darkness, chars)
    if blur > MOST_BLUR:
        raise InputError(Message("sheet-blurred"))
    shown = {index: char for index, char in enumerate(chars) if _shows(index, flat, photo)}
    hidden = "".join(char for index, char in enumerate(chars) if index not in shown)
    return Sheet(chars, dict(cells_of(flat.darkness, shown, blur, source)), hidden, blur > MUCH_BLUR)


def _characters(darkness: Floats) -> str | None:
    """Read the code. Each stretch of it is looked at where its modules come out most plainly black or white."""
    centres = (np.indices((code.ROWS, code.COLUMNS)) + 0.5) * layout.MODULE + layout.CODE_CORNER[::-1, None, None]
    nudges = (np.indices((7, 7)).reshape(2, -1, 1, 1) - 3) * layout.MODULE / 8
    places = (centres[:, None] + nudges + MARGIN) * RESOLUTION - 0.5
    soft = cv2.blur(darkness[: int(places[0].max()) + 8], (5, 5))
    stretches = []
    for values in np.split(map_coordinates(soft, places, order=1), 8, axis=2):
        values = values - (values.mean((1, 2), keepdims=True) + np.percentile(values, (10, 90)).mean()) / 2
        stretches.append(values[np.abs(values).mean((1, 2)).argmax()] > 0)
    return code.decode(np.hstack(stretches))


def _blur(darkness: Floats, chars: str) -> float:
    """The Gaussian deviation, in millimetres, that makes the printed code look most as it does in the photo."""
    side = round(layout.MODULE * RESOLUTION)
    printed = np.kron(code.encode(chars), np.ones((side, side), np.float32))
    x, y = np.rint((layout.CODE_CORNER + MARGIN) * RESOLUTION).astype(int)
    seen, best = darkness[y : y + printed.shape[0], x : x + printed.shape[1]], []
    for left in np.linspace(0, printed.shape[1] - 16 * side, 3).astype(int):
        pieces = [image[:, left : left + 16 * side] for image in (seen, printed)]
        blurred = (cv2.GaussianBlur(pieces[1], (0, 0), blur * RESOLUTION)[side:-side, side:-side] for blur in BLURS)
        best.append(
            BLURS[np.argmax([cv2.matchTemplate(pieces[0], one, cv2.TM_CCOEFF_NORMED).max() for one in blurred])]
        )
    return float(np.median(best))


def _shows(index: int, flat: Flat, photo: Bitmap) -> bool:
    row, column = divmod(index, layout.COLUMNS)
    x, y, side, _ = layout.cell(index)
    corners = flat.to_photo(np.array([(x, y), (x + side, y), (x, y + side), (x + side, y + side)]))
    inside = (corners >= 0).all() and (corners < photo.shape[::-1]).all()
    return bool(inside and flat.dots[row + 1 : row + 3, column : column + 2].sum() >= 2)
