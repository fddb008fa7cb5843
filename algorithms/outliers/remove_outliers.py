"""RemoveOutliers: a detector as a filter, so that the removal is a step that can be undone."""

from dataclasses import dataclass, field
from typing import Annotated

from algorithms.core.arrays import Indices, flagged
from algorithms.core.messages import N_
from algorithms.data.dataset import Dataset
from algorithms.data.ranges import parse_range
from algorithms.filters.rows.base import RowFilter
from algorithms.outliers.base import OutlierDetector
from algorithms.outliers.by_attribute import QuartileFences
from algorithms.schemes.options import Option, Role


@dataclass(frozen=True, kw_only=True)
class RemoveOutliers(RowFilter):
    """Removes the training rows that `detector` marks."""

    summary = N_("Remove the rows that an outlier detector marks.")
    help = N_("Only training rows are removed. The class is left out unless useClass is on.")

    detector: Annotated[
        OutlierDetector, Option("-W", "detector", N_("The way to find outliers"), common=True)
    ] = field(default_factory=QuartileFences)
    ignored: Annotated[
        str,
        Option(
            "-I", "ignoredAttributeIndices", N_("Attributes to leave out"), role=Role.ATTRIBUTES
        ),
    ] = ""
    use_class: Annotated[
        bool, Option("-use-class", "useClass", N_("Treat the class like any other attribute"))
    ] = False
    invert: Annotated[
        bool, Option("-V", "invertSelection", N_("Keep these rows and remove the others"))
    ] = False

    @property
    def leaks_target(self) -> bool:
        return True  # it removes the hardest rows from the test folds too

    def check(self, data: Dataset) -> None:
        self._used(data)

    def rows(self, data: Dataset) -> Indices:
        return flagged(self.detector.train(self._used(data)).outliers == self.invert)

    def _used(self, data: Dataset) -> Dataset:
        used = data.with_class(None) if self.use_class else data
        return self.detector.prepared(used.without(parse_range(self.ignored, len(data.attributes))))
