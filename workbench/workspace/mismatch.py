"""Telling a result of the open data from one of another file, other steps or another class."""

from algorithms.core.formats import abbreviated
from algorithms.core.messages import Message
from algorithms.data.matching import same_table
from algorithms.experiments.request import AnalyseRequest
from algorithms.filters.history import class_name
from algorithms.runs.base import Request
from algorithms.runs.reuse import ReuseRequest
from workbench.workspace.document import DataHistory, Run

_STEPS_NAMED = 4


def mismatch_note(run: Run, table: DataHistory | None) -> Message | None:
    """What the result is of, unless that is the open data with its class."""
    request = run.result.request
    if isinstance(request, AnalyseRequest):
        return _experiment_mismatch_note(request, table)
    if isinstance(request, ReuseRequest):
        name = run.data_name
        return Message("This result is of a model that was trained earlier, on {name}.", name=name)
    return (
        data_mismatch_note(run, table) or (table and _class_mismatch_note(request, table)) or None
    )


def data_mismatch_note(run: Run, table: DataHistory | None) -> Message | None:
    """`mismatch_note`, whichever the class is."""
    request = run.result.request
    name = run.data_name
    if table is None or table.source.name != name:
        return Message("This result is of {name}, not of the open data.", name=name)
    steps = [step.scheme for step in request.history]
    if steps == [step.scheme for step in table.applied] and same_table(request.data, table.data):
        return None
    if run.source is not table.source:
        return Message(
            "This result is of {name} as it was opened earlier, not of the open data.", name=name
        )
    if not steps:
        return Message(
            "This result is of {name} before any step. The data has changed since.", name=name
        )
    return Message(
        "This result is of {name} after {steps}. The data has changed since.",
        name=name,
        steps=abbreviated((step.name for step in steps), _STEPS_NAMED),
    )


def _class_mismatch_note(request: Request, table: DataHistory) -> Message | None:
    used = request.class_used
    chosen = table.data.with_default_class() if request.needs_class else table.data
    if used in (None, class_name(chosen)):
        return None
    if not used:
        return Message("This result has no class, though one is chosen now.")
    return Message(
        "This result has {name} as its class, not the class that is chosen now.", name=used
    )


def _experiment_mismatch_note(request: AnalyseRequest, table: DataHistory | None) -> Message | None:
    """An experiment names its files itself; only the table without one was the open data."""
    for subject in request.outcome.experiment.tables:
        if not subject.path and not (
            table
            and same_table(subject.data, table.data)
            and subject.data.with_default_class().class_index
            == table.data.with_default_class().class_index
        ):
            return Message(
                "In this result, {name} is not the data that is open now.", name=subject.name
            )
    return None
