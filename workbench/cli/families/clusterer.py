"""`pukeko run` for a clusterer."""

from collections.abc import Iterator

from algorithms.clusterers.base import Clusterer, ClusterModel
from algorithms.core.arrays import Indices
from algorithms.core.formats import rounded
from algorithms.core.messages import N_
from algorithms.data.dataset import Dataset
from algorithms.data.loading import load
from algorithms.data.ranges import parse_range
from algorithms.evaluation.clustering.report import clustering_text
from algorithms.evaluation.clustering.scores import (
    ClusterEvaluation,
    cluster_evaluation,
    held_out_likelihood,
)
from algorithms.evaluation.modes import (
    ClassesToClusters,
    CrossValidation,
    PercentageSplit,
    TrainingSet,
)
from algorithms.runs.cluster import ClusterRequest
from algorithms.runs.predictor import Predictor
from algorithms.schemes.scheme import Focus
from algorithms.views.printing import working_text
from workbench.cli.flags import FILTER, WORKING, Flag, Given
from workbench.cli.ignoring import ignored_columns
from workbench.cli.models import MODEL_FLAGS, already_filtered, keep_model, load_predictor

FLAGS = (
    Flag("-t", "FILE", N_("The training data")),
    Flag("-T", "FILE", N_("Rows to assign to the clusters")),
    Flag("-c", "POSITION", N_("Leave this class out, and compare the clusters with it")),
    Flag("--ignore", "RANGE", N_("Leave these attributes out")),
    Flag("-split-percentage", "NUMBER", N_("Train on this share of the rows and test on the rest")),
    Flag("-preserve-order", "", N_("Do not shuffle before the split")),
    Flag("-x", "NUMBER", N_("Cross-validate the likelihood with this many folds")),
    Flag("-s", "NUMBER", N_("The seed for the folds or the split (default: 1)")),
    Flag("-p", "RANGE", N_("Print only each row's cluster, with these attributes (0 for none)")),
    *MODEL_FLAGS,
    FILTER,
    WORKING,
)


def run(scheme: Clusterer, flags: Given) -> Iterator[str]:
    if "-l" in flags:
        yield from _report(load_predictor(scheme, flags), flags)
        return
    request = _request(scheme, flags)
    data, model = request.training_data(), request.train()
    # Test before printing, so that a failure is the only output.
    scores, after = request.test(model), []
    seed = flags.number("-s", "seed", 1)
    if "-split-percentage" in flags:
        percent = flags.number("-split-percentage", "percentage", 66.0)
        part, rest = request.split(PercentageSplit(percent, seed, "-preserve-order" in flags))
        tested = clustering_text(request.test(part, data.take(rest)))
        after.append(f"=== Model and evaluation on test split ===\n\n{part.text()}\n{tested}")
    if "-x" in flags:
        mode = CrossValidation(flags.number("-x", "folds", 10), seed)
        likelihood = rounded(held_out_likelihood(scheme, data, mode))
        after.append(f"{mode.folds} fold CV Log Likelihood: {likelihood}")
    yield from _report(Predictor.of(request, model), flags, (request.data, scores))
    yield from after
    if WORKING.flag in flags:
        yield from working_text(scheme.working(data, model, Focus()))


def _request(scheme: Clusterer, flags: Given) -> ClusterRequest:
    data, history = flags.prepared("-t")
    compared = flags.chosen_class(data)
    return ClusterRequest(
        scheme=scheme,
        data=data,
        history=history,
        mode=TrainingSet() if compared is None else ClassesToClusters(compared),
        ignored=ignored_columns(data, flags),
    )


def _report(
    predictor: Predictor, flags: Given, training: tuple[Dataset, ClusterEvaluation] | None = None
) -> Iterator[str]:
    model = predictor.model
    assert isinstance(model, ClusterModel)
    tested = {"training": training} if training else {}
    if "-T" in flags:
        given = load(flags["-T"])
        rows = predictor.ready(given, already_filtered(flags))
        tested["testing"] = given, cluster_evaluation(model, rows, model.assign(rows))
    keep_model(lambda: predictor, flags)
    if "-p" in flags and tested:
        rows, scores = list(tested.values())[-1]
        yield from _assignment_lines(rows, scores.clusters, flags["-p"])
        return
    headings = {name: f"\n=== Clustering stats for {name} data ===\n" for name in tested}
    if training and training[1].match:
        yield headings.pop("training")  # Weka puts it before the model here.
    yield f"\n{model.text()}"
    for name, (_rows, scores) in tested.items():
        yield f"{headings.get(name, '')}\n{clustering_text(scores)}"


def _assignment_lines(rows: Dataset, clusters: Indices, attributes: str) -> Iterator[str]:
    shown = [] if attributes == "0" else sorted(parse_range(attributes, len(rows.attributes)))
    for row, cluster in enumerate(clusters.tolist()):
        cells = ",".join(rows.attributes[i].text(rows.columns[i][row]) for i in shown)
        line = f"{row} {cluster if cluster >= 0 else 'Unclustered'}"
        yield f"{line} ({cells})" if shown else line
