"""The steps for one attribute at one node: its thresholds, its subsets and its gain."""

import math
from collections.abc import Iterator

import numpy as np

from algorithms.classifiers.trees.growing.gain_ratio import RatioSettings, gain_ratio
from algorithms.classifiers.trees.growing.growth import (
    CANDIDATES,
    CUT,
    GAIN,
    PLAIN_GAIN,
    SPLIT_INFO,
)
from algorithms.classifiers.trees.growing.impurity import ENTROPY
from algorithms.classifiers.trees.growing.sorted_table import ROW_MASK
from algorithms.classifiers.trees.structure.wording import cut_text
from algorithms.classifiers.trees.working.formulas import Line, Measure, entropy_terms
from algorithms.classifiers.trees.working.search import NodeSearch, Thresholds, Trial
from algorithms.core.arrays import Floats
from algorithms.core.formats import readable
from algorithms.core.messages import Message
from algorithms.views import plot
from algorithms.views.base import View
from algorithms.views.step import NamedValue, Step
from algorithms.views.table import Cells, Table

_MOST_THRESHOLDS = 60
_MOST_POINTS = 1_000


def attribute_steps(
    search: NodeSearch, trial: Trial, impurity: float, picture: View | None
) -> Iterator[Step]:
    """`impurity` is the node's own."""
    measure, name = Measure(search.table, search.measure), trial.attribute.name
    if trial.thresholds and len(trial.thresholds.places):
        yield _threshold_step(measure, trial, trial.thresholds, impurity)
    if not trial.branches:
        sentence = Message("{name} cannot split these rows into large enough parts.", name=name)
        yield Step(sentence, picture=picture)
        return
    tables = []
    if trial.sums is not None:
        tables.append(measure.subsets(name, trial.branches, trial.sums))
    if trial.sums is not None and isinstance(search.settings, RatioSettings):
        lines = _ratio_lines(measure, trial, trial.sums, search.settings)
    else:
        gain = float(measure.in_units(trial.found[GAIN]))
        left = Line(measure.left_name, "", max(impurity - gain, 0))
        if trial.sums is not None:
            left = measure.left_line(trial.sums)
        terms = f"{readable(impurity)} − {readable(left.value)}"
        lines = [left, Line(measure.gain_name, terms, gain)]
    if len(trial.label_sets) > 1:
        rows = [
            (f"{name} = {labels}", impurity - float(measure.in_units(gain)))
            for labels, gain in trial.label_sets
        ]
        best = min(range(len(rows)), key=lambda row: rows[row][1])
        headers = Message("One side"), measure.left_name
        tables.insert(0, Table.of_rows("", headers, rows, marked=(best,)))
    missing = float(measure.weights(trial.unknown))
    notes = [Message("Rows without a value: {rows}", rows=missing)] if missing else []
    futile = isinstance(search.settings, RatioSettings) and math.isnan(trial.found[GAIN])
    verdict = [Message("That is no gain, so {name} is not a candidate.", name=name)] * futile
    many = trial.branches[-1].startswith("=")
    yield Step(
        Message("Split the rows on {test}.", test=name if many else f"{name} {trial.branches[0]}"),
        formulas=(*notes, *(line.formula for line in lines), *verdict),
        tables=tuple(tables),
        picture=picture,
        given=()
        if trial.sums is None
        else (Table("", (measure.name,), ((impurity,),)), tables[-1]),
        figures=tuple(line.figure for line in lines),
    )


def _ratio_lines(
    measure: Measure, trial: Trial, sums: Floats, settings: RatioSettings
) -> list[Line]:
    found, known, unknown = trial.found, float(trial.known.sum()), float(trial.unknown.sum())
    before = measure.line(trial.known, Message("Entropy of the rows with a value"))
    left, weight = measure.left_line(sums), readable(known + unknown, 2)
    terms = f"{readable(before.value)} − {readable(left.value)}"
    if unknown:
        terms = f"{readable(known, 2)}/{weight} × ({terms})"
    lines = [*[before] * bool(unknown), left, Line(measure.gain_name, terms, found[PLAIN_GAIN])]
    if trial.thresholds and settings.corrected:
        price = math.log2(found[CANDIDATES]) / (known + unknown)
        terms = f"{readable(found[PLAIN_GAIN])} − log₂({readable(found[CANDIDATES])})/{weight}"
        lines.append(Line(Message("Corrected gain"), terms, found[PLAIN_GAIN] - price))
    if not math.isnan(found[GAIN]):
        parts = np.append(sums.sum(axis=1), unknown)
        lines.append(Line(Message("Split information"), entropy_terms(parts), found[SPLIT_INFO]))
        terms = f"{readable(found[GAIN])}/{readable(found[SPLIT_INFO])}"
        lines.append(Line(Message("Gain ratio"), terms, gain_ratio(found[GAIN], found[SPLIT_INFO])))
    return lines


def _threshold_step(measure: Measure, trial: Trial, cuts: Thresholds, impurity: float) -> Step:
    name, lane = trial.attribute.name, cuts.lane
    heading, scores = measure.gain_name, measure.in_units(cuts.gains)
    if measure.kind != ENTROPY and not trial.unknown.any():
        heading, scores = measure.left_name, np.maximum(impurity - scores, 0)
    above = lane.values[lane.entries[cuts.places] & ROW_MASK]
    best = int(np.searchsorted(above, trial.found[CUT], "left" if cuts.strict else "right"))
    best = best if trial.branches else int(cuts.gains.argmax())
    start = max(0, min(best - _MOST_THRESHOLDS // 2, len(scores) - _MOST_THRESHOLDS))
    shown = slice(start, start + _MOST_THRESHOLDS)
    headers = [Message("Threshold"), Message("Rows below"), Message("Rows above"), heading]
    columns: list[Cells] = [
        tuple(cut_text(trial.attribute, cuts.at(i)) for i in range(len(scores))[shown]),
        cuts.left[shown],
        cuts.weight - cuts.left[shown],
        scores[shown],
    ]
    if not cuts.allowed[shown].all():
        headers.append(Message("Note"))
        columns.append(tuple("" if ok else Message("too few rows") for ok in cuts.allowed[shown]))
    title: Message | str = ""
    if len(scores) > _MOST_THRESHOLDS:
        title = Message("The thresholds around the best, of {count}", count=len(scores))
    marked = (best - start,) * bool(trial.branches)
    table = Table(title, tuple(headers), tuple(columns), marked=marked)
    return Step(
        Message("Sort the rows by {name}, and try a threshold between each two values.", name=name),
        tables=(table,),
        picture=_threshold_plot(trial, cuts, heading, scores, best),
        given=(table.blanked(),),
        figures=(NamedValue(Message("Best threshold"), cuts.at(best)),) * bool(trial.branches),
    )


def _threshold_plot(
    trial: Trial, cuts: Thresholds, heading: Message, scores: Floats, best: int
) -> plot.Plot:
    drawn = np.union1d(np.arange(0, len(scores), len(scores) // _MOST_POINTS + 1), [best])
    x, few = np.array([cuts.at(number) for number in drawn]), len(drawn) <= _MOST_THRESHOLDS
    layers: list[plot.Layer] = [plot.Line(x, scores[drawn], dots=few, colour=0)]
    if trial.branches:
        layers.append(plot.Guide(x=cuts.at(best), name=Message("Best threshold")))
    return plot.Plot(heading, plot.Axis.of(trial.attribute), plot.Axis(heading), tuple(layers))
