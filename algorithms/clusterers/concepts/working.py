"""COBWEB on paper: each row's choices, with the category utility of each."""

import math
from collections.abc import Iterator
from dataclasses import replace

from algorithms.clusterers.concepts import growing
from algorithms.clusterers.concepts.grower import Concepts, Grower
from algorithms.clusterers.concepts.growing import JOIN, MERGE, NEW, SPLIT
from algorithms.clusterers.concepts.model import CobwebModel
from algorithms.clusterers.concepts.partitions import Group, Grouper, Partition
from algorithms.clusterers.concepts.showing import concept_tree, members_text
from algorithms.core.messages import N_, Message, PukekoError, Translatable
from algorithms.data.dataset import Dataset
from algorithms.data.ranges import parse_range
from algorithms.schemes.scheme import Focus
from algorithms.views.base import View
from algorithms.views.step import NamedValue, Step
from algorithms.views.table import Table

_ROWS_WORKED = 15
_MOST_NODES_DRAWN = 400
_CHOICES = {NEW: N_("New leaf"), JOIN: N_("Best host"), MERGE: N_("Merge"), SPLIT: N_("Split")}
_DEFINITION = "CU = Σ P(C) × (Σ P(value | C)² − Σ P(value)²) / k"


def cobweb_steps(
    grower: Grower, data: Dataset, model: CobwebModel, partition: str, focus: Focus
) -> Iterator[Step]:
    grouper, order = Grouper(data, model.acuity), grower.order.tolist()
    if focus.node is not None:
        yield from _node_steps(grouper, model.concepts, focus.node)
        return
    if focus.row is not None:
        if focus.row in order:
            grower.place(order.index(focus.row))
            yield from _row_steps(grower, grouper)
        return
    if partition:
        title = Message("The category utility of the given groups.")
        yield _partition_step(title, _typed(grouper, partition), None)
    yield Step(
        Message("The rows arrive in the order {rows}.", rows=members_text(order, 40)[1:-1]),
        formulas=(_DEFINITION,),
    )
    for _ in order[:_ROWS_WORKED]:
        yield from _row_steps(grower, grouper)
    yield from _node_steps(grouper, model.concepts, 0)


def _typed(grouper: Grouper, text: str) -> Partition:
    items = filter(str.strip, text.replace("；", ";").split(";"))
    groups = [grouper.of_rows(parse_range(item, len(grouper.data))) for item in items]
    rows = [row for group in groups for row in group.rows]
    if not rows or len(set(rows)) < len(rows) or not all(group.counts[0] > 0 for group in groups):
        raise PukekoError(Message("Each group needs rows of its own, such as 1,2; 3-5."))
    return Partition(grouper, groups)


def _children(concepts: Concepts, node: int) -> dict[int, Group]:
    children, starts = concepts.children()
    return {
        child: _group(concepts, child)
        for child in children[starts[node] : starts[node + 1]].tolist()
    }


def _group(concepts: Concepts, node: int) -> Group:
    return Group(tuple(concepts.rows_under(node).tolist()), concepts.counts[node].copy())


def _picture(concepts: Concepts, grouper: Grouper, lit: int) -> View | None:
    if len(concepts.parents) > _MOST_NODES_DRAWN:
        return None
    return concept_tree(concepts, grouper.data, grouper.acuity, (lit,))


def _node_steps(grouper: Grouper, concepts: Concepts, node: int) -> Iterator[Step]:
    if not 0 <= node < len(concepts.parents):
        return
    picture = _picture(concepts, grouper, node)
    if children := _children(concepts, node):
        title = Message("In the finished hierarchy, the children of node {node}.", node=node)
        yield _partition_step(title, Partition(grouper, list(children.values())), picture)
    else:
        title = Message("In the finished hierarchy, node {node} is a leaf.", node=node)
        yield Step(title, picture=picture)


def _partition_step(title: Translatable, partition: Partition, picture: View | None) -> Step:
    names: list[Translatable] = [Message("All"), *partition.names]
    sums = [
        NamedValue(Message("Σ P² of {rows}", rows=name), float(total))
        for name, total in zip(names, partition.sums, strict=False)
    ]
    shares = partition.probabilities()
    return Step(
        title,
        formulas=(_DEFINITION, f"CU = {partition.formula()}"),
        tables=(shares, partition.table(Message("Sums"))),
        picture=picture,
        given=(shares,),
        figures=(*sums[:5], NamedValue(Message("Category utility"), partition.utility)),
    )


def _row_steps(grower: Grower, grouper: Grouper) -> Iterator[Step]:
    """One step for each concept that the next row passes through."""
    place = grower.placed
    row, (after, nodes) = int(grower.order[place]), grower.concepts()
    alone = grouper.of_rows([row])
    while grower.placed == place:
        before, numbers = after, {node: number for number, node in enumerate(nodes)}
        at = int(grower.growth.counters[growing.NODE])
        grower.step()
        counters, (after, nodes) = grower.growth.counters.tolist(), grower.concepts()
        onward = nodes.index(counters[growing.NODE]) if grower.placed == place else None
        drawn = after if onward is None else _with_row(after, onward, alone, grouper)
        picture, node = _picture(drawn, grouper, nodes.index(at)), numbers[at]
        if counters[growing.ACTION] == growing.FOUND:
            yield Step(Message("Row {row} forms the root.", row=row + 1), picture=picture)
        elif counters[growing.ACTION] == growing.BRANCH:
            pair = Partition(grouper, [_group(before, node), alone])
            yield _leaf_step(pair, row, bool(counters[growing.CUT]), picture)
        else:
            host, partner = (numbers.get(counters[i]) for i in (growing.HOST, growing.PARTNER))
            assert host is not None
            options = _options(grower, grouper, before, (node, host, partner), alone)
            yield _choice_step(grower, options, _group(before, node), row, picture)


def _with_row(concepts: Concepts, node: int, alone: Group, grouper: Grouper) -> Concepts:
    """A row on its way down is drawn in the node that it goes to next."""
    counts, homes = concepts.counts.copy(), concepts.homes.copy()
    counts[node], homes[alone.rows[0]] = grouper.joined(_group(concepts, node), alone).counts, node
    return replace(concepts, counts=counts, homes=homes)


def _leaf_step(pair: Partition, row: int, cut: bool, picture: View | None) -> Step:
    title = (
        N_("Row {row} reaches the leaf {rows} and joins it: two children would miss the cutoff.")
        if cut
        else N_("Row {row} reaches the leaf {rows}, which gets two children.")
    )
    return Step(
        Message(title, row=row + 1, rows=pair.names[0]),
        formulas=(f"CU = {pair.formula()}",),
        tables=(pair.table(Message("Sums")),),
        picture=picture,
        given=(pair.probabilities(),),
        figures=(NamedValue(Message("Category utility"), pair.utility),),
    )


def _options(
    grower: Grower,
    grouper: Grouper,
    before: Concepts,
    nodes: tuple[int, int, int | None],
    alone: Group,
) -> dict[int, list[Partition]]:
    """The partitions that each operator tried, its best first."""
    node, host, partner = nodes
    children = _children(before, node)
    options = _tried(grouper, list(children.values()), grower.growth.sums[1].tolist(), alone)
    if not math.isnan(grower.growth.choices[SPLIT]):
        kept = [child for child in sorted(children, key=lambda c: c == partner) if child != host]
        promoted = [*(children[child] for child in kept), *_children(before, host).values()]
        again = _tried(grouper, promoted, grower.growth.sums[2].tolist(), alone)
        options[SPLIT] = [max((each[0] for each in again.values()), key=lambda p: p.utility)]
    return options


def _tried(
    grouper: Grouper, groups: list[Group], scores: list[float], alone: Group
) -> dict[int, list[Partition]]:
    def hosted_by(*hosts: int) -> Partition:
        others = [group for place, group in enumerate(groups) if place not in hosts]
        host = grouper.joined(*(groups[place] for place in hosts), alone)
        return Partition(grouper, [*others[: min(hosts)], host, *others[min(hosts) :]])

    ranked = sorted(range(len(groups)), key=lambda place: -scores[place])
    options = {NEW: [Partition(grouper, [*groups, alone])], JOIN: list(map(hosted_by, ranked[:8]))}
    if ranked[0]:
        options[MERGE] = [hosted_by(*ranked[:2])]
    return options


def _choice_step(
    grower: Grower, options: dict[int, list[Partition]], here: Group, row: int, picture: View | None
) -> Step:
    counters, choices = grower.growth.counters, grower.growth.choices.tolist()
    action, rows = int(counters[growing.ACTION]), members_text(here.rows)
    names = {each: Message(_CHOICES[each]) for each in options}
    formulas: list[Translatable] = [
        Message("{choice}: CU = {sum}", choice=names[each], sum=tried[0].formula())
        for each, tried in options.items()
    ]
    if MERGE not in options and len(options[JOIN]) > 1:
        formulas.append(
            Message("As in Weka, no merge is tried when the best host is the first child.")
        )
    if counters[growing.CUT]:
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
        tables=(
            table,
            *(tried[0].table(names[each]) for each, tried in options.items()),
        ),
        picture=picture,
        given=(table.blanked(2),),
        figures=tuple(
            NamedValue(Message("CU: {choice}", choice=names[each]), choices[each])
            for each in options
        ),
        question=Message("Row {row} reaches {rows}. Score each choice.", row=row + 1, rows=rows),
    )
