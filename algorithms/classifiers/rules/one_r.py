"""OneR: one rule on the one attribute that makes the fewest errors."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from algorithms.classifiers.base import Classifier, ClassifierModel, FoldRunner
from algorithms.classifiers.rules.zero_r import fit_baseline
from algorithms.core.arrays import Floats, Indices, Matrix
from algorithms.core.formats import readable, rounded, shortest
from algorithms.core.kernels import kernel
from algorithms.core.messages import N_, Message
from algorithms.data.dataset import Dataset
from algorithms.schemes.accepts import NOMINAL, Accepts
from algorithms.schemes.options import Option
from algorithms.schemes.scheme import Focus
from algorithms.stats.contingency import TableCounter, Tally
from algorithms.views.base import View
from algorithms.views.step import NamedValue, Step, with_rules
from algorithms.views.table import Table

_MAX_ATTRIBUTES_SHOWN = 50
_MAX_BRANCHES_SHOWN = 200


@dataclass(frozen=True, eq=False)
class OneRule(ClassifierModel, tag="oner/1"):
    """A branch for each label or interval, and a last one for a missing value."""

    column: int
    breaks: Floats  # between the intervals; a value equal to one goes right
    counts: Floats  # branches by classes

    @property
    def correct(self) -> float:
        return float(self.counts.max(axis=1).sum())

    def branches_of(self, data: Dataset) -> Indices:
        values = data.columns[self.column]
        if not self.header.attributes[self.column].is_nominal:
            places = np.searchsorted(self.breaks, values, side="right")
            values = np.where(np.isnan(values), np.nan, places)
        return np.fmin(values, len(self.counts) - 1).astype(np.int32)

    def distributions(self, data: Dataset) -> Floats:
        answers = np.zeros((len(data), self.counts.shape[1]))
        answers[np.arange(len(data)), self.counts.argmax(axis=1)[self.branches_of(data)]] = 1
        return answers

    def rows_behind(self, data: Dataset, item: int) -> Indices:
        return np.flatnonzero(self.branches_of(data) == item).astype(np.int32)

    def text(self) -> str:
        classes = self.header.class_attribute.labels
        rules = zip(self._conditions(), self.counts.argmax(axis=1), strict=False)
        return "".join(
            [
                f"{self.header.names[self.column]}:\n",
                *(f"\t{condition}\t-> {classes[best]}\n" for condition, best in rules),
                f"({rounded(self.correct)}/{rounded(self.counts.sum())} instances correct)\n",
            ]
        )

    def views(self, data: Dataset) -> list[View]:
        return [self.table(Message("Rule"))]

    def table(self, title: Message | str, limit: int | None = None) -> Table:
        conditions, classes = self._conditions()[:limit], self.header.class_attribute.labels
        counts = self.counts[: len(conditions)]
        errors = (f"{readable(row.sum() - row.max())}/{readable(row.sum())}" for row in counts)
        return Table(
            title,
            (self.header.names[self.column], *classes, Message("Predicts"), Message("Errors")),
            (
                tuple(conditions),
                *map(np.ascontiguousarray, counts.T),
                tuple(classes[best] for best in counts.argmax(axis=1)),
                tuple(errors),
            ),
            opens_rows=limit is None,
        )

    def _conditions(self) -> list[str]:
        attribute = self.header.attributes[self.column]
        if attribute.is_nominal:
            conditions = list(attribute.labels)
        elif len(self.breaks):
            spell = attribute.text if attribute.is_time else shortest
            conditions = [f"< {spell(value)}" for value in self.breaks]
            conditions.append(f">= {spell(self.breaks[-1])}")
        else:
            conditions = ["not ?"]
        return conditions + ["?"] * bool(self.counts[-1].any())


@dataclass(frozen=True, kw_only=True)
class OneR(Classifier):
    """1R (Holte, 1993): the one-attribute rule with the fewest training errors."""

    summary = N_("Predict from the one attribute whose rule makes the fewest errors.")
    help = N_(
        "Each value of an attribute predicts its commonest class. Numbers are first cut into "
        "intervals, and a missing value counts as a value of its own."
    )
    accepts = Accepts(target=NOMINAL, weights=False)

    min_bucket: Annotated[
        int,
        Option(
            "-B",
            "minBucketSize",
            N_("The fewest rows of its commonest class that an interval needs"),
            at_least=1,
            common=True,
        ),
    ] = 6

    def train(self, data: Dataset) -> ClassifierModel:
        if not data.inputs:
            return fit_baseline(data)
        return _fewest_errors(self._rules(data, TableCounter.of(data).tallies()))

    def fold_runner(self, data: Dataset) -> FoldRunner:
        if not data.inputs:
            return super().fold_runner(data)
        counter = TableCounter.of(data)

        def run(train: Indices, test: Indices) -> Floats:
            rule = _fewest_errors(self._rules(data, counter.tallies(train, test)))
            return rule.distributions(data.take(test))

        return run

    def working(self, data: Dataset, model: ClassifierModel, focus: Focus) -> Iterator[Step]:
        if not data.inputs:
            return
        rules = self._rules(data, TableCounter.of(data).tallies())
        total = float(rules[0].counts.sum())
        buckets = Message(
            "From the smallest number up, an interval takes {rows} rows of one class, and goes on "
            "while that class or the same number follows.",
            rows=self.min_bucket,
        )
        for rule in rules[:_MAX_ATTRIBUTES_SHOWN]:
            name, errors = data.names[rule.column], total - rule.correct
            table = rule.table("", _MAX_BRANCHES_SHOWN)
            sentence = Message("Try {name}: each value predicts its commonest class.", name=name)
            is_numeric = data.attributes[rule.column].is_numeric
            yield Step(
                sentence,
                formulas=(Message("Total errors = {errors}/{total}", errors=errors, total=total),),
                tables=(table,),
                given=(table.blanked(-2, -1),),
                figures=(NamedValue(Message("Total errors"), errors),),
                task=with_rules(sentence, buckets) if is_numeric else "",
            )
        best = _fewest_errors(rules)
        totals = [(data.names[rule.column], total - rule.correct) for rule in rules]
        headers = (Message("Attribute"), Message("Total errors"))
        table = Table.of_rows("", headers, totals, marked=(rules.index(best),))
        yield Step(
            Message("Keep {name}, the first with the fewest errors.", name=data.names[best.column]),
            tables=(table, best.table(Message("Rule"), _MAX_BRANCHES_SHOWN)),
            given=(table.blanked(),),
            figures=(NamedValue(Message("Attribute"), data.names[best.column]),),
            question=Message("Which attribute does OneR keep?"),
        )

    def _rules(self, data: Dataset, tallies: list[Tally]) -> list[OneRule]:
        header, rules = data.header, []
        for column, tally in zip(data.inputs, tallies, strict=True):
            if (attribute := data.attributes[column]).is_nominal:
                breaks, counts = np.empty(0), tally.by_label(len(attribute.labels))
            else:
                breaks, counts = _intervals(tally, self.min_bucket)
            rules.append(
                OneRule(header, column, breaks, np.vstack([counts, tally.missing_by_class()]))
            )
        return rules


def _fewest_errors(rules: list[OneRule]) -> OneRule:
    return max(rules, key=lambda rule: rule.correct)


def _intervals(tally: Tally, min_bucket: int) -> tuple[Floats, Floats]:
    max_buckets = min(tally.known, int(tally.weights.sum()) // min_bucket) + 2
    breaks, counts = np.empty(max_buckets), np.zeros((max_buckets, tally.class_count))
    buckets = _fill_buckets(*tally.known_part(), min_bucket, breaks, counts)
    majorities = counts[:buckets].argmax(axis=1)
    starts = np.flatnonzero(np.diff(majorities, prepend=-1))
    return breaks[starts[1:]], np.add.reduceat(counts[:buckets], starts)


@kernel
def _majority(counts: Matrix[Floats], bucket: int) -> int:
    best = 0
    for label in range(counts.shape[1]):
        if counts[bucket, label] > counts[bucket, best]:
            best = label
    return best


@kernel
def _fill_buckets(
    values: Floats,
    classes: Indices,
    weights: Floats,
    min_bucket: int,
    breaks: Floats,
    counts: Matrix[Floats],
) -> int:
    """Count each distinct value in the next bucket, then keep it there or move it back.

    Fills `counts`, buckets by classes, and each bucket's lower break. Returns how many there are.
    """
    buckets, pair, previous = 0, 0, 0.0
    while pair < len(values):
        value, weight = values[pair], 0.0
        while pair < len(values) and values[pair] == value:
            counts[buckets, classes[pair]] += weights[pair]
            weight += weights[pair]
            pair += 1
        if weight == 0:
            continue
        running = _majority(counts, buckets - 1) if buckets else 0
        if buckets and (
            counts[buckets - 1, running] < min_bucket or running == _majority(counts, buckets)
        ):
            for label in range(counts.shape[1]):
                counts[buckets - 1, label] += counts[buckets, label]
                counts[buckets, label] = 0.0
        else:
            middle = (previous + value) / 2
            breaks[buckets] = middle if previous < middle <= value else value
            buckets += 1
        previous = value
    return max(buckets, 1)
