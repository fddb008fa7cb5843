"""Principal components, ranked as if they were attributes."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.formats import aligned
from algorithms.core.messages import N_
from algorithms.data.attribute import Attribute
from algorithms.data.dataset import Dataset
from algorithms.filters.base import FilterChain, FittedFilter
from algorithms.filters.columns import with_columns
from algorithms.filters.reduction.principal_components import (
    CenterOnly,
    FittedComponents,
    MostNames,
    PrincipalComponents,
    VarianceCovered,
)
from algorithms.schemes.options import Option
from algorithms.schemes.scheme import Focus
from algorithms.selection.base import AttributeEvaluator
from algorithms.selection.model import ChosenAttributes
from algorithms.selection.searches import Merits
from algorithms.views.base import View
from algorithms.views.step import Step

_MAX_INPUTS_PRINTED = 200


@dataclass(frozen=True, eq=False)
class Reconstruction(FittedFilter, tag="principalcomponentseval.reconstruction/1"):
    """From the kept components back to the attributes, in their own units."""

    components: FittedComponents
    scales: Floats
    means: Floats

    @classmethod
    def of(cls, fitted: FittedComponents, data: Dataset) -> "Reconstruction":
        *to_numbers, scaler = fitted.encoder.filters
        numbers = FilterChain(data.header, tuple(to_numbers)).transform(data)
        plain, scaled = (
            each.stacked(fitted.inputs) for each in (numbers, scaler.transform(numbers))
        )
        scales = np.ptp(plain, axis=1) / np.ptp(scaled, axis=1)
        return cls(data.header, fitted, scales, plain[:, 0] - scales * scaled[:, 0])

    def transform(self, data: Dataset) -> Dataset:
        fitted, kept = self.components, len(self.components.names)
        scores = fitted.transform(data).stacked(range(kept))
        values = (fitted.vectors[:kept].T @ scores) * self.scales[:, None] + self.means[:, None]
        columns = list(zip(map(Attribute, fitted.input_names), values, strict=True))
        if data.class_index is None:
            return with_columns(data, columns, None)
        return with_columns(data, [*columns, (data.class_attribute, data.target)], len(columns))

    def views(self, data: Dataset) -> list[View]:
        return self.components.views(data)


@dataclass(frozen=True, kw_only=True)
class PrincipalComponentsEval(AttributeEvaluator):
    """Principal component analysis; a component's merit is the variance left after it."""

    summary = N_("Rank the principal components, which then take the attributes' place.")
    help = N_(
        "The components are those of the PrincipalComponents filter. Each one's merit is the "
        "share of the variance that is still left after it."
    )
    accepts = PrincipalComponents.accepts
    heading = "Principal Components Attribute Transformer"
    focuses = PrincipalComponents.focuses

    center_only: CenterOnly = False
    variance: VarianceCovered = 0.95
    most_names: MostNames = 5
    transform_back: Annotated[
        bool,
        Option(
            "-O",
            "transformBackToOriginal",
            N_("Give the attributes back, as the kept components alone would have them"),
        ),
    ] = False

    def check(self, data: Dataset) -> None:
        self._filter.check(data)

    def scoring(self, data: Dataset) -> Merits:
        fitted = self._filter.train(data)
        if self.transform_back:
            note = "(Note: can't evaluate attributes in the original space)"
            details = (
                *self._details(fitted),
                "\nPC space transformed back to original space.",
                note,
            )
            count = len(fitted.inputs)
            return Merits(range(count), np.ones(count), details, Reconstruction.of(fitted, data))
        left = 1 - np.cumsum(fitted.shares)[: len(fitted.names)]
        return Merits(
            range(len(left)), left.round(12).clip(0), tuple(self._details(fitted)), fitted
        )

    def working(self, data: Dataset, model: ChosenAttributes, focus: Focus) -> Iterator[Step]:
        fitted = model.transformer
        fitted = fitted.components if isinstance(fitted, Reconstruction) else fitted
        assert isinstance(fitted, FittedComponents)
        return self._filter.working(data, fitted, focus)

    @property
    def _filter(self) -> PrincipalComponents:
        return PrincipalComponents(
            variance=self.variance, most_names=self.most_names, center_only=self.center_only
        )

    def _details(self, fitted: FittedComponents) -> Iterator[str]:
        printed = len(fitted.inputs) <= _MAX_INPUTS_PRINTED
        if printed:
            yield f"\n{'Covariance' if self.center_only else 'Correlation'} matrix"
            yield from ("".join(f"{aligned(r, 6, 2)} " for r in row) for row in fitted.matrix)
        yield "\n\neigenvalue\tproportion\tcumulative"
        columns = fitted.eigenvalues, fitted.shares, np.cumsum(fitted.shares)
        for name, *figures in zip(fitted.names, *columns, strict=False):
            yield "\t".join([*(aligned(figure, 9, 5) for figure in figures), name])
        if printed:
            kept = fitted.vectors[: len(fitted.names)]
            yield "\nEigenvectors\n" + "".join(f" V{number + 1}\t" for number in range(len(kept)))
            for name, loadings in zip(fitted.input_names, kept.T, strict=True):
                yield "\t".join([*(aligned(loading, 7, 4) for loading in loadings), name])
