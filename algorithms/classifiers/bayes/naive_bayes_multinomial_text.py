"""NaiveBayesMultinomialText: multinomial naive Bayes, straight from string attributes."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from algorithms.classifiers.rules.zero_r import class_weights
from algorithms.classifiers.words import WordLearner, WordModel
from algorithms.core.arrays import Floats, distinct
from algorithms.core.formats import shortest
from algorithms.core.java_hash import hash_order
from algorithms.core.messages import N_, Message
from algorithms.data.dataset import Dataset
from algorithms.stats.probability import softmax
from algorithms.views.base import View
from algorithms.views.table import Table

_MAX_CLASSES_SHOWN = 30


@dataclass(frozen=True, eq=False)
class MultinomialTextModel(WordModel, tag="naivebayesmultinomialtext/1"):
    documents: Floats  # in each class, and one more
    entries: Floats  # classes by words: the count and one more, or 0 where it was too rare

    @property
    def likelihoods(self) -> Floats:
        totals = self.entries.sum(axis=1, keepdims=True)
        return np.where(self.entries > 0, self.entries, 1) / np.where(totals > 0, totals, 1)

    def distributions(self, data: Dataset) -> Floats:
        sums = self.weighted_sums(data, np.log(self.likelihoods), whole_texts=False)
        return softmax(sums + np.log(self.documents)[:, None]).T.copy()

    def text(self) -> str:
        def line(cells: list[str]) -> str:
            return "".join(f"{cell:>11}\t" for cell in cells)

        labels = self.header.class_attribute.labels
        headings = [label[:11] for label in labels]
        entries = dict(zip(self.words, self.entries.T.tolist(), strict=True))
        return "\n".join(
            [
                f"Dictionary size: {len(self.words)}\n",
                f"The independent frequency of a class\n{'-' * 38}",
                *(f"{name}\t{shortest(n)}" for name, n in zip(labels, self.documents, strict=True)),
                f"\nThe frequency of a word given the class\n{'-' * 41}\n{line(headings)}",
                *(
                    line([shortest(n) if n else "<laplace=1>" for n in entries[word]]) + word
                    for word in hash_order(self.words)
                ),
                "",
            ]
        )

    def views(self, data: Dataset) -> list[View]:
        labels = self.header.class_attribute.labels[:_MAX_CLASSES_SHOWN]
        title, columns = Message("Word probabilities"), self.likelihoods[: len(labels)]
        return [Table(title, (Message("Word"), *labels), (self.words, *columns), decimals=6)]


@dataclass(frozen=True, kw_only=True)
class NaiveBayesMultinomialText(WordLearner):
    """The multinomial event model of naive Bayes (McCallum and Nigam, 1998)."""

    summary = N_("Naive Bayes for texts, with no filter needed first.")
    help = N_("It reads only the string attributes, and cuts Chinese into words.")

    def train(self, data: Dataset) -> MultinomialTextModel:
        rows, reader = data.labelled(), self.reader()
        words, cells = reader.dictionary(rows)
        values, classes = reader.values(cells, rows.weights), rows.only_class().codes(0)[cells.rows]
        entries = np.zeros((data.class_count, len(words)))
        starts = np.searchsorted(cells.rows, np.arange(0, len(rows), self.period or len(rows) or 1))
        for start, end in pairwise([*starts, len(values)]):
            seen = distinct(cells.words[start:end])
            entries[:, seen] += entries[:, seen] == 0
            np.add.at(entries, (classes[start:end], cells.words[start:end]), values[start:end])
            entries[:, seen] *= entries[:, seen] >= self.least_count
        kept = np.flatnonzero(entries.any(axis=0))
        kept = kept[np.argsort((entries[:, kept] > 0).argmax(axis=0), kind="stable")]
        known, documents = tuple(words[word] for word in kept), class_weights(rows) + 1
        return MultinomialTextModel(data.header, reader, known, documents, entries[:, kept])
