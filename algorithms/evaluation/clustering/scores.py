"""The sizes of clusters, their likelihood, and how well they follow a class."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from algorithms.clusterers.base import Clusterer, ClusterModel
from algorithms.core.arrays import Indices, ordered_sum
from algorithms.core.java_random import JavaRandom
from algorithms.core.messages import Message, PukekoError
from algorithms.core.parallel import parallel_stream
from algorithms.core.stored import Stored
from algorithms.data.attribute import Attribute
from algorithms.data.dataset import Dataset
from algorithms.evaluation.clustering.matching import best_classes
from algorithms.evaluation.folds import Fold, cut_folds
from algorithms.evaluation.modes import CrossValidation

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
    cells = clusters[both].astype(np.int64) * labels + classes[both]
    counts = np.bincount(cells, minlength=cluster_count * labels).reshape(cluster_count, labels)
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
