"""The steps at one node: how mixed it is, what each attribute offers, and which one wins."""

import math
from collections.abc import Iterator

import numpy as np

from algorithms.classifiers.trees.growing.gain_ratio import (
    AVERAGE_SLACK,
    RatioSettings,
    average_gain,
    gain_ratio,
)
from algorithms.classifiers.trees.growing.growth import CUT, GAIN, SPLIT_INFO
from algorithms.classifiers.trees.growing.impurity import ABSOLUTE_ERROR, ENTROPY
from algorithms.classifiers.trees.growing.stopping import (
    NO_GAIN,
    PURE,
    SMALL_GAIN,
    TOO_DEEP,
    TOO_FEW,
)
from algorithms.classifiers.trees.model import Grown
from algorithms.classifiers.trees.structure.wording import cut_text
from algorithms.classifiers.trees.working.attributes import attribute_steps
from algorithms.classifiers.trees.working.formulas import Line, Measure, joined
from algorithms.classifiers.trees.working.search import NodeSearch
from algorithms.core.arrays import Floats
from algorithms.core.formats import readable
from algorithms.core.messages import N_, Message, Translatable
from algorithms.views.base import View
from algorithms.views.step import NamedValue, Step
from algorithms.views.table import Cell, Table

_MOST_ATTRIBUTES = 30
_MOST_CONDITIONS = 6
_REASONS = {
    PURE: N_("they all agree"),
    TOO_FEW: N_("they are too few to split"),
    TOO_DEEP: N_("the tree may not grow deeper"),
    NO_GAIN: N_("no test gains anything"),
    SMALL_GAIN: N_("the best test gains less than the minimum"),
}


def place_of(tree: Grown, node: int) -> Translatable:
    """A node, named by the way to it."""
    conditions = tree.wording.conditions(node)
    skipped = ["…"] * (len(conditions) > _MOST_CONDITIONS)
    return ", ".join(skipped + conditions[-_MOST_CONDITIONS:]) or Message("the root")


def node_steps(
    search: NodeSearch, tree: Grown, node: int, before: View | None, after: View | None
) -> Iterator[Step]:
    """`before` and `after` are the pictures of the tree around this node's split."""
    measure, place = Measure(search.table, search.measure), place_of(tree, node)
    columns = _shown_columns(search, tree, node)
    if columns and search.outcome not in (PURE, TOO_FEW, TOO_DEEP):
        line, tables = _own_impurity(search, measure, tree, node)
        yield Step(
            Message("At {place}, measure how mixed the rows are.", place=place),
            formulas=(line.formula,),
            tables=tables,
            picture=before,
            given=tuple(table.blanked(-1) for table in tables),
            figures=(line.figure,),
        )
        for column in columns:
            yield from attribute_steps(search, search.trial(column), line.value, before)
        yield _choice_step(search, measure, columns, line.value, after)
    if search.outcome < 0:
        yield _leaf_step(search, measure, tree, node, before)
    if isinstance(search.settings, RatioSettings) and search.outcome not in (PURE, TOO_DEEP):
        yield from _textbook_step(search, search.settings, tree, node, after)


def _own_impurity(
    search: NodeSearch, measure: Measure, tree: Grown, node: int
) -> tuple[Line, tuple[Table, ...]]:
    if measure.kind != ABSOLUTE_ERROR:
        return measure.line(search.sums), (measure.subsets("", [""], search.sums[None]),)
    median = float(tree.answers[node, 0])
    error = np.abs(search.table.data.target[search.rows] - median) @ search.weights
    return Line(measure.name, f"Σ|y − {readable(median)}|", float(error)), ()


def _shown_columns(search: NodeSearch, tree: Grown, node: int) -> list[int]:
    """The best attributes in their own order, less those with nothing left to split."""
    cells = search.table.columns.cells
    used = set(tree.shape.attributes[tree.shape.lineage(node)[:-1]].tolist())
    spent = {i for i in used if len(np.unique(cells[i, search.rows], equal_nan=True)) < 2}
    gains = np.nan_to_num(search.findings[:, GAIN], nan=-1.0)
    ranked = sorted(
        set(search.table.data.inputs) - spent, key=lambda i: (i != search.outcome, -gains[i], i)
    )
    return sorted(ranked[:_MOST_ATTRIBUTES])


def _choice_step(
    search: NodeSearch, measure: Measure, columns: list[int], impurity: float, picture: View | None
) -> Step:
    names, settings, findings = search.table.data.names, search.settings, search.findings
    gains, lines = measure.in_units(findings[:, GAIN]), []
    headers: list[Translatable] = [Message("Attribute"), measure.gain_name]
    rows: list[list[Cell]] = [[names[i], _cell(gains[i])] for i in columns]
    if isinstance(settings, RatioSettings):
        average = average_gain(findings, settings.averaged)
        counted = gains[settings.averaged & ~np.isnan(gains)].tolist()
        terms = f"({joined(map(readable, counted), '+')})/{len(counted)}" * (len(counted) > 1)
        lines = [Line(Message("Average gain"), terms, average)] * bool(counted)
        headers += [Message("Gain ratio"), Message("Note")]
        for row, i in zip(rows, columns, strict=True):
            row += [_cell(_ratio_of(findings[i])), _standing(gains[i], average)]
        why = Message("the highest gain ratio among attributes of at least average gain")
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
        figures.append(NamedValue(Message("Attribute"), names[search.outcome]))
    table = Table.of_rows("", headers, rows, marked=marked)
    return Step(
        sentence,
        formulas=tuple(line.formula for line in lines),
        tables=(table,),
        picture=picture,
        given=(table.blanked(3) if lines else table.blanked(),),
        figures=(*(line.figure for line in lines), *figures),
        question=Message("Which attribute is tested here?") if figures else "",
    )


def _cell(figure: float) -> Cell:
    """A dash stands where an attribute has no usable test."""
    return "–" if math.isnan(figure) else float(figure)


def _ratio_of(found: Floats) -> float:
    return (
        math.nan if math.isnan(found[GAIN]) else float(gain_ratio(found[GAIN], found[SPLIT_INFO]))
    )


def _standing(gain: float, average: float) -> Translatable:
    if math.isnan(gain):
        return Message("no usable test")
    return "" if gain >= average - AVERAGE_SLACK else Message("below the average gain")


def _leaf_step(
    search: NodeSearch, measure: Measure, tree: Grown, node: int, picture: View | None
) -> Step:
    place = place_of(tree, node)
    if not len(search.rows):
        return Step(Message("At {place} there are no rows.", place=place), picture=picture)
    answer = tree.prediction(node)
    value = answer if search.table.is_nominal else float(tree.answers[node, 0])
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
        figures=(NamedValue(Message("Prediction"), value),),
        question=Message("What does the leaf at {place} predict?", place=place),
    )


def _textbook_step(
    search: NodeSearch, settings: RatioSettings, tree: Grown, node: int, picture: View | None
) -> Iterator[Step]:
    """Set this search beside the other of J48's and the textbook's, where the two differ."""
    own_is_textbook = settings.any_cut and not settings.corrected
    other = settings._replace(least=2.0, corrected=True, any_cut=False)
    if not own_is_textbook:
        every = np.ones(len(settings.averaged), dtype=np.bool_)
        other = settings._replace(least=1.0, corrected=False, any_cut=True, averaged=every)
    both = [(search.outcome, search.findings), search.chosen_under(other)]
    (j48, j48_found), (book, book_found) = both[::-1] if own_is_textbook else both
    attributes = search.table.data.attributes

    def test(column: int, findings: Floats, own: bool) -> Translatable:
        if column < 0:
            return Message("a leaf")
        if not attributes[column].is_numeric:
            return attributes[column].name
        cut = tree.shape.cuts[node] if own else findings[column, CUT]
        if own_is_textbook and not own:
            cut = search.table.value_at_most(column, cut, search.table.usable)
        return f"{attributes[column].name} <= {cut_text(attributes[column], float(cut))}"

    tests = test(j48, j48_found, not own_is_textbook), test(book, book_found, own_is_textbook)
    same = np.isclose(j48_found[:, GAIN], book_found[:, GAIN], equal_nan=True)
    differing = np.flatnonzero(~same)[:_MOST_ATTRIBUTES].tolist()
    if tests[0] == tests[1] and (not differing or (own_is_textbook and node)):
        return
    rows = [
        (
            attributes[i].name,
            *(_cell(found[i, GAIN]) for found in (j48_found, book_found)),
            *(_cell(_ratio_of(found[i])) for found in (j48_found, book_found)),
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
        formulas=_partings(j48_found, uncorrected, book_found, moved),
        tables=(Table.of_rows("", headers, rows),) * bool(rows),
        picture=picture,
    )


def _partings(j48: Floats, uncorrected: Floats, book: Floats, moved: bool) -> tuple[Message, ...]:
    """Those of J48's own rules that made a difference to these findings."""
    plain = uncorrected[:, GAIN]
    applies = {
        N_("J48 lowers a numeric gain by log₂(thresholds tried)/rows."): (
            ~np.isclose(plain, j48[:, GAIN], equal_nan=True)
        ).any(),
        N_("J48 skips tests that leave too few rows in a branch."): (
            ~np.isclose(plain, book[:, GAIN], equal_nan=True)
        ).any(),
        N_("J48 moves a threshold down to a value in the data."): moved,
    }
    rules = [rule for rule, applied in applies.items() if applied]
    many_labels = N_("J48 leaves attributes with very many labels out of the average gain.")
    return tuple(map(Message, rules or [many_labels]))
