"""Renaming, adding, sorting and generalizing the labels of nominal attributes."""

import math
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from algorithms.core.arrays import Floats, frozen
from algorithms.core.java_random import JavaRandom
from algorithms.core.messages import N_, Message, PukekoError
from algorithms.core.stored import Choice
from algorithms.core.tie_order import weka_order
from algorithms.data.dataset import Dataset
from algorithms.data.matching import matched
from algorithms.data.taxonomy import Category, build_taxonomy, file_paths, typed_paths, walk
from algorithms.filters.base import Filter, FittedFilter
from algorithms.filters.cells import normalized
from algorithms.filters.columns import (
    ChangedColumns,
    ColumnChange,
    NewColumn,
    as_nominal,
    map_labels,
)
from algorithms.filters.options import (
    AttributeRange,
    Inverted,
    OneAttribute,
    chosen_columns,
    listed_among,
    past_identifiers,
    position_of_kind,
)
from algorithms.schemes.accepts import ANYTHING, NOMINAL, Accepts
from algorithms.schemes.options import Option, Role
from algorithms.stats.describe import label_weights
from algorithms.views.base import View
from algorithms.views.hierarchy import Tree
from algorithms.views.table import Table

_MAX_LABELS_DRAWN = 500


@dataclass(frozen=True, eq=False)
class Relabelling(ColumnChange, tag="renamenominalvalues/1"):
    picture_title = Message("Labels")

    labels: tuple[str, ...]
    codes: Floats  # the new number of each old label; NaN where it goes

    def __post_init__(self) -> None:
        if (self.codes < 0).any() or (self.codes >= len(self.labels)).any():
            raise ValueError("a new label is out of range")

    @classmethod
    def of(
        cls,
        data: Dataset,
        column: int,
        renamed: Callable[[str], str | None],
        order: Callable[[list[str]], Iterable[str]] = list,
    ) -> "Relabelling":
        """Labels that get the same name merge, and one renamed to ? becomes missing."""
        pairs = ((old, renamed(old)) for old in data.attributes[column].labels)
        names = [None if new == "?" != old else new for old, new in pairs]
        labels = tuple(order([name for name in dict.fromkeys(names) if name is not None]))
        places = {label: float(place) for place, label in enumerate(labels)}
        return cls(column, labels, frozen([math.nan if n is None else places[n] for n in names]))

    def outputs(self, data: Dataset) -> list[NewColumn]:
        attribute = as_nominal(data.attributes[self.column], self.labels)
        return [(attribute, map_labels(data, self.column, self.codes))]

    def picture(self, data: Dataset) -> View | None:
        new = tuple("?" if math.isnan(code) else self.labels[int(code)] for code in self.codes)
        return Table(
            data.names[self.column],
            (Message("Before"), Message("After"), Message("Rows")),
            (data.attributes[self.column].labels, new, label_weights(data, self.column)),
        )


@dataclass(frozen=True, kw_only=True)
class RenameNominalValues(Filter):
    """Renames labels, merging those that get the same name."""

    summary = N_("Rename labels, as in M:Male, F:Female.")
    help = N_(
        "Labels that are given the same name merge, which mends inconsistent spellings. "
        "A label renamed to ? becomes a missing value."
    )

    attributes: AttributeRange = "first-last"
    invert: Inverted = False
    replacements: Annotated[
        str,
        Option(
            "-N",
            "valueReplacements",
            N_("Each old label, a colon and its new name, with commas between them"),
            common=True,
        ),
    ] = ""
    ignore_case: Annotated[
        bool, Option("-I", "ignoreCase", N_("Match labels in any letter case"))
    ] = False

    def train(self, data: Dataset) -> ChangedColumns:
        key = str.casefold if self.ignore_case else str
        columns = chosen_columns(data, self.attributes, NOMINAL, invert=self.invert, class_too=True)
        present = {key(label) for column in columns for label in data.attributes[column].labels}
        names = {}
        for item in filter(str.strip, re.split("[,，]", self.replacements)):
            # A label may hold a colon itself, as in 9:30.
            colons = (match.start() for match in re.finditer("[:：]", item))
            pairs = ((key(item[:at].strip()), item[at + 1 :].strip()) for at in colons)
            old, new = next((pair for pair in pairs if pair[0] in present), ("", ""))
            if not new:
                raise PukekoError(
                    Message(
                        "“{text}” is not a label of these attributes, a colon and a new name.",
                        text=item.strip(),
                    )
                )
            names[old] = new
        touched = [i for i in columns if names.keys() & map(key, data.attributes[i].labels)]
        return ChangedColumns.learnt(
            data, lambda i: Relabelling.of(data, i, lambda old: names.get(key(old), old)), touched
        )


class LetterCase(Choice):
    COUNTS = "CASE", N_("Capitals come first")
    IGNORED = "NON-CASE", N_("Letter case is ignored")


@dataclass(frozen=True, kw_only=True)
class SortLabels(Filter):
    """Reorders the labels of nominal attributes; no cell changes its meaning."""

    summary = N_("Sort the labels of nominal attributes, or put them in an order that you give.")
    help = N_("The order of labels decides ties, colours, and the ranks of an ordinal attribute.")

    attributes: AttributeRange = "first-last"
    invert: Inverted = False
    first: Annotated[
        str,
        Option(
            "-order",
            "order",
            N_("The labels to put first, such as low,medium,high"),
            common=True,
            own=True,
        ),
    ] = ""
    case: Annotated[LetterCase, Option("-S", "sortType", N_("Whether letter case counts"))] = (
        LetterCase.COUNTS
    )

    def train(self, data: Dataset) -> ChangedColumns:
        spelling = str.lower if self.case is LetterCase.IGNORED else str
        places = {text.strip(): place for place, text in enumerate(re.split("[,，]", self.first))}

        def order(labels: list[str]) -> list[str]:
            return sorted(labels, key=lambda label: (places.get(label, math.inf), spelling(label)))

        columns = chosen_columns(data, self.attributes, NOMINAL, invert=self.invert, class_too=True)
        return ChangedColumns.learnt(data, lambda i: Relabelling.of(data, i, str, order), columns)


@dataclass(frozen=True, kw_only=True)
class AddValues(Filter):
    """Declares more labels for a nominal attribute."""

    summary = N_("Add labels to a nominal attribute.")
    help = N_("No row gets them. Use it so that two files declare the same labels.")

    attribute: OneAttribute = "last"
    labels: Annotated[
        str, Option("-L", "labels", N_("The labels to add, between commas"), common=True)
    ] = ""
    sort: Annotated[bool, Option("-S", "sort", N_("Sort all the labels"))] = False

    def train(self, data: Dataset) -> ChangedColumns:
        new = list(filter(None, map(str.strip, re.split("[,，]", self.labels))))

        def order(labels: list[str]) -> Iterable[str]:
            return sorted({*labels, *new}) if self.sort else dict.fromkeys([*labels, *new])

        column = position_of_kind(data, self.attribute, NOMINAL)
        return ChangedColumns(data.header, (Relabelling.of(data, column, str, order),))


@dataclass(frozen=True, kw_only=True)
class TwoLabelFilter(Filter):
    attribute: OneAttribute = "last"
    first: Annotated[
        str, Option("-F", "firstValueIndex", N_("One label, by position or by name"), common=True)
    ] = "first"
    second: Annotated[str, Option("-S", "secondValueIndex", N_("The other label"), common=True)] = (
        "last"
    )

    def chosen(self, data: Dataset) -> tuple[int, str, str]:
        """The column and the two labels, in their declared order."""
        column = position_of_kind(data, self.attribute, NOMINAL)
        labels = data.attributes[column].labels
        codes = {code for text in (self.first, self.second) for code in listed_among(labels, text)}
        if len(codes) != 2:
            raise PukekoError(
                Message("Choose two different labels of {name}.", name=data.names[column])
            )
        return column, labels[min(codes)], labels[max(codes)]


@dataclass(frozen=True, kw_only=True)
class SwapValues(TwoLabelFilter):
    """Exchanges the places of two labels."""

    summary = N_("Swap two labels in the order of an attribute's labels.")
    help = N_("Every row keeps its label. Use it to put the positive class first.")

    def train(self, data: Dataset) -> ChangedColumns:
        column, one, other = self.chosen(data)
        swap = {one: other, other: one}
        change = Relabelling.of(data, column, str, lambda old: (swap.get(x, x) for x in old))
        return ChangedColumns(data.header, (change,))


class ClassSorting(Choice):
    ASCENDING = "0", N_("The rarest first")
    DESCENDING = "1", N_("The commonest first")
    RANDOM = "2", N_("At random")


@dataclass(frozen=True, kw_only=True)
class ClassOrder(Filter):
    """Sorts the class's labels by their weight, after a shuffle."""

    summary = N_("Order the classes by how common they are, or at random.")
    help = N_("Every row keeps its class. The seed decides ties.")
    accepts = Accepts(inputs=ANYTHING, target=NOMINAL, min_rows=0)

    seed: Annotated[int, Option("-R", "seed", N_("The seed for the random numbers"))] = 1
    sorting: Annotated[
        ClassSorting, Option("-C", "classOrder", N_("The order of the classes"), common=True)
    ] = ClassSorting.ASCENDING

    @property
    def leaks_target(self) -> bool:
        return False

    def train(self, data: Dataset) -> ChangedColumns:
        column = data.index_of(data.class_attribute.name)
        order = JavaRandom(self.seed).permutation(data.class_count)
        if self.sorting is not ClassSorting.RANDOM:
            order = order[weka_order(label_weights(data, column)[order])]
        if self.sorting is ClassSorting.DESCENDING:
            order = order[::-1]
        change = Relabelling.of(data, column, str, lambda old: (old[code] for code in order))
        return ChangedColumns(data.header, (change,))


@dataclass(frozen=True, eq=False)
class GeneralizedLabels(ChangedColumns, tag="generalize/1"):
    paths: tuple[tuple[str, ...], ...]  # of each old label, from the top

    def views(self, data: Dataset) -> list[View]:
        [change] = self.changes
        assert isinstance(change, Relabelling)
        weights = label_weights(data, change.column).tolist()
        totals: dict[tuple[str, ...], float] = {}
        for path, weight in list(zip(self.paths, weights, strict=True))[:_MAX_LABELS_DRAWN]:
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
    """Climbs a concept hierarchy (Han, Cai and Cercone, 1992)."""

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
        column = position_of_kind(data, past_identifiers(data, self.attribute), NOMINAL)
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
        change = Relabelling.of(data, column, lambda label: self._ancestor(paths[label]))
        return GeneralizedLabels(data.header, (change,), tuple(paths.values()))

    def _ancestor(self, path: tuple[str, ...]) -> str:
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
            if len({self._ancestor(path) for path in found if len(path) == len(lowest)}) > 1:
                raise PukekoError(
                    Message("The hierarchy has {name} in several places.", name=label)
                )
            # Zhejiang and ZHEJIANG are one concept, under its first spelling.
            above = (spellings.setdefault(normalized(name), name) for name in lowest[:-1])
            paths.append((*above, lowest[-1]))
        return paths
