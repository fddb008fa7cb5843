"""Turning a table into the plain numbers that a formula needs: 0/1 columns, and scaling."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.messages import Message
from algorithms.core.stored import Stored
from algorithms.data.dataset import Dataset
from algorithms.filters.base import Filter, FittedFilter, chained
from algorithms.schemes.accepts import Offer, Refusal
from algorithms.stats.least_squares import Columns

MAX_CELLS = 500_000_000  # rows times inputs, once each label has a column
_LARGEST_NUMBER = 1e140  # the sum of the squares of many such is still finite


@dataclass(frozen=True, eq=False)
class Encoding(Stored, tag="linearregression.encoding/1"):
    """Fitted filters that leave only numeric inputs."""

    filters: FittedFilter
    names: tuple[str, ...]  # of the inputs that come out

    def columns(self, data: Dataset) -> list[Floats]:
        return _input_columns(self.filters.transform(data))

    def values(self, row: Dataset) -> Floats:
        """The encoded inputs of a table of one row."""
        return np.array([column[0] for column in self.columns(row)])


@dataclass(frozen=True, eq=False)
class Scaling(Stored, tag="linearregression.scaling/1"):
    """Each input less its offset, over its scale."""

    offsets: Floats
    scales: Floats

    @classmethod
    def none(cls, columns: Columns) -> "Scaling":
        return cls(np.zeros(len(columns)), np.ones(len(columns)))

    @classmethod
    def to_range(cls, columns: Columns, *, centred: bool = False) -> "Scaling":
        """From 0 to 1, or from −1 to 1 if `centred`."""
        low, high = (
            np.nan_to_num([end.reduce(column, initial=np.nan) for column in columns])
            for end in (np.fmin, np.fmax)
        )
        offsets, scales = ((high + low) / 2, (high - low) / 2) if centred else (low, high - low)
        return cls(offsets.copy(), np.where(scales > 0, scales, 1.0))

    @classmethod
    def standard(cls, columns: Columns, weights: Floats) -> "Scaling":
        total = weights.sum() or 1.0
        means = np.array([column @ weights / total for column in columns])
        squares = [np.square(x - mean) @ weights for x, mean in zip(columns, means, strict=True)]
        deviations = np.sqrt(np.array(squares) / (total - 1 if total > 1 else total))
        return cls(means, np.where(deviations > 1e-14 * np.abs(means), deviations, 1.0))

    def stacked(self, columns: Columns, rows: int) -> Floats:
        """Inputs by rows."""
        table = np.array(columns, dtype=np.float64).reshape(len(self.scales), rows)
        with np.errstate(all="ignore"):
            table -= self.offsets[:, None]
            table /= self.scales[:, None]
        return table

    def matrix(self, columns: Columns, rows: int) -> Floats:
        """Rows by inputs."""
        return np.ascontiguousarray(self.stacked(columns, rows).T)

    def points(self, columns: Columns, rows: int) -> Floats:
        """`matrix`, with 0 for a missing value."""
        points = self.matrix(columns, rows)
        points[np.isnan(points)] = 0
        return points


def encoded(data: Dataset, *filters: Filter) -> tuple[Encoding, list[Floats]]:
    """Fit the filters in turn; return them, and the input columns that they leave."""
    chain, data = chained(filters, data)
    return Encoding(chain, tuple(data.names[i] for i in data.inputs)), _input_columns(data)


def check_width(scheme: str, data: Dataset, max_inputs: int) -> None:
    """Refuse a table that has too many inputs once each label has a column."""
    counts = (len(data.attributes[i].labels) for i in data.inputs)
    width = sum(count if count > 2 else 1 for count in counts)
    limit = min(max_inputs, MAX_CELLS // max(len(data), 1))
    if width <= limit:
        return
    widest = max(data.inputs, key=lambda i: len(data.attributes[i].labels))
    raise Refusal(
        Message(
            "With a column for each label the data has {count} inputs, and {scheme} takes "
            "{limit} at most on this many rows. Remove identifiers, or select attributes first.",
            count=width,
            scheme=scheme,
            limit=limit,
        ),
        [Offer.remove(data, widest)] if len(data.attributes[widest].labels) > 2 else [],
    )


def check_magnitudes(
    scheme: str, data: Dataset, inputs: Sequence[int], largest: float = _LARGEST_NUMBER
) -> None:
    """Refuse numbers beyond `largest` in these inputs or the class of the labelled rows."""
    rows, target = data.labelled(), data.index_of(data.class_attribute.name)
    huge = [
        column
        for column in (*inputs, target)
        if rows.attributes[column].is_numeric
        and np.fmax.reduce(np.abs(rows.columns[column]), initial=0) > largest
    ]
    if huge:
        raise Refusal(
            Message(
                "{scheme} cannot take the infinite or huge numbers in {name}.",
                scheme=scheme,
                name=data.names[huge[0]],
            ),
            [] if target in huge else [Offer.remove(data, *huge)],
        )


def _input_columns(data: Dataset) -> list[Floats]:
    return [data.columns[column] for column in data.inputs]
