"""SMOTE: new rows of a rare class, each between a real row and one of its neighbours."""

from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from algorithms.core.arrays import Floats, Indices, flagged
from algorithms.core.java_random import JavaRandom
from algorithms.core.messages import N_, Message
from algorithms.data.attribute import Kind
from algorithms.data.dataset import Dataset
from algorithms.data.limits import check_shape
from algorithms.data.ranges import parse_position
from algorithms.distances.minkowski import EuclideanDistance
from algorithms.distances.neighbours import nearest
from algorithms.filters.base import Filter, FittedFilter
from algorithms.filters.cleaning.replace_missing import ReplaceMissingValues
from algorithms.filters.columns import map_columns
from algorithms.filters.options import Seed
from algorithms.filters.rows.base import row_counts
from algorithms.schemes.accepts import NOMINAL, Accepts, Refusal
from algorithms.schemes.options import Option
from algorithms.stats.describe import label_weights
from algorithms.views.base import View

MAX_CLASS_ROWS = 300_000  # each is compared with all the others


@dataclass(frozen=True, eq=False)
class SyntheticRows(FittedFilter, tag="smote/1"):
    """It makes the rows when asked, so that a saved model holds none."""

    reads = ()

    maker: "SMOTE"

    def transform(self, data: Dataset) -> Dataset:
        return data

    def transform_training(self, data: Dataset) -> Dataset:
        made = self.maker.new_rows(data)
        columns = tuple(map(np.concatenate, zip(data.columns, made.columns, strict=True)))
        return replace(data, columns=columns, weights=np.append(data.weights, made.weights))

    def views(self, data: Dataset) -> list[View]:
        real, sources, _random = self.maker.sources(data)
        return [row_counts(data, np.append(np.arange(len(data), dtype=np.int32), real[sources]))]


@dataclass(frozen=True, kw_only=True)
class SMOTE(Filter):
    """Synthetic minority over-sampling (Chawla, Bowyer, Hall and Kegelmeyer, 2002)."""

    summary = N_("Make new rows of the rarest class, between its real rows.")
    help = N_(
        "A new row lies at a random point between a real row and one of its nearest neighbours "
        "in the class. Its labels are the commonest among that row and its neighbours. For a fair "
        "test, put it inside FilteredClassifier."
    )
    accepts = Accepts(target=NOMINAL, min_rows=2, min_inputs=1)

    class_value: Annotated[
        int,
        Option(
            "-C",
            "classValue",
            N_("The class to add to, counted from 1, or 0 for the rarest"),
            at_least=0,
        ),
    ] = 0
    k: Annotated[
        int,
        Option(
            "-K", "nearestNeighbors", N_("The neighbours to choose from"), at_least=1, at_most=100
        ),
    ] = 5
    percentage: Annotated[
        float,
        Option(
            "-P",
            "percentage",
            N_("The new rows, as a percentage of the class's rows"),
            at_least=0,
            at_most=1e6,
            common=True,
        ),
    ] = 100.0
    seed: Seed = 1

    @property
    def keeps_sparse(self) -> bool:
        return False

    def train(self, data: Dataset) -> FittedFilter:
        return SyntheticRows(data.header, self)

    def sources(self, data: Dataset) -> tuple[Indices, Indices, JavaRandom]:
        """The class's rows, the one among them that each new row starts from, and the stream."""
        real, random = self._class_rows(data), JavaRandom(self.seed)
        count = int(len(real) * self.percentage / 100)
        check_shape(len(data) + count, len(data.columns))
        rounds, rest = divmod(count, len(real))
        every = np.arange(len(real), dtype=np.int32)
        return real, np.sort(np.append(every.repeat(rounds), random.shuffled(every)[:rest])), random

    def new_rows(self, data: Dataset) -> Dataset:
        rows, sources, random = self.sources(data)
        real, every, count = data.take(rows), np.arange(len(rows), dtype=np.int32), len(sources)
        # A gap would count as the greatest difference, so it stands at the mean while comparing.
        whole = ReplaceMissingValues().apply(real)
        neighbours = nearest(EuclideanDistance().train(whole), whole, self.k)[0]
        partners = neighbours[sources, random.integers(neighbours.shape[1], count)]
        shares = random.doubles(count)

        def made(column: int) -> Floats:
            attribute, values = real.attributes[column], real.columns[column]
            if column in real.identifiers:
                return np.full(count, np.nan)  # a synthetic row has no identity
            if attribute.is_nominal:
                return _votes(values, np.column_stack([every, neighbours]))[sources]
            own, other = values[sources], values[partners]
            between = np.where(
                np.isnan(other) | (own == other), own, own * (1 - shares) + other * shares
            )
            return between.round() if attribute.kind is Kind.DATE else between

        columns = tuple(map_columns(real, made, range(len(real.columns))))
        return replace(real, columns=columns, weights=real.weights[sources])

    def _class_rows(self, data: Dataset) -> Indices:
        target = data.class_attribute
        if self.class_value:
            code = parse_position(str(self.class_value), len(target.labels))
        else:
            weights = label_weights(data, data.index_of(target.name))
            code = int(np.where(weights > 0, weights, np.inf).argmin())
        rows = flagged(data.target == code)
        if not 2 <= len(rows) <= MAX_CLASS_ROWS:
            raise Refusal(
                Message(
                    "SMOTE needs from 2 to {limit} rows of the class, and {label} has {rows}.",
                    limit=f"{MAX_CLASS_ROWS:,}",
                    label=target.labels[code],
                    rows=len(rows),
                )
            )
        return rows


def _votes(values: Floats, voters: Indices) -> Floats:
    """The commonest label among each line of rows; on a tie, the nearer row's."""
    labels = values[voters.T]
    support = np.array([(labels == own).sum(axis=0) for own in labels])
    return np.asarray(labels[support.argmax(axis=0), np.arange(len(voters))])
