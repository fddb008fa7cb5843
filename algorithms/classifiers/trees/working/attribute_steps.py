"""The steps for one attribute at a node: its thresholds, its branches and its gain."""

import math
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from algorithms.classifiers.trees.engine.gain_ratio import (
    RatioSettings,
    gain_ratio,
)
from algorithms.classifiers.trees.engine.growth import (
    CANDIDATES,
    CUT,
    GAIN,
    PLAIN_GAIN,
    SPLIT_INFO,
)
from algorithms.classifiers.trees.engine.impurity import (
    ENTROPY,
    node_impurity,
)
from algorithms.classifiers.trees.engine.sorted_table import ROW_MASK
from algorithms.classifiers.trees.model import cut_text
from algorithms.classifiers.trees.working.impurity_measure import (
    MAX_BRANCHES_SHOWN,
    ImpurityMeasure,
    weight_term,
    worked_entropy,
)
from algorithms.classifiers.trees.working.node_search import AttributeSplit, NodeSearch, Thresholds
from algorithms.classifiers.trees.working.own_threshold import OwnThreshold
from algorithms.core.arrays import Floats
from algorithms.core.messages import N_, Message, Translatable
from algorithms.views import expression, plot
from algorithms.views.base import View
from algorithms.views.expression import (
    MAX_TERMS_SHOWN,
    Expression,
    fraction,
    highest_is_tied,
    log2,
)
from algorithms.views.figure import Figure
from algorithms.views.step import Step, in_play, with_rules
from algorithms.views.table import Cells, Table

_MAX_THRESHOLDS_LISTED = 60
_MAX_THRESHOLDS_PLOTTED = 1_000
GAIN_CORRECTION = N_("J48 lowers a numeric gain by log₂(thresholds tried)/rows.")


def attribute_steps(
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
        Message(GAIN_CORRECTION) if is_corrected else "",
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
        listed = row < MAX_BRANCHES_SHOWN and not split.thresholds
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
    return worked_entropy(sizes, float(node_impurity(sizes[None], ENTROPY)[0]))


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
