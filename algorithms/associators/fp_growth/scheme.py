"""FPGrowth: Weka's options and order of rules."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from algorithms.associators.base import (
    AbsenceOption,
    Associator,
    ListingOption,
    LowestSupport,
    MetricOption,
    TextbookOption,
    check_confidence,
    min_count_for,
    relative_support,
)
from algorithms.associators.basket_layouts import basket_offers
from algorithms.associators.fp_growth.working import fp_growth_steps
from algorithms.associators.items import Absence, CompoundItem, Item, basket_items, label_item
from algorithms.associators.itemsets import (
    Itemsets,
    Listing,
    MiningLimits,
    bitsets,
    different_columns,
    frequent_levels,
    holds_any,
    item_counts,
    itemsets_of,
)
from algorithms.associators.model import RuleModel
from algorithms.associators.rules import RuleCriteria, RuleMetric, strong_rules
from algorithms.associators.text import bracketed_rule_lines, itemset_lines
from algorithms.core.arrays import Flags
from algorithms.core.formats import rounded
from algorithms.core.messages import N_, Message, PukekoError
from algorithms.data.dataset import Dataset
from algorithms.schemes.accepts import Refusal
from algorithms.schemes.options import Option
from algorithms.schemes.scheme import Focus
from algorithms.views.step import Step


@dataclass(frozen=True, eq=False, kw_only=True)
class FPGrowthRules(RuleModel, tag="fpgrowth/1"):
    keeps_all: bool
    restrictions: tuple[str, ...] = ()

    def report(self, limit: int | None = None) -> str:
        lines = []
        if self.listing:
            lines.append(f"Minimum support: {rounded(self.support)} ({self.min_count} instances)")
            lines += [*itemset_lines(self, limit), ""]
        if not self.found:
            return "\n".join([*lines, "No rules found!\n"])
        top = "" if self.keeps_all else f" (displaying top {len(self.rules)})"
        lines += [f"FPGrowth found {self.found} rules{top}", ""]
        if self.restrictions:
            lines += [*self.restrictions, ""]
        lines += bracketed_rule_lines(self, limit)
        return "\n".join(lines) + "\n"


@dataclass(frozen=True, kw_only=True)
class FPGrowth(Associator):
    """FP-growth (Han, Pei and Yin, 2000).

    Any exact miner finds the same itemsets, so `mine` counts on bitsets as Apriori does, and only
    the working builds the FP-tree.
    """

    summary = N_("Find association rules between goods, as FP-growth does from its FP-tree.")
    help = N_(
        "Each attribute of one or two labels gives one item. The support falls until enough "
        "rules are found. The textbook option keeps it fixed, makes every label an item and "
        "lists everything."
    )

    positive: Annotated[
        int,
        Option(
            "-P", "positiveIndex", N_("Which of two labels means present"), at_least=1, at_most=2
        ),
    ] = 2
    max_size: Annotated[
        int,
        Option(
            "-I", "maxNumberOfItems", N_("The most items in a set; -1 for no limit"), at_least=-1
        ),
    ] = -1
    rule_count: Annotated[
        int, Option("-N", "numRulesToFind", N_("How many rules to find"), at_least=1, common=True)
    ] = 10
    metric: MetricOption = RuleMetric.CONFIDENCE
    min_metric: Annotated[
        float, Option("-C", "minMetric", N_("The least that a rule must score"), common=True)
    ] = 0.9
    delta: Annotated[
        float,
        Option(
            "-D",
            "delta",
            N_("How far the support falls each time: a share, or above 1 a count"),
            at_least=1e-4,
        ),
    ] = 0.05
    max_support: Annotated[
        float,
        Option(
            "-U",
            "upperBoundMinSupport",
            N_("The highest support that a rule may have: a share, or above 1 a count"),
            at_least=0,
        ),
    ] = 1.0
    min_support: LowestSupport = 0.1
    all_rules: Annotated[
        bool,
        Option(
            "-S",
            "findAllRulesForSupportLevel",
            N_("Mine once at the lowest support, and keep every strong rule"),
        ),
    ] = False
    rows_contain: Annotated[
        str,
        Option(
            "-transactions",
            "transactionsMustContain",
            N_("Mine only the rows that hold these attributes, named with commas between"),
        ),
    ] = ""
    rules_contain: Annotated[
        str,
        Option(
            "-rules",
            "rulesMustContain",
            N_("Keep only the rules that have these attributes, named with commas between"),
        ),
    ] = ""
    any_suffices: Annotated[
        bool,
        Option("-use-or", "useORForMustContainList", N_("One of the named attributes is enough")),
    ] = False
    textbook: TextbookOption = False
    absence: AbsenceOption = Absence.AS_WEKA
    listing: ListingOption = Listing.ALL

    def check_options(self) -> None:
        check_confidence(self.metric, self.min_metric)

    def check(self, data: Dataset) -> None:
        super().check(data)
        used = data.without_identifiers().attributes
        wide = next((a.name for a in used if len(a.labels) > 2), None)
        if wide is not None and self._one_item_each:
            raise Refusal(
                Message(
                    "FPGrowth takes attributes of one or two labels, and {name} has more. "
                    "With -absence ignore, each of its labels is an item.",
                    name=wide,
                ),
                [
                    *basket_offers(data),
                    self.changed(absence=Absence.IGNORED).offer(Message("Make each label an item")),
                ],
            )

    def with_threshold(self, threshold: float) -> Associator:
        return self.changed(min_metric=threshold)

    def at_lowest_support(self) -> Associator:
        return self.changed(delta=1.0)

    def mine(self, data: Dataset, limits: MiningLimits) -> FPGrowthRules:
        within = self._row_filter(data)
        data = data.take(within.holds(data)) if within else data
        if not len(data):
            raise PukekoError(Message("No row holds {names}.", names=self.rows_contain))
        schedule = dict(self._schedule(len(data)))
        items = self._items(data, min(schedule))
        bits = bitsets(items, data, limits)
        order = self._header_order(data, items, item_counts(bits).tolist())
        items, bits = [items[place] for place in order], bits[order]
        criteria, compatible = self.criteria(data, items), different_columns(items)
        for min_count in schedule:
            levels = frequent_levels(bits, min_count, compatible, limits, self.max_size or -1)
            itemsets = itemsets_of(levels)
            rules, found = strong_rules(levels, itemsets, len(data), criteria, limits)
            if found >= self.rule_count:
                break
        return FPGrowthRules(
            data.header,
            items=tuple(items),
            itemsets=itemsets,
            rules=rules,
            found=found,
            support=schedule[min_count],
            min_count=min_count,
            threshold=self.min_metric,
            metric=self.metric,
            listing=self.listing if self.textbook or self.listing is not Listing.ALL else None,
            within=within,
            next_steps=self.absence_offers(items),
            keeps_all=criteria.max_rules is None,
            restrictions=(
                *[f"Using only transactions that contain: {self.rows_contain}"] * bool(within),
                *[f"Showing only rules that contain: {self.rules_contain}"]
                * bool(self.rules_contain),
            ),
        )

    def criteria(self, data: Dataset, items: list[Item]) -> RuleCriteria:
        most_rows = _rows_needed(self.max_support, len(data))
        columns = np.array([item.column for item in items])
        named = _named_columns(data, self.rules_contain)

        def allowed(itemsets: Itemsets) -> Flags:
            rare_enough = itemsets.counts <= most_rows
            if not named:
                return rare_enough
            has = np.array([holds_any(itemsets.members, columns == column) for column in named])
            return rare_enough & (has.any(axis=0) if self.any_suffices else has.all(axis=0))

        return RuleCriteria(
            threshold=self.min_metric,
            metric=self.metric,
            max_rules=None if self.all_rules or self.textbook else self.rule_count,
            ties_by_support=False,
            itemset_filter=allowed,
        )

    def working(self, data: Dataset, model: FPGrowthRules, focus: Focus) -> Iterator[Step]:
        data = data.take(model.within.holds(data)) if model.within else data
        return fp_growth_steps(data, model, self.criteria(data, list(model.items)), self.max_size)

    @property
    def _one_item_each(self) -> bool:
        return self.absence is Absence.AS_WEKA and not self.textbook

    def _schedule(self, rows: int) -> Iterator[tuple[int, float]]:
        """Each count to try, with its support. The drift of the subtraction is Weka's too."""
        lowest, support = relative_support(self.min_support, rows), 1.0
        if self.textbook:
            yield min_count_for(self.min_support, rows), lowest
            return
        last = max(1, _rows_needed(self.min_support, rows))
        while not self.all_rules and support >= lowest:
            yield max(last, math.ceil(support * rows)), support
            support -= relative_support(self.delta, rows)
        yield last, lowest

    def _items(self, data: Dataset, min_count: int) -> list[Item]:
        if not self._one_item_each:
            return basket_items(data, self.absence, min_count, bare=self.textbook)
        return [
            label_item(data, column, min(self.positive, len(attribute.labels) or 2) - 1.0)
            for column, attribute in enumerate(data.attributes)
            if attribute.labels or attribute.is_numeric
        ]

    def _header_order(self, data: Dataset, items: list[Item], counts: list[int]) -> list[int]:
        """The commonest first. The textbook leaves ties as they come; Weka goes by name, Z to A."""
        places = list(range(len(items)))
        if not self.textbook:
            places.sort(key=lambda i: data.names[items[i].column].encode("utf-16-be"), reverse=True)
        return sorted(places, key=lambda place: -counts[place])

    def _row_filter(self, data: Dataset) -> Item | None:
        if not (named := _named_columns(data, self.rows_contain)):
            return None
        items = (
            self._items(data, 1)
            if self._one_item_each
            else basket_items(data, Absence.IGNORED, 1, named)
        )
        held = (
            CompoundItem("", column, tuple(i for i in items if i.column == column), needs_all=False)
            for column in named
        )
        return CompoundItem(self.rows_contain, -1, tuple(held), needs_all=not self.any_suffices)


def _rows_needed(support: float, rows: int) -> int:
    return math.ceil(support if support > 1 else support * rows)


def _named_columns(data: Dataset, names: str) -> list[int]:
    return [data.index_of(name.strip()) for name in names.split(",") if name.strip()]
