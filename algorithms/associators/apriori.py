"""Apriori: lower the minimum support until there are enough rules.

Each cycle finds the frequent itemsets (itemsets.py) and splits them into strong rules (rules.py).
The last cycle's are the model, which text.py prints and views.py draws.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Annotated

import numpy as np

from algorithms.associators.base import (
    AbsenceOption,
    Associator,
    ListingOption,
    ListsItemsets,
    LowestSupport,
    MetricOption,
    TextbookOption,
    check_confidence,
    min_count_for,
    relative_support,
)
from algorithms.associators.items import Absence, Item, ValueItem, basket_items
from algorithms.associators.itemsets import (
    NO_ITEM,
    Bitsets,
    Compatible,
    Itemsets,
    LimitExceeded,
    Listing,
    MiningLimits,
    bitsets,
    different_columns,
    frequent_levels,
    item_counts,
    itemset_names,
    itemsets_of,
    support_counts,
)
from algorithms.associators.model import RuleModel
from algorithms.associators.rules import (
    AssociationRules,
    RuleCounts,
    RuleCriteria,
    RuleMetric,
    strong_rules,
)
from algorithms.associators.text import (
    apriori_rule_lines,
    delimited_rule_lines,
    itemset_lines,
    omitted_line,
)
from algorithms.associators.working import (
    MAX_TABLE_ROWS,
    AprioriPasses,
    result_step,
    rule_steps,
    support_step,
    truncated_title,
    verdict_step,
)
from algorithms.core.arrays import Flags
from algorithms.core.formats import rounded
from algorithms.core.messages import N_, Message, PukekoError
from algorithms.data.dataset import Dataset
from algorithms.data.ranges import parse_position
from algorithms.schemes.options import Option
from algorithms.schemes.scheme import Focus
from algorithms.views.step import Step
from algorithms.views.table import Table

_DEFAULT_THRESHOLDS = {RuleMetric.CONFIDENCE: 0.9, RuleMetric.LEVERAGE: 0.1}
_EVERY_RULE = 2**31 - 1  # as numRules: Java's largest int
_MAX_CLASSES_WORKED = 5


@dataclass(frozen=True, eq=False, kw_only=True)
class AprioriRules(RuleModel, tag="apriori/1"):
    cycles: int  # the supports tried
    wanted: int | None  # numRules; None where the support is fixed and every rule is kept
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
            lines += _class_itemset_lines(pairs, listed, self.names, self.first_class, limit)
        lines.append("\nBest rules found:\n")
        widest, of_class = self.wanted or len(self.rules), pairs is not None
        if len(self.delimiters) == 2:
            lines += delimited_rule_lines(self, limit, self.delimiters, confidence_only=of_class)
        else:
            lines += apriori_rule_lines(self, limit, widest, confidence_only=of_class)
        return "\n".join(lines) + "\n"


@dataclass(frozen=True, kw_only=True)
class Apriori(Associator):
    """Apriori (Agrawal and Srikant, 1994), with Weka's falling minimum support.

    `class_rules` gives the class association rules of Liu, Hsu and Ma (1998).
    """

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
            otherwise="threshold",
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
        return (
            _DEFAULT_THRESHOLDS.get(self.metric, 1.1)
            if self.min_metric is None
            else self.min_metric
        )

    def check_options(self) -> None:
        if self.class_rules and self.metric is not RuleMetric.CONFIDENCE:
            raise PukekoError(Message("Class rules (-A) are ranked by confidence only."))
        check_confidence(self.metric, self.threshold)

    def with_threshold(self, threshold: float) -> Associator:
        return self.changed(min_metric=threshold)

    def at_lowest_support(self) -> Associator:
        return self.changed(delta=1.0)

    def mine(self, data: Dataset, limits: MiningLimits) -> AprioriRules:
        supports, min_counts = zip(*self._schedule(len(data)), strict=True)
        items = self._items(data, min_counts[-1])
        bits = bitsets(items, data, limits)
        model = self._mine_cycle(data, items, bits, min_counts[0], limits)
        cycles = 1
        while model.found < self.rule_count and cycles < len(supports):
            if min_counts[cycles] != model.min_count:  # The same count would find the same rules.
                model = self._mine_cycle(data, items, bits, min_counts[cycles], limits)
            cycles += 1
        return replace(model, support=supports[cycles - 1], cycles=cycles)

    def _schedule(self, rows: int) -> Iterator[tuple[float, int]]:
        """Each support to try, with its count of rows.

        Subtracting `delta` again and again drifts in the last bit. That can change a count, so it
        is done as in Weka.
        """
        lowest = max(relative_support(self.min_support, rows), 1 / rows)
        if self.textbook or lowest > 1:
            yield lowest, min_count_for(self.min_support, rows)
            return
        at_once = self.class_rules and self.rule_count == _EVERY_RULE
        support = lowest if at_once else max(1 - self.delta, lowest)
        while True:
            # Class rules round up. In Weka the drift can add a row; the tolerance stops that.
            needed = math.ceil(support * rows - 1e-6) if self.class_rules else support * rows + 0.5
            yield support, max(1, int(needed))
            falls_freely = support == lowest or support - self.delta > lowest
            support = support - self.delta if falls_freely else lowest
            if support <= lowest - 1e-6 or round(support * rows) < 1:
                return

    def _mine_cycle(
        self,
        data: Dataset,
        items: tuple[Item, ...],
        bits: Bitsets,
        min_count: int,
        limits: MiningLimits,
    ) -> AprioriRules:
        """The frequent itemsets and the strong rules at one minimum count."""
        rows, compatible, criteria = len(data), different_columns(items), self._criteria(len(data))
        pairs, inputs = None, items  # For class rules, `inputs` are the items of the premises.
        if self.class_rules:
            target = self._class_column(data)
            inputs = tuple(item for item in items if item.column != target)
            is_class = np.arange(len(items)) >= len(inputs)
            itemsets, pairs = _class_itemsets(
                bits, is_class, rows, min_count, compatible, limits, (self.max_size or 0) - 1
            )
            strong = pairs.take(self._strong_class_rules(itemsets, pairs))
            rules, found = strong.by_confidence().take(slice(criteria.max_rules)), len(strong)
            if len(rules) > limits.rules:
                raise LimitExceeded.rules(limits.rules)
        else:
            levels = frequent_levels(bits, min_count, compatible, limits, self.max_size or -1)
            itemsets = itemsets_of(levels)
            rules, found = strong_rules(levels, itemsets, rows, criteria, limits)
        lists_itemsets = self.list_itemsets or self.textbook or self.listing is not Listing.ALL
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
            listing=self.listing if lists_itemsets else None,
            next_steps=self.absence_offers(inputs),
            cycles=1,
            wanted=criteria.max_rules,
            significance=criteria.significance,
            class_pairs=pairs,
            first_class=len(inputs),
            delimiters=self.delimiters,
        )

    def _items(self, data: Dataset, min_count: int) -> tuple[Item, ...]:
        """For class rules, every class label comes last."""
        target = self._class_column(data) if self.class_rules else None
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

    def _criteria(self, rows: int) -> RuleCriteria:
        most_rows = int(self.max_support * rows + 0.5)
        return RuleCriteria(
            threshold=self.threshold,
            metric=self.metric,
            max_rules=None if self.textbook else self.rule_count,
            significance=None if self.significance < 0 or self.class_rules else self.significance,
            itemset_filter=lambda itemsets: itemsets.counts <= most_rows,
        )

    def _strong_class_rules(self, itemsets: Itemsets, pairs: AssociationRules) -> Flags:
        criteria = self._criteria(pairs.counts.rows)
        assert criteria.itemset_filter
        return criteria.met(pairs.counts) & criteria.itemset_filter(itemsets)

    def _class_column(self, data: Dataset) -> int:
        if self.class_position == -1:
            return data.index_of(data.with_default_class().class_attribute.name)
        name = data.all_names[parse_position(str(self.class_position), len(data.all_names))]
        if name not in data.names:
            raise PukekoError(Message("{name} is an identifier. Choose another class.", name=name))
        return data.index_of(name)

    def working(self, data: Dataset, model: AprioriRules, focus: Focus) -> Iterator[Step]:
        """`focus.step` is a size of itemset."""
        bits, compatible = (
            bitsets(model.items, data, MiningLimits()),
            different_columns(model.items),
        )
        criteria, every_size = self._criteria(len(data)), focus.step is None
        if every_size:
            if model.cycles > 1:
                yield self._schedule_step(model, len(data))
            yield support_step(model.support, model.min_count, len(data))
        if (pairs := model.class_pairs) is None:
            passes = AprioriPasses(
                model.names, bits, model.min_count, compatible, self.max_size or -1
            )
            yield from passes.steps(focus.step)
            if every_size:
                yield from rule_steps(passes, model, criteria, data)
        else:
            inputs = np.arange(len(model.items)) < model.first_class
            strong = self._strong_class_rules(model.itemsets, pairs)
            for label in np.unique(pairs.consequences)[:_MAX_CLASSES_WORKED]:
                name, own = model.names[label], pairs.consequences[:, 0] == label
                yield Step(
                    Message("For rules that conclude {item}, count only its rows.", item=name)
                )
                max_size = (self.max_size or 0) - 1
                passes = AprioriPasses(
                    model.names, bits & bits[label], model.min_count, compatible, max_size, inputs
                )
                yield from passes.steps(focus.step)
                if every_size:
                    source = Message("the sets found with {item}", item=name)
                    yield verdict_step(source, pairs.take(own), strong[own], model.names, criteria)
        if every_size:
            yield result_step(model)

    def _schedule_step(self, model: AprioriRules, rows: int) -> Step:
        tried = islice(self._schedule(rows), min(model.cycles, MAX_TABLE_ROWS))
        return Step(
            Message(
                "Weka lowers the support until it has {wanted} rules or reaches its lower bound. "
                "It stops at {support}, in cycle {cycles}, and rounds each count to a whole "
                "number.",
                wanted=self.rule_count,
                support=model.support,
                cycles=model.cycles,
            ),
            tables=(
                Table.of_rows(
                    truncated_title("", model.cycles),
                    (Message("Cycle"), Message("Minimum support"), Message("Minimum count")),
                    ((cycle, *entry) for cycle, entry in enumerate(tried, 1)),
                    marked=(model.cycles - 1,) * (model.cycles <= MAX_TABLE_ROWS),
                ),
            ),
        )


def _class_itemsets(
    bits: Bitsets,
    is_class: Flags,
    rows: int,
    min_count: int,
    compatible: Compatible,
    limits: MiningLimits,
    max_size: int,
) -> tuple[Itemsets, AssociationRules]:
    """Each frequent pair of a set and a class, as an itemset and as a rule, in Weka's order.

    Each class is mined within its own rows.
    """
    totals, parts, classes = item_counts(bits), [itemsets_of([])], [np.empty(0, dtype=np.int32)]
    for label in np.flatnonzero(is_class & (totals >= min_count)):
        own = bits & bits[label]
        parts.append(
            itemsets_of(frequent_levels(own, min_count, compatible, limits, max_size, ~is_class))
        )
        classes.append(np.full(len(parts[-1]), label, dtype=np.int32))
        if sum(map(len, parts)) > limits.itemsets:
            raise LimitExceeded.itemsets(limits.itemsets)
    sets, labels = Itemsets.joined(parts), np.concatenate(classes)
    order = np.lexsort([labels, sets.members[:, 0], sets.sizes]).astype(np.int32)
    sets, labels = sets.take(order), labels[order]
    covered, sizes = np.zeros(len(sets), dtype=np.int32), sets.sizes
    for size in np.unique(sizes):
        covered[sizes == size] = support_counts(bits, sets.members[sizes == size, :size])
    rules = AssociationRules(
        sets.members, labels[:, None], RuleCounts(covered, totals[labels], sets.counts, rows)
    )
    members = np.column_stack([sets.members, np.full_like(labels, NO_ITEM)])
    members[np.arange(len(sets)), sizes] = labels
    return Itemsets(members, sets.counts, sets.closed, sets.maximal), rules


def _class_itemset_lines(
    pairs: AssociationRules, listed: Flags, names: list[str], first_class: int, limit: int | None
) -> Iterator[str]:
    """Weka counts a pair without its class, and lists the class's number on a line below."""
    sizes = (pairs.premises != NO_ITEM).sum(axis=1)
    for size in np.unique(sizes):
        yield f"\nSize of set of large itemsets L({size}): {(sizes == size).sum()}"
        if len(level := pairs.take((sizes == size) & listed)):
            yield f"\nLarge Itemsets L({size}):"
            yield from map(
                "{} {}\n{}  {}".format,
                itemset_names(level.premises[:limit], names, " "),
                level.counts.premise,
                level.consequences[:, 0] - first_class,
                level.counts.both,
            )
            yield from omitted_line(len(level), limit)
