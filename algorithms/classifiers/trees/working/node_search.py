"""The search at one node, run again with everything that it tries written down."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

import numpy as np

from algorithms.classifiers.trees.engine.best_gain import GainSettings, grow_by_gain, split_gain
from algorithms.classifiers.trees.engine.gain_ratio import RatioSettings, grow_by_ratio
from algorithms.classifiers.trees.engine.growth import (
    CHOICE,
    CUT,
    GAIN,
    KNOWN,
    PLAIN_GAIN,
    UNKNOWN,
    SplitBuffers,
    new_split_buffers,
    search_only,
    start_growth,
)
from algorithms.classifiers.trees.engine.impurity import ABSOLUTE_ERROR, ENTROPY
from algorithms.classifiers.trees.engine.nominal_splits import one_against_rest, sum_sides
from algorithms.classifiers.trees.engine.numeric_splits import SortedColumn, midpoint
from algorithms.classifiers.trees.engine.partition import DEPTH
from algorithms.classifiers.trees.engine.sorted_table import ROW_MASK, SortedTable
from algorithms.classifiers.trees.engine.tree_arrays import AT_MOST, BELOW, LABEL_SET, ONE_LABEL
from algorithms.classifiers.trees.model import branch_parts
from algorithms.core.arrays import Flags, Floats, Indices
from algorithms.data.attribute import Attribute

_MAX_LABELS_COMBINED = 4


@dataclass(frozen=True)
class Thresholds:
    """Every cut between two values of a numeric attribute."""

    column: SortedColumn
    strict: bool  # whether the test is < and not <=
    positions: Indices  # of each cut in the column
    gains: Floats
    allowed: Flags  # whether it leaves enough rows on each side
    left: Floats  # the weight below each
    weight: float

    def at(self, number: int) -> float:
        return midpoint(self.column, int(self.positions[number]), self.strict)


@dataclass(frozen=True)
class AttributeSplit:
    """One attribute's best test."""

    attribute: Attribute
    score: Floats  # its row of `SplitBuffers.scores`
    known: Floats  # the sums of the rows that have a value
    unknown: Floats
    branches: tuple[str, ...] = ()  # empty if no test is possible
    sums: Floats | None = None  # of each branch; not kept for absolute error
    thresholds: Thresholds | None = None
    label_sets: tuple[tuple[str, float], ...] = ()  # every choice with its gain, if they are few


class NodeSearch:
    def __init__(
        self,
        table: SortedTable,
        rows: Indices,
        weights: Floats,
        depth: int,
        settings: RatioSettings | GainSettings,
    ) -> None:
        self.table, self.rows, self.weights, self.settings = table, rows, weights, settings
        self.depth = depth
        self.measure = ENTROPY if isinstance(settings, RatioSettings) else settings.measure
        self._growth = start_growth(table, rows, weights)
        self._growth.row_buffer.spans[0, DEPTH] = depth
        self.sums: Floats = self._growth.nodes.sums[0]
        self.outcome, self.scores = self.chosen_under(settings)

    def chosen_under(self, settings: RatioSettings | GainSettings) -> tuple[int, Floats]:
        """The attribute chosen, or the reason for a leaf, and the scores behind that."""
        buffers = new_split_buffers(self.table)
        return self._search(buffers, settings), buffers.scores

    def split(self, column: int) -> AttributeSplit:
        attribute = self.table.data.attributes[column]
        buffers, settings = self._buffers, self.settings
        thresholds = self._thresholds(column) if attribute.is_numeric else None
        score = self._try(column, settings)
        known, unknown = buffers.totals[KNOWN].copy(), buffers.totals[UNKNOWN].copy()
        split = AttributeSplit(attribute, score, known, unknown)
        if thresholds:
            allowed = ~np.isnan(buffers.cut_gains[thresholds.positions])
            split = replace(split, thresholds=replace(thresholds, allowed=allowed))
        if np.isnan(score[[GAIN, PLAIN_GAIN]]).all():
            return split
        if thresholds:
            test = BELOW if thresholds.strict else AT_MOST
            return self._two_way(split, test, buffers.branch_sums[:2])
        if isinstance(settings, RatioSettings) and settings.binary:
            one_against_rest(buffers, int(score[CUT]))
            return self._two_way(split, ONE_LABEL, buffers.side_sums)
        if isinstance(settings, GainSettings) and settings.nominal_test == LABEL_SET:
            return self._with_label_sets(split, settings)
        branches = tuple(f"= {label}" for label in attribute.labels)
        return replace(split, branches=branches, sums=buffers.branch_sums[: len(branches)].copy())

    @cached_property
    def _buffers(self) -> SplitBuffers:
        return new_split_buffers(self.table, recording=True)

    def _search(self, buffers: SplitBuffers, settings: RatioSettings | GainSettings) -> int:
        search_only(self._growth, 0, dry_run=True)
        if isinstance(settings, RatioSettings):
            grow_by_ratio(self.table.columns, self._growth, buffers, settings)
        else:
            grow_by_gain(self.table.columns, self._growth, buffers, settings)
        return int(self._growth.counters[CHOICE])

    def _try(self, column: int, settings: RatioSettings | GainSettings) -> Floats:
        buffers = self._buffers._replace(attribute_order=np.array([column], dtype=np.int32))
        buffers.cut_gains[:], buffers.scores[:] = np.nan, np.nan
        self._search(buffers, settings)
        return np.array(buffers.scores[column])

    def _thresholds(self, column: int) -> Thresholds:
        settings, columns = self.settings, self.table.columns
        if isinstance(settings, RatioSettings):
            self._try(column, settings._replace(min_weight=0.0, any_cut=True))
        else:
            self._try(column, settings._replace(min_side=0.0))
        entries = self._growth.entries[columns.numeric_index[column], : len(self.rows)]
        entries = entries[~np.isnan(columns.cells[column, entries & ROW_MASK])]
        weights = np.cumsum(np.append(0.0, self._buffers.weight_of_row[entries & ROW_MASK]))
        positions = np.flatnonzero(~np.isnan(self._buffers.cut_gains)).astype(np.int32)
        return Thresholds(
            column=SortedColumn(entries, columns.cells[column], float(columns.min_gaps[column])),
            strict=isinstance(settings, GainSettings),
            positions=positions,
            gains=self._buffers.cut_gains[positions],
            allowed=np.ones(len(positions), dtype=np.bool_),
            left=weights[positions],
            weight=float(weights[-1]),
        )

    def _two_way(self, split: AttributeSplit, test: int, sums: Floats) -> AttributeSplit:
        parts = (branch_parts(split.attribute, test, split.score[CUT], i, None) for i in range(2))
        branches = tuple(f"{sign} {value}" for _, sign, value in parts)
        kept = None if self.measure == ABSOLUTE_ERROR else sums.copy()
        return replace(split, branches=branches, sums=kept)

    def _with_label_sets(self, split: AttributeSplit, settings: GainSettings) -> AttributeSplit:
        buffers, labels = self._buffers, split.attribute.labels
        best = ", ".join(labels[i] for i in np.flatnonzero(buffers.members[: len(labels)]))
        split = replace(split, branches=(f"= {best}", f"!= {best}"))
        if self.measure == ABSOLUTE_ERROR:
            return split
        sums, sets = buffers.side_sums.copy(), []
        present = np.flatnonzero(buffers.branch_sums[: len(labels)].any(axis=1)).tolist()
        for size in range(1, len(present) // 2 + 1 if len(present) <= _MAX_LABELS_COMBINED else 0):
            for chosen in combinations(present, size):
                if 2 * size < len(present) or chosen[0] == present[0]:
                    buffers.members[:] = np.isin(np.arange(len(buffers.members)), chosen)
                    sum_sides(buffers, len(labels))
                    gain = split_gain(buffers.side_sums, 2, buffers, settings, self.table.columns)
                    sets.append((", ".join(labels[i] for i in chosen), float(gain)))
        return replace(split, sums=sums, label_sets=tuple(sets))
