"""Rules over a taxonomy: about laptops as well as about one model of laptop."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from algorithms.associators.base import Associator, min_count_for, relative_support
from algorithms.associators.items import CompoundItem, Item, ValueItem, basket_items, presence_marks
from algorithms.associators.itemsets import MiningLimits, bitsets, item_counts
from algorithms.associators.staged import UNREACHABLE, MiningPlan, MiningStage, StagedAssociator
from algorithms.core.arrays import Flags, Indices
from algorithms.core.formats import abbreviated
from algorithms.core.messages import N_, Message, PukekoError, Translatable
from algorithms.core.stored import Choice
from algorithms.data.dataset import Dataset
from algorithms.data.taxonomy import (
    Category,
    build_taxonomy,
    file_paths,
    name_path,
    plain,
    typed_paths,
    walk,
)
from algorithms.schemes.options import Option, Role, Setting
from algorithms.views.hierarchy import Tree
from algorithms.views.step import Step

_SUPPORTS = Option(
    "-supports",
    "levelSupports",
    N_("A support for each level from the top, such as 0.3,0.2,0.1"),
    common=True,
)
_MAX_NAMES_SHOWN = 10


class LevelStrategy(Choice):
    TOP_DOWN = "top-down", N_("Level by level, below frequent items only")
    EVERY_LEVEL = "every-level", N_("Level by level, with every item")
    CROSS_LEVEL = "cross-level", N_("All levels in one basket")


@dataclass(frozen=True, eq=False)
class TaxonomyItems:
    """Items in depth-first order. One outside the taxonomy is a leaf at the top."""

    items: tuple[Item, ...]
    parents: Indices
    depths: Indices
    unknown: tuple[str, ...]  # names at the bottom of the taxonomy that the data lacks
    outside: tuple[str, ...]  # goods that the taxonomy lacks

    @property
    def spans(self) -> Indices:
        """Each item's index and its last descendant's: it overlaps only ancestors and those."""
        lasts = np.arange(len(self.items), dtype=np.int32)
        for node in reversed(range(len(lasts))):
            if (parent := self.parents[node]) >= 0:
                lasts[parent] = max(lasts[parent], lasts[node])
        return np.column_stack([np.arange(len(lasts), dtype=np.int32), lasts])


@dataclass(frozen=True, kw_only=True)
class MultilevelRules(StagedAssociator):
    """Multilevel rules (Han and Fu, 1995), or generalized ones (Srikant and Agrawal, 1995)."""

    summary = N_("Find rules at each level of a taxonomy, or across its levels.")
    help = N_(
        "A basket holds a category if it holds anything in it. Type the taxonomy as "
        "“computer > laptop > Acme X1, Acme X2; computer > desktop”, or load it from a file. "
        "Without one, columns named like computer>laptop give it. No rule relates an item to "
        "its own ancestor."
    )

    taxonomy: Annotated[
        str,
        Option(
            "-taxonomy",
            "taxonomy",
            N_("Paths from a category down to goods, such as food > milk > skim, whole"),
            role=Role.LINES,
            common=True,
        ),
    ] = ""
    taxonomy_file: Annotated[
        str,
        Option(
            "-taxonomy-file",
            "taxonomyFile",
            N_("A text file of such paths, or a CSV file with a column for each level"),
            role=Role.FILE,
            common=True,
        ),
    ] = ""
    strategy: Annotated[
        LevelStrategy, Option("-strategy", "strategy", N_("How to mine the levels"), common=True)
    ] = LevelStrategy.TOP_DOWN
    supports: Annotated[str, _SUPPORTS] = ""

    def check_options(self) -> None:
        self.level_supports()
        typed_paths(self.taxonomy)

    def level_supports(self) -> list[float]:
        """From the top; the last serves every level below."""
        number = Setting(
            "", replace(_SUPPORTS, at_least=0), float, 0, optional=False, repeated=True
        )
        given = number.accept(self.supports.replace("，", ",").replace(",", " ").split())
        return list(given) or [self.min_support]

    def lowest_support(self, rows: int) -> float:
        return min(self.level_supports(), key=lambda support: relative_support(support, rows))

    def with_support(self, support: float) -> Associator:
        return self.changed(min_support=support, supports="")

    def plan(self, data: Dataset, min_count: int, limits: MiningLimits) -> MiningPlan:
        paths = typed_paths(self.taxonomy)
        paths += file_paths(self.taxonomy_file) if self.taxonomy_file else []
        placed = taxonomy_items(data, basket_items(data, self.absence, 1, bare=True), paths)
        depths, spans = placed.depths, placed.spans
        by_level = np.array([min_count_for(s, len(data)) for s in self.level_supports()], np.int32)
        min_counts = by_level[np.minimum(depths, len(by_level)) - 1]
        counts = item_counts(bitsets(placed.items, data, limits))
        examined = np.ones(len(depths), dtype=bool)
        if self.strategy is LevelStrategy.TOP_DOWN:
            for node, parent in enumerate(placed.parents.tolist()):
                examined[node] = parent < 0 or (
                    examined[parent] and counts[parent] >= min_counts[parent]
                )
        notes: list[Translatable] = [Message("Strategy: {name}", name=Message(self.strategy.label))]
        if self.strategy is LevelStrategy.CROSS_LEVEL:
            title = Message("Every ancestor joins the basket. No set has an item and its ancestor.")
            stages = [MiningStage(examined, min_counts, title)]
        else:
            is_leaf = spans[:, 0] == spans[:, 1]
            stages = [
                _level_stage(level, depths, is_leaf, min_counts, examined)
                for level in range(1, depths.max() + 1)
            ]
        if self.supports:
            listed = ", ".join(map(str, by_level))
            notes.append(Message("Minimum count at each level: {counts}", counts=listed))
        for wording, names in (
            (N_("In the taxonomy but not in the data: {names}"), placed.unknown),
            (N_("In the data but not in the taxonomy: {names}"), placed.outside),
        ):
            notes += [Message(wording, names=abbreviated(names, _MAX_NAMES_SHOWN))] * bool(names)
        tree = _taxonomy_tree(placed, counts, min_counts, examined, len(data))
        step = Step(Message("A basket holds a category if it holds anything in it."), picture=tree)
        return MiningPlan(placed.items, spans, tuple(stages), tuple(notes), (tree,), (step,))


def taxonomy_items(
    data: Dataset, goods: Sequence[Item], paths: Sequence[list[str]]
) -> TaxonomyItems:
    """Without paths, the columns' own names give the taxonomy."""
    paths = paths or [path for name in data.names if len(path := name_path(name)) > 1]
    if not paths:
        raise PukekoError(
            Message("Give a taxonomy, such as “food > milk > skim, whole”, or a taxonomy file.")
        )
    nodes = list(walk(build_taxonomy(paths)))
    own = _goods_by_node(data, goods, [node for node, _ in nodes])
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
    ancestors: list[int] = []  # the places of the current node's ancestors
    for node, depth in nodes:
        del ancestors[depth - 1 :]
        name = node.name
        if repeats[name] > 1 and node.children:
            name = f"{items[ancestors[-1]].name}/{name}" if ancestors else f"{name}/*"
        parents.append(ancestors[-1] if ancestors else -1)
        ancestors.append(len(items))
        items.append(CompoundItem(name, -1, tuple(below[node]), needs_all=False))
    placed = {item for found in own.values() for item in found}
    outside = [item for item in goods if item not in placed]
    return TaxonomyItems(
        (*items, *outside),
        np.array(parents + [-1] * len(outside), dtype=np.int32),
        np.array([depth for _, depth in nodes] + [1] * len(outside), dtype=np.int32),
        unknown,
        tuple(item.name for item in outside),
    )


def _level_stage(
    level: int, depths: Indices, is_leaf: Flags, min_counts: Indices, examined: Flags
) -> MiningStage:
    """Goods whose branch ends higher up come along, but only in a set with one of this level."""
    here = depths == level
    title = Message(
        "Level {level} needs a count of {count}. Items examined: {examined}. Passed over, as their "
        "parents are not frequent: {skipped}.",
        level=level,
        count=int(min_counts[here][0]),
        examined=int((here & examined).sum()),
        skipped=int((here & ~examined).sum()),
    )
    included = examined & (here | (is_leaf & (depths < level)))
    return MiningStage(included, np.where(here, min_counts, UNREACHABLE).astype(np.int32), title)


def _taxonomy_tree(
    placed: TaxonomyItems, counts: Indices, min_counts: Indices, examined: Flags, rows: int
) -> Tree:
    notes = (
        (Message("frequent") if count >= least else Message("too rare"))
        if seen
        else Message("passed over")
        for count, least, seen in zip(counts, min_counts, examined, strict=True)
    )
    return Tree(
        Message("Taxonomy"),
        parents=np.append(-1, placed.parents + 1).astype(np.int32),
        branches=("",) * (len(counts) + 1),
        labels=(Message("All rows"), *(item.name for item in placed.items)),
        counts=np.append(rows, counts).astype(np.float64)[:, None],
        notes=("", *notes),
        opens_rows=False,
    )


def _goods_by_node(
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
