"""The steps at one node: its impurity, each attribute's thresholds and gain, and the choice."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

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
from algorithms.core.arrays import Floats
from algorithms.core.formats import abbreviated, readable
from algorithms.core.messages import N_, Message, Translatable
from algorithms.views import plot
from algorithms.views.base import View
from algorithms.views.step import NamedValue, Step
from algorithms.views.table import Cell, Cells, Table

_MAX_ATTRIBUTES_SHOWN = 30
_MAX_CONDITIONS_SHOWN = 6
_MAX_THRESHOLDS_LISTED = 60
_MAX_THRESHOLDS_PLOTTED = 1_000
MAX_TERMS_SHOWN = 12
_MAX_CLASSES_SHOWN = 20
_MAX_BRANCHES_SHOWN = 50
# The name of a set's impurity, of what a test leaves of it, and of the difference.
_NAMES = {
    ENTROPY: (N_("Entropy"), N_("Conditional entropy"), N_("Gain")),
    GINI: (N_("Gini value"), N_("Gini index"), N_("Gini decrease")),
    SQUARED_ERROR: (N_("Squared error"), N_("Squared error left"), N_("Error decrease")),
    ABSOLUTE_ERROR: (N_("Absolute error"), N_("Absolute error left"), N_("Error decrease")),
}
_REASONS = {
    PURE: N_("they all agree"),
    TOO_FEW: N_("they are too few to split"),
    TOO_DEEP: N_("the tree may not grow deeper"),
    NO_GAIN: N_("no test gains anything"),
    SMALL_GAIN: N_("the best test gains less than the minimum"),
}


@dataclass(frozen=True)
class Equation:
    """`name = terms = value`, whose value practice mode asks for."""

    name: Translatable
    terms: str
    value: float

    @property
    def formula(self) -> Message:
        if not self.terms:
            return Message("{name} = {value}", name=self.name, value=float(self.value))
        return Message(
            "{name} = {terms} = {value}", name=self.name, terms=self.terms, value=float(self.value)
        )

    @property
    def figure(self) -> NamedValue:
        return NamedValue(self.name, float(self.value))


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

    def equation(self, sums: Floats, name: Translatable = "") -> Equation:
        if self.kind == ENTROPY:
            terms = entropy_terms(sums)
        elif self.kind == GINI:
            terms = "1 − " + joined((f"({part})²" for part in fractions(sums)), "−")
        else:
            terms = f"Σ(y − {readable(float(self._means(sums[None])[0]))})²"
        return Equation(name or self.name, terms, float(self.of(sums[None])[0]))

    def after_split(self, sums: Floats) -> Equation:
        """What is left in the branches of a test."""
        weights = self.weights(sums)
        figures = self.of(sums)[weights > 0]
        shown = [readable(figure) for figure in figures[: MAX_TERMS_SHOWN + 1].tolist()]
        if not self.table.is_nominal:
            return Equation(self.left_name, joined(shown, "+"), float(figures.sum()))
        terms = (f"{a} × {b}" for a, b in zip(fractions(weights), shown, strict=True))
        value = float(figures @ weights[weights > 0] / weights.sum())
        return Equation(self.left_name, joined(terms, "+"), value)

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
    measure, place = ImpurityMeasure(search.table, search.measure), place_of(tree, node)
    columns = _shown_columns(search, tree, node)
    if columns and search.outcome not in (PURE, TOO_FEW, TOO_DEEP):
        equation, tables = _own_impurity(search, measure, tree, node)
        yield Step(
            Message("At {place}, measure how mixed the rows are.", place=place),
            formulas=(equation.formula,),
            tables=tables,
            picture=before,
            given=tuple(table.blanked(-1) for table in tables),
            figures=(equation.figure,),
        )
        for column in columns:
            yield from attribute_steps(search, search.split(column), equation.value, before)
        yield _choice_step(search, measure, columns, equation.value, after)
    if search.outcome < 0:
        yield _leaf_step(search, measure, tree, node, before)
    if isinstance(search.settings, RatioSettings) and search.outcome not in (PURE, TOO_DEEP):
        yield from _textbook_step(search, search.settings, tree, node, after)


def _own_impurity(
    search: NodeSearch, measure: ImpurityMeasure, tree: TreeModel, node: int
) -> tuple[Equation, tuple[Table, ...]]:
    if measure.kind != ABSOLUTE_ERROR:
        return measure.equation(search.sums), (measure.subsets("", [""], search.sums[None]),)
    median = float(tree.predictions[node, 0])
    error = np.abs(search.table.data.target[search.rows] - median) @ search.weights
    return Equation(measure.name, f"Σ|y − {readable(median)}|", float(error)), ()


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
    picture: View | None,
) -> Step:
    names, settings, scores = search.table.data.names, search.settings, search.scores
    gains, equations = measure.in_units(scores[:, GAIN]), []
    headers: list[Translatable] = [Message("Attribute"), measure.gain_name]
    rows: list[list[Cell]] = [[names[i], _cell(gains[i])] for i in columns]
    if isinstance(settings, RatioSettings):
        average = average_gain(scores, settings.averaged)
        counted = gains[settings.averaged & ~np.isnan(gains)].tolist()
        terms = f"({joined(map(readable, counted), '+')})/{len(counted)}" * (len(counted) > 1)
        equations = [Equation(Message("Average gain"), terms, average)] * bool(counted)
        headers += [Message("Gain ratio"), Message("Note")]
        for row, i in zip(rows, columns, strict=True):
            row += [_cell(_ratio_of(scores[i])), _gain_note(gains[i], average)]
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
        formulas=tuple(equation.formula for equation in equations),
        tables=(table,),
        picture=picture,
        given=(table.blanked(3) if equations else table.blanked(),),
        figures=(*(equation.figure for equation in equations), *figures),
        question=Message("Which attribute is tested here?") if figures else "",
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


def attribute_steps(
    search: NodeSearch, split: AttributeSplit, impurity: float, picture: View | None
) -> Iterator[Step]:
    """`impurity` is the node's own."""
    measure, name = ImpurityMeasure(search.table, search.measure), split.attribute.name
    if split.thresholds and len(split.thresholds.positions):
        yield _threshold_step(measure, split, split.thresholds, impurity)
    if not split.branches:
        sentence = Message("{name} cannot split these rows into large enough parts.", name=name)
        yield Step(sentence, picture=picture)
        return
    tables = []
    if split.sums is not None:
        tables.append(measure.subsets(name, split.branches, split.sums))
    if split.sums is not None and isinstance(search.settings, RatioSettings):
        equations = _ratio_equations(measure, split, split.sums, search.settings)
    else:
        gain = float(measure.in_units(split.score[GAIN]))
        left = Equation(measure.left_name, "", max(impurity - gain, 0))
        if split.sums is not None:
            left = measure.after_split(split.sums)
        terms = f"{readable(impurity)} − {readable(left.value)}"
        equations = [left, Equation(measure.gain_name, terms, gain)]
    if len(split.label_sets) > 1:
        rows = [
            (f"{name} = {labels}", impurity - float(measure.in_units(gain)))
            for labels, gain in split.label_sets
        ]
        best = min(range(len(rows)), key=lambda row: rows[row][1])
        headers = Message("One side"), measure.left_name
        tables.insert(0, Table.of_rows("", headers, rows, marked=(best,)))
    missing = float(measure.weights(split.unknown))
    notes = [Message("Rows without a value: {rows}", rows=missing)] if missing else []
    futile = isinstance(search.settings, RatioSettings) and math.isnan(split.score[GAIN])
    remark = [Message("That is no gain, so {name} is not a candidate.", name=name)] * futile
    many = split.branches[-1].startswith("=")
    yield Step(
        Message("Split the rows on {test}.", test=name if many else f"{name} {split.branches[0]}"),
        formulas=(*notes, *(equation.formula for equation in equations), *remark),
        tables=tuple(tables),
        picture=picture,
        given=()
        if split.sums is None
        else (Table("", (measure.name,), ((impurity,),)), tables[-1]),
        figures=tuple(equation.figure for equation in equations),
    )


def _ratio_equations(
    measure: ImpurityMeasure, split: AttributeSplit, sums: Floats, settings: RatioSettings
) -> list[Equation]:
    score, known, unknown = split.score, float(split.known.sum()), float(split.unknown.sum())
    before = measure.equation(split.known, Message("Entropy of the rows with a value"))
    left, weight = measure.after_split(sums), readable(known + unknown, 2)
    terms = f"{readable(before.value)} − {readable(left.value)}"
    if unknown:
        terms = f"{readable(known, 2)}/{weight} × ({terms})"
    gain = Equation(measure.gain_name, terms, score[PLAIN_GAIN])
    equations = [before, left, gain] if unknown else [left, gain]
    if split.thresholds and settings.corrected:
        penalty = math.log2(score[CANDIDATES]) / (known + unknown)
        terms = f"{readable(score[PLAIN_GAIN])} − log₂({readable(score[CANDIDATES])})/{weight}"
        equations.append(Equation(Message("Corrected gain"), terms, score[PLAIN_GAIN] - penalty))
    if not math.isnan(score[GAIN]):
        parts = np.append(sums.sum(axis=1), unknown)
        equations.append(
            Equation(Message("Split information"), entropy_terms(parts), score[SPLIT_INFO])
        )
        terms = f"{readable(score[GAIN])}/{readable(score[SPLIT_INFO])}"
        equations.append(
            Equation(Message("Gain ratio"), terms, gain_ratio(score[GAIN], score[SPLIT_INFO]))
        )
    return equations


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
    return Step(
        Message("Sort the rows by {name}, and try a threshold between each two values.", name=name),
        tables=(table,),
        picture=_threshold_plot(split, cuts, heading, scores, best),
        given=(table.blanked(),),
        figures=(NamedValue(Message("Best threshold"), cuts.at(best)),) * bool(split.branches),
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


def joined(terms: Iterable[str], sign: str) -> str:
    return abbreviated(terms, MAX_TERMS_SHOWN, f" {sign} ")


def fractions(parts: Floats) -> list[str]:
    """Each part that is not zero, over the whole."""
    whole = readable(float(parts.sum()), 2)
    shown = parts[parts > 0][: MAX_TERMS_SHOWN + 1].tolist()
    return [f"{readable(part, 2)}/{whole}" for part in shown]


def entropy_terms(parts: Floats) -> str:
    return "−" + joined((f"{part} × log₂({part})" for part in fractions(parts)), "−")
