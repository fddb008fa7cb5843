"""The working of a tree: growing it, pruning it, and following one row to its prediction."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import TypeAlias

import numpy as np

from algorithms.classifiers.trees.engine.best_gain import GainSettings
from algorithms.classifiers.trees.engine.gain_ratio import RatioSettings
from algorithms.classifiers.trees.engine.pruning import (
    AS_BRANCH,
    AS_LEAF,
    AS_SUBTREE,
    COLLAPSED,
    KEPT,
    OUTCOME,
    PRUNED,
    PRUNING_TOLERANCE,
    RAISED,
    UNTRIED,
    Confidence,
    PruningCurve,
    estimated_errors,
)
from algorithms.classifiers.trees.engine.routing import row_fractions
from algorithms.classifiers.trees.engine.sorted_table import SortedTable
from algorithms.classifiers.trees.model import PrunedTreeModel, TreeModel
from algorithms.classifiers.trees.working.impurity_measure import weight_term
from algorithms.classifiers.trees.working.node_search import NodeSearch
from algorithms.classifiers.trees.working.node_steps import CHOICES, node_steps, place_of
from algorithms.core.arrays import Indices
from algorithms.core.formats import abbreviated
from algorithms.core.messages import N_, Message, Translatable
from algorithms.data.dataset import Dataset
from algorithms.evaluation.modes import Fold
from algorithms.schemes.scheme import Focus
from algorithms.views.base import View
from algorithms.views.expression import (
    MAX_TERMS_SHOWN,
    Expression,
    fraction,
    is_tie,
    number,
    product,
    root,
    square,
    total,
)
from algorithms.views.figure import Figure
from algorithms.views.hierarchy import Tree
from algorithms.views.step import NamedValue, Step, in_play
from algorithms.views.table import Table

# The step for the decision at a node of the unpruned tree, given its picture.
PruningStep: TypeAlias = Callable[[int, View | None], Step]

_MAX_NODES_WORKED = 60  # worked through when none is chosen
_MAX_CELLS_WORKED = 50_000  # in a table whose every node is worked through
_MAX_NODES_DRAWN = 300
_MAX_ROWS_LISTED = 40
_MAX_TREES_LISTED = 40
_SENTENCES = {
    KEPT: N_("At {place}, keep the subtree."),
    PRUNED: N_("At {place}, replace the subtree by a leaf."),
    RAISED: N_("At {place}, put the largest branch in the subtree’s place."),
    COLLAPSED: N_("At {place}, collapse the subtree: it errs as much as a leaf on its own rows."),
}


class TreeWorking:
    def __init__(
        self,
        model: PrunedTreeModel,
        table: SortedTable,
        fold: Fold,
        settings: RatioSettings | GainSettings,
    ) -> None:
        self._model, self._table, self._settings = model, table, settings
        self._growing, self._held_out = np.sort(fold.train), np.sort(fold.test)

    def steps(
        self,
        focus: Focus,
        pruning_step: PruningStep,
        *,
        from_root: bool = False,
        opening: Sequence[Step] = (),
    ) -> Iterator[Step]:
        """Decisions come children first unless `from_root`; `opening` goes before them."""
        model, data = self._model, self._table.data
        if focus.node is not None:
            yield from self._one_node(focus.node, pruning_step)
            return
        if focus.row is None:
            small = len(data) * len(data.attributes) <= _MAX_CELLS_WORKED
            yield from self._growing_steps(_MAX_NODES_WORKED if small else 1)
            yield from opening
            for node in islice(self._decided(from_root), _MAX_NODES_WORKED if small else 0):
                yield self._decision(node, pruning_step)
            yield _final_step(model)
        if focus.row is not None or focus.queries is not None:
            for place, row in focus.rows(data):
                yield _row_step(model, place, row)

    def _growing_steps(self, most: int) -> Iterator[Step]:
        if len(self._held_out):
            yield _held_out_step(self._held_out)
        tree, split = self._model.before, list[int]()
        for node in islice(tree.arrays.top_down(), most):
            yield from self._node_steps(node, split)
            split.append(node)
        if tree.size > most:
            yield Step(Message("The other nodes grow in the same way. Choose one to see it."))

    def _one_node(self, node: int, pruning_step: PruningStep) -> Iterator[Step]:
        model = self._model
        model.check_node(node)
        path = model.before.arrays.path_to(int(model.arrays.origins[node]))
        yield from self._node_steps(path[-1], path[:-1])
        # Raising may have lifted this node past some of its ancestors.
        parent = model.arrays.origins[model.arrays.parents[node]] if node else -1
        for step in reversed(path):
            if step > parent and model.decisions[step, OUTCOME] != UNTRIED:
                yield self._decision(step, pruning_step)

    def _decision(self, node: int, pruning_step: PruningStep) -> Step:
        tree, data = self._model.before, self._table.data
        rows = np.flatnonzero(row_fractions(tree.arrays, node, data))
        return replace(pruning_step(node, _highlighted(tree, node)), lit=in_play(data, rows))

    def _node_steps(self, node: int, split: list[int]) -> Iterator[Step]:
        tree, data = self._model.before, self._table.data
        weights = (row_fractions(tree.arrays, node, data) * data.weights)[self._growing]
        rows, depth = self._growing[weights > 0], int(tree.arrays.depths[node])
        search = NodeSearch(self._table, rows, weights[weights > 0], depth, self._settings)
        before, after = _part_of(tree, split, node), _part_of(tree, [*split, node], node)
        yield from node_steps(search, tree, node, before, after)

    def _decided(self, from_root: bool) -> Iterator[int]:
        arrays, outcomes = self._model.before.arrays, self._model.decisions[:, OUTCOME]
        ends = (outcomes == COLLAPSED) | ((outcomes == PRUNED) & from_root)
        kept = arrays.cut_at(ends)
        nodes = [int(kept.origins[node]) for node in kept.top_down()]
        yield from (node for node in nodes if outcomes[node] == COLLAPSED)
        ordered = nodes if from_root else reversed(nodes)
        yield from (node for node in ordered if outcomes[node] not in (UNTRIED, COLLAPSED))


def _highlighted(tree: TreeModel, node: int) -> Tree | None:
    whole = _part_of(tree, list(range(tree.size)), node)
    return whole or _part_of(tree, tree.arrays.path_to(node), node)


def _part_of(tree: TreeModel, split: list[int], node: int) -> Tree | None:
    """The tree with only these nodes split, and one node lit."""
    if tree.arrays.branches[split].sum() > _MAX_NODES_DRAWN:
        return None
    arrays = tree.arrays.cut_at(~np.isin(np.arange(tree.size), split))
    part = TreeModel(tree.header, arrays, tree.predictions[arrays.origins], unit=tree.unit)
    lit = tuple(np.flatnonzero(arrays.origins == node).tolist())
    picture = part.picture(Message("Tree"), opens_rows=False)
    # A node that is still to be worked on is no leaf, and predicts nothing yet.
    worked = np.isin(arrays.origins, split)
    labels = tuple(text if done else "?" for text, done in zip(picture.labels, worked, strict=True))
    return replace(picture, labels=labels, lit=lit)


def _held_out_step(rows: Indices) -> Step:
    listed = abbreviated(map(str, rows + 1), _MAX_ROWS_LISTED, " ")
    return Step(
        Message("Set {count} rows aside for validation, and grow on the rest.", count=len(rows)),
        formulas=(Message("Rows set aside: {rows}", rows=listed),),
        task=Message("Rows set aside: {rows}", rows=listed),
        stated=(),
    )


def _final_step(model: PrunedTreeModel) -> Step:
    small = model.size <= _MAX_NODES_DRAWN
    return Step(
        Message(
            "The finished tree. Nodes: {nodes}; leaves, each of them a rule: {leaves}.",
            nodes=model.size,
            leaves=model.leaf_count,
        ),
        tables=(model.rule_table(),) if small else (),
        picture=model.diagram() if small else None,
    )


def _row_step(model: PrunedTreeModel, number: int, row: Dataset) -> Step:
    path, arrays, target = model.path(row), model.arrays, row.class_attribute
    tests = [
        (
            model.branch_text.condition(node),
            model.branch_text.tested(arrays.parents[node]).text(
                float(row.columns[arrays.attributes[arrays.parents[node]]][0])
            ),
            float(row_fractions(arrays, node, row)[0]),
            model.prediction(node) if arrays.leaves[node] else "",
        )
        for node in path[1 : _MAX_ROWS_LISTED + 1]
    ]
    headers = Message("Branch"), Message("Value"), Message("Share of the row"), Message("Predicts")
    answer = model.predict(row)[0]
    predicted: str | float = (answer or "?") if target.is_nominal else float(answer)
    table = Table.of_rows("", headers, tests)
    return Step(
        Message("Row {number} follows the tree to {answer}.", number=number + 1, answer=predicted),
        tables=(table,),
        picture=replace(model.diagram(), lit=path) if model.size <= _MAX_NODES_DRAWN else None,
        given=(table.blanked(0, 3), model.rule_table())
        if model.size <= _MAX_NODES_DRAWN
        else (table,),
        figures=(NamedValue(Message("Prediction"), predicted),),
        question=Message("What does the tree predict for row {number}?", number=number + 1),
    )


def estimate_step(model: PrunedTreeModel, level: float, node: int, picture: View | None) -> Step:
    """C4.5's decision at a node of the unpruned tree."""
    decision = model.decisions[node]
    if decision[OUTCOME] == COLLAPSED:
        figures = [
            Figure(Message("Errors as a leaf"), decision[AS_LEAF], "leaf"),
            Figure(Message("Errors of the subtree"), decision[AS_SUBTREE], "subtree"),
        ]
        return _decision_step(model, node, figures, picture)
    tables = _estimates(model, node, level)
    branches, subtree = _subtree_figures(model, node, level, listed=bool(tables))
    figures = [Figure(Message("Estimated errors as a leaf"), decision[AS_LEAF], "leaf")]
    if tables:
        figures = _leaf_figures(model, node, level)
    figures.append(subtree)
    if math.isfinite(decision[AS_BRANCH]):
        name = Message("Estimated errors of its largest branch")
        figures.append(Figure(name, decision[AS_BRANCH], "largest"))
    notes = (
        Message(
            "Estimate = rows × the upper limit of their error rate, at confidence {level}.",
            level=level,
        ),
        Message(
            "The simpler choice wins unless it is worse by over {errors}.", errors=PRUNING_TOLERANCE
        ),
    )
    step = _decision_step(model, node, figures, picture, notes, tables)
    # A branch with no error has another formula.
    usual = [each.expression is not None for each in branches]
    tied = is_tie(decision[AS_LEAF], decision[AS_SUBTREE] + PRUNING_TOLERANCE)
    return replace(step, cells=tuple(branches), case=f"{step.case} {usual}", tied=tied)


def _error_rate(weight: float, errors: float, level: float) -> Expression | None:
    """None where the upper limit does not come from the normal approximation."""
    if level > 0.5 or not 1 <= errors < weight - 0.5:
        return None
    return fraction(weight_term(errors) + 0.5, weight_term(weight))


def _upper_limit(rate: Expression, weight: float, level: float) -> Expression:
    rows, z = weight_term(weight), number(Confidence.at(level).z)
    variance = fraction(product([rate, number(1) - rate]), rows)
    spread = root(variance + fraction(square(z), product([4, square(rows)])))
    above = total([rate, fraction(square(z), product([2, rows])), z * spread])
    return above / (number(1) + fraction(square(z), rows))


def _leaf_figures(model: PrunedTreeModel, node: int, level: float) -> list[Figure]:
    weight, errors = float(model.before.weights[node]), float(model.before.errors[node])
    estimate, figures, worked = float(model.decisions[node, AS_LEAF]), [], None
    if rate := _error_rate(weight, errors, level):
        figures = [Figure.of(Message("Error rate, with half an error added"), "rate", rate)]
        worked = _upper_limit(figures[0].term, weight, level)
    limit = Figure(Message("Upper limit of the error rate"), estimate / weight, "limit", worked)
    name = Message("Estimated errors as a leaf")
    return [*figures, limit, Figure(name, estimate, "leaf", weight_term(weight) * limit.term)]


def _subtree_figures(
    model: PrunedTreeModel, node: int, level: float, *, listed: bool
) -> tuple[list[Figure], Figure]:
    """The branches as they were pruned, and their sum unless raising has rearranged them."""
    tree, decisions, confidence = model.before, model.decisions, Confidence.at(level)
    children = tree.arrays.children(node)
    sums, branches = np.array(tree.arrays.sums[children.start : children.stop]), []
    for place, child in enumerate(children):
        estimate, worked, cell = decisions[child, AS_SUBTREE], None, None
        if decisions[child, OUTCOME] != KEPT:
            estimate, weight = estimated_errors(sums, place, confidence), float(tree.weights[child])
            cell = (0, place + 1, 3) if listed and place < MAX_TERMS_SHOWN else None
            if cell and (rate := _error_rate(weight, float(tree.errors[child]), level)):
                worked = weight_term(weight) * _upper_limit(rate, weight, level)
        test = tree.branch_text.condition(child)
        name = Message("{column} ({row})", column=Message("Estimated errors"), row=test)
        branches.append(Figure(name, estimate, f"branch {place + 1}", worked, cell))
    name, whole = Message("Estimated errors of the subtree"), total(x.term for x in branches)
    return branches, Figure(name, decisions[node, AS_SUBTREE], "subtree", whole)


def _estimates(model: PrunedTreeModel, node: int, level: float) -> tuple[Table, ...]:
    """The node and its children as leaves, unless raising has given it other rows."""
    tree, confidence = model.before, Confidence.at(level)
    sums, nodes = np.array(tree.arrays.sums), [node, *tree.arrays.children(node)[:MAX_TERMS_SHOWN]]
    estimates = [float(estimated_errors(sums, int(each), confidence)) for each in nodes]
    if not math.isclose(estimates[0], model.decisions[node, AS_LEAF]):
        return ()
    names: tuple[Translatable, ...] = (
        Message("this node"),
        *map(tree.branch_text.condition, nodes[1:]),
    )
    headers = Message("As a leaf"), Message("Rows"), Message("Errors"), Message("Estimated errors")
    return (Table("", headers, (names, tree.weights[nodes], tree.errors[nodes], tuple(estimates))),)


def validation_step(
    model: PrunedTreeModel, table: SortedTable, power: int, node: int, picture: View | None
) -> Step:
    errors = table.in_class_units(model.decisions[node], power)
    figures = [
        Figure(Message("Validation errors as a leaf"), errors[AS_LEAF], "leaf"),
        Figure(Message("Validation errors with the test"), errors[AS_SUBTREE], "subtree"),
    ]
    return _decision_step(model, node, figures, picture)


def cost_complexity_step(
    model: PrunedTreeModel,
    table: SortedTable,
    power: int,
    alpha: float,
    node: int,
    picture: View | None,
) -> Step:
    """CART's decision at a node of the unpruned tree."""
    figures = table.in_class_units(model.decisions, power)
    as_leaf, node_alpha = figures[node, AS_LEAF], float(figures[node, AS_BRANCH])
    # The subtree is weighed as it stands once its weaker links have gone.
    arrays = model.before.arrays.cut_at(figures[:, AS_BRANCH] < node_alpha)
    place = int(np.flatnonzero(arrays.origins == node)[0])
    leaves = arrays.leaf_totals(np.ones(len(arrays)))[place]
    as_subtree = arrays.leaf_totals(figures[arrays.origins, AS_LEAF])[place]
    counts = (
        Figure(Message("Errors as a leaf"), as_leaf, "leaf"),
        Figure(Message("Errors of the subtree"), as_subtree, "subtree"),
        Figure(Message("Leaves"), leaves, "leaves"),
    )
    worked = (counts[0].term - counts[1].term) / (counts[2].term - 1)
    saved = Figure.of(Message("Error saved per extra leaf"), "saved", worked)
    note = Message(
        "With weaker links cut first, it goes at α = {price}. The chosen α is {alpha}.",
        price=node_alpha,
        alpha=alpha,
    )
    return replace(_decision_step(model, node, [saved], picture, (note,)), cells=counts)


def curve_step(curve: PruningCurve) -> Step:
    centred = curve.chosen - _MAX_TREES_LISTED // 2
    start = max(0, min(centred, len(curve.prices) - _MAX_TREES_LISTED))
    return Step(
        Message(
            "Raise the price α of a leaf, and cut the weakest link each time. "
            "Leaves in the chosen tree: {leaves}.",
            leaves=float(curve.leaves[curve.chosen]),
        ),
        formulas=(Message("Cost = training error + α × leaves"),),
        tables=(curve.table(slice(start, start + _MAX_TREES_LISTED)),),
        picture=curve.plot(),
    )


def _decision_step(
    model: PrunedTreeModel,
    node: int,
    figures: list[Figure],
    picture: View | None,
    notes: tuple[Translatable, ...] = (),
    tables: tuple[Table, ...] = (),
) -> Step:
    place = place_of(model.before, node)
    return Step(
        Message(_SENTENCES[int(model.decisions[node, OUTCOME])], place=place),
        formulas=(*(figure.equation() for figure in figures), *notes),
        tables=tables,
        picture=picture,
        given=tuple(table.blanked(3) for table in tables),
        figures=tuple(figure for figure in figures if figure.expression),
        question=Message("At {place}, is the subtree worth keeping?", place=place),
        key="prune",
        tells=CHOICES,
        case=str(int(model.decisions[node, OUTCOME])),
    )
