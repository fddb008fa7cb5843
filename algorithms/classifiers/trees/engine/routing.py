"""Sending rows down a finished tree, to predict or to gather figures at every node."""

from typing import NamedTuple

import numpy as np

from algorithms.classifiers.trees.engine.tree_arrays import (
    LEAF,
    SHARED,
    WEIGHT,
    Nodes,
    TreeArrays,
    add_row,
    branch_of,
)
from algorithms.core.arrays import Floats, Indices, Matrix, frozen, frozen_indices
from algorithms.core.kernels import kernel
from algorithms.data.dataset import Dataset


class Router(NamedTuple):
    """A tree and a table. A row that misses a tested value is shared among the branches."""

    nodes: Nodes
    cells: Matrix[Floats]  # attributes by rows
    visited: Indices  # the nodes that the last row reached, level by level
    fractions: Floats  # how much of that row reached each of them

    @classmethod
    def of(cls, arrays: TreeArrays, cells: Floats) -> "Router":
        return cls.over(arrays.shared_nodes, cells)

    @classmethod
    def over(cls, nodes: Nodes, cells: Floats) -> "Router":
        count = len(nodes.tests)
        return cls(nodes, cells, np.empty(count, dtype=np.int32), np.empty(count))

    def path(self, row: int) -> tuple[int, ...]:
        return tuple(self.visited[: visit(self, row)].tolist())

    def predict(self, predictions: Floats, rows: Indices) -> Floats:
        """For each row, the `predictions` of the leaves that it reaches, weighted by fraction."""
        totals = np.zeros((len(rows), predictions.shape[1]))
        _predict(self, frozen_indices(rows), frozen(predictions), totals)
        return totals

    def leaves(self) -> Indices:
        """The leaf of each row, where no value is missing."""
        numbers = np.arange(len(self.visited), dtype=np.float64)[:, None]
        rows = np.arange(self.cells.shape[1], dtype=np.int32)
        return self.predict(numbers, rows)[:, 0].astype(np.int32)

    def sums(self, rows: Indices, weights: Floats, classes: Indices, targets: Floats) -> Floats:
        """What the tree's `sums` would be for other rows, such as a validation set."""
        sums = np.zeros(self.nodes.sums.shape)
        _add_sums(self, frozen_indices(rows), frozen(weights), classes, targets, sums)
        return sums

    def errors(
        self, rows: Indices, weights: Floats, actual: Floats, predicted: Floats, power: int
    ) -> Floats:
        """Each node's errors as a leaf: counted, absolute or squared for `power` 0, 1 or 2."""
        errors, rows = np.zeros(len(self.visited)), frozen_indices(rows)
        _add_errors(self, rows, frozen(weights), frozen(actual), frozen(predicted), power, errors)
        return errors

    def medians(self, rows: Indices, weights: Floats, targets: Floats) -> Floats:
        """The median class value at each node, given the rows that the tree was grown on."""
        rising = frozen_indices(rows[np.argsort(targets[rows])])
        halves, medians = self.nodes.sums[:, WEIGHT] / 2, np.zeros(len(self.visited))
        _find_medians(self, rising, frozen(weights), targets, halves, medians)
        return medians


def row_fractions(arrays: TreeArrays, node: int, data: Dataset) -> Floats:
    """How much of each row reaches a node, from 0 to 1."""
    fractions, nodes = np.ones(len(data)), arrays.shared_nodes
    for child in arrays.path_to(node)[1:]:
        parent = int(arrays.parents[child])
        _follow_branch(nodes, parent, child, data.columns[arrays.attributes[parent]], fractions)
    return fractions


@kernel
def _follow_branch(
    nodes: Nodes, parent: int, child: int, values: Floats, fractions: Floats
) -> None:
    test, cut, branches = nodes.tests[parent], nodes.cuts[parent], nodes.branches[parent]
    wanted, share = child - nodes.first_child[parent], nodes.shares[child]
    for row in range(len(values)):
        if fractions[row]:
            branch = branch_of(test, cut, branches, nodes.members, values[row])
            fractions[row] *= share if branch == SHARED else 1.0 * (branch == wanted)


@kernel
def visit(router: Router, row: int) -> int:
    """Fill the router's `visited` and `fractions` for one row, and count the nodes reached."""
    nodes, cells, visited, fractions = router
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


@kernel
def _predict(
    router: Router, rows: Indices, predictions: Matrix[Floats], totals: Matrix[Floats]
) -> None:
    for index in range(len(rows)):
        for step in range(visit(router, int(rows[index]))):
            node = router.visited[step]
            if router.nodes.tests[node] == LEAF:
                for column in range(predictions.shape[1]):
                    totals[index, column] += router.fractions[step] * predictions[node, column]


@kernel
def _add_sums(
    router: Router,
    rows: Indices,
    weights: Floats,
    classes: Indices,
    targets: Floats,
    sums: Matrix[Floats],
) -> None:
    for row in rows:
        for step in range(visit(router, int(row))):
            node, weight = router.visited[step], weights[row] * router.fractions[step]
            add_row(sums, node, row, weight, classes, targets)


@kernel
def _add_errors(
    router: Router,
    rows: Indices,
    weights: Floats,
    actual: Floats,
    predicted: Floats,
    power: int,
    errors: Floats,
) -> None:
    for row in rows:
        for step in range(visit(router, int(row))):
            node, weight = router.visited[step], weights[row] * router.fractions[step]
            error = abs(predicted[node] - actual[row])
            loss = 1.0 * (error > 0) if power == 0 else error if power == 1 else error * error
            errors[node] += loss * weight


@kernel
def _find_medians(
    router: Router,
    rows: Indices,
    weights: Floats,
    targets: Floats,
    to_half: Floats,
    medians: Floats,
) -> None:
    """The rows rise in value. `to_half` counts down from half of each node's weight."""
    for row in rows:
        for step in range(visit(router, int(row))):
            node, weight = router.visited[step], weights[row] * router.fractions[step]
            if to_half[node] > 1e-9 * weight:
                medians[node] = targets[row]
            elif to_half[node] > -1e-9 * weight:
                medians[node] = (medians[node] + targets[row]) / 2
            to_half[node] -= weight
