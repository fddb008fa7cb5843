"""Rules over a taxonomy: about laptops as well as about one model of laptop."""

from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from algorithms.associators.base import Associator, count_needed, share_of
from algorithms.associators.baskets import basket_items
from algorithms.associators.counting import bitsets, item_counts
from algorithms.associators.extended.placing import PlacedGoods, place_goods
from algorithms.associators.extended.stages import (
    NEVER,
    MiningPlan,
    MiningStage,
    StagedAssociator,
)
from algorithms.associators.limits import Budget
from algorithms.core.arrays import Flags, Indices
from algorithms.core.formats import abbreviated
from algorithms.core.messages import N_, Message, Translatable
from algorithms.core.stored import Choice
from algorithms.data.dataset import Dataset
from algorithms.data.taxonomy import file_paths, typed_paths
from algorithms.schemes.options import Option, Role, Setting
from algorithms.views.hierarchy import Tree
from algorithms.views.step import Step

_SUPPORTS = Option(
    "-supports",
    "levelSupports",
    N_("A support for each level from the top, such as 0.3,0.2,0.1"),
    common=True,
)
_NAMES_SHOWN = 10


class LevelStrategy(Choice):
    TOP_DOWN = "top-down", N_("Level by level, below frequent items only")
    EVERY_LEVEL = "every-level", N_("Level by level, with every item")
    CROSS_LEVEL = "cross-level", N_("All levels in one basket")


@dataclass(frozen=True, kw_only=True)
class MultilevelRules(StagedAssociator):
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
        return min(self.level_supports(), key=lambda support: share_of(support, rows))

    def with_support(self, support: float) -> Associator:
        return self.changed(min_support=support, supports="")

    def plan(self, data: Dataset, min_count: int, budget: Budget) -> MiningPlan:
        paths = typed_paths(self.taxonomy)
        paths += file_paths(self.taxonomy_file) if self.taxonomy_file else []
        placed = place_goods(data, basket_items(data, self.absence, 1, bare=True), paths)
        depths, spans = placed.depths, placed.spans
        by_level = np.array([count_needed(s, len(data)) for s in self.level_supports()], np.int32)
        needed = by_level[np.minimum(depths, len(by_level)) - 1]
        counts = item_counts(bitsets(placed.items, data, budget))
        examined = np.ones(len(depths), dtype=bool)
        if self.strategy is LevelStrategy.TOP_DOWN:
            for node, parent in enumerate(placed.parents.tolist()):
                examined[node] = parent < 0 or (
                    examined[parent] and counts[parent] >= needed[parent]
                )
        notes: list[Translatable] = [Message("Strategy: {name}", name=Message(self.strategy.label))]
        if self.strategy is LevelStrategy.CROSS_LEVEL:
            title = Message("Every ancestor joins the basket. No set has an item and its ancestor.")
            stages = [MiningStage(examined, needed, title)]
        else:
            is_leaf = spans[:, 0] == spans[:, 1]
            stages = [
                _level_stage(level, depths, is_leaf, needed, examined)
                for level in range(1, depths.max() + 1)
            ]
        if self.supports:
            listed = ", ".join(map(str, by_level))
            notes.append(Message("Minimum count at each level: {counts}", counts=listed))
        for wording, names in (
            (N_("In the taxonomy but not in the data: {names}"), placed.unknown),
            (N_("In the data but not in the taxonomy: {names}"), placed.outside),
        ):
            notes += [Message(wording, names=abbreviated(names, _NAMES_SHOWN))] * bool(names)
        tree = _tree(placed, counts, needed, examined, len(data))
        step = Step(Message("A basket holds a category if it holds anything in it."), picture=tree)
        return MiningPlan(placed.items, spans, tuple(stages), tuple(notes), (tree,), (step,))


def _level_stage(
    level: int, depths: Indices, is_leaf: Flags, needed: Indices, examined: Flags
) -> MiningStage:
    """Goods whose branch ends higher up come along, but only in a set with one of this level."""
    here = depths == level
    title = Message(
        "Level {level} needs a count of {count}. Items examined: {examined}. Passed over, as their "
        "parents are not frequent: {skipped}.",
        level=level,
        count=int(needed[here][0]),
        examined=int((here & examined).sum()),
        skipped=int((here & ~examined).sum()),
    )
    among = examined & (here | (is_leaf & (depths < level)))
    return MiningStage(among, np.where(here, needed, NEVER).astype(np.int32), title)


def _tree(
    placed: PlacedGoods, counts: Indices, needed: Indices, examined: Flags, rows: int
) -> Tree:
    notes = (
        (Message("frequent") if count >= least else Message("too rare"))
        if seen
        else Message("passed over")
        for count, least, seen in zip(counts, needed, examined, strict=True)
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
