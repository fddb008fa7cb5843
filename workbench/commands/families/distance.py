"""`pukeko run` for a distance: the matrix of a table's rows."""

from collections.abc import Iterator

from algorithms.distances.base import Distance
from algorithms.distances.views import row_names, triangle_table
from algorithms.runs.distances import DistanceRequest
from algorithms.schemes.scheme import Focus
from algorithms.views.printing import table_text, working_text
from workbench.commands.advice import identifier_lines
from workbench.commands.flags import IGNORING_FLAGS, DataFiles, FlagValues, ignoring_tokens

FLAGS = IGNORING_FLAGS


def read_request(scheme: Distance, flags: FlagValues) -> DistanceRequest:
    data, history = flags.prepared("-t")
    ignored = flags.ignored_columns(data)
    return DistanceRequest(scheme=scheme, data=data, history=history, ignored=ignored)


def tokens(request: DistanceRequest, files: DataFiles) -> list[str]:
    return [*files.tokens("-t", request), *ignoring_tokens(request)]


def run(scheme: Distance, flags: FlagValues) -> Iterator[str]:
    request = read_request(scheme, flags)
    result = request.run()
    yield from identifier_lines(request)
    yield "=== Distance matrix ===\n"
    yield table_text(triangle_table("", row_names(request.data), result.matrix))
    if flags.shows_working:
        yield from working_text(request.working(result, Focus()))
