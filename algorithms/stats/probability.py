"""Class probabilities: making them from scores, and choosing a class by them."""

import numpy as np

from algorithms.core import convergence
from algorithms.core.arrays import Floats, Indices
from algorithms.core.messages import Message

_MAX_COUPLING_ROUNDS = 1_000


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


def pairwise_coupling(
    pairs: list[tuple[int, int]], wins: Floats, sizes: Floats, classes: int
) -> Floats:
    """Hastie and Tibshirani's coupling: class shares whose ratios come closest to the pairs'."""
    firsts, seconds = np.array(pairs).T
    as_first, as_second = (np.eye(classes)[:, side] * sizes for side in (firsts, seconds))
    wanted = as_first @ wins + as_second @ (1 - wins)
    shares = np.full((classes, wins.shape[1]), 1 / classes)
    moving = np.arange(shares.shape[1])  # each row stops by itself, whatever others are with it
    for _ in range(_MAX_COUPLING_ROUNDS):
        old = shares[:, moving]
        implied = old[firsts] / np.maximum(old[firsts] + old[seconds], 1e-300)
        expected = as_first @ implied + as_second @ (1 - implied)
        new = old * wanted[:, moving] / np.maximum(expected, 1e-300)
        shares[:, moving] = new / np.maximum(new.sum(axis=0), 1e-300)
        if not len(moving := moving[np.abs(new - old).max(axis=0) > 1e-3]):
            break
    else:
        convergence.report(Message("The coupling of the pairs’ probabilities did not converge."))
    return shares


def two_class_shares(log_odds: Floats, classes: int = 2) -> Floats:
    """Rows by classes, from the log odds of the second. A lone class takes everything."""
    if classes < 2:
        return np.ones((len(log_odds), classes))
    with np.errstate(over="ignore"):
        second = 1 / (1 + np.exp(-log_odds))
    return np.asarray(np.nan_to_num(np.column_stack([1 - second, second])))
