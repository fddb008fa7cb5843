"""What the Preprocess tab shows of the data. These functions run in a worker."""

from dataclasses import dataclass, replace

import numpy as np

from algorithms.core.messages import Message
from algorithms.data.dataset import Dataset
from algorithms.filters.history import with_class_named
from algorithms.runs.statistics import AttributeStatistics, attribute_statistics
from algorithms.views.base import Panels, View
from algorithms.views.histogram import comparable_histograms, histogram

PANELS_ON_A_PAGE = 20


@dataclass(frozen=True, eq=False)
class AttributeLook:
    statistics: AttributeStatistics
    picture: View


def attribute_look(data: Dataset, column: int, before: Dataset | None) -> AttributeLook:
    """Its histogram, beside the one from before the last step if that step changed it."""
    picture: View = histogram(data, column, data.class_index)
    name = data.names[column]
    if before is not None and name in before.names:
        was = before.index_of(name)
        same_cells = np.array_equal(before.columns[was], data.columns[column], equal_nan=True)
        if not same_cells or before.attributes[was] != data.attributes[column]:
            target = None if data.class_index is None else data.class_attribute.name
            earlier, later = comparable_histograms(
                [(with_class_named(before, target), was), (data, column)]
            )
            sides = (
                replace(earlier, title=Message("Before")),
                replace(later, title=Message("After")),
            )
            picture = Panels(name, sides)
    return AttributeLook(attribute_statistics(data, column), picture)


def histogram_page(data: Dataset, page: int) -> Panels:
    columns = range(len(data.attributes))[page * PANELS_ON_A_PAGE :][:PANELS_ON_A_PAGE]
    plots = tuple(histogram(data, column, data.class_index) for column in columns)
    return Panels(Message("All attributes"), plots)
