"""The textbook's dissimilarity: the mean difference over the attributes that can be compared."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Annotated

import numpy as np

from algorithms.core.arrays import Flags, Floats, Indices
from algorithms.core.messages import N_, Message, PukekoError
from algorithms.data.dataset import Dataset
from algorithms.distances.base import (
    MAX_ATTRIBUTES_WORKED,
    Distance,
    PairWorking,
    Space,
    columns_in,
    known_ranges,
    measurable,
    nominal_flags,
    pair_zeros,
    present_label,
)
from algorithms.schemes.accepts import Refusal
from algorithms.schemes.options import Option, Role
from algorithms.views.expression import (
    Slip,
    absolute,
    number,
    summed,
)
from algorithms.views.figure import Figure

_MAX_DIFFERENCES_WRITTEN = 4


@dataclass(frozen=True, eq=False)
class MatchingSpace(Space, tag="simplematchingdistance/1"):
    """Numbers and ranks are scaled by `lows` and `widths`; asymmetric attributes become 0 or 1."""

    lows: Floats
    widths: Floats
    present: Indices  # an asymmetric attribute's value for “yes”; -1 for the other attributes

    def encode(self, values: Floats) -> Floats:
        widths, present = self.widths[:, None], self.present[:, None]
        scaled = (values - self.lows[:, None]) / np.where(widths > 0, widths, np.inf)
        return np.where((present >= 0) & ~np.isnan(values), values == present, scaled)

    def terms(self, left: Floats, right: Floats) -> Iterator[tuple[Floats, Flags]]:
        """Each attribute's difference in turn, and whether it counts."""
        for place, (one, other) in enumerate(zip(left, right, strict=True)):
            gaps = np.abs(one - other)
            counts = one + other > 0 if self.present[place] >= 0 else ~np.isnan(gaps)
            yield np.where(counts, gaps > 0 if self.nominal[place] else gaps, 0.0), counts

    def compared(self, left: Floats, right: Floats) -> Floats:
        total, counted = pair_zeros(left, right), pair_zeros(left, right)
        for gaps, counts in self.terms(left, right):
            total += gaps
            counted += counts
        if counted.all():
            return total / counted
        # With nothing to count, rows that are known to lack the same things are alike.
        comparable = (~np.isnan(left + right)).any(axis=0)
        return np.where(comparable, total / np.maximum(counted, 1), 1.0)

    def pair_terms(self, one: Floats, other: Floats, distance: float) -> PairWorking:
        terms = [(float(gap[0]), bool(counts[0])) for gap, counts in self.terms(one, other)]
        gaps = [gap for gap, counts in terms if counts]
        listed = enumerate(terms[:MAX_ATTRIBUTES_WORKED])
        lesser = [
            self._difference(i, one[i, 0], other[i, 0], gap)
            for i, (gap, counts) in listed
            if counts
        ]
        mean = summed(chain((each.term for each in lesser), gaps[len(lesser) :]), sum(gaps)) / len(
            gaps
        )
        figure = Figure("d", distance, "distance", mean.unless(Slip.SIMILARITY, 1 - distance))
        similarity = Figure.of(Message("Similarity"), "similarity", number(1) - figure.term)
        scaled = [each.equation() for each in lesser if each.expression][:_MAX_DIFFERENCES_WRITTEN]
        formulas = *scaled, figure.equation(), similarity.equation()
        cells = tuple(gap if counts else Message("left out") for gap, counts in terms)
        return PairWorking(formulas, Message("Difference"), cells, figure.expression, tuple(lesser))

    def _difference(self, place: int, one: float, other: float, gap: float) -> Figure:
        """A number or a rank is written as it stands, over its range."""
        low, width, worked = self.lows[place], self.widths[place], None
        if not self.nominal[place] and self.present[place] < 0 and width > 0:
            is_rank = self.header.attributes[self.columns[place]].is_nominal
            first, second = (number(round(low + x * width + is_rank, 10)) for x in (one, other))
            worked = absolute(first - second) / width
        name = Message("{column} ({row})", column=Message("Difference"), row=self.names[place])
        return Figure(name, gap, f"difference {place + 1}", worked, (0, place, 3))

    def yes_labels(self) -> dict[int, int]:
        labels = (present_label(self.header.attributes[column]) for column in self.columns)
        chosen = (
            own if own >= 0 else label
            for own, label in zip(self.present.tolist(), labels, strict=True)
        )
        return {i: yes for i, yes in zip(self.columns, chosen, strict=True) if yes is not None}


@dataclass(frozen=True, kw_only=True)
class SimpleMatchingDistance(Distance):
    """One minus the simple matching coefficient (Sokal and Michener, 1958)."""

    summary = N_("The share of attributes on which two rows differ.")
    help = N_(
        "This is the textbook's measure for nominal and symmetric binary attributes. Numbers "
        "match only when equal. An attribute that is missing in either row is left out."
    )

    def train(self, data: Dataset) -> MatchingSpace:
        columns = self.counted_columns(data)
        count = len(columns)
        return MatchingSpace(
            data.header,
            columns,
            np.ones(count, dtype=np.bool_),
            np.zeros(count),
            np.ones(count),
            np.full(count, -1, dtype=np.int32),
        )


@dataclass(frozen=True, kw_only=True)
class MixedDissimilarity(Distance):
    """Gower's (1971) dissimilarity, with ordinal attributes as ranks."""

    summary = N_(
        "The textbook's dissimilarity for binary, nominal, ordinal and numeric attributes."
    )
    help = N_(
        "Each attribute gives a difference from 0 to 1, and the result is their mean. An attribute "
        "is left out where it is missing in either row, or is asymmetric and absent from both."
    )

    asymmetric: Annotated[
        str,
        Option(
            "-asymmetric",
            "asymmetricIndices",
            N_("Binary attributes on which two absences are not a match"),
            role=Role.ATTRIBUTES,
            common=True,
        ),
    ] = ""
    ordinal: Annotated[
        str,
        Option(
            "-ordinal",
            "ordinalIndices",
            N_("Nominal attributes whose labels are declared in rank order"),
            role=Role.ATTRIBUTES,
            common=True,
        ),
    ] = ""

    def train(self, data: Dataset) -> MatchingSpace:
        columns = self.counted_columns(data)
        asymmetric = columns_in(data, self.asymmetric)
        ordinal = columns_in(data, self.ordinal)
        if both := asymmetric & ordinal:
            name = data.names[min(both)]
            raise PukekoError(Message("{name} cannot be both asymmetric and ordinal.", name=name))
        nominal = nominal_flags(data, columns)
        lows, highs = known_ranges(measurable(data, columns))
        present = np.full(len(columns), -1, dtype=np.int32)
        for place, column in enumerate(columns):
            if column in asymmetric:
                present[place] = _present_value(data, column)
            if nominal[place]:
                nominal[place] = column not in ordinal
                ranks = len(data.attributes[column].labels)
                lows[place], highs[place] = 0, 1 if nominal[place] else ranks - 1
        widths = np.maximum(highs - lows, 0.0)
        lows = np.where(widths > 0, lows, 0.0)
        return MatchingSpace(data.header, columns, nominal, lows, widths, present)


def _present_value(data: Dataset, column: int) -> int:
    """The label that reads as “yes”; failing that the rarer one, as the textbook codes it."""
    attribute, values = data.attributes[column], data.columns[column]
    if len(attribute.labels) > 2 or not np.isin(values[~np.isnan(values)], (0, 1)).all():
        raise Refusal(
            Message("{name} cannot be asymmetric, because it is not binary.", name=attribute.name)
        )
    if not attribute.is_nominal:
        return 1
    if (label := present_label(attribute)) is not None:
        return label
    return int(len(attribute.labels) == 2 and (values == 1).sum() <= (values == 0).sum())
