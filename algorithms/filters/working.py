"""What the workings and plots of several filters share: limits, and sums written out."""

from collections.abc import Callable, Iterable

import numpy as np

from algorithms.core.arrays import Floats, Indices
from algorithms.core.formats import abbreviated, bracketed, readable
from algorithms.core.messages import Message
from algorithms.data.attribute import Attribute
from algorithms.stats.describe import KnownValues

MAX_COLUMNS_SHOWN = 12
MAX_ROWS_SHOWN = 30
_MAX_TERMS = 15


def summed(terms: Iterable[str], count: int) -> str:
    """`a + b + c`, cut short if there are many."""
    return abbreviated(terms, _MAX_TERMS, " + ", total=count) or "0"


def weighted_sum(known: KnownValues, term: Callable[[float], str]) -> str:
    """A term for each known value, times its weight where rows have weights."""
    terms = [term(value) for value in known.values[:_MAX_TERMS].tolist()]
    if known.weights is not None:
        terms = [f"{readable(w)} × {text}" for w, text in zip(known.weights, terms, strict=False)]
    return summed(terms, len(known.values))


def mean_formula(attribute: Attribute, known: KnownValues) -> Message:
    return Message(
        "mean = ({sum})/{weight} = {mean}",
        sum=weighted_sum(known, lambda value: attribute.figure_text(value, bracketed)),
        weight=known.weight,
        mean=attribute.figure(known.mean),
    )


def listed_values(attribute: Attribute, values: Floats) -> str:
    texts = map(attribute.figure_text, values[:MAX_ROWS_SHOWN].tolist())
    return abbreviated(texts, MAX_ROWS_SHOWN, total=len(values))


def spaced_rows(count: int, most: int) -> Indices:
    """At most `most` row numbers, evenly spaced."""
    return np.linspace(0, count - 1, min(count, most)).astype(np.int32)
