"""HoeffdingTree's options, and the growing of its nodes.

A leaf learns only from the rows that reach it, so each node reads all its own in one go.
"""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from algorithms.classifiers.base import Classifier
from algorithms.classifiers.bayes.naive_bayes.model import BayesModel
from algorithms.classifiers.functions.encoding import check_magnitudes
from algorithms.classifiers.hoeffding_tree.leaf import (
    NO_SPLIT,
    UNDECIDED,
    Bound,
    Stream,
    count_rows,
    majority_of,
    new_leaf,
    read_rows,
)
from algorithms.classifiers.hoeffding_tree.leaf_bayes import leaf_bayes
from algorithms.classifiers.hoeffding_tree.model import StreamTree, branch_rows
from algorithms.classifiers.trees.engine.impurity import ENTROPY, GINI
from algorithms.classifiers.trees.engine.sorted_table import check_capacity
from algorithms.classifiers.trees.engine.tree_arrays import (
    AT_MOST,
    EACH_LABEL,
    LEAF,
    TreeArrays,
    cells_of,
)
from algorithms.core import progress
from algorithms.core.arrays import Floats, Indices, flagged, frozen, frozen_indices
from algorithms.core.java_hash import hash_order
from algorithms.core.messages import N_, Message
from algorithms.core.stored import Choice
from algorithms.data.dataset import Dataset
from algorithms.schemes.options import Option


class LeafPrediction(Choice):
    MAJORITY = "0", N_("The majority class")
    BAYES = "1", N_("Naive Bayes")
    ADAPTIVE = "2", N_("Whichever of the two has been right more often")


class Criterion(Choice):
    GINI = "0", N_("Gini index")
    GAIN = "1", N_("Information gain")


@dataclass
class _Node:
    parent: int
    counts: Floats
    rows: Indices  # those that reach it after its parent's split
    test: int = LEAF
    attribute: int = 0
    cut: float = 0.0
    bayes: BayesModel | None = None
    answers_by_bayes: bool = False


@dataclass(frozen=True, kw_only=True)
class HoeffdingTree(Classifier):
    """The very fast decision tree (Domingos and Hulten, 2000)."""

    summary = N_("Grow a tree in one pass over the rows, as for a stream of data.")
    help = N_(
        "A leaf is split once the Hoeffding bound shows that its best test is truly better than "
        "the next. That takes hundreds of rows, so a small table gives a single leaf."
    )

    leaf_prediction: Annotated[
        LeafPrediction,
        Option("-L", "leafPredictionStrategy", N_("How a leaf predicts"), common=True),
    ] = LeafPrediction.ADAPTIVE
    criterion: Annotated[Criterion, Option("-S", "splitCriterion", N_("What scores a test"))] = (
        Criterion.GAIN
    )
    confidence: Annotated[
        float,
        Option(
            "-E",
            "splitConfidence",
            N_("The chance allowed of choosing the wrong test"),
            above=0,
            at_most=1,
            common=True,
        ),
    ] = 1e-7
    tie_threshold: Annotated[
        float,
        Option(
            "-H",
            "hoeffdingTieThreshold",
            N_("Once the bound is below this, take the best test however small its lead"),
            at_least=0,
        ),
    ] = 0.05
    min_share: Annotated[
        float,
        Option(
            "-M",
            "minimumFractionOfWeightInfoGain",
            N_("The share of the rows that two branches need, under information gain"),
            at_least=0,
        ),
    ] = 0.01
    grace: Annotated[
        float,
        Option(
            "-G",
            "gracePeriod",
            N_("The rows that a leaf reads between tries at a split"),
            at_least=0,
            common=True,
        ),
    ] = 200.0
    bayes_threshold: Annotated[
        float,
        Option(
            "-N",
            "naiveBayesPredictionThreshold",
            N_("The rows that a leaf needs since its last try, before naive Bayes predicts"),
            at_least=0,
        ),
    ] = 0.0
    print_leaves: Annotated[
        bool, Option("-P", "printLeafModels", N_("Print each leaf’s naive Bayes model"))
    ] = False

    @property
    def may_differ_from_weka(self) -> bool:
        return True  # rounding settles ties, and Weka misnames the branches after an unseen label

    def check(self, data: Dataset) -> None:
        super().check(data)
        check_magnitudes(self.name, data, data.inputs)

    def train(self, data: Dataset) -> StreamTree:
        rows, labels = flagged(~np.isnan(data.target)), data.class_attribute.labels
        stream, ranks = _stream(data, rows), {x: i for i, x in enumerate(hash_order(labels))}
        inherited = stream._replace(class_ranks=frozen_indices([ranks[x] for x in labels]))
        nodes, majorities = [_Node(-1, np.zeros(len(labels)), rows)], []
        for place, node in enumerate(nodes):  # the list grows, level by level
            progress.report(Message("Growing the trees"), place / len(nodes))
            own = inherited if place and node.counts.any() else stream
            nodes += self._read(data.header, own, node, place)
            majorities.append(majority_of(node.counts, own.class_ranks))
            check_capacity(len(nodes) * len(labels) * len(data.attributes))
        return self._model(data.header, nodes, frozen_indices(majorities))

    def _read(self, header: Dataset, stream: Stream, node: _Node, place: int) -> list[_Node]:
        """Have a node learn from its rows, and return its children."""
        measure = GINI if self.criterion is Criterion.GINI else ENTROPY
        bound = Bound(measure, self.confidence, self.tie_threshold, self.min_share, self.grace)
        leaf, first_counts, rows = new_leaf(stream, node.counts), node.counts, node.rows
        verdict, read, recent = read_rows(stream, rows, leaf, bound)
        node.counts, node.rows, later = leaf.counts, rows[:0], rows[read:]
        if verdict == NO_SPLIT:
            count_rows(stream, later, node.counts)
        elif verdict != UNDECIDED:
            start, labels = stream.starts[verdict], int(stream.label_counts[verdict])
            node.test, node.attribute = EACH_LABEL if labels else AT_MOST, verdict
            node.cut = float(leaf.cuts[verdict])
            counts = leaf.tallies[start : start + labels] if labels else leaf.sides[verdict]
            parts = branch_rows(later, stream.cells[verdict], None if labels else node.cut, labels)
            return [_Node(place, *pair) for pair in zip(counts.copy(), parts, strict=True)]
        # A label that first comes after its parent's split gets a majority leaf.
        elif self.leaf_prediction is not LeafPrediction.MAJORITY and (
            first_counts.any() or not place
        ):
            races = self.leaf_prediction is LeafPrediction.ADAPTIVE
            node.bayes, lead = leaf_bayes(header, stream, rows, first_counts, races)
            node.answers_by_bayes = lead >= 0 and not 0 < self.bayes_threshold >= recent
        return []

    def _model(self, header: Dataset, nodes: list[_Node], majorities: Indices) -> StreamTree:
        sums, count = frozen([node.counts for node in nodes]), len(nodes)
        arrays = TreeArrays(
            frozen_indices([node.test for node in nodes]),
            frozen_indices([node.attribute for node in nodes]),
            frozen([node.cut for node in nodes]),
            np.zeros(count),
            sums,
            np.zeros(0, dtype=np.bool_),
            frozen_indices([node.parent for node in nodes]),
            np.arange(count, dtype=np.int32),
        )
        counts = np.where(sums > 0, sums, 1.0)
        arrays.inherit(counts, sums.sum(axis=1))
        places = [place for place, node in enumerate(nodes) if node.bayes]
        return StreamTree(
            header,
            arrays,
            counts / counts.sum(axis=1, keepdims=True),
            majorities,
            tuple(node.bayes for node in nodes if node.bayes),
            frozen_indices(places),
            np.array([nodes[place].answers_by_bayes for place in places], dtype=np.bool_),
            self.leaf_prediction is LeafPrediction.ADAPTIVE,
            self.print_leaves,
        )


def _stream(data: Dataset, rows: Indices) -> Stream:
    """For the root, where classes that tie rank by their first rows."""
    classes = frozen_indices(np.fmax(data.target, 0))
    label_counts = frozen_indices([len(attribute.labels) for attribute in data.attributes])
    arrivals = np.full(data.class_count, len(data), dtype=np.int32)
    np.minimum.at(arrivals, classes[rows], rows)
    names = hash_order([data.names[column] for column in data.inputs])
    return Stream(
        cells_of(data),
        classes,
        frozen(data.weights),
        frozen_indices([data.index_of(name) for name in names]),
        label_counts,
        frozen_indices(np.cumsum(label_counts) - label_counts),
        arrivals,
    )
