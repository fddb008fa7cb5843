"""`pukeko run` for an attribute evaluator."""

from collections.abc import Iterator

from algorithms.core.messages import N_
from algorithms.evaluation.modes import CrossValidation, Mode, TrainingSet
from algorithms.runs.select import SelectRequest
from algorithms.schemes.command_line import parse_scheme
from algorithms.schemes.scheme import Focus
from algorithms.selection.base import Evaluator, SearchMethod
from algorithms.views.printing import working_text
from workbench.cli.flags import FILTER, WORKING, Flag, Given

FLAGS = (
    Flag("-i", "FILE", N_("The data")),
    Flag("-s", '"SEARCH OPTIONS"', N_("The search (default: Ranker, or BestFirst for subsets)")),
    Flag("-c", "POSITION", N_("The class, by position or name (default: last)")),
    Flag("-x", "NUMBER", N_("Also choose in each of this many folds")),
    Flag("-n", "NUMBER", N_("The seed for the folds (default: 1)")),
    FILTER,
    WORKING,
)


def run(scheme: Evaluator, flags: Given) -> Iterator[str]:
    search = parse_scheme(flags["-s"], "search") if "-s" in flags else scheme.usual_search()
    assert isinstance(search, SearchMethod)
    mode: Mode = TrainingSet()
    if "-x" in flags:
        mode = CrossValidation(flags.number("-x", "folds", 10), flags.number("-n", "seed", 1))
    data, history = flags.prepared("-i")
    request = SelectRequest(scheme=scheme, search=search, data=data, history=history, mode=mode)
    folds, model = request.cross_validate(), request.train()
    yield model.text()
    if folds:
        yield folds.text()
    if WORKING.flag in flags:
        yield from working_text(request.steps(model, Focus()))
