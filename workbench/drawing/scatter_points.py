"""Where a Scatter's rows lie for the reader's choice of axes and jitter."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from algorithms.core.arrays import Flags, Floats
from algorithms.core.messages import _
from algorithms.data.dataset import Dataset
from algorithms.data.identifiers import naming_columns
from algorithms.views.base import Groups
from algorithms.views.plot import Scatter, drawable, span_of
from workbench.drawing.frame import Window
from workbench.drawing.labels import one_line

PLAIN, BY_SHAPE = -1, -2

_LABEL_SPREAD = 0.5  # labels are always spread, or all their rows would be one point
_MOST_VALUES_TOLD = 12


@dataclass(frozen=True, eq=False)
class Look:
    x: int
    y: int
    colour: int | None = None  # an attribute, PLAIN or BY_SHAPE; None for the view's own colours
    jitter: float = 0.0  # from 0 to 1
    selected: Flags | None = None


@lru_cache(maxsize=4)
def _noise(count: int, side: int) -> Any:
    return np.random.default_rng(side).random(count, dtype=np.float32) - 0.5


def positions(data: Dataset, column: int, side: int, jitter: float = 0.0) -> Floats:
    """`side` is 0 across and 1 up. A row moves the same way every time."""
    values = drawable(data.columns[column])
    if not data.attributes[column].is_numeric:
        values += _noise(len(data), side) * (_LABEL_SPREAD + 0.4 * jitter)
    elif jitter:
        low, high = span_of([values], 0)
        values += _noise(len(data), side) * np.float64((high - low) * 0.08 * jitter)
    return values


def rows_inside(data: Dataset, look: Look, window: Window) -> Flags:
    inside = np.ones(len(data), dtype=bool)
    for side, column in enumerate((look.x, look.y)):
        values, (low, high) = positions(data, column, side, look.jitter), sorted(window[side])
        inside &= (values >= low) & (values <= high)
    return inside


def groups_of(data: Dataset, column: int) -> Groups:
    attribute = data.attributes[column]
    return Groups(attribute.name, data.codes(column), attribute.labels)


def colour_column(view: Scatter, look: Look) -> int | None:
    """The attribute that colours the points, if one does."""
    if look.colour is not None:
        return look.colour if look.colour >= 0 else None
    name = view.colours and view.colours.name
    return view.data.names.index(name) if name in view.data.names else None


def row_text(view: Scatter, look: Look, row: int) -> str:
    """A row's identifiers, groups and values, with the plotted ones first."""
    data = view.data
    told = {
        data.names[column]: data.attributes[column].text(data.columns[column][row])
        for column in naming_columns(data)[:_MOST_VALUES_TOLD]
    }
    for groups in filter(None, (view.colours, view.shapes)):
        code = int(groups.codes[row])
        told[str(groups.name)] = str(groups.ungrouped if code < 0 else groups.labels[code])
    if view.strengths is not None:
        told[_("Membership")] = f"{view.strengths[row]:.0%}"
    for column in (look.x, look.y, *range(len(data.columns))[:_MOST_VALUES_TOLD]):
        told.setdefault(data.names[column], data.attributes[column].text(data.columns[column][row]))
    lines = [f"{one_line(name, 40)}: {one_line(text, 60)}" for name, text in told.items()]
    more = ["…"] * (len(data.columns) > _MOST_VALUES_TOLD)
    return "\n".join([_("Row {number}", number=row + 1), *lines, *more])
