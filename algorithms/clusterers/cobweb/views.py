"""A concept hierarchy as a tree of members, probabilities and category utilities."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from algorithms.clusterers.cobweb.category_utility import (
    ConceptLayout,
    concept_layout,
    fill_probabilities,
    squared_probability_sums,
)
from algorithms.clusterers.cobweb.fit import Concepts
from algorithms.core.arrays import Floats, Indices
from algorithms.core.formats import abbreviated, readable
from algorithms.core.messages import Message, Translatable, counted
from algorithms.data.dataset import Dataset
from algorithms.views.hierarchy import Tree
from algorithms.views.table import Cell, Table

_MAX_NODES_DETAILED = 400  # the largest nodes
_MAX_VALUES_LISTED = 120
_MEMBERS_IN_NODE = 5
_MEMBERS_IN_DETAILS = 30


def concept_tree(
    concepts: Concepts, data: Dataset, acuity: float, lit: tuple[int, ...] = ()
) -> Tree:
    layout, nodes = concept_layout(data), len(concepts.parents)
    scores = category_utilities(concepts, data, acuity)
    labels: list[Translatable] = [
        Message("leaf {number}", number=node)
        if np.isnan(score)
        else Message("node {number}", number=node)
        for node, score in enumerate(scores)
    ]
    # A leaf has no utility, and nor has a node whose latest row is not yet in a child.
    weights = concepts.counts[:, 0]
    complete = np.isclose(np.bincount(concepts.parents[1:], weights[1:], nodes), weights, 1e-9, 0)
    shown = np.where(complete, scores, np.nan).tolist()
    notes: list[Translatable] = ["" if np.isnan(x) else f"CU {readable(x)}" for x in shown]
    branches: list[Translatable] = [""] * nodes
    details: list[Table | None] = [None] * nodes
    values, shares = AttributeValues(data, layout), {}
    for node in np.sort(np.argsort(-concepts.sizes, kind="stable")[:_MAX_NODES_DETAILED]).tolist():
        concept, rows = np.array(concepts.counts[node]), concepts.rows_under(node)
        shares[node] = np.zeros(len(concept))
        fill_probabilities(layout, concept, acuity, shares[node])
        if 0 < len(rows) <= _MEMBERS_IN_NODE:
            labels[node] = Message(
                "{node} {members}", node=labels[node], members=members_text(rows)
            )
        if node:
            branches[node] = values.best_gain(concept, shares[node], shares[concepts.parents[node]])
        members = members_text(rows, _MEMBERS_IN_DETAILS)
        title = counted(len(rows), "Row {rows}", "{count} rows: {rows}", rows=members)
        details[node] = values.table(title, concept, shares[node])
    return Tree(
        Message("Concept hierarchy"),
        concepts.parents,
        tuple(branches),
        tuple(labels),
        concepts.counts[:, :1].copy(),
        notes=tuple(notes),
        details=tuple(details),
        lit=lit,
    )


def category_utilities(concepts: Concepts, header: Dataset, acuity: float) -> Floats:
    """The category utility of each node's children; NaN at a leaf."""
    sums = squared_probability_sums(concept_layout(header), concepts.counts, acuity)
    parents, weights, nodes = concepts.parents[1:], concepts.counts[:, 0], len(sums)
    terms = weights[1:] / weights[parents] * (sums[1:] - sums[parents])
    children = np.bincount(parents, minlength=nodes)
    return np.bincount(parents, terms, nodes) / np.where(children, children, np.nan)


def members_text(rows: Sequence[int] | Indices, most: int = _MEMBERS_IN_NODE) -> str:
    return "{" + abbreviated((str(row + 1) for row in rows), most) + "}"


class AttributeValues:
    """Each label and each number, with its slot."""

    def __init__(self, header: Dataset, layout: ConceptLayout) -> None:
        self.names: list[str] = []
        places: list[int] = []
        numeric: list[bool] = []
        for attribute, start in zip(header.attributes, layout.starts.tolist(), strict=False):
            if attribute.is_nominal:
                self.names += (f"{attribute.name} = {label}" for label in attribute.labels)
                places += range(start + 1, start + 1 + len(attribute.labels))
            else:
                self.names.append(attribute.name)
                places.append(start)
            numeric += [attribute.is_numeric] * (len(places) - len(numeric))
        self.places, self.numeric = np.array(places, dtype=np.intp), np.array(numeric, dtype=bool)
        # Hundreds of tables share these, which keeps a result small to send and to save.
        self._mean = cache(lambda name: Message("Mean of {name}", name=name))
        self._deviation = cache(lambda name: Message("Deviation of {name}", name=name))
        self._probability = cache("P({})".format)

    def best_gain(self, concept: Floats, shares: Floats, parent: Floats) -> Translatable:
        """The value that gains most from the parent to this concept.

        It is worded as a figure of the concept, since no test sends rows down a branch.
        """
        own, above = shares[self.places], parent[self.places]
        gains = np.where(self.numeric, own - above, own * (own - above))
        gains[self.numeric & (concept[self.places] == 0)] = 0
        if not gains.max(initial=0) > 1e-9:
            return ""
        best = int(gains.argmax())
        if self.numeric[best]:
            mean = readable(concept[self.places[best] + 1], 2)
            return Message("mean {name} {mean}", name=self.names[best], mean=mean)
        return f"P({self.names[best]}) = {readable(own[best], 2)}"

    def table(self, title: Translatable, concept: Floats, shares: Floats) -> Table:
        rows: list[tuple[Cell, Cell]] = []
        for shown in np.flatnonzero(concept[self.places] > 0)[:_MAX_VALUES_LISTED].tolist():
            name, at = self.names[shown], self.places[shown]
            if not self.numeric[shown]:
                rows.append((self._probability(name), float(shares[at])))
                continue
            rows.append((self._mean(name), float(concept[at + 1])))
            if concept[at] > 1:
                deviation = float(max(concept[at + 2], 0) / (concept[at] - 1)) ** 0.5
                rows.append((self._deviation(name), deviation))
        return Table.of_rows(title, (Message("Value"), ""), rows)
