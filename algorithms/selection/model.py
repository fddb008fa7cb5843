"""What a search found."""

import math
from dataclasses import dataclass

from algorithms.core.arrays import Floats, Indices
from algorithms.core.formats import aligned
from algorithms.core.stored import Stored
from algorithms.data.dataset import Dataset
from algorithms.data.frames import Tabular, as_dataset
from algorithms.data.matching import conform
from algorithms.filters.base import FittedFilter
from algorithms.schemes.scheme import Model
from algorithms.views.base import View

_MOST_DECIMALS = 12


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
        from algorithms.selection.showing import selection_views

        return selection_views(self, data)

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
        decimals = min(decimals, _MOST_DECIMALS)
        width = max([2, *(len(str(int(merit))) for merit in finite)]) + 1 + decimals
        digits = len(str(len(self.all_names))) + 1
        return [
            f"{aligned(merit, width, decimals)} {self._number(column):>{digits}} {name}"
            for merit, column, name in zip(merits, self.chosen, self.names, strict=True)
        ]
