"""Whether the shipped MQDF reads a character that an engine has drawn."""

from collections.abc import Sequence

import numpy as np

from zihand.ink.traces import Traces
from zihand.numeric import Floats
from zihand.recognition.evidence import classes_of, rarity
from zihand.recognition.features import pseudo_offline_features
from zihand.recognition.fusion import margin_to_rival
from zihand.recognition.shipped import SHIPPED, shipped
from zihand.recognition.views import View

PEN = 2.0  # pixels of radius with which the MQDF is shown a character
RIVALS = 20


def reading_margin(char: str, lines: Sequence[Floats]) -> tuple[float, str]:
    """How much likelier the MQDF finds the likeliest other character, and which that is. It does not know them all."""
    (own,), model = classes_of([char]), shipped(View.OFFLINE)
    if own < 0:
        return -np.inf, ""
    point = model.mqdf.project(pseudo_offline_features(Traces.pack([tuple(line[:, :2] for line in lines)]), PEN))
    (rivals,), (likelihoods,) = model.mqdf.rank(point, RIVALS)
    mine, scores = SHIPPED * model.mqdf.likelihood(point, own), SHIPPED * likelihoods + rarity()[rivals]
    margin, rival = margin_to_rival(mine, scores, rivals != own)
    return margin, model.labels[rivals[rival]]
