"""Filling each gap from the most similar rows that have the value."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from algorithms.core import progress
from algorithms.core.arrays import Floats
from algorithms.core.messages import N_, Message
from algorithms.data.dataset import Dataset
from algorithms.distances.minkowski import EuclideanDistance
from algorithms.distances.neighbours import nearest
from algorithms.filters.base import Filter, FittedFilter
from algorithms.filters.choosing import AttributeRange, chosen
from algorithms.filters.cleaning.filling import ReplaceMissingValues, filled
from algorithms.filters.group_figures import GroupCells, GroupFigure
from algorithms.filters.pictures import spread_rows
from algorithms.schemes.accepts import NOMINAL, NUMERIC
from algorithms.schemes.options import Option, Role
from algorithms.stats.describe import typical_value
from algorithms.views.base import View
from algorithms.views.table import Cell, Table

_MOST_ROWS_LISTED = 1_000
_MOST_CELLS_LISTED = 1_000


@dataclass(frozen=True, eq=False)
class NeighbourEstimates(FittedFilter, tag="replacemissingbyneighbours/1"):
    donors: Dataset  # training rows, with only the attributes that are filled or compared
    targets: tuple[int, ...]
    compared: tuple[int, ...]
    k: int

    @property
    def reads(self) -> Iterable[int]:
        return (*self.targets, *self.compared)

    def transform(self, data: Dataset) -> Dataset:
        # A gap would count as the greatest difference, so it stands at the mean while comparing.
        stand_in = ReplaceMissingValues().train(self.donors)
        result = data
        for done, target in enumerate(self.targets):
            progress.report(Message("Filtering"), done / len(self.targets))
            attribute, values = data.attributes[target], data.columns[target]
            if (gaps := np.isnan(values)).any():
                donors = stand_in.transform(
                    self.donors.take(~np.isnan(self.donors.columns[target]))
                )
                estimates = self._estimates(donors, stand_in.transform(data.take(gaps)), target)
                result = result.with_column(target, attribute, filled(attribute, values, estimates))
        return result

    def _estimates(self, donors: Dataset, rows: Dataset, target: int) -> Floats | float:
        others = [column for column in self.compared if column != target]
        if not (others and len(donors)):
            return typical_value(self.donors, target)
        known = donors.select(others)
        found = nearest(EuclideanDistance().train(known), known, self.k, rows.select(others))[0]
        groups = np.arange(len(rows), dtype=np.int32).repeat(found.shape[1])
        found = found.ravel()
        cells = GroupCells(donors.columns[target][found], donors.weights[found], groups, len(rows))
        nominal = donors.attributes[target].is_nominal
        return cells.modes() if nominal else cells.figure(GroupFigure.MEAN)

    def views(self, data: Dataset) -> list[View]:
        before = data.take(slice(_MOST_ROWS_LISTED))
        after = self.transform(before)
        lines: list[tuple[Cell, ...]] = []
        for row, place in np.argwhere(np.isnan(before.matrix(self.targets)))[:_MOST_CELLS_LISTED]:
            attribute, values = (
                data.attributes[self.targets[place]],
                after.columns[self.targets[place]],
            )
            value = attribute.text(values[row]) if attribute.is_nominal else float(values[row])
            lines.append((int(row) + 1, attribute.name, value))
        headers = (Message("Row"), Message("Attribute"), Message("Filled with"))
        whole = len(before) == len(data) and len(lines) < _MOST_CELLS_LISTED
        title = Message("Filled cells") if whole else Message("The first filled cells")
        return [Table.of_rows(title, headers, lines)]


@dataclass(frozen=True, kw_only=True)
class ReplaceMissingByNeighbours(Filter):
    summary = N_("Fill each gap from the most similar rows that have the value.")
    help = N_(
        "A number gets the mean of the k nearest rows, and a label their commonest. Distance is "
        "Euclidean, on the other attributes scaled from 0 to 1. The class is never used. "
        "New rows are filled from the training rows, which a saved model therefore holds."
    )

    attributes: AttributeRange = "first-last"
    k: Annotated[
        int,
        Option("-K", "KNN", N_("The number of similar rows"), at_least=1, at_most=100, common=True),
    ] = 5
    compared: Annotated[
        str,
        Option(
            "-P", "compared", N_("The attributes that rows are compared on"), role=Role.ATTRIBUTES
        ),
    ] = "first-last"
    most_donors: Annotated[
        int,
        Option(
            "-N",
            "maximumDonors",
            N_("The most rows to search; a longer table is sampled evenly"),
            at_least=1,
        ),
    ] = 10_000

    def train(self, data: Dataset) -> FittedFilter:
        targets = chosen(data, self.attributes, NUMERIC | NOMINAL)
        compared = chosen(data, self.compared, NUMERIC | NOMINAL)
        rows, used = data.take(spread_rows(len(data), self.most_donors)), {*targets, *compared}
        blank = np.full(len(rows), np.nan)
        columns = tuple(values if i in used else blank for i, values in enumerate(rows.columns))
        donors = replace(data.header, columns=columns, weights=rows.weights)
        return NeighbourEstimates(data.header, donors, tuple(targets), tuple(compared), self.k)
