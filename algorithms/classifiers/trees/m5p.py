"""M5P: Quinlan's model tree, with a linear regression in each leaf."""

import math
from abc import ABC
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from algorithms.classifiers.base import Classifier, ClassifierModel
from algorithms.classifiers.trees.engine.best_gain import GainSettings, grow_by_gain
from algorithms.classifiers.trees.engine.growth import (
    Limits,
    grow_tree,
    new_split_buffers,
    root_variance,
    start_growth,
)
from algorithms.classifiers.trees.engine.impurity import M5_SPREAD, WEKA_EPSILON
from algorithms.classifiers.trees.engine.linear_models import fit_node_models
from algorithms.classifiers.trees.engine.ridge_splits import grow_by_ridge, ridge_settings
from algorithms.classifiers.trees.engine.routing import Router
from algorithms.classifiers.trees.engine.sorted_table import SortedTable, leaves_weka_order
from algorithms.classifiers.trees.engine.tree_arrays import AT_MOST, cells_of
from algorithms.classifiers.trees.learner import tree_model
from algorithms.classifiers.trees.model import TreeModel, outline, rule_text
from algorithms.core.arrays import Floats, Indices
from algorithms.core.formats import rounded, significant
from algorithms.core.java_random import JavaRandom
from algorithms.core.messages import N_, Message
from algorithms.data.dataset import Dataset
from algorithms.filters.attributes.nominal_to_binary import SupervisedNominalToBinary
from algorithms.filters.attributes.remove import RemoveUseless
from algorithms.filters.base import FittedFilter
from algorithms.filters.cleaning.replace_missing import ReplaceMissingValues
from algorithms.schemes.accepts import NUMERIC, Accepts, Offer, Refusal
from algorithms.schemes.options import Option
from algorithms.views.base import View
from algorithms.views.hierarchy import Tree
from algorithms.views.table import Table

_MIN_ROWS = 4
_FLAT = 0.05  # of the class's deviation: a node with less is a leaf
_EXACT = 1e-5  # of the class's deviation: a model this good needs no subtree
_SMOOTHING = 15


@dataclass(frozen=True, eq=False)
class ModelTree(ClassifierModel, tag="m5p/1"):
    filters: tuple[FittedFilter, ...]  # they make every input a number, with none missing
    tree: TreeModel  # on the filtered attributes
    terms: Floats  # nodes by filtered attributes; the class's place holds the constant
    relative_errors: Floats  # of each node, before smoothing
    heading: str

    def __post_init__(self) -> None:
        if self.terms.shape != (self.tree.size, len(self.tree.header.attributes)):
            raise ValueError("each node needs a linear model")

    def filtered(self, data: Dataset) -> Dataset:
        data = filtered(data, self.filters)
        if data.attributes != self.tree.header.attributes:
            raise ValueError("the filters do not fit the tree")
        return data

    def distributions(self, data: Dataset) -> Floats:
        data = self.filtered(data)
        leaves = Router.of(self.tree.arrays, cells_of(data)).leaves()
        return linear_predictions(self.terms, leaves, data)

    def path(self, row: Dataset) -> tuple[int, ...]:
        return self.tree.path(self.filtered(row))

    def rows_behind(self, data: Dataset, item: int) -> Indices:
        return self.tree.rows_behind(self.filtered(data), item)

    def rules(self) -> list[str]:
        """The tree as if-then rules, one for each leaf."""
        rules = self.tree.branch_text.rules()
        return [rule_text(self.header, tests, self._equation(leaf)) for leaf, tests in rules]

    def text(self) -> str:
        names, arrays = self._model_names(), self.tree.arrays

        def branch(node: int) -> str:
            name, sign, cut = self.tree.branch_text.parts(node, lambda cut: rounded(cut, 3))
            return f"{name} {sign:<2} {cut} : "

        def leaf(node: int) -> str:
            return (
                f"{names[node]} ({coverage(self.tree.weights[node], self.relative_errors[node])})"
            )

        models = "".join(
            f"\nLM num: {number}\n{linear_model_text(self.tree.header, self.terms[node])}\n"
            for number, node in enumerate(names, 1)
        )
        tree = outline(arrays, "|   ", branch, leaf)
        return f"{self.heading}\n{tree}\n{models}\nNumber of Rules : {len(names)}"

    def diagram(self) -> Tree:
        picture, names = self.tree.diagram(), self._model_names()
        nodes = range(self.tree.size)
        return replace(
            picture,
            labels=tuple(names.get(node, picture.labels[node]) for node in nodes),
            details=tuple(self._details(node) if node in names else None for node in nodes),
        )

    def views(self, data: Dataset) -> list[View]:
        return [self.diagram(), self.tree.rule_table(self._equation)]

    def _model_names(self) -> dict[int, str]:
        leaves = (node for node in self.tree.arrays.top_down() if self.tree.arrays.leaves[node])
        return {node: f"LM{number}" for number, node in enumerate(leaves, 1)}

    def _equation(self, node: int) -> str:
        return equation(self.tree.header, self.terms[node])

    def _details(self, node: int) -> Table:
        terms = _named_terms(self.tree.header, self.terms[node])
        rows = [(name or Message("Intercept"), value) for name, value in terms]
        return Table.of_rows("", (Message("Term"), Message("Coefficient")), rows)


@dataclass(frozen=True, kw_only=True)
class M5Options(Classifier, ABC):
    """What M5P and M5Rules share: their options, and the fitting of one model tree."""

    accepts = Accepts(target=NUMERIC, weights=False)

    unpruned: Annotated[bool, Option("-N", "unpruned", N_("Do not prune"), common=True)] = False
    unsmoothed: Annotated[
        bool, Option("-U", "useUnsmoothed", N_("Predict from the leaf's own model alone"))
    ] = False
    constant_leaves: Annotated[
        bool, Option("-R", "buildRegressionTree", N_("Put a constant in each leaf"), common=True)
    ] = False
    min_rows: Annotated[
        float,
        Option(
            "-M",
            "minNumInstances",
            N_("A node with fewer rows is not split"),
            at_least=0,
            common=True,
        ),
    ] = 4.0
    ridge_splits: Annotated[
        bool,
        Option(
            "-kuenzel-et-al-split-selection",
            "kuenzelEtAlSplitSelection",
            N_("Choose each test by how well a regression fits its two sides"),
        ),
    ] = False

    @property
    def may_differ_from_weka(self) -> bool:
        return self.ridge_splits

    def may_differ_on(self, data: Dataset) -> bool:
        # With fractions in the class, rounding can settle a tie between tests otherwise.
        return self.ridge_splits or leaves_weka_order(data) or bool((data.target % 1 > 0).any())

    def check(self, data: Dataset) -> None:
        super().check(data)
        rows = data.labelled()
        if infinite := [i for i in data.numeric_inputs if np.isinf(rows.columns[i]).any()]:
            raise Refusal(
                Message(
                    "{scheme} cannot take the infinite or huge numbers in {name}.",
                    scheme=self.name,
                    name=data.names[infinite[0]],
                ),
                [Offer.remove(data, *infinite)],
            )

    def heading(self, kind: str) -> str:
        pruning = "unpruned" if self.unpruned else "pruned"
        smoothing = "\n(using smoothed linear models)" * (not self.unsmoothed)
        return f"M5 {pruning} {'regression' if self.constant_leaves else 'model'} {kind}{smoothing}"

    def numeric_table(self, data: Dataset) -> tuple[tuple[FittedFilter, ...], SortedTable, Indices]:
        """The filters, the table that they give, and its rows in the order that M5 takes them."""
        data, filters = data.labelled(), []
        for scheme in (ReplaceMissingValues(), SupervisedNominalToBinary(), RemoveUseless()):
            filters.append(scheme.train(data))
            data = filters[-1].transform(data)
        return tuple(filters), SortedTable(data, WEKA_EPSILON), JavaRandom(1).permutation(len(data))

    def fit_tree(self, table: SortedTable, rows: Indices) -> tuple[TreeModel, Floats, Floats]:
        """The tree, with its `terms` and `relative_errors`."""
        growth = start_growth(table, rows)
        deviation = math.sqrt(max(root_variance(table, growth), 0))
        search = GainSettings(
            M5_SPREAD,
            Limits(rows=max(self.min_rows, _MIN_ROWS)),
            numeric_test=AT_MOST,
            min_variance=(_FLAT * deviation) ** 2,
            min_gain=-np.inf,
            tolerance=WEKA_EPSILON,
            resorts=table.needs_weka_order,
        )
        if self.ridge_splits:
            full = grow_tree(table, growth, grow_by_ridge, ridge_settings(search, table.columns))
        else:
            buffers = new_split_buffers(table, in_order=search.resorts)
            full = grow_tree(table, growth, grow_by_gain, search, buffers=buffers)
        exact = None if self.unpruned else _EXACT * deviation
        models = fit_node_models(table, rows, full, not self.constant_leaves, exact)
        arrays = full.cut_at(models.cut)
        tree, terms = tree_model(table, arrays), models.terms[arrays.origins]
        terms = (terms if self.unsmoothed else _smoothed(tree, terms)) * table.unit
        terms[:, table.data.class_index] += table.origin if len(rows) else np.nan
        return tree, terms, models.errors[arrays.origins] / (deviation or np.nan)


@dataclass(frozen=True, kw_only=True)
class M5P(M5Options):
    """The M5 model tree (Quinlan, 1992), as M5' (Wang and Witten, 1997) builds it."""

    summary = N_("Predict a number from a tree with a linear model in each leaf (M5).")
    help = N_(
        "Tests lower the spread of the class. A subtree is pruned where one linear model does as "
        "well, allowing for its number of terms. Each leaf's model is then smoothed with those of "
        "the nodes above it."
    )
    ignored_flags = {"-L": 0}

    def train(self, data: Dataset) -> ModelTree:
        filters, table, rows = self.numeric_table(data)
        return ModelTree(data.header, filters, *self.fit_tree(table, rows), self.heading("tree:"))


def filtered(data: Dataset, filters: tuple[FittedFilter, ...]) -> Dataset:
    for step in filters:
        data = step.transform(data)
    return data


def linear_predictions(terms: Floats, models: Indices, data: Dataset) -> Floats:
    """Each row's value under its own one of the linear models."""
    total = terms[models, data.class_index]
    with np.errstate(all="ignore"):
        for column in data.inputs:
            slopes = terms[models, column]
            total += np.where(slopes != 0, slopes * data.columns[column], 0)
    return np.asarray(total[:, None])


def coverage(rows: float, relative_error: float) -> str:
    """A leaf's rows and error. There is no error to print where the class does not vary."""
    error = f"/{rounded(100 * relative_error, 3)}%"
    return rounded(rows) + error * (not math.isnan(relative_error))


def equation(header: Dataset, terms: Floats) -> str:
    return " ".join(_spelled_terms(header, terms, significant)).removeprefix("+ ")


def linear_model_text(header: Dataset, terms: Floats) -> str:
    lines = " \n".join(f"\t{term}" for term in _spelled_terms(header, terms, rounded))
    return f"{header.class_attribute.name} = \n{lines}"


def _named_terms(header: Dataset, terms: Floats) -> list[tuple[str, float]]:
    slopes = [(header.names[i], float(terms[i])) for i in header.inputs if terms[i]]
    return [*slopes, ("", float(terms[header.index_of(header.class_attribute.name)]))]


def _spelled_terms(header: Dataset, terms: Floats, spell: Callable[[float], str]) -> list[str]:
    texts: list[str] = []
    for name, value in _named_terms(header, terms):
        signed = f"{'-' if value < 0 else '+'} {spell(abs(value))}"
        number = signed if texts or not name else spell(value)
        texts.append(f"{number} * {name}" if name else number)
    return texts


def _smoothed(tree: TreeModel, terms: Floats) -> Floats:
    """Blend each node's model with those above it, by the rows of the lower one at each step."""
    own, above = np.ones((tree.size, 1)), np.zeros(terms.shape)
    for level in tree.arrays.levels[1:]:
        parents, rows = tree.arrays.parents[level], tree.weights[level, None]
        above[level] = (
            above[parents] + own[parents] * _SMOOTHING / (rows + _SMOOTHING) * terms[parents]
        )
        own[level] = own[parents] * rows / (rows + _SMOOTHING)
    return np.asarray(own * terms + above)
