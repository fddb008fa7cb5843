"""One result in a report: its overview and its main views, in about two pages."""

from bisect import bisect
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, islice

from algorithms.classifiers.base import ClassifierModel
from algorithms.core.files import with_file_names
from algorithms.core.messages import Message, PukekoError, _
from algorithms.core.stored import Choice
from algorithms.experiments.request import AnalyseRequest
from algorithms.experiments.sweep_request import SweepRequest
from algorithms.runs.base import Result
from algorithms.runs.overview import overview
from algorithms.schemes.command_line import preset_name, value_text, without_folders
from algorithms.schemes.options import settings_of
from algorithms.schemes.scheme import Focus, Scheme, Unread
from algorithms.views.base import View
from algorithms.views.hierarchy import Tree
from algorithms.views.plot import Plot
from algorithms.views.step import Step
from algorithms.views.table import Confusion, Table
from workbench.drawing.confusion import confusion_table
from workbench.drawing.documents.blocks import Block, Heading, Paragraph, Style, Tabular
from workbench.drawing.labels import one_line
from workbench.drawing.report.method import with_course_name
from workbench.drawing.report.tables import rows_shown
from workbench.drawing.report.views import (
    BRIEF_RESULT,
    BRIEF_STEP,
    RESULT,
    step_blocks,
    text_block,
    view_blocks,
)

MAX_STEPS = 80
_MAX_WORKING_LINES = 400  # more than any of the course's examples needs
_MAX_TABLES = 2  # beside the main view and the confusion matrix
_MAX_MODEL_LINES = 30
_RULES = Message("Rules")
_RULE_COLUMNS = tuple(map(Message, ("If", "Then", "Support", "Confidence", "Lift")))


def result_name(result: Result) -> str:
    request = result.request
    if isinstance(request, AnalyseRequest | SweepRequest):
        return str(request.title)
    return preset_name(request.scheme) or request.scheme.name


def result_title(result: Result) -> str:
    """Its name, and in Chinese what the course calls it."""
    if isinstance(result.request, AnalyseRequest | SweepRequest):
        return result_name(result)
    return with_course_name(result.request.scheme, result_name(result))


def overview_blocks(result: Result) -> Iterator[Block]:
    """The options, what the result comes to, and its figures beside their baselines."""
    if isinstance(result.request, AnalyseRequest):
        return
    if options := _options(without_folders(result.request.scheme)):
        yield Paragraph(_("Options: {options}", options=options), Style.ASIDE)
    glance = overview(result)
    yield from (Paragraph(str(each)) for each in (glance.sentence, *glance.cautions) if each)
    if glance.figures:
        rows = [(str(each.name), each.text, str(each.baseline or "")) for each in glance.figures]
        width = 3 if any(each.baseline for each in glance.figures) else 2
        headers = (_("Figure"), _("Value"), _("To compare"))[:width]
        caption = _("{name}: {title}", name=result_name(result), title=_("Main figures"))
        yield Tabular(headers, [row[:width] for row in rows], caption, numeric=(1,))


def views_blocks(result: Result, *, every: bool) -> Iterator[Block]:
    views, limits = (result.views, RESULT) if every else (main_views(result), BRIEF_RESULT)
    if not every and _is_told_only_in_text(result):
        yield text_block(result.model.text())
    for view in views:
        yield from view_blocks(view, limits, subject=result_name(result))


def main_views(result: Result) -> list[View]:
    """The overview's picture, the confusion matrix, and the first tables that sum something up."""
    if (first := overview(result).picture) is None:
        return []
    chosen, tables = [_brief_rules(first)], 0
    for view in result.views:
        if view is first:
            continue
        if isinstance(view, Confusion):
            chosen.append(confusion_table(view))
        elif isinstance(view, Table) and tables < _MAX_TABLES and _sums_up(view, first, result):
            chosen.append(view)
            tables += 1
    if all(isinstance(view, Table) for view in chosen):
        chosen += islice((view for view in result.views if isinstance(view, Plot)), 1)
    return chosen


def working_blocks(result: Result) -> Iterator[Block]:
    if isinstance(result.model, Unread):
        return
    try:
        steps = list(islice(result.request.working(result, Focus()), MAX_STEPS + 1))
    except PukekoError as error:
        yield Paragraph(str(with_file_names(error.message)), Style.ASIDE)
        return
    count = min(bisect(list(accumulate(map(_lines, steps))), _MAX_WORKING_LINES) + 1, MAX_STEPS)
    if steps:
        yield Heading(_("Working"), 3)
        yield from step_blocks(steps[:count], limits=BRIEF_STEP)
    if len(steps) > count:
        yield Paragraph(_("The first {count} steps are shown.", count=count), Style.ASIDE)


def _brief_rules(view: View) -> View:
    """Association rules keep their three usual measures, which leaves room for their words."""
    if not isinstance(view, Table) or not set(_RULE_COLUMNS) <= set(view.headers):
        return view
    columns = tuple(view.columns[view.headers.index(header)] for header in _RULE_COLUMNS)
    return replace(view, headers=_RULE_COLUMNS, columns=columns)


def _sums_up(table: Table, first: View, result: Result) -> bool:
    """Not a line for each row of the data, and not the tree again as rules."""
    if isinstance(first, Tree) and table.title == _RULES:
        return False
    if table.title == Message("Predictions"):
        return False
    return len(table) <= BRIEF_RESULT.whole_rows or len(table) != len(result.request.data)


def _is_told_only_in_text(result: Result) -> bool:
    """Whether the model is a short formula, which none of its views spells out."""
    if result.request.scheme.family != "classifier" or not isinstance(
        result.model, ClassifierModel
    ):
        return False
    if not result.views:
        return False
    if isinstance(result.views[0], Tree | Table):
        return False
    return 0 < len(result.model.text().splitlines()) <= _MAX_MODEL_LINES


def _options(scheme: Scheme) -> str:
    """The common ones, and any other that was changed."""

    def text(value: object) -> str:
        if isinstance(value, tuple):
            return ", ".join(map(text, value))
        return _(value.label) if isinstance(value, Choice) else value_text(value, brief=True)

    values = ((each, getattr(scheme, each.field)) for each in settings_of(type(scheme)))
    return "; ".join(
        f"{setting.option.name} = {one_line(text(value))}"
        for setting, value in values
        if value not in (None, "", ()) and (setting.option.common or value != setting.default)
    )


def _lines(step: Step) -> int:
    whole, some = BRIEF_STEP.whole_rows, BRIEF_STEP.some_rows
    rows = (len(rows_shown(len(table), table.marked, whole, some)) + 2 for table in step.tables)
    return 1 + len(step.formulas) + sum(rows)
