"""Columns of text to typed attributes, with one decimal mark and one date order for the file."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import Generic, TypeVar

import numpy as np

from algorithms.core.arrays import Flags, Floats
from algorithms.core.formats import exact
from algorithms.core.messages import N_, Message, PukekoError, counted
from algorithms.data import limits
from algorithms.data.attribute import Attribute, Kind
from algorithms.data.columns import Texts, numbered
from algorithms.data.dataset import Dataset
from algorithms.data.reading import DateOrder, ReadChoices, Remarks, excerpt
from algorithms.data.tables import cells
from algorithms.data.tables.column_values import LabelMerger, ParsedColumn, TextColumn, as_written
from algorithms.data.tables.source import TableBody

_Way = TypeVar("_Way", str, DateOrder)

_DATED_NAME = re.compile(r"(?:\b|_)(?:date|day)(?:\b|_)|日期|时间", re.IGNORECASE)
_SERIAL_DAYS = (20_000, 60_000)  # 1954 to 2064, as spreadsheets count
_NAMED_UNPARSED = 3


def converted(
    names: Sequence[str], body: TableBody, choices: ReadChoices, decimal: str, remarks: Remarks
) -> tuple[Dataset, ReadChoices]:
    """`decimal` is the mark of the columns that are numbers already."""
    chosen = dict(choices.types)
    if unknown := [name for name in chosen if name not in names]:
        raise PukekoError(Message("The data has no attribute {name}.", name=unknown[0]))
    orders = (choices.date_order,) if choices.date_order else ()
    texts = {
        name: TextColumn(name, column, chosen.get(name), orders)
        for name, column in zip(names, body.columns, strict=True)
        if isinstance(column, Texts)
    }
    plain = [column for column in body.columns if not isinstance(column, Texts)]
    shown = any((np.abs(np.modf(each[:1000])[0]) > 0).any() for each in plain)
    # Decimals in those columns, or commas between the cells, settle what the others leave open.
    known = decimal if shown or choices.separator in (",", None) else None
    inference = _TypeInference(texts, known, body, choices, remarks)
    pairs = [
        inference.typed(name) if isinstance(column, Texts) else (Attribute(name), column)
        for name, column in zip(names, body.columns, strict=True)
    ]
    for attribute, values in pairs:
        if attribute.name not in chosen and _may_be_days(attribute, values):
            remarks.doubt(
                Message(
                    "{name} is read as numbers, which may be a spreadsheet's count of days. "
                    "If so, set its type to date.",
                    name=attribute.name,
                )
            )
    if shown and decimal == "," and not choices.decimal and choices.separator is not None:
        say = remarks.doubt if choices.separator == "," else remarks.note
        say(Message("The comma is read as the decimal mark."))
    attributes, columns = zip(*pairs, strict=True)
    settled = replace(choices, decimal=inference.decimal.way, date_order=inference.order.way)
    return Dataset(attributes, columns), inference.labeller.settled(settled)


@dataclass(frozen=True)
class _BestSpelling(Generic[_Way]):
    """The way of spelling that fits most cells of the file."""

    way: _Way
    tied: tuple[_Way, ...]  # with the winner; empty if the user chose

    @classmethod
    def among(
        cls,
        columns: Sequence[Mapping[_Way, ParsedColumn]],
        ways: Sequence[_Way],
        chosen: _Way | None,
    ) -> "_BestSpelling[_Way]":
        if chosen:
            return cls(chosen, ())
        fits = {way: sum(each[way].fitting for each in columns if way in each) for way in ways}
        tied = tuple(way for way in ways if fits[way] == max(fits.values()))
        return cls(tied[0], tied)

    @property
    def is_open(self) -> bool:
        return len(self.tied) > 1

    def pick(self, attempts: Mapping[_Way, ParsedColumn]) -> tuple[_Way, int | None]:
        """A column's way, and the first text that another way, as good, takes otherwise."""
        if not self.tied and self.way in attempts:
            return self.way, None
        most = max(attempt.fitting for attempt in attempts.values())
        best = [way for way in attempts if attempts[way].fitting == most]
        way = next((way for way in self.tied if way in best), best[0])
        values = attempts[way].values
        differing = np.any([values != attempts[other].values for other in best], axis=0)
        differing &= ~np.isnan(values)
        return way, int(differing.argmax()) if differing.any() else None


class _TypeInference:
    def __init__(
        self,
        texts: dict[str, TextColumn],
        decimal: str | None,
        body: TableBody,
        choices: ReadChoices,
        remarks: Remarks,
    ) -> None:
        self._texts, self._lines, self._remarks = texts, body.lines, remarks
        self._separator = choices.separator
        # No other column can turn 2.417 into thousands there.
        self._points = decimal == "." or choices.separator in (",", None)
        self.labeller = LabelMerger(choices, remarks)
        numbers = [each.numbers for each in texts.values() if each.kind is Kind.NUMERIC]
        dated = [each.dates for each in texts.values() if each.kind is Kind.DATE]
        self.decimal = _BestSpelling.among(list(filter(None, numbers)), ".,", choices.decimal)
        self.order = _BestSpelling.among(dated, list(DateOrder), choices.date_order)
        if decimal and self.decimal.is_open:
            self.decimal = _BestSpelling(decimal, (decimal,))

    def typed(self, name: str) -> tuple[Attribute, Floats]:
        column = self._texts[name]
        if column.kind is Kind.NUMERIC and column.numbers:
            attempt = self._numbers(name, column)
        elif column.kind is Kind.DATE:
            attempt = self._dates(name, column)
        elif column.kind is Kind.NUMERIC:
            return Attribute(name), np.full(len(column.column), np.nan)
        else:
            return self._labels(name, column)
        if (unparsed := column.unparsed(attempt)).any():
            self._name_unparsed(name, column, unparsed)
        gaps = compress(column.texts, ~column.present)
        if word := next((gap for gap in gaps if gap in cells.MAYBE_ZERO), None):
            self._remarks.doubt(
                Message("In {name}, “{text}” is read as missing.", name=name, text=word)
            )
        attribute = Attribute(name, column.kind)
        if column.kind is Kind.DATE and column.times:
            attribute = Attribute.time(name)
            self._remarks.note(Message("{name} is read as times, hours first.", name=name))
        return attribute, column.column.spread(attempt.values)

    def _numbers(self, name: str, column: TextColumn) -> ParsedColumn:
        mark, twofold = self.decimal.pick(column.numbers)
        if twofold is not None:
            mark = self._mark(name, column, mark, twofold)
        elif mark == "," and self.decimal.tied and self._separator == ",":
            commas = ["," in text for text in column.texts] & ~column.unparsed(column.numbers[mark])
            if commas.any():
                self._remarks.doubt(self._read_as(name, column, mark, int(commas.argmax())))
        attempt = column.numbers[mark]
        if attempt.unit == "%":
            self._remarks.note(Message("{name} is read as shares: 45% is 0.45.", name=name))
        elif attempt.unit:
            self._remarks.note(
                Message("{name} is read as numbers, without {unit}.", name=name, unit=attempt.unit)
            )
        return attempt

    def _mark(self, name: str, column: TextColumn, mark: str, place: int) -> str:
        """For a column such as 1.250 or 1,250, where the other columns speak for `mark`."""
        point = "." in column.texts[place]
        if point and (self._points or (mark == "." and not self.decimal.is_open)):
            return "."
        doubt = Message(
            "In {name}, the mark in {cell} may stand before decimals or between thousands. "
            "Choose the decimal mark.",
            name=name,
            cell=self._cell(column, place),
        )
        # Decimal commas go with semicolons. Elsewhere 3,4 may be a list of answers.
        european = self._separator == ";"
        if self.decimal.is_open and (point or not european):
            self._remarks.doubt(doubt)
        elif self.decimal.is_open or (point and not european):
            self._remarks.ask(doubt, decimal=mark)
        else:
            self._remarks.note(self._read_as(name, column, mark, place))
        return mark

    def _read_as(self, name: str, column: TextColumn, mark: str, place: int) -> Message:
        value = exact(float(column.numbers[mark].values[place]))
        cell = self._cell(column, place)
        return Message("In {name}, {cell} is read as {value}.", name=name, cell=cell, value=value)

    def _dates(self, name: str, column: TextColumn) -> ParsedColumn:
        order, twofold = self.order.pick(column.dates)
        if twofold is None:
            return column.dates[order]
        if self.order.is_open or order is not self.order.way:
            self._remarks.ask(
                Message(
                    "In {name}, {cell} can be read as more than one date. Choose the order of "
                    "day, month and year.",
                    name=name,
                    cell=self._cell(column, twofold),
                ),
                date_order=self.order.way,
            )
        else:
            self._remarks.note(
                Message(
                    "{name} is read in the order of the other dates: {order}.",
                    name=name,
                    order=Message(order.label),
                )
            )
        return column.dates[order]

    def _labels(self, name: str, column: TextColumn) -> tuple[Attribute, Floats]:
        labels, places = numbered(
            as_written(column.texts)
            if column.chosen is Kind.STRING
            else self.labeller.labels(name, column.texts, column.counts)
        )
        kind = column.kind
        if kind is Kind.NOMINAL and column.chosen:
            limits.check_labels(name, len(labels))
        elif len(labels) > limits.MAX_LABELS:
            kind = Kind.STRING
        elif not column.chosen:
            self._remark_on_labels(name, column)
        return Attribute(name, kind, labels), column.column.spread(places)

    def _remark_on_labels(self, name: str, column: TextColumn) -> None:
        numbers = max(column.numbers.values(), key=lambda each: each.fitting, default=None)
        known = column.counts[column.present].sum()
        if not numbers or 2 * numbers.fitting < known:
            return
        odd = column.unparsed(numbers)
        if not odd.any() and 4 * column.counts[column.codes].sum() < known:
            odd = column.codes
        if odd.any():
            cell = self._cell(column, int(odd.argmax()))
            say = self._remarks.note if column.holds_answers else self._remarks.doubt
            say(Message("{name} is read as labels, because of {cell}.", name=name, cell=cell))
        else:
            self._remarks.note(Message("{name} is read as labels, to keep every digit.", name=name))

    def _name_unparsed(self, name: str, column: TextColumn, unparsed: Flags) -> None:
        count = int(column.counts[unparsed].sum())
        named = [
            self._cell(column, at) for at in np.flatnonzero(unparsed)[:_NAMED_UNPARSED].tolist()
        ]
        listed = named[0]
        for cell in named[1:]:
            listed = Message("{first}, {second}", first=listed, second=cell)
        dated = N_("time") if column.times else N_("date")
        fault = counted(
            count,
            N_("In {name}, {cells} is not a {kind} value."),
            N_("In {name}, {count} cells are not {kind} values, such as {cells}."),
            name=name,
            cells=listed,
            kind=Message(dated if column.kind is Kind.DATE else N_("numeric")),
        )
        if column.chosen:
            self._remarks.note(Message("{fault} Such cells are read as missing.", fault=fault))
        else:
            self._remarks.ask(
                Message(
                    "{fault} Correct the file or choose the column's type: a cell that does "
                    "not fit is read as missing.",
                    fault=fault,
                ),
                types=(*self._remarks.guesses.types, (name, column.kind)),
            )

    def _cell(self, column: TextColumn, place: int) -> Message:
        line = int(self._lines[(column.column.codes == place).argmax()])
        return Message("“{text}” on line {line}", text=excerpt(column.texts[place]), line=line)


def _may_be_days(attribute: Attribute, values: Floats) -> bool:
    if attribute.kind is not Kind.NUMERIC or not _DATED_NAME.search(attribute.name):
        return False
    known = values[~np.isnan(values)]
    return bool(len(known) and _SERIAL_DAYS[0] < known.min() and known.max() < _SERIAL_DAYS[1])
