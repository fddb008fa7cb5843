"""Identifiers beside a result: putting them back, and saying that they were left out."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

import numpy as np

from algorithms.core.messages import Message, counted
from algorithms.data.attribute import Attribute
from algorithms.data.dataset import Dataset


def with_identifiers_from(
    source: Dataset, data: Dataset, places: Iterable[tuple[int, Attribute]]
) -> Dataset:
    """`data` with these columns of `source`, which has the same rows. An absent one is blank."""
    attributes, columns = list(data.attributes), list(data.columns)
    for place, attribute in places:
        if attribute.name in data.names:
            continue
        if attribute.name in source.names:
            column = source.index_of(attribute.name)
            attributes.insert(place, replace(source.attributes[column], identifier=True))
            columns.insert(place, source.columns[column])
        else:
            attributes.insert(place, attribute)
            columns.insert(place, np.full(len(data), np.nan))
    whole = replace(data, attributes=tuple(attributes), columns=tuple(columns), left_out=())
    return whole if data.class_index is None else whole.with_class(data.class_attribute.name)


def with_blank_identifiers(data: Dataset, header: Dataset) -> Dataset:
    """With an empty column for each that `header` left out, so that positions count them."""
    return with_identifiers_from(data, data, header.left_out) if header.left_out else data


def beside_identifiers(
    data: Dataset, used: Dataset, change: Callable[[Dataset], Dataset]
) -> Dataset:
    """Change the columns that `used` has, and put those that it left out in front."""
    if data.names == used.names:
        return change(data)
    others = (attribute for _place, attribute in used.left_out)
    return with_identifiers_from(data, change(data.select(used.names)), enumerate(others))


def with_row_names(source: Dataset, data: Dataset, header: Dataset) -> Dataset:
    """Rows in a model's layout, with what its `header` left out and any other identifiers."""
    places = list(header.left_out)
    for column in source.identifiers:
        if source.names[column] not in header.all_names:
            places.append((len(data.names) + len(places), source.attributes[column]))
    return with_identifiers_from(source, data, places) if places else data


def naming_columns(data: Dataset) -> list[int]:
    """The identifiers that can label a row for the reader: names first, then numbers."""
    useful = (
        column
        for column in data.identifiers
        if data.missing_counts[column] < len(data) and not data.attributes[column].is_free_text
    )
    return sorted(useful, key=lambda column: data.attributes[column].is_numeric)


def left_out_notes(used: Dataset) -> Iterator[Message]:
    """What a result says of the columns that its training rows, or their header, left out."""
    gone = [attribute for _place, attribute in used.left_out]
    if names := [each.name for each in gone if not each.is_free_text]:
        yield counted(
            len(names),
            "{names} is an identifier, so it was left out.",
            "{names} are identifiers, so they were left out.",
            names=", ".join(names),
        )
    if names := [each.name for each in gone if each.is_free_text]:
        yield Message(
            "Free text was left out: {names}. To learn from its words, apply StringToWordVector.",
            names=", ".join(names),
        )
