"""LIBSVM's rows, read by scikit-learn: a class, then pairs such as 3:0.25."""

import io
import re
from itertools import islice
from typing import Any

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.formats import exact
from algorithms.core.messages import Message
from algorithms.data import limits
from algorithms.data.attribute import Attribute
from algorithms.data.columns import Texts, numbered, plain_numbers
from algorithms.data.dataset import Dataset
from algorithms.data.formats.declared import retyped
from algorithms.data.reading import LineFault, ReadChoices, Remarks
from algorithms.data.sparse import SparseColumns
from algorithms.data.timestamps import is_time

_ROW = re.compile(r"^[ \t]*+([^\s#]++)([^\n#]*+)", re.MULTILINE)
_PAIR = re.compile(r"(?:\d+|qid):[+-]?(?:[\d.]+(?:e[+-]?\d+)?|nan|inf)", re.IGNORECASE)
_SAMPLE_ROWS, _SAMPLE_SIZE, _SAMPLE_PAIRS = 30, 200_000, 20
_MOST_CLASSES = 10


def looks_like_libsvm(text: str) -> bool:
    """Most rows have pairs, and not only such as a column of times would have."""
    matches = islice(_ROW.finditer(_half_width(text[:_SAMPLE_SIZE])), _SAMPLE_ROWS)
    rows = [row[2].split(maxsplit=_SAMPLE_PAIRS)[:_SAMPLE_PAIRS] for row in matches]
    if rows and rows[0] and not _PAIR.fullmatch(rows[0][0]):
        return False
    paired = [row for row in rows if row and all(map(_PAIR.fullmatch, row))]
    enough = 2 * len(paired) >= sum(map(bool, rows))
    return enough and not all(is_time(pair) for row in paired for pair in row)


def read_libsvm(text: str, choices: ReadChoices, remarks: Remarks) -> Dataset:
    """The attributes have Weka's names."""
    text, labels, lines = _half_width(text), [], []
    for row in _ROW.finditer(text):
        labels.append(row[1])
        # The library takes only numbers for classes, so it is given none.
        lines.append(f"0{row[2]}\n".encode())
    if (parsed := _parsed(lines)) is None or any(":" in label for label in set(labels)):
        raise _first_fault(text, labels, lines)
    table, _, queries = parsed
    first = 0 if (table.indices == 0).any() else 1
    limits.check_width(table.shape[1] - first + 1, limits.MAX_SPARSE_COLUMNS)
    cells = table.tocsc()[:, first:]
    others = [(Attribute("qid", identifier=True), queries)] if len(queries) == len(labels) else []
    remarks.note(Message("The rows are read as LIBSVM: a value that is not listed is 0."))
    others.append(_class(Texts.of(labels), choices, remarks))
    numbered_inputs = (Attribute(f"att_{index}") for index in range(first, table.shape[1]))
    columns = SparseColumns(len(labels), cells.indptr, cells.indices, cells.data).beside(
        SparseColumns.of(len(labels), (values for _, values in others))
    )
    attributes = (*numbered_inputs, *(attribute for attribute, _ in others))
    return retyped(Dataset(attributes, columns.compact(), sparse=True), choices, remarks)


def _half_width(text: str) -> str:
    """A Chinese input method types these in place of a colon and a space."""
    return text.replace("：", ":").replace("\u3000", " ")


def _parsed(lines: list[bytes]) -> Any:
    from sklearn.datasets import load_svmlight_file

    try:
        return load_svmlight_file(io.BytesIO(b"".join(lines)), zero_based=True, query_id=True)
    except (ValueError, OverflowError):
        return None


def _first_fault(text: str, labels: list[str], lines: list[bytes]) -> LineFault:
    """The library names no line, so the rows are halved until one is left."""
    low, high = 0, len(lines)
    while high - low > 1:
        middle = (low + high) // 2
        sound = _parsed(lines[low:middle]) and ":" not in "".join(labels[low:middle])
        low, high = (middle, high) if sound else (low, middle)
    row = next(islice(_ROW.finditer(text), low, None))
    fault = Message(
        "A LIBSVM row needs a class and then pairs of numbers, such as 3:0.25, with rising "
        "positions."
    )
    return LineFault(text.count("\n", 0, row.start()) + 1, fault)


def _class(column: Texts, choices: ReadChoices, remarks: Remarks) -> tuple[Attribute, Floats]:
    """The format does not say whether its classes are codes or amounts."""
    numbers = plain_numbers(["nan" if text == "?" else text for text in column.distinct])
    if numbers is None:
        labels, places = numbered([None if text == "?" else text for text in column.distinct])
        return Attribute.nominal("class", labels), column.spread(places)
    values, codes = column.spread(numbers), np.unique(numbers[~np.isnan(numbers)])
    are_codes = len(codes) <= min(_MOST_CLASSES, len(values) - 1) and (codes.round() == codes).all()
    if not are_codes or "class" in dict(choices.types):
        return Attribute("class"), values
    remarks.note(Message("The class has few whole values, so they are read as labels."))
    ranks = np.where(np.isnan(values), np.nan, codes.searchsorted(values))
    return Attribute.nominal("class", map(exact, codes.tolist())), ranks
