"""The working of a whole tree, of one node, or of one row's way to its answer."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import TypeAlias

import numpy as np

from algorithms.classifiers.trees.growing.best_gain import GainSettings
from algorithms.classifiers.trees.growing.gain_ratio import RatioSettings
from algorithms.classifiers.trees.growing.sorted_table import SortedTable
from algorithms.classifiers.trees.model import DecisionTree, Grown
from algorithms.classifiers.trees.pruning.verdicts import COLLAPSED, OUTCOME, PRUNED, UNTRIED
from algorithms.classifiers.trees.structure.routing import parts_at
from algorithms.classifiers.trees.working.choosing import node_steps
from algorithms.classifiers.trees.working.search import NodeSearch
from algorithms.core.arrays import Indices
from algorithms.core.formats import abbreviated
from algorithms.core.messages import Message
from algorithms.data.dataset import Dataset
from algorithms.evaluation.folds import Fold
from algorithms.schemes.scheme import Focus
from algorithms.views.base import View
from algorithms.views.hierarchy import Tree
from algorithms.views.step import NamedValue, Step
from algorithms.views.table import Table

# The step for the verdict at a node of the unpruned tree, given its picture.
Judge: TypeAlias = Callable[[int, View | None], Step]

_MOST_NODES = 60  # worked through when none is chosen
_MOST_CELLS = 50_000  # in a table whose every node is worked through
_MOST_NODES_DRAWN = 300
_MOST_ROWS_LISTED = 40


class Replay:
    def __init__(
        self,
        model: DecisionTree,
        table: SortedTable,
        parted: Fold,
        settings: RatioSettings | GainSettings,
    ) -> None:
        self._model, self._table, self._settings = model, table, settings
        self._growing, self._held_out = np.sort(parted.train), np.sort(parted.test)

    def steps(
        self, focus: Focus, judge: Judge, *, from_root: bool = False, opening: Sequence[Step] = ()
    ) -> Iterator[Step]:
        """Verdicts come children first unless `from_root`; `opening` goes before them."""
        model, data = self._model, self._table.data
        if focus.node is not None:
            yield from self._one_node(focus.node, judge)
            return
        if focus.row is None:
            small = len(data) * len(data.attributes) <= _MOST_CELLS
            yield from self._growing_steps(_MOST_NODES if small else 1)
            yield from opening
            for node in islice(self._judged(from_root), _MOST_NODES if small else 0):
                yield judge(node, _lit(model.before, node))
            yield _final_step(model)
        if focus.row is not None or focus.queries is not None:
            for number, row in focus.rows(data):
                yield _row_step(model, number, row)

    def _growing_steps(self, most: int) -> Iterator[Step]:
        if len(self._held_out):
            yield _held_out_step(self._held_out)
        tree, split = self._model.before, list[int]()
        for node in islice(tree.shape.top_down(), most):
            yield from self._node_steps(node, split)
            split.append(node)
        if tree.size > most:
            yield Step(Message("The other nodes grow in the same way. Choose one to see it."))

    def _one_node(self, node: int, judge: Judge) -> Iterator[Step]:
        model = self._model
        model.check_node(node)
        line = model.before.shape.lineage(int(model.shape.origins[node]))
        yield from self._node_steps(line[-1], line[:-1])
        # Raising may have lifted this node past some of its ancestors.
        parent = model.shape.origins[model.shape.parents[node]] if node else -1
        for step in reversed(line):
            if step > parent and model.verdicts[step, OUTCOME] != UNTRIED:
                yield judge(step, _lit(model.before, step))

    def _node_steps(self, node: int, split: list[int]) -> Iterator[Step]:
        tree, data = self._model.before, self._table.data
        weights = (parts_at(tree.shape, node, data) * data.weights)[self._growing]
        rows, depth = self._growing[weights > 0], int(tree.shape.depths[node])
        search = NodeSearch(self._table, rows, weights[weights > 0], depth, self._settings)
        before, after = _part_of(tree, split, node), _part_of(tree, [*split, node], node)
        yield from node_steps(search, tree, node, before, after)

    def _judged(self, from_root: bool) -> Iterator[int]:
        shape, outcomes = self._model.before.shape, self._model.verdicts[:, OUTCOME]
        ends = (outcomes == COLLAPSED) | ((outcomes == PRUNED) & from_root)
        kept = shape.cut_at(ends)
        nodes = [int(kept.origins[node]) for node in kept.top_down()]
        yield from (node for node in nodes if outcomes[node] == COLLAPSED)
        ordered = nodes if from_root else reversed(nodes)
        yield from (node for node in ordered if outcomes[node] not in (UNTRIED, COLLAPSED))


def _lit(tree: Grown, node: int) -> Tree | None:
    return _part_of(tree, list(range(tree.size)), node) or _part_of(
        tree, tree.shape.lineage(node), node
    )


def _part_of(tree: Grown, split: list[int], node: int) -> Tree | None:
    """The tree with only these nodes split, and one node lit."""
    if tree.shape.branches[split].sum() > _MOST_NODES_DRAWN:
        return None
    shape = tree.shape.cut_at(~np.isin(np.arange(tree.size), split))
    part = Grown(tree.header, shape, tree.answers[shape.origins], unit=tree.unit)
    lit = tuple(np.flatnonzero(shape.origins == node).tolist())
    picture = part.picture(Message("Tree"), opens_rows=False)
    # A node that is still to be worked on is no leaf, and predicts nothing yet.
    worked = np.isin(shape.origins, split)
    labels = tuple(text if done else "?" for text, done in zip(picture.labels, worked, strict=True))
    return replace(picture, labels=labels, lit=lit)


def _held_out_step(rows: Indices) -> Step:
    listed = abbreviated(map(str, rows + 1), _MOST_ROWS_LISTED, " ")
    return Step(
        Message("Set {count} rows aside for validation, and grow on the rest.", count=len(rows)),
        formulas=(Message("Rows set aside: {rows}", rows=listed),),
    )


def _final_step(model: DecisionTree) -> Step:
    small = model.size <= _MOST_NODES_DRAWN
    return Step(
        Message(
            "The finished tree. Nodes: {nodes}; leaves, each of them a rule: {leaves}.",
            nodes=model.size,
            leaves=model.leaf_count,
        ),
        tables=(model.rule_table(),) if small else (),
        picture=model.diagram() if small else None,
    )


def _row_step(model: DecisionTree, number: int, row: Dataset) -> Step:
    path, shape, target = model.path(row), model.shape, row.class_attribute
    tests = [
        (
            model.wording.condition(node),
            model.wording.tested(shape.parents[node]).text(
                float(row.columns[shape.attributes[shape.parents[node]]][0])
            ),
            float(parts_at(shape, node, row)[0]),
            model.prediction(node) if shape.leaves[node] else "",
        )
        for node in path[1 : _MOST_ROWS_LISTED + 1]
    ]
    headers = Message("Branch"), Message("Value"), Message("Share of the row"), Message("Predicts")
    answer = model.predict(row)[0]
    said: str | float = (answer or "?") if target.is_nominal else float(answer)
    table = Table.of_rows("", headers, tests)
    return Step(
        Message("Row {number} follows the tree to {answer}.", number=number + 1, answer=said),
        tables=(table,),
        picture=replace(model.diagram(), lit=path) if model.size <= _MOST_NODES_DRAWN else None,
        given=(table.blanked(0, 3), model.rule_table())
        if model.size <= _MOST_NODES_DRAWN
        else (table,),
        figures=(NamedValue(Message("Prediction"), said),),
        question=Message("What does the tree predict for row {number}?", number=number + 1),
    )
