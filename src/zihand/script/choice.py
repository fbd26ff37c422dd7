"""Which characters to ask a writer for.

A part in one place and size, such as a narrow 木 on the left, is a *form*. A form matters as much as it is read.
A sample supplies the forms that are like its own parts, the better the larger it has them and the simpler it is.
Each next character is the one that supplies most of what is still wanting, so any prefix of the list is a good list.
"""

from collections.abc import Iterable
from functools import cache

import numpy as np
from scipy.sparse import csr_array, eye_array, hstack

from zihand.numeric import Floats, Mask, starts_of
from zihand.script.charsets import Charset, characters
from zihand.script.reference import reference

READING = 0.5  # the power of frequency in a character's weight: 0 treats all alike, 1 serves only running text
RARE = 2e-6  # the frequency granted to every character, since each will be somebody's name
FORM_STEP = 0.12  # ems; boxes that agree within this are one form
RESHAPING = 3.0  # how fast a part loses worth as it is stretched or moved
SMALL = 0.15  # ems; a part of this size is half as clearly written as a large one
DENSE = 15  # strokes; a character of this many is half as much use, being slow to write and hard to take apart
FAMILIAR = 1e-5  # a character this rare is half as much use, since people copy it and do not write it
OWN = 250.0  # the worth, for each unit of frequency, of having the very character and not a composed one
SURE = 0.85  # the chance that a well-placed part is usable; what is left makes common parts worth asking for again


def choose(count: int, written: Iterable[str] = (), traditional: bool = False) -> str:
    """The `count` common characters that add most to those already written, best first."""
    candidates, supply, wanting = _supply(traditional)
    wanting, rows = wanting.copy(), {char: row for row, char in enumerate(reference())}
    remaining = candidates.copy()

    def take(row: int) -> None:
        span = slice(supply.indptr[row], supply.indptr[row + 1])
        wanting[supply.indices[span]] *= 1 - supply.data[span]
        remaining[row] = False

    for char in sorted(set(written) & rows.keys()):
        take(rows[char])
    chosen, chars = [], list(rows)
    for _ in range(min(count, remaining.sum())):
        best = int(np.argmax(np.where(remaining, supply @ wanting, -1)))
        take(best)
        chosen.append(chars[best])
    return "".join(chosen)


@cache
def _supply(traditional: bool) -> tuple[Mask, csr_array, Floats]:
    """Which characters may be asked for; how well each supplies each form; and each form's weight."""
    chars, parts = list(reference()), reference().part_table()
    wanted = np.isin(chars, list(characters(Charset.BIG5 if traditional else Charset.GB2312)))
    candidates = np.isin(chars, list(characters(Charset.BIG5 if traditional else Charset.GB2312_1)))
    frequencies = np.array([reference().frequency(char) for char in chars]) + RARE
    weights = wanted * frequencies**READING

    sides = parts.high - parts.low + 0.1  # a stroke's reach beyond its centre line
    places = np.column_stack([(parts.low + parts.high) / 2, np.log(sides) / 2])
    keys = np.column_stack([parts.kinds, np.rint(places / FORM_STEP).astype(int)])
    forms, form_of = np.unique(keys, axis=0, return_inverse=True)
    form_weights = np.bincount(form_of, weights[parts.characters] * parts.sizes)

    # Pair each part with every form of its kind; those lie together, as the forms are sorted.
    first, stop = np.searchsorted(forms[:, 0], parts.kinds), np.searchsorted(forms[:, 0], parts.kinds, "right")
    part = np.repeat(np.arange(len(keys)), stop - first)
    form = first[part] + np.arange(len(part)) - starts_of(stop - first)[part]
    strokes = parts.sizes[np.searchsorted(parts.characters, parts.characters)]  # the first part is the whole
    clear = SURE / (1 + SMALL**2 / sides.prod(1)) / (1 + (strokes / DENSE) ** 3)
    clear /= 1 + FAMILIAR / frequencies[parts.characters]
    worth = clear[part] * np.exp(-RESHAPING * ((places[part] - forms[form, 1:] * FORM_STEP) ** 2).sum(1))
    # The sparse array sums twice-supplied forms, so sum logarithms: two chances are not twice the chance.
    supply = csr_array((np.log1p(-worth), (parts.characters[part], form)), shape=(len(chars), len(forms)))
    supply.data = -np.expm1(supply.data)
    itself = eye_array(len(chars))
    return candidates, hstack([supply, itself], format="csr"), np.concatenate([form_weights, OWN * frequencies])
