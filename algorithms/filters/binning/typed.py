"""Bins whose cut points and names the user types."""

import math
import re
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.messages import N_, Message, PukekoError
from algorithms.data.attribute import Attribute, Kind
from algorithms.data.dataset import Dataset
from algorithms.filters.base import Filter
from algorithms.filters.binning.bins import Binning, date_labels, interval_labels
from algorithms.filters.cells import cell_values, typed_number
from algorithms.filters.choosing import AttributeRange, ClassToo, chosen
from algorithms.filters.columns import ChangedColumns
from algorithms.schemes.accepts import NUMERIC
from algorithms.schemes.options import Option

_SEPARATOR = re.compile("[,;，；、]")


@dataclass(frozen=True, kw_only=True)
class DiscretizeByCuts(Filter):
    summary = N_("Cut numbers at points that you give, and name the bins.")
    help = N_(
        "Cut points 30,50 with names young,middle,old make young up to 30, middle up to 50 and "
        "old above that. For marks, where 60 is already a pass, set cutGoesUp."
    )

    attributes: AttributeRange = "first-last"
    cuts: Annotated[
        str, Option("-P", "cutPoints", N_("The cut points, ascending, between commas"), common=True)
    ] = "0"
    names: Annotated[
        str,
        Option("-N", "names", N_("A name for each bin: one more than the cut points"), common=True),
    ] = ""
    cut_goes_up: Annotated[
        bool, Option("-U", "cutGoesUp", N_("Put a value equal to a cut point in the upper bin"))
    ] = False
    class_too: ClassToo = False

    def check_options(self) -> None:
        names, bins = _items(self.names), len(_items(self.cuts)) + 1
        if names and (len(names) != bins or len(set(names)) < bins):
            raise PukekoError(
                Message("These cut points make {bins} bins: give each its own name.", bins=bins)
            )

    def train(self, data: Dataset) -> ChangedColumns:
        columns = chosen(data, self.attributes, NUMERIC, class_too=self.class_too)
        # Among numbers, dates and times, the cut points are for those that they can be read as.
        suited = [
            column
            for column in columns
            if all(typed_number(x, data.attributes[column]) is not None for x in _items(self.cuts))
        ]
        return ChangedColumns.learnt(
            data,
            lambda column: self._binning(column, data.attributes[column]),
            suited or columns,
        )

    def _cuts(self, attribute: Attribute) -> Floats:
        cuts = cell_values(attribute, _items(self.cuts))[1]
        if not (np.isfinite(cuts).all() and (cuts[1:] > cuts[:-1]).all()):
            raise PukekoError(Message("Each cut point must be larger than the one before."))
        return cuts

    def _binning(self, column: int, attribute: Attribute) -> Binning:
        cuts = self._cuts(attribute)
        labels = interval_labels(cuts)
        if attribute.kind is Kind.DATE and len(cuts):
            labels = date_labels(attribute, cuts)
        if self.cut_goes_up and len(cuts):
            closed_below = (label.replace("(", "[").replace("]", ")") for label in labels)
            labels = tuple(label.replace("[-inf", "(-inf") for label in closed_below)
            cuts = np.nextafter(cuts, -math.inf)
        return Binning(column, cuts, tuple(_items(self.names)) or labels)


def _items(text: str) -> list[str]:
    return [item.strip() for item in _SEPARATOR.split(text) if item.strip()]
