"""The characters that are to be composed, with all that is worked out from print alone."""

from typing import NamedTuple

import numpy as np

from zihand.characters.contacts import printed_meetings
from zihand.characters.forms import FormBatch
from zihand.numeric import Floats, Ints, compiled, rows_of

DEEPEST = 16  # parts within parts that count toward the order


class Targets(NamedTuple):
    """`firsts` is where each character's strokes start. All else but `points` has a row for each stroke.

    anchors, tails, gaps: in print. medians: where each starts and stops in `points`.
    order, runs: as `part_order` gives them.
    """

    firsts: Ints
    points: Floats
    anchors: Floats
    medians: Ints
    tails: Floats
    gaps: Floats
    order: Ints
    runs: Ints

    @classmethod
    def of(cls, forms: FormBatch) -> Targets:
        medians = np.column_stack([forms.medians[:-1], forms.medians[1:]])
        met = printed_meetings(forms.points, forms.medians, forms.firsts)
        return cls(forms.firsts, forms.points, forms.anchors, medians, *met, *part_order(forms))

    def picked(self, chars: Ints) -> tuple[Targets, Ints]:
        """Some of the characters, and their strokes' rows."""
        rows, firsts = rows_of(self.firsts, chars)
        return Targets._make([firsts, self.points, *(array[rows] for array in self[2:])]), rows


def part_order(forms: FormBatch) -> tuple[Ints, Ints]:
    """Each character's strokes, in an order in which every part is a run.

    Then for each place in that order, a bit for each later place at which a run can stop, and straddle no part's edge.
    """
    order, runs = np.empty((2, forms.firsts[-1]), np.int64)
    _order_all(forms.firsts, forms.masks, forms.parts, order, runs)
    return order, runs


@compiled
def _order_all(firsts: Ints, masks: Ints, parts: Ints, order: Ints, runs: Ints) -> None:
    keys = np.empty((64, DEEPEST), np.int64)  # of each stroke: the first strokes of the parts that hold it, and itself
    for char in range(len(firsts) - 1):
        first, count = firsts[char], firsts[char + 1] - firsts[char]
        for stroke in range(count):
            depth = 0
            for part in range(parts[char], parts[char + 1]):
                if masks[part] >> stroke & 1 and depth < DEEPEST - 1:
                    keys[stroke, depth], depth = masks[part] & -masks[part], depth + 1
            for level in range(depth, DEEPEST):
                keys[stroke, level] = 1 << stroke if level == depth else 0
            place = stroke
            while place:
                other, level = order[first + place - 1], 0
                while level < DEEPEST - 1 and keys[other, level] == keys[stroke, level]:
                    level += 1
                if keys[other, level] <= keys[stroke, level]:
                    break
                order[first + place], place = other, place - 1
            order[first + place], runs[first + stroke] = stroke, (2 << count) - (2 << stroke)
        for part in range(parts[char] + 1, parts[char + 1]):
            start, size = count, 0
            for place in range(count):
                if masks[part] >> order[first + place] & 1:
                    start, size = min(start, place), size + 1
            for place in range(start + size):
                if place < start:
                    runs[first + place] &= ~((1 << start + size) - (2 << start))
                elif place > start:
                    runs[first + place] &= (2 << start + size) - 1
