"""The FP-tree: baskets in one order of items, sharing their beginnings."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TypeAlias

import numpy as np

from algorithms.core.messages import Translatable
from algorithms.views.hierarchy import Tree

ItemPath: TypeAlias = tuple[int, ...]
# Each distinct path, with the number of baskets that follow it.
PatternBase: TypeAlias = Counter[ItemPath]

_ROOT = 0


class FPTree:
    def __init__(self, base: PatternBase | None = None) -> None:
        self.parents, self.items, self.counts = [-1], [-1], [0]
        self._children: dict[tuple[int, int], int] = {}
        for path, count in (base or {}).items():
            self.insert(path, count)

    def __len__(self) -> int:
        return len(self.parents)

    def insert(self, path: ItemPath, count: int = 1) -> list[int]:
        """Follow the path from the root, adding what is missing; returns its nodes."""
        nodes = [_ROOT]
        for item in path:
            child = self._children.setdefault((nodes[-1], item), len(self))
            if child == len(self):
                self.parents.append(nodes[-1])
                self.items.append(item)
                self.counts.append(0)
            nodes.append(child)
        for node in nodes:
            self.counts[node] += count
        return nodes

    @property
    def is_one_path(self) -> bool:
        return len(set(self.parents)) == len(self)

    def nodes_of(self, item: int) -> list[int]:
        """What the header table links together."""
        return [node for node, own in enumerate(self.items) if own == item]

    def view(self, title: Translatable, names: Sequence[str], lit: Iterable[int] = ()) -> Tree:
        return Tree(
            title,
            parents=np.array(self.parents, dtype=np.int32),
            branches=("",) * len(self),
            labels=("null", *(names[item] for item in self.items[1:])),
            counts=np.array(self.counts, dtype=np.float64)[:, None],
            lit=tuple(lit),
            opens_rows=False,
        )


def item_totals(base: PatternBase) -> Counter[int]:
    totals: Counter[int] = Counter()
    for path, count in base.items():
        for item in path:
            totals[item] += count
    return totals


def conditional_base(base: PatternBase, item: int) -> PatternBase:
    """What comes before the item on each path that has it."""
    prefixes: PatternBase = Counter()
    for path, count in base.items():
        if item in path[1:]:
            prefixes[path[: path.index(item)]] += count
    return prefixes


def frequent_part(base: PatternBase, min_count: int) -> PatternBase:
    totals = item_totals(base)
    kept: PatternBase = Counter()
    for path, count in base.items():
        if shorter := tuple(item for item in path if totals[item] >= min_count):
            kept[shorter] += count
    return kept
