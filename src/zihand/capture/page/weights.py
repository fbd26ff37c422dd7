"""The weights of the measures by which ways of cutting are compared, and cuts are doubted.

`scripts/fit_cuts.py` fits them, on made-up lines in which the true owner of all ink is known.
"""

import json
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

import numpy as np

from zihand.numeric import Floats


@cache
def fitted() -> dict[str, dict[str, float]]:
    return json.loads(files(__package__).joinpath("data/cuts.json").read_text("utf-8"))


def weights(model: str, measures: Sequence[str]) -> Floats:
    return np.array([fitted()[model][name] for name in measures])
