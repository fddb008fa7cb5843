"""Filling gaps and smoothing noise with estimates from other attributes: regression and k-NN."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Annotated, TypeAlias

import numpy as np

from algorithms.core import progress
from algorithms.core.arrays import Floats
from algorithms.core.formats import significant
from algorithms.core.messages import N_, Message
from algorithms.data.dataset import Dataset
from algorithms.distances.minkowski import EuclideanDistance
from algorithms.distances.neighbours import nearest
from algorithms.filters.attributes.nominal_to_binary import NominalToBinary
from algorithms.filters.attributes.remove import is_constant
from algorithms.filters.base import Filter, FilterChain, FittedFilter
from algorithms.filters.cleaning.replace_missing import ReplaceMissingValues, filled
from algorithms.filters.grouping import GroupedValues, Statistic
from algorithms.filters.options import (
    AttributeRange,
    OneAttribute,
    chosen_columns,
    past_identifiers,
    position_of_kind,
)
from algorithms.filters.working import spaced_rows
from algorithms.schemes.accepts import NOMINAL, NUMERIC, Refusal
from algorithms.schemes.options import Option, Role
from algorithms.stats.describe import typical_value
from algorithms.stats.least_squares import LinearFit, Selection, fit_linear
from algorithms.views.base import Alternatives, View
from algorithms.views.plot import Axis, Line, Plot, Points
from algorithms.views.table import Cell, Table

MAX_PREDICTORS = 300  # with a column for each label; each attribute has a regression of its own
MAX_ROWS_FITTED = 100_000  # evenly spaced; more would not move the line visibly

_MAX_LABELS = 30
_MAX_POINTS = 2_000
_MAX_PLOTS = 20
_MAX_ROWS_LISTED = 1_000
_MAX_CELLS_LISTED = 1_000

_Predictors: TypeAlias = Annotated[
    str,
    Option(
        "-P",
        "predictors",
        N_("The attributes to predict from; the class is never used"),
        role=Role.ATTRIBUTES,
        common=True,
    ),
]


@dataclass(frozen=True, eq=False)
class RegressionEstimates(FittedFilter, tag="replacemissingbyregression/1"):
    predictors: tuple[int, ...]
    encoder: FilterChain  # from the predictors to numbers without gaps
    targets: tuple[int, ...]
    fits: tuple[LinearFit, ...]  # on the encoded columns
    gaps_only: bool

    @property
    def reads(self) -> Iterable[int]:
        return (*self.targets, *self.predictors)

    def transform(self, data: Dataset) -> Dataset:
        result = data
        for target, fit in zip(self.targets, self.fits, strict=True):
            attribute, values = data.attributes[target], data.columns[target]
            gaps = np.isnan(values)
            if not self.gaps_only:
                smooth = np.where(gaps, np.nan, self._estimates(data, fit))
                result = result.with_column(target, attribute, smooth)
            elif gaps.any():
                estimates = self._estimates(data.take(gaps), fit)
                result = result.with_column(target, attribute, filled(attribute, values, estimates))
        return result

    def views(self, data: Dataset) -> list[View]:
        names = self.encoder.transform(self.header.select(self.predictors)).names
        sample = data.take(spaced_rows(len(data), _MAX_POINTS))
        lines, plots = [], list[View]()
        for target, fit in zip(self.targets, self.fits, strict=True):
            slopes = zip(fit.kept, fit.slopes, strict=True)
            terms = (f" {'-+'[int(b >= 0)]} {significant(abs(b))} × {names[i]}" for i, b in slopes)
            equation = significant(fit.intercept) + "".join(terms)
            lines.append((data.names[target], data.missing_counts[target], equation))
            if len(plots) < _MAX_PLOTS:
                plots.append(self._plot(sample, target, fit))
        headers = (Message("Attribute"), Message("Missing"), Message("Equation"))
        views: list[View] = [Table.of_rows(Message("Report"), headers, lines)]
        if plots:
            views.append(Alternatives(Message("Estimates"), Message("Attribute"), tuple(plots)))
        return views

    def _estimates(self, data: Dataset, fit: LinearFit) -> Floats:
        return fit.predict(self.encoder.transform(data.select(self.predictors)).columns, len(data))

    def _plot(self, data: Dataset, target: int, fit: LinearFit) -> Plot:
        name, estimates = data.names[target], self._estimates(data, fit)
        known = np.isfinite(data.columns[target] + estimates)
        others = [column for column in self.predictors if column != target]
        along, label = estimates, Axis(Message("Estimate"))
        if len(others) == 1 and data.attributes[others[0]].is_numeric:
            along, label = data.columns[others[0]], Axis(data.names[others[0]])
            known &= np.isfinite(along)
        order = np.flatnonzero(known)[np.argsort(along[known])]
        points = Points(along[order], data.columns[target][order], name=Message("Known"), colour=0)
        line = Line(along[order], estimates[order], name=Message("Estimate"), colour=1)
        return Plot(name, label, Axis(name), (points, line))


def _fit_regressions(
    data: Dataset, targets: list[int], predictors: str, *, gaps_only: bool
) -> RegressionEstimates:
    inputs = tuple(
        column
        for column in chosen_columns(data, predictors, NUMERIC | NOMINAL)
        if len(data.attributes[column].labels) <= _MAX_LABELS and not is_constant(data, column)
    )
    if sum(len(data.attributes[column].labels) or 1 for column in inputs) > MAX_PREDICTORS:
        raise Refusal(
            Message(
                "This filter takes {limit} columns at most, counting one for each label.",
                limit=MAX_PREDICTORS,
            )
        )
    fill = ReplaceMissingValues().train(data.select(inputs))
    encoder = FilterChain(fill.header, (fill, NominalToBinary().train(fill.header)))
    fits = []
    for done, target in enumerate(targets):
        progress.report(Message("Filtering"), done / len(targets))
        known = np.flatnonzero(np.isfinite(data.columns[target]))
        rows = data.take(known[spaced_rows(len(known), MAX_ROWS_FITTED)].astype(np.int32))
        fits.append(_regression(encoder.transform(rows.select(inputs)), rows, target))
    return RegressionEstimates(data.header, inputs, encoder, tuple(targets), tuple(fits), gaps_only)


def _regression(encoded: Dataset, data: Dataset, target: int) -> LinearFit:
    others = np.flatnonzero([name != data.names[target] for name in encoded.names])
    fit = fit_linear(
        [encoded.columns[column] for column in others.tolist()],
        data.columns[target],
        data.weights,
        selection=Selection.NONE,
        ridge=0.0,
        drop_collinear=False,
    )
    return LinearFit(others[fit.kept].astype(np.int32), fit.slopes, fit.intercept)


@dataclass(frozen=True, kw_only=True)
class ReplaceMissingByRegression(Filter):
    """Regression imputation (Buck, 1960)."""

    summary = N_("Fill each gap in a numeric attribute with what the other attributes predict.")
    help = N_(
        "Each attribute gets a linear regression on the others. A gap among those stands at its "
        "mean or commonest label. Attributes with more than 30 labels are not used."
    )

    attributes: AttributeRange = "first-last"
    predictors: _Predictors = "first-last"

    @property
    def keeps_sparse(self) -> bool:
        return False

    def train(self, data: Dataset) -> FittedFilter:
        return _fit_regressions(
            data, chosen_columns(data, self.attributes, NUMERIC), self.predictors, gaps_only=True
        )


@dataclass(frozen=True, kw_only=True)
class SmoothByRegression(Filter):
    """Replaces an attribute by its least-squares fit on others."""

    summary = N_("Move an attribute's values onto its regression line.")
    help = N_(
        "Each known value is replaced by what a linear regression on the predictors gives for "
        "its row. Attributes with more than 30 labels are not used."
    )

    attribute: OneAttribute = "first"
    predictors: _Predictors = "first-last"

    @property
    def keeps_sparse(self) -> bool:
        return False

    def train(self, data: Dataset) -> FittedFilter:
        target = position_of_kind(data, past_identifiers(data, self.attribute), NUMERIC)
        if target == data.class_index:
            raise Refusal(
                Message(
                    "{name} is the class: smoothed, it could be predicted perfectly. "
                    "Choose another class, or none.",
                    name=data.names[target],
                )
            )
        return _fit_regressions(data, [target], self.predictors, gaps_only=False)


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
        mean_fill = ReplaceMissingValues().train(self.donors)
        result = data
        for done, target in enumerate(self.targets):
            progress.report(Message("Filtering"), done / len(self.targets))
            attribute, values = data.attributes[target], data.columns[target]
            if (gaps := np.isnan(values)).any():
                donors = mean_fill.transform(
                    self.donors.take(~np.isnan(self.donors.columns[target]))
                )
                estimates = self._estimates(donors, mean_fill.transform(data.take(gaps)), target)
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
        cells = GroupedValues(
            donors.columns[target][found], donors.weights[found], groups, len(rows)
        )
        nominal = donors.attributes[target].is_nominal
        return cells.modes() if nominal else cells.figure(Statistic.MEAN)

    def views(self, data: Dataset) -> list[View]:
        before = data.take(slice(_MAX_ROWS_LISTED))
        after = self.transform(before)
        lines: list[tuple[Cell, ...]] = []
        for row, place in np.argwhere(np.isnan(before.matrix(self.targets)))[:_MAX_CELLS_LISTED]:
            target = self.targets[place]
            attribute, values = data.attributes[target], after.columns[target]
            value = attribute.text(values[row]) if attribute.is_nominal else float(values[row])
            lines.append((int(row) + 1, attribute.name, value))
        headers = (Message("Row"), Message("Attribute"), Message("Filled with"))
        whole = len(before) == len(data) and len(lines) < _MAX_CELLS_LISTED
        title = Message("Filled cells") if whole else Message("The first filled cells")
        return [Table.of_rows(title, headers, lines)]


@dataclass(frozen=True, kw_only=True)
class ReplaceMissingByNeighbours(Filter):
    """k-nearest-neighbour imputation (Troyanskaya and others, 2001)."""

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

    @property
    def keeps_sparse(self) -> bool:
        return False

    def train(self, data: Dataset) -> FittedFilter:
        targets = chosen_columns(data, self.attributes, NUMERIC | NOMINAL)
        compared = chosen_columns(data, self.compared, NUMERIC | NOMINAL)
        rows, used = data.take(spaced_rows(len(data), self.most_donors)), {*targets, *compared}
        blank = np.full(len(rows), np.nan)
        columns = tuple(values if i in used else blank for i, values in enumerate(rows.columns))
        donors = replace(data.header, columns=columns, weights=rows.weights)
        return NeighbourEstimates(data.header, donors, tuple(targets), tuple(compared), self.k)
