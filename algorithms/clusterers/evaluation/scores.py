"""The figures of a clustering: sizes, likelihood and classes to clusters, with Weka's text."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from algorithms.clusterers.base import Clusterer, ClusterModel
from algorithms.core.arrays import Indices, ordered_sum
from algorithms.core.formats import aligned, rounded, shortest
from algorithms.core.java_random import JavaRandom
from algorithms.core.messages import Message, PukekoError
from algorithms.core.parallel import parallel_stream
from algorithms.core.stored import Stored
from algorithms.data.attribute import Attribute
from algorithms.data.dataset import Dataset
from algorithms.evaluation.modes import CrossValidation, Fold, cut_folds
from algorithms.stats.contingency import cross_table

NO_CLASS = -1
MAX_CLASSES = 500
MAX_CELLS = 5_000_000  # clusters times classes


@dataclass(frozen=True, eq=False)
class ClassMatch(Stored, tag="evaluation.class-match/1"):
    """Classes to clusters. Noise counts as wrong, and a row without a class is left out."""

    target: Attribute
    counts: NDArray[np.int64]  # clusters by classes
    classes: Indices  # of each cluster, or NO_CLASS
    total: int

    @property
    def correct(self) -> int:
        matched = np.flatnonzero(self.classes >= 0)
        return int(self.counts[matched, self.classes[matched]].sum())

    @property
    def errors(self) -> int:
        return self.total - self.correct

    @property
    def error_percent(self) -> float:
        return 100 * self.errors / self.total if self.total else float("nan")


@dataclass(frozen=True, eq=False)
class ClusterEvaluation(Stored, tag="evaluation.clusters/1"):
    clusters: Indices  # of each tested row
    cluster_count: int
    log_likelihood: float | None = None
    match: ClassMatch | None = None

    @cached_property
    def sizes(self) -> NDArray[np.intp]:
        return np.bincount(self.clusters[self.clusters >= 0], minlength=self.cluster_count)

    @property
    def noise(self) -> int:
        return len(self.clusters) - int(self.sizes.sum())


def cluster_evaluation(model: ClusterModel, rows: Dataset, clusters: Indices) -> ClusterEvaluation:
    densities = model.log_densities(rows) if len(rows) else None
    likelihood = None if densities is None else ordered_sum(densities) / len(rows)
    return ClusterEvaluation(clusters, model.cluster_count, likelihood)


def match_classes(clusters: Indices, cluster_count: int, data: Dataset, column: int) -> ClassMatch:
    target, classes = data.attributes[column], data.codes(column)
    labels = len(target.labels)
    if cluster_count * labels > MAX_CELLS:
        raise PukekoError(
            Message(
                "{clusters} clusters and {classes} classes are too many to match.",
                clusters=cluster_count,
                classes=labels,
            )
        )
    both = (clusters >= 0) & (classes >= 0)
    counts = cross_table(clusters[both], classes[both], (cluster_count, labels)).astype(np.int64)
    return ClassMatch(target, counts, best_classes(counts), int((classes >= 0).sum()))


def held_out_likelihood(scheme: Clusterer, data: Dataset, mode: CrossValidation) -> float:
    """The mean log density of each row under a model that was fitted without it."""

    def test(fold: Fold) -> float:
        densities = scheme.train(data.take(fold.train)).log_densities(data.take(fold.test))
        if densities is None:
            raise PukekoError(
                Message(
                    "{scheme} gives no likelihood to cross-validate. "
                    "Use EM or MakeDensityBasedClusterer.",
                    scheme=scheme.name,
                )
            )
        return ordered_sum(densities)

    random = JavaRandom(mode.seed)
    order = random.shuffled(random.permutation(len(data)))  # Weka shuffles twice.
    folds = (Fold(random.shuffled(train), rest) for train, rest in cut_folds(order, mode.folds))
    return sum(parallel_stream(test, folds, mode.folds, Message("Testing"))) / len(data)


def best_classes(counts: NDArray[np.int64]) -> Indices:
    """Each cluster's class, none used twice, from a table of clusters by classes.

    Of equally good answers Weka gives the first, reading the clusters in order with no class
    before class 0. Library solvers break ties their own way, so each pairing's gain carries its
    place in that order as the low digits of a long integer.
    """
    chosen = np.full(len(counts), NO_CLASS, dtype=np.int32)
    clusters = _candidate_clusters(counts)
    if not len(clusters):
        return chosen
    base = counts.shape[1] + 1
    digits = np.array([base**power for power in reversed(range(len(clusters)))], dtype=object)
    order = digits[:, None] * np.arange(1, base).astype(object)
    gains = np.maximum(counts[clusters].astype(object) * (digits[0] * base) - order, 0)
    if len(clusters) < base:
        pairs = list(enumerate(_hungarian(-gains)))
    else:
        pairs = [(place, label) for label, place in enumerate(_hungarian(-gains.T))]
    for place, label in pairs:
        if gains[place, label]:
            chosen[clusters[place]] = label
    return chosen


def _candidate_clusters(counts: NDArray[np.int64]) -> NDArray[np.intp]:
    """A class goes to one of its best few clusters, since the others cannot take them all."""
    best = np.argsort(counts, axis=0, kind="stable")[-counts.shape[1] :]
    return np.unique(best[np.take_along_axis(counts, best, axis=0) > 0])


def _hungarian(costs: NDArray[Any]) -> list[int]:
    """The Hungarian method: a different column for each row, at the least total cost."""
    rows, columns = costs.shape
    row_prices, prices = np.zeros(rows, dtype=object), np.zeros(columns, dtype=object)
    owners, taken = np.full(columns, -1), [-1] * rows
    for start in range(rows):
        lengths = costs[start] - prices
        came_from, open_ = np.full(columns, start), np.ones(columns, dtype=bool)
        while True:
            column = int(np.flatnonzero(open_)[lengths[open_].argmin()])
            if (row := owners[column]) < 0:
                break
            open_[column] = False
            through = costs[row] - prices + (lengths[column] - row_prices[row])
            shorter = open_ & (through < lengths)
            lengths[shorter], came_from[shorter] = through[shorter], row
        slack = lengths[column] - lengths[~open_]
        row_prices[start] = lengths[column]
        row_prices[owners[~open_]] += slack
        prices[~open_] -= slack
        while column >= 0:
            owners[column] = row = came_from[column]
            taken[row], column = column, taken[row]
    return taken


def clustering_text(evaluation: ClusterEvaluation) -> str:
    return "\n".join(_lines(evaluation)) + "\n"


def _lines(evaluation: ClusterEvaluation) -> Iterator[str]:
    sizes, used = evaluation.sizes, np.flatnonzero(evaluation.sizes).tolist()
    number_width = len(str(evaluation.cluster_count))
    size_width, clustered = len(str(len(evaluation.clusters))), int(sizes.sum())
    yield "Clustered Instances\n"
    for cluster in used:
        percent = rounded(sizes[cluster] / clustered * 100, 0)
        yield f"{cluster:>{number_width}}      {sizes[cluster]:>{size_width}} ({percent:>3}%)"
    if evaluation.noise:
        yield f"\nUnclustered instances : {evaluation.noise}"
    if evaluation.log_likelihood is not None:
        yield f"\n\nLog likelihood: {rounded(evaluation.log_likelihood, 5)}"
    if evaluation.match:
        yield from _match_lines(evaluation.match, used, number_width)


def _match_lines(match: ClassMatch, used: list[int], number_width: int) -> Iterator[str]:
    labels = match.target.labels
    width = 1 + max(number_width, len(str(match.counts.max(initial=0))))
    yield f"\n\nClass attribute: {match.target.name}\nClasses to Clusters:\n"
    yield "".join(f"{cluster:>{width}}" for cluster in used) + "  <-- assigned to cluster"
    for label, counts in zip(labels, match.counts[used].T.tolist(), strict=True):
        yield "".join(f"{count:>{width}}" for count in counts) + f" | {label}"
    yield ""
    for cluster in used:
        label = labels[match.classes[cluster]] if match.classes[cluster] >= 0 else "No class"
        yield f"Cluster {cluster:>{number_width}} <-- {label}"
    percent = aligned(match.error_percent, 8, 4)
    yield f"\nIncorrectly clustered instances :\t{shortest(match.errors)}\t{percent} %"
