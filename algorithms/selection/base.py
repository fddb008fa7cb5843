"""An evaluator gives merits, and a search (searches.py) chooses attributes by them."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

from algorithms.core import progress
from algorithms.core.messages import Message, PukekoError
from algorithms.data.dataset import Dataset
from algorithms.data.frames import Tabular
from algorithms.schemes.accepts import NOMINAL, Accepts
from algorithms.schemes.fixes import trained
from algorithms.schemes.scheme import Focus, Scheme
from algorithms.selection.model import ChosenAttributes
from algorithms.selection.searches import BestFirst, Merits, Ranker, SearchMethod, SubsetScorer
from algorithms.selection.working import choice_step
from algorithms.views.step import Step

_BLOCK_CELLS = 4_000_000


@dataclass(frozen=True, kw_only=True)
class Evaluator(Scheme, ABC):
    family = "evaluator"
    accepts = Accepts(target=NOMINAL, weights=False, min_inputs=1)
    heading: ClassVar[str]  # Weka's words for it
    of_subsets: ClassVar[bool]

    def fit(self, table: Tabular, search: SearchMethod | None = None) -> ChosenAttributes:
        """Choose attributes: by Ranker, or by BestFirst for a subset evaluator, unless told."""
        return trained(self, table, lambda data: self.train(data, search))

    def train(self, data: Dataset, search: SearchMethod | None = None) -> ChosenAttributes:
        search = search or self.usual_search()
        self.check_search(search)
        model = search.search(self.scoring(data), data)
        lines = (
            *(f"\t{line}" if line else "" for line in self.lines(data)),
            *model.evaluator_lines,
        )
        return replace(model, evaluator_lines=(self._title(data), f"\t{self.heading}", *lines))

    @abstractmethod
    def scoring(self, data: Dataset) -> Merits | SubsetScorer:
        """What a search chooses by."""

    def usual_search(self) -> SearchMethod:

        return BestFirst() if self.of_subsets else Ranker()

    def suits(self, search: SearchMethod) -> bool:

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
    """Scores each attribute on its own."""

    of_subsets = False

    @abstractmethod
    def scoring(self, data: Dataset) -> Merits: ...


@dataclass(frozen=True, kw_only=True)
class SubsetEvaluator(Evaluator):
    """Scores sets of attributes."""

    of_subsets = True

    @abstractmethod
    def scoring(self, data: Dataset) -> SubsetScorer: ...


def selection_steps(
    evaluator: Evaluator, search: SearchMethod, data: Dataset, model: ChosenAttributes, focus: Focus
) -> Iterator[Step]:
    """How the merits come about, then the search. `focus.step` is one step of the search."""

    if focus.step is None:
        yield from evaluator.working(data, model, focus)
    yield from search.steps(model, focus)
    if focus.step is None and model.ranking is None:
        yield choice_step(model)


def column_blocks(data: Dataset, columns: Sequence[int]) -> Iterator[Dataset]:
    """The columns in runs, each with the class last, so that sparse data is dense only in part."""
    size = _BLOCK_CELLS // max(len(data), 1) + 1 if data.is_held_sparse else len(columns)
    for start in range(0, len(columns), max(size, 1)):
        if size < len(columns):
            progress.report(Message("Judging attributes"), start / len(columns))
        yield data.select([*columns[start : start + size], class_column(data)])


def class_column(data: Dataset) -> int:
    return data.index_of(data.class_attribute.name)
