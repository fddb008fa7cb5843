"""Merits from an attribute's table against the class: gain, its two ratios, and chi-squared."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated, ClassVar, TypeAlias

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.formats import abbreviated, readable
from algorithms.core.messages import N_, Message, Translatable
from algorithms.data.dataset import Dataset
from algorithms.schemes.options import Option
from algorithms.schemes.scheme import Focus
from algorithms.selection.base import AttributeEvaluator, Merits
from algorithms.selection.evaluators.contingency import (
    APART,
    BY_COMPLETE_ROWS,
    BY_KNOWN_VALUES,
    Coded,
    check_table_size,
    symmetric_uncertainty,
)
from algorithms.selection.model import ChosenAttributes
from algorithms.stats.contingency import chi_squared, observed_and_expected
from algorithms.views.step import Step

Binarized: TypeAlias = Annotated[
    bool,
    Option("-B", "binarizeNumericAttributes", N_("Split numbers into zero and not zero instead")),
]

_TERMS_SHOWN = 8
_NOISE = 1e-12


@dataclass(frozen=True, kw_only=True)
class CountedEvaluator(AttributeEvaluator):
    help = N_(
        "Numbers are first cut where the class changes, as by the supervised Discretize. "
        "A row with a missing value is shared out over the known values."
    )
    sharing: ClassVar[int] = BY_KNOWN_VALUES

    shares_missing: Annotated[
        bool,
        Option(
            "-M", "missingMerge", N_("Share out missing values; off, missing is a value itself")
        ),
    ] = True

    def check(self, data: Dataset) -> None:
        super().check(data)
        check_table_size(data, [_target(data)])

    def merits(self, data: Dataset) -> Merits:
        values = self.scores(self.coded(data), data.inputs, _target(data))
        # What is zero on paper must tie, whatever the rounding.
        return Merits(data.inputs, np.where(np.abs(values) < _NOISE, 0.0, values))

    def coded(self, data: Dataset) -> Coded:
        return Coded.of(data)

    @abstractmethod
    def scores(self, coded: Coded, columns: Sequence[int], target: int) -> Floats: ...

    def formulas(self, coded: Coded, column: int, target: int, name: str) -> list[Translatable]:
        """The lines that lead to an attribute's merit."""
        table = coded.table(column, target, self.way)
        _, whole, given = coded.entropies([column], target, self.way)[:, 0].tolist()
        sizes, total = table.sum(axis=1), readable(float(table.sum()))
        terms = (
            f"{readable(size)}/{total} × H({', '.join(map(readable, row[row > 0].tolist()))})"
            for size, row in zip(sizes.tolist(), table, strict=True)
            if size > 0
        )
        return [
            Message("H(class) = {value}", value=whole),
            Message(
                "H(class | {name}) = {terms} = {value}",
                name=name,
                terms=abbreviated(terms, _TERMS_SHOWN, " + "),
                value=given,
            ),
            Message(
                "Gain = {whole} − {given} = {value}",
                whole=whole,
                given=given,
                value=round(whole - given, 12),
            ),
        ]

    @property
    def way(self) -> int:
        return self.sharing if self.shares_missing else APART

    def lines(self, data: Dataset) -> list[str]:
        return ["Missing values treated as separate"] * (not self.shares_missing)

    def working(self, data: Dataset, model: ChosenAttributes, focus: Focus) -> Iterator[Step]:
        from algorithms.selection.working import count_table, merit_step, worked

        coded, target = self.coded(data), _target(data)
        for column, merit in worked(model):
            name, table = data.names[column], coded.table(column, target, self.way)
            yield merit_step(
                Message("Count {name} against the class.", name=name),
                merit,
                self.formulas(coded, column, target, name),
                [count_table(name, table, coded.labels[column], coded.labels[target])],
            )


@dataclass(frozen=True, kw_only=True)
class BinarizingEvaluator(CountedEvaluator):
    sharing = BY_COMPLETE_ROWS

    binarize: Binarized = False

    def coded(self, data: Dataset) -> Coded:
        return Coded.of(data, binarize=self.binarize)

    def lines(self, data: Dataset) -> list[str]:
        return super().lines(data) + ["Numeric attributes are just binarized"] * self.binarize


@dataclass(frozen=True, kw_only=True)
class InfoGainAttributeEval(BinarizingEvaluator):
    summary = N_("Judge each attribute by how many bits it tells about the class.")
    heading = "Information Gain Ranking Filter"

    def scores(self, coded: Coded, columns: Sequence[int], target: int) -> Floats:
        _, whole, given = coded.entropies(columns, target, self.way)
        return np.asarray(whole - given)


@dataclass(frozen=True, kw_only=True)
class GainRatioAttributeEval(CountedEvaluator):
    summary = N_("Judge each attribute by its information gain divided by its own entropy.")
    heading = "Gain Ratio feature evaluator"

    def scores(self, coded: Coded, columns: Sequence[int], target: int) -> Floats:
        own, whole, given = coded.entropies(columns, target, self.way)
        return np.asarray(np.divide(whole - given, own, out=np.zeros(len(own)), where=own >= 1e-6))

    def formulas(self, coded: Coded, column: int, target: int, name: str) -> list[Translatable]:
        own, whole, given = coded.entropies([column], target, self.way)[:, 0].tolist()
        ratio = Message(
            "Gain ratio = Gain / H({name}) = {gain} / {own} = {value}",
            name=name,
            gain=round(whole - given, 12),
            own=round(own, 12),
            value=float(self.scores(coded, [column], target)[0]),
        )
        return [*super().formulas(coded, column, target, name), ratio]


@dataclass(frozen=True, kw_only=True)
class SymmetricalUncertAttributeEval(CountedEvaluator):
    summary = N_("Judge each attribute by its information gain, scaled to run from 0 to 1.")
    heading = "Symmetrical Uncertainty Ranking Filter"

    def scores(self, coded: Coded, columns: Sequence[int], target: int) -> Floats:
        return symmetric_uncertainty(coded.entropies(columns, target, self.way))

    def formulas(self, coded: Coded, column: int, target: int, name: str) -> list[Translatable]:
        own, whole, given = coded.entropies([column], target, self.way)[:, 0].tolist()
        ratio = Message(
            "2 × Gain / (H(class) + H({name})) = 2 × {gain} / ({whole} + {own}) = {value}",
            name=name,
            gain=round(whole - given, 12),
            whole=whole,
            own=round(own, 12),
            value=float(self.scores(coded, [column], target)[0]),
        )
        return [*super().formulas(coded, column, target, name), ratio]


@dataclass(frozen=True, kw_only=True)
class ChiSquaredAttributeEval(BinarizingEvaluator):
    summary = N_("Judge each attribute by the chi-squared statistic of its table with the class.")
    heading = "Chi-squared Ranking Filter"

    def scores(self, coded: Coded, columns: Sequence[int], target: int) -> Floats:
        return np.array([chi_squared(coded.table(i, target, self.way)) for i in columns])

    def formulas(self, coded: Coded, column: int, target: int, name: str) -> list[Translatable]:
        seen, expected = observed_and_expected(coded.table(column, target, self.way))
        terms = (
            f"({readable(count)} − {readable(due)})²/{readable(due)}"
            for count, due in zip(seen.tolist(), expected.tolist(), strict=True)
        )
        value = round(float(self.scores(coded, [column], target)[0]), 12)
        return [
            Message("Expected count = row total × column total / all rows"),
            f"χ² = {abbreviated(terms, _TERMS_SHOWN, ' + ')} = {readable(value)}",
        ]


def _target(data: Dataset) -> int:
    return data.index_of(data.class_attribute.name)
