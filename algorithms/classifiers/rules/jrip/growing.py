"""Growing one rule by FOIL's gain, and pruning it."""

import math
from typing import NamedTuple, TypeAlias

import numpy as np

from algorithms.classifiers.rules.rule_list import (
    AT_LEAST,
    AT_MOST,
    EQUAL,
    Condition,
    Conjunction,
    covered,
)
from algorithms.classifiers.trees.engine.impurity import WEKA_EPSILON
from algorithms.classifiers.trees.engine.sorted_table import (
    CLASS_MASK,
    CLASS_SHIFT,
    MISSING_RANK,
    RANK_SHIFT,
    ROW_MASK,
    Columns,
    Entries,
    LabelOffsets,
    SortedTable,
)
from algorithms.core.arrays import Flags, Floats, Indices, Matrix, frozen
from algorithms.core.kernels import kernel
from algorithms.stats.entropy import LN2

_MIN_GAIN = 1e-9  # what rounding can leave of no gain
_TESTS_AT_ONCE = 32
# A test's gain, the positive weight that passes it, and its column, kind and value.
_Best: TypeAlias = tuple[float, float, int, int, float]


class _Search(NamedTuple):
    columns: Columns
    offsets: LabelOffsets
    weights: Floats
    every_entry: Matrix[Entries]
    entries: Matrix[Entries]  # the sorted columns of the rows that the rule covers
    is_covered: Flags  # by row of the table; all False between steps
    tallies: Floats  # at each label's offset, its negative and then its positive weight
    tests: Matrix[Floats]  # those added, by column, kind and value


class RuleGrower:
    """Grows and prunes rules on one table. Each thread needs its own."""

    def __init__(self, table: SortedTable) -> None:
        self._search = _Search(
            table.columns,
            table.offsets,
            frozen(table.data.weights),
            table.entries,
            np.empty((len(table.entries), len(table.data) + 1), dtype=np.int64),
            np.zeros(len(table.data), dtype=np.bool_),
            np.empty(table.offsets.starts[-1]),
            np.empty((_TESTS_AT_ONCE, 3)),
        )

    def grow(
        self, rows: Indices, label: int, min_weight: float, rule: Conjunction = ()
    ) -> Conjunction:
        """Add the test that gains most, until no negative row is covered or none gains."""
        search, count = self._search, _TESTS_AT_ONCE
        while count == _TESTS_AT_ONCE:
            count = _grow(
                search, np.sort(covered(rule, search.columns.cells, rows)), label, min_weight
            )
            added = search.tests[:count].tolist()
            rule += tuple(Condition(int(column), int(kind), value) for column, kind, value in added)
        return rule

    def prune(self, rule: Conjunction, rows: Indices, label: int, by_accuracy: bool) -> Conjunction:
        """The shortest start of the rule with the best precision, or accuracy, on the rows."""
        tests = frozen(rule).reshape(-1, 3)
        return rule[: _best_length(self._search, tests, rows.copy(), label, by_accuracy)]

    def weigh(self, rows: Indices, label: int) -> tuple[float, float]:
        """The weight of the positive rows, and of all of them."""
        return _weigh(self._search.columns.classes, self._search.weights, rows, label)


@kernel
def _weigh(classes: Indices, weights: Floats, rows: Indices, label: int) -> tuple[float, float]:
    positive = total = 0.0
    for row in rows:
        positive += weights[row] * (classes[row] == label)
        total += weights[row]
    return positive, total


@kernel
def _keep_passing(rows: Indices, values: Floats, kind: int, value: float) -> int:
    """Move the rows that pass a test to the front, and count them."""
    low = -np.inf if kind == AT_MOST else value
    high = np.inf if kind == AT_LEAST else value
    count = 0
    for row in rows:
        rows[count] = row
        count += int((low <= values[row]) & (values[row] <= high))
    return count


@kernel(inline=True)
def _foil_gain(positive: float, total: float, precision: float, to_beat: float) -> float:
    """In bits. It is 0 where ln x <= x - 1 shows, without a logarithm, that it is too low."""
    expected = precision * (total + 1)
    if positive * (positive + 1 - expected) < to_beat * LN2 * expected:
        return 0.0
    return positive * (math.log((positive + 1) / (total + 1)) / LN2 - math.log(precision) / LN2)


@kernel
def _best_cut(
    search: _Search,
    attribute: int,
    count: int,
    label: int,
    positive: float,
    total: float,
    best: _Best,
) -> _Best:
    """Try `>=` and then `<=` at each value, from the lowest."""
    entries, weights = search.entries[search.columns.numeric_index[attribute]], search.weights
    values, precision = search.columns.cells[attribute], (positive + 1) / (total + 1)
    while count and entries[count - 1] >> RANK_SHIFT == MISSING_RANK:
        count -= 1
        weight = weights[entries[count] & ROW_MASK]
        positive -= weight * (entries[count] >> CLASS_SHIFT & CLASS_MASK == label)
        total -= weight
    hits, weight, hits_before, weight_before = 0.0, 0.0, 0.0, 0.0
    for index in range(count):
        entry = entries[index]
        hits += weights[entry & ROW_MASK] * (entry >> CLASS_SHIFT & CLASS_MASK == label)
        weight += weights[entry & ROW_MASK]
        if index + 1 < count and entries[index + 1] >> RANK_SHIFT == entry >> RANK_SHIFT:
            continue
        gain = _foil_gain(positive - hits_before, total - weight_before, precision, best[0])
        if gain > best[0]:
            best = gain, positive - hits_before, attribute, AT_LEAST, values[entry & ROW_MASK]
        gain = _foil_gain(hits, weight, precision, best[0])
        if gain > best[0]:
            best = gain, hits, attribute, AT_MOST, values[entry & ROW_MASK]
        hits_before, weight_before = hits, weight
    return best


@kernel
def _narrow(search: _Search, source: Matrix[Entries], size: int, rows: Indices, label: int) -> None:
    """Fill `entries` and `tallies` for these rows, which are among the first `size` of `source`."""
    is_covered, tallies = search.is_covered, search.tallies
    for index in range(len(tallies)):
        tallies[index] = 0.0
    for row in rows:
        is_covered[row], weight = True, search.weights[row]
        of_class = tallies[int(search.columns.classes[row] == label) :]
        for offset in search.offsets.of_rows[row]:
            of_class[offset] += weight
    for column in range(len(source)):
        kept, count = search.entries[column], 0
        for entry in source[column][:size]:
            kept[count & ROW_MASK] = entry
            count += int(is_covered[entry & ROW_MASK])
    for row in rows:
        is_covered[row] = False


@kernel
def _grow(search: _Search, rows: Indices, label: int, min_weight: float) -> int:
    """Fill `tests`, and count them. On a tie the first attribute wins."""
    columns, tallies, tests = search.columns, search.tallies, search.tests
    count, before = len(rows), len(search.weights)
    for length in range(len(tests)):
        positive, total = _weigh(columns.classes, search.weights, rows[:count], label)
        precision = (positive + 1) / (total + 1)
        if 1 - precision <= WEKA_EPSILON:
            return length
        if length:
            _narrow(search, search.entries, before, rows[:count], label)
        else:
            _narrow(search, search.every_entry, before, rows[:count], label)
        best = _MIN_GAIN, 0.0, -1, EQUAL, 0.0
        for listed in columns.inputs:
            attribute, labels = int(listed), columns.label_counts[listed]
            if columns.numeric_index[attribute] >= 0:
                best = _best_cut(search, attribute, count, label, positive, total, best)
                continue
            start = search.offsets.starts[attribute]
            width = (search.offsets.starts[attribute + 1] - start) // (labels + 1)
            for value in range(labels):
                misses, hits = tallies[start + value * width], tallies[start + value * width + 1]
                gain = _foil_gain(hits, hits + misses, precision, best[0])
                if gain > best[0]:
                    best = gain, hits, attribute, EQUAL, float(value)
        _, passing, attribute, kind, cut = best
        if attribute < 0 or min_weight - passing > WEKA_EPSILON:
            return length
        tests[length, 0], tests[length, 1], tests[length, 2] = attribute, kind, cut
        before, count = count, _keep_passing(rows[:count], columns.cells[attribute], kind, cut)
    return len(tests)


@kernel
def _best_length(
    search: _Search, tests: Matrix[Floats], rows: Indices, label: int, by_accuracy: bool
) -> int:
    classes, cells, count = search.columns.classes, search.columns.cells, len(rows)
    positives, whole = _weigh(classes, search.weights, rows, label)
    if whole <= WEKA_EPSILON:
        return len(tests)
    length, best = 0, (positives + 1) / (whole + 2)
    for place in range(len(tests)):
        column, kind = int(tests[place, 0]), int(tests[place, 1])
        count = _keep_passing(rows[:count], cells[column], kind, tests[place, 2])
        positive, total = _weigh(classes, search.weights, rows[:count], label)
        worth = (positive + 1) / (total + 2)
        if by_accuracy:
            worth = (positive + (whole - positives) - (total - positive)) / whole
        if worth > best:
            length, best = place + 1, worth
    return length
