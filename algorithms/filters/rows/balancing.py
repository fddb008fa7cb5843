"""Evening out the classes, by dropping rows or by weighting them."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from algorithms.core.arrays import Flags, Indices, divided
from algorithms.core.java_random import JavaRandom, State, next_below
from algorithms.core.kernels import kernel
from algorithms.core.messages import N_
from algorithms.data.dataset import Dataset
from algorithms.filters.base import FittedFilter
from algorithms.filters.columns import map_labels
from algorithms.filters.direct import DirectChange, DirectFilter
from algorithms.filters.discretize.unsupervised import Discretize
from algorithms.filters.options import Seed
from algorithms.filters.rows.base import ChosenRows, RowFilter
from algorithms.filters.rows.sampling import rows_by_class
from algorithms.schemes.accepts import ANYTHING, NOMINAL, NUMERIC, Accepts
from algorithms.schemes.options import Option
from algorithms.stats.describe import label_weights


@dataclass(frozen=True, kw_only=True)
class SpreadSubsample(RowFilter, DirectFilter):
    """Random undersampling, down to a greatest ratio between the classes."""

    summary = N_("Drop rows of the larger classes at random (undersampling).")
    help = N_(
        "A spread of 1 makes every class as small as the smallest. The sample comes grouped by "
        "class. For a fair test, put it inside FilteredClassifier."
    )
    accepts = Accepts(inputs=ANYTHING, target=NOMINAL)
    training_only = True

    spread: Annotated[
        float,
        Option(
            "-M",
            "distributionSpread",
            N_("The most rows in a class for each row of the smallest, or 0 for no limit"),
            at_least=0,
            common=True,
        ),
    ] = 0.0
    most_rows: Annotated[
        float,
        Option("-X", "maxCount", N_("The most rows in a class, or 0 for no limit"), at_least=0),
    ] = 0.0
    seed: Seed = 1
    adjust_weights: Annotated[
        bool,
        Option(
            "-W", "adjustWeights", N_("Weight the kept rows so that each class keeps its total")
        ),
    ] = False

    def train(self, data: Dataset) -> FittedFilter:
        return (DirectChange if self.adjust_weights else ChosenRows)(data.header, self)

    def rows(self, data: Dataset) -> Indices:
        random, groups = JavaRandom(self.seed), [rows for rows in rows_by_class(data) if len(rows)]
        smallest, kept = min(groups, key=len), []
        for rows in groups:
            count = float(len(rows))
            if self.spread > 0 and rows is not smallest:
                count = min(count, len(smallest) * self.spread)
            drawn = np.empty(int(min(count, int(self.most_rows) or count)), dtype=np.int32)
            _draw_distinct(random.state, np.zeros(len(rows), dtype=bool), drawn)
            kept.append(rows[drawn])
        return np.concatenate(kept)

    def changed(self, data: Dataset) -> Dataset:
        sample = data.take(self.rows(data))
        classes = sample.only_class().with_weights(np.ones(len(sample)))
        shares = divided(label_weights(data.only_class(), 0), label_weights(classes, 0))
        return sample.with_weights(map_labels(classes, 0, shares))


@kernel
def _draw_distinct(state: State, taken: Flags, drawn: Indices) -> None:
    for place in range(len(drawn)):
        row = next_below(state, len(taken))
        while taken[row]:
            row = next_below(state, len(taken))
        taken[row], drawn[place] = True, row


@dataclass(frozen=True, kw_only=True)
class ClassBalancer(DirectFilter):
    """Weights rows in inverse proportion to the weight of their class."""

    summary = N_("Weight the rows so that every class weighs the same.")
    help = N_(
        "No row is dropped or copied. A numeric class is first cut into bins of equal width. For "
        "a fair test, put it inside FilteredClassifier."
    )
    accepts = Accepts(inputs=ANYTHING, target=NOMINAL | NUMERIC)
    training_only = True

    bins: Annotated[
        int,
        Option(
            "-num-intervals",
            "numIntervals",
            N_("The number of bins for a numeric class"),
            at_least=1,
            at_most=10_000,
        ),
    ] = 10

    def changed(self, data: Dataset) -> Dataset:
        classes = Discretize(bins=self.bins, class_too=True).apply(data.only_class().with_inputs(0))
        totals = label_weights(classes, 0)
        factors = divided(np.full(len(totals), totals.sum() / len(totals)), totals)
        return data.with_weights(
            data.weights * np.nan_to_num(map_labels(classes, 0, factors), nan=1)
        )
