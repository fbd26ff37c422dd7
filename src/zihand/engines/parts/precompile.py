"""Compile the longest of the engine's kernels before anything calls them. Run it as a module, with `share shares`."""

import sys
from collections.abc import Callable
from typing import Any

import numpy as np
from numba import typeof

from zihand.engines.parts import draft, finishing, joins, library, mend, proofread
from zihand.engines.parts.stock import Stock
from zihand.engines.parts.targets import Targets

# Arguments of the right kinds. A digit is the number of dimensions.
(f1, f2, f3), (single1, single2, _), (i1, i2, i3), (mask, _, _) = (
    [np.empty((0,) * count, kind) for count in (1, 2, 3)] for kind in (np.float64, np.float32, np.int64, np.bool_)
)
targets, cover = Targets(i1, f2, f3, i2, f3, f2, i1, i1), library.Cover(i1, i1, i1, f1)
drafts, stock = draft.Drafts(f2, i1, i3, i1), Stock(f2, i1, f1, f3, f3, f3, f1, i1, i1, f2, i2, i1)
runs = library.Runs(i1, i1, i1, i1, single2, single2, single1, single1)

# The last to be needed comes first, so that the process that waits for them meets this one halfway.
CALLS: dict[Callable[..., Any], tuple[object, ...]] = {
    finishing.finish_all: (drafts, i1, f1, f1, 0.0, f2, i1),
    proofread.find_all: (drafts, targets, f3, i1, mask, mask, f1, i2),
    joins.add_all: (drafts, i1, i1, f1, f1, single2, f1, 0.0, 0.0),
    mend.mend: (drafts, targets, cover, stock, mask),
    draft.compose_all: (targets, f3, cover, stock, f1, f2, f1, drafts),
    library.cover_all: (targets, f3, runs, i1, i1, i1, library.RATES, cover),
}


def precompile(share: int = 0, shares: int = 1) -> None:
    """One of so many shares of the work."""
    kernel: Any
    for kernel in list(CALLS)[share::shares]:
        kernel.compile(tuple(map(typeof, CALLS[kernel])))


if __name__ == "__main__":
    precompile(*map(int, sys.argv[1:]))
