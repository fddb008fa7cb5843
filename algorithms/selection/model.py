"""What a search found, with its text and its views."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from algorithms.core.arrays import Floats, Indices
from algorithms.core.formats import aligned
from algorithms.core.messages import Message, Translatable
from algorithms.core.stored import Stored
from algorithms.data.dataset import Dataset
from algorithms.data.frames import Tabular, as_dataset
from algorithms.data.matching import conform
from algorithms.filters.base import FittedFilter
from algorithms.schemes.scheme import Model
from algorithms.views.base import Groups, View
from algorithms.views.plot import Axis, Bars, Line, Plot
from algorithms.views.table import Cells, Table

_MAX_DECIMALS = 12
_MAX_BARS = 30


@dataclass(frozen=True, eq=False)
class Expansion(Stored, tag="attributeselection.expansion/1"):
    """One step of a search: a subset, and its merit with each attribute added or removed."""

    subset: tuple[int, ...]
    merit: float
    changed: Indices
    merits: Floats
    taken: int | None  # the place in `changed` that became the best so far


@dataclass(frozen=True, eq=False, kw_only=True)
class ChosenAttributes(Model, tag="attributeselection.chosen/1"):
    """Positions are those of `header`, or of the components where there is a `transformer`."""

    chosen: tuple[int, ...]  # without the class; in rank order if there is a ranking
    search_lines: tuple[str, ...]
    evaluator_lines: tuple[str, ...] = ()
    ranking: tuple[int, ...] | None = None  # every attribute, chosen or not
    merits: tuple[float, ...] = ()  # in the order of `ranking`
    searched: tuple[int, ...] | None = None  # the best subset, before the evaluator added to it
    merit: float = math.nan  # of that subset
    alone: tuple[float, ...] = ()  # each input's merit as a subset of one, if that is known
    expansions: tuple[Expansion, ...] = ()  # the first of them
    best_merits: tuple[float, ...] = ()  # at the start, and after every expansion
    transformer: FittedFilter | None = None

    def __post_init__(self) -> None:
        if not all(0 <= column < len(self.all_names) for column in self.chosen):
            raise ValueError("a chosen attribute is not in the data")

    @property
    def all_names(self) -> tuple[str, ...]:
        return (self.transformer.transform(self.header) if self.transformer else self.header).names

    @property
    def names(self) -> tuple[str, ...]:
        """Of the chosen attributes."""
        every = self.all_names
        return tuple(every[column] for column in self.chosen)

    @property
    def scores(self) -> dict[str, float]:
        """Each ranked attribute's merit, in rank order."""
        every = self.all_names
        return {every[i]: merit for i, merit in zip(self.ranking or (), self.merits, strict=True)}

    def reduce(self, data: Dataset) -> Dataset:
        """The chosen attributes and then the class, for rows in the training layout."""
        data = data.with_class(self.header.class_index)
        data = self.transformer.transform(data) if self.transformer else data
        return data.select(
            [*self.chosen, *([] if data.class_index is None else [data.class_index])]
        )

    def apply(self, rows: Tabular) -> Dataset:
        """`reduce` for any table that has the training columns, matched by name."""
        return self.reduce(conform(as_dataset(rows), self.header))

    def views(self, data: Dataset) -> list[View]:
        if self.transformer:
            return self.transformer.views(data)
        names, chosen = self.all_names, set(self.chosen)
        title, merits = Message("Merit"), dict(zip(self.ranking or (), self.merits, strict=True))
        if self.ranking is None:
            title = Message("Merit alone")
            alone = zip(data.inputs, self.alone, strict=False)
            merits = dict(sorted(alone, key=lambda pair: (pair[0] not in chosen, -pair[1])))
        order = list(merits) or list(data.inputs)
        columns: dict[Translatable, Cells] = {
            Message("Attribute"): tuple(names[column] for column in order),
            Message("Position"): np.array(order, dtype=np.int32) + 1,
            **({title: np.array(list(merits.values()))} if merits else {}),
            Message("Chosen"): tuple(
                Message("yes") if i in chosen else Message("no") for i in order
            ),
        }
        views: list[View] = []
        if merits:
            labels, kept = (
                [names[column] for column in order],
                [column in chosen for column in order],
            )
            views.append(merit_bars(title, labels, list(merits.values()), kept))
        if self.best_merits:
            steps = np.arange(len(self.best_merits), dtype=np.float64)
            line = Line(steps, np.array(self.best_merits), dots=True, colour=0)
            views.append(
                Plot(Message("Search"), Axis(Message("Step")), Axis(Message("Merit")), (line,))
            )
        return [*views, Table(Message("Attributes"), tuple(columns), tuple(columns.values()))]

    def text(self) -> str:
        lines = [
            "\n=== Attribute Selection on all input data ===\n",
            "Search Method:",
            *(f"\t{line}" if line else "" for line in self.search_lines),
            "",
            *self.evaluator_lines,
            "",
        ]
        positions = ",".join(str(self._number(column)) for column in self.chosen)
        selected = f"Selected attributes: {positions} : {len(self.chosen)}"
        if self.ranking is None:
            lines += [selected, *(" " * 21 + name for name in self.names)]
        else:
            lines += ["Ranked attributes:", *self._ranked_lines(), "", selected]
        return "\n".join(lines) + "\n"

    def _number(self, column: int) -> int:
        return column + 1 if self.transformer else self.header.number_of(column)

    def _ranked_lines(self) -> list[str]:
        by_column = dict(zip(self.ranking or (), self.merits, strict=True))
        merits = [by_column[column] for column in self.chosen]
        finite = [abs(merit) for merit in merits if math.isfinite(merit)]
        decimals = max((int(3 - math.log10(m % 1)) for m in finite if m % 1), default=0)
        decimals = min(decimals, _MAX_DECIMALS)
        width = max([2, *(len(str(int(merit))) for merit in finite)]) + 1 + decimals
        digits = len(str(len(self.all_names))) + 1
        return [
            f"{aligned(merit, width, decimals)} {self._number(column):>{digits}} {name}"
            for merit, column, name in zip(merits, self.chosen, self.names, strict=True)
        ]


def merit_bars(
    title: Translatable,
    names: Sequence[str],
    lengths: Sequence[float],
    kept: Sequence[bool],
    errors: Floats | None = None,
    measure: Translatable = "",
) -> Plot:
    """The first bar is at the top."""
    count = min(len(names), _MAX_BARS)
    codes = np.logical_not(kept[:count]).astype(np.int32)
    groups = Groups("", codes, (Message("Chosen"), Message("Not chosen")))
    bars = Bars(
        np.arange(count, dtype=np.float64),
        np.array(lengths[:count], dtype=np.float64),
        horizontal=True,
        colour=0,
        groups=groups if codes.any() else None,
        errors=None if errors is None else errors[:count],
    )
    label = Message("The first {count} of {total}", count=count, total=len(names))
    up = Axis(label if count < len(names) else "", ticks=tuple(names[:count]))
    return Plot(title, Axis(measure or title), up, (bars,))
