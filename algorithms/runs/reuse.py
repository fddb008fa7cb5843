"""A finished or loaded model, shown again and tried on other rows."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from algorithms.classifiers.base import ClassifierModel
from algorithms.core.messages import Message, counted
from algorithms.data.dataset import Dataset
from algorithms.evaluation.costs import Costs
from algorithms.evaluation.modes import SuppliedSet
from algorithms.evaluation.scores import evaluation_text
from algorithms.evaluation.views import evaluation_figures, evaluation_views
from algorithms.runs.base import Request, Result, checking_convergence
from algorithms.runs.classify import ClassifyResult, headline, predictions_text
from algorithms.runs.predictor import Predictor
from algorithms.schemes.command_line import describe_scheme
from algorithms.schemes.scheme import Focus
from algorithms.views.base import View
from algorithms.views.step import Step
from algorithms.views.table import Rows


@dataclass(frozen=True, eq=False, kw_only=True)
class ReuseRequest(Request):
    """`data` is the model's header: its training rows are no longer at hand."""

    predictor: Predictor
    test: SuppliedSet | None = None
    costs: Costs | None = None

    @classmethod
    def of(
        cls, predictor: Predictor, test: SuppliedSet | None = None, costs: Costs | None = None
    ) -> "ReuseRequest":
        header = predictor.model.header
        return cls(
            scheme=predictor.scheme, data=header, predictor=predictor, test=test, costs=costs
        )

    @property
    def test_mode(self) -> SuppliedSet | None:
        return self.test

    @property
    def unconverged(self) -> tuple[Message, ...]:
        return self.predictor.unconverged

    @cached_property
    def supplied_rows(self) -> Dataset | None:
        return self.predictor.ready(self.test.data, self.test.filtered) if self.test else None

    def test_notes(self) -> tuple[Message, ...]:
        return self.predictor.mismatches(self.test.data, self.test.filtered) if self.test else ()

    def tested_on(self, test_set: SuppliedSet) -> Self:
        return replace(self, test=test_set)

    def training_data(self) -> Dataset:
        return self.data

    @checking_convergence
    def run(self) -> Result:
        model = self.predictor.model
        text = f"=== Model ===\n\nScheme:       {describe_scheme(self.scheme)}\n\n{model}\n"
        shown = Result(
            request=self,
            model=model,
            headline=Message("saved model"),
            text=text,
            views=self._tree(),
        )
        if self.test is None:
            return shown
        rows = self.test.data
        text += f"\n=== Re-evaluation on test set ===\n\nRelation:     {rows.relation}\n\n"
        text += "".join(f"{note}\n\n" for note in self.test_notes())
        if not isinstance(model, ClassifierModel):
            labelled = Rows(Message("Assignments"), self.predictor.label(rows, self.test.filtered))
            done = counted(len(rows), "{count} row assigned", "{count} rows assigned")
            return replace(shown, headline=done, text=f"{text}{done}\n", views=(labelled,))
        scores = self.predictor.evaluate(rows, self.test.filtered, self.costs)
        figures = (
            evaluation_text(scores, "Summary")
            if scores.total
            else predictions_text(scores, "test set")
        )
        return ClassifyResult(
            request=self,
            model=model,
            evaluation=scores,
            headline=headline(scores),
            text=text + figures,
            views=(*evaluation_views(scores), *shown.views),
            figures=evaluation_figures(scores),
        )

    def working(self, result: Result, focus: Focus) -> Iterator[Step]:
        from algorithms.evaluation.working import evaluation_steps

        if isinstance(result, ClassifyResult):
            yield from evaluation_steps(result.evaluation)

    def _tree(self) -> tuple[View, ...]:
        model = self.predictor.model
        tree = model.diagram() if isinstance(model, ClassifierModel) else None
        return (replace(tree, opens_rows=False),) if tree else ()


def predictor_of(result: Result, *, whole: bool = False) -> Predictor:
    request = result.request
    if isinstance(request, ReuseRequest):
        return request.predictor
    if whole:
        return Predictor.whole(request, result.model)
    return Predictor.of(request, result.model, result.unconverged)
