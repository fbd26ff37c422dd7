"""Set written pieces where the writer would put them, giving a new character's strokes."""

import math
from typing import NamedTuple

import numpy as np

from zihand.engines.parts.library import Piece, moments
from zihand.ink.curves import resample, smooth, spaced
from zihand.numeric import Floats, Ints, compiled_brief, runs_of, starts_of
from zihand.script.fit import PATH_SPACING
from zihand.script.forms import form_of
from zihand.script.reference import ANCHORS, Character

REACH = 0.11  # ems over which the pull to the expected shape is smoothed, so that strokes which touch stay touching
EVENING = 0.8  # how far a heavy or a light piece is brought to the weight of the rest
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
    character: Character, expected: Floats, pieces: list[Piece], pull: float, joining: float, rng: np.random.Generator
) -> Draft:
    """`pull` draws each piece from its written shape to the expected one. `joining` is the share of its joins kept."""
    strokes: dict[int, Floats] = {}
    joins: list[tuple[int, int, Floats]] = []
    piece_of = np.empty(len(expected), np.int64)
    for number, piece in enumerate(pieces):
        fit, printed, piece_of[piece.strokes] = piece.fit, character.anchors[piece.strokes], number
        targets = dict(zip(piece.written.tolist(), piece.strokes.tolist(), strict=True))
        if len(targets) == 1 and piece.cost > UNLIKE:
            tied, lines, sources = [], [_reference_stroke(character, piece, 0)], (printed, printed)
        else:
            tied = [
                (a, b, join) for a, b, join in fit.joins if a in targets and b in targets and rng.random() < joining
            ]
            lines = [*(fit.strokes[stroke] for stroke in targets), *(join for _, _, join in tied)]
            sources = fit.anchors[piece.written], form_of(fit.char).anchors[piece.written]
        points = _placed(np.concatenate(lines), *sources, expected[piece.strokes], printed, fit.pen, pull)
        placed = runs_of(points, starts_of([len(line) for line in lines]))
        strokes.update(zip(targets.values(), placed, strict=False))
        joins += [(targets[a], targets[b], line) for (a, b, _), line in zip(tied, placed[len(targets) :], strict=True)]
    return Draft(character, expected, [strokes[stroke] for stroke in range(len(strokes))], joins, pieces, piece_of)


def plain(character: Character, expected: Floats, pieces: list[Piece]) -> Draft:
    """The reference's own strokes, where the writer would put them and with the pieces' widths."""
    strokes = {}
    for piece in pieces:
        for at, stroke in enumerate(piece.strokes.tolist()):
            printed, line = character.anchors[[stroke]], _reference_stroke(character, piece, at)
            strokes[stroke] = _placed(line, printed, printed, expected[[stroke]], printed, piece.fit.pen, 1.0)
    alone = [
        Piece(np.array([s]), one.fit, one.written[[at]], one.cost, -1)
        for one in pieces
        for at, s in enumerate(one.strokes)
    ]
    piece_of = np.argsort([piece.strokes[0] for piece in alone])
    return Draft(character, expected, [strokes[stroke] for stroke in range(len(strokes))], [], alone, piece_of)


def _reference_stroke(character: Character, piece: Piece, at: int) -> Floats:
    """The reference's own line, with the widths of the nearest written stroke."""
    line = smooth(spaced(character.medians[piece.strokes[at]], PATH_SPACING, 3), 2)
    return np.column_stack([line, resample(piece.fit.strokes[piece.written[at]], len(line))[:, 2]])


@compiled_brief
def _placed(
    points: Floats, written: Floats, was: Floats, expected: Floats, printed: Floats, pen: float, pull: float
) -> Floats:
    """Stretch a piece's points into the expected place, then bend them.

    `written` and `was` are the piece's anchors in the sample and in the sample's reference; `expected` and `printed`
    are the same for the new character. The bend blends two moves: all the way to the expected shape, and by just as
    much as the two references differ, which leaves the writer's own departure from print whole.
    """
    x, y, across, down = moments(written)
    to_x, to_y, to_across, to_down = moments(expected)
    was_x, was_y, was_across, was_down = moments(was)
    is_x, is_y, is_across, is_down = moments(printed)
    knots = np.empty((len(written) * ANCHORS, 4))  # where each anchor lands, and its further move
    for i in range(len(knots)):
        s, k = i // ANCHORS, i % ANCHORS
        knots[i, 0] = to_x + (written[s, k, 0] - x) * to_across / across
        knots[i, 1] = to_y + (written[s, k, 1] - y) * to_down / down
        change_x = ((printed[s, k, 0] - is_x) / is_across - (was[s, k, 0] - was_x) / was_across) * to_across
        change_y = ((printed[s, k, 1] - is_y) / is_down - (was[s, k, 1] - was_y) / was_down) * to_down
        knots[i, 2] = pull * (expected[s, k, 0] - knots[i, 0]) + (1 - pull) * change_x
        knots[i, 3] = pull * (expected[s, k, 1] - knots[i, 1]) + (1 - pull) * change_y
    out, own = np.empty_like(points), 0.0
    for p in range(len(points)):
        own += points[p, 2] / len(points)
    unit = pen ** (1 - EVENING) * own**EVENING
    for p in range(len(points)):
        px, py = to_x + (points[p, 0] - x) * to_across / across, to_y + (points[p, 1] - y) * to_down / down
        total, dx, dy = 1e-3, 0.0, 0.0
        for i in range(len(knots)):
            weight = math.exp(-((px - knots[i, 0]) ** 2 + (py - knots[i, 1]) ** 2) / (2 * REACH**2))
            total, dx, dy = total + weight, dx + weight * knots[i, 2], dy + weight * knots[i, 3]
        out[p, 0], out[p, 1], out[p, 2] = px + dx / total, py + dy / total, points[p, 2] / unit
    return out
