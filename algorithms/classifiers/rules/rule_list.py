"""An ordered list of rules, in which the first that covers a row decides it."""

from abc import ABC
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, TypeAlias

import numpy as np

from algorithms.classifiers.base import ClassifierModel
from algorithms.core.arrays import Flags, Floats, Indices, frozen, frozen_indices
from algorithms.data.dataset import Dataset

EQUAL, AT_MOST, AT_LEAST, ABOVE = range(4)
SIGNS = ("=", "<=", ">=", ">")
_TESTS = (np.equal, np.less_equal, np.greater_equal, np.greater)


class Condition(NamedTuple):
    """One test of a rule. A missing value fails it."""

    column: int
    test: int
    value: float

    def passed_by(self, values: Floats) -> Flags:
        return np.asarray(_TESTS[self.test](values, self.value))


Conjunction: TypeAlias = tuple[Condition, ...]


@dataclass(frozen=True, eq=False)
class RuleList(ClassifierModel, ABC):
    """The last rule has no tests."""

    tests: Floats  # each one's column, kind and value, for all the rules end to end
    ends: Indices  # of each rule's tests

    @property
    def rules(self) -> list[Conjunction]:
        tests = [
            Condition(int(column), int(kind), value) for column, kind, value in self.tests.tolist()
        ]
        return [tuple(tests[start:end]) for start, end in pairwise([0, *self.ends.tolist()])]

    def deciding(self, data: Dataset) -> Indices:
        """The rule that decides each row."""
        return first_covering(self.rules, data.columns, np.arange(len(data), dtype=np.int32))

    def rows_behind(self, data: Dataset, item: int) -> Indices:
        return frozen_indices(np.flatnonzero(self.deciding(data) == item))


def packed(rules: Sequence[Conjunction]) -> tuple[Floats, Indices]:
    """The `tests` and `ends` of a RuleList."""
    tests = frozen([test for rule in rules for test in rule]).reshape(-1, 3)
    return tests, frozen_indices(np.cumsum([len(rule) for rule in rules]))


def covered(rule: Conjunction, columns: Sequence[Floats] | Floats, rows: Indices) -> Indices:
    """Those of the rows that pass every test, in the same order."""
    for condition in rule:
        rows = rows[condition.passed_by(columns[condition.column].take(rows))]
    return rows


def first_covering(
    rules: Sequence[Conjunction], columns: Sequence[Floats] | Floats, rows: Indices
) -> Indices:
    first = np.zeros(rows.max(initial=0) + 1, dtype=np.int32)
    for place in reversed(range(len(rules))):
        first[covered(rules[place], columns, rows)] = place
    return first[rows]
