"""The test that lowers impurity most: the search of every tree but C4.5."""

from typing import NamedTuple

import numpy as np

from algorithms.classifiers.trees.growing.cuts import (
    allowed_cuts,
    best_class_cut,
    mark_lane,
    midpoint,
    open_lane,
)
from algorithms.classifiers.trees.growing.dealing import DEPTH, SIZE, START
from algorithms.classifiers.trees.growing.growth import (
    CHOICE,
    CUT,
    DRY_RUN,
    GAIN,
    KNOWN,
    MEMBER_COUNT,
    SEARCHES,
    STACK_HEIGHT,
    UNKNOWN,
    Bench,
    Growth,
    next_node,
    note_weights,
    split_node,
)
from algorithms.classifiers.trees.growing.impurity import (
    ABSOLUTE_ERROR,
    ENTROPY,
    GINI,
    M5_SPREAD,
    SLACK,
    impurity,
    majority,
    weight_in,
)
from algorithms.classifiers.trees.growing.label_sets import (
    best_label_set,
    best_median_set,
    sum_sides,
)
from algorithms.classifiers.trees.growing.labels import count_labels, one_against_rest
from algorithms.classifiers.trees.growing.lane_sorting import sort_lane
from algorithms.classifiers.trees.growing.number_cuts import best_mean_cut, best_median_cut
from algorithms.classifiers.trees.growing.sorted_table import BRIEF, Columns
from algorithms.classifiers.trees.growing.stopping import (
    GO_ON,
    NO_GAIN,
    PURE,
    SMALL_GAIN,
    TOO_FEW,
    Limits,
    limit_reached,
)
from algorithms.classifiers.trees.structure.routing import add_row
from algorithms.classifiers.trees.structure.shape import (
    BELOW,
    EACH_LABEL,
    LABEL_SET,
    ONE_LABEL,
    SQUARES,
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
    drawn: int = 0  # attributes to try at each node; 0 tries them all
    number_test: int = BELOW
    label_test: int = EACH_LABEL
    least_side: float = 0.0  # weight on each side of a candidate
    least_branch: float = 0.0  # weight in two branches of the winner
    least_variance: float = 0.0  # of a node that is split
    least_gain: float = SLACK  # a gain must exceed this to count at all
    tolerance: float = 0.0  # by which a later attribute must be better
    missing_apart: bool = False  # whether missing values have a branch of their own


@kernel(lean=True)
def divisor_of(weight: float, measure: int) -> float:
    """Turns a total impurity into the measure's usual unit."""
    if measure == ENTROPY:
        return weight * LN2
    return weight if measure == GINI or measure == M5_SPREAD else 1.0  # noqa: SIM109


@kernel(lean=True, plain_below=BRIEF)
def table_gain(
    table: Floats, branches: int, bench: Bench, settings: GainSettings, columns: Columns
) -> float:
    """Add the rows of unknown value to the branches, and measure the fall in impurity."""
    totals, measure, logs, shares = bench.totals, settings.measure, columns.logs, bench.shares[0]
    known, whole = 0.0, bench.marks
    for branch in range(branches):
        shares[branch] = weight_in(table, branch, measure)
        known += shares[branch]
    for branch in range(branches):
        shares[branch] /= known
    for column in range(table.shape[1]):
        whole[0, column] = totals[KNOWN, column]
    for row in bench.strays[1 : 1 + bench.strays[0] * (not settings.missing_apart)]:
        weight = bench.weight_of_row[row]
        add_row(whole, 0, row, weight, columns.classes, columns.targets)
        for branch in range(branches):
            add_row(table, branch, row, shares[branch] * weight, columns.classes, columns.targets)
    for column in range(table.shape[1] if measure <= GINI else 0):
        whole[0, column] = 0.0
        for branch in range(branches):
            whole[0, column] += table[branch, column]
    weight, after = weight_in(whole, 0, measure), impurity(table, 0, branches, measure, logs)
    if settings.missing_apart:
        # Every attribute starts from the same rows, so what is left ranks them as well.
        after += impurity(totals, UNKNOWN, UNKNOWN + 1, measure, logs)
        return -after / divisor_of(weight + weight_in(totals, UNKNOWN, measure), measure)
    divisor = divisor_of(weight, measure)
    return impurity(whole, 0, 1, measure, logs) / divisor - after / divisor


@kernel(lean=True)
def _try_labels(
    columns: Columns,
    growth: Growth,
    node: int,
    attribute: int,
    bench: Bench,
    settings: GainSettings,
) -> None:
    found, labels, logs = bench.findings[attribute], int(columns.labels[attribute]), columns.logs
    measure, least = settings.measure, settings.least_side
    count_labels(columns, growth.pile, node, attribute, bench)
    if weight_in(bench.totals, KNOWN, measure) <= 0:
        return
    if settings.label_test == EACH_LABEL:
        found[GAIN] = table_gain(bench.table, labels, bench, settings, columns)
    elif settings.label_test == ONE_LABEL:
        for label in range(labels):
            one_against_rest(bench, label)
            gain = table_gain(bench.pair, 2, bench, settings, columns)
            if not label or gain - found[GAIN] > settings.tolerance:
                found[GAIN], found[CUT] = gain, label
    elif measure == ABSOLUTE_ERROR:
        found[GAIN] = best_median_set(columns, growth.pile, node, attribute, bench, measure, least)
    elif best_label_set(bench, labels, measure, least, logs):
        sum_sides(bench, labels)
        found[GAIN] = table_gain(bench.pair, 2, bench, settings, columns)


@kernel(lean=True, inline=True)
def _try_attribute(
    columns: Columns,
    growth: Growth,
    node: int,
    attribute: int,
    bench: Bench,
    settings: GainSettings,
) -> None:
    """Fill in the findings of one attribute. The node's weights must have been noted."""
    found, logs, measure = bench.findings[attribute], columns.logs, settings.measure
    found[GAIN] = np.nan
    if columns.lanes[attribute] < 0:
        _try_labels(columns, growth, node, attribute, bench, settings)
        return
    start, size = growth.pile.spans[node, START], growth.pile.spans[node, SIZE]
    if len(growth.lanes):
        entries = growth.lanes[columns.lanes[attribute]][start : start + size]
    else:
        rows, by_row = growth.pile.rows[start : start + size], columns.entry_of_row
        holder = sort_lane(by_row[columns.lanes[attribute]], rows, bench.spare, bench.digits)
        entries = bench.spare[holder][:size]
    lane = open_lane(columns, entries, attribute, bench)
    least = float(max(1, size // 5) + 1) if measure == M5_SPREAD else settings.least_side
    low, high = allowed_cuts(lane, bench.weight_of_row, least)
    if low > high:
        return
    if measure <= GINI:
        mark_lane(lane, bench)
        divisor = divisor_of(weight_in(bench.totals, KNOWN, measure), measure)
        place, gain = best_class_cut(
            lane, bench, logs, low, high, measure, divisor, settings.tolerance, -1.0
        )
    elif measure == ABSOLUTE_ERROR:
        place, gain = best_median_cut(lane, bench, columns.targets, low, high)
    else:
        place, gain = best_mean_cut(lane, bench, columns.targets, low, high, measure)
    if not place:
        return
    found[CUT] = midpoint(lane, place, settings.number_test == BELOW)
    if measure >= ABSOLUTE_ERROR:
        found[GAIN] = gain / divisor_of(float(size), measure)
    else:
        found[GAIN] = table_gain(bench.table, 2, bench, settings, columns)


@kernel(lean=True)
def _reason_to_stop(growth: Growth, node: int, settings: GainSettings, logs: Floats) -> int:
    sums, measure = growth.nodes.sums, settings.measure
    weight = weight_in(sums, node, measure)
    if measure <= GINI:
        if weight - sums[node, majority(sums, node)] < SLACK:
            return PURE
    else:
        error = impurity(sums, node, node + 1, measure, logs)
        if error <= _CANCELLED * sums[node, SQUARES] or error / weight < settings.least_variance:
            return PURE
    return limit_reached(settings.limits, weight, growth.pile.spans[node, DEPTH])


@kernel(lean=True)
def _choose(
    columns: Columns, growth: Growth, node: int, bench: Bench, settings: GainSettings
) -> int:
    """The attribute to test at a node, or the reason why it stays a leaf."""
    reason = _reason_to_stop(growth, node, settings, columns.logs)
    if reason != GO_ON and not settings.missing_apart:
        return reason
    note_weights(growth.pile, node, bench.weight_of_row)
    window, count, measure = bench.window, len(bench.window), settings.measure
    weight = weight_in(growth.nodes.sums, node, measure)
    total = 1.0 if measure <= GINI or measure == M5_SPREAD else weight
    tolerance = settings.tolerance
    if GINI < measure < M5_SPREAD:
        tolerance *= abs(impurity(growth.nodes.sums, node, node + 1, measure, columns.logs))
    best, best_gain, wide_enough = NO_GAIN, settings.least_gain, False
    for step in range(count):
        if settings.drawn:
            if step >= settings.drawn and best >= 0:
                break
            other = step + next_below(settings.random, count - step)
            window[step], window[other] = window[other], window[step]
        attribute = int(window[step])
        _try_attribute(columns, growth, node, attribute, bench, settings)
        if bench.findings[attribute, GAIN] - best_gain > (tolerance if best >= 0 else 0.0):
            best, best_gain, wide = attribute, bench.findings[attribute, GAIN], 0
            for branch in range(2 if columns.lanes[attribute] >= 0 else columns.labels[attribute]):
                bench.shares[1, branch] = bench.shares[0, branch]
                wide += int(weight_in(bench.table, branch, measure) >= settings.least_branch)
            wide_enough = wide >= 2 or not settings.least_branch
    if best < 0:
        return NO_GAIN
    if not wide_enough:
        return TOO_FEW
    return SMALL_GAIN if 0 < settings.limits.gain > best_gain / total else best


@kernel(lean=True)
def grow_by_gain(columns: Columns, growth: Growth, bench: Bench, settings: GainSettings) -> bool:
    counters, members = growth.counters, growth.nodes.members
    while counters[STACK_HEIGHT] and counters[SEARCHES]:
        used = counters[MEMBER_COUNT]
        stores = settings.label_test == LABEL_SET and not counters[DRY_RUN]
        if stores and used + len(bench.members) > len(members):
            return False
        node = next_node(growth)
        attribute = counters[CHOICE] = _choose(columns, growth, node, bench, settings)
        if attribute < 0 or counters[DRY_RUN]:
            continue
        test, cut = settings.number_test, bench.findings[attribute, CUT]
        branches, labels = 2 + int(settings.missing_apart), int(columns.labels[attribute])
        if columns.lanes[attribute] < 0:
            test = settings.label_test
        if test == EACH_LABEL:
            branches = labels
        elif test == LABEL_SET:
            _try_labels(columns, growth, node, attribute, bench, settings)
            for label in range(labels):
                members[used + label] = bench.members[label]
            cut, counters[MEMBER_COUNT] = float(used), used + labels
        searched = settings.label_test == EACH_LABEL and settings.measure < ABSOLUTE_ERROR
        shares = bench.shares[1][: branches * searched]
        if not split_node(columns, growth, node, test, attribute, cut, branches, shares):
            return False
        if settings.missing_apart:
            break
    return True
