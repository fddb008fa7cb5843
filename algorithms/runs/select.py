"""Choose attributes on all the data, and perhaps again in each fold."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from algorithms.core import progress
from algorithms.core.messages import Message, counted
from algorithms.data.dataset import Dataset
from algorithms.evaluation.modes import CrossValidation, Mode, TrainingSet
from algorithms.filters.history import class_name
from algorithms.runs.base import Request, Result, checking_convergence, with_fixes
from algorithms.schemes.accepts import Advice, Offer
from algorithms.schemes.command_line import describe_scheme, format_scheme
from algorithms.schemes.scheme import Focus, UnknownScheme
from algorithms.selection.attribute_selection import AttributeSelection
from algorithms.selection.base import Evaluator, selection_steps
from algorithms.selection.cross_validation import FoldChoices, cross_validate_selection, fold_views
from algorithms.selection.model import ChosenAttributes
from algorithms.selection.searches import GreedyStepwise, Ranker, SearchMethod
from algorithms.views.step import NamedValue, Step

_FEW = (3, 5, 10, 20)


@dataclass(frozen=True, eq=False, kw_only=True)
class SelectResult(Result, tag="result.select/1"):
    model: ChosenAttributes
    folds: FoldChoices | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class SelectRequest(Request):
    scheme: Evaluator
    search: SearchMethod | None = None  # left out, the evaluator's usual one
    mode: Mode = field(default_factory=TrainingSet)

    @property
    def search_method(self) -> SearchMethod:
        return self.search or self.scheme.usual_search()

    @property
    def title(self) -> str:
        return f"{super().title} + {describe_scheme(self.search_method, brief=True)}"

    @property
    def focuses(self) -> tuple[str, ...]:
        return (*super().focuses, *self.search_method.focuses)

    @property
    def test_mode(self) -> Mode:
        return self.mode

    @property
    def class_used(self) -> str | None:
        """An evaluator that needs no class still leaves one out."""
        return super().class_used if self.needs_class else class_name(self.data)

    def scheme_lines(self) -> list[str]:
        return [
            f"Evaluator:    {describe_scheme(self.scheme)}",
            f"Search:       {describe_scheme(self.search_method)}",
        ]

    @with_fixes
    def training_data(self) -> Dataset:
        for part in (self.scheme, self.search):
            if isinstance(part, UnknownScheme):
                part.check(self.data)
        self.scheme.check_search(self.search_method)
        return super().training_data()

    @with_fixes
    def train(self) -> ChosenAttributes:
        data = self.training_data()
        progress.report(Message("Choosing attributes"))
        return self.scheme.train(data, self.search_method)

    @with_fixes
    def cross_validate(self) -> FoldChoices | None:
        if not isinstance(self.mode, CrossValidation):
            return None
        return cross_validate_selection(
            self.scheme, self.search_method, self.training_data(), self.mode
        )

    @checking_convergence
    def run(self) -> SelectResult:
        folds, model, data = self.cross_validate(), self.train(), self.training_data()
        mode = (
            f"{folds.mode.folds}-fold cross-validation"
            if folds
            else "evaluate on all training data"
        )
        heading = self.run_information(f"Evaluation mode:    {mode}")
        figures = [NamedValue(Message("Attributes kept"), len(model.chosen))]
        return SelectResult(
            request=self,
            model=model,
            folds=folds,
            headline=_headline(model),
            text=heading + model.text() + (folds.text() if folds else ""),
            views=(*(fold_views(folds, model) if folds else ()), *model.views(data)),
            figures=(
                *figures,
                *[NamedValue(Message("Merit"), model.merit)] * (model.ranking is None),
            ),
            offers=tuple(self._offers(model)),
            advice=self.advice(model),
        )

    def advice(self, model: ChosenAttributes) -> Advice | None:
        """A ranking without a threshold or a count keeps every attribute."""
        if len(model.chosen) or model.transformer:
            return None
        obstacle = Message("No attribute was chosen: none does better than having none.")
        ranking: SearchMethod = GreedyStepwise(ranks=True)
        if isinstance(self.search_method, Ranker):
            obstacle = Message("No attribute was chosen: the search's limits leave them all out.")
            ranking = Ranker()
        rank = Offer(Message("Rank them all"), format_scheme(ranking, brief=True))
        return Advice(obstacle, (rank,))

    def working(self, result: Result, focus: Focus) -> Iterator[Step]:
        assert isinstance(result, SelectResult)
        return self.steps(result.model, focus)

    def steps(self, model: ChosenAttributes, focus: Focus) -> Iterator[Step]:
        return selection_steps(self.scheme, self.search_method, self.training_data(), model, focus)

    def _offers(self, model: ChosenAttributes) -> Iterator[Offer]:
        """As a filter that chooses afresh, so that a later cross-validation can be made fair."""

        def keeping(label: Message, search: SearchMethod) -> Offer:
            scheme = AttributeSelection(evaluator=self.scheme, search=search)
            return Offer(label, format_scheme(scheme, brief=True))

        count, search = len(model.chosen), self.search_method
        if model.transformer:
            label = counted(count, "Use this component", "Use these {count} components")
            yield keeping(label, search)
        elif 0 < count < len(model.header.inputs):
            label = counted(count, "Keep this attribute", "Keep these {count} attributes")
            yield keeping(label, search)
        elif isinstance(search, Ranker):
            for few in [few for few in ((1, 2) if count <= 5 else ()) + _FEW if few < count][:3]:
                label = counted(few, "Keep the best one", "Keep the best {count}")
                yield keeping(label, Ranker(count=few))


def _headline(model: ChosenAttributes) -> Message:
    if model.transformer:
        return counted(len(model.chosen), "{count} component", "{count} components")
    total = len(model.header.inputs)
    if model.ranking and len(model.chosen) == total and not model.expansions:
        return Message("{name} ranks first", name=model.names[0])
    return Message("{count} of {total} attributes", count=len(model.chosen), total=total)
