"""BayesNet's options, and its training: labels, then arcs, then tables."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Annotated

from algorithms.classifiers.base import Classifier
from algorithms.classifiers.bayes.bayes_net.bif import SavedNetwork, comparison_text
from algorithms.classifiers.bayes.bayes_net.model import BayesNetModel
from algorithms.classifiers.bayes.bayes_net.scores import Counter
from algorithms.classifiers.bayes.bayes_net.searches import K2, StructureSearch
from algorithms.core.messages import N_
from algorithms.data.dataset import Dataset
from algorithms.filters.base import chained
from algorithms.filters.cleaning.replace_missing import ReplaceMissingValues
from algorithms.filters.discretize.supervised import SupervisedDiscretize
from algorithms.schemes.options import Option, Role
from algorithms.schemes.scheme import Focus, Scheme
from algorithms.views.step import Step


@dataclass(frozen=True, kw_only=True)
class SimpleEstimator(Scheme):
    """Relative frequencies under a Dirichlet prior."""

    family = "estimator"
    summary = N_("Fill a network’s tables by counting, with a little added to each count.")

    alpha: Annotated[
        float,
        Option(
            "-A", "alpha", N_("What is added to each count"), at_least=0, at_most=1e100, common=True
        ),
    ] = 0.5


@dataclass(frozen=True, kw_only=True)
class BayesNet(Classifier):
    """A Bayesian network classifier (Friedman, Geiger and Goldszmidt, 1997)."""

    summary = N_("A Bayesian network: a graph of dependences, with a table for each node.")
    help = N_(
        "Numbers are cut into bins first, and missing values take the commonest label. With one "
        "parent for each node the network is naive Bayes: allow two, or choose TAN, to find arcs "
        "between attributes."
    )
    focuses = ("row",)

    ad_tree: Annotated[
        bool, Option("-D", "useADTree", N_("Weka’s way of counting; it changes only the text"))
    ] = True
    compared: Annotated[
        str, Option("-B", "BIFFile", N_("An XML BIF network to compare with"), role=Role.FILE)
    ] = ""
    search: Annotated[
        StructureSearch,
        Option("-Q", "searchAlgorithm", N_("How the arcs are found"), trailing=True, common=True),
    ] = field(default_factory=K2)
    estimator: Annotated[
        SimpleEstimator, Option("-E", "estimator", N_("How the tables are filled"), trailing=True)
    ] = field(default_factory=SimpleEstimator)

    @property
    def may_differ_from_weka(self) -> bool:
        return self.search.may_differ_from_weka or bool(self.compared)

    def train(self, data: Dataset) -> BayesNetModel:
        filters, rows = chained([SupervisedDiscretize(), ReplaceMissingValues()], data.labelled())
        network, counter, prior = self.search.network(rows), Counter(rows), self.estimator.alpha
        counts = tuple(
            counter.counts(*family, rows.weights) + prior for family in enumerate(network)
        )
        model = BayesNetModel(
            data.header,
            filters,
            rows.header,
            tuple(network),
            counts,
            prior,
            len(rows),
            self.ad_tree,
        )
        if not self.compared:
            return model
        learnt = SavedNetwork(network, model.probabilities_by_node)
        text = comparison_text(learnt, SavedNetwork.read(self.compared, rows), rows)
        return replace(model, comparison=text)

    def working(self, data: Dataset, model: BayesNetModel, focus: Focus) -> Iterator[Step]:
        for number, row in focus.rows(data):
            yield from model.row_steps(number, row)
