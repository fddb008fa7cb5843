"""Apriori's passes: C1, L1, then join, prune and count for each larger size."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from algorithms.associators.counting import Bits, item_counts, support_counts
from algorithms.associators.itemsets import spelled
from algorithms.associators.lattice import (
    INFREQUENT,
    Candidates,
    Compatible,
    Level,
    frequent_levels,
    join,
)
from algorithms.associators.limits import Budget
from algorithms.core.arrays import Flags, Indices
from algorithms.core.messages import Message, Translatable
from algorithms.views.step import NamedValue, Step
from algorithms.views.table import Table

MOST_ROWS = 60
MOST_FIGURES = 12


@dataclass(frozen=True, eq=False)
class Passes:
    """One mining at one support, as the fit did it."""

    names: Sequence[str]
    bits: Bits
    min_count: int
    compatible: Compatible
    max_size: int = -1
    among: Flags | None = None

    @cached_property
    def levels(self) -> list[Level]:
        return frequent_levels(
            self.bits, self.min_count, self.compatible, Budget(), self.max_size, self.among
        )

    def steps(self, only_size: int | None = None) -> Iterator[Step]:
        if only_size in (None, 1):
            items = np.arange(len(self.names), dtype=np.int32)
            items = items if self.among is None else items[self.among]
            found = len(self.levels[0]) if self.levels else 0
            yield self._count_step(items[:, None], item_counts(self.bits)[items], len(items), found)
        for level in self.levels:
            if level.size != self.max_size and only_size in (None, level.size + 1):
                yield from self._next_size(level)

    def _next_size(self, level: Level) -> Iterator[Step]:
        size, joined, surviving = level.size + 1, 0, 0
        first: list[Candidates] = []
        kept = np.empty((0, size), dtype=np.int32)
        for block in join(level, self.compatible):
            first = first or [block]
            survives = block.survives
            joined, surviving = joined + len(survives), surviving + int(survives.sum())
            kept = np.concatenate([kept, block.members[survives][:MOST_ROWS]])[:MOST_ROWS]
        if not joined:
            yield Step(
                Message(
                    "No two sets of L{below} can be joined: C{size} is empty, which ends it.",
                    below=level.size,
                    size=size,
                )
            )
            return
        members, subsets = first[0].members[:MOST_ROWS], first[0].subsets[:MOST_ROWS]
        yield self._join_step(level, members, subsets, joined)
        if size > 2:
            yield self._prune_step(members, subsets, joined, surviving)
        if surviving:
            found = len(self.levels[size - 1]) if size <= len(self.levels) else 0
            yield self._count_step(kept, support_counts(self.bits, kept), surviving, found)

    def _join_step(self, level: Level, members: Indices, subsets: Indices, joined: int) -> Step:
        sizes = {"below": level.size, "size": level.size + 1}
        parents = (self._sets(level.members[subsets[:, place]]) for place in (-1, -2))
        return Step(
            Message(
                "Join L{below} with itself: two sets that differ only in their last item make a "
                "set of {size}. Sets made: {count}.",
                count=joined,
                **sizes,
            ),
            tables=(
                Table(
                    shortened("", joined),
                    (Message("First set"), Message("Second set"), Message("Candidate")),
                    (*parents, self._sets(members)),
                ),
            ),
            given=(self._level_table(level),),
            figures=(NamedValue(Message("Sets made"), joined),),
            question=Message("Join L{below} with itself. How many sets of {size} result?", **sizes),
        )

    def _prune_step(self, members: Indices, subsets: Indices, joined: int, surviving: int) -> Step:
        size = members.shape[1]
        faults = [
            "; ".join(braced([np.delete(row, gone) for gone in np.flatnonzero(lost)], self.names))
            for row, lost in zip(members, subsets == INFREQUENT, strict=True)
        ]
        verdicts = tuple(Message("pruned") if fault else Message("kept") for fault in faults)
        table = Table(
            shortened("", joined),
            (Message("Candidate"), Message("Infrequent subsets"), Message("Verdict")),
            (self._sets(members), tuple(faults), verdicts),
            marked=tuple(row for row, fault in enumerate(faults) if not fault),
        )
        return Step(
            Message(
                "Prune: a set with an infrequent subset cannot be frequent. Pruned: {pruned}. "
                "Left in C{size}: {left}.",
                pruned=joined - surviving,
                size=size,
                left=surviving,
            )
            if surviving
            else Message(
                "Prune: every set has an infrequent subset, so C{size} is empty, which ends it.",
                size=size,
            ),
            tables=(table,),
            given=(self._level_table(self.levels[size - 2]), table.blanked(1, 2)),
            figures=(NamedValue(Message("Sets pruned"), joined - surviving),),
            question=Message("How many of the sets of {size} are pruned?", size=size),
        )

    def _count_step(self, members: Indices, counts: Indices, total: int, found: int) -> Step:
        members, counts, size = members[:MOST_ROWS], counts[:MOST_ROWS], members.shape[1]
        sets, frequent = self._sets(members), counts >= self.min_count
        tables = [
            Table(
                shortened(f"C{size}", total),
                (Message("Itemset"), Message("Count"), Message("Frequent")),
                (sets, counts, tuple(map(yes_or_no, frequent))),
                marked=tuple(np.flatnonzero(frequent).tolist()),
            )
        ]
        if found:
            tables.append(self._level_table(self.levels[size - 1]))
        asked = zip(sets[:MOST_FIGURES], counts.tolist(), strict=False)
        return Step(
            Message(
                "Count each set of C{size} in the rows. Those with at least {least} form L{size}: "
                "{found} of {total}.",
                size=size,
                least=self.min_count,
                found=found,
                total=total,
            ),
            tables=tuple(tables),
            given=(transaction_table(self.bits, self.names), tables[0].blanked(1, 2)),
            figures=(
                *(
                    NamedValue(Message("Count of {items}", items=name), count)
                    for name, count in asked
                ),
                NamedValue(Message("Sets in L{size}", size=size), found),
            ),
            question=Message(
                "Count each set of C{size}. How many have at least {least}?",
                size=size,
                least=self.min_count,
            ),
        )

    def _level_table(self, level: Level) -> Table:
        columns = self._sets(level.members[:MOST_ROWS]), level.counts[:MOST_ROWS]
        headers = Message("Itemset"), Message("Count")
        return Table(shortened(f"L{level.size}", len(level)), headers, columns)

    def _sets(self, members: Indices) -> tuple[str, ...]:
        return braced(members, self.names)


def transaction_table(bits: Bits, names: Sequence[str]) -> Table:
    """The items of the rows in the first word of the bitsets."""
    held = np.unpackbits(np.ascontiguousarray(bits[:, :1]).view(np.uint8), axis=1).T
    lines = (
        (row + 1, ", ".join(names[item] for item in np.flatnonzero(held[row]).tolist()))
        for row in np.flatnonzero(held.any(axis=1)).tolist()
    )
    title = Message("The first rows") if bits.shape[1] > 1 else ""
    return Table.of_rows(title, (Message("Row"), Message("Items")), lines)


def support_step(support: float, min_count: int, rows: int) -> Step:
    return Step(
        Message(
            "An itemset is frequent if it is in at least {count} of the {rows} rows.",
            count=min_count,
            rows=rows,
        ),
        formulas=(
            Message(
                "Minimum support × rows = {support} × {rows} = {product}",
                support=support,
                rows=rows,
                product=support * rows,
            ),
        ),
        figures=(NamedValue(Message("Minimum count"), min_count),),
        question=Message(
            "At a minimum support of {support}, how many of the {rows} rows does an itemset need?",
            support=support,
            rows=rows,
        ),
    )


def braced(members: Indices | Sequence[Indices], names: Sequence[str]) -> tuple[str, ...]:
    return tuple(f"{{{items}}}" for items in spelled(np.asarray(members), names))


def shortened(title: Translatable, total: int, shown: int = MOST_ROWS) -> Translatable:
    """A table's title, which owns up to the rows left out."""
    if total <= shown:
        return title
    return Message("{title} (the first {shown} of {total})", title=title, shown=shown, total=total)


def yes_or_no(holds: bool) -> Message:
    return Message("yes") if holds else Message("no")
