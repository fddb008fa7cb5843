"""Figures in an attribute's own unit, which is a number or a time of day."""

from typing import NamedTuple

from algorithms.core.messages import Translatable
from algorithms.data.attribute import Attribute
from algorithms.views.expression import Expression, number
from algorithms.views.figure import Equation, Figure


class Quantity(NamedTuple):
    """A time is asked for as text, so its `term` cannot carry a student's own figure forward."""

    figure: Figure
    term: Expression
    worked: Expression | None

    def equation(self) -> Equation:
        return self.figure.written(self.figure.name, *filter(None, [self.worked]))


def quantity(
    attribute: Attribute,
    name: Translatable,
    key: str,
    value: float,
    worked: Expression | None = None,
) -> Quantity:
    figure = Figure(name, attribute.figure(value), key, worked)
    return Quantity(figure, amount(attribute, value) if attribute.is_time else figure.term, worked)


def amount(attribute: Attribute, value: float) -> Expression:
    """A value from the data."""
    return number(value, attribute.text(value) if attribute.is_time else "")
