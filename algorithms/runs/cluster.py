"""Cluster all the data, judge the clusters in one test mode, and lay out the result."""

import math
import time
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from algorithms.clusterers.base import Clusterer, ClusterModel
from algorithms.clusterers.evaluation.scores import (
    MAX_CLASSES,
    ClusterEvaluation,
    cluster_evaluation,
    clustering_text,
    match_classes,
)
from algorithms.clusterers.evaluation.silhouette import Silhouettes, distance_of
from algorithms.clusterers.evaluation.views import (
    assignments,
    cluster_plot,
    match_table,
    profile_views,
)
from algorithms.core import progress
from algorithms.core.arrays import Indices
from algorithms.core.formats import rounded, shortest
from algorithms.core.messages import Message, PukekoError, counted
from algorithms.data.dataset import Dataset
from algorithms.data.identifiers import with_row_names
from algorithms.data.ranges import format_range
from algorithms.evaluation.modes import (
    ClassesToClusters,
    Mode,
    PercentageSplit,
    SuppliedSet,
    TrainingSet,
    split_rows,
)
from algorithms.runs.base import IgnoringRequest, Result, checking_convergence, with_fixes
from algorithms.schemes.accepts import Offer, Refusal, class_labelling, too_many_classes
from algorithms.schemes.command_line import format_scheme, join_line, scheme_tokens
from algorithms.schemes.scheme import Scheme
from algorithms.views.base import View
from algorithms.views.hierarchy import Dendrogram
from algorithms.views.step import NamedValue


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
        data = self.training_data() if data is None else data
        progress.report(Message("Building the model"))
        return self.scheme.train(data)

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


def cluster_result(request: ClusterRequest, model: ClusterModel, seconds: float) -> ClusterResult:
    data, mode = request.training_data(), request.mode
    on_training = evaluation = request.test(model)
    judged, tested, original = model, _with_left_out(request.data, data), request.data
    if (supplied := request.supplied_rows) is not None:
        assert isinstance(mode, SuppliedSet)
        evaluation = request.test(model, supplied)
        original = with_row_names(mode.data, supplied, data)
        tested = _with_left_out(original, data)
        described = f"user supplied test set: {len(supplied)} instances"
        heading = "=== Evaluation on test set ===\n"
    elif isinstance(mode, PercentageSplit):
        started = time.perf_counter()
        judged, test = request.split(mode)
        built = _model_text(judged, "percentage split", time.perf_counter() - started)
        evaluation = request.test(judged, data.take(test))
        tested, original = tested.take(test), original.take(test)
        described = f"split {shortest(mode.percent)}% train, remainder test"
        heading = f"=== Model and evaluation on test split ===\n\n{built}"
    elif isinstance(mode, TrainingSet | ClassesToClusters):
        compared = "Classes to clusters evaluation" if evaluation.match else "evaluate"
        described = f"{compared} on training data"
        heading = "=== Model and evaluation on training set ===\n"
    else:
        raise PukekoError(Message("A clusterer cannot be tested in this mode."))
    information = request.heading(f"Test mode:    {described}")
    information += "".join(f"\n{note}\n" for note in request.test_notes())
    built = _model_text(model, "full training data", seconds)
    parts = ("=== Clustering model (full training set) ===\n", built, heading)
    progress.report(Message("Drawing"))
    plots, figures = _silhouette(request, tested, evaluation)
    figures = [*judged.figures(), *figures]
    # A dendrogram's leaves can be named by an ignored column too.
    whole = _with_left_out(request.data, data)
    own = [replace(v, data=whole) if isinstance(v, Dendrogram) else v for v in model.views(data)]
    views = _views(own, judged, tested, evaluation)
    rows = assignments(original, evaluation.clusters, judged.cluster_count)
    used = int(np.count_nonzero(on_training.sizes))
    return ClusterResult(
        request=request,
        model=model,
        clusters=on_training.clusters,
        evaluation=evaluation,
        headline=headline(evaluation, figures),
        text="\n".join((information, *parts, clustering_text(evaluation))),
        views=(*views, *plots, rows),
        figures=(*_figures(evaluation), *figures),
        offers=(*model.offers(data), *cluster_offers(request, used)),
        advice=request.advice(model),
    )


def headline(evaluation: ClusterEvaluation, figures: list[NamedValue]) -> Message:
    used = int(np.count_nonzero(evaluation.sizes))
    clusters = counted(used, "{count} cluster", "{count} clusters")
    if evaluation.match and evaluation.match.total:
        percent = rounded(evaluation.match.error_percent, 2)
        return Message("{clusters}, {percent}% wrong", clusters=clusters, percent=percent)
    if evaluation.log_likelihood is not None:
        figure = rounded(evaluation.log_likelihood, 5)
        return Message("{clusters}, log likelihood {figure}", clusters=clusters, figure=figure)
    if evaluation.noise:
        return Message("{clusters}, {noise} as noise", clusters=clusters, noise=evaluation.noise)
    if figures:
        name, value = figures[0].name, figures[0].value
        return Message("{clusters}. {name}: {value}", clusters=clusters, name=name, value=value)
    return clusters


def _model_text(model: ClusterModel, source: str, seconds: float) -> str:
    taken = f"Time taken to build model ({source}) : {rounded(seconds, 2)} seconds"
    return f"{model.result_text()}\n\n{taken}\n"


def _with_left_out(data: Dataset, used: Dataset) -> Dataset:
    """The clustered columns first, and then the others."""
    return data.with_class(None).select([*used.names, *data.without(used.names).names])


def _views(
    own: list[View],
    model: ClusterModel,
    tested: Dataset,
    evaluation: ClusterEvaluation,
) -> Iterator[View]:
    clusters, match = evaluation.clusters, evaluation.match
    plot = cluster_plot(model, tested, clusters, match.target.name if match else None)
    first = 0 if model.plot_first else 1
    yield from (*own[:first], plot, *own[first:])
    if match:
        yield match_table(match)
    yield from profile_views(tested.without_identifiers(), clusters)


def _silhouette(
    request: ClusterRequest, tested: Dataset, evaluation: ClusterEvaluation
) -> tuple[list[View], list[NamedValue]]:
    if np.count_nonzero(evaluation.sizes) < 2:
        return [], []
    data, clusters = request.training_data(), evaluation.clusters
    try:
        rows = replace(tested.select(range(len(data.columns))), left_out=data.left_out)
        silhouettes = Silhouettes(rows, distance_of(request.scheme), scaled_by=data)
    except Refusal:  # A test row can hold what no distance measures.
        return [], []
    widths = silhouettes.widths(clusters)
    if math.isnan(mean := silhouettes.mean(widths)):
        return [], []
    plot = silhouettes.plot(widths, clusters, evaluation.cluster_count)
    return [plot], [NamedValue(Message("Silhouette"), mean)]


def _figures(evaluation: ClusterEvaluation) -> Iterator[NamedValue]:
    yield NamedValue(Message("Clusters"), float(np.count_nonzero(evaluation.sizes)))
    if evaluation.noise:
        yield NamedValue(Message("Noise"), float(evaluation.noise))
    if evaluation.log_likelihood is not None:
        yield NamedValue(Message("Log likelihood"), evaluation.log_likelihood)
    if evaluation.match:
        yield NamedValue(Message("Incorrectly clustered (%)"), evaluation.match.error_percent)


_MOST_CLUSTERS_DESCRIBED = 50
_MOST_ROWS_COMPARED = 10_000


def cluster_offers(request: ClusterRequest, clusters: int) -> Iterator[Offer]:
    from algorithms.clusterers.choose_k import ChooseK, count_field
    from algorithms.combined.add_cluster import AddCluster

    scheme, data = request.scheme, request.data
    if scheme.name == "CompareClusterers":
        return
    adding = AddCluster(
        clusterer=scheme,
        ignored=format_range(request.left_out),
        from_zero=True,
        class_too=data.class_index is not None and data.class_index not in request.left_out,
    )
    yield Offer(Message("Add the cluster as a column"), format_scheme(adding, brief=True))
    if 1 < clusters <= _MOST_CLUSTERS_DESCRIBED and scheme.name != "DescribeClusters":
        yield Offer(Message("Describe by rules"), _wrapped("DescribeClusters", scheme))
    if count_field(scheme):
        yield Offer(Message("Choose k"), _wrapped(ChooseK.__name__, scheme))
    if 1 < clusters <= _MOST_CLUSTERS_DESCRIBED and len(data) <= _MOST_ROWS_COMPARED:
        yield Offer(Message("Compare schemes"), f"CompareClusterers -N {clusters}")


def _wrapped(outer: str, scheme: Clusterer) -> str:
    name, *options = scheme_tokens(scheme, brief=True)
    return join_line([outer, "-W", name, "--", *options])
