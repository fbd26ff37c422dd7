"""Which characters to ask a writer for.

A part in one place and size, such as a narrow 木 on the left, is a *form*. A form matters as much as it is read.
A sample supplies the forms that are like its own parts, the better the larger it has them and the simpler it is.
Each next character is the one that supplies most of what is still wanting, so any prefix of the list is a good list.
"""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, eye_array
from scipy.spatial import KDTree

from zihand.characters.charsets import Charset, characters
from zihand.characters.reference import reference
from zihand.numeric import Floats, Ints

READING = 0.4  # the power of frequency in a character's weight: 0 treats all alike, 1 serves only running text
RARE = 2e-6  # the frequency granted to every character, since each will be somebody's name
FORM_STEP = 0.12  # ems; boxes that agree within this are one form
RESHAPING = 3.0  # how fast a part loses worth as it is stretched or moved
SMALL = 0.25  # ems; a part of this size is half as clearly written as a large one
DENSE = 13  # strokes; a character of this many is half as much use, being slow to write and hard to take apart
FAMILIAR = 1e-5  # a character this rare is half as much use, since people copy it and do not write it
OWN = 400.0  # the worth, for each unit of frequency, of having the very character and not a composed one
SURE = 0.85  # the chance that a well-placed part is usable; what is left makes common parts worth asking for again


class Forms(NamedTuple):
    """The script as forms. Characters are numbered as in the reference."""

    held: csr_array  # characters × forms: how clearly a sample of the character would show the form
    alike: csr_array  # forms × forms: how well one can stand in for the other
    weights: Floats  # how much each form is read
    frequencies: Floats  # how much each character is read


def choose(count: int, written: Iterable[str] = (), traditional: bool = False) -> str:
    """The `count` common characters that add most to those already written, best first."""
    chars, (held, alike, weights, frequencies) = list(reference()), _forms(traditional)
    remaining = np.isin(chars, list(characters(Charset.BIG5 if traditional else Charset.GB2312_1)))
    wanting = weights.copy()

    def take(row: int) -> None:
        remaining[row] = False
        for form, clearness in zip(*_row(held, row), strict=True):
            others, likeness = _row(alike, form)
            wanting[others] *= 1 - clearness * likeness

    for row in np.flatnonzero(np.isin(chars, list(written))).tolist():
        take(row)
    chosen = []
    for _ in range(min(count, int(remaining.sum()))):
        best = int(np.argmax(np.where(remaining, held @ (alike @ wanting) + OWN * frequencies, -1)))
        take(best)
        chosen.append(chars[best])
    return "".join(chosen)


def _row(matrix: csr_array, row: int) -> tuple[Ints, Floats]:
    span = slice(matrix.indptr[row], matrix.indptr[row + 1])
    return matrix.indices[span], matrix.data[span]


@cache
def _forms(traditional: bool) -> Forms:
    chars, parts = list(reference()), reference().part_table()
    frequencies = np.array([reference().frequency(char) for char in chars]) + RARE
    reading = np.isin(chars, list(characters(Charset.BIG5 if traditional else Charset.GB2312))) * frequencies**READING

    sides = parts.high - parts.low + 0.1  # a stroke reaches beyond its centre line
    places = np.column_stack([(parts.low + parts.high) / 2, np.log(sides) / 2])
    keys = np.column_stack([parts.kinds, np.rint(places / FORM_STEP).astype(int)])
    numbers = np.ravel_multi_index((keys - keys.min(0)).T, np.ptp(keys, 0) + 1)  # which sort far quicker than rows
    _, firsts, form_of = np.unique(numbers, return_index=True, return_inverse=True)
    forms = keys[firsts]

    strokes = parts.sizes[np.searchsorted(parts.characters, parts.characters)]  # the first part is the whole
    clearness = SURE / (1 + SMALL**2 / sides.prod(1)) / (1 + (strokes / DENSE) ** 3)
    clearness /= 1 + FAMILIAR / frequencies[parts.characters]
    held = csr_array((clearness, (parts.characters, form_of)), shape=(len(chars), len(forms)))
    held.data = np.minimum(held.data, SURE)  # a form held twice, as in 林, was summed

    # Kinds are whole numbers, so with one as a coordinate only forms of the same kind are near each other.
    spots = forms * (1, *[FORM_STEP] * 4)
    one, other = KDTree(spots).query_pairs(0.99, output_type="ndarray").T
    likeness = np.exp(-RESHAPING * ((spots[one] - spots[other]) ** 2).sum(1))
    alike = csr_array((likeness, (one, other)), shape=(len(forms),) * 2)
    weights = np.bincount(form_of, reading[parts.characters] * parts.sizes).astype(float)
    return Forms(held, alike + alike.T + eye_array(len(forms)), weights, frequencies)
