"""Growing the hierarchy: a row arrives at a concept, and the best of four operators is applied.

A concept's rows are kept as a rope, a binary tree whose cells each join two parts, so adding a row
or merging two lists takes one step. A part below 0 is the row -1 - part.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from algorithms.clusterers.cobweb.category_utility import (
    ConceptLayout,
    add_row,
    best_place,
    clear,
    concept_layout,
    fill_probabilities,
    has_numbers,
    pool,
    score_hosts,
    utility,
    utility_term,
)
from algorithms.core.arrays import Floats, Indices, Matrix, flagged, frozen
from algorithms.core.kernels import kernel
from algorithms.core.messages import Message, PukekoError
from algorithms.core.stored import Stored
from algorithms.data.dataset import Dataset

MAX_COUNTS = 150_000_000  # nodes times slots
_ALL_STEPS = 2**31 - 1
NONE = -1
FIRST, NEXT, ROPE = range(3)  # a node's links: its first child, next sibling and rows
# The counters: the row being placed and its node; the first free node and how many are free; the
# rope cells used; two totals; and the last step's action, best two children and cutoff verdict.
ROW, NODE, FREE, SPARE, CELLS, MERGES, SPLITS, ACTION, HOST, PARTNER, CUT = range(11)
NEW, JOIN, MERGE, SPLIT, FORK_LEAF, START_ROOT = range(6)  # actions; the first four are scored
# Working concepts come before the root.
ALONE, TRIAL, PARENT, ROOT = range(4)
NODES_A_STEP, CELLS_A_STEP = 2, 2
_CLOSE = 1e-9  # utilities this near may be ordered by rounding
# Recounting takes the square of the time. Past this many rows, only small nodes get it.
_MAX_ROWS_RECOUNTED, _SMALL_NODE = 20_000, 300.0

_FIRST_CELLS = 20_000  # room for nodes at the start


@dataclass(frozen=True, eq=False)
class Concepts(Stored, tag="cobweb.concepts/1"):
    """The nodes in preorder, which is how Weka numbers them."""

    parents: Indices
    counts: Floats  # nodes by slots
    sizes: Indices  # in rows
    leaves: Indices  # the leaf that holds each training row; -1 for a row not yet placed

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
        return flagged((self.leaves >= node) & (self.leaves < end))


class ConceptArrays(NamedTuple):
    concepts: Matrix[Floats]  # nodes by slots
    links: Matrix[Indices]  # nodes by FIRST, NEXT and ROPE
    rope: Matrix[Indices]  # cells by their two parts
    counters: Indices  # indexed by ROW to CUT
    lists: Matrix[Indices]  # scratch: two lists of children, and a stack
    sums: Matrix[Floats]  # scratch: terms, and host scores for each list
    choices: Floats  # the last step's utility for each action


class TrainingArrays(NamedTuple):
    layout: ConceptLayout
    rows: Matrix[Floats]  # rows by attributes, in the order of arrival
    weights: Floats
    acuity: float
    cutoff: float


class ConceptTreeBuilder:
    """Owns the arrays, and enlarges them between calls, since the kernel `grow` cannot."""

    def __init__(self, data: Dataset, order: Indices, acuity: float, cutoff: float) -> None:
        self.order, self._rows = order, len(data)
        layout, ordered = concept_layout(data), data.take(order)
        self.training = TrainingArrays(
            layout, ordered.matrix(), frozen(ordered.weights), acuity, cutoff
        )
        room, counters = len(order) + 3, np.zeros(CUT + 1, dtype=np.int32)
        counters[NODE], counters[FREE] = ROOT, NONE
        self.arrays = ConceptArrays(
            np.zeros((ROOT + 1, layout.starts[-1])),
            np.full((ROOT + 1, 3), NONE, dtype=np.int32),
            np.empty((4 * room, 2), dtype=np.int32),
            counters,
            np.zeros((3, room), dtype=np.int32),
            np.zeros((3, room)),
            np.zeros(SPLIT + 1),
        )
        self._add_nodes(min(2 * room, 2 + _FIRST_CELLS // int(layout.starts[-1])))

    @property
    def placed(self) -> int:
        return int(self.arrays.counters[ROW])

    def place(self, rows: int) -> None:
        """Grow until this many rows have found their place."""
        while self.placed < rows:
            self._make_room()
            grow(self.arrays, self.training, rows, _ALL_STEPS)

    def step(self) -> None:
        self._make_room()
        grow(self.arrays, self.training, len(self.order), 1)

    def concepts(self) -> tuple[Concepts, list[int]]:
        """The hierarchy so far, and the place of each of its nodes in the arrays."""
        links, rope = self.arrays.links.tolist(), self.arrays.rope
        nodes: list[int] = []
        parents, sizes, leaves = [], [], np.full(self._rows, NONE, dtype=np.int32)
        pending = [(ROOT, NONE)]
        while pending:
            node, parent = pending.pop()
            if parent != NONE and links[node][NEXT] != NONE:
                pending.append((links[node][NEXT], parent))
            rows = []
            if links[node][FIRST] != NONE:
                pending.append((links[node][FIRST], len(nodes)))
            elif self.placed:
                rows = _rope_rows(rope, links[node][ROPE])
                leaves[self.order[rows]] = len(nodes)
            nodes.append(node)
            parents.append(parent)
            sizes.append(len(rows))
        for number in reversed(range(1, len(nodes))):
            sizes[parents[number]] += sizes[number]
        numbers = (np.array(each, dtype=np.int32) for each in (parents, sizes))
        return Concepts(next(numbers), self.arrays.concepts[nodes], next(numbers), leaves), nodes

    def _make_room(self) -> None:
        arrays = self.arrays
        if arrays.counters[SPARE] < NODES_A_STEP:
            self._add_nodes(len(arrays.links))
        if arrays.counters[CELLS] + CELLS_A_STEP > len(arrays.rope):
            self.arrays = self.arrays._replace(rope=np.vstack([arrays.rope, arrays.rope]))

    def _add_nodes(self, count: int) -> None:
        arrays = self.arrays
        (before, width), counters = arrays.concepts.shape, arrays.counters
        count = min(count, MAX_COUNTS // width - before)
        if count < NODES_A_STEP:
            raise PukekoError(
                Message(
                    "The hierarchy has grown too large. Raise the cutoff, "
                    "or ignore any attribute that names each row."
                )
            )
        links = np.full((count, 3), NONE, dtype=np.int32)
        links[:, NEXT] = np.append(np.arange(before + 1, before + count), counters[FREE])
        counters[FREE] = before
        counters[SPARE] += count
        concepts = np.zeros((before + count, width))
        concepts[:before] = arrays.concepts
        self.arrays = arrays._replace(concepts=concepts, links=np.vstack([arrays.links, links]))


def _rope_rows(rope: Indices, part: int) -> list[int]:
    rows, pending = [], [part]
    while pending:
        if (part := pending.pop()) < 0:
            rows.append(-1 - part)
        else:
            pending += rope[part].tolist()
    return rows


@kernel
def grow(arrays: ConceptArrays, training: TrainingArrays, last_row: int, steps: int) -> None:
    """Take up to `steps` steps, stopping before `last_row` or when the arrays need more room."""
    counters = arrays.counters
    for _ in range(steps):
        if counters[ROW] >= last_row or counters[SPARE] < NODES_A_STEP:
            return
        if counters[CELLS] + CELLS_A_STEP > len(arrays.rope):
            return
        node, row = int(counters[NODE]), int(counters[ROW])
        concept = arrays.concepts[node]
        for action in range(len(arrays.choices)):
            arrays.choices[action] = math.nan
        counters[CUT], onward = 0, NONE
        if concept[0] == 0:
            add_row(training.layout, concept, training.rows[row], training.weights[row])
            arrays.links[node, ROPE], counters[ACTION] = -1 - row, START_ROOT
        elif arrays.links[node, FIRST] == NONE:
            _at_leaf(arrays, training, node, row)
        else:
            onward = _at_inner(arrays, training, node, row)
        counters[NODE] = ROOT if onward == NONE else onward
        counters[ROW] += int(onward == NONE)


@kernel
def _count_row(concepts: Matrix[Floats], training: TrainingArrays, node: int, row: int) -> float:
    """Count the row in the node. Returns the term of a leaf that holds it alone."""
    layout, values, weight = training.layout, training.rows[row], training.weights[row]
    add_row(layout, concepts[node], values, weight)
    fill_probabilities(layout, concepts[node], training.acuity, concepts[PARENT])
    concepts[PARENT, 0] = concepts[node, 0]
    clear(concepts[ALONE])
    add_row(layout, concepts[ALONE], values, weight)
    return utility_term(layout, concepts[ALONE], training.acuity, concepts[PARENT])


@kernel
def _at_leaf(arrays: ConceptArrays, training: TrainingArrays, node: int, row: int) -> None:
    concepts, links = arrays.concepts, arrays.links
    layout, acuity = training.layout, training.acuity
    _copy(concepts[node], concepts[TRIAL])
    alone = _count_row(concepts, training, node, row)
    score = (utility_term(layout, concepts[TRIAL], acuity, concepts[PARENT]) + alone) / 2
    if score > training.cutoff - _CLOSE and _recount(arrays, training, node, node):
        score = (utility_term(layout, concepts[TRIAL], acuity, concepts[PARENT]) + alone) / 2
    arrays.choices[NEW], arrays.counters[ACTION] = score, FORK_LEAF
    if score >= training.cutoff:
        links[node, FIRST] = former = _new_node(arrays, concepts[TRIAL], int(links[node, ROPE]))
        links[former, NEXT] = _new_node(arrays, concepts[ALONE], -1 - row)
    else:
        arrays.counters[CUT] = 1
    links[node, ROPE] = _concatenate(arrays, int(links[node, ROPE]), -1 - row)


@kernel
def _at_inner(arrays: ConceptArrays, training: TrainingArrays, node: int, row: int) -> int:
    """Returns the node that the row goes on to, or NONE."""
    concepts, links = arrays.concepts, arrays.links
    counters, choices = arrays.counters, arrays.choices
    alone = _count_row(concepts, training, node, row)
    children, promoted = arrays.lists[0], arrays.lists[1]
    count = _list_children(links, node, children, 0)
    new, join, merge, host, partner = _score_operators(
        arrays, training, children[:count], row, alone, -math.inf
    )
    choices[NEW], choices[JOIN], choices[MERGE] = new, join, merge
    counters[HOST], counters[PARTNER] = host, partner
    action = JOIN if join > new else NEW
    action = MERGE if merge > choices[action] else action
    if action == MERGE:
        # Trying a split below uses the same working concept.
        merged = _new_node(arrays, concepts[TRIAL], NONE)
    if links[host, FIRST] != NONE:
        others = 0
        for place in range(count):
            promoted[others] = children[place]
            others += int(children[place] != host)
        others = _list_children(links, host, promoted, others)
        new, join, merge, _, _ = _score_operators(
            arrays, training, promoted[:others], row, alone, choices[action]
        )
        choices[SPLIT] = merge if merge > max(new, join) else max(new, join)
        if choices[SPLIT] > choices[action]:
            if action == MERGE:
                _release(arrays, merged)
            action, children, count = SPLIT, promoted, others
    onward = host
    if action == NEW:
        children[count], onward = _new_node(arrays, concepts[ALONE], -1 - row), NONE
        count += 1
    elif action == MERGE:
        links[merged, ROPE] = _concatenate(
            arrays, int(links[host, ROPE]), int(links[partner, ROPE])
        )
        _link_children(links, merged, children[count - 2 : count])
        children[count - 2], count, onward = merged, count - 1, merged
        counters[MERGES] += 1
    elif action == SPLIT:
        _release(arrays, host)
        onward = node
        counters[SPLITS] += 1
    _link_children(links, node, children[:count])
    counters[ACTION] = action
    if choices[action] < training.cutoff:
        _drop_descendants(arrays, node)
        counters[CUT], onward = 1, NONE
    if onward == node:
        add_row(training.layout, concepts[node], training.rows[row], -training.weights[row])
    else:
        links[node, ROPE] = _concatenate(arrays, int(links[node, ROPE]), -1 - row)
    return onward


@kernel
def _score_operators(
    arrays: ConceptArrays,
    training: TrainingArrays,
    children: Indices,
    row: int,
    alone: float,
    to_beat: float,
) -> tuple[float, float, float, int, int]:
    """The utilities of a new leaf, the best host and a merge; then the host and the runner-up.

    As in Weka, the first child is never merged, and a pair that is tried moves to the end.
    """
    layout, acuity = training.layout, training.acuity
    concepts, count = arrays.concepts, len(children)
    values, weight, parent = training.rows[row], training.weights[row], concepts[PARENT]
    terms, scores = arrays.sums[0], arrays.sums[1 if to_beat == -math.inf else 2]
    score_hosts(layout, concepts, children, values, weight, acuity, parent, terms, scores)
    terms[count] = alone
    new, best = utility(terms, count + 1), best_place(scores, count, NONE)
    host = int(children[best])
    if best == 0:
        return new, scores[best], math.nan, host, NONE
    second = best_place(scores, count, best)
    partner, kept = int(children[second]), 0
    for place in range(count):
        children[kept], terms[kept] = children[place], terms[place]
        kept += int(place != best and place != second)
    children[kept], children[kept + 1] = host, partner
    merge, trial = 0.0, concepts[TRIAL]
    pool(layout, concepts[host], concepts[partner], trial)
    for attempt in range(2):
        add_row(layout, trial, values, weight)
        terms[kept] = utility_term(layout, trial, acuity, parent)
        merge = utility(terms, kept + 1)
        add_row(layout, trial, values, -weight)
        losing = merge < max(to_beat, new, scores[best]) - _CLOSE
        if attempt or losing or not _recount(arrays, training, host, partner):
            break
    return new, scores[best], merge, host, partner


@kernel
def _recount(arrays: ConceptArrays, training: TrainingArrays, first: int, second: int) -> bool:
    """Add one or two nodes' rows up afresh, as Weka does, if that could change any bit."""
    is_large = max(arrays.concepts[first, 0], arrays.concepts[second, 0]) > _SMALL_NODE
    if not has_numbers(training.layout) or (is_large and len(training.rows) > _MAX_ROWS_RECOUNTED):
        return False
    trial, stack, rope = arrays.concepts[TRIAL], arrays.lists[2], arrays.rope
    clear(trial)
    stack[0], stack[1] = arrays.links[second, ROPE], arrays.links[first, ROPE]
    height = 1 if first == second else 2
    while height:
        height -= 1
        part = stack[height]
        if part < 0:
            add_row(training.layout, trial, training.rows[-1 - part], training.weights[-1 - part])
        else:
            stack[height], stack[height + 1] = rope[part, 1], rope[part, 0]
            height += 2
    return True


@kernel
def _copy(source: Floats, target: Floats) -> None:
    for slot in range(len(source)):
        target[slot] = source[slot]


@kernel
def _concatenate(arrays: ConceptArrays, left: int, right: int) -> int:
    cell = int(arrays.counters[CELLS])
    arrays.rope[cell, 0], arrays.rope[cell, 1] = left, right
    arrays.counters[CELLS] += 1
    return cell


@kernel
def _new_node(arrays: ConceptArrays, concept: Floats, rope: int) -> int:
    links, node = arrays.links, int(arrays.counters[FREE])
    arrays.counters[FREE] = links[node, NEXT]
    arrays.counters[SPARE] -= 1
    links[node, FIRST], links[node, NEXT], links[node, ROPE] = NONE, NONE, rope
    _copy(concept, arrays.concepts[node])
    return node


@kernel
def _release(arrays: ConceptArrays, node: int) -> None:
    arrays.links[node, NEXT] = arrays.counters[FREE]
    arrays.counters[FREE] = node
    arrays.counters[SPARE] += 1


@kernel
def _drop_descendants(arrays: ConceptArrays, node: int) -> None:
    stack = arrays.lists[2]
    height = _list_children(arrays.links, node, stack, 0)
    arrays.links[node, FIRST] = NONE
    while height:
        dropped = int(stack[height - 1])
        height = _list_children(arrays.links, dropped, stack, height - 1)
        _release(arrays, dropped)


@kernel(inline=True)
def _list_children(links: Matrix[Indices], node: int, children: Indices, count: int) -> int:
    child = links[node, FIRST]
    while child != NONE:
        children[count], child = child, links[child, NEXT]
        count += 1
    return count


@kernel(inline=True)
def _link_children(links: Matrix[Indices], node: int, children: Indices) -> None:
    links[node, FIRST] = children[0]
    for place in range(len(children)):
        links[children[place], NEXT] = children[place + 1] if place + 1 < len(children) else NONE
