"""The steps of a working under the names that an exercise's file uses, with what each can ask."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from algorithms.core.messages import Message, Translatable
from algorithms.views.expression import is_tie
from algorithms.views.figure import Figure
from algorithms.views.step import NamedValue, Step
from algorithms.views.table import BLANK, Table

_MAX_ROWS_ASKED = 60
_NO_VALUE = ("", "–", "?", BLANK)


@dataclass(frozen=True, eq=False)
class AskableStep:
    step: Step
    number: int  # in the working, from 1
    kind: str  # what its counterpart in another version shares
    ordinal: int  # among the steps of its kind, from 1

    @property
    def name(self) -> str | int:
        """For `Ask.step`."""
        return f"{self.kind} {self.ordinal}" if self.step.key else self.number

    @property
    def task(self) -> Translatable:
        """What to do, in words that tell none of its own figures."""
        return self.step.task or self.step.question or self.step.title

    @cached_property
    def usual(self) -> dict[str, Figure]:
        """The figures that practice mode asks for, by key."""
        figures = (_keyed(each, str(i)) for i, each in enumerate(self.step.figures, 1))
        return {each.key: each for each in figures if _has_value(each.value)}

    @cached_property
    def figures(self) -> dict[str, Figure]:
        """All that can be asked, in the order in which they are worked out."""
        lesser = [each for each in self.step.cells if isinstance(each, Figure)]
        known = {each.cell for each in (*lesser, *self.usual.values())}
        others = [each for each in _table_figures(self.step) if each.cell not in known]
        listed = {each.key: each for each in (*others, *lesser) if _has_value(each.value)}
        return listed | self.usual

    def having(self, keys: Sequence[str]) -> list[Figure] | None:
        """These figures, or None if it lacks one."""
        found = self.usual if all(key in self.usual for key in keys) else self.figures
        return [found[key] for key in keys] if all(key in found for key in keys) else None

    @property
    def is_tied(self) -> bool:
        """A step with no key does not say, so the row that it stresses is held against the rest."""
        return self.step.tied or (not self.step.key and any(map(_best_is_tied, self.step.tables)))

    def blank_tables(self, figures: Iterable[Figure]) -> tuple[Table, ...]:
        """For paper: the rows and columns that hold these figures, with only their headings."""
        cells = [each.cell for each in figures if each.cell]
        blanks = []
        for place in sorted({cell[0] for cell in cells}):
            table, wanted = self.step.tables[place], {c[1:] for c in cells if c[0] == place}
            rows, columns = (sorted(set(each)) for each in zip(*wanted, strict=True))
            lines = [
                [table.cell(row, 0), *(BLANK * ((row, column) in wanted) for column in columns)]
                for row in rows
            ]
            blanks.append(Table.of_rows("", [table.headers[i] for i in (0, *columns)], lines))
        return tuple(blanks)


def askable_steps(steps: Iterable[Step]) -> Iterator[AskableStep]:
    """Every step of a working, with its name and its figures' keys for an `Ask`.

    Args:
        steps: As `Problem.steps` gives them.
    """
    counts = Counter[str]()
    for number, step in enumerate(steps, 1):
        words = step.question or step.title
        kind = step.key or (words.template if isinstance(words, Message) else "")
        counts[kind] += 1
        yield AskableStep(step, number, kind, counts[kind])


def _keyed(figure: NamedValue, key: str) -> Figure:
    return figure if isinstance(figure, Figure) else Figure(figure.name, figure.value, key)


def _has_value(value: float | str) -> bool:
    return value not in _NO_VALUE if isinstance(value, str) else math.isfinite(value)


def _table_figures(step: Step) -> Iterator[Figure]:
    """Any working's cells. The first column names the rows, and words or sums are no answers."""
    for place, table in enumerate(step.tables):
        if table in (step.stated or ()):
            continue
        for row in range(min(len(table), _MAX_ROWS_ASKED)):
            heading = table.cell_text(row, 0)
            for column, header in enumerate(table.headers[1:], 1):
                value = table.cell(row, column)
                if isinstance(value, Message) or (isinstance(value, str) and " = " in value):
                    continue
                first = table.headers[0]
                where = f"{first} {heading}".strip()
                name = Message("{column} ({row})", column=header, row=where) if where else header
                key = f"t{place + 1}r{row + 1}c{column + 1}"
                yield Figure(name, value, key, cell=(place, row, column))


def _best_is_tied(table: Table) -> bool:
    if len(table.marked) != 1 or len(table) > _MAX_ROWS_ASKED:
        return False
    for column in reversed(range(1, len(table.columns))):
        if isinstance(best := table.cell(table.marked[0], column), float):
            cells = (table.cell(row, column) for row in range(len(table)))
            scores = [each for each in cells if isinstance(each, float) and math.isfinite(each)]
            if scores and best in (min(scores), max(scores)):
                return sum(is_tie(best, each) for each in scores) > 1
    return False
