"""Reading one table's column in the type and labels of another's."""

from dataclasses import replace

import numpy as np

from algorithms.core.messages import Message, PukekoError
from algorithms.data.attribute import Attribute
from algorithms.data.dataset import Dataset
from algorithms.filters.attributes.converting import CellsAsStrings, TextsAsNumbers
from algorithms.filters.columns import NewColumn, looked_up


def in_terms_of(
    attribute: Attribute, data: Dataset, column: int, *, lenient: bool = False
) -> NewColumn:
    """`attribute`, with the labels that it lacks at its end, and the column's cells under it.

    A text where a number is wanted is a fault, or if lenient a missing value.
    """
    source, values = data.attributes[column], data.columns[column]
    if attribute.is_numeric and source.is_numeric:
        if attribute.kind_label != source.kind_label and not np.isnan(values).all():
            raise PukekoError(
                Message(
                    "{first} and {second} cannot be matched: only one of them holds dates.",
                    first=attribute.name,
                    second=source.name,
                )
            )
        return attribute, values
    if attribute.is_numeric:
        change = TextsAsNumbers(column, attribute.kind, lenient, attribute.is_time)
        return attribute, change.outputs(data)[0][1]
    if source.is_numeric:
        [(source, values)] = CellsAsStrings(column).outputs(data)
    codes = {label: code for code, label in enumerate(attribute.labels)}
    new = [label for label in dict.fromkeys(source.labels) if label not in codes]
    codes |= {label: code for code, label in enumerate(new, len(attribute.labels))}
    renumbered = looked_up(Dataset((source,), (values,)), 0, [codes[x] for x in source.labels])
    return replace(attribute, labels=(*attribute.labels, *new)), renumbered
