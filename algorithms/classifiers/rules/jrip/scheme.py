"""JRip's options, and the stages of RIPPER: cover each class, then optimise its rules."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np

from algorithms.classifiers.base import Classifier, FoldRunner
from algorithms.classifiers.rules.jrip.growing import RuleGrower
from algorithms.classifiers.rules.jrip.lengths import Lengths, Owned
from algorithms.classifiers.rules.jrip.model import RipperRules
from algorithms.classifiers.rules.rule_list import Conjunction, covered, first_covering, packed
from algorithms.classifiers.seeding import RowSeeds
from algorithms.classifiers.trees.engine.impurity import WEKA_EPSILON
from algorithms.classifiers.trees.engine.sorted_table import SortedTable
from algorithms.core import progress
from algorithms.core.arrays import Indices, frozen_indices
from algorithms.core.java_random import JavaRandom
from algorithms.core.messages import N_, Message
from algorithms.core.tie_order import weka_order
from algorithms.data.dataset import Dataset
from algorithms.schemes.accepts import NOMINAL, Accepts
from algorithms.schemes.options import Option

_MAX_SURPLUS_BITS = 64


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

    def may_differ_on(self, data: Dataset) -> bool:
        return bool((data.weights % 1).any())  # rounding then settles a tie between tests

    def train(self, data: Dataset) -> RipperRules:
        table = SortedTable(data)
        return self._learn(table, table.all_rows)

    def fold_runner(self, data: Dataset) -> FoldRunner:
        table = SortedTable(data)
        return lambda train, test: self._learn(table, train).distributions(data.take(test))

    def _learn(self, table: SortedTable, rows: Indices) -> RipperRules:
        data, columns = table.data, table.columns
        rows = rows[~np.isnan(data.target[rows])]
        labels, rules = zip(*_Ripper(self, table, rows).rules(), strict=True)
        counts = np.zeros((len(rules), data.class_count))
        deciding = first_covering(rules, columns.cells, rows)
        np.add.at(counts, (deciding, columns.classes[rows]), data.weights[rows])
        return RipperRules(table.header, *packed(rules), counts, frozen_indices(labels))


class _Rule(NamedTuple):
    tests: Conjunction
    rows: Indices  # all that it covers in the pool


class _Ripper:
    """Learns each class's rules from the pool: the rows that no earlier class's rule covers."""

    def __init__(self, scheme: JRip, table: SortedTable, rows: Indices) -> None:
        self._scheme, self._table, self._grower, self._pool = scheme, table, RuleGrower(table), rows
        self._random = RowSeeds(table.data).random(scheme.seed, rows)
        classes, self._weights = table.columns.classes, table.data.weights
        sizes = np.bincount(classes[rows], self._weights[rows], table.width)
        shuffled = JavaRandom(self._random.next_int()).permutation(table.width)
        self._labels = shuffled[weka_order(sizes[shuffled])]
        self._sizes = sizes[self._labels]
        self._class_places = np.argsort(self._labels).astype(np.int16)[classes]

    def rules(self) -> Iterator[tuple[int, Conjunction]]:
        """Each rule with its class, and last the commonest class with no test."""
        scheme, possible = self._scheme, _possible_tests(self._table, self._pool)
        for place, label in enumerate(self._labels[:-1].tolist()):
            progress.report(Message("Learning rules"), place / len(self._labels))
            positive, total = self._grower.weigh(self._pool, label)
            if positive <= WEKA_EPSILON:
                continue
            share = float(self._sizes[place] / self._sizes[place:].sum())
            self._label = label
            self._lengths = Lengths(possible, share, positive, total, scheme.check_error_rate)
            first = self._split(self._pool)
            rules = self._cover([], first, first)
            for _ in range(scheme.optimisations * scheme.prune):
                rules = self._reduced(self._optimised(rules))
            if rules and not scheme.optimisations:
                self._pool = first
            self._pool = self._uncovered(self._pool, *rules)
            yield from ((label, _simplified(rule.tests)) for rule in rules)
        yield int(self._labels[-1]), ()

    def _cover(self, rules: list[_Rule], rest: Indices, split: Indices) -> list[_Rule]:
        """Add rules for the `rest` of the rows, the first of them from this `split`."""
        lengths, (left, left_total) = self._lengths, self._grower.weigh(rest, self._label)
        positive, total = lengths.positive - left, lengths.total - left_total
        bits = shortest = lengths.of_errors(0.0, 0.0)
        while True:
            rule = self._grown(*self._parts(split))
            owned = self._owned(rule.tests, covered(rule.tests, self._table.columns.cells, rest))
            before = lengths.of_errors(positive, total)
            positive, total = positive + owned.positive, total + owned.total
            bits += lengths.of_rule(owned.tests) + lengths.of_errors(positive, total) - before
            shortest = min(shortest, bits)
            wrong = self._scheme.check_error_rate and owned.error_rate >= 0.5
            if bits > shortest + _MAX_SURPLUS_BITS or owned.positive <= WEKA_EPSILON or wrong:
                return rules
            rules, rest = [*rules, rule], self._uncovered(rest, rule)
            if lengths.positive - positive <= WEKA_EPSILON:
                return rules
            split = self._split(rest)

    def _optimised(self, rules: list[_Rule]) -> list[_Rule]:
        """Weigh each rule against one grown on from it and one grown afresh; then cover on."""
        rules, rest, following = list(rules), self._pool, self._pool
        for place, old in enumerate(rules):
            split = self._split(following)
            if not len(covered(old.tests, self._table.columns.cells, split)):
                following = split
                continue
            later, (growing, pruning) = rules[place + 1 :], self._parts(split)
            owners = self._owners(later)
            pruning = pruning[owners[pruning] == len(later)]
            rivals = (self._grown(growing, pruning, start, True) for start in (old.tests, ()))
            variants = {rule.tests: rule for rule in (old, *rivals)}.values()
            rules[place] = min(variants, key=lambda rule: self._bits(rule, rest, later, owners))
            rest = following = self._uncovered(rest, rules[place])
            if self._grower.weigh(rest, self._label)[0] <= WEKA_EPSILON:
                return rules[: place + 1] + rules[place + 2 :]
        return self._cover(rules, rest, self._split(following))

    def _reduced(self, rules: list[_Rule]) -> list[_Rule]:
        """Without the rules that do not pay for their bits, looking from the last."""
        owned = self._ownership(rules, self._owners(rules), self._pool)
        positive, total = sum(each.positive for each in owned), sum(each.total for each in owned)
        savings = list(self._lengths.savings(owned[::-1], positive, total))[::-1]
        return [rule for rule, saving in zip(rules, savings, strict=True) if math.isnan(saving)]

    def _bits(self, rule: _Rule, rest: Indices, later: list[_Rule], owners: Indices) -> float:
        """The length with this rule before the `later` ones, but for the bits of the others."""
        lengths, rest = self._lengths, self._uncovered(rest, rule)
        left, left_total = self._grower.weigh(rest, self._label)
        return lengths.of_rule(len(rule.tests)) + lengths.without_dispensable(
            self._ownership(later, owners, rest),
            lengths.positive - left,
            lengths.total - left_total,
        )

    def _split(self, rows: Indices) -> Indices:
        """The rows shuffled and dealt to the folds by class, so that `_parts` are stratified."""
        if not self._scheme.prune:
            return rows
        places, folds = self._class_places[rows], self._scheme.folds
        rows, start = rows[np.argsort(places, kind="stable")], 0
        for size in np.bincount(places).tolist():
            if size > 1:
                rows[start : start + size] = self._random.shuffled(rows[start : start + size])
            start += size
        return np.concatenate([rows[fold::folds] for fold in range(min(folds, len(rows) + 1))])

    def _parts(self, split: Indices) -> tuple[Indices, Indices]:
        """The rows to grow on, and those to prune on."""
        folds = self._scheme.folds
        size = len(split) * (folds - 1) // folds if self._scheme.prune else len(split)
        return split[:size], split[size:]

    def _grown(
        self, growing: Indices, pruning: Indices, start: Conjunction = (), by_accuracy: bool = False
    ) -> _Rule:
        tests = self._grower.grow(growing, self._label, self._scheme.min_weight, start)
        tests = self._grower.prune(tests, pruning, self._label, by_accuracy)
        return _Rule(tests, covered(tests, self._table.columns.cells, self._pool))

    def _owned(self, tests: Conjunction, rows: Indices) -> Owned:
        return Owned(len(tests), *self._grower.weigh(rows, self._label))

    def _owners(self, rules: list[_Rule]) -> Indices:
        """For each row of the table, the first of these rules to cover it, or else their number."""
        owners = np.full(len(self._weights), len(rules), dtype=np.int32)
        for place in reversed(range(len(rules))):
            owners[rules[place].rows] = place
        return owners

    def _ownership(self, rules: list[_Rule], owners: Indices, rows: Indices) -> list[Owned]:
        cells = 2 * owners[rows] + (self._table.columns.classes[rows] == self._label)
        sums = np.bincount(cells, self._weights[rows], 2 * len(rules) + 2).reshape(-1, 2).tolist()
        pairs = zip(rules, sums, strict=False)
        return [Owned(len(rule.tests), hits, misses + hits) for rule, (misses, hits) in pairs]

    def _uncovered(self, rows: Indices, *rules: _Rule) -> Indices:
        free = np.ones(len(self._weights), dtype=np.bool_)
        for rule in rules:
            free[rule.rows] = False
        return rows[free[rows]]


def _possible_tests(table: SortedTable, rows: Indices) -> int:
    """One for each label, and two for each distinct number."""
    columns = table.columns
    values = np.sort(columns.cells[np.ix_(columns.numeric_index >= 0, rows)])
    distinct = (values[:, 1:] > values[:, :-1]).sum() + (values[:, :1] == values[:, :1]).sum()
    return int(2 * distinct + columns.label_counts[columns.inputs].sum())


def _simplified(rule: Conjunction) -> Conjunction:
    """A later test of the same kind on the same attribute is tighter, so keep only that."""
    last = {(condition.column, condition.test): condition for condition in rule}
    return tuple(condition for condition in rule if last[condition[:2]] is condition)
