"""Scored rows as a ranked table and a plot with the outliers marked."""

import numpy as np

from algorithms.core.messages import Message, Translatable
from algorithms.data.dataset import Dataset
from algorithms.data.identifiers import naming_columns
from algorithms.distances.tables import attribute_cells
from algorithms.outliers.base import OutlierScores
from algorithms.stats.informative_axes import informative_axes
from algorithms.views.base import Groups
from algorithms.views.plot import Scatter
from algorithms.views.table import Cells, Table

_MOST_ATTRIBUTES_LISTED = 30


def ranking_table(model: OutlierScores, data: Dataset, most: int | None = None) -> Table:
    """`data` has the scored rows, with any attributes."""
    rows = model.ranking[:most]
    verdicts = (Message("No"), Message("Yes"))
    figures: dict[Translatable, Cells] = {
        Message("Row"): rows + 1,
        Message("Score"): model.scores[rows],
        Message("Outlier"): Groups("", model.outliers[rows].astype(np.int32), verdicts),
    }
    if len(model.causes):
        figures[Message("Most unusual in")] = Groups("", model.causes[rows], model.header.names, "")
    order = dict.fromkeys([*naming_columns(data), *range(len(data.attributes))])
    shown = data.select(list(order)[:_MOST_ATTRIBUTES_LISTED]).take(rows)
    cells = (attribute_cells(shown, column) for column in range(len(shown.attributes)))
    headers, columns = (*figures, *shown.names), (*figures.values(), *cells)
    return Table(Message("Ranking"), headers, columns, opens_rows=True)


def outlier_plot(model: OutlierScores, data: Dataset) -> Scatter:
    """It opens on the scored attributes in which the outliers stand out most."""
    codes = model.outliers.astype(np.int32)
    scored = [data.index_of(name) for name in model.header.names]
    # The outliers are few, so an even sample of all the rows would miss them.
    some = np.concatenate(
        [model.ranking[: min(model.count, 1_000)], np.flatnonzero(codes == 0)[:2_000]]
    )
    x, y = informative_axes(data.take(some), codes[some], scored)
    groups = Groups(Message("Row"), codes, (Message("Ordinary"), Message("Outlier")))
    return Scatter(Message("Outliers"), data, x, y, groups, groups)
