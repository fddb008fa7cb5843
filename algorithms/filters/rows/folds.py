"""One fold of a cross-validation, as a table of its own."""

from dataclasses import dataclass
from itertools import islice
from typing import Annotated

import numpy as np

from algorithms.core.arrays import Indices
from algorithms.core.java_random import JavaRandom
from algorithms.core.messages import N_, Message, PukekoError
from algorithms.data.dataset import Dataset
from algorithms.evaluation.modes import cut_folds, stratified
from algorithms.filters.rows.base import RowFilter
from algorithms.schemes.accepts import ANYTHING, NOMINAL, NUMERIC, Accepts
from algorithms.schemes.options import Option


@dataclass(frozen=True, kw_only=True)
class RemoveFolds(RowFilter):
    """Cuts the rows into consecutive folds, and keeps one or all the others."""

    summary = N_("Keep one fold of the rows, or all the other folds.")
    help = N_(
        "Despite the name, the chosen fold is what stays: the test rows. Apply it again with "
        "invertSelection and the same seed for the training rows."
    )
    accepts = Accepts(inputs=ANYTHING)
    seed_flag = ""

    seed: Annotated[
        int, Option("-S", "seed", N_("The seed for a shuffle first, or 0 for none"), common=True)
    ] = 0
    invert: Annotated[
        bool, Option("-V", "invertSelection", N_("Keep the other folds instead"), common=True)
    ] = False
    folds: Annotated[
        int, Option("-N", "numFolds", N_("The number of folds"), at_least=2, common=True)
    ] = 10
    fold: Annotated[int, Option("-F", "fold", N_("The fold to keep"), at_least=1, common=True)] = 1

    @property
    def leaks_target(self) -> bool:
        return False

    def check_options(self) -> None:
        if self.fold > self.folds:
            raise PukekoError(
                Message("There is no fold {fold} among {folds}.", fold=self.fold, folds=self.folds)
            )

    def order(self, data: Dataset) -> Indices:
        if self.seed > 0:
            return JavaRandom(self.seed).permutation(len(data))
        return np.arange(len(data), dtype=np.int32)

    def rows(self, data: Dataset) -> Indices:
        fold = next(islice(cut_folds(self.order(data), self.folds), self.fold - 1, None))
        return fold.train if self.invert else fold.test


@dataclass(frozen=True, kw_only=True)
class StratifiedRemoveFolds(RemoveFolds):
    """RemoveFolds, with each class dealt evenly among the folds."""

    summary = N_("Keep one fold of the rows, in which each class has its usual share.")
    accepts = Accepts(inputs=ANYTHING, target=NOMINAL | NUMERIC)

    def order(self, data: Dataset) -> Indices:
        return stratified(data, super().order(data), self.folds)
