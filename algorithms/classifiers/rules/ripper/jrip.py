"""JRip: an ordered list of rules, from the rarest class to the commonest."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Annotated

import numpy as np

from algorithms.classifiers.base import Classifier, ClassifierModel
from algorithms.classifiers.rules.ripper.conditions import (
    SIGNS,
    Condition,
    Conjunction,
    covered,
    simplified,
)
from algorithms.classifiers.rules.ripper.covering import Coverer, Habits
from algorithms.classifiers.rules.ripper.growing import Grower
from algorithms.core import progress
from algorithms.core.arrays import Floats, Indices, frozen, frozen_indices
from algorithms.core.formats import hundredths
from algorithms.core.messages import N_, Message
from algorithms.data.dataset import Dataset
from algorithms.schemes.accepts import NOMINAL, Accepts
from algorithms.schemes.options import Option
from algorithms.views.base import Groups, View
from algorithms.views.table import Table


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
        totals = counts.sum(axis=1, keepdims=True)
        return np.asarray((counts / np.where(totals > 0, totals, 1))[_deciding(self.rules, data)])

    def rows_behind(self, data: Dataset, item: int) -> Indices:
        return frozen_indices(np.flatnonzero(_deciding(self.rules, data) == item))

    def text(self) -> str:
        target = self.header.class_attribute
        lines = (
            f"{self._wording(rule)} => {target.name}={target.labels[head]} "
            f"({hundredths(counts.sum())}/{hundredths(counts.sum() - counts[head])})\n"
            for rule, head, counts in zip(self.rules, self._heads, self.counts, strict=True)
        )
        return f"JRIP rules:\n===========\n\n{''.join(lines)}\nNumber of Rules : {len(self.ends)}\n"

    def views(self, data: Dataset) -> list[View]:
        totals = self.counts.sum(axis=1)
        columns = (
            np.arange(1, len(totals) + 1, dtype=np.int32),
            tuple(self._wording(rule) or Message("Otherwise") for rule in self.rules),
            Groups("", self._heads, self.header.class_attribute.labels),
            totals,
            totals - self.counts.max(axis=1),
        )
        headers = (
            Message("Rule"),
            Message("If"),
            Message("Then"),
            Message("Rows"),
            Message("Errors"),
        )
        return [Table(Message("Rules"), headers, columns, opens_rows=True)]

    @property
    def _heads(self) -> Indices:
        commonest = self.counts.sum(axis=0).argmax()
        return frozen_indices(
            np.where(self.counts.any(axis=1), self.counts.argmax(axis=1), commonest)
        )

    def _wording(self, rule: Conjunction) -> str:
        names, attributes = self.header.names, self.header.attributes
        return " and ".join(
            f"({names[column]} {SIGNS[test]} {attributes[column].text(value)})"
            for column, test, value in rule
        )


@dataclass(frozen=True, kw_only=True)
class JRip(Classifier):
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
        np.add.at(counts, (_deciding(rules, data), data.target.astype(np.intp)), data.weights)
        used = [place for place, rule in enumerate(rules) if counts[place].any() or not rule]
        tests = frozen([test for place in used for test in rules[place]]).reshape(-1, 3)
        ends = frozen_indices(np.cumsum([len(rules[place]) for place in used]))
        return RipperRules(data.header, tests, ends, counts[used])

    def _rules(self, data: Dataset) -> Iterator[Conjunction]:
        habits = Habits(
            self.folds, self.min_weight, self.optimisations, self.prune, self.check_error_rate
        )
        grower, random = Grower(data), np.random.default_rng(self.seed % 2**32)
        sizes = np.bincount(data.target.astype(np.intp), data.weights)
        labels = [label for label in np.argsort(sizes, kind="stable").tolist() if sizes[label]]
        in_play = np.ones(len(data), dtype=np.bool_)
        for done, label in enumerate(labels[:-1]):
            progress.report(Message("Learning rules"), done / (len(labels) - 1))
            if not in_play.any():
                return
            for rule in Coverer(grower, label, in_play, habits, random).rules():
                in_play = in_play & ~covered(rule, data)
                yield simplified(rule)


def _deciding(rules: list[Conjunction], data: Dataset) -> Indices:
    first = np.zeros(len(data), dtype=np.int32)
    for place in reversed(range(len(rules))):
        first[covered(rules[place], data)] = place
    return first
