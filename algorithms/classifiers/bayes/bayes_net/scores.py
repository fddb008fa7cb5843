"""Counting a node with its parents, and scoring how well they explain it."""

import math
from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from algorithms.core.arrays import Floats, Indices, divided, ordered_sum
from algorithms.core.messages import N_, Message, PukekoError
from algorithms.core.stored import Choice
from algorithms.data.dataset import Dataset

Parents: TypeAlias = tuple[int, ...]

MAX_TABLE_CELLS = 20_000_000


class Score(Choice):
    BAYES = "BAYES", N_("Bayesian")
    BDEU = "BDeu"
    MDL = "MDL"
    ENTROPY = "ENTROPY", N_("Entropy")
    AIC = "AIC"


class Counter:
    """A table of labels with no gaps. A node is an attribute's position."""

    def __init__(self, data: Dataset) -> None:
        self.data, self.target = data, data.index_of(data.class_attribute.name)
        self.sizes = [max(len(attribute.labels), 1) for attribute in data.attributes]
        self.codes = [np.maximum(data.codes(node), 0) for node in range(len(self.sizes))]

    def combinations(self, parents: Parents) -> int:
        return math.prod(self.sizes[parent] for parent in parents)

    def cells(self, nodes: Parents) -> Indices:
        """Each row's place among the combinations of these nodes; the first varies slowest."""
        if self.combinations(nodes) > MAX_TABLE_CELLS:
            raise PukekoError(
                Message(
                    "The probability table of {name} would be too large. Allow fewer parents (-P).",
                    name=self.data.names[nodes[-1]],
                )
            )
        places = np.zeros(len(self.data), dtype=np.int32)
        for node in nodes:
            places *= self.sizes[node]
            places += self.codes[node]
        return places

    def counts(self, node: int, parents: Parents, weights: Floats | None = None) -> Floats:
        """The combinations of its parents by its own labels."""
        family = (*parents, node)
        counts = np.bincount(self.cells(family), weights, self.combinations(family))
        return counts.reshape(-1, self.sizes[node]).astype(np.float64)


class Scorer(Counter):
    """Scores nodes for a search. As in Weka, every row counts once."""

    def __init__(self, data: Dataset, score: Score) -> None:
        super().__init__(data)
        self._score, self._known = score, dict[tuple[int, Parents], float]()

    def score(self, node: int, parents: Parents) -> float:
        if (node, parents) not in self._known:
            self._known[node, parents] = self._of_counts(self.counts(node, parents))
        return self._known[node, parents]

    def _of_counts(self, counts: Floats) -> float:
        # Most scores rate an arc and its reverse alike, so the last bit chooses between them.
        # SciPy's functions, added in this order, give Weka's.
        from scipy.special import gammaln, xlogy

        if self._score in (Score.BAYES, Score.BDEU):
            prior = 0.5 if self._score is Score.BAYES else 1 / counts.size
            return dirichlet_score(counts + prior, prior, gammaln)
        terms = xlogy(counts, divided(counts, counts.sum(axis=1, keepdims=True)))
        return ordered_sum(terms.ravel()) - penalty(self._score, counts, len(self.data))


def dirichlet_score(smoothed: Floats, prior: float, log_gamma: Callable[[Floats], Floats]) -> float:
    """The log marginal likelihood, from counts that each include the prior."""
    labels = smoothed.shape[1]
    each, whole = log_gamma(np.array([prior, labels * prior]))
    terms = np.empty((len(smoothed), labels + 3))
    terms[:, :labels] = log_gamma(smoothed)
    terms[:, labels] = -log_gamma(smoothed.cumsum(axis=1)[:, -1])
    terms[:, labels + 1 :] = -labels * each, whole
    return ordered_sum(terms.ravel())


def penalty(score: Score, counts: Floats, rows: int) -> float:
    """What AIC and MDL charge for the free parameters of a table."""
    free = counts.size - len(counts)
    if score is Score.MDL:
        return 0.5 * free * math.log(max(rows, 1))
    return free if score is Score.AIC else 0.0


def printed_scores(tables: tuple[Floats, ...], prior: float, rows: int) -> dict[str, float]:
    """Weka's figures under a network, which it takes from the smoothed tables."""
    bayes = bdeu = entropy = 0.0
    with np.errstate(all="ignore"):
        for table in tables:
            bayes += dirichlet_score(table, prior, _log_gamma)
            bdeu += dirichlet_score(table, 1 / table.size, _log_gamma)
            shares = divided(table, table.sum(axis=1, keepdims=True))
            entropy += float((table * np.log(np.where(shares > 0, shares, 1))).sum())
    mdl, aic = (sum(penalty(each, t, rows) for t in tables) for each in (Score.MDL, Score.AIC))
    return {
        "Bayes": bayes,
        "BDeu": bdeu,
        "MDL": entropy - mdl,
        "ENTROPY": entropy,
        "AIC": entropy - aic,
    }


def _log_gamma(values: Floats) -> Floats:
    """Without SciPy, whose import takes longer than a lab's whole run."""
    different, places = np.unique(values, return_inverse=True)
    logs = np.array([math.lgamma(x) if x > 0 else math.inf for x in different.tolist()])
    return np.asarray(logs[places].reshape(values.shape))
