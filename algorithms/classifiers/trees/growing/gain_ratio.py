"""C4.5's choice of a test: the best gain ratio among attributes of at least average gain."""

import math
from typing import NamedTuple

import numpy as np

from algorithms.classifiers.trees.growing.cuts import (
    allowed_cuts,
    best_class_cut,
    count_cuts,
    mark_lane,
    midpoint,
    open_lane,
)
from algorithms.classifiers.trees.growing.dealing import DEPTH, SIZE, START
from algorithms.classifiers.trees.growing.growth import (
    CANDIDATES,
    CHOICE,
    CUT,
    DRY_RUN,
    GAIN,
    KNOWN,
    PLAIN_GAIN,
    SEARCHES,
    SPLIT_INFO,
    STACK_HEIGHT,
    UNKNOWN,
    Bench,
    Growth,
    next_node,
    note_weights,
    split_node,
)
from algorithms.classifiers.trees.growing.impurity import (
    ENTROPY,
    SLACK,
    impurity,
    majority,
    weight_in,
    x_log_x,
)
from algorithms.classifiers.trees.growing.labels import one_against_rest, take_tally, tally_labels
from algorithms.classifiers.trees.growing.sorted_table import Columns, Slots
from algorithms.classifiers.trees.growing.stopping import (
    GO_ON,
    NO_GAIN,
    PURE,
    SMALL_GAIN,
    TOO_FEW,
    Limits,
    limit_reached,
)
from algorithms.classifiers.trees.structure.shape import AT_MOST, EACH_LABEL, ONE_LABEL
from algorithms.core.arrays import Flags, Floats
from algorithms.core.kernels import kernel
from algorithms.stats.entropy import LN2

VALUE_GAP = 1e-5  # closer values are never cut apart
AVERAGE_SLACK = 1e-3
_SIDE_SHARE, _SIDE_CAP = 0.1, 25.0


class RatioSettings(NamedTuple):
    least: float  # weight, in two branches at least
    binary: bool
    corrected: bool  # whether a numeric gain pays for the number of cuts tried
    any_cut: bool  # whether `least` alone limits the sides of a numeric cut
    averaged: Flags  # the attributes whose gains enter the average
    limits: Limits
    slots: Slots


@kernel(lean=True)
def split_information(table: Floats, branches: int, unknown: float, logs: Floats) -> float:
    """The entropy of the branch weights, with the rows of unknown value as one branch more."""
    weight, total = unknown, -x_log_x(unknown, logs)
    for branch in range(branches):
        part = weight_in(table, branch, ENTROPY)
        weight += part
        total -= x_log_x(part, logs)
    bits = (total + x_log_x(weight, logs)) / LN2
    return bits / weight if bits >= SLACK else 0.0


@kernel(lean=True, inline=True)
def gain_ratio(gain: float, split_info: float) -> float:
    return gain / split_info if split_info > 0 else 0.0


@kernel(lean=True)
def _gain(table: Floats, branches: int, totals: Floats, weight: float, logs: Floats) -> float:
    before = impurity(totals, KNOWN, KNOWN + 1, ENTROPY, logs)
    gain = (before - impurity(table, 0, branches, ENTROPY, logs)) / (weight * LN2)
    return gain if gain * weight_in(totals, KNOWN, ENTROPY) >= SLACK else 0.0


@kernel(lean=True)
def _enough_branches(table: Floats, branches: int, least: float) -> bool:
    count = 0
    for branch in range(branches):
        count += int(least - weight_in(table, branch, ENTROPY) < SLACK)
    return count >= 2


@kernel(lean=True, inline=True)
def _try_labels(
    bench: Bench,
    labels: int,
    weight: float,
    least: float,
    binary: bool,
    logs: Floats,
    found: Floats,
) -> None:
    totals, unknown = bench.totals, weight_in(bench.totals, UNKNOWN, ENTROPY)
    table, branches = (bench.pair, 2) if binary else (bench.table, labels)
    best = 0.0
    for label in range(labels if binary else 1):
        if binary:
            one_against_rest(bench, label)
        if _enough_branches(table, branches, least):
            gain = _gain(table, branches, totals, weight, logs)
            split_info = split_information(table, branches, unknown, logs)
            if math.isnan(found[GAIN]) or gain_ratio(gain, split_info) - best > SLACK:
                best = gain_ratio(gain, split_info)
                found[GAIN], found[PLAIN_GAIN] = gain, gain
                found[CUT], found[SPLIT_INFO] = label, split_info


@kernel(lean=True, inline=True)
def least_side(known: float, classes: int, settings: RatioSettings) -> float:
    """The weight that each side of a numeric cut needs."""
    share = _SIDE_SHARE * known / classes
    if settings.any_cut or share - settings.least < SLACK:
        return settings.least
    return min(share, _SIDE_CAP)


@kernel(lean=True, inline=True)
def _try_attribute(
    columns: Columns,
    growth: Growth,
    node: int,
    attribute: int,
    bench: Bench,
    settings: RatioSettings,
    ceiling: float,
) -> None:
    """Fill in the findings of one attribute. The node's rows must be noted and tallied.

    No gain can be above `ceiling`.
    """
    found, logs, pile = bench.findings[attribute], columns.logs, growth.pile
    weight = weight_in(growth.nodes.sums, node, ENTROPY)
    found[GAIN], found[PLAIN_GAIN] = np.nan, np.nan
    if columns.lanes[attribute] < 0:
        labels = int(columns.labels[attribute])
        take_tally(bench, settings.slots.starts[attribute], labels)
        _try_labels(bench, labels, weight, settings.least, settings.binary, logs, found)
        return
    start, size = pile.spans[node, START], pile.spans[node, SIZE]
    entries = growth.lanes[columns.lanes[attribute]][start : start + size]
    lane = open_lane(columns, entries, attribute, bench)
    unknown = weight_in(bench.totals, UNKNOWN, ENTROPY)
    least = least_side(weight - unknown, bench.totals.shape[1], settings)
    if 2 * least - len(lane.entries) > SLACK:
        return
    low, high = allowed_cuts(lane, bench.weight_of_row, least)
    candidates = count_cuts(lane, low, high)
    if not candidates:
        return
    price = math.log(candidates) / LN2 / weight if settings.corrected else 0.0
    if price > ceiling and not len(bench.record):
        return
    mark_lane(lane, bench)
    place, gain = best_class_cut(lane, bench, logs, low, high, ENTROPY, weight * LN2, SLACK, price)
    if place:
        found[CUT], found[CANDIDATES] = midpoint(lane, place, False), candidates
        found[PLAIN_GAIN] = gain
        found[SPLIT_INFO] = split_information(bench.table, 2, unknown, logs)
        if gain - price >= SLACK:
            found[GAIN] = gain - price


@kernel(lean=True)
def average_gain(findings: Floats, averaged: Flags) -> float:
    total, count = 0.0, 0
    for attribute in range(len(findings)):
        if averaged[attribute] and not math.isnan(findings[attribute, GAIN]):
            total += findings[attribute, GAIN]
            count += 1
    return total / count if count else np.nan


@kernel(lean=True)
def _choose(
    columns: Columns, growth: Growth, node: int, bench: Bench, settings: RatioSettings
) -> int:
    """The attribute to test at a node, or the reason why it stays a leaf."""
    sums, findings = growth.nodes.sums, bench.findings
    weight = weight_in(sums, node, ENTROPY)
    if weight - sums[node, majority(sums, node)] < SLACK:
        return PURE
    if 2 * settings.least - weight > SLACK:
        return TOO_FEW
    reason = limit_reached(settings.limits, weight, growth.pile.spans[node, DEPTH])
    if reason != GO_ON:
        return reason
    note_weights(growth.pile, node, bench.weight_of_row)
    tally_labels(columns, growth.pile, node, settings.slots, bench.tallies)
    entropy = impurity(sums, node, node + 1, ENTROPY, columns.logs) / (weight * LN2)
    for attribute in bench.window:
        _try_attribute(columns, growth, node, int(attribute), bench, settings, entropy)
    needed = average_gain(findings, settings.averaged) - AVERAGE_SLACK
    best, best_ratio = NO_GAIN, 0.0
    for attribute in range(len(findings)):
        if findings[attribute, GAIN] >= needed:
            ratio = gain_ratio(findings[attribute, GAIN], findings[attribute, SPLIT_INFO])
            if ratio - best_ratio > SLACK:
                best, best_ratio = attribute, ratio
    return SMALL_GAIN if best >= 0 and findings[best, GAIN] < settings.limits.gain else best


@kernel(lean=True)
def grow_by_ratio(columns: Columns, growth: Growth, bench: Bench, settings: RatioSettings) -> bool:
    counters = growth.counters
    while counters[STACK_HEIGHT] and counters[SEARCHES]:
        node = next_node(growth)
        attribute = counters[CHOICE] = _choose(columns, growth, node, bench, settings)
        if attribute < 0 or counters[DRY_RUN]:
            continue
        test, branches, cut = AT_MOST, 2, bench.findings[attribute, CUT]
        if columns.lanes[attribute] < 0:
            test = ONE_LABEL if settings.binary else EACH_LABEL
            branches = 2 if settings.binary else int(columns.labels[attribute])
        if not split_node(columns, growth, node, test, attribute, cut, branches, bench.keys[:0]):
            return False
    return True
