"""Entropy, Gini and errors as the working writes them: figures, formulas and tables."""

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from algorithms.classifiers.trees.engine.impurity import (
    ABSOLUTE_ERROR,
    ENTROPY,
    GINI,
    SQUARED_ERROR,
    node_impurity,
)
from algorithms.classifiers.trees.engine.sorted_table import SortedTable
from algorithms.classifiers.trees.engine.tree_arrays import SUM, WEIGHT
from algorithms.core.arrays import Floats
from algorithms.core.formats import readable
from algorithms.core.messages import N_, Message, Translatable
from algorithms.views.expression import (
    Expression,
    Slip,
    fraction,
    log2,
    number,
    product,
    square,
    summed,
)
from algorithms.views.figure import Figure
from algorithms.views.table import Cells, Table

_MAX_CLASSES_SHOWN = 20
MAX_BRANCHES_SHOWN = 50
# The name of a set's impurity, of what a test leaves of it, and of the difference.
_NAMES = {
    ENTROPY: (N_("Entropy"), N_("Conditional entropy"), N_("Gain")),
    GINI: (N_("Gini value"), N_("Gini index"), N_("Gini decrease")),
    SQUARED_ERROR: (N_("Squared error"), N_("Squared error left"), N_("Error decrease")),
    ABSOLUTE_ERROR: (N_("Absolute error"), N_("Absolute error left"), N_("Error decrease")),
}


class ImpurityMeasure:
    """A nominal class's impurity is per row; a number's errors are totals, in its own units."""

    def __init__(self, table: SortedTable, measure: int) -> None:
        self.table, self.kind = table, measure
        self.name, self.left_name, self.gain_name = map(Message, _NAMES[measure])

    def in_units(self, figures: Floats | float) -> Floats:
        power = {SQUARED_ERROR: 2, ABSOLUTE_ERROR: 1}.get(self.kind, 0)
        return self.table.in_class_units(np.asarray(figures), power)

    def weights(self, sums: Floats) -> Floats:
        return np.asarray(sums.sum(axis=-1) if self.table.is_nominal else sums[..., WEIGHT])

    def of(self, sums: Floats) -> Floats:
        """For each row of sums."""
        figures = node_impurity(sums, self.kind)
        return figures if self.table.is_nominal else self.in_units(figures * self.weights(sums))

    def figure(
        self,
        sums: Floats,
        name: Translatable = "",
        key: str = "impurity",
        cell: tuple[int, int, int] | None = None,
    ) -> Figure:
        value, worked = float(self.of(sums[None])[0]), None
        if self.kind == ENTROPY:
            worked = worked_entropy(sums, value)
        elif self.kind == GINI:
            worked = summed(chain([1.0], (-square(part) for part in _fractions(sums))), value)
        return Figure(name or self.name, value, key, worked, cell)

    def formula(self, figure: Figure, sums: Floats) -> Translatable:
        if self.table.is_nominal:
            return figure.equation()
        return figure.written(figure.name, f"Σ(y − {readable(float(self._means(sums[None])[0]))})²")

    def after_split(self, sums: Floats, branches: Sequence[Figure]) -> Figure:
        """What is left in the branches of a test, of which `branches` are the first with rows."""
        return Figure(self.left_name, self._left(sums), "left", self.worked_left(branches, sums))

    def worked_left(self, branches: Sequence[Figure], sums: Floats) -> Expression:
        weights = self.weights(sums)
        figures = self.of(sums)[weights > 0]
        terms = [*(each.term for each in branches), *figures[len(branches) :].tolist()]
        whole = summed(terms, figures.sum())
        if not self.table.is_nominal:
            return whole
        parts = map(product, zip(_fractions(weights), terms, strict=True))
        return summed(parts, self._left(sums)).unless(Slip.UNWEIGHTED, whole / len(terms))

    def worked_branch(self, branch: int, sums: Floats) -> Expression:
        return self.figure(sums[branch]).term

    def _left(self, sums: Floats) -> float:
        weights = self.weights(sums)
        figures = self.of(sums)[weights > 0]
        if not self.table.is_nominal:
            return float(figures.sum())
        return float(figures @ weights[weights > 0] / weights.sum())

    def subsets(self, heading: Translatable, names: Sequence[Translatable], sums: Floats) -> Table:
        sums = sums[:MAX_BRANCHES_SHOWN]
        columns: list[Cells] = [tuple(names[:MAX_BRANCHES_SHOWN]), self.weights(sums).copy()]
        if self.table.is_nominal:
            headers: Sequence[Translatable] = self.table.data.class_attribute.labels[
                :_MAX_CLASSES_SHOWN
            ]
            columns += [sums[:, label].copy() for label in range(len(headers))]
        else:
            headers = [Message("Mean")]
            columns.append(self._means(sums))
        return Table("", (heading, Message("Rows"), *headers, self.name), (*columns, self.of(sums)))

    def _means(self, sums: Floats) -> Floats:
        weights = np.where(sums[:, WEIGHT] > 0, sums[:, WEIGHT], np.nan)
        return np.asarray(self.table.origin + self.table.unit * (sums[:, SUM] / weights))


def weight_term(weight: float) -> Expression:
    return number(weight, readable(weight, 2))


def _fractions(parts: Floats) -> Iterator[Expression]:
    """Each part that is not zero, over the whole."""
    whole = weight_term(float(parts.sum()))
    return (fraction(weight_term(part), whole) for part in parts[parts > 0].tolist())


def worked_entropy(parts: Floats, value: float) -> Expression:
    return summed((-(part * log2(part)) for part in _fractions(parts)), value)
