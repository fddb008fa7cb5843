"""A clustering as a result: its headline, the Explorer's text and its views."""

import math
import time
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from algorithms.clusterers.base import ClusterModel
from algorithms.clusterers.evaluation.scores import ClusterEvaluation
from algorithms.clusterers.evaluation.silhouette import Silhouettes, distance_of
from algorithms.clusterers.evaluation.text import clustering_text
from algorithms.clusterers.evaluation.views import (
    assignments,
    cluster_plot,
    match_table,
    profile_views,
)
from algorithms.core import progress
from algorithms.core.formats import rounded, shortest
from algorithms.core.messages import Message, PukekoError, counted
from algorithms.data.dataset import Dataset
from algorithms.data.identifiers import with_row_names
from algorithms.evaluation.modes import ClassesToClusters, PercentageSplit, SuppliedSet, TrainingSet
from algorithms.runs.cluster import ClusterRequest, ClusterResult
from algorithms.runs.cluster_offers import cluster_offers
from algorithms.schemes.accepts import Refusal
from algorithms.views.base import View
from algorithms.views.hierarchy import Dendrogram
from algorithms.views.step import NamedValue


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
    if math.isnan(mean := silhouettes.mean(clusters)):
        return [], []
    plot = silhouettes.plot(clusters, evaluation.cluster_count)
    return [plot], [NamedValue(Message("Silhouette"), mean)]


def _figures(evaluation: ClusterEvaluation) -> Iterator[NamedValue]:
    yield NamedValue(Message("Clusters"), float(np.count_nonzero(evaluation.sizes)))
    if evaluation.noise:
        yield NamedValue(Message("Noise"), float(evaluation.noise))
    if evaluation.log_likelihood is not None:
        yield NamedValue(Message("Log likelihood"), evaluation.log_likelihood)
    if evaluation.match:
        yield NamedValue(Message("Incorrectly clustered (%)"), evaluation.match.error_percent)
