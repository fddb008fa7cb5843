"""Carrying a student's own threshold into the figures of its split."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from algorithms.classifiers.trees.engine.growth import start_growth
from algorithms.classifiers.trees.engine.sorted_table import SortedTable
from algorithms.core.arrays import Floats, Indices
from algorithms.views.expression import Expression, number
from algorithms.views.figure import Figure


@dataclass(frozen=True, eq=False)
class OwnThreshold:
    """A node's rows, which are parted anew only when a student's answers are marked."""

    table: SortedTable
    rows: Indices
    weights: Floats
    column: int
    strict: bool  # whether the test is < and not <=
    best: Expression  # stands for the right threshold

    def followed(self, figure: Figure, work: Callable[[Floats], Expression]) -> Figure:
        """`work` finds the figure from the sums of two branches."""
        worked = figure.expression or number(figure.value)
        rework = partial(self._reworked, work)
        return replace(figure, expression=worked.depending_on(self.best, rework))

    def _reworked(self, work: Callable[[Floats], Expression], cut: float) -> Expression | None:
        sides = self._sides(cut)
        if not all(map(len, sides)) or len(sides[0]) == len(self._sides(self.best.value)[0]):
            return None
        roots = (start_growth(self.table, self.rows[side], self.weights[side]) for side in sides)
        return work(np.array([root.nodes.sums[0] for root in roots]))

    def _sides(self, cut: float) -> list[Indices]:
        """A row without a value is on neither."""
        values = self.table.data.columns[self.column][self.rows]
        tests = (values < cut, values >= cut) if self.strict else (values <= cut, values > cut)
        return [np.flatnonzero(test).astype(np.int32) for test in tests]
