"""`pukeko run` for a clusterer."""

from collections.abc import Callable, Iterator

from algorithms.clusterers.base import Clusterer, ClusterModel
from algorithms.clusterers.evaluation.scores import (
    ClusterEvaluation,
    cluster_evaluation,
    clustering_text,
    held_out_likelihood,
)
from algorithms.core import convergence
from algorithms.core.arrays import Indices
from algorithms.core.formats import rounded
from algorithms.core.messages import N_
from algorithms.data.dataset import Dataset
from algorithms.data.ranges import parse_range
from algorithms.evaluation.modes import ClassesToClusters, Mode, SuppliedSet, TrainingSet
from algorithms.runs.cluster import ClusterRequest
from algorithms.runs.predictor import Predictor
from algorithms.schemes.scheme import Focus
from algorithms.views.printing import working_text
from workbench.commands.advice import identifier_lines, print_advice
from workbench.commands.flags import DataFiles, Flag, FlagValues, class_tokens, ignoring_tokens
from workbench.commands.model_flags import MODEL_FLAGS, load_predictor, write_model_files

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
)


def read_request(scheme: Clusterer, flags: FlagValues) -> ClusterRequest:
    data, history = flags.prepared("-t")
    mode, ignored = _mode(data, flags), flags.ignored_columns(data)
    return ClusterRequest(scheme=scheme, data=data, history=history, mode=mode, ignored=ignored)


def tokens(request: ClusterRequest, files: DataFiles) -> list[str]:
    start = [*files.tokens("-t", request), *ignoring_tokens(request)]
    if isinstance(mode := request.mode, ClassesToClusters):
        return [*start, *class_tokens(request.data.index_of(mode.class_index))]
    return [*start, *files.mode_tokens(mode)]


def _mode(data: Dataset, flags: FlagValues) -> Mode:
    """The first of the tests that are asked for. `run` prints every one."""
    if (compared := flags.chosen_class(data)) is not None:
        return ClassesToClusters(compared)
    if "-T" in flags:
        return flags.supplied_set()
    return flags.split() if "-split-percentage" in flags else TrainingSet()


def run(scheme: Clusterer, flags: FlagValues) -> Iterator[str]:
    if "-l" in flags:
        loaded = load_predictor(scheme, flags)
        yield from _report(loaded, lambda: loaded, flags)
        return
    request = read_request(scheme, flags)
    with convergence.collecting(passing_on=True) as unconverged:
        data, model = request.training_data(), request.train()
    # Test before printing, so that a failure is the only output.
    scores, after = request.test(model), []
    if "-split-percentage" in flags:
        part, rest = request.split(flags.split())
        tested = clustering_text(request.test(part, data.take(rest)))
        after.append(f"=== Model and evaluation on test split ===\n\n{part.text()}\n{tested}")
    if "-x" in flags:
        mode = flags.cross_validation()
        likelihood = rounded(held_out_likelihood(scheme, data, mode))
        after.append(f"{mode.folds} fold CV Log Likelihood: {likelihood}")
    if "-p" not in flags:
        yield from identifier_lines(request)
    yield from _report(
        Predictor.whole(request, model),
        lambda: Predictor.of(request, model, unconverged),
        flags,
        (request.data, scores),
        request.test_set,
    )
    yield from after
    print_advice(request, model, flags)
    if flags.shows_working:
        yield from working_text(scheme.working(data, model, Focus()))


def _report(
    predictor: Predictor,
    to_save: Callable[[], Predictor],
    flags: FlagValues,
    training: tuple[Dataset, ClusterEvaluation] | None = None,
    test: SuppliedSet | None = None,
) -> Iterator[str]:
    model = predictor.model
    assert isinstance(model, ClusterModel)
    tested = {"training": training} if training else {}
    if "-T" in flags:
        test = test or flags.supplied_set()
        rows = predictor.ready_and_told(test.data, test.filtered)
        tested["testing"] = test.data, cluster_evaluation(model, rows, model.assign(rows))
    write_model_files(to_save, flags)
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
