"""Apriori: lower the support until enough rules are found."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from algorithms.associators.base import (
    Associator,
    check_confidence,
    count_needed,
    share_of,
)
from algorithms.associators.baskets import Absence, basket_items
from algorithms.associators.class_rules import class_itemset_lines, class_itemsets
from algorithms.associators.counting import Bits, bitsets
from algorithms.associators.items import Item, ValueItem
from algorithms.associators.itemsets import Itemsets, Listing
from algorithms.associators.lattice import different_columns, frequent_levels, itemsets_of
from algorithms.associators.limits import Budget, TooMany
from algorithms.associators.metrics import RuleMetric
from algorithms.associators.model import RuleModel
from algorithms.associators.options import (
    AbsenceOption,
    ListingOption,
    ListsItemsets,
    LowestSupport,
    MetricOption,
    TextbookOption,
)
from algorithms.associators.report import apriori_rule_lines, delimited_rule_lines, itemset_lines
from algorithms.associators.rules import AssociationRules, Demand, strong_rules
from algorithms.core.arrays import Flags
from algorithms.core.formats import rounded
from algorithms.core.messages import N_, Message, PukekoError
from algorithms.data.dataset import Dataset
from algorithms.data.ranges import parse_position
from algorithms.schemes.options import Option
from algorithms.schemes.scheme import Focus
from algorithms.views.step import Step

_THRESHOLDS = {RuleMetric.CONFIDENCE: 0.9, RuleMetric.LEVERAGE: 0.1}
_EVERY_RULE = 2**31 - 1


@dataclass(frozen=True, eq=False, kw_only=True)
class AprioriRules(RuleModel, tag="apriori/1"):
    cycles: int
    wanted: int | None  # None where the support is fixed and every rule is kept
    significance: float | None = None
    class_pairs: AssociationRules | None = None  # every itemset as a class rule, strong or not
    first_class: int = 0  # the item number that the first class label has, or would have
    delimiters: str = ""

    def report(self, limit: int | None = None) -> str:
        pairs = self.class_pairs
        if self.wanted and self.itemsets.sizes.max(initial=0) < 2:
            return "\nNo large itemsets and rules found!\n"
        decimals = 2 if self.wanted else 4
        lines = [
            "\nApriori\n=======\n",
            f"Minimum support: {rounded(self.support, decimals)} ({self.min_count} instances)",
            f"Minimum metric <{self.metric.name.lower()}>: {rounded(self.threshold, decimals)}",
        ]
        if self.significance is not None:
            lines.append(f"Significance level: {rounded(self.significance, 2)}")
        lines.append(f"Number of cycles performed: {self.cycles}")
        lines.append("\nGenerated sets of large itemsets:")
        if pairs is None:
            lines += itemset_lines(self, limit)
        else:
            listed = self.itemsets.flags(self.listing)
            lines += class_itemset_lines(pairs, listed, self.names, self.first_class, limit)
        lines.append("\nBest rules found:\n")
        widest, of_class = self.wanted or len(self.rules), pairs is not None
        if len(self.delimiters) == 2:
            lines += delimited_rule_lines(self, limit, self.delimiters, confidence_only=of_class)
        else:
            lines += apriori_rule_lines(self, limit, widest, confidence_only=of_class)
        return "\n".join(lines) + "\n"


@dataclass(frozen=True, kw_only=True)
class Apriori(Associator):
    summary = N_("Find association rules from frequent itemsets, one size at a time.")
    help = N_(
        "An item is an attribute with one of its labels. The support starts high and falls until "
        "enough rules are found. The textbook option keeps it fixed and lists everything."
    )
    focuses = ("step",)
    ignored_flags = {"-V": 0}

    list_itemsets: ListsItemsets = False
    drop_empty: Annotated[
        bool,
        Option("-R", "removeAllMissingCols", N_("Skip empty columns; the rules are the same")),
    ] = False
    rule_count: Annotated[
        int, Option("-N", "numRules", N_("How many rules to find"), at_least=1, common=True)
    ] = 10
    metric: MetricOption = RuleMetric.CONFIDENCE
    min_metric: Annotated[
        float | None,
        Option(
            "-C",
            "minMetric",
            N_(
                "The least that a rule must score. Left out: 0.9 for confidence, 0.1 for "
                "leverage, 1.1 for lift and conviction"
            ),
            common=True,
        ),
    ] = None
    delta: Annotated[
        float,
        Option("-D", "delta", N_("How far the support falls each time"), at_least=1e-4, at_most=1),
    ] = 0.05
    max_support: Annotated[
        float,
        Option(
            "-U",
            "upperBoundMinSupport",
            N_("The highest support that a rule may have"),
            at_least=0,
            at_most=1,
        ),
    ] = 1.0
    min_support: LowestSupport = 0.1
    significance: Annotated[
        float,
        Option(
            "-S",
            "significanceLevel",
            N_("Keep only rules that pass a chi-squared test at this level; -1 for no test"),
            at_least=-1,
            at_most=1,
        ),
    ] = -1.0
    class_rules: Annotated[
        bool, Option("-A", "car", N_("Find only rules that conclude the class"))
    ] = False
    skip_first_labels: Annotated[
        bool, Option("-Z", "treatZeroAsMissing", N_("An attribute's first label is not an item"))
    ] = False
    delimiters: Annotated[
        str,
        Option(
            "-B",
            "toStringDelimiters",
            N_("Two characters, to print the rules as fields: one parts fields, the other items"),
        ),
    ] = ""
    class_position: Annotated[
        int,
        Option(
            "-c",
            "classIndex",
            N_("The class, counted from 1; -1 is the default class"),
            at_least=-1,
        ),
    ] = -1
    textbook: TextbookOption = False
    max_size: Annotated[
        int | None,
        Option(
            "-max-items", "maxNumberOfItems", N_("The most items in a set"), at_least=2, own=True
        ),
    ] = None
    absence: AbsenceOption = Absence.AS_WEKA
    listing: ListingOption = Listing.ALL

    @property
    def threshold(self) -> float:
        return _THRESHOLDS.get(self.metric, 1.1) if self.min_metric is None else self.min_metric

    def check_options(self) -> None:
        if self.class_rules and self.metric is not RuleMetric.CONFIDENCE:
            raise PukekoError(Message("Class rules (-A) are ranked by confidence only."))
        check_confidence(self.metric, self.threshold)

    def with_threshold(self, threshold: float) -> Associator:
        return self.changed(min_metric=threshold)

    def at_lowest_support(self) -> Associator:
        return self.changed(delta=1.0)

    def mine(self, data: Dataset, budget: Budget) -> AprioriRules:
        schedule = list(self.schedule(len(data)))
        items = self._items(data, schedule[-1][1])
        bits = bitsets(items, data, budget)
        model = self._mine_once(data, items, bits, schedule[0][1], budget)
        cycles = 1
        while model.found < self.rule_count and cycles < len(schedule):
            if (min_count := schedule[cycles][1]) != model.min_count:
                model = self._mine_once(data, items, bits, min_count, budget)
            cycles += 1
        return replace(model, support=schedule[cycles - 1][0], cycles=cycles)

    def schedule(self, rows: int) -> Iterator[tuple[float, int]]:
        """Each support to try, with its count. The drift of the subtraction is Weka's too."""
        lowest = max(share_of(self.min_support, rows), 1 / rows)
        if self.textbook or lowest > 1:
            yield lowest, count_needed(self.min_support, rows)
            return
        at_once = self.class_rules and self.rule_count == _EVERY_RULE
        support = lowest if at_once else max(1 - self.delta, lowest)
        while True:
            needed = math.ceil(support * rows - 1e-6) if self.class_rules else support * rows + 0.5
            yield support, max(1, int(needed))
            falls_freely = support == lowest or support - self.delta > lowest
            support = support - self.delta if falls_freely else lowest
            if support <= lowest - 1e-6 or round(support * rows) < 1:
                return

    def demand(self, rows: int) -> Demand:
        most_rows = int(self.max_support * rows + 0.5)
        return Demand(
            threshold=self.threshold,
            metric=self.metric,
            most=None if self.textbook else self.rule_count,
            significance=None if self.significance < 0 or self.class_rules else self.significance,
            whole=lambda itemsets: itemsets.counts <= most_rows,
        )

    def strong_pairs(self, itemsets: Itemsets, pairs: AssociationRules) -> Flags:
        demand = self.demand(pairs.counts.rows)
        assert demand.whole
        return demand.met(pairs.counts) & demand.whole(itemsets)

    def working(self, data: Dataset, model: AprioriRules, focus: Focus) -> Iterator[Step]:
        from algorithms.associators.working.apriori import apriori_steps

        return apriori_steps(self, data, model, focus)

    def class_column(self, data: Dataset) -> int:
        if self.class_position == -1:
            return data.index_of(data.with_default_class().class_attribute.name)
        name = data.all_names[parse_position(str(self.class_position), len(data.all_names))]
        if name not in data.names:
            raise PukekoError(Message("{name} is an identifier. Choose another class.", name=name))
        return data.index_of(name)

    def _items(self, data: Dataset, min_count: int) -> tuple[Item, ...]:
        """For class rules, every class label comes last."""
        target = self.class_column(data) if self.class_rules else None
        columns = [column for column in range(len(data.attributes)) if column != target]
        items = [
            item
            for item in basket_items(data, self.absence, min_count, columns, bare=self.textbook)
            if not (self.skip_first_labels and isinstance(item, ValueItem) and item.value == 0)
        ]
        if target is not None:
            nominal = data.attributes[target].is_nominal
            items += basket_items(
                data, Absence.AS_WEKA if nominal else Absence.AN_ITEM, 0, [target]
            )
        return tuple(items)

    def _mine_once(
        self, data: Dataset, items: tuple[Item, ...], bits: Bits, min_count: int, budget: Budget
    ) -> AprioriRules:
        rows, compatible, demand = len(data), different_columns(items), self.demand(len(data))
        pairs, inputs = None, items
        if self.class_rules:
            target = self.class_column(data)
            inputs = tuple(item for item in items if item.column != target)
            is_class = np.arange(len(items)) >= len(inputs)
            itemsets, pairs = class_itemsets(
                bits, is_class, rows, min_count, compatible, budget, (self.max_size or 0) - 1
            )
            strong = pairs.take(self.strong_pairs(itemsets, pairs))
            rules, found = strong.by_confidence().take(slice(demand.most)), len(strong)
            if len(rules) > budget.rules:
                raise TooMany.rules(budget.rules)
        else:
            levels = frequent_levels(bits, min_count, compatible, budget, self.max_size or -1)
            itemsets = itemsets_of(levels)
            rules, found = strong_rules(levels, itemsets, rows, demand, budget)
        lists = self.list_itemsets or self.textbook or self.listing is not Listing.ALL
        return AprioriRules(
            data.header,
            items=items,
            itemsets=itemsets,
            rules=rules,
            found=found,
            support=min_count / rows,
            min_count=min_count,
            threshold=self.threshold,
            metric=self.metric,
            listing=self.listing if lists else None,
            next_steps=self.absence_offers(inputs),
            cycles=1,
            wanted=demand.most,
            significance=demand.significance,
            class_pairs=pairs,
            first_class=len(inputs),
            delimiters=self.delimiters,
        )
