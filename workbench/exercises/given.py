"""What a student works from, on screen, on a sheet and in Moodle."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import compress

import numpy as np

from algorithms.core.messages import Message, Translatable, _
from algorithms.data.dataset import Dataset
from algorithms.distances.base import Distance
from algorithms.distances.minkowski import MinkowskiDistance, NormalizableDistance
from algorithms.exercises.problem import Problem
from algorithms.exercises.versions import Version
from algorithms.schemes.command_line import preset_name, value_text, without_folders
from algorithms.schemes.options import settings_of
from algorithms.schemes.scheme import Scheme
from algorithms.views.table import Cells, Table
from workbench.drawing.documents.blocks import Block, Paragraph
from workbench.drawing.report.views import STEP, view_blocks

DIGITS = Message("Give each number exactly, as a fraction, or to three significant digits.")


def given_blocks(version: Version) -> Iterator[Block]:
    problem, data = version.problem, version.problem.data
    stated = version.stated
    said = {str(step.title) for step in stated}
    yield from (Paragraph(each) for each in _conventions(problem) if each not in said)
    yield from table_blocks([_data_table("", data.without(problem.ignored))])
    if (rows := version.rows_to_predict) is not None:
        yield from table_blocks([_data_table(Message("Rows to predict"), rows)])
    for step in stated:
        yield Paragraph(str(step.title))
        yield from table_blocks(step.tables)


def _conventions(problem: Problem) -> Iterator[str]:
    """What the teacher chose in the window, and the student cannot see."""
    scheme, data = problem.scheme, problem.data
    if scheme.family == "classifier" or (
        scheme.family == "evaluator" and data.class_index is not None
    ):
        name = data.with_default_class().class_attribute.name
        yield _("The attribute to predict is {name}.", name=name)
    yield _method(scheme)
    # IBk's `measure` is its distance, in whichever of two options that is named.
    named = (getattr(scheme, "measure", None), getattr(scheme, "distance", scheme))
    if distance := next((each for each in named if isinstance(each, Distance)), None):
        order = f" (p = {distance.order:g})" if isinstance(distance, MinkowskiDistance) else ""
        if order or distance is not scheme:
            yield _("Rows are compared by {name}.", name=distance.name + order)
        is_scaled = isinstance(distance, NormalizableDistance) and not distance.dont_normalize
        if is_scaled and any(each.is_numeric for each in data.attributes):
            yield _("Distances use each number scaled from 0 to 1.")


def _method(scheme: Scheme) -> str:
    """With each option that was changed, so that no two keys share a sheet."""
    scheme, preset = without_folders(scheme), preset_name(scheme)
    changed = [
        f"{setting.option.name} = {value_text(each, brief=True)}"
        for setting in settings_of(type(scheme))
        if (value := getattr(scheme, setting.field)) != setting.default
        for each in (value if setting.repeated else [value])
    ]
    name = f"{scheme.name} ({'; '.join(changed)})" if changed else scheme.name
    return _("The method is {name}.", name=preset or name)


def _data_table(title: Translatable, data: Dataset) -> Table:
    """The attributes that are only present or absent become one column of baskets."""
    items = [i for i, each in enumerate(data.attributes) if each.labels == ("t",)]
    rest = data.without(items)
    headers: list[Translatable] = [Message("Row"), *rest.names]
    columns: list[Cells] = [np.arange(1, len(data) + 1, dtype=np.int32)]
    for attribute, column in zip(rest.attributes, rest.columns, strict=True):
        columns.append(tuple(map(attribute.text, column.tolist())))
    if items:
        names = [data.names[i] for i in items]
        headers.append(Message("Items"))
        columns.append(tuple(", ".join(compress(names, row == 0)) for row in data.matrix(items)))
    return Table(title, tuple(headers), tuple(columns))


def table_blocks(tables: Iterable[Table]) -> Iterator[Block]:
    for table in tables:
        # Whole, since the answers rest on every row.
        yield from view_blocks(table, replace(STEP, whole_rows=len(table)), numbered=False)
