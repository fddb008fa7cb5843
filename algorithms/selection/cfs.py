"""CfsSubsetEval: attributes that correlate with the class and not with one another."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Annotated

import numpy as np

from algorithms.core.arrays import Flags, Floats
from algorithms.core.formats import terms_text
from algorithms.core.messages import N_, Message
from algorithms.data.dataset import Dataset
from algorithms.schemes.accepts import NOMINAL, NUMERIC, Accepts
from algorithms.schemes.options import Option
from algorithms.schemes.scheme import Focus
from algorithms.selection.base import SubsetEvaluator, class_column
from algorithms.selection.contingency import (
    BY_KNOWN_VALUES,
    MISSING_SEPARATE,
    DiscreteColumns,
    check_table_size,
    symmetric_uncertainty,
)
from algorithms.selection.correlation import Correlations
from algorithms.selection.model import ChosenAttributes
from algorithms.selection.searches import Subset, SubsetScorer
from algorithms.selection.working import subset_name
from algorithms.views.plot import Axis, Heat, Plot
from algorithms.views.step import NamedValue, Step
from algorithms.views.table import Cells, Table

_ATTRIBUTES_SHOWN = 12


class CfsScorer(SubsetScorer):
    """An attribute's correlations with the others are found when a subset first has it."""

    def __init__(self, data: Dataset, missing_apart: bool) -> None:
        self._inputs = data.inputs
        self._missing_rule = MISSING_SEPARATE if missing_apart else BY_KNOWN_VALUES
        self._rows: dict[int, Floats] = {}
        self._measure: DiscreteColumns | Correlations
        self.scales = np.ones(len(data.attributes))
        if data.class_attribute.is_nominal:
            self._measure = DiscreteColumns.of(data)
        else:
            self._measure = Correlations(data.labelled(), missing_apart=missing_apart)
            deviations = self._measure.deviations
            largest = float(deviations[list(data.inputs)].max())
            # The merit is the same at any common scale, and this one cannot overflow.
            self.scales = np.where(deviations > 0, deviations, 1.0) / max(largest, 1.0)
        self.relevance = np.zeros(len(data.attributes))
        target = class_column(data)
        self.relevance[list(data.inputs)] = self._correlations(data.inputs, target)

    def redundancy(self, column: int) -> Floats:
        """Its correlation with each other attribute, and 0 with itself."""
        if column not in self._rows:
            row = np.zeros(len(self.relevance))
            new = [i for i in self._inputs if i != column and i not in self._rows]
            found = self._correlations(new, column)
            # Weka takes none at all as complete, so that an attribute that never varies stays out.
            row[new] = np.where(self._is_undefined(found, new, column), 1.0, found)
            row[list(self._rows)] = [theirs[column] for theirs in self._rows.values()]
            self._rows[column] = row
        return self._rows[column]

    def sums(self, subset: Subset) -> tuple[float, float, Floats]:
        """The merit's numerator, its denominator squared, and each column's redundancy with it."""
        members, overlaps = sorted(subset), np.zeros(len(self.relevance))
        for column in members:
            overlaps += self.scales[column] * self.redundancy(column)
        scales = self.scales[members]
        top, square = scales @ self.relevance[members], scales @ (scales + overlaps[members])
        return float(top), float(square), overlaps

    def sum_formulas(self, subset: Subset) -> tuple[Message, Message]:
        """The first two of `sums`, term by term."""
        members, scales, (top, square, _) = sorted(subset), self.scales, self.sums(subset)
        with_class = terms_text(scales[i] * self.relevance[i] for i in members)
        pairs = terms_text(
            scales[i] * scales[j] * self.redundancy(i)[j] for i, j in combinations(members, 2)
        )
        return (
            Message("With the class: {terms} = {top}", terms=with_class, top=top),
            Message(
                "With one another: {own} + 2 × ({terms}) = {square}",
                own=float(scales[members] @ scales[members]),
                terms=pairs,
                square=square,
            ),
        )

    def merit(self, subset: Subset) -> float:
        top, square, _ = self.sums(subset)
        return top / math.sqrt(square) if square > 0 else 0.0

    def changed_merits(self, subset: Subset, columns: Sequence[int]) -> Floats:
        top, square, overlaps = self.sums(subset)
        changed = np.array(columns, dtype=np.intp)
        signs, scales = np.where(np.isin(changed, list(subset)), -1, 1), self.scales[changed]
        tops = top + signs * scales * self.relevance[changed]
        squares = square + signs * scales * (scales + 2 * overlaps[changed])
        defined = (len(subset) + signs > 0) & (squares > 0)
        return np.where(defined, tops / np.sqrt(np.where(defined, squares, 1)), 0.0)

    def merits_alone(self) -> Floats:
        return self.relevance[list(self._inputs)]

    def _correlations(self, columns: Sequence[int], other: int) -> Floats:
        if isinstance(self._measure, DiscreteColumns):
            found = symmetric_uncertainty(
                self._measure.entropies(columns, other, self._missing_rule)
            )
            found[found < 1e-6] = 0.0
        else:
            found = np.abs(self._measure.with_column(columns, other, jointly=True))
        return found.astype(np.float32).astype(np.float64)  # as Weka keeps them, ties and all

    def _is_undefined(self, found: Floats, columns: Sequence[int], other: int) -> Flags:
        if isinstance(self._measure, DiscreteColumns):
            return np.equal(found, 0)
        deviations = self._measure.deviations
        return np.asarray(np.equal(np.minimum(deviations[list(columns)], deviations[other]), 0))


class LocallyPredictiveScorer(CfsScorer):
    """Afterwards adds each attribute that is closer to the class than to any chosen one."""

    def completed(self, subset: Subset) -> Subset:
        chosen, closest = set(subset), np.zeros(len(self.relevance))
        for column in subset:
            closest = np.maximum(closest, self.redundancy(column))
        for column in sorted(self._inputs, key=lambda column: -self.relevance[column]):
            if column not in chosen and closest[column] <= self.relevance[column]:
                chosen.add(column)
                closest = np.maximum(closest, self.redundancy(column))
        return Subset(chosen)


@dataclass(frozen=True, kw_only=True)
class CfsSubsetEval(SubsetEvaluator):
    """Correlation-based feature selection (Hall, 1999)."""

    summary = N_("Prefer sets of attributes that follow the class and not one another.")
    help = N_(
        "With a nominal class the correlation is symmetric uncertainty, after numbers are cut "
        "where the class changes. With a numeric class it is Pearson's, and attributes with a "
        "wider spread weigh more."
    )
    accepts = Accepts(target=NOMINAL | NUMERIC, weights=False, min_inputs=1)
    heading = "CFS Subset Evaluator"
    ignored_flags = {"-Z": 0, "-P": 1, "-E": 1, "-D": 0}

    missing_apart: Annotated[
        bool, Option("-M", "missingSeparate", N_("Treat missing as a value of its own"))
    ] = False
    locally_predictive: Annotated[
        bool,
        Option(
            "-L",
            "locallyPredictive",
            N_("After the search, add attributes that are closer to the class than to any chosen"),
            common=True,
        ),
    ] = True

    def check(self, data: Dataset) -> None:
        super().check(data)
        check_table_size(data, [*data.inputs, class_column(data)])

    def scoring(self, data: Dataset) -> CfsScorer:
        kind = LocallyPredictiveScorer if self.locally_predictive else CfsScorer
        return kind(data, self.missing_apart)

    def lines(self, data: Dataset) -> list[str]:
        return [
            *["Treating missing values as a separate value"] * self.missing_apart,
            *["Including locally predictive attributes"] * self.locally_predictive,
        ]

    def working(self, data: Dataset, model: ChosenAttributes, focus: Focus) -> Iterator[Step]:

        scorer = self.scoring(data)
        best = sorted(data.inputs, key=lambda i: (i not in model.chosen, -scorer.relevance[i]))
        shown = sorted(best[:_ATTRIBUTES_SHOWN])
        names = tuple(data.names[column] for column in shown)
        matrix = np.array([scorer.redundancy(i)[shown] for i in shown]) + np.eye(len(shown))
        columns: tuple[Cells, ...] = (names, scorer.relevance[shown], *matrix)
        table = Table("", (Message("Attribute"), Message("Class"), *names), columns)
        yield Step(
            Message("Correlate each attribute with the class and with the others."),
            formulas=(
                Message("r = 2 × Gain / (H(A) + H(B)); between two attributes, 0 counts as 1")
                if data.class_attribute.is_nominal
                else Message(
                    "r = |Pearson's r|; in the sums each attribute weighs by its deviation"
                ),
                Message(
                    "Merit = Σ r(attribute, class) / √(attributes + 2 × Σ r(attribute, attribute))"
                ),
            ),
            tables=(table,),
            picture=Plot(
                Message("Correlations"),
                Axis(ticks=names),
                Axis(ticks=names),
                (Heat(matrix, name="r"),),
            ),
        )
        if model.searched:
            top, square, _ = scorer.sums(Subset(model.searched))
            members = subset_name(model, model.searched)
            yield Step(
                Message("For example, take the subset {names}.", names=members),
                formulas=(
                    *scorer.sum_formulas(Subset(model.searched)),
                    Message(
                        "Merit = {top} / √{square} = {merit}",
                        top=top,
                        square=square,
                        merit=model.merit,
                    ),
                ),
                given=(table,),
                figures=(NamedValue(Message("Merit"), model.merit),),
            )
