"""Filters that describe each row by a model: its clusters, its nodes or its likelihoods."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Annotated

import numpy as np

from algorithms.classifiers.base import Classifier, ClassifierModel
from algorithms.classifiers.bayes.naive_bayes.model import Estimator
from algorithms.classifiers.bayes.naive_bayes.scheme import NaiveBayes
from algorithms.classifiers.trees.engine.routing import Router, visit
from algorithms.classifiers.trees.engine.tree_arrays import cells_of
from algorithms.classifiers.trees.j48 import J48
from algorithms.classifiers.trees.model import TreeModel
from algorithms.clusterers.base import BaseClusterer
from algorithms.clusterers.em.model import MixtureModel
from algorithms.clusterers.em.scheme import EM
from algorithms.core.arrays import Floats, Indices
from algorithms.core.kernels import kernel
from algorithms.core.messages import N_, Message, PukekoError
from algorithms.data import limits
from algorithms.data.attribute import Attribute
from algorithms.data.dataset import Dataset
from algorithms.data.sparse import SparseColumns
from algorithms.filters.base import Filter, FilterChain, FittedFilter
from algorithms.filters.columns import (
    ChangedColumns,
    ColumnChange,
    KeptColumns,
    NewColumn,
    in_place_of_inputs,
)
from algorithms.filters.options import IgnoredRange, SpreadWeight, chosen_columns
from algorithms.filters.rows.sampling import rows_by_class
from algorithms.schemes.accepts import ANYTHING, NOMINAL, NUMERIC, Accepts
from algorithms.schemes.options import Option
from algorithms.stats.probability import softmax


@dataclass(frozen=True, kw_only=True)
class ClusterMembership(Filter):
    """Replaces the inputs by the probabilities of a mixture's components."""

    summary = N_("Replace the attributes by each cluster's probability.")
    help = N_(
        "With a nominal class, each class is clustered on its own. Use EM, or another clusterer "
        "inside MakeDensityBasedClusterer."
    )
    accepts = Accepts(inputs=ANYTHING)

    ignored: IgnoredRange = ""
    clusterer: BaseClusterer = field(default_factory=EM)

    @property
    def keeps_sparse(self) -> bool:
        return False

    @property
    def leaks_target(self) -> bool:
        return True

    def check(self, data: Dataset) -> None:
        super().check(data)
        self.clusterer.check(self._clustered(data))

    def train(self, data: Dataset) -> FittedFilter:
        rows, groups = self._clustered(data), [np.arange(len(data), dtype=np.int32)]
        if data.class_index is not None and data.class_attribute.is_nominal:
            Accepts(inputs=ANYTHING, target=NOMINAL).check(self.name, data)
            groups = list(rows_by_class(data))
        models, priors, names = [], [], []
        for number, group in enumerate(groups):
            if not len(group):
                continue
            if not isinstance(model := self.clusterer.train(rows.take(group)), MixtureModel):
                raise PukekoError(
                    Message(
                        "{name} gives no probabilities. Put it inside MakeDensityBasedClusterer.",
                        name=self.clusterer.name,
                    )
                )
            models.append(model)
            priors.append(float(data.weights[group].sum()))
            names += [f"pCluster_{number}_{i}" for i in range(model.cluster_count)]
        return ClusterShares(data.header, tuple(models), tuple(priors), tuple(names))

    def _clustered(self, data: Dataset) -> Dataset:
        used = {*chosen_columns(data, self.ignored, invert=True), *data.identifiers}
        return data.select(sorted(used)).without_identifiers()


@dataclass(frozen=True, eq=False)
class ClusterShares(FittedFilter, tag="clustermembership/1"):
    models: tuple[MixtureModel, ...]  # for each class that has rows
    priors: tuple[float, ...]
    names: tuple[str, ...]

    @property
    def reads(self) -> Iterable[int]:
        return map(self.header.index_of, self.models[0].header.names)

    def transform(self, data: Dataset) -> Dataset:
        rows = data.select(self.reads)
        with np.errstate(divide="ignore"):
            scores = np.array([each.log_densities(rows) for each in self.models])
            shares = softmax(scores + np.log(self.priors)[:, None])
        columns = [x.memberships(rows).T * y for x, y in zip(self.models, shares, strict=True)]
        return in_place_of_inputs(data, self.names, np.concatenate(columns))


@dataclass(frozen=True, kw_only=True)
class PartitionMembership(Filter):
    """Replaces the inputs by the nodes of a tree (Frank and Pfahringer, 2013)."""

    summary = N_("Replace the attributes by the nodes of a tree that each row passes through.")
    help = N_(
        "Nodes are numbered level by level, from the root. A row with a missing value is shared "
        "among the branches. Use a tree or an ensemble of trees."
    )
    accepts = Accepts(inputs=ANYTHING, target=NOMINAL | NUMERIC)

    classifier: Annotated[
        Classifier,
        Option(
            "-W",
            "partitionGenerator",
            N_("The scheme that grows the tree"),
            common=True,
            trailing=True,
        ),
    ] = field(default_factory=J48)

    @property
    def keeps_sparse(self) -> bool:
        return False

    def check(self, data: Dataset) -> None:
        super().check(data)
        self.classifier.checked(data)

    def train(self, data: Dataset) -> FittedFilter:
        return NodeShares(data.header, tuple(self._trees(self.classifier.fit(data))))

    def _trees(self, model: ClassifierModel) -> Iterator[TreeModel]:
        if isinstance(model, TreeModel):
            yield model
        elif members := getattr(model, "trees", None) or getattr(model, "members", None):
            for member in members:
                yield from self._trees(member)
        else:
            raise PukekoError(Message("{name} grows no tree.", name=self.classifier.name))


@dataclass(frozen=True, eq=False)
class NodeShares(FittedFilter, tag="partitionmembership/1"):
    trees: tuple[TreeModel, ...]

    @property
    def reads(self) -> Iterable[int]:
        return map(self.header.index_of, self.trees[0].header.names)

    def transform(self, data: Dataset) -> Dataset:
        limits.check_width(sum(tree.size for tree in self.trees), limits.MAX_SPARSE_COLUMNS)
        cells, shares = cells_of(data.select(self.reads)), SparseColumns.zeros(len(data), 0)
        for tree in self.trees:
            rows, nodes, fractions = _visits(Router.of(tree.arrays, cells))
            shares = shares.beside(
                SparseColumns.of_cells(len(data), tree.size, rows, nodes, fractions)
            )
        rest = in_place_of_inputs(data, (), ())
        made = Dataset(
            (*(Attribute(f"partition_{node}") for node in range(len(shares))), *rest.attributes),
            shares.beside(SparseColumns.around(len(data), rest.columns)).compact(),
        )
        made = made.with_class(None if data.class_index is None else -1)
        return replace(made, weights=data.weights, relation=data.relation, sparse=True)


def _visits(router: Router) -> tuple[Indices, Indices, Floats]:
    """Each row, a node that it reaches, and how much of it does."""
    nothing = np.empty(0, dtype=np.int32)
    limits.check_listed(count := _list_visits(router, nothing, nothing, np.empty(0)))
    found = np.empty(count, dtype=np.int32), np.empty(count, dtype=np.int32), np.empty(count)
    _list_visits(router, *found)
    return found


@kernel
def _list_visits(router: Router, rows: Indices, nodes: Indices, fractions: Floats) -> int:
    """Counts them, and lists as many as there is room for."""
    count = 0
    for row in range(router.cells.shape[1]):
        for step in range(visit(router, row)):
            if count < len(rows):
                rows[count], nodes[count] = row, router.visited[step]
                fractions[count] = router.fractions[step]
            count += 1
    return count


@dataclass(frozen=True, eq=False)
class Likelihoods(ColumnChange, tag="classconditionalprobabilities/1"):
    estimator: Estimator
    parts: tuple[Attribute, ...]

    @property
    def width(self) -> int:
        return len(self.parts)

    def outputs(self, data: Dataset) -> list[NewColumn]:
        values = data.columns[self.column]
        factors = np.where(np.isnan(values), np.nan, self.estimator.factors(values))
        return list(zip(self.parts, factors, strict=True))


@dataclass(frozen=True, kw_only=True)
class ClassConditionalProbabilities(Filter):
    """Codes each value by naive Bayes's P(value | class)."""

    summary = N_("Replace each attribute by the probability of its value in each class.")
    help = N_("Use it on a nominal attribute with too many labels for NominalToBinary.")
    accepts = Accepts(inputs=ANYTHING, target=NOMINAL)

    skip_numeric: Annotated[
        bool,
        Option("-N", "excludeNumericAttributes", N_("Leave numeric attributes alone"), common=True),
    ] = False
    skip_nominal: Annotated[
        bool, Option("-C", "excludeNominalAttributes", N_("Leave nominal attributes alone"))
    ] = False
    least_labels: Annotated[
        int,
        Option(
            "-min-values",
            "nominalConversionThreshold",
            N_("Leave nominal attributes with fewer labels alone"),
            common=True,
        ),
    ] = -1
    spread_weight: SpreadWeight = False

    @property
    def keeps_sparse(self) -> bool:
        return False

    def train(self, data: Dataset) -> FittedFilter:
        target = data.index_of(data.class_attribute.name)
        order = KeptColumns(
            data.header, (*(i for i in range(len(data.names)) if i != target), target)
        )
        data = order.transform(data)
        columns = [column for column in data.inputs if self._takes(data.attributes[column])]
        model, changes = NaiveBayes().train(NaiveBayes().prepared(data.select([*columns, -1]))), []
        for column, estimator in zip(columns, model.estimators, strict=True):
            old, classes = data.attributes[column], data.class_attribute.labels
            weight = old.weight / (len(classes) if self.spread_weight else 1)
            parts = (Attribute(f"pr_{old.name}|{label}", weight=weight) for label in classes)
            changes.append(Likelihoods(column, estimator, tuple(parts)))
        return FilterChain(order.header, (order, ChangedColumns(data.header, tuple(changes))))

    def _takes(self, attribute: Attribute) -> bool:
        if attribute.is_nominal:
            return not self.skip_nominal and len(attribute.labels) >= self.least_labels
        return attribute.is_numeric and not self.skip_numeric
