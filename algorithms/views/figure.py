"""A figure of the working that knows how it follows from earlier ones, and its equation."""

import math
from dataclasses import dataclass, field
from typing import TypeAlias

from algorithms.core.messages import Message, Translatable
from algorithms.views.expression import Expression, Operation, Value, number
from algorithms.views.step import NamedValue

Side: TypeAlias = Translatable | Expression


@dataclass(frozen=True, eq=False)
class Figure(NamedValue):
    """`value` is the fit's own. An expression that arrives elsewhere is dropped, never shown."""

    key: str  # its name in an exercise's file, so it never changes
    expression: Expression | None = None
    cell: tuple[int, int, int] | None = None  # the table of its step, and the row and column
    tied: bool = False  # whether another answer is as good
    term: Expression = field(init=False)  # what stands for it in a later figure's expression

    def __post_init__(self) -> None:
        if not isinstance(self.value, str | int):
            object.__setattr__(self, "value", float(self.value))
        if self.expression is not None and not _agree(self.expression.value, self.value):
            object.__setattr__(self, "expression", None)
        worked = () if self.expression is None else (self.expression,)
        value = self.value if isinstance(self.value, str) else float(self.value)
        object.__setattr__(self, "term", Expression(Operation.RESULT, worked, value))

    @classmethod
    def of(
        cls,
        name: Translatable,
        key: str,
        expression: Expression,
        cell: tuple[int, int, int] | None = None,
    ) -> "Figure":
        """One that the fit does not keep."""
        return cls(name, expression.value, key, expression, cell)

    def equation(self, *start: Side) -> "Equation":
        """`name = expression = value`. `start` replaces the name, as with a formula in letters."""
        worked = () if self.expression is None else (self.expression,)
        return self.written(*(start or (self.name,)), *worked)

    def written(self, *sides: Side) -> "Equation":
        """These sides and then the value, where it reads better than by its expression."""
        return Equation(self, *sides, number(self.value))


class Equation(Message):
    """A line of `Step.formulas` that can be typeset, and that ends in the value of `figure`."""

    __slots__ = ("figure", "sides")

    def __init__(self, figure: Figure, *sides: Side) -> None:
        super().__init__("{sides}", sides=sides)
        self.figure, self.sides = figure, sides

    def __str__(self) -> str:
        return " = ".join(str(side) for side in self.written_sides())

    def written_sides(self) -> list[Side]:
        """Without a side that only repeats the next, as a sum of one term does."""
        texts = [*map(str, self.sides), None]
        return [side for i, side in enumerate(self.sides) if texts[i] != texts[i + 1]]


def _agree(worked: Value, fitted: Value) -> bool:
    if isinstance(worked, str) or isinstance(fitted, str):
        return worked == fitted
    return math.isclose(worked, fitted, rel_tol=1e-6, abs_tol=1e-9)
