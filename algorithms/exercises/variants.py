"""A table with a few cells changed. Released versions depend on every draw made here."""

import math
from collections.abc import Collection, Sequence
from dataclasses import replace
from random import Random

import numpy as np

from algorithms.core.arrays import Floats, frozen
from algorithms.data.attribute import Kind
from algorithms.data.dataset import Dataset

_MAX_DECIMALS = 4
_LEAST_SPAN = 4  # in units of a column, so that even a constant one can vary


class Draws:
    """Python promises that `random()`, and only that, is the same in every release."""

    def __init__(self, *words: object) -> None:
        self._random = Random("/".join(map(str, words)))

    def below(self, count: int) -> int:
        return int(self._random.random() * count)

    def other_than(self, own: float, choices: Sequence[float]) -> float:
        others = [each for each in choices if each != own]
        return others[self.below(len(others))] if others else own

    def some(self, count: int, of: int) -> list[int]:
        """Different places below `of`, in the order drawn."""
        moved: dict[int, int] = {}
        drawn = []
        for place in range(min(count, of)):
            pick = place + self.below(of - place)
            drawn.append(moved.get(pick, pick))
            moved[pick] = moved.get(place, place)
        return drawn


def varying_columns(data: Dataset, ignored: Collection[int]) -> list[int]:
    return [
        column
        for column, attribute in enumerate(data.attributes)
        if attribute.kind in (Kind.NUMERIC, Kind.NOMINAL)
        and not (attribute.identifier or column in ignored)
        and data.missing_counts[column] < len(data)
    ]


def varied(data: Dataset, columns: Sequence[int], changes: int, draws: Draws) -> Dataset:
    """Labels become others of their column, items come and go, and numbers move a little."""
    cells = [np.array(column) for column in data.columns]
    for place in draws.some(changes, len(data) * len(columns)):
        row, column = place // len(columns), columns[place % len(columns)]
        attribute, values = data.attributes[column], data.columns[column]
        if len(attribute.labels) == 1:
            others = sum(not math.isnan(cells[i][row]) for i in columns if i != column)
            cells[column][row] = math.nan if values[row] == 0 and others else 0.0
        elif math.isfinite(values[row]):
            if attribute.is_nominal:
                cells[column][row] = draws.other_than(values[row], range(len(attribute.labels)))
            else:
                cells[column][row] = _moved(float(values[row]), values, draws)
    return replace(data, columns=tuple(map(frozen, cells)))


def _moved(value: float, column: Floats, draws: Draws) -> float:
    """Within the column's range and in its own steps, so fives stay fives and 0 or 1 stays so."""
    known = column[np.isfinite(column)].tolist()
    scale = next(
        (
            10**decimals
            for decimals in range(_MAX_DECIMALS)
            if all(abs(each * 10**decimals - round(each * 10**decimals)) < 1e-6 for each in known)
        ),
        10**_MAX_DECIMALS,
    )
    whole = [round(each * scale) for each in known]
    unit = math.gcd(*whole) or 1
    low, high, own = min(whole) // unit, max(whole) // unit, round(value * scale) // unit
    if len(known) <= _LEAST_SPAN or low == high:
        high = max(high, low + _LEAST_SPAN)
    reach = max(2, (high - low) // 4)
    first, last = max(low, own - reach), min(high, own + reach)
    pick = first + draws.below(last - first)
    return float((pick + (pick >= own)) * unit / scale)
