"""`pukeko run` for a distance: the matrix of a table's rows."""

from collections.abc import Iterator

from algorithms.distances.base import Distance
from algorithms.distances.tables import row_names, triangle_table
from algorithms.runs.distances import DistanceRequest
from algorithms.schemes.scheme import Focus
from algorithms.views.printing import table_text, working_text
from workbench.cli.flags import FILTER, WORKING, Given
from workbench.cli.ignoring import IGNORING_FLAGS, ignored_columns

FLAGS = (*IGNORING_FLAGS, FILTER, WORKING)


def run(scheme: Distance, flags: Given) -> Iterator[str]:
    data, history = flags.prepared("-t")
    ignored = ignored_columns(data, flags)
    request = DistanceRequest(scheme=scheme, data=data, history=history, ignored=ignored)
    result = request.run()
    yield "=== Distance matrix ===\n"
    yield table_text(triangle_table("", row_names(data), result.matrix))
    if WORKING.flag in flags:
        yield from working_text(request.working(result, Focus()))
