"""Description lengths in bits, by Quinlan's (1995) coding of the rules and their errors."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from algorithms.classifiers.trees.engine.impurity import WEKA_EPSILON
from algorithms.stats.entropy import LN2

# Many tests are near copies of one another, so a rule is charged half its bits.
_REDUNDANCY = 0.5


class Owned(NamedTuple):
    """A rule's size, and the weight of the rows that it is the first to cover."""

    tests: int
    positive: float
    total: float

    @property
    def error_rate(self) -> float:
        return (self.total - self.positive) / self.total if self.total else 0.0


@dataclass(frozen=True)
class Lengths:
    """For the rules of one class. A list of rules is known by the weights that it covers."""

    possible_tests: int
    expected_share: float  # of the errors that are false positives
    positive: float  # the weight of the class among the rows that are left for it
    total: float  # of all those rows
    check_error_rate: bool

    def of_rule(self, tests: int) -> float:
        if not tests:
            return 0.0
        size = _log2(tests) + (2 * _log2(_log2(tests)) if tests > 1 else 0.0)
        choice = _subset_bits(self.possible_tests, tests, tests / self.possible_tests)
        return _REDUNDANCY * (size + choice)

    def of_errors(self, positive: float, covered: float) -> float:
        uncovered = self.total - covered
        false_positives, false_negatives = covered - positive, self.positive - positive
        errors = false_positives + false_negatives
        inside, outside = false_positives, (1 - self.expected_share) * errors
        if covered - uncovered > WEKA_EPSILON:
            inside, outside = self.expected_share * errors, false_negatives
        bits = _log2(self.total + 1)
        if covered > WEKA_EPSILON:
            bits += _subset_bits(covered, false_positives, inside / covered)
        if uncovered > WEKA_EPSILON:
            bits += _subset_bits(uncovered, false_negatives, outside / uncovered)
        return bits

    def savings(self, rules: Iterable[Owned], positive: float, covered: float) -> Iterator[float]:
        """The bits that dropping each rule in turn saves, or NaN for one that is worth keeping."""
        bits = self.of_errors(positive, covered)
        for rule in rules:
            without = self.of_errors(positive - rule.positive, covered - rule.total)
            saving = self.of_rule(rule.tests) + bits - without
            wrong = self.check_error_rate and rule.error_rate > 0.5 - WEKA_EPSILON
            if saving > -WEKA_EPSILON or wrong:
                positive, covered, bits = positive - rule.positive, covered - rule.total, without
                yield saving
            else:
                yield math.nan

    def without_dispensable(self, later: list[Owned], positive: float, covered: float) -> float:
        """The errors' length once those `later` rules follow that pay, less the others' savings."""
        positive += sum(rule.positive for rule in later)
        covered += sum(rule.total for rule in later)
        saved = 0.0
        for rule, saving in zip(later, self.savings(later, positive, covered), strict=True):
            if not math.isnan(saving):
                positive, covered = positive - rule.positive, covered - rule.total
                saved += saving
        return self.of_errors(positive, covered) - saved


def _subset_bits(items: float, chosen: float, chance: float) -> float:
    bits = -chosen * _log2(chance) if chance > WEKA_EPSILON else 0.0
    return bits - (items - chosen) * _log2(1 - chance)


def _log2(value: float) -> float:
    """As Java has it, since a length that is no number decides nothing in Weka."""
    return math.log(value) / LN2 if value > 0 else math.nan if value else -math.inf
