"""A lab report: for each result its data, steps, options, figures, pictures, working and notes."""

from bisect import bisect
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import accumulate, islice

import numpy as np

from algorithms.core import progress
from algorithms.core.files import with_file_names
from algorithms.core.messages import Message, PukekoError, Translatable
from algorithms.core.stored import Choice
from algorithms.data.dataset import Dataset
from algorithms.experiments.plan import Experiment
from algorithms.experiments.request import AnalyseRequest
from algorithms.runs.base import Result
from algorithms.schemes.command_line import (
    describe_scheme,
    format_scheme,
    preset_name,
    value_text,
    without_folders,
)
from algorithms.schemes.options import settings_of
from algorithms.schemes.scheme import Focus, Unread
from algorithms.views.base import Text
from algorithms.views.step import Step
from algorithms.views.table import Rows, Table
from workbench.drawing.labels import one_line
from workbench.drawing.report.views import (
    BRIEF_STEP,
    page_html,
    rows_shown,
    steps_html,
    tagged,
    view_html,
)

MAX_STEPS = 80
_MAX_WORKING_LINES = 400  # more than any of the course's examples needs
_TITLE = Message("Lab report")
_MAX_DATA_ROWS = 20
_MAX_COMMAND_LENGTH = 600


@dataclass(frozen=True, eq=False)
class Section:
    """One result in a report, with the writer's note on it."""

    result: Result
    note: str = ""
    source: str = ""  # the file's name, never its folder


@dataclass(frozen=True, eq=False, kw_only=True)
class Report:
    """What `write_report` writes. The `with_` fields choose the parts of each section."""

    sections: Sequence[Section]
    title: Translatable = _TITLE
    author: str = ""
    notes: str = ""
    with_data: bool = True
    with_pictures: bool = True
    with_output: bool = True
    with_working: bool = True


def report_html(report: Report) -> str:
    return page_html(report.title, _parts(report))


def _parts(report: Report) -> Iterator[str]:
    yield tagged("p", " · ".join(filter(None, (report.author, str(date.today())))), "aside")
    if report.notes:
        yield tagged("p", report.notes)
    if len(report.sections) > 1:
        yield view_html(_summary(report.sections))
    described: dict[tuple[object, ...], int] = {}
    for number, section in enumerate(report.sections, 1):
        progress.report(Message("Writing the report"), (number - 1) / len(report.sections))
        result = section.result
        data = result.request.data
        yield tagged("h2", f"{number}. {_name(result)}: {result.headline}")
        if section.note:
            yield tagged("p", section.note)
        if isinstance(result.request, AnalyseRequest):
            yield from _experiment(result.request.outcome.experiment)
        else:
            held = [data.columns] if data.is_held_sparse else data.columns
            earlier = described.setdefault((*map(id, held), data.class_index), number)
            yield tagged("h3", Message("Data"))
            if earlier < number:
                yield tagged("p", Message("The same as in section {number}.", number=earlier))
            else:
                yield from _data(section, report.with_data)
            yield from _options(result)
        yield from _results(result, report)


def _name(result: Result) -> Translatable:
    request = result.request
    if isinstance(request, AnalyseRequest):
        return request.title
    return preset_name(request.scheme) or request.scheme.name


def _experiment(experiment: Experiment) -> Iterator[str]:
    yield tagged("h3", Message("Data"))
    yield from (tagged("p", _size(table.name, table.data)) for table in experiment.tables)
    yield tagged("h3", Message("Options"))
    for number, scheme in enumerate(experiment.schemes, 1):
        line = one_line(describe_scheme(scheme), _MAX_COMMAND_LENGTH)
        yield tagged("p", f"({number}) {line}", "command")


def _summary(sections: Sequence[Section]) -> Table:
    rows = [
        (number, _name(result), one_line(result.request.data_name, 40), result.headline)
        for number, result in enumerate((section.result for section in sections), 1)
    ]
    return Table.of_rows("", ("", Message("Scheme"), Message("Data"), Message("Result")), rows)


def _data(section: Section, in_full: bool) -> Iterator[str]:
    request = section.result.request
    data, opened = request.data, request.history[0].before if request.history else request.data
    yield tagged("p", _size(section.source or one_line(opened.relation, 80), opened))
    if request.history:
        steps = []
        for number, step in enumerate(request.history, 1):
            command = one_line(describe_scheme(step.scheme, brief=True))
            steps.append((number, command, len(step.after), len(step.after.columns)))
        headers = ("", Message("Filter"), Message("Rows"), Message("Attributes"))
        yield view_html(Table.of_rows(Message("Steps taken"), headers, steps))
    if in_full and len(data):
        yield view_html(_attributes(data))
        if len(data) <= _MAX_DATA_ROWS:
            yield view_html(Rows(Message("All rows"), data))
        else:
            yield view_html(Rows(Message("The first rows"), data.take(slice(5))))


def _size(name: str, data: Dataset) -> Message:
    return Message(
        "{name}. Rows: {rows}. Attributes: {count}.",
        name=name,
        rows=len(data),
        count=len(data.columns),
    )


def _attributes(data: Dataset) -> Table:
    rows = []
    for column, attribute in enumerate(data.attributes):
        if attribute.is_numeric:
            values = data.occurring(column)
            ends = (edge.reduce(values) for edge in (np.fmin, np.fmax))
            extent = " … ".join(attribute.text(float(f"{end:.13g}")) for end in ends)
        else:
            extent = one_line(", ".join(attribute.labels[:30]), 70)
        name: Translatable = attribute.name
        if column == data.class_index:
            name = Message("{name} (class)", name=name)
        rows.append((name, Message(attribute.kind_label), extent, data.missing_counts[column]))
    headers = (Message("Attribute"), Message("Type"), Message("Values"), Message("Missing"))
    return Table.of_rows(Message("Attributes"), headers, rows)


def _options(result: Result) -> Iterator[str]:
    scheme = without_folders(result.request.scheme)
    yield tagged("h3", Message("Options"))
    yield tagged("p", one_line(format_scheme(scheme), _MAX_COMMAND_LENGTH), "command")
    values = (
        (setting.option.name, getattr(scheme, setting.field))
        for setting in settings_of(type(scheme))
    )
    text = [
        f"{name} = {one_line(_option_text(value))}"
        for name, value in values
        if value not in (None, "", ())
    ]
    yield tagged("p", ";  ".join(text), "aside")


def _option_text(value: object) -> Translatable:
    return Message(value.label) if isinstance(value, Choice) else value_text(value)


def _results(result: Result, report: Report) -> Iterator[str]:
    if result.figures:
        yield tagged("h3", Message("Figures"))
        rows = [(figure.name, figure.value) for figure in result.figures]
        yield view_html(Table.of_rows("", (Message("Figure"), Message("Value")), rows))
    if report.with_pictures and result.views:
        yield tagged("h3", Message("Pictures and tables"))
        yield from map(view_html, result.views)
    if report.with_output:
        yield tagged("h3", Message("Output"))
        yield view_html(Text("", result.text))
    if report.with_working and not isinstance(result.model, Unread):
        yield from _working(result)


def _working(result: Result) -> Iterator[str]:
    try:
        steps = list(islice(result.request.working(result, Focus()), MAX_STEPS + 1))
    except PukekoError as error:
        yield tagged("p", with_file_names(error.message), "aside")
        return
    count = min(bisect(list(accumulate(map(_lines, steps))), _MAX_WORKING_LINES) + 1, MAX_STEPS)
    if steps:
        yield tagged("h3", Message("Working"))
        yield steps_html(steps[:count], limits=BRIEF_STEP)
    if len(steps) > count:
        yield tagged("p", Message("The first {count} steps are shown.", count=count), "aside")


def _lines(step: Step) -> int:
    rows = (len(rows_shown(len(table), table.marked, BRIEF_STEP)) + 2 for table in step.tables)
    return 1 + len(step.formulas) + sum(rows)
