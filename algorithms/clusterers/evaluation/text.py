"""A clustering's figures in Weka's layout."""

from collections.abc import Iterator

import numpy as np

from algorithms.clusterers.evaluation.scores import ClassMatch, ClusterEvaluation
from algorithms.core.formats import aligned, rounded, shortest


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
