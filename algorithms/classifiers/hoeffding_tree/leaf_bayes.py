"""The naive Bayes model of a leaf, and its race against the leaf's majority class."""

import math
from typing import NamedTuple

import numpy as np

from algorithms.classifiers.bayes.naive_bayes.model import (
    DEFAULT_PRECISION,
    MIN_FACTOR,
    BayesModel,
    DiscreteEstimator,
    Estimator,
    NormalEstimator,
    normal_mass,
)
from algorithms.classifiers.hoeffding_tree.leaf import Stream, count_in, majority_of
from algorithms.core.arrays import Cube, Floats, Indices, Matrix
from algorithms.core.kernels import kernel
from algorithms.data.dataset import Dataset

_WEIGHT, _SUM, _SQUARES, _MEAN, _DEVIATION = range(5)
_MIN_DEVIATION = DEFAULT_PRECISION / 6


class _Sums(NamedTuple):
    classes: Floats
    tallies: Matrix[Floats]  # as in `Leaf`
    moments: Cube[Floats]  # attributes by classes by _WEIGHT ... _DEVIATION
    products: Floats  # classes


def leaf_bayes(
    header: Dataset, stream: Stream, rows: Indices, counts: Floats, races: bool
) -> tuple[BayesModel, float]:
    """The model of these rows; and if it `races`, by how much weight it beat the majority.

    Both predict each row before they learn from it. The majority starts from `counts`.
    """
    width = len(counts)
    moments = np.tile([0, 0, 0, 0, _MIN_DEVIATION], (len(stream.cells), width, 1))
    tallies = np.zeros((stream.label_counts.sum(), width))
    sums = _Sums(np.zeros(width), tallies, moments, np.zeros(width))
    lead = _learn(stream, rows, counts.copy(), sums, races)

    def estimator(column: int) -> Estimator:
        start, labels = stream.starts[column], stream.label_counts[column]
        if labels:
            return DiscreteEstimator(tallies[start : start + labels].copy(), 1.0)
        figures = moments[column].T[[_MEAN, _DEVIATION, _WEIGHT]]
        return NormalEstimator(figures[0], figures[1], figures[2], DEFAULT_PRECISION)

    prior = DiscreteEstimator(sums.classes[:, None], 1.0)
    return BayesModel(header, prior, tuple(map(estimator, header.inputs))), lead


@kernel
def _likeliest(stream: Stream, row: int, sums: _Sums) -> int:
    products, best = sums.products, 0
    for label in range(len(products)):
        products[label] = sums.classes[label] + 1
    for attribute in stream.inputs:
        value, labels = stream.cells[attribute, row], stream.label_counts[attribute]
        if value != value:
            continue
        largest, step = 0.0, np.rint(value / DEFAULT_PRECISION) * DEFAULT_PRECISION
        for label in range(len(products)):
            own = sums.moments[attribute, label]
            if labels:
                count = sums.tallies[stream.starts[attribute] + int(value), label]
                factor = (count + 1) / (own[_WEIGHT] + labels)
            else:
                factor = normal_mass(step - own[_MEAN], own[_DEVIATION], DEFAULT_PRECISION)
                factor /= DEFAULT_PRECISION
            products[label] *= factor if factor > MIN_FACTOR else MIN_FACTOR
            largest = max(largest, products[label])
        for label in range(len(products) if largest < MIN_FACTOR else 0):
            products[label] /= MIN_FACTOR
    for label in range(len(products)):
        best = label if products[label] > products[best] else best
    return best


@kernel
def _learn(stream: Stream, rows: Indices, counts: Floats, sums: _Sums, races: bool) -> float:
    bayes_right, majority_right = 0.0, 0.0
    for row in rows:
        label, weight = int(stream.classes[row]), stream.weights[row]
        if races:
            bayes_right += weight * (_likeliest(stream, int(row), sums) == label)
            right = majority_of(counts, stream.class_ranks) == label and counts[label] > 0
            majority_right += weight * right
            count_in(counts, label, weight)
        sums.classes[label] += weight
        for attribute in stream.inputs:
            value, own = stream.cells[attribute, row], sums.moments[attribute, label]
            if value != value or weight <= 0:
                continue
            own[_WEIGHT] += weight
            if stream.label_counts[attribute]:
                sums.tallies[stream.starts[attribute] + int(value), label] += weight
                continue
            value = np.rint(value / DEFAULT_PRECISION) * DEFAULT_PRECISION
            own[_SUM] += value * weight
            own[_SQUARES] += value * value * weight
            own[_MEAN] = own[_SUM] / own[_WEIGHT]
            deviation = math.sqrt(abs(own[_SQUARES] - own[_MEAN] * own[_SUM]) / own[_WEIGHT])
            if deviation > 1e-10:
                own[_DEVIATION] = max(deviation, _MIN_DEVIATION)
    return bayes_right - majority_right
