"""RandomProjection: fewer attributes, each a sum of the old ones with random weights."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.java_random import JavaRandom
from algorithms.core.messages import N_, Message, PukekoError
from algorithms.core.stored import Choice
from algorithms.data.dataset import Dataset
from algorithms.data.limits import check_shape
from algorithms.filters.attributes.nominal_to_binary import (
    NominalToBinary,
    SupervisedNominalToBinary,
)
from algorithms.filters.base import Filter, FilterChain, FittedFilter, chained
from algorithms.filters.cleaning.replace_missing import ReplaceMissingValues
from algorithms.filters.columns import in_place_of_inputs
from algorithms.schemes.accepts import Accepts
from algorithms.schemes.options import Option

_MOST_DENSE_CELLS = 100_000


class Distribution(Choice):
    SPARSE_1 = "Sparse1", N_("0, or one time in three ±√3")
    SPARSE_2 = "Sparse2", N_("−1 or 1")
    GAUSSIAN = "Gaussian", N_("Normal")


@dataclass(frozen=True, kw_only=True)
class RandomProjection(Filter):
    """Random projection (Achlioptas, 2001; Fradkin and Madigan, 2003)."""

    summary = N_("Replace the attributes by a few sums of them, with random weights.")
    help = N_(
        "Distances between rows keep roughly their proportions, at far less cost than with "
        "PrincipalComponents. Labels first become 0 and 1. Nothing is scaled."
    )
    accepts = Accepts(min_rows=0)
    seed_flag = "-R"

    count: Annotated[
        int,
        Option(
            "-N", "numberOfAttributes", N_("How many attributes to make"), at_least=1, common=True
        ),
    ] = 10
    percent: Annotated[
        float | None,
        Option("-P", "percent", N_("If above 0, make this percentage of the attributes instead")),
    ] = None
    seed: Annotated[int, Option("-R", "seed", N_("The seed for the random numbers"))] = 42
    distribution: Annotated[
        Distribution, Option("-D", "distribution", N_("How the weights are drawn"), common=True)
    ] = Distribution.SPARSE_1
    impute: Annotated[
        bool,
        Option("-M", "replaceMissingValues", N_("Fill missing values first; otherwise they add 0")),
    ] = False

    def train(self, data: Dataset) -> FittedFilter:
        count = self.count
        if self.percent and self.percent > 0:
            count = int((len(data.names) - len(data.identifiers) - 1) * (self.percent / 100))
        if count < 1:
            raise PukekoError(Message("That would leave no attributes."))
        by_class = data.class_index is not None and data.class_attribute.is_numeric
        steps: list[Filter] = [SupervisedNominalToBinary() if by_class else NominalToBinary()]
        first, coded = chained([*[ReplaceMissingValues()] * self.impute, *steps], data)
        # Weka draws a weight for the class too, and does not use it.
        plain = coded.header.without_identifiers()
        check_shape(max(len(data), len(plain.names)), count)
        weights = self._drawn(count * len(plain.names)).reshape(count, len(plain.names))
        projection = Projection(coded.header, weights[:, list(plain.inputs)])
        return FilterChain(data.header, (*first.filters, projection))

    def _drawn(self, count: int) -> Floats:
        random = JavaRandom(self.seed)
        if self.distribution is Distribution.GAUSSIAN:
            return random.gaussians(count)
        sparse = self.distribution is Distribution.SPARSE_1
        choices = np.array([-math.sqrt(3), math.sqrt(3), 0, 0, 0, 0] if sparse else [-1.0, 1.0])
        return choices[(len(choices) * random.doubles(count)).astype(np.intp)]


@dataclass(frozen=True, eq=False)
class Projection(FittedFilter, tag="randomprojection/1"):
    weights: Floats  # outputs by inputs

    @property
    def reads(self) -> Iterable[int]:
        return self.header.inputs

    def transform(self, data: Dataset) -> Dataset:
        inputs = self.header.inputs
        with np.errstate(all="ignore"):
            if data.is_held_sparse and len(data) * len(inputs) > _MOST_DENSE_CELLS:
                listed = data.listed(inputs)
                sums = (listed.only(~np.isnan(listed.values)).csr() @ self.weights.T).T
            else:
                cells = data.stacked(inputs)
                sums = self.weights @ np.where(np.isnan(cells), 0, cells)
        names = (f"K{number + 1}" for number in range(len(sums)))
        return in_place_of_inputs(data, names, sums + 0.0)
