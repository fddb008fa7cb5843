"""Rules in which columns such as age and sex join the goods."""

from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from algorithms.associators.apriori import Apriori
from algorithms.associators.items import Absence, basket_items, presence_marks
from algorithms.associators.itemsets import MiningLimits, holds_any
from algorithms.associators.rules import RuleCriteria
from algorithms.associators.staged import UNREACHABLE, MiningPlan, MiningStage, StagedAssociator
from algorithms.core.arrays import Flags
from algorithms.core.messages import N_, Message
from algorithms.core.stored import Choice
from algorithms.data.dataset import Dataset
from algorithms.filters.options import listed_for_learner
from algorithms.schemes.accepts import Refusal
from algorithms.schemes.options import Option, Role
from algorithms.views.step import Step
from algorithms.views.table import Table


class RuleForm(Choice):
    WITH_DIMENSION = "any", N_("Any rule that has a dimension")
    TO_GOODS = "to-goods", N_("Dimensions imply goods")
    FROM_GOODS = "from-goods", N_("Goods imply dimensions")


@dataclass(frozen=True, kw_only=True)
class MultidimensionalRules(StagedAssociator):
    """Multidimensional rules: Apriori on baskets that also hold the other columns' labels."""

    summary = N_("Find rules that mix columns such as age and sex with the goods bought.")
    help = N_(
        "Each label of a dimension becomes an item, such as sex=male, in the same basket as the "
        "goods. Columns of t and ?, 0 and 1, or yes and no are goods."
    )

    form: Annotated[
        RuleForm, Option("-form", "ruleForm", N_("Which rules to keep"), common=True)
    ] = RuleForm.WITH_DIMENSION
    dimensions: Annotated[
        str,
        Option(
            "-dimensions",
            "dimensions",
            N_("Further columns that are not goods, such as a yes or no for being married"),
            role=Role.ATTRIBUTES,
        ),
    ] = ""

    def check(self, data: Dataset) -> None:
        super().check(data)
        if not self._dimensions(data):
            plain = Apriori(
                textbook=True,
                min_support=self.min_support,
                min_metric=self.min_confidence,
                absence=self.absence,
            )
            raise Refusal(
                Message("Every column is one of goods. Name the others in dimensions."),
                [plain.offer(Message("Find rules between the goods"))],
            )

    def plan(self, data: Dataset, min_count: int, limits: MiningLimits) -> MiningPlan:
        dimensions = self._dimensions(data)
        goods = sorted(set(range(len(data.attributes))) - set(dimensions))
        dimension_items = basket_items(data, Absence.AN_ITEM, min_count, dimensions)
        items = dimension_items + basket_items(data, self.absence, min_count, goods, bare=True)
        min_counts = np.where(np.arange(len(items)) < len(dimension_items), min_count, UNREACHABLE)
        baskets = (
            (row + 1, ", ".join(item.name for item in items if item.holds(data.take([row]))[0]))
            for row in range(min(len(data), 10))
        )
        step = Step(
            Message("The labels of each row join its goods in one basket."),
            tables=(Table.of_rows("", (Message("Row"), Message("Basket")), baskets),),
        )
        note = f"Dimensions: {', '.join(data.names[column] for column in dimensions)}"
        return replace(MiningPlan.by_columns(items, min_counts), notes=(note,), steps=(step,))

    def criteria(self, data: Dataset, plan: MiningPlan, stage: MiningStage) -> RuleCriteria:
        criteria = super().criteria(data, plan, stage)
        if self.form is RuleForm.WITH_DIMENSION:
            return criteria
        goods: Flags = stage.min_counts == UNREACHABLE
        not_before, not_after = (
            (goods, ~goods) if self.form is RuleForm.TO_GOODS else (~goods, goods)
        )
        return replace(
            criteria,
            premise_filter=lambda itemsets: ~holds_any(itemsets.members, not_before),
            consequence_filter=lambda itemsets: ~holds_any(itemsets.members, not_after),
        )

    def _dimensions(self, data: Dataset) -> list[int]:
        named = set(listed_for_learner(data, self.dimensions))
        columns = data.with_class(None).inputs
        return [i for i in columns if i in named or presence_marks(data, i) is None]
