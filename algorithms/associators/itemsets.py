"""Frequent itemsets, found one size at a time: join, prune, count (Agrawal and Srikant, 1994).

Items are numbers, and a collection of itemsets is an array with a row for each set. Support is
counted on bitsets, with a bit for each row of the data, so one AND tests 64 baskets.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from algorithms.associators.items import Item
from algorithms.core import progress
from algorithms.core.arrays import Flags, Indices, Matrix, frozen_indices, read_only
from algorithms.core.kernels import kernel
from algorithms.core.messages import N_, Message, PukekoError
from algorithms.core.parallel import parallel_map, row_blocks
from algorithms.core.stored import Choice, Stored
from algorithms.data.dataset import Dataset

NO_ITEM = -1  # pads the shorter sets
# Says which pairs of items may share an itemset. Pruning carries that to the larger sets.
Compatible: TypeAlias = Callable[[Indices, Indices], Flags]
INFREQUENT = -1
_JOINED_AT_ONCE = 200_000
Bitsets: TypeAlias = NDArray[np.uint64]  # items by 64-bit words
_WORDS_AT_ONCE = 500_000
_WORDS_FOR_A_THREAD = 2_000_000
# This many words of every item stay in the processor's cache.
_CACHED_WORDS = 512


class Listing(Choice):
    ALL = "all", N_("Frequent itemsets")
    CLOSED = "closed", N_("Closed itemsets")
    MAXIMAL = "maximal", N_("Maximal itemsets")


@dataclass(frozen=True, eq=False)
class Itemsets(Stored, tag="apriori.itemsets/1"):
    """Frequent itemsets of every size, as a model keeps them."""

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
            stack_padded([part.members for part in parts]),
            np.concatenate([part.counts for part in parts]),
            np.concatenate([part.closed for part in parts]),
            np.concatenate([part.maximal for part in parts]),
        )


@dataclass(frozen=True)
class MiningLimits:
    """How much one mining may find or examine before it stops."""

    itemsets: int = 2_000_000
    candidates: int = 100_000_000  # itemsets or rules, looked at and mostly dropped
    rules: int = 1_000_000
    bits: int = 8_000_000_000  # items times rows


# For trying out a support before it is suggested: it should be quick to mine.
TRIAL_LIMITS = MiningLimits(itemsets=100_000, candidates=3_000_000, rules=100_000)


class LimitExceeded(PukekoError):
    """Mining went past its limits; a higher support would find less."""

    @classmethod
    def itemsets(cls, limit: int) -> "LimitExceeded":
        return cls(Message("There are more than {limit} frequent itemsets.", limit=f"{limit:,}"))

    @classmethod
    def candidates(cls, limit: int) -> "LimitExceeded":
        return cls(Message("There are more than {limit} candidates.", limit=f"{limit:,}"))

    @classmethod
    def rules(cls, limit: int) -> "LimitExceeded":
        return cls(Message("There are more than {limit} strong rules.", limit=f"{limit:,}"))


@dataclass(frozen=True, eq=False)
class Level:
    """The textbook's L(k): the frequent itemsets of one size, in dictionary order."""

    members: Indices  # sets by k item numbers
    counts: Indices
    subsets: Indices  # sets by k: the index in L(k−1) of the set without each item in turn

    def __len__(self) -> int:
        return len(self.counts)

    @property
    def size(self) -> int:
        return int(self.members.shape[1])

    def find(self, prefixes: Indices, items: Indices) -> Indices:
        """The index here of each prefix (an index into L(k−1)) with its item appended."""
        wanted = _key(prefixes, items)
        places = np.minimum(np.searchsorted(self._keys, wanted), len(self) - 1)
        return np.where(self._keys[places] == wanted, places, INFREQUENT).astype(np.int32)

    @cached_property
    def _keys(self) -> NDArray[np.int64]:
        return _key(self.subsets[:, -1], self.members[:, -1])


@dataclass(frozen=True, eq=False)
class Candidates:
    """The result of a join, laid out as a Level. A subset not in L(k−1) is INFREQUENT."""

    members: Indices
    subsets: Indices

    @property
    def survives(self) -> Flags:
        """Whether each passes the prune step: all its subsets are frequent."""
        return np.asarray((self.subsets.T != INFREQUENT).all(axis=0))


def frequent_levels(
    bits: Bitsets,
    min_count: int,
    compatible: Compatible,
    limits: MiningLimits,
    max_size: int = -1,
    included: Flags | None = None,
) -> list[Level]:
    """L(1), L(2), ... of the `included` items, until one is empty. A `max_size` of -1 is none."""
    counts = item_counts(bits)
    frequent = counts >= min_count
    items = np.flatnonzero(frequent if included is None else frequent & included).astype(np.int32)
    level = Level(items[:, None], counts[items], np.zeros((len(items), 1), dtype=np.int32))
    levels: list[Level] = []
    found, joined = len(level), 0
    while len(level):
        levels.append(level)
        if level.size == max_size:
            break
        total = int(_join_partner_counts(level).sum())
        if (joined := joined + total) > limits.candidates:
            raise LimitExceeded.candidates(limits.candidates)
        parts, done = [], 0
        for candidates in join(level, compatible):
            progress.report(
                Message("Counting sets of {size} items", size=level.size + 1), done / max(total, 1)
            )
            done += len(candidates.members)
            parts.append(_prune_and_count(candidates, bits, min_count))
            if (found := found + len(parts[-1][0])) > limits.itemsets:
                raise LimitExceeded.itemsets(limits.itemsets)
        level = Level(*map(np.concatenate, zip(*parts, strict=True)))
    return levels


def join(level: Level, compatible: Compatible) -> Iterator[Candidates]:
    """Unite each two sets that differ in their last item only, a block at a time."""
    partners = _join_partner_counts(level)
    block_of = (np.cumsum(partners) - partners) // _JOINED_AT_ONCE
    for block in np.split(np.arange(len(level)), np.flatnonzero(np.diff(block_of)) + 1):
        repeats = partners[block]
        left = np.repeat(block, repeats)
        right = left + 1 + np.arange(len(left)) - np.repeat(np.cumsum(repeats) - repeats, repeats)
        if level.size == 1:
            allowed = compatible(level.members[left, 0], level.members[right, 0])
            left, right = left[allowed], right[allowed]
        added = level.members[right, -1]
        others = [level.find(level.subsets[left, gone], added) for gone in range(level.size - 1)]
        yield Candidates(
            # Filled a column at a time, which is several times quicker for so few columns.
            np.vstack([level.members.T.take(left, axis=1), added]).T,
            np.array([*others, right, left], dtype=np.int32).T,
        )


def _prune_and_count(
    candidates: Candidates, bits: Bitsets, min_count: int
) -> tuple[Indices, Indices, Indices]:
    surviving = np.flatnonzero(candidates.survives)
    counts = support_counts(bits, candidates.members[surviving])
    kept = surviving[counts >= min_count]
    return candidates.members[kept], counts[counts >= min_count], candidates.subsets[kept]


def stack_padded(blocks: Sequence[Indices]) -> Indices:
    """Stack blocks of sets of different sizes."""
    width = max((block.shape[1] for block in blocks), default=1)
    stacked = np.full((sum(map(len, blocks)), width), NO_ITEM, dtype=np.int32)
    start = 0
    for block in blocks:
        stacked[start : start + len(block), : block.shape[1]] = block
        start += len(block)
    return stacked


def itemset_names(members: Indices, names: Sequence[str], separator: str = ", ") -> list[str]:
    return [separator.join([names[i] for i in row if i != NO_ITEM]) for row in members.tolist()]


def holds_any(members: Indices, marked: Flags) -> Flags:
    """Whether each padded set has one of the marked items."""
    return np.asarray(np.append(marked, False)[members].any(axis=1))


def different_columns(items: Sequence[Item]) -> Compatible:
    columns = np.array([item.column for item in items], dtype=np.int32)
    return lambda first, second: (columns[first] != columns[second]) | (columns[first] < 0)


def itemsets_of(levels: Sequence[Level]) -> Itemsets:
    """The levels end to end, with the closed and the maximal sets marked."""
    closed = [np.ones(len(level), dtype=bool) for level in levels]
    maximal = [flags.copy() for flags in closed]
    for below, level in enumerate(levels[1:]):
        maximal[below][level.subsets] = False
        as_common = levels[below].counts[level.subsets] == level.counts[:, None]
        closed[below][level.subsets[as_common]] = False
    no_flags = np.empty(0, dtype=bool)
    return Itemsets(
        stack_padded([level.members for level in levels]),
        np.concatenate([np.empty(0, dtype=np.int32), *(level.counts for level in levels)]),
        np.concatenate([no_flags, *closed]),
        np.concatenate([no_flags, *maximal]),
    )


def bitsets(items: Sequence[Item], data: Dataset, limits: MiningLimits) -> Bitsets:
    """For each item, the rows that hold it."""
    if len(items) * len(data) > limits.bits:
        raise LimitExceeded(
            Message("{count} items are too many for this many rows.", count=len(items))
        )
    packed = np.zeros((len(items), -(-len(data) // 64) * 8), dtype=np.uint8)

    def fill(block: slice) -> None:
        for item, row in zip(items[block], packed[block], strict=True):
            row[: -(-len(data) // 8)] = np.packbits(item.holds(data))

    parallel_map(fill, row_blocks(len(items), 1 + _WORDS_FOR_A_THREAD // max(len(data), 1)))
    return packed.view(np.uint64)


def rows_in(bitset: NDArray[np.uint64]) -> NDArray[np.intp]:
    return np.flatnonzero(np.unpackbits(bitset.view(np.uint8)))


def item_counts(bits: Bitsets) -> Indices:
    return np.asarray(np.bitwise_count(bits).sum(axis=1, dtype=np.int32))


def support_counts(bits: Bitsets, members: Indices) -> Indices:
    """The rows that hold all the items of each row of `members`. Quickest when they are sorted."""
    counts = np.zeros(len(members), dtype=np.int32)
    words = max(1, bits.shape[1] * members.shape[1])
    if members.shape[1] < 2 or not _count_supports.runs_compiled(bits, members):
        step = 1 + _WORDS_AT_ONCE // words
        for start in range(0, len(members), step):
            shared = np.bitwise_and.reduce(bits[members[start : start + step].T])
            counts[start : start + step] = item_counts(shared)
        return counts
    bits, members = read_only(np.ascontiguousarray(bits)), frozen_indices(members)
    parallel_map(
        lambda block: _count_supports(
            bits, members[block], np.empty(_CACHED_WORDS, np.uint64), counts[block]
        ),
        row_blocks(len(members), 1 + _WORDS_FOR_A_THREAD // words),
    )
    return counts


def _join_partner_counts(level: Level) -> NDArray[np.intp]:
    """How many later sets share all but the last item with each set."""
    prefixes = level.subsets[:, -1]
    return np.searchsorted(prefixes, prefixes, side="right") - np.arange(len(level)) - 1


def _key(prefixes: Indices, items: Indices) -> NDArray[np.int64]:
    return (prefixes.astype(np.int64) << 32) | items


@kernel
def _count_supports(
    bits: Matrix[Bitsets], members: Matrix[Indices], prefix: Bitsets, counts: Indices
) -> None:
    """Add to `counts`. Neighbouring sets reuse `prefix`, the AND of all but their last item."""
    last = members.shape[1] - 1
    for start in range(0, bits.shape[1], len(prefix)):
        stop = min(start + len(prefix), bits.shape[1])
        for candidate in range(len(members)):
            same = candidate > 0
            for place in range(last):
                same = same and members[candidate, place] == members[candidate - 1, place]
            if not same:
                for word in range(stop - start):
                    prefix[word] = ~np.uint64(0)
                for place in range(last):
                    row = bits[members[candidate, place], start:stop]
                    for word in range(len(row)):
                        prefix[word] &= row[word]
            row = bits[members[candidate, last], start:stop]
            total = np.uint64(0)
            for word in range(len(row)):
                total += _popcount(prefix[word] & row[word])
            counts[candidate] += np.int32(total)


@kernel(inline=True)
def _popcount(word: np.uint64) -> np.uint64:
    """The bits set. The compiler knows this idiom, and emits the processor's own instruction."""
    word = word - ((word >> np.uint64(1)) & np.uint64(0x5555555555555555))
    pairs = np.uint64(0x3333333333333333)
    word = (word & pairs) + ((word >> np.uint64(2)) & pairs)
    word = (word + (word >> np.uint64(4))) & np.uint64(0x0F0F0F0F0F0F0F0F)
    return (word * np.uint64(0x0101010101010101)) >> np.uint64(56)
