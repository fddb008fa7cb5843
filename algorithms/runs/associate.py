"""Mine a table for association rules."""

from dataclasses import dataclass

from algorithms.associators.advice import check_rules, no_rules
from algorithms.associators.base import Associator
from algorithms.associators.model import RuleModel
from algorithms.core import progress
from algorithms.core.messages import Message, counted
from algorithms.data.dataset import Dataset
from algorithms.runs.base import Request, Result, checking_convergence, with_fixes
from algorithms.schemes.accepts import Advice, Refusal
from algorithms.schemes.fixes import successful_fixes
from algorithms.views.step import NamedValue

_LINES_IN_A_LIST = 5_000


@dataclass(frozen=True, eq=False, kw_only=True)
class AssociateResult(Result, tag="result.associate/1"):
    model: RuleModel


@dataclass(frozen=True, eq=False, kw_only=True)
class AssociateRequest(Request):
    scheme: Associator

    @with_fixes
    def train(self) -> RuleModel:
        data = self.training_data()
        progress.report(Message("Building the model"))
        return self.scheme.train(data)

    @checking_convergence
    def run(self) -> AssociateResult:
        model, data = self.train(), self.training_data()
        progress.report(Message("Drawing"))
        heading = f"{self.run_information()}=== Associator model (full training set) ===\n\n"
        return AssociateResult(
            request=self,
            model=model,
            headline=counted(
                len(model.rules),
                "{count} rule at support {support}",
                "{count} rules at support {support}",
                support=model.support_met,
            ),
            text=heading + model.report(_LINES_IN_A_LIST),
            views=tuple(model.views(data)),
            figures=(
                NamedValue(Message("Rules"), len(model.rules)),
                NamedValue(Message("Frequent itemsets"), len(model.itemsets)),
                NamedValue(Message("Minimum support"), model.support_met),
            ),
            offers=tuple(model.offers(data)),
            advice=self.advice(model),
        )

    def advice(self, model: RuleModel) -> Advice | None:
        data = self.data.with_class(None)
        try:
            with progress.listening(None):
                check_rules(self.scheme, data, model)
        except Refusal as refusal:
            progress.report(Message("Looking for settings that give rules"))
            return Advice(
                refusal.message, successful_fixes(self.scheme, data, _finds_rules, refusal)
            )
        return None


def _finds_rules(scheme: Associator, data: Dataset) -> None:
    model = scheme.train(scheme.prepared(data))
    if not len(model.rules):
        raise no_rules(scheme, data, model)
