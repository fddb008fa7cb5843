"""The working of Normalize, Standardize, Center and DecimalScaling."""

from collections.abc import Iterator

import numpy as np

from algorithms.core.formats import bracketed, readable
from algorithms.core.messages import Message
from algorithms.data.attribute import Attribute
from algorithms.data.dataset import Dataset
from algorithms.filters.columns import ChangedColumns
from algorithms.filters.showing import MOST_COLUMNS, MOST_ROWS, mean_formula, weighted_sum
from algorithms.filters.transforming.scaling import (
    DecimalShift,
    MinMaxScaling,
    Rescaling,
    ZScoreScaling,
)
from algorithms.schemes.scheme import Focus
from algorithms.stats.describe import KnownValues
from algorithms.views.step import NamedValue, Step
from algorithms.views.table import Table

_ROWS_ASKED = 2


def scaling_steps(data: Dataset, fitted: ChangedColumns, focus: Focus) -> Iterator[Step]:
    for change in fitted.changes[:MOST_COLUMNS]:
        assert isinstance(change, Rescaling)
        attribute, known = data.attributes[change.column], KnownValues.of(data, change.column)
        if not len(known.values):
            yield Step(Message("{name} has no known values.", name=attribute.name))
            continue
        yield _figures_step(change, attribute, known)
        yield _values_step(change, data, focus)


def _figures_step(change: Rescaling, attribute: Attribute, known: KnownValues) -> Step:
    name, figure, spell = attribute.name, attribute.figure, attribute.figure_text
    if isinstance(change, MinMaxScaling):
        return Step(
            Message("Find the smallest and the largest value of {name}.", name=name),
            formulas=(f"min = {spell(change.low)}", f"max = {spell(change.high)}"),
            figures=(
                NamedValue(Message("Minimum"), figure(change.low)),
                NamedValue(Message("Maximum"), figure(change.high)),
            ),
        )
    if isinstance(change, DecimalShift):
        return Step(
            Message("Find the smallest power of ten above every size in {name}.", name=name),
            formulas=(f"max |x| = {readable(change.largest)} < 10^{change.places}",),
            figures=(NamedValue(Message("Places moved"), float(change.places)),),
        )
    assert isinstance(change, ZScoreScaling)
    formulas, figures = (
        [mean_formula(attribute, known)],
        [NamedValue(Message("Mean"), figure(change.mean))],
    )
    if change.deviation is None:
        title = Message("Find the mean of {name}.", name=name)
    else:
        title = Message("Find the mean and the standard deviation of {name}.", name=name)
        weight = readable(known.weight)
        squares = weighted_sum(known, lambda x: f"({spell(x)} − {spell(change.mean, bracketed)})²")
        formulas.append(
            Message(
                "deviation = √(({squares})/{divisor}) = {deviation}",
                squares=squares,
                divisor=f"({weight} − 1)" if change.deviation == known.deviation else weight,
                deviation=figure(change.deviation),
            )
        )
        figures.append(NamedValue(Message("Standard deviation"), figure(change.deviation)))
    return Step(title, formulas=tuple(formulas), figures=tuple(figures))


def _values_step(change: Rescaling, data: Dataset, focus: Focus) -> Step:
    source = data if focus.queries is None else focus.queries
    first = 0 if focus.row is None else max(focus.row, 0)
    shown = source.take(slice(first, first + (MOST_ROWS if focus.row is None else 1)))
    before, [(_, after)] = shown.columns[change.column], change.outputs(shown)
    worked = np.flatnonzero(np.isfinite(before))[:_ROWS_ASKED].tolist()
    attribute = data.attributes[change.column]
    name, cells = attribute.name, tuple(map(attribute.figure, before))
    return Step(
        Message("Rescale each value of {name}.", name=name),
        formulas=tuple(
            Message(
                "Row {number}: {sum} = {value}",
                number=first + row + 1,
                sum=_formula(change, attribute, float(before[row])),
                value=float(after[row]),
            )
            for row in worked
        ),
        tables=(
            Table(
                "",
                (Message("Row"), name, Message("New value")),
                (tuple(range(first + 1, first + len(shown) + 1)), cells, after),
            ),
        ),
        figures=tuple(
            NamedValue(Message("New value of {value}", value=cells[row]), float(after[row]))
            for row in worked
        ),
    )


def _formula(change: Rescaling, attribute: Attribute, value: float) -> str:
    spell = attribute.figure_text
    if isinstance(change, DecimalShift):
        return f"{readable(value)}/10^{change.places}"
    if isinstance(change, ZScoreScaling):
        gap = f"{spell(value)} − {spell(change.mean, bracketed)}"
        return f"({gap})/{spell(change.deviation)}" if change.deviation else gap
    assert isinstance(change, MinMaxScaling)
    low = spell(change.low, bracketed)
    if change.low == change.high:
        return f"{spell(value)} − {low}"
    share = f"({spell(value)} − {low})/({spell(change.high)} − {low})"
    stretched = share if change.scale == 1 else f"{share} × {bracketed(change.scale)}"
    return f"{stretched} + {bracketed(change.translation)}" if change.translation else stretched
