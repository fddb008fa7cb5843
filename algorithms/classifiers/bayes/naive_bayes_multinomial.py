"""Multinomial naive Bayes: each attribute counts how often a word occurs."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, partial

import numpy as np

from algorithms.classifiers.base import Classifier, ClassifierModel, FoldRunner
from algorithms.classifiers.rules.zero_r import class_weights
from algorithms.core.arrays import Floats, Indices
from algorithms.core.formats import readable, rounded
from algorithms.core.messages import N_, Message
from algorithms.data.dataset import Dataset
from algorithms.schemes.accepts import NOMINAL, NUMERIC, Accepts, Offer, Refusal
from algorithms.schemes.scheme import Focus
from algorithms.stats.probability import softmax
from algorithms.views.base import Alternatives, View
from algorithms.views.plot import Axis, Bars, Plot
from algorithms.views.step import NamedValue, Step
from algorithms.views.table import Table

_MAX_WORDS_SHOWN = 25
_MAX_CLASSES_SHOWN = 30
_MAX_COUNT = 1e200


@dataclass(frozen=True, eq=False)
class Occurrences:
    """The cells that are neither 0 nor missing. Word counts have few."""

    rows: np.ndarray
    words: np.ndarray
    counts: Floats

    @classmethod
    def of(cls, data: Dataset) -> "Occurrences":
        cells = data.listed()
        cells = cells.only(np.abs(cells.values) > 0)
        return cls(cells.rows, cells.cell_columns(), cells.values)

    def within(self, rows: Indices, total: int) -> "Occurrences":
        """Those of some distinct rows, numbered by their place in `rows`."""
        places = np.full(total, -1)
        places[rows] = np.arange(len(rows))
        kept = np.flatnonzero((moved := places[self.rows]) >= 0)
        return Occurrences(moved[kept], self.words[kept], self.counts[kept])


@dataclass(frozen=True, eq=False)
class MultinomialModel(ClassifierModel, tag="naivebayesmultinomial/1"):
    documents: Floats  # in each class
    counts: Floats  # classes by words

    @property
    def priors(self) -> Floats:
        return np.asarray((self.documents + 1) / (self.documents + 1).sum())

    @property
    def likelihoods(self) -> Floats:
        return np.asarray((self.counts + 1) / (self.counts + 1).sum(axis=1, keepdims=True))

    @property
    def words(self) -> tuple[str, ...]:
        return tuple(map(self.header.names.__getitem__, self.header.inputs))

    def log_products(self, found: Occurrences, rows: int) -> Floats:
        """Rows by classes."""
        logs = np.log(self.likelihoods)
        sums = [np.bincount(found.rows, found.counts * log[found.words], rows) for log in logs]
        return np.asarray(np.array(sums).T + np.log(self.priors))

    def posteriors(self, found: Occurrences, rows: int) -> Floats:
        with np.errstate(all="ignore"):
            return np.nan_to_num(softmax(self.log_products(found, rows).T).T.copy())

    def distributions(self, data: Dataset) -> Floats:
        return self.posteriors(Occurrences.of(data), len(data))

    def text(self) -> str:
        labels = self.header.class_attribute.labels
        # Most words are rare, and so share a few probabilities.
        spell = cache(partial(rounded, decimals=2))
        words = zip(self.words, self.likelihoods.T.tolist(), strict=True)
        return "\n".join(
            [
                self.class_text(),
                f"\nThe probability of a word given the class\n{'-' * 41}",
                "\t".join(["", *labels, ""]),
                *("\t".join([word, *map(spell, row), ""]) for word, row in words),
                "",
            ]
        )

    def class_text(self) -> str:
        return class_lines("The independent probability of a class", self.header, self.priors)

    def views(self, data: Dataset) -> list[View]:
        labels = self.header.class_attribute.labels[:_MAX_CLASSES_SHOWN]
        plots = tuple(map(self._log_ratio_plot, range(len(labels))))
        table = Table(
            Message("Word probabilities"),
            (Message("Word"), *labels),
            (self.words, *self.likelihoods[: len(labels)]),
            decimals=6,
        )
        return [Alternatives(Message("Telling words"), Message("Class"), plots), table]

    def _log_ratio_plot(self, label: int) -> Plot:
        others = self.counts.sum(axis=0) - self.counts[label] + 1
        ratios = np.log(self.likelihoods[label] / (others / others.sum()))
        order, words = np.argsort(-ratios, kind="stable")[:_MAX_WORDS_SHOWN], self.words
        return Plot(
            self.header.class_attribute.labels[label],
            Axis(Message("Log ratio against the other classes")),
            Axis(ticks=tuple(words[word] for word in order)),
            (Bars(np.arange(float(len(order))), ratios[order], horizontal=True, colour=label),),
        )


@dataclass(frozen=True, kw_only=True)
class NaiveBayesMultinomial(Classifier):
    """The multinomial event model of naive Bayes (McCallum and Nigam, 1998)."""

    summary = N_("Naive Bayes for word counts.")
    help = N_(
        "Each occurrence of a word multiplies a class by that word’s share of the class’s words. "
        "Make the counts from text with StringToWordVector."
    )
    accepts = Accepts(inputs=NUMERIC, target=NOMINAL, min_inputs=1)
    focuses = ("row",)

    @property
    def keeps_sparse(self) -> bool:
        return True

    def check(self, data: Dataset) -> None:
        try:
            super().check(data)
        except Refusal as refusal:
            if all(a.is_nominal or a.is_numeric for a in data.attributes):
                raise
            counting = Offer(Message("Count the words"), "StringToWordVector -C")
            others = (idea for idea in refusal.ideas if idea.label != counting.label)
            raise Refusal(refusal.message, [counting, *others]) from None
        _check_counts(data)

    def train(self, data: Dataset) -> MultinomialModel:
        return _fit(data.header, data.only_class(), Occurrences.of(data))

    def fold_runner(self, data: Dataset) -> FoldRunner:
        header, found = data.header, Occurrences.of(data)
        classes = data.only_class()

        def run(train: Indices, test: Indices) -> Floats:
            weights = np.bincount(train, minlength=len(data)) * data.weights
            model = _fit(header, classes.with_weights(weights), found)
            return model.posteriors(found.within(test, len(data)), len(test))

        return run

    def working(self, data: Dataset, model: MultinomialModel, focus: Focus) -> Iterator[Step]:
        labels = data.class_attribute.labels[:_MAX_CLASSES_SHOWN]
        if focus.row is None:
            headers = (Message("Class"), Message("Rows"), Message("Prior"), Message("Total words"))
            columns = (model.documents, model.priors, model.counts.sum(axis=1))
            table = Table("", headers, (data.class_attribute.labels, *columns))
            yield Step(
                Message("Count the rows and the words of each class, and add one to every count."),
                formulas=(
                    Message(
                        "P(word | class) = (its count + 1) / (the class’s words + {count})",
                        count=len(model.words),
                    ),
                ),
                tables=(table,),
                given=(table.blanked(2),),
                figures=tuple(
                    map(NamedValue, (f"P({name})" for name in labels), model.priors.tolist())
                ),
            )
        for number, row in focus.rows(data):
            yield from _row_steps(model, number, row)


def class_lines(heading: str, header: Dataset, values: Floats) -> str:
    pairs = zip(header.class_attribute.labels, values, strict=True)
    lines = (f"{label}\t{rounded(value, 2)}" for label, value in pairs)
    return "\n".join([heading, "-" * len(heading), *lines])


def _check_counts(data: Dataset) -> None:
    cells = data.listed()
    faults = cells.counts((cells.values < 0) | (cells.values > _MAX_COUNT))
    if unfit := [data.inputs[place] for place in np.flatnonzero(faults)]:
        raise Refusal(
            Message(
                "NaiveBayesMultinomial needs counts, and {name} has negative or huge values.",
                name=data.names[unfit[0]],
            ),
            [Offer.remove(data, *unfit)],
        )


def _fit(header: Dataset, classes: Dataset, found: Occurrences) -> MultinomialModel:
    width, labels = len(header.inputs), header.class_count
    # Rows with no class are counted in a spare first row, which is then dropped.
    cells = ((classes.codes(0).astype(np.intp) + 1) * width)[found.rows] + found.words
    counts = np.bincount(cells, found.counts * classes.weights[found.rows], (labels + 1) * width)
    return MultinomialModel(
        header, class_weights(classes), counts.reshape(-1, width)[1:].astype(float)
    )


def _row_steps(model: MultinomialModel, number: int, row: Dataset) -> Iterator[Step]:
    labels, found, names = row.class_attribute.labels, Occurrences.of(row), model.words
    words, totals = found.words[:_MAX_WORDS_SHOWN], (model.counts + 1).sum(axis=1)
    shown = range(min(len(labels), _MAX_CLASSES_SHOWN))
    fractions = (
        tuple(f"{readable(model.counts[i, word] + 1)}/{readable(totals[i])}" for word in words)
        for i in shown
    )
    cut = Message("The first {count} of {total} words", count=len(words), total=len(found.words))
    yield Step(
        Message("Look up each word of row {number}.", number=number + 1),
        tables=(
            Table(
                cut if len(words) < len(found.words) else "",
                (Message("Word"), Message("Count"), *(labels[i] for i in shown)),
                (tuple(names[word] for word in words), found.counts[: len(words)], *fractions),
            ),
        ),
    )
    logs, shares = model.log_products(found, 1)[0], model.distributions(row)[0]
    best = int(shares.argmax())
    headers = (Message("Class"), Message("ln of the product"), Message("Probability"))
    table = Table("", headers, (labels, logs, shares), marked=(best,))
    yield Step(
        Message("Multiply, and scale to add up to 1. {name} is likeliest.", name=labels[best]),
        formulas=(Message("ln product = ln P(class) + Σ count × ln P(word | class)"),),
        tables=(table,),
        given=(table.blanked(2),),
        figures=(NamedValue(Message("Prediction"), labels[best]),),
        question=Message("Multiply the factors. Which class is likeliest?"),
    )
