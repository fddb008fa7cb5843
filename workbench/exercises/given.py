"""What a student works from, on screen, on a sheet and in Moodle."""

from collections.abc import Iterable, Iterator
from itertools import compress

import numpy as np

from algorithms.core.messages import Message, Translatable, _
from algorithms.data.dataset import Dataset
from algorithms.exercises.versions import Version
from algorithms.views.table import Cells, Table
from workbench.drawing.documents.blocks import Block, Paragraph
from workbench.drawing.report.views import STEP, view_blocks

DIGITS = Message("Give each number exactly, as a fraction, or to three significant digits.")


def given_blocks(version: Version) -> Iterator[Block]:
    problem, data = version.problem, version.problem.data
    if problem.scheme.family in ("classifier", "evaluator") and data.class_index is not None:
        yield Paragraph(_("The attribute to predict is {name}.", name=data.class_attribute.name))
    yield from table_blocks([_data_table("", data.without(problem.ignored))])
    if (rows := version.rows_to_predict) is not None:
        yield from table_blocks([_data_table(Message("Rows to predict"), rows)])
    for step in version.stated:
        yield Paragraph(str(step.title))
        yield from table_blocks(step.tables)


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
        yield from view_blocks(table, STEP, numbered=False)
