"""Pictures and steps shared by the models that are weighted sums of encoded inputs."""

from collections.abc import Iterator, Sequence

import numpy as np

from algorithms.classifiers.functions.encoding import Encoding
from algorithms.core.arrays import Floats
from algorithms.core.formats import bracketed, significant
from algorithms.core.messages import Message, Translatable
from algorithms.core.short_names import short_name
from algorithms.data.dataset import Dataset
from algorithms.views.base import Groups
from algorithms.views.plot import Axis, Bars, Guide, Plot
from algorithms.views.step import NamedValue, Step
from algorithms.views.table import Table

_MAX_BARS = 30
MAX_POINTS_DRAWN = 20_000
MAX_TERMS_SHOWN = 15
_MAX_ROWS_SHOWN = 30
_MAX_NAME_LENGTH = 40


def effect_bars(
    title: Translatable,
    measure: Translatable,
    names: tuple[str, ...],
    effects: Floats,
    labels: tuple[Translatable, ...],
    sides: tuple[int, int] = (0, 1),
) -> Plot:
    """The largest effects. `sides` picks the label and colour of a positive and a negative one."""
    order = largest_effects(effects)
    signs = Groups("", np.where(effects[order] >= 0, *sides).astype(np.int32), labels)
    bars = Bars(np.arange(float(len(order))), effects[order], horizontal=True, groups=signs)
    ticks = tuple(input_label(names[place]) for place in order)
    return Plot(title, Axis(measure), Axis(ticks=ticks), (bars, Guide(x=0.0)))


def weight_bars(header: Dataset, names: tuple[str, ...], weights: Floats) -> Plot:
    """Of a linear model whose output is a number, or is positive for the second of two classes."""
    title, measure, labels = Message("Weights"), Message("Weight"), header.class_attribute.labels
    if len(labels) == 2:
        return effect_bars(title, measure, names, weights, labels, (1, 0))
    return effect_bars(title, measure, names, weights, ("+", "−"))


def input_label(name: str) -> str:
    return short_name(name, _MAX_NAME_LENGTH)


def largest_effects(effects: Floats) -> list[int]:
    return list(np.argsort(-np.abs(effects), kind="stable")[:_MAX_BARS].tolist())


def weighted_sum(intercept: float, slopes: Floats, values: Floats) -> str:
    """“a + b × x …” as text, without the terms whose value is 0."""
    terms = [
        f" {'−' if slope < 0 else '+'} {significant(abs(slope))} × {bracketed(value)}"
        for slope, value in zip(slopes, values, strict=True)
        if value
    ]
    return (
        significant(intercept)
        + "".join(terms[:_MAX_ROWS_SHOWN])
        + " + …" * (len(terms) > _MAX_ROWS_SHOWN)
    )


def row_table(headers: Sequence[Translatable], columns: Sequence[Floats]) -> Table:
    rows = len(columns[0]) if columns else 0
    cut = Message("The first {count} of {total} rows", count=_MAX_ROWS_SHOWN, total=rows)
    cells = tuple(column[:_MAX_ROWS_SHOWN].copy() for column in columns)
    return Table(cut if rows > _MAX_ROWS_SHOWN else "", tuple(headers), cells)


def encoding_steps(
    rows: Dataset, names: Sequence[str], columns: Sequence[Floats]
) -> Iterator[Step]:
    """The encoded `columns` of `rows`, if encoding changed anything."""
    if any(rows.attributes[i].is_nominal or rows.missing_counts[i] for i in rows.inputs):
        yield Step(
            Message("Turn labels into 0/1 columns, and fill in missing values."),
            tables=(row_table(names[:MAX_TERMS_SHOWN], columns[:MAX_TERMS_SHOWN]),),
        )


def rescaling_step(encoding: Encoding, number: int, row: Dataset, point: Floats) -> Step:
    headers = (Message("Attribute"), Message("Value"), Message("Rescaled"))
    return Step(
        Message("Turn row {number} into numbers, and rescale them.", number=number + 1),
        tables=(Table("", headers, (encoding.names, encoding.values(row), point)),),
    )


def likeliest_step(
    template: str, question: Message, heading: Message, labels: tuple[str, ...], shares: Floats
) -> Step:
    """The choice of the class with the largest share, which is the template's {name}."""
    best = int(shares.argmax())
    table = Table("", (Message("Class"), heading), (labels, shares), marked=(best,))
    return Step(
        Message(template, name=labels[best]),
        tables=(table,),
        given=(table.blanked(),),
        figures=(NamedValue(Message("Prediction"), labels[best]),),
        question=question,
    )
