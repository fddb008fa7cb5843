"""A tree as flat arrays. The children of a node are consecutive, and come after it."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from functools import cached_property
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Flags, Floats, Indices, frozen, frozen_indices
from algorithms.core.kernels import kernel
from algorithms.core.stored import Stored
from algorithms.data.dataset import Dataset

# The kinds of test. In a two-way test a third child, if there is one, takes missing values.
LEAF = 0
AT_MOST = 1  # value <= cut
BELOW = 2  # value < cut
EACH_LABEL = 3
ONE_LABEL = 4  # the cut is the label that goes left
LABEL_SET = 5  # the cut is where the node's flags begin in `members`; a set flag goes left

# The columns of `sums` where the class is a number. Otherwise there is one for each class.
WEIGHT, SUM, SQUARES = range(3)


class Nodes(NamedTuple):
    """A tree that kernels may change. It may hold nodes that the root no longer leads to."""

    tests: Indices
    attributes: Indices
    cuts: Floats
    first_child: Indices
    branches: Indices
    shares: Floats  # of a row that misses the parent's attribute
    sums: Floats  # of the training rows that reach the node
    members: Flags


def empty_nodes(count: int, width: int, members: int = 0) -> Nodes:
    tests, attributes, first, branches = (np.zeros(count, dtype=np.int32) for _ in range(4))
    flags = np.zeros(members, dtype=np.bool_)
    sums = np.zeros((count, width))
    return Nodes(tests, attributes, np.zeros(count), first, branches, np.ones(count), sums, flags)


@dataclass(frozen=True, eq=False)
class TreeArrays(Stored, tag="j48.tree-arrays/1"):
    """A finished tree, numbered level by level."""

    tests: Indices
    attributes: Indices
    cuts: Floats
    shares: Floats
    sums: Floats
    members: Flags
    parents: Indices  # -1 at the root
    origins: Indices  # the node, in the tree that this was cut from, whose test each one has

    @classmethod
    def of(cls, nodes: Nodes, origins: Indices | None = None) -> "TreeArrays":
        """Keep the nodes that the root leads to."""
        kept, parents = np.zeros((2, len(nodes.tests)), dtype=np.int32)
        count = _list_levels(nodes.tests, nodes.first_child, nodes.branches, kept, parents)
        kept = kept[:count].copy()
        return cls(
            nodes.tests[kept],
            nodes.attributes[kept],
            nodes.cuts[kept],
            nodes.shares[kept],
            nodes.sums[kept],
            nodes.members.copy(),
            parents[:count].copy(),
            kept if origins is None else origins[kept],
        )

    def __len__(self) -> int:
        return len(self.tests)

    @cached_property
    def branches(self) -> Indices:
        return np.bincount(self.parents[1:], minlength=len(self)).astype(np.int32)

    @cached_property
    def first_child(self) -> Indices:
        return (np.cumsum(self.branches) - self.branches + 1).astype(np.int32)

    @cached_property
    def leaves(self) -> Flags:
        return np.asarray(self.tests == LEAF)

    @cached_property
    def levels(self) -> tuple[slice, ...]:
        """The nodes at each depth."""
        levels = [slice(0, 1)]
        while (start := levels[-1].stop) < len(self):
            levels.append(slice(start, int(self.first_child[start - 1] + self.branches[start - 1])))
        return tuple(levels)

    @cached_property
    def depths(self) -> Indices:
        widths = [level.stop - level.start for level in self.levels]
        return np.repeat(np.arange(len(widths), dtype=np.int32), widths)

    def nodes(self) -> Nodes:
        """A copy for kernels."""
        return Nodes(*(np.array(getattr(self, name)) for name in Nodes._fields))

    def cut_at(self, leaves: Flags) -> "TreeArrays":
        """The tree with these nodes made leaves."""
        nodes = self.nodes()
        nodes.tests[leaves] = LEAF
        return TreeArrays.of(nodes)

    def children(self, node: int) -> range:
        return range(self.first_child[node], self.first_child[node] + self.branches[node])

    def path_to(self, node: int) -> list[int]:
        """The nodes from the root down to this one."""
        path = [int(node)]
        while path[-1]:
            path.append(int(self.parents[path[-1]]))
        return path[::-1]

    def top_down(self, start: int = 0) -> Iterator[int]:
        """Each node before its subtrees, as a tree is printed."""
        pending = [start]
        while pending:
            node = pending.pop()
            yield node
            pending.extend(reversed(self.children(node)))

    def leaf_totals(self, values: Floats) -> Floats:
        """For each node, the sum of `values` over the leaves at or under it."""
        totals = np.where(self.leaves, values, 0.0)
        _add_upwards(np.array(self.parents), totals)
        return totals

    def inherited(self, values: Floats, empty: Flags) -> Floats:
        """`values`, with each empty node taking its parent's."""
        donors = np.where(empty, np.maximum(self.parents, 0), np.arange(len(self)))
        while (donors[donors] != donors).any():
            donors = donors[donors]
        return values[donors]

    def check(self, header: Dataset) -> None:
        """Refuse a damaged tree, since the kernels follow its indices without looking."""
        count, parents, inner = len(self), self.parents, ~self.leaves
        arrays = [getattr(self, field.name) for field in fields(self)]
        kinds = "".join(array.dtype.char if array.dtype != np.int32 else "i" for array in arrays)
        width = header.class_count if header.class_attribute.is_nominal else 3
        shapes = [(count,)] * 4 + [(count, width), (len(self.members),), (count,), (count,)]
        if kinds != "iiddd?ii" or not count or [array.shape for array in arrays] != shapes:
            raise ValueError("the arrays of the tree do not fit together")
        ordered = (np.diff(parents) >= 0).all() and (parents < np.arange(count)).all()
        if not ordered or parents[0] != -1 or (parents[1:] < 0).any():
            raise ValueError("the nodes of the tree are out of order")
        tests, columns = self.tests[inner], self.attributes[inner]
        outside = (columns < 0) | (columns >= len(header.attributes))
        if (outside | (columns == header.class_index)).any():
            raise ValueError("the tree tests an attribute that it lacks")
        is_used = np.bincount(columns) > 0
        indices = np.cumsum(is_used)[columns] - 1
        tested = [header.attributes[column] for column in np.flatnonzero(is_used).tolist()]
        labels = np.array([len(attribute.labels) for attribute in tested], dtype=int)[indices]
        cuts, branches = self.cuts[inner], self.branches[inner]
        numeric = np.array([attribute.is_numeric for attribute in tested], dtype=bool)[indices]
        capacity = np.where(tests == LABEL_SET, len(self.members) - labels, labels - 1)
        sound = np.where(
            tests == EACH_LABEL,
            (branches == labels) & (labels > 0),
            (branches >= 2) & (branches <= 3) & (numeric | ((cuts >= 0) & (cuts <= capacity))),
        )
        sound &= (tests > LEAF) & (tests <= LABEL_SET) & (numeric == (tests <= BELOW))
        if not sound.all() or self.branches[~inner].any():
            raise ValueError("a test of the tree does not fit its attribute")


@kernel(lean=True, plain_below=500)
def _list_levels(
    tests: Indices, first: Indices, branches: Indices, kept: Indices, parents: Indices
) -> int:
    parents[0] = -1
    index, count = 0, 1
    while index < count:
        node = kept[index]
        if tests[node] != LEAF:
            for branch in range(branches[node]):
                kept[count] = first[node] + branch
                parents[count] = index
                count += 1
        index += 1
    return count


@kernel(lean=True)
def _add_upwards(parents: Indices, totals: Floats) -> None:
    for node in range(len(parents) - 1, 0, -1):
        totals[parents[node]] += totals[node]


SHARED = -1  # the branch of a row that goes down all of them


def cells_of(data: Dataset) -> Floats:
    """Every column, as the kernels read them: attributes by rows."""
    return data.stacked(range(len(data.attributes)))


def predict_rows(arrays: TreeArrays, predictions: Floats, cells: Floats, rows: Indices) -> Floats:
    """For each row, the answers of the leaves that it reaches, weighted by its share in each."""
    totals = np.zeros((len(rows), predictions.shape[1]))
    _predict(
        arrays.nodes(),
        cells,
        frozen_indices(rows),
        *_visit_buffers(arrays),
        frozen(predictions),
        totals,
    )
    return totals


def leaves_of(arrays: TreeArrays, cells: Floats) -> Indices:
    """The leaf of each row, where no value is missing."""
    numbers, rows = (
        np.arange(len(arrays), dtype=np.float64),
        np.arange(cells.shape[1], dtype=np.int32),
    )
    return predict_rows(arrays, numbers[:, None], cells, rows)[:, 0].astype(np.int32)


def sums_of_rows(
    arrays: TreeArrays,
    cells: Floats,
    rows: Indices,
    weights: Floats,
    classes: Indices,
    targets: Floats,
) -> Floats:
    """What `arrays.sums` would be for other rows, such as a validation set."""
    sums = np.zeros(arrays.sums.shape)
    rows = frozen_indices(rows)
    _add_sums(
        arrays.nodes(),
        cells,
        rows,
        *_visit_buffers(arrays),
        frozen(weights),
        classes,
        targets,
        sums,
    )
    return sums


def errors_of_rows(
    arrays: TreeArrays,
    cells: Floats,
    rows: Indices,
    weights: Floats,
    actual: Floats,
    predicted: Floats,
    power: int,
) -> Floats:
    """Each node's errors if it answered `predicted`: counted, absolute or squared by `power` 0 to 2."""
    errors, rows = np.zeros(len(arrays)), frozen_indices(rows)
    known = frozen(weights), frozen(actual), frozen(predicted)
    _add_errors(arrays.nodes(), cells, rows, *_visit_buffers(arrays), *known, power, errors)
    return errors


def node_medians(
    arrays: TreeArrays, cells: Floats, rows: Indices, weights: Floats, targets: Floats
) -> Floats:
    """The median class value at each node, given the rows that the tree was grown on."""
    rising, medians = frozen_indices(rows[np.argsort(targets[rows])]), np.zeros(len(arrays))
    halves = arrays.sums[:, WEIGHT] / 2
    _find_medians(
        arrays.nodes(),
        cells,
        rising,
        *_visit_buffers(arrays),
        frozen(weights),
        targets,
        halves,
        medians,
    )
    return medians


def path_of(arrays: TreeArrays, cells: Floats, row: int) -> tuple[int, ...]:
    """The nodes that one row passes through."""
    visited, fractions = _visit_buffers(arrays)
    return tuple(visited[: visit(arrays.nodes(), cells, row, visited, fractions)].tolist())


def row_fractions(arrays: TreeArrays, node: int, data: Dataset) -> Floats:
    """How much of each row reaches a node, from 0 to 1."""
    fractions, nodes = np.ones(len(data)), arrays.nodes()
    for child in arrays.path_to(node)[1:]:
        parent = int(arrays.parents[child])
        _follow_branch(nodes, parent, child, data.columns[arrays.attributes[parent]], fractions)
    return fractions


def _visit_buffers(arrays: TreeArrays) -> tuple[Indices, Floats]:
    return np.empty(len(arrays), dtype=np.int32), np.empty(len(arrays))


@kernel(lean=True, inline=True)
def branch_of(test: int, cut: float, branches: int, members: Flags, value: float) -> int:
    if value != value:
        return 2 if branches == 3 and test != EACH_LABEL else SHARED
    if test == AT_MOST:
        return int(value > cut)
    if test == BELOW:
        return int(value >= cut)
    if test == EACH_LABEL:
        return int(value)
    if test == ONE_LABEL:
        return int(value != cut)
    return int(not members[int(cut) + int(value)])


@kernel(lean=True, inline=True)
def add_row(
    sums: Floats, index: int, row: int, weight: float, classes: Indices, targets: Floats
) -> None:
    """Count a row in `sums[index]`. There are `targets` only where the class is a number."""
    if len(targets):
        sums[index, WEIGHT] += weight
        sums[index, SUM] += targets[row] * weight
        sums[index, SQUARES] += targets[row] * targets[row] * weight
    else:
        sums[index, classes[row]] += weight


@kernel(lean=True)
def _follow_branch(
    nodes: Nodes, parent: int, child: int, values: Floats, fractions: Floats
) -> None:
    """Keep of each row's part what goes on from a node to one child."""
    test, cut, branches = nodes.tests[parent], nodes.cuts[parent], nodes.branches[parent]
    wanted, share = child - nodes.first_child[parent], nodes.shares[child]
    for row in range(len(values)):
        if fractions[row]:
            branch = branch_of(test, cut, branches, nodes.members, values[row])
            fractions[row] *= share if branch == SHARED else 1.0 * (branch == wanted)


@kernel(lean=True, plain_below=200_000)
def visit(nodes: Nodes, cells: Floats, row: int, visited: Indices, fractions: Floats) -> int:
    """List the nodes that a row reaches, each with its part of the row, and count them."""
    tests, attributes, cuts, first, branches, shares, _, members = nodes
    visited[0], fractions[0] = 0, 1.0
    index, count = 0, 1
    while index < count:
        node = visited[index]
        if tests[node] != LEAF:
            value = cells[attributes[node], row]
            branch = branch_of(tests[node], cuts[node], branches[node], members, value)
            if branch != SHARED:
                visited[count], fractions[count] = first[node] + branch, fractions[index]
                count += 1
            else:
                for child in range(first[node], first[node] + branches[node]):
                    if shares[child] > 0:
                        visited[count], fractions[count] = child, fractions[index] * shares[child]
                        count += 1
        index += 1
    return count


@kernel(lean=True)
def _predict(
    nodes: Nodes,
    cells: Floats,
    rows: Indices,
    visited: Indices,
    fractions: Floats,
    predictions: Floats,
    totals: Floats,
) -> None:
    for index in range(len(rows)):
        for step in range(visit(nodes, cells, int(rows[index]), visited, fractions)):
            node = visited[step]
            if nodes.tests[node] == LEAF:
                for column in range(predictions.shape[1]):
                    totals[index, column] += fractions[step] * predictions[node, column]


@kernel(lean=True)
def _add_sums(
    nodes: Nodes,
    cells: Floats,
    rows: Indices,
    visited: Indices,
    fractions: Floats,
    weights: Floats,
    classes: Indices,
    targets: Floats,
    sums: Floats,
) -> None:
    for row in rows:
        for step in range(visit(nodes, cells, int(row), visited, fractions)):
            add_row(sums, visited[step], row, weights[row] * fractions[step], classes, targets)


@kernel(lean=True)
def _add_errors(
    nodes: Nodes,
    cells: Floats,
    rows: Indices,
    visited: Indices,
    fractions: Floats,
    weights: Floats,
    actual: Floats,
    predicted: Floats,
    power: int,
    errors: Floats,
) -> None:
    for row in rows:
        for step in range(visit(nodes, cells, int(row), visited, fractions)):
            error = abs(predicted[visited[step]] - actual[row])
            loss = 1.0 * (error > 0) if power == 0 else error if power == 1 else error * error
            errors[visited[step]] += loss * (weights[row] * fractions[step])


@kernel(lean=True)
def _find_medians(
    nodes: Nodes,
    cells: Floats,
    rows: Indices,
    visited: Indices,
    fractions: Floats,
    weights: Floats,
    targets: Floats,
    to_half: Floats,
    medians: Floats,
) -> None:
    """The rows rise in value. `to_half` is the weight that each node lacks of its half."""
    for row in rows:
        for step in range(visit(nodes, cells, int(row), visited, fractions)):
            node, weight = visited[step], weights[row] * fractions[step]
            if to_half[node] > 1e-9 * weight:
                medians[node] = targets[row]
            elif to_half[node] > -1e-9 * weight:
                medians[node] = (medians[node] + targets[row]) / 2
            to_half[node] -= weight
