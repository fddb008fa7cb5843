"""Rows of class probabilities."""

import numpy as np

from algorithms.core.arrays import Floats, Indices


def likeliest(distributions: Floats) -> Indices:
    """The first class of highest probability in each row, or -1 where all are zero."""
    best = distributions.argmax(axis=1)
    known = np.take_along_axis(distributions, best[:, None], axis=1)[:, 0] > 0
    return np.where(known, best, -1).astype(np.int32)
