"""What the numeric modules share: names for array types, and the way a loop is compiled."""

from collections.abc import Callable
from functools import partial
from itertools import accumulate, pairwise
from typing import Any, cast

import numba
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]
Bitmap = NDArray[np.uint8]
# For a number that one compiled function hands to another, which Numba would compile anew for each literal.
int64 = cast(Callable[[int], int], np.int64)


def _njit(function: Callable[..., Any], **options: bool) -> Any:
    """With nowhere to cache it, it is compiled again in each run."""
    jit = partial(numba.njit, function, error_model="numpy", no_cfunc_wrapper=True, **options)
    chosen = numba.config.CACHE_LOCATOR_CLASSES  # read once for each function, and others' are not ours to move
    numba.config.CACHE_LOCATOR_CLASSES = "zihand.kernel_cache.Locator"
    try:
        return jit(cache=True)
    except RuntimeError:  # Numba's word for having nowhere to write
        return jit()
    finally:
        numba.config.CACHE_LOCATOR_CLASSES = chosen


def compiled[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a long loop with Numba. It is cached on disk, and frees the GIL so that threads use every core."""
    return cast(Function, _njit(function, nogil=True))


def compiled_loosely[Function: Callable[..., Any]](function: Function) -> Function:
    """Likewise, but free to reorder its arithmetic, which makes long sums several times as quick.

    Its last digits then differ between the run that compiles a caller and later ones, so it must not shape a glyph.
    """
    return cast(Function, _njit(function, nogil=True, fastmath=True))


def compiled_brief[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a loop of microseconds. It keeps the GIL, as winning it back would take longer than the work."""
    return cast(Function, _njit(function))


def compiled_inner[Function: Callable[..., Any]](function: Function) -> Function:
    """For a function that only compiled ones call. Having no way in from Python, it compiles sooner."""
    return cast(Function, numba.njit(function, error_model="numpy", no_cfunc_wrapper=True, no_cpython_wrapper=True))


def runs_of(points: Floats, starts: Ints) -> list[Floats]:
    """Rows that were laid end to end, as separate arrays again."""
    return [points[start:stop] for start, stop in pairwise(starts.tolist())]


def starts_of(counts: Ints | list[int]) -> Ints:
    """Where each of several runs begins when they are laid end to end, and where the last one ends."""
    return np.array([0, *accumulate(counts)], np.int64)


def rows_of(starts: Ints, picks: Ints) -> tuple[Ints, Ints]:
    """Of some of the runs that begin at `starts`: all their rows, and where each run begins among those."""
    counts = starts[picks + 1] - starts[picks]
    own = np.append(0, np.cumsum(counts))
    return np.arange(own[-1]) + np.repeat(starts[picks] - own[:-1], counts), own


def between[Share: (float, Floats)](ends: tuple[float, float], share: Share) -> Share:
    """The value that lies that share of the way from the first end to the second."""
    return ends[0] + share * (ends[1] - ends[0])
