"""An evaluator gives merits, and a search chooses attributes by them."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.messages import Message, PukekoError
from algorithms.data.dataset import Dataset
from algorithms.data.frames import Tabular
from algorithms.filters.base import FittedFilter
from algorithms.schemes.accepts import NOMINAL, Accepts
from algorithms.schemes.scheme import Focus, Scheme
from algorithms.selection.model import ChosenAttributes
from algorithms.views.step import Step

Subset = frozenset[int]


@dataclass(frozen=True, eq=False)
class Merits:
    """What an attribute evaluator found."""

    columns: Sequence[int]
    values: Floats
    details: tuple[str, ...] = ()  # more lines for the text
    transformer: FittedFilter | None = None  # whose outputs the columns are


class Judge(ABC):
    """A subset evaluator at work on one table."""

    @abstractmethod
    def merit(self, subset: Subset) -> float: ...

    @abstractmethod
    def changed_merits(self, subset: Subset, columns: Sequence[int]) -> Floats:
        """The subset's merit with each column in turn added to it, or removed if it is there."""

    def completed(self, subset: Subset) -> Subset:
        """The final choice, given the search's best."""
        return subset

    def merits_alone(self) -> Floats:
        """Each input's merit on its own, if that costs nothing more."""
        return np.empty(0)


@dataclass(frozen=True, kw_only=True)
class SearchMethod(Scheme, ABC):
    family = "search"

    @abstractmethod
    def search(self, evaluator: "Evaluator", data: Dataset) -> ChosenAttributes: ...

    @abstractmethod
    def steps(self, model: ChosenAttributes, focus: Focus) -> Iterator[Step]: ...


@dataclass(frozen=True, kw_only=True)
class Evaluator(Scheme, ABC):
    family = "evaluator"
    accepts = Accepts(target=NOMINAL, weights=False, min_inputs=1)
    heading: ClassVar[str]  # Weka's words for it
    of_subsets: ClassVar[bool]

    def fit(self, table: Tabular, search: SearchMethod | None = None) -> ChosenAttributes:
        """Choose attributes: by Ranker, or by BestFirst for a subset evaluator, unless told."""
        return self.trained(table, lambda data: self.train(data, search))

    def train(self, data: Dataset, search: SearchMethod | None = None) -> ChosenAttributes:
        search = search or self.usual_search()
        self.check_search(search)
        model = search.search(self, data)
        lines = (
            *(f"\t{line}" if line else "" for line in self.lines(data)),
            *model.evaluator_lines,
        )
        return replace(model, evaluator_lines=(self._title(data), f"\t{self.heading}", *lines))

    def usual_search(self) -> SearchMethod:
        from algorithms.selection.searches.best_first import BestFirst
        from algorithms.selection.searches.ranker import Ranker

        return BestFirst() if self.of_subsets else Ranker()

    def suits(self, search: SearchMethod) -> bool:
        from algorithms.selection.searches.ranker import Ranker

        return self.of_subsets != isinstance(search, Ranker)

    def check_search(self, search: SearchMethod) -> None:
        if not self.suits(search):
            raise PukekoError(
                Message(
                    "{evaluator} judges subsets: search with BestFirst or GreedyStepwise.",
                    evaluator=self.name,
                )
                if self.of_subsets
                else Message(
                    "{evaluator} judges one attribute at a time: search with Ranker.",
                    evaluator=self.name,
                )
            )

    def lines(self, data: Dataset) -> list[str]:
        """Its options in Weka's words."""
        return []

    def _title(self, data: Dataset) -> str:
        kind = "Attribute Subset Evaluator" if self.of_subsets else "Attribute Evaluator"
        if not self.accepts.target or data.class_index is None:
            return f"{kind} (unsupervised):"
        target = data.class_attribute
        scale = "nominal" if target.is_nominal else "numeric"
        number = data.number_of(data.class_index)
        return f"{kind} (supervised, Class ({scale}): {number} {target.name}):"


@dataclass(frozen=True, kw_only=True)
class AttributeEvaluator(Evaluator):
    of_subsets = False

    @abstractmethod
    def merits(self, data: Dataset) -> Merits: ...


@dataclass(frozen=True, kw_only=True)
class SubsetEvaluator(Evaluator):
    of_subsets = True

    @abstractmethod
    def judge(self, data: Dataset) -> Judge: ...


def selection_steps(
    evaluator: Evaluator, search: SearchMethod, data: Dataset, model: ChosenAttributes, focus: Focus
) -> Iterator[Step]:
    """How the merits come about, then the search. `focus.step` is one step of the search."""
    from algorithms.selection.working import choice_step

    if focus.step is None:
        yield from evaluator.working(data, model, focus)
    yield from search.steps(model, focus)
    if focus.step is None and model.ranking is None:
        yield choice_step(model)
