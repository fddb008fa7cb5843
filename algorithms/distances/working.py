"""The working of one distance: each attribute's part, and the formula with the numbers put in."""

import math
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.formats import abbreviated, readable
from algorithms.core.messages import Message, Translatable
from algorithms.data.dataset import Dataset
from algorithms.distances.base import Space
from algorithms.distances.matching import MatchingSpace
from algorithms.distances.minkowski import MinkowskiSpace
from algorithms.distances.overlap import CosineSpace, JaccardSpace
from algorithms.distances.presence import present_label
from algorithms.distances.tables import row_names, triangle_table
from algorithms.schemes.scheme import Focus
from algorithms.views.step import NamedValue, Step
from algorithms.views.table import Cells, Table

_MOST_ROWS_WORKED = 6
_MOST_TERMS_SPELLED = 10
_MOST_ATTRIBUTES_LISTED = 50


def distance_steps(space: Space, data: Dataset, focus: Focus) -> Iterator[Step]:
    """Every pair of the first few rows; or a chosen row with each of those."""
    first, names = range(min(len(data), _MOST_ROWS_WORKED)), row_names(data)
    if focus.row is not None and not 0 <= focus.row < len(data):
        return
    if isinstance(space, MinkowskiSpace) and (
        scaling := scaling_step(space, data.take([focus.row or 0]))
    ):
        yield scaling
    for row in first if focus.row is None else [focus.row]:
        for other in range(row) if focus.row is None else (i for i in first if i != row):
            left, right = data.take([row]), data.take([other])
            pair = (names[row], names[other])
            formulas, table = pair_working(space, left, right, pair)
            yield Step(
                Message("Compare row {one} with row {other}.", one=pair[0], other=pair[1]),
                formulas=formulas,
                tables=(table, *_binary_counts(space, left, right, pair)),
                given=(table.blanked(3),),
                figures=(NamedValue(f"d({pair[0]}, {pair[1]})", _distance(space, left, right)),),
            )
    if focus.row is None and len(first) > 1:
        points = space.points(data.take(first))
        table = triangle_table("", names[: len(first)], space.table(points, points))
        yield Step(Message("Write the distances in a matrix."), tables=(table,))


def scaling_step(space: MinkowskiSpace, row: Dataset) -> Step | None:
    numbers = np.flatnonzero(~space.nominal & (space.widths[:, 0] > 0))[:_MOST_ATTRIBUTES_LISTED]
    if not space.normalise or not len(numbers):
        return None
    figures = (space.lows, space.highs, space.values(row), space.points(row))
    return Step(
        Message("Scale each number so that its attribute runs from 0 to 1."),
        formulas=("u = (x − min) / (max − min)",),
        tables=(
            Table(
                "",
                (Message("Attribute"), "min", "max", "x", "u"),
                (tuple(space.names[i] for i in numbers), *(x[numbers, 0] for x in figures)),
            ),
        ),
    )


def pair_working(
    space: Space, left: Dataset, right: Dataset, names: Sequence[Translatable] = ("x", "y")
) -> tuple[tuple[Translatable, ...], Table]:
    """The formulas and the table for two single rows."""
    one, other, answer = space.points(left), space.points(right), _distance(space, left, right)
    parts: dict[Translatable, Cells]
    if isinstance(space, MinkowskiSpace):
        gaps = np.abs([gap[0] for gap in space.differences(one, other)])
        parts = {Message("Difference"): gaps}
        formulas: tuple[Translatable, ...] = (
            f"d = {_minkowski(space.order, gaps)} = {readable(answer)}",
        )
    elif isinstance(space, MatchingSpace):
        terms = [(float(gap[0]), bool(counts[0])) for gap, counts in space.terms(one, other)]
        gaps = np.array([gap for gap, counts in terms if counts])
        cells = (gap if counts else Message("left out") for gap, counts in terms)
        parts = {Message("Difference"): tuple(cells)}
        mean = f"({spelled(gaps)}) / {len(gaps)} = " if len(gaps) else ""
        formulas = (f"d = {mean}{readable(answer)}", _similarity(answer))
    else:
        assert isinstance(space, CosineSpace | JaccardSpace)
        products = np.array([term[0] for term in space.terms(one, other)], dtype=np.float64)
        parts = {Message("Product"): products}
        own, others = (float(space.products(x, x)[0]) for x in (one, other))
        formulas = _overlap(space, products, own, others, answer)
    texts = (
        tuple(row.attributes[i].text(row.columns[i][0]) for i in space.columns)
        for row in (left, right)
    )
    columns = (space.names, *texts, *parts.values())
    listed = tuple(cells[:_MOST_ATTRIBUTES_LISTED] for cells in columns)  # type: ignore[index]
    return formulas, Table("", (Message("Attribute"), *names, *parts), listed)


def _distance(space: Space, left: Dataset, right: Dataset) -> float:
    return float(space.table(space.points(left), space.points(right))[0, 0])


def spelled(terms: Iterable[float], suffix: str = "", joint: str = " + ") -> str:
    texts = (readable(term) + suffix for term in terms)
    return abbreviated(texts, _MOST_TERMS_SPELLED, joint) or "0"


def _minkowski(order: float, gaps: Floats) -> str:
    if order == math.inf:
        return f"max({spelled(gaps, joint=', ')})"
    if order in (1, 2):
        return spelled(gaps) if order == 1 else f"√({spelled(gaps, '²')})"
    return f"({spelled(gaps, f'^{readable(order)}')})^(1/{readable(order)})"


def _similarity(distance: float) -> Message:
    return Message("Similarity = 1 − {distance} = {value}", distance=distance, value=1 - distance)


def _overlap(
    space: Space, products: Floats, own: float, others: float, answer: float
) -> tuple[Translatable, ...]:
    shared, similarity = float(products.sum()), readable(1 - answer)
    last = f"d = 1 − {similarity} = {readable(answer)}"
    if not own * others:
        return Message("A row with nothing in it is like only another such row."), last
    if isinstance(space, CosineSpace):
        lengths = f"√{readable(own)} × √{readable(others)}"
        return f"cos = ({spelled(products)}) / ({lengths}) = {similarity}", last
    q, r, s = map(readable, (shared, own - shared, others - shared))
    return f"J = q / (q + r + s) = {q} / ({q} + {r} + {s}) = {similarity}", last


def _binary_counts(
    space: Space, left: Dataset, right: Dataset, names: Sequence[str]
) -> Iterator[Table]:
    """The textbook's q, r, s and t, over the yes-or-no attributes known in both rows."""
    if isinstance(space, MinkowskiSpace | CosineSpace):
        return
    counts = np.zeros((2, 2), dtype=np.int32)
    for place, column in enumerate(space.columns):
        label = present_label(left.attributes[column])
        if isinstance(space, MatchingSpace) and space.present[place] >= 0:
            label = int(space.present[place])
        one, other = left.columns[column][0], right.columns[column][0]
        if label is not None and not np.isnan(one + other):
            counts[int(one != label), int(other != label)] += 1
    if counts.any():
        (q, r), (s, t) = counts.tolist()
        rows = [
            (f"{names[0]}: 1", f"q = {q}", f"r = {r}"),
            (f"{names[0]}: 0", f"s = {s}", f"t = {t}"),
        ]
        headers = ("", f"{names[1]}: 1", f"{names[1]}: 0")
        yield Table.of_rows(Message("Binary attributes"), headers, rows)
