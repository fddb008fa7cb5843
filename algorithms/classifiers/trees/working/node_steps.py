"""The steps at one node: its impurity, each attribute's thresholds and gain, and the choice."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain

import numpy as np

from algorithms.classifiers.trees.engine.gain_ratio import (
    AVERAGE_GAIN_TOLERANCE,
    RatioSettings,
    average_gain,
    gain_ratio,
)
from algorithms.classifiers.trees.engine.growth import (
    CANDIDATES,
    CUT,
    GAIN,
    NO_GAIN,
    PLAIN_GAIN,
    PURE,
    SMALL_GAIN,
    SPLIT_INFO,
    TOO_DEEP,
    TOO_FEW,
)
from algorithms.classifiers.trees.engine.impurity import (
    ABSOLUTE_ERROR,
    ENTROPY,
    GINI,
    SQUARED_ERROR,
    node_impurity,
)
from algorithms.classifiers.trees.engine.sorted_table import ROW_MASK, SortedTable
from algorithms.classifiers.trees.engine.tree_arrays import SUM, WEIGHT
from algorithms.classifiers.trees.model import TreeModel, cut_text
from algorithms.classifiers.trees.working.node_search import AttributeSplit, NodeSearch, Thresholds
from algorithms.classifiers.trees.working.own_threshold import OwnThreshold
from algorithms.core.arrays import Floats
from algorithms.core.formats import readable
from algorithms.core.messages import N_, Message, Translatable
from algorithms.views import expression, plot
from algorithms.views.base import View
from algorithms.views.expression import (
    MAX_TERMS_SHOWN,
    Expression,
    Slip,
    at_least,
    fraction,
    highest_is_tied,
    log2,
    number,
    product,
    square,
    summed,
)
from algorithms.views.figure import Figure
from algorithms.views.step import Step, in_play, with_rules
from algorithms.views.table import Cell, Cells, Table

_MAX_ATTRIBUTES_SHOWN = 30
_MAX_CONDITIONS_SHOWN = 6
_MAX_THRESHOLDS_LISTED = 60
_MAX_THRESHOLDS_PLOTTED = 1_000
_MAX_CLASSES_SHOWN = 20
_MAX_BRANCHES_SHOWN = 50
# The name of a set's impurity, of what a test leaves of it, and of the difference.
_NAMES = {
    ENTROPY: (N_("Entropy"), N_("Conditional entropy"), N_("Gain")),
    GINI: (N_("Gini value"), N_("Gini index"), N_("Gini decrease")),
    SQUARED_ERROR: (N_("Squared error"), N_("Squared error left"), N_("Error decrease")),
    ABSOLUTE_ERROR: (N_("Absolute error"), N_("Absolute error left"), N_("Error decrease")),
}
# What naming a node below the root gives away.
CHOICES = ("choice/attribute", "threshold/threshold")
_CORRECTION = N_("J48 lowers a numeric gain by log₂(thresholds tried)/rows.")
_REASONS = {
    PURE: N_("they all agree"),
    TOO_FEW: N_("they are too few to split"),
    TOO_DEEP: N_("the tree may not grow deeper"),
    NO_GAIN: N_("no test gains anything"),
    SMALL_GAIN: N_("the best test gains less than the minimum"),
}


class ImpurityMeasure:
    """A nominal class's impurity is per row; a number's errors are totals, in its own units."""

    def __init__(self, table: SortedTable, measure: int) -> None:
        self.table, self.kind = table, measure
        self.name, self.left_name, self.gain_name = map(Message, _NAMES[measure])

    def in_units(self, figures: Floats | float) -> Floats:
        power = {SQUARED_ERROR: 2, ABSOLUTE_ERROR: 1}.get(self.kind, 0)
        return self.table.in_class_units(np.asarray(figures), power)

    def weights(self, sums: Floats) -> Floats:
        return np.asarray(sums.sum(axis=-1) if self.table.is_nominal else sums[..., WEIGHT])

    def of(self, sums: Floats) -> Floats:
        """For each row of sums."""
        figures = node_impurity(sums, self.kind)
        return figures if self.table.is_nominal else self.in_units(figures * self.weights(sums))

    def figure(
        self,
        sums: Floats,
        name: Translatable = "",
        key: str = "impurity",
        cell: tuple[int, int, int] | None = None,
    ) -> Figure:
        value, worked = float(self.of(sums[None])[0]), None
        if self.kind == ENTROPY:
            worked = _entropy(sums, value)
        elif self.kind == GINI:
            worked = summed(chain([1.0], (-square(part) for part in _fractions(sums))), value)
        return Figure(name or self.name, value, key, worked, cell)

    def formula(self, figure: Figure, sums: Floats) -> Translatable:
        if self.table.is_nominal:
            return figure.equation()
        return figure.written(figure.name, f"Σ(y − {readable(float(self._means(sums[None])[0]))})²")

    def after_split(self, sums: Floats, branches: Sequence[Figure]) -> Figure:
        """What is left in the branches of a test, of which `branches` are the first with rows."""
        return Figure(self.left_name, self._left(sums), "left", self.worked_left(branches, sums))

    def worked_left(self, branches: Sequence[Figure], sums: Floats) -> Expression:
        weights = self.weights(sums)
        figures = self.of(sums)[weights > 0]
        terms = [*(each.term for each in branches), *figures[len(branches) :].tolist()]
        whole = summed(terms, figures.sum())
        if not self.table.is_nominal:
            return whole
        parts = map(product, zip(_fractions(weights), terms, strict=True))
        return summed(parts, self._left(sums)).unless(Slip.UNWEIGHTED, whole / len(terms))

    def worked_branch(self, branch: int, sums: Floats) -> Expression:
        return self.figure(sums[branch]).term

    def _left(self, sums: Floats) -> float:
        weights = self.weights(sums)
        figures = self.of(sums)[weights > 0]
        if not self.table.is_nominal:
            return float(figures.sum())
        return float(figures @ weights[weights > 0] / weights.sum())

    def subsets(self, heading: Translatable, names: Sequence[Translatable], sums: Floats) -> Table:
        sums = sums[:_MAX_BRANCHES_SHOWN]
        columns: list[Cells] = [tuple(names[:_MAX_BRANCHES_SHOWN]), self.weights(sums).copy()]
        if self.table.is_nominal:
            headers: Sequence[Translatable] = self.table.data.class_attribute.labels[
                :_MAX_CLASSES_SHOWN
            ]
            columns += [sums[:, label].copy() for label in range(len(headers))]
        else:
            headers = [Message("Mean")]
            columns.append(self._means(sums))
        return Table("", (heading, Message("Rows"), *headers, self.name), (*columns, self.of(sums)))

    def _means(self, sums: Floats) -> Floats:
        weights = np.where(sums[:, WEIGHT] > 0, sums[:, WEIGHT], np.nan)
        return np.asarray(self.table.origin + self.table.unit * (sums[:, SUM] / weights))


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
            for step in _attribute_steps(search, column, impurity, before):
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
        _CORRECTION: (~np.isclose(plain, j48[:, GAIN], equal_nan=True)).any(),
        N_("J48 skips tests that leave too few rows in a branch."): (
            ~np.isclose(plain, book[:, GAIN], equal_nan=True)
        ).any(),
        N_("J48 moves a threshold down to a value in the data."): moved,
    }
    rules = [rule for rule, applied in applies.items() if applied]
    many_labels = N_("J48 leaves attributes with very many labels out of the average gain.")
    return tuple(map(Message, rules or [many_labels]))


def _attribute_steps(
    search: NodeSearch, column: int, own: Figure, picture: View | None
) -> Iterator[Step]:
    """`own` is the node's impurity."""
    split, impurity = search.split(column), float(own.value)
    measure, name = ImpurityMeasure(search.table, search.measure), split.attribute.name
    threshold = None
    if split.thresholds and len(split.thresholds.positions):
        yield (step := _threshold_step(measure, split, split.thresholds, impurity))
        threshold = _own_threshold(search, column, split.thresholds, step)
    if not split.branches:
        sentence = Message("{name} cannot split these rows into large enough parts.", name=name)
        yield Step(sentence, picture=picture)
        return
    tables, branches, gains = [], [], [gain for _labels, gain in split.label_sets]
    if len(split.label_sets) > 1:
        rows = [
            (f"{name} = {labels}", impurity - float(measure.in_units(gain)))
            for labels, gain in split.label_sets
        ]
        purest = min(range(len(rows)), key=lambda row: rows[row][1])
        headers = Message("One side"), measure.left_name
        tables.append(Table.of_rows("", headers, rows, marked=(purest,)))
    gain = float(measure.in_units(split.score[GAIN]))
    left = Figure(measure.left_name, max(impurity - gain, 0.0), "left")
    if split.sums is not None:
        tables.append(measure.subsets(name, split.branches, split.sums))
        branches = _branch_figures(measure, split, split.sums, tables)
        if threshold:
            branches = [
                threshold.followed(each, partial(measure.worked_branch, side))
                for side, each in enumerate(branches)
            ]
        left = measure.after_split(split.sums, branches)
        if threshold:
            left = threshold.followed(left, partial(measure.worked_left, branches))
    if split.sums is not None and isinstance(search.settings, RatioSettings):
        figures = _ratio_figures(measure, split, split.sums, search.settings, own, left, threshold)
        formulas = [figure.equation() for figure in figures]
    else:
        figures = [left, Figure(measure.gain_name, gain, "gain", own.term - left.term)]
        formulas = [left.equation(), figures[1].written(measure.gain_name, own.term - left.term)]
    missing = float(measure.weights(split.unknown))
    notes = [Message("Rows without a value: {rows}", rows=missing)] if missing else []
    futile = isinstance(search.settings, RatioSettings) and math.isnan(split.score[GAIN])
    remark = [Message("That is no gain, so {name} is not a candidate.", name=name)] * futile
    many = split.branches[-1].startswith("=")
    yield Step(
        Message("Split the rows on {test}.", test=name if many else f"{name} {split.branches[0]}"),
        formulas=(*notes, *formulas, *remark),
        tables=tuple(tables),
        picture=picture,
        given=()
        if split.sums is None
        else (Table("", (measure.name,), ((impurity,),)), tables[-1]),
        figures=tuple(figures),
        key="split",
        cells=tuple(branches),
        task=_threshold_split_task(name, split.thresholds, figures) if split.thresholds else "",
        tied=column == search.outcome and len(gains) > 2 and highest_is_tied(gains),
    )


def _threshold_split_task(name: str, cuts: Thresholds, figures: Sequence[Figure]) -> Translatable:
    is_corrected = any(figure.key == "corrected" for figure in figures)
    return with_rules(
        Message("Split the rows at the best threshold of {name}.", name=name),
        _side_rule(cuts),
        Message(_CORRECTION) if is_corrected else "",
    )


def _side_rule(cuts: Thresholds) -> Translatable:
    if cuts.allowed.all() or not cuts.allowed.any():
        return ""
    fewest = np.minimum(cuts.left, cuts.weight - cuts.left)[cuts.allowed].min()
    return Message("Leave at least {rows} rows on each side.", rows=float(fewest))


def _own_threshold(
    search: NodeSearch, column: int, cuts: Thresholds, step: Step
) -> OwnThreshold | None:
    """None for a table too large for an exercise, which its figures would have to carry."""
    best = next(iter(step.figures), None)
    if not (isinstance(best, Figure) and in_play(search.table.data)):
        return None
    return OwnThreshold(search.table, search.rows, search.weights, column, cuts.strict, best.term)


def _branch_figures(
    measure: ImpurityMeasure, split: AttributeSplit, sums: Floats, tables: Sequence[Table]
) -> list[Figure]:
    """The impurity of each branch that has rows. A threshold is an answer, so it is not named."""
    figures = []
    for row in np.flatnonzero(measure.weights(sums) > 0)[:MAX_TERMS_SHOWN].tolist():
        test: Translatable = f"{split.attribute.name} {split.branches[row]}"
        cell = (len(tables) - 1, row, len(tables[-1].columns) - 1)
        if split.thresholds:
            test = Message("above the threshold") if row else Message("below the threshold")
        name = Message("{column} ({row})", column=measure.name, row=test)
        listed = row < _MAX_BRANCHES_SHOWN and not split.thresholds
        figures.append(
            measure.figure(sums[row], name, f"branch {row + 1}", cell if listed else None)
        )
    return figures


def _ratio_figures(
    measure: ImpurityMeasure,
    split: AttributeSplit,
    sums: Floats,
    settings: RatioSettings,
    own: Figure,
    left: Figure,
    threshold: OwnThreshold | None,
) -> list[Figure]:
    score, known, unknown = split.score, float(split.known.sum()), float(split.unknown.sum())
    figures, fall = [left], own.term - left.term
    if unknown:
        before = measure.figure(split.known, Message("Entropy of the rows with a value"), "known")
        share = fraction(weight_term(known), weight_term(known + unknown))
        figures, fall = [before, left], share * (before.term - left.term)
    figures.append(gain := Figure(measure.gain_name, score[PLAIN_GAIN], "gain", fall))
    if split.thresholds and settings.corrected:
        penalty = fraction(log2(score[CANDIDATES]), weight_term(known + unknown))
        gain = Figure.of(Message("Corrected gain"), "corrected", gain.term - penalty)
        figures.append(gain)
    if not math.isnan(score[GAIN]):
        worked = _split_information(unknown, sums)
        spread = Figure(Message("Split information"), score[SPLIT_INFO], "information", worked)
        if threshold:
            spread = threshold.followed(spread, partial(_split_information, unknown))
        ratio = gain_ratio(score[GAIN], score[SPLIT_INFO])
        figures += [
            spread,
            Figure(Message("Gain ratio"), ratio, "ratio", fraction(gain.term, spread.term)),
        ]
    return figures


def _split_information(unknown: float, sums: Floats) -> Expression:
    sizes = np.append(sums.sum(axis=1), unknown)
    return _entropy(sizes, float(node_impurity(sizes[None], ENTROPY)[0]))


def _threshold_step(
    measure: ImpurityMeasure, split: AttributeSplit, cuts: Thresholds, impurity: float
) -> Step:
    name, column = split.attribute.name, cuts.column
    heading, scores = measure.gain_name, measure.in_units(cuts.gains)
    if measure.kind != ENTROPY and not split.unknown.any():
        heading, scores = measure.left_name, np.maximum(impurity - scores, 0)
    above = column.values[column.entries[cuts.positions] & ROW_MASK]
    best = int(np.searchsorted(above, split.score[CUT], "left" if cuts.strict else "right"))
    best = best if split.branches else int(cuts.gains.argmax())
    start = max(0, min(best - _MAX_THRESHOLDS_LISTED // 2, len(scores) - _MAX_THRESHOLDS_LISTED))
    shown = slice(start, start + _MAX_THRESHOLDS_LISTED)
    headers = [Message("Threshold"), Message("Rows below"), Message("Rows above"), heading]
    columns: list[Cells] = [
        tuple(cut_text(split.attribute, cuts.at(i)) for i in range(len(scores))[shown]),
        cuts.left[shown],
        cuts.weight - cuts.left[shown],
        scores[shown],
    ]
    if not cuts.allowed[shown].all():
        headers.append(Message("Note"))
        columns.append(tuple("" if ok else Message("too few rows") for ok in cuts.allowed[shown]))
    title: Message | str = ""
    if len(scores) > _MAX_THRESHOLDS_LISTED:
        title = Message("The thresholds around the best, of {count}", count=len(scores))
    marked = (best - start,) * bool(split.branches)
    table = Table(title, tuple(headers), tuple(columns), marked=marked)
    each_score = [
        Figure(
            Message("{column} ({row})", column=heading, row=f"{name} {table.cell(row, 0)}"),
            score,
            f"score {row + 1}",
            cell=(0, row, 3),
        )
        for row, score in enumerate(scores[shown].tolist())
    ]
    sign = 1 if heading is measure.gain_name else -1
    followed = expression.best(
        (cuts.at(start + row), each.term * sign)
        for row, each in enumerate(each_score)
        if cuts.allowed[start + row]
    )
    threshold = Figure(Message("Best threshold"), cuts.at(best), "threshold", followed)
    sentence = Message(
        "Sort the rows by {name}, and try a threshold between each two values.", name=name
    )
    return Step(
        sentence,
        tables=(table,),
        picture=_threshold_plot(split, cuts, heading, scores, best),
        given=(table.blanked(),),
        figures=(threshold,) * bool(split.branches),
        key="threshold",
        task=with_rules(sentence, _side_rule(cuts)),
        cells=tuple(each_score),
        tied=bool(split.branches) and highest_is_tied(np.sort(cuts.gains[cuts.allowed])[-2:]),
    )


def _threshold_plot(
    split: AttributeSplit, cuts: Thresholds, heading: Message, scores: Floats, best: int
) -> plot.Plot:
    stride = len(scores) // _MAX_THRESHOLDS_PLOTTED + 1
    drawn = np.union1d(np.arange(0, len(scores), stride), [best])
    x, few = np.array([cuts.at(number) for number in drawn]), len(drawn) <= _MAX_THRESHOLDS_LISTED
    layers: list[plot.Layer] = [plot.Line(x, scores[drawn], dots=few, colour=0)]
    if split.branches:
        layers.append(plot.Guide(x=cuts.at(best), name=Message("Best threshold")))
    return plot.Plot(heading, plot.Axis.of(split.attribute), plot.Axis(heading), tuple(layers))


def weight_term(weight: float) -> Expression:
    return number(weight, readable(weight, 2))


def _fractions(parts: Floats) -> Iterator[Expression]:
    """Each part that is not zero, over the whole."""
    whole = weight_term(float(parts.sum()))
    return (fraction(weight_term(part), whole) for part in parts[parts > 0].tolist())


def _entropy(parts: Floats, value: float) -> Expression:
    return summed((-(part * log2(part)) for part in _fractions(parts)), value)
