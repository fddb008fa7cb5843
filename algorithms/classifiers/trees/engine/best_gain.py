"""Choosing the test that lowers impurity most: the search of every learner but J48 and PART."""

from typing import NamedTuple

import numpy as np

from algorithms.classifiers.trees.engine.growth import (
    CHOICE,
    CUT,
    DRY_RUN,
    GAIN,
    GO_ON,
    KNOWN,
    MEMBER_COUNT,
    NO_GAIN,
    PURE,
    SMALL_GAIN,
    TOO_FEW,
    UNKNOWN,
    GrowingTree,
    Limits,
    SplitBuffers,
    has_next_node,
    index_weights,
    limit_reached,
    next_node,
    split_node,
)
from algorithms.classifiers.trees.engine.impurity import (
    ABSOLUTE_ERROR,
    ENTROPY,
    GINI,
    M5_SPREAD,
    WEKA_EPSILON,
    conditional_entropy,
    impurity,
    training_errors,
    weight_in,
)
from algorithms.classifiers.trees.engine.nominal_splits import (
    best_median_subset,
    best_subset,
    count_labels,
    one_against_rest,
    sum_sides,
)
from algorithms.classifiers.trees.engine.numeric_splits import (
    allowed_cuts,
    best_class_cut,
    best_m5_cut,
    best_mean_cut,
    best_median_cut,
    fill_prefix_sums,
    midpoint,
    sort_as_weka,
    sorted_column,
)
from algorithms.classifiers.trees.engine.partition import RowBuffer
from algorithms.classifiers.trees.engine.sorted_table import Columns
from algorithms.classifiers.trees.engine.tree_arrays import (
    BELOW,
    EACH_LABEL,
    LABEL_SET,
    ONE_LABEL,
    SQUARES,
    SUM,
    WEIGHT,
    add_row,
)
from algorithms.core.arrays import Floats, Matrix
from algorithms.core.kernels import kernel
from algorithms.stats.entropy import LN2

SAME_GAIN = 1e-12  # as `tolerance`: the first attribute wins a tie, whatever the rounding
_CANCELLED = 1e-14  # of a sum of squares: a squared error this small is only rounding


class GainSettings(NamedTuple):
    """Gains are per row for a nominal class and for M5, and totals otherwise."""

    measure: int
    limits: Limits
    numeric_test: int = BELOW
    nominal_test: int = EACH_LABEL
    min_side: float = 0.0  # weight on each side of a candidate
    min_branch: float = 0.0  # weight in two branches of the winner
    min_variance: float = 0.0  # of a node that is split
    min_gain: float = WEKA_EPSILON  # a gain must exceed this to count at all
    tolerance: float = 0.0  # by which a later attribute must be better
    missing_apart: bool = False  # whether missing values have a branch of their own
    resorts: bool = False  # whether each node is sorted anew, by `sort_as_weka`


@kernel
def divisor_of(weight: float, measure: int) -> float:
    """Turns a total impurity into the measure's usual unit."""
    if measure == ENTROPY:
        return weight * LN2
    return weight if measure == GINI else 1.0


@kernel
def split_gain(
    sums: Matrix[Floats],
    branches: int,
    buffers: SplitBuffers,
    settings: GainSettings,
    columns: Columns,
) -> float:
    """Share the rows of unknown value among the branches' `sums`, and return the test's gain."""
    totals, shares, measure, known = buffers.totals, buffers.shares[0], settings.measure, 0.0
    classes, targets, logs = columns.classes, columns.targets, columns.logs
    whole = buffers.prefix_sums  # free by now, so its first row takes the node's sums
    for branch in range(branches):
        shares[branch] = weight_in(sums, branch, measure)
        known += shares[branch]
    for branch in range(branches):
        shares[branch] /= known
    for column in range(sums.shape[1]):
        whole[0, column] = totals[KNOWN, column]
    for row in buffers.missing_rows[1 : 1 + buffers.missing_rows[0] * (not settings.missing_apart)]:
        weight = buffers.weight_of_row[row]
        add_row(whole, 0, row, weight, classes, targets)
        for branch in range(branches):
            if measure <= GINI:
                sums[branch, classes[row]] += shares[branch] * weight
            else:
                sums[branch, WEIGHT] += shares[branch] * weight
                sums[branch, SUM] += shares[branch] * targets[row] * weight
                sums[branch, SQUARES] += shares[branch] * targets[row] * targets[row] * weight
    for column in range(sums.shape[1] if measure <= GINI else 0):
        whole[0, column] = 0.0
        for branch in range(branches):
            whole[0, column] += sums[branch, column]
    weight = weight_in(whole, 0, measure)
    if settings.missing_apart:
        # Every attribute starts from the same rows, so what is left ranks them as well.
        after = impurity(sums, 0, branches, measure, logs)
        after += impurity(totals, UNKNOWN, UNKNOWN + 1, measure, logs)
        return -after / divisor_of(weight + weight_in(totals, UNKNOWN, measure), measure)
    divisor = divisor_of(weight, measure)
    before = impurity(whole, 0, 1, measure, logs) / divisor
    if measure == ENTROPY:
        return before - conditional_entropy(sums, branches, logs)
    return before - impurity(sums, 0, branches, measure, logs) / divisor


@kernel
def _try_nominal(
    columns: Columns,
    rows: RowBuffer,
    node: int,
    attribute: int,
    buffers: SplitBuffers,
    settings: GainSettings,
) -> None:
    score, labels = buffers.scores[attribute], int(columns.label_counts[attribute])
    count_labels(columns, rows, node, attribute, buffers)
    if weight_in(buffers.totals, KNOWN, settings.measure) <= 0:
        return
    if settings.nominal_test == EACH_LABEL:
        score[GAIN] = split_gain(buffers.branch_sums, labels, buffers, settings, columns)
    elif settings.nominal_test == ONE_LABEL:
        for label in range(labels):
            one_against_rest(buffers, label)
            gain = split_gain(buffers.side_sums, 2, buffers, settings, columns)
            if not label or gain - score[GAIN] > settings.tolerance:
                score[GAIN], score[CUT] = gain, label
    elif settings.measure == ABSOLUTE_ERROR:
        score[GAIN] = best_median_subset(columns, rows, node, attribute, buffers, settings.min_side)
    elif best_subset(buffers, labels, settings.measure, settings.min_side, columns.logs):
        sum_sides(buffers, labels)
        score[GAIN] = split_gain(buffers.side_sums, 2, buffers, settings, columns)


@kernel(inline=True)
def m5_min_side(rows: int) -> int:
    """M5 keeps over a fifth of the rows on each side of a cut."""
    return max(1, rows // 5) + 1


@kernel(inline=True)
def try_attribute(
    columns: Columns,
    growth: GrowingTree,
    node: int,
    attribute: int,
    buffers: SplitBuffers,
    settings: GainSettings,
) -> None:
    """Fill in the scores of one attribute, after `index_weights`."""
    score, logs, measure = buffers.scores[attribute], columns.logs, settings.measure
    score[GAIN] = np.nan
    if columns.numeric_index[attribute] < 0:
        _try_nominal(columns, growth.row_buffer, node, attribute, buffers, settings)
        return
    if settings.resorts:
        sort_as_weka(columns, growth, node, attribute, buffers)
    column = sorted_column(columns, growth, node, attribute, buffers)
    min_weight = settings.min_side
    if measure == M5_SPREAD:
        min_weight = float(m5_min_side(len(column.entries)))
    low, high = allowed_cuts(column, buffers.weight_of_row, min_weight)
    if low > high:
        return
    if measure <= GINI:
        fill_prefix_sums(column, buffers)
        divisor = divisor_of(weight_in(buffers.totals, KNOWN, measure), measure)
        index, gain = best_class_cut(
            column, buffers, logs, low, high, measure, divisor, settings.tolerance, -1.0
        )
    elif measure == ABSOLUTE_ERROR:
        index, gain = best_median_cut(column, buffers, columns.targets, low, high)
    elif measure == M5_SPREAD:
        index, gain = best_m5_cut(column, columns.targets, low, high)
    else:
        index, gain = best_mean_cut(column, buffers, columns.targets, low, high)
    if not index:
        return
    score[CUT] = midpoint(column, index, settings.numeric_test == BELOW)
    if measure >= ABSOLUTE_ERROR:
        score[GAIN] = gain
    else:
        score[GAIN] = split_gain(buffers.branch_sums, 2, buffers, settings, columns)


@kernel
def reason_to_stop(growth: GrowingTree, node: int, settings: GainSettings, logs: Floats) -> int:
    sums, measure = growth.nodes.sums, settings.measure
    weight = weight_in(sums, node, measure)
    if measure <= GINI:
        if training_errors(sums, node) < WEKA_EPSILON:
            return PURE
    else:
        error = impurity(sums, node, node + 1, measure, logs)
        if error <= _CANCELLED * sums[node, SQUARES] or error / weight < settings.min_variance:
            return PURE
    return limit_reached(settings.limits, growth, node, weight)


@kernel
def _choose(
    columns: Columns, growth: GrowingTree, node: int, buffers: SplitBuffers, settings: GainSettings
) -> int:
    """The attribute to test at a node, or the reason why it stays a leaf."""
    reason = reason_to_stop(growth, node, settings, columns.logs)
    if reason != GO_ON and not settings.missing_apart:
        return reason
    index_weights(growth.row_buffer, node, buffers.weight_of_row)
    measure = settings.measure
    weight = weight_in(growth.nodes.sums, node, measure)
    total = 1.0 if measure <= GINI or measure == M5_SPREAD else weight
    tolerance = settings.tolerance
    if GINI < measure < M5_SPREAD:
        tolerance *= abs(impurity(growth.nodes.sums, node, node + 1, measure, columns.logs))
    best, best_gain, heavy_enough = NO_GAIN, settings.min_gain, False
    for listed in buffers.attribute_order:
        attribute = int(listed)
        try_attribute(columns, growth, node, attribute, buffers, settings)
        if buffers.scores[attribute, GAIN] - best_gain > (tolerance if best >= 0 else 0.0):
            best, best_gain, heavy = attribute, buffers.scores[attribute, GAIN], 0
            numeric = columns.numeric_index[attribute] >= 0
            for branch in range(2 if numeric else columns.label_counts[attribute]):
                buffers.shares[1, branch] = buffers.shares[0, branch]
                heavy += int(weight_in(buffers.branch_sums, branch, measure) >= settings.min_branch)
            heavy_enough = heavy >= 2 or not settings.min_branch
    if best < 0:
        return NO_GAIN
    if not heavy_enough:
        return TOO_FEW
    return SMALL_GAIN if 0 < settings.limits.gain > best_gain / total else best


@kernel
def grow_by_gain(
    columns: Columns, growth: GrowingTree, buffers: SplitBuffers, settings: GainSettings
) -> bool:
    """Search and split the stacked nodes. False means that the tree's arrays are too short."""
    counters, members = growth.counters, growth.nodes.members
    while has_next_node(growth):
        used = counters[MEMBER_COUNT]
        stores = settings.nominal_test == LABEL_SET and not counters[DRY_RUN]
        if stores and used + len(buffers.members) > len(members):
            return False
        node = next_node(growth)
        attribute = counters[CHOICE] = _choose(columns, growth, node, buffers, settings)
        if attribute < 0 or counters[DRY_RUN]:
            continue
        test, cut = settings.numeric_test, buffers.scores[attribute, CUT]
        branches, labels = 2 + int(settings.missing_apart), int(columns.label_counts[attribute])
        if columns.numeric_index[attribute] < 0:
            test = settings.nominal_test
        if test == EACH_LABEL:
            branches = labels
        elif test == LABEL_SET:
            _try_nominal(columns, growth.row_buffer, node, attribute, buffers, settings)
            for label in range(labels):
                members[used + label] = buffers.members[label]
            cut, counters[MEMBER_COUNT] = float(used), used + labels
        # Where the search kept the branches' shares, the partition uses those very figures.
        searched = settings.nominal_test == EACH_LABEL and settings.measure < ABSOLUTE_ERROR
        shares = buffers.shares[1][: branches * searched]
        if not split_node(columns, growth, node, test, attribute, cut, branches, shares):
            return False
        if settings.missing_apart:  # a stump has one test
            break
    return True
