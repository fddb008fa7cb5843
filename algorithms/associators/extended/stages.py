"""What the extended schemes share: items of their own, mined at fixed supports."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from algorithms.associators.base import (
    Associator,
    count_needed,
    share_of,
)
from algorithms.associators.baskets import Absence
from algorithms.associators.counting import Bits, bitsets
from algorithms.associators.items import Item
from algorithms.associators.itemsets import Itemsets, Listing
from algorithms.associators.lattice import Compatible, frequent_levels, itemsets_of
from algorithms.associators.limits import Budget
from algorithms.associators.model import RuleModel
from algorithms.associators.options import AbsenceOption, ListingOption, ListsItemsets
from algorithms.associators.report import bracketed_rule_lines, itemset_lines
from algorithms.associators.rules import AssociationRules, Demand, strong_rules
from algorithms.core.arrays import Flags, Indices
from algorithms.core.formats import rounded
from algorithms.core.messages import N_, Message, Translatable
from algorithms.core.stored import Stored
from algorithms.data.dataset import Dataset
from algorithms.schemes.options import Option
from algorithms.schemes.scheme import Focus
from algorithms.views.base import View
from algorithms.views.step import Step

NEVER = 2**31 - 1  # a count that no itemset reaches


@dataclass(frozen=True, eq=False)
class MiningStage(Stored, tag="multilevelrules.stage/1"):
    """One mining. An itemset counts if it reaches the least that any of its items needs."""

    among: Flags  # the items that take part
    needed: Indices  # for each item; NEVER for one that counts only in company
    title: Translatable = ""

    @property
    def min_count(self) -> int:
        return int(self.needed.min(initial=NEVER))

    def keeps(self, itemsets: Itemsets) -> Flags:
        least = np.append(self.needed, NEVER)[itemsets.members].min(axis=1)
        return np.asarray(np.greater_equal(itemsets.counts, least))


@dataclass(frozen=True, eq=False)
class MiningPlan(Stored, tag="multilevelrules.plan/1"):
    items: tuple[Item, ...]
    spans: Indices  # a first and a last number for each item; items that overlap never meet
    stages: tuple[MiningStage, ...]
    notes: tuple[Translatable, ...] = ()  # lines for the text
    pictures: tuple[View, ...] = ()  # how the items came about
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
        return [*super().views(data), *self.plan.pictures]


@dataclass(frozen=True, kw_only=True)
class StagedAssociator(Associator):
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
    def plan(self, data: Dataset, min_count: int, budget: Budget) -> MiningPlan: ...

    def with_threshold(self, threshold: float) -> Associator:
        return self.changed(min_confidence=threshold)

    def lowest_support(self, rows: int) -> float:
        return self.min_support

    def demand(self, data: Dataset, plan: MiningPlan, stage: MiningStage) -> Demand:
        return Demand(threshold=self.min_confidence, whole=stage.keeps)

    def sifted(
        self, rules: AssociationRules, plan: MiningPlan, bits: Bits, budget: Budget
    ) -> AssociationRules:
        """The strong rules that are worth reading."""
        return rules

    def mine(self, data: Dataset, budget: Budget) -> StagedRules:
        rows, support = len(data), self.lowest_support(len(data))
        min_count = count_needed(support, rows)
        plan = self.plan(data, min_count, budget)
        bits = bitsets(plan.items, data, budget)
        sets: list[Itemsets] = []
        strong: list[AssociationRules] = []
        for stage in plan.stages:
            levels = frequent_levels(
                bits, stage.min_count, plan.compatible, budget, self.max_size or -1, stage.among
            )
            itemsets, demand = itemsets_of(levels), self.demand(data, plan, stage)
            sets.append(itemsets.take(stage.keeps(itemsets)))
            strong.append(strong_rules(levels, itemsets, rows, demand, budget)[0])
        rules = self.sifted(AssociationRules.joined(strong), plan, bits, budget)
        lists = self.list_itemsets or self.listing is not Listing.ALL
        return StagedRules(
            data.header,
            items=plan.items,
            itemsets=Itemsets.joined(sets),
            rules=rules,
            found=len(rules),
            support=share_of(support, rows),
            min_count=min_count,
            threshold=self.min_confidence,
            listing=self.listing if lists else None,
            heading=self.name,
            plan=plan,
            redundant=sum(map(len, strong)) - len(rules),
        )

    def working(self, data: Dataset, model: StagedRules, focus: Focus) -> Iterator[Step]:
        from algorithms.associators.working.levels import Passes, support_step
        from algorithms.associators.working.rules import result_step, rule_steps

        plan, whole = model.plan, focus.step is None
        bits = bitsets(plan.items, data, Budget())
        if whole:
            yield from plan.steps
        for stage in plan.stages:
            passes = Passes(
                model.names,
                bits,
                stage.min_count,
                plan.compatible,
                self.max_size or -1,
                stage.among,
            )
            if stage.title:
                yield Step(stage.title)
            elif whole:
                yield support_step(model.support, model.min_count, len(data))
            yield from passes.steps(focus.step)
            if whole:
                yield from rule_steps(passes, model, self.demand(data, plan, stage))
        if whole:
            if model.redundant:
                yield Step(
                    Message(
                        "A rule is redundant if a rule with wider intervals predicts its support "
                        "and confidence. Rules left out so: {count}.",
                        count=model.redundant,
                    )
                )
            yield result_step(model)
