"""AttributeSelection: a filter that keeps what a search chooses."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Annotated, TypeAlias

from algorithms.core.messages import N_
from algorithms.data.dataset import Dataset
from algorithms.data.identifiers import beside_identifiers
from algorithms.filters.base import Filter, FittedFilter, Names
from algorithms.schemes.accepts import ANYTHING, NOMINAL, NUMERIC, Accepts
from algorithms.schemes.options import Option
from algorithms.schemes.scheme import Focus
from algorithms.selection.base import Evaluator, selection_steps
from algorithms.selection.cfs import CfsSubsetEval
from algorithms.selection.model import ChosenAttributes
from algorithms.selection.searches import BestFirst, SearchMethod
from algorithms.views.base import View
from algorithms.views.step import Step

EvaluatorOption: TypeAlias = Annotated[
    Evaluator, Option("-E", "evaluator", N_("What gives the merits"), common=True)
]
SearchOption: TypeAlias = Annotated[
    SearchMethod, Option("-S", "search", N_("How to choose by them"), common=True)
]


@dataclass(frozen=True, eq=False)
class FittedSelection(FittedFilter, tag="attributeselection/1"):
    selection: ChosenAttributes

    def transform(self, data: Dataset) -> Dataset:
        return beside_identifiers(data, self.selection.header, self.selection.reduce)

    def unread(self, later: Names) -> Names:
        used = self.selection.header
        if self.selection.transformer:
            return later.intersection(self.header.names).difference(used.names)
        return later.union(used.names).difference(set(self.selection.reduce(used).names) - later)

    def text(self) -> str:
        return self.selection.text()

    def views(self, data: Dataset) -> list[View]:
        return self.selection.views(data.without_identifiers())


@dataclass(frozen=True, kw_only=True)
class AttributeSelection(Filter):
    """Reduces a table to what `search` chooses by the merits of `evaluator`."""

    summary = N_("Keep the attributes that an evaluator and a search choose, and the class.")
    help = N_(
        "Ranked attributes come out in rank order, and the class goes last. An evaluator of "
        "single attributes always searches with Ranker."
    )
    accepts = Accepts(inputs=ANYTHING, target=NOMINAL | NUMERIC)
    focuses = ("step",)

    evaluator: EvaluatorOption = field(default_factory=CfsSubsetEval)
    search: SearchOption = field(default_factory=BestFirst)

    @property
    def leaks_target(self) -> bool:
        return bool(self.evaluator.accepts.target)

    def check(self, data: Dataset) -> None:
        super().check(data)
        self.evaluator.check_search(self._search)
        self.evaluator.check(data)

    def train(self, data: Dataset) -> FittedSelection:
        chosen = self.evaluator.train(data.without_identifiers(), self._search)
        return FittedSelection(data.header, chosen)

    def working(self, data: Dataset, model: FittedSelection, focus: Focus) -> Iterator[Step]:
        used = data.without_identifiers()
        return selection_steps(self.evaluator, self._search, used, model.selection, focus)

    @property
    def _search(self) -> SearchMethod:
        """Naming only the evaluator is enough."""
        return self.evaluator.usual_search() if self.search == BestFirst() else self.search
