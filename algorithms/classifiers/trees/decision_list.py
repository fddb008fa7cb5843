"""PART's model: rules tried in order, each covering what the earlier ones left."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from algorithms.classifiers.base import ClassifierModel
from algorithms.classifiers.trees.c45 import leaf_text, threshold_text
from algorithms.classifiers.trees.growing.impurity import SLACK
from algorithms.classifiers.trees.model import leading_classes
from algorithms.classifiers.trees.structure.routing import SHARED, branch_of, cells_of
from algorithms.classifiers.trees.structure.shape import AT_MOST, EACH_LABEL, ONE_LABEL
from algorithms.classifiers.trees.structure.wording import branch_parts
from algorithms.core.arrays import Flags, Floats, Indices, frozen, frozen_indices
from algorithms.core.kernels import kernel
from algorithms.core.messages import Message
from algorithms.data.dataset import Dataset
from algorithms.views.base import View
from algorithms.views.table import Table

# A condition is one branch of a test. SHARE is how far a row that misses the value meets it.
TEST, ATTRIBUTE, CUT, BRANCH, SHARE = range(5)
_NO_MEMBERS: Flags = np.zeros(0, dtype=np.bool_)


class Rule(NamedTuple):
    conditions: Floats
    counts: Floats  # of each class, among the rows that it covered

    def coverage(self, cells: Floats, rows: Indices) -> Floats:
        """How much of each row meets all the conditions."""
        covered = np.empty(len(rows))
        _cover_rows(frozen(self.conditions), _NO_MEMBERS, cells, frozen_indices(rows), covered)
        return covered


@dataclass(frozen=True, eq=False)
class PartList(ClassifierModel, tag="part/1"):
    conditions: Floats  # of all the rules, one after another
    ends: Indices  # of each rule's conditions
    counts: Floats  # rules by classes
    binary: bool

    @classmethod
    def of(cls, header: Dataset, rules: list[Rule], binary: bool) -> "PartList":
        conditions = np.concatenate([np.empty((0, 5)), *(rule.conditions for rule in rules)])
        ends = np.cumsum([len(rule.conditions) for rule in rules], dtype=np.int32)
        counts = np.array([rule.counts for rule in rules]).reshape(len(rules), header.class_count)
        return cls(header, conditions, ends, counts, binary)

    def __post_init__(self) -> None:
        sound = (
            self.conditions.shape[1:] == (5,)
            and self.counts.shape == (len(self.ends), self.header.class_count)
            and np.isin(self.conditions[:, TEST], (AT_MOST, EACH_LABEL, ONE_LABEL)).all()
            and np.isin(self.conditions[:, ATTRIBUTE], self.header.inputs).all()
            and (np.diff(self.ends, prepend=0, append=len(self.conditions)) >= 0).all()
        )
        if not sound:
            raise ValueError("the rules do not fit the attributes")

    def distributions(self, data: Dataset) -> Floats:
        return self.answers_for(cells_of(data), np.arange(len(data), dtype=np.int32))

    def answers_for(self, cells: Floats, rows: Indices) -> Floats:
        totals = self.counts.sum(axis=1, keepdims=True)
        return self._mixed(self.counts / np.where(totals > 0, totals, 1), cells, rows)

    def rows_behind(self, data: Dataset, item: int) -> Indices:
        marks = (np.arange(len(self.ends)) == item)[:, None]
        parts = self._mixed(marks, cells_of(data), np.arange(len(data), dtype=np.int32))
        return np.flatnonzero(parts).astype(np.int32)

    def rules(self) -> list[str]:
        name = self.header.class_attribute.name
        return [
            f"IF {' AND '.join(tests) or 'true'} THEN {name} = {label}"
            for tests, label, _, _ in self._described
        ]

    def text(self) -> str:
        rules = "".join(
            " AND\n".join(tests) + leaf_text(label, weight, errors) + "\n\n"
            for tests, label, weight, errors in self._described
        )
        return f"PART decision list\n{'-' * 18}\n\n{rules}Number of Rules  : \t{len(self.ends)}\n"

    def views(self, data: Dataset) -> list[View]:
        then = Message("Then {name} is", name=self.header.class_attribute.name)
        rows = (
            (" AND ".join(tests) or Message("any other row"), label, weight, errors)
            for tests, label, weight, errors in self._described
        )
        headers = Message("If"), then, Message("Rows"), Message("Errors")
        return [Table.of_rows(Message("Rules"), headers, rows, decimals=2, opens_rows=True)]

    @cached_property
    def _described(self) -> list[tuple[list[str], str, float, float]]:
        def spell(cut: float) -> str:
            return threshold_text(cut, self.binary)

        attributes, labels = self.header.attributes, self.header.class_attribute.labels
        tests = [
            " ".join(branch_parts(attributes[int(column)], int(test), cut, int(branch), spell))
            for test, column, cut, branch, _ in self.conditions.tolist()
        ]
        starts, classes = [0, *self.ends], leading_classes(self.counts)
        return [
            (
                tests[start:end],
                labels[best],
                float(counts.sum()),
                float(counts.sum() - counts[best]),
            )
            for start, end, counts, best in zip(
                starts, self.ends, self.counts, classes, strict=False
            )
        ]

    def _mixed(self, answers: Floats | Flags, cells: Floats, rows: Indices) -> Floats:
        mixed, rows = np.zeros((len(rows), answers.shape[1])), frozen_indices(rows)
        rules = frozen(self.conditions), frozen_indices(self.ends), frozen(answers)
        _mix_rules(*rules, _NO_MEMBERS, cells, rows, mixed)
        return mixed


@kernel(lean=True, inline=True)
def _cover(
    conditions: Floats, start: int, end: int, members: Flags, cells: Floats, row: int
) -> float:
    part = 1.0
    for place in range(start, end):
        value = cells[int(conditions[place, ATTRIBUTE]), row]
        branch = branch_of(int(conditions[place, TEST]), conditions[place, CUT], 2, members, value)
        if branch == SHARED:
            part *= conditions[place, SHARE]
        elif branch != conditions[place, BRANCH]:
            return 0.0
    return part


@kernel(lean=True)
def _cover_rows(
    conditions: Floats, members: Flags, cells: Floats, rows: Indices, covered: Floats
) -> None:
    for place in range(len(rows)):
        covered[place] = _cover(conditions, 0, len(conditions), members, cells, rows[place])


@kernel(lean=True)
def _mix_rules(
    conditions: Floats,
    ends: Indices,
    answers: Floats,
    members: Flags,
    cells: Floats,
    rows: Indices,
    mixed: Floats,
) -> None:
    for place in range(len(rows)):
        left, start = 1.0, 0
        for rule in range(len(ends)):
            part = _cover(conditions, start, ends[rule], members, cells, rows[place])
            start = ends[rule]
            if part > SLACK:
                for column in range(answers.shape[1]):
                    mixed[place, column] += left * part * answers[rule, column]
                left *= 1 - part
                if left <= SLACK:
                    break
