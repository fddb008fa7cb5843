"""The core records that payloads hold too: tables, schemes and test modes."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NoReturn

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.messages import PukekoError
from algorithms.data.attribute import Attribute, Kind
from algorithms.data.dataset import Dataset
from algorithms.data.sparse import SparseColumns
from algorithms.evaluation import modes
from algorithms.filters.base import Filter
from algorithms.schemes.command_line import format_scheme, parse_scheme, split_line
from algorithms.schemes.scheme import Scheme, UnknownScheme
from algorithms.storage.entries import Json, Reader, Writer
from algorithms.storage.formats import (
    ARRAY,
    FLAG,
    NUMBER,
    TEXT,
    WHOLE,
    Format,
    Record,
    apart,
    checked,
    choice,
    expect,
    listed,
    one_of,
    optional,
    row,
)

_MOST_LABELS_IN_PLACE = 50


def _read_texts(_reader: Reader, texts: Json) -> tuple[str, ...]:
    if not set(map(type, expect(list, texts))) <= {str}:
        raise TypeError("a label is not text")
    return tuple(texts)


_TEXTS = Format("[text]", lambda _writer, texts: texts, _read_texts)
_TEXTS_APART = apart(_TEXTS)


def _write_labels(writer: Writer, labels: tuple[str, ...]) -> Json:
    return labels if len(labels) <= _MOST_LABELS_IN_PLACE else _TEXTS_APART.write(writer, labels)


def _read_labels(reader: Reader, labels: Json) -> Any:
    return (_TEXTS_APART if isinstance(labels, str) else _TEXTS).read(reader, labels)


ATTRIBUTE = Record(
    "attribute",
    Attribute,
    name=("name", TEXT),
    type=("kind", choice(Kind)),
    labels=("labels", Format("[text] or part([text])", _write_labels, _read_labels)),
    date_format=("date_format", TEXT),
    weight=("weight", NUMBER),
    identifier=("identifier", FLAG),
    free_text=("free_text", FLAG),
    multiple_response=("multiple_response", FLAG),
)


class _TableRecord(Record):
    def read_record(self, reader: Reader, record: Json) -> Dataset:
        """Kernels index by a label's number without looking, so each is checked here."""
        fields = self.read_fields(reader, record)
        # Or a false height would have the weights made up, at any size.
        if (height := getattr(fields["columns"], "height", 0)) and height != len(fields["weights"]):
            raise ValueError("the columns and the weights need the same length")
        data = Dataset(**fields)
        names = record["columns"]
        for place, attribute in enumerate(data.attributes):
            if attribute.is_numeric:
                continue
            key = _labels_needed, names[place] if isinstance(names, list) else (data, place)
            if reader.once(key, partial(_labels_needed, data, place)) > len(attribute.labels):
                raise ValueError("a cell holds a label that its attribute lacks")
        return data


def _labels_needed(data: Dataset, place: int) -> float:
    column = data.occurring(place)
    if ((column < 0) | (column > np.floor(column))).any():
        return np.inf
    return float(np.fmax.reduce(column, initial=-1)) + 1


_DENSE_COLUMNS = listed(ARRAY)
_PLACED_COLUMNS = listed(row(WHOLE, ARRAY))
_SPARSE_COLUMNS = checked(
    Record(
        "sparse-columns",
        SparseColumns,
        height=("height", WHOLE),
        starts=("starts", ARRAY),
        rows=("rows", ARRAY),
        values=("values", ARRAY),
        dense=(
            "dense",
            Format(
                _PLACED_COLUMNS.name,
                lambda writer, columns: _PLACED_COLUMNS.write(writer, columns.items()),
                lambda reader, columns: dict(_PLACED_COLUMNS.read(reader, columns)),
            ),
        ),
    ),
    SparseColumns.check,
)


def _write_columns(writer: Writer, columns: Sequence[Floats]) -> Json:
    sparse = isinstance(columns, SparseColumns)
    return (_SPARSE_COLUMNS if sparse else _DENSE_COLUMNS).write(writer, columns)


def _read_columns(reader: Reader, columns: Json) -> Any:
    return (_SPARSE_COLUMNS if isinstance(columns, dict) else _DENSE_COLUMNS).read(reader, columns)


_COLUMNS = Format("[array] or sparse-columns", _write_columns, _read_columns, (_SPARSE_COLUMNS,))

TABLE = apart(
    _TableRecord(
        "table",
        Dataset,
        relation=("relation", TEXT),
        attributes=("attributes", apart(listed(ATTRIBUTE))),
        columns=("columns", _COLUMNS),
        weights=("weights", ARRAY),
        class_index=("class_index", optional(WHOLE)),
        sparse=("sparse", FLAG),
        default_class=("default_class", TEXT),
        left_out=("left_out", listed(row(WHOLE, ATTRIBUTE))),
    )
)


@dataclass(frozen=True, kw_only=True)
class _UnknownFilter(UnknownScheme, Filter):
    def train(self, data: Dataset) -> NoReturn:
        self.check(data)


def _command_line(unknown: type[UnknownScheme]) -> Format:
    def parsed(line: str) -> Scheme:
        try:
            return parse_scheme(line)
        except PukekoError:
            split_line(line)  # it is printed again, so its quotes must close
            return unknown(line=line)

    return Format(
        "command",
        lambda writer, scheme: writer.once(scheme, format_scheme),
        lambda reader, line: reader.once(
            (unknown.__name__, expect(str, line)), lambda: parsed(line)
        ),
    )


SCHEME, FILTER = _command_line(UnknownScheme), _command_line(_UnknownFilter)

MODE = one_of(
    "mode",
    Record("training-set", modes.TrainingSet),
    Record(
        "supplied-set",
        modes.SuppliedSet,
        table=("data", TABLE),
        filtered=("filtered", optional(FLAG)),
    ),
    Record("cross-validation", modes.CrossValidation, folds=("folds", WHOLE), seed=("seed", WHOLE)),
    Record(
        "percentage-split",
        modes.PercentageSplit,
        percent=("percent", NUMBER),
        seed=("seed", WHOLE),
        preserve_order=("preserve_order", FLAG),
    ),
    Record("classes-to-clusters", modes.ClassesToClusters, class_index=("class_index", WHOLE)),
)
