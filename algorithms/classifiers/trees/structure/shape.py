"""A tree as flat arrays. The children of a node are consecutive, and come after it."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from functools import cached_property
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Flags, Floats, Indices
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
    first: Indices  # child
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
class Shape(Stored, tag="j48.tree-arrays/1"):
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
    def of(cls, nodes: Nodes, origins: Indices | None = None) -> "Shape":
        """Keep the nodes that the root leads to."""
        kept, parents = np.zeros((2, len(nodes.tests)), dtype=np.int32)
        count = _list_levels(nodes.tests, nodes.first, nodes.branches, kept, parents)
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
    def first(self) -> Indices:
        return (np.cumsum(self.branches) - self.branches + 1).astype(np.int32)

    @cached_property
    def leaves(self) -> Flags:
        return np.asarray(self.tests == LEAF)

    @cached_property
    def levels(self) -> tuple[slice, ...]:
        """The nodes at each depth."""
        levels = [slice(0, 1)]
        while (start := levels[-1].stop) < len(self):
            levels.append(slice(start, int(self.first[start - 1] + self.branches[start - 1])))
        return tuple(levels)

    @cached_property
    def depths(self) -> Indices:
        widths = [level.stop - level.start for level in self.levels]
        return np.repeat(np.arange(len(widths), dtype=np.int32), widths)

    def nodes(self) -> Nodes:
        """A copy for kernels."""
        return Nodes(*(np.array(getattr(self, name)) for name in Nodes._fields))

    def cut_at(self, leaves: Flags) -> "Shape":
        """The tree with these nodes made leaves."""
        nodes = self.nodes()
        nodes.tests[leaves] = LEAF
        return Shape.of(nodes)

    def children(self, node: int) -> range:
        return range(self.first[node], self.first[node] + self.branches[node])

    def lineage(self, node: int) -> list[int]:
        """The nodes from the root down to this one."""
        line = [int(node)]
        while line[-1]:
            line.append(int(self.parents[line[-1]]))
        return line[::-1]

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
        places = np.cumsum(is_used)[columns] - 1
        tested = [header.attributes[column] for column in np.flatnonzero(is_used).tolist()]
        labels = np.array([len(attribute.labels) for attribute in tested], dtype=int)[places]
        cuts, branches = self.cuts[inner], self.branches[inner]
        numeric = np.array([attribute.is_numeric for attribute in tested], dtype=bool)[places]
        room = np.where(tests == LABEL_SET, len(self.members) - labels, labels - 1)
        sound = np.where(
            tests == EACH_LABEL,
            (branches == labels) & (labels > 0),
            (branches >= 2) & (branches <= 3) & (numeric | ((cuts >= 0) & (cuts <= room))),
        )
        sound &= (tests > LEAF) & (tests <= LABEL_SET) & (numeric == (tests <= BELOW))
        if not sound.all() or self.branches[~inner].any():
            raise ValueError("a test of the tree does not fit its attribute")


@kernel(lean=True, plain_below=500)
def _list_levels(
    tests: Indices, first: Indices, branches: Indices, kept: Indices, parents: Indices
) -> int:
    parents[0] = -1
    place, count = 0, 1
    while place < count:
        node = kept[place]
        if tests[node] != LEAF:
            for branch in range(branches[node]):
                kept[count] = first[node] + branch
                parents[count] = place
                count += 1
        place += 1
    return count


@kernel(lean=True)
def _add_upwards(parents: Indices, totals: Floats) -> None:
    for node in range(len(parents) - 1, 0, -1):
        totals[parents[node]] += totals[node]
