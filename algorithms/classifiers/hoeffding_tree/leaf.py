"""One leaf reading its rows in order, until the Hoeffding bound lets it choose a test.

A class's count is 0 until its first row arrives, and then starts from 1.
"""

import math
from typing import NamedTuple

import numpy as np

from algorithms.classifiers.bayes.naive_bayes.model import normal_cdf
from algorithms.classifiers.trees.engine.impurity import ENTROPY, GINI, impurity, weight_in
from algorithms.core.arrays import Cube, Floats, Indices, Matrix
from algorithms.core.kernels import kernel
from algorithms.stats.entropy import LN2

# What a leaf has seen of one numeric attribute in one class. LAGGING is the deviation as it was
# at the cut tried before, which Weka uses in place of the present one.
WEIGHT, SUM, SQUARES, LEAST, MOST, LAGGING = range(6)
UNDECIDED, NO_SPLIT = -2, -1
_CUTS = 10
_MIN_VARIANCE = 1e-12


class Stream(NamedTuple):
    cells: Matrix[Floats]  # attributes by rows
    classes: Indices
    weights: Floats
    inputs: Indices  # in the order in which they are tried; the last wins a tie
    label_counts: Indices  # attributes: 0 for a number
    starts: Indices  # attributes: its first line of a leaf's `tallies`
    class_ranks: Indices  # of classes that tie, the lowest is the majority


class Bound(NamedTuple):
    measure: int  # ENTROPY or GINI
    confidence: float
    tie_threshold: float
    min_share: float
    grace: float


class Leaf(NamedTuple):
    counts: Floats  # classes
    tallies: Matrix[Floats]  # every nominal attribute's labels by classes
    moments: Cube[Floats]  # attributes by classes by WEIGHT ... LAGGING
    sides: Cube[Floats]  # attributes by 2 by classes: the two sides of its best cut
    trial: Matrix[Floats]  # 2 by classes
    cuts: Floats  # attributes: its best cut


def new_leaf(stream: Stream, counts: Floats) -> Leaf:
    attributes, classes = len(stream.cells), len(counts)
    moments = np.tile([0, 0, 0, np.inf, -np.inf, np.inf], (attributes, classes, 1))
    tallies = np.zeros((stream.label_counts.sum(), classes))
    sides, trial = np.zeros((attributes, 2, classes)), np.zeros((2, classes))
    return Leaf(counts.copy(), tallies, moments, sides, trial, np.zeros(attributes))


@kernel(inline=True)
def count_in(counts: Floats, label: int, weight: float) -> None:
    counts[label] = (counts[label] if counts[label] else 1.0) + weight


@kernel
def _merit(branches: Matrix[Floats], before: float, bound: Bound) -> float:
    """The information gain, or 1 less the Gini impurity. `before` is the leaf's entropy."""
    total, heavy = 0.0, 0
    for branch in range(len(branches)):
        total += weight_in(branches, branch, ENTROPY)
    for branch in range(len(branches) if total > 0 else 0):
        heavy += int(weight_in(branches, branch, ENTROPY) / total > bound.min_share)
    if total <= 0 or (bound.measure == ENTROPY and heavy < 2):
        return -np.inf
    after = impurity(branches, 0, len(branches), bound.measure, branches[0][:0]) / total
    return 1 - after if bound.measure == GINI else before - after / LN2


@kernel
def _best_cut(leaf: Leaf, attribute: int, before: float, bound: Bound) -> float:
    """Try even steps through the range, taking each class to be normal. Return the best merit."""
    moments, trial = leaf.moments[attribute], leaf.trial
    least, most, best = np.inf, -np.inf, -np.inf
    for own in moments:
        least, most = min(least, own[LEAST]), max(most, own[MOST])
    for step in range(1, _CUTS + 1 if least < most else 0):
        cut = least + (most - least) / (_CUTS + 1) * step
        for label in range(len(moments)):
            own = moments[label]
            left = own[WEIGHT] * (cut >= own[MOST])
            if own[LEAST] <= cut < own[MOST] and own[WEIGHT] > 0:
                mean = own[SUM] / own[WEIGHT]
                left = own[WEIGHT] * normal_cdf((cut - mean) / own[LAGGING])
                variance = own[SQUARES] / own[WEIGHT] - mean * mean
                own[LAGGING] = math.sqrt(max(variance, _MIN_VARIANCE))
            trial[0, label], trial[1, label] = left, own[WEIGHT] - left
        merit = _merit(trial, before, bound)
        if merit > best and least < cut < most:
            best, leaf.cuts[attribute] = merit, cut
            for label in range(len(moments)):
                leaf.sides[attribute, 0, label] = trial[0, label]
                leaf.sides[attribute, 1, label] = trial[1, label]
    return best


@kernel
def _review(stream: Stream, leaf: Leaf, weight: float, bound: Bound) -> int:
    """The attribute to test, NO_SPLIT if none ever will be, or UNDECIDED."""
    listed, whole = 0, leaf.trial[:1]
    for label in range(len(leaf.counts)):
        listed, whole[0, label] = listed + int(leaf.counts[label] > 0), leaf.counts[label]
    if listed < 2:
        return UNDECIDED
    before = impurity(whole, 0, 1, ENTROPY, leaf.cuts[:0]) / (weight * LN2)
    chosen, best, second, rivals = NO_SPLIT, _merit(whole, before, bound), -np.inf, 0
    for attribute in stream.inputs:
        start, labels = stream.starts[attribute], stream.label_counts[attribute]
        if labels:
            merit = _merit(leaf.tallies[start : start + labels], before, bound)
        else:
            merit = _best_cut(leaf, int(attribute), before, bound)
        if labels or merit > -np.inf:
            rivals, second = rivals + 1, max(second, min(merit, best))
            if merit >= best:
                chosen, best = int(attribute), merit
    spread = 1.0 if bound.measure == GINI else math.log(listed) / LN2
    epsilon = math.sqrt(spread * spread * math.log(1 / bound.confidence) / (2 * weight))
    sure = not rivals or best - second > epsilon or epsilon < bound.tie_threshold
    return chosen if sure else UNDECIDED


@kernel
def read_rows(stream: Stream, rows: Indices, leaf: Leaf, bound: Bound) -> tuple[int, int, float]:
    """Return the last review's verdict, the rows read, and the weight added since that review."""
    weight = 0.0
    for count in leaf.counts:
        weight += count
    reviewed = weight
    for place in range(len(rows)):
        row = rows[place]
        label, part = int(stream.classes[row]), stream.weights[row]
        count_in(leaf.counts, label, part)
        for attribute in stream.inputs:
            value = stream.cells[attribute, row]
            if value != value:
                continue
            if stream.label_counts[attribute]:
                count_in(leaf.tallies[stream.starts[attribute] + int(value)], label, part)
                continue
            own = leaf.moments[attribute, label]
            own[WEIGHT], own[SUM] = own[WEIGHT] + part, own[SUM] + value * part
            own[SQUARES] += value * value * part
            own[LEAST], own[MOST] = min(own[LEAST], value), max(own[MOST], value)
        weight = 0.0
        for count in leaf.counts:
            weight += count
        if weight - reviewed > bound.grace:
            verdict, reviewed = _review(stream, leaf, weight, bound), weight
            if verdict != UNDECIDED:
                return verdict, place + 1, 0.0
    return UNDECIDED, len(rows), weight - reviewed


@kernel
def count_rows(stream: Stream, rows: Indices, counts: Floats) -> None:
    for row in rows:
        count_in(counts, int(stream.classes[row]), stream.weights[row])


@kernel
def majority_of(counts: Floats, ranks: Indices) -> int:
    best = 0
    for label in range(len(counts)):
        tied = counts[label] == counts[best] and ranks[label] < ranks[best]
        best = label if counts[label] > counts[best] or tied else best
    return best
