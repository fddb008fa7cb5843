"""The working of FP-growth: the header table, the tree as it grows, and the conditional trees."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import TypeAlias

import numpy as np

from algorithms.associators.itemsets import (
    Bitsets,
    MiningLimits,
    bitsets,
    different_columns,
    item_counts,
    itemset_names,
    rows_in,
)
from algorithms.associators.model import RuleModel
from algorithms.associators.rules import RuleCriteria
from algorithms.associators.working import (
    MAX_FIGURES_ASKED,
    MAX_TABLE_ROWS,
    AprioriPasses,
    braced,
    result_step,
    rule_steps,
    support_step,
    transaction_table,
    truncated_title,
    yes_or_no,
)
from algorithms.core.arrays import Indices
from algorithms.core.messages import Message, Translatable
from algorithms.data.dataset import Dataset
from algorithms.views.hierarchy import Tree
from algorithms.views.step import NamedValue, Step
from algorithms.views.table import Table

ItemPath: TypeAlias = tuple[int, ...]
# Each distinct path, with the number of baskets that follow it.
PatternBase: TypeAlias = Counter[ItemPath]
_ROOT = 0
_MAX_ROWS_INSERTED = 20
_MAX_BASES_SHOWN = 25
_MAX_NODES_DRAWN = 300
_MAX_BASE_CELLS = 3_000_000  # rows by items, in one conditional base


def fp_growth_steps(
    data: Dataset, model: RuleModel, criteria: RuleCriteria, max_size: int
) -> Iterator[Step]:
    """The model's items are already in the tree's order, the commonest first."""
    bits = bitsets(model.items, data, MiningLimits())
    counts = item_counts(bits)
    frequent = int((counts >= model.min_count).sum())
    yield support_step(model.support, model.min_count, len(data))
    yield _header_step(model, bits, counts, frequent)
    if frequent:
        yield from _insertion_steps(model, bits[:frequent], len(data))
        yield from islice(
            _conditional_tree_steps(model, bits[:frequent], max_size), _MAX_BASES_SHOWN
        )
        compatible = different_columns(model.items)
        passes = AprioriPasses(model.names, bits, model.min_count, compatible, max_size)
        yield from rule_steps(passes, model, criteria, data)
    yield result_step(model)


class FPTree:
    """Baskets in one order of items, sharing their prefixes. Each list has an entry a node."""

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


def _header_step(model: RuleModel, bits: Bitsets, counts: Indices, frequent: int) -> Step:
    names, shown = tuple(model.names[:MAX_TABLE_ROWS]), counts[:MAX_TABLE_ROWS]
    asked = zip(names[:MAX_FIGURES_ASKED], shown.tolist(), strict=False)
    return Step(
        Message(
            "Count each item. The header table lists the {count} frequent ones, commonest first.",
            count=frequent,
        ),
        tied=len(set(shown[:frequent].tolist())) < len(shown[:frequent]),
        tables=(
            Table(
                truncated_title(Message("Header table"), len(counts)),
                (Message("Item"), Message("Count"), Message("Frequent")),
                (names, shown, tuple(map(yes_or_no, shown >= model.min_count))),
                marked=tuple(range(min(frequent, MAX_TABLE_ROWS))),
            ),
        ),
        given=(transaction_table(bits, model.names),),
        figures=tuple(NamedValue(Message("Count of {items}", items=name), n) for name, n in asked),
        question=Message("Count each item."),
    )


def _insertion_steps(model: RuleModel, bits: Bitsets, rows: int) -> Iterator[Step]:
    tree, title, names = FPTree(), Message("FP-tree"), model.names
    for row, path in enumerate(_paths(bits, np.arange(min(rows, _MAX_ROWS_INSERTED))), 1):
        if not path:
            yield Step(Message("Row {row} has no frequent item.", row=row))
            continue
        before = len(tree)
        nodes = tree.insert(path)
        facts = {"row": row, "items": ", ".join(names[item] for item in path)}
        links = (
            (names[item], " → ".join(str(tree.counts[node]) for node in tree.nodes_of(item)))
            for item in sorted(set(tree.items[1:]))[:MAX_TABLE_ROWS]
        )
        yield Step(
            Message(
                "Insert row {row} in the header's order: {items}. Nodes shared: {shared}. "
                "New nodes: {new}.",
                shared=len(path) - len(tree) + before,
                new=len(tree) - before,
                **facts,
            ),
            tables=(Table.of_rows("", (Message("Item"), Message("Counts at its nodes")), links),),
            picture=tree.view(title, names, nodes),
            figures=(NamedValue(Message("New nodes"), len(tree) - before),),
            question=Message("Insert row {row}: {items}. How many nodes are new?", **facts),
        )
        if len(tree) > _MAX_NODES_DRAWN:
            break
    if rows > row:
        yield Step(
            Message(
                "The other {count} rows go in the same way. What follows counts them all.",
                count=rows - row,
            )
        )


def _conditional_tree_steps(model: RuleModel, bits: Bitsets, max_size: int) -> Iterator[Step]:
    """From the rarest item up. A conditional tree that branches is mined in its turn."""
    for last in reversed(range(1, len(bits))):
        rows = rows_in(bits[last])
        if len(rows) * last > _MAX_BASE_CELLS:
            continue
        pending: list[tuple[ItemPath, PatternBase]]
        pending = [((last,), Counter(filter(None, _paths(bits[:last], rows))))]
        while pending:
            suffix, base = pending.pop()
            if len(suffix) == max_size:
                continue
            kept = frequent_part(base, model.min_count)
            tree = FPTree(kept)
            yield _base_step(model, suffix, base, tree)
            if not tree.is_one_path and len(tree) <= _MAX_NODES_DRAWN:
                bases = ((item, conditional_base(kept, item)) for item in sorted(item_totals(kept)))
                pending += [((item, *suffix), inner) for item, inner in bases if inner]


def _base_step(model: RuleModel, suffix: ItemPath, base: PatternBase, tree: FPTree) -> Step:
    names, totals = model.names, sorted(item_totals(base).items())
    ending = braced(np.array([suffix]), names)[0]
    patterns = model.itemsets.take(_ending_with(model, suffix))
    paths = base.most_common(MAX_TABLE_ROWS) if len(base) > MAX_TABLE_ROWS else base.items()
    tables = (
        Table.of_rows(
            truncated_title(Message("Conditional pattern base"), len(base)),
            (Message("Prefix path"), Message("Count")),
            ((itemset_names(np.array([path]), names)[0], count) for path, count in paths),
        ),
        Table.of_rows(
            truncated_title(Message("Items in the base"), len(totals)),
            (Message("Item"), Message("Count"), Message("Frequent")),
            ((names[i], n, yes_or_no(n >= model.min_count)) for i, n in totals[:MAX_TABLE_ROWS]),
        ),
        Table(
            truncated_title(Message("Frequent itemsets"), len(patterns)),
            (Message("Itemset"), Message("Count")),
            (braced(patterns.members[:MAX_TABLE_ROWS], names), patterns.counts[:MAX_TABLE_ROWS]),
        ),
    )
    title = Message("Conditional FP-tree of {items}", items=ending)
    return Step(
        Message(
            "The paths that lead to {items} are its conditional pattern base, and their frequent "
            "items make its conditional tree. Larger frequent sets that end so: {count}.",
            items=ending,
            count=len(patterns),
        ),
        tables=tuple(filter(len, tables)),
        picture=tree.view(title, names) if len(tree) <= _MAX_NODES_DRAWN else None,
        given=tuple(filter(len, tables[:2])),
        figures=(NamedValue(Message("Frequent itemsets"), len(patterns)),),
        question=Message(
            "How many itemsets with a count of at least {least} does the conditional tree of "
            "{items} give?",
            items=ending,
            least=model.min_count,
        ),
    )


def _ending_with(model: RuleModel, suffix: ItemPath) -> Indices:
    sizes = model.itemsets.sizes
    longer = np.flatnonzero(sizes > len(suffix))
    tails = sizes[longer, None] + np.arange(-len(suffix), 0)
    ends = model.itemsets.members[longer[:, None], tails]
    return np.asarray(longer[(ends == suffix).all(axis=1)].astype(np.int32))


def _paths(bits: Bitsets, rows: np.typing.NDArray[np.intp]) -> Iterator[ItemPath]:
    held = bits.view(np.uint8)[:, rows // 8] & (128 >> rows % 8).astype(np.uint8)
    return (tuple(np.flatnonzero(basket).tolist()) for basket in held.T)
