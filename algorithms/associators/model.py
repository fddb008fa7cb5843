"""What every associator finds: itemsets, and rules between them."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from algorithms.associators.items import CompoundItem, Item
from algorithms.associators.itemsets import NO_ITEM, Itemsets, Listing, itemset_names
from algorithms.associators.rules import AssociationRules, RuleMetric
from algorithms.associators.views import rule_views
from algorithms.core.arrays import Indices
from algorithms.data.dataset import Dataset
from algorithms.schemes.accepts import Offer
from algorithms.schemes.scheme import Model
from algorithms.views.base import View

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, kw_only=True)
class RuleModel(Model, ABC):
    """Frequent itemsets and strong rules, whose item numbers index `items`."""

    items: tuple[Item, ...]
    itemsets: Itemsets
    rules: AssociationRules  # the best first
    found: int  # strong rules, kept or not
    support: float  # the minimum, as a share of the rows
    min_count: int  # the same, in rows
    threshold: float  # the minimum of `metric`
    metric: RuleMetric = RuleMetric.CONFIDENCE
    listing: Listing | None = None  # the itemsets that the text lists
    within: Item | None = None  # only rows that hold this were mined
    next_steps: tuple[Offer, ...] = ()

    def __post_init__(self) -> None:
        for members in (self.itemsets.members, self.rules.premises, self.rules.consequences):
            if members.size and not NO_ITEM <= members.min() <= members.max() < len(self.items):
                raise ValueError("an itemset names an item that the model lacks")

    @cached_property
    def names(self) -> list[str]:
        return [item.name for item in self.items]

    @property
    def support_met(self) -> float:
        """`support`, or less where Weka's rounding of its count lets in rules below it."""
        rows = max(self.rules.counts.rows, 1)
        if self.min_count >= self.support * rows - 1e-6:
            return self.support
        return 10_000 * self.min_count // rows / 10_000

    @abstractmethod
    def report(self, limit: int | None = None) -> str:
        """The text, with each list cut off after `limit` lines."""

    def text(self) -> str:
        return self.report()

    def views(self, data: Dataset) -> list[View]:
        return rule_views(self.rules, self.itemsets, self.names, self.listing or Listing.ALL)

    def offers(self, data: Dataset) -> list[Offer]:
        return list(self.next_steps)

    def rows_behind(self, data: Dataset, item: int) -> Indices:
        """The rows that hold both sides of a rule."""
        members = (*self.rules.premises[item], *self.rules.consequences[item])
        parts = [self.items[member] for member in members if member != NO_ITEM]
        needed = CompoundItem("", -1, (*parts, *filter(None, [self.within])), needs_all=True)
        return np.flatnonzero(needed.holds(data)).astype(np.int32)

    def frequent(self, listing: Listing | str = Listing.ALL) -> dict[frozenset[str], int]:
        """Each itemset with its count: "all", "closed" or "maximal"."""
        itemsets = self.itemsets.listed(Listing(listing) if isinstance(listing, str) else listing)
        return {
            frozenset(self.names[i] for i in row if i != NO_ITEM): count
            for row, count in zip(itemsets.members.tolist(), itemsets.counts.tolist(), strict=True)
        }

    def to_frame(self) -> "pd.DataFrame":
        """A row for each rule, with the textbook's conviction."""
        import pandas as pd

        counts = self.rules.counts
        return pd.DataFrame(
            {
                "premise": itemset_names(self.rules.premises, self.names),
                "consequence": itemset_names(self.rules.consequences, self.names),
                "count": counts.both,
                "support": counts.support,
                "confidence": counts.confidence,
                "lift": counts.lift,
                "leverage": counts.leverage,
                "conviction": counts.textbook_conviction,
            }
        )
