"""FilteredClusterer and FilteredAssociator: a filter and another scheme as one."""

from collections.abc import Iterator
from dataclasses import dataclass, field, fields, replace
from typing import Annotated, TypeAlias

from algorithms.associators.apriori import Apriori
from algorithms.associators.base import Associator
from algorithms.associators.itemsets import MiningLimits
from algorithms.associators.model import RuleModel
from algorithms.clusterers.base import BaseClusterer, Clusterer, ClusterModel
from algorithms.clusterers.kmeans.scheme import SimpleKMeans
from algorithms.core.arrays import Floats, Indices
from algorithms.core.messages import N_, Message, PukekoError
from algorithms.core.stored import Stored
from algorithms.data.arff.writer import arff_chunks
from algorithms.data.dataset import Dataset
from algorithms.data.identifiers import with_blank_identifiers
from algorithms.filters.base import AllFilter, Applied, Filter, FittedFilter, applied
from algorithms.filters.discretize.supervised import SupervisedDiscretize
from algorithms.schemes.accepts import ANYTHING, Accepts
from algorithms.schemes.command_line import describe_scheme
from algorithms.schemes.options import Option
from algorithms.schemes.scheme import Focus, Model, Scheme
from algorithms.views.base import View
from algorithms.views.step import NamedValue, Step

FirstFilter: TypeAlias = Annotated[
    Filter, Option("-F", "filter", N_("A filter and its options"), common=True)
]


@dataclass(frozen=True, eq=False)
class Filtering(Stored, tag="filteredclusterer.filtering/1"):
    """A fitted filter in front of a model."""

    fitted: FittedFilter
    heading: str

    @classmethod
    def of(cls, outer: Scheme, inner: Scheme, step: Applied) -> "Filtering":
        heading = (
            f"{outer.name} using {describe_scheme(inner)} on data filtered through "
            f"{describe_scheme(step.scheme)}"
        )
        return cls(step.fitted, heading)

    def rows(self, data: Dataset, outer: Model, inner: Model) -> Dataset:
        """Rows as the inner model reads them, one for one."""
        if len(data.names) < len(self.fitted.header.names):
            data = with_blank_identifiers(data, outer.header)
        filtered = self.fitted.transform(data.with_class(self.fitted.header.class_index))
        return filtered.with_class(None).select(inner.header.names)

    def text(self, inner: Model) -> str:
        return f"{self.heading}\n\nFiltered Header\n{next(arff_chunks(inner.header))}\n"


@dataclass(frozen=True, eq=False)
class FilteredClusters(ClusterModel, tag="filteredclusterer/1"):
    plot_first = True

    filtering: Filtering
    inner: ClusterModel
    same_rows: bool  # whether the inner model was trained on the training rows, in their order

    @property
    def cluster_count(self) -> int:
        return self.inner.cluster_count

    def seen(self, data: Dataset) -> Dataset:
        return self.filtering.rows(data, self, self.inner)

    def assign(self, data: Dataset) -> Indices:
        return self.inner.assign(self.seen(data))

    def training_clusters(self, data: Dataset) -> Indices:
        return (
            self.inner.training_clusters(self.seen(data)) if self.same_rows else self.assign(data)
        )

    def log_densities(self, data: Dataset) -> Floats | None:
        return self.inner.log_densities(self.seen(data))

    def figures(self) -> list[NamedValue]:
        return self.inner.figures()

    def views(self, data: Dataset) -> list[View]:
        return self.inner.views(self.seen(data)) if self.same_rows else []

    def rows_behind(self, data: Dataset, item: int) -> Indices:
        return self.inner.rows_behind(self.seen(data), item)

    def text(self) -> str:
        return f"{self.filtering.text(self.inner)}\nClusterer Model\n{self.inner.text()}"


@dataclass(frozen=True, kw_only=True)
class FilteredClusterer(Clusterer):
    """A filter and a clusterer, both fitted on the training rows alone."""

    summary = N_("Apply a filter, then cluster the result.")
    help = N_("The table itself is not changed, and new rows go through the same fitted filter.")
    accepts = Accepts(inputs=ANYTHING, min_inputs=1)

    filter: FirstFilter = field(default_factory=AllFilter)
    clusterer: BaseClusterer = field(default_factory=SimpleKMeans)

    def check_options(self) -> None:
        if self.filter.accepts.target:
            raise PukekoError(
                Message("{name} needs a class, and clustering has none.", name=self.filter.name)
            )

    def train(self, data: Dataset) -> FilteredClusters:
        step = applied(self.filter, with_blank_identifiers(data, data))
        same_rows = step.kept_rows is None and len(step.after) == len(data)
        filtering, inner = Filtering.of(self, self.clusterer, step), self.clusterer.fit(step.after)
        return FilteredClusters(data.header, filtering, inner, same_rows)

    def working(self, data: Dataset, model: FilteredClusters, focus: Focus) -> Iterator[Step]:
        step = applied(self.filter, with_blank_identifiers(data, data))
        yield from self.filter.working(step.before, step.fitted, Focus())
        yield from self.clusterer.working(self.clusterer.prepared(step.after), model.inner, Focus())


@dataclass(frozen=True, eq=False, kw_only=True)
class FilteredRules(RuleModel, tag="filteredassociator/1"):
    """Its items and rules are the inner model's."""

    filtering: Filtering
    inner: RuleModel

    def report(self, limit: int | None = None) -> str:
        return f"{self.filtering.text(self.inner)}\nAssociator Model\n{self.inner.report(limit)}"

    def rows_behind(self, data: Dataset, item: int) -> Indices:
        return self.inner.rows_behind(self.filtering.rows(data, self, self.inner), item)


@dataclass(frozen=True, kw_only=True)
class FilteredAssociator(Associator):
    """A filter and an associator."""

    summary = N_("Apply a filter, then find the rules of the result.")
    help = N_("The table itself is not changed. Discretize lets Apriori take numbers.")
    accepts = Accepts(inputs=ANYTHING, min_inputs=1)

    filter: FirstFilter = field(default_factory=SupervisedDiscretize)
    class_position: Annotated[
        int,
        Option(
            "-c",
            "classIndex",
            N_("The filter’s class, from 1. At -1 it is the last, if the filter needs one"),
            at_least=-1,
        ),
    ] = -1
    associator: Annotated[
        Associator,
        Option(
            "-W", "associator", N_("The scheme that finds the rules"), common=True, trailing=True
        ),
    ] = field(default_factory=Apriori)

    def check(self, data: Dataset) -> None:
        self.check_sparse_size(data)
        self.accepts.check(self.name, data.with_class(None))

    def mine(self, data: Dataset, limits: MiningLimits) -> FilteredRules:
        step = self._filtered(data)
        inner = self.associator.mine(self.associator.prepared(step.after), limits)
        found = {each.name: getattr(inner, each.name) for each in fields(RuleModel)}
        found |= {"header": data.header, "next_steps": ()}  # those would leave the filter out
        # Weka's heading has the threshold, which our options may leave to the metric.
        filtering = Filtering.of(self, self.associator.with_threshold(inner.threshold), step)
        return FilteredRules(**found, filtering=filtering, inner=inner)

    def with_support(self, support: float) -> Associator:
        return replace(self, associator=self.associator.with_support(support))

    def with_threshold(self, threshold: float) -> Associator:
        return replace(self, associator=self.associator.with_threshold(threshold))

    def at_lowest_support(self) -> Associator:
        return replace(self, associator=self.associator.at_lowest_support())

    def working(self, data: Dataset, model: FilteredRules, focus: Focus) -> Iterator[Step]:
        step = self._filtered(data)
        yield from self.filter.working(step.before, step.fitted, Focus())
        yield from self.associator.working(self.associator.prepared(step.after), model.inner, focus)

    def _filtered(self, data: Dataset) -> Applied:
        rows = with_blank_identifiers(data, data)
        if self.class_position > len(rows.names):
            raise PukekoError(
                Message("There is no attribute {number}.", number=self.class_position)
            )
        if self.class_position > 0:  # As in Weka, rows with no class are then left out.
            rows = rows.with_class(self.class_position - 1).labelled()
        return applied(self.filter, rows)
