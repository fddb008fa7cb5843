"""C4.5's choice of a test: the best gain ratio among attributes of at least average gain."""

import math
from typing import NamedTuple

import numpy as np

from algorithms.classifiers.trees.engine.growth import (
    CANDIDATES,
    CHOICE,
    CUT,
    DRY_RUN,
    GAIN,
    GO_ON,
    KNOWN,
    NO_GAIN,
    PLAIN_GAIN,
    PURE,
    SMALL_GAIN,
    SPLIT_INFO,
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
    ENTROPY,
    WEKA_EPSILON,
    impurity,
    training_errors,
    weight_in,
    x_log_x,
)
from algorithms.classifiers.trees.engine.nominal_splits import (
    count_all_labels,
    load_label_counts,
    one_against_rest,
)
from algorithms.classifiers.trees.engine.numeric_splits import (
    allowed_cuts,
    best_class_cut,
    count_cuts,
    fill_prefix_sums,
    midpoint,
    sorted_column,
)
from algorithms.classifiers.trees.engine.sorted_table import Columns, LabelOffsets
from algorithms.classifiers.trees.engine.tree_arrays import AT_MOST, EACH_LABEL, ONE_LABEL
from algorithms.core.arrays import Flags, Floats, Matrix
from algorithms.core.kernels import kernel
from algorithms.stats.entropy import LN2

VALUE_GAP = 1e-5  # closer values are never cut apart
AVERAGE_GAIN_TOLERANCE = 1e-3
_SIDE_SHARE, _SIDE_CAP = 0.1, 25.0  # each side of a cut needs this share of a class's mean weight


class RatioSettings(NamedTuple):
    min_weight: float  # in two branches at least
    binary: bool  # whether a nominal test is one label against the rest
    corrected: bool  # the MDL correction: a numeric gain loses log₂(cuts tried) / weight
    any_cut: bool  # whether `min_weight` alone limits the sides of a numeric cut
    averaged: Flags  # the attributes whose gains enter the average
    limits: Limits
    offsets: LabelOffsets


@kernel
def split_information(
    branch_sums: Matrix[Floats], branches: int, unknown: float, logs: Floats
) -> float:
    """The entropy of the branch weights, with the rows of unknown value as one branch more."""
    weight, total = unknown, -x_log_x(unknown, logs)
    for branch in range(branches):
        part = weight_in(branch_sums, branch, ENTROPY)
        weight += part
        total -= x_log_x(part, logs)
    bits = (total + x_log_x(weight, logs)) / LN2
    return bits / weight if bits >= WEKA_EPSILON else 0.0


@kernel(inline=True)
def gain_ratio(gain: float, split_info: float) -> float:
    return gain / split_info if split_info > 0 else 0.0


@kernel
def _gain(
    branch_sums: Matrix[Floats], branches: int, totals: Matrix[Floats], weight: float, logs: Floats
) -> float:
    before = impurity(totals, KNOWN, KNOWN + 1, ENTROPY, logs)
    gain = (before - impurity(branch_sums, 0, branches, ENTROPY, logs)) / (weight * LN2)
    return gain if gain * weight_in(totals, KNOWN, ENTROPY) >= WEKA_EPSILON else 0.0


@kernel
def _enough_branches(branch_sums: Matrix[Floats], branches: int, min_weight: float) -> bool:
    count = 0
    for branch in range(branches):
        count += int(min_weight - weight_in(branch_sums, branch, ENTROPY) < WEKA_EPSILON)
    return count >= 2


@kernel(inline=True)
def _try_nominal(
    buffers: SplitBuffers,
    attribute: int,
    labels: int,
    weight: float,
    settings: RatioSettings,
    logs: Floats,
) -> None:
    load_label_counts(buffers, settings.offsets.starts[attribute], labels)
    score, binary = buffers.scores[attribute], settings.binary
    totals, unknown = buffers.totals, weight_in(buffers.totals, UNKNOWN, ENTROPY)
    branch_sums, branches = (buffers.side_sums, 2) if binary else (buffers.branch_sums, labels)
    best = 0.0
    for label in range(labels if binary else 1):
        if binary:
            one_against_rest(buffers, label)
        if _enough_branches(branch_sums, branches, settings.min_weight):
            gain = _gain(branch_sums, branches, totals, weight, logs)
            split_info = split_information(branch_sums, branches, unknown, logs)
            if math.isnan(score[GAIN]) or gain_ratio(gain, split_info) - best > WEKA_EPSILON:
                best = gain_ratio(gain, split_info)
                score[GAIN], score[PLAIN_GAIN] = gain, gain
                score[CUT], score[SPLIT_INFO] = label, split_info


@kernel(inline=True)
def _min_side(known: float, classes: int, settings: RatioSettings) -> float:
    """The weight that each side of a numeric cut needs."""
    share = _SIDE_SHARE * known / classes
    if settings.any_cut or share - settings.min_weight < WEKA_EPSILON:
        return settings.min_weight
    return min(share, _SIDE_CAP)


@kernel(inline=True)
def _try_attribute(
    columns: Columns,
    growth: GrowingTree,
    node: int,
    attribute: int,
    buffers: SplitBuffers,
    settings: RatioSettings,
    max_gain: float,
) -> None:
    """Fill in the scores of one attribute. `max_gain` is the node's entropy."""
    score, logs = buffers.scores[attribute], columns.logs
    weight = weight_in(growth.nodes.sums, node, ENTROPY)
    score[GAIN], score[PLAIN_GAIN] = np.nan, np.nan
    if columns.numeric_index[attribute] < 0:
        labels = int(columns.label_counts[attribute])
        _try_nominal(buffers, attribute, labels, weight, settings, logs)
        return
    column = sorted_column(columns, growth, node, attribute, buffers)
    unknown = weight_in(buffers.totals, UNKNOWN, ENTROPY)
    min_weight = _min_side(weight - unknown, buffers.totals.shape[1], settings)
    if 2 * min_weight - len(column.entries) > WEKA_EPSILON:
        return
    low, high = allowed_cuts(column, buffers.weight_of_row, min_weight)
    candidates = count_cuts(column, low, high)
    if not candidates:
        return
    penalty = math.log(candidates) / LN2 / weight if settings.corrected else 0.0
    if penalty > max_gain and not len(buffers.cut_gains):
        return
    fill_prefix_sums(column, buffers)
    index, gain = best_class_cut(
        column, buffers, logs, low, high, ENTROPY, weight * LN2, WEKA_EPSILON, penalty
    )
    if index:
        score[CUT], score[CANDIDATES] = midpoint(column, index, False), candidates
        score[PLAIN_GAIN] = gain
        score[SPLIT_INFO] = split_information(buffers.branch_sums, 2, unknown, logs)
        if gain - penalty >= WEKA_EPSILON:
            score[GAIN] = gain - penalty


@kernel
def average_gain(scores: Matrix[Floats], averaged: Flags) -> float:
    total, count = 0.0, 0
    for attribute in range(len(scores)):
        if averaged[attribute] and not math.isnan(scores[attribute, GAIN]):
            total += scores[attribute, GAIN]
            count += 1
    return total / count if count else np.nan


@kernel
def _choose(
    columns: Columns, growth: GrowingTree, node: int, buffers: SplitBuffers, settings: RatioSettings
) -> int:
    """The attribute to test at a node, or the reason why it stays a leaf."""
    sums, scores = growth.nodes.sums, buffers.scores
    weight = weight_in(sums, node, ENTROPY)
    if training_errors(sums, node) < WEKA_EPSILON:
        return PURE
    if 2 * settings.min_weight - weight > WEKA_EPSILON:
        return TOO_FEW
    reason = limit_reached(settings.limits, growth, node, weight)
    if reason != GO_ON:
        return reason
    index_weights(growth.row_buffer, node, buffers.weight_of_row)
    count_all_labels(columns, growth.row_buffer, node, settings.offsets, buffers.contingency)
    entropy = impurity(sums, node, node + 1, ENTROPY, columns.logs) / (weight * LN2)
    for attribute in buffers.attribute_order:
        _try_attribute(columns, growth, node, int(attribute), buffers, settings, entropy)
    needed = average_gain(scores, settings.averaged) - AVERAGE_GAIN_TOLERANCE
    best, best_ratio = NO_GAIN, 0.0
    for attribute in range(len(scores)):
        if scores[attribute, GAIN] >= needed:
            ratio = gain_ratio(scores[attribute, GAIN], scores[attribute, SPLIT_INFO])
            if ratio - best_ratio > WEKA_EPSILON:
                best, best_ratio = attribute, ratio
    return SMALL_GAIN if best >= 0 and scores[best, GAIN] < settings.limits.gain else best


@kernel
def grow_by_ratio(
    columns: Columns, growth: GrowingTree, buffers: SplitBuffers, settings: RatioSettings
) -> bool:
    """Search and split the stacked nodes. False means that the tree's arrays are too short."""
    counters, no_shares = growth.counters, buffers.shares[0][:0]
    while has_next_node(growth):
        node = next_node(growth)
        attribute = counters[CHOICE] = _choose(columns, growth, node, buffers, settings)
        if attribute < 0 or counters[DRY_RUN]:
            continue
        test, branches, cut = AT_MOST, 2, buffers.scores[attribute, CUT]
        if columns.numeric_index[attribute] < 0:
            test = ONE_LABEL if settings.binary else EACH_LABEL
            branches = 2 if settings.binary else int(columns.label_counts[attribute])
        if not split_node(columns, growth, node, test, attribute, cut, branches, no_shares):
            return False
    return True
