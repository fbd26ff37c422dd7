"""Set written pieces where the writer would put them, giving a new character's strokes."""

import math
from typing import NamedTuple

import numpy as np

from zihand.characters.forms import form_of
from zihand.characters.reference import Character
from zihand.engines.parts.library import Piece
from zihand.engines.parts.smoothing import smoothed
from zihand.engines.parts.warp import warped
from zihand.fitting.fit import Fit
from zihand.ink.curves import resample, smooth, spaced
from zihand.ink.glyph import PATH_SPACING
from zihand.numeric import Floats, Ints

FRAYED = 0.3  # the neatness from which a piece loses all ink but its strokes and the joins that flow between them
FLOWING = 0.06  # ems within which such a join leaves the end of one stroke and reaches the start of the next
UNLIKE = 2.0  # a written stroke that costs more than this is too unlike the one wanted


class Draft(NamedTuple):
    """A composed character. Lines are (x, y, radius) rows, with radii in units of the writer's pen.

    joins: as in `Fit`. piece_of: the index of the piece that each stroke is from.
    """

    character: Character
    expected: Floats
    strokes: list[Floats]
    joins: list[tuple[int, int, Floats]]
    pieces: list[Piece]
    piece_of: Ints


def compose(
    character: Character, expected: Floats, pieces: list[Piece], neatness: float, rng: np.random.Generator
) -> Draft:
    """The neater, the more each piece is smoothed and drawn to the expected shape, and the fewer joins it keeps."""
    strokes: dict[int, Floats] = {}
    joins: list[tuple[int, int, Floats]] = []
    piece_of = np.empty(len(expected), np.int64)
    for number, piece in enumerate(pieces):
        fit, printed, piece_of[piece.strokes] = piece.fit, character.anchors[piece.strokes], number
        targets = dict(zip(piece.written.tolist(), piece.strokes.tolist(), strict=True))
        if len(targets) == 1 and piece.cost > UNLIKE:
            tied, lines, sources = [], [_reference_stroke(character, piece, 0)], (printed, printed)
        else:
            tied = [join for join in fit.joins if {*join[:2]} <= targets.keys() and _is_kept(fit, join, neatness, rng)]
            lines = [smoothed(fit.strokes[stroke], fit.pen, neatness) for stroke in targets]
            lines += [line for _, _, line in tied]
            sources = fit.anchors[piece.written], form_of(fit.char).anchors[piece.written]
        placed = warped(lines, *sources, expected[piece.strokes], printed, fit.pen, neatness)
        strokes.update(zip(targets.values(), placed, strict=False))
        joins += [(targets[a], targets[b], line) for (a, b, _), line in zip(tied, placed[len(targets) :], strict=True)]
    return Draft(character, expected, [strokes[stroke] for stroke in range(len(strokes))], joins, pieces, piece_of)


def plain(character: Character, expected: Floats, pieces: list[Piece]) -> Draft:
    """The reference's own strokes, where the writer would put them and with the pieces' widths."""
    strokes = {}
    for piece in pieces:
        for at, stroke in enumerate(piece.strokes.tolist()):
            printed, line = character.anchors[[stroke]], _reference_stroke(character, piece, at)
            (strokes[stroke],) = warped([line], printed, printed, expected[[stroke]], printed, piece.fit.pen, 1.0)
    alone = [
        Piece(np.array([s]), one.fit, one.written[[at]], one.cost, -1)
        for one in pieces
        for at, s in enumerate(one.strokes)
    ]
    piece_of = np.argsort([piece.strokes[0] for piece in alone])
    return Draft(character, expected, [strokes[stroke] for stroke in range(len(strokes))], [], alone, piece_of)


def _is_kept(fit: Fit, join: tuple[int, int, Floats], neatness: float, rng: np.random.Generator) -> bool:
    if neatness < FRAYED:
        return True
    first, second, line = join
    if second != first + 1:
        return False
    misses = math.dist(line[0, :2], fit.strokes[first][-1, :2]), math.dist(line[-1, :2], fit.strokes[second][0, :2])
    return max(misses) < FLOWING and rng.random() >= neatness


def _reference_stroke(character: Character, piece: Piece, at: int) -> Floats:
    """The reference's own line, with the widths of the nearest written stroke."""
    line = smooth(spaced(character.medians[piece.strokes[at]], PATH_SPACING, 3), 2)
    written = smoothed(piece.fit.strokes[piece.written[at]], piece.fit.pen, 1.0)
    return np.column_stack([line, resample(written, len(line))[:, 2]])
