"""IsolationForest, grown by scikit-learn."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from algorithms.core.formats import readable
from algorithms.core.messages import N_, Message
from algorithms.core.parallel import parallel_map
from algorithms.data.attribute import Attribute
from algorithms.data.dataset import Dataset
from algorithms.distances.minkowski import EuclideanDistance
from algorithms.outliers.base import NumericDetector, OutlierScores
from algorithms.schemes.options import Option
from algorithms.views.step import NamedValue, Step

_ROWS_IN_A_BLOCK = 20_000


@dataclass(frozen=True, kw_only=True)
class IsolationForest(NumericDetector):
    """The isolation forest (Liu, Ting and Zhou, 2008)."""

    summary = N_("Mark rows that a few random cuts are enough to isolate.")
    help = N_(
        "Each tree cuts random numeric attributes at random values. Scores run from 0 to 1: "
        "ordinary rows score about 0.5 or less."
    )
    measure = N_("Anomaly score")

    trees: Annotated[
        int,
        Option(
            "-I", "numTrees", N_("The number of trees"), at_least=1, at_most=10_000, common=True
        ),
    ] = 100
    sample_size: Annotated[
        int, Option("-M", "subsampleSize", N_("The rows that each tree is grown on"), at_least=2)
    ] = 256
    threshold: Annotated[
        float,
        Option(
            "-F", "threshold", N_("The score that makes an outlier"), above=0, below=1, common=True
        ),
    ] = 0.6
    seed: Annotated[int, Option("-S", "seed", N_("The seed for the random numbers"))] = 1

    def train(self, data: Dataset) -> OutlierScores:
        from sklearn import ensemble

        numbers = Dataset(
            tuple(Attribute(data.names[column]) for column in data.numeric_inputs),
            tuple(data.columns[column] for column in data.numeric_inputs),
        )
        # Scaled, because the trees hold single precision.
        points = np.ascontiguousarray(
            EuclideanDistance().train(numbers).points(numbers).T, np.float32
        )
        forest = ensemble.IsolationForest(
            n_estimators=self.trees,
            max_samples=min(self.sample_size, len(data)),
            random_state=self.seed % 2**32,
        ).fit(points)
        blocks = np.array_split(points, len(points) // _ROWS_IN_A_BLOCK + 1)
        scores = parallel_map(forest.score_samples, blocks, Message("Scoring rows"))
        return OutlierScores(data.header, self, -np.concatenate(scores), self.threshold)

    def row_steps(self, data: Dataset, model: OutlierScores, row: int) -> Iterator[Step]:
        size, score = min(self.sample_size, len(data)), float(model.scores[row])
        usual = (
            2 * (math.log(size - 1) + np.euler_gamma) - 2 * (size - 1) / size if size > 2 else 1.0
        )
        formula = f"2 (ln {size - 1} + 0.5772) − 2 × {size - 1}/{size} = " if size > 2 else ""
        yield Step(
            Message(
                "Find the cuts that it takes to isolate an ordinary row among {count}.", count=size
            ),
            formulas=(f"c({size}) = {formula}{readable(usual)}",),
            figures=(NamedValue(f"c({size})", usual),),
        )
        depth = -usual * math.log2(score)
        yield Step(
            Message(
                "On average it takes {depth} cuts to isolate row {row}.", depth=depth, row=row + 1
            ),
            formulas=(f"s = 2^(−{readable(depth)} / {readable(usual)}) = {readable(score)}",),
            figures=(NamedValue(Message(self.measure), score),),
        )
