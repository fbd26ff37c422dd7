"""From a flat sheet to a sample for each cell that was written in."""

from collections.abc import Iterator

import cv2
import numpy as np

from zihand.capture.cutting import cut_out
from zihand.capture.sheet import layout
from zihand.capture.sheet.flatten import MARGIN, RESOLUTION
from zihand.capture.sheet.layout import Box
from zihand.characters.charsets import is_hanzi
from zihand.characters.shapes import plain_strokes
from zihand.ink.sample import Frame, Sample
from zihand.numeric import Floats, Ints, Mask

SHARPEN = (0.08, 0.12), (2.0, 1.0)  # by the blur, how much of what it took is put back; more brings noise
FAINTEST = 0.11  # the darkness of the lightest pencil; paper's grain and print from its back stay below
ABOVE_NOISE = 4.5  # deviations of a dim photo's noise that ink stands above
FAINTER = 0.3  # a cell with less than this share of the page's usual darkness holds only a smudge
MARK = 1.8  # how much darker than all these a mark must be, since any speck would pass for a full stop
EDGE, CORE = 0.28, 0.65  # shares of a cell's darkness: down to which a stroke is followed, and that it must reach
APART, CRUMB = 2.0, 0.04  # ink this many millimetres from the rest, and under this share of it, is dirt
SHARED = 0.25  # a blot that has more than this share in each of two cells is two characters that touch
REACH = 6.0  # millimetres that a stroke may run on beyond its cell
NEAR = 1.0  # millimetres beyond its cell within which a separate stroke must come
SLACK = 0.35  # millimetres by which print may miss its place


def cells_of(darkness: Floats, chars: dict[int, str], blur: float, source: str) -> Iterator[tuple[int, Sample]]:
    """`chars` are the labels by cell, and `blur` the photo's, in millimetres."""
    darkness = _without_print(darkness, chars, blur)
    darkness += float(np.interp(blur, *SHARPEN)) * (darkness - cv2.GaussianBlur(darkness, (0, 0), blur * RESOLUTION))
    levels = _written(darkness, chars)
    usual = float(np.median(list(levels.values()) or [1]))

    # Each cell is measured against its own ink, as a page may have several pens, and a photo a glare.
    scale, owners = np.full_like(darkness, usual), np.full(darkness.shape, layout.ROWS * layout.COLUMNS, np.uint8)
    for index in chars:
        x, y, side, _ = layout.cell(index)
        tile = _window(Box(*((x, y) - (layout.PITCH - side) / 2), *layout.PITCH), 0)
        owners[tile], scale[tile] = index, levels.get(index, usual)
    darkness /= scale
    count, blots = cv2.connectedComponents((darkness > EDGE).view(np.uint8))
    inked = blots > 0
    shares = np.zeros((count, owners.max() + 1))
    np.add.at(shares, (blots[inked], owners[inked]), 1)
    shares[:, -1] = 0  # the margins own nothing
    shares /= np.maximum(shares.sum(1, keepdims=True), 1)

    for index in levels:
        box = layout.cell(index)
        window, near = _window(box, REACH), _window(box, NEAR)
        strong = np.unique(blots[near][darkness[near] > CORE])
        if (own := _own_ink(blots[window], owners[window] == index, shares, index, strong)).any():
            image, x, y = cut_out(darkness[window], _without_dirt(own))
            if max(image.shape) > 0.3 * box.width * RESOLUTION or not is_hanzi(chars[index]):  # not just a speck
                row, column = divmod(index, layout.COLUMNS)
                frame = Frame(REACH * RESOLUTION - x, REACH * RESOLUTION - y, box.width * RESOLUTION)
                yield index, Sample(chars[index], image, frame, f"{source}, row {row + 1}, cell {column + 1}")


def _written(darkness: Floats, chars: dict[int, str]) -> dict[int, float]:
    """The darkness of the ink in each cell that has any."""
    levels, strictness = {}, {index: 1 if is_hanzi(char) else MARK for index, char in chars.items()}
    for index in chars:
        inside = darkness[_window(layout.cell(index), 0)]
        if (level := _level(inside)) > strictness[index] * max(FAINTEST, ABOVE_NOISE * _noise(inside)):
            levels[index] = level
    usual = np.median(list(levels.values()) or [1])
    return {index: level for index, level in levels.items() if level > strictness[index] * FAINTER * usual}


def _own_ink(blots: Ints, in_tile: Mask, shares: Floats, index: int, strong: Ints) -> Mask:
    """Blots that lie mostly in the cell are its own wherever they run. Those of two cells are cut between them."""
    mine = strong[shares[strong, index] > SHARED]
    shared = (shares[mine] > SHARED).sum(1) > 1
    return np.isin(blots, mine[~shared]) | (np.isin(blots, mine[shared]) & in_tile)


def _without_dirt(own: Mask) -> Mask:
    _, clusters = cv2.connectedComponents(
        cv2.dilate(own.view(np.uint8), np.ones((round(APART * RESOLUTION),) * 2, np.uint8))
    )
    inks = np.bincount(clusters[own], minlength=clusters.max() + 1)
    return own & (inks >= CRUMB * inks.max())[clusters]


def _level(darkness: Floats) -> float:
    """The darkness along the middle of a cell's strokes."""
    soft = cv2.blur(darkness, (3, 3))
    return float(np.percentile(darkness[soft >= soft.max() - abs(soft.max()) / 2], 70))


def _noise(darkness: Floats) -> float:
    """The deviation of the paper, from its lighter half, where there is no ink."""
    low, middle = np.percentile(darkness[::2, ::2], (6, 45))
    return float(middle - low) / 1.4


def _without_print(darkness: Floats, chars: dict[int, str], blur: float) -> Floats:
    """Prompts and dots are blanked. Along a guide, only what runs on in some direction for longer than a dot stays."""
    length = round((2 * layout.GUIDE_DOT + 2 * blur + 0.25) * RESOLUTION) | 1
    diagonal = np.eye(round(length * 0.75) | 1, dtype=np.uint8)
    lines = [np.ones((1, length), np.uint8), np.ones((length, 1), np.uint8), diagonal, diagonal[::-1].copy()]
    opened = darkness.copy()
    for index, char in chars.items():
        window = _window(layout.cell(index), 2)
        opened[window] = np.max([cv2.morphologyEx(darkness[window], cv2.MORPH_OPEN, line) for line in lines], 0)
        bands = [_window(guide, SLACK + 1.5 * blur) for guide in layout.guides(index, char)]
        # Blur melts the dots into a faint line. The top and bottom guides, which few strokes touch, show how faint.
        faint = np.percentile([opened[band].max(0) for band in (bands[0], bands[-3])], 70)
        for band in bands:
            darkness[band] = opened[band] - faint * np.clip(2 - opened[band] / (2 * faint + 1e-3), 0, 1)
        prompt = layout.prompt(index)
        darkness[_window(prompt if plain_strokes(char) else prompt._replace(width=layout.CELL), blur + 0.2)] = 0
    for x, y in (layout.DOTS.reshape(-1, 2) + MARGIN) * RESOLUTION:
        cv2.circle(darkness, (round(x), round(y)), round((layout.DOT + SLACK + 1.5 * blur) * RESOLUTION), 0, cv2.FILLED)
    darkness[: round((layout.GRID_TOP - 3 + MARGIN) * RESOLUTION)] = 0
    return darkness


def _window(box: Box, around: float) -> tuple[slice, slice]:
    left, top = (round((edge - around + MARGIN) * RESOLUTION) for edge in (box.x, box.y))
    width, height = (round((side + 2 * around) * RESOLUTION) for side in (box.width, box.height))
    return slice(top, top + height), slice(left, left + width)
