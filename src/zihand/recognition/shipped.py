"""The models that come with zihand, and how their evidence is weighed.

They have seen only synthetic writing. So they are weighed with how often each character is read, or, where that
leaves them unsure, with PP-OCR, whose mistakes are different ones: see `fusion`.
"""

from functools import cache
from importlib.resources import files

import numpy as np

from zihand.characters.reference import reference
from zihand.numeric import Floats
from zihand.parallel import once
from zihand.recognition.model import Model
from zihand.recognition.views import View

# The weights make scores about the chance of being right.
SHIPPED, FREQUENCY = 0.45, 0.3  # of a shipped MQDF, and of the log frequency beside it
RARE, LATIN = 1e-6, 3e-5  # the frequency granted to every hanzi, and that of each digit, letter and mark


@once
def shipped(view: View) -> Model:
    """The model for traces or for images that `scripts/build_recognizer.py` made. Both have the same classes."""
    return Model.decode(files(__package__).joinpath(f"data/{view}.npz").read_bytes())


@cache
def log_frequencies() -> Floats:
    """Each class's share of running text."""
    labels = shipped(View.OFFLINE).labels
    return np.log([reference().frequency(char) + RARE if char in reference() else LATIN for char in labels])
