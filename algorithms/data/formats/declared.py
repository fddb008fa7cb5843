"""What the formats that declare their columns have in common."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.formats import abbreviated
from algorithms.core.messages import Message
from algorithms.data.attribute import Attribute
from algorithms.data.columns import Texts
from algorithms.data.dataset import Dataset
from algorithms.data.reading import ReadChoices, Remarks

_MOST_NAMED = 8


def retyped(data: Dataset, choices: ReadChoices, remarks: Remarks) -> Dataset:
    """With the types that the user chose, each column read again as if from its text."""
    # Imported late: every ARFF file is checked for being KEEL's, and needs neither.
    from algorithms.data.tables.source import TableBody
    from algorithms.data.tables.type_inference import converted

    for name, kind in choices.types:
        column = data.index_of(name)
        attribute, values = data.attributes[column], data.columns[column]
        if attribute.kind is not kind:
            body = TableBody([_texts(attribute, values)], np.arange(1, len(data) + 1))
            only = replace(choices, types=((name, kind),), decimal=".")
            new = converted([name], body, only, ".", remarks)[0]
            changed = replace(new.attributes[0], identifier=attribute.identifier)
            data = data.with_column(column, changed, new.columns[0])
    return data


def with_declared_roles(
    data: Dataset, classes: Sequence[str], others: Sequence[str], remarks: Remarks
) -> Dataset:
    """The last of `classes` is the class. No scheme learns from the rest, or from `others`."""
    remarks.declared = True
    aside = dict.fromkeys([*others, *classes[:-1]])
    if classes:
        remarks.note(Message("The file makes {name} the class.", name=classes[-1]))
    if aside:
        remarks.note(
            Message(
                "The file does not count {names} among the inputs, so they are identifiers.",
                names=listed(list(aside)),
            )
        )
    attributes = tuple(replace(each, identifier=each.name in aside) for each in data.attributes)
    return replace(data, attributes=attributes, default_class=classes[-1] if classes else "")


def listed(names: Sequence[str]) -> str:
    return abbreviated(names, _MOST_NAMED)


def _texts(attribute: Attribute, values: Floats) -> Texts:
    distinct, codes = np.unique(values, return_inverse=True)
    return Texts(list(map(attribute.text, distinct.tolist())), codes)
