"""The working of FP-growth: the header table, the tree as it grows, and the conditional trees."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice

import numpy as np

from algorithms.associators.counting import Bits, bitsets, item_counts
from algorithms.associators.itemsets import spelled
from algorithms.associators.lattice import different_columns
from algorithms.associators.limits import Budget
from algorithms.associators.model import RuleModel
from algorithms.associators.rules import Demand
from algorithms.associators.working.fp_tree import (
    FPTree,
    ItemPath,
    PatternBase,
    conditional_base,
    frequent_part,
    item_totals,
)
from algorithms.associators.working.levels import (
    MOST_FIGURES,
    MOST_ROWS,
    Passes,
    braced,
    shortened,
    support_step,
    transaction_table,
    yes_or_no,
)
from algorithms.associators.working.rules import result_step, rule_steps
from algorithms.core.arrays import Indices
from algorithms.core.messages import Message
from algorithms.data.dataset import Dataset
from algorithms.views.step import NamedValue, Step
from algorithms.views.table import Table

_ROWS_INSERTED = 20
_MOST_BASES = 25
_MOST_NODES = 300
_MOST_CELLS = 3_000_000  # rows by items, in one conditional base


def fp_growth_steps(
    data: Dataset, model: RuleModel, demand: Demand, max_size: int
) -> Iterator[Step]:
    """The model's items are already in the tree's order, the commonest first."""
    bits = bitsets(model.items, data, Budget())
    counts = item_counts(bits)
    frequent = int((counts >= model.min_count).sum())
    yield support_step(model.support, model.min_count, len(data))
    yield _header_step(model, bits, counts, frequent)
    if frequent:
        yield from _growing_steps(model, bits[:frequent], len(data))
        yield from islice(_mining_steps(model, bits[:frequent], max_size), _MOST_BASES)
        compatible = different_columns(model.items)
        passes = Passes(model.names, bits, model.min_count, compatible, max_size)
        yield from rule_steps(passes, model, demand)
    yield result_step(model)


def _header_step(model: RuleModel, bits: Bits, counts: Indices, frequent: int) -> Step:
    names, shown = tuple(model.names[:MOST_ROWS]), counts[:MOST_ROWS]
    asked = zip(names[:MOST_FIGURES], shown.tolist(), strict=False)
    return Step(
        Message(
            "Count each item. The header table lists the {count} frequent ones, commonest first.",
            count=frequent,
        ),
        tables=(
            Table(
                shortened(Message("Header table"), len(counts)),
                (Message("Item"), Message("Count"), Message("Frequent")),
                (names, shown, tuple(map(yes_or_no, shown >= model.min_count))),
                marked=tuple(range(min(frequent, MOST_ROWS))),
            ),
        ),
        given=(transaction_table(bits, model.names),),
        figures=tuple(NamedValue(Message("Count of {items}", items=name), n) for name, n in asked),
        question=Message("Count each item."),
    )


def _growing_steps(model: RuleModel, bits: Bits, rows: int) -> Iterator[Step]:
    tree, title, names = FPTree(), Message("FP-tree"), model.names
    for row, path in enumerate(_paths(bits, np.arange(min(rows, _ROWS_INSERTED))), 1):
        if not path:
            yield Step(Message("Row {row} has no frequent item.", row=row))
            continue
        before = len(tree)
        nodes = tree.insert(path)
        facts = {"row": row, "items": ", ".join(names[item] for item in path)}
        links = (
            (names[item], " → ".join(str(tree.counts[node]) for node in tree.nodes_of(item)))
            for item in sorted(set(tree.items[1:]))[:MOST_ROWS]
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
        if len(tree) > _MOST_NODES:
            break
    if rows > row:
        yield Step(
            Message(
                "The other {count} rows go in the same way. What follows counts them all.",
                count=rows - row,
            )
        )


def _mining_steps(model: RuleModel, bits: Bits, max_size: int) -> Iterator[Step]:
    """From the rarest item up. A conditional tree that branches is mined in its turn."""
    for last in reversed(range(1, len(bits))):
        rows = np.flatnonzero(np.unpackbits(bits[last].view(np.uint8)))
        if len(rows) * last > _MOST_CELLS:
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
            if not tree.is_one_path and len(tree) <= _MOST_NODES:
                bases = ((item, conditional_base(kept, item)) for item in sorted(item_totals(kept)))
                pending += [((item, *suffix), inner) for item, inner in bases if inner]


def _base_step(model: RuleModel, suffix: ItemPath, base: PatternBase, tree: FPTree) -> Step:
    names, totals = model.names, sorted(item_totals(base).items())
    ending = braced(np.array([suffix]), names)[0]
    patterns = model.itemsets.take(_ending_with(model, suffix))
    paths = base.most_common(MOST_ROWS) if len(base) > MOST_ROWS else base.items()
    tables = (
        Table.of_rows(
            shortened(Message("Conditional pattern base"), len(base)),
            (Message("Prefix path"), Message("Count")),
            ((spelled(np.array([path]), names)[0], count) for path, count in paths),
        ),
        Table.of_rows(
            shortened(Message("Items in the base"), len(totals)),
            (Message("Item"), Message("Count"), Message("Frequent")),
            ((names[i], n, yes_or_no(n >= model.min_count)) for i, n in totals[:MOST_ROWS]),
        ),
        Table(
            shortened(Message("Frequent itemsets"), len(patterns)),
            (Message("Itemset"), Message("Count")),
            (braced(patterns.members[:MOST_ROWS], names), patterns.counts[:MOST_ROWS]),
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
        picture=tree.view(title, names) if len(tree) <= _MOST_NODES else None,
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


def _paths(bits: Bits, rows: np.typing.NDArray[np.intp]) -> Iterator[ItemPath]:
    held = bits.view(np.uint8)[:, rows // 8] & (128 >> rows % 8).astype(np.uint8)
    return (tuple(np.flatnonzero(basket).tolist()) for basket in held.T)
