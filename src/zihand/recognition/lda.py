"""Fisher's linear discriminant analysis."""

import numpy as np
from scipy.linalg import eigh

from zihand.numeric import Floats


def discriminants(means: Floats, within: Floats, samples: int, dimensions: int, ridge: float) -> Floats:
    """The (features, dimensions) projection that parts the class means best, and whitens the classes.

    `within` is the pooled covariance of the classes, and `samples` its degrees of freedom. `ridge` is the share of the
    mean variance added to every feature's: more suits samples that are unlike the training ones.
    """
    centred, count = means - means.mean(0), len(within)
    between = centred.T.astype(float) @ centred / len(means)
    # With few samples the covariance is mostly noise, and with one to a class there is none.
    variance = max(np.trace(within), 0.1 * np.trace(between), 1e-9) / count
    within = within + variance * (ridge + count / (samples + 1)) * np.eye(count)
    # Few classes part along few directions. The rest go to where the classes vary most, which MQDF can use.
    _, vectors = eigh(between + 1e-6 * within @ within / variance, within)
    return vectors[:, ::-1][:, :dimensions].astype(np.float32)
