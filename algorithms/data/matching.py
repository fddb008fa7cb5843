"""Matching one table to another: new rows to a model's columns, or a file to a result's data."""

import re
import unicodedata
from collections.abc import Hashable, Sequence
from dataclasses import replace
from datetime import datetime
from itertools import compress

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.formats import abbreviated
from algorithms.core.messages import N_, Message, PukekoError, counted
from algorithms.data.arff.dates import FROM_1900, is_yearless
from algorithms.data.attribute import Attribute, Kind
from algorithms.data.dataset import Dataset
from algorithms.data.sparse import ALL_ZERO, ColumnSource, changed_columns
from algorithms.data.timestamps import milliseconds

_LIBSVM_NAME = re.compile(r"att_\d+")
_NAMED = 5


def conform(data: Dataset, header: Dataset) -> Dataset:
    """Return `data` in the layout of `header`, matching columns and labels by name.

    The class may be absent, and is then unknown. A label that `header` lacks becomes missing,
    and `mismatches` says so.
    """
    return _conformed(data, header)[0]


def mismatches(data: Dataset, header: Dataset) -> tuple[Message, ...]:
    """What `conform` could not match, for the user to see beside the result."""
    return _conformed(data, header)[1]


def matched(given: Sequence[str], wanted: Sequence[str]) -> list[int | None]:
    """The place in `wanted` of each text: as written, or else the only one that is the same
    apart from letter case, spacing and the spelling of a number."""
    exactly = {text: place for place, text in enumerate(wanted)}
    if all(text in exactly for text in given):
        return [exactly[text] for text in given]
    loosely: dict[Hashable, int | None] = {}
    for place, key in enumerate(map(_key, wanted)):
        loosely[key] = None if key in loosely else place
    return [exactly[text] if text in exactly else loosely.get(_key(text)) for text in given]


def _key(text: str) -> Hashable:
    plain = unicodedata.normalize("NFKC", text).casefold().replace("_", " ")
    plain = " ".join(plain.split()).removesuffix(".")
    try:
        # Long digits are a code, which a float would confuse with its neighbours.
        return float(plain) if len(plain) < 16 and plain[-1:].isdigit() else plain
    except ValueError:
        return plain


def _conformed(data: Dataset, header: Dataset) -> tuple[Dataset, tuple[Message, ...]]:
    if data.attributes == header.attributes:
        return data.with_class(header.class_index), ()
    attributes, columns, notes = [], list[ColumnSource](), list[Message]()
    for index, (wanted, source) in enumerate(
        zip(header.attributes, _sources(data, header), strict=True)
    ):
        if source is None:
            columns.append(ALL_ZERO if _is_unlisted(wanted, data) else np.full(len(data), np.nan))
        elif data.attributes[source] == wanted:
            columns.append(source)
        else:
            given, is_class = data.attributes[source], index == header.class_index
            cells = data.columns[source]
            wanted, values = _converted(given, cells, wanted, is_class, notes)
            columns.append(source if values is cells else data.held_alike(values))
        attributes.append(wanted)
    changed = replace(
        data,
        attributes=tuple(attributes),
        columns=data.columns_from(columns),
        class_index=header.class_index,
    )
    return changed, tuple(notes)


def _sources(data: Dataset, header: Dataset) -> list[int | None]:
    """The column of `data` for each attribute. No column serves two."""
    sources = matched(header.names, data.names)
    claims = np.bincount([at for at in sources if at is not None], minlength=len(data.names))
    # A basket lists only what was bought, so an item that it never names was not.
    baskets = all(attribute.labels == ("t",) for attribute in data.attributes) and claims.any()
    for index, (wanted, source) in enumerate(zip(header.attributes, sources, strict=True)):
        if source is not None and claims[source] > 1 and data.names[source] != wanted.name:
            sources[index] = source = None
        optional = index == header.class_index or (baskets and wanted.labels == ("t",))
        if source is None and not (optional or _is_unlisted(wanted, data)):
            raise PukekoError(
                Message(
                    "The new rows have no column {name}. Theirs are {names}.",
                    name=wanted.name,
                    names=_listed(data.names, 12),
                )
            )
    return sources


def _is_unlisted(wanted: Attribute, data: Dataset) -> bool:
    """A LIBSVM file has no column for a last position that is 0 in all its rows."""
    numbered = all(map(_LIBSVM_NAME.fullmatch, (wanted.name, *data.names[:1])))
    return data.sparse and numbered and wanted.kind is Kind.NUMERIC


def _converted(
    given: Attribute, values: Floats, wanted: Attribute, is_class: bool, notes: list[Message]
) -> tuple[Attribute, Floats]:
    if wanted.date_format.startswith(FROM_1900) and is_yearless(given.date_format):
        return wanted, values + milliseconds(datetime(1900, 1, 1))
    if given.is_numeric and given.kind_label == wanted.kind_label:
        return wanted, values
    known = ~np.isnan(values)
    if not known.any():
        return wanted, values
    if given.is_numeric:
        if wanted.is_numeric:
            raise _wrong_kind(given, wanted, given.text(values[known][0]))
        distinct, codes = np.unique(values[known], return_inverse=True)
        labels = list(map(given.text, distinct.tolist()))
    else:
        labels, codes = list(given.labels), values[known].astype(np.intp)
    counts = np.bincount(codes, minlength=len(labels))
    if wanted.kind is Kind.STRING:
        wanted, places = replace(wanted, labels=tuple(labels)), np.arange(len(labels), dtype=float)
    elif wanted.is_nominal:
        places = np.array(matched(labels, wanted.labels), dtype=np.float64)
    else:
        places = _as_values(labels, wanted)
    if (lost := np.isnan(places) & (counts > 0)).any():
        strange = list(compress(labels, lost))
        rows, found = int(counts[lost].sum()), int(counts[~lost].sum())
        # Names and codes are new in every row; a few labels that all differ are other labels.
        unrelated = not found and (is_class or rows >= 2 * len(strange))
        if wanted.is_numeric or (given.is_numeric and unrelated):
            raise _wrong_kind(given, wanted, strange[0])
        if unrelated:
            raise PukekoError(
                Message(
                    "Column {name} has {given} in the new rows, but {wanted} in the training "
                    "data. Write ? for an unknown value.",
                    name=wanted.name,
                    given=_listed(strange),
                    wanted=_listed(wanted.labels),
                )
            )
        notes.append(
            counted(
                rows,
                N_("In {name}, the training data lacks {labels}, so {count} cell is missing."),
                N_("In {name}, the training data lacks {labels}, so {count} cells are missing."),
                name=wanted.name,
                labels=_listed(strange),
            )
        )
    converted = np.full(len(values), np.nan)
    converted[known] = places[codes]
    return wanted, converted


def _as_values(labels: list[str], attribute: Attribute) -> Floats:
    from algorithms.data.tables.cells import sure_value

    return np.array([sure_value(label, attribute) for label in labels])


def _wrong_kind(given: Attribute, wanted: Attribute, example: str) -> PukekoError:
    return PukekoError(
        Message(
            "Column {name} is {given} in the new rows, with “{text}”, but {wanted} in the "
            "training data.",
            name=wanted.name,
            given=Message(given.kind_label),
            text=example[:40],
            wanted=Message(wanted.kind_label),
        )
    )


def _listed(texts: Sequence[str], most: int = _NAMED) -> str:
    return abbreviated((text[:40] for text in texts), most)


def same_table(one: Dataset, other: Dataset) -> bool:
    """By attributes, cells and weights; not by name, class, or the way that dates are written."""
    return (
        _declared(one) == _declared(other)
        and _same_values(one.weights, other.weights)
        and _same_columns(one, other)
    )


def _same_columns(one: Dataset, other: Dataset) -> bool:
    columns: Sequence[int] = range(len(one.columns))
    if one.is_held_sparse or other.is_held_sparse:
        plain = [i for i in columns if one.attributes[i].kind is not Kind.STRING]
        if changed_columns(one.listed(plain), other.listed(plain)).any():
            return False
        columns = [i for i in columns if one.attributes[i].kind is Kind.STRING]
    return all(
        _same_cells(one.attributes[i], one.columns[i], other.attributes[i], other.columns[i])
        for i in columns
    )


def _declared(data: Dataset) -> list[Attribute]:
    return [replace(each, date_format="") for each in data.header.attributes]


def _same_cells(attribute: Attribute, cells: Floats, other: Attribute, others: Floats) -> bool:
    if attribute.kind is not Kind.STRING or attribute.labels == other.labels:
        return _same_values(cells, others)
    # Texts are numbered in the order of reading, which a sort or a deletion leaves behind.
    return list(map(attribute.text, cells)) == list(map(other.text, others))


def _same_values(one: Floats, other: Floats) -> bool:
    return one is other or np.array_equal(one, other, equal_nan=True)
