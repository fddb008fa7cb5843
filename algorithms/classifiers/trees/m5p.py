"""M5P: Quinlan's model tree, with a linear regression in each leaf."""

import math
import sys
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from algorithms.classifiers.base import Classifier, ClassifierModel
from algorithms.classifiers.functions.encoding import check_magnitudes
from algorithms.classifiers.trees.engine.best_gain import GainSettings, grow_by_gain
from algorithms.classifiers.trees.engine.growth import (
    Limits,
    grow_tree,
    new_split_buffers,
    root_variance,
    start_growth,
)
from algorithms.classifiers.trees.engine.impurity import M5_SPREAD, WEKA_EPSILON
from algorithms.classifiers.trees.engine.routing import Router
from algorithms.classifiers.trees.engine.sorted_table import SortedTable
from algorithms.classifiers.trees.engine.tree_arrays import AT_MOST, TreeArrays, cells_of
from algorithms.classifiers.trees.learner import tree_model
from algorithms.classifiers.trees.model import TreeModel, outline, rule_text
from algorithms.core import progress
from algorithms.core.arrays import Flags, Floats, Indices
from algorithms.core.formats import rounded, significant
from algorithms.core.messages import N_, Message
from algorithms.data.dataset import Dataset
from algorithms.filters.attributes.nominal_to_binary import SupervisedNominalToBinary
from algorithms.filters.attributes.remove import RemoveUseless
from algorithms.filters.base import FittedFilter
from algorithms.filters.cleaning.replace_missing import ReplaceMissingValues
from algorithms.schemes.accepts import NUMERIC, Accepts
from algorithms.schemes.options import Option
from algorithms.stats.least_squares import TIE, fit_linear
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
        for step in self.filters:
            data = step.transform(data)
        if data.attributes != self.tree.header.attributes:
            raise ValueError("the filters do not fit the tree")
        return data

    def distributions(self, data: Dataset) -> Floats:
        data = self.filtered(data)
        leaves = Router.of(self.tree.arrays, cells_of(data)).leaves()
        total = self.terms[leaves, data.class_index]
        with np.errstate(all="ignore"):
            for column in data.inputs:
                slopes = self.terms[leaves, column]
                total += np.where(slopes != 0, slopes * data.columns[column], 0)
        return np.asarray(total[:, None])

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
            error = rounded(100 * self.relative_errors[node], 3)
            return f"{names[node]} ({rounded(self.tree.weights[node])}/{error}%)"

        models = "".join(
            f"\nLM num: {number}\n{self.header.class_attribute.name} = \n"
            + " \n".join(f"\t{term}" for term in self._terms(node, four_places=True))
            + "\n"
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

    def _named_terms(self, node: int) -> list[tuple[str, float]]:
        header, terms = self.tree.header, self.terms[node].tolist()
        slopes = [(header.names[i], terms[i]) for i in header.inputs if terms[i]]
        return [*slopes, ("", terms[header.index_of(header.class_attribute.name)])]

    def _terms(self, node: int, *, four_places: bool) -> list[str]:
        format_term, terms = rounded if four_places else significant, list[str]()
        for name, value in self._named_terms(node):
            signed = f"{'-' if value < 0 else '+'} {format_term(abs(value))}"
            number = signed if terms or not name else format_term(value)
            terms.append(f"{number} * {name}" if name else number)
        return terms

    def _equation(self, node: int) -> str:
        return " ".join(self._terms(node, four_places=False)).removeprefix("+ ")

    def _details(self, node: int) -> Table:
        rows = [(name or Message("Intercept"), value) for name, value in self._named_terms(node)]
        return Table.of_rows("", (Message("Term"), Message("Coefficient")), rows)


@dataclass(frozen=True, kw_only=True)
class M5P(Classifier):
    """The M5 model tree (Quinlan, 1992), as M5' (Wang and Witten, 1997) builds it."""

    summary = N_("Predict a number from a tree with a linear model in each leaf (M5).")
    help = N_(
        "Tests lower the spread of the class. A subtree is pruned where one linear model does as "
        "well, allowing for its number of terms. Each leaf's model is then smoothed with those of "
        "the nodes above it."
    )
    accepts = Accepts(target=NUMERIC, weights=False)
    ignored_flags = {"-L": 0}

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

    def check(self, data: Dataset) -> None:
        super().check(data)
        check_magnitudes(self.name, data, data.inputs, sys.float_info.max)

    def train(self, data: Dataset) -> ModelTree:
        header, data, filters = data.header, data.labelled(), []
        for scheme in (ReplaceMissingValues(), SupervisedNominalToBinary(), RemoveUseless()):
            filters.append(scheme.train(data))
            data = filters[-1].transform(data)
        table = SortedTable(data, WEKA_EPSILON)
        growth = start_growth(table, table.all_rows)
        variance = root_variance(table, growth)
        settings = GainSettings(
            M5_SPREAD,
            Limits(rows=max(self.min_rows, _MIN_ROWS)),
            numeric_test=AT_MOST,
            min_variance=_FLAT * _FLAT * variance,
            min_gain=-np.inf,
            tolerance=WEKA_EPSILON,
            resorts=True,
        )
        full = grow_tree(
            table, growth, grow_by_gain, settings, buffers=new_split_buffers(table, in_order=True)
        )
        terms, errors, cut = self._fit_nodes(table, full, math.sqrt(variance))
        arrays = full.cut_at(cut)
        tree, terms = tree_model(table, arrays), terms[arrays.origins]
        smoothed = not self.unsmoothed
        terms = (_smoothed(tree, terms) if smoothed else terms) * table.unit
        terms[:, data.class_index] += table.origin if len(data) else np.nan
        heading = (
            f"M5 {'unpruned' if self.unpruned else 'pruned'} "
            f"{'regression' if self.constant_leaves else 'model'} tree:"
        ) + "\n(using smoothed linear models)" * smoothed
        relative = errors[arrays.origins] / (math.sqrt(variance) or 1)
        return ModelTree(header, tuple(filters), tree, terms, relative, heading)

    def _fit_nodes(
        self, table: SortedTable, arrays: TreeArrays, deviation: float
    ) -> tuple[Floats, Floats, Flags]:
        """Each node's linear model, its root mean squared error, and whether it becomes a leaf."""
        cells, constant = table.columns.cells, table.data.class_index
        terms, errors = np.zeros((len(arrays), len(cells))), np.zeros(len(arrays))
        cut, tested = np.zeros(len(arrays), dtype=np.bool_), np.zeros(terms.shape, dtype=np.bool_)
        squares, sizes = np.zeros(len(arrays)), np.ones(len(arrays))  # of the pruned subtrees
        order, starts, counts = _rows_by_node(arrays, cells)
        cells, targets = cells[:, order], table.columns.targets[order]
        doing = Message("Fitting the linear models")
        for node in reversed(range(len(arrays) if len(order) else 0)):
            rows, count = slice(starts[node], starts[node] + counts[node]), int(counts[node])
            left, right = arrays.first_child[node], arrays.first_child[node] + 1
            if not arrays.leaves[node] and not self.constant_leaves:
                progress.report(doing, 1 - node / len(arrays))
                tested[node] = tested[left] | tested[right]
                tested[node, arrays.attributes[node]] = True
                columns = tested[node].nonzero()[0]
                inputs = cells[columns, rows]
                fit = fit_linear(inputs, targets[rows])
                terms[node, columns[fit.kept]], terms[node, constant] = fit.slopes, fit.intercept
                residuals = targets[rows] - fit.predict(inputs, count)
                sizes[node] = len(fit.kept) + 1
            else:
                terms[node, constant] = targets[rows].sum() / count
                residuals = targets[rows] - terms[node, constant]
            squares[node] = residuals @ residuals
            errors[node] = math.sqrt(squares[node] / count)
            if arrays.leaves[node]:
                continue
            below, size = squares[left] + squares[right], sizes[left] + sizes[right] + 1
            own = errors[node] * _penalty(count, sizes[node])
            worth = own <= math.sqrt(below / count) * _penalty(count, size) * (1 + TIE)
            cut[node] = not self.unpruned and (worth or own < _EXACT * deviation)
            if not cut[node]:
                squares[node], sizes[node] = below, size
        return terms, errors, cut


def _penalty(rows: int, parameters: float) -> float:
    """Raises a training error towards what new rows would give."""
    return (rows + 2 * parameters) / (rows - parameters) if rows > parameters else 10.0


def _rows_by_node(arrays: TreeArrays, cells: Floats) -> tuple[Indices, Indices, Indices]:
    """An order of the rows in which each node's are together, with their start and count."""
    leaves, places = Router.of(arrays, cells).leaves(), np.empty(len(arrays), dtype=np.int32)
    places[list(arrays.top_down())] = np.arange(len(arrays))
    order = np.argsort(places[leaves], kind="stable").astype(np.int32)
    counts = arrays.leaf_totals(np.bincount(leaves, minlength=len(arrays)).astype(np.float64))
    starts = np.searchsorted(places[leaves][order], places)
    return order, starts.astype(np.int32), counts.astype(np.int32)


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
