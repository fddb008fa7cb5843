"""A tree as flat arrays with one item a node, so that no depth is too deep to save or to walk."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from functools import cached_property
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Flags, Floats, Indices, Matrix, frozen, frozen_indices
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

SHARED = -1  # the branch of a row that misses the value, and so goes down all of them

# The columns of `sums` where the class is a number. Otherwise there is one for each class.
WEIGHT, SUM, SQUARES = range(3)

_NUMERIC = -1  # in place of a count of labels


class Nodes(NamedTuple):
    """`TreeArrays` for kernels to change. It may hold nodes that the root no longer leads to."""

    tests: Indices
    attributes: Indices
    cuts: Floats
    first_child: Indices
    branches: Indices  # how many children
    shares: Floats
    sums: Matrix[Floats]
    members: Flags


def empty_nodes(count: int, width: int) -> Nodes:
    tests, attributes, first, branches = (np.zeros(count, dtype=np.int32) for _ in range(4))
    sums, members = np.zeros((count, width)), np.zeros(0, dtype=np.bool_)
    return Nodes(tests, attributes, np.zeros(count), first, branches, np.ones(count), sums, members)


@dataclass(frozen=True, eq=False)
class TreeArrays(Stored, tag="j48.tree-arrays/1"):
    """A finished tree, numbered level by level, so a node's children are consecutive."""

    tests: Indices  # LEAF ... LABEL_SET
    attributes: Indices  # the one tested
    cuts: Floats  # the threshold, or as the kind of test says
    shares: Floats  # the fraction that comes here of a row that misses the parent's attribute
    sums: Floats  # nodes by class weights, or by WEIGHT, SUM and SQUARES, of the training rows
    members: Flags  # not by node: a flag for each label, for one LABEL_SET test after another
    parents: Indices  # -1 at the root
    origins: Indices  # the node, in the tree that this was cut from, whose test each one has

    @classmethod
    def of(cls, nodes: Nodes, origins: Indices | None = None) -> "TreeArrays":
        """Keep the nodes that the root leads to."""
        kept, parents = np.zeros((2, len(nodes.tests)), dtype=np.int32)
        count = _list_levels(nodes.tests, nodes.first_child, nodes.branches, kept, parents)
        kept = kept[:count].copy()
        tests, attributes = nodes.tests[kept], nodes.attributes[kept]
        cuts, shares, sums = nodes.cuts[kept], nodes.shares[kept], nodes.sums[kept]
        members, origins = nodes.members.copy(), kept if origins is None else origins[kept]
        return cls(tests, attributes, cuts, shares, sums, members, parents[:count].copy(), origins)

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
        """A copy for kernels to change."""
        return Nodes._make(map(np.array, self.shared_nodes))

    @cached_property
    def shared_nodes(self) -> Nodes:
        """For kernels that only read."""
        return Nodes._make([np.ascontiguousarray(getattr(self, name)) for name in Nodes._fields])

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

    def child_totals(self, values: Floats) -> Floats:
        """For each node, the sum of `values` over its children."""
        return np.bincount(self.parents[1:], values[1:], len(self)).astype(np.float64)

    def leaf_totals(self, values: Floats) -> Floats:
        """For each node, the sum of `values` over the leaves at or under it."""
        totals = np.where(self.leaves, values, 0.0)
        _add_upwards(np.array(self.parents), totals)
        return totals

    def inherit(self, values: Floats, weights: Floats) -> None:
        """Give each node that has no weight its parent's row of `values`."""
        _inherit(frozen_indices(self.parents), frozen(weights), values)

    def check(self, header: Dataset) -> None:
        """Refuse a damaged tree, since the kernels follow its indices without looking."""
        count, arrays = len(self), [getattr(self, field.name) for field in fields(self)]
        kinds = "".join(array.dtype.char if array.dtype != np.int32 else "i" for array in arrays)
        width = header.class_count if header.class_attribute.is_nominal else 3
        shapes = [(count,)] * 4 + [(count, width), (len(self.members),), (count,), (count,)]
        if kinds != "iiddd?ii" or not count or [array.shape for array in arrays] != shapes:
            raise ValueError("the arrays of the tree do not fit together")
        if not _is_in_level_order(frozen_indices(self.parents)):
            raise ValueError("the nodes of the tree are out of order")
        label_counts = np.zeros(len(header.attributes), dtype=np.int32)
        for column in set(self.attributes[~self.leaves].tolist()):
            if not 0 <= column < len(label_counts) or column == header.class_index:
                raise ValueError("the tree tests an attribute that it lacks")
            tested = header.attributes[column]
            label_counts[column] = _NUMERIC if tested.is_numeric else len(tested.labels)
        if not _tests_fit(self.shared_nodes, label_counts):
            raise ValueError("a test of the tree does not fit its attribute")


@kernel
def _is_in_level_order(parents: Indices) -> bool:
    ordered = parents[0] == -1
    for node in range(1, len(parents)):
        ordered &= max(parents[node - 1], 0) <= parents[node] < node
    return bool(ordered)


@kernel
def _tests_fit(nodes: Nodes, label_counts: Indices) -> bool:
    for node in range(len(nodes.tests)):
        test, cut, branches = nodes.tests[node], nodes.cuts[node], nodes.branches[node]
        labels = 0 if test == LEAF else label_counts[nodes.attributes[node]]
        if test in (LEAF, EACH_LABEL):
            fits = branches == labels and (labels > 0 or test == LEAF)
        elif labels == _NUMERIC:
            fits = test in (AT_MOST, BELOW) and 2 <= branches <= 3
        else:
            largest = len(nodes.members) - labels if test == LABEL_SET else labels - 1
            fits = test in (ONE_LABEL, LABEL_SET) and 2 <= branches <= 3 and 0 <= cut <= largest
        if not fits:
            return False
    return True


@kernel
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


@kernel
def _add_upwards(parents: Indices, totals: Floats) -> None:
    for node in range(len(parents) - 1, 0, -1):
        totals[parents[node]] += totals[node]


@kernel
def _inherit(parents: Indices, weights: Floats, values: Matrix[Floats]) -> None:
    for node in range(1, len(parents)):
        for column in range(values.shape[1] if weights[node] <= 0 else 0):
            values[node, column] = values[parents[node], column]


def cells_of(data: Dataset) -> Floats:
    """Every column, as the kernels read them: attributes by rows."""
    return data.stacked(range(len(data.attributes)))


@kernel(inline=True)
def branch_of(test: int, cut: float, branches: int, members: Flags, value: float) -> int:
    """The branch that a value takes under a test, or SHARED."""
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


@kernel(inline=True)
def add_row(
    sums: Matrix[Floats], index: int, row: int, weight: float, classes: Indices, targets: Floats
) -> None:
    """Count a row in `sums[index]`. There are `targets` only where the class is a number."""
    if len(targets):
        sums[index, WEIGHT] += weight
        sums[index, SUM] += targets[row] * weight
        sums[index, SQUARES] += targets[row] * targets[row] * weight
    else:
        sums[index, classes[row]] += weight
