"""The flags of a run that uses every attribute unless told to leave some out."""

from algorithms.core.messages import N_
from algorithms.data.dataset import Dataset
from algorithms.data.ranges import format_range, parse_range
from algorithms.runs.base import Request
from workbench.cli.flags import Flag, Given

IGNORING_FLAGS = (
    Flag("-t", "FILE", N_("The data")),
    Flag("-c", "POSITION", N_("Leave this class out")),
    Flag("--ignore", "RANGE", N_("Leave these attributes out")),
)


def ignored_columns(data: Dataset, flags: Given) -> tuple[int, ...]:
    listed = parse_range(flags.get("--ignore", ""), len(data.attributes))
    target = flags.chosen_class(data)
    return tuple(listed) if target is None else (*listed, target)


def ignoring_tokens(request: Request) -> list[str]:
    return ["--ignore", format_range(request.ignored)] if request.ignored else []
