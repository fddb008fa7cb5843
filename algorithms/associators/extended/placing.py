"""The goods of a table, placed in a taxonomy."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from algorithms.associators.baskets import presence_marks
from algorithms.associators.items import CompoundItem, Item, ValueItem
from algorithms.core.arrays import Indices
from algorithms.core.messages import Message, PukekoError
from algorithms.data.dataset import Dataset
from algorithms.data.taxonomy import Category, build_taxonomy, name_path, plain, walk


@dataclass(frozen=True, eq=False)
class PlacedGoods:
    """Items in the order of a walk. One outside the taxonomy is a leaf at the top."""

    items: tuple[Item, ...]
    parents: Indices
    depths: Indices
    unknown: tuple[str, ...]  # names at the bottom of the taxonomy that the data lacks
    outside: tuple[str, ...]  # goods that the taxonomy lacks

    @property
    def spans(self) -> Indices:
        """Each item's place and its last descendant's, so that it overlaps only its own line."""
        lasts = np.arange(len(self.items), dtype=np.int32)
        for node in reversed(range(len(lasts))):
            if (parent := self.parents[node]) >= 0:
                lasts[parent] = max(lasts[parent], lasts[node])
        return np.column_stack([np.arange(len(lasts), dtype=np.int32), lasts])


def place_goods(data: Dataset, goods: Sequence[Item], paths: Sequence[list[str]]) -> PlacedGoods:
    """Without paths, the columns' own names give the taxonomy."""
    paths = paths or [path for name in data.names if len(path := name_path(name)) > 1]
    if not paths:
        raise PukekoError(
            Message("Give a taxonomy, such as “food > milk > skim, whole”, or a taxonomy file.")
        )
    nodes = list(walk(build_taxonomy(paths)))
    own = _own_goods(data, goods, [node for node, _ in nodes])
    below: dict[Category, list[Item]] = {}
    for node, _ in reversed(nodes):
        below[node] = own.get(node, []) + [i for c in node.children.values() for i in below[c]]
    unknown = tuple(node.name for node, _ in nodes if not node.children and not below[node])
    if not (nodes := [(node, depth) for node, depth in nodes if below[node]]):
        raise PukekoError(
            Message(
                "Nothing in the taxonomy is a column or a label of the data, such as {name}.",
                name=data.names[-1],
            )
        )
    repeats = Counter(node.name for node, _ in nodes)
    items: list[Item] = []
    parents: list[int] = []
    line: list[int] = []  # the places of the current node's ancestors
    for node, depth in nodes:
        del line[depth - 1 :]
        name = node.name
        if repeats[name] > 1 and node.children:
            name = f"{items[line[-1]].name}/{name}" if line else f"{name}/*"
        parents.append(line[-1] if line else -1)
        line.append(len(items))
        items.append(CompoundItem(name, -1, tuple(below[node]), needs_all=False))
    placed = {item for found in own.values() for item in found}
    outside = [item for item in goods if item not in placed]
    return PlacedGoods(
        (*items, *outside),
        np.array(parents + [-1] * len(outside), dtype=np.int32),
        np.array([depth for _, depth in nodes] + [1] * len(outside), dtype=np.int32),
        unknown,
        tuple(item.name for item in outside),
    )


def _own_goods(
    data: Dataset, goods: Sequence[Item], nodes: Sequence[Category]
) -> dict[Category, list[Item]]:
    """The goods that each node names. A leaf has first claim; a category takes what is left."""
    named: dict[str, list[Item]] = defaultdict(list)
    for item in goods:
        for name in _spellings(data, item):
            named[name].append(item)
    owners: dict[Item, Category] = {}
    own: dict[Category, list[Item]] = defaultdict(list)
    for node in sorted(nodes, key=lambda node: bool(node.children)):
        for item in named.get(_key(*node.path)) or named.get(_key(node.name), []):
            if owners.setdefault(item, node) is node:
                own[node].append(item)
            elif not node.children:
                raise PukekoError(
                    Message("The taxonomy has {name} in two places; keep one.", name=node.name)
                )
    return own


def _spellings(data: Dataset, item: Item) -> set[str]:
    """Goods go by their column's name, and a label by itself or as `column=label`."""
    if not isinstance(item, ValueItem) or item.absence:
        return set()
    attribute = data.attributes[item.column]
    if presence_marks(data, item.column) is None:
        return {_key(item.name), _key(attribute.text(item.value))}
    path = name_path(attribute.name)
    return {_key(*path), _key(*path[-1:])}


def _key(*path: str) -> str:
    return ">".join(map(plain, path))
