"""A step as a class sees it: one figure after another."""

import math
from collections.abc import Sequence
from dataclasses import replace

from algorithms.core.formats import readable
from algorithms.core.messages import Message, Translatable
from algorithms.views.base import View
from algorithms.views.expression import Expression, Operation, symbol
from algorithms.views.figure import Equation, Figure
from algorithms.views.hierarchy import Tree
from algorithms.views.practice import result_in
from algorithms.views.step import NamedValue, Step
from algorithms.views.table import Table

UNKNOWN = "?"
_TRANSACTIONS = (Message("Row"), Message("Items"))


def stages(step: Step, earlier_picture: View | None = None) -> list[Step]:
    """Each but the last ends in an open question, and has only what practice would give with it."""
    lines, asking, in_tables = _lines(step)
    # A tree is drawn as it stands before the step, unless the step chooses.
    is_safe = isinstance(step.picture, Tree) and not step.question
    asked = Step(
        step.question or step.title,
        picture=step.picture if is_safe else earlier_picture,
        lit=replace(step.lit, rows=()) if step.lit and step.lit.is_answer else step.lit,
    )

    def before(place: int) -> list[Translatable]:
        """A table's figures would fill the screen, so only the last of them stays."""
        return [x for i, x in enumerate(lines[:place]) if i not in in_tables or i == place - 1]

    opened = (
        replace(asked, formulas=(*before(place), line), tables=_given(step, lines[:place]))
        for place, line in asking.items()
    )
    return [*opened, replace(step, formulas=tuple(before(len(lines))))]


def _given(step: Step, revealed: Sequence[Translatable]) -> tuple[Table, ...]:
    """With the revealed figures in their blanks, and without a repeat of the data."""
    tables = [table for table in step.given if table.headers != _TRANSACTIONS]
    for cell in (x.figure.cell for x in revealed if isinstance(x, Equation) and x.figure.cell):
        worked, row, column = step.tables[cell[0]], *cell[1:]
        for place, table in enumerate(tables):
            if table.headers == worked.headers and len(table) == len(worked):
                cells = [table.cell(each, column) for each in range(len(table))]
                cells[row] = worked.cell(row, column)
                columns = (*table.columns[:column], tuple(cells), *table.columns[column + 1 :])
                tables[place] = replace(table, columns=columns)
    return tuple(tables)


def _lines(step: Step) -> tuple[list[Translatable], dict[int, Translatable], set[int]]:
    """The formulas, with a line for each figure that has none.

    Then, by their places, those that ask, and the added ones whose figures a table holds.
    """
    lines, waiting = list(step.formulas), dict(enumerate(step.figures))
    asking: dict[int, Translatable] = {}
    in_tables = set()
    for place, line in enumerate(lines):
        if isinstance(line, Equation):
            asking[place] = _unsolved(line)
            own = (i for i, each in waiting.items() if _is_same(each, line.figure))
            waiting.pop(next(own, -1), None)
        else:
            found, start = result_in(str(line), waiting)
            if waiting.pop(found, None):
                asking[place] = str(line)[:start] + UNKNOWN
    # The lines after the last result conclude, and may tell these figures.
    for place, each in enumerate(waiting.values(), max(asking, default=-1) + 1):
        cell = each.cell if isinstance(each, Figure) else None
        equation = Figure(each.name, each.value, "", cell=cell).equation()
        lines.insert(place, equation)
        asking[place] = _unsolved(equation)
        if cell:
            in_tables.add(place)
    return lines, asking, in_tables


def _is_same(one: NamedValue, other: NamedValue) -> bool:
    texts = {x if isinstance(x, str) else readable(x) for x in (one.value, other.value)}
    return len(texts) == 1


def _unsolved(equation: Equation) -> Equation:
    sides = equation.written_sides()[:-1]
    worked = [each for each in sides if isinstance(each, Expression) and _has_numbers(each)]
    if len(worked) > 1:  # the last is the result again, as a fraction
        sides.remove(worked[-1])
    return Equation(equation.figure, *sides, symbol(UNKNOWN))


def _has_numbers(side: Expression) -> bool:
    is_number = isinstance(side.value, float) and math.isfinite(side.value)
    return is_number and side.operation is not Operation.NUMBER
