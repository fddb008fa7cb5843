"""What multilevel, multidimensional and quantitative rules share: mining at fixed supports."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from algorithms.associators.base import (
    AbsenceOption,
    Associator,
    ListingOption,
    ListsItemsets,
    min_count_for,
    relative_support,
)
from algorithms.associators.items import Absence, Item
from algorithms.associators.itemsets import (
    Bitsets,
    Compatible,
    Itemsets,
    Listing,
    MiningLimits,
    bitsets,
    frequent_levels,
    itemsets_of,
)
from algorithms.associators.model import RuleModel
from algorithms.associators.rules import AssociationRules, RuleCriteria, strong_rules
from algorithms.associators.text import bracketed_rule_lines, itemset_lines
from algorithms.associators.working import AprioriPasses, result_step, rule_steps, support_step
from algorithms.core.arrays import Flags, Indices
from algorithms.core.formats import rounded
from algorithms.core.messages import N_, Message, Translatable
from algorithms.core.stored import Stored
from algorithms.data.dataset import Dataset
from algorithms.schemes.options import Option
from algorithms.schemes.scheme import Focus
from algorithms.views.base import View
from algorithms.views.step import Step

UNREACHABLE = 2**31 - 1  # a count that no itemset reaches


@dataclass(frozen=True, eq=False)
class MiningStage(Stored, tag="multilevelrules.stage/1"):
    """One mining. An itemset counts if it reaches the least that any of its items needs."""

    included: Flags  # the items that take part
    min_counts: Indices  # for each item; UNREACHABLE for one that counts only beside another
    title: Translatable = ""

    @property
    def min_count(self) -> int:
        return int(self.min_counts.min(initial=UNREACHABLE))

    def keeps(self, itemsets: Itemsets) -> Flags:
        least = np.append(self.min_counts, UNREACHABLE)[itemsets.members].min(axis=1)
        return np.asarray(np.greater_equal(itemsets.counts, least))


@dataclass(frozen=True, eq=False)
class MiningPlan(Stored, tag="multilevelrules.plan/1"):
    """The items of a scheme, and the stages in which to mine them."""

    items: tuple[Item, ...]
    spans: Indices  # a first and a last number for each item; items that overlap never share a set
    stages: tuple[MiningStage, ...]
    notes: tuple[Translatable, ...] = ()  # lines for the text
    views: tuple[View, ...] = ()  # how the items came about
    steps: tuple[Step, ...] = ()

    @classmethod
    def by_columns(cls, items: Sequence[Item], needed: Indices | int) -> "MiningPlan":
        columns = np.array([item.column for item in items], dtype=np.int32)
        stage = MiningStage(np.ones(len(items), dtype=bool), np.full_like(columns, needed))
        return cls(tuple(items), np.column_stack([columns, columns]), (stage,))

    @property
    def compatible(self) -> Compatible:
        firsts, lasts = self.spans.T
        return lambda one, other: (lasts[one] < firsts[other]) | (lasts[other] < firsts[one])


@dataclass(frozen=True, eq=False, kw_only=True)
class StagedRules(RuleModel, tag="multilevelrules/1"):
    heading: str
    plan: MiningPlan
    redundant: int = 0  # strong rules that a more general one made needless

    def report(self, limit: int | None = None) -> str:
        lines = [
            f"\n{self.heading}\n{'=' * len(self.heading)}\n",
            f"Minimum support: {rounded(self.support)} ({self.min_count} instances)",
            f"Minimum metric <confidence>: {rounded(self.threshold)}",
            *map(str, self.plan.notes),
            *[f"Redundant rules left out: {self.redundant}"] * bool(self.redundant),
            "\nGenerated sets of large itemsets:",
            *itemset_lines(self, limit),
            "\nBest rules found:\n",
            *bracketed_rule_lines(self, limit),
        ]
        return "\n".join(lines) + "\n"

    def views(self, data: Dataset) -> list[View]:
        return [*super().views(data), *self.plan.views]


@dataclass(frozen=True, kw_only=True)
class StagedAssociator(Associator):
    """Runs Apriori once for each stage of the plan that a subclass makes."""

    focuses = ("step",)

    min_support: Annotated[
        float,
        Option(
            "-M",
            "minSupport",
            N_("The lowest support: a share of the rows, or above 1 a count"),
            at_least=0,
            common=True,
        ),
    ] = 0.2
    min_confidence: Annotated[
        float,
        Option(
            "-C", "minConfidence", N_("The lowest confidence"), at_least=0, at_most=1, common=True
        ),
    ] = 0.7
    list_itemsets: ListsItemsets = False
    max_size: Annotated[
        int | None,
        Option("-max-items", "maxNumberOfItems", N_("The most items in a set"), at_least=2),
    ] = None
    absence: AbsenceOption = Absence.IGNORED
    listing: ListingOption = Listing.ALL

    @abstractmethod
    def plan(self, data: Dataset, min_count: int, limits: MiningLimits) -> MiningPlan: ...

    def with_threshold(self, threshold: float) -> Associator:
        return self.changed(min_confidence=threshold)

    def lowest_support(self, rows: int) -> float:
        return self.min_support

    def criteria(self, data: Dataset, plan: MiningPlan, stage: MiningStage) -> RuleCriteria:
        return RuleCriteria(threshold=self.min_confidence, itemset_filter=stage.keeps)

    def without_redundant(
        self, rules: AssociationRules, plan: MiningPlan, bits: Bitsets, limits: MiningLimits
    ) -> AssociationRules:
        """The strong rules that no more general rule predicts."""
        return rules

    def mine(self, data: Dataset, limits: MiningLimits) -> StagedRules:
        rows, support = len(data), self.lowest_support(len(data))
        min_count = min_count_for(support, rows)
        plan = self.plan(data, min_count, limits)
        bits = bitsets(plan.items, data, limits)
        sets: list[Itemsets] = []
        strong: list[AssociationRules] = []
        for stage in plan.stages:
            levels = frequent_levels(
                bits, stage.min_count, plan.compatible, limits, self.max_size or -1, stage.included
            )
            itemsets, criteria = itemsets_of(levels), self.criteria(data, plan, stage)
            sets.append(itemsets.take(stage.keeps(itemsets)))
            strong.append(strong_rules(levels, itemsets, rows, criteria, limits)[0])
        rules = self.without_redundant(AssociationRules.joined(strong), plan, bits, limits)
        lists = self.list_itemsets or self.listing is not Listing.ALL
        return StagedRules(
            data.header,
            items=plan.items,
            itemsets=Itemsets.joined(sets),
            rules=rules,
            found=len(rules),
            support=relative_support(support, rows),
            min_count=min_count,
            threshold=self.min_confidence,
            listing=self.listing if lists else None,
            heading=self.name,
            plan=plan,
            redundant=sum(map(len, strong)) - len(rules),
        )

    def working(self, data: Dataset, model: StagedRules, focus: Focus) -> Iterator[Step]:
        plan, every_size = model.plan, focus.step is None
        bits = bitsets(plan.items, data, MiningLimits())
        if every_size:
            yield from plan.steps
        for stage in plan.stages:
            passes = AprioriPasses(
                model.names,
                bits,
                stage.min_count,
                plan.compatible,
                self.max_size or -1,
                stage.included,
            )
            if stage.title:
                yield Step(stage.title)
            elif every_size:
                yield support_step(model.support, model.min_count, len(data))
            yield from passes.steps(focus.step)
            if every_size:
                yield from rule_steps(passes, model, self.criteria(data, plan, stage), data)
        if every_size:
            if model.redundant:
                yield Step(
                    Message(
                        "A rule is redundant if a rule with wider intervals predicts its support "
                        "and confidence. Rules left out so: {count}.",
                        count=model.redundant,
                    )
                )
            yield result_step(model)
