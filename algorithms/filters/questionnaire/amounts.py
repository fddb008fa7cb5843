"""Numbers as respondents type them: about 2000, 1500-2000, 两千五."""

import math
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from algorithms.core.arrays import Floats, frozen
from algorithms.core.messages import N_, Message
from algorithms.data.attribute import Attribute
from algorithms.data.dataset import Dataset
from algorithms.data.tables.cells import parse_number
from algorithms.data.tables.units import usual_units
from algorithms.filters.base import Filter, blanked
from algorithms.filters.cells import typed_number
from algorithms.filters.columns import (
    ChangedColumns,
    ColumnChange,
    NewColumn,
    as_number,
    map_labels,
)
from algorithms.filters.options import AttributeRange, chosen_columns
from algorithms.schemes.accepts import NOMINAL, STRING
from algorithms.views.base import View
from algorithms.views.table import Table

DIGITS = {word: digit for digit, word in enumerate("零一二三四五六七八九")} | {"两": 2}

_POWERS = {"十": 10, "百": 100, "千": 1000, "k": 1000, "万": 10_000, "w": 10_000}
_ROUGHLY = (
    r"^(大?约|大概|差不多|about|around|approx\.?|approximately|roughly|~)"
    r"|(左右|上下|吧|多|or so|ish)$"
)
_RANGE = r"(?<=\S)\s*(?:[-~—–到至]+|\bto\b)\s*"
_LONGEST = 40


def typed_amount(text: str) -> float:
    """A range counts as its middle. NaN if the text names no amount."""
    if (number := typed_number(text, Attribute(""))) is not None:
        return number
    plain = re.sub(_ROUGHLY, "", _plain(text))
    ends = [_number(end.strip()) for end in re.split(_RANGE, plain)]
    # In 1-2万 or 三到五千 the first end lacks the unit, and the middle would be far off.
    is_range = len(ends) == 2 and ends[0] <= ends[1] <= 100 * max(ends[0], 1)
    return sum(ends) / len(ends) if len(ends) == 1 or is_range else math.nan


def typed_amounts(heading: str, texts: Sequence[str]) -> list[float]:
    """Of one column. An amount in another unit than the rest, as 100斤 among kg, is NaN."""
    pairs = [(typed_amount(text), _unit(text)) for text in texts]
    usual = {"", *usual_units(heading, pairs)}
    return [amount if unit in usual else math.nan for amount, unit in pairs]


def _unit(text: str) -> str:
    last = re.search(r"\d\D*$", re.sub(_ROUGHLY, "", _plain(text)).strip())
    return parse_number(last[0])[1] if last else ""


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text[:_LONGEST]).strip().lower().replace("个小时", "小时")


def _number(text: str) -> float:
    text = re.sub(r"(块钱?|元)$", "", text)
    if scaled := re.fullmatch(r"(\d+(?:\.\d+)?) ?([百千万kw])", text):
        return float(scaled[1]) * _POWERS[scaled[2]]
    if text and set(text) <= {*DIGITS, *"十百千万"}:
        return _chinese_number(text)
    number = typed_number(text, Attribute(""))
    return math.nan if number is None else number


def _chinese_number(text: str) -> float:
    """A last digit takes the next lower power: 两千五 is 2500, but 两千零五 is 2005."""
    total, digit, power = 0, 0, 10
    for word in text:
        if word == "万":
            total, digit, power = (total + digit or 1) * 10_000, 0, 10_000
        elif word in _POWERS:
            power = _POWERS[word]
            total, digit = total + (digit or 1) * power, 0
        elif digit:  # 两三千 is no one number
            return math.nan
        else:
            digit, power = DIGITS[word], 10 if word == "零" else power
    return float(total + digit * power // 10)


@dataclass(frozen=True, eq=False)
class TypedAmounts(ColumnChange, tag="readamounts/1"):
    picture_title = Message("Amounts read")
    reads_text = True

    # The labels that it has read, since a saved model may hold only a hash of one.
    texts: tuple[str, ...]
    amounts: Floats

    @classmethod
    def of(cls, data: Dataset, column: int) -> "TypedAmounts":
        attribute = data.attributes[column]
        texts = attribute.labels if attribute.is_nominal else ()
        return cls(column, texts, frozen(typed_amounts(attribute.name, texts)))

    def outputs(self, data: Dataset) -> list[NewColumn]:
        attribute = data.attributes[self.column]
        return [(as_number(attribute), map_labels(data, self.column, self._read(attribute)))]

    def _read(self, attribute: Attribute) -> list[float]:
        known = dict(zip(self.texts, self.amounts.tolist(), strict=False))
        if new := [text for text in attribute.labels if text not in known]:
            # The texts that it has read tell the column's unit.
            known |= zip(new, typed_amounts(attribute.name, [*new, *self.texts]), strict=False)
        return [known[text] for text in attribute.labels]

    def picture(self, data: Dataset) -> View:
        attribute = data.attributes[self.column]
        read = zip(attribute.labels, self._read(attribute), strict=True)
        rows = [(text, x) for text, x in read if is_loosely_typed(text) or math.isnan(x)]
        return Table.of_rows(attribute.name, (Message("Before"), Message("After")), rows)


def is_loosely_typed(text: str) -> bool:
    return typed_number(text, Attribute("")) is None


def is_rough(text: str) -> bool:
    """Whether it is an amount such as 170左右, which no questionnaire has as an option."""
    return bool(re.search(_ROUGHLY, _plain(text))) and not math.isnan(typed_amount(text))


@dataclass(frozen=True, kw_only=True)
class ReadAmounts(Filter):
    """Makes numbers of typed answers."""

    summary = N_("Make numbers of typed answers such as “about 2000” and “1500-2000”.")
    help = N_(
        "A range counts as its middle, and Chinese numerals are read. An answer that names no "
        "amount, or is in another unit than the rest, becomes missing."
    )

    attributes: AttributeRange = "last"

    def train(self, data: Dataset) -> ChangedColumns:
        columns = chosen_columns(data, self.attributes, NOMINAL | STRING, class_too=True)
        # New rows bring amounts of their own, which would not be among the labels.
        header = blanked(data.header, frozenset(data.names[column] for column in columns))
        return ChangedColumns(header, tuple(TypedAmounts.of(data, column) for column in columns))
