"""The weights of the measures by which ways of cutting are compared, cuts are doubted, and print is told.

`scripts/fit_cuts.py` and `scripts/fit_print.py` fit them, on made-up pages on which the true owner of all ink is known.
"""

import json
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

import numpy as np

from zihand.numeric import Floats


@cache
def fitted() -> dict[str, dict[str, float]]:
    return json.loads(files(__package__).joinpath("data/weights.json").read_text("utf-8"))


def weights(model: str, measures: Sequence[str]) -> Floats:
    return np.array([fitted()[model][name] for name in measures])
