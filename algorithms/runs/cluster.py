"""Cluster all the data, and judge the clusters in one test mode."""

import time
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from algorithms.clusterers.base import Clusterer, ClusterModel
from algorithms.clusterers.evaluation.scores import (
    MAX_CLASSES,
    ClusterEvaluation,
    cluster_evaluation,
    match_classes,
)
from algorithms.core import progress
from algorithms.core.arrays import Indices
from algorithms.core.messages import Message, PukekoError
from algorithms.data.dataset import Dataset
from algorithms.evaluation.folds import split_rows
from algorithms.evaluation.modes import (
    ClassesToClusters,
    Mode,
    PercentageSplit,
    SuppliedSet,
    TrainingSet,
)
from algorithms.runs.base import Result, checking_convergence, with_fixes
from algorithms.runs.ignoring import IgnoringRequest
from algorithms.schemes.accepts import Refusal, class_labelling, too_many_classes
from algorithms.schemes.scheme import Scheme


@dataclass(frozen=True, eq=False, kw_only=True)
class ClusterResult(Result, tag="result.cluster/1"):
    model: ClusterModel
    clusters: Indices  # of each training row, by the model of all the data
    evaluation: ClusterEvaluation  # of the rows that the mode tests


@dataclass(frozen=True, eq=False, kw_only=True)
class ClusterRequest(IgnoringRequest):
    """As in Weka's Explorer, the class is clustered like any other column unless left out."""

    scheme: Clusterer
    mode: Mode = field(default_factory=TrainingSet)

    @property
    def left_out(self) -> list[int]:
        """The ignored columns, with the class of classes to clusters."""
        compared = [self.mode.class_index] if isinstance(self.mode, ClassesToClusters) else []
        return sorted({self.data.index_of(column) for column in (*self.ignored, *compared)})

    @property
    def test_mode(self) -> Mode:
        return self.mode

    @property
    def needs_class(self) -> bool:
        return isinstance(self.mode, ClassesToClusters)

    @property
    def class_used(self) -> str | None:
        mode = self.mode
        return self.data.names[mode.class_index] if isinstance(mode, ClassesToClusters) else None

    def tested_on(self, test_set: SuppliedSet) -> Self:
        return replace(self, mode=test_set)

    def on(self, scheme: Scheme, data: Dataset) -> Self:
        changed = super().on(scheme, data)
        if not isinstance(self.mode, ClassesToClusters):
            return changed
        column = data.index_of(self.data.names[self.mode.class_index])
        return replace(changed, mode=replace(self.mode, class_index=column))

    @with_fixes
    def training_data(self) -> Dataset:
        if isinstance(self.mode, ClassesToClusters):
            _check_class(self.data, self.data.index_of(self.mode.class_index))
        return super().training_data()

    @with_fixes
    def train(self, data: Dataset | None = None) -> ClusterModel:
        progress.report(Message("Building the model"))
        return self.scheme.train(self.training_data() if data is None else data)

    def test(self, model: ClusterModel, rows: Dataset | None = None) -> ClusterEvaluation:
        """Assign `rows`, or the model's own training data."""
        progress.report(Message("Testing"))
        if rows is not None:
            return cluster_evaluation(model, rows, model.assign(rows))
        data = self.training_data()
        scores = cluster_evaluation(model, data, model.training_clusters(data))
        if not isinstance(self.mode, ClassesToClusters):
            return scores
        column = self.data.index_of(self.mode.class_index)
        match = match_classes(scores.clusters, model.cluster_count, self.data, column)
        return replace(scores, match=match)

    def split(self, mode: PercentageSplit) -> tuple[ClusterModel, Indices]:
        """A model of the split's training rows, and the numbers of the other rows."""
        data = self.training_data()
        train, test = split_rows(len(data), mode, round_down=True)
        return self.train(self.scheme.prepared(data.take(train))), np.sort(test)

    @checking_convergence
    def run(self) -> ClusterResult:
        from algorithms.runs.cluster_result import cluster_result

        if self.supplied_rows is not None and not len(self.supplied_rows):
            raise PukekoError(Message("The test set has no rows."))
        started = time.perf_counter()
        model = self.train()
        return cluster_result(self, model, time.perf_counter() - started)


def _check_class(data: Dataset, column: int) -> None:
    target = data.attributes[column]
    if not target.is_nominal:
        raise Refusal(
            Message(
                "Classes to clusters needs a nominal class, and {name} is not one.",
                name=target.name,
            ),
            [class_labelling(data, column)],
        )
    if len(target.labels) > MAX_CLASSES:
        raise Refusal(too_many_classes(target, MAX_CLASSES))
