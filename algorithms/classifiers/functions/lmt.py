"""LMT: a tree with a logistic model at every node, each boosted on from its parent's."""

from dataclasses import dataclass, replace
from typing import Annotated, NamedTuple, TypeAlias

import numpy as np

from algorithms.classifiers.base import Classifier
from algorithms.classifiers.ensembles import OuterModel
from algorithms.classifiers.functions.encoding import Encoding, as_points, check_numbers, encoded
from algorithms.classifiers.functions.lmt_pruning import pruned_leaves, weakest_links
from algorithms.classifiers.functions.logit_boosting import (
    FOLDS,
    MAX_ITERATIONS,
    MAX_RESPONSE,
    Examples,
    LineBoosting,
    Lines,
    best_count,
    class_shares,
    equations_text,
    fill_responses,
    linear_scores,
)
from algorithms.classifiers.trees.engine.gain_ratio import grow_by_ratio
from algorithms.classifiers.trees.engine.growth import grow_tree, start_growth
from algorithms.classifiers.trees.engine.routing import Router
from algorithms.classifiers.trees.engine.sorted_table import SortedTable
from algorithms.classifiers.trees.engine.tree_arrays import (
    AT_MOST,
    EACH_LABEL,
    LEAF,
    TreeArrays,
    cells_of,
)
from algorithms.classifiers.trees.j48 import J48
from algorithms.classifiers.trees.model import TreeModel, frequencies, outline
from algorithms.core.arrays import Floats, Indices, divided, stable_argsort
from algorithms.core.formats import rounded
from algorithms.core.messages import N_, Message
from algorithms.core.parallel import parallel_map
from algorithms.data.dataset import Dataset
from algorithms.evaluation.modes import Fold, cut_folds, stratified
from algorithms.filters.attributes.nominal_to_binary import NominalToBinary
from algorithms.filters.base import FittedFilter, chained
from algorithms.filters.cleaning.replace_missing import ReplaceMissingValues
from algorithms.filters.discretize.bins import midpoint
from algorithms.schemes.accepts import NOMINAL, Accepts
from algorithms.schemes.options import Option
from algorithms.views.base import Text, View
from algorithms.views.hierarchy import Tree

_Test: TypeAlias = tuple[int, int, float]  # its kind, attribute and cut

_NO_TEST: _Test = (LEAF, 0, 0.0)
_ROOT_LIMIT, _NODE_LIMIT, _PATIENCE = 200, 500, 50
_LEAST_GAIN = 1e-4
_MAX_MODELS_SHOWN = 200


@dataclass(frozen=True, eq=False)
class LogisticModelTree(OuterModel, tag="lmt/1"):
    inner: TreeModel
    filters: FittedFilter  # give the table that the tree tests
    encoding: Encoding  # gives the models' inputs from that
    coefficients: Floats  # nodes by classes by inputs, and then the intercept
    iterations: Indices  # each node's own

    def seen(self, data: Dataset) -> Dataset:
        return self.filters.transform(data)

    def distributions(self, data: Dataset) -> Floats:
        rows, shares = self.seen(data), np.zeros((len(data), data.class_count))
        points, leaves = (
            self.encoding.points(rows),
            Router.of(self.inner.arrays, cells_of(rows)).leaves(),
        )
        for leaf, own in enumerate(_grouped(leaves, self.inner.size)):
            if len(own):
                shares[own] = class_shares(self.coefficients[leaf], points[own])
        return shares

    @property
    def names(self) -> dict[int, str]:
        """Of the leaves' models, in the order printed."""
        leaves = (node for node in self.inner.arrays.top_down() if self.inner.arrays.leaves[node])
        return {leaf: f"LM_{number}" for number, leaf in enumerate(leaves, 1)}

    def text(self) -> str:
        arrays, names = self.inner.arrays, self.names

        def branch(node: int) -> str:
            return self.inner.branch_text.printed(node, lambda cut: rounded(cut, 6))

        def leaf(node: int) -> str:
            total, rows = self.iterations[arrays.path_to(node)].sum(), self.inner.weights[node]
            return f": {names[node]}:{self.iterations[node]}/{total} ({int(rows)})"

        return (
            f"Logistic model tree \n{'-' * 18}\n{outline(arrays, '|   ', branch, leaf)}\n\n"
            f"Number of Leaves  : \t{len(names)}\n\n"
            f"Size of the Tree : \t{len(arrays)}\n{self._models_text(names)}"
        )

    def diagram(self) -> Tree:
        tree, names = self.inner.diagram(), self.names
        return replace(tree, labels=tuple(names.get(*each) for each in enumerate(tree.labels)))

    def views(self, data: Dataset) -> list[View]:
        shown = dict([*self.names.items()][:_MAX_MODELS_SHOWN])
        return [self.diagram(), Text(Message("Models"), self._models_text(shown).lstrip())]

    def _models_text(self, names: dict[int, str]) -> str:
        words = self.encoding.names, self.header.class_attribute.labels
        return "".join(
            f"\n{name}:\n{equations_text(self.coefficients[leaf], *words)}"
            for leaf, name in names.items()
        )


class _Grown(NamedTuple):
    arrays: TreeArrays
    coefficients: Floats
    iterations: Indices
    errors: Floats  # of each node's own model, on the rows that grew it
    test_errors: Floats  # and on the rows held out


@dataclass(frozen=True, kw_only=True)
class LMT(Classifier, LineBoosting):
    """Logistic model trees (Landwehr, Hall and Frank, 2005)."""

    summary = N_("A decision tree with a logistic regression at each leaf.")
    help = N_(
        "The tests are chosen as in J48. Each node refines its parent’s model as SimpleLogistic "
        "would, and cross-validation prunes the tree, often to a single model."
    )
    accepts = Accepts(target=NOMINAL, weights=False, min_inputs=1)

    binary: Annotated[
        bool, Option("-B", "convertNominal", N_("Test one label against all the others"))
    ] = False
    on_residuals: Annotated[
        bool,
        Option(
            "-R", "splitOnResiduals", N_("Choose tests by the model’s residuals, not the class")
        ),
    ] = False
    choose_once: Annotated[
        bool,
        Option("-C", "fastRegression", N_("Choose the iterations once, and not at every node")),
    ] = True
    iterations: Annotated[
        int,
        Option(
            "-I",
            "numBoostingIterations",
            N_("A fixed number of iterations; 0 or less has it chosen"),
            at_most=MAX_ITERATIONS,
            common=True,
        ),
    ] = -1
    min_rows: Annotated[
        int,
        Option(
            "-M",
            "minNumInstances",
            N_("Only a node with more rows is split"),
            at_least=1,
            common=True,
        ),
    ] = 15
    midpoints: Annotated[
        bool,
        Option(
            "-doNotMakeSplitPointActualValue",
            "doNotMakeSplitPointActualValue",
            N_("Keep each threshold midway between two values"),
        ),
    ] = False

    @property
    def may_differ_from_weka(self) -> bool:
        """At a small node, rounding chooses between attributes that fit equally well."""
        return True

    def check(self, data: Dataset) -> None:
        super().check(data)
        check_numbers(self.name, data)

    def train(self, data: Dataset) -> LogisticModelTree:
        steps = [ReplaceMissingValues(), *[NominalToBinary()] * self.binary]
        filters, rows = chained(steps, data.labelled())
        encoding, columns = encoded(rows, NominalToBinary())
        examples, table = (
            Examples(as_points(columns, len(rows)), rows.only_class()),
            J48().sorted_table(rows),
        )
        count = self.iterations
        if count < 0 and self.choose_once:
            count = self._best_count(examples, _ROOT_LIMIT)
        folds = [Fold(table.all_rows, table.all_rows[:0])]
        if len(rows) >= FOLDS:
            folds += cut_folds(stratified(rows, table.all_rows, FOLDS), FOLDS)
        trees = parallel_map(
            lambda fold: self._grown(table, examples, count, fold),
            folds,
            Message("Growing the trees"),
        )
        paths = [
            weakest_links(
                each.arrays, each.errors, each.test_errors, len(fold.test), each.iterations > 0
            )
            for each, fold in zip(trees, folds, strict=True)
        ]
        full, arrays = trees[0], trees[0].arrays.cut_at(pruned_leaves(paths[0], paths[1:]))
        tree = TreeModel(rows.header, arrays, frequencies(arrays, arrays.sums))
        kept = full.coefficients[arrays.origins], full.iterations[arrays.origins]
        return LogisticModelTree(data.header, tree, filters, encoding, *kept)

    def _best_count(self, rows: Examples, limit: int, start: Floats | None = None) -> int:
        curve = self.aic_curve if self.use_aic else self.cross_validated
        return best_count(curve(rows, limit, _PATIENCE, start))

    def _grown(self, table: SortedTable, examples: Examples, count: int, fold: Fold) -> _Grown:
        """Level by level. Each pending node has its parent and its rows."""
        guide = None if self.on_residuals else self._c45_tree(table, fold.train)
        classes, pending = examples.labels.codes(0), [(-1, fold)]
        tests, models, iterations, sums, errors = [], list[Floats](), [], [], []
        for node, (parent, (train, test)) in enumerate(pending):
            own, start = examples.take(train), models[parent] if node else None
            lines, made = self.lines(own, start), 0
            if len(train) >= FOLDS:
                made = lines.boost(
                    count if count > 0 else self._best_count(own, _NODE_LIMIT, start)
                )
            models.append(lines.coefficients)
            iterations.append(made)
            sums.append(np.bincount(classes[train], minlength=table.width))
            answers = linear_scores(lines.coefficients, examples.points[test]).argmax(axis=0)
            wrong = lines.step.scores.argmax(axis=0) != classes[train], answers != classes[test]
            errors.append([np.count_nonzero(each) for each in wrong])
            if guide is not None:
                tests.append((guide.tests[node], guide.attributes[node], guide.cuts[node]))
            else:
                small = len(train) <= self.min_rows
                tests.append(_NO_TEST if small else _residual_test(table.data, train, lines))
            parts = (_branches(table.data, tests[-1], rows) for rows in (train, test))
            pending += [(node, Fold(*part)) for part in zip(*parts, strict=True)]
        kinds, attributes, cuts = np.array(tests).T.copy()
        parents, totals = np.array([each[0] for each in pending], np.int32), np.array(sums, float)
        shares = divided(totals.sum(axis=1), totals.sum(axis=1)[parents.clip(0)], 1.0)
        arrays = TreeArrays(
            *(kinds.astype(np.int32), attributes.astype(np.int32), cuts, shares, totals),
            *(np.zeros(0, dtype=bool), parents, np.arange(len(parents), dtype=np.int32)),
        )
        trained, tested = np.array(errors, float).T.copy()
        made_by_node = np.array(iterations, np.int32)
        return _Grown(arrays, np.array(models), made_by_node, trained, tested)

    def _c45_tree(self, table: SortedTable, rows: Indices) -> TreeArrays:
        """J48's tests, with the thresholds and the count of rows of the whole table."""
        settings = J48(min_rows=self.min_rows + 1).settings(table, table.all_rows)
        arrays = grow_tree(table, start_growth(table, np.sort(rows)), grow_by_ratio, settings)
        return arrays if self.midpoints else table.with_cuts_at_values(arrays, table.usable)


def _grouped(codes: Indices, count: int) -> list[Indices]:
    """The places of each code."""
    return np.split(stable_argsort(codes), np.bincount(codes, minlength=count).cumsum()[:-1])


def _branches(data: Dataset, test: _Test, rows: Indices) -> list[Indices]:
    kind, column, cut = test
    if kind == LEAF:
        return []
    values = data.columns[column][rows]
    if kind == AT_MOST:
        return [rows[values <= cut], rows[values > cut]]
    count = len(data.attributes[column].labels)
    return [rows[places] for places in _grouped(values.astype(np.int32), count)]


def _residual_test(data: Dataset, rows: Indices, lines: Lines) -> _Test:
    """The test that most lowers the weighted squared error of LogitBoost's next responses."""
    fill_responses(lines.step, MAX_RESPONSE)
    weights, pulls = lines.step.weights, lines.step.weights * lines.step.responses

    def explained(pull: Floats, weight: Floats) -> Floats:
        return np.asarray(divided(pull * pull, weight).sum(axis=0))

    pull, weight = pulls.sum(axis=1, keepdims=True), weights.sum(axis=1, keepdims=True)
    best, most = _NO_TEST, float(explained(pull, weight)[0]) + _LEAST_GAIN
    for column in data.inputs:
        if np.isnan(values := data.columns[column][rows]).any():
            continue
        if data.attributes[column].is_nominal:
            codes, test = values.astype(np.intp), (EACH_LABEL, column, 0.0)
            sums = [[np.bincount(codes, x) for x in each] for each in (pulls, weights)]
            parts = np.array(sums, dtype=np.float64)
            gain = explained(*parts).sum() * ((np.bincount(codes) >= 2).sum() >= 2)
        else:
            values = values[order := np.argsort(values, kind="stable")]
            below = pulls[:, order].cumsum(axis=1), weights[:, order].cumsum(axis=1)
            gains = explained(*below) + explained(pull - below[0], weight - below[1])
            gains[:-1] *= values[:-1] < values[1:]
            place = int(gains[:-1].argmax())
            gain = gains[place] * (1 <= place < len(rows) - 2)
            test = (AT_MOST, column, midpoint(values[place], values[place + 1]))
        if gain > most:
            best, most = test, gain
    return best
