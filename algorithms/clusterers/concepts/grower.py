"""The arrays of a growing hierarchy, and the hierarchy that they hold."""

from dataclasses import dataclass

import numpy as np

from algorithms.clusterers.concepts import growing
from algorithms.clusterers.concepts.growing import FIRST, NEXT, NONE, ROOT, ROPE, Growth, Lesson
from algorithms.clusterers.concepts.utility import PLAIN_BELOW, slots_of
from algorithms.core.arrays import Floats, Indices, frozen
from algorithms.core.messages import Message, PukekoError
from algorithms.core.stored import Stored
from algorithms.data.dataset import Dataset

MAX_COUNTS = 150_000_000  # nodes times slots
_ALL_STEPS = 2**31 - 1


@dataclass(frozen=True, eq=False)
class Concepts(Stored, tag="cobweb.concepts/1"):
    """The nodes in preorder, which is how Weka numbers them."""

    parents: Indices
    counts: Floats  # nodes by slots
    sizes: Indices  # in rows
    homes: Indices  # the leaf that holds each training row; -1 for a row not yet placed

    def __post_init__(self) -> None:
        nodes = len(self.parents)
        if not nodes or (len(self.counts), len(self.sizes)) != (nodes, nodes):
            raise ValueError("each node needs its counts")
        later = self.parents[1:]
        if self.parents[0] != NONE or ((later < 0) | (later >= np.arange(1, nodes))).any():
            raise ValueError("a parent must come before its children")

    def children(self) -> tuple[Indices, Indices]:
        """Every node's children one after another, and where each node's begin."""
        order = 1 + np.argsort(self.parents[1:], kind="stable")
        starts = np.searchsorted(self.parents[order], np.arange(len(self.parents) + 1))
        return order.astype(np.int32), starts.astype(np.int32)

    def rows_under(self, node: int) -> Indices:
        outside = np.flatnonzero(self.parents[node + 1 :] < node)
        end = node + 1 + int(outside[0]) if len(outside) else len(self.parents)
        return np.flatnonzero((self.homes >= node) & (self.homes < end)).astype(np.int32)


class Grower:
    def __init__(self, data: Dataset, order: Indices, acuity: float, cutoff: float) -> None:
        self.order, self._rows = order, len(data)
        slots, arriving = slots_of(data), data.take(order)
        self.lesson = Lesson(slots, arriving.matrix(), frozen(arriving.weights), acuity, cutoff)
        room, counters = len(order) + 3, np.zeros(growing.CUT + 1, dtype=np.int32)
        counters[growing.NODE], counters[growing.FREE] = ROOT, NONE
        self.growth = Growth(
            np.zeros((ROOT + 1, slots.starts[-1])),
            np.full((ROOT + 1, 3), NONE, dtype=np.int32),
            np.empty((4 * room, 2), dtype=np.int32),
            counters,
            np.zeros((3, room), dtype=np.int32),
            np.zeros((3, room)),
            np.zeros(growing.SPLIT + 1),
        )
        # The first size tells the kernel whether compiling will pay.
        self._add_nodes(min(2 * room, 2 + PLAIN_BELOW // int(slots.starts[-1])))

    @property
    def placed(self) -> int:
        return int(self.growth.counters[growing.ROW])

    def place(self, rows: int) -> None:
        """Grow until this many rows have found their place."""
        while self.placed < rows:
            self._make_room()
            growing.grow(self.growth, self.lesson, rows, _ALL_STEPS)

    def step(self) -> None:
        self._make_room()
        growing.grow(self.growth, self.lesson, len(self.order), 1)

    def concepts(self) -> tuple[Concepts, list[int]]:
        """The hierarchy so far, and the place of each of its nodes in the arrays."""
        links, rope = self.growth.links.tolist(), self.growth.rope
        nodes: list[int] = []
        parents, sizes, homes = [], [], np.full(self._rows, NONE, dtype=np.int32)
        pending = [(ROOT, NONE)]
        while pending:
            node, parent = pending.pop()
            if parent != NONE and links[node][NEXT] != NONE:
                pending.append((links[node][NEXT], parent))
            rows = []
            if links[node][FIRST] != NONE:
                pending.append((links[node][FIRST], len(nodes)))
            elif self.placed:
                rows = _unwound(rope, links[node][ROPE])
                homes[self.order[rows]] = len(nodes)
            nodes.append(node)
            parents.append(parent)
            sizes.append(len(rows))
        for number in reversed(range(1, len(nodes))):
            sizes[parents[number]] += sizes[number]
        numbers = (np.array(each, dtype=np.int32) for each in (parents, sizes))
        return Concepts(next(numbers), self.growth.concepts[nodes], next(numbers), homes), nodes

    def _make_room(self) -> None:
        growth = self.growth
        if growth.counters[growing.SPARE] < growing.NODES_A_STEP:
            self._add_nodes(len(growth.links))
        if growth.counters[growing.CELLS] + growing.CELLS_A_STEP > len(growth.rope):
            self.growth = self.growth._replace(rope=np.vstack([growth.rope, growth.rope]))

    def _add_nodes(self, count: int) -> None:
        growth = self.growth
        (before, slots), counters = growth.concepts.shape, growth.counters
        count = min(count, MAX_COUNTS // slots - before)
        if count < growing.NODES_A_STEP:
            raise PukekoError(
                Message(
                    "The hierarchy has grown too large. Raise the cutoff, "
                    "or ignore any attribute that names each row."
                )
            )
        links = np.full((count, 3), NONE, dtype=np.int32)
        links[:, NEXT] = np.append(np.arange(before + 1, before + count), counters[growing.FREE])
        counters[growing.FREE] = before
        counters[growing.SPARE] += count
        concepts = np.zeros((before + count, slots))
        concepts[:before] = growth.concepts
        self.growth = growth._replace(concepts=concepts, links=np.vstack([growth.links, links]))


def _unwound(rope: Indices, part: int) -> list[int]:
    rows, pending = [], [part]
    while pending:
        if (part := pending.pop()) < 0:
            rows.append(-1 - part)
        else:
            pending += rope[part].tolist()
    return rows
