"""A tree's tests and rules in words."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from algorithms.classifiers.trees.structure.shape import (
    AT_MOST,
    BELOW,
    EACH_LABEL,
    LABEL_SET,
    ONE_LABEL,
    Shape,
)
from algorithms.core.formats import readable
from algorithms.core.messages import Message, Translatable
from algorithms.data.attribute import Attribute, Kind
from algorithms.data.dataset import Dataset

_SIGNS = {AT_MOST: ("<=", ">"), BELOW: ("<", ">="), ONE_LABEL: ("=", "!=")}


def cut_text(attribute: Attribute, cut: float) -> str:
    """A threshold for a picture or a sentence."""
    return attribute.text(cut) if attribute.kind is Kind.DATE else readable(cut, 6)


def branch_parts(
    attribute: Attribute, test: int, cut: float, branch: int, spell: Callable[[float], str] | None
) -> tuple[str, str, str]:
    """The attribute, the sign and the value of one branch of a test."""
    if test == EACH_LABEL:
        return attribute.name, "=", attribute.labels[branch]
    if branch == 2:
        return attribute.name, "is", "missing"
    if test == ONE_LABEL:
        return attribute.name, _SIGNS[test][branch], attribute.labels[int(cut)]
    text = spell(cut) if spell and not attribute.is_time else cut_text(attribute, cut)
    return attribute.name, _SIGNS[test][branch], text


@dataclass(frozen=True)
class Wording:
    """Names the branch that leads into each node."""

    shape: Shape
    header: Dataset

    def tested(self, node: int) -> Attribute:
        return self.header.attributes[int(self.shape.attributes[node])]

    def parts(self, node: int, spell: Callable[[float], str] | None = None) -> tuple[str, str, str]:
        """The attribute, the sign and the value. A set of labels reads `(a)|(b)`."""
        shape, parent = self.shape, int(self.shape.parents[node])
        attribute, branch = self.tested(parent), int(node - shape.first[parent])
        test, cut = int(shape.tests[parent]), float(shape.cuts[parent])
        if test != LABEL_SET:
            return branch_parts(attribute, test, cut, branch, spell)
        labels = "|".join(f"({label})" for label in self._members(parent))
        return attribute.name, _SIGNS[ONE_LABEL][branch], labels

    def branch(self, node: int) -> Translatable:
        """The text on an edge."""
        if not node:
            return ""
        _, sign, value = self.parts(node)
        if sign == "is":
            return Message("missing")
        if self.shape.tests[self.shape.parents[node]] == LABEL_SET:
            value = ", ".join(self._members(self.shape.parents[node]))
        return f"{sign} {value}"

    def condition(self, node: int) -> str:
        branch = self.branch(node)
        name = self.tested(self.shape.parents[node]).name
        return f"{name} {branch if isinstance(branch, str) else '= ?'}"

    def rules(self, start: int = 0) -> Iterator[tuple[int, list[str]]]:
        """Each leaf with its conditions, less any bound that a later one tightens."""
        pending: list[tuple[int, dict[object, str]]] = [(start, {})]
        while pending:
            node, conditions = pending.pop()
            if self.shape.leaves[node]:
                yield node, list(conditions.values())
            for child in reversed(self.shape.children(node)):
                pending.append((child, conditions | {self._slot(child): self.condition(child)}))

    def conditions(self, node: int) -> list[str]:
        """What a row must satisfy to reach a node."""
        line = self.shape.lineage(node)[1:]
        return list({self._slot(step): self.condition(step) for step in line}.values())

    def _slot(self, node: int) -> object:
        parent = self.shape.parents[node]
        if self.shape.tests[parent] in (AT_MOST, BELOW):
            return self.shape.attributes[parent], node - self.shape.first[parent]
        return node

    def _members(self, node: int) -> list[str]:
        labels, start = self.tested(node).labels, math.floor(self.shape.cuts[node])
        flags = self.shape.members[start : start + len(labels)]
        return [label for label, member in zip(labels, flags, strict=True) if member]


def outline(
    shape: Shape, indent: str, branch: Callable[[int], str], leaf: Callable[[int], str]
) -> str:
    """The tree as Weka indents it. Each line follows a line break, except a lone leaf's."""
    depths, leaves = shape.depths.tolist(), shape.leaves.tolist()
    return "".join(
        (f"\n{indent * (depths[node] - 1)}{branch(node)}" if node else "")
        + (leaf(node) if leaves[node] else "")
        for node in shape.top_down()
    )
