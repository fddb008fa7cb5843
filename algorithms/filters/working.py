"""What the workings and plots of several filters share: limits, and sums written out."""

from collections.abc import Iterable, Sequence

import numpy as np

from algorithms.core.arrays import Floats, Indices
from algorithms.core.formats import abbreviated
from algorithms.core.messages import Message, Translatable
from algorithms.data.attribute import Attribute
from algorithms.stats.describe import KnownValues
from algorithms.views import expression
from algorithms.views.expression import Expression, Slip, number, root, square
from algorithms.views.quantity import Quantity, amount, quantity

MAX_COLUMNS_SHOWN = 12
MAX_ROWS_SHOWN = 30
_MAX_TERMS = 15


def summed(terms: Iterable[str], count: int) -> str:
    """`a + b + c`, cut short if there are many."""
    return abbreviated(terms, _MAX_TERMS, " + ", total=count) or "0"


def mean_expression(attribute: Attribute, known: KnownValues) -> Expression:
    terms = _weighted(known, (amount(attribute, value) for value in known.values))
    return expression.summed(terms, known.mean * known.weight) / known.weight


def worked_mean(attribute: Attribute, known: KnownValues, mean: float) -> Quantity:
    return quantity(attribute, Message("Mean"), "mean", mean, mean_expression(attribute, known))


def worked_deviation(
    attribute: Attribute,
    known: KnownValues,
    mean: Quantity,
    deviation: float,
    *,
    population: bool = False,
) -> Quantity:
    gaps = (square(amount(attribute, value) - mean.term) for value in known.values)
    spread = known.population_deviation
    squares = expression.summed(_weighted(known, gaps), spread * spread * known.weight)
    by_n, by_fewer = squares / known.weight, squares / (number(known.weight) - 1)
    if population:
        worked = root(by_n).unless(Slip.NO_ROOT, by_n)
    else:
        worked = root(by_fewer).unless(Slip.NO_ROOT, by_fewer).unless(Slip.BY_N, root(by_n))
    return quantity(attribute, Message("Standard deviation"), "deviation", deviation, worked)


def variance_rule(*, population: bool = False) -> Message:
    if population:
        return Message("The variance is divided by n.")
    return Message("The variance is divided by n − 1.")


def listed_intervals(labels: Sequence[str]) -> Translatable:
    """The labels of a number that was cut, without Weka's quotes."""
    return ", ".join(label.strip("'") for label in labels) if labels[1:] else "(-inf-inf)"


def _weighted(known: KnownValues, terms: Iterable[Expression]) -> Iterable[Expression]:
    if known.weights is None:
        return terms
    return map(expression.product, zip(known.weights, terms, strict=True))


def listed_values(attribute: Attribute, values: Floats) -> str:
    texts = map(attribute.figure_text, values[:MAX_ROWS_SHOWN].tolist())
    return abbreviated(texts, MAX_ROWS_SHOWN, total=len(values))


def spaced_rows(count: int, most: int) -> Indices:
    """At most `most` row numbers, evenly spaced."""
    return np.linspace(0, count - 1, min(count, most)).astype(np.int32)
