"""The working of Cobweb: each row's choices, with the category utility of each."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from algorithms.clusterers.cobweb import fit
from algorithms.clusterers.cobweb.category_utility import (
    add_row,
    concept_layout,
    fill_probabilities,
    pool,
    squared_probability_sums,
)
from algorithms.clusterers.cobweb.fit import JOIN, MERGE, NEW, SPLIT, Concepts, ConceptTreeBuilder
from algorithms.clusterers.cobweb.model import CobwebModel
from algorithms.clusterers.cobweb.views import AttributeValues, concept_tree, members_text
from algorithms.core.arrays import Floats, frozen
from algorithms.core.messages import N_, Message, PukekoError, Translatable
from algorithms.data.dataset import Dataset
from algorithms.data.ranges import parse_range
from algorithms.schemes.scheme import Focus
from algorithms.views.base import View
from algorithms.views.expression import (
    Slip,
    highest_is_tied,
    mean,
    product,
    result,
    summed,
)
from algorithms.views.figure import Figure
from algorithms.views.step import Step, in_play
from algorithms.views.table import Cell, Table

_MAX_ROWS_SHOWN = 15
_MAX_NODES_DRAWN = 400
_CHOICES = {NEW: N_("New leaf"), JOIN: N_("Best host"), MERGE: N_("Merge"), SPLIT: N_("Split")}
_KEYS = {NEW: "new", JOIN: "host", MERGE: "merge", SPLIT: "split"}
_DEFINITION = "CU = Σ P(C) × (Σ P(value | C)² − Σ P(value)²) / k"
_MAX_GROUPS_LISTED = 30
_MAX_VALUES_LISTED = 60


def cobweb_steps(
    builder: ConceptTreeBuilder, data: Dataset, model: CobwebModel, partition: str, focus: Focus
) -> Iterator[Step]:
    counter, order = GroupCounter(data, model.acuity), builder.order.tolist()
    if focus.node is not None:
        yield from _node_steps(counter, model.concepts, focus.node)
        return
    if focus.row is not None:
        if focus.row in order:
            builder.place(order.index(focus.row))
            yield from _row_steps(builder, counter)
        return
    if partition:
        title = Message("The category utility of the given groups.")
        yield _partition_step(title, _parsed_partition(counter, partition), None)
    yield Step(
        Message("The rows arrive in the order {rows}.", rows=members_text(order, 40)[1:-1]),
        formulas=(_DEFINITION,),
        stated=(),
    )
    for _ in order[:_MAX_ROWS_SHOWN]:
        yield from _row_steps(builder, counter)
    yield from _node_steps(counter, model.concepts, 0)


@dataclass(frozen=True)
class RowGroup:
    rows: tuple[int, ...]
    counts: Floats


class GroupCounter:
    def __init__(self, data: Dataset, acuity: float) -> None:
        self.data, self.acuity, self.layout = data, acuity, concept_layout(data)

    def of_rows(self, rows: Sequence[int]) -> RowGroup:
        counts, chosen = np.zeros(self.layout.starts[-1]), self.data.take(rows)
        for values, weight in zip(chosen.matrix(), chosen.weights.tolist(), strict=True):
            add_row(self.layout, counts, frozen(values), weight)
        return RowGroup(tuple(rows), counts)

    def joined(self, first: RowGroup, *others: RowGroup) -> RowGroup:
        for other in others:
            both = np.empty_like(first.counts)
            pool(self.layout, first.counts, other.counts, both)
            first = RowGroup(first.rows + other.rows, both)
        return first


@dataclass(frozen=True)
class ScoredPartition:
    """A concept's rows in groups, with the sums behind their category utility."""

    counter: GroupCounter
    groups: Sequence[RowGroup]

    @cached_property
    def whole(self) -> RowGroup:
        return self.counter.joined(*self.groups)

    @cached_property
    def sums(self) -> Floats:
        """Of squared probabilities: the whole's, then each group's."""
        counts = np.array([group.counts for group in (self.whole, *self.groups)])
        return squared_probability_sums(self.counter.layout, counts, self.counter.acuity)

    @cached_property
    def shares(self) -> Floats:
        return np.array([group.counts[0] / self.whole.counts[0] for group in self.groups])

    @property
    def utility(self) -> float:
        return float(self.shares @ (self.sums[1:] - self.sums[0])) / len(self.groups)

    @property
    def names(self) -> list[str]:
        return [members_text(sorted(group.rows)) for group in self.groups[:_MAX_GROUPS_LISTED]]

    @cached_property
    def sum_figures(self) -> list[Figure]:
        names: list[Translatable] = [Message("All"), *self.names]
        return [
            Figure(Message("Σ P² of {rows}", rows=name), total, f"sum {i}")
            for i, (name, total) in enumerate(zip(names, self.sums, strict=False))
        ]

    def figure(self, name: Translatable, key: str, value: float | None = None) -> Figure:
        """The category utility. `value` is the fit's own, where it has one."""
        whole, *parts = (each.term for each in self.sum_figures)
        gains, count = [result(part - whole) for part in parts], len(self.groups)
        weighted = summed(map(product, zip(self.shares, gains, strict=False)), self.utility * count)
        worked = (weighted / count).unless(Slip.NOT_AVERAGED, weighted)
        worked = worked.unless(Slip.UNWEIGHTED, mean(gains))
        return Figure(name, self.utility if value is None else value, key, worked)

    def table(self, title: Translatable) -> Table:
        whole = float(self.sums[0])
        rows: list[tuple[Cell, ...]] = [(Message("All"), 1.0, whole, "")]
        for name, share, total in zip(self.names, self.shares, self.sums[1:], strict=False):
            rows.append((name, float(share), float(total), float(total) - whole))
        return Table.of_rows(title, (Message("Rows"), "P(C)", "Σ P²", Message("Improvement")), rows)

    def probabilities(self) -> Table:
        counter = self.counter
        values, columns = AttributeValues(counter.data, counter.layout), []
        for group in (self.whole, *self.groups[:_MAX_GROUPS_LISTED]):
            shares = np.zeros_like(group.counts)
            fill_probabilities(counter.layout, group.counts, counter.acuity, shares)
            columns.append(shares[values.places[:_MAX_VALUES_LISTED]])
        names = tuple(
            f"1 / (2√π σ({name}))" if numeric else f"P({name})"
            for name, numeric in zip(
                values.names[:_MAX_VALUES_LISTED], values.numeric, strict=False
            )
        )
        headers: tuple[Translatable, ...] = (Message("Value"), Message("All"), *self.names)
        return Table(Message("Probabilities"), headers, (names, *columns))


def _parsed_partition(counter: GroupCounter, text: str) -> ScoredPartition:
    items = filter(str.strip, text.replace("；", ";").split(";"))
    groups = [counter.of_rows(parse_range(item, len(counter.data))) for item in items]
    rows = [row for group in groups for row in group.rows]
    if not rows or len(set(rows)) < len(rows) or not all(group.counts[0] > 0 for group in groups):
        raise PukekoError(Message("Each group needs rows of its own, such as 1,2; 3-5."))
    return ScoredPartition(counter, groups)


def _children(concepts: Concepts, node: int) -> dict[int, RowGroup]:
    children, starts = concepts.children()
    return {
        child: _group(concepts, child)
        for child in children[starts[node] : starts[node + 1]].tolist()
    }


def _group(concepts: Concepts, node: int) -> RowGroup:
    return RowGroup(tuple(concepts.rows_under(node).tolist()), concepts.counts[node].copy())


def _picture(concepts: Concepts, counter: GroupCounter, lit: int) -> View | None:
    if len(concepts.parents) > _MAX_NODES_DRAWN:
        return None
    return concept_tree(concepts, counter.data, counter.acuity, (lit,))


def _node_steps(counter: GroupCounter, concepts: Concepts, node: int) -> Iterator[Step]:
    if not 0 <= node < len(concepts.parents):
        return
    picture = _picture(concepts, counter, node)
    if children := _children(concepts, node):
        title = Message("In the finished hierarchy, the children of node {node}.", node=node)
        yield _partition_step(title, ScoredPartition(counter, list(children.values())), picture)
    else:
        title = Message("In the finished hierarchy, node {node} is a leaf.", node=node)
        yield Step(title, picture=picture)


def _partition_step(title: Translatable, partition: ScoredPartition, picture: View | None) -> Step:
    utility = partition.figure(Message("Category utility"), "utility")
    shares = partition.probabilities()
    return Step(
        title,
        formulas=(_DEFINITION, utility.equation("CU")),
        tables=(shares, partition.table(Message("Sums"))),
        picture=picture,
        given=(shares,),
        figures=(*partition.sum_figures[:5], utility),
        key="partition",
    )


def _row_steps(builder: ConceptTreeBuilder, counter: GroupCounter) -> Iterator[Step]:
    """One step for each concept that the next row passes through."""
    place = builder.placed
    row, (after, nodes) = int(builder.order[place]), builder.concepts()
    alone = counter.of_rows([row])
    while builder.placed == place:
        before, numbers = after, {node: number for number, node in enumerate(nodes)}
        at = int(builder.arrays.counters[fit.NODE])
        builder.step()
        counters, (after, nodes) = builder.arrays.counters.tolist(), builder.concepts()
        onward = nodes.index(counters[fit.NODE]) if builder.placed == place else None
        drawn = after if onward is None else _with_row(after, onward, alone, counter)
        picture, node = _picture(drawn, counter, nodes.index(at)), numbers[at]
        if counters[fit.ACTION] == fit.START_ROOT:
            yield Step(Message("Row {row} forms the root.", row=row + 1), picture=picture)
        elif counters[fit.ACTION] == fit.FORK_LEAF:
            pair = ScoredPartition(counter, [_group(before, node), alone])
            yield _leaf_step(pair, row, bool(counters[fit.CUT]), picture)
        else:
            host, partner = (numbers.get(counters[i]) for i in (fit.HOST, fit.PARTNER))
            assert host is not None
            options = _operator_partitions(builder, counter, before, (node, host, partner), alone)
            yield _choice_step(builder, options, _group(before, node), row, picture)


def _with_row(concepts: Concepts, node: int, alone: RowGroup, counter: GroupCounter) -> Concepts:
    """A row on its way down is drawn in the node that it goes to next."""
    counts, leaves = concepts.counts.copy(), concepts.leaves.copy()
    counts[node], leaves[alone.rows[0]] = counter.joined(_group(concepts, node), alone).counts, node
    return replace(concepts, counts=counts, leaves=leaves)


def _leaf_step(pair: ScoredPartition, row: int, cut: bool, picture: View | None) -> Step:
    title = (
        N_("Row {row} reaches the leaf {rows} and joins it: two children would miss the cutoff.")
        if cut
        else N_("Row {row} reaches the leaf {rows}, which gets two children.")
    )
    utility = pair.figure(Message("Category utility"), "utility")
    return Step(
        Message(title, row=row + 1, rows=pair.names[0]),
        formulas=(utility.equation("CU"),),
        tables=(pair.table(Message("Sums")),),
        picture=picture,
        given=(pair.probabilities(),),
        figures=(utility,),
        lit=in_play(pair.counter.data, [row]),
        key="leaf",
        cells=tuple(pair.sum_figures),
    )


def _operator_partitions(
    builder: ConceptTreeBuilder,
    counter: GroupCounter,
    before: Concepts,
    nodes: tuple[int, int, int | None],
    alone: RowGroup,
) -> dict[int, list[ScoredPartition]]:
    """The partitions that each operator tried, its best first."""
    node, host, partner = nodes
    children = _children(before, node)
    options = _candidate_partitions(
        counter, list(children.values()), builder.arrays.sums[1].tolist(), alone
    )
    if not math.isnan(builder.arrays.choices[SPLIT]):
        kept = [child for child in sorted(children, key=lambda c: c == partner) if child != host]
        promoted = [*(children[child] for child in kept), *_children(before, host).values()]
        again = _candidate_partitions(counter, promoted, builder.arrays.sums[2].tolist(), alone)
        options[SPLIT] = [max((each[0] for each in again.values()), key=lambda p: p.utility)]
    return options


def _candidate_partitions(
    counter: GroupCounter, groups: list[RowGroup], scores: list[float], alone: RowGroup
) -> dict[int, list[ScoredPartition]]:
    def hosted_by(*hosts: int) -> ScoredPartition:
        others = [group for place, group in enumerate(groups) if place not in hosts]
        host = counter.joined(*(groups[place] for place in hosts), alone)
        return ScoredPartition(counter, [*others[: min(hosts)], host, *others[min(hosts) :]])

    ranked = sorted(range(len(groups)), key=lambda place: -scores[place])
    options = {
        NEW: [ScoredPartition(counter, [*groups, alone])],
        JOIN: list(map(hosted_by, ranked[:8])),
    }
    if ranked[0]:
        options[MERGE] = [hosted_by(*ranked[:2])]
    return options


def _choice_step(
    builder: ConceptTreeBuilder,
    options: dict[int, list[ScoredPartition]],
    here: RowGroup,
    row: int,
    picture: View | None,
) -> Step:
    counters, choices = builder.arrays.counters, builder.arrays.choices.tolist()
    action, rows = int(counters[fit.ACTION]), members_text(here.rows)
    names = {each: Message(_CHOICES[each]) for each in options}
    figures = [
        tried[0].figure(Message("CU: {choice}", choice=names[each]), _KEYS[each], choices[each])
        for each, tried in options.items()
    ]
    formulas: list[Translatable] = [
        figure.equation(Message("{choice}: CU", choice=names[each]))
        for figure, each in zip(figures, options, strict=True)
    ]
    if MERGE not in options and len(options[JOIN]) > 1:
        formulas.append(
            Message("As in Weka, no merge is tried when the best host is the first child.")
        )
    if counters[fit.CUT]:
        formulas.append(Message("The best is below the cutoff, so the concept becomes a leaf."))
    listed = [
        (Message("Another host") if place else names[each], " ".join(p.names), p.utility)
        for each, tried in options.items()
        for place, p in enumerate(tried)
    ]
    marked = ([name for name, *_ in listed].index(names[action]),)
    headers = (Message("Choice"), Message("Children"), Message("Category utility"))
    table = Table.of_rows("", headers, listed, marked=marked)
    return Step(
        Message(
            "Row {row} reaches {rows}. Chosen: {choice}.",
            row=row + 1,
            rows=rows,
            choice=names[action],
        ),
        formulas=tuple(formulas),
        tables=(table, *(tried[0].table(names[each]) for each, tried in options.items())),
        picture=picture,
        given=(table.blanked(2),),
        figures=tuple(figures),
        lit=in_play(options[NEW][0].counter.data, [row]),
        key="choice",
        tied=highest_is_tied(utility for *_, utility in listed),
        question=Message("Row {row} reaches {rows}. Score each choice.", row=row + 1, rows=rows),
    )
