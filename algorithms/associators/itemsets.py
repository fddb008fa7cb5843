"""Frequent itemsets, as a model keeps them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from algorithms.core.arrays import Flags, Indices
from algorithms.core.messages import N_
from algorithms.core.stored import Choice, Stored

NO_ITEM = -1  # pads the shorter sets


class Listing(Choice):
    ALL = "all", N_("Frequent itemsets")
    CLOSED = "closed", N_("Closed itemsets")
    MAXIMAL = "maximal", N_("Maximal itemsets")


@dataclass(frozen=True, eq=False)
class Itemsets(Stored, tag="apriori.itemsets/1"):
    members: Indices  # a padded row of item numbers for each set
    counts: Indices
    closed: Flags  # no frequent superset has the same count
    maximal: Flags  # no superset is frequent

    def __len__(self) -> int:
        return len(self.counts)

    @property
    def sizes(self) -> Indices:
        return np.asarray((self.members != NO_ITEM).sum(axis=1, dtype=np.int32))

    def take(self, rows: Indices | Flags | slice) -> "Itemsets":
        return Itemsets(
            self.members[rows], self.counts[rows], self.closed[rows], self.maximal[rows]
        )

    def flags(self, listing: Listing | None) -> Flags:
        """Which sets a listing has."""
        if listing in (Listing.ALL, None):
            return np.full(len(self), listing is Listing.ALL)
        return self.closed if listing is Listing.CLOSED else self.maximal

    def listed(self, listing: Listing) -> "Itemsets":
        return self.take(self.flags(listing))

    @classmethod
    def joined(cls, parts: Sequence["Itemsets"]) -> "Itemsets":
        return cls(
            padded([part.members for part in parts]),
            np.concatenate([part.counts for part in parts]),
            np.concatenate([part.closed for part in parts]),
            np.concatenate([part.maximal for part in parts]),
        )


def padded(blocks: Sequence[Indices]) -> Indices:
    """Stack blocks of sets of different sizes."""
    width = max((block.shape[1] for block in blocks), default=1)
    stacked = np.full((sum(map(len, blocks)), width), NO_ITEM, dtype=np.int32)
    start = 0
    for block in blocks:
        stacked[start : start + len(block), : block.shape[1]] = block
        start += len(block)
    return stacked


def spelled(members: Indices, names: Sequence[str], separator: str = ", ") -> list[str]:
    return [separator.join([names[i] for i in row if i != NO_ITEM]) for row in members.tolist()]


def holds_any(members: Indices, marked: Flags) -> Flags:
    """Whether each padded set has one of the marked items."""
    return np.asarray(np.append(marked, False)[members].any(axis=1))
