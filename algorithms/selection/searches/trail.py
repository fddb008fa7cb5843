"""What the searches through subsets share: a start, and a record of their steps."""

from collections.abc import Sequence
from typing import Annotated, Any, TypeAlias

import numpy as np

from algorithms.core import progress
from algorithms.core.arrays import Floats
from algorithms.core.formats import aligned
from algorithms.core.messages import N_, Message
from algorithms.data.dataset import Dataset
from algorithms.filters.options import listed_for_learner
from algorithms.schemes.options import Option, Role
from algorithms.selection.base import Evaluator, Subset, SubsetEvaluator
from algorithms.selection.model import ChosenAttributes, Expansion

StartSet: TypeAlias = Annotated[
    str, Option("-P", "startSet", N_("The attributes to start from"), role=Role.ATTRIBUTES)
]

_EXPANSIONS_KEPT = 200


class Trail:
    """The best subset so far, and how the search came to it."""

    def __init__(self, evaluator: Evaluator, data: Dataset, start: str, backward: bool) -> None:
        assert isinstance(evaluator, SubsetEvaluator)
        self._data = data
        self.judge = evaluator.judge(data)
        named = listed_for_learner(data, start) if start or not backward else data.inputs
        self.best = self.start = Subset(named) & Subset(data.inputs)
        self.merit = self.judge.merit(self.best)
        self._expansions: list[Expansion] = []
        self._best_merits = [self.merit]

    def neighbours(self, subset: Subset, adding: bool, removing: bool) -> tuple[list[int], Floats]:
        """The attributes that could be added and then those that could go, with their merits."""
        progress.report(
            Message(
                "Step {step}: {count} attributes, merit {merit}",
                step=len(self._best_merits),
                count=len(self.best),
                merit=self.merit,
            )
        )
        columns = [i for i in self._data.inputs if i not in subset] * adding
        columns += sorted(subset) * removing
        with progress.listening(None):
            return columns, self.judge.changed_merits(subset, columns)

    def record(
        self,
        subset: Subset,
        merit: float,
        columns: Sequence[int],
        merits: Floats,
        taken: int | None,
    ) -> None:
        if taken is not None:
            self.best, self.merit = subset ^ {columns[taken]}, float(merits[taken])
        self._best_merits.append(self.merit)
        if len(self._expansions) < _EXPANSIONS_KEPT:
            changed = np.array(columns, dtype=np.int32)
            self._expansions.append(Expansion(tuple(sorted(subset)), merit, changed, merits, taken))

    def found(self, lines: Sequence[str]) -> ChosenAttributes:
        # An error is searched with its sign turned, and Weka prints it without.
        merit_line = f"Merit of best subset found: {aligned(abs(self.merit), 8, 3)}"
        return self.model(
            chosen=tuple(sorted(self.judge.completed(self.best))),
            searched=tuple(sorted(self.best)),
            merit=self.merit,
            search_lines=(*lines, merit_line),
        )

    def model(self, **outcome: Any) -> ChosenAttributes:
        return ChosenAttributes(
            self._data.header,
            alone=tuple(self.judge.merits_alone().tolist()),
            expansions=tuple(self._expansions),
            best_merits=tuple(self._best_merits),
            **outcome,
        )
