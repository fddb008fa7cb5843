"""A concept's counts, and the category utility of a set of concepts.

A concept is one row of slots. The first is its weight. A number then has its weight, mean and sum
of squared deviations; a nominal attribute has its known weight and a count for each label.
"""

import math
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Floats, Indices, Matrix, frozen_indices
from algorithms.core.kernels import kernel
from algorithms.data.dataset import Dataset

NUMBER = -1  # in place of a count of labels
SQUARED_NORMAL_INTEGRAL = 1 / (
    2 * math.sqrt(math.pi)
)  # the integral of a squared standard normal density


class ConceptLayout(NamedTuple):
    starts: Indices  # of each attribute, and then the count of all slots
    labels: Indices  # how many each attribute has, or NUMBER


def concept_layout(header: Dataset) -> ConceptLayout:
    labels = [len(each.labels) if each.is_nominal else NUMBER for each in header.attributes]
    widths = (3 if count == NUMBER else count + 1 for count in labels)
    return ConceptLayout(frozen_indices(np.cumsum([1, *widths])), frozen_indices(labels))


def squared_probability_sums(layout: ConceptLayout, counts: Floats, acuity: float) -> Floats:
    """Each concept's sum of squared probabilities: how many values one could guess in it."""
    sums = np.empty(len(counts))
    _fill_sums(layout, np.array(counts), acuity, np.zeros(counts.shape[1]), sums)
    return sums


@kernel
def _fill_sums(
    layout: ConceptLayout, counts: Matrix[Floats], acuity: float, zeros: Floats, sums: Floats
) -> None:
    for node in range(len(counts)):
        sums[node] = gain(layout, counts[node], acuity, zeros)


@kernel
def add_row(layout: ConceptLayout, concept: Floats, row: Floats, weight: float) -> None:
    """A negative weight takes the row out again, leaving the rounding that Weka's ties turn on."""
    starts, labels = layout
    concept[0] += weight
    for column in range(len(labels)):
        value, at = row[column], starts[column]
        if math.isnan(value):
            continue
        before = concept[at]
        concept[at] = total = before + weight
        if labels[column] != NUMBER:
            concept[at + 1 + int(value)] += weight
        elif total <= 0:
            concept[at], concept[at + 1], concept[at + 2] = 0.0, 0.0, 0.0
        elif before == 0:
            concept[at + 1] = value
        else:
            step = weight * (value - concept[at + 1])
            concept[at + 1] += step / total
            concept[at + 2] += step * (value - concept[at + 1])


@kernel
def pool(layout: ConceptLayout, first: Floats, second: Floats, both: Floats) -> None:
    """The two concepts as one; for numbers, only to within rounding."""
    starts, labels = layout
    for slot in range(len(both)):
        both[slot] = first[slot] + second[slot]
    for column in range(len(labels)):
        at = starts[column]
        if labels[column] == NUMBER and first[at] > 0 and second[at] > 0:
            gap, share = second[at + 1] - first[at + 1], second[at] / both[at]
            both[at + 1] = first[at + 1] + gap * share
            both[at + 2] += gap * gap * first[at] * share


@kernel(inline=True)
def numeric_score(concept: Floats, at: int, acuity: float) -> float:
    """What a number adds in place of a sum of squared probabilities."""
    if concept[at] <= 1:
        return SQUARED_NORMAL_INTEGRAL / acuity
    return SQUARED_NORMAL_INTEGRAL / max(
        acuity, math.sqrt(max(concept[at + 2], 0.0) / (concept[at] - 1))
    )


@kernel
def fill_probabilities(
    layout: ConceptLayout, concept: Floats, acuity: float, shares: Floats
) -> None:
    """Fill `shares` with each label's probability and each number's score."""
    starts, labels = layout
    for column in range(len(labels)):
        at = starts[column]
        if labels[column] == NUMBER:
            shares[at] = numeric_score(concept, at, acuity)
        for slot in range(at + 1, at + 1 + labels[column]):
            shares[slot] = concept[slot] / concept[at] if concept[at] > 0 else 0.0


@kernel
def gain(layout: ConceptLayout, concept: Floats, acuity: float, parent: Floats) -> float:
    """How many more values the concept lets one guess than `parent`, as probabilities, does."""
    starts, labels = layout
    total = 0.0
    for column in range(len(labels)):
        at = starts[column]
        if labels[column] == NUMBER:
            total += numeric_score(concept, at, acuity) - parent[at]
            continue
        known = concept[at] if concept[at] > 0 else math.inf
        for slot in range(np.uint32(at + 1), np.uint32(at + 1 + labels[column])):
            share = concept[slot] / known
            total += (share - parent[slot]) * (share + parent[slot])
    return total


@kernel(inline=True)
def utility(terms: Floats, count: int) -> float:
    """The category utility, from each child's probability times its gain."""
    total = 0.0
    for place in range(count):
        total += terms[place]
    return total / count


@kernel
def score_hosts(
    layout: ConceptLayout,
    concepts: Matrix[Floats],
    children: Indices,
    row: Floats,
    weight: float,
    acuity: float,
    parent: Floats,
    terms: Floats,
    scores: Floats,
) -> None:
    """Score each child as the row's host. The first slot of `parent` holds its weight."""
    drifts = has_numbers(layout)
    for place in range(len(children)):
        terms[place] = utility_term(layout, concepts[children[place]], acuity, parent)
    for place in range(len(children)):
        concept, without = concepts[children[place]], terms[place]
        add_row(layout, concept, row, weight)
        terms[place] = utility_term(layout, concept, acuity, parent)
        scores[place] = utility(terms, len(children))
        add_row(layout, concept, row, -weight)
        terms[place] = utility_term(layout, concept, acuity, parent) if drifts else without


@kernel(inline=True)
def utility_term(layout: ConceptLayout, concept: Floats, acuity: float, parent: Floats) -> float:
    """P(concept) times its gain over the parent."""
    return float(concept[0] / parent[0] * gain(layout, concept, acuity, parent))


@kernel(inline=True)
def best_place(scores: Floats, count: int, skipped: int) -> int:
    best = -1
    for place in range(count):
        if place != skipped and (best < 0 or scores[place] > scores[best]):
            best = place
    return best


@kernel(inline=True)
def clear(concept: Floats) -> None:
    for slot in range(len(concept)):
        concept[slot] = 0.0


@kernel(inline=True)
def has_numbers(layout: ConceptLayout) -> bool:
    """Only then can adding a row and taking it out again leave rounding behind."""
    found = False
    for labels in layout.labels:
        found = found or labels == NUMBER
    return found
