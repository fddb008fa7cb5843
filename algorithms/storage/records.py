"""The core records that payloads hold too: tables, schemes and test modes."""

from dataclasses import dataclass
from typing import Any, NoReturn

import numpy as np

from algorithms.core.messages import PukekoError
from algorithms.data.attribute import Attribute, Kind
from algorithms.data.dataset import Dataset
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
)


class _TableRecord(Record):
    def read_record(self, reader: Reader, record: Json) -> Dataset:
        """Kernels index by a label's number without looking, so each is checked here."""
        data: Dataset = super().read_record(reader, record)
        for attribute, name, column in zip(
            data.attributes, record["columns"], data.columns, strict=True
        ):
            if not attribute.is_numeric and reader.once(
                (_labels_needed, name),
                lambda column=column: _labels_needed(column),  # type: ignore[misc]
            ) > len(attribute.labels):
                raise ValueError("a cell holds a label that its attribute lacks")
        return data


def _labels_needed(column: np.ndarray) -> float:
    if ((column < 0) | (column > np.floor(column))).any():
        return np.inf
    return float(np.fmax.reduce(column, initial=-1)) + 1


TABLE = apart(
    _TableRecord(
        "table",
        Dataset,
        relation=("relation", TEXT),
        attributes=("attributes", apart(listed(ATTRIBUTE))),
        columns=("columns", listed(ARRAY)),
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
