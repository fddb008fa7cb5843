"""What a report says of the data, and of the steps that were taken with it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from algorithms.core.formats import abbreviated
from algorithms.core.languages import CHINESE, current_language
from algorithms.core.messages import _
from algorithms.core.short_names import short_names
from algorithms.data.dataset import Dataset
from algorithms.data.identifiers import is_personal
from algorithms.evaluation import modes
from algorithms.experiments.request import AnalyseRequest
from algorithms.experiments.sweep_request import SweepRequest
from algorithms.filters.base import Applied
from algorithms.filters.questionnaire.headings import is_questionnaire
from algorithms.runs.base import Request
from algorithms.schemes.command_line import describe_scheme, preset_name
from algorithms.schemes.name_search import names_of
from algorithms.schemes.scheme import Scheme
from algorithms.views.table import Rows, Table
from workbench.drawing.documents.blocks import Block, Items, Paragraph
from workbench.drawing.labels import one_line
from workbench.drawing.report.views import view_blocks

_MAX_DATA_ROWS = 20
_MAX_LABELS, _LONGEST_LABELS = 8, 60
_LONGEST_COMMAND, _LONGEST_NAME = 200, 24


@dataclass(frozen=True, eq=False)
class DataUsed:
    """A table, the filters that made it, and the run that it went into, if any."""

    name: str  # of the file, never its folder
    data: Dataset
    history: tuple[Applied, ...] = ()
    request: Request | None = None

    @property
    def title(self) -> str:
        return self.name or one_line(self.opened.relation, 80)

    @property
    def opened(self) -> Dataset:
        return self.history[0].before if self.history else self.data


def with_course_name(scheme: Scheme, text: str) -> str:
    """In Chinese, `text` goes in brackets after what the course calls the scheme."""
    name = preset_name(scheme) or scheme.name
    chinese = names_of(name, "", scheme.family).chinese * (current_language() == CHINESE)
    if not chinese:
        return text
    return chinese if text in chinese.split() else f"{chinese}（{text}）"


def first_uses(uses: Sequence[DataUsed]) -> list[DataUsed]:
    """One for each table that was opened."""
    firsts: dict[tuple[int, ...], DataUsed] = {}
    for use in uses:
        tables = [use]
        if isinstance(use.request, AnalyseRequest):
            tables = [DataUsed(t.name, t.data) for t in use.request.outcome.experiment.tables]
        for table in tables:
            firsts.setdefault(_identity(table.opened), table)
    return list(firsts.values())


def data_blocks(uses: Sequence[DataUsed], *, in_full: bool) -> Iterator[Block]:
    """Values come from the filtered table, so that nothing which the student removed is printed."""
    for use in first_uses(uses):
        size = {"rows": len(use.opened), "count": len(use.opened.attributes)}
        yield Paragraph(_("{name}. Rows: {rows}. Attributes: {count}.", name=use.title, **size))
        subject = _("{name}, after filtering", name=use.title) if use.history else use.title
        if in_full and len(use.data):
            yield from view_blocks(_attributes(use.data), subject=subject)
        if in_full and 0 < len(use.data) <= _MAX_DATA_ROWS:
            yield from view_blocks(Rows(_("All rows"), _anonymous(use.data)), subject=subject)


def _anonymous(data: Dataset) -> Dataset:
    """A report is handed on, so it lists answers without who gave them."""
    if not is_questionnaire(data):
        return data
    return data.select([name for name in data.names if not is_personal(name)] or data.names)


def steps_blocks(uses: Sequence[DataUsed]) -> list[Block]:
    """One numbered list, in which a filter that several runs share stands once."""
    lines: list[str] = []
    reached: dict[int, int] = {}  # for each filter, the number of its line
    in_use: object = None  # the last filter, or else the opened table
    for use in uses:
        if isinstance(use.request, AnalyseRequest):
            lines.append(_experiment(use.request))
            continue
        shared = [step for step in use.history if id(step) in reached]
        start = shared[-1] if shared else _identity(use.opened)
        if start != in_use and shared:
            lines.append(_("Go back to the data of step {number}.", number=reached[id(start)]))
        elif start != in_use:
            lines.append(_("Open {name}.", name=use.title))
        for step in use.history[len(shared) :]:
            lines.append(_applied(step))
            reached[id(step)] = len(lines)
        in_use = use.history[-1] if use.history else start
        if use.request:
            lines.append(_run(use.request))
    return [Items(lines, numbered=True)] if lines else []


def _identity(data: Dataset) -> tuple[int, ...]:
    """Choosing the class makes another Dataset of the same columns."""
    return tuple(map(id, [data.columns] if data.is_held_sparse else data.columns))


def _attributes(data: Dataset) -> Table:
    rows = []
    for column, attribute in enumerate(data.attributes):
        if data.missing_counts[column] == len(data):
            extent = ""
        elif attribute.identifier or is_personal(attribute.name):
            values = data.occurring(column)
            count = len(np.unique(values[~np.isnan(values)]))
            extent = _("Different values: {count}", count=count)
        elif attribute.is_numeric:
            values = data.occurring(column)
            ends = (edge.reduce(values) for edge in (np.fmin, np.fmax))
            extent = " … ".join(attribute.text(float(f"{end:.13g}")) for end in ends)
        else:
            extent = _(", ").join(attribute.labels[:_MAX_LABELS])
            # Many labels, or free text, may be people's names, addresses or own words.
            is_private = attribute.free_text or not attribute.is_nominal
            if is_private or len(attribute.labels) > _MAX_LABELS or len(extent) > _LONGEST_LABELS:
                extent = _("Different values: {count}", count=len(attribute.labels))
        rows.append((attribute.name, _(attribute.kind_label), extent, data.missing_counts[column]))
    headers = (_("Attribute"), _("Type"), _("Values"), _("Missing"))
    return Table.of_rows(_("Attributes"), headers, rows)


def _command(scheme: Scheme) -> str:
    return with_course_name(scheme, one_line(describe_scheme(scheme, brief=True), _LONGEST_COMMAND))


def _applied(step: Applied) -> str:
    before, after, command = step.before, step.after, _command(step.scheme)
    size = {"rows": len(after), "count": len(after.attributes)}
    sentences = [_("Apply {filter}. Rows: {rows}. Attributes: {count}.", filter=command, **size)]
    if (len(before), len(before.attributes)) == (len(after), len(after.attributes)):
        sentences = [_("Apply {filter}.", filter=command)]
    # The command counts columns, in a table that the reader does not see.
    if (kept := set(after.names)) < set(before.names):
        sentences.append(
            _("Removed: {names}.", names=_names(x for x in before.names if x not in kept))
        )
    elif changed := _changed_names(before, after):
        sentences.append(_("Changed: {names}.", names=_names(changed)))
    return _joined(sentences)


def _changed_names(before: Dataset, after: Dataset) -> list[str]:
    """Of the attributes that were replaced, or got another type, role or labels."""
    now = set(after.header.attributes)
    return [each.name for each in before.header.attributes if each not in now]


def _names(names: Iterable[str]) -> str:
    return abbreviated(map(one_line, short_names(names, _LONGEST_NAME)), _MAX_LABELS, _(", "))


def _run(request: Request) -> str:
    sentences = [_("Run {scheme}.", scheme=_command(request.scheme))]
    if isinstance(request, SweepRequest):
        sweep = request.sweep
        varied = {"name": sweep.label(request.scheme), "values": _(", ").join(sweep.listed)}
        sentences.append(
            _("Vary {name}: {values}. Repeats: {count}.", count=sweep.repeats, **varied)
        )
        if sweep.noise:
            sentences.append(
                _("Class noise: {percent}% of the training rows.", percent=sweep.noise)
            )
    if target := request.class_used:
        sentences.append(_("The class is “{name}”.", name=target))
    if request.ignored:
        names = abbreviated((request.data.names[i] for i in request.ignored), _MAX_LABELS, _(", "))
        sentences.append(_("Ignored: {names}.", names=names))
    return _joined([*sentences, _test(request)])


def _experiment(request: AnalyseRequest) -> str:
    plan = request.outcome.experiment
    compared = _(
        "Compare {schemes} on {data}. Repeats: {count}.",
        schemes="; ".join(map(_command, plan.schemes)),
        data=request.data_name,
        count=plan.repeats,
    )
    return _joined([compared, _test(request)])


def _joined(sentences: Sequence[str]) -> str:
    return " ".join(filter(None, sentences)).replace("。 ", "。")


def _test(request: Request) -> str:
    match request.test_mode:
        case modes.CrossValidation(folds, seed):
            return _("Test by {folds}-fold cross-validation, seed {seed}.", folds=folds, seed=seed)
        case modes.PercentageSplit(percent):
            return _("Train on {percent}% of the rows, and test on the rest.", percent=percent)
        case modes.SuppliedSet(data):
            return _("Test on a supplied set. Rows: {rows}.", rows=len(data))
        case modes.ClassesToClusters(column):
            return _("Compare the clusters with “{name}”.", name=request.data.names[column])
        case modes.TrainingSet() if request.scheme.family == "classifier":
            return _("Test on the training set.")
    return ""
