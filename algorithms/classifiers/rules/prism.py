"""Prism: for each class, perfect rules that are made one test at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from algorithms.classifiers.base import Classifier, ClassifierModel
from algorithms.core import progress
from algorithms.core.arrays import Flags, Floats, Indices, Matrix, flagged, frozen_indices
from algorithms.core.kernels import kernel
from algorithms.core.messages import N_, Message
from algorithms.data.dataset import Dataset
from algorithms.schemes.accepts import NOMINAL, Accepts
from algorithms.schemes.scheme import Focus
from algorithms.views.base import View
from algorithms.views.step import NamedValue, Step
from algorithms.views.table import Table

_NONE = -1
_MAX_RULES_WORKED = 12
_MAX_TESTS_SHOWN = 60


class _Tests:
    """Every `attribute = label` of a table, numbered in the order of the header."""

    def __init__(self, header: Dataset) -> None:
        attributes = [header.attributes[column] for column in header.inputs]
        self.names = [f"{each.name} = {label}" for each in attributes for label in each.labels]
        sizes = [len(each.labels) for each in attributes]
        self.inputs = frozen_indices(np.repeat(np.arange(len(sizes)), sizes))  # of each test
        self._columns, self._firsts = header.inputs, np.cumsum([0, *sizes])[:-1]

    def passed(self, data: Dataset) -> Indices:
        """Rows by inputs: the test that each cell passes."""
        numbers = data.stacked(self._columns).T + self._firsts
        return frozen_indices(np.nan_to_num(numbers, nan=_NONE))


@dataclass(frozen=True, eq=False)
class PrismRules(ClassifierModel, tag="prism/1"):
    tests: Indices  # rule after rule
    starts: Indices  # of each rule in `tests`, and then their end
    classes: Indices

    def __post_init__(self) -> None:
        if len(self.starts) != len(self.classes) + 1:
            raise ValueError("each rule needs its tests")

    @property
    def rules(self) -> list[list[int]]:
        return [self.tests[start:end].tolist() for start, end in pairwise(self.starts)]

    def first_rules(self, data: Dataset) -> Indices:
        """The first rule that covers each row."""
        tests, found = _Tests(self.header), np.full(len(data), _NONE, dtype=np.int32)
        _match(tests.passed(data), tests.inputs, self.tests, self.starts, found)
        return found

    def distributions(self, data: Dataset) -> Floats:
        rules, answers = self.first_rules(data), np.zeros((len(data), self.header.class_count))
        covered = flagged(rules != _NONE)
        answers[covered, self.classes[rules[covered]]] = 1
        return answers

    def rows_behind(self, data: Dataset, item: int) -> Indices:
        return flagged(self.first_rules(data) == item)

    def text(self) -> str:
        conditions = self._conditions("\n   and ")
        lines = map("If {} then {}".format, conditions, self._labels())
        return "\n".join(["Prism rules", "-" * 10, *lines, ""])

    def views(self, data: Dataset) -> list[View]:
        rules = self.first_rules(data)
        covered = np.bincount(rules[rules != _NONE], minlength=len(self.classes))
        headers = (Message("Rule"), Message("Predicts"), Message("Rows"))
        columns = (self._conditions(" ∧ "), self._labels(), covered.astype(np.int32))
        return [Table(Message("Rules"), headers, columns, opens_rows=True)]

    def _conditions(self, joint: str) -> tuple[str, ...]:
        names = _Tests(self.header).names
        return tuple(joint.join(names[test] for test in rule) or "true" for rule in self.rules)

    def _labels(self) -> tuple[str, ...]:
        return tuple(self.header.class_attribute.labels[label] for label in self.classes)


@dataclass(frozen=True, kw_only=True)
class Prism(Classifier):
    """PRISM (Cendrowska, 1987)."""

    summary = N_("Cover each class with rules, adding the most accurate test until none is wrong.")
    help = N_(
        "A test’s accuracy is p/t: of the t rows that it leaves, p have the class. On a tie the "
        "larger p wins. Nothing is pruned, and a row that no rule covers is left unclassified."
    )
    accepts = Accepts(inputs=NOMINAL, target=NOMINAL, missing=False, weights=False)

    def train(self, data: Dataset) -> PrismRules:
        data, tests = data.labelled(), _Tests(data)
        cells, rule = tests.passed(data), np.empty(len(data.inputs), dtype=np.int32)
        listed, starts, classes = list[int](), [0], []
        for label in range(data.class_count):
            progress.report(Message("Building the model"), label / data.class_count)
            wanted, left = data.target == label, np.ones(len(data), dtype=bool)
            counts = _counts(cells, wanted, len(tests.names))
            rows, scratch = np.empty(len(data), dtype=np.int32), np.empty_like(counts)
            while (wanted & left).any():
                length = _grow_rule(cells, tests.inputs, wanted, left, counts, scratch, rows, rule)
                listed += rule[:length].tolist()
                starts.append(len(listed))
                classes.append(label)
        return PrismRules(data.header, *map(frozen_indices, (listed, starts, classes)))

    def working(self, data: Dataset, model: PrismRules, focus: Focus) -> Iterator[Step]:
        data, tests = data.labelled(), _Tests(data)
        cells, left = tests.passed(data), np.ones((data.class_count, len(data)), dtype=bool)
        for rule, label in zip(model.rules[:_MAX_RULES_WORKED], model.classes, strict=False):
            name, covered = data.class_attribute.labels[label], left[label].copy()
            for place, test in enumerate(rule):
                counts = _counts(cells[covered], data.target[covered] == label, len(tests.names))
                yield _test_step(tests, counts, rule[:place], test, name)
                covered &= cells[:, tests.inputs[test]] == test
            left[label] &= ~covered
            count = float(np.count_nonzero(data.target[left[label]] == label))
            yield Step(
                Message("The rule is finished. Take out the rows that it covers."),
                formulas=(
                    _rule_text(tests, rule, name),
                    Message("Rows of {label} still to cover = {count}", label=name, count=count),
                ),
                figures=(NamedValue(Message("Rows still to cover"), count),),
            )


def _test_step(tests: _Tests, counts: Indices, before: list[int], best: int, label: str) -> Step:
    shown = flagged((counts[0] > 0) & ~np.isin(tests.inputs, tests.inputs[before]))
    shown = np.union1d(shown[:_MAX_TESTS_SHOWN], [best])
    totals, positives = counts[:, shown]
    table = Table(
        "",
        (Message("Condition"), "p", "t", "p/t"),
        (tuple(tests.names[test] for test in shown), positives, totals, positives / totals),
        marked=(int(np.searchsorted(shown, best)),),
    )
    accuracy = counts[1, best] / counts[0, best]
    return Step(
        Message(
            "Which test best fills the gap? {rule}", rule=_rule_text(tests, before, label, "?")
        ),
        formulas=(f"p/t = {counts[1, best]}/{counts[0, best]}",),
        tables=(table,),
        given=(table.blanked(1, 2, 3),),
        figures=(
            NamedValue(Message("Condition"), tests.names[best]),
            NamedValue("p/t", float(accuracy)),
        ),
        task=Message(
            "Which is the best test {number} for this rule of {label}?",
            number=len(before) + 1,
            label=label,
        ),
    )


def _rule_text(tests: _Tests, rule: list[int], label: str, *more: str) -> Message:
    conditions = " ∧ ".join([*(tests.names[test] for test in rule), *more])
    return Message("If {conditions} then {label}", conditions=conditions, label=label)


def _counts(cells: Indices, wanted: Flags, tests: int) -> Indices:
    """For each test, t and then p: the rows that pass it, and the wanted ones among them."""
    counts = [np.bincount(part.ravel(), minlength=tests) for part in (cells, cells[wanted])]
    return np.array(counts, dtype=np.int32)


@kernel
def _grow_rule(
    cells: Matrix[Indices],
    inputs: Indices,
    wanted: Flags,
    left: Flags,
    counts: Matrix[Indices],
    scratch: Matrix[Indices],
    rows: Indices,
    rule: Indices,
) -> int:
    """Fill `rule` and return its length. The rows that it covers leave `left` and `counts`."""
    size, positives, length = 0, 0, 0
    for row in range(len(left)):
        rows[size] = row
        size += left[row]
        positives += left[row] & wanted[row]
    while positives < size and length < len(rule):
        best = _best_test(scratch if length else counts, inputs, rule, length)
        rule[length], kept, positives = best, 0, 0
        length += 1
        for place in range(size):
            rows[kept] = rows[place]
            kept += cells[rows[place], inputs[best]] == best
        size = kept
        for test in range(len(inputs)):
            scratch[0, test], scratch[1, test] = 0, 0
        for place in range(size):
            positives += wanted[rows[place]]
            _count_row(cells, rows[place], wanted, 1, scratch)
    for place in range(size):
        left[rows[place]] = False
        _count_row(cells, rows[place], wanted, -1, counts)
    return length


@kernel(inline=True)
def _count_row(
    cells: Matrix[Indices], row: int, wanted: Flags, amount: int, counts: Matrix[Indices]
) -> None:
    for place in range(cells.shape[1]):
        counts[0, cells[row, place]] += amount
        counts[1, cells[row, place]] += amount * wanted[row]


@kernel
def _best_test(counts: Matrix[Indices], inputs: Indices, rule: Indices, length: int) -> int:
    best, best_total, best_positives = _NONE, 1, 0
    for test in range(len(inputs)):
        total, positives = np.int64(counts[0, test]), np.int64(counts[1, test])
        lead = positives * best_total - best_positives * total
        if lead > 0 or (lead == 0 and positives > best_positives):
            is_new = True
            for place in range(length):
                is_new = is_new and inputs[rule[place]] != inputs[test]
            if is_new:
                best, best_total, best_positives = test, int(total), int(positives)
    return best


@kernel(checked=True)
def _match(
    cells: Matrix[Indices], inputs: Indices, tests: Indices, starts: Indices, found: Indices
) -> None:
    for row in range(len(cells)):
        for rule in range(len(starts) - 1):
            place = starts[rule]
            while place < starts[rule + 1] and cells[row, inputs[tests[place]]] == tests[place]:
                place += 1
            if place == starts[rule + 1]:
                found[row] = rule
                break
