"""LMT's cost-complexity pruning (Breiman and others, 1984), where every node has its own model."""

from typing import NamedTuple

import numpy as np

from algorithms.classifiers.trees.engine.tree_arrays import TreeArrays
from algorithms.core.arrays import Flags, Floats, Indices, Matrix
from algorithms.core.kernels import kernel

_LEAVES, _ERRORS, _IDLE = range(3)


class PruningPath(NamedTuple):
    """The trees on the way to a single leaf, each one node smaller than the last."""

    alphas: Floats  # at which each begins
    test_errors: Floats  # as shares of the rows tested
    leaf_from: Indices  # for each node, the first tree in which it is a leaf


def weakest_links(
    arrays: TreeArrays, errors: Floats, test_errors: Floats, tested: int, boosted: Flags
) -> PruningPath:
    """`errors` are of each node's own model; `boosted` is false where that is its parent's."""
    count = len(arrays)
    leaf_from = np.where(arrays.leaves, 0, count).astype(np.int32)
    path = PruningPath(np.zeros(count + 1), np.zeros(count + 1), leaf_from)
    order, rows = np.fromiter(arrays.top_down(), np.int32), float(arrays.sums[0].sum())
    nodes = np.array(arrays.parents), errors, test_errors, boosted
    trees = _prune(order, *nodes, max(rows, 1), np.zeros((count, 3)), path)
    return PruningPath(path.alphas[:trees], path.test_errors[:trees] / max(tested, 1), leaf_from)


def pruned_leaves(full: PruningPath, folds: list[PruningPath]) -> Flags:
    """The leaves of the tree whose α does best in the folds; the smaller tree on a tie."""
    middles = np.sqrt(full.alphas * np.append(full.alphas[1:], 1.0))
    totals = np.zeros(len(middles))
    for fold in folds:
        totals += fold.test_errors[_last_within(fold, middles)]
    best = middles[len(totals) - 1 - totals[::-1].argmin()]
    return np.asarray(full.leaf_from <= _last_within(full, best))


def _last_within(path: PruningPath, alphas: Floats) -> Indices:
    """The tree before the first whose α is above each value."""
    rising = np.maximum.accumulate(path.alphas)
    return np.asarray(np.searchsorted(rising, alphas, side="right") - 1, dtype=np.int32)


@kernel
def _prune(
    order: Indices,
    parents: Indices,
    errors: Floats,
    test_errors: Floats,
    boosted: Flags,
    rows: float,
    below: Matrix[Floats],
    path: PruningPath,
) -> int:
    """`order` lists each node before its subtrees. It shrinks to the nodes that are left."""
    leaf_from, count, tree = path.leaf_from, len(order), 0
    while True:
        _sum_leaves(order[:count], parents, errors, boosted, leaf_from, tree, below)
        kept, weakest, least = 0, -1, np.inf
        for node in order[:count]:
            if node and leaf_from[parents[node]] <= tree:
                leaf_from[node] = min(leaf_from[node], tree)
                continue
            order[kept] = node
            kept += 1
            if leaf_from[node] > tree:
                saved = errors[node] - below[node, _ERRORS]
                if saved <= 0:
                    leaf_from[node] = tree
                elif saved / rows / (below[node, _LEAVES] - 1) < least:
                    weakest, least = node, saved / rows / (below[node, _LEAVES] - 1)
        count, wrong = kept, 0.0
        for node in order[:count]:
            wrong += test_errors[node] if leaf_from[node] <= tree else 0.0
        path.test_errors[tree] = wrong
        tree += 1
        if weakest < 0:
            return tree
        leaf_from[weakest], path.alphas[tree] = tree, least


@kernel
def _sum_leaves(
    order: Indices,
    parents: Indices,
    errors: Floats,
    boosted: Flags,
    leaf_from: Indices,
    tree: int,
    below: Matrix[Floats],
) -> None:
    """Each node's leaves and their errors. Sibling leaves that were not boosted count as one."""
    for node in order:
        below[node, _LEAVES] = below[node, _ERRORS] = below[node, _IDLE] = 0.0
    for place in range(len(order) - 1, 0, -1):
        node = order[place]
        parent, is_leaf = parents[node], leaf_from[node] <= tree
        below[parent, _ERRORS] += errors[node] if is_leaf else below[node, _ERRORS]
        if is_leaf and not boosted[node]:
            below[parent, _LEAVES] += 1 - below[parent, _IDLE]
            below[parent, _IDLE] = 1.0
        else:
            below[parent, _LEAVES] += 1.0 if is_leaf else below[node, _LEAVES]
