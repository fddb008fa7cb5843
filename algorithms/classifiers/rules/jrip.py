"""JRip: an ordered list of rules, from the rarest class to the commonest."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Annotated, NamedTuple, TypeAlias

import numpy as np

from algorithms.classifiers.base import Classifier, ClassifierModel
from algorithms.core import progress
from algorithms.core.arrays import (
    Flags,
    Floats,
    Indices,
    Matrix,
    divided,
    flagged,
    frozen,
    frozen_indices,
)
from algorithms.core.formats import hundredths
from algorithms.core.kernels import kernel
from algorithms.core.messages import N_, Message
from algorithms.data.dataset import Dataset
from algorithms.schemes.accepts import NOMINAL, Accepts
from algorithms.schemes.options import Option
from algorithms.views.base import Groups, View
from algorithms.views.table import Table

EQUAL, AT_MOST, AT_LEAST = range(3)
SIGNS = ("=", "<=", ">=")
_TESTS = (np.equal, np.less_equal, np.greater_equal)
_MAX_SURPLUS_BITS = 64
_MIN_GAIN = 1e-9
# Many tests are near copies of one another, so a rule is charged half its bits.
_REDUNDANCY = 0.5


class Condition(NamedTuple):
    """One test of a rule. A missing value fails it."""

    column: int
    test: int
    value: float

    def passed_by(self, values: Floats) -> Flags:
        return np.asarray(_TESTS[self.test](values, self.value))

    def among(self, data: Dataset, rows: Indices) -> Indices:
        return rows[self.passed_by(data.columns[self.column].take(rows))]


Conjunction: TypeAlias = tuple[Condition, ...]


@dataclass(frozen=True, eq=False)
class RipperRules(ClassifierModel, tag="jrip/1"):
    """The first rule that covers a row decides it. The last has no tests."""

    tests: Floats  # each one's column, kind and value, for all the rules end to end
    ends: Indices  # of each rule's tests
    counts: Floats  # rules by classes: the training rows that each decides

    @property
    def rules(self) -> list[Conjunction]:
        tests = [
            Condition(int(column), int(kind), value) for column, kind, value in self.tests.tolist()
        ]
        return [tuple(tests[start:end]) for start, end in pairwise([0, *self.ends.tolist()])]

    def distributions(self, data: Dataset) -> Floats:
        # A last rule that no training row reached gives the classes' overall shares.
        counts = np.where(
            self.counts.any(axis=1, keepdims=True), self.counts, self.counts.sum(axis=0)
        )
        shares = divided(counts, counts.sum(axis=1, keepdims=True))
        return shares[_first_covering(self.rules, data)]

    def rows_behind(self, data: Dataset, item: int) -> Indices:
        return frozen_indices(np.flatnonzero(_first_covering(self.rules, data) == item))

    def text(self) -> str:
        target = self.header.class_attribute
        lines = (
            f"{self._antecedent_text(rule)} => {target.name}={target.labels[head]} "
            f"({hundredths(counts.sum())}/{hundredths(counts.sum() - counts[head])})\n"
            for rule, head, counts in zip(self.rules, self._consequents, self.counts, strict=True)
        )
        return f"JRIP rules:\n===========\n\n{''.join(lines)}\nNumber of Rules : {len(self.ends)}\n"

    def views(self, data: Dataset) -> list[View]:
        totals = self.counts.sum(axis=1)
        columns = (
            np.arange(1, len(totals) + 1, dtype=np.int32),
            tuple(self._antecedent_text(rule) or Message("Otherwise") for rule in self.rules),
            Groups("", self._consequents, self.header.class_attribute.labels),
            totals,
            totals - self.counts.max(axis=1),
        )
        headers = tuple(map(Message, (N_("Rule"), N_("If"), N_("Then"), N_("Rows"), N_("Errors"))))
        return [Table(Message("Rules"), headers, columns, opens_rows=True)]

    @property
    def _consequents(self) -> Indices:
        commonest = self.counts.sum(axis=0).argmax()
        return frozen_indices(
            np.where(self.counts.any(axis=1), self.counts.argmax(axis=1), commonest)
        )

    def _antecedent_text(self, rule: Conjunction) -> str:
        names, attributes = self.header.names, self.header.attributes
        return " and ".join(
            f"({names[column]} {SIGNS[test]} {attributes[column].text(value)})"
            for column, test, value in rule
        )


@dataclass(frozen=True, kw_only=True)
class JRip(Classifier):
    """RIPPER (Cohen, 1995): grow and prune rules, and keep those that shorten the description."""

    summary = N_("Learn a short list of if-then rules, one class at a time (RIPPER).")
    help = N_(
        "Each rule is grown on part of the rows and pruned on the rest. Rules are kept while they "
        "shorten the description of the data. The commonest class takes the rows that are left."
    )
    accepts = Accepts(target=NOMINAL)
    ignored_flags = {"-D": 0}

    folds: Annotated[
        int, Option("-F", "folds", N_("One part in this many is kept for pruning"), at_least=2)
    ] = 3
    min_weight: Annotated[
        float,
        Option(
            "-N",
            "minNo",
            N_("The fewest rows of its class that a growing rule keeps"),
            at_least=0,
            common=True,
        ),
    ] = 2.0
    optimisations: Annotated[
        int,
        Option(
            "-O",
            "optimizations",
            N_("The passes that try to improve each rule"),
            at_least=0,
            at_most=100,
            common=True,
        ),
    ] = 2
    seed: Annotated[int, Option("-S", "seed", N_("The seed for the random numbers"))] = 1
    check_error_rate: Annotated[
        bool, Option("-E", "checkErrorRate", N_("Stop at a rule that is wrong half the time"))
    ] = True
    prune: Annotated[bool, Option("-P", "usePruning", N_("Prune the rules"), common=True)] = True

    def train(self, data: Dataset) -> ClassifierModel:
        data = data.take(~np.isnan(data.target) & (data.weights > 0))
        rules = [*self._rules(data), ()]
        counts = np.zeros((len(rules), data.class_count))
        np.add.at(counts, (_first_covering(rules, data), data.target.astype(np.intp)), data.weights)
        used = [place for place, rule in enumerate(rules) if counts[place].any() or not rule]
        tests = frozen([test for place in used for test in rules[place]]).reshape(-1, 3)
        ends = frozen_indices(np.cumsum([len(rules[place]) for place in used]))
        return RipperRules(data.header, tests, ends, counts[used])

    def _rules(self, data: Dataset) -> Iterator[Conjunction]:
        grower, random = RuleGrower(data), np.random.default_rng(self.seed % 2**32)
        sizes = np.bincount(data.target.astype(np.intp), data.weights)
        labels = [label for label in np.argsort(sizes, kind="stable").tolist() if sizes[label]]
        remaining = np.ones(len(data), dtype=np.bool_)
        for done, label in enumerate(labels[:-1]):
            progress.report(Message("Learning rules"), done / (len(labels) - 1))
            if not remaining.any():
                return
            for rule in RuleSetBuilder(self, grower, label, remaining, random).rules():
                remaining = remaining & ~covered(rule, data)
                yield _simplified(rule)


class _SortedNumbers(NamedTuple):
    """The numeric attributes, each in rising order with its missing values last."""

    values: Matrix[Floats]
    rows: Matrix[Indices]
    covered: Matrix[Indices]  # the places of the known values that the growing rule covers
    counts: Indices  # of those


class _Weights(NamedTuple):
    positives: Floats  # each row's weight, or 0 if it is negative
    totals: Floats
    base: float  # the logarithm of the rule's precision so far
    min_positive: float


class RuleGrower:
    """Adds the test with the most FOIL gain until a rule covers no negative row."""

    def __init__(self, data: Dataset) -> None:
        self.data = data
        self._numeric = [i for i in data.inputs if data.attributes[i].is_numeric]
        self._nominal = [i for i in data.inputs if data.attributes[i].is_nominal]
        values = np.ascontiguousarray(data.stacked(self._numeric))
        order = frozen_indices(np.argsort(values, axis=1))
        values = np.take_along_axis(values, order, axis=1)
        self._known = frozen_indices((values == values).sum(axis=1))
        self._numbers = _SortedNumbers(values, order, np.empty_like(order), self._known.copy())
        labels = np.array([len(data.attributes[i].labels) for i in self._nominal], dtype=np.intp)
        self._first_labels, label_count = np.cumsum(labels) - labels, int(labels.sum())
        codes = data.matrix(self._nominal) + self._first_labels
        self._labels = frozen_indices(np.fmin(codes, label_count))  # missing values last
        self._tallies = np.empty((label_count + 1, 2))
        distinct = (values[:, 1:] > values[:, :-1]).sum() + len(values)
        self.possible_tests = max(2, 2 * int(distinct) + label_count)

    def grow(
        self, rows: Indices, positives: Floats, min_weight: float, start: Conjunction = ()
    ) -> Conjunction:
        """`positives` is each row's weight, or 0 if it is negative. A test keeps `min_weight`."""
        rule, totals = start, self.data.weights
        for condition in start:
            rows = condition.among(self.data, rows)
        self._numbers.covered[:] = np.arange(len(totals), dtype=np.int32)
        self._numbers.counts[:] = self._known
        positive, total = _weights_of(rows, positives, totals)
        while 0 < positive < total:
            base = math.log((positive + 1) / (total + 1))
            best = self._best_condition(rows, _Weights(positives, totals, base, min_weight))
            if best is None:
                break
            rule, rows = (*rule, best), best.among(self.data, rows)
            positive, total = _weights_of(rows, positives, totals)
        return rule

    def _best_condition(self, rows: Indices, weights: _Weights) -> Condition | None:
        """On a tie, a label goes before a `<=`, and that before a `>=`."""
        best, gain = None, _MIN_GAIN
        if self._nominal:
            label, gain = _best_label(self._labels, rows, weights, self._tallies, gain)
            if label >= 0:
                place = int(self._first_labels.searchsorted(label, side="right")) - 1
                value = float(label - self._first_labels[place])
                best = Condition(self._nominal[place], EQUAL, value)
        if self._numeric:
            is_covered = np.zeros(len(self.data), dtype=np.bool_)
            is_covered[rows] = True
            _narrow(self._numbers, is_covered)
            for test in (AT_MOST, AT_LEAST):
                place, value, gain = _best_cut(self._numbers, weights, test == AT_MOST, gain)
                best = Condition(self._numeric[place], test, value) if place >= 0 else best
        return best


@kernel
def _weights_of(rows: Indices, positives: Floats, totals: Floats) -> tuple[float, float]:
    """The weight of the positive rows, and of all of them."""
    positive = total = 0.0
    for row in rows:
        positive += positives[row]
        total += totals[row]
    return positive, total


@kernel(inline=True)
def _foil_gain(positive: float, total: float, weights: _Weights) -> float:
    if positive < weights.min_positive:
        return 0.0
    return positive * (math.log((positive + 1) / (total + 1)) - weights.base)


@kernel
def _best_label(
    labels: Matrix[Indices], rows: Indices, weights: _Weights, tallies: Matrix[Floats], best: float
) -> tuple[int, float]:
    """The label that gains most, or −1 if none gains more than `best`; and the gain to beat."""
    for label in range(len(tallies)):
        tallies[label, 0] = tallies[label, 1] = 0.0
    for row in rows:
        positive, total = weights.positives[row], weights.totals[row]
        for attribute in range(labels.shape[1]):
            tallies[labels[row, attribute], 0] += positive
            tallies[labels[row, attribute], 1] += total
    chosen = -1
    for label in range(len(tallies) - 1):
        gain = _foil_gain(tallies[label, 0], tallies[label, 1], weights)
        if gain > best:
            chosen, best = label, gain
    return chosen, best


@kernel
def _narrow(numbers: _SortedNumbers, is_covered: Flags) -> None:
    _values, rows, covered, counts = numbers
    for attribute in range(len(counts)):
        kept = 0
        for index in range(counts[attribute]):
            covered[attribute, kept] = place = covered[attribute, index]
            kept += int(is_covered[rows[attribute, place]])
        counts[attribute] = kept


@kernel
def _best_cut(
    numbers: _SortedNumbers, weights: _Weights, rising: bool, best: float
) -> tuple[int, float, float]:
    """As `_best_label`: the attribute and value of a `<=` if `rising`, or else of a `>=`.

    The value is that of a positive row. On a tie, the first attribute and its lowest value win.
    """
    values, rows, covered, counts = numbers
    chosen, cut, step = -1, 0.0, 1 if rising else -1
    for attribute in range(len(counts)):
        first, last = (0, counts[attribute] - 1) if rising else (counts[attribute] - 1, 0)
        positive = total = tried = 0.0
        for index in range(first, last + step, step):
            place = covered[attribute, index]
            positive += weights.positives[rows[attribute, place]]
            total += weights.totals[rows[attribute, place]]
            if positive == tried:
                continue
            value = values[attribute, place]
            if index == last or value != values[attribute, covered[attribute, index + step]]:
                tried, gain = positive, _foil_gain(positive, total, weights)
                if gain > best or (gain == best and chosen == attribute and not rising):
                    chosen, cut, best = attribute, value, gain
    return chosen, cut, best


@dataclass(frozen=True, eq=False)
class _CoveringRule:
    rule: Conjunction
    rows: Indices  # that it covers, among those that remain


class RuleSetBuilder:
    """The rules for one class against all later ones: add, optimise, drop what does not pay."""

    def __init__(
        self,
        scheme: JRip,
        grower: RuleGrower,
        label: int,
        remaining: Flags,
        random: np.random.Generator,
    ) -> None:
        self._grower, self._data, self._scheme, self._random = grower, grower.data, scheme, random
        self._remaining, self._weights = remaining, grower.data.weights
        self._positives = np.where(grower.data.target == label, self._weights, 0.0)
        self._positive, self._total = self._weights_of(flagged(remaining))
        self._kept: list[_CoveringRule] = []
        # How many kept rules cover each row; and the positive and total weight that any covers.
        self._cover_counts, self._covered = np.zeros(len(remaining), dtype=np.int32), np.zeros(2)

    def rules(self) -> list[Conjunction]:
        self._add_rules()
        if self._scheme.prune:
            self._reduce_description_length()
            for _ in range(self._scheme.optimisations):
                self._optimise()
                self._add_rules()
                self._reduce_description_length()
        return [candidate.rule for candidate in self._kept]

    def _add_rules(self) -> None:
        shortest = self._description_length()
        while self._positives[rows := flagged(self._remaining & (self._cover_counts == 0))].any():
            growing, pruning = self._grow_and_prune_rows(rows)
            rule = self._grower.grow(growing, self._positives, self._scheme.min_weight)
            candidate = self._candidate(self._pruned(rule, pruning, whole_set=False))
            positive, total = self._newly_covered(candidate)
            if not rule or (self._scheme.check_error_rate and 2 * positive <= total):
                return
            self._update_coverage(candidate, 1)
            self._kept.append(candidate)
            if (bits := self._description_length()) > shortest + _MAX_SURPLUS_BITS:
                self._update_coverage(self._kept.pop(), -1)
                return
            shortest = min(shortest, bits)

    def _optimise(self) -> None:
        """Weigh each rule against one grown afresh and one grown on from it."""
        uncovered = self._remaining.copy()
        for place, old in enumerate(self._kept):
            self._update_coverage(old, -1)
            growing, pruning = self._grow_and_prune_rows(flagged(uncovered))
            pruning = pruning[self._cover_counts[pruning] == 0]
            variants = [old]
            for start in (old.rule, ()):
                rule = self._grower.grow(growing, self._positives, self._scheme.min_weight, start)
                if rule and (rule := self._pruned(rule, pruning, whole_set=True)) != old.rule:
                    variants.append(self._candidate(rule))
            self._kept[place] = best = min(variants, key=self._bits_with)
            self._update_coverage(best, 1)
            uncovered[best.rows] = False

    def _reduce_description_length(self) -> None:
        for candidate in self._kept[::-1]:
            self._update_coverage(candidate, -1)
            positive, total = self._newly_covered(candidate)
            wrong = self._scheme.check_error_rate and 2 * positive <= total
            if wrong or self._exception_bits(self._covered) <= self._bits_with(candidate):
                self._kept.remove(candidate)
            else:
                self._update_coverage(candidate, 1)

    def _grow_and_prune_rows(self, rows: Indices) -> tuple[Indices, Indices]:
        """Rows to grow on and rows to prune on, with the same share of positives."""
        if not self._scheme.prune:
            return rows, rows[:0]
        shuffled = self._random.permutation(rows)
        shuffled = shuffled[np.argsort(self._positives[shuffled] == 0, kind="stable")]
        pruning = slice(self._scheme.folds - 1, None, self._scheme.folds)
        return np.sort(np.delete(shuffled, pruning)), shuffled[pruning]

    def _pruned(self, rule: Conjunction, rows: Indices, *, whole_set: bool) -> Conjunction:
        """The shortest start of the rule with the best precision; or, for the set, accuracy."""
        if not rule or not len(rows):
            return rule
        scores = []
        for condition in rule:
            rows = condition.among(self._data, rows)
            positive, total = _weights_of(rows, self._positives, self._weights)
            scores.append(2 * positive - total if whole_set else (positive + 1) / (total + 2))
        return rule[: int(np.argmax(scores)) + 1]

    def _candidate(self, rule: Conjunction) -> _CoveringRule:
        return _CoveringRule(rule, flagged(covered(rule, self._data) & self._remaining))

    def _weights_of(self, rows: Indices) -> Floats:
        return np.array(_weights_of(rows, self._positives, self._weights))

    def _newly_covered(self, candidate: _CoveringRule) -> Floats:
        return self._weights_of(candidate.rows[self._cover_counts[candidate.rows] == 0])

    def _update_coverage(self, candidate: _CoveringRule, change: int) -> None:
        rows = candidate.rows
        self._covered += change * self._weights_of(rows[self._cover_counts[rows] == (change < 0)])
        self._cover_counts[rows] += change

    def _description_length(self) -> float:
        return self._exception_bits(self._covered) + sum(map(self._rule_bits, self._kept))

    def _bits_with(self, candidate: _CoveringRule) -> float:
        """For a rule that is not counted in, leaving aside the bits of the other rules."""
        added = self._newly_covered(candidate)
        return self._exception_bits(self._covered + added) + self._rule_bits(candidate)

    def _rule_bits(self, candidate: _CoveringRule) -> float:
        return _theory_bits(len(candidate.rule), self._grower.possible_tests)

    def _exception_bits(self, covered_weights: Floats) -> float:
        positive, total = covered_weights.tolist()
        share = self._positive / self._total
        return _coded_exceptions(
            total, self._total - total, total - positive, self._positive - positive, share
        )


def covered(rule: Sequence[Condition], data: Dataset) -> Flags:
    passing = np.ones(len(data), dtype=np.bool_)
    for condition in rule:
        passing &= condition.passed_by(data.columns[condition.column])
    return passing


def _simplified(rule: Conjunction) -> Conjunction:
    """A later test of the same kind on the same attribute is tighter, so keep only that."""
    last = {(condition.column, condition.test): condition for condition in rule}
    return tuple(condition for condition in rule if last[condition[:2]] is condition)


def _first_covering(rules: list[Conjunction], data: Dataset) -> Indices:
    first = np.zeros(len(data), dtype=np.int32)
    for place in reversed(range(len(rules))):
        first[covered(rules[place], data)] = place
    return first


def _theory_bits(tests: int, possible: int) -> float:
    if not tests:
        return 0.0
    size = math.log2(tests)
    size += 2 * math.log2(size) if tests > 1 else 0.0
    return _REDUNDANCY * (size + _subset_bits(possible, tests, tests / possible))


def _coded_exceptions(
    covered: float, uncovered: float, false_positives: float, false_negatives: float, share: float
) -> float:
    """Quinlan's (1995) coding. `share` of the errors are expected to be false positives."""
    errors = false_positives + false_negatives
    inside, outside = false_positives, (1 - share) * errors
    if covered > uncovered:
        inside, outside = share * errors, false_negatives
    return (
        math.log2(covered + uncovered + 1)
        + _subset_bits(covered, false_positives, inside / covered if covered > 0 else 0.0)
        + _subset_bits(uncovered, false_negatives, outside / uncovered if uncovered > 0 else 0.0)
    )


def _subset_bits(items: float, chosen: float, chance: float) -> float:
    chance = min(max(chance, 1e-12), 1 - 1e-12)
    return -chosen * math.log2(chance) - (items - chosen) * math.log2(1 - chance)
