"""Rows and their distances as tables and heat maps."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from algorithms.core.arrays import Floats, Indices
from algorithms.core.messages import Message, Translatable
from algorithms.data.attribute import Kind
from algorithms.data.dataset import Dataset
from algorithms.data.identifiers import naming_columns
from algorithms.views.base import Groups
from algorithms.views.plot import Axis, Heat, Plot
from algorithms.views.table import Cells, Table

_MAX_ATTRIBUTES_LISTED = 8
_MAX_TICKS = 60


def row_names(data: Dataset) -> list[str]:
    """An identifier or the first string attribute, or else each row's number, counted from 1."""
    strings = (i for i, each in enumerate(data.attributes) if each.kind is Kind.STRING)
    for column in (*naming_columns(data), *strings):
        return [data.attributes[column].text(value) for value in data.columns[column]]
    return [str(number) for number in range(1, len(data) + 1)]


def row_table(
    title: Translatable,
    rows: Dataset,
    numbers: Indices,
    figures: Mapping[Translatable, Cells],
    **more: Any,
) -> Table:
    """Each row's number, its first few values, its class and some figures about it."""
    shown = list(rows.inputs[:_MAX_ATTRIBUTES_LISTED])
    shown += [] if rows.class_index is None else [rows.class_index]
    return Table(
        title,
        (Message("Row"), *(rows.names[column] for column in shown), *figures),
        (numbers, *(attribute_cells(rows, column) for column in shown), *figures.values()),
        **more,
    )


def attribute_cells(data: Dataset, column: int) -> Cells:
    attribute = data.attributes[column]
    if attribute.kind is Kind.DATE:
        return tuple(map(attribute.text, data.columns[column]))
    if attribute.is_numeric:
        return data.columns[column]
    return Groups(attribute.name, data.codes(column), attribute.labels)


def matrix_table(title: Translatable, names: Sequence[Translatable], matrix: Floats) -> Table:
    return Table(title, ("", *names), (tuple(names), *np.ascontiguousarray(matrix.T)))


def triangle_table(
    title: Translatable, names: Sequence[Translatable], matrix: Floats, marked: tuple[int, ...] = ()
) -> Table:
    """A matrix below its diagonal, as the textbook writes it. `marked` indexes `names`."""
    rows = (
        [name, *matrix[row, :row].tolist(), *[""] * (len(names) - 1 - row)]
        for row, name in enumerate(names)
        if row
    )
    return Table.of_rows(title, ("", *names[:-1]), rows, marked=tuple(row - 1 for row in marked))


def heat_map(title: Translatable, names: Sequence[Translatable], matrix: Floats) -> Plot:
    axis = Axis(Message("Row"), tuple(names) if len(names) <= _MAX_TICKS else ())
    return Plot(title, axis, axis, (Heat(matrix, name=Message("Distance")),))
