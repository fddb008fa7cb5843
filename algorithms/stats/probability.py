"""Class probabilities: making them from scores, and choosing a class by them."""

import numpy as np

from algorithms.core.arrays import Floats, Indices


def softmax(scores: Floats) -> Floats:
    """Turn scores s, classes by rows, into probabilities exp(s) / Σ exp(s), in place."""
    scores -= scores.max(axis=0)  # so that no power overflows
    np.exp(scores, out=scores)
    scores /= scores.sum(axis=0)
    return scores


def likeliest(distributions: Floats) -> Indices:
    """The first class of highest probability in each row, or -1 where all are zero."""
    best = distributions.argmax(axis=1)
    known = np.take_along_axis(distributions, best[:, None], axis=1)[:, 0] > 0
    return np.where(known, best, -1).astype(np.int32)
