"""`pukeko run` for an attribute evaluator."""

from collections.abc import Iterator

from algorithms.core.messages import N_
from algorithms.evaluation.modes import TrainingSet
from algorithms.runs.select import SelectRequest
from algorithms.schemes.command_line import format_scheme, parse_scheme
from algorithms.schemes.scheme import Focus
from algorithms.selection.base import Evaluator
from algorithms.selection.searches import SearchMethod
from algorithms.views.printing import working_text
from workbench.commands.advice import identifier_lines, print_advice
from workbench.commands.flags import DataFiles, Flag, FlagValues, class_tokens

FLAGS = (
    Flag("-i", "FILE", N_("The data")),
    Flag("-s", '"SEARCH OPTIONS"', N_("The search (default: Ranker, or BestFirst for subsets)")),
    Flag("-c", "POSITION", N_("The class, by position or name (default: last)")),
    Flag("-x", "NUMBER", N_("Also choose in each of this many folds")),
    Flag("-n", "NUMBER", N_("The seed for the folds (default: 1)")),
)


def read_request(scheme: Evaluator, flags: FlagValues) -> SelectRequest:
    search = parse_scheme(flags["-s"], "search") if "-s" in flags else scheme.usual_search()
    assert isinstance(search, SearchMethod)
    mode = flags.cross_validation("-n") if "-x" in flags else TrainingSet()
    data, history = flags.prepared("-i")
    if not scheme.accepts.target:
        data = data.with_class(flags.chosen_class(data))  # as in Weka, only if it is asked for
    return SelectRequest(scheme=scheme, search=search, data=data, history=history, mode=mode)


def tokens(request: SelectRequest, files: DataFiles) -> list[str]:
    name = request.class_used
    return [
        *files.tokens("-i", request),
        *("-s", format_scheme(request.search_method, brief=True)),
        *class_tokens(request.data.index_of(name) if name else None),
        *files.mode_tokens(request.mode, "-n"),
    ]


def run(scheme: Evaluator, flags: FlagValues) -> Iterator[str]:
    request = read_request(scheme, flags)
    folds, model = request.cross_validate(), request.train()
    yield from identifier_lines(request)
    yield model.text()
    if folds:
        yield folds.text()
    print_advice(request, model, flags)
    if flags.shows_working:
        yield from working_text(request.steps(model, Focus()))
