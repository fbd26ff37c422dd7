"""Adjust composed strokes, so that they slope as they should, and stop at and run through the right ones."""

import numpy as np

from zihand.characters.contacts import STOPS, meetings, printed_meetings, tail_limits
from zihand.characters.forms import form_of
from zihand.engines.parts.draft import Draft
from zihand.engines.parts.tuning import SIMPLE_STROKES
from zihand.ink.curves import length, resample
from zihand.ink.glyph import PATH_SPACING
from zihand.numeric import Floats

FALL = 0.55  # the least slope of a flat leftward stroke in such a character


def mended(draft: Draft) -> Draft:
    """Within one written piece of a dense character, a loose contact is the writer's habit, and is left alone."""
    simple = len(draft.strokes) <= SIMPLE_STROKES
    strokes = list(map(_sloped, draft.strokes, draft.character.anchors, strict=True) if simple else draft.strokes)
    met, moved = meetings(strokes), {stroke for stroke, line in enumerate(strokes) if line is not draft.strokes[stroke]}
    for (stroke, other, end), (least, most) in tail_limits(draft.character, simple).items():
        tail = met.tails[stroke, other, end]
        wanted = min(max(tail, least), most)
        if abs(wanted - tail) > PATH_SPACING / 2 and (
            simple or not _is_habit(draft, stroke, other, end, most < np.inf)
        ):
            line = strokes[stroke][:: 1 if end else -1]
            if tail - wanted < 0.4 * length(line):  # any more would make it another stroke
                strokes[stroke] = np.ascontiguousarray(_lengthened(line, wanted - tail)[:: 1 if end else -1])
                moved.add(stroke)
                met.tails[stroke, :, end] += wanted - tail
    joins = [
        (first, second, line)
        for first, second, line in draft.joins
        if not _is_adrift(line, first, second, moved, strokes)
    ]
    return draft._replace(strokes=strokes, joins=joins)


def _sloped(line: Floats, printed: Floats) -> Floats:
    """A flat leftward stroke is made to fall plainly, as that alone tells 夭 from 天, or 千 from 干."""
    (printed_x, printed_y), (across, down) = printed[-1] - printed[0], line[-1, :2] - line[0, :2]
    if not (0 < printed_y < -FALL * printed_x and down < -FALL * across and across < 0):
        return line
    sheared = line.copy()
    sheared[:, 1] -= (FALL + down / across) * (line[:, 0] - line[:, 0].mean())
    return sheared


def _is_habit(draft: Draft, stroke: int, other: int, end: int, stops: bool) -> bool:
    """Whether both strokes are of one written piece, in which they were meant to meet just so."""
    piece = draft.pieces[draft.piece_of[stroke]]
    if draft.piece_of[stroke] != draft.piece_of[other]:
        return False
    written = dict(zip(piece.strokes.tolist(), piece.written.tolist(), strict=True))
    meant = printed_meetings(form_of(piece.fit.char)).tails[written[stroke], written[other], end]
    return bool((meant < STOPS) == stops)


def _lengthened(line: Floats, by: float) -> Floats:
    """The line with its last end moved on, or back. The widths stretch with it, so that a taper stays a taper."""
    fine = resample(np.ascontiguousarray(line), 4 * len(line))
    if by < 0:
        track = fine[: max(3, round(len(fine) * (1 + by / length(fine))))]
    else:
        heading = line[-1] - line[max(-5, -len(line))]
        track = np.vstack([fine, fine[-1] + heading * by / (np.hypot(*heading[:2]) + 1e-9)])
    out = resample(track, max(3, round(length(track) / PATH_SPACING) + 1))
    out[:, 2] = resample(fine, len(out))[:, 2]
    return out


def _is_adrift(join: Floats, first: int, second: int, moved: set[int], strokes: list[Floats]) -> bool:
    """Whether a join hung on an end that has been trimmed away."""
    return any(
        np.linalg.norm(strokes[stroke][:, None, :2] - join[[0, -1], :2], axis=2).min() > 1.5 * PATH_SPACING
        for stroke in moved & {first, second}
    )
