"""The working of k-means: distances, assignments and moving centres."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from algorithms.clusterers.base import cluster_groups
from algorithms.clusterers.kmeans.fit import Lloyd
from algorithms.clusterers.kmeans.model import KMeansModel, centre_table, error_name
from algorithms.clusterers.kmeans.points import EncodedPoints
from algorithms.clusterers.text import equation
from algorithms.core.arrays import Floats, Indices
from algorithms.core.formats import abbreviated, readable
from algorithms.core.messages import Message, Translatable, counted
from algorithms.data.attribute import Attribute
from algorithms.data.dataset import Dataset
from algorithms.distances.minkowski import minkowski_expression
from algorithms.schemes.scheme import Focus
from algorithms.stats.informative_axes import informative_axes
from algorithms.views import expression
from algorithms.views.expression import (
    Expression,
    absolute,
    best,
    equal,
    highest_is_tied,
    number,
    product,
    summed,
)
from algorithms.views.figure import Figure
from algorithms.views.plot import Scatter
from algorithms.views.step import Step, in_play, with_rules
from algorithms.views.table import Table

MAX_ITERATIONS_SHOWN = 12
_ROWS_LISTED = 30
_ROWS_DRAWN = 3_000
_MAX_LISTED = 12  # attributes, and clusters
_MAX_TERMS = 8
_MAX_FIGURES_ASKED = 4


@dataclass
class _EarlierFigures:
    """What one step hands to the next, so that a student's own figures can be followed."""

    centres: dict[tuple[int, int], Expression] = field(default_factory=dict)  # by column, cluster
    clusters: list[Expression] = field(default_factory=list)  # by row


def k_means_steps(data: Dataset, run: Lloyd, model: KMeansModel, focus: Focus) -> Iterator[Step]:
    """`data` still has its missing values."""
    points, centres = run.points, run.centres
    plotter = StepPlotter(points, model.centres)
    rows = list(range(min(len(points.data), _ROWS_LISTED)))
    if focus.row is not None and 0 <= focus.row < len(points.data):
        rows = [focus.row]
    if not focus.step:
        yield from scaling_steps(points)
        start = (centre_table("", points.data, centres, _MAX_LISTED),)
        yield Step(
            Message("Start from these centres."),
            tables=start,
            stated=(*start, *_filled_values(data, points.data)),
            picture=plotter.plot(centres, None),
        )
    wanted = range(1, MAX_ITERATIONS_SHOWN + 1) if focus.step is None else [focus.step]
    limit = min(model.iterations, max(wanted))
    earlier = _EarlierFigures()
    for moved in run.steps(limit):
        if run.iterations in wanted:
            picture = plotter.plot(centres, centres)
            yield _assignment_step(run, centres, rows, moved, picture, earlier)
            if moved or run.iterations == 1:
                lost = run.centres.shape != centres.shape
                picture = plotter.plot(run.centres, run.centres if lost else centres)
                yield _centre_step(run, picture, earlier)
        if run.iterations + 1 in wanted:
            centres = run.centres
    if focus.step is None:
        yield _last_step(model, plotter.plot(model.centres, model.centres))


def _filled_values(data: Dataset, filled: Dataset) -> Iterator[Table]:
    rows = [
        (
            attribute.name,
            attribute.figure_text(value) if attribute.is_numeric else attribute.text(value),
        )
        for attribute, before, after in zip(
            data.attributes, data.columns, filled.columns, strict=True
        )
        for value in after[np.isnan(before)][:1].tolist()
        if not np.isnan(value)
    ]
    if rows:
        yield Table.of_rows(
            "", (Message("Attribute"), Message("In place of a missing value")), rows
        )


class StepPlotter:
    """Draws every step on the same axes."""

    def __init__(self, points: EncodedPoints, final: Floats) -> None:
        rows = slice(None, None, len(points.data) // _ROWS_DRAWN + 1)
        self._points = EncodedPoints(points.data.take(rows), points.space)
        self._axes = informative_axes(self._points.data, self._points.nearest(final))

    def plot(self, centres: Floats, coloured_by: Floats | None) -> Scatter:
        """These centres, and each row in the colour of its nearest in `coloured_by`."""
        data = self._points.data
        codes = np.full(len(data), -1, np.int32)
        if coloured_by is not None:
            codes = self._points.nearest(coloured_by)
        groups = cluster_groups(codes, centres.shape[1], Message("Not yet assigned"))
        return Scatter(Message("Clusters"), data, *self._axes, groups, centres=centres.T.copy())


def listed_centres(header: Dataset, centres: Floats) -> Table:
    return centre_table(Message("Centres"), header, centres, _MAX_LISTED)


def scaling_steps(points: EncodedPoints) -> Iterator[Step]:
    space = points.space
    numbers = np.flatnonzero(~space.nominal)[:_MAX_LISTED]
    if space.normalise and len(numbers):
        rows = []
        for place in numbers:
            attribute = points.data.attributes[space.columns[place]]
            ends = space.lows[place, 0], space.highs[place, 0]
            rows.append((attribute.name, *map(attribute.figure, ends)))
        headers = (Message("Attribute"), Message("Minimum"), Message("Maximum"))
        yield Step(
            Message("Distances use each number scaled from 0 to 1. dontNormalize turns that off."),
            task=Message("Distances use each number scaled from 0 to 1."),
            stated=(),
            formulas=("x′ = (x − min) / (max − min)",),
            tables=(Table.of_rows("", headers, rows),),
        )


def _assignment_step(
    run: Lloyd,
    centres: Floats,
    rows: list[int],
    moved: int,
    picture: Scatter,
    earlier: _EarlierFigures,
) -> Step:
    points, space, shown = run.points, run.points.space, min(centres.shape[1], _MAX_LISTED)
    listed, encoded = points.encode(points.values(rows)), points.encode(centres)
    compared = space.compared_table(listed, encoded)
    lengths, nearest = space.distances(compared), compared.argmin(axis=1).astype(np.int32)
    gaps = np.abs(list(space.differences(listed[:, :1], encoded))).reshape(-1, centres.shape[1])
    distances, clusters = [], []
    by_hand = len(rows) == len(points.data) and shown <= _MAX_FIGURES_ASKED
    for place, row in enumerate(rows if by_hand else rows[:1]):
        own = [
            Figure(
                Message("d(row {row}, centre {centre})", row=row + 1, centre=i),
                lengths[place, i],
                f"distance {row + 1}.{i}",
                _followed_distance(points, row, centres, i, lengths[place, i], earlier),
                (0, place, i + 1),
            )
            for i in range(shown)
        ]
        distances.append(own)
        clusters.append(
            Figure(
                Message("Cluster of row {row}", row=row + 1),
                str(nearest[place]),
                f"cluster {row + 1}",
                best((str(i), -each.term) for i, each in enumerate(own)),
                (0, place, shown + 1),
            )
        )
    earlier.clusters = [each.term for each in clusters] * by_hand
    formulas = [
        each.written(
            each.name, minkowski_expression(space.order, gaps[:, i], lengths[0, i]) or each.term
        )
        for i, each in enumerate(distances[0])
    ]
    headers = [Message("To centre {number}", number=number) for number in range(shown)]
    columns = (np.array(rows, np.int32) + 1, *map(np.ascontiguousarray, lengths.T[:shown]), nearest)
    table = Table(Message("Distances"), (Message("Row"), *headers, Message("Cluster")), columns)
    joining = Message(
        "Iteration {number}: each row joins its nearest centre.", number=run.iterations
    )
    outcome = counted(moved, "{step} One row moves.", "{step} {count} rows move.", step=joining)
    figures = (*distances[0][:_MAX_FIGURES_ASKED], clusters[0])
    every = (x for own, cluster in zip(distances, clusters, strict=True) for x in (*own, cluster))
    return Step(
        joining if run.iterations == 1 else outcome,
        formulas=tuple(formulas),
        tables=(table,),
        picture=picture,
        given=(listed_centres(points.data, centres),),
        figures=figures,
        question=joining,
        lit=in_play(points.data, rows[:1]),
        key="assign",
        cells=tuple(every),
        tied=any(highest_is_tied(-each) for each in lengths),
    )


def _followed_distance(
    points: EncodedPoints,
    row: int,
    centres: Floats,
    cluster: int,
    length: float,
    earlier: _EarlierFigures,
) -> Expression | None:
    """From the student's own centre, where the attributes are a few numbers."""
    space, gaps = points.space, []
    if space.nominal.any() or len(space.columns) > _MAX_FIGURES_ASKED:
        return None
    for place, column in enumerate(space.columns):
        centre = earlier.centres.get((column, cluster), centres[column, cluster])
        gap = absolute(number(points.data.columns[column][row]) - centre)
        width = space.highs[place, 0] - space.lows[place, 0]
        gaps.append(gap / width if space.normalise and width else gap)
    return minkowski_expression(space.order, gaps, length)


def _sum_of(terms: Sequence[str], between: str = " + ") -> str:
    return abbreviated(terms, _MAX_TERMS, between) or "0"


def _centre_step(run: Lloyd, picture: Scatter, earlier: _EarlierFigures) -> Step:
    data, centres = run.points.data, run.centres
    formulas: list[Translatable] = []
    figures, earlier.centres = [], {}
    for cluster in range(min(centres.shape[1], _MAX_FIGURES_ASKED)):
        members = np.flatnonzero(run.clusters == cluster)
        for column, attribute in enumerate(data.attributes[:2]):
            name = Message("{name} of centre {number}", name=attribute.name, number=cluster)
            value = centres[column, cluster]
            rows = members[~np.isnan(data.columns[column][members])]
            values, weights = data.columns[column][rows], data.weights[rows]
            answer = attribute.figure(value) if attribute.is_numeric else attribute.text(value)
            is_mean = isinstance(answer, float) and not run.uses_medians
            inside = [equal(each, str(cluster)) for each in earlier.clusters]
            terms = (one * x for one, x in zip(inside, data.columns[column], strict=False))
            followed = expression.total(terms) / expression.total(inside) if is_mean else None
            figure = Figure(name, answer, f"centre {cluster}.{column + 1}", followed)
            figures.append(figure)
            if isinstance(answer, float):
                earlier.centres[column, cluster] = figure.term
            if is_mean:
                parts = (
                    x if w == 1 else product([w, x]) for x, w in zip(values, weights, strict=True)
                )
                formulas.append(
                    figure.written(name, summed(parts, float(values @ weights)) / weights.sum())
                )
            elif attribute.is_nominal:
                texts = [attribute.text(each) for each in values[: _MAX_TERMS + 1]]
                formulas.append(equation(name, f"mode({_sum_of(texts, ', ')}) = {answer}"))
            else:
                middle = _centre_formula(attribute, values, weights, run.uses_medians)
                formulas.append(equation(name, f"{middle} = {attribute.figure_text(value)}"))
    sentence = Message(
        "Iteration {number}: each centre moves to the middle of its rows.", number=run.iterations
    )
    numeric = run.points.centroid_sums.numeric
    of_numbers = Message(
        "Of numbers, take the median." if run.uses_medians else "Of numbers, take the mean."
    )
    of_labels = "" if numeric.all() else Message("Of labels, take the commonest.")
    return Step(
        sentence,
        formulas=tuple(formulas),
        tables=(listed_centres(data, centres),),
        picture=picture,
        given=(_membership_table(run.clusters),),
        figures=tuple(figures),
        key="centres",
        task=with_rules(sentence, of_numbers if numeric.any() else "", of_labels),
        tied=_has_tied_mode(run),
    )


def _has_tied_mode(run: Lloyd) -> bool:
    """In any attribute, since those that are not asked steer the next iteration too."""
    sums = run.points.centroid_sums
    return any(
        highest_is_tied(np.sort(counts)[-2:])
        for column in np.flatnonzero(~sums.numeric).tolist()
        for counts in sums.label_counts(run.sums, column)
    )


def _centre_formula(attribute: Attribute, values: Floats, weights: Floats, median: bool) -> str:
    spell = attribute.figure_text
    if median:
        return f"median({_sum_of([spell(x) for x in np.sort(values)[: _MAX_TERMS + 1]], ', ')})"
    terms = [
        spell(value) if weight == 1 else f"{readable(weight)} × {spell(value)}"
        for value, weight in zip(values[: _MAX_TERMS + 1], weights, strict=False)
    ]
    return f"({_sum_of(terms)}) / {readable(weights.sum())}"


def _membership_table(clusters: Indices) -> Table:
    listed = clusters[:_ROWS_LISTED].copy()
    title = Message("The first rows") if len(listed) < len(clusters) else ""
    numbers = np.arange(1, len(listed) + 1, dtype=np.int32)
    return Table(title, (Message("Row"), Message("Cluster")), (numbers, listed))


def _last_step(model: KMeansModel, picture: Scatter) -> Step:
    title = counted(
        model.iterations,
        "After one iteration, no row moves.",
        "After {count} iterations, no row moves.",
    )
    if model.moves[-1]:
        title = Message("maxIterations stops the run while rows are still moving.")
    table = listed_centres(model.header, model.centres)
    if model.errors is None:
        return Step(title, tables=(table,), picture=picture)
    name = error_name(model.space)
    total = f"{_sum_of([readable(error) for error in model.errors])} = {readable(model.error)}"
    return Step(
        title,
        formulas=(equation(name, total),),
        tables=(table,),
        picture=picture,
        given=(table,),
        figures=(Figure(name, model.error, "error"),),
        key="error",
        task=Message("Find the error of the final clusters."),
    )
