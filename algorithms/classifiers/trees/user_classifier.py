"""UserClassifier: a decision tree whose splits a person chooses."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, NamedTuple

import numpy as np

from algorithms.classifiers.base import Classifier
from algorithms.classifiers.trees.engine.tree_arrays import (
    AT_MOST,
    EACH_LABEL,
    ONE_LABEL,
    TreeArrays,
    empty_nodes,
)
from algorithms.classifiers.trees.model import TreeModel, frequencies, outline
from algorithms.core.arrays import Floats
from algorithms.core.formats import exact, readable, rounded, shortened
from algorithms.core.messages import N_, Message, PukekoError
from algorithms.data.attribute import Attribute
from algorithms.data.dataset import Dataset
from algorithms.data.tables.cells import sure_value
from algorithms.schemes.accepts import NOMINAL, Accepts
from algorithms.schemes.options import Option
from algorithms.schemes.scheme import Focus
from algorithms.stats.contingency import cross_table
from algorithms.stats.entropy import entropy
from algorithms.views.step import Step
from algorithms.views.table import Table

MAX_NODES = 2_000
_PATH = re.compile(r"\s*(\d{1,9}(?:\.\d{1,9})*)\s*[:：]\s*")
_SIGN = re.compile(r"<=|≤|=")

Path = tuple[int, ...]  # the branches, from 1, that lead from the root to a node


class Split(NamedTuple):
    column: int
    kind: int = EACH_LABEL  # or AT_MOST or ONE_LABEL
    cut: float = 0.0

    def text(self, data: Dataset, path: Path = ()) -> str:
        """As the option spells it."""
        attribute = data.attributes[self.column]
        test = attribute.name
        if self.kind == AT_MOST:
            test += f" <= {cut_text(attribute, self.cut)}"
        elif self.kind == ONE_LABEL:
            test += f" = {attribute.labels[int(self.cut)]}"
        return f"{'.'.join(map(str, path)) or 0}: {test}" if path or _PATH.match(test) else test

    def branch_count(self, data: Dataset) -> int:
        return len(data.attributes[self.column].labels) if self.kind == EACH_LABEL else 2

    def branches(self, data: Dataset) -> Floats:
        """Each row's branch, from 0, or NaN where the value is missing."""
        values = data.columns[self.column]
        if self.kind == EACH_LABEL:
            return values
        second = values > self.cut if self.kind == AT_MOST else values != self.cut
        return np.where(np.isnan(values), np.nan, second)

    def counts(self, rows: Dataset) -> Floats:
        return branch_counts(rows, self.branches(rows), self.branch_count(rows))


def cut_text(attribute: Attribute, cut: float) -> str:
    """A date or a time as one, where that reads back as the same threshold."""
    text = attribute.text(cut)
    return text if _cut_value(attribute, text) == cut else exact(cut)


def _cut_value(attribute: Attribute, text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return sure_value(text, attribute)


def branch_counts(rows: Dataset, branches: Floats, count: int) -> Floats:
    """Branches by classes, of the rows that have a branch. All have a class."""
    known = ~np.isnan(branches)
    shape = count, rows.class_count
    return cross_table(branches[known], rows.target[known], shape, rows.weights[known])


def information_gain(counts: Floats, weight: float) -> float:
    """As in C4.5, it shrinks by the share of the node's `weight` that misses the value."""
    if not (known := float(counts.sum())):
        return 0.0
    after = sum(float(branch.sum()) * entropy(branch) for branch in counts) / known
    return round(max(entropy(counts.sum(axis=0)) - after, 0.0) * known / weight, 12)


class _Made(NamedTuple):
    path: Path
    split: Split
    rows: Dataset  # at the node
    counts: Floats
    children: list[tuple[Floats, float]]  # the class weights of each, and its share


@dataclass(frozen=True, eq=False)
class UserTree(TreeModel, tag="userclassifier/1"):
    def text(self) -> str:
        def leaf(node: int) -> str:
            wrong = f"/{rounded(self.errors[node], 2)}" * bool(self.errors[node] > 1e-6)
            return f": {self.prediction(node)} ({rounded(self.weights[node], 2)}{wrong})"

        tree = outline(self.arrays, "|   ", lambda node: self.branch_text.printed(node, None), leaf)
        return (
            f"Tree built by hand\n------------------\n{tree}\n\n"
            f"Number of Leaves  : \t{self.leaf_count}\n\nSize of the tree : \t{self.size}\n"
            "\nA test is fair only on rows that were out of sight when the splits were chosen.\n"
        )

    def path_of(self, node: int) -> Path:
        arrays = self.arrays
        steps = arrays.path_to(node)[1:]
        return tuple(int(step - arrays.first_child[arrays.parents[step]]) + 1 for step in steps)


@dataclass(frozen=True, kw_only=True)
class UserClassifier(Classifier):
    """A tree built by hand (Ware, Frank, Holmes, Hall and Witten, 2001)."""

    summary = N_("Build a decision tree by hand, and compare it with J48’s.")
    help = N_(
        "Press Start, then pick each split or draw it on the plot. A leaf predicts the commonest "
        "class of its training rows. A new tree takes Percentage split in place of "
        "Cross-validation, so that the test rows stay out of your sight."
    )
    accepts = Accepts(target=NOMINAL)

    splits: Annotated[
        tuple[str, ...],
        Option(
            "-split",
            "splits",
            N_(
                "A test, such as outlook, outlook = sunny or humidity <= 75. Below the root, put "
                "the branches that lead to it first: 2.1: humidity <= 75"
            ),
            own=True,
        ),
    ] = ()

    def check(self, data: Dataset) -> None:
        super().check(data)
        self.parsed(data)

    def parsed(self, data: Dataset) -> dict[Path, Split]:
        """In the order given, in which each splits a leaf of the tree so far."""
        splits: dict[Path, Split] = {}
        leaves: set[Path] = {()}
        for text in self.splits:
            path, split = parse_split(text, data)
            if path not in leaves:
                raise _fault(text, Message("the splits before it leave no leaf there"))
            leaves.remove(path)
            if len(splits) + len(leaves) + split.branch_count(data) >= MAX_NODES:
                raise _fault(text, Message("the tree can have {limit} nodes", limit=MAX_NODES))
            leaves.update((*path, branch + 1) for branch in range(split.branch_count(data)))
            splits[path] = split
        return splits

    def pruned(self, data: Dataset, path: Path) -> "UserClassifier":
        """With a leaf at this node."""
        paths = zip(self.splits, self.parsed(data), strict=True)
        return replace(self, splits=tuple(text for text, at in paths if at[: len(path)] != path))

    def grown(self, data: Dataset, splits: Sequence[tuple[Path, Split]]) -> "UserClassifier":
        """With these splits, of which the first replaces whatever is at its node."""
        kept = self.pruned(data, splits[0][0]).splits
        return replace(self, splits=(*kept, *(split.text(data, path) for path, split in splits)))

    def train(self, data: Dataset) -> UserTree:
        rows = data.labelled()
        made = list(self._grow(rows))
        nodes = empty_nodes(1 + sum(len(each.children) for each in made), data.class_count)
        nodes.sums[0] = _class_weights(rows)
        numbers: dict[Path, int] = {(): 0}
        for path, split, _rows, _counts, children in made:
            node = numbers[path]
            nodes.attributes[node], nodes.tests[node], nodes.cuts[node] = split
            nodes.first_child[node], nodes.branches[node] = len(numbers), len(children)
            for branch, (sums, share) in enumerate(children, 1):
                child = numbers[*path, branch] = len(numbers)
                nodes.sums[child], nodes.shares[child] = sums, share
        arrays = TreeArrays.of(nodes)
        return UserTree(data.header, arrays, frequencies(arrays, arrays.sums))

    def working(self, data: Dataset, model: UserTree, focus: Focus) -> Iterator[Step]:
        if focus.node is not None:
            model.check_node(focus.node)
        nodes = {model.path_of(node): node for node in range(model.size)}
        for made in self._grow(data.labelled()):
            if focus.node in (None, nodes[made.path]) and made.counts.any():
                yield _gain_step(made, model, nodes[made.path])

    def _grow(self, data: Dataset) -> Iterator[_Made]:
        """A row that misses the tested value goes down every branch, with a share of its weight."""
        splits = self.parsed(data)
        at: dict[Path, Dataset] = {(): data}
        for path, split in splits.items():
            rows = at.pop(path)
            branches, counts = split.branches(rows), split.counts(rows)
            sizes, missing = counts.sum(axis=1), np.isnan(branches)
            shares = sizes / sizes.sum() if sizes.any() else np.full(len(sizes), 1 / len(sizes))
            shared = _class_weights(rows.take(missing))
            for branch, share in enumerate(shares.tolist()):
                if (child := (*path, branch + 1)) in splits:
                    weights = rows.weights * np.where(missing, share, branches == branch)
                    at[child] = rows.with_weights(weights).take(weights > 0)
            sums = counts + np.outer(shares, shared)
            yield _Made(path, split, rows, counts, list(zip(sums, shares.tolist(), strict=True)))


def parse_split(text: str, data: Dataset) -> tuple[Path, Split]:
    """Names and labels may hold any character, so each sign is tried against the attributes."""
    start = _PATH.match(text)
    path = tuple(map(int, start[1].split("."))) if start and start[1] != "0" else ()
    test = text[start.end() :] if start else text
    inputs = {data.names[column].strip(): column for column in data.inputs}
    parts = [(test[: m.start()], m[0], test[m.end() :].strip()) for m in _SIGN.finditer(test)]
    for name, sign, value in [(test, "", ""), *parts]:
        if (column := inputs.get(name.strip())) is not None:
            return path, _split_on(text, data, column, sign, value)
    raise _fault(text, Message("it names no input of this data, or its sign is not <= or ="))


def _split_on(text: str, data: Dataset, column: int, sign: str, value: str) -> Split:
    attribute = data.attributes[column]
    if not attribute.is_numeric:
        labels = [label.strip() for label in attribute.labels]
        if labels and not sign:
            return Split(column)
        if sign == "=" and value in labels:
            return Split(column, ONE_LABEL, labels.index(value))
        raise _fault(text, Message("write the name alone, or = and one of its labels"))
    cut = _cut_value(attribute, value) if sign != "=" else math.nan
    if not math.isfinite(cut):
        raise _fault(text, Message("write <= and a number after the name"))
    return Split(column, AT_MOST, cut)


def _fault(text: str, cause: Message) -> PukekoError:
    return PukekoError(
        Message(
            "The split “{text}” cannot be made: {cause}.", text=shortened(text, 80), cause=cause
        )
    )


def _class_weights(rows: Dataset) -> Floats:
    return branch_counts(rows, np.zeros(len(rows)), 1).ravel()


def _gain_step(made: _Made, model: UserTree, node: int) -> Step:
    counts, weight = made.counts, float(made.rows.weights.sum())
    sizes, entropies = counts.sum(axis=1), np.array([entropy(branch) for branch in counts])
    known = float(sizes.sum())
    gain = f"{readable(entropy(counts.sum(axis=0)))} − {readable(float(sizes @ entropies) / known)}"
    if not math.isclose(known, weight):
        gain = f"{readable(known)}/{readable(weight)} × ({gain})"
    table = Table(
        "",
        (Message("Branch"), *model.header.class_attribute.labels, Message("Entropy")),
        (
            tuple(map(model.branch_text.branch, model.arrays.children(node))),
            *map(np.ascontiguousarray, counts.T),
            entropies,
        ),
    )
    value = information_gain(counts, weight)
    return Step(
        Message("You chose the split {test}.", test=made.split.text(made.rows, made.path)),
        formulas=(Message("Gain = {sum} = {gain}", sum=gain, gain=value),),
        tables=(table,),
        picture=replace(model.diagram(), lit=(node,)),
    )
