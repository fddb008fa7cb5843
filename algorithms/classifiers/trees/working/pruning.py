"""The steps of pruning: what was weighed at a node, and what came of it."""

import math

import numpy as np

from algorithms.classifiers.trees.growing.sorted_table import SortedTable
from algorithms.classifiers.trees.model import DecisionTree
from algorithms.classifiers.trees.pruning.curve import PruningCurve
from algorithms.classifiers.trees.pruning.pessimistic import (
    ALLOWANCE,
    Confidence,
    estimated_errors,
)
from algorithms.classifiers.trees.pruning.verdicts import (
    AS_BRANCH,
    AS_LEAF,
    AS_SUBTREE,
    COLLAPSED,
    KEPT,
    OUTCOME,
    PRUNED,
    RAISED,
)
from algorithms.classifiers.trees.working.choosing import place_of
from algorithms.classifiers.trees.working.formulas import MOST_TERMS, Line, joined
from algorithms.core.formats import readable
from algorithms.core.messages import N_, Message, Translatable
from algorithms.views.base import View
from algorithms.views.step import Step
from algorithms.views.table import Table

_MOST_TREES_LISTED = 40
_SENTENCES = {
    KEPT: N_("At {place}, keep the subtree."),
    PRUNED: N_("At {place}, replace the subtree by a leaf."),
    RAISED: N_("At {place}, put the largest branch in the subtree’s place."),
    COLLAPSED: N_("At {place}, collapse the subtree: it errs as much as a leaf on its own rows."),
}


def estimate_step(model: DecisionTree, level: float, node: int, picture: View | None) -> Step:
    """C4.5's verdict at a node of the unpruned tree."""
    verdict = model.verdicts[node]
    if verdict[OUTCOME] == COLLAPSED:
        lines = [
            Line(Message("Errors as a leaf"), "", verdict[AS_LEAF]),
            Line(Message("Errors of the subtree"), "", verdict[AS_SUBTREE]),
        ]
        return _verdict_step(model, node, lines, picture)
    tables = _estimates(model, node, level)
    lines = [
        Line(Message("Estimated errors as a leaf"), "", verdict[AS_LEAF]),
        _subtree_line(model, node, level),
    ]
    if tables:
        lines[:1] = _leaf_lines(model, node, level)
    if math.isfinite(verdict[AS_BRANCH]):
        lines.append(
            Line(Message("Estimated errors of its largest branch"), "", verdict[AS_BRANCH])
        )
    notes = (
        Message(
            "Estimate = rows × the upper limit of their error rate, at confidence {level}.",
            level=level,
        ),
        Message("The simpler choice wins unless it is worse by over {errors}.", errors=ALLOWANCE),
    )
    return _verdict_step(model, node, lines, picture, notes, tables)


def _leaf_lines(model: DecisionTree, node: int, level: float) -> list[Line]:
    weight, errors = float(model.before.weights[node]), float(model.before.errors[node])
    estimate, terms = float(model.verdicts[node, AS_LEAF]), ""
    rows, z = readable(weight, 2), readable(Confidence.at(level).z)
    if level <= 0.5 and 1 <= errors < weight - 0.5:
        rate = readable((errors + 0.5) / weight)
        root = f"√({rate} × (1 − {rate})/{rows} + {z}²/(4 × {rows}²))"
        terms = f"({rate} + {z}²/(2 × {rows}) + {z} × {root})/(1 + {z}²/{rows})"
    lines = [
        Line(
            Message("Error rate, with half an error added"),
            f"({readable(errors, 2)} + 0.5)/{rows}",
            (errors + 0.5) / weight,
        ),
        Line(Message("Upper limit of the error rate"), terms, estimate / weight),
        Line(
            Message("Estimated errors as a leaf"),
            f"{rows} × {readable(estimate / weight)}",
            estimate,
        ),
    ]
    return lines if terms else lines[1:]


def _subtree_line(model: DecisionTree, node: int, level: float) -> Line:
    """The sum over the branches as they were pruned, unless raising has rearranged them."""
    shape, verdicts, confidence = model.before.shape, model.verdicts, Confidence.at(level)
    children = shape.children(node)
    sums = np.array(shape.sums[children.start : children.stop])
    parts = [
        verdicts[child, AS_SUBTREE]
        if verdicts[child, OUTCOME] == KEPT
        else estimated_errors(sums, place, confidence)
        for place, child in enumerate(children)
    ]
    total = float(verdicts[node, AS_SUBTREE])
    terms = joined(map(readable, parts), "+") * math.isclose(sum(parts), total)
    return Line(Message("Estimated errors of the subtree"), terms, total)


def _estimates(model: DecisionTree, node: int, level: float) -> tuple[Table, ...]:
    """The node and its children as leaves, unless raising has given it other rows."""
    tree, confidence = model.before, Confidence.at(level)
    sums, nodes = np.array(tree.shape.sums), [node, *tree.shape.children(node)[:MOST_TERMS]]
    estimates = [float(estimated_errors(sums, int(each), confidence)) for each in nodes]
    if not math.isclose(estimates[0], model.verdicts[node, AS_LEAF]):
        return ()
    names: tuple[Translatable, ...] = (
        Message("this node"),
        *map(tree.wording.condition, nodes[1:]),
    )
    headers = Message("As a leaf"), Message("Rows"), Message("Errors"), Message("Estimated errors")
    return (Table("", headers, (names, tree.weights[nodes], tree.errors[nodes], tuple(estimates))),)


def validation_step(
    model: DecisionTree, table: SortedTable, power: int, node: int, picture: View | None
) -> Step:
    errors = table.in_class_units(model.verdicts[node], power)
    lines = [
        Line(Message("Validation errors as a leaf"), "", errors[AS_LEAF]),
        Line(Message("Validation errors with the test"), "", errors[AS_SUBTREE]),
    ]
    return _verdict_step(model, node, lines, picture)


def price_step(
    model: DecisionTree,
    table: SortedTable,
    power: int,
    alpha: float,
    node: int,
    picture: View | None,
) -> Step:
    """CART's verdict at a node of the unpruned tree."""
    figures = table.in_class_units(model.verdicts, power)
    as_leaf, price = figures[node, AS_LEAF], float(figures[node, AS_BRANCH])
    # The subtree is weighed as it stands once its weaker links have gone.
    shape = model.before.shape.cut_at(figures[:, AS_BRANCH] < price)
    place = int(np.flatnonzero(shape.origins == node)[0])
    leaves = shape.leaf_totals(np.ones(len(shape)))[place]
    as_subtree = shape.leaf_totals(figures[shape.origins, AS_LEAF])[place]
    saved = f"({readable(as_leaf)} − {readable(as_subtree)})"
    lines = [
        Line(
            Message("Error saved per extra leaf"),
            f"{saved}/({readable(leaves)} − 1)",
            (as_leaf - as_subtree) / (leaves - 1),
        )
    ]
    note = Message(
        "With weaker links cut first, it goes at α = {price}. The chosen α is {alpha}.",
        price=price,
        alpha=alpha,
    )
    return _verdict_step(model, node, lines, picture, (note,))


def curve_step(curve: PruningCurve) -> Step:
    centred = curve.chosen - _MOST_TREES_LISTED // 2
    start = max(0, min(centred, len(curve.prices) - _MOST_TREES_LISTED))
    return Step(
        Message(
            "Raise the price α of a leaf, and cut the weakest link each time. "
            "Leaves in the chosen tree: {leaves}.",
            leaves=float(curve.leaves[curve.chosen]),
        ),
        formulas=(Message("Cost = training error + α × leaves"),),
        tables=(curve.table(slice(start, start + _MOST_TREES_LISTED)),),
        picture=curve.plot(),
    )


def _verdict_step(
    model: DecisionTree,
    node: int,
    lines: list[Line],
    picture: View | None,
    notes: tuple[Translatable, ...] = (),
    tables: tuple[Table, ...] = (),
) -> Step:
    place = place_of(model.before, node)
    return Step(
        Message(_SENTENCES[int(model.verdicts[node, OUTCOME])], place=place),
        formulas=(*(line.formula for line in lines), *notes),
        tables=tables,
        picture=picture,
        given=tuple(table.blanked(3) for table in tables),
        figures=tuple(line.figure for line in lines if line.terms),
        question=Message("At {place}, is the subtree worth keeping?", place=place),
    )
