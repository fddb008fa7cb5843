"""DescribeClusters: hand the clusters to a rule or tree learner."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Annotated

from algorithms.classifiers.base import Classifier, ClassifierModel
from algorithms.classifiers.evaluate import check_evaluation
from algorithms.classifiers.trees.part import PART
from algorithms.clusterers.base import BaseClusterer, Clusterer, ClusterModel, WrappingModel
from algorithms.clusterers.evaluation.views import with_clusters
from algorithms.clusterers.kmeans.scheme import SimpleKMeans
from algorithms.core.arrays import Indices
from algorithms.core.messages import N_, Message
from algorithms.data.attribute import Kind
from algorithms.data.dataset import Dataset
from algorithms.schemes.accepts import ANYTHING, Accepts
from algorithms.schemes.options import Option
from algorithms.schemes.scheme import Focus
from algorithms.stats.probability import likeliest
from algorithms.views.base import View
from algorithms.views.step import Step


def _with_cluster_class(model: ClusterModel, data: Dataset) -> Dataset:
    """The rows with their cluster as the class."""
    names = [each.name for each in data.attributes if each.kind is Kind.STRING]
    return with_clusters(data.without(names), model.training_clusters(data), model.cluster_count)


@dataclass(frozen=True, eq=False)
class DescribedClusters(WrappingModel, tag="describeclusters/1"):
    description: ClassifierModel
    right: int
    total: int

    def views(self, data: Dataset) -> list[View]:
        return self.description.views(_with_cluster_class(self.inner, data))

    def rows_behind(self, data: Dataset, item: int) -> Indices:
        return self.description.rows_behind(_with_cluster_class(self.inner, data), item)

    def text(self) -> str:
        fit = Message(
            "The description puts {right} of the {total} clustered rows in their own cluster.",
            right=self.right,
            total=self.total,
        )
        return f"{self.description.text()}\n{fit}\n\n{self.inner.text()}"


@dataclass(frozen=True, kw_only=True)
class DescribeClusters(Clusterer):
    """Trains `learner` to predict the clusters that `clusterer` finds."""

    summary = N_("Find clusters, then learn rules or a tree that say which rows are in each.")
    accepts = Accepts(inputs=ANYTHING, min_inputs=1)
    focuses = ("node",)

    learner: Annotated[
        Classifier,
        Option("-L", "learner", N_("The rule or tree learner that describes them"), common=True),
    ] = field(default_factory=PART)
    clusterer: BaseClusterer = field(default_factory=SimpleKMeans)

    def check(self, data: Dataset) -> None:
        super().check(data)
        self.clusterer.check(data)

    def train(self, data: Dataset) -> DescribedClusters:
        inner = self.clusterer.train(data)
        labelled = _with_cluster_class(inner, data).labelled()
        check_evaluation(labelled, None)
        description = self.learner.fit(labelled)
        right = int((likeliest(description.distributions(labelled)) == labelled.target).sum())
        return DescribedClusters(data.header, inner, description, right, len(labelled))

    def working(self, data: Dataset, model: DescribedClusters, focus: Focus) -> Iterator[Step]:
        labelled = _with_cluster_class(model.inner, data).labelled()
        return self.learner.working(labelled, model.description, focus)
