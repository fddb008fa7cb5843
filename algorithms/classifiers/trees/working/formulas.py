"""Impurity as the textbook writes it: by name, as a formula, and in a table of subsets."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from algorithms.classifiers.trees.growing.impurity import (
    ABSOLUTE_ERROR,
    ENTROPY,
    GINI,
    SQUARED_ERROR,
    mixedness,
)
from algorithms.classifiers.trees.growing.sorted_table import SortedTable
from algorithms.classifiers.trees.structure.shape import SUM, WEIGHT
from algorithms.core.arrays import Floats
from algorithms.core.formats import abbreviated, readable
from algorithms.core.messages import N_, Message, Translatable
from algorithms.views.step import NamedValue
from algorithms.views.table import Cells, Table

MOST_TERMS = 12
_MOST_CLASSES = 20
_MOST_BRANCHES = 50

# The name of a set's impurity, of what a test leaves of it, and of the difference.
_NAMES = {
    ENTROPY: (N_("Entropy"), N_("Conditional entropy"), N_("Gain")),
    GINI: (N_("Gini value"), N_("Gini index"), N_("Gini decrease")),
    SQUARED_ERROR: (N_("Squared error"), N_("Squared error left"), N_("Error decrease")),
    ABSOLUTE_ERROR: (N_("Absolute error"), N_("Absolute error left"), N_("Error decrease")),
}


@dataclass(frozen=True)
class Line:
    """`name = terms = value`, whose value practice mode asks for."""

    name: Translatable
    terms: str
    value: float

    @property
    def formula(self) -> Message:
        if not self.terms:
            return Message("{name} = {value}", name=self.name, value=float(self.value))
        return Message(
            "{name} = {terms} = {value}", name=self.name, terms=self.terms, value=float(self.value)
        )

    @property
    def figure(self) -> NamedValue:
        return NamedValue(self.name, float(self.value))


def joined(terms: Iterable[str], sign: str) -> str:
    return abbreviated(terms, MOST_TERMS, f" {sign} ")


def fractions(parts: Floats) -> list[str]:
    """Each part that is not zero, over the whole."""
    whole = readable(float(parts.sum()), 2)
    return [f"{readable(part, 2)}/{whole}" for part in parts[parts > 0][: MOST_TERMS + 1].tolist()]


def entropy_terms(parts: Floats) -> str:
    return "−" + joined((f"{part} × log₂({part})" for part in fractions(parts)), "−")


class Measure:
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
        figures = mixedness(sums, self.kind)
        return figures if self.table.is_nominal else self.in_units(figures * self.weights(sums))

    def line(self, sums: Floats, name: Translatable = "") -> Line:
        if self.kind == ENTROPY:
            terms = entropy_terms(sums)
        elif self.kind == GINI:
            terms = "1 − " + joined((f"({part})²" for part in fractions(sums)), "−")
        else:
            terms = f"Σ(y − {readable(float(self._means(sums[None])[0]))})²"
        return Line(name or self.name, terms, float(self.of(sums[None])[0]))

    def left_line(self, sums: Floats) -> Line:
        """What is left in the branches of a test."""
        weights = self.weights(sums)
        figures = self.of(sums)[weights > 0]
        shown = [readable(figure) for figure in figures[: MOST_TERMS + 1].tolist()]
        if not self.table.is_nominal:
            return Line(self.left_name, joined(shown, "+"), float(figures.sum()))
        terms = (f"{a} × {b}" for a, b in zip(fractions(weights), shown, strict=True))
        value = float(figures @ weights[weights > 0] / weights.sum())
        return Line(self.left_name, joined(terms, "+"), value)

    def subsets(self, heading: Translatable, names: Sequence[Translatable], sums: Floats) -> Table:
        sums = sums[:_MOST_BRANCHES]
        columns: list[Cells] = [tuple(names[:_MOST_BRANCHES]), self.weights(sums).copy()]
        if self.table.is_nominal:
            headers: Sequence[Translatable] = self.table.data.class_attribute.labels[:_MOST_CLASSES]
            columns += [sums[:, label].copy() for label in range(len(headers))]
        else:
            headers = [Message("Mean")]
            columns.append(self._means(sums))
        return Table("", (heading, Message("Rows"), *headers, self.name), (*columns, self.of(sums)))

    def _means(self, sums: Floats) -> Floats:
        weights = np.where(sums[:, WEIGHT] > 0, sums[:, WEIGHT], np.nan)
        return np.asarray(self.table.origin + self.table.unit * (sums[:, SUM] / weights))
