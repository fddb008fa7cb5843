"""Generalize: each label climbs a concept hierarchy."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from algorithms.core.messages import N_, Message, PukekoError
from algorithms.data.dataset import Dataset
from algorithms.data.matching import matched
from algorithms.data.taxonomy import Category, build_taxonomy, file_paths, typed_paths, walk
from algorithms.filters.attributes.labels import Relabelling
from algorithms.filters.base import Filter, FittedFilter
from algorithms.filters.choosing import OneAttribute, position_of_kind
from algorithms.filters.columns import ChangedColumns
from algorithms.filters.integration.matches import plain_text
from algorithms.schemes.accepts import NOMINAL
from algorithms.schemes.options import Option, Role
from algorithms.stats.describe import label_weights
from algorithms.views.base import View
from algorithms.views.hierarchy import Tree

_MOST_LABELS_DRAWN = 500


@dataclass(frozen=True, eq=False)
class GeneralizedLabels(ChangedColumns, tag="generalize/1"):
    paths: tuple[tuple[str, ...], ...]  # of each old label, from the top

    def views(self, data: Dataset) -> list[View]:
        [change] = self.changes
        assert isinstance(change, Relabelling)
        weights = label_weights(data, change.column).tolist()
        totals: dict[tuple[str, ...], float] = {}
        for path, weight in list(zip(self.paths, weights, strict=True))[:_MOST_LABELS_DRAWN]:
            for depth in range(len(path) + 1):
                totals[path[:depth]] = totals.get(path[:depth], 0) + weight
        numbers = {path: number for number, path in enumerate(totals)}
        tree = Tree(
            Message("Concept hierarchy"),
            np.array([numbers[path[:-1]] if path else -1 for path in totals], dtype=np.int32),
            ("",) * len(totals),
            tuple(path[-1] if path else data.names[change.column] for path in totals),
            np.array(list(totals.values()))[:, None],
            lit=tuple(numbers[path] for path in totals if path and path[-1] in change.labels),
            opens_rows=False,
        )
        return [tree, *super().views(data)]


@dataclass(frozen=True, kw_only=True)
class Generalize(Filter):
    summary = N_("Replace labels by more general concepts: cities by provinces, say.")
    help = N_(
        "Type the hierarchy as in Asia > China > Beijing, Shanghai; Asia > Japan > Tokyo. Or name "
        "a CSV file with a column for each level, the most general first. A label that is not in "
        "the hierarchy stays as it is. For numbers, use DiscretizeByCuts first."
    )

    attribute: OneAttribute = "first"
    hierarchy: Annotated[
        str,
        Option(
            "-H", "hierarchy", N_("The concepts and what each holds"), role=Role.LINES, common=True
        ),
    ] = ""
    file: Annotated[
        str, Option("-F", "hierarchyFile", N_("A file with the hierarchy"), role=Role.FILE)
    ] = ""
    levels: Annotated[
        int, Option("-L", "levels", N_("How many levels to climb"), at_least=1, common=True)
    ] = 1

    def train(self, data: Dataset) -> FittedFilter:
        column = position_of_kind(data, self.attribute, NOMINAL)
        attribute = data.attributes[column]
        root = build_taxonomy(
            typed_paths(self.hierarchy) + (file_paths(self.file) if self.file else [])
        )
        paths = dict(zip(attribute.labels, self._paths(root, attribute.labels), strict=True))
        if all(len(path) == 1 for path in paths.values()):
            raise PukekoError(
                Message(
                    "The hierarchy has nothing above any label of {name}. Write it from the top "
                    "down, as in China > Beijing, Shanghai.",
                    name=attribute.name,
                )
            )
        change = Relabelling.of(data, column, lambda label: self._climbed(paths[label]))
        return GeneralizedLabels(data.header, (change,), tuple(paths.values()))

    def _climbed(self, path: tuple[str, ...]) -> str:
        return path[max(len(path) - 1 - self.levels, 0)]

    def _paths(self, root: Category, labels: tuple[str, ...]) -> list[tuple[str, ...]]:
        """A name on several levels, as Beijing is both province and city, is the lowest."""
        places: dict[str, list[tuple[str, ...]]] = {}
        for node, _ in walk(root):
            places.setdefault(node.name, []).append(node.path)
        names, paths, spellings = list(places), [], dict[str, str]()
        for label, place in zip(labels, matched(labels, names), strict=True):
            found = [(label,)] if place is None else places[names[place]]
            lowest = max(found, key=len)
            if len({self._climbed(path) for path in found if len(path) == len(lowest)}) > 1:
                raise PukekoError(
                    Message("The hierarchy has {name} in several places.", name=label)
                )
            # Zhejiang and ZHEJIANG are one concept, under its first spelling.
            above = (spellings.setdefault(plain_text(name), name) for name in lowest[:-1])
            paths.append((*above, lowest[-1]))
        return paths
