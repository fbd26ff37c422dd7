"""Fisher's linear discriminant analysis."""

import numpy as np
from scipy.linalg import eigh

from zihand.numeric import Floats

RIDGE = 0.01  # of the mean variance, added to every feature's; it lets LDA work from fewer samples than features


def discriminants(means: Floats, within: Floats, samples: int, dimensions: int) -> Floats:
    """The (features, dimensions) projection that parts the class means best, and whitens the classes.

    `within` is the pooled covariance of the classes, and `samples` its degrees of freedom.
    """
    centred, count = means - means.mean(0), len(within)
    between = centred.T.astype(float) @ centred / len(means)
    # With few samples the covariance is mostly noise, and with one to a class there is none.
    variance = max(np.trace(within), 0.1 * np.trace(between), 1e-9) / count
    within = within + variance * (RIDGE + count / (samples + 1)) * np.eye(count)
    # Few classes part along few directions. The rest go to where the classes vary most, which MQDF can use.
    _, vectors = eigh(between + 1e-6 * within @ within / variance, within)
    return vectors[:, ::-1][:, :dimensions].astype(np.float32)
