"""The steps at one node: its impurity, its attributes in turn, and the choice."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from algorithms.classifiers.trees.engine.gain_ratio import (
    AVERAGE_GAIN_TOLERANCE,
    RatioSettings,
    average_gain,
    gain_ratio,
)
from algorithms.classifiers.trees.engine.growth import (
    CUT,
    GAIN,
    NO_GAIN,
    PURE,
    SMALL_GAIN,
    SPLIT_INFO,
    TOO_DEEP,
    TOO_FEW,
)
from algorithms.classifiers.trees.engine.impurity import (
    ABSOLUTE_ERROR,
    ENTROPY,
)
from algorithms.classifiers.trees.model import TreeModel, cut_text
from algorithms.classifiers.trees.working.attribute_steps import GAIN_CORRECTION, attribute_steps
from algorithms.classifiers.trees.working.impurity_measure import (
    ImpurityMeasure,
)
from algorithms.classifiers.trees.working.node_search import NodeSearch
from algorithms.core.arrays import Floats
from algorithms.core.formats import readable
from algorithms.core.messages import N_, Message, Translatable
from algorithms.views import expression
from algorithms.views.base import View
from algorithms.views.expression import (
    Expression,
    at_least,
    fraction,
    highest_is_tied,
    number,
    summed,
)
from algorithms.views.figure import Figure
from algorithms.views.step import Step, in_play, with_rules
from algorithms.views.table import Cell, Table

_MAX_ATTRIBUTES_SHOWN = 30
_MAX_CONDITIONS_SHOWN = 6
# What naming a node below the root gives away.
CHOICES = ("choice/attribute", "threshold/threshold")
_REASONS = {
    PURE: N_("they all agree"),
    TOO_FEW: N_("they are too few to split"),
    TOO_DEEP: N_("the tree may not grow deeper"),
    NO_GAIN: N_("no test gains anything"),
    SMALL_GAIN: N_("the best test gains less than the minimum"),
}


def place_of(tree: TreeModel, node: int) -> Translatable:
    """A node, named by the way to it."""
    conditions = tree.branch_text.conditions(node)
    skipped = ["…"] * (len(conditions) > _MAX_CONDITIONS_SHOWN)
    return ", ".join(skipped + conditions[-_MAX_CONDITIONS_SHOWN:]) or Message("the root")


def node_steps(
    search: NodeSearch, tree: TreeModel, node: int, before: View | None, after: View | None
) -> Iterator[Step]:
    """`before` and `after` are the pictures of the tree around this node's split."""
    place, lit = place_of(tree, node), in_play(search.table.data, search.rows)
    for own in _node_steps(search, tree, node, before, after):
        step = own if own.lit else replace(own, lit=lit)
        if node and step.key in ("threshold", "split", "choice"):
            task = step.task or step.question or step.title
            task = Message("At {place}: {task}", place=place, task=task)
            yield replace(step, task=task, tells=CHOICES)
        else:
            yield replace(step, tells=CHOICES) if node else step


def _node_steps(
    search: NodeSearch, tree: TreeModel, node: int, before: View | None, after: View | None
) -> Iterator[Step]:
    measure, place = ImpurityMeasure(search.table, search.measure), place_of(tree, node)
    columns = _shown_columns(search, tree, node)
    if columns and search.outcome not in (PURE, TOO_FEW, TOO_DEEP):
        impurity, formula, tables = _own_impurity(search, measure, tree, node)
        yield Step(
            Message("At {place}, measure how mixed the rows are.", place=place),
            formulas=(formula,),
            tables=tables,
            picture=before,
            given=tuple(table.blanked(-1) for table in tables),
            figures=(impurity,),
            key="impurity",
        )
        terms: dict[tuple[int, str], Expression] = {}
        for column in columns:
            for step in attribute_steps(search, column, impurity, before):
                terms |= {(column, x.key): x.term for x in step.figures if isinstance(x, Figure)}
                yield replace(step, lit=in_play(search.table.data, search.rows, [column]))
        yield _choice_step(search, measure, columns, float(impurity.value), terms, after)
    if search.outcome < 0:
        yield _leaf_step(search, measure, tree, node, before)
    if isinstance(search.settings, RatioSettings) and search.outcome not in (PURE, TOO_DEEP):
        yield from _textbook_step(search, search.settings, tree, node, after)


def _own_impurity(
    search: NodeSearch, measure: ImpurityMeasure, tree: TreeModel, node: int
) -> tuple[Figure, Translatable, tuple[Table, ...]]:
    if measure.kind != ABSOLUTE_ERROR:
        table = measure.subsets("", [""], search.sums[None])
        figure = measure.figure(search.sums, cell=(0, 0, len(table.columns) - 1))
        return figure, measure.formula(figure, search.sums), (table,)
    median = float(tree.predictions[node, 0])
    error = np.abs(search.table.data.target[search.rows] - median) @ search.weights
    figure = Figure(measure.name, float(error), "impurity")
    return figure, figure.written(figure.name, f"Σ|y − {readable(median)}|"), ()


def _shown_columns(search: NodeSearch, tree: TreeModel, node: int) -> list[int]:
    """The best attributes in their own order, less those with nothing left to split."""
    cells = search.table.columns.cells
    used = set(tree.arrays.attributes[tree.arrays.path_to(node)[:-1]].tolist())
    spent = {i for i in used if len(np.unique(cells[i, search.rows], equal_nan=True)) < 2}
    gains = np.nan_to_num(search.scores[:, GAIN], nan=-1.0)
    ranked = sorted(
        set(search.table.data.inputs) - spent, key=lambda i: (i != search.outcome, -gains[i], i)
    )
    return sorted(ranked[:_MAX_ATTRIBUTES_SHOWN])


def _choice_step(
    search: NodeSearch,
    measure: ImpurityMeasure,
    columns: list[int],
    impurity: float,
    terms: Mapping[tuple[int, str], Expression],
    picture: View | None,
) -> Step:
    """`terms` are the figures of the attributes' steps, by column and key."""
    names, settings, scores = search.table.data.names, search.settings, search.scores
    gains, averages = measure.in_units(scores[:, GAIN]), []
    followed = {
        i: terms.get((i, "corrected")) or terms.get((i, "gain")) or number(gains[i])
        for i in columns
        if not math.isnan(gains[i])
    }
    ranked = followed
    rule: Translatable = ""
    headers: list[Translatable] = [Message("Attribute"), measure.gain_name]
    rows: list[list[Cell]] = [[names[i], _cell(gains[i])] for i in columns]
    if isinstance(settings, RatioSettings):
        average = average_gain(scores, settings.averaged)
        counted = np.flatnonzero(settings.averaged & ~np.isnan(gains)).tolist()
        if counted:
            summands = (followed.get(i, gains[i]) for i in counted)
            worked = fraction(summed(summands, average * len(counted)), len(counted))
            averages = [
                Figure(Message("Average gain"), average, "average", worked if counted[1:] else None)
            ]
        floor = (averages[0].term if averages else number(0)) - AVERAGE_GAIN_TOLERANCE
        ranked = {
            i: at_least(gain, floor) * terms.get((i, "ratio"), _ratio_of(scores[i]))
            for i, gain in followed.items()
        }
        headers += [Message("Gain ratio"), Message("Note")]
        for row, i in zip(rows, columns, strict=True):
            row += [_cell(_ratio_of(scores[i])), _gain_note(gains[i], average)]
        why = Message("the highest gain ratio among attributes of at least average gain")
        if settings.min_weight > 1:
            rule = Message(
                "A test needs two branches with at least {rows} rows.", rows=settings.min_weight
            )
    elif measure.kind == ENTROPY:
        why = Message("the highest gain")
    else:
        headers.append(measure.left_name)
        for row, i in zip(rows, columns, strict=True):
            row.append(_cell(np.maximum(impurity - gains[i], 0)))
        why = Message("the largest decrease, and so leaves the least impurity")
    sentence, figures = Message("Compare the attributes."), []
    marked = tuple(place for place, i in enumerate(columns) if i == search.outcome)
    if search.outcome >= 0:
        sentence = Message("Test {name}: it has {why}.", name=names[search.outcome], why=why)
        highest = expression.best((names[i], score) for i, score in ranked.items())
        figures.append(Figure(Message("Attribute"), names[search.outcome], "attribute", highest))
    table = Table.of_rows("", headers, rows, marked=marked)
    question = Message("Which attribute is tested here?")
    return Step(
        sentence,
        formulas=tuple(each.equation() for each in averages),
        tables=(table,),
        picture=picture,
        given=(table.blanked(3) if averages else table.blanked(),),
        figures=(*averages, *figures),
        question=question if figures else "",
        key="choice",
        task=with_rules(question, Message("It has {why}.", why=why), rule) if figures else "",
        tied=bool(figures) and highest_is_tied(score.value for score in ranked.values()),
    )


def _cell(figure: float) -> Cell:
    """A dash stands where an attribute has no usable test."""
    return "–" if math.isnan(figure) else float(figure)


def _ratio_of(score: Floats) -> float:
    gain = score[GAIN]
    return math.nan if math.isnan(gain) else float(gain_ratio(gain, score[SPLIT_INFO]))


def _gain_note(gain: float, average: float) -> Translatable:
    if math.isnan(gain):
        return Message("no usable test")
    return "" if gain >= average - AVERAGE_GAIN_TOLERANCE else Message("below the average gain")


def _leaf_step(
    search: NodeSearch, measure: ImpurityMeasure, tree: TreeModel, node: int, picture: View | None
) -> Step:
    place = place_of(tree, node)
    if not len(search.rows):
        return Step(Message("At {place} there are no rows.", place=place), picture=picture)
    answer = tree.prediction(node)
    value = answer if search.table.is_nominal else float(tree.predictions[node, 0])
    tied = search.table.is_nominal and highest_is_tied(search.sums)
    tables = (measure.subsets("", [""], search.sums[None]),) * (measure.kind != ABSOLUTE_ERROR)
    return Step(
        Message(
            "At {place}, the rows become a leaf that predicts {answer}, because {reason}.",
            place=place,
            answer=answer,
            reason=Message(_REASONS[search.outcome]),
        ),
        tables=tables,
        picture=picture,
        given=tables if search.table.is_nominal else (),
        figures=(Figure(Message("Prediction"), value, "prediction", tied=tied),),
        key="leaf",
        question=Message("What does the leaf at {place} predict?", place=place),
    )


def _textbook_step(
    search: NodeSearch, settings: RatioSettings, tree: TreeModel, node: int, picture: View | None
) -> Iterator[Step]:
    """Set this search beside the other of J48's and the textbook's, where the two differ."""
    own_is_textbook = settings.any_cut and not settings.corrected
    other = settings._replace(min_weight=2.0, corrected=True, any_cut=False)
    if not own_is_textbook:
        every = np.ones(len(settings.averaged), dtype=np.bool_)
        other = settings._replace(min_weight=1.0, corrected=False, any_cut=True, averaged=every)
    both = [(search.outcome, search.scores), search.chosen_under(other)]
    (j48, j48_scores), (book, book_scores) = both[::-1] if own_is_textbook else both
    attributes = search.table.data.attributes

    def test(column: int, scores: Floats, own: bool) -> Translatable:
        if column < 0:
            return Message("a leaf")
        if not attributes[column].is_numeric:
            return attributes[column].name
        cut = tree.arrays.cuts[node] if own else scores[column, CUT]
        if own_is_textbook and not own:
            cut = search.table.value_at_most(column, cut, search.table.usable)
        return f"{attributes[column].name} <= {cut_text(attributes[column], float(cut))}"

    tests = test(j48, j48_scores, not own_is_textbook), test(book, book_scores, own_is_textbook)
    same = np.isclose(j48_scores[:, GAIN], book_scores[:, GAIN], equal_nan=True)
    differing = np.flatnonzero(~same)[:_MAX_ATTRIBUTES_SHOWN].tolist()
    if tests[0] == tests[1] and (not differing or (own_is_textbook and node)):
        return
    rows = [
        (
            attributes[i].name,
            *(_cell(score[i, GAIN]) for score in (j48_scores, book_scores)),
            *(_cell(_ratio_of(score[i])) for score in (j48_scores, book_scores)),
        )
        for i in differing
    ]
    headers = (
        Message("Attribute"),
        Message("J48’s gain"),
        Message("Textbook’s gain"),
        Message("J48’s ratio"),
        Message("Textbook’s ratio"),
    )
    sentence = Message(
        "Here J48 chooses {j48}, and the textbook {book}.", j48=tests[0], book=tests[1]
    )
    if tests[0] == tests[1]:
        sentence = Message(
            "J48 and the textbook both choose {test}, but from different gains.", test=tests[0]
        )
    _, uncorrected = search.chosen_under(
        (other if own_is_textbook else settings)._replace(corrected=False)
    )
    moved = j48 >= 0 and attributes[j48].is_numeric and tests[0] != tests[1]
    yield Step(
        sentence,
        formulas=_differing_rules(j48_scores, uncorrected, book_scores, moved),
        tables=(Table.of_rows("", headers, rows),) * bool(rows),
        picture=picture,
    )


def _differing_rules(
    j48: Floats, uncorrected: Floats, book: Floats, moved: bool
) -> tuple[Message, ...]:
    """Those of J48's own rules that made a difference to these scores."""
    plain = uncorrected[:, GAIN]
    applies = {
        GAIN_CORRECTION: (~np.isclose(plain, j48[:, GAIN], equal_nan=True)).any(),
        N_("J48 skips tests that leave too few rows in a branch."): (
            ~np.isclose(plain, book[:, GAIN], equal_nan=True)
        ).any(),
        N_("J48 moves a threshold down to a value in the data."): moved,
    }
    rules = [rule for rule, applied in applies.items() if applied]
    many_labels = N_("J48 leaves attributes with very many labels out of the average gain.")
    return tuple(map(Message, rules or [many_labels]))
