"""A list of rules, in which the first that covers a row decides it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple, TypeAlias

import numpy as np

from algorithms.classifiers.base import ClassifierModel
from algorithms.core.arrays import Flags, Floats, Indices, divided, frozen_indices
from algorithms.core.formats import shortest
from algorithms.core.messages import N_, Message
from algorithms.data.dataset import Dataset
from algorithms.views.base import Groups, View
from algorithms.views.table import Table

EQUAL, AT_MOST, AT_LEAST = range(3)
SIGNS = ("=", "<=", ">=")
_TESTS = (np.equal, np.less_equal, np.greater_equal)


class Condition(NamedTuple):
    """One test of a rule. A missing value fails it."""

    column: int
    test: int
    value: float

    def passed_by(self, values: Floats) -> Flags:
        return np.asarray(_TESTS[self.test](values, self.value))


Conjunction: TypeAlias = tuple[Condition, ...]


@dataclass(frozen=True, eq=False)
class RipperRules(ClassifierModel, tag="jrip/1"):
    """The first rule that covers a row decides it. The last has no tests."""

    tests: Floats  # each one's column, kind and value, for all the rules end to end
    ends: Indices  # of each rule's tests
    counts: Floats  # rules by classes: the training rows that each decides
    # The class that each was learnt for. Earlier files lack it.
    consequents: Indices = field(default_factory=lambda: np.empty(0, dtype=np.int32))

    @property
    def rules(self) -> list[Conjunction]:
        tests = [
            Condition(int(column), int(kind), value) for column, kind, value in self.tests.tolist()
        ]
        return [tuple(tests[start:end]) for start, end in pairwise([0, *self.ends.tolist()])]

    def distributions(self, data: Dataset) -> Floats:
        # A rule that no training row reached gives its own class; in earlier files, all classes.
        own = self.consequents[:, None] == np.arange(self.header.class_count)
        unreached = own if len(own) else self.counts.sum(axis=0)
        counts = np.where(self.counts.any(axis=1, keepdims=True), self.counts, unreached)
        shares = divided(counts, counts.sum(axis=1, keepdims=True))
        return shares[self._deciding(data)]

    def rows_behind(self, data: Dataset, item: int) -> Indices:
        return frozen_indices(np.flatnonzero(self._deciding(data) == item))

    def text(self) -> str:
        target = self.header.class_attribute
        lines = (
            f"{self._antecedent_text(rule)} => {target.name}={target.labels[head]} "
            f"({_weight(counts.sum())}/{_weight(counts.sum() - counts[head])})\n"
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
            totals - self.counts[np.arange(len(totals)), self._consequents],
        )
        headers = tuple(map(Message, (N_("Rule"), N_("If"), N_("Then"), N_("Rows"), N_("Errors"))))
        return [Table(Message("Rules"), headers, columns, opens_rows=True)]

    @property
    def _consequents(self) -> Indices:
        if len(self.consequents):
            return self.consequents
        commonest = self.counts.sum(axis=0).argmax()
        return frozen_indices(
            np.where(self.counts.any(axis=1), self.counts.argmax(axis=1), commonest)
        )

    def _deciding(self, data: Dataset) -> Indices:
        return first_covering(self.rules, data.columns, np.arange(len(data), dtype=np.int32))

    def _antecedent_text(self, rule: Conjunction) -> str:
        names, attributes = self.header.names, self.header.attributes
        return " and ".join(
            f"({names[column]} {SIGNS[test]} {attributes[column].text(value)})"
            for column, test, value in rule
        )


def _weight(total: float) -> str:
    return shortest(round(total, 10))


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
