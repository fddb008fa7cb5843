"""The distance between every two rows, as a table and a heat map."""

from dataclasses import dataclass

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.messages import Message
from algorithms.data.dataset import Dataset
from algorithms.distances.base import Distance, Space
from algorithms.distances.pairwise import check_row_count
from algorithms.distances.views import heat_map, matrix_table, row_names, triangle_table
from algorithms.runs.base import IgnoringRequest, Result, with_fixes
from algorithms.views.printing import table_text
from algorithms.views.step import NamedValue

MAX_ROWS = 2_000
_MOST_ROWS_PRINTED = 30


@dataclass(frozen=True, eq=False, kw_only=True)
class DistanceResult(Result, tag="result.distances/1"):
    model: Space
    matrix: Floats


@dataclass(frozen=True, eq=False, kw_only=True)
class DistanceRequest(IgnoringRequest):
    scheme: Distance

    @with_fixes
    def training_data(self) -> Dataset:
        check_row_count(self.scheme.name, len(self.data), MAX_ROWS)
        return super().training_data()

    def run(self) -> DistanceResult:
        data, names = self.training_data(), row_names(self.data)
        space = self.scheme.train(data)
        matrix = space.distances(space.compared_rows(data, data))
        np.fill_diagonal(matrix, 0.0)  # a missing value differs even from itself
        mean = float(matrix.sum() / max(1, len(data) * (len(data) - 1)))
        printed = names[:_MOST_ROWS_PRINTED]
        title = "" if printed == names else f"The first {len(printed)} of {len(names)} rows"
        triangle = table_text(triangle_table(title, printed, matrix))
        return DistanceResult(
            request=self,
            model=space,
            matrix=matrix,
            headline=Message("Mean distance {value}", value=mean),
            text=f"{self.heading()}\n=== Distance matrix ===\n\n{triangle}\n",
            views=(
                heat_map(Message("Heat map"), names, matrix),
                matrix_table(Message("Distances"), names, matrix),
                matrix_table(Message("Similarities"), names, 1 - matrix / space.ceiling),
            ),
            figures=(NamedValue(Message("Mean distance"), mean),),
        )
