"""Weka's test modes: which rows train a model and which test it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Indices
from algorithms.core.java_random import JavaRandom
from algorithms.core.kernels import kernel
from algorithms.core.messages import Message, PukekoError
from algorithms.core.stored import Stored
from algorithms.data.dataset import Dataset


@dataclass(frozen=True)
class Mode(Stored):
    """How the rows are divided between training and testing."""


@dataclass(frozen=True)
class TrainingSet(Mode):
    """Test on the rows that the model was trained on."""


@dataclass(frozen=True)
class SuppliedSet(Mode):
    """Rows as they were read. `filtered` says whether they have been through the filters already.

    Left as None, their columns decide, and rows that could be either count as raw.
    """

    data: Dataset
    filtered: bool | None = None


@dataclass(frozen=True)
class CrossValidation(Mode):
    """Shuffle with `seed`, then test each of the folds on a model of the others."""

    folds: int = 10
    seed: int = 1

    def __post_init__(self) -> None:
        if self.folds < 2:
            raise PukekoError(Message("Cross-validation needs at least 2 folds."))


@dataclass(frozen=True)
class PercentageSplit(Mode):
    """Train on the first `percent` of the rows, shuffled unless `preserve_order`; test the rest."""

    percent: float = 66.0
    seed: int = 1
    preserve_order: bool = False

    def __post_init__(self) -> None:
        if not 0 < self.percent < 100:
            raise PukekoError(Message("The split must be above 0% and below 100%."))


@dataclass(frozen=True)
class ClassesToClusters(Mode):
    """Cluster without this attribute, then compare the clusters with it."""

    class_index: int


class Fold(NamedTuple):
    train: Indices
    test: Indices


def cross_validation_folds(data: Dataset, folds: int, random: JavaRandom) -> Iterator[Fold]:
    """Shuffle, stratify a nominal class, cut, and shuffle each training part."""
    order = stratified(data, random.permutation(len(data)), folds)
    for fold in cut_folds(order, folds):
        yield Fold(random.shuffled(fold.train), fold.test)


def cut_folds(order: Indices, folds: int) -> Iterator[Fold]:
    """Test on consecutive blocks of `order`; the first few have a row more."""
    if folds > len(order):
        raise PukekoError(
            Message(
                "{folds} folds need at least as many rows, and the data has {rows}.",
                folds=folds,
                rows=len(order),
            )
        )
    size, extra = divmod(len(order), folds)
    for start, end in pairwise(fold * size + min(fold, extra) for fold in range(folds + 1)):
        yield Fold(np.concatenate((order[:start], order[end:])), order[start:end])


def stratified(data: Dataset, order: Indices, folds: int) -> Indices:
    """Rearrange rows so that `cut_folds` gives each fold its share of each nominal class."""
    if data.class_index is None or not data.class_attribute.is_nominal:
        return order
    grouped = np.array(order, dtype=np.int32)
    _group_by_class(grouped, data.codes(data.class_index)[grouped])
    return np.concatenate([grouped[start::folds] for start in range(min(folds, len(order) + 1))])


def split_rows(rows: int, split: PercentageSplit, *, round_down: bool = False) -> Fold:
    """Weka rounds the training share for a classifier, and rounds it down for a clusterer."""
    order = np.arange(rows, dtype=np.int32)
    if not split.preserve_order:
        order = JavaRandom(split.seed).shuffled(order)
    size = math.floor(rows * split.percent / 100 + (0 if round_down else 0.5))
    if not 0 < size < rows:
        raise PukekoError(
            Message(
                "A {percent}% split of {rows} rows leaves one side empty.",
                percent=float(split.percent),
                rows=rows,
            )
        )
    return Fold(order[:size], order[size:])


@kernel
def _group_by_class(order: Indices, classes: Indices) -> None:
    # Weka swaps rows forward, which is not a stable sort; the folds depend on that.
    end = 0
    while end < len(order):
        wanted = classes[end]
        for place in range(end, len(order)):
            if classes[place] == wanted:
                order[end], order[place] = order[place], order[end]
                classes[place] = classes[end]
                classes[end] = wanted
                end += 1
