"""The test that lowers impurity most: the search of every tree but C4.5."""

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
    SEARCHES_LEFT,
    SMALL_GAIN,
    STACK_HEIGHT,
    TOO_FEW,
    UNKNOWN,
    GrowingTree,
    Limits,
    SplitBuffers,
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
    impurity,
    majority,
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
    best_mean_cut,
    best_median_cut,
    fill_prefix_sums,
    midpoint,
    sorted_column,
)
from algorithms.classifiers.trees.engine.partition import DEPTH, SIZE, START
from algorithms.classifiers.trees.engine.sorted_table import NEVER_COMPILE, Columns
from algorithms.classifiers.trees.engine.tree_arrays import (
    BELOW,
    EACH_LABEL,
    LABEL_SET,
    ONE_LABEL,
    SQUARES,
    add_row,
)
from algorithms.core.arrays import Floats
from algorithms.core.java_random import State, next_below
from algorithms.core.kernels import kernel
from algorithms.stats.entropy import LN2

_CANCELLED = 1e-14  # of a sum of squares: a squared error this small is only rounding


class GainSettings(NamedTuple):
    """Gains are per row for a nominal class and for M5, and totals otherwise."""

    measure: int
    limits: Limits
    random: State  # for drawing attributes
    subset_size: int = 0  # attributes to try at each node; 0 tries them all
    numeric_test: int = BELOW
    nominal_test: int = EACH_LABEL
    min_side: float = 0.0  # weight on each side of a candidate
    min_branch: float = 0.0  # weight in two branches of the winner
    min_variance: float = 0.0  # of a node that is split
    min_gain: float = WEKA_EPSILON  # a gain must exceed this to count at all
    tolerance: float = 0.0  # by which a later attribute must be better
    missing_apart: bool = False  # whether missing values have a branch of their own


@kernel(lean=True)
def divisor_of(weight: float, measure: int) -> float:
    """Turns a total impurity into the measure's usual unit."""
    if measure == ENTROPY:
        return weight * LN2
    return weight if measure == GINI or measure == M5_SPREAD else 1.0  # noqa: SIM109


@kernel(lean=True, plain_below=NEVER_COMPILE)
def split_gain(
    branch_sums: Floats,
    branches: int,
    buffers: SplitBuffers,
    settings: GainSettings,
    columns: Columns,
) -> float:
    """Add the rows of unknown value to the branches, and measure the fall in impurity."""
    totals, measure, logs, shares = (
        buffers.totals,
        settings.measure,
        columns.logs,
        buffers.shares[0],
    )
    known, whole = 0.0, buffers.prefix_sums
    for branch in range(branches):
        shares[branch] = weight_in(branch_sums, branch, measure)
        known += shares[branch]
    for branch in range(branches):
        shares[branch] /= known
    for sum_index in range(branch_sums.shape[1]):
        whole[0, sum_index] = totals[KNOWN, sum_index]
    for row in buffers.missing_rows[1 : 1 + buffers.missing_rows[0] * (not settings.missing_apart)]:
        weight = buffers.weight_of_row[row]
        add_row(whole, 0, row, weight, columns.classes, columns.targets)
        for branch in range(branches):
            add_row(
                branch_sums, branch, row, shares[branch] * weight, columns.classes, columns.targets
            )
    for sum_index in range(branch_sums.shape[1] if measure <= GINI else 0):
        whole[0, sum_index] = 0.0
        for branch in range(branches):
            whole[0, sum_index] += branch_sums[branch, sum_index]
    weight, after = weight_in(whole, 0, measure), impurity(branch_sums, 0, branches, measure, logs)
    if settings.missing_apart:
        # Every attribute starts from the same rows, so what is left ranks them as well.
        after += impurity(totals, UNKNOWN, UNKNOWN + 1, measure, logs)
        return -after / divisor_of(weight + weight_in(totals, UNKNOWN, measure), measure)
    divisor = divisor_of(weight, measure)
    return impurity(whole, 0, 1, measure, logs) / divisor - after / divisor


@kernel(lean=True)
def _try_nominal(
    columns: Columns,
    growth: GrowingTree,
    node: int,
    attribute: int,
    buffers: SplitBuffers,
    settings: GainSettings,
) -> None:
    score, labels, logs = (
        buffers.scores[attribute],
        int(columns.label_counts[attribute]),
        columns.logs,
    )
    measure, min_weight = settings.measure, settings.min_side
    count_labels(columns, growth.row_buffer, node, attribute, buffers)
    if weight_in(buffers.totals, KNOWN, measure) <= 0:
        return
    if settings.nominal_test == EACH_LABEL:
        score[GAIN] = split_gain(buffers.branch_sums, labels, buffers, settings, columns)
    elif settings.nominal_test == ONE_LABEL:
        for label in range(labels):
            one_against_rest(buffers, label)
            gain = split_gain(buffers.side_sums, 2, buffers, settings, columns)
            if not label or gain - score[GAIN] > settings.tolerance:
                score[GAIN], score[CUT] = gain, label
    elif measure == ABSOLUTE_ERROR:
        score[GAIN] = best_median_subset(
            columns, growth.row_buffer, node, attribute, buffers, measure, min_weight
        )
    elif best_subset(buffers, labels, measure, min_weight, logs):
        sum_sides(buffers, labels)
        score[GAIN] = split_gain(buffers.side_sums, 2, buffers, settings, columns)


@kernel(lean=True, inline=True)
def _try_attribute(
    columns: Columns,
    growth: GrowingTree,
    node: int,
    attribute: int,
    buffers: SplitBuffers,
    settings: GainSettings,
) -> None:
    """Fill in the findings of one attribute. The node's weights must have been noted."""
    score, logs, measure = buffers.scores[attribute], columns.logs, settings.measure
    score[GAIN] = np.nan
    if columns.numeric_index[attribute] < 0:
        _try_nominal(columns, growth, node, attribute, buffers, settings)
        return
    start, size = growth.row_buffer.spans[node, START], growth.row_buffer.spans[node, SIZE]
    entries = growth.entries[columns.numeric_index[attribute]][start : start + size]
    column = sorted_column(columns, entries, attribute, buffers)
    min_weight = float(max(1, size // 5) + 1) if measure == M5_SPREAD else settings.min_side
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
    else:
        index, gain = best_mean_cut(column, buffers, columns.targets, low, high, measure)
    if not index:
        return
    score[CUT] = midpoint(column, index, settings.numeric_test == BELOW)
    if measure >= ABSOLUTE_ERROR:
        score[GAIN] = gain / divisor_of(float(size), measure)
    else:
        score[GAIN] = split_gain(buffers.branch_sums, 2, buffers, settings, columns)


@kernel(lean=True)
def _reason_to_stop(growth: GrowingTree, node: int, settings: GainSettings, logs: Floats) -> int:
    sums, measure = growth.nodes.sums, settings.measure
    weight = weight_in(sums, node, measure)
    if measure <= GINI:
        if weight - sums[node, majority(sums, node)] < WEKA_EPSILON:
            return PURE
    else:
        error = impurity(sums, node, node + 1, measure, logs)
        if error <= _CANCELLED * sums[node, SQUARES] or error / weight < settings.min_variance:
            return PURE
    return limit_reached(settings.limits, weight, growth.row_buffer.spans[node, DEPTH])


@kernel(lean=True)
def _choose(
    columns: Columns, growth: GrowingTree, node: int, buffers: SplitBuffers, settings: GainSettings
) -> int:
    """The attribute to test at a node, or the reason why it stays a leaf."""
    reason = _reason_to_stop(growth, node, settings, columns.logs)
    if reason != GO_ON and not settings.missing_apart:
        return reason
    index_weights(growth.row_buffer, node, buffers.weight_of_row)
    attribute_order, count, measure = (
        buffers.attribute_order,
        len(buffers.attribute_order),
        settings.measure,
    )
    weight = weight_in(growth.nodes.sums, node, measure)
    total = 1.0 if measure <= GINI or measure == M5_SPREAD else weight
    tolerance = settings.tolerance
    if GINI < measure < M5_SPREAD:
        tolerance *= abs(impurity(growth.nodes.sums, node, node + 1, measure, columns.logs))
    best, best_gain, wide_enough = NO_GAIN, settings.min_gain, False
    for step in range(count):
        if settings.subset_size:
            if step >= settings.subset_size and best >= 0:
                break
            other = step + next_below(settings.random, count - step)
            attribute_order[step], attribute_order[other] = (
                attribute_order[other],
                attribute_order[step],
            )
        attribute = int(attribute_order[step])
        _try_attribute(columns, growth, node, attribute, buffers, settings)
        if buffers.scores[attribute, GAIN] - best_gain > (tolerance if best >= 0 else 0.0):
            best, best_gain, wide = attribute, buffers.scores[attribute, GAIN], 0
            for branch in range(
                2 if columns.numeric_index[attribute] >= 0 else columns.label_counts[attribute]
            ):
                buffers.shares[1, branch] = buffers.shares[0, branch]
                wide += int(weight_in(buffers.branch_sums, branch, measure) >= settings.min_branch)
            wide_enough = wide >= 2 or not settings.min_branch
    if best < 0:
        return NO_GAIN
    if not wide_enough:
        return TOO_FEW
    return SMALL_GAIN if 0 < settings.limits.gain > best_gain / total else best


@kernel(lean=True)
def grow_by_gain(
    columns: Columns, growth: GrowingTree, buffers: SplitBuffers, settings: GainSettings
) -> bool:
    counters, members = growth.counters, growth.nodes.members
    while counters[STACK_HEIGHT] and counters[SEARCHES_LEFT]:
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
            _try_nominal(columns, growth, node, attribute, buffers, settings)
            for label in range(labels):
                members[used + label] = buffers.members[label]
            cut, counters[MEMBER_COUNT] = float(used), used + labels
        searched = settings.nominal_test == EACH_LABEL and settings.measure < ABSOLUTE_ERROR
        shares = buffers.shares[1][: branches * searched]
        if not split_node(columns, growth, node, test, attribute, cut, branches, shares):
            return False
        if settings.missing_apart:
            break
    return True
