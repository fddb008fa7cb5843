"""A quick, rough Euclidean search in single precision that never misses a true neighbour.

Up to a constant for each query, a squared distance is the dot product of some features of the
point with some weights of the query. So a matrix product ranks all the points. Those within its
rounding error of the k-th are candidates, which the caller then measures exactly.
"""

from collections.abc import Iterator
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from algorithms.core.arrays import Cube, Floats, Indices, Matrix
from algorithms.core.kernels import kernel
from algorithms.distances.minkowski import MinkowskiSpace, has_missing

Float32s: TypeAlias = NDArray[np.float32]

# A block of points by a batch of queries stays in the processor's cache. Only the least product
# in each group of a block is kept, and the few groups that matter are multiplied again.
_GROUP = 32
_BLOCK = _GROUP * _GROUP
_BATCH = 128
_SMALL_PRODUCT = 1_000_000  # BLAS has a faster path for these, on the caller's own thread
_MAX_FEATURE_CELLS = 200_000_000
_FAR = 1e30


def suits(space: MinkowskiSpace, points: int, k: int) -> bool:
    """Whether it is quicker here: the distance is Euclidean, k is small and labels are few."""
    features = sum(len(space.header.attributes[column].labels) or 1 for column in space.columns)
    return (
        space.order == 2
        and 2 * k * _GROUP <= points
        and features <= 16 * len(space.columns)
        and features * points <= _MAX_FEATURE_CELLS
    )


class Prefilter:
    """`widened` is `space` as widened by the queries, or `space` itself."""

    def __init__(
        self, space: MinkowskiSpace, values: Floats, widened: MinkowskiSpace, queries: Floats
    ) -> None:
        self._count = values.shape[1]
        embedding = _Embedding(space, values, widened, queries)
        with np.errstate(over="ignore", invalid="ignore"):
            features, weights = zip(*embedding.terms(), strict=True)
            padded = -(-self._count // _BLOCK) * _BLOCK
            table = np.zeros((len(features), padded), dtype=np.float32)
            for line, feature in zip(table, features, strict=True):
                line[: self._count] = feature
            self._weights = np.array(weights, dtype=np.float32)
            largest = np.maximum(table.max(axis=1), -table.min(axis=1))
            size = (np.abs(self._weights) * largest[:, None]).sum(axis=0, dtype=np.float64)
            error = size * (len(features) + 4) * 2.0**-23 + embedding.slack + 1 / _FAR
        self._margins = np.where(size < _FAR / 4, 2 * error, np.inf)
        table[-1, self._count :] = _FAR  # the last feature's weight is 1
        small = _SMALL_PRODUCT // (_BATCH * len(features))
        tile = next((rows for rows in (64, 32, 16, 8) if rows <= small), _BLOCK)
        self._blocks = np.ascontiguousarray(table.T).reshape(
            -1, _BLOCK // tile, tile, len(features)
        )
        by_group = table.reshape(len(features), -1, _GROUP, _GROUP).transpose(1, 3, 0, 2)
        self._groups = np.ascontiguousarray(by_group).reshape(-1, len(features), _GROUP)

    def candidates(self, queries: Indices, k: int) -> tuple[Indices, Indices]:
        """Pairs of a query and a point. A query with too many candidates is left out."""
        found = np.empty((len(queries), 4 * k + 60), dtype=np.int32)
        counts = np.zeros(len(queries), dtype=np.int32)
        products = np.empty((*self._blocks.shape[1:3], _BATCH), dtype=np.float32)
        least = np.empty((len(self._blocks), _GROUP * _BATCH), dtype=np.float32)
        by_group = products.reshape(_GROUP, -1)
        for start in range(0, len(queries), _BATCH):
            part = slice(start, start + _BATCH)
            batch = queries[part]
            weights = self._weights.take(np.resize(batch, _BATCH), axis=1)
            with np.errstate(all="ignore"):
                for block, minima in zip(self._blocks, least, strict=True):
                    np.matmul(block, weights, out=products)
                    np.minimum.reduce(by_group, axis=0, out=minima)
            margins, minima = self._margins[batch], least.reshape(-1, _BATCH)
            ranked = np.full((k + 1, _BATCH), np.inf, dtype=np.float32)
            buffers = ranked, np.empty(_BATCH), np.empty(_GROUP, dtype=np.float32)
            _collect_candidates(
                self._groups, weights, minima, margins, buffers, found[part], counts[part]
            )
        return np.repeat(queries, counts), found[np.arange(found.shape[1]) < counts[:, None]]


class _Embedding:
    """Each attribute's squared difference, as features of the points and weights of the queries."""

    def __init__(
        self, space: MinkowskiSpace, values: Floats, widened: MinkowskiSpace, queries: Floats
    ) -> None:
        self._space, self._widened = space, widened
        self._points, self._queries = space.encode(values), widened.encode(queries)
        self._norms = np.zeros(values.shape[1])
        self.slack = np.zeros(queries.shape[1])  # what the features leave out, at most

    def terms(self) -> Iterator[tuple[Floats, Floats]]:
        space, widened = self._space, self._widened
        lows, highs = space.ends
        # Centring keeps the products small, and so their rounding errors.
        middles = np.where(space.lows <= space.highs, space.lows + space.widths / 2, 0.0)
        own_middles = space.encode(middles)
        offsets = self._queries - widened.encode(np.broadcast_to(middles, widened.lows.shape))
        shrinks = np.broadcast_to(space.shrinks(widened), offsets.shape)
        any_missing = has_missing(self._points)
        for place, (points, queries) in enumerate(zip(self._points, self._queries, strict=True)):
            if space.nominal[place]:
                labels = len(space.header.attributes[space.columns[place]].labels)
                # With none missing, a point without any other label has the first.
                first = np.where(any_missing[place], 0.0, queries == 0)
                for label in range(0 if any_missing[place] else 1, labels):
                    yield points == label, first - (queries == label)
                continue
            centred, unknown = points - own_middles[place], np.isnan(queries)
            offset, shrink = (np.where(unknown, 0.0, x[place]) for x in (offsets, shrinks))
            if any_missing[place]:
                missing = np.isnan(points)
                centred[missing] = 0.0
                low, high = (end[place] for end in widened.ends)
                farthest = np.maximum(high - queries, queries - low)
                yield missing, np.where(unknown, 0.0, farthest**2 - offset**2)
            yield centred, -2 * offset * shrink
            if (shrink == 1).all():
                self._norms += centred * centred
            else:
                yield centred * centred, shrink * shrink
            self.slack += offset * offset * 1e-12
            if unknown.any():
                low, high = lows[place], highs[place]
                farthest = np.maximum(high - points, points - low)
                yield np.where(np.isnan(points), high - low, farthest) ** 2, unknown
                grown = widened.widths[place] ** 2 - space.widths[place] ** 2
                moved = (widened.widths[place] > space.widths[place]) * (space.widths[place] == 0)
                moved = 2 * (1 - shrinks[place]) + moved if space.normalise else grown
                self.slack += unknown * moved
        yield self._norms, np.ones(len(self.slack))


@kernel
def _collect_candidates(
    groups: Cube[Float32s],
    weights: Matrix[Float32s],
    minima: Matrix[Float32s],
    margins: Floats,
    buffers: tuple[Matrix[Float32s], Floats, Float32s],
    found: Matrix[Indices],
    counts: Indices,
) -> None:
    """Fill `found` (queries by room) with each query's candidates, and `counts` with how many.

    `groups` is groups by features by members, `weights` features by queries, and `minima` groups by
    queries. The k-th least of a query's minima bounds its k-th least product from above.
    """
    ranked, bounds, products = buffers
    k = len(ranked) - 1
    moving = ranked[k]
    for group in range(len(minima)):
        for query in range(_BATCH):
            moving[query] = minima[group, query]
        for rank in range(k):
            for query in range(_BATCH):
                held, value = ranked[rank, query], moving[query]
                ranked[rank, query] = value if value < held else held
                moving[query] = held if value < held else value
    for query in range(len(counts)):
        bounds[query] = ranked[k - 1, query] + margins[query]
        if not bounds[query] < _FAR / 2:
            bounds[query] = -np.inf
    for group in range(len(minima)):
        for query in range(len(counts)):
            if not minima[group, query] <= bounds[query]:
                continue
            for member in range(_GROUP):
                products[member] = 0.0
            for feature in range(len(weights)):
                weight = weights[feature, query]
                for member in range(groups.shape[2]):
                    products[member] += weight * groups[group, feature, member]
            for member in range(_GROUP):
                if products[member] <= bounds[query]:
                    if counts[query] == found.shape[1]:
                        counts[query], bounds[query] = 0, -np.inf
                    else:
                        first = group // _GROUP * _BLOCK + group % _GROUP
                        found[query, counts[query]] = first + member * _GROUP
                        counts[query] += 1
