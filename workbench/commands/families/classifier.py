"""`pukeko run` for a classifier."""

import time
from collections.abc import Iterator
from typing import TYPE_CHECKING

from algorithms.classifiers.base import Classifier, ClassifierModel
from algorithms.core import convergence
from algorithms.core.messages import N_, Message, PukekoError
from algorithms.data import notes
from algorithms.data.identifiers import naming_columns
from algorithms.data.loading import load
from algorithms.data.ranges import parse_range
from algorithms.evaluation.costs import Costs, format_costs, read_costs
from algorithms.evaluation.modes import (
    CrossValidation,
    Mode,
    PercentageSplit,
    SuppliedSet,
    TrainingSet,
)
from algorithms.evaluation.predictions import Predictions
from algorithms.evaluation.scores import Evaluation, costs_text, prediction_lines
from algorithms.runs.base import Request
from algorithms.runs.classify import (
    ClassifyRequest,
    Scores,
    held_out_heading,
    model_text,
    scores_text,
)
from algorithms.schemes.command_line import join_line, scheme_tokens, without_folders
from algorithms.schemes.scheme import Focus
from algorithms.views.printing import table_text, working_text
from workbench.commands.advice import identifier_lines
from workbench.commands.flags import DataFiles, Flag, FlagValues, class_tokens
from workbench.commands.model_flags import MODEL_FLAGS, load_predictor, write_model_files

if TYPE_CHECKING:
    from algorithms.runs.predictor import Predictor

FLAGS = (
    Flag("-t", "FILE", N_("The training data")),
    Flag("-T", "FILE", N_("A test set; without one, the training data is cross-validated")),
    Flag("-c", "POSITION", N_("The class, by position or name (default: last)")),
    Flag("-x", "NUMBER", N_("The number of folds (default: 10)")),
    Flag("-s", "NUMBER", N_("The seed for the folds or the split (default: 1)")),
    Flag("-split-percentage", "NUMBER", N_("Train on this share of the rows and test on the rest")),
    Flag("-preserve-order", "", N_("Do not shuffle before the split")),
    Flag("-no-cv", "", N_("Do not cross-validate")),
    Flag("-m", "FILE", N_("A cost matrix: a file, or a text such as [0 1; 5 0]")),
    Flag("-v", "", N_("Leave out the figures for the training data")),
    Flag("-o", "", N_("Leave out the model")),
    Flag("-do-not-output-per-class-statistics", "", N_("Leave out the figures by class")),
    Flag("-p", "RANGE", N_("Print only the predictions, with these attributes (0 for none)")),
    Flag("-distribution", "", N_("With -p, print the probability of every class")),
    Flag("--cost-benefit", "LABEL", N_("Add the Cost/Benefit analysis of this class")),
    Flag("--target-costs", "MATRIX", N_("Its costs, with that class first, such as [0 5; 1 0]")),
    Flag("--sweep", "NAME=VALUES", N_("Vary an option, size or noise: K=1,3,5 or size=10:100:10")),
    Flag("--noise", "PERCENT", N_("In a sweep, change this share of the training rows’ classes")),
    Flag("--repeats", "NUMBER", N_("In a sweep, repeat the test this often (default: 1)")),
    Flag("--measure", "NAME", N_("In a sweep, the figure to give, as in an experiment")),
    Flag("--plot", "FILE", N_("Save a sweep’s plot, as PNG, SVG or PDF")),
    *MODEL_FLAGS,
)


_NEEDS = {
    "--target-costs": "--cost-benefit",
    **dict.fromkeys(("--noise", "--repeats", "--measure", "--plot"), "--sweep"),
}


def read_request(scheme: Classifier, flags: FlagValues) -> Request:
    if "--sweep" not in flags:
        return _classify_request(scheme, flags)
    from workbench.commands.sweep_flags import sweep_request

    return sweep_request(_classify_request(scheme, flags), flags)


def _classify_request(scheme: Classifier, flags: FlagValues) -> ClassifyRequest:
    for flag, needed in _NEEDS.items():
        if flag in flags and needed not in flags:
            raise PukekoError(Message("{flag} needs {other}.", flag=flag, other=needed))
    data, history = flags.prepared("-t")
    mode, costs = _mode(flags), _costs(flags)
    return ClassifyRequest(scheme=scheme, data=data, history=history, mode=mode, costs=costs)


def tokens(request: Request, files: DataFiles) -> list[str]:
    from workbench.commands.sweep_flags import sweep_tokens

    return [
        *files.tokens("-t", request),
        *(("-m", format_costs(request.costs)) if request.costs else ()),
        *class_tokens(request.data.with_default_class().class_index),
        *(files.mode_tokens(request.test_mode or TrainingSet()) or ["-no-cv"]),
        *sweep_tokens(request),
    ]


def _mode(flags: FlagValues) -> Mode:
    if "-T" in flags:
        return flags.supplied_set()
    if "-split-percentage" in flags:
        return flags.split()
    return TrainingSet() if "-no-cv" in flags else flags.cross_validation()


def run(scheme: Classifier, flags: FlagValues) -> Iterator[str]:
    if "-l" in flags:
        yield from _run_saved(load_predictor(scheme, flags), flags)
        return
    request = _classify_request(scheme, flags)
    started = time.perf_counter()
    with convergence.collecting(passing_on=True) as unconverged:
        model = request.train()
    built = model_text(model, time.perf_counter() - started) if "-o" not in flags else ""
    # Test before printing, so that a failure is the only output.
    scores, tested = _test(request, model)
    analysis = list(_cost_benefit(scores.best, flags))
    if test := request.test_set:
        notes.tell(test.data.relation, request.test_notes())

    def predictor() -> "Predictor":
        from algorithms.runs.predictor import Predictor

        return Predictor.of(request, model, unconverged)

    write_model_files(predictor, flags)
    if "-p" in flags:
        yield from prediction_text(scores.best.predictions, tested, flags)
    else:
        yield from identifier_lines(request)
        yield from request.weka_notes()
        yield from _report(request, model, built, scores, flags)
    yield from analysis
    if flags.shows_working:
        yield from working_text(request.steps(model, scores.best, Focus()))


def _run_saved(predictor: "Predictor", flags: FlagValues) -> Iterator[str]:
    if "-T" not in flags:
        write_model_files(lambda: predictor, flags)
        yield predictor.model.text()
        return
    scores = predictor.evaluate(load(flags["-T"]), flags.already_filtered, _costs(flags))
    write_model_files(lambda: predictor, flags)
    if "-p" not in flags and "-o" not in flags:
        yield f"\n{predictor.model.text()}"
    if "-p" in flags or not scores.total:
        yield from prediction_text(scores.predictions, "on test data", flags)
    if "-p" not in flags:
        yield _figures(Scores(scores), "Error on test data", flags)
    yield from _cost_benefit(scores, flags)


def _cost_benefit(evaluation: Evaluation, flags: FlagValues) -> Iterator[str]:
    if "--cost-benefit" in flags:
        from algorithms.evaluation.cost_benefit import CostBenefit

        costs = read_costs(flags["--target-costs"]) if "--target-costs" in flags else None
        yield "\n" + table_text(CostBenefit.of(evaluation, flags["--cost-benefit"], costs).table())


def _costs(flags: FlagValues) -> Costs | None:
    return read_costs(flags["-m"]) if "-m" in flags else None


def _figures(scores: Scores, heading: str, flags: FlagValues) -> str:
    by_class = "-do-not-output-per-class-statistics" not in flags
    return "\n" + scores_text(scores, heading, by_class=by_class, gap="\n\n")


def prediction_text(predictions: Predictions, tested: str, flags: FlagValues) -> Iterator[str]:
    count, shown = len(predictions.data.attributes), naming_columns(predictions.data)
    if "-p" in flags:
        shown = [] if flags["-p"] == "0" else sorted(parse_range(flags["-p"], count))
    yield f"\n\n=== Predictions {tested} ===\n"
    yield from prediction_lines(predictions, shown, distribution="-distribution" in flags)
    yield ""


def _test(request: ClassifyRequest, model: ClassifierModel) -> tuple[Scores, str]:
    match request.mode:
        case CrossValidation():
            return request.hold_out(request.mode), "under cross-validation"
        case PercentageSplit():
            return request.hold_out(request.mode), "on test split"
        case SuppliedSet():
            return Scores(request.test(model, request.supplied_rows)), "on test data"
    return Scores(request.test(model)), "on training data"


def _report(
    request: ClassifyRequest, model: ClassifierModel, built: str, scores: Scores, flags: FlagValues
) -> Iterator[str]:
    mode = request.mode
    if built and (options := scheme_tokens(without_folders(request.scheme), brief=True)[1:]):
        yield f"\nOptions: {join_line(options)}"
    if request.costs:
        yield f"\n=== Evaluation Cost Matrix ===\n\n{costs_text(request.costs)}"
    if built:
        yield "\n" + built.rstrip("\n")
    if "-v" not in flags:
        on_training = scores if isinstance(mode, TrainingSet) else Scores(request.test(model))
        yield _figures(on_training, "Error on training data", flags)
    if isinstance(mode, CrossValidation | PercentageSplit):
        yield _figures(scores, held_out_heading(mode, request.training_data()), flags)
    elif isinstance(mode, SuppliedSet):
        if not scores.usual.total:
            yield from prediction_text(scores.usual.predictions, "on test data", flags)
        yield _figures(scores, "Error on test data", flags)
