"""Weka's twins for streams of rows. Pukeko always trains in one batch, so they are other names."""

from dataclasses import dataclass

from algorithms.classifiers.bayes.naive_bayes.scheme import NaiveBayes
from algorithms.classifiers.bayes.naive_bayes_multinomial import (
    MultinomialModel,
    NaiveBayesMultinomial,
    class_lines,
)
from algorithms.core.messages import N_
from algorithms.data.dataset import Dataset


@dataclass(frozen=True, kw_only=True)
class NaiveBayesUpdateable(NaiveBayes):
    """NaiveBayes under another name."""

    summary = N_("Another name for NaiveBayes.")


@dataclass(frozen=True, eq=False)
class CountedMultinomialModel(MultinomialModel, tag="naivebayesmultinomialupdateable/1"):
    def class_text(self) -> str:
        heading = "The class counts (including Laplace correction)"
        return class_lines(heading, self.header, self.documents + 1)


@dataclass(frozen=True, kw_only=True)
class NaiveBayesMultinomialUpdateable(NaiveBayesMultinomial):
    """NaiveBayesMultinomial, whose text has counts in place of priors."""

    summary = N_("Another name for NaiveBayesMultinomial.")

    def train(self, data: Dataset) -> MultinomialModel:
        model = super().train(data)
        return CountedMultinomialModel(model.header, model.documents, model.counts)
