"""NominalToBinary: labels as columns of 0 and 1."""

from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from algorithms.core.arrays import Indices
from algorithms.core.messages import N_
from algorithms.core.tie_order import weka_order
from algorithms.data.attribute import Attribute
from algorithms.data.dataset import Dataset
from algorithms.data.limits import check_shape
from algorithms.filters.base import Filter
from algorithms.filters.columns import ChangedColumns, ColumnChange, NewColumn
from algorithms.filters.options import AttributeRange, Inverted, SpreadWeight, chosen_columns
from algorithms.schemes.accepts import ANYTHING, NOMINAL, NUMERIC, Accepts
from algorithms.schemes.options import Option
from algorithms.stats.describe import label_weights


@dataclass(frozen=True, eq=False)
class LabelIndicators(ColumnChange, tag="nominaltobinary/1"):
    """Output i is 1 for the label of rank `first + i`; if cumulative, for every later one too."""

    parts: tuple[Attribute, ...]
    ranks: Indices  # of each label
    first: int
    cumulative: bool

    @property
    def width(self) -> int:
        return len(self.parts)

    def outputs(self, data: Dataset) -> list[NewColumn]:
        codes = data.codes(self.column).astype(np.intp)
        test = np.greater_equal if self.cumulative else np.equal
        return [
            (part, np.append(test(self.ranks, rank), np.nan).take(codes))
            for rank, part in enumerate(self.parts, self.first)
        ]


@dataclass(frozen=True, kw_only=True)
class Binarizer(Filter):
    nominal_outputs: Annotated[
        bool,
        Option("-N", "binaryAttributesNominal", N_("Make nominal attributes with labels f and t")),
    ] = False
    all_labels: Annotated[
        bool,
        Option(
            "-A",
            "transformAllValues",
            N_("Make a column for each label even where there are only two"),
        ),
    ] = False
    spread_weight: SpreadWeight = False

    def one_for_each_label(self, data: Dataset, columns: list[int]) -> ChangedColumns:
        changes = []
        for column in columns:
            attribute = data.attributes[column]
            names = [f"{attribute.name}={label}" for label in attribute.labels]
            first = 0
            if len(names) <= 2 and not self.all_labels:
                if self.nominal_outputs:
                    continue
                names, first = names[1:] or [attribute.name], 1
            ranks = np.arange(len(attribute.labels), dtype=np.int32)
            parts = self.parts(attribute, names)
            changes.append(LabelIndicators(column, parts, ranks, first, cumulative=False))
        return ChangedColumns(data.header, tuple(changes))

    def parts(self, attribute: Attribute, names: list[str]) -> tuple[Attribute, ...]:
        check_shape(0, len(names))
        model = Attribute.nominal("", "ft") if self.nominal_outputs else Attribute("")
        weight = attribute.weight / (max(len(names), 1) if self.spread_weight else 1)
        return tuple(replace(model, name=name, weight=weight) for name in names)


@dataclass(frozen=True, kw_only=True)
class NominalToBinary(Binarizer):
    """One-hot coding of nominal attributes."""

    summary = N_("Turn each label into a column of 0 and 1 (one-hot coding).")
    help = N_(
        "An attribute with two labels becomes one column, which is 1 for the second label. "
        "A missing value stays missing in every column. The class is left alone."
    )

    attributes: AttributeRange = "first-last"
    invert: Inverted = False

    def train(self, data: Dataset) -> ChangedColumns:
        columns = chosen_columns(data, self.attributes, NOMINAL, invert=self.invert)
        return self.one_for_each_label(data, columns)


@dataclass(frozen=True, kw_only=True)
class SupervisedNominalToBinary(Binarizer):
    """Orders labels by their mean class, as in CART (Breiman and others, 1984)."""

    summary = N_("Turn labels into columns of 0 and 1, in the order of a numeric class's means.")
    help = N_(
        "With a numeric class, k labels are sorted by their mean class and become k − 1 columns, "
        "each 1 from one label upwards. With a nominal class, each label gets its own column."
    )
    accepts = Accepts(inputs=ANYTHING, target=NOMINAL | NUMERIC, min_rows=0)

    def train(self, data: Dataset) -> ChangedColumns:
        columns = chosen_columns(data, "first-last", NOMINAL)
        if data.class_attribute.is_nominal:
            return self.one_for_each_label(data, columns)
        labelled = data.labelled()
        return ChangedColumns.learnt(labelled, lambda i: self._by_class_mean(labelled, i), columns)

    def _by_class_mean(self, data: Dataset, column: int) -> LabelIndicators:
        attribute, weights = data.attributes[column], label_weights(data, column)
        sums = np.bincount(data.codes(column) + 1, data.weights * data.target, len(weights) + 1)[1:]
        with np.errstate(all="ignore"):
            means = np.where(weights > 0, sums / weights, sums.sum() / weights.sum())
        order = weka_order(np.nan_to_num(means))
        labels = [attribute.labels[code] for code in order]
        check_shape(len(labels), len(labels))
        names = [f"{attribute.name}={','.join(labels[rank:])}" for rank in range(1, len(labels))]
        ranks = np.argsort(order).astype(np.int32)
        return LabelIndicators(column, self.parts(attribute, names), ranks, 1, cumulative=True)
