"""`pukeko run` for an outlier detector."""

from collections.abc import Iterator

from algorithms.core.messages import N_
from algorithms.data.saving import save
from algorithms.outliers.base import OutlierDetector
from algorithms.runs.outliers import OutlierRequest
from algorithms.schemes.scheme import Focus
from algorithms.views.printing import working_text
from workbench.commands.advice import identifier_lines, print_advice
from workbench.commands.flags import IGNORING_FLAGS, DataFiles, Flag, FlagValues, ignoring_tokens

FLAGS = (
    *IGNORING_FLAGS,
    Flag("--all", "", N_("Rank every row")),
    Flag("-o", "FILE", N_("Save the data without its outliers")),
)


def read_request(scheme: OutlierDetector, flags: FlagValues) -> OutlierRequest:
    data, history = flags.prepared("-t")
    ignored = flags.ignored_columns(data)
    return OutlierRequest(scheme=scheme, data=data, history=history, ignored=ignored)


def tokens(request: OutlierRequest, files: DataFiles) -> list[str]:
    return [*files.tokens("-t", request), *ignoring_tokens(request)]


def run(scheme: OutlierDetector, flags: FlagValues) -> Iterator[str]:
    request = read_request(scheme, flags)
    model = request.train()
    notes = save(request.without_outliers(model), flags["-o"]) if "-o" in flags else ()
    yield from identifier_lines(request)
    yield request.report(model, len(request.data) if "--all" in flags else None)
    yield from map(str, notes)
    print_advice(request, model, flags)
    if flags.shows_working:
        yield from working_text(scheme.working(request.training_data(), model, Focus()))
